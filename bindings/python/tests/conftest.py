import gridcast
import numpy as np
import pytest

ROOM = np.pad(np.zeros((7, 7), bool), 1, constant_values=True)


@pytest.fixture
def room():
    """Nine cells square, with a wall all round."""
    return gridcast.World.from_array(ROOM)


@pytest.fixture
def robot_room():
    return gridcast.World.from_array(ROOM, resolution=0.5, origin=(10, 20, 0))


@pytest.fixture
def castle():
    return gridcast.builtin_level()


@pytest.fixture
def random():
    return np.random.default_rng(1)
