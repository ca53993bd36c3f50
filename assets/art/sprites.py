"""Props and fire."""

import numpy as np

from paint import (
    GOLD, IRON, Colour, Field, Picture, Point, Shape,
    ease, fractal, grid, mix, noise, ramp, relief, seeded, shade, with_alpha,
)
from solids import Part, Points, capsule, ellipsoid, lathe, render, ring

FIRE: dict[float, Colour] = {
    0: (196, 44, 16), 0.3: (250, 122, 22), 0.6: (255, 206, 62), 0.95: (255, 252, 214),
}


def layered(under: Picture, over: Picture) -> Picture:
    """Lays one see-through picture on another."""
    top = over[..., 3] / 255
    alpha = top + under[..., 3] / 255 * (1 - top)
    colours = mix(under[..., :3], over[..., :3], top / np.maximum(alpha, 1e-6))
    return with_alpha(colours, 255 * alpha)


def flame(shape: Shape, base: Point, width: float, height: float, flicker: Field) -> Picture:
    """A teardrop of fire, which `flicker` tears more towards its tip."""
    x, y = grid(shape)
    rise = (base[1] - y) / height
    along = np.clip(rise, 0, 1)
    girth = width * np.sin(np.pi * along**0.55) + 1e-6
    heat = 1 - abs(x - base[0] + 0.2 * width * along * flicker) / girth
    heat = heat * (1.2 - 0.7 * along) + 0.1 * along * np.roll(flicker, 9, 1)
    return with_alpha(ramp(heat, FIRE), 255 * ease(heat, -0.1, 0.16) * (rise > 0) * (rise < 1))


def barrel_paint(points: Points) -> Picture:
    x, y, _ = points.T
    sign = abs(x) + abs(y - 31)
    warning = (abs(x) < 1.6) & ((abs(y - 33) < 4) | (abs(y - 26) < 1.2))
    drum = mix((204, 44, 36), (46, 30, 28), sign < 12.5)
    drum = mix(drum, (255, 212, 60), (sign < 11) & ~warning)
    scuffs = fractal("scuffs", 1.4, 3)[y.astype(int), x.astype(int)]
    return mix(drum, (104, 52, 38), 0.6 * ease(scuffs, 1, 2.2))


def barrel() -> Picture:
    profile = {y: 25 - 4 * ((y - 30) / 30) ** 2 for y in np.linspace(0, 60, 31)}
    hoops = [Part(ring((0, y, 0), profile[y] - 0.6, 2.1), IRON, 0.8) for y in (2, 14, 48, 58)]
    bung = Part(capsule((9, 58, 0), (9, 60, 0), 2.6), IRON, 0.6)
    return render([Part(lathe(profile), barrel_paint, 0.45), *hoops, bung], (64, 64))


def bark_paint(points: Points) -> Picture:
    x, y, _ = points.T.astype(int)
    return shade((126, 90, 58), 1 + 0.15 * noise("bark", 0.6, 4)[y, x])


def tree() -> Picture:
    limbs = [((0, 0, 0), (1, 34, 0), 7.5, 5), ((1, 34, 0), (-2, 70, 0), 5, 3),
             ((0, 30, 0), (-26, 62, 2), 3.8, 2), ((1, 34, 0), (28, 64, 2), 3.8, 2),
             ((0, 7, 0), (-13, -1, 3), 5, 2), ((0, 7, 0), (13, -1, 3), 5, 2)]
    picture = render([Part(capsule(*limb), bark_paint) for limb in limbs], (128, 128))
    x, y = grid()
    random = seeded("tree")
    greens = {-1.1: (24, 58, 38), -0.2: (54, 110, 50), 0.5: (100, 158, 62), 1.3: (176, 206, 96)}
    # Clumps spiral inwards, so that those in the middle of the crown lie in front.
    for clump in range(46, -1, -1):
        reach, angle = np.sqrt(clump / 46), clump * 2.4
        radius = random.uniform(10, 14.5)
        across = (x - 64 - 45 * reach * np.cos(angle)) / radius
        down = (y - 50 - 31 * reach * np.sin(angle)) / radius * 1.15
        leaves = noise(f"leaves {clump}", 1.1, 0.8)
        light = -0.3 * across - 0.6 * down + 0.22 * leaves + (52 - y) / 75 + (64 - x) / 190
        inside = np.hypot(across, down) + 0.09 * leaves < 1
        picture = layered(picture, with_alpha(ramp(light, greens), 255.0 * inside))
    return picture


def key() -> Picture:
    solids = [ring((0, 23.5, 0), 5, 1.9, axis=2), capsule((0, 1.5, 0), (0, 17, 0), 1.7),
              ellipsoid((0, 15.5, 0), (3.6, 1.4, 3)), capsule((0, 2.5, 0), (6, 2.5, 0), 1.4),
              capsule((0, 7.5, 0), (5, 7.5, 0), 1.4)]
    return render([Part(solid, (255, 200, 62), 0.9) for solid in solids], (32, 32))


