use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use gridcast::{Camera, Engine, Frame, PixelId, PixelLayout, Target, World};

use crate::args::RenderArgs;
use crate::npy;
use crate::output::{self, has_extension};
use crate::sink::Sink;
use crate::table::{PoseTable, Space};

/// Views are drawn this many pixels at a time, so memory does not grow with their number.
const PIXELS_A_BATCH: usize = 4 << 20;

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
    let mut engine = args.common.backend.engine()?;
    let mut files = Files {
        depth: args.depth.as_deref().map(Sink::file).transpose()?,
        ids: args.ids.as_deref().map(Sink::file).transpose()?,
        colour: (!is_png).then(|| Sink::file(path)).transpose()?,
    };
    let frame = match &table {
        Some(table) => many_views(args, &world, &mut engine, table, &mut files).map(|()| None)?,
        None => Some(one_frame(args, &world, space, &mut engine, &mut files)?),
    };
    // No file takes its place until all have been written.
    let mut sinks: Vec<Sink> = [files.colour, files.depth, files.ids].into_iter().flatten().collect();
    sinks.iter_mut().try_for_each(Sink::flush)?;
    frame.filter(|_| is_png).map_or(Ok(()), |frame| output::save_frame(&frame, path))?;
    sinks.into_iter().try_for_each(Sink::finish)
}

/// The .npy files being written.
struct Files {
    colour: Option<Sink>,
    depth: Option<Sink>,
    ids: Option<Sink>,
}

impl Files {
    fn begin(&mut self, shape: &[u64]) -> Result<()> {
        self.colour.as_mut().map_or(Ok(()), |sink| npy::header(sink, npy::UINT8, &[shape, &[3]].concat()))?;
        self.depth.as_mut().map_or(Ok(()), |sink| npy::header(sink, npy::FLOAT32, shape))?;
        Ok(self.ids.as_mut().map_or(Ok(()), |sink| npy::header(sink, npy::UINT32, shape))?)
    }

    fn append(&mut self, rgb: &[u8], depth: &[f32], ids: &[PixelId]) -> Result<()> {
        self.colour.as_mut().map_or(Ok(()), |sink| sink.write_all(rgb))?;
        self.depth.as_mut().map_or(Ok(()), |sink| sink.write_all(bytemuck::cast_slice(depth)))?;
        Ok(self.ids.as_mut().map_or(Ok(()), |sink| sink.write_all(bytemuck::cast_slice(ids)))?)
    }
}

fn one_frame(args: &RenderArgs, world: &World, space: Space, engine: &mut Engine, files: &mut Files) -> Result<Frame> {
    let camera = match args.camera.pose {
        Some(pose) => args.camera.at(space.pose(pose.position.x, pose.position.y, pose.yaw)?),
        None => args.camera.camera(world, &args.common.map)?,
    };
    let mut frame = Frame::new(args.size.x, args.size.y)?;
    if args.depth.is_some() {
        frame = frame.with_depth();
    }
    if args.ids.is_some() {
        frame = frame.with_ids();
    }
    output::warn_of_overflow(engine.render(world, &camera, &mut frame)?.overflowed);
    files.begin(&[args.size.y.into(), args.size.x.into()])?;
    let mut rgb = Vec::new();
    if files.colour.is_some() {
        rgb.extend(frame.colour().iter().flat_map(|pixel| &pixel[..3]));
    }
    files.append(&rgb, frame.depth(), frame.ids()).map(|()| frame)
}

fn many_views(
    args: &RenderArgs,
    world: &World,
    engine: &mut Engine,
    table: &PoseTable,
    files: &mut Files,
) -> Result<()> {
    let pixels = args.size.element_product() as usize;
    let count = table.count;
    world.pick(&args.camera.at(Default::default()), args.size, [0, 0])?;
    files.begin(&[count as u64, args.size.y.into(), args.size.x.into()])?;
    let (bar, mut overflowed) = (output::progress(count, "views")?, false);
    let (mut colour, mut depth, mut ids) = (Vec::new(), Vec::new(), Vec::new());
    table.batches((PIXELS_A_BATCH / pixels).clamp(1, 4096), |poses| {
        let cameras: Vec<Camera> = poses.iter().map(|&pose| args.camera.at(pose)).collect();
        colour.resize(cameras.len() * pixels * PixelLayout::Rgb.bytes_per_pixel(), 0);
        let mut target = Target::new(args.size.x, args.size.y)?.with_pixels(PixelLayout::Rgb, &mut colour);
        if args.depth.is_some() {
            depth.resize(cameras.len() * pixels, 0.0);
            target = target.with_depth(&mut depth);
        }
        if args.ids.is_some() {
            ids.resize(cameras.len() * pixels, PixelId::default());
            target = target.with_ids(&mut ids);
        }
        overflowed |= engine.render_views(&[world], &cameras, target)?.overflowed;
        bar.inc(cameras.len() as u64);
        files.append(&colour, &depth, &ids)
    })?;
    output::warn_of_overflow(overflowed);
    Ok(())
}
