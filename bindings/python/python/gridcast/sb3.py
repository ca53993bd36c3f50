"""The environments as a Stable-Baselines3 ``VecEnv``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common import vec_env
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ._batch import Batch
from ._driver import row_of
from ._episodes import EachAgent, Episodes
from ._forms import RENDERING, AnyTask, Form, Info, checked_mode, driver_for
from ._task import Observations

__all__ = ["VecEnv"]


class VecEnv(Form, vec_env.VecEnv):  # type: ignore[misc, unused-ignore]
    """Many environments in one batch. One that ends is reset in the same step, as Stable-Baselines3 expects.

    Wrap it in ``VecMonitor`` to log episodes' returns.

    With several agents each has a row of its own, so `num_envs` counts them all. One that finishes early earns nothing
    more, and is done when its environment is.
    """

    def __init__(self, task: AnyTask, num_envs: int, render_mode: str | None = None, **settings: object) -> None:
        batch = driver_for(task, num_envs, settings)
        self._batch = EachAgent(batch) if isinstance(batch, Episodes) and batch.has_agents else batch
        self.render_mode = checked_mode(render_mode)
        super().__init__(self._batch.count, self._batch.observation_space, self._batch.action_space)
        self.metadata = dict(RENDERING)

    def _infos(self, columns: dict[str, NDArray[Any]], count: int) -> list[Info]:
        values = [list(column) if column.ndim > 1 else column.tolist() for column in columns.values()]
        return [dict(zip(columns, row, strict=False)) for row in zip(*values, range(count), strict=True)]

    def reset(self) -> Observations:
        """Begins an episode in each, with what `seed` and `set_options` were given since the last reset."""
        if any(self._options):
            for number, options in enumerate(self._options):
                self._batch.reset(self._seeds, {**options, "reset_mask": np.arange(self.num_envs) == number})
        else:
            self._batch.reset(self._seeds, {})
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos(self._batch.outcome()[-1], self.num_envs)
        return self._batch.observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observations, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        self._batch.step("actions", self._actions, (self.num_envs,))
        rewards, terminations, truncations, columns = self._batch.outcome()
        infos = self._infos(columns | {"TimeLimit.truncated": truncations}, self.num_envs)
        dones = terminations | truncations
        ended = np.flatnonzero(dones).tolist()
        if ended:
            last_observations = self._batch.begin_anew(dones)
            fresh = self._infos({key: column[dones] for key, column in self._batch.outcome()[-1].items()}, len(ended))
            for row, number in enumerate(ended):
                infos[number]["terminal_observation"] = row_of(last_observations, row)
                self.reset_infos[number] = fresh[row]
                if isinstance(self._batch, Batch):
                    infos[number]["is_success"] = bool(terminations[number])
        return self._batch.observe(), rewards.astype(np.float32), dones, infos

    def get_state(self) -> Any:  # noqa: ANN401
        """The whole state, as ``gridcast.envs.VectorEnv`` gives it."""
        return self._batch.states()

    def set_state(self, state: object) -> Observations:
        """Goes to a state, and gives the observations there."""
        self._batch.set_states(state)
        return self._batch.observe()

    def expert_actions(self) -> NDArray[Any]:
        """What a scripted expert would do now in each."""
        return self._built_in().expert_actions()

    def get_images(self) -> Sequence[NDArray[np.uint8]]:
        return self._batch.frames()

    def close(self) -> None:
        """There is nothing to release."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: object, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"{attr_name} cannot be set: the environments are not Python objects")

    def env_method(self, method_name: str, *args: object, indices: VecEnvIndices = None, **kwargs: object) -> list[Any]:
        raise AttributeError(f"{method_name} cannot be called: the environments are not Python objects")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
