"""Tells Gymnasium of the tasks. It imports no more of Gymnasium than every version has."""

from __future__ import annotations

from typing import Literal, get_args

Task = Literal["Maze", "Memory", "KeyDoor", "PointNav"]


def register() -> None:
    """Makes the environments known to Gymnasium 1.0 or later. Importing gridcast does this."""
    import gymnasium

    if gymnasium.__version__.startswith("0."):
        return
    for task in get_args(Task):
        if f"gridcast/{task}-v0" not in gymnasium.registry:
            gymnasium.register(
                f"gridcast/{task}-v0",
                entry_point="gridcast.envs:Env",
                vector_entry_point="gridcast.envs:VectorEnv",
                kwargs={"task": task},
            )
