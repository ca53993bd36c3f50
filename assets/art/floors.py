"""Floors and ceilings."""

import numpy as np

from materials import coursed, masonry, paved, riveted, scattered, timber, wrought_iron
from paint import (
    SIZE, Picture, X, Y, ease, fractal, mix, mount, noise, offset, ramp, relief, seeded, shade,
)


def flagstones() -> Picture:
    bond = paved([(0, 0, 48, 48), (48, 0, 48, 32), (96, -16, 32, 48), (48, 32, 32, 48),
                  (80, 32, 48, 48), (0, 48, 48, 32), (96, 80, 32, 32), (0, 80, 32, 48),
                  (32, 80, 64, 48)], 1.3)
    slates = [(146, 141, 133), (139, 138, 135), (150, 142, 128), (142, 137, 128)]
    return masonry("flagstones", bond, slates, (80, 74, 66), edge=2, wear=0.85)


def cobbles() -> Picture:
    stones = [(152, 146, 136), (140, 140, 142), (162, 148, 126), (144, 134, 122)]
    return masonry("cobbles", scattered("cobbles", 6, 1.3), stones, (92, 82, 66), 5.5, 0.8)


def grass() -> Picture:
    random = seeded("grass")
    growth = 0.35 * fractal("turf", 3) - 0.7
    for _ in range(2400):
        x, y = random.integers(SIZE, size=2)
        lean, vigour = random.uniform(-0.7, 0.7), random.uniform(-0.9, 0.3)
        for step in range(random.integers(3, 7)):
            growth[(y - step) % SIZE, round(x + lean * step) % SIZE] = vigour + 0.32 * step
    return ramp(growth, {-1.6: (54, 94, 42), 0: (94, 142, 58), 1.9: (158, 188, 88)})


def carpet() -> Picture:
    across, down = abs(offset(X, 16, 32)), abs(offset(Y, 16, 32))
    lattice = abs(across + down - 16) < 1.5
    petals = np.hypot(np.maximum(across, down) - 3.6, np.minimum(across, down) * 1.4) < 2.4
    studs = (16 - across) + (16 - down) < 3.5
    pile = mix(mix((192, 60, 60), (156, 42, 50), lattice), (226, 174, 80), petals | studs)
    return shade(pile, 1 + 0.04 * noise("pile", 0.45) + 0.012 * noise("tread", 2.5))


def tiles() -> Picture:
    bond = coursed([(64, [0, 64])] * 2, 0.4)
    glaze = masonry("tiles", bond, [(188, 188, 184)], (132, 132, 130), edge=1, wear=0.3)
    return mix(glaze, (184, 184, 180), 0.45 - 0.2 * ease(bond.inset, 3, 0))


def beams() -> Picture:
    boards = timber("ceiling", 8, [(178, 134, 86), (166, 122, 78), (184, 142, 94)])
    oak = timber("beams", 2, [(136, 92, 56)]).transpose(1, 0, 2)
    from_beam = offset(Y, 32, 64)
    boards = shade(boards, 0.6 + 0.4 * ease(abs(from_beam), 9, 21))
    ceiling = mount(boards, oak, abs(from_beam) < 12)
    strap = (abs(from_beam) < 13) & (abs(offset(X + Y // 64 * 64, 32)) < 5)
    ceiling = mount(ceiling, wrought_iron("beams"), strap)
    return riveted(ceiling, offset(X, 32, 64), offset(from_beam, 6, 12), strap)


def lava() -> Picture:
    crust = scattered("lava", 4, 1.6, warp=2.2).inset
    heat = 1 - ease(crust + 1.1 * fractal("heat", 3), -5, 13) + 0.035 * noise("embers", 0.7)
    glow = {0: (122, 32, 22), 0.25: (206, 56, 18), 0.55: (250, 124, 22), 0.8: (255, 200, 58),
            1: (255, 246, 170)}
    return shade(ramp(heat, glow), relief(1.6 * ease(heat, 0.4, 0.1)))


def water() -> Picture:
    swell = fractal("swell", 5, 2.5)
    depths = ramp(swell, {-2.5: (48, 108, 164), 0: (62, 132, 184), 2.5: (88, 160, 202)})
    caustics = ease(scattered("caustics", 6, 1.2, warp=2.6).inset, 2.0, -0.9)
    return mix(depths, (186, 228, 240), caustics * (0.3 + 0.3 * ease(swell, -1, 1.5)))
