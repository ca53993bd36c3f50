//! Turns a level's legend into tiles.

use std::collections::BTreeMap;

use gridcast_core::support::{invalid, within};
use gridcast_core::{Error, Result, TextureId, Tile, TileId, World, limits};

use super::entries::value_of;
use super::model::{Entry, Source, Text, in_file_order};
use super::patch::Patch;
use super::textures::Textures;
use crate::allowance::Allowance;
use crate::cells::Lookup;
use crate::files::excerpt;
use crate::idle::IdleKeys;
use crate::key::{Key, Meaning};

/// Three characters fit one number, and name more tiles than a world can hold.
const LONGEST_KEY: usize = 3;
/// The index of the entry whose key is all dots.
pub const EMPTY: usize = 0;

/// The entries of the legend in the order of the file, and after them the mixtures that overlays make.
pub struct Legend<'a> {
    pub key_length: usize,
    source: Source<'a>,
    keys: Vec<Option<&'a Text>>,
    indices: Lookup<usize>,
    patches: Vec<Patch>,
    tiles: Vec<Option<TileId>>,
    mixtures: Lookup<usize>,
    ground: Tile,
    allowance: Allowance,
    /// Doors and thin walls that were given no axis.
    pub loose: Vec<TileId>,
}

fn code(key: &str) -> u64 {
    key.chars().fold(0, |code, symbol| code << 21 | u64::from(symbol))
}

impl<'a> Legend<'a> {
    /// Reads the keys alone: the map's size depends on their length.
    pub fn new(table: &'a BTreeMap<Text, Entry>, source: Source<'a>) -> Result<Self> {
        within("the number of legend entries", table.len(), 0..=limits::TILES)?;
        let entries = in_file_order(table);
        let key_length = entries.first().map_or(1, |(key, _)| key.get_ref().chars().count());
        let (mut keys, mut indices) = (vec![None], Lookup::default());
        for (key, _) in entries {
            let length = within("the length of a key", key.get_ref().chars().count(), 1..=LONGEST_KEY);
            if length.map_err(source.blame(key))? != key_length {
                let error = invalid!("the key {:?} is not of the first key's length, {key_length}", key.get_ref());
                return Err(source.blame(key)(error));
            }
            if key.get_ref().chars().all(|symbol| symbol == '.') {
                keys[EMPTY] = Some(key);
            } else {
                indices.insert(code(key.get_ref()), keys.len());
                keys.push(Some(key));
            }
        }
        for blank in [".", " "].map(|symbol| code(&symbol.repeat(key_length))) {
            indices.get_or_make(blank, || Ok(EMPTY))?;
        }
        Ok(Self {
            key_length,
            source,
            tiles: vec![None; keys.len()],
            keys,
            indices,
            patches: Vec::new(),
            mixtures: Lookup::default(),
            ground: Tile::default(),
            allowance: Allowance::default(),
            loose: Vec::new(),
        })
    }

