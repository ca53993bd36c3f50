import copy
import pickle
import subprocess
import sys

import gridcast
import numpy as np
import pytest

EYE = (1.5, 4.5, 0)


def test_maps_load_with_the_flags_options(tmp_path):
    path = tmp_path / "map.txt"
    path.write_text("#####\n#P.o#\n#####\n")
    with pytest.warns(gridcast.MapWarning, match="map.txt"):
        world = gridcast.load(path)
    assert (world.size, world.start[:2], world.solid.sum(), world.resolution) == ((5, 3), (1.5, 1.5), 12, None)
    assert gridcast.load(str(path), wall_symbols="#o").solid.sum() == 13


def test_a_ros_map_has_its_frame(tmp_path):
    (tmp_path / "map.pgm").write_text("P2\n3 2\n255\n0 205 254\n254 254 0\n")
    (tmp_path / "map.yaml").write_text(
        "image: map.pgm\nresolution: 0.1\norigin: [1, 2, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\nnegate: 0\n"
    )
    world = gridcast.load(tmp_path / "map.yaml")
    assert (world.resolution, world.origin, world.solid.sum()) == (0.1, (1, 2, 0), 2)
    assert gridcast.load(tmp_path / "map.yaml", unknown_solid=True).solid.sum() == 3


def test_faults_in_files_are_pythons_own_exceptions(tmp_path, room):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.txt"):
        gridcast.load(tmp_path / "nowhere.txt")
    with pytest.raises(FileNotFoundError):
        room.save(tmp_path / "nowhere" / "level.toml")
    (tmp_path / "bad.toml").write_text("version = 1\ngrid = '''")
    with pytest.raises(ValueError, match=r"bad\.toml: line 2"):
        gridcast.load(tmp_path / "bad.toml")
    with pytest.raises(ValueError, match="not a whole world"):
        gridcast.World.from_bytes(b"nonsense")


def test_an_array_looks_like_the_same_text(tmp_path, room):
    (tmp_path / "room.txt").write_text("\n".join("".join(".#"[wall] for wall in row) for row in room.solid.tolist()))
    assert np.array_equal(room.render(EYE), gridcast.load(tmp_path / "room.txt").render(EYE))


def edit(world):
    """Yields after each kind of edit."""
    red = world.add_texture(np.full((4, 4, 3), (255, 0, 0), np.uint8))
    wall = world.add_tile(shape="block", walls=red, name="red")
    yield world.set_cells([[6, 3], [6, 5]], wall)
    yield world.edit_tile(wall, walls=(0, 0, 0, world.add_texture("brick")))
    yield world.set_cells([6, 4], world.add_tile(shape="door", axis="north-south", walls=red))
    yield world.set_door((6, 4), 0.25)
    assert world.activate((6, 4), "west")
    yield world.advance(0.25)
    gone = world.add_sprite(red, (3, 4.5))
    yield
    barrel = world.add_sprite(world.add_texture("barrel"), np.array([4, 4.2]), size=(0.5, 0.5))
    yield world.remove_sprite(gone)
    yield world.edit_sprite(barrel, position=(3, 4.6), name="oil")
    yield world.edit_atmosphere(ambient=(40, 40, 40))
    dark = world.add_light((2, 2), 6)
    yield
    lamp = world.add_light((4, 5), 5, colour=(0, 255, 0))
    yield world.remove_light(dark)
    yield world.edit_light(lamp, intensity=2)


def test_every_edit_shows_and_survives_saving(tmp_path, room):
    pictures = [room.render(EYE).tobytes(), *(room.render(EYE).tobytes() for _ in edit(room))]
    assert len(set(pictures)) == len(pictures)
    assert room.door((6, 4)) == 0.625
    assert (room.sprites[1]["name"], room.lights[1]["colour"]) == ("oil", (0, 255, 0))
    assert room.tiles[room.cells[4, 6]].items() >= {"shape": "door", "axis": "north-south"}.items()
    assert room.texture(room.tiles[room.cells[4, 6]]["walls"][0])[0, 0].tolist() == [255, 0, 0, 255]
    room.save(tmp_path / "level.toml")
    assert gridcast.load(tmp_path / "level.toml").render(EYE).tobytes() == pictures[-1]
    again = pickle.loads(pickle.dumps(room))
    assert again.render(EYE).tobytes() == pictures[-1]
    assert (again.sprites, again.lights, again.tiles) == (room.sprites, room.lights, room.tiles)


