//! A body never enters anything, and can always walk out of what the world puts onto it.

use gridcast::glam::DVec2;

use super::*;
use crate::scenes::{between, cell_in};

const TICK: f64 = 1.0 / 60.0;
const GRAVITY: f64 = 11.0;
const FACES: [Face; 4] = [Face::North, Face::East, Face::South, Face::West];

fn heading(degrees: f64) -> DVec2 {
    Pose::new(0.0, 0.0, degrees).direction()
}

fn tick(body: &mut Body, world: &World, way: DVec2) -> bool {
    body.slide(world, way).and_then(|()| body.fall(world, GRAVITY, TICK)).unwrap()
}

fn with_heights(mut world: World, cell: [i32; 2], floor: f64, ceiling: f64) -> World {
    let mut tile = world.tile_at(cell).clone();
    (tile.floor_height, tile.ceiling_height) = (floor, ceiling);
    world.add_tile(tile).and_then(|tile| world.set_cell(cell, tile)).unwrap();
    world
}

#[test]
fn a_body_in_a_block_or_deep_in_a_wall_walks_out() {
    let lone = level(".....\n.....\n..#..\n.....\n.....", "");
    let thick = level(".....\n.###.\n.###.\n.###.\n.....", "");
    for (degrees, radius) in (0..360).flat_map(|degrees| [0.2, 0.45, 3.0].map(|radius| (f64::from(degrees), radius))) {
        let mut body = Body::new(&lone, [2.4, 2.7]);
        body.radius = radius;
        let mut deep = body;
        (0..200).for_each(|_| _ = tick(&mut body, &lone, heading(degrees) * 0.05));
        assert!((body.position - 2.5).dot(heading(degrees)) > 9.0, "{degrees}: {body:?}");
        (0..200).for_each(|_| _ = tick(&mut deep, &thick, heading(degrees) * 0.05));
        assert!(deep.position.distance([2.5, 2.5].into()) > 5.0, "{degrees}: {deep:?}");
    }
}

#[test]
fn a_buried_body_does_not_walk_on_through_other_walls() {
    let world = level("####\n##.#\n####", "");
    for (start, degrees) in
        [[1.5, 1.5], [2.0, 1.5], [3.0, 2.0]].into_iter().flat_map(|start| (0..24).map(move |turn| (start, turn * 15)))
    {
        let mut body = Body::new(&world, start);
        body.slide(&world, heading(degrees.into()) * 9.0).unwrap();
        assert!(
            (1.0..3.0).contains(&body.position.x) && body.position.y.floor() == 1.0,
            "{start:?}, {degrees}: {body:?}"
        );
    }
}

#[test]
fn jumping_at_a_ledge_leads_neither_through_a_door_nor_into_a_trap() {
    let corridor = with_heights(level("######\n#.D..#\n######", ""), [1, 1], 0.5, 1.5);
    let corner = with_heights(level("#####\n#...#\n#...#\n#...#\n#####", ""), [2, 2], 0.5, 1.5);
    let random = &mut Rng::with_seed(1);
    for (world, start, toward) in [(&corridor, [2.25, 1.5], 180.0), (&corner, [1.5, 1.5], 45.0)] {
        for _ in 0..60 {
            let mut body = Body::new(world, start);
            for turn in [0.0, 180.0, 0.0, 0.0, 180.0] {
                let way = heading(toward + turn + between(random, -30.0, 30.0)) * between(random, 0.005, 0.08);
                for _ in 0..random.u32(5..70) {
                    if tick(&mut body, world, way) && turn == 0.0 {
                        body.vertical_speed = 3.0;
                    }
                    assert!(overlap(&body, world) < 1e-6 && (toward == 45.0 || body.position.x < 2.5), "{body:?}");
                }
            }
            assert!(can_move(&body, world), "{body:?}");
        }
    }
}

#[test]
fn a_pushwall_shoves_a_body_to_the_wall_but_not_through_it() {
    for way in [DVec2::ZERO, DVec2::NEG_X * 0.05] {
        let mut world = level("######\n#..P.#\n######", "");
        let mut body = Body::new(&world, [2.5, 1.5]);
        world.activate([3, 1], Face::East).unwrap();
        for _ in 0..200 {
            world.advance(TICK).unwrap();
            tick(&mut body, &world, way);
            assert!(body.position.x > 1.0 && body.position.y == 1.5, "{body:?}");
        }
        assert!((1.199..1.22).contains(&body.position.x) && world.material([1, 1].into()).is_solid(), "{body:?}");
        body.slide(&world, [9.0, 0.0]).unwrap();
        assert!((body.position.x - 4.8).abs() < 1e-6, "{body:?}");
    }
}

