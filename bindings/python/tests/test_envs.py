import copy
import hashlib
import pickle

import gridcast
import gymnasium
import numpy as np
import pytest
from gridcast.envs import Env
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import SyncVectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers.vector import RecordEpisodeStatistics

TASKS = ["Maze", "Memory", "KeyDoor", "PointNav"]


def make(task, **settings):
    return gymnasium.make(f"gridcast:gridcast/{task}-v0", **settings).unwrapped


def make_vec(task, count, **settings):
    return gymnasium.make_vec(f"gridcast:gridcast/{task}-v0", count, **settings)


def play(envs, steps):
    return [envs.step(envs.expert_actions()) for _ in range(steps)]


@pytest.mark.parametrize("task", TASKS)
def test_gymnasiums_checks(task):
    check_env(make(task, render_mode="rgb_array"))
    envs = make_vec(task, 3, render_mode="rgb_array")
    assert envs.observation_space == batch_space(envs.single_observation_space, 3)
    assert envs.reset(seed=0)[0] in envs.observation_space
    assert envs.step(envs.action_space.sample())[0] in envs.observation_space
    assert envs.observation_space.sample() in envs.observation_space
    assert [frame.ndim for frame in envs.render()] == [3] * 3


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_the_vector_form_equals_gymnasiums_own_vector_of_single_ones(task, backend):
    native = make_vec(task, 4, max_steps=30, backend=backend)
    singles = SyncVectorEnv([lambda: make(task, max_steps=30, backend="reference")] * 4)
    assert data_equivalence(native.reset(seed=7), singles.reset(seed=7), exact=True)
    for _ in range(70):
        actions = native.expert_actions()
        assert data_equivalence(native.step(actions), singles.step(actions), exact=True)


@pytest.mark.parametrize(
    ("task", "digest"),
    [
        ("Maze", "5a15ac4179720344"),
        ("Memory", "afd24a59f6749969"),
        ("KeyDoor", "31d9950f8f8fda86"),
        ("PointNav", "ba7b2a1efc5fa1ac"),
    ],
)
def test_a_seed_gives_the_same_trajectory_in_every_release(task, digest):
    envs = make_vec(task, 4)
    envs.reset(seed=0)
    steps = b"".join(step[0].tobytes() + step[1].tobytes() for step in play(envs, 400))
    assert hashlib.sha256(steps).hexdigest()[:16] == digest


@pytest.mark.parametrize("task", TASKS)
def test_the_expert_earns_its_reward_through_gymnasiums_wrappers(task):
    envs = RecordEpisodeStatistics(make_vec(task, 8, **({} if task == "PointNav" else {"size": 9})), 10**4)
    envs.reset(seed=1)
    for _ in range(700):
        envs.step(envs.unwrapped.expert_actions())
    assert len(envs.return_queue) >= 8
    assert np.median(envs.return_queue) >= 1


@pytest.mark.parametrize("task", TASKS)
def test_states_and_pickles_carry_on_alike(task):
    envs = make_vec(task, 3, max_steps=60)
    envs.reset(seed=2)
    observations, *_, info = play(envs, 50)[-1]
    state = envs.get_state()
    copies = [pickle.loads(pickle.dumps(envs)), copy.deepcopy(envs)]
    expected = play(envs, 30)
    assert data_equivalence(envs.set_state(state), (observations, info), exact=True)
    for other in [envs, *copies]:
        assert data_equivalence(play(other, 30), expected, exact=True)
    single = pickle.loads(pickle.dumps(make(task, max_steps=60)))
    assert np.array_equal(single.set_state(state[2])[0], observations[2])
    assert np.array_equal(envs.set_state(single.get_state())[0], observations[[2, 2, 2]])


def test_levels_starts_and_masks():
    envs = make_vec("Maze", 50, levels=range(10, 13))
    assert set(envs.reset(seed=0)[1]["level"]) == {10, 11, 12}
    info = envs.reset(options={"level": 2**40, "start": np.arange(50) % 25})[1]
    assert (info["level"] == 2**40).all()
    assert np.array_equal(info["pose"][:25], info["pose"][25:])
    assert len(np.unique(info["pose"], axis=0)) > 20
    assert np.array_equal(envs.world(0).cells, envs.world(1).cells)
    mask = np.arange(50) < 5
    assert np.array_equal(envs.reset(options={"reset_mask": mask})[1]["level"] != 2**40, mask)
    assert not np.array_equal(make_vec("Maze", 4).reset()[1]["level"], make_vec("Maze", 4).reset()[1]["level"])


