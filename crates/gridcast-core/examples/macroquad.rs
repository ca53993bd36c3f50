//! gridcast's core inside another engine: it fills a frame, and macroquad shows that as a texture.
//! `cargo run --release -p gridcast-core --example macroquad`

use gridcast_core::glam::DVec2;
use gridcast_core::{Body, Camera, Engine, Frame, Light, Pose, Result, Texture, Tile, TileId, World};
use macroquad::prelude::{self as quad, KeyCode};

const MAP: [&str; 9] = [
    "#############",
    "#.....#.....#",
    "#.....#..#..#",
    "#.....#.....#",
    "#...........#",
    "#.....#.....#",
    "#..#..#..#..#",
    "#.....#.....#",
    "#############",
];
const WIDTH: u16 = 960;
const HEIGHT: u16 = 540;
const TEXELS: u32 = 64;
/// Cells a second, and degrees a second.
const WALK: f64 = 3.0;
const TURN: f64 = 140.0;

/// Staggered blocks of one colour with dark joints.
fn masonry(block_width: u32, block_height: u32, [red, green, blue]: [u8; 3]) -> Result<Texture> {
    let texel = |index: u32| {
        let y = index / TEXELS;
        let x = index % TEXELS + y / block_height % 2 * block_width / 2;
        let is_joint = x.is_multiple_of(block_width) || y.is_multiple_of(block_height);
        if is_joint { [red / 2, green / 2, blue / 2, 255] } else { [red, green, blue, 255] }
    };
    Texture::from_rgba(TEXELS, TEXELS, (0..TEXELS * TEXELS).flat_map(texel).collect())
}

fn build_world() -> Result<World> {
    let mut world = World::new(MAP[0].len() as u32, MAP.len() as u32)?;
    let brick = world.add_texture(masonry(16, 8, [190, 110, 80])?)?;
    let slabs = world.add_texture(masonry(32, 32, [160, 160, 150])?)?;
    world.edit_tile(TileId::EMPTY, |tile| *tile = Tile::open(slabs, Some(slabs)))?;
    let wall = world.add_tile(Tile::wall(brick))?;
    world.fill(|cell| if MAP[cell.y as usize].as_bytes()[cell.x as usize] == b'#' { wall } else { TileId::EMPTY })?;
    world.edit_atmosphere(|air| air.ambient = [70, 70, 90])?;
    for (place, colour) in [([3.5, 3.0], [255, 220, 160]), ([10.5, 4.5], [140, 190, 255])] {
        let mut light = Light::new(place, 7.0);
        light.colour = colour;
        world.add_light(light)?;
    }
    Ok(world)
}

fn axis(more: [KeyCode; 2], less: [KeyCode; 2]) -> f64 {
    let held = |keys: [KeyCode; 2]| f64::from(u8::from(keys.into_iter().any(quad::is_key_down)));
    held(more) - held(less)
}

async fn play() -> Result<()> {
    let world = build_world()?;
    let mut engine = Engine::new();
    let mut frame = Frame::new(WIDTH.into(), HEIGHT.into())?;
    let mut pose = Pose::new(1.5, 4.5, 0.0);
    let mut body = Body::new(&world, pose.position);
    let screen = quad::Texture2D::from_rgba8(WIDTH, HEIGHT, frame.colour().as_flattened());
    while !quad::is_key_pressed(KeyCode::Escape) {
        let seconds = f64::from(quad::get_frame_time());
        pose.yaw += axis([KeyCode::D, KeyCode::Right], [KeyCode::A, KeyCode::Left]) * TURN * seconds;
        let way: DVec2 = pose.direction() * axis([KeyCode::W, KeyCode::Up], [KeyCode::S, KeyCode::Down]);
        body.slide(&world, way * WALK * seconds)?;
        pose.position = body.position;

        engine.render(&world, &Camera::new(pose), &mut frame)?;
        screen.update_from_bytes(WIDTH.into(), HEIGHT.into(), frame.colour().as_flattened());
        let dest_size = Some(quad::vec2(quad::screen_width(), quad::screen_height()));
        quad::draw_texture_ex(
            &screen,
            0.0,
            0.0,
            quad::WHITE,
            quad::DrawTextureParams { dest_size, ..Default::default() },
        );
        quad::draw_text("W A S D or arrows; Esc quits", 12.0, 28.0, 26.0, quad::WHITE);
        quad::next_frame().await;
    }
    Ok(())
}

fn main() {
    let window = quad::Conf {
        window_title: "gridcast in macroquad".to_owned(),
        window_width: WIDTH.into(),
        window_height: HEIGHT.into(),
        ..Default::default()
    };
    macroquad::Window::from_config(window, async {
        if let Err(error) = play().await {
            eprintln!("error: {error}");
            std::process::exit(1);
        }
    });
}
