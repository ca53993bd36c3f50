"""Gymnasium environments, stepped natively: ``gridcast/Maze-v0``, ``Memory-v0``, ``KeyDoor-v0`` and ``PointNav-v0``.

``reset`` takes ``options={"level": ..., "start": ...}`` to choose one episode's layout or start. ``info`` has
`pose`, `goal`, `distance` (by the shortest path), `level`, `start`, `reached` and `collided`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._batch import Batch, Settings
from ._registry import Task, register
from ._spec import PlainSpec
from ._world import World

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Env", "Settings", "Task", "VectorEnv", "register"]

Info = dict[str, Any]

RENDERING: Info = {"render_modes": ["rgb_array"], "render_fps": 15}
# Gymnasium 1.0 knows only this mode, and has no name for it.
MODES = getattr(gymnasium.vector, "AutoresetMode", None)
AUTORESET: Info = {"autoreset_mode": MODES.NEXT_STEP} if MODES else {}


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, *RENDERING["render_modes"]):
        raise ValueError(f"render_mode is {render_mode!r}, but must be 'rgb_array' or None")
    return render_mode


class Env(PlainSpec, gymnasium.Env[NDArray[Any], Any]):
    """One environment. A step after an episode's last begins the next, as in the vector form."""

    metadata = RENDERING

    def __init__(self, task: Task, render_mode: str | None = None, **settings: Unpack[Settings]) -> None:
        self._batch = Batch(task, 1, settings)
        self.render_mode = checked_mode(render_mode)
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space

    def _outcome(self) -> tuple[NDArray[Any], float, bool, bool, Info]:
        rewards, terminations, truncations, columns = self._batch.outcome()
        info = {key: column[0] if column.ndim > 1 else column.item() for key, column in columns.items()}
        return self._batch.observe()[0], rewards.item(), terminations.item(), truncations.item(), info

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[NDArray[Any], Info]:
        """Begins an episode. `seed` decides it and all later ones."""
        self._batch.reset(seed, options or {})
        super().reset(seed=None if seed is None else int(seed))
        observation, *_, info = self._outcome()
        return observation, info

    def step(self, action: ArrayLike) -> tuple[NDArray[Any], float, bool, bool, Info]:
        """Takes 0 (forward), 1 (left), 2 (right) or 3 (back); in PointNav a speed and a turn to the left."""
        self._batch.step("action", action, ())
        return self._outcome()

    def render(self) -> Any:  # noqa: ANN401
        """A larger view, or in PointNav the map from above."""
        return self._batch.frames()[0] if self.render_mode else None

    def get_state(self) -> NDArray[np.uint8]:
        """The whole state as a few bytes, later episodes included."""
        state: NDArray[np.uint8] = self._batch.native.states()[0]
        return state

    def set_state(self, state: ArrayLike) -> tuple[NDArray[Any], Info]:
        """Goes to a state of any environment with these settings, and gives the observation and info there."""
        self._batch.set_states(state)
        observation, *_, info = self._outcome()
        return observation, info

    def expert_action(self) -> Any:  # noqa: ANN401
        """What a scripted expert would do now."""
        return self._batch.expert_actions()[0]

    def world(self) -> World:
        """A copy of the world as it is now."""
        return self._batch.world(0)


class VectorEnv(PlainSpec, gymnasium.vector.VectorEnv[NDArray[Any], Any, NDArray[Any]]):
    """Many environments, stepped and drawn in one call. One that has ended is reset by its next step."""

    metadata = RENDERING | AUTORESET

    def __init__(
        self,
        task: Task,
        num_envs: int = 1,
        render_mode: str | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        self._batch = Batch(task, num_envs, settings)
        self.num_envs = self._batch.count
        self.render_mode = checked_mode(render_mode)
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = Repeated(self._batch.observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _outcome(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        rewards, terminations, truncations, columns = self._batch.outcome()
        masks = {f"_{key}": np.ones(self.num_envs, np.bool_) for key in columns}
        return self._batch.observe(), rewards, terminations, truncations, columns | masks

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[NDArray[Any], Info]:
        """Begins an episode in each, or in those of ``options["reset_mask"]``. Environment i gets ``seed + i``."""
        self._batch.reset(seed, options or {})
        super().reset(seed=seed if isinstance(seed, int) else None)
        observations, *_, info = self._outcome()
        return observations, info

    def step(self, actions: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Takes an action in each, as `Env.step` does."""
        self._batch.step("actions", actions, (self.num_envs,))
        return self._outcome()

    def render(self) -> Any:  # noqa: ANN401
        """A picture of each, as `Env.render` gives."""
        return tuple(self._batch.frames()) if self.render_mode else None

    def get_state(self) -> NDArray[np.uint8]:
        """A row of bytes for each environment, as `Env.get_state` gives."""
        return self._batch.native.states()

    def set_state(self, state: ArrayLike) -> tuple[NDArray[Any], Info]:
        """Takes a row for each environment, or one for all, and gives the observations and info there."""
        self._batch.set_states(state)
        observations, *_, info = self._outcome()
        return observations, info

    def expert_actions(self) -> NDArray[Any]:
        """What a scripted expert would do now in each."""
        return self._batch.expert_actions()

    def world(self, index: int) -> World:
        """A copy of one environment's world as it is now."""
        return self._batch.world(index)


class Repeated(gymnasium.spaces.Box):
    """A batch of a box whose bounds are views of that box's. Written out, they take four times an observation."""

    def __init__(self, space: gymnasium.spaces.Box, count: int) -> None:
        super().__init__(space.low, space.high, dtype=space.dtype.type)
        self._single = space
        self._shape = (count, *space.shape)
        for bound in ("low", "high", "bounded_below", "bounded_above"):
            setattr(self, bound, np.broadcast_to(getattr(space, bound), self._shape))

    def __reduce__(self) -> tuple[type[Repeated], tuple[gymnasium.spaces.Box, int]]:
        return Repeated, (self._single, self.shape[0])
