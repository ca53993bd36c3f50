//! What one entry of a legend says about a tile.

use gridcast_core::support::invalid;
use gridcast_core::{Axis, Corner, Result, Shape, Storey, TextureId, Tile, World};
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::data::Data;
use super::model::{self, Entry, Faces, Form, SKY, Source};
use super::textures::Textures;
use crate::allowance::VALUE_BYTES;
use crate::fields::{FIELDS, Slot, inherited_from};
use crate::files::excerpt;
use crate::text_or::TextOr;

/// The keys of an entry that are not in [`FIELDS`].
const OTHER_KEYS: [&str; 5] = ["like", "shape", "axis", "corner", "leaves"];

/// The fields that an entry sets.
#[derive(Clone, Default)]
pub struct Patch {
    values: Tile,
    /// Where in the file each of [`FIELDS`] was set.
    places: [Option<usize>; FIELDS.len()],
    axis_place: Option<usize>,
    pub form: Option<Form>,
    pub axis: Option<Axis>,
    corner: Option<Corner>,
    /// An index into the legend.
    pub leaves: Option<usize>,
}

pub fn value_of<T: DeserializeOwned>(given: &Spanned<Value>) -> Result<T> {
    given.get_ref().clone().try_into().map_err(|cause| invalid!("{}", cause.message()))
}

fn optional<T: DeserializeOwned>(entry: &Entry, key: &str, source: Source) -> Result<Option<T>> {
    entry.get(key).map(|given| value_of(given).map_err(source.blame(given))).transpose()
}

fn fill(slot: Slot<'_>, given: &Spanned<Value>, world: &mut World, textures: &mut Textures) -> Result<()> {
    let mut texture = |reference: &String| textures.by_reference(world, reference);
    match slot {
        Slot::Text(text) => *text = value_of(given)?,
        Slot::Flag(flag) => *flag = value_of(given)?,
        Slot::Number(number) => *number = value_of(given)?,
        Slot::MaybeNumber(number) => *number = Some(value_of(given)?),
        Slot::Count(count) => *count = value_of(given)?,
        Slot::Texture(id) => *id = texture(&value_of(given)?)?,
        Slot::Ceiling(id) if given.get_ref().as_str() == Some(SKY) => *id = None,
        Slot::Ceiling(id) | Slot::MaybeTexture(id) => *id = Some(texture(&value_of(given)?)?),
        Slot::Faces(ids) => *ids = faces(value_of(given)?, texture)?,
        Slot::Storeys(storeys) => {
            let read = |model::Storey { from, walls }| Ok(Storey { from, walls: faces(walls, &mut texture)? });
            *storeys = value_of::<Vec<_>>(given)?.into_iter().map(read).collect::<Result<_>>()?;
        }
        Slot::Opening(opening) => *opening = value_of(given)?,
        Slot::Data(properties) => *properties = value_of::<Data>(given)?.0,
    }
    Ok(())
}

fn faces(given: Faces, mut texture: impl FnMut(&String) -> Result<TextureId>) -> Result<[TextureId; 4]> {
    match given {
        TextOr::Text(all) => Ok([texture(&all)?; 4]),
        TextOr::Long(each) => {
            let [north, east, south, west] = each.0.each_ref().map(texture);
            Ok([north?, east?, south?, west?])
        }
    }
}

impl Patch {
    /// Reads all but the fields that name other entries.
    pub fn read(entry: &Entry, world: &mut World, textures: &mut Textures, source: Source) -> Result<Self> {
        let known = || OTHER_KEYS.into_iter().chain(FIELDS.iter().map(|field| field.key));
        if let Some(key) = entry.keys().find(|key| !known().any(|known| known == key.get_ref())) {
            let known = known().collect::<Vec<_>>().join(", ");
            return Err(source.blame(key)(invalid!(
                "unknown field {}, expected one of {known}",
                excerpt(key.get_ref())
            )));
        }
        let form = optional(entry, "shape", source)?;
        let corner = optional(entry, "corner", source)?;
        let mut patch = Self { form, axis: optional(entry, "axis", source)?, corner, ..Self::default() };
        patch.axis_place = entry.get("axis").map(|given| given.span().start);
        for (field, place) in FIELDS.iter().zip(&mut patch.places) {
            if let Some(given) = entry.get(field.key) {
                fill((field.slot)(&mut patch.values), given, world, textures).map_err(source.blame(given))?;
                *place = Some(given.span().start);
            }
        }
        Ok(patch)
    }

    fn apply(&self, mut tile: Tile) -> Tile {
        for (field, _) in FIELDS.iter().zip(self.places).filter(|(_, place)| place.is_some()) {
            (field.copy)(&mut tile, &self.values);
        }
        tile
    }

    pub fn over(&self, base: &Self) -> Self {
        Self {
            values: self.apply(base.values.clone()),
            places: std::array::from_fn(|index| self.places[index].or(base.places[index])),
            axis_place: self.axis_place.or(base.axis_place),
            form: self.form.or(base.form),
            axis: self.axis.or(base.axis),
            corner: self.corner.or(base.corner.filter(|_| self.form.is_none_or(|form| form == Form::Wedge))),
            leaves: self.leaves.or(base.leaves),
        }
    }

    /// The bytes that are copied to lay this over `base`. Properties that only one of them has are shared.
    pub fn bytes_over(&self, base: &Self) -> usize {
        let properties = self.values.properties.len().min(base.values.properties.len());
        // The tile holds a second copy of these.
        properties * VALUE_BYTES + 2 * (base.values.name.len() + size_of_val(&base.values.storeys[..]))
    }

    /// Where in the file a key was set.
    pub fn place(&self, key: &str) -> Option<usize> {
        if key == "axis" { self.axis_place } else { self.places[FIELDS.iter().position(|field| field.key == key)?] }
    }

    /// The tile, taking from `ground` what every entry inherits.
    pub fn tile(&self, ground: &Tile) -> Result<Tile> {
        let mut tile = self.apply(inherited_from(ground));
        let axis = self.axis.unwrap_or(Axis::EastWest);
        tile.shape = match (self.form.unwrap_or(Form::Open), self.corner) {
            (Form::Wedge, Some(corner)) => Shape::Wedge(corner),
            (Form::Wedge, None) => return Err(invalid!("a wedge needs a `corner`, such as \"north-west\"")),
            (_, Some(_)) => return Err(invalid!("a `corner` needs `shape = \"wedge\"`")),
            (Form::Open, _) => Shape::Open,
            (Form::Block, _) => Shape::Block,
            (Form::Thin, _) => Shape::Thin(axis),
            (Form::Door, _) => Shape::Door(axis),
        };
        Ok(tile)
    }
}
