//! What a wall or door leaves when it is destroyed or pushed away.

use std::collections::HashMap;

use gridcast_core::{Result, Shape, Tile, TileId, World};

/// The tiles made so far, by the ground that each started from and what it kept, as printed.
#[derive(Default)]
pub struct Remains(HashMap<(TileId, String), TileId>);

impl Remains {
    /// The ground of the tile `beneath`, with the heights, floor, ceiling and roof that the cell has as `wall`.
    pub fn of(&mut self, wall: &Tile, beneath: TileId, world: &mut World) -> Result<TileId> {
        let standing = world.tile(beneath).filter(|tile| tile.shape != Shape::Open);
        let id = standing.map_or(beneath, |tile| tile.leaves);
        let Some(ground) = world.tile(id).filter(|_| wall.shape != Shape::Open) else { return Ok(id) };
        let mut left = ground.clone();
        left.floor = wall.floor;
        left.ceiling = wall.ceiling;
        left.floor_height = wall.floor_height;
        left.ceiling_height = wall.ceiling_height;
        // A top that is not over a ceiling is the wall's own, and goes with it.
        if wall.ceiling.is_some() && wall.roof_height.is_none_or(|top| top >= wall.ceiling_height) {
            left.roof = wall.roof;
            left.roof_height = wall.roof_height;
            left.storeys.clone_from(&wall.storeys);
        } else if left.check().is_err() {
            left.roof_height = None;
        }
        if left == *ground {
            return Ok(id);
        }
        let kept = (left.floor, left.ceiling, left.floor_height, left.ceiling_height, left.roof, left.roof_height);
        let key = (id, format!("{kept:?} {:?}", left.storeys));
        if let Some(&made) = self.0.get(&key) {
            return Ok(made);
        }
        let made = world.add_tile(left)?;
        self.0.insert(key, made);
        Ok(made)
    }
}
