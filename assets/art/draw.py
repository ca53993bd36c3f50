"""Draws every built-in picture into assets/textures: `python3 assets/art/draw.py`.

Needs numpy, Pillow and pyoxipng. Each file is named after the function that paints it; give names to
draw only those. A released picture must keep its pixels.
"""

import sys
from collections.abc import Callable
from pathlib import Path

sys.dont_write_bytecode = True  # Set before the imports below, to keep caches out of the assets.

import floors
import guard
import oxipng
import skies
import sprites
import town
import trinkets
import walls
import windows
from paint import Picture, to_image

Painter = Callable[[], Picture]

OUTPUT = Path(__file__).resolve().parent.parent / "textures"
SURFACES: list[Painter] = [
    walls.brick, walls.stone, walls.mossy, walls.cracked, walls.banner, walls.marble, walls.metal,
    walls.planks, walls.plaster, walls.door, walls.jamb, walls.missing,
    floors.flagstones, floors.cobbles, floors.grass, floors.carpet, floors.tiles, floors.beams,
    floors.lava, floors.water,
    windows.glass, windows.grate, windows.stained_glass,
    town.timbered, town.casement, town.shopfront, town.cornice, town.roof_tiles, town.gates,
    town.ripples, town.lit_window,
]
SPRITES: list[Painter] = [
    sprites.barrel, sprites.tree, sprites.key, sprites.grenade, sprites.chandelier, sprites.torch,
    sprites.explosion, guard.guard, guard.sentry,
    trinkets.scorch, trinkets.compass, trinkets.clock, trinkets.inn_sign, trinkets.street_lamp,
    trinkets.heart, trinkets.blunderbuss,
]
SKIES: list[Painter] = [skies.day, skies.dusk, skies.twilight]


def main() -> None:
    OUTPUT.mkdir(exist_ok=True)
    # Skies keep every colour: a palette would band their gradients.
    for painters, colours in ((SURFACES, 80), (SPRITES, 128), (SKIES, None)):
        for painter in painters:
            path = OUTPUT / f"{painter.__name__.replace('_', '-')}.png"
            if path.stem in sys.argv[1:] or not sys.argv[1:]:
                to_image(painter(), colours).save(path)
                oxipng.optimize(path, level=4)


if __name__ == "__main__":
    main()