#[test]
fn a_body_rides_a_lift_both_ways_but_falls_through_a_trapdoor() {
    for (speed, ticks_on_the_ground) in [(-1.0, 120), (-9.0, 120), (2.0, 120), (-60.0, 0)] {
        let mut world = level(",,,,,,,,", "");
        let lift = world.cell([0, 0]);
        world.edit_tile(lift, |tile| tile.ceiling_height = 9.0).unwrap();
        let mut body = Body::new(&world, [0.5, 0.5]);
        let grounded = (0..120).filter(|_| {
            world.edit_tile(lift, |tile| tile.floor_height += speed * TICK).unwrap();
            tick(&mut body, &world, DVec2::X * 0.05)
        });
        assert_eq!(grounded.count(), ticks_on_the_ground, "{speed} cells a second");
    }
}

#[test]
fn a_body_that_is_too_tall_or_too_wide_moves_but_keeps_to_the_walls() {
    let world = level("########\n#......#\n########", "");
    for (height, radius) in [(5.0, 0.2), (0.6, 0.8)] {
        let mut body = Body::new(&world, [1.5, 1.5]);
        (body.height, body.radius) = (height, radius);
        body.slide(&world, [20.0, 1.0]).unwrap();
        assert!(body.position.floor() == DVec2::new(6.0, 1.0), "{body:?}");
    }
}

/// How deep a body is in anything: walls by a fan of rays, floors and ceilings cell by cell.
fn overlap(body: &Body, world: &World) -> f64 {
    overlap_by_rays(body, world, 48)
}

fn overlap_by_rays(body: &Body, world: &World, rays: u32) -> f64 {
    let ray = |turn: u32| {
        Ray::new(body.position, heading(f64::from(turn) * 360.0 / f64::from(rays)), Stops::Movement)
            .unwrap()
            .cast(world)
    };
    // A ray's origin and distance are rounded to 1/65,536.
    let walls = (0..rays).filter_map(ray).map(|hit| body.radius - hit.distance() - 1e-4);
    let in_the_way = |&cell: &IVec2| {
        let tile = world.tile_at(cell);
        let is_low = tile.ceiling.is_some() && tile.ceiling_height < body.feet + body.height - 1e-4;
        tile.shape != Shape::Block && (tile.floor_height > body.feet + 1e-4 || is_low)
    };
    let near = cells_in_rectangle(world, body.position.as_ivec2() - 1, body.position.as_ivec2() + 1).filter(in_the_way);
    let ledges = near
        .map(|cell| body.radius - body.position.distance(body.position.clamp(cell.as_dvec2(), cell.as_dvec2() + 1.0)));
    // A fan can miss the end of a door or thin wall.
    let ends = |cell: IVec2| {
        let (Shape::Door(axis) | Shape::Thin(axis)) = world.tile_at(cell).shape else { return None };
        let along = if axis == Axis::EastWest { DVec2::X } else { DVec2::Y };
        let slid = Some(world.door(cell).unwrap_or(0.0)).filter(|&slid| slid < 1.0)?;
        Some([slid, 1.0].map(|share| cell.as_dvec2() + 0.5 + along * (share - 0.5)))
    };
    let ends = cells_in_rectangle(world, body.position.as_ivec2() - 1, body.position.as_ivec2() + 1)
        .filter_map(ends)
        .flatten()
        .map(|end| body.radius - body.position.distance(end) - 1e-4);
    walls.chain(ledges).chain(ends).fold(0.0, f64::max)
}

fn can_move(body: &Body, world: &World) -> bool {
    (0..8).any(|turn| {
        let mut moved = *body;
        moved.slide(world, heading(f64::from(turn) * 45.0) * 0.3).unwrap();
        moved.position.distance(body.position) > 0.02
    })
}

/// A walled world, and the tile of its lifts.
fn obstacle_course(random: &mut Rng) -> (World, TileId) {
    let mut world = World::new(8, 8).unwrap();
    let tiles = Vec::from_iter((0..18).map(|index| {
        let mut tile = Tile::default();
        let axis = [Axis::EastWest, Axis::NorthSouth][index % 2];
        match index {
            0 => tile.shape = Shape::Block,
            1 | 2 => (tile.shape, tile.push_distance) = (Shape::Block, 3),
            3 | 4 => tile.shape = Shape::Door(axis),
            5 | 6 => tile.shape = Shape::Thin(axis),
            7 => tile.ceiling_height = 2.0,
            8..12 => {
                tile.floor_height = f64::from(random.i32(-2..7)) / 8.0;
                tile.ceiling_height = tile.floor_height + [0.5, 0.7, 1.0, 1.5][random.usize(0..4)];
                tile.ceiling = tile.ceiling.filter(|_| random.u32(0..4) != 0);
            }
            _ => {}
        }
        world.add_tile(tile).unwrap()
    }));
    world
        .fill(|cell| tiles[if cell.x % 7 == 0 || cell.y % 7 == 0 { 0 } else { random.usize(0..tiles.len()) }])
        .unwrap();
    (world, tiles[7])
}

