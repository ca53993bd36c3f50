"""Marks for walls and floors, street furniture, and what a game draws over its view."""

import numpy as np

from materials import timber
from paint import GOLD, IRON, Picture, X, Y, ease, fractal, grid, mix, mount, noise, offset, shade, with_alpha
from solids import Part, capsule, ellipsoid, lathe, render, ring
from sprites import flame, layered


def scorch() -> Picture:
    shape = (64, 64)
    x, y = grid(shape)
    angle = np.arctan2(y - 32, x - 32)
    reach = 20 + 4 * np.sin(7 * angle + 1) + 3 * np.sin(13 * angle) + 2 * fractal("soot", 2, shape=shape)
    cover = ease(np.hypot(x - 32, y - 32) / reach, 1.1, 0.15)
    return with_alpha(shade((22, 18, 18), np.ones(shape)), 30 * np.round(cover * 8))


def compass() -> Picture:
    radius, angle = np.hypot(X - 64, Y - 64), np.arctan2(Y - 64, X - 64)
    picture = mix((62, 84, 140), (226, 214, 188), (abs(radius - 54) < 1.5) | (radius > 59))
    for turn, length, colour in ((np.pi / 4, 40, (196, 70, 56)), (0, 53, GOLD)):
        off = offset(angle, turn, np.pi / 2)
        point = radius * (np.cos(off) + 4 * abs(np.sin(off))) < length
        picture = mix(picture, shade(colour, 1 - 0.28 * (off > 0)), point)
    grout = (X % 4 < 1) | (Y % 4 < 1)
    return with_alpha(shade(picture, 1 - 0.14 * grout), 255.0 * (radius < 63))


def clock() -> Picture:
    radius, angle = np.hypot(X - 64, Y - 64), np.arctan2(Y - 64, X - 64)
    marks = (abs(offset(angle, 0, np.pi / 6)) * radius < 2) & (abs(radius - 45) < 6)
    for turn, length, width in ((-2.75, 28, 3), (-0.52, 43, 2)):
        marks |= (abs(np.sin(angle - turn)) * radius < width) & (np.cos(angle - turn) > 0) & (radius < length)
    face = mix(shade((255, 236, 178), 1 - 0.18 * ease(radius, 20, 56)), (44, 34, 36), marks | (radius < 5))
    return with_alpha(mount(face, (170, 122, 52), radius > 56), 255.0 * (radius < 63))


def inn_sign() -> Picture:
    board = timber("sign", 4, [(64, 104, 84)]).transpose(1, 0, 2)
    edge = np.maximum(abs(X - 64) - 32, abs(Y - 64))
    tankard = (abs(X - 60) < 13) & (abs(Y - 68) < 15) | (abs(np.hypot(X - 74, Y - 68) - 9) < 2.2) & (X > 73)
    froth = np.hypot(offset(X, 51, 9), Y - 51) + 99 * (abs(X - 60) > 14) < 6
    board = mount(mount(board, GOLD, tankard | (abs(edge - 27) < 1.5)), (250, 244, 226), froth)
    return with_alpha(board, 255.0 * (edge < 32))[32:96]


def street_lamp() -> Picture:
    shape = (96, 20)
    bars = [Part(capsule((3.2 * x, 74, 3.2 * z), (5.2 * x, 87, 5.2 * z), 0.55), (54, 54, 64)) for x, z in ((-1, 0), (1, 0), (0, 1))]
    iron = [lathe({0: 5, 3: 4.6, 6: 2.6, 18: 2.2, 20: 1.2, 70: 0.9, 74: 3.6}), lathe({87: 6.6, 91: 2, 95: 0.5}),
            ring((0, 19, 0), 2, 0.9), ring((0, 66, 0), 1.3, 0.7)]
    post = render([*bars, *(Part(solid, (58, 58, 70), 0.3) for solid in iron)], shape, zoom=2)
    x, y = grid((192, 40))
    glass = (abs(x - 20) < 10.4 - (y - 18) * 0.155) & (abs(y - 31) < 13)
    glow = mix((255, 186, 92), (255, 252, 220), ease(np.hypot(x - 20, 0.7 * (y - 33)), 10, 2))
    return layered(with_alpha(glow, 255.0 * glass), post)


def heart() -> Picture:
    lobes = [Part(capsule((side * 6, 20, 0), (0, 5, 0), 7.4, 1.6), (226, 44, 58), 0.8) for side in (-1, 1)]
    return render(lobes, (32, 32))


def blunderbuss() -> Picture:
    """Held at the bottom of a view: at rest, firing, and kicked back."""
    shape = (96, 96)
    brass, walnut, glove = (206, 160, 76), (126, 74, 42), (92, 62, 44)

    def held(kick: float) -> Picture:
        near, far = np.array([16, -12 - kick, 30]), np.array([0, 48 - 0.4 * kick, -30])

        def along(share: float, lift: float = 0) -> np.ndarray:
            return near + (far - near) * share + (0, lift, lift)

        bell, forward = capsule(along(0.82), along(1.02), 4.2, 9.5), (far - near) / np.linalg.norm(far - near)
        fingers = [capsule(along(share, -3) + (13, 0, 0), along(share + 0.04, 1) + (9.5, 0, 0), 3.2, 2.6)
                   for share in (0.3, 0.39, 0.48)]
        return render([
            Part(capsule(along(0.2), along(0.85), 8.5, 4.2), (128, 136, 152), 0.9),
            Part(lambda points: np.maximum(bell(points), (points - along(0.98)) @ forward), brass, 0.9),
            Part(capsule(along(-0.1, -3), along(0.66, -3.6), 15, 6.4), walnut, 0.25),
            *(Part(capsule(along(share), along(share + 0.01), radius), brass, 0.8) for share, radius in ((0.22, 9.4), (0.56, 7))),
            Part(capsule(along(0.12, 6) + (7, 0, 0), along(0.14, 11) + (9, 0, 0), 2.2, 1.5), IRON, 0.7),
            Part(capsule(along(0.5, -6) - (9, 0, 0), (-30, -10 - kick, 10), 6, 10), glove, 0.1),
            Part(ellipsoid(along(0.55, -1) - (9, 0, 0), (3.4, 6, 5)), glove, 0.1),
            *(Part(finger, glove, 0.1) for finger in fingers),
        ], shape, zoom=2)

    flash = flame((192, 192), (95, 110), 36, 92, noise("muzzle", 4, 4, (192, 192)))
    return np.hstack([held(0), layered(flash, held(4)), held(11)])
