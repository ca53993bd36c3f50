"""Says what share of their results two builds of gridcast have in common. `scripts/compare-with` runs it."""

from __future__ import annotations

import argparse
import multiprocessing
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Results = Iterator[tuple[str, NDArray[Any]]]

POSES = 200
SIZE = (160, 100)
STEPS = 300
# Depths that differ by less than this share count as kept.
CLOSE = 1e-3


def on_map(path: Path) -> Results:
    import gridcast

    world = gridcast.load(path)
    random = np.random.default_rng(0)
    cells = random.choice(np.argwhere(~world.solid)[:, ::-1], POSES)
    poses = np.column_stack([cells + random.uniform(0.2, 0.8, cells.shape), random.uniform(0, 360, POSES)])
    for pitch in (0, 20):
        views = world.views(poses, SIZE, pitch=pitch, backend="cpu")
        yield f"colour at a pitch of {pitch}", views.colour.astype(np.uint32) @ [1, 1 << 8, 1 << 16]
        yield f"depth at a pitch of {pitch}", views.depth
        yield f"ids at a pitch of {pitch}", views.ids
    yield "ranges", world.scan(gridcast.Lidar.circle(360), poses, backend="cpu")


def in_task(task: str) -> Results:
    from gridcast.envs import VectorEnv

    envs = VectorEnv(task, 8, backend="cpu")
    envs.reset(seed=0)
    envs.action_space.seed(0)
    steps = [envs.step(envs.expert_actions() if step % 5 else envs.action_space.sample()) for step in range(STEPS)]
    yield "observations", np.array([step[0] for step in steps])
    yield "rewards", np.array([step[1] for step in steps])
    yield "poses", np.array([step[4]["pose"] for step in steps])


def record(subject: Path | str) -> dict[str, NDArray[Any]]:
    return dict(on_map(subject) if isinstance(subject, Path) else in_task(subject))


def use(package: str) -> None:
    sys.path.insert(0, package)
    warnings.simplefilter("ignore")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs=2, help="the folders that hold the two builds")
    parser.add_argument("maps", nargs="*", type=Path)
    arguments = parser.parse_args()
    builds = [multiprocessing.Pool(1, use, [package]) for package in arguments.packages]
    differing = 0
    print("| results | equal | close |\n|---|--:|--:|")
    for subject in [*arguments.maps, "Maze", "Memory", "KeyDoor", "PointNav"]:
        earlier, today = (build.apply(record, [subject]) for build in builds)
        for name, results in earlier.items():
            equal = results == today[name]
            close = np.isclose(results, today[name], CLOSE, 0) if results.dtype.kind == "f" else equal
            differing += not equal.all()
            share = "all" if equal.all() else f"{equal.mean():.2%}"
            print(f"| {Path(subject).name}: {name} | {share} | {close.mean():.2%} |")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main())
