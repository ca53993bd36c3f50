"""Times the package beside its peers and beside gridcast in Rust, all on one core of a Linux machine.

A peer that cannot be imported is left out: ``jaxenstein``, ``vizdoom`` and ``range_libc``.
"""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import gridcast
import numpy as np
from gridcast.envs import VectorEnv
from numpy.typing import NDArray

CHECKOUT = Path(__file__).parents[3]
ENVS = 4096
JAX_BATCHES = (16, 256, ENVS)
DOOM_STEPS = 500
ROUNDS = 5
TURN_SECONDS = 0.3
PARTICLES = 4000
RANGE_IN_METRES = 10
FAR_OFF_IN_METRES = 0.5
# A peer with more than this share of its beams far off is not scanning from the same poses.
MOST_FAR_OFF = 0.15
# As in range_libc's own particle filter.
PEERS_DIRECTIONS = 112
OBSTACLES = 8

# A job does some work, and says how much: steps or rays.
Job = Callable[[], int]
# For the chart: each race's name, and our rate over the peer's.
Ratios = list[tuple[str, float]]


def race(jobs: Mapping[str, Job]) -> dict[str, float]:
    """The best rate of each job. They take turns, so that a busy spell hurts all alike."""
    best = dict.fromkeys(jobs, 0.0)
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            end = time.perf_counter() + TURN_SECONDS
            while (start := time.perf_counter()) < end:
                best[name] = max(best[name], job() / (time.perf_counter() - start))
    return best


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def peer(name: str) -> ModuleType | None:
    if importlib.util.find_spec(name) is None:
        print(f"{name} is not installed, so it is left out", file=sys.stderr)
        return None
    return importlib.import_module(name)


def stepping(task: str, **settings: Any) -> Job:  # noqa: ANN401
    envs = VectorEnv(task, ENVS, **settings)
    envs.reset(seed=0)

    def step() -> int:
        return len(envs.step(envs.action_space.sample())[0])

    return step


def jax_stepping(jaxenstein: ModuleType, count: int) -> Job:
    jax = importlib.import_module("jax")
    env = jaxenstein.make_jaxenstein_env("dmlab-static-01")
    observations, states = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.key(0), count))
    if observations.shape != (count, 64, 64, 3):
        raise RuntimeError(f"JAXenstein's observations have shape {observations.shape}")
    step_all = jax.jit(jax.vmap(env.step))
    random = np.random.default_rng(0)

    def step() -> int:
        nonlocal states
        observations, states, *_ = step_all(states, random.integers(4, size=count, dtype=np.int32))
        return len(observations.block_until_ready())

    step()
    return step


@contextmanager
def doom_stepping(vizdoom: ModuleType) -> Iterator[Job]:
    game = vizdoom.DoomGame()
    game.load_config(str(Path(vizdoom.scenarios_path) / "my_way_home.cfg"))
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_window_visible(False)
    buttons = game.get_available_buttons_size()
    actions = np.eye(buttons)[np.random.default_rng(0).integers(buttons, size=DOOM_STEPS)].tolist()

    def step() -> int:
        for action in actions:
            if game.is_episode_finished():
                game.new_episode()
            game.get_state()
            game.make_action(action)
        return len(actions)

    game.init()
    try:
        yield step
    finally:
        game.close()


def steps_beside_peers(ratios: Ratios) -> None:
    heading("Steps a second", "view", "gridcast `Maze`", "peer", "its rate", "gridcast ×")
    if jaxenstein := peer("jaxenstein"):
        rates = race({"ours": stepping("Maze")} | {str(n): jax_stepping(jaxenstein, n) for n in JAX_BATCHES})
        ours = rates.pop("ours")
        for count, rate in rates.items():
            row("64×64", f"{ours:,.0f}", f"JAXenstein, {count} at once", f"{rate:,.0f}", f"{ours / rate:.1f}×")
        ratios.append(("Python: Maze steps / JAXenstein at its best", ours / max(rates.values())))
    if vizdoom := peer("vizdoom"):
        with doom_stepping(vizdoom) as doom:
            ours, theirs = race({"ours": stepping("Maze", view=(160, 120)), "theirs": doom}).values()
        row("160×120", f"{ours:,.0f}", "ViZDoom", f"{theirs:,.0f}", f"{ours / theirs:.1f}×")
        ratios.append(("Python: Maze steps at 160×120 / ViZDoom", ours / theirs))


