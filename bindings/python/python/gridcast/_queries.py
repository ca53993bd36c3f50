"""The calls that go over one world or many."""

from __future__ import annotations

import math
import secrets
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    LARGEST_SEED,
    LARGEST_SPRITE_ID,
    Result,
    frame_size,
    numbers,
    one_each,
    real,
    rows,
    whole,
    wholes,
)
from ._backends import Backend
from ._lidar import BeamModel, Lidar
from ._obstacles import Obstacles, read_boxes, read_discs

if TYPE_CHECKING:
    from typing_extensions import Unpack

Layout = Literal["rgb", "rgba", "channels-first", "grey"]

POSE = "x, y, yaw"


class CameraOptions(TypedDict, total=False):
    pitch: float
    eye: ArrayLike | None
    own_sprite: ArrayLike | None
    draw_distance: float
    depth_shading: bool
    mipmaps: bool


USUAL_CAMERA: CameraOptions = {
    "pitch": 0.0,
    "eye": None,
    "own_sprite": None,
    "draw_distance": math.inf,
    "depth_shading": True,
    "mipmaps": True,
}


class Views(NamedTuple):
    """Colour, and for each pixel its depth along the heading and what it shows.

    Depth is infinite in the sky. An id is 0 for nothing, 1 + a tile's id, or 2**31 + a sprite's.
    """

    colour: NDArray[np.uint8]
    depth: NDArray[np.float32]
    ids: NDArray[np.uint32]


def view_shape(size: tuple[int, int], layout: str) -> tuple[int, ...]:
    width, height = size
    shapes = {
        "rgb": (height, width, 3),
        "rgba": (height, width, 4),
        "channels-first": (3, height, width),
        "grey": (height, width),
    }
    if layout not in shapes:
        raise ValueError(f"layout is {layout!r}, but must be one of {', '.join(map(repr, shapes))}")
    return shapes[layout]


def for_rows(name: str, values: NDArray[Any], count: int) -> list[float]:
    """One value for all rows, or one for each."""
    return list((values.reshape(1) if values.ndim == 0 else one_each(name, values, count)).tolist())


def lens(
    size: tuple[int, int], fov: float, layout: str, metric: bool, camera: CameraOptions, count: int = 1
) -> Mapping[str, object]:
    for unknown in camera.keys() - USUAL_CAMERA.keys():
        raise TypeError(f"there is no option {unknown!r}; a camera has {', '.join(USUAL_CAMERA)}")
    camera = {**USUAL_CAMERA, **camera}
    eye, own = camera["eye"], camera["own_sprite"]
    sprites = None if own is None else wholes("own_sprite", own, LARGEST_SPRITE_ID, np.uint32)
    return {
        "size": size,
        "layout": layout,
        "metric": bool(metric),
        "fov": real("fov", fov),
        "pitch": real("pitch", camera["pitch"]),
        "eye": [] if eye is None else for_rows("eye", numbers("eye", eye).astype(float), count),
        "own_sprite": [] if sprites is None else for_rows("own_sprite", sprites, count),
        "draw_distance": real("draw_distance", camera["draw_distance"]),
        "depth_shading": bool(camera["depth_shading"]),
        "mipmaps": bool(camera["mipmaps"]),
    }


def warn_if(overflowed: bool, stacklevel: int = 3) -> None:
    if overflowed:
        warnings.warn(
            "a column met its limit of sprites or surfaces, so something distant is missing", None, stacklevel
        )


