"""A batch of native environments, as the single, vector and Stable-Baselines3 forms all use it."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import LARGEST_SEED, frame_size, numbers, one_each, plain, real, whole, wholes
from ._backends import Backend, describe
from ._buffers import Buffers
from ._lidar import Lidar
from ._queries import Layout, view_shape, warn_if
from ._registry import Task
from ._spec import revived
from ._world import World, load

DISCRETE_ACTIONS = 4
# As gymnasium.make reads max_episode_steps.
NO_TIME_LIMIT = -1
# A row of seeds holds these, then whether each is given, then whether to reset at all.
SEEDS = ("seed", "level", "start")
FRAME_SIZE = (384, 384)


class Settings(TypedDict, total=False):
    """What an environment is made with.

    Attributes:
        map: Your own world or its path, for Maze and PointNav.
        size: The width of made mazes, odd and from 9 to 31, or the least and the greatest; 15.
        levels: The layouts that episodes are drawn from, as a count or a range; 2**32.
        max_steps: The steps after which an episode is truncated; ample for the level.
        max_episode_steps: A second limit, which acts as Gymnasium's TimeLimit does.
        view: An observation's width and height; (64, 64).
        layout: Its pixel layout; "rgb". "grey" has shape (h, w, 1).
        fov: Its field of view in degrees; 90.
        targets: The balls in Memory, from 2 to 6; 4.
        keys: The keys in KeyDoor, from 1 to 3; 2.
        lidar: The scanner in PointNav, in the map's units; a circle of 64 beams with a range of 8.
        people: The people in PointNav; 4.
        radius: Theirs and the robot's; 0.2.
        backend: Who draws and scans; "auto".
    """

    map: World | str | os.PathLike[str] | None
    size: int | tuple[int, int]
    levels: range | int
    max_steps: int | None
    max_episode_steps: int | None
    view: tuple[int, int]
    layout: Layout
    fov: float
    targets: int
    keys: int
    lidar: Lidar | None
    people: int
    radius: float
    backend: Backend


COMMON = ("levels", "max_steps", "max_episode_steps", "backend")
VIEWING = (*COMMON, "size", "view", "layout", "fov")
APPLIES = {
    "Maze": (*VIEWING, "map"),
    "Memory": (*VIEWING, "targets"),
    "KeyDoor": (*VIEWING, "keys"),
    "PointNav": (*COMMON, "map", "lidar", "people", "radius"),
}


def size_bounds(size: int | tuple[int, int]) -> tuple[int, int]:
    if isinstance(size, range) or np.shape(size) not in ((), (2,)):
        raise ValueError(f"size is {size!r}, but must be a width, or (least, greatest)")
    least, greatest = np.broadcast_to(size, 2).tolist()
    return whole("size", least, 0, _native.MAP_SIDE), whole("size", greatest, 0, _native.MAP_SIDE)


def level_bounds(levels: range | int) -> tuple[int, int]:
    if isinstance(levels, int | np.integer):
        levels = range(levels)
    if not isinstance(levels, range) or levels.step != 1:
        raise ValueError(f"levels is {levels!r}, but must be a count, or a range in steps of 1")
    return whole("levels", levels.start, 0, LARGEST_SEED), whole("levels", levels.stop, 0, LARGEST_SEED)


def native_settings(task: Task, world: World | None, settings: Settings) -> Mapping[str, object]:
    if world is not None and "size" in settings:
        raise ValueError("size is the width of made mazes, so it does not go with a map")
    lidar = settings.get("lidar")
    if not isinstance(lidar, Lidar | None):
        raise TypeError(f"lidar must be a gridcast.Lidar, not {type(lidar).__name__}")
    max_steps = settings.get("max_steps")
    time_limit = settings.get("max_episode_steps")
    return {
        "task": task,
        "map": None if world is None else world._native,
        "sizes": size_bounds(settings.get("size", 15)),
        "levels": level_bounds(settings.get("levels", 2**32)),
        "max_steps": None if max_steps is None else whole("max_steps", max_steps, 1),
        "time_limit": None if time_limit in (None, NO_TIME_LIMIT) else whole("max_episode_steps", time_limit or 0, 1),
        "view": frame_size("view", settings.get("view", (64, 64))),
        "layout": settings.get("layout", "rgb"),
        "fov": real("fov", settings.get("fov", 90.0)),
        "targets": whole("targets", settings.get("targets", 4)),
        "keys": whole("keys", settings.get("keys", 2)),
        "lidar": None if lidar is None else lidar._in_units(world is not None and world.resolution is not None),
        "people": whole("people", settings.get("people", 4)),
        "radius": real("radius", settings.get("radius", 0.2)),
    }


class Batch:
    def __init__(self, task: Task, count: int, settings: Settings) -> None:
        if task not in APPLIES:
            raise ValueError(f"task is {task!r}, but must be one of {', '.join(APPLIES)}")
        for unknown in settings.keys() - APPLIES[task]:
            raise TypeError(f"{task} has no setting {unknown!r}; it has {', '.join(APPLIES[task])}")
        self.task = task
        self.count = whole("num_envs", count, 1)
        settings = self.settings = cast(Settings, {name: revived(name, value) for name, value in settings.items()})
        self.backend = settings.get("backend", "auto")
        describe(self.backend)
        world = settings.get("map")
        if not isinstance(world, World | str | os.PathLike | None):
            raise TypeError(f"map must be a path or a World, as World.from_array makes, not {type(world).__name__}")
        if world is not None:
            world = self.settings["map"] = world.copy() if isinstance(world, World) else load(world)
        self.native = _native.Envs(native_settings(task, world, settings), self.count)
        self.is_metric = world is not None and world.resolution is not None
        self.observation_space, self.action_space = self.spaces()
        self.buffers = Buffers((self.count, *self.observation_space.shape))
        self.reset(secrets.randbelow(LARGEST_SEED), {})

    @property
    def drives(self) -> bool:
        return self.task == "PointNav"

    def spaces(self) -> tuple[spaces.Box, spaces.Space[Any]]:
        if self.drives:
            least = np.zeros(self.native.observation_size(), np.float32)
            least[-2:] = -1
            return spaces.Box(least, np.ones_like(least)), spaces.Box(-1, 1, (2,), np.float32)
        layout = self.settings.get("layout", "rgb")
        shape = view_shape(self.settings.get("view", (64, 64)), layout)
        return spaces.Box(0, 255, (*shape, 1) if layout == "grey" else shape, np.uint8), spaces.Discrete(
            DISCRETE_ACTIONS
        )

    def __getstate__(self) -> tuple[Task, int, Settings, NDArray[np.uint8]]:
        return self.task, self.count, self.settings, self.native.states()

    def __setstate__(self, state: tuple[Task, int, Settings, NDArray[np.uint8]]) -> None:
        try:
            Batch.__init__(self, *state[:3])
        except ValueError:
            # Format 2 let agents into unexplored space. A map that has too little else keeps it as floor.
            world = state[2].get("map")
            if not isinstance(world, World):
                raise
            for number, tile in enumerate(world.tiles):
                if tile["name"] == "unknown":
                    world.edit_tile(number, name="unknown floor")
            Batch.__init__(self, *state[:3])
        self.native.set_states(state[3])

    def reset(self, seed: int | Sequence[int | None] | None, options: Mapping[str, Any]) -> None:
        for unknown in options.keys() - {"level", "start", "reset_mask"}:
            raise ValueError(f"options has {unknown!r}, but may only have level, start and reset_mask")
        seeds = np.zeros((self.count, 2 * len(SEEDS) + 1), np.uint64)
        if isinstance(seed, Sequence) or (isinstance(seed, np.ndarray) and seed.ndim > 0):
            if len(seed) != self.count:
                raise ValueError(f"seed has {len(seed)} numbers, but there are {self.count} environments")
            seeds[:, 0] = [0 if each is None else whole("seed", each, 0, 2**64 - 1) for each in seed]
            seeds[:, len(SEEDS)] = [each is not None for each in seed]
        elif seed is not None:
            seeds[:, 0] = np.arange(self.count, dtype=np.uint64) + np.uint64(whole("seed", seed, 0, 2**64 - 1))
            seeds[:, len(SEEDS)] = True
        for column, name in enumerate(SEEDS):
            if options.get(name) is not None:
                seeds[:, column] = one_each(name, wholes(name, options[name], LARGEST_SEED, np.uint64), self.count)
                seeds[:, len(SEEDS) + column] = True
        mask = wholes("reset_mask", options.get("reset_mask", True), 1, np.uint64)
        seeds[:, -1] = one_each("reset_mask", mask, self.count)
        self.native.reset(seeds)

    def step(self, name: str, actions: ArrayLike, leading: tuple[int, ...]) -> None:
        actions = numbers(name, actions)
        shape = (*leading, 2) if self.drives else leading
        if actions.shape != shape:
            raise ValueError(f"{name} has shape {actions.shape}, but must be {shape}")
        self.native.step(plain(actions, np.float64))

    def observe(self, chosen: list[int] | None = None) -> NDArray[Any]:
        shape = (self.count if chosen is None else len(chosen), *self.observation_space.shape)
        if self.drives:
            senses = np.empty(shape, np.float32)
            self.native.senses(chosen, self.backend, senses)
            return senses
        views = self.buffers.take() if chosen is None else np.empty(shape, np.uint8)
        warn_if(self.native.views(chosen, self.backend, views), stacklevel=5)
        return views

    def outcome(self) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, NDArray[Any]]]:
        """The rewards, terminations and truncations, and the columns of `info`."""
        info = self.native.statuses()
        return info.pop("reward"), info.pop("terminated"), info.pop("truncated"), info

    def expert_actions(self) -> NDArray[Any]:
        return self.native.expert_pairs() if self.drives else self.native.expert_numbers()

    def set_states(self, states: ArrayLike) -> None:
        states = numbers("state", states)
        shape = (self.count, _native.STATE_BYTES)
        if states.dtype != np.uint8 or states.shape not in (shape, shape[1:]):
            raise ValueError(f"state is {states.dtype} of shape {states.shape}, but must be as get_state gives it")
        self.native.set_states(plain(np.broadcast_to(states, shape), np.uint8))

    def world(self, number: int) -> World:
        return World(self.native.world(whole("index", number, 0, self.count - 1)))

    def frames(self) -> list[NDArray[np.uint8]]:
        """A picture of each environment for people to watch."""
        info = self.native.statuses()
        return [self.frame(number, info["pose"][number], info["goal"][number]) for number in range(self.count)]

    def frame(self, number: int, pose: NDArray[np.float64], goal: NDArray[np.float64]) -> NDArray[np.uint8]:
        world = self.world(number)
        if not self.drives:
            return world.render(pose, FRAME_SIZE, self.settings.get("fov", 90.0), self.backend, metric=self.is_metric)
        people = self.native.people(number)
        discs = np.column_stack([people, np.full(len(people), self.settings.get("radius", 0.2))])
        return world.top_down(pose, discs, self.is_metric, goals=goal)