    pub fn entries(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn index(&mut self, key: &str) -> Result<usize> {
        self.indices.get(code(key)).ok_or_else(|| invalid!("{} is not in the legend", excerpt(key)))
    }

    fn index_of(&mut self, key: &Text) -> Result<usize> {
        let found = match key.get_ref() {
            text if text.chars().count() == self.key_length => self.index(text),
            text => Err(invalid!("{} is not in the legend", excerpt(text))),
        };
        found.map_err(self.source.blame(key))
    }

    pub fn tile_of(&mut self, world: &mut World, key: &Text) -> Result<TileId> {
        let index = self.index_of(key)?;
        self.tile(world, index).map_err(self.source.blame(key))
    }

    /// Reads the entries' fields.
    pub fn define(&mut self, table: &BTreeMap<Text, Entry>, world: &mut World, textures: &mut Textures) -> Result<()> {
        let mut parents = Vec::new();
        let unlisted = Entry::new();
        for index in 0..self.keys.len() {
            let entry = self.keys[index].map_or(&unlisted, |key| &table[key]);
            let mut patch = Patch::read(entry, world, textures)?;
            patch.leaves = self.reference(entry, "leaves")?;
            self.patches.push(patch);
            parents.push(self.reference(entry, "like")?);
        }
        for first in 0..parents.len() {
            let (mut chain, mut index) = (Vec::new(), first);
            while let Some(parent) = parents[index] {
                if chain.len() == parents.len() {
                    return Err(self.blame(index, invalid!("`like` leads round in a circle")));
                }
                chain.push((index, parent));
                index = parent;
            }
            for (child, parent) in chain.into_iter().rev() {
                let bytes = self.patches[child].bytes_over(&self.patches[parent]);
                self.allowance.spend(bytes).map_err(|error| self.blame(child, error))?;
                self.patches[child] = self.patches[child].over(&self.patches[parent]);
                parents[child] = None;
            }
        }
        let empty = &self.patches[EMPTY];
        let ground = |own: Tile| empty.tile(&Tile::open(own.floor, Some(TextureId::GREY)));
        self.ground = empty.tile(&Tile::default()).and_then(ground).map_err(|error| self.blame(EMPTY, error))?;
        self.tiles[EMPTY] = Some(TileId::EMPTY);
        world.edit_tile(TileId::EMPTY, |tile| tile.clone_from(&self.ground)).map_err(|error| self.blame(EMPTY, error))
    }

    /// The index of the entry that a field of another names.
    fn reference(&mut self, entry: &Entry, field: &str) -> Result<Option<usize>> {
        let Some(given) = entry.get(field) else { return Ok(None) };
        let key = value_of(given).map_err(self.source.blame(given))?;
        self.index_of(&Text::new(given.span(), key)).map(Some)
    }

    fn blame(&self, index: usize, error: Error) -> Error {
        match self.keys.get(index) {
            Some(Some(key)) => self.source.blame(key)(error.at(format_args!("{:?}", key.get_ref()))),
            _ => error,
        }
    }

    /// The tile for an entry or mixture, made when first asked for.
    #[inline]
    pub fn tile(&mut self, world: &mut World, index: usize) -> Result<TileId> {
        self.tiles[index].map_or_else(|| self.add_tile(world, index), Ok)
    }

    fn add_tile(&mut self, world: &mut World, index: usize) -> Result<TileId> {
        let patch = &self.patches[index];
        let id =
            patch.tile(&self.ground).and_then(|tile| world.add_tile(tile)).map_err(|error| self.blame(index, error))?;
        if patch.is_loose() {
            self.loose.push(id);
        }
        self.tiles[index] = Some(id);
        Ok(id)
    }

    /// Tells each tile what it leaves. This comes last, since that may be a tile defined after it.
    pub fn link_remains(&mut self, world: &mut World) -> Result<()> {
        let mut pending: Vec<usize> = (0..self.tiles.len()).filter(|&index| self.tiles[index].is_some()).collect();
        while let Some(index) = pending.pop() {
            if let Some(remains) = self.patches[index].leaves {
                pending.extend(self.tiles[remains].is_none().then_some(remains));
                let (id, remains) = (self.tile(world, index)?, self.tile(world, remains)?);
                world.edit_tile(id, |tile| {
                    tile.leaves = remains;
                    tile.leaves_slab = remains == TileId::EMPTY;
                })?;
            }
        }
        Ok(())
    }

    pub fn note_idle_keys(&self, world: &World, keys: &mut IdleKeys) {
        for (patch, id) in self.patches.iter().zip(&self.tiles) {
            let inherited = |key: &str| self.patches[EMPTY].place(key).filter(|_| key != "axis");
            if let Some(tile) = id.and_then(|id| world.tile(id)) {
                keys.note_tile(tile, |key| patch.place(key).or_else(|| inherited(key)));
            }
        }
    }

    pub fn into_keys(self) -> Vec<Key> {
        let entries = self.keys.into_iter().zip(self.patches).zip(self.tiles);
        let keys = entries.map(|((key, patch), tile)| {
            let name = key.map_or_else(|| ".".repeat(self.key_length), |key| key.get_ref().clone());
            let is_loose = patch.is_loose();
            Key::new(name, tile.map_or_else(|| patch.into_overlay(), Meaning::Tile), is_loose)
        });
        keys.collect()
    }

    /// The index of the mixture that the entry `over` makes of `base`.
    #[inline]
    pub fn mix(&mut self, base: usize, over: usize) -> Result<usize> {
        self.mixtures.get_or_make(base as u64 * self.keys.len() as u64 + over as u64, || {
            within("the number of tiles", self.patches.len() + 1, 0..=limits::TILES)?;
            self.allowance.spend(self.patches[over].bytes_over(&self.patches[base]))?;
            self.patches.push(self.patches[over].laid_over(&self.patches[base]));
            self.tiles.push(None);
            Ok(self.patches.len() - 1)
        })
    }
}
