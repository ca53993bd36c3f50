"""Turns what users pass into the plain numbers and C-ordered arrays that the library reads."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any, Generic, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Scalar = TypeVar("Scalar", bound=np.generic)
Given = TypeVar("Given")
Item = TypeVar("Item")
Envs: TypeAlias = "ArrayLike | slice | None"

LARGEST_ID = 2**16 - 1
LARGEST_SPRITE_ID = 2**31 - 1
LARGEST_COUNT = 2**32 - 1
LARGEST_SEED = 2**63 - 1


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = LARGEST_COUNT) -> int:
    if isinstance(value, bool):
        raise TypeError(f"{name} is {value!r}, but must be a whole number")
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}, but must be a whole number") from None
    if not least <= number <= most:
        raise ValueError(f"{name} is {number}, but must be from {least} to {most}")
    return number


def sprite_id(value: SupportsIndex) -> int:
    return whole("a sprite", value)


def real(name: str, value: float) -> float:
    try:
        return float(value + 0.0)
    except (TypeError, OverflowError):
        raise TypeError(f"{name} is {value!r}, but must be a number") from None


def chosen(name: str, value: bool | Iterable[Given], read: Callable[[Given], Item]) -> bool | set[Item]:
    """All, none, or a set of some."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if not np.iterable(value):
        raise TypeError(f"{name} is {value!r}, but must be True, False or a list")
    return {read(item) for item in value}


def numbers(name: str, value: ArrayLike) -> NDArray[Any]:
    """Any array of real numbers. Text and complex numbers are refused, where NumPy would convert them."""
    try:
        array = np.asarray(value)
    # NumPy 1.23 only warns of ragged rows, and makes an array of objects.
    except (ValueError, UserWarning) as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind == "O" and any(isinstance(row, list | tuple | np.ndarray) for row in array.flat):
        raise ValueError(f"{name} is not a rectangular array")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if type(value) is np.ma.MaskedArray and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values; fill them or leave them out")
    return array


def plain(array: NDArray[Any], kind: type[Scalar]) -> NDArray[Scalar]:
    converted = np.asarray(array, kind, order="C")
    return converted if converted.flags.aligned else converted.copy()


def rows(name: str, value: ArrayLike, parts: str) -> tuple[NDArray[np.float64], tuple[int, ...]]:
    """Rows of the named parts, and the shape that they give a result: () for a single row, else (N,)."""
    array = numbers(name, value)
    width = parts.count(",") + 1
    if array.shape == (0,):
        array = array.reshape(0, width)
    if array.ndim not in (1, 2) or array.shape[-1] != width:
        raise ValueError(f"{name} has shape {array.shape}, but must be (N, {width}): rows of {parts}")
    return plain(array, np.float64).reshape(-1, width), array.shape[:-1]


def one_row(name: str, value: ArrayLike, parts: str) -> list[float]:
    array = numbers(name, value)
    if array.shape != (parts.count(",") + 1,):
        raise ValueError(f"{name} has shape {array.shape}, but must be {parts}")
    return [float(part) for part in array]


def sets_of_rows(name: str, value: ArrayLike, parts: str) -> NDArray[np.float64]:
    array = numbers(name, value)
    width = parts.count(",") + 1
    if array.ndim < 3:
        return rows(name, array, parts)[0][np.newaxis]
    if array.ndim > 3 or array.shape[-1] != width:
        raise ValueError(f"{name} has shape {array.shape}, but must be (K, {width}) or (sets, K, {width}): {parts}")
    return plain(array, np.float64)


def wholes(name: str, value: ArrayLike, most: int, kind: type[Scalar]) -> NDArray[Scalar]:
    """An array of whole numbers from 0 to `most`, which may have been given as floats."""
    array = numbers(name, value)
    checked = array.astype(np.float64) if array.dtype.kind in "bf" else array
    is_bad = (checked < 0) | (checked > most)
    if array.dtype.kind == "f":
        # As a float, `most` may have been rounded up.
        is_bad |= (checked != np.floor(checked)) | (checked >= most + 1)
    if is_bad.any():
        raise ValueError(f"{blame(name, array, is_bad)}, but must be a whole number from 0 to {most}")
    return plain(array, kind)


def blame(name: str, array: NDArray[Any], is_bad: NDArray[np.bool_]) -> str:
    """Names the first bad item of an array, and its value."""
    place = np.unravel_index(np.argmax(is_bad), array.shape)
    axes = ("set", "row", "column")[3 - len(place) :] if len(place) > 1 else ("row",)
    return ", ".join([name, *(f"{axis} {at}" for axis, at in zip(axes, place, strict=False))]) + f" is {array[place]}"


def one_each(name: str, array: NDArray[Scalar], count: int) -> NDArray[Scalar]:
    """One value for each row, from that or from one for all."""
    if array.shape not in ((), (count,)):
        raise ValueError(f"{name} has shape {array.shape}, but must be one number, or {count}: one for each row")
    return np.full(count, array) if array.ndim == 0 else array


def chosen_envs(envs: Envs, count: int) -> NDArray[np.int64]:
    """The indices of all environments, or of those in a mask, a list or a slice."""
    if envs is None or isinstance(envs, slice):
        return np.arange(*(envs or slice(None)).indices(count), dtype=np.int64)
    array = numbers("envs", envs)
    if array.dtype.kind == "b" and array.shape == (count,):
        return array.nonzero()[0].astype(np.int64, copy=False)
    if array.dtype.kind == "b" or array.ndim != 1:
        raise ValueError(f"envs has shape {array.shape}, but must be a mask of shape ({count},), or a list of indices")
    indices = wholes("envs", array, count - 1, np.int64)
    if np.any(indices[1:] <= indices[:-1]):
        raise ValueError("envs must list its indices in rising order, each once; a mask must have the type bool")
    return indices


def spread(name: str, value: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """An array of that shape, from one that NumPy would broadcast to it."""
    array = numbers(name, value)
    try:
        return array if array.shape == shape else np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} has shape {array.shape}, but must be {shape}, or broadcast to that") from None


def column(results: NDArray[Scalar], index: int) -> NDArray[Scalar]:
    """One part of each row. Of a single row it is a scalar, which unlike an array can be a key."""
    part: NDArray[Scalar] = results.T[index]
    return part


def frame_size(name: str, size: tuple[int, int]) -> tuple[int, int]:
    try:
        width, height = size
    except (TypeError, ValueError):
        raise ValueError(f"{name} is {size!r}, but must be (width, height)") from None
    return (
        whole(f"{name}'s width", width, 1, _native.FRAME_WIDTH),
        whole(f"{name}'s height", height, 1, _native.FRAME_HEIGHT),
    )


class Result(Generic[Scalar]):
    """The array that the library fills: the caller's `out` if its layout allows, else one to copy there."""

    def __init__(self, out: NDArray[Scalar] | None, shape: tuple[int, ...], kind: type[Scalar]) -> None:
        if out is not None:
            check_out(out, shape, kind)
        self.out = out
        is_direct = out is not None and out.flags.c_contiguous and out.flags.aligned
        self.array: NDArray[Scalar] = out if out is not None and is_direct else np.empty(shape, kind)

    def finish(self) -> NDArray[Scalar]:
        if self.out is None or self.out is self.array:
            return self.array
        self.out[...] = self.array
        return self.out


def check_out(out: object, shape: tuple[int, ...], kind: type[np.generic]) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != kind:
        raise TypeError(f"out must be an array of {np.dtype(kind)}, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but must be {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
