//! The pictures of an LDtk project: parts of its tilesets, and its IntGrid colours.

use std::collections::HashMap;

use gridcast_core::{Result, Texture};
use image::{Rgba, RgbaImage};

use super::model::{Definitions, IntGridValue, Layer, Tile, TileRectangle, Tileset};
use crate::editor::{Cut, Datum, NOTHING, Piece, PieceId, Properties, Sketch, Tint};
use crate::files::excerpt;
use crate::images::{self, Purpose, hex_colour};
use crate::reading::{Reading, placeholder, resolve};

const SWATCH_SIDE: u32 = 16;
/// A texel counts as black if its red, green and blue are all below this.
const BLACK_BELOW: u8 = 32;
/// Below this alpha, black is a soft shadow that the floor shows through.
const COVERING_ALPHA: u8 = 128;

/// A tile that a view from above uses for the unseen tops of walls.
#[derive(Clone, Copy, PartialEq)]
pub enum Filler {
    /// One dark colour.
    Whole,
    /// Black and clear: the part of a wall's top, or of its shadow, that overhangs the floor.
    Overhang,
}

impl Filler {
    fn of(image: &RgbaImage) -> Option<Self> {
        let is_black = |texel: &Rgba<u8>| texel.0[..3].iter().all(|&part| part < BLACK_BELOW);
        let first = &image[(0, 0)];
        if is_black(first) && image.pixels().all(|texel| texel == first) {
            return Some(Self::Whole);
        }
        let covers = image.pixels().any(|texel| texel[3] >= COVERING_ALPHA);
        (covers && image.pixels().all(|texel| texel[3] == 0 || is_black(texel))).then_some(Self::Overhang)
    }
}

/// A level's sketch while it is painted, and the pictures that have been cut for it.
pub struct Canvas<'a, 'b> {
    pub definitions: &'a Definitions,
    pub walls: &'a Layer,
    pub sketch: Sketch,
    pub reading: &'a mut Reading<'b>,
    tilesets: HashMap<i64, &'a Tileset>,
    cuts: HashMap<(i64, Cut), Option<PieceId>>,
    fillers: HashMap<PieceId, Filler>,
    stand_ins: HashMap<(i64, [u32; 2]), PieceId>,
}

impl<'a, 'b> Canvas<'a, 'b> {
    pub fn new(definitions: &'a Definitions, walls: &'a Layer, sketch: Sketch, reading: &'a mut Reading<'b>) -> Self {
        let tilesets = definitions.tilesets.iter().map(|tileset| (tileset.uid, tileset)).collect();
        let (cuts, fillers, stand_ins) = Default::default();
        Self { definitions, walls, sketch, reading, tilesets, cuts, fillers, stand_ins }
    }

    /// `None`, with a warning, if the tileset's image is missing.
    fn cut(&mut self, tileset: i64, cut: Cut) -> Result<Option<PieceId>> {
        if let Some(&known) = self.cuts.get(&(tileset, cut)) {
            return Ok(known);
        }
        let sheet = match self.tilesets.get(&tileset) {
            Some(Tileset { rel_path: Some(path), .. }) => {
                self.reading.image(&resolve(self.reading.folder, path), Purpose::Sheet)?
            }
            other => {
                let name = excerpt(other.map_or("", |tileset| &tileset.identifier));
                self.reading.warn(format_args!("the tileset {name} has no image file, so its tiles are not shown"));
                None
            }
        };
        let image = sheet.map(|sheet| cut.take(&sheet)).transpose()?.flatten();
        let filler = image.as_ref().and_then(Filler::of);
        let properties = self.tilesets.get(&tileset).map(|set| tile_data(set, cut.corner)).unwrap_or_default();
        let piece = image.map(images::texture).transpose()?.map(|found| Piece { properties, ..Piece::plain(found) });
        let id = piece.map(|piece| self.sketch.pieces.add(piece)).transpose()?;
        self.fillers.extend(id.zip(filler));
        self.cuts.insert((tileset, cut), id);
        Ok(id)
    }

    pub fn tile(&mut self, layer: &Layer, tile: &Tile) -> Result<Option<PieceId>> {
        let tileset = layer.tileset.unwrap_or(-1);
        let cut = Cut {
            corner: tile.src,
            size: [self.tilesets.get(&tileset).map_or(0, |tileset| tileset.tile_grid_size); 2],
            flip_diagonal: false,
            flip_x: tile.f & 1 != 0,
            flip_y: tile.f & 2 != 0,
            fade: (255.0 * (1.0 - tile.a.unwrap_or(1.0) * layer.opacity.unwrap_or(1.0))).round() as u8,
        };
        self.cut(tileset, cut)
    }

