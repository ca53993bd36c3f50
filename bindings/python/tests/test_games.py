import pickle

import gridcast
import numpy as np
import pytest

EYE = (1.5, 4.5, 0)


def test_every_new_look_shows_and_survives_saving(room):
    def edits():
        red, blue = (room.add_texture(np.full((4, 4, 3), colour, np.uint8)) for colour in [(255, 0, 0), (0, 0, 255)])
        wedge = room.add_tile(shape="wedge", corner="north-east", walls=room.add_texture("brick"))
        yield room.set_cells([5, 4], wedge)
        yield room.edit_tile(wedge, corner="south-east")
        yield room.edit_tile(wedge, storeys=[(0.5, red), (0.75, (red, red, blue, blue))])
        yield room.edit_tile(wedge, ceiling=None, roof=blue, roof_height=0.3)
        yield room.replace_texture(blue, np.full((2, 2, 3), (0, 255, 0), np.uint8))
        yield room.edit_tile(0, floor=room.add_texture("ripples"), frames_per_second=4)
        yield room.advance(0.25)
        yield room.edit_atmosphere(smooth=True)
        mark = room.add_decal(red, (3, 4.5, 0), (0, 0, 1), 1)
        yield
        yield room.edit_sprite(mark, tint=(90, 90, 90))
        yield room.edit_sprite(mark, placement="wall", yaw=150)

    pictures = [room.render(EYE).tobytes(), *(room.render(EYE).tobytes() for _ in edits())]
    assert len(set(pictures)) == len(pictures)
    again = pickle.loads(pickle.dumps(room))
    assert (again.render(EYE).tobytes(), again.tiles, again.sprites) == (pictures[-1], room.tiles, room.sprites)


def test_data_and_handles_survive_saving(tmp_path, room):
    data = {"title": "Yard", "par": 90, "on": True, "waves": [1.5, {"boss": "ogre"}]}
    room.properties = {**data, "array": np.arange(2), "pair": (1, np.float32(2))}
    room.objects = [{"class": "trigger", "points": [(1, 1), (2, 1), (2, 2)], "closed": True, "properties": data}]
    gone, kept = (room.add_sprite(0, (2, 2), properties=data) for _ in range(2))
    handles = room.sprite_handle(gone), room.sprite_handle(kept)
    light = room.light_handle(room.add_light((2, 2), 3, properties=data))
    room.remove_sprite(gone)
    room.save(tmp_path / "level.toml")
    again = gridcast.load(tmp_path / "level.toml")
    assert again.properties == {**data, "array": [0, 1], "pair": [1, 2.0]}
    assert again.objects == room.objects
    assert again.objects[0].keys() == gridcast.ObjectFields.__optional_keys__
    assert again.find_sprite(handles[0]) is None
    assert again.sprites[again.find_sprite(handles[1])]["properties"] == data
    assert again.lights[again.find_light(light)]["properties"] == data


def test_traces_know_heights_and_sprites(room):
    room.set_cells([4, 4], room.add_tile(floor_height=0.4))
    assert room.sees([[1.5, 4.5, 0.3], [1.5, 4.5, 0.9]], [7.5, 4.5, 0.3]).tolist() == [False, True]
    smoke, guard = (room.add_sprite(0, (x, 4.5)) for x in (3, 6))
    shots = [room.trace((1.5, 4.5, 0.5), (9, 4.5, 0.5), sprites=which) for which in (True, [guard], False)]
    assert [(shot.surface, shot.sprite) for shot in shots] == [("sprite", smoke), ("sprite", guard), ("wall", -1)]
    ball = room.trace((1.5, 2.5, 0.5), [(9, 2.5, 0.5), (2, 2.5, 0.5)], radius=0.25)
    assert ball.hit.tolist() == [True, False]
    assert np.allclose([*ball.point[0], *ball.normal[0], ball.distance[0]], [8, 2.5, 0.5, -1, 0, 0, 6.25])


