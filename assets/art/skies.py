"""Panoramas. Their texels are square, and the top quarter is mirrored to fill the sky above it."""

import numpy as np

from paint import Colour, Field, Picture, Shape, ease, fractal, grid, mix, offset, ramp, seeded

PANORAMA: Shape = (512, 2048)
STEP = 2 * np.pi / PANORAMA[1]
X, ROW = grid(PANORAMA)
RISE = (PANORAMA[0] - ROW) * STEP  # The tangent of the angle above the horizon.
Y = 128 / (0.5 + RISE)  # 256 at the horizon, and 0 overhead.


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
    for cover, upward in (clouds("far", 18, 3, 205, 222), clouds("near", 36, 11, 110, 196)):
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
    stars = seeded("stars").random(PANORAMA) < 0.0008
    twinkle = seeded("twinkle").uniform(0.3, 1, PANORAMA) * ease(Y + 40 * glow, 196, 140)
    sky = mix(sky, (255, 246, 232), stars * twinkle)
    from_sun = np.hypot(from_east, (RISE - 0.085) / STEP)
    sky = mix(sky, (255, 214, 122), 0.75 * np.exp(-((from_sun / 62) ** 2)))
    sky = mix(sky, (255, 248, 210), ease(from_sun, 17, 14))
    cover, upward = clouds("evening", 40, 5, 160, 208)
    undersides = mix((138, 84, 128), (255, 170, 100), glow)
    sky = mix(sky, mix(undersides, mix((46, 36, 80), (112, 56, 98), glow), upward), 0.85 * cover)
    return with_hills(sky, [(76, 48, 84), (54, 36, 64), (38, 28, 46)], (30, 22, 34))


def twilight() -> Picture:
    shape, x, step, rise = PANORAMA, X, STEP, RISE
    from_east = offset(x, 60, shape[1]) * step
    glow = np.exp(-((from_east / 1.3) ** 2))
    haze = (112, 84, 122)
    zenith = {0.55: (44, 42, 98), 1.15: (22, 24, 62)}
    west = ramp(rise, {0: (128, 94, 134), 0.2: (76, 64, 124)} | zenith)
    east = ramp(rise, {0.03: (255, 190, 110), 0.1: (240, 138, 98), 0.2: (178, 92, 122),
                       0.34: (98, 64, 126)} | zenith)
    sky = mix(west, east, glow)
    random = seeded("constellations")
    for column, height, brightness in random.uniform((0, 0.16, 0.25), (shape[1] - 2, 1.56, 1), (1200, 3)):
        row = int(shape[0] - height / step)
        star = np.s_[row, int(column)]
        shown = brightness**2 * ease(np.array(height - 0.25 * glow[row, int(column)]), 0.1, 0.4)
        sky[star] += (np.array([255, 248, 236]) - sky[star]) * shown
    across, up = offset(x, 1130, shape[1]) * step, rise - 0.33
    sky = mix(sky, (200, 196, 236), 0.3 * np.exp(-np.hypot(across, up) / 0.05))
    crescent = ease(np.hypot(across, up), 0.037, 0.033) * ease(np.hypot(across + 0.017, up - 0.008), 0.029, 0.035)
    sky = mix(sky, (255, 250, 226), crescent)
    billows = fractal("twilight", 70, 4, shape) - 3 * (1 - ease(rise, 0.07, 0.12) * ease(rise, 0.3, 0.18))
    lit = ease(billows - np.roll(billows, -4, 0), -0.5, 0.7)
    cloud = mix(mix((66, 54, 106), (128, 72, 116), glow), mix((136, 100, 146), (255, 176, 120), glow), lit)
    sky = mix(sky, cloud, 0.85 * ease(billows, 0.55, 1.1))
    for number, colour in enumerate([(104, 74, 120), (80, 60, 104)]):
        outline = fractal(f"ridge {number}", 30 + 8 * number, 0, (1, shape[1]))
        sky = mix(sky, colour, ease(0.045 - 0.018 * number + (0.011 - 0.003 * number) * outline - rise, -0.001, 0.001))
    return mix(sky, haze, ease(rise, 0.022, 0.002))
