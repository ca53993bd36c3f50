"""The fields of tiles, sprites, lights and the atmosphere. Textures and tiles are given by their ids."""

from typing import Literal, TypedDict

Colour = tuple[int, int, int]
Point = tuple[float, float]


class TileFields(TypedDict, total=False):
    """A kind of cell.

    `walls` is one texture, or those of the north, east, south and west faces. A `ceiling` of None is
    the sky. `axis` is the way that a door or thin wall runs. A solid tile with no `resistance` is
    unbreakable, and `leaves` is the tile that it becomes when it is destroyed or pushed away.
    """

    name: str
    shape: Literal["open", "block", "thin", "door"]
    axis: Literal["east-west", "north-south"]
    see_through: bool
    walls: int | tuple[int, int, int, int]
    jamb: int | None
    floor: int
    ceiling: int | None
    floor_height: float
    ceiling_height: float
    emissive: bool
    resistance: float | None
    push_distance: int
    leaves: int


class SpriteLooks(TypedDict, total=False):
    name: str
    bottom: float
    size: Point
    yaw: float
    frame: int
    frames_per_second: float
    opacity: float
    emissive: bool


class SpriteFields(SpriteLooks, total=False):
    """An upright picture that faces the camera. `size` is its width and height, and `bottom` its lower edge."""

    texture: int
    position: Point


class LightLooks(TypedDict, total=False):
    colour: Colour
    intensity: float
    yaw: float
    spread: float


class LightFields(LightLooks, total=False):
    """A light that fades to nothing at `radius`. With a `spread` under 360 degrees it is a cone along `yaw`."""

    position: Point
    radius: float


class AtmosphereFields(TypedDict, total=False):
    """What holds for a whole world. Lights show only as far as `ambient` is darker than white."""

    ambient: Colour
    fog: Colour
    fog_distance: float
    sky: int | None
    eye_height: float
    texture_size: float
