"""Shared brushes. Noise, blur and relief wrap round the edges, so what they paint tiles."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

Field = NDArray[np.float64]  # One number a pixel.
Picture = NDArray[np.float64]  # RGB or RGBA a pixel, from 0 to 255.
Mask = NDArray[np.bool_]
Colour = tuple[int, int, int]
Point = tuple[float, float]
Shape = tuple[int, int]  # Rows, columns.

SIZE = 128
TILE: Shape = (SIZE, SIZE)
GOLD: Colour = (236, 186, 70)
IRON: Colour = (92, 96, 108)


def grid(shape: Shape = TILE) -> tuple[Field, Field]:
    """The x and y of every pixel's centre."""
    y, x = np.indices(shape) + 0.5
    return x, y


X, Y = grid()


def seeded(name: str) -> np.random.Generator:
    """Each name has its own stream, so editing one picture leaves the others alone."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def blur(field: Field | Mask, across: float, down: float | None = None) -> Field:
    """A Gaussian blur that wraps."""
    rows, columns = field.shape
    along_x = np.fft.fftfreq(columns)[None, :] * across
    along_y = np.fft.fftfreq(rows)[:, None] * (across if down is None else down)
    kernel = np.exp(-2 * np.pi**2 * (along_x**2 + along_y**2))
    return np.fft.ifft2(np.fft.fft2(field) * kernel).real


def noise(name: str, across: float, down: float | None = None, shape: Shape = TILE) -> Field:
    """Noise of unit spread, less the broad waves that would show as a repeating blotch."""
    down = across if down is None else down
    white = seeded(name).standard_normal(shape)
    band = blur(white, across, down) - blur(white, across * 2.5, down * 2.5)
    return band / band.std()


def fractal(name: str, across: float, down: float | None = None, shape: Shape = TILE) -> Field:
    """Four octaves of noise, from the given feature size down."""
    down = across if down is None else down
    total = np.zeros(shape)
    for octave in range(4):
        scale = 0.5**octave
        total += noise(f"{name} {octave}", across * scale, down * scale, shape) * 0.55**octave
    return total / total.std()


def ease(value: Field, start: float, end: float) -> Field:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    progress = np.clip((value - start) / (end - start), 0, 1)
    return progress * progress * (3 - 2 * progress)


def offset(value: Field, centre: float, period: float = SIZE) -> Field:
    """The signed distance to the nearest repeat of `centre`."""
    return (value - centre + period / 2) % period - period / 2


def ramp(value: Field, stops: dict[float, Colour]) -> Picture:
    """Maps values to colours, blending between stops given in rising order."""
    channels = np.array(list(stops.values())).T
    return np.stack([np.interp(value, list(stops), channel) for channel in channels], axis=-1)


def shade(colour: ArrayLike, light: Field) -> Picture:
    return np.asarray(colour) * light[..., None]


def mix(under: ArrayLike, over: ArrayLike, amount: Field | Mask) -> Picture:
    return shade(under, 1.0 - amount) + shade(over, 1.0 * amount)


def relief(height: Field) -> Field:
    """The light on a height map from above and a little to the left; 1 where it is flat."""
    slope_x = np.roll(height, -1, 1) - np.roll(height, 1, 1)
    slope_y = np.roll(height, -1, 0) - np.roll(height, 1, 0)
    return 1 + 0.5 * np.tanh(0.25 * slope_x + 0.5 * slope_y)


def bevel(colour: ArrayLike, mask: Mask) -> Picture:
    """Lights the edges of `mask` as if it stood proud."""
    return shade(colour, relief(blur(mask, 0.6) * 2.6))


def mount(under: Picture, colour: ArrayLike, mask: Mask) -> Picture:
    """Fixes a bevelled piece to a surface, with its shadow."""
    shadow = blur(np.roll(mask, (2, 1), (0, 1)), 1.0)
    return mix(shade(under, 1 - 0.55 * shadow), bevel(colour, mask), mask)


def polygon(corners: Sequence[Point]) -> Mask:
    image = Image.new("1", TILE)
    ImageDraw.Draw(image).polygon(list(corners), fill=1)
    return np.array(image)


def stroke(points: Sequence[Point], width: int) -> Mask:
    image = Image.new("1", TILE)
    ImageDraw.Draw(image).line(list(points), fill=1, width=width, joint="curve")
    return np.array(image)


def with_alpha(picture: Picture, alpha: Field) -> Picture:
    return np.dstack([picture, alpha])


def to_image(picture: Picture, colours: int | None) -> Image.Image:
    """An RGBA image, cut down to a palette of `colours` so that it compresses well."""
    pixels = np.clip(np.rint(picture), 0, 255).astype(np.uint8)
    alpha = pixels[..., 3] if pixels.shape[2] == 4 else np.full_like(pixels[..., 0], 255)
    image = Image.fromarray(pixels[..., :3] * (alpha[..., None] > 0))
    if colours is not None:
        image = image.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=4).convert("RGB")
    image.putalpha(Image.fromarray(alpha))
    return image
