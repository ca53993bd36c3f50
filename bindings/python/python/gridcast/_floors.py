"""A world's floors."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Scalar, one_row, real, rows, whole


class Floors:
    """Floor 0 is the ground. Whatever names a cell also takes its `floor`."""

    _native: _native.World

    def _floor(self, floor: int) -> int:
        return whole("floor", floor, 0, len(self.floors) - 1)

    def _as_map(self, cells: NDArray[Scalar]) -> NDArray[Scalar]:
        cells = cells.reshape(self._native.size()[::-1])
        cells.flags.writeable = False
        return cells

    @property
    def floors(self) -> list[float]:
        """The height of each floor, by its number."""
        return self._native.floors()

    def add_floor(self, height: float) -> int:
        """Adds a further floor with nothing on it, and gives its number. Its tiles' heights count from `height`."""
        return self._native.add_floor(real("height", height))

    def move_floor(self, floor: int, height: float) -> None:
        """Gives a further floor another height. Sprites stay where they are."""
        self._native.move_floor(self._floor(floor), real("height", height))

    def cells_on(self, floor: int) -> NDArray[np.int32]:
        """As `cells` for any floor, with -1 where it has nothing."""
        return self._as_map(self._native.cells_on(self._floor(floor)))

    def solid_on(self, floor: int) -> NDArray[np.bool_]:
        """As `solid` for any floor."""
        return self._as_map(self._native.solid(self._floor(floor)))

    def clear_cells(self, cells: ArrayLike, floor: int) -> None:
        """Leaves nothing at all in some cells of a further floor, given as rows of x, y."""
        self._native.clear_cells(rows("cells", cells, "x, y")[0], self._floor(floor))

    def floor_at(self, point: ArrayLike) -> int:
        """The number of the floor that a point, given as x, y and height, is on."""
        return self._native.floor_at(one_row("point", point, "x, y, z"))

    def floor_height(self, position: ArrayLike, floor: int = 0) -> float | None:
        """The height above zero of a floor's surface at an x and y; None where a further floor has nothing."""
        return self._native.floor_height(one_row("position", position, "x, y"), self._floor(floor))

    @property
    def start_height(self) -> float | None:
        """The height of the start's feet; None if they are on floor 0."""
        return self._native.start_height()

    @start_height.setter
    def start_height(self, height: float | None) -> None:
        self._native.set_start_height(None if height is None else real("start_height", height))