def test_the_typed_fields_are_the_real_ones(castle):
    pairs = [
        (gridcast.TileFields, castle.tiles[0]),
        (gridcast.SpriteFields, castle.sprites[0]),
        (gridcast.LightFields, castle.lights[0]),
        (gridcast.AtmosphereFields, castle.atmosphere),
    ]
    for typed, real in pairs:
        assert typed.__optional_keys__ == real.keys()
    twin = castle.add_tile(**castle.tiles[3])
    assert castle.tiles[twin] == castle.tiles[3]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda world: world.set_cells([[1, 1], [9, 1]], 1), ValueError, "cells, row 1"),
        (lambda world: world.set_cells([[1, 1], [2, 1]], [1, 99]), ValueError, "tile, row 1 is 99"),
        (lambda world: world.add_tile(colour=3), TypeError, 'no field "colour"'),
        (lambda world: world.add_tile(walls="brick"), TypeError, "walls"),
        (lambda world: world.add_tile(floor=-1), ValueError, "floor"),
        (lambda world: world.edit_tile(1, shape="round"), ValueError, 'shape is "round"'),
        (lambda world: world.edit_tile(1, floor_height=2), ValueError, "below the ceiling"),
        (lambda world: world.edit_sprite(0, yaw=1), ValueError, "sprite 0 is not in this world"),
        (lambda world: world.add_light((1, 1), 99), ValueError, "radius is 99"),
        (lambda world: world.add_texture("velvet"), ValueError, "brick"),
        (lambda world: world.add_texture("velvet.png"), FileNotFoundError, "velvet.png"),
        (lambda world: world.add_texture(np.ones((2, 2, 3))), TypeError, "uint8"),
        (lambda world: world.set_door((1, 1), 1), ValueError, "no door"),
        (lambda world: world.cells.__setitem__((1, 1), 1), ValueError, "read-only"),
    ],
)
def test_a_refused_edit_changes_nothing(room, call, error, words):
    before = room.to_bytes()
    with pytest.raises(error, match=words):
        call(room)
    assert room.to_bytes() == before


@pytest.mark.parametrize("duplicate", [gridcast.World.copy, copy.copy, copy.deepcopy])
def test_copies_are_edited_apart(room, duplicate):
    other = duplicate(room)
    other.set_cells([2, 3], 1)
    assert (other.solid[3, 2], room.solid[3, 2]) == (True, False)


def test_a_world_like_another_takes_its_tiles(castle):
    part = gridcast.World.from_array(castle.cells[2:9, 3:7], like=castle)
    assert np.array_equal(part.solid, castle.solid[2:9, 3:7])
    assert (part.tiles, part.atmosphere, part.sprites) == (castle.tiles, castle.atmosphere, {})


def test_the_picture_from_above(room):
    picture = room.top_down(poses=[2.5, 6.5, 0], discs=[6, 2, 1], scale=10)
    assert picture.shape == (90, 90, 3)
    assert len({tuple(picture[y, x]) for x, y in [(5, 5), (45, 45), (25, 65), (60, 20)]}) == 4
    assert room._repr_png_().startswith(b"\x89PNG")


MEMORY = """
import pickle, resource, numpy as np, gridcast
def kilobytes():
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() / 1000
cells = np.random.default_rng(0).random((2000, 15, 15)) < 0.3
def use(worlds):
    worlds.render(np.full((len(worlds), 3), 7.5), (8, 8))
    worlds.scan(gridcast.Lidar.circle(8), np.full((len(worlds), 3), 7.5))
    return worlds
data = pickle.dumps(use(gridcast.Worlds.from_array(cells[:500])))
before = kilobytes()
kept = [use(gridcast.Worlds.from_array(cells)), use(pickle.loads(data))]
print((kilobytes() - before) / 2500)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_small_world_takes_under_16_kilobytes_even_after_pickling():
    assert 0.5 < float(subprocess.check_output([sys.executable, "-c", MEMORY])) < 16


def test_pickled_worlds_hold_their_art_once(room, random):
    room.edit_tile(1, walls=room.add_texture(random.integers(0, 255, (64, 64, 3), np.uint8)))
    worlds = gridcast.Worlds.from_array(random.integers(0, 2, (50, 9, 9)), like=room)
    pickled = pickle.dumps(worlds)
    assert len(pickled) < 5 * len(room.to_bytes())
    assert [world.to_bytes() for world in pickle.loads(pickled)] == [world.to_bytes() for world in worlds]


def test_a_level_is_never_saved_under_another_formats_name(room, tmp_path):
    with pytest.raises(ValueError, match=r"\.toml"):
        room.save(tmp_path / "room.png")
    assert list(tmp_path.iterdir()) == []
