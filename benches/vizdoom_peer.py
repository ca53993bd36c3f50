"""Prints the steps a second of two ViZDoom games at once, on my_way_home at 160x120."""

import multiprocessing
import random
import time
from pathlib import Path

import vizdoom

PROCESSES = 2
ROUNDS = 4
SECONDS_A_ROUND = 1.0


def play(seed: int) -> list[float]:
    game = vizdoom.DoomGame()
    game.load_config(str(Path(vizdoom.scenarios_path) / "my_way_home.cfg"))
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_window_visible(False)
    game.init()
    chance = random.Random(seed)
    buttons = game.get_available_buttons_size()
    actions = [[button == pressed for button in range(buttons)] for pressed in range(buttons)]
    rates = []
    for _ in range(ROUNDS):
        steps, start = 0, time.perf_counter()
        while time.perf_counter() - start < SECONDS_A_ROUND:
            if game.is_episode_finished():
                game.new_episode()
            game.get_state()
            game.make_action(chance.choice(actions))
            steps += 1
        rates.append(steps / (time.perf_counter() - start))
    game.close()
    return rates


if __name__ == "__main__":
    with multiprocessing.Pool(PROCESSES) as pool:
        print(max(map(sum, zip(*pool.map(play, range(PROCESSES))))))
