//! Sprites that touch walls, and decals.

use gridcast::glam::{DVec2, DVec3};

use super::*;
use crate::scenes::between;

const SIZE: [u32; 2] = [160, 90];

/// The pixels that show any sprite, which every backend must agree on.
fn shown(world: &World, camera: &Camera, engines: &mut [Engine]) -> Vec<UVec2> {
    let frame = draw(&mut reference(), world, camera, SIZE);
    engines.iter_mut().for_each(|engine| assert!(draw(engine, world, camera, SIZE) == frame, "{engine}"));
    let pixels = (0..SIZE[0] * SIZE[1]).map(|index| UVec2::new(index % SIZE[0], index / SIZE[0]));
    pixels.filter(|pixel| at(&frame, pixel.x, pixel.y).2.sprite().is_some()).collect()
}

fn with_sprite(mut world: World, position: DVec2, width: f64) -> World {
    let mut sprite = Sprite::new(TextureId::GREY, position);
    sprite.size = DVec2::new(width, 0.6);
    world.add_sprite(sprite).unwrap();
    world
}

#[test]
fn in_a_convex_room_a_sprite_is_drawn_just_as_if_there_were_no_walls() {
    let (random, engines) = (&mut Rng::with_seed(1), &mut fast_engines());
    let rooms =
        ["########\n#......#\n#......#\n#......#\n########", "########\n#F....7#\n#......#\n#l....J#\n########"];
    let mut compared = 0;
    for round in 0..200 {
        let room = level(rooms[round % 2], "");
        let mut place = || {
            let points =
                std::iter::repeat_with(|| DVec2::new(between(random, 1.05, 6.95), between(random, 1.05, 3.95)));
            points.into_iter().find(|point| {
                room.trace(point.extend(0.5), [4.0, 2.5, 0.5], 0.04, Stops::Sight, |_, _| false) == Ok(None)
            })
        };
        let [centre, eye] = [place().unwrap(), place().unwrap()];
        let camera = camera(eye.x, eye.y, (centre - eye).to_angle().to_degrees() + between(random, -30.0, 30.0));
        let width = between(random, 0.3, 1.6);
        let engines = if round < 30 { &mut engines[..] } else { &mut [] };
        let expected = shown(&with_sprite(level(&"........\n".repeat(5), ""), centre, width), &camera, &mut []);
        let found = shown(&with_sprite(room, centre, width), &camera, engines);
        assert!(found == expected, "round {round}: {} of {} pixels", found.len(), expected.len());
        compared += found.len();
    }
    assert!(compared > 100_000);
}

#[test]
fn no_sprite_shows_through_a_wall_or_a_shut_door() {
    let random = &mut Rng::with_seed(2);
    let thin = "[legend.T]\nshape = 'thin'\naxis = 'north-south'";
    for round in 0..300 {
        let (symbol, face) = [('#', 4.0), ('D', 3.5), ('T', 3.5)][round % 3];
        let world = level(&format!("#######\n{}#######", format!("#..{symbol}..#\n").repeat(2)), thin);
        let centre = DVec2::new(face + between(random, 0.02, 0.6), between(random, 1.05, 2.95));
        let world = with_sprite(world, centre, between(random, 0.5, 4.0));
        let camera = unshaded(between(random, 1.1, 2.9), between(random, 1.05, 2.95), between(random, -70.0, 70.0));
        assert_eq!(shown(&world, &camera, &mut []).len(), 0, "round {round}");
    }
}

#[test]
fn a_sprite_follows_the_walls_that_come_and_go_beside_it() {
    let random = &mut Rng::with_seed(3);
    let mut world = with_sprite(level(&"........\n".repeat(5), ""), DVec2::new(5.1, 2.1), 1.5);
    let tiles = Vec::from_iter(world.tiles().map(|(id, _)| id).chain([TileId::EMPTY; 20]));
    for _ in 0..300 {
        world.set_cell([random.i32(0..8), random.i32(0..5)], tiles[random.usize(0..tiles.len())]).unwrap();
        let fresh = formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap();
        let camera = unshaded(between(random, 0.0, 3.0), between(random, 1.5, 3.0), 0.0);
        assert!(draw(&mut reference(), &world, &camera, SIZE) == draw(&mut reference(), &fresh, &camera, SIZE));
    }
}

