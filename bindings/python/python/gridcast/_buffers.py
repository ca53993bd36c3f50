"""Large arrays whose memory is used again once nobody holds them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Smaller blocks come from the allocator's own free lists. Larger ones come from the system, which
# clears them first, and that takes about as long as drawing into them.
WORTH_KEEPING = 1 << 20
CACHE_LINE = 64


class Loan:
    """The base of a lent array, and so of every view of it. It outlives them all."""

    def __init__(self, memory: NDArray[np.uint8], spare: list[NDArray[np.uint8]]) -> None:
        self.__array_interface__: dict[str, Any] = memory.__array_interface__
        self.memory = memory
        self.spare = spare

    def __del__(self) -> None:
        if not self.spare:
            self.spare.append(self.memory)


class Buffers:
    """Gives arrays of bytes that no other living array overlaps."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.spare: list[NDArray[np.uint8]] = []

    def take(self) -> NDArray[np.uint8]:
        size = math.prod(self.shape)
        if size < WORTH_KEEPING:
            return np.empty(self.shape, np.uint8)
        if self.spare:
            return np.asarray(Loan(self.spare.pop(), self.spare))
        block = np.empty(size + CACHE_LINE, np.uint8)
        skipped = -block.ctypes.data % CACHE_LINE
        return np.asarray(Loan(block[skipped : skipped + size].reshape(self.shape), self.spare))
