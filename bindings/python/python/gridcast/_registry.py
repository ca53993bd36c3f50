"""Tells Gymnasium of the tasks. It imports no more of Gymnasium than every version has."""

from __future__ import annotations

from typing import Literal, get_args

TaskName = Literal["Maze", "Memory", "KeyDoor", "PointNav"]
TAG = "gridcast.tag:Tag"


def register_as(name: str, arguments: dict[str, object]) -> None:
    import gymnasium

    gymnasium.register(name, "gridcast.envs:Env", vector_entry_point="gridcast.envs:VectorEnv", kwargs=arguments)


def register() -> None:
    """Makes the environments known to Gymnasium 1.0 or later. Importing gridcast does this."""
    import gymnasium

    if gymnasium.__version__.startswith("0."):
        return
    for name, task in {**{name: name for name in get_args(TaskName)}, "Tag": TAG}.items():
        if f"gridcast/{name}-v0" not in gymnasium.registry:
            register_as(f"gridcast/{name}-v0", {"task": task})
