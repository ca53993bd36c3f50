"""Times a task written in NumPy beside the native `Maze`, on one thread."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import gridcast
import numpy as np
from gridcast.envs import VectorEnv
from numpy.typing import NDArray
from peers import ENVS, Job, heading, race, row, stepping

AGENTS = 4
PICKUPS = 24
SIZE = 15
MOVES = np.array([[0.25, 0], [0, -15], [0, 15], [-0.25, 0]])


class Arena(gridcast.Task):
    """Four solid agents move, shoot and gather among 24 pickups, each environment in a maze of its own."""

    agents = AGENTS
    actions = len(MOVES)
    max_steps = 4 * SIZE * SIZE
    drawing_seconds = 0.0

    def setup(self) -> None:
        arena = gridcast.World.from_array(np.ones((SIZE, SIZE)))
        self.things = gridcast.Things(self.num_envs, AGENTS + PICKUPS)
        self.things.texture = [arena.add_texture("guard")] * AGENTS + [arena.add_texture("heart")] * PICKUPS
        self.things.solid[:, :AGENTS] = True
        self.things.size[:, AGENTS:] = 0.4
        self.world = gridcast.Worlds.copies(arena, self.num_envs)

    def reset(self, mask: NDArray[np.bool_]) -> None:
        self.world.set_layouts(self.random.mazes(SIZE, envs=mask), mask)
        self.world.place(self.things, range(AGENTS + PICKUPS), self.random, mask)

    def step(self, actions: NDArray[Any]) -> tuple[NDArray[Any], bool]:
        moves = MOVES[actions]
        self.world.drive(self.things, self.which, moves[..., 0], 0, moves[..., 1])
        taken = self.things.touching(self.which)[..., AGENTS:]
        self.things.visible[:, AGENTS:] &= ~taken.any(1)
        return taken.sum(2) + (self.world.shoot(self.things, self.which) >= 0), False

    def observe(self, envs: NDArray[np.int64] | slice) -> NDArray[Any]:
        start = time.perf_counter()
        views = self.world.look(self.things, self.which, backend="cpu", envs=envs)
        self.drawing_seconds = time.perf_counter() - start
        return views


def kilobytes(name: str) -> int:
    return int(Path("/proc/self/status").read_text().split(f"{name}:")[1].split()[0])


def megabytes_beside_observations() -> float:
    """What a process that has run one environment grows by with a whole batch, less one observation."""
    VectorEnv(Arena, 1).reset()
    before = kilobytes("VmRSS")
    envs = VectorEnv(Arena, ENVS)
    size = envs.reset()[0].nbytes
    for _ in range(5):
        envs.step(envs.action_space.sample())
    return ((kilobytes("VmRSS") - before) * 1024 - size) / 1e6


def driving(each: int, side: int) -> Job:
    """Every thing is solid, and moves."""
    world = gridcast.World.from_array(np.pad(np.zeros((side - 2, side - 2)), 1, constant_values=1))
    things = gridcast.Things(64, each)
    things.solid = True
    things.radius = 0.2
    random = gridcast.Streams(64, seed=0)
    world.place(things, range(each), random)
    return lambda: len(world.drive(things, range(each), 0.25, 0, random.uniform(-45, 45, each)))


def main() -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if sys.argv[1:] == ["memory"]:
        print(f"{megabytes_beside_observations():.0f}")
        return
    envs = VectorEnv(Arena, ENVS)
    envs.reset(seed=0)
    outside = []

    def step() -> int:
        actions = envs.action_space.sample()
        start = time.perf_counter()
        envs.step(actions)
        outside.append(1 - envs.task.drawing_seconds / (time.perf_counter() - start))
        return ENVS * AGENTS

    def resetting(count: int) -> Job:
        mask = np.arange(ENVS) < count
        return lambda: envs._batch._begin(mask) or count

    maze, views = race({"maze": stepping("Maze", backend="cpu"), "arena": step}).values()
    resets = race({str(count): resetting(count) for count in (1, 16, ENVS)})
    few, as_dense, crowded = race(
        {"few": driving(28, 15), "as dense": driving(280, 43), "crowded": driving(280, 15)}
    ).values()
    memory = subprocess.run([sys.executable, __file__, "memory"], capture_output=True, text=True, check=True).stdout
    heading(f"{ENVS:,} environments of four agents among 24 pickups, on {gridcast.describe('cpu')}", "case", "figure")
    row("views a second", f"{views:,.0f}")
    row("as a share of `Maze`'s steps", f"{views / maze:.2f}×")
    row("time outside drawing", f"{np.median(outside):.0%}")
    for count, rate in resets.items():
        row(f"µs to reset one with a new maze, {count} at a time", f"{1e6 / rate:.1f}")
    row("MB beside the observations", memory.strip())
    row("`drive` of 280 things against 28, as densely", f"{few / as_dense:.1f}×")
    row("the same in one 15×15 room", f"{few / crowded:.1f}×")


if __name__ == "__main__":
    main()
