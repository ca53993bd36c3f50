import pickle
import runpy
from pathlib import Path

import gridcast
import gymnasium
import numpy as np
import pytest
from gridcast.envs import Env, VectorEnv, record
from gridcast.parallel import ParallelEnv
from gridcast.tag import Tag
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test
from PIL import Image

EXAMPLES = Path(__file__).parents[1] / "examples"
Forage = runpy.run_path(str(EXAMPLES / "forage.py"))["Forage"]
SMALL = {"view": (16, 12), "max_steps": 20}


class Race(gridcast.Task):
    """Each runner is done at 5. Its `laps` outlast an episode, and it draws for all whenever any has stood still."""

    agents = ("hare", "tortoise")
    actions = 3
    max_steps = 6

    def setup(self):
        self.gone = np.zeros((self.num_envs, 2))
        self.laps = np.zeros(self.num_envs)
        self.observed = 0

    def reset(self, mask):
        self.gone[mask] = self.random.uniform(0, 0.5, 2)[mask]

    def step(self, actions):
        self.gone += actions + self.random.uniform(0, 0.01, 2)
        self.laps += 1
        if (actions == 0).any():
            self.random.uniform()
        return actions, self.gone >= 5

    def observe(self, envs):
        self.observed += 1
        return self.gone[envs]

    def info(self):
        return {"laps": self.laps}


def play(envs, actions, seed=5):
    return [envs.reset(seed=seed), *map(envs.step, actions)]


def any_actions(envs, steps):
    envs.action_space.seed(0)
    return np.array([envs.action_space.sample() for _ in range(steps)])


def test_gymnasiums_and_pettingzoos_own_tests_pass():
    Forage.register("Forage-v0", **SMALL)
    for name in ("gridcast/Tag-v0", "Forage-v0"):
        check_env(gymnasium.make(name).unwrapped)
        envs = gymnasium.make_vec(name, 3, max_episode_steps=9)
        assert all(step[0] in envs.observation_space for step in play(envs, any_actions(envs, 12)))
    for task in (Tag, Forage, Race):
        parallel_api_test(ParallelEnv(task), num_cycles=600)
        parallel_seed_test(lambda task=task: ParallelEnv(task))


@pytest.mark.parametrize("mode", ["next-step", "same-step"])
@pytest.mark.parametrize("frame_skip", [1, 3])
@pytest.mark.parametrize(("task", "settings"), [(Race, {}), (Tag, SMALL), (Forage, SMALL)])
def test_a_trajectory_does_not_depend_on_the_batch(task, settings, frame_skip, mode):
    many, one = (VectorEnv(task, count, autoreset_mode=mode, frame_skip=frame_skip, **settings) for count in (5, 1))
    actions = any_actions(many, 60)
    ends = 0
    for together, alone in zip(play(many, actions)[1:], play(one, actions[:, 3:4], seed=8)[1:], strict=True):
        assert data_equivalence([part[3:4] for part in together[:4]], list(alone[:4]), exact=True)
        assert task is not Race or together[4]["laps"][3] == alone[4]["laps"][0]
        ends += alone[2][0] or alone[3][0]
    assert ends >= 2


@pytest.mark.parametrize(("task", "settings"), [(Race, {}), (Tag, SMALL), ("Maze", {"max_steps": 7, "depth": True})])
def test_a_same_step_reset_keeps_the_last_observation(task, settings):
    envs = VectorEnv(task, 2, autoreset_mode=gymnasium.vector.AutoresetMode.SAME_STEP, **settings)
    assert envs.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.SAME_STEP
    single = Env(task, **settings)
    single.reset(seed=6)
    actions = any_actions(envs, 50)
    for (observations, rewards, *_, info), action in zip(play(envs, actions)[1:], actions, strict=True):
        observation, reward, *ends, last = single.step(action[1])
        assert reward == rewards[1]
        assert any(ends) == info.get("_final_obs", [False] * 2)[1]
        if any(ends):
            assert data_equivalence(info["final_obs"][1], observation)
            assert all(np.array_equal(info["final_info"][key][1], value) for key, value in last.items())
            observation, _ = single.reset()
        own = {name: plane[1] for name, plane in observations.items()} if task == "Maze" else observations[1]
        assert data_equivalence(own, observation)


def test_an_agent_that_finishes_early_leaves_and_earns_no_more():
    env = ParallelEnv(Race)
    env.reset(seed=0)
    for _ in range(3):
        _, rewards, terminations, *_ = env.step({"hare": 2, "tortoise": 0})
    assert (rewards, terminations, env.agents) == (
        {"hare": 2, "tortoise": 0},
        {"hare": True, "tortoise": False},
        ["tortoise"],
    )
    for _ in range(3):
        *_, truncations, _ = env.step({"tortoise": 1})
    assert (truncations, env.agents) == ({"tortoise": True}, [])

    steps = play(VectorEnv(Race, 1), [[[2, 0]]] * 6)
    assert [step[4]["rewards"][0, 0] for step in steps[1:]] == [2, 2, 2, 0, 0, 0]
    assert steps[4][4]["active"].tolist() == [[False, True]]
    assert [(step[2][0], step[3][0]) for step in steps[5:]] == [(False, False), (False, True)]


