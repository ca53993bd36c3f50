import copy
import pickle

import gridcast
import numpy as np
import pytest
from gridcast import Streams, Things, Worlds


def pair(envs=3):
    things = Things(envs, 2)
    things.position = [[2.5, 4.5], [5.5, 4.5]]
    return things


def test_the_arrays_have_their_shapes_and_first_values():
    things = Things(5, 3)
    assert (things.position.shape, things.position.dtype, things.yaw.shape) == ((5, 3, 2), np.float64, (5, 3))
    assert things.visible.all()
    assert not things.solid.any()
    assert (things.radius == 0.25).all()
    assert (things.tint == 255).all()


def test_they_drive_look_shoot_and_touch(room):
    things = pair()
    things.label[:, 1] = 7
    things.solid = True
    assert room.shoot(things, [0, 1]).tolist() == [[1, -1]] * 3
    assert room.drive(things, [0], [[1], [9], [0]], 0, [[0], [0], [90]]).tolist() == [[False], [True], [False]]
    assert np.allclose(things.position[:, 0, 0], [3.5, 5, 2.5])
    assert things.touching([0]).tolist() == [[[False, False]], [[False, True]], [[False, False]]]
    assert room.shoot(things, 0).tolist() == [1, 1, -1]
    assert room.in_sight(things, 0, fov=90)[:, 1].tolist() == [True, True, False]
    planes = room.look(things, [0, 1], size=(33, 20), planes=("colour", "depth", "thing", "label"))
    assert planes["colour"].shape == (3, 2, 20, 33, 3)
    assert [planes[name][0, 0, 11, 16] for name in ("depth", "thing", "label")] == [2, 1, 7]
    assert (planes["thing"][:, 1] == -1).all()
    assert np.array_equal(planes["colour"][:, 1], room.render([[5.5, 4.5, 0]] * 3, (33, 20), 90))
    assert np.array_equal(room.look(things, 0, (33, 20), envs=[1, 2]), planes["colour"][1:, 0])


def test_each_row_has_its_own_eye_on_every_backend(room):
    things = pair()
    things.visible = False
    rows = {"fov": [40, 90, 120], "pitch": [-10, 0, 20], "eye": [0.2, 0.5, 0.8]}
    expected = [
        room.render([2.5, 4.5, 0], fov=fov, pitch=pitch, eye=eye)
        for fov, pitch, eye in zip(*rows.values(), strict=True)
    ]
    for backend in ("cpu", "gpu", "reference"):
        assert np.array_equal(room.look(things, 0, backend=backend, **rows), expected)


def test_a_view_that_is_kept_is_never_drawn_over(room):
    things = pair(200)
    first = room.look(things, [0])
    kept = first.copy()
    things.yaw += 90
    assert not np.array_equal(room.look(things, [0]), room.look(pair(200), [0]))
    assert np.array_equal(first, kept)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world, things: world.drive(things, [0, 1], np.ones((3, 3))), r"forward has shape \(3, 3\).*\(3, 2\)"),
        (lambda world, things: world.drive(things, [0, 1], np.ones(2)), r"forward has shape \(2,\)"),
        (
            lambda world, things: world.drive(things, [1], 1, 0, [[0], [0], [np.nan]]),
            "environment 2, thing 1: turn is NaN",
        ),
        (lambda world, things: world.drive(things, [2], 1), "which, row 0 is 2"),
        (lambda world, things: world.drive(things, 0, 1, envs=[2, 1]), "rising order"),
        (lambda world, things: world.look(things, 0, planes=["color"]), "planes"),
        (lambda world, things: world.place(things, 0, Streams(2)), "2 streams"),
        (lambda world, things: Worlds([world] * 2).shoot(things, 0), "2 worlds for 3 environments"),
        (lambda world, things: setattr(things, "position", np.ones((3, 3))), r"position has shape \(3, 3\)"),
        (
            lambda world, things: setattr(things, "texture", [[0, 0], [0, -1], [0, 0]]),
            "environment 1, thing 1: texture is -1",
        ),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(room, call, words):
    things = pair()
    before = pickle.dumps(things)
    with pytest.raises(ValueError, match=words):
        call(room, things)
    assert pickle.dumps(things) == before


