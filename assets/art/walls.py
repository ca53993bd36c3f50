"""Opaque walls, and the door with its jamb."""

import numpy as np

from materials import coursed, gouged, masonry, riveted, timber, tint, wrought_iron
from paint import (
    GOLD, Colour, Picture, X, Y,
    blur, ease, fractal, grid, mix, mount, noise, offset, polygon, ramp, relief, seeded, shade,
    stroke,
)

ASHLAR = coursed([(32, [0, 50, 90]), (32, [24, 72, 108]), (32, [6, 46, 92]), (32, [28, 68, 112])])
SANDSTONE: list[Colour] = [(166, 157, 141), (152, 148, 141), (172, 158, 134), (148, 142, 131)]
MORTAR: Colour = (88, 80, 72)


def brick() -> Picture:
    bond = coursed([(16, range(row % 2 * 16, 128, 32)) for row in range(8)], 0.7)
    clays = [(186, 102, 74), (174, 92, 70), (192, 114, 82), (164, 92, 74), (182, 106, 84)]
    return masonry("brick", bond, clays, (112, 96, 84), edge=2.2)


def stone() -> Picture:
    return masonry("ashlar", ASHLAR, SANDSTONE, MORTAR)


def mossy() -> Picture:
    # Moss takes hold in the joints and hangs down from them.
    damp = np.roll(blur(ASHLAR.inset < 2, 2, 3), 2, 0)
    tufts = noise("moss tufts", 0.6, 0.8)
    cover = ease(2.8 * damp + 0.62 * fractal("moss", 3.6) + 0.24 * tufts, 0.85, 1.35)
    moss = ramp(tufts, {-2: (62, 94, 42), 0: (96, 132, 54), 2: (146, 172, 76)})
    moss = shade(moss, relief(blur(cover, 1) * 2.5) * (0.72 + 0.28 * ease(ASHLAR.inset, 0, 2.5)))
    return mix(mix(stone(), (96, 116, 66), 0.45 * blur(cover, 2.5)), moss, cover)


def cracked() -> Picture:
    random = seeded("cracks")
    cut = np.hypot(X - 62, Y - 58) + 1.6 * noise("hole", 1.5) < 5
    for spoke in range(7):
        heading = spoke * 2 * np.pi / 7 + random.uniform(-0.2, 0.2)
        turns = heading + random.uniform(-0.85, 0.85, 10)
        steps = 6.4 * np.column_stack([np.cos(turns), np.sin(turns)])
        path = [(62.0, 58.0), *((62 + x, 58 + y) for x, y in steps.cumsum(axis=0))]
        fork = np.array(path[5]) + (steps[:4, ::-1] * (0.5, -0.5) + steps[6:] * 0.5).cumsum(axis=0)
        cut |= stroke(path[:5], 3) | stroke(path[:9], 2) | stroke(path, 1)
        cut |= stroke([path[5], *map(tuple, fork)], 1)
    return gouged(stone(), cut)


def banner() -> Picture:
    from_middle = abs(X - 64)
    inset = np.minimum(31 - from_middle, (121 - Y - 0.62 * from_middle) * 0.85)
    cloth = mix((176, 34, 42), GOLD, (inset > 2.5) & (inset < 5.2) & (Y > 17))
    # A dragon facing left shows at a glance whether a wall is drawn mirrored.
    body = polygon([
        (43, 41), (49, 37), (53, 34), (61, 29), (58, 36), (61, 41), (60, 50), (62, 57), (70, 63),
        (74, 71), (71, 78), (72, 86), (62, 86), (67, 83), (64, 77), (58, 72), (54, 66), (49, 69),
        (44, 66), (49, 65), (52, 60), (51, 54), (54, 46), (52, 44), (46, 47), (49, 42),
    ])
    wing = polygon([(62, 56), (66, 43), (73, 35), (85, 31), (80, 40), (84, 45), (77, 48), (79, 55),
                    (72, 55), (70, 61)])
    tail = stroke([(72, 73), (77, 79), (81, 77), (82, 72), (80, 67)], 2)
    barb = polygon([(79, 61), (84, 67), (77, 68)])
    cloth = mount(cloth, GOLD, body | wing | tail | barb)
    cloth[38:40, 53:55] = (110, 20, 26)
    folds = np.sin(X * 0.36 + 0.7 * np.sin(Y * 0.04)) * (0.07 + 0.0007 * Y)
    cloth = shade(cloth, 1 + folds + 0.025 * noise("weave", 0.4))
    rod = (abs(Y - 10) < 2) & (from_middle < 38) | (np.hypot(from_middle - 39, Y - 10) < 3.6)
    hanging = (inset > 0) & ((Y > 14) | (Y > 6) & (abs(offset(X, 64, 13)) < 4.6))
    return mount(mount(stone(), (196, 150, 62), rod), cloth, hanging)


