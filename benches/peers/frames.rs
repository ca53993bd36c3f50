use std::hint::black_box;

use fastrand::Rng;
use gridcast::glam::{DVec2, IVec2};
use gridcast::{Camera, Engine, Frame, Light, Pose, Sprite, Terrain, Texture, World, cells_in_rectangle, formats};

use crate::likeness::{LEAST_LIKENESS, likeness};
use crate::report::{Report, agreement, heading, race, row, surely};
use crate::scenes::open_pose;
use crate::{MAZE, Result, textbook};

/// Both face east, the one way that every contender can be turned exactly.
const SCENES: [(&str, [f64; 2]); 2] = [("corridor", [3.3, 3.5]), ("hall", [23.5, 30.3])];

fn camera([x, y]: [f64; 2]) -> Camera {
    Camera::new(Pose::new(x, y, 0.0))
}

fn crate_world(world: &World) -> raycaster::WorldMap {
    let mut map = raycaster::WorldMap::new();
    let mut tile = |id: gridcast::TextureId| {
        let rgba = world.texture(id).map_or(Vec::new(), |texture| texture.rgba().to_vec());
        raycaster::Tile::textured(map.add_image(rgba, 128, 128), (0, 0, 128, 128))
    };
    let (empty, walls) = (world.tile_at([-1, -1]), Vec::from_iter(world.tiles().map(|(_, wall)| tile(wall.walls[0]))));
    let (floor, ceiling) = (tile(empty.floor), tile(empty.ceiling.unwrap_or(empty.floor)));
    map.set_default_floor(floor);
    map.set_default_ceiling(ceiling);
    map.set_fog([0, 0, 0, 255], 32.0);
    for cell in cells_in_rectangle(world, IVec2::ZERO, IVec2::MAX).filter(|&cell| world.material(cell).is_solid()) {
        map.set_wall(cell.x, cell.y, walls[world.cell(cell).index()].clone());
    }
    map
}

/// The share of the frame that is wall, in percent.
fn wall_share(world: &World, camera: &Camera) -> Result<usize> {
    let mut frame = Frame::new(320, 180)?.with_ids();
    Engine::cpu(1)?.render(world, camera, &mut frame)?;
    Ok(frame.ids().iter().filter(|id| id.tile() != Some(gridcast::TileId::EMPTY)).count() * 100 / frame.ids().len())
}

/// A frame of `raycaster` as the others would draw it. It is mirrored, and its pixels are not square.
fn straightened(frame: &[u8], width: usize, camera: &Camera) -> Vec<u8> {
    let rows = Vec::from_iter(frame.as_chunks::<4>().0.chunks_exact(width));
    let middle = rows.len() as f64 / 2.0;
    let squash = rows.len() as f64 / (width as f64 / 2.0 / camera.plane().length());
    let source = |row: usize| rows[(middle + (row as f64 - middle) * squash) as usize];
    (0..rows.len()).flat_map(|row| source(row).iter().rev().flatten()).copied().collect()
}