#[test]
fn a_random_walker_never_enters_anything_and_never_sticks() {
    let (mut broken_in_on, mut walked) = (0, 0.0);
    for seed in 0..250 {
        let random = &mut Rng::with_seed(seed);
        let (mut world, lift) = obstacle_course(random);
        let start =
            std::iter::repeat_with(|| cell_in(&world, random)).find(|&cell| world.tile_at(cell) == &Tile::default());
        let mut body = Body::new(&world, start.unwrap().as_dvec2() + 0.5);
        // No moving wall comes to rest, even for a tick, exactly a body's width from another.
        body.radius = [0.053, 0.203, 0.203, 0.237][random.usize(0..4)];
        let mut way = DVec2::ZERO;
        for count in 0..500 {
            if random.u32(0..15) == 0 {
                let degrees =
                    if random.bool() { f64::from(random.u32(0..8) * 45) } else { between(random, 0.0, 360.0) };
                way = heading(degrees) * [0.0, 0.02, 0.05, 0.1, 0.3][random.usize(0..5)];
            }
            let near = body.position.as_ivec2() + IVec2::new(random.i32(-2..=2), random.i32(-2..=2));
            if random.u32(0..4) == 0 {
                world.activate(near, FACES[random.usize(0..4)]).unwrap();
            }
            world.edit_tile(lift, |tile| tile.floor_height = 0.6 * (f64::from(count) * 0.03).sin() + 0.3).unwrap();
            world.advance(TICK).unwrap();

            let fitted = overlap(&body, &world) < 1e-6;
            let start = body;
            // A few rays can miss a corner that is only just in.
            let did_not_fit = || !fitted || overlap_by_rays(&start, &world, 36_000) > 0.0;
            broken_in_on += u32::from(!fitted);
            // Pieces that are one stride long keep the path straight enough to follow with a ray.
            let pieces = (way.length() / body.radius * 3.0).ceil().max(1.0);
            for _ in 0..pieces as u32 {
                let before = body;
                body.slide(&world, way / pieces).unwrap();
                let start = Ray::new(before.position, DVec2::ONE, Stops::Movement).unwrap().cast(&world);
                let was_in_a_wall =
                    start.is_some_and(|hit| hit.distance() < 1e-4) || overlap(&before, &world) > body.radius - 3e-4;
                let crossed = !Stops::Movement.is_clear(&world, before.position, body.position).unwrap();
                assert!(was_in_a_wall || !crossed, "seed {seed}, tick {count}: from {before:?} to {body:?}");
                assert!(
                    body.feet <= before.feet + body.step + 1e-9 || !fitted,
                    "seed {seed}: {before:?} climbed to {body:?}"
                );
                walked += before.position.distance(body.position);
            }
            if body.fall(&world, GRAVITY, TICK).unwrap() && random.u32(0..10) == 0 {
                body.vertical_speed = 3.0;
            }
            assert!(overlap(&body, &world) < 1e-3 || did_not_fit(), "seed {seed}, tick {count}: {body:?}");
            assert!(body.position.min_element() > 1.0 && body.position.max_element() < 7.0, "seed {seed}: {body:?}");
        }
        world.advance(9.0).unwrap();
        assert!(can_move(&body, &world), "seed {seed}: {body:?}");
    }
    assert!(broken_in_on > 1000 && walked > 2000.0, "{broken_in_on} {walked}");
}

#[test]
fn a_crowd_moves_as_if_each_body_looked_at_all_the_others() {
    let (random, world) = (&mut Rng::with_seed(8), room(24));
    let mut body = |_| {
        let mut body = Body::new(&world, [between(random, 2.0, 22.0), between(random, 2.0, 22.0)]);
        body.radius = [0.01, 0.1, 0.25, 0.26, 0.5, 1.9][random.usize(0..6)];
        body
    };
    let mut bodies = Vec::from_iter((0..150).map(&mut body));
    let mut crowd = Crowd::new(bodies.clone());
    let mut hindered = 0;
    for number in (0..bodies.len()).cycle().take(600) {
        let way = heading(between(random, 0.0, 360.0)) * between(random, 0.0, 2.0);
        let (mut among, mut alone) = (bodies[number], bodies[number]);
        among.slide_among(&world, way, &bodies).and(alone.slide(&world, way)).unwrap();
        hindered += usize::from(among != alone);
        bodies[number] = among;
        crowd.slide(number, &world, way).unwrap();
    }
    assert!(crowd.bodies() == bodies && hindered > 200, "{hindered}");
    assert_refused(crowd.slide(150, &world, DVec2::X), "no body 150");
}
