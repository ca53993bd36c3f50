"""A `gridcast.Task` as a PettingZoo ``ParallelEnv``."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ._arguments import numbers
from ._driver import row_of
from ._episodes import RESULTS, Episodes, State
from ._forms import RENDERING, AnyTask, Form, Info, checked_mode, driver_for

__all__ = ["ParallelEnv"]

ByAgent = dict[str, Any]


class ParallelEnv(Form, pettingzoo.ParallelEnv):  # type: ignore[misc, unused-ignore]
    """One environment. An agent that has finished leaves `agents`, and the episode ends when none is left."""

    _batch: Episodes

    def __init__(self, task: AnyTask, render_mode: str | None = None, **settings: object) -> None:
        batch = driver_for(task, 1, settings)
        if not isinstance(batch, Episodes):
            raise TypeError(f"{task} has one agent, and is in gridcast.envs")
        self._batch = batch
        self.metadata = RENDERING | {"name": type(batch.task).__name__}
        self.render_mode = checked_mode(render_mode)
        self.possible_agents = list(batch.names)
        self.agents = list(batch.names)
        self.observation_spaces = {name: copy.deepcopy(batch.agent_observations) for name in batch.names}
        self.action_spaces = {name: copy.deepcopy(batch.agent_actions) for name in batch.names}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def _by_agent(self, values: NDArray[Any]) -> ByAgent:
        return {
            name: value
            for name, value in zip(self.possible_agents, values.tolist(), strict=True)
            if name in self.agents
        }

    def _report(self) -> tuple[ByAgent, ByAgent]:
        views = self._batch.observe()
        columns = {
            key: column[0] for key, column in self._batch.outcome()[-1].items() if key not in (*RESULTS, "active")
        }
        indices = self._by_agent(np.arange(len(self.possible_agents)))
        observations = {
            name: row_of(views, (0, index) if self._batch.has_agents else 0) for name, index in indices.items()
        }
        return observations, {name: dict(columns) for name in self.agents}

    def _drop_finished(self) -> None:
        active = self.task.active.reshape(-1)
        self.agents = [name for name, is_active in zip(self.possible_agents, active, strict=True) if is_active]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[ByAgent, ByAgent]:
        """Begins an episode. `seed` decides it and all later ones."""
        self._batch.reset(seed, options or {})
        self._drop_finished()
        return self._report()

    def step(self, actions: Mapping[str, ArrayLike]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Takes an action for each of `agents`. Your task gets the first of its space for those that have finished."""
        if not self.agents:
            return {}, {}, {}, {}, {}
        if wrong := (set(self.agents) - actions.keys()) | (actions.keys() - set(self.possible_agents)):
            raise ValueError(f"actions must have each of {self.agents}, but is wrong about {sorted(wrong)}")
        space = self._batch.agent_actions
        idle = np.clip(0.0, space.low, space.high) if isinstance(space, spaces.Box) else space.start
        rows = [numbers(name, actions[name] if name in self.agents else idle) for name in self.possible_agents]
        for name, row in zip(self.possible_agents, rows, strict=True):
            if row.shape != space.shape:
                raise ValueError(f"the action of {name} has shape {row.shape}, but must be {space.shape}")
        self._batch.step("actions", np.array(rows) if self._batch.has_agents else rows[0], ())
        observations, infos = self._report()
        rewards, terminations, truncations = (self._by_agent(array[0]) for array in self._batch.progress[2:])
        self._drop_finished()
        return observations, rewards, terminations, truncations, infos

    def render(self) -> NDArray[np.uint8] | None:
        """The task's `frame`."""
        return self._batch.frames()[0] if self.render_mode else None

    def get_state(self) -> State:
        """The whole state, later episodes included."""
        return self._batch.states()

    def set_state(self, state: State) -> tuple[ByAgent, ByAgent]:
        """Goes to a state, and gives the observations and infos there."""
        self._batch.set_states(state)
        self._drop_finished()
        return self._report()
