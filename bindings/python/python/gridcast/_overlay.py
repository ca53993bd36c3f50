"""Pictures drawn over finished views."""

from __future__ import annotations

from os import PathLike

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import one_row, real, whole
from ._editing import sheet, texture_source
from ._queries import Layout, view_shape


def overlay(
    views: NDArray[np.uint8],
    source: str | PathLike[str] | ArrayLike,
    position: ArrayLike,
    size: ArrayLike | None = None,
    *,
    frames: int = 1,
    frame: int = 0,
    light: ArrayLike = (1.0, 1.0, 1.0),
    opacity: float = 1.0,
    layout: Layout = "rgb",
) -> None:
    """Draws a weapon or part of a HUD over a view, or over each of many, in place.

    Args:
        source: As for `World.add_texture`.
        position: Its top left corner in pixels.
        size: Its width and height in pixels; one for each texel unless given.
        frames: The columns of your own sheet.
        frame: The frame of a sheet, which wraps.
        light: As `World.light_at` gives it.
    """
    if not isinstance(views, np.ndarray) or views.dtype != np.uint8:
        raise TypeError("views must be an array of uint8")
    axes = len(view_shape((1, 1), layout))
    height, width = (0, 0, *views.shape[: -1 if layout in ("rgb", "rgba") else None])[-2:]
    if views.shape[-axes:] != view_shape((width, height), layout):
        raise ValueError(f"views has shape {views.shape}, which does not fit the layout {layout!r}")
    placing = {
        "position": one_row("position", position, "x, y"),
        "size": None if size is None else one_row("size", size, "width, height"),
        "sheet": sheet(frames, 1),
        "frame": whole("frame", frame),
        "light": one_row("light", light, "red, green, blue"),
        "opacity": real("opacity", opacity),
    }
    if views.size == 0:
        return
    drawn = views.copy()
    _native.overlay(texture_source(source), placing, (width, height), layout, drawn, drawn.size)
    views[...] = drawn
