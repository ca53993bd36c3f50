//! What floors, furniture and reflections add to a frame.

use gridcast::glam::IVec2;
use gridcast::{Camera, Engine, Frame, Pose, Terrain, Tile, TileId, World, formats};

use crate::Result;
use crate::report::{heading, race, row};

const STOREY: f64 = 1.125;
const ROOM_SIDE: u32 = 9;

fn edited(world: &World, edit: impl Fn(&mut Tile)) -> Result<World> {
    let mut edited = world.clone();
    world.tiles().try_for_each(|(id, _)| edited.edit_tile(id, &edit))?;
    Ok(edited)
}

/// A block of rooms, on each of some floors.
fn tower(floors: usize) -> Result<World> {
    let is_wall = |cell: IVec2| (cell % (ROOM_SIDE as i32 - 1)).min_element() == 0;
    let mut world = formats::from_walls(3 * ROOM_SIDE - 2, 3 * ROOM_SIDE - 2, is_wall)?;
    let wall = world.cell([0, 0]);
    for storey in 1..floors {
        let floor = world.add_floor(storey as f64 * STOREY)?;
        world.fill_floor(floor, |cell| Some(if is_wall(cell) { wall } else { TileId::EMPTY }))?;
    }
    Ok(world)
}

fn camera(x: f64, y: f64, yaw: f64, eye: f64) -> Camera {
    let mut camera = Camera::new(Pose::new(x, y, yaw));
    camera.eye = Some(eye);
    camera
}

/// In percent.
fn reflecting_share(world: &World, plain: &World, camera: &Camera) -> Result<usize> {
    let [mut with, mut without] = [Frame::new(320, 180)?, Frame::new(320, 180)?];
    Engine::cpu(1)?.render(world, camera, &mut with)?;
    Engine::cpu(1)?.render(plain, camera, &mut without)?;
    Ok(with.colour().iter().zip(without.colour()).filter(|(a, b)| a != b).count() * 100 / with.colour().len())
}

fn compare(name: &str, scenes: [(&World, Camera); 2]) -> Result {
    let [with, without] = scenes.map(|(world, camera)| -> Result<_> {
        let mut engine = Engine::cpu(1)?;
        let mut frame = Frame::new(1920, 1080)?;
        Ok(move || Ok(engine.render(world, &camera, &mut frame).map(drop)?))
    });
    let [with, without] = race(1.5, [&mut with?, &mut without?])?;
    row(name, &[with * 1e3, without * 1e3], &[with / without]);
    Ok(())
}

pub fn beside_plain() -> Result {
    heading("Height at 1080p, ms, one thread", &["scene", "with", "without", "×"]);
    let castle = gridcast::builtin_level()?;
    let mut empty = edited(&castle, |tile| tile.boxes.clear())?;
    (1..castle.floors().len()).try_for_each(|floor| empty.fill_floor(floor, |_| None))?;
    for (name, camera) in [("start", camera(3.2, 11.5, 0.0, 0.5)), ("far end", camera(13.0, 11.5, 185.0, 0.5))] {
        compare(
            &format!("the hall's galleries, stairs and furniture, from its {name}"),
            [(&castle, camera), (&empty, camera)],
        )?;
    }
    let dull = edited(&castle, |tile| (tile.mirror, tile.floor_mirror) = (0.0, 0.0))?;
    let mut mirrored = tower(1)?;
    let wall = mirrored.tile_at([0, 0]).clone();
    let plain = mirrored.clone();
    let mirror = mirrored.add_tile(wall)?;
    mirrored.edit_tile(mirror, |tile| tile.mirror = 0.8)?;
    (0..mirrored.size().y as i32).try_for_each(|y| mirrored.set_cell([16, y], mirror))?;
    // Any step in view takes a room off the path for bare ones, as a mirror does.
    let [stepped_mirror, stepped] = [&mirrored, &plain].map(|world| -> Result<_> {
        let mut world = world.clone();
        let step = world.add_tile(Tile::default())?;
        world.edit_tile(step, |tile| tile.floor_height = 0.1)?;
        (9..16).try_for_each(|y| world.set_cell([15, y], step))?;
        Ok(world)
    });
    for (name, world, plain, camera) in [
        ("a pool", &castle, &dull, camera(21.8, 9.9, 358.0, 0.36)),
        ("a mirror in a bare room", &mirrored, &plain, camera(11.9, 12.5, 0.0, 0.5)),
        ("a mirror behind a step", &stepped_mirror?, &stepped?, camera(12.2, 12.5, 0.0, 0.5)),
        ("facing mirrors", &castle, &dull, camera(10.8, 19.9, 285.0, 0.5)),
    ] {
        let share = reflecting_share(world, plain, &camera)?;
        compare(&format!("{name}, {share}% of the view"), [(world, camera), (plain, camera)])?;
    }
    let in_room = |storey: f64| camera(10.3, 11.6, 20.0, storey * STOREY + 0.5);
    compare("15 more floors round a room", [(&tower(16)?, in_room(8.0)), (&tower(1)?, in_room(0.0))])
}