def test_each_guard_shoots_past_its_own_sprite(room):
    guards = [room.add_sprite(0, (x, 4.5)) for x in (2, 6)]
    muzzles = [(2, 4.5, 0.5), (6, 4.5, 0.5)]
    assert room.trace(muzzles, muzzles[::-1], sprites=True).sprite.tolist() == guards
    assert room.trace(muzzles, muzzles[::-1], sprites=True, shooters=guards).sprite.tolist() == guards[::-1]
    assert room.sprites[room.trace(*muzzles, sprites=True, shooters=guards[0]).sprite]["position"] == (6, 4.5)


def test_an_object_of_points_has_a_place_and_an_area_holds_points(room):
    corners = [(1, 1), (3, 1), (3, 5), (1, 5)]
    room.objects = [{"points": corners}, {"points": corners, "closed": True}]
    assert [fields["position"] for fields in room.objects] == [(1, 1), (2, 3)]
    assert [room.areas_at(point) for point in [(2, 2), (4, 2)]] == [[1], []]


def test_a_hit_has_a_normal_and_still_unpacks_in_five(room):
    room.set_cells([5, 4], room.add_tile(shape="wedge", corner="south-east"))
    hits = room.cast([1.5, 4.5, 1, 0])
    *_, distance, _ = hits
    assert np.allclose([distance, *pickle.loads(pickle.dumps(hits)).normal], [4, -(0.5**0.5), -(0.5**0.5)], atol=1e-4)


def test_paths_and_flow_fields_heed_doors_and_size(room):
    room.set_cells([[4, y] for y in range(1, 7)], 1)
    room.set_cells([4, 7], room.add_tile(shape="door", axis="north-south", shuts_after=1))
    start, goal = (2.5, 1.5), (6.5, 1.5)
    assert room.path(start, goal)[-1].tolist() == [6.5, 1.5, 0]
    assert room.path(start, goal, doors=[(4, 7)]) is not None
    assert room.path(start, goal, doors=False) is room.path(start, goal, radius=0.6) is None
    flow, place = room.flow(goal), np.array(start)
    assert flow.at([start, (0.5, 0.5)]).distance.round().tolist() == [14, np.inf]
    for _ in range(200):
        room.open_door((4, 7))
        room.advance(0.1)
        place = room.move(place, flow.at(place).direction / 10)
    assert np.allclose(place, goal, atol=0.1)


def test_bodies_meet_each_other_and_solid_sprites(room):
    room.add_sprite(0, (4, 6), solid_radius=0.3)
    ends = room.move_together([[2, 2], [4, 2], [2, 6]], [[3, 0], [0, 0], [3, 0]])
    assert np.allclose(ends, [[3.6, 2], [4, 2], [3.5, 6]])


def test_a_path_goes_round_the_sprites_that_are_named(room):
    crate = room.add_sprite(0, (4, 4), solid_radius=0.5)
    lengths = [len(room.path((2, 4), (6, 4), sprites=which)) for which in (True, [crate], [], False)]
    assert lengths[0] == lengths[1] > lengths[2] == lengths[3] == 1


def test_bodies_have_their_own_sizes_and_walk_on_roofs(room):
    assert np.allclose(room.move_together([[2, 2], [4, 2]], [[3, 0], [0, 0]], [0.1, 0.5]), [[3.4, 2], [4, 2]])
    room.edit_tile(0, ceiling=None)
    room.set_cells([[3, 4], [4, 4]], room.add_tile(ceiling=0, roof=0, roof_height=1.5))
    starts = [[3.5, 4.5, 0], [3.5, 4.5, 1.5]]
    assert np.allclose(room.move_together(starts, [[1, 0]] * 2), [[4.5, 4.5, 0], [4.5, 4.5, 1.5]])
    assert np.allclose(room.move_together(starts[1], [2, 0]), [5.5, 4.5, 0])


def test_an_overlay_shows_one_frame_of_a_sheet():
    views = np.zeros((1, 1, 2, 3), np.uint8)
    sheet = np.array([[[10] * 3, [20] * 3]], np.uint8)
    for some in (views[:0], views):
        gridcast.overlay(some, sheet, (0, 0), frames=2, frame=1)
    assert views[0, 0, :, 0].tolist() == [20, 0]


