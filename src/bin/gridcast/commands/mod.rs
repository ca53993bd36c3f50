//! The commands. The small ones are here.

pub mod areas;
pub mod bench;
pub mod lines;
pub mod render;
pub mod verify;

use std::path::Path;

use anyhow::{Result, ensure};
use gridcast::glam::IVec2;
use gridcast::gpu::{self, Headless};
use gridcast::{Engine, FloorCell, Frame, Shape, Terrain, cells_in_rectangle, formats};
use serde_json::json;

use crate::args::{ConvertArgs, InfoArgs, ViewArgs};
use crate::output;
use crate::signals::Hold;

pub fn view(args: &ViewArgs) -> Result<()> {
    let (mut world, files) = args.common.map.load_with_files()?;
    args.resistance.apply(&mut world)?;
    let camera = args.camera.camera(&world, &args.common.map)?;
    let size = args.size.unwrap_or([1280, 720].into());
    // Picking checks the camera and the size before a window opens.
    world.pick(&camera, size, [0, 0])?;
    #[cfg(feature = "viewer")]
    let reason = match crate::viewer::connect() {
        Some(events) => return crate::viewer::run(events, args, world, camera, files),
        None => "there is no display",
    };
    #[cfg(not(feature = "viewer"))]
    let (reason, _) = ("this build has no viewer", files);
    let usual = Path::new("gridcast.png");
    let path = if output::is_free(usual) { usual.to_owned() } else { output::free_picture_name() };
    let mut frame = Frame::new(size.x, size.y)?;
    Engine::new(args.common.backend)?.render(&world, &camera, &mut frame)?;
    output::save_frame(&frame, &path)?;
    eprintln!("{reason}, so the start view was written to {}", path.display());
    Ok(())
}

pub fn info(args: &InfoArgs) -> Result<()> {
    let world = args.map.load()?;
    let (mut solid, mut doors) = (0, 0);
    let cells_on =
        |floor| cells_in_rectangle(&world, IVec2::ZERO, IVec2::MAX).map(move |cell| FloorCell { cell, floor });
    for cell in (0..world.floors().len()).flat_map(cells_on) {
        match world.tile_at(cell).shape {
            Shape::Block => solid += 1,
            Shape::Door(_) => doors += 1,
            _ => {}
        }
    }
    let frame = world.metric_frame();
    let facts = [
        ("width", json!(world.size().x)),
        ("height", json!(world.size().y)),
        ("solid", json!(solid)),
        ("start", json!(world.start().map(|start| [start.position.x, start.position.y, start.yaw]))),
        ("floors", json!(world.floors().len())),
        ("doors", json!(doors)),
        ("tiles", json!(world.tiles().count())),
        ("sprites", json!(world.sprites().count())),
        ("lights", json!(world.lights().count())),
        ("resolution", json!(frame.map(|frame| frame.resolution()))),
        ("origin", json!(frame.map(|frame| frame.origin()))),
    ];
    output::to(None, |out| {
        if args.json {
            return Ok(writeln!(out, "{}", serde_json::Value::from_iter(facts))?);
        }
        let mut known = facts.iter().filter(|(_, value)| !value.is_null());
        Ok(known.try_for_each(|(name, value)| writeln!(out, "{name:<11}{value}"))?)
    })
}

pub fn convert(ConvertArgs { map, output: path }: &ConvertArgs) -> Result<()> {
    ensure!(output::has_extension(path, "toml"), "{}: a level's name must end in .toml", path.display());
    let world = map.load()?;
    let _hold = Hold::new();
    Ok(formats::save(&world, path)?)
}

/// An engine on each adapter.
fn gpu_engines() -> Result<Vec<Engine>> {
    gpu::adapters().iter().map(|adapter| Ok(Headless::on(adapter)?.into())).collect()
}

pub fn adapters() -> Result<()> {
    let adapters = gpu::adapters();
    if adapters.is_empty() {
        eprintln!("no GPU adapter was found; the cpu and reference backends need none");
    }
    output::to(None, |out| {
        for info in adapters.iter().map(gridcast::wgpu::Adapter::get_info) {
            let kind = if gpu::is_software(&info) { "software".to_owned() } else { format!("{:?}", info.device_type) };
            let driver = [info.driver, info.driver_info].join(" ");
            writeln!(out, "{}\t{:?}\t{kind}\t{}", info.name, info.backend, driver.trim())?;
        }
        Ok(())
    })
}
