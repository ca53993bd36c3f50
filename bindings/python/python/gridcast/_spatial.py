"""Queries about points in space, which are rows of x, y and height in cells."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import LARGEST_SPRITE_ID, chosen, column, frame_size, one_each, one_row, real, rows, sprite_id, wholes
from ._lidar import Stops
from ._queries import POSE, CameraOptions, lens
from ._walking import places

if TYPE_CHECKING:
    from typing_extensions import Unpack

POINT = "x, y, z"
# The last stands for the -1 of a miss.
SURFACES = np.array(["wall", "floor", "ceiling", "sprite", ""])


class ContactFields(NamedTuple):
    hit: NDArray[np.bool_]
    surface: NDArray[np.str_]
    sprite: NDArray[np.int32]
    cell: NDArray[np.int32]
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
    distance: NDArray[np.float64]


class Contacts(ContactFields):
    """What traces touched. A miss has surface "", sprite, cell and floor -1, point and normal NaN, and distance inf.

    It unpacks as hit, surface, sprite, cell, point, normal and distance. `floor` is the cell's.
    """

    floor: NDArray[np.int32]


class Spatial:
    """They run on the CPU, and give the same numbers on every platform."""

    _native: _native.World

    def trace(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        radius: float = 0.0,
        *,
        stops: Stops = "movement",
        sprites: bool | Iterable[int] = False,
        shooters: ArrayLike | None = None,
    ) -> Contacts:
        """The first thing that a sphere touches between each start and end. One of either serves for all.

        `sprites` says which sprites count: none, all, or those with some ids. A trace that starts inside one meets
        it at once, so `shooters` names a sprite that it passes: one for all rows, or one for each.
        """
        firsts, first_shape = rows("starts", starts, POINT)
        lasts, last_shape = rows("ends", ends, POINT)
        if first_shape and last_shape and first_shape != last_shape:
            raise ValueError(f"ends has {len(lasts)} rows, but starts has {len(firsts)}")
        shape = first_shape or last_shape
        sphere = real("radius", radius), stops, chosen("sprites", sprites, sprite_id)
        lines = np.ascontiguousarray(np.hstack(np.broadcast_arrays(firsts, lasts)))
        found = np.empty((*shape, 5), np.int32)
        lengths = np.empty((*shape, 7))
        passed = (
            np.array(-1, np.int32) if shooters is None else wholes("shooters", shooters, LARGEST_SPRITE_ID, np.int32)
        )
        _native.trace(self._native, lines, sphere, one_each("shooters", passed, len(lines)), found, lengths)
        kinds = found[..., 0]
        measures = lengths[..., :3], lengths[..., 3:6], column(lengths, 6)
        contacts = Contacts(kinds >= 0, SURFACES[kinds], column(found, 1), found[..., 2:4], *measures)
        contacts.floor = column(found, 4)
        return contacts

    def sees(self, starts: ArrayLike, ends: ArrayLike) -> NDArray[np.bool_]:
        """Whether each start sees its end, past walls, doors, floors, ceilings and roofs."""
        return ~self.trace(starts, ends, stops="sight").hit

    def light_at(self, points: ArrayLike) -> NDArray[np.float64]:
        """The red, green and blue light at rows of x, y and, if not the floor's, a height.

        Each is from 0 to 2, where 1 shows a texture as drawn.
        """
        points, shape = places("points", points)
        lights = np.empty((*shape, 3))
        _native.light_at(self._native, points, lights)
        return lights

    def project(
        self,
        pose: ArrayLike,
        points: ArrayLike,
        size: tuple[int, int] = (64, 64),
        fov: float = 66.0,
        **camera: Unpack[CameraOptions],
    ) -> NDArray[np.float64]:
        """Where points appear in the view from a pose: pixels across, pixels down, and depth; NaN behind it."""
        points, shape = rows("points", points, POINT)
        spots = points.copy()
        settings = lens(frame_size("size", size), fov, "rgb", False, camera)
        _native.project(self._native, one_row("pose", pose, POSE), settings, spots, len(spots))
        return spots.reshape(*shape, 3)
