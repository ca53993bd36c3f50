"""Who does the work."""

from __future__ import annotations

from typing import Literal, NamedTuple

from . import _native
from ._arguments import whole

Backend = Literal["auto", "cpu", "gpu", "reference"]


class Adapter(NamedTuple):
    """A GPU, or a driver that imitates one on the CPU."""

    name: str
    api: str
    is_software: bool


def adapters() -> list[Adapter]:
    """The GPU adapters. ``backend="gpu"`` takes the first; WGPU_BACKEND and WGPU_ADAPTER_NAME narrow the list."""
    return [Adapter(*adapter) for adapter in _native.adapters()]


def describe(backend: Backend = "auto") -> str:
    """What a backend runs on, such as ``AVX2, 4 threads``."""
    return _native.describe(backend)


def threads() -> int:
    """The threads that one call may use: RAYON_NUM_THREADS or one for each core, unless set."""
    return _native.threads()


def set_threads(count: int) -> None:
    """Sets the threads that each later call may use. Results do not depend on it."""
    _native.set_threads(whole("count", count))
