"""Many worlds in one call."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from typing import Any, overload
from zipfile import ZipFile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._acting import Acting
from ._arguments import LARGEST_ID, Envs, chosen_envs, numbers, plain, real, spread, whole, wholes
from ._queries import Queries
from ._things import Things
from ._world import World

MOST_COPIES = 1 << 20
# The files of the archive that `World.to_bytes` makes.
Parts = dict[str, bytes]


class Worlds(Acting, Queries, Sequence[World]):
    """A list of worlds that views, scans, moves and things go over in one call.

    It holds the worlds themselves, so an edit to one shows in the next call. Worlds with the same
    textures share them.
    """

    _opens_doors = True
    _are_apart: bool | None = None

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

    @classmethod
    def copies(cls, world: World, count: int) -> Worlds:
        """Copies of a world, each of which takes memory of its own only once it changes."""
        return cls(checked(world, 0).copy() for _ in range(whole("count", count, 1, MOST_COPIES)))

    def _put_copies(self, envs: Iterable[int], worlds: Iterable[World]) -> None:
        for env, world in zip(envs, worlds, strict=True):
            self._worlds[env] = world.copy()
            self._native_worlds[env] = self._worlds[env]._native
        self._are_apart = self._are_apart or None

    def _own(self, envs: Envs) -> tuple[NDArray[np.int64], Sequence[_native.World]]:
        if self._are_apart is None:
            self._are_apart = len(set(map(id, self._native_worlds))) == len(self)
        if not self._are_apart:
            raise ValueError(
                "one world stands in the list twice, so it cannot change for one environment; use Worlds.copies"
            )
        chosen = chosen_envs(envs, len(self))
        return chosen, self._native_worlds if envs is None else [self._native_worlds[env] for env in chosen.tolist()]

    def set_layouts(self, cells: ArrayLike, envs: Envs = None) -> None:
        """Gives every cell of floor 0 a tile's id, from a layer (H, W) for each chosen world. Doors begin shut."""
        own = self._own(envs)
        cells = numbers("cells", cells)
        if cells.ndim != 3 or len(cells) != len(own[0]):
            raise ValueError(f"cells has shape {cells.shape}, but must be ({len(own[0])}, H, W)")
        is_id = cells.dtype.kind in "bu" and cells.itemsize <= np.dtype(np.uint16).itemsize
        _native.set_layouts(own, plain(cells, np.uint16) if is_id else wholes("cells", cells, LARGEST_ID, np.uint16))

    def set_cells(self, cells: ArrayLike, tiles: ArrayLike, where: ArrayLike = True) -> None:
        """Puts tiles in some cells of each world.

        Args:
            cells: (N, 2) or (N, C, 2), with any floor as a third number. A row of -1s, as `facing` gives, is passed
                over.
            tiles: An id for each cell, or one for all.
            where: A mask of the cells to change.
        """
        _native.set_cells(*self._edits(cells, wholes("tiles", tiles, LARGEST_ID, np.int32), where))

    def open_doors(self, things: Things, which: ArrayLike, where: ArrayLike = True, reach: float = 1.0) -> None:
        """Starts the door opening that each thing is `facing`, or keeps it open. `advance` moves it."""
        _native.open_doors(*self._edits(self.facing(things, which, reach), 0, where))

    def advance(self, seconds: float, envs: Envs = None) -> None:
        """`World.advance` in each."""
        _native.advance(self._own(envs), real("seconds", seconds))

    def _edits(self, cells: ArrayLike, tiles: ArrayLike, where: ArrayLike) -> tuple[_native._Own, NDArray[np.int32]]:
        cells = numbers("cells", cells)
        if cells.ndim not in (2, 3) or len(cells) != len(self) or cells.shape[-1] not in (2, 3):
            raise ValueError(f"cells has shape {cells.shape}, but must be ({len(self)}, 2) or ({len(self)}, C, 2)")
        shape = cells.shape[:-1]
        is_wanted = for_each_cell("where", where, shape).astype(bool) & (cells != -1).any(-1)
        rows = np.zeros((*shape, 4), np.int32)
        rows[..., : cells.shape[-1]] = wholes("cells", np.where(is_wanted[..., None], cells, 0), LARGEST_ID, np.int32)
        rows[..., 3] = np.where(is_wanted, for_each_cell("tiles", tiles, shape), -1)
        changes = is_wanted.reshape(len(self), -1).any(1)
        return self._own(changes), rows[changes]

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
        self._are_apart = None

    def __deepcopy__(self, memo: dict[int, Any]) -> Worlds:
        return Worlds(copy.deepcopy(self._worlds, memo))

    def __reduce__(self) -> tuple[Callable[[list[Parts]], Worlds], tuple[list[Parts]]]:
        # Pickle writes an object once however often it is named, so equal textures are made one object.
        known: dict[bytes, bytes] = {}
        return _joined, ([split(world, known) for world in self._worlds],)

    def __repr__(self) -> str:
        return f"<gridcast.Worlds: {len(self)}>"


def for_each_cell(name: str, value: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """A value for each world serves for all its cells."""
    array = numbers(name, value)
    return spread(name, array[:, None] if array.ndim == 1 < len(shape) else array, shape)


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
