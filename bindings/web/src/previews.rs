//! Small pictures of a level and of its tiles.

use gridcast::app::draw::floor::FloorView;
use gridcast::app::draw::plan::Plan;
use gridcast::app::draw::swatch::{SIDE, draw_tiles, swatch};
use gridcast::glam::{IVec2, UVec2};
use gridcast::{Camera, Engine, Frame, Shape, Terrain, Tile, World};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use crate::level::Level;
use crate::screen::image;
use crate::values::{JsPainting, Result, to_js};

const PICTURE: UVec2 = UVec2::new(160, 100);

#[derive(Serialize)]
struct Sample {
    description: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    picture: ImageData,
}

fn describe(world: &World, tile: &Tile) -> String {
    let kind = match tile.shape {
        Shape::Block => "wall",
        Shape::Door(_) => "door",
        Shape::Wedge(_) => "wall at 45°",
        Shape::Thin(_) if tile.see_through => "window or grate",
        Shape::Thin(_) => "thin wall",
        _ if tile.lift.is_some() => "lift",
        _ if tile.mirror > 0.0 => "mirror",
        _ if !tile.boxes.is_empty() => "boxes",
        _ if tile.floor_slope != gridcast::glam::DVec2::ZERO => "slope",
        _ => "floor",
    };
    let boxed = tile.boxes.first().map(|cuboid| cuboid.texture.unwrap_or(tile.walls[0]));
    let texture = if tile.shape == Shape::Open { boxed.unwrap_or(tile.floor) } else { tile.walls[0] };
    let texture = world.texture(texture).and_then(|texture| texture.builtin_name());
    let height = (tile.floor_height != 0.0).then(|| format!("at height {}", tile.floor_height));
    let parts = [Some(tile.name.as_str()).filter(|&name| name != kind), Some(kind), texture, height.as_deref()];
    Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join(", ")
}

#[wasm_bindgen]
impl Level {
    /// The key of the legend that has this number, in words and from above.
    #[wasm_bindgen(unchecked_return_type = "{ description: string; picture: ImageData } | null")]
    pub fn sample(&self, number: usize) -> Result<JsValue> {
        let loaded = self.loaded()?;
        let Some(key) = loaded.legend.get(number) else { return Ok(JsValue::NULL) };
        // Outside the map an overlay lies on the empty tile.
        let tile = key.tile_in(&loaded.world, IVec2::NEG_ONE);
        let picture = image(swatch(&loaded.world, &tile).as_flattened(), UVec2::splat(SIDE))?;
        to_js(&Sample { description: describe(&loaded.world, &tile), picture })
    }

    /// The view from the start, and floor 0 from above.
    pub fn pictures(&self, painting: JsPainting) -> Result<Vec<ImageData>> {
        let (world, _) = self.painted(painting)?;
        let mut frame = Frame::new(PICTURE.x, PICTURE.y)?;
        let camera = Camera::at_start(&world).unwrap_or_else(|| Camera::new(Default::default()));
        Engine::cpu(1)?.render(&world, &camera, &mut frame)?;
        let map = world.size().as_dvec2();
        let mut plan = Plan::new(PICTURE, map / 2.0, (PICTURE.as_dvec2() / map).min_element())?;
        draw_tiles(FloorView::new(&world, 0)?, &mut plan);
        [frame.colour().as_flattened(), plan.canvas.0.data()].into_iter().map(|pixels| image(pixels, PICTURE)).collect()
    }
}