def grenade_paint(points: Points) -> Picture:
    x, y, z = points.T
    grooves = ((y + 1) % 5 < 1) | (np.cos(10 * np.arctan2(x, z)) < -0.75)
    return mix((108, 132, 70), (50, 66, 38), grooves)


def grenade() -> Picture:
    return render([
        Part(ellipsoid((0, 11.5, 0), (10, 11.8, 10)), grenade_paint, 0.45),
        Part(lathe({21: 3.4, 27: 3}), (156, 160, 168), 0.8),
        Part(capsule((0, 27, 0), (7, 25, 0), 1.3), (176, 180, 188), 0.8),
        Part(capsule((7, 25, 0), (12, 13, 0), 1.3, 1), (176, 180, 188), 0.8),
        Part(ring((-6, 25.5, 3), 3.2, 0.8, axis=2), GOLD, 0.8),
    ], (32, 32))


def chandelier() -> Picture:
    brass, tilt, hoop = (190, 144, 66), -0.2, 13
    stem = lathe({0: 0.6, 4: 3.6, 7: 1.4, 13: 3, 18: 1.4, 41: 1.4, 43: 2.8, 45: 1})
    parts = [Part(ring((0, hoop, 0), 26, 1.8), brass, 0.8), Part(stem, brass, 0.8)]
    parts += [Part(ring((0, y, 0), 1.8, 0.8, axis=2 * (link % 2)), IRON, 0.6)
              for link, y in enumerate(np.linspace(46, 61.5, 6))]
    wicks: list[Point] = []
    for number in range(7):
        angle = (number + 0.25) * 2 * np.pi / 7
        x, z = 26 * np.cos(angle), 26 * np.sin(angle)
        parts += [Part(capsule((x, hoop + 3, z), (x, hoop + 10, z), 1.6), (255, 244, 214)),
                  Part(ellipsoid((x, hoop + 2, z), (3.4, 1.3, 3.4)), brass, 0.8),
                  Part(capsule((0, 6, 0), (x, hoop, z), 0.9), brass, 0.5)]
        wicks.append((32 + x, 64 - (hoop + 11) * np.cos(tilt) + z * np.sin(tilt)))
    picture = render(parts, (64, 64), tilt=tilt)
    for wick in wicks:
        picture = layered(picture, flame((64, 64), wick, 2.5, 9, noise("draught", 3, 3, (64, 64))))
    return picture


def torch() -> Picture:
    shape = (96, 32)
    stand = render([
        Part(lathe({0: 9, 2: 8.5, 5: 3.6, 10: 1.9, 54: 1.7, 58: 5, 62: 8.6, 66: 9.6}), IRON, 0.6),
        *(Part(ellipsoid((0, y, 0), (3.6, 2, 3.6)), (190, 144, 66), 0.8) for y in (12, 34, 52)),
        Part(ring((0, 65.5, 0), 9.4, 1.4), (206, 140, 66), 0.8),
        *(Part(capsule((x, 66, z), (1.2 * x, 71, z), 1.1, 0.6), IRON, 0.5)
          for x, z in ((-9, 0), (-4, 8), (4, 8), (9, 0))),
    ], shape)
    # The noise rises a quarter of its period each frame, so the four frames loop.
    flicker = np.tile(noise("flicker", 1.8, 3, (32, 32)), (3, 1))
    return np.hstack([
        layered(flame(shape, (16, 34), 9, height, np.roll(flicker, -8 * frame, 0)), stand)
        for frame, height in enumerate((32, 29, 32, 30))
    ])


def blast(age: float) -> Picture:
    """A fireball that swells, cools to smoke and breaks up as `age` goes from 0 to 1."""
    shape = (64, 64)
    x, y = grid(shape)
    billows = np.roll(fractal("blast", 3.2, shape=shape), round(-7 * age), 0)
    radius = 12 + 16 * ease(np.array(age), -0.25, 0.6)
    depth = 1 - np.hypot(x - 32, y - 40 + 8 * min(2 * age, 1)) / radius + 0.085 * billows
    heat = 0.4 + 1.05 * depth - 1.25 * age**1.4 + 0.12 * billows
    colours = ramp(heat, {-0.6: (104, 98, 98), -0.22: (70, 56, 54)} | FIRE)
    colours = shade(colours, relief(billows * 0.9 * ease(heat, 0.4, -0.1)))
    thinning = ease(billows + 3.2 - 3.2 * age**2, -0.6, 0.9) * (1 - 0.3 * age**3)
    inside_frame = ease(np.maximum(abs(x - 32), abs(y - 32)), 31.5, 29)
    return with_alpha(colours, 255 * ease(depth, 0, 0.12) * thinning * inside_frame)


def explosion() -> Picture:
    return np.hstack([blast(frame / 5) for frame in range(6)])