def test_layouts_and_the_bar():
    shapes = {"rgb": (16, 24, 3), "grey": (16, 24, 1), "channels-first": (3, 16, 24), "rgba": (16, 24, 4)}
    views = {layout: make("Memory", view=(24, 16), layout=layout).reset(seed=3)[0] for layout in shapes}
    assert {layout: view.shape for layout, view in views.items()} == shapes
    assert np.array_equal(views["channels-first"].transpose(1, 2, 0), views["rgb"])
    assert (views["rgb"][-1] == views["rgb"][-1, 0]).all()


def test_observations_that_are_kept_are_never_written_over():
    envs = make_vec("Maze", 100)
    envs.reset(seed=0)
    turns = np.ones(100, int)
    kept = []
    addresses = set()
    for step in range(30):
        observations = envs.step(turns)[0]
        addresses.add(observations.ctypes.data)
        if step % 10 == 0:
            kept.append((observations[7, ::2], observations[7, ::2].copy()))
    assert all(np.array_equal(view, original) for view, original in kept)
    assert len(addresses) <= 6


def test_a_robots_map_is_driven_in_metres(tmp_path):
    cells = np.pad(np.zeros((98, 158)), 1, constant_values=1)
    gridcast.World.from_array(cells, resolution=0.05, origin=(100, 200, 0)).save(tmp_path / "hall.toml")
    lidar = gridcast.Lidar([0, np.pi / 2], 20)
    env = make("PointNav", map=tmp_path / "hall.toml", lidar=lidar, people=0)
    observation, info = env.reset(seed=0)
    assert observation[:2] * 20 == pytest.approx(env.world().scan(lidar, info["pose"], metric=True))
    way = info["goal"] - info["pose"][:2]
    bearing = np.arctan2(way[1], way[0]) - info["pose"][2]
    assert observation[2:] == pytest.approx([np.hypot(*way) / 10, np.cos(bearing), np.sin(bearing)], abs=1e-6)
    assert np.hypot(*way) - 1e-6 <= info["distance"] <= 1.09 * np.hypot(*way)
    turned = env.step([0, 1])[-1]["pose"][2] - info["pose"][2]
    assert turned % (2 * np.pi) == pytest.approx(np.pi / 8)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: make("Maze", size=33), ValueError, "from 9 to 31"),
        (lambda: make("Maze", keys=2), TypeError, "Maze has no setting 'keys'"),
        (lambda: make("Maze", levels=range(0, 9, 2)), ValueError, "levels"),
        (lambda: make("Maze", map="nowhere.txt"), FileNotFoundError, "nowhere"),
        (lambda: make("Maze").reset(options={"layout": 1}), ValueError, "options has 'layout'"),
        (lambda: make("Maze").step(4), ValueError, "must be a whole number from 0 to 3"),
        (lambda: make_vec("Maze", 3).step([0, 1.5, 0]), ValueError, "actions, row 1"),
        (lambda: make_vec("Maze", 3).step([0, 1]), ValueError, r"actions has shape \(2,\)"),
        (lambda: make_vec("PointNav", 2).step([[0, 0], [np.nan, 0]]), ValueError, "actions, row 1"),
        (lambda: make("Maze").set_state(make("KeyDoor").get_state()), ValueError, "not from an environment"),
        (lambda: make("Maze").set_state([1, 2]), ValueError, "state"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("settings", [{"levels": [7, 1000]}, {"levels": (7, 1000)}, {"size": range(9, 11)}])
def test_settings_that_could_be_read_two_ways_are_refused(settings):
    with pytest.raises(ValueError, match=f"{next(iter(settings))} is .*, but must be a"):
        make_vec("Maze", 1, **settings)


def test_a_level_that_a_float_would_round_past_the_last_is_refused():
    with pytest.raises(ValueError, match="level"):
        make_vec("Maze", 1).reset(options={"level": 2.0**63})


def test_a_maze_on_a_robots_map_is_in_metres_and_fits_its_corridors():
    corridor = np.pad(np.zeros((14, 200)), 1, constant_values=1)
    envs = make_vec("Maze", 4, map=gridcast.World.from_array(corridor, resolution=0.05, origin=(100, 200, 0)))
    info = envs.reset(seed=0)[1]
    assert (np.abs(info["pose"][:, :2] - (105, 200.4)) < (5, 0.3)).all()
    assert (info["distance"] < 10).all()
    assert sum(envs.step(envs.expert_actions())[1].sum() for _ in range(100)) >= 4


@pytest.mark.parametrize("limit", [-1, 7, 9, 31, 200])
def test_make_and_make_vec_agree_on_max_episode_steps(limit):
    settings = {"size": 9, "max_steps": 60, "max_episode_steps": limit}
    single, vector = gymnasium.make("gridcast/Maze-v0", **settings), make_vec("Maze", 1, **settings)
    for seed in range(12):
        single.reset(seed=seed)
        vector.reset(seed=seed)
        ends = (False, False)
        while not any(ends):
            action = single.unwrapped.expert_action()
            ends = single.step(action)[2:4]
            assert np.ravel(vector.step([action])[2:4]).tolist() == list(ends)


def test_max_episode_steps_never_lengthens_an_episode():
    envs = make_vec("PointNav", 1, people=0, max_episode_steps=1000)
    envs.reset(seed=0)
    assert [envs.step([[0, 0]])[3].item() for _ in range(300)] == [False] * 299 + [True]


def test_a_spec_goes_to_json_and_back(room, tmp_path):
    room.save(tmp_path / "room.toml")
    for task, settings in [
        ("Maze", {"levels": range(5, 9), "size": (9, np.int64(11)), "view": np.array([16, 8])}),
        ("Maze", {"map": tmp_path / "room.toml"}),
        ("PointNav", {"map": room, "lidar": gridcast.Lidar.circle(12, 5, noise=0.1)}),
        ("PointNav", {"lidar": gridcast.Lidar([-20, 50], mount=(0.1, 0, 0), miss=-1)}),
    ]:
        for maker in (gymnasium.make, gymnasium.make_vec):
            env = maker(f"gridcast/{task}-v0", **settings)
            again = maker(gymnasium.envs.registration.EnvSpec.from_json(env.spec.to_json()))
            assert data_equivalence(env.reset(seed=3), again.reset(seed=3), exact=True)


def test_a_view_that_overflows_warns(room):
    for number in range(1100):
        room.add_sprite(0, (4.5, 4.5 + number / 1e4), size=(2, 1))
    envs = make_vec("Maze", 16, map=room)
    with pytest.warns(UserWarning, match="limit of sprites"):
        envs.reset(seed=0)


def test_frame_skip_repeats_an_action():
    skipping, plain = (Env("Memory", size=9, frame_skip=skip, max_steps=300) for skip in (3, 1))
    for env in (skipping, plain):
        env.reset(seed=1)
    for _ in range(100):
        action = plain.expert_action()
        steps = [plain.step(action) for _ in range(3)]
        observation, reward, _, truncated, info = skipping.step(action)
        assert np.array_equal(observation, steps[-1][0])
        assert (reward, info["collided"]) == (
            sum(step[1] for step in steps),
            any(step[4]["collided"] for step in steps),
        )
    assert truncated


def test_sidesteps_doing_nothing_and_continuous_actions():
    discrete = Env("Maze", sidestep=True, idle=True)
    continuous = Env("Maze", sidestep=True, continuous=True)
    assert (discrete.action_space.n, continuous.action_space.shape) == (7, (3,))
    x, y, yaw = discrete.reset(seed=0)[1]["pose"]
    continuous.reset(seed=0)
    left = np.radians(yaw - 90)
    assert np.allclose(discrete.step(4)[4]["pose"], [x + np.cos(left) / 4, y + np.sin(left) / 4, yaw])
    continuous.step([0, 0, 1])
    for number, action in [(6, [0, 0, 0]), (5, [0, 0, -1]), (1, [0, 1, 0]), (0, [1, 0, 0])]:
        assert np.array_equal(discrete.step(number)[4]["pose"], continuous.step(action)[4]["pose"])


def test_depth_and_labels_are_those_of_the_world():
    env = Env("KeyDoor", size=9, depth=True, labels=True)
    env.reset(seed=0)
    labels = set()
    for _ in range(300):
        observation, *_, info = env.step(env.expert_action())
        assert observation in env.observation_space
        views = env.world().views(info["pose"], fov=90)
        assert np.array_equal(observation["depth"], views.depth)
        assert np.array_equal(observation["label"] >= 0, views.ids >= 2**31)
        labels |= set(np.unique(observation["label"]))
    assert labels == {-1, 3, 6, 7}