def test_light_projection_and_overlay(room):
    room.edit_atmosphere(ambient=(0, 0, 0))
    room.add_light((2, 2), 3, colour=(255, 0, 0))
    # The lamp is half a cell over the floor, and its light is rolled off.
    assert room.light_at([[2, 2], [7, 7]]).tolist() == [[106 / 128, 0, 0], [0, 0, 0]]
    places = room.project(EYE, [[3.5, 5.5, 0], [0, 4.5, 0]], (100, 100), 90)
    assert np.allclose(places, [[75, 62.5, 2], [np.nan] * 3], equal_nan=True)
    views = np.zeros((2, 3, 4, 3), np.uint8)
    gridcast.overlay(views, np.full((1, 1, 3), 200, np.uint8), (2, 1), (5, 1), light=(1, 0.5, 0))
    assert (views[:, 1, 2:] == (200, 100, 0)).all()
    assert views.sum() == 4 * 300


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda world: world.add_tile(opens="swing"), ValueError, "opens.*slide-back"),
        (lambda world: world.add_tile(storeys=[1]), TypeError, "storeys"),
        (lambda world: world.add_light((1, 1), 2, properties={"a": np.nan}), ValueError, "NaN"),
        (lambda world: world.add_sprite(0, (1, 1), properties={"a": None}), TypeError, "properties: 'a': None"),
        (lambda world: setattr(world, "properties", {"score": 2**63}), ValueError, "'score'.*64 bits"),
        (lambda world: setattr(world, "properties", {1: 2}), TypeError, "name is 1"),
        (lambda world: world.add_tile(shape="door", shuts_after=False), TypeError, "shuts_after.*bool"),
        (lambda world: world.add_tile(ceiling=np.False_), TypeError, "ceiling.*bool"),
        (lambda world: world.add_tile(storeys=[{"from": 1, "walls": 0}]), TypeError, "storeys.*pairs"),
        (lambda world: world.add_decal(0, [np.nan] * 3, [np.nan] * 3, 1), ValueError, "missed"),
        (lambda world: world.trace((1, 1, 1), (2, 2, 1), sprites=3), TypeError, "sprites is 3"),
        (lambda world: world.trace((1, 1, 1), (2, 2, 1), sprites=[True]), TypeError, "whole number"),
        (lambda world: world.trace((1, 1, 1), (2, 2, 1), -1), ValueError, "^the radius"),
        (lambda world: world.path((1.5, 1.5), (2, 2), doors=lambda _: False), TypeError, "doors is"),
        (lambda world: pickle.dumps(world.flow((2, 2))), TypeError, "pickle the world"),
        (lambda world: setattr(world, "objects", {"position": (1, 1)}), TypeError, "list of dicts"),
        (lambda world: setattr(world, "objects", [{"name": "lost"}]), ValueError, "position or points"),
        (lambda world: setattr(world, "objects", [{"at": (1, 1)}]), TypeError, 'no field "at"'),
        (lambda world: world.remove_texture(world.tiles[1]["walls"][0]), ValueError, "uses it"),
        (lambda world: world.sees([1, 1], [2, 2]), ValueError, "x, y, z"),
        (lambda world: world.path((1.5, 1.5), (2, 2), size=1), TypeError, "no option 'size'"),
        (lambda world: gridcast.overlay(np.zeros((4, 4), np.uint8), "heart", (0, 0)), ValueError, "layout"),
    ],
)
def test_a_refused_call_changes_nothing(room, call, error, words):
    before = room.to_bytes()
    with pytest.raises(error, match=words):
        call(room)
    assert room.to_bytes() == before


def test_a_decal_lies_where_a_trace_meets_the_ceiling(room):
    shot = room.trace((2.5, 4.5, 0.5), (6.5, 4.5, 1.5))
    mark = room.add_decal(0, shot.point, shot.normal, 1)
    assert room.sprites[mark]["placement"] == "ceiling"
    _, _, ids = room.views([2.5, 4.5, 0], size=(32, 32))
    assert (ids[:16] == 2**31 + mark).any()
    assert not (ids[16:] == 2**31 + mark).any()
