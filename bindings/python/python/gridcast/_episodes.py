"""Runs a user's task: seeds, time limits, agents that finish early, frame skip and resets."""

from __future__ import annotations

import copy
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import LARGEST_SEED, numbers, whole
from ._driver import Driver, Outcome, Seed, each_plane, read_mask, read_seeds, read_time_limit, stacked
from ._saved import Beginning, Rows, parts_of, restore_whole, whole_state
from ._task import Observations, Task

MOST_FRAME_SKIP = 1000
RESULTS = ("rewards", "terminations", "truncations")


class Progress(NamedTuple):
    """Each has a row for each environment, and the last three a column for each agent."""

    # With the number of the episode, it decides that episode's random numbers.
    seeds: NDArray[np.uint64]
    episodes: NDArray[np.uint64]
    rewards: NDArray[np.float64]
    terminations: NDArray[np.bool_]
    truncations: NDArray[np.bool_]


class State(NamedTuple):
    """All that decides what a task does next."""

    kind: str
    progress: Progress
    attributes: dict[str, Any]


class Episodes(Driver):
    """With several agents, observations and actions have an axis for them, and the reward is their sum."""

    def __init__(self, kind: type[Task], count: int, settings: Mapping[str, Any]) -> None:
        settings = dict(settings)
        time_limit = read_time_limit(settings.pop("max_episode_steps", None))
        task = self.task = kind(count, **settings)
        self.count = task.num_envs
        self.has_agents = task.agents is not None
        self.names = names_of(task)
        self.frame_skip = whole("frame_skip", task.frame_skip, 1, MOST_FRAME_SKIP)
        limits = [
            LARGEST_SEED if task.max_steps is None else whole("max_steps", task.max_steps, 1),
            LARGEST_SEED if time_limit is None else time_limit * self.frame_skip,
        ]
        self.max_steps = min(limits)
        shape = (self.count, len(self.names))
        self.progress = Progress(
            np.zeros(self.count, np.uint64),
            np.zeros(self.count, np.uint64),
            np.zeros(shape),
            np.zeros(shape, np.bool_),
            np.zeros(shape, np.bool_),
        )
        self.beginning = Beginning(task)
        self.kind = f"{kind.__qualname__} with {dict(sorted(settings.items()))}"
        self.agent_actions = action_space_of(task)
        self.reset(secrets.randbelow(LARGEST_SEED), {})
        sample = each_plane(self.observe([0]), lambda plane: plane[0, 0] if self.has_agents else plane[0])
        self.agent_observations = space_of(sample) if task.observations is None else task.observations
        if shapes_of(self.agent_observations) != shapes_of(space_of(sample)):
            raise ValueError(f"observations is {self.agent_observations}, but observe gives {space_of(sample)}")
        self.observation_space, self.action_space = (
            stacked(space, len(self.names)) if self.has_agents else space
            for space in (self.agent_observations, self.agent_actions)
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Ray hands arrays over read-only.
        vars(self).update(state, progress=copy.deepcopy(state["progress"]))

    def _key_streams(self, envs: NDArray[np.intp] | slice, is_observing: bool = False) -> None:
        """A call's numbers then depend on no earlier call, which may have drawn for another environment's sake."""
        calls = 2 * self.task.steps[envs].astype(np.uint64) + np.uint64(is_observing)
        keys = np.column_stack([self.progress.seeds[envs], self.progress.episodes[envs], calls])
        self.task.random._states[envs] = _native.keyed_streams(keys)

    def reset(self, seed: Seed, options: Mapping[str, Any]) -> None:
        mask = read_mask(options, self.count)
        if seed is not None:
            seeds, is_given = read_seeds(seed, self.count)
            self.progress.seeds[mask & is_given] = seeds[mask & is_given]
            self.progress.episodes[mask & is_given] = 0
        self.task.options = {name: value for name, value in options.items() if name != "reset_mask"}
        self._begin(mask)

    def begin_anew(self, ended: NDArray[np.bool_]) -> Observations:
        last = self.observe(np.flatnonzero(ended).tolist())
        self._begin(ended)
        return last

    def _begin(self, mask: NDArray[np.bool_]) -> None:
        task = self.task
        envs = np.flatnonzero(mask)
        if not len(envs):
            return
        self.progress.episodes[envs] += np.uint64(1)
        for array in (task.steps, self.progress.rewards, self.progress.terminations, self.progress.truncations):
            array[envs] = 0
        task.active[envs] = True
        self.beginning.restore(task, envs)
        self._key_streams(envs)
        task.reset(mask.copy())

    def _has_ended(self) -> NDArray[np.bool_]:
        return np.asarray((self.progress.terminations | self.progress.truncations).all(1))

    def step(self, name: str, actions: ArrayLike, leading: tuple[int, ...]) -> None:
        actions = self._checked(name, actions, leading)
        had_ended = self._has_ended()
        is_running = ~had_ended
        # The task steps all its environments, so those that have ended are put back afterward.
        held = [Rows(self.task, np.flatnonzero(had_ended))] if had_ended.any() and is_running.any() else []
        self.progress.rewards[...] = 0
        for left in reversed(range(self.frame_skip)):
            if not is_running.any():
                break
            self._tick(actions.copy(), is_running)
            ended = is_running & self._has_ended()
            is_running &= ~ended
            if left and ended.any() and is_running.any():
                held.append(Rows(self.task, np.flatnonzero(ended)))
        for rows in held:
            rows.restore(self.task)
        if had_ended.any():
            self._begin(had_ended)

    def _tick(self, actions: NDArray[Any], is_running: NDArray[np.bool_]) -> None:
        task = self.task
        _, _, rewards, terminations, truncations = self.progress
        task.steps += is_running
        self._key_streams(slice(None))
        results = task.step(actions)
        if not isinstance(results, tuple) or len(results) not in (2, 3):
            raise TypeError(f"{type(task).__name__}.step must give rewards and terminations, and perhaps truncations")
        earned, is_done, is_cut = (self._each_agent(*pair) for pair in zip(RESULTS, (*results, False), strict=False))
        acts = ~(terminations | truncations)
        if (is_bad := acts & ~np.isfinite(earned)).any():
            raise ValueError(f"{self._blame('rewards', is_bad)} is {earned[is_bad][0]}, but must be a finite number")
        rewards += np.where(acts, earned, 0)
        terminations |= acts & is_done.astype(bool)
        truncations |= acts & ~terminations & (is_cut.astype(bool) | (task.steps >= self.max_steps)[:, None])
        task.active[...] = ~(terminations | truncations).reshape(task.active.shape)

    def _each_agent(self, name: str, value: ArrayLike) -> NDArray[Any]:
        array = numbers(name, value)
        shape = self.progress.rewards.shape
        if array.shape not in ((), shape[:1], (self.count, 1), shape):
            raise ValueError(f"{name} has shape {array.shape}, but must be {self.task.active.shape}")
        if name != "rewards" and array.dtype.kind != "b" and not np.isin(array, (0, 1)).all():
            raise ValueError(f"{name} must hold only True and False")
        return np.broadcast_to(array.reshape(self.count, -1) if array.ndim else array, shape)

    def _blame(self, name: str, is_bad: NDArray[np.bool_]) -> str:
        env, agent = np.argwhere(is_bad.reshape(*self.progress.rewards.shape, -1).any(-1))[0]
        return f"{name}, environment {env}" + (f", agent {agent}" if self.has_agents else "")

    def _checked(self, name: str, actions: ArrayLike, leading: tuple[int, ...]) -> NDArray[Any]:
        array = numbers(name, actions)
        space = self.agent_actions
        one_env = self.action_space.shape or ()
        if array.shape != leading + one_env:
            raise ValueError(f"{name} has shape {array.shape}, but must be {leading + one_env}")
        array = array.reshape(self.count, *one_env)
        if isinstance(space, spaces.Box):
            is_bad = ~np.isfinite(array)
        else:
            place = array - space.start
            is_bad = (place < 0) | (place >= (space.n if isinstance(space, spaces.Discrete) else space.nvec))
            is_bad |= array != np.floor(array) if array.dtype.kind == "f" else False
        if is_bad.any():
            raise ValueError(f"{self._blame(name, is_bad)} has {array[is_bad][0]}, which is not in {space}")
        return np.clip(array, space.low, space.high) if isinstance(space, spaces.Box) else array.astype(np.int64)

    def observe(self, chosen: list[int] | None = None) -> Observations:
        envs = slice(None) if chosen is None else np.array(chosen, np.int64)
        leading = (self.count if chosen is None else len(chosen), *self.task.active.shape[1:])
        self._key_streams(envs, is_observing=True)

        def checked(plane: NDArray[Any]) -> NDArray[Any]:
            array = numbers("the observations", plane)
            if array.shape[: len(leading)] != leading:
                raise ValueError(
                    f"observe gave shape {array.shape}, but it must begin with {leading}: a row for each of envs"
                )
            if array.dtype.kind == "f" and (is_bad := np.isnan(array)).any():
                row = np.argwhere(is_bad)[0, 0]
                raise ValueError(f"observe gave NaN for environment {row if chosen is None else chosen[row]}")
            return self._apart(array)

        observations: Observations = each_plane(self.task.observe(envs), checked)
        return observations

    def _apart(self, array: NDArray[Any]) -> NDArray[Any]:
        """A view of the task's own state would change under whoever keeps it."""
        state = (part for _, part in parts_of(vars(self.task)))
        is_state = any(isinstance(part, np.ndarray) and np.may_share_memory(array, part) for part in state)
        return array.copy() if is_state else array

    def outcome(self) -> Outcome:
        _, _, rewards, terminations, truncations = self.progress
        columns = {name: np.array(column) for name, column in self.task.info().items()}
        for name, column in columns.items():
            if column.shape[:1] != (self.count,):
                raise ValueError(f"info's {name} has shape {column.shape}, but must have a row for each environment")
        if self.has_agents:
            columns |= {name: array.copy() for name, array in zip(RESULTS, self.progress[2:], strict=True)}
            columns["active"] = ~(terminations | truncations)
        is_done = np.asarray(terminations.all(1))
        return rewards.sum(1), is_done, self._has_ended() & ~is_done, columns

    def frames(self) -> list[NDArray[np.uint8]]:
        return [self.task.frame(env) for env in range(self.count)]

    def states(self) -> State:
        progress = Progress._make(array.copy() for array in self.progress)
        return State(self.kind, progress, whole_state(self.task))

    def set_states(self, states: object) -> None:
        kind = self.kind
        shape = self.progress.rewards.shape
        if not isinstance(states, State) or (states.kind, states.progress.rewards.shape) != (kind, shape):
            raise ValueError(f"state must be what get_state gave for {self.count} environments of {kind}")
        for own, saved in zip(self.progress, states.progress, strict=True):
            own[...] = saved
        restore_whole(self.task, states.attributes)


def names_of(task: Task) -> list[str]:
    if isinstance(task.agents, Sequence):
        if isinstance(task.agents, str) or not 0 < len(set(task.agents)) == len(task.agents):
            raise ValueError(f"agents is {task.agents!r}, but must be a number, or a list of different names")
        return list(task.agents)
    return [f"agent_{number}" for number in np.atleast_1d(task.which)]


def action_space_of(task: Task) -> spaces.Discrete[Any] | spaces.MultiDiscrete[Any] | spaces.Box:
    actions = getattr(task, "actions", None)
    if isinstance(actions, int | np.integer):
        return spaces.Discrete(whole("actions", actions, 1))
    if not isinstance(actions, spaces.Discrete | spaces.MultiDiscrete | spaces.Box):
        raise TypeError(f"{type(task).__name__}.actions must be a number, or a Discrete, MultiDiscrete or Box space")
    return copy.deepcopy(actions)


def shapes_of(space: spaces.Space[Any]) -> object:
    return {name: shapes_of(part) for name, part in space.items()} if isinstance(space, spaces.Dict) else space.shape


def space_of(observation: Observations) -> spaces.Space[Any]:
    """All that its type can hold."""
    if isinstance(observation, dict):
        return spaces.Dict([(name, space_of(plane)) for name, plane in observation.items()])
    kind = observation.dtype
    if kind.kind == "f":
        return spaces.Box(-np.inf, np.inf, observation.shape, kind.type)
    least, most = (0, 1) if kind.kind == "b" else (np.iinfo(kind).min, np.iinfo(kind).max)
    return spaces.Box(least, most, observation.shape, kind.type)


class EachAgent(Driver):
    """Shows each agent as an environment, for a learner with one policy. It ends when its environment does."""

    def __init__(self, episodes: Episodes) -> None:
        self.episodes = episodes
        self.each = len(episodes.names)
        self.count = episodes.count * self.each
        self.observation_space = episodes.agent_observations
        self.action_space = episodes.agent_actions

    def _flat(self, observations: Observations) -> Observations:
        flat: Observations = each_plane(observations, lambda plane: plane.reshape(-1, *plane.shape[2:]))
        return flat

    def reset(self, seed: Seed, options: Mapping[str, Any]) -> None:
        seeds = seed[: self.episodes.count] if isinstance(seed, Sequence) else seed
        self.episodes.reset(seeds, {**options, "reset_mask": read_mask(options, self.count)[:: self.each]})

    def begin_anew(self, ended: NDArray[np.bool_]) -> Observations:
        return self._flat(self.episodes.begin_anew(ended[:: self.each]))

    def step(self, name: str, actions: ArrayLike, leading: tuple[int, ...]) -> None:
        array = numbers(name, actions)
        if array.shape[:1] != leading:
            raise ValueError(f"{name} has shape {array.shape}, but must have {self.count} rows: one for each agent")
        self.episodes.step(name, array.reshape(-1, self.each, *array.shape[1:]), (self.episodes.count,))

    def observe(self, chosen: list[int] | None = None) -> Observations:
        return self._flat(self.episodes.observe(chosen and [row // self.each for row in chosen[:: self.each]]))

    def outcome(self) -> Outcome:
        _, is_done, is_cut, columns = self.episodes.outcome()
        rewards, terminations, _, active = (columns.pop(name).reshape(-1) for name in (*RESULTS, "active"))
        ended = np.repeat(is_done | is_cut, self.each)
        shared = {name: np.repeat(column, self.each, 0) for name, column in columns.items()}
        return rewards, ended & terminations, ended & ~terminations, shared | {"active": active}

    def frames(self) -> list[NDArray[np.uint8]]:
        return [frame for frame in self.episodes.frames() for _ in range(self.each)]

    def states(self) -> State:
        return self.episodes.states()

    def set_states(self, states: object) -> None:
        self.episodes.set_states(states)
