//! The pictures that each tile shows now. A picture is one frame of a texture, with its mipmaps.

use std::collections::{BTreeMap, BTreeSet};

use crate::art::atlas::Atlas;
use crate::art::texture::TextureId;
use crate::error::Result;
use crate::fixed::{self, frame_rate, mul_shift, ticks};
use crate::limits::STOREYS;
use crate::record::{constants, record};
use crate::solids::compile::share;
use crate::solids::content::Rules;
use crate::tile::TileId;
use crate::tracked::Tracked;

constants! {
    /// In place of a picture.
    NO_PICTURE = 0xffff;
    /// `TilePictures::storeys` has their number below this bit.
    STOREYS_SHIFT = 4;
}

record! {
    /// The pictures of a tile or of one of its boxes, two to a word.
    pub struct TilePictures {
        north_east: u32,
        south_west: u32,
        floor_ceiling: u32,
        roof_jamb: u32,
        /// The number of its storeys, and above that the index of the first.
        storeys: u32,
        underside: u32,
        /// The share of the walls' colour that is a reflection, and above it the floor's, Q8.
        mirrors: u32,
        /// Textures a cell, Q16; zero for the world's.
        repeat: u32,
        /// The first frame of its north and its east, through which a pane filters light.
        still: u32,
    }
}

record! {
    /// A storey's height, Q16, and its pictures.
    pub struct StoreyPictures {
        base: i32,
        north_east: u32,
        south_west: u32,
    }
}

#[derive(Clone, Default)]
pub struct Pictures {
    pub rows: Tracked<TilePictures>,
    pub storeys: Tracked<StoreyPictures>,
    /// The first storey of each tile that has had any. It has room for the most that a tile can have.
    first_storeys: BTreeMap<TileId, usize>,
    animated: BTreeSet<TileId>,
}

impl Pictures {
    #[inline(always)]
    pub fn storeys_of(&self, tile: &TilePictures) -> &[StoreyPictures] {
        &self.storeys[(tile.storeys >> STOREYS_SHIFT) as usize..][..(tile.storeys % (1 << STOREYS_SHIFT)) as usize]
    }

    /// Gives the tiles that play their textures the pictures of a time.
    pub fn animate(&mut self, rules: &Rules, atlas: &Atlas, seconds: f64) -> Result<()> {
        let animated = Vec::from_iter(self.animated.iter().copied());
        animated.into_iter().try_for_each(|id| self.paint(id, rules, atlas, seconds))
    }

    /// Gives a tile, which may be the one after the last, the pictures of a time.
    pub fn paint(&mut self, id: TileId, rules: &Rules, atlas: &Atlas, seconds: f64) -> Result<()> {
        let tile = rules.tile(id);
        if tile.frames_per_second > 0.0 {
            self.animated.insert(id);
        } else {
            self.animated.remove(&id);
        }
        let frame = mul_shift(ticks(seconds), frame_rate(tile.frames_per_second)?, 16);
        let picture = |id: TextureId| atlas.get(id).map(|(texture, first)| first + frame % texture.frames);
        let pair = |low: TextureId, high: Option<TextureId>| -> Result<u32> {
            Ok(picture(low)? | high.map_or(Ok(NO_PICTURE), picture)? << 16)
        };
        let walls = |[north, east, south, west]: [TextureId; 4]| -> Result<[u32; 2]> {
            Ok([pair(north, Some(east))?, pair(south, Some(west))?])
        };
        let mut first = 0;
        if !tile.storeys.is_empty() {
            let next = self.first_storeys.len() * STOREYS;
            first = *self.first_storeys.entry(id).or_insert(next);
        }
        for (index, storey) in (first..).zip(&tile.storeys) {
            let [north_east, south_west] = walls(storey.walls)?;
            self.storeys.update(index, StoreyPictures { base: fixed::length(storey.from), north_east, south_west });
        }
        let [north_east, south_west] = walls(tile.walls)?;
        let roof = tile.roof.or(tile.ceiling.filter(|_| !tile.is_wall())).unwrap_or(tile.walls[0]);
        let beneath = if tile.is_wall() { tile.walls[0] } else { tile.floor };
        let [north, east] = [0, 1].map(|face| atlas.picture(tile.walls[face]));
        let pictures = TilePictures {
            still: north? | east? << 16,
            north_east,
            south_west,
            floor_ceiling: pair(tile.floor, Some(tile.ceiling.unwrap_or(tile.floor)))?,
            roof_jamb: pair(roof, tile.jamb)?,
            storeys: (first << STOREYS_SHIFT | tile.storeys.len()) as u32,
            underside: picture(tile.underside.or(tile.ceiling).unwrap_or(beneath))?,
            mirrors: share(tile.mirror) | share(tile.floor_mirror) << 16,
            repeat: tile.texture_size.map_or(0, |size| fixed::length(1.0 / size) as u32),
        };
        let own_row = rules.rows[id.index()].start as usize;
        self.rows.update(own_row, pictures);
        for (row, cuboid) in (own_row + 1..).zip(&tile.boxes) {
            let faces = cuboid.texture.map_or(tile.walls, |texture| [texture; 4]);
            let [north_east, south_west] = walls(faces)?;
            let floor_ceiling = pair(faces[0], Some(faces[0]))?;
            self.rows.update(row, TilePictures { north_east, south_west, floor_ceiling, storeys: 0, ..pictures });
        }
        Ok(())
    }
}

impl TilePictures {
    /// Its textures a cell, in a world that has `usual` of them.
    #[inline(always)]
    pub(crate) fn repeat_in(&self, usual: u32) -> u32 {
        if self.repeat != 0 { self.repeat } else { usual }
    }
}
