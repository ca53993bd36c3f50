"""Gymnasium environments: a `gridcast.Task` of your own, or ``gridcast/Maze-v0``, ``Memory-v0``, ``KeyDoor-v0``,
``PointNav-v0`` and ``Tag-v0``.

In the first four, ``reset`` takes ``options={"level": ..., "start": ...}`` to choose one episode's layout or start.
`info` has `pose`, `goal`, `distance` (by the shortest path), `level`, `start`, `reached` and `collided`.

With several agents, observations and actions have an axis for them. The reward is their sum, an episode ends when each
has finished, and `info` has each agent's `rewards`, `terminations`, `truncations` and `active`.
"""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arguments import whole
from ._batch import Batch, Settings
from ._driver import Columns, Repeated, row_of, stacked
from ._forms import RENDERING, AnyTask, Form, Info, checked_mode, driver_for
from ._registry import register
from ._spec import PlainSpec
from ._world import World

# Stored pickles look for `Repeated` here.
__all__ = ["Env", "Repeated", "Settings", "VectorEnv", "record", "register"]

AUTORESETS = {"nextstep": "NEXT_STEP", "samestep": "SAME_STEP"}
# Gymnasium 1.0 knows only the first, and has no name for it.
MODES = getattr(gymnasium.vector, "AutoresetMode", None)


