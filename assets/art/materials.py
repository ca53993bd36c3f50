"""Stone, wood and iron, from which walls, floors and windows are all built."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paint import (
    IRON, SIZE, TILE, Colour, Field, Mask, Picture, X, Y,
    blur, ease, fractal, mix, mount, noise, offset, relief, seeded, shade,
)


class Bond(NamedTuple):
    """How a tile divides into stones: the one each pixel is in, and how far from its edge."""

    stone: NDArray[np.int64]
    inset: Field


def coursed(courses: Sequence[tuple[int, Sequence[int]]], rounding: float = 1.0) -> Bond:
    """Rows of blocks, each row given as its height and the x of its joints."""
    stone, inset = np.zeros(TILE, np.int64), np.zeros(TILE)
    top = first = 0
    for height, joints in courses:
        rows = slice(top, top + height)
        to_joint = np.min([abs(offset(X[rows], joint)) for joint in joints], axis=0)
        to_bed = np.minimum(Y[rows] - top, top + height - Y[rows])
        inset[rows] = -rounding * np.logaddexp(-to_joint / rounding, -to_bed / rounding)
        stone[rows] = first + np.searchsorted(joints, X[rows]) % len(joints)
        top, first = top + height, first + len(joints)
    return Bond(stone, inset)


def paved(slabs: Sequence[tuple[int, int, int, int]], rounding: float) -> Bond:
    """Slabs that cover the tile, each given as its left, top, width and height."""
    insets = np.array([
        -rounding * np.logaddexp(
            (abs(offset(X, left + width / 2)) - width / 2) / rounding,
            (abs(offset(Y, top + height / 2)) - height / 2) / rounding,
        )
        for left, top, width, height in slabs
    ])
    return Bond(insets.argmax(axis=0), insets.max(axis=0))


def scattered(name: str, count: int, rounding: float, warp: float = 0.0) -> Bond:
    """Irregular cells round a jittered honeycomb of `count` by `count` points."""
    row, column = np.indices((count, count)).reshape(2, -1)
    jitter = seeded(name).uniform(-0.3, 0.3, (2, count * count))
    centres = (np.array([column + row % 2 / 2, row]) + jitter) * SIZE / count
    x, y = X + warp * noise(f"{name} x", 4), Y + warp * noise(f"{name} y", 4)
    distance = np.array([np.hypot(offset(x, at[0]), offset(y, at[1])) for at in centres.T])
    nearest = np.sort(distance, axis=0)
    to_edges = (nearest[1:5] - nearest[0]) / 2
    inset = -rounding * np.logaddexp.reduce(-to_edges / rounding, axis=0)
    return Bond(distance.argmin(axis=0), inset)


def tint(name: str, bond: Bond, palette: Sequence[Colour], spread: float) -> Picture:
    """Gives each stone its own colour, dealing the palette out evenly."""
    random, count = seeded(name), int(bond.stone.max()) + 1
    colours = np.array(palette)[random.permutation(count) % len(palette)]
    return shade(colours, random.uniform(1 - spread, 1 + spread, count))[bond.stone]


def masonry(
    name: str, bond: Bond, palette: Sequence[Colour], mortar: Colour,
    edge: float = 3.0, wear: float = 1.0,
) -> Picture:
    """Stones set in mortar, with a bevel `edge` pixels wide and chips and pits by `wear`."""
    chips = ease(noise(f"{name} chips", 1.8), 1.0, 2.4)
    inset = bond.inset + wear * (0.22 * noise(f"{name} outline", 1.2) - 1.3 * chips)
    face = ease(inset, 0.5, 1.4)
    # Each stone reads the noise from a different place, so no mark runs across a joint.
    rows, columns = np.indices(TILE)
    own = (rows + bond.stone * 37) % SIZE, (columns + bond.stone * 59) % SIZE
    cleft = fractal(f"{name} cleft", 4.5, 3)[own]
    pits = ease(noise(f"{name} pits", 0.8), 2.1, 3.0)
    terraces = 0.2 * cleft + 0.14 * np.round(cleft * 1.2)
    height = ease(inset, 0, edge + 1) * (1.6 + edge * 0.45) + wear * (terraces * face - 0.8 * pits)
    grain = noise(f"{name} grain", 0.45)
    mottle = 1 + wear * (0.03 * fractal(f"{name} mottle", 3)[own] + 0.025 * grain - 0.12 * pits)
    stones = shade(tint(name, bond, palette, 0.06 * wear), relief(height) * mottle)
    joints = shade(mortar, 1.1 + 0.07 * wear * grain - 0.4 * wear * np.roll(face, 1, 0))
    return mix(joints, stones, face)


def timber(name: str, boards: int, palette: Sequence[Colour]) -> Picture:
    """Upright boards, their grain flowing round one knot each."""
    width = SIZE / boards
    bond = Bond((X // width).astype(np.int64), abs(offset(X, 0, width)))
    random, knots = seeded(name), np.zeros(TILE)
    for board, slot in enumerate(random.permutation(boards)):
        across = offset(X, (board + random.uniform(0.35, 0.65)) * width)
        along = offset(Y, (slot + random.random()) * width)
        knots += np.exp(-((across / 3.6) ** 2) - (along / 8) ** 2) * (bond.stone == board)
    sway = noise(f"{name} sway", 4, 14)
    rings = np.sin(X * 1.35 + 2.2 * sway + 7 * knots + bond.stone * 2.1)
    fibres = noise(f"{name} fibres", 0.45, 6)
    light = 1.03 - 0.13 * ease(rings, 0.2, 1) + 0.045 * fibres - 0.3 * knots**3
    light *= relief(ease(bond.inset, 0, 2.6) * 2.6) * (0.42 + 0.58 * ease(bond.inset, 0.3, 1.7))
    return shade(tint(name, bond, palette, 0.05), light)


def wrought_iron(name: str) -> Picture:
    """Hammered iron with a little rust."""
    hammered = shade(IRON, 1.08 * relief(0.3 * noise(f"{name} dents", 1.5)))
    return mix(hammered, (136, 88, 58), 0.55 * ease(fractal(f"{name} rust", 2.5), 0.7, 2))


def riveted(under: Picture, across: Field, down: Field, where: Mask | bool = True) -> Picture:
    """Adds a rivet wherever `across` and `down` are both zero."""
    radius = np.hypot(across, down)
    dome = shade((150, 156, 168), 1 - 0.2 * np.clip(down + 0.6 * across, -2, 2))
    return mount(under, dome, (radius < 2.2) & where)


def gouged(under: Picture, cut: Mask) -> Picture:
    """Cuts a dark groove whose lower lip catches the light."""
    return shade(under, relief(-4 * blur(cut, 0.7)) * (1 - 0.74 * cut) * (1 - 0.3 * blur(cut, 2)))
