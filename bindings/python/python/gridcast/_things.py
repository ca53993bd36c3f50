"""The state of a user's own task."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Envs, chosen_envs, numbers, spread, whole, wholes
from ._buffers import Buffers

Scalar = TypeVar("Scalar", bound=np.generic)

MOST_BYTES = 4 << 30
MOST_KEPT_SHAPES = 8


class Field(Generic[Scalar]):
    """One of the arrays. Assigning to it copies into it, so that it keeps its shape and its type."""

    def __init__(self, kind: type[Scalar], *parts: int) -> None:
        self.kind = kind
        self.parts = parts

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, things: Things | None, owner: type) -> NDArray[Scalar]:
        return self if things is None else things._records[self.name]  # type: ignore[return-value]

    def __set__(self, things: Things, value: ArrayLike) -> None:
        array = things._records[self.name]
        given = spread(self.name, value, array.shape)
        with np.errstate(invalid="ignore"):
            converted = given.astype(self.kind)
        if array.dtype.kind != "f" and (is_bad := converted != given).any():
            env, thing, *_ = place = np.unravel_index(np.argmax(is_bad), array.shape)
            raise ValueError(
                f"environment {env}, thing {thing}: {self.name} is {given[place]}, which is no {array.dtype}"
            )
        array[...] = converted


class Things:
    """K things in each of N environments, as arrays that you write to: agents, pickups and obstacles.

    Each array has shape (N, K), but for `position` and `size` (N, K, 2), and `tint` and `lamp_colour` (N, K, 3). They
    are views of one block of memory, so write through an index, and not through ``ravel``, which copies.

    A thing is drawn as a sprite or a box. To every other call it is an upright cylinder.

    Args:
        metric: Every length and angle, here and in the calls, is in the map's metres and in radians, anticlockwise.

    Attributes:
        position: x and y; 0, 0.
        yaw: The way that it faces; 0.
        feet: The height of its lower end; 0.
        vertical_speed: Upward, in a tick. Set it to jump.
        radius: Its cylinder's; 0.25.
        size: The width of its picture, and its height; 0.5, 0.6.
        texture: An id from `World.add_texture`; 0, which is plain grey.
        frame: Of its texture's sheet.
        tint: Multiplies its red, green and blue; 255 each.
        label: Your own class, which `look` can give for each pixel; 0.
        visible: Whether others see, scan, shoot and touch it, and its lamp shines; True.
        solid: Whether it stops other solid things, and is stopped by them; False.
        boxed: Draws it as a box on a square, turned by its yaw; False.
        emissive: Shows it at full brightness in any light; False.
        lamp: The radius of the lamp at its middle; 0, for none.
        lamp_colour: 255 each.
    """

    __slots__ = ("_buffers", "_metric", "_records", "_words")

    position = Field(np.float64, 2)
    yaw = Field(np.float64)
    feet = Field(np.float64)
    vertical_speed = Field(np.float64)
    radius = Field(np.float64)
    size = Field(np.float64, 2)
    texture = Field(np.uint16)
    frame = Field(np.uint32)
    tint = Field(np.uint8, 3)
    label = Field(np.int32)
    visible = Field(np.bool_)
    solid = Field(np.bool_)
    boxed = Field(np.bool_)
    emissive = Field(np.bool_)
    lamp = Field(np.float64)
    lamp_colour = Field(np.uint8, 3)

    def __init__(self, envs: int, each: int, *, metric: bool = False) -> None:
        each = whole("each", each, 1, _native.THINGS)
        shape = (whole("envs", envs, 1, MOST_BYTES // (each * RECORD.itemsize)), each)
        self._words = np.tile(np.frombuffer(NEW_THING, np.uint64), (*shape, 1))
        self._records: NDArray[Any] = self._words.view(RECORD)[..., 0]
        self._metric = bool(metric)
        self._buffers: dict[tuple[str, int], Buffers] = {}

    @property
    def shape(self) -> tuple[int, int]:
        """N and K."""
        return self._words.shape[0], self._words.shape[1]

    @property
    def metric(self) -> bool:
        """Whether they are in metres and radians."""
        return self._metric

    def touching(self, which: ArrayLike, *, envs: Envs = None) -> NDArray[np.bool_]:
        """(N, A, K): the visible others whose heights overlap each one's, at most their radii and 0.001 away."""
        call = Call(self, (), which, envs)
        return call.shaped(_native.touching(call.native), self.shape[1])

    def _empty(self, name: str, shape: tuple[int, ...], kind: type[Scalar]) -> NDArray[Scalar]:
        """A new array for a large result, in the memory of an earlier one that nobody holds."""
        size = math.prod(shape) * np.dtype(kind).itemsize
        if len(self._buffers) > MOST_KEPT_SHAPES:
            self._buffers.clear()
        return self._buffers.setdefault((name, size), Buffers((size,))).take().view(kind).reshape(shape)

    # By the arrays' names, so that a pickle outlasts the records' layout.
    def __getstate__(self) -> tuple[bool, dict[str, NDArray[Any]]]:
        return self._metric, {name: getattr(self, name).copy() for name, _ in OFFSETS}

    def __setstate__(self, state: tuple[bool, dict[str, NDArray[Any]]]) -> None:
        metric, arrays = state
        Things.__init__(self, *arrays["yaw"].shape, metric=metric)
        for name, array in arrays.items():
            setattr(self, name, array)

    def __repr__(self) -> str:
        return "<gridcast.Things: {} in each of {}>".format(*self.shape[::-1])


