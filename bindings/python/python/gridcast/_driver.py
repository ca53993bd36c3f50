"""What the Gymnasium, PettingZoo and Stable-Baselines3 forms ask of a batch of environments."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arguments import one_each, whole, wholes
from ._task import Observations

Seed = int | Sequence[int | None] | None
Columns = dict[str, NDArray[Any]]
# The rewards, terminations and truncations, and the columns of `info`.
Outcome = tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Columns]

# As gymnasium.make reads max_episode_steps.
NO_TIME_LIMIT = -1


class Driver(ABC):
    """One that has ended is reset by its next step, whose action it ignores. The spaces are one environment's."""

    count: int
    observation_space: spaces.Space[Any]
    action_space: spaces.Space[Any]

    @abstractmethod
    def reset(self, seed: Seed, options: Mapping[str, Any]) -> None: ...

    @abstractmethod
    def step(self, name: str, actions: ArrayLike, leading: tuple[int, ...]) -> None:
        """The actions have the `leading` axes, and then those of the space. Errors call them by `name`."""

    @abstractmethod
    def observe(self, chosen: list[int] | None = None) -> Observations: ...

    @abstractmethod
    def outcome(self) -> Outcome: ...

    @abstractmethod
    def frames(self) -> list[NDArray[np.uint8]]:
        """A picture of each environment for people to watch."""

    @abstractmethod
    def states(self) -> Any: ...  # noqa: ANN401

    @abstractmethod
    def set_states(self, states: Any) -> None: ...  # noqa: ANN401

    def begin_anew(self, ended: NDArray[np.bool_]) -> Observations:
        """Resets some at once, and gives their last observations."""
        last = self.observe(np.flatnonzero(ended).tolist())
        self.reset(None, {"reset_mask": ended})
        return last


def each_plane(observations: Observations, change: Callable[[NDArray[Any]], Any]) -> Any:  # noqa: ANN401
    if isinstance(observations, dict):
        return {name: change(plane) for name, plane in observations.items()}
    return change(observations)


def row_of(observations: Observations, row: int | tuple[int, int]) -> Any:  # noqa: ANN401
    return each_plane(observations, lambda plane: plane[row])


def read_seeds(seed: Seed, count: int) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """Each environment's seed, and whether it has been given one."""
    if isinstance(seed, Sequence) or (isinstance(seed, np.ndarray) and seed.ndim > 0):
        if len(seed) != count:
            raise ValueError(f"seed has {len(seed)} numbers, but there are {count} environments")
        seeds = [0 if each is None else whole("seed", each, 0, 2**64 - 1) for each in seed]
        return np.array(seeds, np.uint64), np.array([each is not None for each in seed])
    first = np.uint64(0 if seed is None else whole("seed", seed, 0, 2**64 - 1))
    return np.arange(count, dtype=np.uint64) + first, np.full(count, seed is not None)


def read_mask(options: Mapping[str, Any], count: int) -> NDArray[np.bool_]:
    return one_each("reset_mask", wholes("reset_mask", options.get("reset_mask", True), 1, np.bool_), count)


def read_time_limit(limit: int | None) -> int | None:
    return None if limit is None or limit == NO_TIME_LIMIT else whole("max_episode_steps", limit, 1)


def stacked(space: spaces.Space[Any], count: int) -> spaces.Space[Any]:
    """A batch of a space."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(name, stacked(part, count)) for name, part in space.items()])
    return Repeated(space, count) if isinstance(space, spaces.Box) else batch_space(space, count)


class Repeated(spaces.Box):
    """A batch of a box whose bounds are views of that box's. Written out, they take four times an observation."""

    def __init__(self, space: spaces.Box, count: int) -> None:
        super().__init__(space.low, space.high, dtype=space.dtype.type)
        self._single = space
        self._shape = (count, *space.shape)
        for bound in ("low", "high", "bounded_below", "bounded_above"):
            setattr(self, bound, np.broadcast_to(getattr(space, bound), self._shape))

    def __reduce__(self) -> tuple[type[Repeated], tuple[spaces.Box, int]]:
        return Repeated, (self._single, self.shape[0])
