"""Ways for bodies to walk. A place is x and y, with the height of the feet after them if it is not the floor's."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import LARGEST_ID, blame, chosen, column, numbers, one_each, plain, real, rows, sprite_id, wholes
from ._editing import one_cell

if TYPE_CHECKING:
    from typing_extensions import Unpack

LENGTHS = ("radius", "height", "step", "steepness", "drop")


class WalkerOptions(TypedDict, total=False):
    radius: float
    height: float
    step: float
    steepness: float
    drop: float
    doors: bool | Iterable[ArrayLike]
    sprites: bool | Iterable[int]


class Ways(NamedTuple):
    """The unit vector to walk along and the cells left to go. Where there is no way they are zero and inf."""

    direction: NDArray[np.float64]
    distance: NDArray[np.float64]


def door_cell(cell: ArrayLike) -> tuple[int, int, int]:
    """From x and y, and the floor unless that is 0."""
    parts = numbers("a door's cell", cell)
    if parts.shape == (3,):
        return *one_cell(parts[:2]), int(wholes("a door's floor", parts[2], LARGEST_ID, np.uint16))
    return *one_cell(parts), 0


def measures(walker: WalkerOptions) -> Mapping[str, object]:
    for unknown in walker.keys() - {*LENGTHS, "doors", "sprites"}:
        raise TypeError(f"there is no option {unknown!r}; a walker has {', '.join(LENGTHS)}, doors and sprites")
    given = {name: real(name, length) for name, length in walker.items() if name in LENGTHS}  # type: ignore[arg-type]
    doors = chosen("doors", walker.get("doors", True), door_cell)
    sprites = chosen("sprites", walker.get("sprites", True), sprite_id)
    return {**dict.fromkeys(LENGTHS), **given, "doors": doors, "sprites": sprites}


def known_numbers(name: str, value: ArrayLike) -> NDArray[np.float64]:
    """It refuses NaN, which tells the library to take a default."""
    array = plain(numbers(name, value), np.float64)
    if np.isnan(array).any():
        raise ValueError(f"{blame(name, array, np.isnan(array))}, but must be a number")
    return array


def places(name: str, value: ArrayLike) -> tuple[NDArray[np.float64], tuple[int, ...]]:
    """Rows of x, y and z, where NaN stands for the floor."""
    array = known_numbers(name, value)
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

    def __reduce__(self) -> NoReturn:
        raise TypeError("a FlowField cannot be pickled; pickle the world, and call `flow` on that")

    def at(self, positions: ArrayLike) -> Ways:
        """Which way bodies at these places should walk, and how far."""
        positions, shape = places("positions", positions)
        ways = np.empty((*shape, 3))
        self._flow.ways(self._world, positions, ways)
        return Ways(ways[..., :2], column(ways, 2))


class Walking:
    """A walker has a `radius`, a `height`, the `step` that it climbs and the `drop` that it jumps down, in cells.

    It walks up slopes as far as a `steepness`. `doors` says which it can open: all, none, or those in some cells
    (x, y, and the floor unless that is 0). `sprites` says which solid ones it goes round: all, none, or some ids.
    """

    _native: _native.World

    def path(self, start: ArrayLike, goal: ArrayLike, **walker: Unpack[WalkerOptions]) -> NDArray[np.float64] | None:
        """The corners of a short way after its start, as rows of x, y and the feet's height; None if there is none."""
        corners = _native.path(self._native, [one_place("start", start), one_place("goal", goal)], measures(walker))
        return None if corners is None else np.array(corners).reshape(-1, 3)

    def flow(self, goal: ArrayLike, range: float = math.inf, **walker: Unpack[WalkerOptions]) -> FlowField:
        """The ways to a goal from everywhere within `range` cells' walk of it."""
        flow = _native.Flow(self._native, one_place("goal", goal), real("range", range), measures(walker))
        return FlowField(self._native, flow)

    def move_together(
        self,
        positions: ArrayLike,
        ways: ArrayLike,
        radius: ArrayLike | None = None,
        *,
        height: ArrayLike | None = None,
        step: ArrayLike | None = None,
        steepness: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """As `move`, but the bodies go one after another and also slide round each other.

        Each measure is one for all bodies, or one for each. Rows of x, y and the height of the feet give such rows
        back, so bodies can walk on any floor; one that walks off a ledge lands at once.
        """
        starts, shape = places("positions", positions)
        ways = rows("ways", ways, "x, y")[0]
        if len(ways) != len(starts):
            raise ValueError(f"ways has {len(ways)} rows, but positions has {len(starts)}")
        given = {"radius": radius, "height": height, "step": step, "steepness": steepness}
        sizes = np.full((len(ways), len(given)), np.nan)
        for index, (name, length) in enumerate(given.items()):
            if length is not None:
                sizes[:, index] = one_each(name, known_numbers(name, length), len(ways))
        moved = starts.copy()
        _native.slide_among(self._native, moved, ways, sizes)
        width = 3 if np.shape(positions)[-1] == 3 else 2
        return np.ascontiguousarray(moved[:, :width]).reshape(*shape, width)