pub fn plain(report: &mut Report) -> Result {
    let world = formats::parse_grid(MAZE)?;
    let [mut alone, mut pair] = [Engine::cpu(1)?, Engine::cpu(2)?];
    let textbook = textbook::Renderer::new(&world);
    let mut map = crate_world(&world);
    let mut peer = raycaster::prelude::Raycaster::new();
    // The table waits, since `raycaster` prints a line for each frame.
    let mut rows = Vec::new();
    for (size, width, height) in [("1080p", 1920, 1080), ("4K", 3840, 2160)] {
        let mut frame = Frame::new(width as u32, height as u32)?;
        let mut shared_frame = frame.clone();
        let [mut filled, mut drawn] = [(); 2].map(|()| vec![0u32; width * height]);
        let mut bytes = vec![0; width * height * 4];
        for (scene, place) in SCENES {
            peer.set_pos(place[0] as f32, place[1] as f32);
            peer.face_east();
            let [ours, fill, by_textbook, by_crate, two] = race(
                2.0,
                [
                    &mut || Ok(alone.render(&world, &camera(place), &mut frame).map(drop)?),
                    &mut surely(|| black_box(&mut filled).fill(0xff20_4060)),
                    &mut surely(|| textbook.draw(&camera(place), black_box(&mut drawn), width)),
                    &mut surely(|| peer.render_st(black_box(&mut bytes), (0, 0, width, height), width, &mut map)),
                    &mut || Ok(pair.render(&world, &camera(place), &mut shared_frame).map(drop)?),
                ],
            )?;
            let name = format!("{size} {scene}");
            let [like_textbook, like_crate] =
                [bytemuck::cast_slice(&drawn), &straightened(&bytes, width, &camera(place))[..]]
                    .map(|other| likeness([frame.colour().as_flattened(), other], width));
            let least = agreement(&name, like_textbook.min(like_crate), LEAST_LIKENESS)?;
            rows.push((
                format!("{name}, {}% wall", wall_share(&world, &camera(place))?),
                [ours * 1e3, fill * 1e3, by_textbook * 1e3, by_crate * 1e3, least],
                [by_textbook / ours, by_crate / ours, ours / two],
            ));
            report.add(format!("{name} / textbook renderer"), by_textbook / ours);
            report.add(format!("{name} / raycaster crate"), by_crate / ours);
        }
    }
    heading(
        "Plain frames, ms, one thread",
        &[
            "scene",
            "gridcast",
            "fill",
            "textbook",
            "`raycaster`",
            "least likeness",
            "textbook ×",
            "`raycaster` ×",
            "two threads ×",
        ],
    );
    rows.iter().for_each(|(name, figures, ratios)| row(name, figures, ratios));
    Ok(())
}

/// Adds lights and sprites where `allowed`, until there are 64 and 1,000.
fn crowd(mut world: World, allowed: impl Fn(DVec2) -> bool) -> Result<World> {
    let (random, barrel) = (&mut Rng::with_seed(4), world.add_texture(Texture::builtin("barrel")?)?);
    while world.sprites().count() < 1000 {
        let place = open_pose(&world, random).position;
        if allowed(place) && world.lights().count() < 64 {
            let mut light = Light::new(place, 5.0);
            light.intensity = 0.3;
            world.add_light(light)?;
        } else if allowed(place) {
            let mut sprite = Sprite::new(barrel, place);
            (sprite.size, sprite.bottom) = (DVec2::splat(0.3), world.floor_height(place));
            world.add_sprite(sprite)?;
        }
    }
    Ok(world)
}

pub fn featured() -> Result {
    let (maze, castle) = (formats::parse_grid(MAZE)?, gridcast::builtin_level()?);
    let (hall, start) = (camera(SCENES[1].1), Camera::new(castle.start().ok_or("no start")?));
    let (behind, crowded) = (crowd(maze.clone(), |place| place.x < 15.0)?, crowd(castle.clone(), |_| true)?);
    let contender = |mut world: World, camera: Camera, moving: usize| -> Result<_> {
        let (mut engine, mut frame, mut way) = (Engine::cpu(1)?, Frame::new(1920, 1080)?, 0.13);
        let lights: Vec<_> = world.lights().map(|(id, _)| id).take(moving).collect();
        Ok(move || {
            way = -way;
            lights.iter().try_for_each(|&id| world.edit_light(id, |light| light.position.x += way))?;
            Ok(engine.render(&world, &camera, &mut frame).map(drop)?)
        })
    };
    let mut smooth = castle.clone();
    smooth.edit_atmosphere(|air| air.smooth = true)?;
    let times = race(
        5.0,
        [
            &mut contender(maze, hall, 0)?,
            &mut contender(behind, hall, 64)?,
            &mut contender(castle, start, 0)?,
            &mut contender(smooth, start, 0)?,
            &mut contender(crowded.clone(), start, 0)?,
            &mut contender(crowded, start, 64)?,
        ],
    )?;
    heading("Lights and sprites at 1080p, one thread", &["scene", "ms", "× plain"]);
    let names = [
        "plain hall",
        "plain hall, with 64 moving lights and 1,000 sprites out of view",
        "the castle's hall",
        "the same, with smooth textures",
        "the castle's hall, with 64 lights and 1,000 sprites",
        "the same, every light moving every frame",
    ];
    names.iter().zip(times).for_each(|(name, time)| row(name, &[time * 1e3], &[time / times[0]]));
    Ok(())
}
