use fastrand::Rng;
use glam::IVec2;

use super::gait::Gait;
use super::lattice::{CELLS_ACROSS, Lattice, SIDE, SPOTS};
use super::places::{Place, STEPS, position};
use super::*;
use crate::{Axis, Body, Shape, Sprite, TextureId, Tile, TileId, World};

/// Mostly level ground, with walls, steps, low ceilings, doors and barrels.
fn scattered(random: &mut Rng, one_in: usize) -> (World, Vec<TileId>) {
    let mut world = World::new(random.u32(3..40), random.u32(3..24)).unwrap();
    let open = world.tile_at([0, 0]).clone();
    let wall = Tile::wall(TextureId::GREY);
    let tiles = [
        wall.clone(),
        wall,
        Tile { floor_height: 0.2, ..open.clone() },
        Tile { floor_height: -0.6, ..open.clone() },
        Tile { ceiling_height: 0.4, ..open.clone() },
        open.with_shape(Shape::Door(Axis::NorthSouth), TextureId::GREY),
    ];
    let tiles = Vec::from_iter(tiles.map(|tile| world.add_tile(tile).unwrap()));
    let mut cells = random.fork();
    let choice = if random.bool() { &tiles[..1] } else { &tiles };
    world.fill(|_| *choice.get(cells.usize(..choice.len() * one_in)).unwrap_or(&TileId::EMPTY)).unwrap();
    let barrel = Sprite { solid_radius: 0.3, ..Sprite::new(TextureId::GREY, [1.3, 2.2]) };
    world.add_sprite(barrel).unwrap();
    (world, tiles)
}

#[test]
fn stamped_steps_are_those_of_the_swept_cylinder() {
    let random = &mut Rng::with_seed(1);
    let mut counts = [0; 2];
    for round in 0..40 {
        let radius = [0.2, 0.5, 0.25 + random.f64() * 1.5, 1.0][round % 4];
        let (world, _) = scattered(random, if radius < 0.6 { 5 } else { 30 });
        let mut body = Body::new(&world, [0.5, 0.5]);
        body.radius = radius;
        let gait = Gait { world: &world, body, drop: 0.3, opens: &|door| door.cell.x % 3 > 0, avoids: &|_, _| true };
        let corner = IVec2::new(random.i32(0..2) * SIDE, 0);
        let square = Lattice::take(&gait).survey(&gait, corner);
        for index in (0..SPOTS).filter(|&index| !square.is_uneven[index]) {
            let within = IVec2::new(index as i32 % SIDE, index as i32 / SIDE);
            let spot = corner + within;
            for place in gait.places_at(spot) {
                assert_eq!(place.feet, square.floors[(within.y / 2 * CELLS_ACROSS + within.x / 2) as usize]);
                for (bit, step) in STEPS.into_iter().enumerate() {
                    let is_open = square.blocked[index] >> bit & 1 == 0;
                    let next = Place { spot: spot + step, ..place };
                    assert_eq!(gait.step_to(place.point(), next.spot), is_open.then_some(next), "round {round}");
                    let swept = gait.walk_by_strides(place.point(), position(next.spot));
                    assert_eq!(swept.is_some(), gait.walk(place.point(), position(next.spot)).is_some());
                    counts[usize::from(is_open)] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}

#[test]
fn ways_after_edits_are_those_of_a_world_that_was_never_searched() {
    let random = &mut Rng::with_seed(2);
    let mut found = 0;
    for _ in 0..6 {
        let (mut world, tiles) = scattered(random, 6);
        let size = world.map.size().as_dvec2();
        let barrel = world.sprites().next().unwrap().0;
        for _ in 0..12 {
            let [start, goal, edited] = [(); 3].map(|()| size * glam::DVec2::new(random.f64(), random.f64()));
            match random.u8(..4) {
                0 => world.edit_sprite(barrel, |barrel| barrel.position = edited).unwrap(),
                1 => world.edit_tile(tiles[2], |tile| tile.floor_height = 0.55 - tile.floor_height).unwrap(),
                2 => world.set_cell(edited.as_ivec2(), tiles[random.usize(..tiles.len())]).unwrap(),
                _ => {}
            }
            let locked = random.i32(0..3);
            let ways = |world: &World| {
                let walker = Walker::new(world, &Body::new(world, start)).with_doors(|cell| cell.x % 3 != locked);
                (walker.path(goal.extend(0.0)).unwrap(), walker.flow(goal.extend(0.0), 9.0).unwrap())
            };
            let kept = ways(&world);
            assert_eq!(kept, ways(&world.clone()));
            found += usize::from(kept.0.is_some());
        }
    }
    assert!(found > 30, "{found}");
}
