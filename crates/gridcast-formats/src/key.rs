//! The keys of a map's legend, with which an editor paints.

use std::collections::HashMap;

use gridcast_core::{FloorCell, Tile, TileId, World};

use super::cells;

/// Gives the first tile one of the second's fields.
pub type Setter = fn(&mut Tile, &Tile);

/// One entry of a map's legend.
#[derive(Clone, Debug)]
pub struct Key {
    name: String,
    meaning: Meaning,
    /// A door or thin wall that takes its axis from its neighbours.
    is_loose: bool,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    Tile(TileId),
    /// An entry that only overlays use: its values, and the fields that it sets.
    Overlay(Box<Tile>, Vec<Setter>),
}

impl Key {
    pub(crate) fn new(name: String, meaning: Meaning, is_loose: bool) -> Self {
        Self { name, meaning, is_loose }
    }

    /// The legend of a map that has no keys of its own.
    pub(crate) fn for_each_tile(world: &World) -> Vec<Self> {
        let mut counts = HashMap::<&str, usize>::new();
        let keys = world.tiles().map(|(id, tile)| {
            let word = match tile.name.as_str() {
                _ if id == TileId::EMPTY => ".",
                "" => "tile",
                name => name,
            };
            let count = *counts.entry(word).and_modify(|count| *count += 1).or_insert(1);
            let name = if count == 1 { word.to_owned() } else { format!("{word} ({count})") };
            Self::new(name, Meaning::Tile(id), false)
        });
        keys.collect()
    }

    /// In a level file, the key itself. In other maps, the tile's name, numbered if it is shared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tile that a cell of the loaded world would hold if the file had this key there.
    pub fn tile_in(&self, world: &World, cell: impl Into<FloorCell>) -> Tile {
        let cell = cell.into();
        let mut tile = match &self.meaning {
            Meaning::Tile(id) => world.tile(*id).cloned().unwrap_or_default(),
            Meaning::Overlay(values, setters) => {
                let mut tile = world.tile_at(cell).clone();
                setters.iter().for_each(|set| set(&mut tile, values));
                tile
            }
        };
        if self.is_loose {
            cells::turn(&mut tile, cells::fitting_axis(world, cell));
        }
        tile
    }
}
