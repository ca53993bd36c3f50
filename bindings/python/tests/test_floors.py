import pickle

import gridcast
import numpy as np
import pytest


@pytest.fixture
def house():
    """A wall at x = 6 on the ground and at x = 4 upstairs, and a ramp that leads there along y = 1."""
    world = gridcast.World.from_array(np.zeros((2, 7)))
    world.edit_tile(0, ceiling=None)
    wall = world.add_tile(shape="block", resistance=2)
    assert world.add_floor(1.25) == 1
    world.set_cells([[6, 0]], wall)
    world.set_cells([[x, 0] for x in range(4)] + [[3, 1]], 0, floor=1)
    world.set_cells([[4, 0]], wall, floor=1)
    ramps = [world.add_tile(floor_height=height, floor_slope=(0.625, 0)) for height in (0, 0.625)]
    world.set_cells([[1, 1], [2, 1]], ramps)
    return world


def test_flat_queries_take_a_floor(house):
    for floor, wall in enumerate((6, 4)):
        assert house.cast([0.5, 0.5, 1, 0], floor=floor).distance == wall - 0.5
        assert house.scan(gridcast.Lidar([0], range=9), [0.5, 0.5, 0], floor=floor) == [wall - 0.5]
        assert house.sight([0, 0], 7, floor=floor)[7].sum() == wall + 1
        assert house.blast([0, 0], 7, 2, floor=floor).destroyed[7, 7 + wall]
        assert np.argwhere(house.solid_on(floor)).tolist() == [[0, wall]]
    assert not np.array_equal(house.top_down(), house.top_down(floor=1))
    with pytest.raises(ValueError, match="floor is 2, but must be from 0 to 1"):
        house.cast([0.5, 0.5, 1, 0], floor=2)


def test_each_view_has_its_own_height(house):
    assert house.views([[0.5, 0.5, 0]] * 2, (1, 1), eye=[0.5, 1.75]).depth.ravel().tolist() == [5.5, 3.5]
    with pytest.raises(ValueError, match="eye has shape"):
        house.render([[0.5, 0.5, 0]] * 2, eye=[1, 2, 3])


def test_edits_contacts_and_pickles_know_the_floor(house):
    contact = house.trace((0.5, 0.5, 1.75), (9, 0.5, 1.75))
    assert (contact.cell.tolist(), contact.floor, house.floor_at(contact.point)) == ([4, 0], 1, 1)
    house.destroy([contact.cell], floor=contact.floor)
    house.clear_cells([[0, 0]], floor=1)
    house.set_cells([[1, 0]], house.add_tile(shape="door"), floor=1)
    house.set_door([1, 0], 0.5, floor=1)
    house.start_height = 1.25
    copy = pickle.loads(pickle.dumps(house))
    assert copy.cells_on(1)[0, [0, 2, 4]].tolist() == [-1, 0, -1]
    assert (copy.floors, copy.start_height, copy.door([1, 0], 1), copy.door([1, 0])) == ([0, 1.25], 1.25, 0.5, None)
    assert (copy.floor_height([2.5, 0.5], 1), copy.floor_height([0.5, 0.5], 1)) == (1.25, None)


def test_a_path_climbs_a_ramp_that_is_not_too_steep(house):
    assert house.path((0.5, 1.5), (0.5, 0.5, 1.25))[-1].tolist() == [0.5, 0.5, 1.25]
    assert house.path((0.5, 1.5), (0.5, 0.5, 1.25), steepness=0.5) is None
    assert house.move_together([0.5, 1.5, 0], [[3, 0]]) == pytest.approx([3.5, 1.5, 1.25])


def test_boxes_lifts_and_mirrors(house):
    crate = {"from": (0.25, 0.25, 0), "to": (0.75, 0.75, 0.25), "texture": None}
    tile = house.add_tile(boxes=[crate], lift={"to": 2, "speed": 4}, floor=False)
    assert (house.tiles[tile]["boxes"], house.tiles[tile]["slab"]) == ([crate], False)
    house.set_cells([[5, 1]], tile)
    house.send_lift([5, 1], 1.5)
    house.advance(0.25)
    assert (house.lift([5, 1]), house.floor_height([5.5, 1.5])) == (1, 1.25)
    me = house.add_sprite(house.add_texture(np.full((1, 1, 3), (255, 0, 0), np.uint8)), (5.1, 0.5))
    house.edit_tile(house.cells[0, 6], mirror=1)
    colour, depth, _ = house.views([5, 0.5, 0], (1, 1), own_sprite=me, depth_shading=False)
    assert (colour.ravel().tolist(), depth.item()) == ([255, 0, 0], 1)
