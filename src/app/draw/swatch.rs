//! Tiles in their own textures, seen from above.

use glam::{DVec2, UVec2};
use rustc_hash::FxHashMap;

use super::canvas::{Colour, blend, places_in};
use super::floor::{DEPTH, FloorView, OUTSIDE};
use super::plan::{Plan, open_corner};
use crate::{Axis, FloorCell, Shape, Terrain, TextureId, Tile, TileId, World};

pub const SIDE: u32 = 32;
/// Floors are darkened and what stands on them is lightened, so that stone can be told from stone.
const SHADE: Colour = [0, 0, 0, 110];
const HIGHLIGHT: Colour = [255, 255, 255, 40];
/// Of the bar that shows a door or a thin wall, in cells.
const BAR_WIDTH: f64 = 0.36;
/// The least that a box is drawn, in cells.
const THINNEST_BOX: f64 = 0.1;

/// Row by row.
pub type Swatch = Vec<Colour>;

fn texel(world: &World, texture: TextureId, point: DVec2) -> Colour {
    let texel = world.texture(texture).and_then(|texture| {
        let place = (point * texture.size().as_dvec2()).as_uvec2();
        texture.rgba().as_chunks().0.get((place.y * texture.extent().x + place.x) as usize)
    });
    texel.copied().unwrap_or(OUTSIDE)
}

/// The texture of what stands at a point of a tile.
fn standing(tile: &Tile, point: DVec2) -> Option<TextureId> {
    let from_middle = point - 0.5;
    let is_solid = match tile.shape {
        Shape::Open => false,
        Shape::Door(Axis::EastWest) | Shape::Thin(Axis::EastWest) => from_middle.y.abs() < BAR_WIDTH / 2.0,
        Shape::Door(_) | Shape::Thin(_) => from_middle.x.abs() < BAR_WIDTH / 2.0,
        Shape::Wedge(corner) => from_middle.dot(open_corner(corner)) < 0.0,
        _ => true,
    };
    let boxes = tile.boxes.iter().filter(|cuboid| {
        let half = ((cuboid.to - cuboid.from).truncate() / 2.0).max(DVec2::splat(THINNEST_BOX));
        (point - cuboid.from.midpoint(cuboid.to).truncate()).abs().cmple(half).all()
    });
    let highest = boxes.max_by(|a, b| a.to.z.total_cmp(&b.to.z));
    is_solid.then_some(tile.walls[0]).or(highest.map(|cuboid| cuboid.texture.unwrap_or(tile.walls[0])))
}

pub fn swatch(world: &World, tile: &Tile) -> Swatch {
    let points = places_in(UVec2::splat(SIDE)).map(|place| (place.as_dvec2() + 0.5) / f64::from(SIDE));
    let colours = points.map(|point| {
        let floor = blend(blend(OUTSIDE, texel(world, tile.floor, point)), SHADE);
        standing(tile, point).map_or(floor, |texture| blend(blend(floor, texel(world, texture, point)), HIGHLIGHT))
    });
    colours.collect()
}

/// Where a further floor has nothing, floor 0 shows faintly.
pub fn draw_tiles(floor: FloorView<'_>, plan: &mut Plan) {
    let world = floor.world;
    let mut swatches = FxHashMap::<(TileId, bool), Swatch>::default();
    plan.fill_finely(|cell, row, columns, pixels| {
        let held = world.holds(FloorCell::new(cell, floor.number));
        let id = held.unwrap_or_else(|| world.cell(cell));
        let Some(tile) = world.tile(id).filter(|_| world.contains(cell)) else { return pixels.fill(OUTSIDE) };
        let swatch = swatches.entry((id, held.is_some())).or_insert_with(|| {
            let faded = |colour| if held.is_some() { colour } else { blend(colour, DEPTH) };
            swatch(world, tile).into_iter().map(faded).collect()
        });
        let texel = |share: f64| ((share * f64::from(SIDE)) as u32).min(SIDE - 1);
        for (pixel, &column) in pixels.iter_mut().zip(columns) {
            *pixel = swatch[(texel(row) * SIDE + texel(column)) as usize];
        }
    });
}
