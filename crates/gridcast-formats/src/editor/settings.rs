//! What custom properties do to tiles and to the whole map.

use gridcast_core::{Atmosphere, Result, Shape, Tile, World};

use super::properties::Properties;
use crate::fields::{AXES, CORNERS, FORMS, Field, Form, OPENINGS, PLACEMENTS, Record, Slot, property_fields, word};
use crate::files::excerpt;
use crate::reading::Reading;
use crate::shapes::{Exactly, GivenLift, GivenSun};

/// Dim enough for lights to show.
const AMBIENT_WITH_LIGHTS: [u8; 3] = [150; 3];
/// Keys that can only be meant for tiles.
const OWN_KEYS: [&str; 6] =
    ["see_through", "floor_height", "ceiling_height", "emissive", "resistance", "push_distance"];

/// Whether a key counts only with a value that fits, as a game may well have its own use for `opens` or `floor`.
fn is_optional(field: &Field<Tile>) -> bool {
    !OWN_KEYS.contains(&field.key)
}

impl Properties {
    /// Sets the floor, ceiling and heights that a map's cells have unless they say otherwise.
    pub fn set_ground(&self, ground: &mut Tile, world: &mut World, reading: &mut Reading) -> Result<()> {
        self.fill("floor", Slot::Texture(&mut ground.floor), world, reading)?;
        self.fill("ceiling", Slot::Ceiling(&mut ground.ceiling), world, reading)?;
        ground.walls = [ground.floor; 4];
        let mut changed = ground.clone();
        changed.floor_height = self.number("floor_height", reading).unwrap_or(ground.floor_height);
        changed.ceiling_height = self.number("ceiling_height", reading).unwrap_or(ground.ceiling_height);
        adopt(ground, changed, reading);
        Ok(())
    }

    /// Sets each field of a record that these give.
    pub fn fill_all<T: Record>(&self, record: &mut T, world: &mut World, reading: &mut Reading) -> Result<()> {
        property_fields::<T>().try_for_each(|field| self.fill(field.key, (field.slot)(record), world, reading))
    }

    fn fill(&self, key: &str, slot: Slot<'_>, world: &mut World, reading: &mut Reading) -> Result<()> {
        match slot {
            Slot::Flag(flag) => *flag = self.flag(key, reading).unwrap_or(*flag),
            Slot::Number(number) => *number = self.number(key, reading).unwrap_or(*number),
            Slot::MaybeNumber(number) => *number = self.number(key, reading).or(*number),
            Slot::Count(count) => *count = self.count(key, reading).unwrap_or(*count),
            Slot::Opening(opening) => *opening = self.choice(key, &OPENINGS, reading).unwrap_or(*opening),
            Slot::Placement(placement) => *placement = self.choice(key, &PLACEMENTS, reading).unwrap_or(*placement),
            Slot::Colour(parts) => *parts = self.colour(key, reading).unwrap_or(*parts),
            Slot::Point(slope) => {
                *slope = self.spelt(key, "two numbers", reading).map_or(*slope, |Exactly(pair)| pair.into())
            }
            Slot::Boxes(boxes) => boxes.extend(self.boxes(key, world, reading)?.into_iter().flatten()),
            Slot::Lift(lift) => {
                *lift =
                    self.spelt::<GivenLift>(key, "like \"{ to = 2, speed = 1 }\"", reading).map(Into::into).or(*lift);
            }
            Slot::Sun(sun) => {
                *sun =
                    self.spelt::<GivenSun>(key, "like \"{ yaw = 135, pitch = 20 }\"", reading).map(Into::into).or(*sun);
            }
            Slot::Texture(_) if self.takes_floor_away(key) => {}
            Slot::Texture(id) => *id = self.texture_id(key, world, reading)?.unwrap_or(*id),
            Slot::Ceiling(id) if self.text(key).is_some_and(|text| text.eq_ignore_ascii_case("sky")) => {
                *id = self.read(key, "the sky", reading, |_| Some(None)).flatten();
            }
            Slot::Ceiling(id) | Slot::MaybeTexture(id) => *id = self.texture_id(key, world, reading)?.or(*id),
            Slot::Faces(ids) => *ids = self.faces(key, world, reading)?.unwrap_or(*ids),
            Slot::Storeys(storeys) => *storeys = self.storeys(key, world, reading)?.unwrap_or_else(|| storeys.clone()),
            // An editor gives these by a thing's class, its place and its other properties.
            Slot::Text(_) | Slot::Points(_) | Slot::Handle(_) | Slot::Index(_) | Slot::Data(_) => {}
        }
        Ok(())
    }

    fn takes_floor_away(&self, key: &str) -> bool {
        key == "floor" && self.text(key).is_some_and(|text| text.eq_ignore_ascii_case("false"))
    }

