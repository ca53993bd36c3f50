"""The adapter's logic. Stable-Baselines3 would bring 3 GB of PyTorch, so a bare base class stands in for its own,
unless it is installed."""

import importlib
import sys
import types

import numpy as np
import pytest
from gridcast.envs import Env
from gridcast.tag import Tag


class Base:
    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs = num_envs
        self.observation_space = observation_space
        self.action_space = action_space
        self._reset_seeds()
        self._reset_options()

    def _reset_seeds(self):
        self._seeds = [None] * self.num_envs

    def _reset_options(self):
        self._options = [{}] * self.num_envs

    def seed(self, seed):
        self._seeds = list(range(seed, seed + self.num_envs))

    def set_options(self, options):
        self._options = options

    def step(self, actions):
        self.step_async(actions)
        return self.step_wait()


@pytest.fixture
def make(monkeypatch):
    if importlib.util.find_spec("stable_baselines3") is None:
        package = types.SimpleNamespace(VecEnv=Base, VecEnvIndices=None)
        package.vec_env = package
        for name in ("", ".common", ".common.vec_env", ".common.vec_env.base_vec_env"):
            monkeypatch.setitem(sys.modules, f"stable_baselines3{name}", package)
    return importlib.import_module("gridcast.sb3").VecEnv


@pytest.mark.parametrize(
    ("task", "settings"), [("Maze", {"size": 9, "max_steps": 90}), ("PointNav", {"max_steps": 40})]
)
def test_it_steps_as_single_environments_that_are_reset_at_once(make, task, settings):
    envs = make(task, 4, **settings)
    singles = [Env(task, **settings) for _ in range(4)]
    envs.seed(3)
    assert np.array_equal(envs.reset(), [env.reset(seed=3 + number)[0] for number, env in enumerate(singles)])
    endings = set()
    for _ in range(400):
        actions = envs.expert_actions()
        for env, action, *found in zip(singles, actions, *envs.step(actions), strict=True):
            observation, reward, terminated, truncated, info = env.step(action)
            assert found[1:3] == [np.float32(reward), terminated or truncated]
            assert found[3]["distance"] == info["distance"]
            if terminated or truncated:
                assert np.array_equal(found[3]["terminal_observation"], observation)
                assert (found[3]["is_success"], found[3]["TimeLimit.truncated"]) == (terminated, not terminated)
                endings.add(terminated)
                observation = env.reset()[0]
            assert np.array_equal(found[0], observation)
    assert endings == {False, True}


def test_options_choose_each_environments_level(make):
    envs = make("Maze", 3)
    envs.set_options([{"level": 7}, {}, {"level": 9, "start": 1}])
    envs.reset()
    assert [envs.reset_infos[0]["level"], envs.reset_infos[2]["level"], envs.reset_infos[2]["start"]] == [7, 9, 1]


def test_each_agent_has_a_row_and_is_done_with_its_environment(make):
    envs = make(Tag, 2, max_steps=3, view=(8, 8))
    single = Env(Tag, max_steps=3, view=(8, 8))
    envs.seed(3)
    assert np.array_equal(envs.reset()[4:], single.reset(seed=4)[0])
    for _ in range(3):
        observations, rewards, dones, infos = envs.step(np.arange(8) % 4)
        last = single.step(np.arange(4))[0]
    assert (envs.num_envs, rewards.shape, dones.all(), infos[5]["TimeLimit.truncated"]) == (8, (8,), True, True)
    assert np.array_equal([info["terminal_observation"] for info in infos[4:]], last)
    assert np.array_equal(observations[4:], single.reset()[0])
