//! The floor that an erased wall leaves.

use std::collections::BTreeMap;

use glam::IVec2;

use crate::{FloorCell, Terrain, Tile, TileId, World};

/// In cells. Deeper within a mass of wall, a tile leaves what a blast would.
const FARTHEST_NEIGHBOUR: i32 = 16;

/// The offsets that are `distance` away in x or in y, and no more in the other.
pub fn ring(distance: i32) -> impl Iterator<Item = IVec2> {
    let side = (-distance..distance).map(move |along| IVec2::new(along, distance));
    side.flat_map(|offset| [offset, offset.perp(), -offset, -offset.perp()])
}

/// The commonest of the nearest floors. One that is level with the cell comes first, and of equals one that has a ceiling,
/// so that a way through a wall is no pit, and leaves no hole in the roof.
pub fn floor_beside(world: &World, cell: FloorCell) -> TileId {
    let own = world.tile_at(cell);
    let nearest = (1..=FARTHEST_NEIGHBOUR).find_map(|distance| {
        let mut votes = BTreeMap::<usize, (TileId, &Tile, u32)>::new();
        for offset in ring(distance).filter(|&offset| world.contains(cell.cell + offset)) {
            let held = world.holds(cell.beside(offset)).and_then(|id| Some((id, world.tile(id)?)));
            if let Some((id, tile)) = held.filter(|(_, tile)| tile.is_bare() && (tile.slab || cell.floor == 0)) {
                let is_in_line = offset.x == 0 || offset.y == 0;
                votes.entry(id.index()).or_insert((id, tile, 0)).2 += 1 + u32::from(is_in_line);
            }
        }
        let rank = |&(_, tile, votes): &(TileId, &Tile, u32)| {
            (tile.floor_height == own.floor_height, votes, tile.ceiling.is_some())
        };
        votes.into_values().max_by_key(rank)
    });
    nearest.map_or(own.leaves, |(id, ..)| id)
}
