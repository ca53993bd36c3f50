//! Lays a level's IntGrid values and tiles on a sketch.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, I64Vec2, UVec2};
use gridcast_core::Result;
use gridcast_core::support::invalid;

use super::art::{Canvas, Filler};
use super::model::{IntGridValue, Layer, LayerDefinition, Tile};
use crate::cells::Lookup;
use crate::editor::layers::{self, Role};
use crate::editor::{NOTHING, PieceId, Stamp};
use crate::files::excerpt;

/// The values of a wall layer that are named like floors. Alone, `ground` is what a platformer stands
/// on, so another value must be named like a wall.
fn floor_values(values: &BTreeMap<u32, &IntGridValue>) -> BTreeSet<u32> {
    let role = |value: &IntGridValue| layers::role(value.identifier.as_deref()?);
    let names_walls = values.values().any(|value| role(value) == Some(Role::Walls));
    let floors = values.iter().filter(|(_, value)| names_walls && role(value) == Some(Role::Floor));
    floors.map(|(&number, _)| number).collect()
}

impl<'a> Canvas<'a, '_> {
    fn definition(&self, layer: &Layer) -> Option<&'a LayerDefinition> {
        self.definitions.layers.iter().find(|definition| definition.uid == layer.layer_def_uid)
    }

    pub fn paint_values(&mut self, layer: &Layer, role: Role) -> Result<()> {
        if !layer.is_int_grid() {
            return Ok(());
        }
        let listed = self.definition(layer).into_iter().flat_map(|definition| (1..).zip(&definition.int_grid_values));
        let values: BTreeMap<u32, &IntGridValue> =
            listed.map(|(place, value)| (value.value.unwrap_or(place), value)).collect();
        let empty_tiles = &self.reading.options.empty_tiles;
        let is_walls = role == Role::Walls;
        let floors = if is_walls && empty_tiles.is_empty() { floor_values(&values) } else { BTreeSet::new() };
        let opacity = layer.opacity.filter(|_| !is_walls).unwrap_or(1.0);
        let area = self.sketch.plane(role).0.len();
        let mut known = Lookup::default();
        let mut paint = |index: usize, number: u32| {
            let (piece, role) = known.get_or_make(number.into(), || {
                if number == 0 || is_walls && empty_tiles.contains(&number) {
                    return Ok((NOTHING, role));
                }
                let value = values.get(&number).copied();
                let piece = self.value(number, value, opacity)?;
                if !floors.contains(&number) {
                    return Ok((piece, role));
                }
                let name = excerpt(&self.sketch.pieces.get(piece).name);
                self.reading.warn(format_args!("the value {name} is taken as floor; --empty-tiles 0 makes it a wall"));
                Ok((piece, Role::Floor))
            })?;
            let (plane, pieces) = self.sketch.plane(role);
            pieces
                .lay(plane.get_mut(index).ok_or_else(|| invalid!("cell {index} lies past the layer's {area}"))?, piece)
        };
        match (&layer.int_grid_csv, &layer.int_grid) {
            (Some(dense), _) if dense.len() == area => {
                (0..).zip(dense).try_for_each(|(index, &number)| paint(index, number))
            }
            (_, Some(sparse)) => {
                sparse.iter().try_for_each(|cell| paint(cell.coord_id, cell.v.cast_unsigned().wrapping_add(1)))
            }
            (dense, None) => {
                let count = dense.as_ref().map_or(0, Vec::len);
                Err(invalid!("it has {count} values for {}x{} cells", layer.width, layer.height))
            }
        }
    }

    pub fn paint_tiles(&mut self, layer: &Layer, role: Role) -> Result<()> {
        if std::ptr::eq(layer, self.walls) && !layer.is_int_grid() {
            return layer.auto_layer_tiles.iter().chain(&layer.grid_tiles).try_for_each(|tile| self.add_wall(tile));
        }
        let pivot = self.definition(layer).map_or(DVec2::ZERO, |own| DVec2::new(own.tile_pivot_x, own.tile_pivot_y));
        // A hidden wall layer still gives the walls, but does not cover the floors that the editor shows.
        let yields_floor = layer.is_hidden() && !self.sketch.planes.floors.is_empty();
        let by_rule = layer.auto_layer_tiles.iter().map(|tile| (tile, true));
        for (tile, is_by_rule) in by_rule.chain(layer.grid_tiles.iter().map(|tile| (tile, false))) {
            let Some(piece) = self.tile(layer, tile)? else { continue };
            let (cell, shift) = nearest_cell(layer, tile);
            // Black that an author draws on a floor layer by hand is meant for the floor.
            let spares_floor = match self.filler(piece) {
                Some(Filler::Whole) => continue,
                Some(Filler::Overhang) => is_by_rule || role == Role::Walls,
                None => false,
            };
            let lands_on_floor = |index: usize| self.target(index, role) == Role::Floor;
            if spares_floor && self.sketch.index(cell).is_none_or(lands_on_floor) {
                continue;
            }
            let spare = f64::from(layer.grid_size) - self.sketch.pieces.get(piece).picture.size().as_dvec2();
            let corner = (shift + pivot * spare).round().as_ivec2().as_i64vec2();
            let stamp = Stamp { piece, corner, cell: UVec2::splat(layer.grid_size) };
            let spares_floor = spares_floor || yields_floor;
            if stamp.fits(&self.sketch.pieces) {
                self.lay(cell, piece, role, spares_floor)?;
                continue;
            }
            for part in self.sketch.stamps.parts(stamp, &mut self.sketch.pieces, self.reading)?.iter() {
                self.lay(cell + part.step, part.piece, role, spares_floor)?;
            }
        }
        Ok(())
    }

    /// The rules of a wall layer often draw the open cells too.
    fn target(&self, index: usize, role: Role) -> Role {
        if role == Role::Walls && self.sketch.planes.walls[index] == NOTHING { Role::Floor } else { role }
    }

    fn lay(&mut self, cell: I64Vec2, piece: PieceId, role: Role, spares_floor: bool) -> Result<()> {
        // Rules can put tiles just past the edge.
        let Some(index) = self.sketch.index(cell) else { return Ok(()) };
        let target = self.target(index, role);
        if target == Role::Floor && spares_floor {
            return Ok(());
        }
        let (plane, pieces) = self.sketch.plane(target);
        pieces.lay(&mut plane[index], piece)
    }

    /// For a wall layer without values, where each tile makes a wall.
    fn add_wall(&mut self, tile: &Tile) -> Result<()> {
        let (cell, shift) = nearest_cell(self.walls, tile);
        let Some(index) = self.sketch.index(cell) else { return Ok(()) };
        let piece = self.tile(self.walls, tile)?;
        let is_larger = |piece: PieceId| self.sketch.pieces.get(piece).picture.size().x > self.walls.grid_size;
        if shift != DVec2::ZERO || piece.is_some_and(is_larger) {
            self.reading.warn("wall tiles that lie across cells are fitted into one cell each");
        }
        let piece = piece.map_or_else(|| self.stand_in(self.walls, tile), Ok)?;
        self.sketch.pieces.lay(&mut self.sketch.planes.walls[index], piece)
    }
}

/// The cell nearest to a tile, and the pixels from that cell to the tile.
fn nearest_cell(layer: &Layer, tile: &Tile) -> (I64Vec2, DVec2) {
    let side = f64::from(layer.grid_size);
    let cell = (DVec2::from(tile.px) / side + 0.5).floor();
    (cell.as_ivec2().as_i64vec2(), DVec2::from(tile.px) - cell * side)
}