    fn shape(&self, reading: &mut Reading) -> Option<Shape> {
        let find = |text: &str| FORMS.into_iter().find(|&form| word(form) == text.to_lowercase());
        let form = self.read("shape", "open, block, thin, door or wedge", reading, find)?;
        if form == Form::Wedge && !self.has("corner") {
            reading.warn("a wedge is left as it was, as it has no property corner, such as north-west");
        }
        let corner = if form == Form::Wedge { Some(self.choice("corner", &CORNERS, reading)?) } else { None };
        Some(form.shape(None, corner))
    }

    /// Whether these are meant for tiles.
    pub fn changes_tiles(&self, world: &mut World, reading: &mut Reading) -> Result<bool> {
        self.shape(reading);
        let mut changes = self.has("shape") || self.has("axis") || self.takes_floor_away("floor");
        for field in property_fields::<Tile>().filter(|field| self.has(field.key)) {
            self.fill(field.key, (field.slot)(&mut Tile::default()), world, reading)?;
            changes |= !is_optional(field) || self.is_taken(field.key);
        }
        Ok(changes)
    }

    /// Adopts each optional key that fits, after all the others together.
    fn adopt_some(&self, tile: &mut Tile, wanted: &Tile, reading: &mut Reading) -> bool {
        let optional = || property_fields::<Tile>().filter(|field| is_optional(field));
        let mut others = wanted.clone();
        optional().for_each(|field| (field.copy)(&mut others, tile));
        let is_adopted = adopt(tile, others, reading);
        for field in optional() {
            let mut changed = tile.clone();
            (field.copy)(&mut changed, wanted);
            match changed.check() {
                Ok(()) => *tile = changed,
                Err(cause) => self.give_back(field.key, &cause, reading),
            }
        }
        is_adopted
    }

    /// If these set the shape or axis, returns whether the tile now needs an axis from its neighbours.
    pub fn change_tile(&self, tile: &mut Tile, world: &mut World, reading: &mut Reading) -> Result<Option<bool>> {
        let shape = self.shape(reading);
        let (form, own_axis, corner) = Form::split(shape.unwrap_or(tile.shape));
        let axis = own_axis.and_then(|_| self.choice("axis", &AXES, reading));
        let mut changed = tile.clone();
        changed.shape = form.shape(axis.or(own_axis), corner);
        self.fill_all(&mut changed, world, reading)?;
        if self.takes_floor_away("floor") {
            changed.slab = self.flag("floor", reading).unwrap_or(changed.slab);
        }
        let is_adopted = if changed.check().is_ok() {
            adopt(tile, changed, reading)
        } else {
            self.adopt_some(tile, &changed, reading)
        };
        tile.properties.extend(self.left_to_game(reading));
        Ok((is_adopted && (shape.is_some() || axis.is_some())).then_some(is_flat(tile.shape) && axis.is_none()))
    }

    pub fn set_atmosphere(&self, world: &mut World, reading: &mut Reading) -> Result<()> {
        if world.lights().next().is_some() {
            world.edit_atmosphere(|air| air.ambient = AMBIENT_WITH_LIGHTS)?;
        }
        let mut wanted = *world.atmosphere();
        self.fill_all(&mut wanted, world, reading)?;
        if (wanted.sun.is_some() || wanted.sky_light != [0; 3]) && !self.is_taken("ambient") {
            wanted.ambient = AMBIENT_WITH_LIGHTS;
        }
        // Where the sky colours the fog, only the author's own colour is worth keeping.
        if wanted.sky_fog && !self.is_taken("fog") {
            wanted.fog = Atmosphere::default().fog;
        }
        for field in Atmosphere::FIELDS {
            if let Err(cause) = world.edit_atmosphere(|air| (field.copy)(air, &wanted)) {
                self.give_back(field.key, &cause, reading);
            }
        }
        Ok(())
    }

    pub fn set_start_height(&self, world: &mut World, reading: &mut Reading) {
        let height = self.number("start_height", reading).or(world.start_height());
        world.set_start_height(height).unwrap_or_else(|cause| self.give_back("start_height", &cause, reading));
    }

    /// Gives the map's `jamb` to the doors and thin walls that have none.
    pub fn set_jambs(&self, world: &mut World, reading: &mut Reading) -> Result<()> {
        let bare = world.tiles().filter(|(_, tile)| is_flat(tile.shape) && tile.jamb.is_none());
        let bare: Vec<_> = bare.map(|(id, _)| id).collect();
        let jamb = if bare.is_empty() { None } else { self.texture_id("jamb", world, reading)? };
        bare.into_iter().filter(|_| jamb.is_some()).try_for_each(|id| world.edit_tile(id, |tile| tile.jamb = jamb))
    }
}

/// Changes a tile unless that would make it invalid, and returns whether it did.
fn adopt(tile: &mut Tile, changed: Tile, reading: &mut Reading) -> bool {
    let checked = changed.check();
    match &checked {
        Ok(()) => *tile = changed,
        Err(cause) => reading.warn(format_args!("the properties of tile {} are ignored: {cause}", excerpt(&tile.name))),
    }
    checked.is_ok()
}

fn is_flat(shape: Shape) -> bool {
    matches!(shape, Shape::Thin(_) | Shape::Door(_))
}
