"""What a world keeps for the game."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from numpy.typing import ArrayLike

from . import _native
from ._arguments import LARGEST_SEED, one_row, whole
from ._fields import ObjectFields, Properties


class GameData:
    """The level's properties, its objects with no picture, and lasting handles."""

    _native: _native.World

    @property
    def properties(self) -> Properties:
        """A copy of the game's data on the whole level. Assign to change it."""
        return self._native.properties()

    @properties.setter
    def properties(self, properties: Properties) -> None:
        self._native.set_properties(properties)

    @property
    def objects(self) -> list[ObjectFields]:
        """A copy of the places, areas and paths, whose `points` are `closed` for an area. Assign to change them."""
        return self._native.objects()

    @objects.setter
    def objects(self, objects: Iterable[ObjectFields]) -> None:
        listed = list(objects)
        if not all(isinstance(fields, Mapping) for fields in listed):
            raise TypeError("objects must be a list of dicts")
        self._native.set_objects([dict(fields) for fields in listed])

    def areas_at(self, point: ArrayLike, floor: int = 0) -> list[int]:
        """The indices in `objects` of the areas on a floor that hold a point x, y."""
        return self._native.areas_at(one_row("point", point, "x, y"), whole("floor", floor))

    def sprite_handle(self, sprite: int) -> int:
        """A number for a sprite that is saved with the level, and never comes to mean another.

        A sprite gets one when it is first asked for, so ask before the world is saved or copied.
        """
        return self._native.sprite_handle(whole("sprite", sprite))

    def light_handle(self, light: int) -> int:
        """As `sprite_handle`, for a light."""
        return self._native.light_handle(whole("light", light))

    def find_sprite(self, handle: int) -> int | None:
        """The id of the sprite that has a handle, unless it has been removed."""
        return self._native.find(whole("handle", handle, 0, LARGEST_SEED))[0]

    def find_light(self, handle: int) -> int | None:
        """The id of the light that has a handle, unless it has been removed."""
        return self._native.find(whole("handle", handle, 0, LARGEST_SEED))[1]