OFFSETS, NEW_THING = _native.thing_layout()
RECORD = np.dtype(
    {
        "names": [name for name, _ in OFFSETS],
        "formats": [(vars(Things)[name].kind, vars(Things)[name].parts) for name, _ in OFFSETS],
        "offsets": [offset for _, offset in OFFSETS],
        "itemsize": len(NEW_THING),
    }
)


class Call:
    """Some things in some environments, as the library takes them."""

    def __init__(self, things: Things, worlds: Sequence[_native.World], which: ArrayLike, envs: Envs) -> None:
        count, each = checked_things(things).shape
        if len(worlds) > 1 and len(worlds) != count:
            raise ValueError(f"there are {len(worlds)} worlds for {count} environments")
        listed = listed_things(which, each)
        self.count = count
        self.envs = chosen_envs(envs, count)
        # A single index gives results with no axis for it.
        self.shape = (len(self.envs), *listed.shape)
        if len(worlds) > 1 and len(self.envs) < count:
            worlds = [worlds[env] for env in self.envs.tolist()]
        self.which = listed.reshape(-1)
        self.native = (things._words, self.envs, worlds, self.which.tolist(), things.metric)

    def rows(self, name: str, value: ArrayLike, *parts: int) -> NDArray[Any]:
        """An argument for each chosen row. It may also have rows for the environments that were not chosen."""
        array = numbers(name, value)
        if array.ndim == len(self.shape) + len(parts) and len(array) == self.count != len(self.envs):
            array = array[self.envs]
        # NumPy would take one number for each environment as one for each thing, if there were as many.
        if array.ndim == 1 + len(parts) < len(self.shape) + len(parts) and len(array) != 1:
            raise ValueError(
                f"{name} has shape {array.shape}, but must be {self.shape + parts}; for one value in each environment"
                " or for each thing, give it an axis of length 1"
            )
        return spread(name, array, self.shape + parts)

    def columns(self, **values: ArrayLike) -> NDArray[np.float64]:
        table = np.empty((*self.shape, len(values)))
        for number, (name, value) in enumerate(values.items()):
            table[..., number] = self.rows(name, value)
        return table

    def shaped(self, results: NDArray[Scalar], *parts: int) -> NDArray[Scalar]:
        return results.reshape(self.shape + parts)


def checked_things(things: object) -> Things:
    if not isinstance(things, Things):
        raise TypeError(f"things must be a gridcast.Things, not {type(things).__name__}")
    return things


def listed_things(which: ArrayLike, each: int) -> NDArray[np.int64]:
    if isinstance(which, range) and 0 <= which.start <= which.stop <= each and which.step > 0:
        return np.arange(which.start, which.stop, which.step, dtype=np.int64)
    array = numbers("which", which)
    if array.ndim > 1 or array.dtype.kind == "b":
        raise ValueError(f"which is {array.dtype} of shape {array.shape}, but must be an index or a list of indices")
    return wholes("which", array, each - 1, np.int64)
