use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use gridcast::{Camera, Engine, Frame, PixelId, Pose, Target, World};

use crate::args::RenderArgs;
use crate::npy;
use crate::output::{self, has_extension};
use crate::table::Table;

/// Views are drawn this many pixels at a time, so memory does not grow with their number.
const PIXELS_A_BATCH: usize = 4 << 20;

pub fn checked_pose([x, y, yaw]: [f64; 3]) -> Result<Pose> {
    let pose = Pose::new(x, y, yaw);
    Ok(pose.check().map(|()| pose)?)
}

pub fn run(args: &RenderArgs) -> Result<()> {
    let path = args.output.as_deref().unwrap_or(Path::new("gridcast.png"));
    let is_png = (has_extension(path, "png") || output::is_stream(path)) && args.poses.is_none();
    let wanted = if args.poses.is_some() { "many views need a .npy file" } else { "the name must end in .png or .npy" };
    ensure!(is_png || has_extension(path, "npy") || output::is_stream(path), "{}: {wanted}", path.display());
    let resolve =
        |path: &Path| Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let paths: Vec<_> =
        [Some(path), args.depth.as_deref(), args.ids.as_deref()].into_iter().flatten().filter_map(resolve).collect();
    ensure!(
        (1..paths.len()).all(|index| !paths[..index].contains(&paths[index])),
        "colour, depth and ids each need a file of their own"
    );
    Target::new(args.size.x, args.size.y)?;
    let (world, mut engine) = (args.common.map.load()?, args.common.backend.engine()?);
    output::maybe_to(args.depth.as_deref(), |depth| {
        output::maybe_to(args.ids.as_deref(), |ids| {
            let mut files = Files { colour: None, depth: depth.map(|sink| sink as _), ids: ids.map(|sink| sink as _) };
            if is_png {
                return one_frame(args, &world, &mut engine, &mut files)?.save_png(path).map_err(Into::into);
            }
            output::to(Some(path), |colour| {
                let mut files = Files {
                    colour: Some(colour),
                    depth: files.depth.take().map(|sink| sink as _),
                    ids: files.ids.take().map(|sink| sink as _),
                };
                match &args.poses {
                    Some(poses) => many_views(args, &world, &mut engine, poses, &mut files),
                    None => one_frame(args, &world, &mut engine, &mut files).map(drop),
                }
            })
        })
    })
}

/// The .npy files being written.
struct Files<'a> {
    colour: Option<&'a mut dyn Write>,
    depth: Option<&'a mut dyn Write>,
    ids: Option<&'a mut dyn Write>,
}

impl Files<'_> {
    fn begin(&mut self, shape: &[u64]) -> Result<()> {
        self.colour.as_mut().map_or(Ok(()), |sink| npy::header(sink, npy::UINT8, &[shape, &[3]].concat()))?;
        self.depth.as_mut().map_or(Ok(()), |sink| npy::header(sink, npy::FLOAT32, shape))?;
        Ok(self.ids.as_mut().map_or(Ok(()), |sink| npy::header(sink, npy::UINT32, shape))?)
    }

    fn append(&mut self, colour: &[[u8; 4]], depth: &[f32], ids: &[PixelId]) -> Result<()> {
        if let Some(sink) = &mut self.colour {
            for pixels in colour.chunks(1 << 16) {
                sink.write_all(
                    pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().as_flattened(),
                )?;
            }
        }
        self.depth.as_mut().map_or(Ok(()), |sink| sink.write_all(bytemuck::cast_slice(depth)))?;
        Ok(self.ids.as_mut().map_or(Ok(()), |sink| sink.write_all(bytemuck::cast_slice(ids)))?)
    }
}

fn one_frame(args: &RenderArgs, world: &World, engine: &mut Engine, files: &mut Files<'_>) -> Result<Frame> {
    let camera = args.camera.camera(world, &args.common.map)?;
    let mut frame = Frame::new(args.size.x, args.size.y)?;
    if args.depth.is_some() {
        frame = frame.with_depth();
    }
    if args.ids.is_some() {
        frame = frame.with_ids();
    }
    output::warn_of_overflow(engine.render(world, &camera, &mut frame)?.overflowed);
    files.begin(&[args.size.y.into(), args.size.x.into()])?;
    files.append(frame.colour(), frame.depth(), frame.ids()).map(|()| frame)
}

fn many_views(
    args: &RenderArgs,
    world: &World,
    engine: &mut Engine,
    poses: &Path,
    files: &mut Files<'_>,
) -> Result<()> {
    let (table, pixels) = (Table::open(poses, ["x", "y", "yaw"])?, args.size.element_product() as usize);
    let camera = |row: [f64; 3]| Ok(args.camera.at(checked_pose(row)?));
    let count = table.check(camera)?;
    world.pick(&camera([0.0; 3])?, args.size, [0, 0])?;
    files.begin(&[count as u64, args.size.y.into(), args.size.x.into()])?;
    let (bar, mut overflowed) = (output::progress(count, "views")?, false);
    let (mut colour, mut depth, mut ids) = (Vec::new(), Vec::new(), Vec::new());
    table.batches((PIXELS_A_BATCH / pixels).clamp(1, 4096), camera, |cameras: &[Camera]| {
        colour.resize(cameras.len() * pixels, [0; 4]);
        let mut target = Target::new(args.size.x, args.size.y)?.with_colour(&mut colour);
        if args.depth.is_some() {
            depth.resize(cameras.len() * pixels, 0.0);
            target = target.with_depth(&mut depth);
        }
        if args.ids.is_some() {
            ids.resize(cameras.len() * pixels, PixelId::default());
            target = target.with_ids(&mut ids);
        }
        overflowed |= engine.render_views(&[world], cameras, target)?.overflowed;
        bar.inc(cameras.len() as u64);
        files.append(&colour, &depth, &ids)
    })?;
    output::warn_of_overflow(overflowed);
    Ok(())
}
