//! Cuts a tile that does not match one cell into a part for each cell that it reaches.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{I64Vec2, UVec2};
use gridcast_core::support::all_cells;
use gridcast_core::{Result, limits};
use image::{RgbaImage, imageops};

use super::pieces::{Piece, PieceId, Pieces, frame};
use crate::images;
use crate::reading::Reading;

/// Bounds the work that large tiles in every cell can ask for.
const MOST_PARTS_LAID: u64 = 1 << 24;

/// A piece as it lies over the grid, in its own texels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub piece: PieceId,
    /// From the top left of the cell that holds the tile to that of its picture.
    pub corner: I64Vec2,
    pub cell: UVec2,
}

#[derive(Clone, Copy)]
pub struct Part {
    /// In cells, from the one that holds the tile.
    pub step: I64Vec2,
    pub piece: PieceId,
    /// Whether the tile shows at this cell's centre.
    pub is_central: bool,
}

#[derive(Default)]
pub struct Stamps {
    known: HashMap<Stamp, Rc<[Part]>>,
    laid: u64,
}

impl Stamp {
    pub fn fits(self, pieces: &Pieces) -> bool {
        self.corner == I64Vec2::ZERO && pieces.get(self.piece).picture.size() == self.cell
    }
}

impl Stamps {
    /// Overlapping parts can make every cell a picture of its own. Before that outgrows a world's limits,
    /// tiles come whole instead, with a warning.
    pub fn parts(&mut self, stamp: Stamp, pieces: &mut Pieces, reading: &mut Reading) -> Result<Rc<[Part]>> {
        let cell = stamp.cell.as_i64vec2();
        let size = pieces.get(stamp.piece).picture.size().as_i64vec2();
        let first = stamp.corner.div_euclid(cell);
        let span = ((stamp.corner + size - 1).div_euclid(cell) - first + 1).as_uvec2();
        let count = span.as_u64vec2().element_product();
        let is_affordable = stamp.cell.max_element() <= limits::TEXTURE_SIDE
            && self.laid + count <= MOST_PARTS_LAID
            && pieces.has_room_to_spare(count, count * stamp.cell.as_u64vec2().element_product());
        if !is_affordable {
            reading.warn("too many tiles lie across cells, so some are fitted into one cell each");
            return Ok(Rc::new([Part { step: I64Vec2::ZERO, piece: stamp.piece, is_central: true }]));
        }
        self.laid += count;
        if let Some(parts) = self.known.get(&stamp) {
            return Ok(parts.clone());
        }
        let whole = pieces.get(stamp.piece).clone();
        if whole.picture.sheet().0 > 1 {
            reading.warn("animated tiles that lie across cells stand still");
        }
        let still = frame(&whole.picture, 0);
        let middle = (stamp.corner + (size - 1) / 2).div_euclid(cell);
        let mut parts = Vec::new();
        for step in all_cells(span).map(|step| first + step.as_i64vec2()) {
            let mut image = RgbaImage::new(stamp.cell.x, stamp.cell.y);
            let corner = stamp.corner - step * cell;
            imageops::replace(&mut image, &still, corner.x, corner.y);
            if step != middle && image.pixels().all(|texel| texel[3] == 0) {
                continue;
            }
            let is_central = image[(stamp.cell.x / 2, stamp.cell.y / 2)][3] > 0;
            let picture = images::texture(image)?;
            // A sliver lends a cell only its look, and not the tile's name or height.
            let piece =
                if is_central || step == middle { Piece { picture, ..whole.clone() } } else { Piece::plain(picture) };
            parts.push(Part { step, piece: pieces.add(piece)?, is_central });
        }
        Ok(self.known.entry(stamp).or_insert(parts.into()).clone())
    }
}
