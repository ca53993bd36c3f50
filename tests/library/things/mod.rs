//! Things, against the calls for one body, trace or sprite.

mod drive;
mod look;
mod routes;
mod senses;

use gridcast::glam::DVec2;

use crate::*;

fn thing(x: f64, y: f64, yaw: f64) -> Thing {
    let mut thing = Thing::new(TextureId::GREY, [x, y]);
    thing.yaw = yaw;
    thing
}

fn solid(x: f64, y: f64, yaw: f64) -> Thing {
    let mut thing = thing(x, y, yaw);
    thing.solid = true;
    thing
}

/// One environment.
fn alone(things: &mut [Thing]) -> Things<'_> {
    let each = things.len();
    Things::new(things, each).unwrap()
}

fn maze(side: u32, loops: u32, seed: u64) -> World {
    let mut walls = gridcast::envs::maze(side, loops, &mut Random::keyed(&[seed])).unwrap();
    formats::from_walls(side, side, |_| walls.next().unwrap()).unwrap()
}

fn scattered(world: &World, like: Thing, count: usize, seed: u64) -> Vec<Thing> {
    let mut things = vec![like; count];
    let all = Vec::from_iter(0..count);
    let streams = &mut [Random::keyed(&[seed])];
    alone(&mut things).place(&reference(), &[world], &all, &vec![true; count], Scatter::default(), streams).unwrap();
    things
}

/// A room with a ramp from its west end up to a gallery, which lies over the room's east end.
fn gallery() -> World {
    let mut world = room(9);
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling_height = 3.0).unwrap();
    let floor = world.add_floor(1.0).unwrap();
    let plan = room(9);
    world.fill_floor(floor, |cell| (cell.x >= 5).then(|| plan.cell(cell))).unwrap();
    for x in 3..5 {
        let mut ramp = world.tile(TileId::EMPTY).unwrap().clone();
        ramp.floor_height = f64::from(x - 3) / 2.0;
        ramp.floor_slope = DVec2::new(0.5, 0.0);
        let ramp = world.add_tile(ramp).unwrap();
        world.set_cell([x, 1], ramp).unwrap();
    }
    world.set_start(Pose::new(1.5, 4.5, 0.0)).unwrap();
    world
}

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}