    pub fn filler(&self, piece: PieceId) -> Option<Filler> {
        self.fillers.get(&piece).copied()
    }

    /// The picture of an entity or value. LDtk's own icons are marks for the editor, and give none.
    pub fn icon(&mut self, icon: Option<TileRectangle>) -> Result<Option<PieceId>> {
        let has_file =
            |icon: &TileRectangle| self.tilesets.get(&icon.tileset_uid).is_some_and(|set| set.rel_path.is_some());
        let Some(icon) = icon.filter(has_file) else { return Ok(None) };
        let [x, y, width, height] = icon.src_rect.unwrap_or([icon.x, icon.y, icon.w, icon.h]);
        self.cut(icon.tileset_uid, Cut { corner: [x, y], size: [width, height], ..Cut::default() })
    }

    /// The placeholder for a tile that has no picture.
    pub fn stand_in(&mut self, layer: &Layer, tile: &Tile) -> Result<PieceId> {
        let tileset = layer.tileset.unwrap_or(-1);
        if let Some(&known) = self.stand_ins.get(&(tileset, tile.src)) {
            return Ok(known);
        }
        let picture = match self.tilesets.get(&tileset) {
            Some(Tileset { rel_path: Some(path), tile_grid_size: side, .. }) => {
                let part = [tile.src[0], tile.src[1], *side, *side];
                self.reading.stand_in_if_missing(&resolve(self.reading.folder, path), Some(part))?
            }
            _ => placeholder()?,
        };
        Ok(*self.stand_ins.entry((tileset, tile.src)).or_insert(self.sketch.pieces.add(Piece::plain(picture))?))
    }

    /// An IntGrid value: its colour, under its tile if it has one.
    pub fn value(&mut self, number: u32, value: Option<&IntGridValue>, opacity: f64) -> Result<PieceId> {
        let colour = value.and_then(|value| hex_colour(&value.color)).unwrap_or([150, 150, 150, 255]);
        let name = value.and_then(|value| value.identifier.clone()).unwrap_or_else(|| number.to_string());
        let mut id = self.sketch.pieces.add(Piece { name, ..Piece::plain(swatch(colour)?) })?;
        let icon = self.icon(value.and_then(|value| value.tile))?;
        self.sketch.pieces.lay(&mut id, icon.unwrap_or(NOTHING))?;
        if opacity >= 1.0 {
            return Ok(id);
        }
        let mut faded = self.sketch.pieces.get(id).clone();
        faded.picture = Tint::default().faded(opacity).apply(faded.picture)?;
        self.sketch.pieces.add(faded)
    }
}

/// A panel of one colour with a rim, without which a row of black walls would have no shape.
fn swatch([red, green, blue, _]: [u8; 4]) -> Result<Texture> {
    let rim = if red.max(green).max(blue) < 96 { u8::saturating_add } else { u8::saturating_sub };
    images::texture(RgbaImage::from_fn(SWATCH_SIDE, SWATCH_SIDE, |x, y| {
        let change = if x.min(y) == 0 {
            56
        } else if x.max(y) == SWATCH_SIDE - 1 {
            32
        } else {
            0
        };
        [rim(red, change), rim(green, change), rim(blue, change), 255].into()
    }))
}

/// The custom data and enum tags of the tile that has a corner of its sheet.
fn tile_data(tileset: &Tileset, corner: [u32; 2]) -> Properties {
    let step = tileset.tile_grid_size.saturating_add(tileset.spacing).max(1);
    let [column, row] = corner.map(|pixel| u64::from(pixel.saturating_sub(tileset.padding) / step));
    let id = row * u64::from(tileset.columns) + column;
    let mut properties = Properties::default();
    if let Some(custom) = tileset.custom_data.iter().find(|custom| custom.tile_id == id) {
        properties.data.insert("data", Some(Datum::Plain(custom.data.as_str().into())));
    }
    let tags = tileset.enum_tags.iter().filter(|tag| tag.tile_ids.contains(&id));
    let tags: Vec<Datum> = tags.map(|tag| Datum::Plain(tag.enum_value_id.as_str().into())).collect();
    properties.data.insert("tags", (!tags.is_empty()).then_some(Datum::List(tags)));
    properties
}
