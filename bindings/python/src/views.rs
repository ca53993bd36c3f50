use gridcast::{Camera, Overlay, PixelId, Pose, SpriteId, Target};
use gridcast_core::support::total;
use pyo3::prelude::*;

use crate::arrays::{Array, input, output};
use crate::engines::in_parts;
use crate::errors::{Result, in_row};
use crate::names::{LAYOUTS, choose};
use crate::selection::{Chosen, Selection};
use crate::world::pose_in;
use crate::world::{TextureSource, World};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Lens {
    size: [u32; 2],
    layout: String,
    fov: f64,
    pitch: f64,
    /// One for all rows, one for each, or none.
    eye: Vec<f64>,
    own_sprite: Vec<u32>,
    draw_distance: f64,
    depth_shading: bool,
    mipmaps: bool,
    metric: bool,
}

impl Lens {
    fn camera(&self, row: usize, pose: Pose) -> Camera {
        let mut camera = Camera::new(pose);
        camera.fov = self.fov;
        camera.pitch = self.pitch;
        camera.eye = self.eye.get(row).or(self.eye.first()).copied();
        camera.own_sprite = self.own_sprite.get(row).or(self.own_sprite.first()).copied().map(SpriteId::from_index);
        camera.draw_distance = self.draw_distance;
        camera.depth_shading = self.depth_shading;
        camera.mipmaps = self.mipmaps;
        camera
    }
}

/// Returns whether any column overflowed.
#[pyfunction]
pub fn render(
    worlds: Chosen<'_>,
    poses: &Array<'_, f64>,
    lens: Lens,
    backend: &str,
    colour: &Array<'_, u8>,
    extras: Option<(Array<'_, f32>, Array<'_, u32>)>,
) -> Result<bool> {
    let py = poses.py();
    let poses = input(poses)?;
    let poses: &[[f64; 3]] = poses.rows()?;
    let worlds = Selection::new(worlds, poses.len())?;
    let layout = choose("layout", &lens.layout, &LAYOUTS)?;
    let [width, height] = lens.size;
    let pixels = Target::new(width, height)?.pixels_per_view();
    let bytes = pixels * layout.bytes_per_pixel();
    let mut colour = output(colour)?;
    let colour: &mut [u8] = colour.rows(total(poses.len(), bytes)?)?;
    let mut depth = extras.as_ref().map(|(depth, _)| output(depth)).transpose()?;
    let mut depth = depth.as_mut().map(|depth| depth.rows::<f32>(poses.len() * pixels)).transpose()?;
    let mut ids = extras.as_ref().map(|(_, ids)| output(ids)).transpose()?;
    let mut ids = ids.as_mut().map(|ids| ids.rows::<PixelId>(poses.len() * pixels)).transpose()?;
    let mut overflowed = false;
    in_parts(py, backend, poses.len(), pixels, |engine, rows| {
        let camera = |row: usize| {
            pose_in(worlds.of(row), poses[row], lens.metric)
                .map(|pose| lens.camera(row, pose))
                .map_err(in_row("poses", row))
        };
        let cameras = rows.clone().map(camera).collect::<gridcast::Result<Vec<_>>>()?;
        let part = rows.start * pixels..rows.end * pixels;
        let mut target =
            Target::new(width, height)?.with_pixels(layout, &mut colour[rows.start * bytes..rows.end * bytes]);
        if let (Some(depth), Some(ids)) = (&mut depth, &mut ids) {
            target = target.with_depth(&mut depth[part.clone()]).with_ids(&mut ids[part.clone()]);
        }
        overflowed |= engine.render_views(&worlds.list(rows.clone()), &cameras, target)?.overflowed;
        if let Some(depth) = depth.as_mut().filter(|_| lens.metric) {
            for (row, view) in rows.zip(depth[part].chunks_mut(pixels)) {
                let cell = worlds.of(row).require_metric_frame()?.resolution();
                view.iter_mut().for_each(|depth| *depth = (f64::from(*depth) * cell) as f32);
            }
        }
        Ok(())
    })?;
    Ok(overflowed)
}

/// Turns `points` into their places on the screen and their depths, or NaN.
#[pyfunction]
pub fn project(world: &World, pose: [f64; 3], lens: Lens, points: &Array<'_, f64>, count: usize) -> Result {
    let camera = lens.camera(0, pose_in(&world.0, pose, false)?);
    for (row, point) in output(points)?.rows::<[f64; 3]>(count)?.iter_mut().enumerate() {
        let place = world.0.project(&camera, lens.size, *point).map_err(in_row("points", row))?;
        *point = place.map_or([f64::NAN; 3], Into::into);
    }
    Ok(())
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Placing {
    position: [f64; 2],
    size: Option<[f64; 2]>,
    frame: u32,
    sheet: Option<(u32, u32)>,
    light: [f64; 3],
    opacity: f64,
}

#[pyfunction]
pub fn overlay(
    source: TextureSource<'_>,
    placing: Placing,
    size: [u32; 2],
    layout: &str,
    views: &Array<'_, u8>,
    bytes: usize,
) -> Result {
    let texture = source.load(placing.sheet)?;
    let mut overlay = Overlay::new(&texture, placing.position);
    overlay.size = placing.size.map_or(overlay.size, Into::into);
    overlay.frame = placing.frame;
    overlay.light = placing.light;
    overlay.opacity = placing.opacity;
    let layout = choose("layout", layout, &LAYOUTS)?;
    Ok(overlay.draw(Target::new(size[0], size[1])?.with_pixels(layout, output(views)?.rows(bytes)?))?)
}
