use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use gridcast::{Camera, Engine, Frame, PixelId, PixelLayout, Pose, Target, World};

use crate::args::RenderArgs;
use crate::npy;
use crate::output::{self, has_extension};
use crate::sink::Sink;
use crate::table::{PoseTable, Station};

/// Views are drawn this many pixels at a time, so memory does not grow with their number.
const PIXELS_A_BATCH: usize = 4 << 20;

/// The .npy files of colour, depth and ids, where they are wanted.
type Files = [Option<Sink>; 3];

pub fn run(args: &RenderArgs) -> Result<()> {
    let path = args.output.as_deref().unwrap_or(Path::new("gridcast.png"));
    let is_png = (has_extension(path, "png") || output::is_stream(path)) && args.poses.is_none();
    let wanted = if args.poses.is_some() { "many views need a .npy file" } else { "the name must end in .png or .npy" };
    ensure!(is_png || has_extension(path, "npy") || output::is_stream(path), "{}: {wanted}", path.display());
    Target::new(args.size.x, args.size.y)?;
    let outputs: Vec<&Path> = [Some(path), args.depth.as_deref(), args.ids.as_deref()].into_iter().flatten().collect();
    let world = args.common.map.load_sparing(args.poses.as_deref(), &outputs)?;
    let space = args.common.map.space(&world, args.metric)?;
    let table =
        args.poses.as_ref().map(|poses| PoseTable::open(poses, args.columns.as_ref(), space, &world)).transpose()?;
    let mut engine = Engine::new(args.common.backend)?;
    engine.set_samples(args.camera.samples.unwrap_or(1))?;
    let depth = args.depth.as_deref().map(Sink::file).transpose()?;
    let ids = args.ids.as_deref().map(Sink::file).transpose()?;
    let mut files = [(!is_png).then(|| Sink::file(path)).transpose()?, depth, ids];
    let mut picture = is_png.then(|| Frame::new(args.size.x, args.size.y)).transpose()?;
    let camera = match (&table, args.camera.pose) {
        (Some(_), _) => args.camera.at(Pose::default(), None),
        (None, Some(pose)) => args.camera.at(space.pose(pose.position.x, pose.position.y, pose.yaw)?, None),
        (None, None) => args.camera.camera(&world, &args.common.map)?,
    };
    // Picking checks the camera before anything is written.
    world.pick(&camera, args.size, [0, 0])?;
    draw(args, &world, &mut engine, table.as_ref(), camera, &mut picture, &mut files)?;
    // No file takes its place until all have been written.
    files.iter_mut().flatten().try_for_each(Sink::flush)?;
    picture.map_or(Ok(()), |picture| output::save_frame(&picture, path))?;
    files.into_iter().flatten().try_for_each(Sink::finish)
}

fn append(files: &mut Files, parts: [&[u8]; 3]) -> Result<()> {
    let mut wanted = files.iter_mut().zip(parts).filter_map(|(sink, part)| Some((sink.as_mut()?, part)));
    Ok(wanted.try_for_each(|(sink, part)| sink.write_all(part))?)
}

/// Draws a view from each pose of the `table`, or else from the one `camera`. A `picture` takes the colour.
fn draw(
    args: &RenderArgs,
    world: &World,
    engine: &mut Engine,
    table: Option<&PoseTable>,
    camera: Camera,
    picture: &mut Option<Frame>,
    files: &mut Files,
) -> Result<()> {
    let pixels = args.size.element_product() as usize;
    let count = table.map(|table| table.count as u64);
    let shape = [count.as_slice(), &[args.size.y.into(), args.size.x.into()]].concat();
    let colour_header = npy::header(npy::UINT8, &[&shape[..], &[3]].concat());
    append(files, [&colour_header, &npy::header(npy::FLOAT32, &shape), &npy::header(npy::UINT32, &shape)])?;
    let (mut colour, mut depth, mut ids) = (Vec::new(), Vec::new(), Vec::new());
    let mut overflowed = false;
    let mut draw_batch = |stations: &[Station]| {
        let cameras = Vec::from_iter(stations.iter().map(|station| args.camera.at(station.pose, station.eye)));
        let mut target = if let Some(picture) = picture {
            Target::from(picture)
        } else {
            colour.resize(cameras.len() * pixels * PixelLayout::Rgb.bytes_per_pixel(), 0);
            Target::new(args.size.x, args.size.y)?.with_pixels(PixelLayout::Rgb, &mut colour)
        };
        if args.depth.is_some() {
            depth.resize(cameras.len() * pixels, 0.0);
            target = target.with_depth(&mut depth);
        }
        if args.ids.is_some() {
            ids.resize(cameras.len() * pixels, PixelId::default());
            target = target.with_ids(&mut ids);
        }
        overflowed |= engine.render_views(&[world], &cameras, target)?.overflowed;
        append(files, [&colour, bytemuck::cast_slice(&depth), bytemuck::cast_slice(&ids)])
    };
    match table {
        Some(table) => table.batches((PIXELS_A_BATCH / pixels).clamp(1, 4096), "views", draw_batch)?,
        None => draw_batch(&[Station { pose: camera.pose, eye: camera.eye }])?,
    }
    if overflowed {
        output::warn("a column held more surfaces or sprites than the limits allow, so the farthest are missing");
    }
    Ok(())
}
