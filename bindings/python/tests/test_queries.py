import pickle

import gridcast
import numpy as np
import pytest


def poses_in(world, random, count):
    return random.random((count, 3)) * (*world.size, 360)


def test_views_in_each_layout(castle):
    rgb = castle.render([castle.start], (40, 30), 70)
    assert (rgb.shape, rgb.dtype) == ((1, 30, 40, 3), np.uint8)
    assert len(np.unique(rgb.reshape(-1, 3), axis=0)) > 200

    def draw(layout):
        return castle.render([castle.start], (40, 30), 70, layout=layout)

    assert np.array_equal(draw("rgba"), np.pad(rgb, [(0, 0)] * 3 + [(0, 1)], constant_values=255))
    assert np.array_equal(draw("channels-first"), rgb.transpose(0, 3, 1, 2))
    assert np.array_equal(draw("grey"), (rgb @ np.array([77, 150, 29]) + 128) // 256)


def test_depth_and_ids(robot_room):
    sprite = robot_room.add_sprite(0, (5.5, 2.5))
    colour, depth, ids = robot_room.views([[1.5, 2.5, 0], [1.5, 2.5, 90]], (33, 21))
    assert np.array_equal(colour, robot_room.render([[1.5, 2.5, 0], [1.5, 2.5, 90]], (33, 21)))
    assert depth[:, 10, 16].tolist() == [4, 5.5]
    assert ids[:, 10, 16].tolist() == [2**31 + sprite, 1 + robot_room.cells[0, 0]]
    in_metres = robot_room.views(robot_room.to_metric([1.5, 2.5, 90]), (33, 21), metric=True)
    assert np.array_equal(in_metres.colour, colour[1])
    assert np.array_equal(in_metres.depth, depth[1] / 2)


def test_rays(robot_room):
    hits = robot_room.cast([[2.5, 2, 1, 0], [2.5, 2, 0, -3], [-1, -1, -1, 0], [0.5, 0.5, 1, 1]])
    assert hits.hit.tolist() == [True, True, False, True]
    assert hits.cell.tolist() == [[8, 2], [2, 0], [-1, -1], [0, 0]]
    assert hits.face.tolist() == ["west", "south", "", "inside"]
    assert hits.distance.tolist() == [5.5, 1, np.inf, 0]
    assert hits.point[:2].tolist() == [[8, 2], [2.5, 1]]
    north = robot_room.cast([11.25, 23.5, 0, 1], metric=True)
    assert (north.face, north.distance, north.point.tolist()) == ("south", 0.5, [11.25, 24])
    assert not robot_room.cast([11.25, 23.5, 0, 1], 0.4, metric=True).hit


def test_sight_is_indexed_by_dy_then_dx():
    cells = np.zeros((6, 6))
    cells[0, 1] = 1
    seen = gridcast.World.from_array(cells).sight([[0, 0]], 4)
    assert (seen.shape, seen.dtype) == ((1, 9, 9), np.bool_)
    assert (seen[0, 4 + 2, 4 + 3], seen[0, 4 + 2, 4 + 2], seen[0, 4 + 3, 4 + 2]) == (False, True, True)
    assert not seen[0, :4].any()
    cone = gridcast.World.from_array(cells).sight([[3, 3], [3, 3]], 2, yaw=[0, 90], spread=10)
    assert np.argwhere(cone).tolist() == [[0, 2, 2], [0, 2, 3], [0, 2, 4], [1, 2, 2], [1, 3, 2], [1, 4, 2]]


def test_a_blast_pays_for_a_wall_and_destroys_it(room):
    room.set_cells([5, 4], room.add_tile(shape="block", resistance=3))
    force, destroyed = room.blast([4, 4], 2, 10)
    assert force[2].tolist() == [10, 10, 10, 10, 7]
    assert np.argwhere(destroyed).tolist() == [[2, 3]]
    assert room.blast([4, 4], 1, 10, "linear").force[1].tolist() == [5, 10, 5]
    assert room.blast([4, 4], 1, 10, [1, 0]).force[1].tolist() == [5, 10, 5]
    room.destroy(np.argwhere(destroyed)[:, ::-1] - 2 + (4, 4))
    assert not room.solid[4, 5]


def test_lidar_angles_mount_miss_and_metres(robot_room):
    assert robot_room.scan(gridcast.Lidar([180, 0, -90], 5), [2, 3, 0]).tolist() == [1, np.inf, 2]
    assert robot_room.scan(gridcast.Lidar.fan(3, 180, 5.5, miss=-1), [2, 3, 0]).tolist() == [2, -1, 5]
    circle = gridcast.Lidar.circle(4, mount=(0.5, 0.25, 0))
    assert robot_room.scan(circle, [2, 3, 0]).tolist() == [5.5, 4.75, 1.5, 2.25]
    assert robot_room.to_metric([2, 3, 90]).tolist() == [11, 23, -np.pi / 2]
    assert robot_room.from_metric([[11, 23, np.pi]]).tolist() == [[2, 3, -180]]
    assert robot_room.scan(circle, [11, 23, 0], metric=True).tolist() == [2.5, 0.75, 1, 2.75]
    with pytest.warns(UserWarning, match="look like degrees"):
        robot_room.scan(gridcast.Lidar.fan(3, 270), [11, 23, 0], metric=True)


def test_robots_see_each_other_but_not_themselves(room):
    robots = np.array([[2, 4, 0], [6, 4, 180]])
    ahead = gridcast.Lidar([0])
    assert room.scan(ahead, robots, [[2, 4, 0.5], [6, 4, 1]]).tolist() == [[3], [3.5]]
    assert room.scan(ahead, robots, boxes=np.column_stack([robots, [[2, 1], [1, 3]]])).tolist() == [[3.5], [3]]
    assert room.scan(ahead, robots, [[[4, 4, 1]], [[4, 4, 0]]]).tolist() == [[1], [5]]
    assert room.scan(ahead, robots, []).tolist() == [[6], [5]]


def test_noise_is_seeded_and_does_not_depend_on_how_a_batch_is_cut(room, random):
    lidar = pickle.loads(pickle.dumps(gridcast.Lidar.circle(2000, noise=0.1, dropout=0.1)))
    poses = poses_in(room, random, 1500)
    whole = room.scan(lidar, poses, seed=5)
    assert np.array_equal(whole[700:], room.scan(lidar, poses[700:], seed=5, first_row=700))
    assert not np.array_equal(whole[:3], room.scan(lidar, poses[:3], seed=6))
    assert not np.array_equal(room.scan(lidar, poses[:3]), room.scan(lidar, poses[:3]))


def test_the_true_pose_is_the_likeliest_and_a_bad_particle_spoils_only_itself(robot_room):
    lidar = gridcast.Lidar(np.linspace(-2, 2, 30), 8)
    particles = np.array([[11, 23, 0.3], [11.2, 23, 0.3], [np.nan, 0, 0], [11, 23, 0.6], [1e12, 0, 0]])
    ranges = robot_room.scan(lidar, particles, metric=True, lenient=True)
    assert np.isnan(ranges).all(axis=1).tolist() == [False, False, True, False, True]
    model = gridcast.BeamModel(0.1, hit=1, short=0, miss=0, random=0)
    scores = robot_room.log_likelihood(lidar, particles, ranges[0], model, metric=True, lenient=True)
    errors = (ranges.astype(float) - ranges[0]) / 0.1
    expected = (-(errors**2) / 2 - np.log(0.1 * np.sqrt(2 * np.pi))).sum(axis=1)
    assert scores == pytest.approx(np.nan_to_num(expected, nan=-np.inf))


def everything(world, poses, backend):
    lidar = gridcast.Lidar([5, -170, 33.3, 90, 12], 9, noise=0.1)
    cells = np.floor(poses[:, :2])
    return [
        *world.views(poses, (37, 23), backend=backend),
        world.render(poses, (37, 23), backend=backend, layout="grey", pitch=10),
        world.scan(lidar, poses, poses[:5] / [1, 1, 360], seed=1, backend=backend),
        world.log_likelihood(lidar, poses, [1, 2, 3, 4, 5], gridcast.BeamModel(1), backend=backend),
        *world.cast(np.column_stack([poses[:, :2], poses[:, 1:] - 9]), backend=backend),
        world.sight(cells, 6, backend=backend),
        *world.blast(cells, 5, 9, "linear", backend=backend),
    ]


@pytest.mark.parametrize("backend", ["auto", "cpu", "gpu"])
def test_every_backend_gives_the_same_bytes(castle, random, backend):
    poses = poses_in(castle, random, 50)
    for found, expected in zip(everything(castle, poses, backend), everything(castle, poses, "reference"), strict=True):
        assert found.tobytes() == expected.tobytes()


def test_the_gpu_backend_is_an_adapter():
    assert gridcast.describe("gpu").startswith(gridcast.adapters()[0].name)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_many_worlds_in_one_call_equal_each_alone(random, backend):
    worlds = gridcast.Worlds.from_array(random.random((40, 9, 12)) < 0.2)
    worlds[3] = gridcast.builtin_level()
    worlds[5].add_sprite(0, (4, 4))
    index = random.integers(40, size=120)
    poses = poses_in(worlds[0], random, 120)
    lidar = gridcast.Lidar.circle(21)
    calls = [
        lambda world, poses, **more: world.render(poses, (20, 12), backend=backend, **more),
        lambda world, poses, **more: world.scan(lidar, poses, backend=backend, **more),
        lambda world, poses, **more: world.move(poses[..., :2], poses[..., 1::-1] / 3, **more),
    ]
    for call in calls:
        alone = [call(worlds[number], pose) for number, pose in zip(index, poses, strict=True)]
        assert np.array_equal(call(worlds, poses, index=index), alone)
        assert np.array_equal(call(worlds, poses), call(worlds, poses, index=np.arange(120) // 3))
        with pytest.raises(ValueError, match="119 rows cannot be shared equally among 40 worlds"):
            call(worlds, poses[1:])


def test_a_move_slides_along_a_wall(room):
    assert room.move([[2, 2]], [[-3, 1]], 0.25) == pytest.approx(np.array([[1.25, 3]]))


@pytest.mark.parametrize("miss", [0, -1, -np.inf, 99])
def test_a_likelihood_knows_its_lidars_own_misses(room, miss):
    def score(lidar):
        ranges = room.scan(lidar, [2.5, 2.5, 0])
        return room.log_likelihood(lidar, [2.5, 2.5, 0], ranges, gridcast.BeamModel(0.1))

    assert score(gridcast.Lidar.circle(16, 3, miss=miss)) == score(gridcast.Lidar.circle(16, 3))


def test_angles_in_the_wrong_unit_get_a_warning(robot_room):
    with pytest.warns(UserWarning, match="look like radians"):
        robot_room.scan(gridcast.Lidar(np.linspace(-2.35, 2.35, 5)), [2, 2, 0])
    with pytest.warns(UserWarning, match="look like degrees"):
        robot_room.scan(gridcast.Lidar([0], mount=(0, 0, 90)), [12, 22, 0], metric=True)


def test_a_far_off_pose_is_named_briefly_and_with_its_unit(robot_room):
    with pytest.raises(ValueError, match=r"row 0: in the map's cells: x is 2e300, but"):
        robot_room.scan(gridcast.Lidar([0]), [1e300, 0, 0], metric=True)


def test_owners_say_which_obstacles_a_robot_does_not_see(room):
    lidar, poses = gridcast.Lidar([0]), [[3, 3, 0], [3, 6, 0]]
    discs = [[3.1, 3, 0.5], [3, 6, 0.5]]
    assert room.scan(lidar, poses, discs).ravel().tolist() == [0, 5]
    assert room.scan(lidar, poses, discs, disc_owners=[0, -1]).ravel().tolist() == [5, 0]
    boxes = [[[3.2, 3, 0, 1, 1]], [[3.2, 6, 0, 1, 1]]]
    assert room.scan(lidar, poses, boxes=boxes, box_owners=[0]).ravel().tolist() == [5, 5]
    scores = room.log_likelihood(lidar, poses, [5], gridcast.BeamModel(0.1), boxes=boxes, box_owners=[[0], [-1]])
    assert scores[0] > scores[1]
    for owners, words in [([0, 2], "is 2, but each set has only 2"), ([0, 0.5], "row 1 is 0.5"), ([0] * 3, "shape")]:
        with pytest.raises(ValueError, match=words):
            room.scan(lidar, poses, discs, disc_owners=owners)


@pytest.mark.parametrize("sets", [1, 2, 6])
def test_a_part_of_a_batch_keeps_its_owners(room, random, sets):
    lidar, poses = gridcast.Lidar.circle(8), random.uniform(3, 6, (6, 3))
    discs = np.column_stack([poses[:, :2] + 0.05, [0.2] * 6]).reshape(sets, -1, 3)
    whole = gridcast._obstacles.read_discs(discs, np.arange(6 // sets))
    expected = room.scan(lidar, poses, whole.sets, disc_owners=whole.owners)
    part = whole.of_rows(np.arange(2, 5), 6)
    assert expected.min() > 0
    assert np.array_equal(room.scan(lidar, poses[2:5], part.sets, disc_owners=part.owners), expected[2:5])