def test_frame_skip_adds_the_rewards_and_observes_once():
    env = Env(Race, frame_skip=4)
    env.reset(seed=0)
    env.task.observed = 0
    assert env.step([2, 1])[4]["rewards"].tolist() == [6, 4]
    assert env.task.observed == 1


def test_an_observation_of_the_state_is_a_copy():
    env = Env(Race)
    first, _ = env.reset(seed=0)
    env.step([1, 1])
    assert (first < 1).all()


@pytest.mark.parametrize("task", [Race, Tag])
def test_a_state_and_a_pickle_go_on_alike(task):
    envs = VectorEnv(task, 3, max_steps=8)
    actions = any_actions(envs, 30)
    last = play(envs, actions[:5])[-1]
    state = pickle.loads(pickle.dumps(envs.get_state()))
    twins = [pickle.loads(pickle.dumps(envs)), VectorEnv(task, 3, max_steps=8), envs]
    expected = [envs.step(action) for action in actions[5:]]
    for twin in twins[1:]:
        assert np.array_equal(twin.set_state(state)[0], last[0])
    for twin in twins:
        assert data_equivalence([twin.step(action) for action in actions[5:]], expected, exact=True)
    with pytest.raises(ValueError, match="2 environments"):
        VectorEnv(task, 2).set_state(state)


def test_bad_actions_results_and_settings_are_named():
    envs = VectorEnv(Race, 2)
    before = envs.reset(seed=0)[0]
    for actions, words in [
        ([[0, 0], [0, 3]], "environment 1, agent 1 has 3"),
        ([[np.nan, 0]] * 2, "nan"),
        ([0, 0], r"\(2, 2\)"),
    ]:
        with pytest.raises(ValueError, match=words):
            envs.step(actions)
    assert np.array_equal(envs.task.gone, before)
    envs.task.step = lambda actions: (np.array([[0, 0], [np.nan, 0]]), False)
    with pytest.raises(ValueError, match="rewards, environment 1, agent 0 is nan"):
        envs.step([[0, 0]] * 2)
    with pytest.raises(TypeError, match="no setting 'sise'"):
        Env(Tag, sise=9)


def test_a_tag_puts_a_rival_out_and_the_last_team_wins():
    env = ParallelEnv(Tag)
    env.reset(seed=0)
    env.task.world.set_layouts(np.zeros((1, 11, 11), bool))
    env.task.things.position = [[2, 2], [2, 6], [3, 2], [3, 6]]
    env.task.things.yaw = [0, 0, 90, 90]
    assert list(env.step({"red_0": 6, "red_1": 1, "blue_0": 6, "blue_1": 6})[1].values()) == [1, 0, -1, 0]
    env.step({"red_0": 6, "red_1": 2, "blue_1": 6})
    assert env.step({"red_0": 6, "red_1": 6, "blue_1": 6})[2] == {"red_0": True, "red_1": True, "blue_1": True}


def test_an_episode_is_recorded(tmp_path):
    record(Tag, tmp_path / "tag.gif", max_steps=12)
    with Image.open(tmp_path / "tag.gif") as video:
        assert (video.size, video.n_frames) == ((1024, 256), 13)


def test_the_examples_are_short():
    for path, most in [(EXAMPLES / "forage.py", 30), (Path(gridcast.tag.__file__), 60)]:
        assert len(path.read_text(encoding="utf-8").splitlines()) <= most


class Untidy(gridcast.Task):
    """It keeps its state in a view, a dictionary, a late attribute, and worlds from a pool."""

    actions = 2
    max_steps = 3
    bonus = 0

    def setup(self):
        self.pool = [gridcast.World.from_array(np.zeros((side, side))) for side in (10, 22)]
        self.world = gridcast.Worlds.copies(self.pool[0], self.num_envs)
        self.things = gridcast.Things(self.num_envs, 1)
        self.me = self.things.position[:, 0]
        self.counts = {"ticks": np.zeros(self.num_envs)}

    def reset(self, mask):
        for env, choice in zip(np.flatnonzero(mask), self.random.integers(0, 2, envs=mask), strict=True):
            self.world[env] = self.pool[choice]

    def step(self, actions):
        self.bonus += 1
        self.counts["ticks"] += 1
        self.world.drive(self.things, 0, 1)
        return self.bonus, actions == 1

    def observe(self, envs):
        return np.column_stack([self.me, self.counts["ticks"], [world.size[0] for world in self.world]])[envs]


def test_untidy_state_is_kept_too():
    envs = VectorEnv(Untidy, 8, frame_skip=2)
    envs.reset(seed=0)
    state = envs.get_state()
    twin = pickle.loads(pickle.dumps(envs))
    actions = [np.arange(8) % 2] * 6
    expected = [envs.step(action) for action in actions]
    assert np.allclose(expected[0][0][:2, :3], [[2, 0, 2], [1, 0, 1]])
    envs.set_state(state)
    for each in (envs, twin):
        assert data_equivalence([each.step(action) for action in actions], expected, exact=True)
    with pytest.raises(ValueError, match="frame_skip"):
        VectorEnv(Untidy, 8, frame_skip=3).set_state(state)


def test_a_reset_puts_back_the_things_and_the_world():
    env = Env(Tag)
    env.task.reset = lambda mask: None
    env.task.things.visible = False
    env.task.things.position = 3
    env.task.observe = lambda envs: np.zeros((1, 4))
    env.reset()
    assert env.task.things.visible.all()
    assert env.task.world[0].cells.all()
