"""A small ray marcher, so that sprites are shaded alike and agree from every side.

Units are pixels. Seen from the front, x runs right from the middle, y up from the ground and z
towards the viewer.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paint import Colour, Field, Picture, Shape, grid, mix, shade, with_alpha

Points = NDArray[np.float64]  # One x, y, z a row.
Solid = Callable[[Points], Field]  # The distance to a surface; negative inside it.
Pattern = Callable[[Points], Picture]


class Part(NamedTuple):
    solid: Solid
    colour: Colour | Pattern
    gloss: float = 0.0


def length(vectors: Points) -> Field:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def ellipsoid(centre: ArrayLike, radii: ArrayLike) -> Solid:
    return lambda points: (length((points - centre) / radii) - 1) * np.min(radii)


def capsule(
    start: ArrayLike, end: ArrayLike, radius: float, end_radius: float | None = None,
) -> Solid:
    axis = np.subtract(end, start)
    taper = 0 if end_radius is None else end_radius - radius

    def distance(points: Points) -> Field:
        along = np.clip((points - start) @ axis / (axis @ axis), 0, 1)
        return length(points - start - along[:, None] * axis) - radius - taper * along

    return distance


def ring(centre: ArrayLike, radius: float, thickness: float, axis: int = 1) -> Solid:
    def distance(points: Points) -> Field:
        local = points - centre
        return np.hypot(length(np.delete(local, axis, 1)) - radius, local[:, axis]) - thickness

    return distance


def lathe(radius_at_height: dict[float, float]) -> Solid:
    """A shape turned about the upright axis, its heights given in rising order."""
    heights, radii = list(radius_at_height), list(radius_at_height.values())

    def distance(points: Points) -> Field:
        x, y, z = points.T
        side = 0.7 * (np.hypot(x, z) - np.interp(y, heights, radii))
        return np.maximum(side, np.maximum(heights[0] - y, y - heights[-1]))

    return distance


def render(
    parts: Sequence[Part], shape: Shape, turn: float = 0.0, tilt: float = 0.0, zoom: int = 1,
) -> Picture:
    """The view from `turn` radians clockwise round the model and `tilt` radians above it.

    The picture has `zoom` pixels for each unit of `shape`.
    """
    right = np.array([np.cos(turn), 0, np.sin(turn)])
    near = np.array([-np.sin(turn) * np.cos(tilt), np.sin(tilt), np.cos(turn) * np.cos(tilt)])
    up = np.cross(near, right)

    def distances(at: Points) -> Field:
        return np.array([part.solid(at) for part in parts])

    def scene(at: Points) -> Field:
        return distances(at).min(axis=0)

    pixels = (shape[0] * zoom, shape[1] * zoom)
    x, y = (axis.reshape(-1, 1) / zoom for axis in grid(pixels))
    reach = max(shape)
    points = (x - shape[1] / 2) * right + (shape[0] - y) * up + reach * near
    marching = np.arange(len(points))
    for _ in range(120):
        step = scene(points[marching])
        points[marching] -= step[:, None] * near
        marching = marching[(step > 0.03) & (points[marching] @ near > -reach)]
    hit = scene(points) < 0.2
    surface = points[hit]

    normal = np.column_stack([scene(surface + d) - scene(surface - d) for d in np.eye(3) * 0.3])
    normal /= length(normal)[:, None] + 1e-9
    # The light moves with the viewer, as a sprite is shown under any lighting.
    lamp = -0.48 * right + 0.6 * up + 0.64 * near
    halfway = (lamp + near) / np.linalg.norm(lamp + near)
    openness = np.clip(scene(surface + 2.5 * normal) / 2.5, 0, 1)
    light = (0.5 + 0.72 * np.maximum(normal @ lamp, 0)) * (0.62 + 0.38 * openness)
    glint = np.maximum(normal @ halfway, 0) ** 22

    owner = distances(surface).argmin(axis=0)
    colours = np.zeros_like(surface)
    for number, part in enumerate(parts):
        own = owner == number
        base = part.colour(surface[own]) if callable(part.colour) else part.colour
        colours[own] = mix(shade(base, light[own]), (255, 252, 240), part.gloss * glint[own])
    picture = np.zeros((*pixels, 3))
    mask = hit.reshape(pixels)
    picture[mask] = colours
    return with_alpha(picture, 255.0 * mask)