def marble() -> Picture:
    bond = coursed([(64, [0]), (64, [64])], 0.5)
    slabs = masonry("marble", bond, [(196, 192, 184)], (138, 132, 126), wear=0.25)
    drift = (X + Y) * np.pi / 64 + 0.3 * noise("veins", 9) + 0.1 * fractal("kinks", 4)
    drift += bond.stone * 1.7
    veins = 0.26 * ease(abs(np.sin(drift)), 0.16, 0) + 0.24 * ease(abs(np.sin(drift)), 0.7, 0)
    threads = 0.2 * ease(abs(noise("threads", 7) + 0.2 * noise("frays", 2)), 0.3, 0)
    return mix(mix(slabs, (128, 130, 140), veins), (164, 142, 108), threads)


def metal() -> Picture:
    bond = coursed([(64, [0, 64])] * 2, 0.6)
    across, down = offset(X, 32, 64), offset(Y, 32, 64)
    height = 3 * ease(bond.inset, 0, 3) - 1.5 * ease(bond.inset, 10, 13)
    light = relief(height) * (0.4 + 0.6 * ease(bond.inset, 0.3, 1.6))
    light *= 1 + 0.02 * noise("brushing", 6, 0.4) - 0.0022 * (across + down)
    panels = shade(tint("metal", bond, [(124, 140, 162), (118, 136, 154)], 0.04), light)
    rust = ease(fractal("panel rust", 1.6, 3.5) - 0.16 * bond.inset, 0.3, 2)
    panels = mix(panels, (134, 98, 72), 0.5 * rust)
    return riveted(panels, offset(across, 0, 26), offset(down, 0, 26), bond.inset < 10)


def planks() -> Picture:
    boards = timber("planks", 6, [(176, 126, 76), (164, 114, 68), (184, 136, 86)])
    width = 128 / 6
    to_end = offset(Y, 0) - np.array([-40, 14, -14, 46, -52, 28])[(X // width).astype(int)]
    nails = np.hypot(abs(offset(X, width / 2, width)) - 5, abs(to_end - 0.5) - 5) < 1.3
    return mount(gouged(boards, abs(to_end - 0.5) < 0.5), (84, 80, 80), nails)


def plaster() -> Picture:
    light = relief(0.07 * fractal("trowel", 3)) + 0.007 * noise("plaster grain", 0.5)
    return shade((200, 196, 186), light)


def door() -> Picture:
    leaf = timber("door", 7, [(172, 114, 62), (158, 102, 56), (180, 124, 70)])
    iron = wrought_iron("door")
    to_strap = abs(Y - 64) - 38
    leaf = mount(leaf, iron, (np.maximum(abs(X - 64), abs(Y - 64)) > 59) | (abs(to_strap) < 6))
    leaf = riveted(leaf, offset(X, 8, 16), to_strap * np.sign(Y - 64))
    plate = (abs(X - 104) < 10) & (abs(Y - 65) + 0.6 * abs(X - 104) < 22)
    leaf = mount(leaf, iron * 0.85, plate)
    ring = (abs(np.hypot(X - 104, Y - 63) - 7) < 1.6) | (np.hypot(X - 104, Y - 55) < 3.2)
    keyhole = (np.hypot(X - 104, Y - 77) < 2) | (abs(X - 104) < 1) & (abs(Y - 80) < 3)
    return gouged(mount(leaf, GOLD, ring), keyhole)


def jamb() -> Picture:
    frame = masonry("jamb", coursed([(32, [0, 64])] * 4), SANDSTONE, MORTAR)
    frame = mount(frame, wrought_iron("jamb") * 1.15, abs(X - 64) < 20)
    frame = riveted(frame, offset(X, 50, 28), offset(Y, 8, 16), abs(X - 64) < 20)
    return gouged(frame, abs(X - 64) < 7)


def missing() -> Picture:
    x, y = grid((64, 64))
    return mix((112, 110, 118), (170, 92, 162), (x // 16 + y // 16) % 2)
