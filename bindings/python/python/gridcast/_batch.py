"""A batch of one of the native tasks."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from typing import Any, TypedDict, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import LARGEST_SEED, frame_size, numbers, one_each, plain, real, whole, wholes
from ._backends import Backend, describe
from ._buffers import Buffers
from ._driver import Driver, Outcome, Seed, read_mask, read_seeds, read_time_limit
from ._lidar import Lidar
from ._queries import Layout, view_shape, warn_if
from ._registry import TaskName
from ._spec import revived
from ._task import Observations
from ._world import World, load

# Rows of a speed, a turn and a side: the usual four, the two sidesteps, and doing nothing.
USUAL_ACTIONS, SIDESTEPS, IDLE = np.split(_native.Envs.discrete_actions().astype(np.float64), [4, 6])
# The sky's depth, in an observation.
FARTHEST = 2.0 * _native.MAP_SIDE
LAST_LABEL = 8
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
        frame_skip: How often a step repeats its action. The rewards add up, and only the last frame is drawn; 1.
        sidestep: Adds two discrete actions, left and right; or a third continuous number, to the left.
        idle: Adds doing nothing, as the last discrete action.
        continuous: An action is a speed and a turn to the left, each within ±1, as it always is in PointNav.
        depth: Makes an observation a dictionary of "colour" and "depth".
        labels: The same with "label": for a ball the number of its colour, for a key 6 more, and otherwise -1.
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
    frame_skip: int
    sidestep: bool
    idle: bool
    continuous: bool
    depth: bool
    labels: bool
    view: tuple[int, int]
    layout: Layout
    fov: float
    targets: int
    keys: int
    lidar: Lidar | None
    people: int
    radius: float
    backend: Backend


COMMON = ("levels", "max_steps", "max_episode_steps", "frame_skip", "sidestep", "backend")
VIEWING = (*COMMON, "size", "view", "layout", "fov", "idle", "continuous", "depth", "labels")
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


def native_settings(task: TaskName, world: World | None, settings: Settings) -> Mapping[str, object]:
    if world is not None and "size" in settings:
        raise ValueError("size is the width of made mazes, so it does not go with a map")
    lidar = settings.get("lidar")
    if not isinstance(lidar, Lidar | None):
        raise TypeError(f"lidar must be a gridcast.Lidar, not {type(lidar).__name__}")
    max_steps = settings.get("max_steps")
    return {
        "task": task,
        "map": None if world is None else world._native,
        "sizes": size_bounds(settings.get("size", 15)),
        "levels": level_bounds(settings.get("levels", 2**32)),
        "max_steps": None if max_steps is None else whole("max_steps", max_steps, 1),
        "time_limit": read_time_limit(settings.get("max_episode_steps")),
        "frame_skip": whole("frame_skip", settings.get("frame_skip", 1)),
        "view": frame_size("view", settings.get("view", (64, 64))),
        "layout": settings.get("layout", "rgb"),
        "fov": real("fov", settings.get("fov", 90.0)),
        "targets": whole("targets", settings.get("targets", 4)),
        "keys": whole("keys", settings.get("keys", 2)),
        "lidar": None if lidar is None else lidar._in_units(world is not None and world.resolution is not None),
        "people": whole("people", settings.get("people", 4)),
        "radius": real("radius", settings.get("radius", 0.2)),
    }


class Batch(Driver):
    def __init__(self, task: TaskName, count: int, settings: Settings) -> None:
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
        extras = [SIDESTEPS] * bool(settings.get("sidestep")) + [IDLE] * bool(settings.get("idle"))
        self.actions = np.concatenate([USUAL_ACTIONS, *extras])
        self.action_space = spaces.Discrete(len(self.actions))
        if self.drives or settings.get("continuous"):
            self.action_space = spaces.Box(-1, 1, (2 + bool(settings.get("sidestep")),), np.float32)
        self.planes = self.plane_spaces()
        first, *others = self.planes.values()
        self.observation_space = spaces.Dict(list(self.planes.items())) if others else first
        self.buffers = Buffers((self.count, *first.shape))
        self.reset(secrets.randbelow(LARGEST_SEED), {})

    @property
    def drives(self) -> bool:
        return self.task == "PointNav"

    def plane_spaces(self) -> dict[str, spaces.Box]:
        if self.drives:
            least = np.zeros(self.native.observation_size(), np.float32)
            least[-2:] = -1
            return {"senses": spaces.Box(least, np.ones_like(least))}
        layout = self.settings.get("layout", "rgb")
        view = self.settings.get("view", (64, 64))
        shape = view_shape(view, layout)
        planes: dict[str, spaces.Box[Any]] = {
            "colour": spaces.Box(0, 255, (*shape, 1) if layout == "grey" else shape, np.uint8)
        }
        if self.settings.get("depth"):
            planes["depth"] = spaces.Box(0, FARTHEST, view_shape(view, "grey"), np.float32)
        if self.settings.get("labels"):
            planes["label"] = spaces.Box(-1, LAST_LABEL, view_shape(view, "grey"), np.int32)
        return planes

    def __getstate__(self) -> tuple[TaskName, int, Settings, NDArray[np.uint8]]:
        return self.task, self.count, self.settings, self.native.states()

    def __setstate__(self, state: tuple[TaskName, int, Settings, NDArray[np.uint8]]) -> None:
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

    def reset(self, seed: Seed, options: Mapping[str, Any]) -> None:
        for unknown in options.keys() - {"level", "start", "reset_mask"}:
            raise ValueError(f"options has {unknown!r}, but may only have level, start and reset_mask")
        seeds = np.zeros((self.count, 2 * len(SEEDS) + 1), np.uint64)
        seeds[:, 0], seeds[:, len(SEEDS)] = read_seeds(seed, self.count)
        for column, name in enumerate(SEEDS):
            if options.get(name) is not None:
                seeds[:, column] = one_each(name, wholes(name, options[name], LARGEST_SEED, np.uint64), self.count)
                seeds[:, len(SEEDS) + column] = True
        seeds[:, -1] = read_mask(options, self.count)
        self.native.reset(seeds)

    def step(self, name: str, actions: ArrayLike, leading: tuple[int, ...]) -> None:
        actions = numbers(name, actions)
        shape = leading + (self.action_space.shape or ())
        if actions.shape != shape:
            raise ValueError(f"{name} has shape {actions.shape}, but must be {shape}")
        if self.action_space.shape:
            rows = np.zeros((self.count, self.actions.shape[1]))
            rows[:, : shape[-1]] = actions
        else:
            rows = self.actions[wholes(name, actions.reshape(-1), len(self.actions) - 1, np.intp)]
        self.native.step(rows)

    def observe(self, chosen: list[int] | None = None) -> Observations:
        count = self.count if chosen is None else len(chosen)
        planes: dict[str, NDArray[Any]] = {
            name: self.buffers.take() if name == "colour" and not chosen else np.empty((count, *box.shape), box.dtype)
            for name, box in self.planes.items()
        }
        if self.drives:
            self.native.senses(chosen, self.backend, planes["senses"])
            return planes["senses"]
        depth = planes.get("depth")
        warn_if(self.native.views(chosen, self.backend, planes["colour"], depth, planes.get("label")), stacklevel=5)
        if depth is not None and self.settings.get("map") is not None:
            np.minimum(depth, FARTHEST, out=depth)
        return planes if len(planes) > 1 else planes["colour"]

    def outcome(self) -> Outcome:
        info = self.native.statuses()
        return info.pop("reward"), info.pop("terminated"), info.pop("truncated"), info

    def expert_actions(self) -> NDArray[Any]:
        rows = self.native.expert_actions()
        if self.action_space.shape:
            return rows[:, : self.action_space.shape[0]].copy()
        return np.asarray((rows[:, None] == self.actions).all(-1).argmax(1), np.int64)

    def states(self) -> NDArray[np.uint8]:
        return self.native.states()

    def set_states(self, states: ArrayLike) -> None:
        states = numbers("state", states)
        shape = (self.count, _native.STATE_BYTES)
        if states.dtype != np.uint8 or states.shape not in (shape, shape[1:]):
            raise ValueError(f"state is {states.dtype} of shape {states.shape}, but must be as get_state gives it")
        self.native.set_states(plain(np.broadcast_to(states, shape), np.uint8))

    def world(self, number: int) -> World:
        return World(self.native.world(whole("index", number, 0, self.count - 1)))

    def frames(self) -> list[NDArray[np.uint8]]:
        info = self.native.statuses()
        return [self.frame(number, info["pose"][number], info["goal"][number]) for number in range(self.count)]

    def frame(self, number: int, pose: NDArray[np.float64], goal: NDArray[np.float64]) -> NDArray[np.uint8]:
        world = self.world(number)
        if not self.drives:
            return world.render(pose, FRAME_SIZE, self.settings.get("fov", 90.0), self.backend, metric=self.is_metric)
        people = self.native.people(number)
        discs = np.column_stack([people, np.full(len(people), self.settings.get("radius", 0.2))])
        return world.top_down(pose, discs, self.is_metric, goals=goal)