/// The box round the points of the sprites that a camera sees.
fn extent(world: &World, camera: &Camera, engines: &mut [Engine]) -> Option<[DVec3; 2]> {
    let points =
        shown(world, camera, engines).into_iter().map(|pixel| world.pick(camera, SIZE, pixel).unwrap().unwrap().point);
    points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

#[track_caller]
fn assert_extent(found: Option<[DVec3; 2]>, expected: [[f64; 3]; 2]) {
    let is_near = |found: [DVec3; 2]| {
        found.iter().zip(expected).all(|(corner, expected)| corner.distance(expected.into()) < 0.05)
    };
    assert!(found.is_some_and(is_near), "{found:?}");
}

#[test]
fn a_decal_ends_where_its_wall_does_and_goes_with_it() {
    let engines = &mut fast_engines();
    let camera = unshaded(0.5, 1.5, 0.0);
    let mut world = level(",,,,\n,,L,\n,,,,", "");
    let mut mark = Sprite::decal(TextureId::GREY, [2.0, 1.9, 0.4], DVec3::NEG_X, 0.6);
    mark.clings = false;
    let id = world.add_sprite(mark).unwrap();
    assert_extent(extent(&world, &camera, engines), [[2.0, 1.6, 0.1], [2.0, 2.0, 0.45]]);
    world.set_cell([2, 1], world.cell([0, 0])).unwrap();
    assert_extent(extent(&world, &camera, engines), [[2.0, 1.6, 0.1], [2.0, 2.2, 0.7]]);
    world.edit_sprite(id, |mark| mark.clings = true).unwrap();
    assert_eq!(extent(&world, &camera, engines), None);
}

#[test]
fn a_decal_moves_with_its_door() {
    let engines = &mut fast_engines();
    let camera = unshaded(1.0, 1.5, 0.0);
    for (opens, half_open) in [
        (Opening::Slide, [[2.5, 1.7, 0.2], [2.5, 2.0, 0.6]]),
        (Opening::SlideBack, [[2.5, 1.0, 0.2], [2.5, 1.1, 0.6]]),
        (Opening::Split, [[2.5, 1.0, 0.2], [2.5, 1.85, 0.6]]),
        (Opening::Rise, [[2.5, 1.2, 0.7], [2.5, 1.6, 1.0]]),
    ] {
        let mut world = level("..#.\n..D.\n..#.", "");
        world.edit_tile(world.cell([2, 1]), |door| door.opens = opens).unwrap();
        world.add_sprite(Sprite::decal(TextureId::GREY, [2.5, 1.4, 0.4], DVec3::NEG_X, 0.4)).unwrap();
        assert_extent(extent(&world, &camera, engines), [[2.5, 1.2, 0.2], [2.5, 1.6, 0.6]]);
        assert_eq!(extent(&world, &unshaded(3.9, 1.5, 180.0), engines), None);
        world.set_door([2, 1], 0.5).unwrap();
        assert_extent(extent(&world, &camera, engines), half_open);
        world.set_door([2, 1], 1.0).unwrap();
        assert_eq!(extent(&world, &camera, engines), None);
    }
}

#[test]
fn a_decal_lies_on_a_ceiling() {
    let mut world = level("....\n....\n....", "");
    let contact = world.trace([0.5, 1.5, 0.5], [2.5, 1.5, 1.5], 0.0, Stops::Sight, |_, _| false).unwrap().unwrap();
    world.add_sprite(Sprite::decal(TextureId::GREY, contact.point, contact.normal, 0.4)).unwrap();
    assert_extent(extent(&world, &unshaded(0.1, 1.5, 0.0), &mut fast_engines()), [[1.3, 1.3, 1.0], [1.7, 1.7, 1.0]]);
}

#[test]
fn no_sprite_shows_through_a_row_of_wedges() {
    let (random, engines) = (&mut Rng::with_seed(4), &mut fast_engines());
    for round in 0..300 {
        let world = level("######\n#...F#\n#..F.#\n#.F..#\n#F...#\n######", "");
        let [along, off] = [between(random, 1.3, 4.7), between(random, 0.03, 0.6)];
        let world = with_sprite(world, DVec2::new(along, 6.0 - along) + off / 2.0, between(random, 0.5, 2.0));
        let camera = unshaded(between(random, 1.1, 2.9), between(random, 1.1, 2.9), between(random, -20.0, 110.0));
        assert_eq!(shown(&world, &camera, if round < 20 { engines } else { &mut [] }).len(), 0, "round {round}");
    }
}

#[test]
fn a_decal_goes_all_the_way_with_a_pushwall() {
    let camera = unshaded(0.9, 0.5, 0.0);
    let mut world = level("..P...", "");
    world.edit_tile(world.cell([2, 0]), |wall| wall.push_distance = 2).unwrap();
    world.add_sprite(Sprite::decal(TextureId::GREY, [2.0, 0.5, 0.5], DVec3::NEG_X, 0.4)).unwrap();
    assert!(world.activate([2, 0], Face::West).unwrap());
    for x in [2.75, 3.5, 4.0] {
        world.advance(0.75).unwrap();
        assert_extent(extent(&world, &camera, &mut fast_engines()), [[x, 0.3, 0.3], [x, 0.7, 0.7]]);
    }
}
