"""Reading and changing what a world holds."""

from __future__ import annotations

import math
from os import PathLike
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import LARGEST_ID, numbers, one_each, one_row, real, rows, whole, wholes
from ._fields import AtmosphereFields, DecalLooks, LightFields, LightLooks, SpriteFields, SpriteLooks, TileFields
from ._floors import Floors

if TYPE_CHECKING:
    from typing_extensions import Unpack

LARGEST_BYTE = 255


def one_cell(cell: ArrayLike) -> tuple[int, int]:
    parts = one_row("cell", cell, "x, y")
    if not all(part.is_integer() and abs(part) <= LARGEST_ID for part in parts):
        raise ValueError(f"cell is {parts}, but must be the whole x and y of a cell")
    return int(parts[0]), int(parts[1])


def texels(source: ArrayLike) -> NDArray[np.uint8]:
    array = numbers("source", source)
    if array.ndim != 3 or array.shape[2] not in (3, 4):
        raise ValueError(f"source has shape {array.shape}, but must be (h, w, 3) or (h, w, 4)")
    if array.dtype.kind not in "iu":
        raise TypeError(f"source holds {array.dtype}, whose white could be 1 or 255; give it as uint8")
    pixels = np.full((*array.shape[:2], 4), LARGEST_BYTE, np.uint8)
    pixels[..., : array.shape[2]] = wholes("source", array.reshape(len(array), -1), LARGEST_BYTE, np.uint8).reshape(
        array.shape
    )
    return pixels


def texture_source(source: str | PathLike[str] | ArrayLike) -> str | PathLike[str] | NDArray[np.uint8]:
    if isinstance(source, str) and PurePath(source).suffix:
        return PurePath(source)
    return source if isinstance(source, str | PathLike) else texels(source)


def tile_fields(fields: TileFields) -> TileFields:
    """As in a level file, a `floor` of False means no slab."""
    if fields.get("floor") is False:
        del fields["floor"]
        fields["slab"] = False
    return fields


def sheet(frames: int, directions: int) -> tuple[int, int] | None:
    return None if (frames, directions) == (1, 1) else (whole("frames", frames), whole("directions", directions))


