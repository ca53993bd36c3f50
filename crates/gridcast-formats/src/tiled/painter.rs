//! Lays one layer's tiles on a sketch, where Tiled draws them.

use glam::{DVec2, I64Vec2, UVec2};
use gridcast_core::Result;

use super::data::Rows;
use super::model::{Chunk, Layer};
use super::project::Project;
use super::tilesets::{ID_BITS, Motion, Tilesets, flips};
use crate::cells::Lookup;
use crate::editor::layers::Role;
use crate::editor::{NOTHING, PieceId, Pieces, Sketch, Stamp};
use crate::files::excerpt;
use crate::reading::Reading;

/// What a global id puts on the map.
#[derive(Clone, Copy)]
enum Brush {
    OneCell(PieceId),
    Across(Stamp),
}

pub struct Painter<'a> {
    pub layer: &'a Layer,
    pub role: Role,
    /// Whether its tiles are walls unless they are marked as open.
    pub is_whole: bool,
    /// Whether its walls go only into cells that have none yet.
    pub yields: bool,
    pub tilesets: &'a Tilesets,
    pub project: &'a Project,
    /// Pixels a cell.
    pub scale: UVec2,
    /// The cell of the map that is the sketch's 0,0.
    pub corner: I64Vec2,
}

impl Painter<'_> {
    pub fn paint(&self, sketch: &mut Sketch, reading: &mut Reading) -> Result<()> {
        let name = excerpt(&self.layer.name);
        if self.role == Role::Walls && self.layer.opacity() < 1.0 {
            reading.warn(format_args!("layer {name} holds the walls, so it is shown without its opacity"));
        }
        if self.role == Role::Walls && self.layer.offset() != DVec2::ZERO {
            reading.warn(format_args!("the walls of layer {name} stay in their cells, without its offset"));
        }
        self.layer.warn_of_effects(reading);
        let mut brushes = Lookup::default();
        self.layer.chunks.iter().try_for_each(|chunk| self.paint_chunk(chunk, &mut brushes, sketch, reading))
    }

    fn paint_chunk(
        &self,
        chunk: &Chunk,
        brushes: &mut Lookup<(Role, Brush)>,
        sketch: &mut Sketch,
        reading: &mut Reading,
    ) -> Result<()> {
        let width = i64::from(sketch.planes.size.x);
        let start = I64Vec2::new(chunk.x.into(), chunk.y.into()) - self.corner;
        let mut rows = Rows::new(self.layer, &chunk.data, [chunk.width, chunk.height])?;
        let mut gids = vec![0; chunk.width as usize];
        for row in 0..i64::from(chunk.height) {
            rows.read(&mut gids).map_err(|error| error.at(format_args!("row {}", i64::from(chunk.y) + row)))?;
            let y = start.y + row;
            for (x, &gid) in (start.x..).zip(&gids) {
                // With the flips in its low bits, a flipped tile's key is small too.
                let key = gid.rotate_left(4).into();
                let (role, brush) = brushes.get_or_make(key, || self.tool(gid, &mut sketch.pieces, reading))?;
                let (plane, pieces) = sketch.plane(role);
                let cell = &mut plane[(y * width + x) as usize];
                match brush {
                    Brush::OneCell(NOTHING) => {}
                    _ if role == Role::Walls && self.yields && *cell != NOTHING => {}
                    // A cell's own wall wins over a neighbour's that reaches into it.
                    Brush::OneCell(piece) if role == Role::Walls => *cell = piece,
                    Brush::OneCell(piece) => pieces.lay(cell, piece)?,
                    Brush::Across(stamp) => {
                        if role == Role::Walls {
                            *cell = stamp.piece;
                        }
                        spread(stamp, role, I64Vec2::new(x, y), sketch, reading)?;
                    }
                }
            }
        }
        rows.finish()
    }

    /// What a global id paints, and with what.
    fn tool(&self, gid: u32, pieces: &mut Pieces, reading: &mut Reading) -> Result<(Role, Brush)> {
        match self.role_of(gid & ID_BITS, reading) {
            Some(role) => Ok((role, self.brush(gid, role, pieces, reading)?)),
            None => Ok((self.role, Brush::OneCell(NOTHING))),
        }
    }

    fn role_of(&self, number: u32, reading: &mut Reading) -> Option<Role> {
        if number == 0 || self.role != Role::Walls {
            return (number != 0).then_some(self.role);
        }
        let is_emptied = reading.options.empty_tiles.contains(&number);
        let own = self.tilesets.collides(number, self.project, reading);
        let is_wall = match self.is_whole {
            true if is_emptied => return None,
            true => own != Some(false),
            false => !is_emptied && own.or(self.layer.properties.values.collides()) == Some(true),
        };
        if is_wall { Some(Role::Walls) } else { (!self.layer.is_hidden()).then_some(Role::Floor) }
    }

    fn brush(&self, gid: u32, role: Role, pieces: &mut Pieces, reading: &mut Reading) -> Result<Brush> {
        let number = gid & ID_BITS;
        let is_wall = role == Role::Walls;
        let mut piece = self.tilesets.piece(gid, Motion::Timed, reading)?;
        let is_placeholder = piece.picture.builtin_name().is_some();
        let size = piece.picture.size();
        let tint = if is_wall { self.layer.tint } else { self.layer.tint.faded(self.layer.opacity()) };
        piece.picture = tint.apply(piece.picture)?;
        piece.properties = self.project.complete(piece.properties, &piece.name, reading);
        piece.properties.flip_corner(flips(gid));
        piece.properties = piece.properties.over(&self.layer.properties.values);
        if piece.name.is_empty() {
            piece.name = number.to_string();
        }
        let piece = pieces.add(piece)?;
        if is_placeholder {
            return Ok(Brush::OneCell(piece));
        }

        let layout = self.tilesets.layout(gid);
        let cell = if layout.fills_cell { size } else { self.scale };
        if layout.fills_cell && layout.keeps_shape && size.x * self.scale.y != size.y * self.scale.x {
            reading.warn("some tiles are stretched to fill their cells, whatever their tileset's fill mode");
        }
        let shift = layout.offset + self.layer.offset() * cell.as_dvec2() / self.scale.as_dvec2();
        // A tile stands on the bottom left corner of its cell.
        let rise = I64Vec2::Y * (i64::from(cell.y) - i64::from(size.y));
        let stamp = Stamp { piece, corner: shift.round().as_ivec2().as_i64vec2() + rise, cell };
        // A wall tile that is only taller than its cell is the wall's face.
        let is_one_wall = is_wall && size.x <= cell.x;
        if is_one_wall && layout.offset != DVec2::ZERO {
            reading.warn("wall tiles stay in their cells, without their tileset's offset");
        }
        Ok(if is_one_wall || stamp.fits(pieces) { Brush::OneCell(piece) } else { Brush::Across(stamp) })
    }
}

fn spread(stamp: Stamp, role: Role, cell: I64Vec2, sketch: &mut Sketch, reading: &mut Reading) -> Result<()> {
    for part in sketch.stamps.parts(stamp, &mut sketch.pieces, reading)?.iter() {
        let Some(index) = sketch.index(cell + part.step) else { continue };
        let (plane, pieces) = sketch.plane(role);
        if role != Role::Walls {
            pieces.lay(&mut plane[index], part.piece)?;
        } else if part.is_central && plane[index] == NOTHING {
            plane[index] = stamp.piece;
            reading.warn("some wall tiles are wider than a cell, and make walls of all the cells that they cover");
        }
    }
    Ok(())
}