def peak_megabytes(task: str) -> float:
    lines = (
        f"import gymnasium; envs = gymnasium.make_vec('gridcast:gridcast/{task}-v0', {ENVS}); envs.reset()\n"
        "for _ in range(20): observations = envs.step(envs.action_space.sample())[0]\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.run([sys.executable, "-c", lines], capture_output=True, check=True).stdout) * 1024 / 1e6


def tasks() -> None:
    heading(f"{ENVS:,} environments", "task", "steps a second", "a reset, µs", "with its observation", "peak MB")
    cases: list[tuple[str, dict[str, int]]] = [(task, {}) for task in ("Maze", "Memory", "KeyDoor", "PointNav")]
    for task, settings in [*cases, ("Maze", {"size": 31})]:
        envs = VectorEnv(task, ENVS, **settings)

        def reset_unseen(envs: VectorEnv = envs) -> int:
            envs._batch.reset(None, {})
            return ENVS

        def reset(envs: VectorEnv = envs) -> int:
            return len(envs.reset()[0])

        steps, *resets = race({"step": stepping(task, **settings), "unseen": reset_unseen, "seen": reset}).values()
        name = f"`{task}`" + "".join(f", {key} {value}" for key, value in settings.items())
        memory = "" if settings else f"{peak_megabytes(task):.0f}"
        row(name, f"{steps:,.0f}", *(f"{1e6 / rate:.1f}" for rate in resets), memory)


def spread_poses(world: gridcast.World, count: int) -> NDArray[np.float64]:
    random = np.random.default_rng(2)
    cells = random.choice(np.argwhere(world.cells == 0), count)
    return np.column_stack([cells[:, ::-1] + random.random((count, 2)), random.uniform(0, 360, count)])


def scanning(world: gridcast.World, lidar: gridcast.Lidar, poses: NDArray[Any], **obstacles: NDArray[Any]) -> Job:
    out = np.empty((len(poses), len(lidar)), np.float32)
    return lambda: world.scan(lidar, poses, out=out, **obstacles).size


def scans_beside_peers(world: gridcast.World, cell: float, ratios: Ratios) -> None:
    range_libc = peer("range_libc")
    if range_libc is None:
        return
    lidar = gridcast.Lidar.fan(60, 270, RANGE_IN_METRES / cell)
    poses = spread_poses(world, PARTICLES)
    exact = np.minimum(world.scan(lidar, poses), lidar.range).ravel()
    # Its array is indexed x first, and it takes square ones only.
    solid = world.solid
    side = max(solid.shape)
    grid = range_libc.PyOMap(np.pad(solid, [(0, side - length) for length in solid.shape]).T.copy())
    methods = {
        "CDDT": range_libc.PyCDDTCast(grid, lidar.range, PEERS_DIRECTIONS),
        "ray marching": range_libc.PyRayMarching(grid, lidar.range),
        "GiantLUT": range_libc.PyGiantLUTCast(grid, lidar.range, PEERS_DIRECTIONS),
    }
    their_poses = (poses * (1, 1, math.pi / 180)).astype(np.float32)
    angles = np.radians(lidar.angles).astype(np.float32)
    ranges = {name: np.empty_like(exact) for name in methods}

    def job(name: str) -> Job:
        return lambda: methods[name].calc_range_repeat_angles(their_poses, angles, ranges[name]) or exact.size

    rates = race({"gridcast": scanning(world, lidar, poses)} | {name: job(name) for name in methods})
    heading(f"{PARTICLES:,} spread poses × 60 beams", "method", "million rays a second", "over 50 cm off", "gridcast ×")
    row("gridcast", f"{rates['gridcast'] / 1e6:.1f}", "exact", "")
    for name, found in ranges.items():
        far_off = np.mean(np.abs(np.minimum(found, lidar.range) - exact) * cell > FAR_OFF_IN_METRES)
        if far_off > MOST_FAR_OFF:
            raise RuntimeError(f"{name} disagrees on {far_off:.0%} of the beams")
        row(
            f"range_libc {name}",
            f"{rates[name] / 1e6:.1f}",
            f"{far_off:.2%}",
            f"{rates['gridcast'] / rates[name]:.2f}×",
        )
        ratios.append((f"Python: particles' rays / range_libc {name}", rates["gridcast"] / rates[name]))


def scan_options(world: gridcast.World, cell: float) -> None:
    random = np.random.default_rng(3)
    heading("Time, as a multiple of a plain scan's", "scan", "any angles", "shuffled", "8 discs", "8 boxes")
    for count, beams in [(PARTICLES, 60), (200, 1080)]:
        poses = spread_poses(world, count)
        fan = gridcast.Lidar.fan(beams, 270, RANGE_IN_METRES / cell)
        angles = random.uniform(-135, 135, beams)
        # Each pose has its own obstacles, from 1 to 5 metres away.
        ways = random.uniform(1, 5, (count, OBSTACLES)) / cell * np.exp(2j * np.pi * random.random((count, OBSTACLES)))
        centres = poses[:, np.newaxis, :2] + np.stack([ways.real, ways.imag], axis=-1)
        ones = np.ones((count, OBSTACLES, 1))
        boxes = np.dstack([centres, random.uniform(0, 360, ones.shape), ones * 0.5 / cell, ones * 0.3 / cell])
        jobs = {
            "plain": scanning(world, fan, poses),
            "any": scanning(world, gridcast.Lidar(np.sort(angles), fan.range), poses),
            "shuffled": scanning(world, gridcast.Lidar(angles, fan.range), poses),
            "discs": scanning(world, fan, poses, discs=np.dstack([centres, ones * 0.25 / cell])),
            "boxes": scanning(world, fan, poses, boxes=boxes),
        }
        plain, *others = race(jobs).values()
        row(f"{count:,} poses × {beams:,} beams", *(f"{plain / rate:.2f}×" for rate in others))


def beside_rust(world: gridcast.World, cell: float, path: Path) -> None:
    command = ["cargo", "bench", "--quiet", "--bench", "peers", "--", "envs", f"--map={path}"]
    lidar = gridcast.Lidar.fan(60, 270, RANGE_IN_METRES / cell)
    jobs = {"Maze steps": stepping("Maze"), "Particles' rays": scanning(world, lidar, spread_poses(world, PARTICLES))}
    rust = dict.fromkeys(jobs, 0.0)
    python = dict.fromkeys(jobs, 0.0)
    for _ in range(3):
        table = subprocess.run(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True, check=True).stdout
        for name, rate in re.findall(r"^\| (.+) \| ([\d.]+) \|$", table, re.MULTILINE):
            rust[name] = max(rust[name], float(rate))
        python = {name: max(python[name], rate) for name, rate in race(jobs).items()}
    if not all(rust.values()):
        raise RuntimeError(f"the Rust benchmark gave only {rust}")
    heading("A second, in Rust and from Python", "job", "Rust", "Python", "Python adds")
    for name in jobs:
        row(name, f"{rust[name]:,.0f}", f"{python[name]:,.0f}", f"{rust[name] / python[name] - 1:.0%}")


def main() -> None:
    parts = ("steps", "tasks", "scans", "options", "rust")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path, help="a ROS map's .yaml")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--ratios", type=Path, help="a file to write, for the Rust benchmark's chart")
    arguments = parser.parse_args()
    path = arguments.map.resolve()
    world = gridcast.load(path)
    cell = world.resolution
    if cell is None:
        parser.error(f"{path} has no resolution")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"gridcast runs on {gridcast.describe('cpu')}. Each rate is the best of interleaved runs.")
    ratios: Ratios = []
    runs = {
        "steps": lambda: steps_beside_peers(ratios),
        "tasks": tasks,
        "scans": lambda: scans_beside_peers(world, cell, ratios),
        "options": lambda: scan_options(world, cell),
        "rust": lambda: beside_rust(world, cell, path),
    }
    home = Path.cwd()
    # ViZDoom leaves files in the working folder.
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in arguments.only:
            runs[part]()
    if arguments.ratios:
        (home / arguments.ratios).write_text(json.dumps(ratios))


if __name__ == "__main__":
    main()