def test_a_nan_in_the_state_is_named_by_every_call(room):
    things = pair()
    things.position[2, 1, 0] = np.nan
    for call in (room.drive, room.look, room.shoot, room.in_sight, room.underfoot, Things.touching):
        with pytest.raises(ValueError, match="environment 2, thing 1: position is NaN"):
            call(things, [0])
    with pytest.raises(AttributeError):
        things.postion = 0


def test_metres_and_radians(robot_room):
    things = Things(1, 2, metric=True)
    things.position = [[11.25, 22.25], [11.25, 23.25]]
    things.size = 0.4
    robot_room.drive(things, 0, 0.25, 0, np.pi / 2)
    assert np.allclose(things.position[0, 0], [11.25, 22.5])
    assert robot_room.shoot(things, 0) == 1
    assert np.allclose(robot_room.scan_among(things, 0, gridcast.Lidar.circle(2, 9)), [[0.5, 2]])
    assert np.allclose(robot_room.look(things, 0, (9, 9), eye=0.2, planes=["depth"])["depth"][0, 4, 4], 0.75)
    assert np.allclose(robot_room.routes(things, 0, [12.75, 22.5]), [[1.5], [-np.pi / 2]])


def test_noise_comes_from_each_environments_stream(room):
    lidar = gridcast.Lidar.circle(8, 20, noise=0.1)
    whole = room.scan_among(pair(), [0, 1], lidar, Streams(3, seed=4))
    assert np.array_equal(room.scan_among(pair(1), [0, 1], lidar, Streams(1, seed=6)), whole[2:])
    assert not np.array_equal(whole[0], whole[1])
    with pytest.raises(TypeError, match="Streams"):
        room.scan_among(pair(), 0, lidar)


def test_streams_draw_for_each_environment_alone():
    streams = Streams(4, seed=10)
    mask = np.array([True, False, True, False])
    assert streams.uniform(shape=3, envs=mask).shape == (2, 3)
    assert np.array_equal(streams.integers(2, 9, (5,))[3], Streams(1, seed=13).integers(2, 9, 5)[0])
    assert set(streams.integers(-1, 2, 200).flat) == {-1, 0, 1}
    draws = streams.normal(3, 2, 5000)
    assert np.allclose([draws.mean(), draws.std()], [3, 2], atol=0.05)
    mazes = streams.mazes(9)
    assert (mazes == 0).sum((1, 2)).tolist() == [2 * 16 - 1] * 4
    assert (streams.mazes(9, loops=500)[:, 1:-1, 1:-1].sum((1, 2)) == 9).all()


def test_layouts_cells_and_doors_change_in_one_world_alone(room):
    door = room.add_tile(shape="door", walls=0, axis="north-south")
    worlds = Worlds.copies(room, 3)
    things = pair()
    worlds.set_cells([[3, 4]] * 3, door, where=[True, True, False])
    assert worlds.shoot(things, 0).tolist() == [-1, -1, 1]
    assert worlds.facing(things, 0, reach=1.5).tolist() == [[3, 4, 0], [3, 4, 0], [-1, -1, -1]]
    worlds.open_doors(things, 0, where=[True, False, True], reach=1.5)
    worlds.advance(1.5)
    assert worlds.shoot(things, 0).tolist() == [1, -1, 1]
    mazes = Streams(3, seed=0).mazes(9, envs=[1])
    worlds.set_layouts(mazes, [1])
    assert np.array_equal(worlds[1].cells, mazes[0])
    assert np.array_equal(worlds[2].cells, room.cells)
    assert worlds.underfoot(things, 0).tolist() == [0, mazes[0, 4, 2], 0]
    before = copy.deepcopy(worlds)
    with pytest.raises(ValueError, match="world 2: tile 99"):
        worlds.set_cells([[1, 1]] * 3, [1, 1, 99])
    with pytest.raises(ValueError, match="world 0: it is 9x9"):
        worlds.set_layouts(np.zeros((3, 5, 5), bool))
    assert [world.to_bytes() for world in worlds] == [world.to_bytes() for world in before]
    with pytest.raises(ValueError, match="twice"):
        Worlds([room] * 3).advance(1)


def test_a_pickle_holds_every_array(random):
    things = Things(2, 3, metric=True)
    things.yaw = random.random((2, 3))
    things.lamp_colour[1, 2] = 9
    twin = pickle.loads(pickle.dumps(things))
    assert twin.metric
    assert np.array_equal(twin._words, things._words)
