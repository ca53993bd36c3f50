"""The fields of tiles, sprites, lights, objects and the atmosphere. Textures and tiles are given by their ids."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

Colour = tuple[int, int, int]
Point = tuple[float, float]
Faces = int | tuple[int, int, int, int]
# The game's own data: bools, numbers, text, and lists and dicts of those.
Properties = dict[str, Any]


class BoxLooks(TypedDict, total=False):
    texture: int | None


BoxCorners = TypedDict("BoxCorners", {"from": tuple[float, float, float], "to": tuple[float, float, float]})


class BoxFields(BoxCorners, BoxLooks):
    """A solid box within a cell, from its least corner to its greatest. Heights count from the tile's floor."""


class LiftSpeed(TypedDict, total=False):
    speed: float


class LiftFields(LiftSpeed):
    """The height `to` which a floor travels, and its `speed` in cells a second."""

    to: float


class TileFields(TypedDict, total=False):
    """A kind of cell.

    `walls` is one texture, or those of the north, east, south and west faces. A `ceiling` of None is
    the sky. `axis` is the way that a door or thin wall runs, east-west unless set. A solid tile with no `resistance`
    is unbreakable, and `leaves` is the tile that it becomes when it is destroyed or pushed away. A wedge
    fills the half of its cell toward `corner`. Each of `storeys` is a height and the walls from there up.
    A `roof` is the texture of the top, and lets bodies stand there. A slope is how far a surface rises across
    the cell, going east and going south. On a further floor a tile stands on a slab, unless `slab` is False.
    """

    name: str
    shape: Literal["open", "block", "thin", "door", "wedge"]
    axis: Literal["east-west", "north-south"]
    corner: Literal["north-west", "north-east", "south-east", "south-west"]
    see_through: bool
    walls: Faces
    jamb: int | None
    floor: int
    ceiling: int | None
    floor_height: float
    ceiling_height: float
    emissive: bool
    resistance: float | None
    push_distance: int
    leaves: int
    roof: int | None
    roof_height: float | None
    storeys: Sequence[tuple[float, Faces]]
    frames_per_second: float
    opens: Literal["slide", "slide-back", "split", "rise"]
    door_speed: float
    shuts_after: float | None
    slab: bool
    thickness: float
    underside: int | None
    slab_resistance: float | None
    leaves_slab: bool
    floor_slope: Point
    ceiling_slope: Point
    roof_slope: Point
    boxes: Sequence[BoxFields]
    mirror: float
    floor_mirror: float
    wade: float
    texture_size: float | None
    lift: LiftFields | None
    properties: Properties


class DecalLooks(TypedDict, total=False):
    name: str
    frame: int
    frames_per_second: float
    opacity: float
    emissive: bool
    tint: Colour
    plays_once_from: float | None
    properties: Properties


class SpriteLooks(DecalLooks, total=False):
    bottom: float
    size: Point
    yaw: float
    placement: Literal["facing", "whole", "wall", "floor", "ceiling"]
    clings: bool
    shadow: bool
    solid_radius: float


class SpriteFields(SpriteLooks, total=False):
    """A picture, which faces the camera unless it has another `placement`.

    `size` is its width and height, and `bottom` its lower edge. `plays_once_from` is the `World.time` at which
    it starts, at its `frames_per_second`.
    """

    texture: int
    position: Point


class LightLooks(TypedDict, total=False):
    colour: Colour
    intensity: float
    height: float | None
    yaw: float
    pitch: float
    spread: float
    properties: Properties


class LightFields(LightLooks, total=False):
    """A light that fades to nothing at `radius`. With a `spread` under 360 degrees it is a cone.

    That points along `yaw`, tilted up by `pitch`. With no `height`, it is an eye height above floor 0.
    """

    position: Point
    radius: float


class SunLooks(TypedDict, total=False):
    colour: Colour
    intensity: float


class SunFields(SunLooks):
    """Where the sun stands: `yaw` 0 is in the east, and `pitch` is degrees above the horizon."""

    yaw: float
    pitch: float


class AtmosphereFields(TypedDict, total=False):
    """What holds for a whole world. Other light shows best where `ambient` is dim."""

    ambient: Colour
    sun: SunFields | None
    sky_light: Colour
    occlusion: float
    fog: Colour
    fog_distance: float
    sky: int | None
    eye_height: float
    texture_size: float
    sky_fog: bool
    smooth: bool


ObjectFields = TypedDict(
    "ObjectFields",
    {
        "name": str,
        "class": str,
        "position": Point,
        "points": Sequence[Point],
        "closed": bool,
        "floor": int,
        "yaw": float,
        "handle": int | None,
        "properties": Properties,
    },
    total=False,
)
