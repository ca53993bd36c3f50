//! What custom properties do to tiles and to the whole map.

use gridcast_core::{Atmosphere, Axis, Corner, Opening, Result, Shape, Tile, World};

use super::properties::Properties;
use crate::fields::{FIELDS, Field, Slot};
use crate::files::excerpt;
use crate::reading::Reading;

/// Dim enough for lights to show.
const AMBIENT_WITH_LIGHTS: [u8; 3] = [150; 3];
const AXES: [Axis; 2] = [Axis::EastWest, Axis::NorthSouth];
const CORNERS: [Corner; 4] = [Corner::NorthWest, Corner::NorthEast, Corner::SouthEast, Corner::SouthWest];
const OPENINGS: [Opening; 4] = [Opening::Slide, Opening::SlideBack, Opening::Split, Opening::Rise];
/// Keys that can only be meant for tiles.
const OWN_KEYS: [&str; 6] =
    ["see_through", "floor_height", "ceiling_height", "emissive", "resistance", "push_distance"];

/// Whether a key counts only with a value that fits, as a game may well have its own use for `opens` or `floor`.
fn is_optional(field: &Field) -> bool {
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

    fn fill(&self, key: &str, slot: Slot<'_>, world: &mut World, reading: &mut Reading) -> Result<()> {
        match slot {
            Slot::Flag(flag) => *flag = self.flag(key, reading).unwrap_or(*flag),
            Slot::Number(number) => *number = self.number(key, reading).unwrap_or(*number),
            Slot::MaybeNumber(number) => *number = self.number(key, reading).or(*number),
            Slot::Count(count) => *count = self.count(key, reading).unwrap_or(*count),
            Slot::Opening(opening) => *opening = self.choice(key, &OPENINGS, reading).unwrap_or(*opening),
            Slot::Texture(id) => *id = self.texture_id(key, world, reading)?.unwrap_or(*id),
            Slot::MaybeTexture(id) => *id = self.texture_id(key, world, reading)?.or(*id),
            Slot::Ceiling(id) => *id = self.ceiling(key, world, reading)?.unwrap_or(*id),
            Slot::Faces(ids) => *ids = self.faces(key, world, reading)?.unwrap_or(*ids),
            Slot::Storeys(storeys) => {
                if let Some(listed) = self.storeys(key, world, reading)? {
                    *storeys = listed;
                }
            }
            // An editor gives these by a tile's class and its other properties.
            Slot::Text(_) | Slot::Data(_) => {}
        }
        Ok(())
    }

    fn shape(&self, reading: &mut Reading) -> Option<Shape> {
        let shape = self.read("shape", "open, block, thin, door or wedge", reading, |text| match text {
            "open" => Some(Shape::Open),
            "block" => Some(Shape::Block),
            "thin" => Some(Shape::Thin(Axis::EastWest)),
            "door" => Some(Shape::Door(Axis::EastWest)),
            "wedge" => Some(Shape::Wedge(Corner::NorthWest)),
            _ => None,
        });
        if matches!(shape, Some(Shape::Wedge(_))) && !self.has("corner") {
            reading.warn("a wedge is left as it was, as it has no property corner, such as north-west");
        }
        match shape? {
            Shape::Wedge(_) => self.choice("corner", &CORNERS, reading).map(Shape::Wedge),
            shape => Some(shape),
        }
    }

    /// Whether these are meant for tiles.
    pub fn changes_tiles(&self, world: &mut World, reading: &mut Reading) -> Result<bool> {
        self.shape(reading);
        let mut changes = self.has("shape") || self.has("axis");
        for field in FIELDS.iter().filter(|field| field.is_property && self.has(field.key)) {
            self.fill(field.key, (field.slot)(&mut Tile::default()), world, reading)?;
            changes |= !is_optional(field) || self.is_taken(field.key);
        }
        Ok(changes)
    }

    /// Adopts each optional key that fits, after all the others together.
    fn adopt_some(&self, tile: &mut Tile, wanted: &Tile, reading: &mut Reading) -> bool {
        let optional = || FIELDS.iter().filter(|field| field.is_property && is_optional(field));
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
        let axis = if is_flat(shape.unwrap_or(tile.shape)) { self.choice("axis", &AXES, reading) } else { None };
        let mut changed = tile.clone();
        changed.shape = match (shape.unwrap_or(tile.shape), axis) {
            (Shape::Thin(_), Some(axis)) => Shape::Thin(axis),
            (Shape::Door(_), Some(axis)) => Shape::Door(axis),
            (shape, _) => shape,
        };
        for field in FIELDS.iter().filter(|field| field.is_property) {
            self.fill(field.key, (field.slot)(&mut changed), world, reading)?;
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
        let sky = self.texture_id("sky", world, reading)?;
        let ambient = self.colour("ambient", reading).or(world.lights().next().map(|_| AMBIENT_WITH_LIGHTS));
        let fog = self.colour("fog", reading);
        world.edit_atmosphere(|air| {
            air.sky_fog = self.flag("sky_fog", reading).unwrap_or(air.sky_fog);
            air.smooth = self.flag("smooth", reading).unwrap_or(air.smooth);
            air.sky = sky.or(air.sky);
            air.ambient = ambient.unwrap_or(air.ambient);
            // Where the sky colours the fog, only the author's own colour is worth keeping.
            air.fog = fog.unwrap_or(if air.sky_fog { Atmosphere::default().fog } else { air.fog });
        })?;
        let mut set = |key: &str, field: fn(&mut Atmosphere) -> &mut f64| {
            let Some(value) = self.number(key, reading) else { return };
            if let Err(cause) = world.edit_atmosphere(|air| *field(air) = value) {
                self.give_back(key, &cause, reading);
            }
        };
        set("fog_distance", |air| &mut air.fog_distance);
        set("eye_height", |air| &mut air.eye_height);
        set("texture_size", |air| &mut air.texture_size);
        Ok(())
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
