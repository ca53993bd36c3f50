"""Panoramas. Shapes are drawn squashed, because the engine stretches a sky to twice its height."""

import numpy as np

from paint import Colour, Field, Picture, Shape, ease, fractal, grid, mix, offset, ramp, seeded

PANORAMA: Shape = (256, 2048)
X, Y = grid(PANORAMA)


def clouds(name: str, width: float, depth: float, top: float, bottom: float) -> tuple[Field, Field]:
    """A band of cloud: its opacity, and how far each pixel faces up (1) rather than down (0)."""
    billows = fractal(name, width, depth, PANORAMA)
    billows += 0.1 * fractal(f"{name} wisps", width / 7, depth / 5, PANORAMA)
    band = ease(Y, top - 30, top + 8) * ease(Y, bottom + 16, bottom - 8)
    density = np.maximum(billows - 4 * (1 - band), -0.2)
    return ease(density, 0.45, 1.1), ease(np.roll(density, -3, 0) - density, -1.0, 0.6)


def with_hills(sky: Picture, ranges: list[Colour], haze: Colour) -> Picture:
    """Adds ranges of hills, farthest first, sinking into the haze at the horizon."""
    for number, colour in enumerate(ranges):
        outline = fractal(f"hills {number}", 26 + 6 * number, 0, (1, PANORAMA[1]))
        outline += 0.07 * fractal(f"crags {number}", 3, 0, (1, PANORAMA[1]))
        below_ridge = Y - (234 + 6 * number - (4.2 - 1.1 * number) * outline)
        slopes = mix(colour, haze, 0.5 * ease(below_ridge, 0, 16))
        sky = mix(sky, slopes, ease(below_ridge, -0.6, 0.6))
    return mix(sky, haze, ease(Y, 243, 254))


def day() -> Picture:
    haze = (176, 196, 216)
    blues = {0: (58, 110, 200), 120: (78, 138, 218), 195: (134, 180, 230), 238: (198, 216, 232)}
    sky = ramp(Y, blues)
    for cover, upward in (clouds("far", 18, 2.4, 205, 222), clouds("near", 36, 5.5, 130, 196)):
        sky = mix(sky, mix((186, 200, 224), (255, 254, 250), upward), 0.94 * cover)
    return with_hills(sky, [(146, 170, 204), (124, 154, 182), (112, 146, 156)], haze)


def dusk() -> Picture:
    from_east = offset(X, 0, PANORAMA[1])
    glow = np.exp(-((from_east / 480) ** 2))
    zenith = {0.0: (18, 16, 46), 90.0: (30, 24, 68)}
    west = ramp(Y, zenith | {175: (58, 42, 100), 238: (122, 72, 120)})
    east = ramp(Y, zenith | {150: (88, 46, 108), 188: (190, 82, 98), 214: (246, 138, 70),
                             236: (255, 204, 104)})
    sky = mix(west, east, glow)
    stars = seeded("stars").random(PANORAMA) < 0.0014
    twinkle = seeded("twinkle").uniform(0.3, 1, PANORAMA) * ease(Y + 40 * glow, 196, 140)
    sky = mix(sky, (255, 246, 232), stars * twinkle * ease(Y, 12, 40))
    from_sun = np.hypot(from_east, 2 * (Y - 224))
    sky = mix(sky, (255, 214, 122), 0.75 * np.exp(-((from_sun / 62) ** 2)))
    sky = mix(sky, (255, 248, 210), ease(from_sun, 17, 14))
    cover, upward = clouds("evening", 40, 3.6, 160, 208)
    undersides = mix((138, 84, 128), (255, 170, 100), glow)
    sky = mix(sky, mix(undersides, mix((46, 36, 80), (112, 56, 98), glow), upward), 0.85 * cover)
    return with_hills(sky, [(76, 48, 84), (54, 36, 64), (38, 28, 46)], (30, 22, 34))