class Editing(Floors):
    """Cells, textures, tiles, sprites, lights and movers, all in cells. An edit that is refused changes nothing."""

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in cells."""
        return self._native.size()

    @property
    def cells(self) -> NDArray[np.uint16]:
        """The id of each cell's tile, indexed by y, x. It is a read-only copy; see `set_cells`."""
        return self._as_map(self._native.cells())

    @property
    def solid(self) -> NDArray[np.bool_]:
        """Whether each cell blocks movement, indexed by y, x. It is a read-only copy."""
        return self.solid_on(0)

    def _tile_ids(self, name: str, tiles: ArrayLike) -> NDArray[np.uint16]:
        return wholes(name, tiles, self._native.tile_count() - 1, np.uint16)

    def set_cells(self, cells: ArrayLike, tile: ArrayLike, floor: int = 0) -> None:
        """Puts a tile, or one for each, in cells given as rows of x, y. Tile 0 is the empty one."""
        cells = rows("cells", cells, "x, y")[0]
        self._native.set_cells(cells, one_each("tile", self._tile_ids("tile", tile), len(cells)), self._floor(floor))

    def destroy(self, cells: ArrayLike, floor: int = 0) -> None:
        """Turns each cell into what its tile leaves. Sprites that stood on what is gone fall."""
        self._native.destroy(rows("cells", cells, "x, y")[0], self._floor(floor))

    def add_texture(self, source: str | PathLike[str] | ArrayLike, *, frames: int = 1, directions: int = 1) -> int:
        """Adds a texture and gives its id.

        Args:
            source: One of `builtin_textures`, an image's path, or uint8 pixels of shape (h, w, 3) or (h, w, 4).
            frames: The columns of a sprite sheet.
            directions: Its rows: 1, or 8 for views from all round.
        """
        return self._native.add_texture(texture_source(source), sheet(frames, directions))

    def replace_texture(
        self, texture: int, source: str | PathLike[str] | ArrayLike, *, frames: int = 1, directions: int = 1
    ) -> None:
        """Changes a texture wherever it shows. The rest is as for `add_texture`, so give a sheet's `frames` again."""
        texture = whole("texture", texture, 0, LARGEST_ID)
        self._native.replace_texture(texture, texture_source(source), sheet(frames, directions))

    def remove_texture(self, texture: int) -> None:
        """Removes a texture that nothing uses. Its id then names nothing."""
        self._native.remove_texture(whole("texture", texture, 0, LARGEST_ID))

    def texture(self, texture: int) -> NDArray[np.uint8]:
        """A copy of a texture's pixels, of shape (h, w, 4)."""
        return self._native.texture(whole("texture", texture, 0, LARGEST_ID))

    @property
    def tiles(self) -> list[TileFields]:
        """A copy of each tile's fields, by its id."""
        return self._native.tiles()

    def add_tile(self, **fields: Unpack[TileFields]) -> int:
        """Adds a kind of cell and gives its id. As in a level file, it starts from the empty tile's looks."""
        return self._native.add_tile(tile_fields(fields))

    def edit_tile(self, tile: int, **fields: Unpack[TileFields]) -> None:
        """Changes a kind of cell everywhere."""
        self._native.edit_tile(whole("tile", tile, 0, LARGEST_ID), tile_fields(fields))

    @property
    def sprites(self) -> dict[int, SpriteFields]:
        """A copy of each sprite's fields, by its id."""
        return dict(self._native.sprites())

    def add_sprite(self, texture: int, position: ArrayLike, **fields: Unpack[SpriteLooks]) -> int:
        """Adds a sprite and gives its id."""
        return self._native.add_sprite({"texture": texture, "position": position, **fields})

    def add_decal(
        self, texture: int, point: ArrayLike, normal: ArrayLike, size: float, **fields: Unpack[DecalLooks]
    ) -> int:
        """Adds a square sprite on any surface, from the point and normal that `trace` gives, and gives its id."""
        place = [one_row("point", point, "x, y, z"), one_row("normal", normal, "x, y, z")]
        if not math.hypot(*place[1]) > 0:
            raise ValueError(f"normal is {place[1]}, as from a trace that missed or began inside something")
        return self._native.add_decal(whole("texture", texture, 0, LARGEST_ID), place, real("size", size), fields)

    def has_played(self, sprite: int) -> bool:
        """Whether a sprite that plays once has come to its end."""
        return self._native.has_played(whole("sprite", sprite))

    def edit_sprite(self, sprite: int, **fields: Unpack[SpriteFields]) -> None:
        """Moves or changes a sprite. New `properties` replace all the old."""
        self._native.edit_sprite(whole("sprite", sprite), fields)

    def remove_sprite(self, sprite: int) -> None:
        """Removes a sprite. Its id then names nothing."""
        self._native.remove_sprite(whole("sprite", sprite))

    @property
    def lights(self) -> dict[int, LightFields]:
        """A copy of each light's fields, by its id."""
        return dict(self._native.lights())

    def add_light(self, position: ArrayLike, radius: float, **fields: Unpack[LightLooks]) -> int:
        """Adds a light and gives its id. It shows as far as the atmosphere's `ambient` leaves room."""
        return self._native.add_light({"position": position, "radius": radius, **fields})

    def edit_light(self, light: int, **fields: Unpack[LightFields]) -> None:
        """Moves or changes a light."""
        self._native.edit_light(whole("light", light), fields)

    def remove_light(self, light: int) -> None:
        """Removes a light. Its id then names nothing."""
        self._native.remove_light(whole("light", light))

    @property
    def atmosphere(self) -> AtmosphereFields:
        """A copy of the ambient light, fog, sky and scale."""
        return self._native.atmosphere()

    def edit_atmosphere(self, **fields: Unpack[AtmosphereFields]) -> None:
        """Changes the ambient light, fog, sky or scale."""
        self._native.edit_atmosphere(fields)

    def _cell(self, cell: ArrayLike, floor: int) -> tuple[int, int, int]:
        return *one_cell(cell), self._floor(floor)

    def door(self, cell: ArrayLike, floor: int = 0) -> float | None:
        """How far open the door in a cell is, from 0 to 1; None if there is no door."""
        return self._native.door(self._cell(cell, floor))

    def set_door(self, cell: ArrayLike, openness: float, floor: int = 0) -> None:
        """Puts a door at rest, from 0 (shut) to 1 (open)."""
        self._native.set_door(self._cell(cell, floor), real("openness", openness))

    def open_door(self, cell: ArrayLike, floor: int = 0) -> bool:
        """Starts a door opening, or keeps it from shutting by itself, and says whether there is one."""
        return self._native.open_door(self._cell(cell, floor))

    def activate(self, cell: ArrayLike, face: Literal["north", "east", "south", "west"], floor: int = 0) -> bool:
        """Starts a door or lift moving, or a pushwall sliding away from that face. Says whether anything will move."""
        return self._native.activate(self._cell(cell, floor), face)

    def lift(self, cell: ArrayLike, floor: int = 0) -> float | None:
        """The height that the lift in a cell has reached, counted as its `floor_height` is; None if there is none."""
        return self._native.lift(self._cell(cell, floor))

    def send_lift(self, cell: ArrayLike, height: float, floor: int = 0) -> None:
        """Sends a lift to any height between its ends."""
        self._native.send_lift(self._cell(cell, floor), real("height", height))

    @property
    def time(self) -> float:
        """The seconds that `advance` has added up."""
        return self._native.time()

    def advance(self, seconds: float) -> None:
        """Lets time pass: doors, lifts and pushwalls move, and sprites and tiles animate."""
        self._native.advance(real("seconds", seconds))
