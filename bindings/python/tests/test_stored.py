"""What format 2 stored opens whole. The files in `stored` never change; beside each thing they hold what it was."""

import gzip
import pickle
from pathlib import Path

import gridcast
import numpy as np
import pytest

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def stored():
    return pickle.loads(gzip.decompress((STORED / "format-2.pickle.gz").read_bytes()))


def assert_holds(found, expected):
    """Later formats may add fields."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list | tuple):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert np.array_equal(found, expected)


def test_worlds(stored):
    archived = gridcast.World.from_bytes((STORED / "format-2.zip").read_bytes())
    facts = stored["facts"]
    for world in (archived, stored["world"], *stored["worlds"]):
        assert_holds({name: getattr(world, name) for name in facts}, facts)
        assert (world.sprites.keys(), world.lights.keys()) == (facts["sprites"].keys(), facts["lights"].keys())
        assert_holds({texture: world.texture(texture) for texture in stored["textures"]}, stored["textures"])
        assert world.door((2, 1)) == 1


def test_a_lidar(stored):
    assert np.array_equal(stored["world"].scan(stored["lidar"], [0.5, 1.5, 0], seed=1), stored["ranges"])


@pytest.mark.parametrize("name", ["Maze", "Memory", "KeyDoor", "PointNav", "Maze on a map", "PointNav on a map", "one"])
def test_environments_carry_on(stored, name):
    env, actions, poses = stored["envs"][name]
    assert np.array_equal([env.step(action)[4]["pose"] for action in actions], poses)


def test_an_episode_in_unexplored_space_begins_again(stored):
    envs, poses = stored["unexplored"]
    info = envs.step(np.zeros((len(poses), 2)))[4]
    assert (poses[:, 0] > 6).any()
    assert (info["pose"][:, :2] > 2).all()
    assert (info["pose"][:, :2] < 6).all()


def test_tasks_on_a_map_that_is_hardly_explored_carry_on():
    for env, actions, poses in pickle.loads(gzip.decompress((STORED / "format-2-unexplored.pickle.gz").read_bytes())):
        assert np.array_equal([env.step(action)[4]["pose"] for action in actions], poses)
