//! What layers and objects share while they become a world's tiles.

use std::collections::HashMap;

use gridcast_core::{Result, Shape, TextureId, Tile, TileId, World};

use super::pieces::{PieceId, Pieces};
use crate::reading::Reading;

pub struct Site<'a> {
    pub pieces: &'a Pieces,
    /// What all walls show in place of their pictures or floors.
    pub faces: Option<[TextureId; 4]>,
    /// The tiles that take their axis from their neighbours.
    pub loose: Vec<TileId>,
    /// By piece, and whether its clear parts stay clear.
    textures: HashMap<(PieceId, bool), TextureId>,
    /// By the ground that each started from and what it kept, as printed.
    remains: HashMap<(TileId, String), TileId>,
}

impl<'a> Site<'a> {
    pub fn new(pieces: &'a Pieces, faces: Option<[TextureId; 4]>) -> Self {
        Self { pieces, faces, loose: Vec::new(), textures: HashMap::new(), remains: HashMap::new() }
    }

    pub fn texture(&mut self, id: PieceId, clear: bool, world: &mut World, reading: &mut Reading) -> Result<TextureId> {
        if let Some(&known) = self.textures.get(&(id, clear)) {
            return Ok(known);
        }
        let made = reading.texture(world, self.pieces.texture(id, clear)?)?;
        self.textures.insert((id, clear), made);
        Ok(made)
    }

    /// What a wall or door leaves when it is destroyed or pushed away: the ground of the tile `beneath`, with the
    /// heights, floor, ceiling and roof that the cell has as `wall`.
    pub fn remains(&mut self, wall: &Tile, beneath: TileId, world: &mut World) -> Result<TileId> {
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
        if let Some(&made) = self.remains.get(&key) {
            return Ok(made);
        }
        let made = world.add_tile(left)?;
        self.remains.insert(key, made);
        Ok(made)
    }
}
