//! What one entry of a legend says about a tile.

use gridcast_core::support::invalid;
use gridcast_core::{Axis, Corner, Result, Tile, World};
use toml::Spanned;

use super::entries::{optional, read_fields};
use super::model::Entry;
use super::textures::Textures;
use crate::allowance::VALUE_BYTES;
use crate::fields::{Form, Record, inherited_from};
use crate::key::{Meaning, Setter};

/// The fields that an entry sets.
pub struct Patch {
    values: Tile,
    /// Where in the file each of [`Tile::FIELDS`] was set.
    places: [Option<usize>; Tile::FIELDS.len()],
    axis_place: Option<usize>,
    pub form: Option<Form>,
    pub axis: Option<Axis>,
    corner: Option<Corner>,
    /// An index into the legend.
    pub leaves: Option<usize>,
}

/// `floor = false` is `slab = false`, and a texture for the floor brings back a slab that was taken away.
fn spell_out_slab(entry: &Entry) -> Entry {
    let mut entry = entry.clone();
    if let Some(floor) = entry.get("floor").cloned() {
        let has_slab = floor.get_ref().as_bool() != Some(false);
        entry.retain(|key, _| has_slab || key.get_ref() != "floor");
        entry
            .entry(Spanned::new(floor.span(), "slab".to_owned()))
            .or_insert(Spanned::new(floor.span(), has_slab.into()));
    }
    entry
}

impl Patch {
    /// Reads all but the fields that name other entries.
    pub fn read(entry: &Entry, world: &mut World, textures: &mut Textures) -> Result<Self> {
        let entry = &spell_out_slab(entry);
        let place = |key: &str| entry.get(key).map(|given| given.span().start);
        Ok(Self {
            values: read_fields(Tile::default(), entry, world, textures)?,
            places: std::array::from_fn(|index| place(Tile::FIELDS[index].key)),
            axis_place: place("axis"),
            form: optional(entry, "shape", textures.source)?,
            axis: optional(entry, "axis", textures.source)?,
            corner: optional(entry, "corner", textures.source)?,
            leaves: None,
        })
    }

    fn apply(&self, mut tile: Tile) -> Tile {
        for (field, _) in Tile::FIELDS.iter().zip(self.places).filter(|(_, place)| place.is_some()) {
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

    /// The same for an overlay, whose boxes join those beneath.
    pub fn laid_over(&self, base: &Self) -> Self {
        let mut laid = self.over(base);
        laid.values.boxes = [&base.values.boxes[..], &self.values.boxes].concat();
        laid
    }

    /// Whether it is a door or thin wall that was given no axis.
    pub fn is_loose(&self) -> bool {
        self.axis.is_none() && matches!(self.form, Some(Form::Thin | Form::Door))
    }

    /// What [`Self::laid_over`] does, for a finished tile.
    pub fn into_overlay(self) -> Meaning {
        let add_boxes: Setter = |tile, from| tile.boxes.extend_from_slice(&from.boxes);
        let given = Tile::FIELDS.iter().zip(self.places).filter(|(_, place)| place.is_some());
        let mut setters =
            Vec::from_iter(given.map(|(field, _)| if field.key == "boxes" { add_boxes } else { field.copy }));
        let mut values = Box::new(self.values);
        if let Some(form) = self.form {
            values.shape = form.shape(self.axis, self.corner);
            setters.push(|tile, from| tile.shape = from.shape);
        }
        Meaning::Overlay(values, setters)
    }

    /// The bytes that are copied to lay this over `base`. Properties that only one of them has are shared.
    pub fn bytes_over(&self, base: &Self) -> usize {
        let properties = self.values.properties.len().min(base.values.properties.len());
        // The tile holds a second copy of these.
        properties * VALUE_BYTES
            + 2 * (base.values.name.len() + size_of_val(&base.values.storeys[..]) + size_of_val(&base.values.boxes[..]))
    }

    /// Where in the file a key was set.
    pub fn place(&self, key: &str) -> Option<usize> {
        let index = Tile::FIELDS.iter().position(|field| field.key == key);
        if key == "axis" { self.axis_place } else { self.places[index?] }
    }

    /// The tile, taking from `ground` what every entry inherits.
    pub fn tile(&self, ground: &Tile) -> Result<Tile> {
        let mut tile = self.apply(inherited_from(ground));
        tile.shape = match (self.form.unwrap_or(Form::Open), self.corner) {
            (Form::Wedge, None) => return Err(invalid!("a wedge needs a `corner`, such as \"north-west\"")),
            (form @ Form::Wedge, _) | (form, None) => form.shape(self.axis, self.corner),
            (_, Some(_)) => return Err(invalid!("a `corner` needs `shape = \"wedge\"`")),
        };
        Ok(tile)
    }
}
