"""Walls that can be seen through."""

import numpy as np

from materials import coursed, masonry, riveted, wrought_iron
from paint import Picture, X, Y, bevel, blur, mix, mount, noise, offset, seeded, shade, with_alpha
from walls import MORTAR, SANDSTONE


def glass() -> Picture:
    frame = np.maximum(abs(X - 64), abs(Y - 64)) > 60
    diagonal = X + 0.7 * Y
    streak = blur((abs(diagonal - 68) < 7) | (abs(diagonal - 84) < 2), 0.7)
    pane = mix((166, 212, 236), (246, 252, 255), streak)
    picture = mix(pane, bevel((134, 146, 160), frame), frame)
    return with_alpha(picture, np.where(frame, 255, 68 + 56 * streak))


def grate() -> Picture:
    from_bar, from_rail = offset(X, 128 / 12, 128 / 6), offset(Y, 32, 64)
    bars, rails = abs(from_bar) < 3, abs(from_rail) < 4
    iron = wrought_iron("grate") * 1.15
    rounded = shade(iron, 0.6 + 0.8 * np.exp(-(((from_bar + 0.9) / 1.7) ** 2)))
    picture = riveted(mount(rounded, iron, rails), from_bar, from_rail)
    return with_alpha(picture, 255.0 * (bars | rails))


def stained_glass() -> Picture:
    """A rose window of twelve petals."""
    radius = np.hypot(X - 64, Y - 64)
    angle = np.arctan2(Y - 64, X - 64)
    sector = np.pi / 6
    petal_turn, roundel_turn = offset(angle, 0, sector), offset(angle, sector / 2, sector)
    along, across = radius * np.cos(petal_turn), radius * np.sin(petal_turn)
    petal = np.hypot(np.maximum(along - 35, 0), across) - np.minimum(along * 0.25, 8.6)
    roundel = np.hypot(radius * np.cos(roundel_turn) - 47, radius * np.sin(roundel_turn))
    odd_petal = np.rint(angle / sector) % 2 == 1
    odd_rim = np.floor(angle / sector * 2) % 2 == 1
    panes = [
        (radius >= 0, (36, 84, 226)),
        ((petal < 0) & odd_petal, (228, 36, 58)),
        ((petal < 0) & ~odd_petal, (40, 190, 226)),
        ((petal < 0) & (radius < 28) & odd_petal, (255, 146, 44)),
        ((petal < 0) & (radius < 28) & ~odd_petal, (158, 70, 220)),
        (roundel < 5.6, (255, 214, 70)),
        ((radius > 53) & odd_rim, (44, 188, 96)),
        ((radius > 53) & ~odd_rim, (236, 64, 70)),
        (radius < 15, (255, 208, 60)),
        (radius < 7 + 2 * np.cos(6 * angle), (232, 44, 56)),
    ]
    pane = np.zeros(radius.shape, np.int64)
    for number, (where, _) in enumerate(panes):
        pane[where] = number
    lead = (pane != np.roll(pane, 1, 0)) | (pane != np.roll(pane, 1, 1))
    lead |= (abs(petal) < 0.8) & (radius > 15)
    brightness = seeded("panes").uniform(0.95, 1.1, len(panes))[pane]
    light = brightness + 0.05 * noise("ripples", 1.2) - 0.3 * blur(lead, 1.6)
    picture = mix(shade(np.array([colour for _, colour in panes])[pane], light), (38, 34, 42), lead)
    wall = masonry("window", coursed([(32, [0, 26, 102]), (32, [0, 64])] * 2), SANDSTONE, MORTAR)
    picture = mix(picture, wall, radius > 60)
    picture = mount(picture, shade(SANDSTONE[2], light.clip(1, 1.1)), abs(radius - 61.5) < 2.5)
    return with_alpha(picture, np.where(lead | (radius > 59), 255.0, 190.0))
