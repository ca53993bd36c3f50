"""Ways for bodies to walk. A place is x and y, with the height of the feet after them if it is not the floor's."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import blame, numbers, real, rows
from ._editing import one_cell

if TYPE_CHECKING:
    from typing_extensions import Unpack

LENGTHS = ("radius", "height", "step", "drop")


class WalkerOptions(TypedDict, total=False):
    radius: float
    height: float
    step: float
    drop: float
    doors: bool | Iterable[ArrayLike]


class Ways(NamedTuple):
    """The unit vector to walk along and the cells left to go. Where there is no way they are zero and inf."""

    direction: NDArray[np.float64]
    distance: NDArray[np.float64]


def measures(walker: WalkerOptions) -> Mapping[str, object]:
    for unknown in walker.keys() - {*LENGTHS, "doors"}:
        raise TypeError(f"there is no option {unknown!r}; a walker has {', '.join(LENGTHS)} and doors")
    given = {name: real(name, length) for name, length in walker.items() if name != "doors"}  # type: ignore[arg-type]
    doors = walker.get("doors", True)
    cells = {tuple(one_cell(cell)) for cell in doors} if isinstance(doors, Iterable) else bool(doors)
    return {**dict.fromkeys(LENGTHS), **given, "doors": cells}


def places(name: str, value: ArrayLike) -> tuple[NDArray[np.float64], tuple[int, ...]]:
    """Rows of x, y and z, where NaN stands for the floor."""
    array = numbers(name, value)
    if np.isnan(array).any():
        raise ValueError(f"{blame(name, array, np.isnan(array))}, but must be a number")
    if array.shape[-1:] == (3,):
        return rows(name, array, "x, y, z")
    flat, shape = rows(name, array, "x, y")
    return np.column_stack([flat, np.full(len(flat), np.nan)]), shape


def one_place(name: str, value: ArrayLike) -> list[float]:
    place, shape = places(name, value)
    if shape:
        raise ValueError(f"{name} has shape {np.shape(value)}, but must be x, y or x, y, z")
    return [float(part) for part in place[0]]


class FlowField:
    """The ways to one goal, from `World.flow`. It does not follow later changes to the world."""

    def __init__(self, world: _native.World, flow: _native.Flow) -> None:
        self._world = world
        self._flow = flow

    def at(self, positions: ArrayLike) -> Ways:
        """Which way bodies at these places should walk, and how far."""
        positions, shape = places("positions", positions)
        ways = np.empty((*shape, 3))
        self._flow.ways(self._world, positions, ways)
        return Ways(ways[..., :2], ways[..., 2])


class Walking:
    """A walker has a `radius`, a `height`, the `step` that it climbs and the `drop` that it jumps down, in cells.

    `doors` says which it can open: all, none, or those in some cells. It goes round solid sprites.
    """

    _native: _native.World

    def path(self, start: ArrayLike, goal: ArrayLike, **walker: Unpack[WalkerOptions]) -> NDArray[np.float64] | None:
        """The corners of a short way, as rows of x, y and the height of the feet; None if there is no way."""
        corners = _native.path(self._native, [one_place("start", start), one_place("goal", goal)], measures(walker))
        return None if corners is None else np.array(corners).reshape(-1, 3)

    def flow(self, goal: ArrayLike, range: float = math.inf, **walker: Unpack[WalkerOptions]) -> FlowField:
        """The ways to a goal from everywhere within `range` cells' walk of it."""
        flow = _native.Flow(self._native, one_place("goal", goal), real("range", range), measures(walker))
        return FlowField(self._native, flow)

    def move_together(self, positions: ArrayLike, ways: ArrayLike, radius: float | None = None) -> NDArray[np.float64]:
        """As `move`, but the bodies go one after another and also slide round each other."""
        positions, shape = rows("positions", positions, "x, y")
        ways = rows("ways", ways, "x, y")[0]
        if len(ways) != len(positions):
            raise ValueError(f"ways has {len(ways)} rows, but positions has {len(positions)}")
        moved = positions.copy()
        _native.slide_among(self._native, moved, ways, None if radius is None else real("radius", radius))
        return moved.reshape(*shape, 2)
