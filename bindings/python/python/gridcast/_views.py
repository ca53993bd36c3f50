"""Attributes that are views of other attributes' memory."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._things import Things


def memory_of(value: object) -> object:
    return value._words if isinstance(value, Things) else value


class View(NamedTuple):
    owner: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    offset: int
    strides: tuple[int, ...]

    def of(self, attributes: Mapping[str, Any]) -> NDArray[Any]:
        memory = np.asarray(memory_of(attributes[self.owner]))
        return np.ndarray(self.shape, self.dtype, memory, self.offset, self.strides)


def views_among(attributes: Mapping[str, Any]) -> dict[str, View]:
    owners = {
        name: memory
        for name, value in attributes.items()
        if isinstance(memory := memory_of(value), np.ndarray)
        and (isinstance(value, Things) or (memory.base is None and memory.flags.c_contiguous))
    }
    return {
        name: View(owner, value.shape, value.dtype, value.ctypes.data - memory.ctypes.data, value.strides)
        for name, value in attributes.items()
        for owner, memory in owners.items()
        if isinstance(value, np.ndarray) and name not in owners and np.may_share_memory(value, memory)
    }
