"""What the forms of an environment share."""

from __future__ import annotations

import pkgutil
from collections.abc import Mapping
from typing import Any, cast

from ._batch import Batch, Settings
from ._driver import Driver
from ._episodes import EachAgent, Episodes
from ._registry import TAG, TaskName
from ._task import Task

# A built-in task's name, a class of your own, or that class as "module:name".
AnyTask = str | type[Task]
Info = dict[str, Any]

RENDERING: Info = {"render_modes": ["rgb_array"], "render_fps": 15}


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *RENDERING["render_modes"]):
        raise ValueError(f"render_mode is {render_mode!r}, but must be 'rgb_array' or None")
    return render_mode


def driver_for(task: AnyTask, count: int, settings: Mapping[str, Any]) -> Driver:
    task = TAG if task == "Tag" else task
    if isinstance(task, str) and ":" not in task:
        return Batch(cast(TaskName, task), count, cast(Settings, settings))
    kind = pkgutil.resolve_name(task) if isinstance(task, str) else task
    if not (isinstance(kind, type) and issubclass(kind, Task)):
        raise TypeError(f"task is {task!r}, but must be a task's name, or a class that derives from gridcast.Task")
    return Episodes(kind, count, settings)


class Form:
    _batch: Driver

    @property
    def task(self) -> Task:
        """The instance of your own class that is being run."""
        batch = self._batch.episodes if isinstance(self._batch, EachAgent) else self._batch
        if not isinstance(batch, Episodes):
            raise AttributeError("a built-in task is native, and has no object in Python")
        return batch.task

    def _built_in(self) -> Batch:
        if not isinstance(self._batch, Batch):
            raise AttributeError("only the four built-in tasks have that; your own task's state is in .task")
        return self._batch
