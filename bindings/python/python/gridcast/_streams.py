"""Random numbers for a batch of environments."""

from __future__ import annotations

import secrets
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import LARGEST_SEED, Envs, chosen_envs, numbers, whole

Shape = int | Sequence[int]


class Streams:
    """A stream of random numbers for each environment, so that what one draws does not depend on the others.

    Each call gives a row for every environment, or with `envs` (a mask, or indices in rising order) for only those, and
    then leaves the other streams as they were. Environment i has the seed ``seed + i``.
    """

    def __init__(self, count: int, seed: int | None = None) -> None:
        keys = np.zeros((whole("count", count, 1), 3), np.uint64)
        first = secrets.randbelow(LARGEST_SEED) if seed is None else whole("seed", seed, 0, 2**64 - 1)
        keys[:, 0] = np.arange(count, dtype=np.uint64) + np.uint64(first)
        self._states = _native.keyed_streams(keys)

    def __setstate__(self, state: dict[str, NDArray[np.uint64]]) -> None:
        # Ray hands arrays over read-only.
        self._states = state["_states"].copy()

    def __len__(self) -> int:
        return len(self._states)

    def uniform(
        self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, shape: Shape = (), envs: Envs = None
    ) -> NDArray[np.float64]:
        """Numbers from `low` up to `high`, with that shape for each environment."""
        chosen = chosen_envs(envs, len(self))
        states = self._states[chosen]
        fractions = np.empty((len(chosen), *np.atleast_1d(shape).astype(int)))
        _native.fractions(states, fractions)
        least = numbers("low", low).astype(float)
        results: NDArray[np.float64] = least + fractions * (numbers("high", high) - least)
        self._states[chosen] = states
        return results

    def integers(self, low: ArrayLike, high: ArrayLike, shape: Shape = (), envs: Envs = None) -> NDArray[np.int64]:
        """Whole numbers from `low` up to, but not including, `high`."""
        count = numbers("high", high).astype(np.int64) - numbers("low", low).astype(np.int64)
        if np.any(count <= 0):
            raise ValueError("high must be above low")
        return self.uniform(0, count, shape, envs).astype(np.int64) + np.asarray(low, np.int64)

    def normal(
        self, mean: ArrayLike = 0.0, deviation: ArrayLike = 1.0, shape: Shape = (), envs: Envs = None
    ) -> NDArray[np.float64]:
        """Numbers from a Gaussian."""
        size, turn = np.moveaxis(self.uniform(shape=(*np.atleast_1d(shape), 2), envs=envs), -1, 0)
        standard = np.sqrt(-2 * np.log1p(-size)) * np.cos(2 * np.pi * turn)
        results: NDArray[np.float64] = numbers("mean", mean) + numbers("deviation", deviation) * standard
        return results

    def mazes(self, size: int = 15, loops: int = 0, envs: Envs = None) -> NDArray[np.uint8]:
        """Mazes for `Worlds.set_layouts`, with 1 for a wall.

        Args:
            size: The width, odd and from 9 to 31.
            loops: How many times a random wall between two passages is opened, if it is still there.
        """
        chosen = chosen_envs(envs, len(self))
        states = self._states[chosen]
        side = whole("size", size, 1, _native.MAP_SIDE)
        cells = np.empty((len(chosen), side, side), np.uint8)
        _native.mazes(states, side, whole("loops", loops), cells)
        self._states[chosen] = states
        return cells
