"""House fronts, roofs and moving water."""

import numpy as np

from materials import coursed, gouged, masonry, riveted, scattered, timber, tint, wrought_iron
from paint import (
    GOLD, SIZE, Colour, Mask, Picture, X, Y,
    blur, ease, fractal, mix, mount, noise, offset, ramp, relief, shade, with_alpha,
)
from walls import MORTAR, SANDSTONE

OAK: list[Colour] = [(112, 76, 50)]
RIPPLE_FRAMES = 6


def daub() -> Picture:
    light = relief(0.12 * fractal("daub", 3)) + 0.02 * fractal("stains", 9, 16)
    return shade((238, 224, 192), light)


def framed(under: Picture, upright: Mask, level: Mask) -> Picture:
    oak = timber("frame", 2, OAK)
    return mount(mount(under, np.roll(oak, 32, 1), upright), np.roll(oak, 32, 1).transpose(1, 0, 2), level)


POSTS = abs(offset(X, 0)) < 7
PLATES = abs(offset(Y, 0)) < 6


def timbered() -> Picture:
    braces = abs(abs(X - 64) - 0.45 * (Y - 4) - 3) < 4.5
    return framed(daub(), POSTS | braces | (abs(X - 64) < 4), PLATES)


def panes() -> tuple[Mask, Mask]:
    """An upper window's opening, and the bars and leads across it."""
    leads = (abs(offset(X + Y, 0, 12)) < 0.6) | (abs(offset(X - Y, 0, 12)) < 0.6)
    return (abs(X - 64) < 22) & (abs(Y - 56) < 28), leads | (abs(X - 64) < 2) | (abs(Y - 48) < 1.5)


def casement() -> Picture:
    opening, bars = panes()
    braces = (abs(abs(X - 64) - 1.7 * (Y - 92)) < 6) & (Y > 92)
    wall = framed(daub(), POSTS | braces | (abs(X - 64) < 27) & (abs(Y - 56) < 33), PLATES | (abs(Y - 90) < 4))
    shutters = (abs(abs(X - 64) - 38) < 10) & (abs(Y - 56) < 29)
    wall = mount(wall, timber("shutters", 20, [(70, 128, 124), (62, 118, 118)]), shutters)
    glass = ramp(Y - 0.5 * X, {-20: (126, 138, 196), 20: (66, 74, 126), 60: (38, 42, 78)})
    return mix(wall, mix(glass, (50, 38, 36), bars), opening)


def lit_window() -> Picture:
    """Fits over the casement's glass."""
    opening, bars = panes()
    glow = ramp(np.hypot(X - 66, Y - 74) + 3 * noise("candle", 3), {0: (255, 240, 170), 50: (244, 150, 60)})
    return with_alpha(mix(glow, (84, 46, 26), bars), 255.0 * opening)[28:84, 42:86]


def shopfront() -> Picture:
    plinth = masonry("plinth", coursed([(16, range(row % 2 * 16, SIZE, 32)) for row in range(8)]), SANDSTONE, MORTAR, 2)
    wall = mix(daub(), plinth, Y > 96)
    window = (abs(X - 64) < 48) & (abs(Y - 62) < 28)
    inside = ramp(np.hypot(X - 64, 1.6 * (Y - 50)), {0: (255, 222, 140), 70: (190, 116, 56)})
    for shelf, hues in ((64, [(176, 52, 46), (70, 130, 84), (84, 96, 178)]), (86, [(206, 146, 70), (150, 90, 48)])):
        slot = ((X - 16) // 12).astype(int)
        across = offset(X, 22, 12)
        tall = 8 + 3 * (slot * 5 % 3)
        jar = (np.hypot(across, np.maximum(abs(Y - shelf + tall / 2) - tall / 2 + 4, 0)) < 4.4) & (Y < shelf)
        inside = mount(inside, np.array(hues)[slot % len(hues)], jar | (abs(Y - shelf - 1) < 1.5))
    wall = mix(wall, inside, window)
    mullions = (abs(offset(X, 16, 32)) < 2) & (abs(Y - 62) < 29) & (abs(X - 64) < 51)
    wall = framed(wall, POSTS | mullions, PLATES | (abs(Y - 93) < 4))
    hem = 30 + np.sqrt(np.maximum(64 - offset(X, 8, 16) ** 2, 0)) * 0.8
    stripes = mix((244, 232, 208), (196, 52, 52), X // 16 % 2)
    return mount(wall, shade(stripes, 0.8 + 0.25 * ease(Y, 6, 28) + 0.02 * noise("canvas", 0.5)), (Y > 7) & (Y < hem))


def cornice() -> Picture:
    """It repeats every quarter of its height, so it can end a wall at any of those."""
    down = Y % 32
    dentils = (down > 13) & (down < 22) & (abs(offset(X, 8, 16)) < 4.5)
    height = 5 * ease(down, 12, 9) + 3 * dentils + 1.5 * ease(abs(down - 27), 3, 1)
    stone = masonry("cornice", coursed([(32, [0, 64])] * 4, 0.5), [(206, 196, 174)], MORTAR, 1, 0.5)
    return shade(stone, relief(blur(height, 0.6)) * (1 - 0.4 * ease(abs(down - 14), 8, 0) * ~dentils * (down > 10)))


def roof_tiles() -> Picture:
    bond = coursed([(16, range(row % 2 * 8, SIZE, 16)) for row in range(8)], 2.5)
    clay = tint("roof", bond, [(236, 132, 92), (222, 116, 82), (240, 150, 104), (208, 112, 88)], 0.06)
    light = (0.72 + 0.4 * (Y % 16) / 16) * (0.55 + 0.45 * ease(bond.inset, -0.6, 1.2))
    return shade(clay, light + 0.025 * noise("clay", 0.6))


def gates() -> Picture:
    """Two leaves, for a door that splits."""
    iron = wrought_iron("gates")
    leaves = timber("gates", 8, [(150, 62, 50), (138, 56, 46), (160, 72, 54)])
    to_strap = abs(Y - 64) - 36
    leaves = mount(leaves, iron, (abs(offset(X, 0, 64)) < 4) | (abs(offset(Y, 0)) < 4) | (abs(to_strap) < 5))
    leaves = riveted(leaves, offset(X, 8, 16), to_strap * np.sign(Y - 64))
    rings = abs(np.hypot(abs(X - 64) - 14, Y - 68) - 6) < 1.6
    return gouged(mount(leaves, GOLD, rings), abs(X - 64) < 1)


def ripples() -> Picture:
    nets = [ease(scattered(f"ripple {number}", 5, 1.2, warp=2.8).inset, 2.2, -0.9) for number in range(3)]
    swells = [noise(f"ripple swell {number}", 7, 3.5) for number in range(2)]

    def frame(phase: float) -> Picture:
        swell = swells[0] * np.cos(phase) + swells[1] * np.sin(phase)
        depths = ramp(swell, {-2.5: (56, 118, 180), 0: (72, 144, 200), 2.5: (104, 174, 216)})
        caustics = sum(net * np.maximum(np.cos(phase - number * 2 * np.pi / 3), 0) for number, net in enumerate(nets))
        return mix(depths, (206, 238, 248), np.minimum(0.5 * caustics, 1))

    return np.hstack([frame(2 * np.pi * number / RIPPLE_FRAMES) for number in range(RIPPLE_FRAMES)])
