"""One world: where it comes from, and the queries that only one can answer."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._acting import Acting
from ._arguments import Result, blame, column, numbers, one_each, one_row, plain, real, rows, whole
from ._backends import Backend
from ._data import GameData
from ._editing import Editing
from ._lidar import Stops
from ._obstacles import DISC
from ._queries import POSE, Queries
from ._spatial import Spatial
from ._walking import Walking

# The last stands for the -1 of a miss.
FACES = np.array(["north", "east", "south", "west", "inside", ""])


class MapWarning(UserWarning):
    """Something in a map was missing, guessed or cannot be shown."""


class HitFields(NamedTuple):
    hit: NDArray[np.bool_]
    cell: NDArray[np.int32]
    face: NDArray[np.str_]
    distance: NDArray[np.float64]
    point: NDArray[np.float64]


class Hits(HitFields):
    """Where rays stopped. A miss has cell -1, -1, face "", distance inf, and point and normal NaN.

    It unpacks as hit, cell, face, distance and point. `normal` is the unit vector out of the face.
    """

    normal: NDArray[np.float64]


class Blasts(NamedTuple):
    """The force on each cell round each centre, and whether it destroys the cell; indexed by dy + r, dx + r."""

    force: NDArray[np.float64]
    destroyed: NDArray[np.bool_]


def cones(yaw: ArrayLike | None, spread: float | None, count: int) -> _native._Cones:
    if yaw is None and spread is None:
        return None
    if yaw is None or spread is None:
        raise ValueError("a cone needs both yaw and spread")
    return one_each("yaw", plain(numbers("yaw", yaw), np.float64), count), real("spread", spread)


class World(Acting, Editing, GameData, Queries, Spatial, Walking):
    """A level that can be drawn, queried, edited, copied and pickled. Make one by `load` or `from_array`."""

    _opens_doors = False

    def __init__(self, native: _native.World) -> None:
        if not isinstance(native, _native.World):
            raise TypeError("make a World by gridcast.load(path) or World.from_array(cells)")
        self._native = native

    def _natives(self) -> Sequence[_native.World]:
        return (self._native,)

    @classmethod
    def from_array(
        cls,
        cells: ArrayLike,
        *,
        like: World | None = None,
        resolution: float | None = None,
        origin: ArrayLike = (0.0, 0.0, 0.0),
    ) -> World:
        """A world from an (H, W) array, in which whatever is not zero is a wall. Row 0 is the northernmost.

        Args:
            like: A world whose textures, tiles and atmosphere this one shares. The cells are then its tiles' ids.
            resolution: Metres a cell, for ``metric=True``.
            origin: The x, y and yaw of the south-west corner, in metres and radians.
        """
        cells = numbers("cells", cells)
        if cells.ndim != 2 or not 0 < min(cells.shape) <= max(cells.shape) <= _native.MAP_SIDE:
            raise ValueError(f"cells has shape {cells.shape}, but must be (H, W), each from 1 to {_native.MAP_SIDE}")
        if cells.dtype.kind == "f" and np.isnan(cells).any():
            raise ValueError(f"{blame('cells', cells, np.isnan(cells))}, which is neither a wall nor open")
        if not isinstance(like, World | None):
            raise TypeError(f"like must be a gridcast.World, not {type(like).__name__}")
        if like is None:
            world = cls(_native.World.from_walls(plain(cells != 0, np.uint8)))
        else:
            world = cls(like._native.with_cells(like._tile_ids("cells", cells)))
        origin = one_row("origin", origin, POSE)
        if resolution is not None:
            world._native.set_frame(real("resolution", resolution), origin)
        elif any(origin):
            raise ValueError("an origin needs a resolution")
        return world

    @classmethod
    def from_bytes(cls, data: bytes) -> World:
        """The world that `to_bytes` made these from, in this or an earlier release."""
        return cls(_native.World.from_bytes(memoryview(data).tobytes()))

    def to_bytes(self) -> bytes:
        """The whole world as bytes."""
        return self._native.to_bytes()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a level file, whole or not at all. Textures that are not built in go to a folder beside it."""
        if os.path.splitext(path)[1].lower() != ".toml":
            raise ValueError(f"path is {os.fspath(path)!r}, but a level's name must end in .toml")
        self._native.save(path)

    def copy(self) -> World:
        """A world that is edited apart from this one, and shares its textures."""
        return type(self)(self._native.copy())

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> World:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[bytes], World], tuple[bytes]]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return "<gridcast.World: {}x{}>".format(*self.size)

    def _repr_png_(self) -> bytes:
        return self._native.top_down_png()

    @property
    def start(self) -> tuple[float, float, float] | None:
        """Where a player begins, in cells and degrees; None if no cell is open."""
        return self._native.start()

    @start.setter
    def start(self, pose: ArrayLike) -> None:
        self._native.set_start(one_row("start", pose, POSE))

    @property
    def resolution(self) -> float | None:
        """Metres a cell, for a robot's map."""
        frame = self._native.frame()
        return None if frame is None else frame[0]

    @property
    def origin(self) -> tuple[float, float, float] | None:
        """The x, y and yaw of a robot's map's south-west corner, in metres and radians."""
        frame = self._native.frame()
        return None if frame is None else frame[1]

    def to_metric(self, poses: ArrayLike) -> NDArray[np.float64]:
        """Poses in cells and degrees as the map's metres and radians."""
        return self._convert(poses, to_metres=True)

    def from_metric(self, poses: ArrayLike) -> NDArray[np.float64]:
        """Poses in the map's metres and radians as cells and degrees."""
        return self._convert(poses, to_metres=False)

    def _convert(self, poses: ArrayLike, to_metres: bool) -> NDArray[np.float64]:
        poses, shape = rows("poses", poses, POSE)
        converted = poses.copy()
        self._native.convert(converted, len(converted), to_metres)
        return converted.reshape(*shape, 3)

    def top_down(
        self,
        poses: ArrayLike = (),
        discs: ArrayLike = (),
        metric: bool = False,
        *,
        goals: ArrayLike = (),
        scale: float | None = None,
        floor: int = 0,
    ) -> NDArray[np.uint8]:
        """An RGB picture from above, with poses, discs and goals (rows of x, y) on it. `scale` is pixels a cell."""
        scale = None if scale is None else real("scale", scale)
        marks = (rows("poses", poses, POSE)[0], rows("discs", discs, DISC)[0], rows("goals", goals, "x, y")[0])
        return self._native.top_down(scale, *marks, bool(metric), self._floor(floor))[..., :3].copy()

    def cast(
        self,
        rays: ArrayLike,
        range: float = math.inf,
        *,
        stops: Stops = "movement",
        metric: bool = False,
        floor: int = 0,
        backend: Backend = "auto",
    ) -> Hits:
        """What stops each ray, given as rows of x, y, dx, dy. Cells and faces are the grid's, even with `metric`."""
        rays, shape = rows("rays", rays, "x, y, dx, dy")
        places = np.empty((*shape, 3), np.int32)
        lengths = np.empty((*shape, 5))
        reach = real("range", range), stops, bool(metric), self._floor(floor)
        _native.cast(self._native, rays, reach, backend, places, lengths)
        hits = Hits(places[..., 2] >= 0, places[..., :2], FACES[places[..., 2]], column(lengths, 2), lengths[..., :2])
        hits.normal = lengths[..., 3:]
        return hits

    def sight(
        self,
        cells: ArrayLike,
        radius: int,
        *,
        yaw: ArrayLike | None = None,
        spread: float | None = None,
        floor: int = 0,
        backend: Backend = "auto",
        out: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.bool_]:
        """What is seen from each cell, given as rows of x, y: (N, 2r + 1, 2r + 1), indexed by dy + r, dx + r.

        With `yaw`, one for all or one for each, only a cone `spread` degrees wide is kept.
        """
        cells, shape = rows("cells", cells, "x, y")
        radius = whole("radius", radius, 0, _native.RADIUS)
        seen = Result(out, (*shape, 2 * radius + 1, 2 * radius + 1), np.bool_)
        area = radius, self._floor(floor)
        _native.sight(self._native, cells, area, cones(yaw, spread, len(cells)), backend, seen.array.view(np.uint8))
        return seen.finish()

    def blast(
        self,
        cells: ArrayLike,
        radius: int,
        force: float,
        falloff: Literal["none", "linear"] | Sequence[float] = "none",
        *,
        yaw: ArrayLike | None = None,
        spread: float | None = None,
        floor: int = 0,
        backend: Backend = "auto",
        out: Blasts | None = None,
    ) -> Blasts:
        """Works out a blast at each cell, in windows as for `sight`. The world is not changed; see `destroy`.

        `falloff` may be a table of factors from the centre to one cell past the radius. Only tiles with a
        `resistance` can be destroyed.
        """
        cells, shape = rows("cells", cells, "x, y")
        radius = whole("radius", radius, 0, _native.RADIUS)
        if out is not None and not (isinstance(out, tuple) and len(out) == len(Blasts._fields)):
            raise TypeError("out must be two arrays: force and destroyed")
        forces = Result(out and out[0], (*shape, 2 * radius + 1, 2 * radius + 1), np.float64)
        destroyed = Result(out and out[1], forces.array.shape, np.bool_)
        curve = falloff if isinstance(falloff, str) else numbers("falloff", falloff).astype(float).ravel().tolist()
        charge = (radius, real("force", force), curve, self._floor(floor))
        cone = cones(yaw, spread, len(cells))
        _native.blast(self._native, cells, charge, cone, backend, forces.array, destroyed.array.view(np.uint8))
        return Blasts(forces.finish(), destroyed.finish())