class Env(Form, PlainSpec, gymnasium.Env[Any, Any]):
    """One environment. A step after an episode's last begins the next, as in the vector form."""

    metadata = RENDERING

    def __init__(self, task: AnyTask, render_mode: str | None = None, **settings: object) -> None:
        self._batch = driver_for(task, 1, settings)
        self.render_mode = checked_mode(render_mode)
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space

    def _outcome(self) -> tuple[Any, float, bool, bool, Info]:
        rewards, terminations, truncations, columns = self._batch.outcome()
        info = {key: column[0] if column.ndim > 1 else column.item() for key, column in columns.items()}
        return row_of(self._batch.observe(), 0), rewards.item(), terminations.item(), truncations.item(), info

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Begins an episode. `seed` decides it and all later ones."""
        self._batch.reset(seed, options or {})
        super().reset(seed=None if seed is None else int(seed))
        observation, *_, info = self._outcome()
        return observation, info

    def step(self, action: ArrayLike) -> tuple[Any, float, bool, bool, Info]:
        """In the mazes it takes 0 (forward), 1 (left), 2 (right) or 3 (back); in PointNav a speed and a turn."""
        self._batch.step("action", action, ())
        return self._outcome()

    def render(self) -> Any:  # noqa: ANN401
        """A picture for people to watch: a larger view, or in PointNav the map from above."""
        return self._batch.frames()[0] if self.render_mode else None

    def get_state(self) -> Any:  # noqa: ANN401
        """The whole state, later episodes included. That of a built-in task is a few bytes."""
        state = self._batch.states()
        return state[0] if isinstance(self._batch, Batch) else state

    def set_state(self, state: object) -> tuple[Any, Info]:
        """Goes to a state of any environment with these settings, and gives the observation and info there."""
        self._batch.set_states(state)
        observation, *_, info = self._outcome()
        return observation, info

    def expert_action(self) -> Any:  # noqa: ANN401
        """What a scripted expert would do now."""
        return self._built_in().expert_actions()[0]

    def world(self) -> World:
        """A copy of the world as it is now."""
        return self._built_in().world(0)


class VectorEnv(Form, PlainSpec, gymnasium.vector.VectorEnv[Any, Any, NDArray[Any]]):
    """Many environments, stepped and drawn in one call.

    Args:
        autoreset_mode: With "next-step", one that has ended is reset by its next step. With "same-step" it is reset at
            once, and `info` has its `final_obs` and `final_info`. Gymnasium's own names for these serve too.
    """

    metadata = RENDERING | ({"autoreset_mode": MODES.NEXT_STEP} if MODES else {})
    _resets_at_once = False

    def __init__(
        self,
        task: AnyTask,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: object = "next-step",
        **settings: object,
    ) -> None:
        mode = AUTORESETS.get(
            "".join(filter(str.isalpha, str(getattr(autoreset_mode, "value", autoreset_mode)))).lower()
        )
        if mode is None:
            raise ValueError(f"autoreset_mode is {autoreset_mode!r}, but must be 'next-step' or 'same-step'")
        self._resets_at_once = mode == "SAME_STEP"
        self.metadata = RENDERING | ({"autoreset_mode": MODES[mode]} if MODES else {})
        self._batch = driver_for(task, num_envs, settings)
        self.num_envs = self._batch.count
        self.render_mode = checked_mode(render_mode)
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = stacked(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _outcome(self, may_reset: bool = False) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        rewards, terminations, truncations, columns = self._batch.outcome()
        info: Info = {}
        if may_reset and (ended := terminations | truncations).any():
            last = self._batch.begin_anew(ended)
            final = np.full(self.num_envs, None, object)
            for row, env in enumerate(np.flatnonzero(ended)):
                final[env] = row_of(last, row)
            info = masked({"final_obs": final}, ended) | {"final_info": masked(columns, ended), "_final_info": ended}
            columns = self._batch.outcome()[-1]
        info |= masked(columns, np.ones(self.num_envs, np.bool_))
        return self._batch.observe(), rewards, terminations, truncations, info

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Begins an episode in each, or in those of ``options["reset_mask"]``. Environment i gets ``seed + i``."""
        self._batch.reset(seed, options or {})
        super().reset(seed=seed if isinstance(seed, int) else None)
        observations, *_, info = self._outcome()
        return observations, info

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Takes an action in each, as `Env.step` does."""
        self._batch.step("actions", actions, (self.num_envs,))
        return self._outcome(self._resets_at_once)

    def render(self) -> Any:  # noqa: ANN401
        """A picture of each, as `Env.render` gives."""
        return tuple(self._batch.frames()) if self.render_mode else None

    def get_state(self) -> Any:  # noqa: ANN401
        """The whole state. That of a built-in task has a row of bytes for each environment."""
        return self._batch.states()

    def set_state(self, state: object) -> tuple[Any, Info]:
        """Goes to a state, and gives the observations and info there. In a built-in task one row can serve for all."""
        self._batch.set_states(state)
        observations, *_, info = self._outcome()
        return observations, info

    def expert_actions(self) -> NDArray[Any]:
        """What a scripted expert would do now in each."""
        return self._built_in().expert_actions()

    def world(self, index: int) -> World:
        """A copy of one environment's world as it is now."""
        return self._built_in().world(index)


def masked(columns: Columns, mask: NDArray[np.bool_]) -> Info:
    """Gymnasium marks the rows that have each key."""
    return columns | {f"_{key}": mask.copy() for key in columns}


def record(
    task: AnyTask,
    path: str | os.PathLike[str],
    policy: Callable[[Any], ArrayLike] | None = None,
    seed: int = 0,
    most_frames: int = 1000,
    **settings: object,
) -> float:
    """Plays one episode into an animated .gif, .webp or .png, and gives its return. It needs Pillow.

    Args:
        policy: Gives the action for an observation. Without one, actions are random.
    """
    image = importlib.import_module("PIL.Image")
    env = Env(task, "rgb_array", **settings)
    env.action_space.seed(seed)
    observation, _ = env.reset(seed=seed)
    frames = [image.fromarray(env.render())]
    total = 0.0
    for _ in range(whole("most_frames", most_frames, 1) - 1):
        observation, reward, *ends, _ = env.step(policy(observation) if policy else env.action_space.sample())
        frames.append(image.fromarray(env.render()))
        total += reward
        if any(ends):
            break
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // RENDERING["render_fps"], loop=0)
    return total