class Queries(ABC):
    """Views, scans and moves.

    Each takes N rows and gives N results; a single row gives a result without that axis. Among many
    worlds, `index` names each row's world, and without it the rows are dealt out in equal runs.
    `out` takes the result in place of a new array.
    """

    @abstractmethod
    def _natives(self) -> Sequence[_native.World]: ...

    def _chosen(self, index: ArrayLike | None, count: int) -> _native._Chosen:
        worlds = self._natives()
        if index is None:
            return worlds, None
        return worlds, one_each("index", wholes("index", index, len(worlds) - 1, np.int64), count)

    def render(
        self,
        poses: ArrayLike,
        size: tuple[int, int] = (64, 64),
        fov: float = 66.0,
        backend: Backend = "auto",
        *,
        layout: Layout = "rgb",
        metric: bool = False,
        index: ArrayLike | None = None,
        out: NDArray[np.uint8] | None = None,
        **camera: Unpack[CameraOptions],
    ) -> NDArray[np.uint8]:
        """Draws a view from each pose.

        Args:
            poses: Rows of x, y, yaw.
            size: Width and height in pixels.
            fov: The horizontal field of view, always in degrees.
            layout: "rgb" gives (N, h, w, 3), "rgba" (N, h, w, 4), "channels-first" (N, 3, h, w) and "grey" (N, h, w).
            metric: The poses are in the map's metres and radians.
            camera: `pitch` in degrees, `eye` and `draw_distance` in cells, `depth_shading`, `mipmaps`, and the
                `own_sprite` that shows only in mirrors. `eye` and `own_sprite` can be one for each row.
        """
        poses, shape = rows("poses", poses, POSE)
        size = frame_size("size", size)
        colour = Result(out, shape + view_shape(size, layout), np.uint8)
        settings = lens(size, fov, layout, metric, camera, len(poses))
        warn_if(_native.render(self._chosen(index, len(poses)), poses, settings, backend, colour.array, None))
        return colour.finish()

    def views(
        self,
        poses: ArrayLike,
        size: tuple[int, int] = (64, 64),
        fov: float = 66.0,
        backend: Backend = "auto",
        *,
        layout: Layout = "rgb",
        metric: bool = False,
        index: ArrayLike | None = None,
        out: Views | None = None,
        **camera: Unpack[CameraOptions],
    ) -> Views:
        """As `render`, with depth and ids of shape (N, h, w). With `metric` the depth is in metres."""
        poses, shape = rows("poses", poses, POSE)
        size = frame_size("size", size)
        if out is not None and not (isinstance(out, tuple) and len(out) == len(Views._fields)):
            raise TypeError("out must be three arrays: colour, depth and ids")
        colour = Result(out and out[0], shape + view_shape(size, layout), np.uint8)
        depth = Result(out and out[1], shape + view_shape(size, "grey"), np.float32)
        ids = Result(out and out[2], depth.array.shape, np.uint32)
        settings = lens(size, fov, layout, metric, camera, len(poses))
        chosen = self._chosen(index, len(poses))
        warn_if(_native.render(chosen, poses, settings, backend, colour.array, (depth.array, ids.array)))
        return Views(colour.finish(), depth.finish(), ids.finish())

    def _request(
        self,
        lidar: Lidar,
        poses: ArrayLike,
        obstacles: tuple[Obstacles, Obstacles],
        metric: bool,
        index: ArrayLike | None,
        lenient: bool,
        floor: int,
    ) -> tuple[_native._Request, tuple[int, ...]]:
        if not isinstance(lidar, Lidar):
            raise TypeError(f"lidar must be a gridcast.Lidar, not {type(lidar).__name__}")
        poses, shape = rows("poses", poses, POSE)
        worlds = self._chosen(index, len(poses))
        return (worlds, lidar._in_units(bool(metric)), poses, *obstacles, bool(lenient), whole("floor", floor)), shape

    def scan(
        self,
        lidar: Lidar,
        poses: ArrayLike,
        discs: ArrayLike | None = None,
        metric: bool = False,
        *,
        boxes: ArrayLike | None = None,
        disc_owners: ArrayLike | None = None,
        box_owners: ArrayLike | None = None,
        seed: int | None = None,
        first_row: int = 0,
        lenient: bool = False,
        floor: int = 0,
        index: ArrayLike | None = None,
        backend: Backend = "auto",
        out: NDArray[np.float32] | None = None,
    ) -> NDArray[np.float32]:
        """Takes a scan from each pose, and gives (N, beams) ranges.

        Args:
            poses: Rows of x, y, yaw.
            discs: Obstacles as rows of x, y, radius. With shape (sets, K, 3), the poses are dealt out to the
                sets in equal runs. An obstacle that is centred on a pose is that robot, which it does not see.
            metric: Every length is in the map's metres, and every angle in radians, anticlockwise.
            boxes: Obstacles as rows of x, y, yaw, length, width, with x and y at the middle.
            disc_owners: Whose body each disc is, wherever its centre lies: a number among the poses of its set,
                or -1 for nobody's.
            box_owners: The same for the boxes.
            seed: For the lidar's noise and dropouts; without one they differ in every call.
            first_row: The number of the first pose, so that a part of a batch gets the noise that it has in the whole.
            lenient: A NaN or far-off pose gives a row of NaN instead of an error.
        """
        obstacles = read_discs(discs, disc_owners), read_boxes(boxes, box_owners)
        request, shape = self._request(lidar, poses, obstacles, metric, index, lenient, floor)
        if seed is None:
            seed = secrets.randbelow(LARGEST_SEED) if any(lidar._faults[:2]) else 0
        ranges = Result(out, (*shape, len(lidar)), np.float32)
        seed = whole("seed", seed, 0, 2**64 - 1)
        _native.scan(request, seed, whole("first_row", first_row, 0, LARGEST_SEED), backend, ranges.array)
        return ranges.finish()

    def log_likelihood(
        self,
        lidar: Lidar,
        poses: ArrayLike,
        measured: ArrayLike,
        model: BeamModel,
        discs: ArrayLike | None = None,
        metric: bool = False,
        *,
        boxes: ArrayLike | None = None,
        disc_owners: ArrayLike | None = None,
        box_owners: ArrayLike | None = None,
        lenient: bool = False,
        floor: int = 0,
        index: ArrayLike | None = None,
        backend: Backend = "auto",
        out: NDArray[np.float64] | None = None,
    ) -> NDArray[np.float64]:
        """The log-likelihood of one measured scan from each pose, without keeping the ranges.

        A measured range of the lidar's own or more is a miss, as is the lidar's `miss`. Otherwise NaN or -inf
        leaves its beam out. The lidar's noise and dropout play no part. With `lenient`, a NaN or far-off
        pose gives -inf.
        """
        obstacles = read_discs(discs, disc_owners), read_boxes(boxes, box_owners)
        request, shape = self._request(lidar, poses, obstacles, metric, index, lenient, floor)
        measured = numbers("measured", measured)
        if measured.shape != (len(lidar),):
            raise ValueError(f"measured has shape {measured.shape}, but must be ({len(lidar)},): a range for each beam")
        if not isinstance(model, BeamModel):
            raise TypeError(f"model must be a gridcast.BeamModel, not {type(model).__name__}")
        parts = [real(f"the model's {name}", value) for name, value in vars(model).items()]
        results = Result(out, shape, np.float64)
        _native.likelihoods(request, parts, measured.astype(np.float32), backend, results.array)
        return results.finish()

    def move(
        self,
        positions: ArrayLike,
        ways: ArrayLike,
        radius: float | None = None,
        *,
        index: ArrayLike | None = None,
        out: NDArray[np.float64] | None = None,
    ) -> NDArray[np.float64]:
        """Where round bodies end up that set off by `ways`, sliding along walls and walking up steps.

        All are rows of x, y in cells. `radius` is 0.2 in a usual world. `out` may be `positions`.
        """
        positions, shape = rows("positions", positions, "x, y")
        ways = rows("ways", ways, "x, y")[0]
        if len(ways) != len(positions):
            raise ValueError(f"ways has {len(ways)} rows, but positions has {len(positions)}")
        result = Result(out, (*shape, 2), np.float64)
        # An error half way must not leave some of the caller's positions moved.
        moved = positions.copy()
        _native.slide(self._chosen(index, len(ways)), moved, ways, None if radius is None else real("radius", radius))
        result.array[...] = moved.reshape(result.array.shape)
        return result.finish()
