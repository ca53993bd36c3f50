//! What each pixel layout costs beside RGBA.

use gridcast::{Backend, Engine, PixelLayout, Target, formats};

use crate::batches::cameras;
use crate::report::{heading, race, row};
use crate::{MAZE, Result};

const VIEWS: usize = 256;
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
