import pickle

import gridcast
import numpy as np
import pytest


@pytest.fixture
def field():
    world = gridcast.World.from_array(np.zeros((5, 8)))
    world.edit_tile(0, ceiling=None)
    world.edit_atmosphere(ambient=(0, 0, 0), sun={"yaw": 0, "pitch": 45, "colour": (255, 0, 0)})
    return world


def test_a_sprite_shades_the_ground_from_the_sun_but_not_from_the_sky(field):
    field.add_sprite(0, (4, 2.5), size=(2, 2), shadow=True)
    field.edit_atmosphere(sky_light=(0, 0, 128), occlusion=0.5)
    for world in (field, pickle.loads(pickle.dumps(field))):
        assert (world.light_at([[3, 2.5], [6, 2.5]]) > 0.3).tolist() == [[False, False, True], [True, False, True]]
        assert world.atmosphere["sun"] == {"yaw": 0, "pitch": 45, "colour": (255, 0, 0), "intensity": 1}


def test_a_cone_has_a_height_and_a_pitch(field):
    field.edit_atmosphere(sun=None)
    lamp = field.add_light((4, 2.5), 6, height=2, pitch=-90, spread=60)
    assert (field.light_at([[4, 2.5], [6, 2.5]])[:, 0] > 0).tolist() == [True, False]
    field.edit_light(lamp, height=None, pitch=0)
    assert field.lights[lamp]["height"] is None
    assert field.light_at([4, 2.5])[0] == 0


@pytest.mark.parametrize("sun", [{"yaw": 0}, {"yaw": 0, "pitch": 100}, {"yaw": 0, "pitch": 9, "color": 1}, (0, 45)])
def test_a_bad_sun_is_refused_and_changes_nothing(field, sun):
    with pytest.raises((TypeError, ValueError), match="sun"):
        field.edit_atmosphere(sun=sun)
    assert field.atmosphere["sun"]["pitch"] == 45
