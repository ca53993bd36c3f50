//! What pixel layouts, further planes, smooth textures and sprites add to small views.

use gridcast::glam::DVec2;
use gridcast::{Backend, Engine, PixelId, PixelLayout, Sprite, Target, Texture, World, formats};

use crate::batches::{cameras, poses};
use crate::report::{heading, race, row};
use crate::{MAZE, Result};

const VIEWS: usize = 256;
const BARRELS: usize = 24;
const LAYOUTS: [PixelLayout; 4] = [PixelLayout::Rgba, PixelLayout::Rgb, PixelLayout::ChannelsFirst, PixelLayout::Grey];

pub fn beside_rgba() -> Result {
    heading("256 views in each layout", &["engine, map and size", "RGBA, ms", "RGB", "channels first", "grey"]);
    let maze = formats::parse_grid(MAZE)?;
    let castle = gridcast::builtin_level()?;
    for (backend, name, world, [width, height]) in [
        (Backend::Cpu, "maze", &maze, [64, 64]),
        (Backend::Cpu, "maze", &maze, [160, 120]),
        (Backend::Cpu, "built-in level", &castle, [64, 64]),
        (Backend::Gpu, "maze", &maze, [64, 64]),
    ] {
        let cameras = &cameras(world, VIEWS);
        let engine = || if backend == Backend::Cpu { Engine::cpu(1) } else { Engine::new(backend) };
        let contender = |layout: PixelLayout| -> Result<_> {
            let mut engine = engine()?;
            let mut bytes = vec![0; VIEWS * (width * height) as usize * layout.bytes_per_pixel()];
            Ok(move || {
                let target = Target::new(width, height)?.with_pixels(layout, &mut bytes);
                Ok(engine.render_views(&[world], cameras, target).map(drop)?)
            })
        };
        let [first, second, third, fourth] = LAYOUTS.map(contender);
        let [rgba, others @ ..] = race(2.0, [&mut first?, &mut second?, &mut third?, &mut fourth?])?;
        row(&format!("{}: {name}, {width}×{height}", engine()?), &[rgba * 1e3], &others.map(|time| time / rgba));
    }
    Ok(())
}

/// 15×15 cells, with no inner wall.
fn arena(barrels: usize) -> Result<World> {
    let mut world = formats::from_walls(15, 15, |cell| cell.min_element() == 0 || cell.max_element() == 14)?;
    let barrel = world.add_texture(Texture::builtin("barrel")?)?;
    for pose in &poses(&world, VIEWS + barrels)[VIEWS..] {
        let mut sprite = Sprite::new(barrel, pose.position);
        sprite.size = DVec2::splat(0.5);
        world.add_sprite(sprite)?;
    }
    Ok(world)
}

fn smoothed(world: &World) -> Result<World> {
    let mut smooth = world.clone();
    smooth.edit_atmosphere(|air| air.smooth = true)?;
    Ok(smooth)
}

/// Draws 64×64 views at one of the SIMD levels.
fn viewing(level: usize, world: &World, layout: PixelLayout, is_measured: bool) -> Result<impl FnMut() -> Result> {
    let mut engine = Engine::cpu_at_each_simd_level(1)?.swap_remove(level);
    let cameras = cameras(world, VIEWS);
    let pixels = VIEWS * 64 * 64;
    let mut bytes = vec![0; pixels * layout.bytes_per_pixel()];
    let mut depth = vec![0.0; pixels];
    let mut ids = vec![PixelId::default(); pixels];
    Ok(move || {
        let target = Target::new(64, 64)?.with_pixels(layout, &mut bytes);
        let target = if is_measured { target.with_depth(&mut depth).with_ids(&mut ids) } else { target };
        Ok(engine.render_views(&[world], &cameras, target).map(drop)?)
    })
}

pub fn extras() -> Result {
    let maze = formats::parse_grid(MAZE)?;
    let town = gridcast::builtin_level()?;
    let [empty, barrels] = [arena(0)?, arena(BARRELS)?];
    heading(
        "256 views of 64×64, as multiples of plain RGBA's time",
        &["level and map", "ms", "RGB", "depth and ids too", "smooth", "24 barrels"],
    );
    for (level, engine) in Engine::cpu_at_each_simd_level(1)?.iter().enumerate().take(2) {
        for (name, world) in [("maze", &maze), ("built-in level", &town), ("15×15 arena", &empty)] {
            let smooth = smoothed(world)?;
            let [plain, others @ ..] = race(
                2.0,
                [
                    &mut viewing(level, world, PixelLayout::Rgba, false)?,
                    &mut viewing(level, world, PixelLayout::Rgb, false)?,
                    &mut viewing(level, world, PixelLayout::Rgba, true)?,
                    &mut viewing(level, &smooth, PixelLayout::Rgba, false)?,
                    &mut viewing(level, &barrels, PixelLayout::Rgba, false)?,
                ],
            )?;
            let shown = others.len() - usize::from(!std::ptr::eq(world, &empty));
            row(&format!("{engine}: {name}"), &[plain * 1e3], &others.map(|time| time / plain)[..shown]);
        }
    }
    Ok(())
}
