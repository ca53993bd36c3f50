//! Turns a level's legend into tiles.

use std::collections::BTreeMap;

use super::SKY;
use super::model::{Entry, Form, Source, Text, in_file_order};
use super::textures::Textures;
use crate::error::{Result, invalid, within};
use crate::formats::cells::Lookup;
use crate::formats::files::excerpt;
use crate::formats::text_or::TextOr;
use crate::limits;
use crate::world::{Axis, Shape, TextureId, Tile, TileId, World};

/// Three characters fit one number, and name more tiles than a world can hold.
const LONGEST_KEY: usize = 3;
/// The index of the entry whose key is all dots.
pub const EMPTY: usize = 0;

/// The fields that an entry sets.
#[derive(Clone, Copy, Default)]
struct Patch<'a> {
    name: Option<&'a str>,
    form: Option<Form>,
    axis: Option<Axis>,
    see_through: Option<bool>,
    walls: Option<[TextureId; 4]>,
    jamb: Option<TextureId>,
    floor: Option<TextureId>,
    ceiling: Option<Option<TextureId>>,
    floor_height: Option<f64>,
    ceiling_height: Option<f64>,
    emissive: Option<bool>,
    resistance: Option<f64>,
    push_distance: Option<u32>,
    leaves: Option<usize>,
}

impl Patch<'_> {
    fn over(self, base: Self) -> Self {
        Self {
            name: self.name.or(base.name),
            form: self.form.or(base.form),
            axis: self.axis.or(base.axis),
            see_through: self.see_through.or(base.see_through),
            walls: self.walls.or(base.walls),
            jamb: self.jamb.or(base.jamb),
            floor: self.floor.or(base.floor),
            ceiling: self.ceiling.or(base.ceiling),
            floor_height: self.floor_height.or(base.floor_height),
            ceiling_height: self.ceiling_height.or(base.ceiling_height),
            emissive: self.emissive.or(base.emissive),
            resistance: self.resistance.or(base.resistance),
            push_distance: self.push_distance.or(base.push_distance),
            leaves: self.leaves.or(base.leaves),
        }
    }

    /// The tile, taking from `ground` what every entry inherits.
    fn tile(self, ground: &Tile) -> Tile {
        let axis = self.axis.unwrap_or(Axis::EastWest);
        Tile {
            name: self.name.unwrap_or_default().to_owned(),
            shape: match self.form.unwrap_or(Form::Open) {
                Form::Open => Shape::Open,
                Form::Block => Shape::Block,
                Form::Thin => Shape::Thin(axis),
                Form::Door => Shape::Door(axis),
            },
            see_through: self.see_through.unwrap_or(false),
            walls: self.walls.unwrap_or(ground.walls),
            jamb: self.jamb,
            floor: self.floor.unwrap_or(ground.floor),
            ceiling: self.ceiling.unwrap_or(ground.ceiling),
            floor_height: self.floor_height.unwrap_or(ground.floor_height),
            ceiling_height: self.ceiling_height.unwrap_or(ground.ceiling_height),
            emissive: self.emissive.unwrap_or(false),
            resistance: self.resistance,
            push_distance: self.push_distance.unwrap_or(0),
            leaves: TileId::EMPTY,
        }
    }
}

/// The entries of the legend in the order of the file, and after them the mixtures that overlays make.
pub struct Legend<'a> {
    pub key_length: usize,
    source: Source<'a>,
    keys: Vec<Option<&'a Text>>,
    indices: Lookup<usize>,
    patches: Vec<Patch<'a>>,
    tiles: Vec<Option<TileId>>,
    mixtures: Lookup<usize>,
    ground: Tile,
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
        let (tiles, mixtures, ground) = (vec![None; keys.len()], Lookup::default(), Tile::default());
        Ok(Self { key_length, source, keys, indices, patches: Vec::new(), tiles, mixtures, ground, loose: Vec::new() })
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
    pub fn define(
        &mut self,
        table: &'a BTreeMap<Text, Entry>,
        world: &mut World,
        textures: &mut Textures,
    ) -> Result<()> {
        let mut parents = Vec::new();
        for index in 0..self.keys.len() {
            let entry = self.keys[index].map(|key| &table[key]);
            let patch = entry.map(|entry| self.patch(entry, world, textures)).transpose()?;
            self.patches.push(patch.unwrap_or_default());
            parents.push(entry.and_then(|entry| entry.like.as_ref()).map(|key| self.index_of(key)).transpose()?);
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
                (self.patches[child], parents[child]) = (self.patches[child].over(self.patches[parent]), None);
            }
        }
        let empty = self.patches[EMPTY];
        self.ground = empty.tile(&Tile::open(empty.floor.unwrap_or(TextureId::GREY), Some(TextureId::GREY)));
        self.tiles[EMPTY] = Some(TileId::EMPTY);
        world.edit_tile(TileId::EMPTY, |tile| tile.clone_from(&self.ground)).map_err(|error| self.blame(EMPTY, error))
    }

    fn patch(&mut self, entry: &'a Entry, world: &mut World, textures: &mut Textures) -> Result<Patch<'a>> {
        let mut faces = |walls: &TextOr<super::model::Exactly<String, 4>>| match walls {
            TextOr::Text(all) => Ok([textures.by_reference(world, all)?; 4]),
            TextOr::Long(each) => {
                let [north, east, south, west] = each.0.each_ref().map(|face| textures.by_reference(world, face));
                Ok([north?, east?, south?, west?])
            }
        };
        let walls = entry.walls.as_ref().map(|walls| faces(walls.get_ref()).map_err(self.source.blame(walls)));
        Ok(Patch {
            name: entry.name.as_deref(),
            form: entry.shape,
            axis: entry.axis,
            see_through: entry.see_through,
            walls: walls.transpose()?,
            jamb: textures.optional(world, entry.jamb.as_ref())?,
            floor: textures.optional(world, entry.floor.as_ref())?,
            ceiling: match &entry.ceiling {
                Some(ceiling) if ceiling.get_ref() == SKY => Some(None),
                ceiling => textures.optional(world, ceiling.as_ref())?.map(Some),
            },
            floor_height: entry.floor_height,
            ceiling_height: entry.ceiling_height,
            emissive: entry.emissive,
            resistance: entry.resistance,
            push_distance: entry.push_distance,
            leaves: entry.leaves.as_ref().map(|key| self.index_of(key)).transpose()?,
        })
    }

    fn blame(&self, index: usize, error: crate::Error) -> crate::Error {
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
        let patch = self.patches[index];
        let id = world.add_tile(patch.tile(&self.ground)).map_err(|error| self.blame(index, error))?;
        if patch.axis.is_none() && matches!(patch.form, Some(Form::Thin | Form::Door)) {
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
                world.edit_tile(id, |tile| tile.leaves = remains)?;
            }
        }
        Ok(())
    }

    /// The index of the mixture that the entry `over` makes of `base`.
    #[inline]
    pub fn mix(&mut self, base: usize, over: usize) -> Result<usize> {
        self.mixtures.get_or_make((base * self.keys.len() + over) as u64, || {
            within("the number of tiles", self.patches.len() + 1, 0..=limits::TILES)?;
            self.patches.push(self.patches[over].over(self.patches[base]));
            self.tiles.push(None);
            Ok(self.patches.len() - 1)
        })
    }
}
