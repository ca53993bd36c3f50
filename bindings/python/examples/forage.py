"""Foraging: gather the gold in a new arena each time. Run it for a video of a random episode."""

import gridcast
import numpy as np
from gridcast.envs import record


class Forage(gridcast.Task):
    actions = 3
    max_steps = 150

    def setup(self) -> None:
        arena = gridcast.World.from_array(np.ones((11, 11)))
        self.things = gridcast.Things(self.num_envs, 1 + 8)
        self.things.texture = arena.add_texture("key")
        self.world = gridcast.Worlds.copies(arena, self.num_envs)

    def reset(self, mask: np.ndarray) -> None:
        self.world.set_layouts(self.random.mazes(11, loops=30, envs=mask), mask)
        self.world.place(self.things, range(9), self.random, mask, gap=0.2)

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self.world.drive(self.things, 0, forward=0.25 * (actions == 0), turn=np.choose(actions, [0, -15, 15]))
        taken = self.things.touching(0)
        self.things.visible &= ~taken
        return taken.sum(1), ~self.things.visible[:, 1:].any(1)


if __name__ == "__main__":
    print("The return was", record(Forage, "forage.gif"))
