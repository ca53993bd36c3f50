"""Copies of a task's state."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._task import Task
from ._things import Things
from ._views import memory_of
from ._world import World
from ._worlds import Worlds

Path = tuple[object, ...]


def parts_of(holder: object, path: Path = ()) -> Iterator[tuple[Path, NDArray[Any] | Worlds]]:
    """The arrays, things and worlds in some dictionaries, lists and tuples."""
    part = memory_of(holder)
    if isinstance(part, np.ndarray | Worlds):
        yield path, part
    elif isinstance(part, dict | list | tuple):
        for key, item in part.items() if isinstance(part, dict) else enumerate(part):
            yield from parts_of(item, (*path, key))


def parts_with_rows(task: Task) -> Iterator[tuple[Path, NDArray[Any] | Worlds]]:
    """Those that have a row for each environment."""
    for path, part in parts_of(vars(task)):
        if (isinstance(part, Worlds) or (part.ndim > 0 and part.flags.writeable)) and len(part) == task.num_envs:
            yield path, part


class Rows:
    """The state of some environments."""

    def __init__(self, task: Task, envs: NDArray[np.intp]) -> None:
        self.envs = envs
        self.parts = {
            path: [part[env].copy() for env in envs.tolist()] if isinstance(part, Worlds) else part[envs]
            for path, part in parts_with_rows(task)
        }

    def restore(self, task: Task) -> None:
        for path, part in parts_with_rows(task):
            if path in self.parts and isinstance(part, Worlds):
                part._put_copies(self.envs.tolist(), self.parts[path])
            elif path in self.parts and isinstance(part, np.ndarray):
                part[self.envs] = self.parts[path]


class Beginning:
    """A task's things and worlds as `setup` left them."""

    def __init__(self, task: Task) -> None:
        attributes = vars(task).items()
        self.things = {name: first_rows(value) for name, value in attributes if isinstance(value, Things)}
        world = getattr(task, "world", None)
        self.worlds = copy.deepcopy(world) if isinstance(world, Worlds) and len(world) == task.num_envs else None

    def restore(self, task: Task, envs: NDArray[np.intp]) -> None:
        for name, first in self.things.items():
            getattr(task, name)._words[envs] = first if len(first) == 1 else first[envs]
        if self.worlds is not None and isinstance(task.world, Worlds):
            task.world._put_copies(envs.tolist(), [self.worlds[env] for env in envs.tolist()])


def first_rows(things: Things) -> NDArray[np.uint64]:
    """Usually all environments begin alike, and one row serves for them all."""
    words = things._words
    return (words[:1] if (words == words[:1]).all() else words).copy()


def whole_state(task: Task) -> dict[str, Any]:
    """Every attribute but a world that the environments share, which no step may change."""
    return copy.deepcopy({name: value for name, value in vars(task).items() if not isinstance(value, World)})


def restore_whole(task: Task, state: dict[str, Any]) -> None:
    """Arrays and things change in place, so that views of them stay true."""
    for name in [name for name, value in vars(task).items() if name not in state and not isinstance(value, World)]:
        delattr(task, name)
    for name, saved in state.items():
        own = vars(task).get(name)
        if isinstance(own, Things) and isinstance(saved, Things) and own.shape == saved.shape:
            own._words[...] = saved._words
        elif isinstance(own, Worlds) and isinstance(saved, Worlds) and len(own) == len(saved):
            own._put_copies(range(len(own)), saved)
        elif isinstance(own, np.ndarray) and own.flags.writeable and is_like(own, saved):
            own[...] = saved
        else:
            setattr(task, name, copy.deepcopy(saved))


def is_like(array: NDArray[Any], other: object) -> bool:
    return isinstance(other, np.ndarray) and (array.shape, array.dtype) == (other.shape, other.dtype)
