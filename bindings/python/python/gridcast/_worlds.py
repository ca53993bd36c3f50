"""Many worlds in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from typing import overload
from zipfile import ZipFile

from numpy.typing import ArrayLike

from . import _native
from ._arguments import numbers
from ._queries import Queries
from ._world import World

# The files of the archive that `World.to_bytes` makes.
Parts = dict[str, bytes]


class Worlds(Queries, Sequence[World]):
    """A list of worlds that views, scans and moves go over in one call.

    It holds the worlds themselves, so an edit to one shows in the next call. Worlds with the same
    textures share them.
    """

    def __init__(self, worlds: Iterable[World]) -> None:
        self._worlds = [checked(world, number) for number, world in enumerate(worlds)]
        self._native_worlds = [world._native for world in self._worlds]
        if not self._worlds:
            raise ValueError("worlds is empty")

    @classmethod
    def from_array(cls, cells: ArrayLike, *, like: World | None = None, resolution: float | None = None) -> Worlds:
        """A world from each layer of an (N, H, W) array, as by `World.from_array`."""
        cells = numbers("cells", cells)
        if cells.ndim != 3:
            raise ValueError(f"cells has shape {cells.shape}, but must be (N, H, W)")
        worlds = []
        for number, layer in enumerate(cells):
            try:
                worlds.append(World.from_array(layer, like=like, resolution=resolution))
            except ValueError as error:
                raise ValueError(f"world {number}: {error}") from None
        return cls(worlds)

    def _natives(self) -> Sequence[_native.World]:
        return self._native_worlds

    def __len__(self) -> int:
        return len(self._worlds)

    @overload
    def __getitem__(self, index: int) -> World: ...
    @overload
    def __getitem__(self, index: slice) -> Worlds: ...
    def __getitem__(self, index: int | slice) -> World | Worlds:
        return Worlds(self._worlds[index]) if isinstance(index, slice) else self._worlds[index]

    def __setitem__(self, index: int, world: World) -> None:
        self._native_worlds[index] = checked(world, index)._native
        self._worlds[index] = world

    def __reduce__(self) -> tuple[Callable[[list[Parts]], Worlds], tuple[list[Parts]]]:
        # Pickle writes an object once however often it is named, so equal textures are made one object.
        known: dict[bytes, bytes] = {}
        return _joined, ([split(world, known) for world in self._worlds],)

    def __repr__(self) -> str:
        return f"<gridcast.Worlds: {len(self)}>"


def checked(world: object, number: int) -> World:
    if not isinstance(world, World):
        raise TypeError(f"worlds, row {number} must be a gridcast.World, not {type(world).__name__}")
    return world


def split(world: World, known: dict[bytes, bytes]) -> Parts:
    with ZipFile(BytesIO(world.to_bytes())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return {name: known.setdefault(part, part) for name, part in parts.items()}


def _joined(worlds: list[Parts]) -> Worlds:
    def join(parts: Parts) -> World:
        packed = BytesIO()
        with ZipFile(packed, "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, part)
        return World.from_bytes(packed.getvalue())

    return Worlds(map(join, worlds))