def load(
    path: str | os.PathLike[str],
    unknown_solid: bool = False,
    *,
    walls: str | None = None,
    level: str | None = None,
    empty_tiles: Iterable[int] = (),
    wall_symbols: str | None = None,
) -> World:
    """Opens a level, plain grid, image, or Moving AI, ROS, Tiled, LDtk or cub3D map.

    Args:
        unknown_solid: Makes walls of a ROS map's unexplored cells.
        walls: The Tiled or LDtk layer that holds the walls.
        level: The level of an LDtk project.
        empty_tiles: Tile numbers that are not walls.
        wall_symbols: In a text grid, exactly these symbols are walls.

    Raises:
        OSError: A file is missing or cannot be read.
        ValueError: A file holds something wrong. The message says where.
    """
    empty = [whole("a number in empty_tiles", tile) for tile in empty_tiles]
    native, messages = _native.World.load(path, walls, level, empty, wall_symbols, bool(unknown_solid))
    for message in messages:
        warnings.warn(message, MapWarning, stacklevel=2)
    return World(native)


def builtin_level() -> World:
    """The level that comes with gridcast: a torch-lit castle and its town."""
    return World(_native.World.builtin())


def builtin_textures() -> list[str]:
    """The names that `World.add_texture` knows."""
    return _native.builtin_textures()
