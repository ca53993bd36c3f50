//! What custom properties do to tiles and to the whole map.

use gridcast_core::{Atmosphere, Axis, Corner, Opening, Result, Shape, Storey, Tile, World};

use super::properties::{Picture, Properties};
use crate::fields::{FIELDS, Slot};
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

fn is_optional(field: &crate::fields::Field) -> bool {
    !OWN_KEYS.contains(&field.key)
}

impl Properties {
    /// Sets the heights that a map's cells have unless they say otherwise.
    pub fn set_heights(&self, ground: &mut Tile, world: &World, reading: &mut Reading) {
        let mut changed = ground.clone();
        changed.floor_height = self.number("floor_height", reading).unwrap_or(ground.floor_height);
        changed.ceiling_height = self.number("ceiling_height", reading).unwrap_or(ground.ceiling_height);
        adopt(ground, changed, world, reading);
    }

    fn fill(&self, key: &str, slot: Slot<'_>, world: &mut World, reading: &mut Reading) -> Result<()> {
        match slot {
            Slot::Flag(flag) => *flag = self.flag(key, reading).unwrap_or(*flag),
            Slot::Number(number) => *number = self.number(key, reading).unwrap_or(*number),
            Slot::MaybeNumber(number) => *number = self.number(key, reading).or(*number),
            Slot::Count(count) => {
                *count = self.read(key, "a whole number", reading, |text| text.parse().ok()).unwrap_or(*count)
            }
            Slot::Opening(opening) => *opening = self.choice(key, &OPENINGS, reading).unwrap_or(*opening),
            Slot::MaybeTexture(id) => {
                *id = self.texture(key, reading)?.map(|texture| reading.texture(world, texture)).transpose()?.or(*id)
            }
            Slot::Storeys(storeys) => {
                if let Some(listed) = self.read_exactly(key, "like \"1: brick, 2.5: top.png\"", reading, list_storeys) {
                    let storey = |(from, picture)| {
                        let texture = self.fetch(key, picture, reading)?;
                        Ok(Storey { from, walls: [reading.texture(world, texture)?; 4] })
                    };
                    *storeys = listed.into_iter().map(storey).collect::<Result<_>>()?;
                }
            }
            // An editor gives these by a tile's class, its picture and its other properties.
            Slot::Text(_) | Slot::Texture(_) | Slot::Ceiling(_) | Slot::Faces(_) | Slot::Data(_) => {}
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

    /// Whether these are meant for tiles. A game may well have its own use for a name such as `opens`, so the
    /// keys of version 2 count only with values that fit.
    pub fn changes_tiles(&self, world: &mut World, reading: &mut Reading) -> Result<bool> {
        self.choice("axis", &AXES, reading);
        self.shape(reading);
        let mut changes = self.has("shape") || self.has("axis");
        for field in FIELDS.iter().filter(|field| field.is_property && self.has(field.key)) {
            self.fill(field.key, (field.slot)(&mut Tile::default()), world, reading)?;
            changes |= !is_optional(field) || self.is_taken(field.key);
        }
        Ok(changes)
    }

    /// Adopts the keys of version 1 together, and then each newer one that fits.
    fn adopt_some(&self, tile: &mut Tile, wanted: &Tile, world: &World, reading: &mut Reading) -> bool {
        let newer = || FIELDS.iter().filter(|field| field.is_property && is_optional(field));
        let mut older = wanted.clone();
        newer().for_each(|field| (field.copy)(&mut older, tile));
        let is_adopted = adopt(tile, older, world, reading);
        for field in newer() {
            let mut changed = tile.clone();
            (field.copy)(&mut changed, wanted);
            match changed.check(world.atlas()) {
                Ok(()) => *tile = changed,
                Err(cause) => self.give_back(field.key, &cause, reading),
            }
        }
        is_adopted
    }

    /// If these set the shape or axis, returns whether the tile now needs an axis from its neighbours.
    pub fn change_tile(&self, tile: &mut Tile, world: &mut World, reading: &mut Reading) -> Result<Option<bool>> {
        let axis = self.choice("axis", &AXES, reading);
        let shape = self.shape(reading);
        let mut changed = tile.clone();
        changed.shape = match (shape.unwrap_or(tile.shape), axis) {
            (Shape::Thin(_), Some(axis)) => Shape::Thin(axis),
            (Shape::Door(_), Some(axis)) => Shape::Door(axis),
            (shape, _) => shape,
        };
        for field in FIELDS.iter().filter(|field| field.is_property) {
            self.fill(field.key, (field.slot)(&mut changed), world, reading)?;
        }
        let is_adopted = if changed.check(world.atlas()).is_ok() {
            adopt(tile, changed, world, reading)
        } else {
            self.adopt_some(tile, &changed, world, reading)
        };
        tile.properties.extend(self.left_to_game(reading));
        let is_flat = matches!(tile.shape, Shape::Thin(_) | Shape::Door(_));
        Ok((is_adopted && (shape.is_some() || axis.is_some())).then_some(is_flat && axis.is_none()))
    }

    pub fn set_atmosphere(&self, world: &mut World, reading: &mut Reading) -> Result<()> {
        let sky = self.texture("sky", reading)?.map(|sky| reading.texture(world, sky)).transpose()?;
        let ambient = self.colour("ambient", reading).or(world.lights().next().map(|_| AMBIENT_WITH_LIGHTS));
        let fog = self.colour("fog", reading);
        world.edit_atmosphere(|air| {
            air.sky_fog = self.flag("sky_fog", reading).unwrap_or(air.sky_fog);
            air.smooth = self.flag("smooth", reading).unwrap_or(air.smooth);
            (air.sky, air.ambient, air.fog) = (sky.or(air.sky), ambient.unwrap_or(air.ambient), fog.unwrap_or(air.fog));
        })?;
        let mut set = |key: &str, field: fn(&mut Atmosphere) -> &mut f64| {
            let Some(value) = self.number(key, reading) else { return };
            if let Err(cause) = world.edit_atmosphere(|air| *field(air) = value) {
                reading.warn(format_args!("the property {key} is ignored: {cause}"));
            }
        };
        set("fog_distance", |air| &mut air.fog_distance);
        set("eye_height", |air| &mut air.eye_height);
        set("texture_size", |air| &mut air.texture_size);
        Ok(())
    }
}

/// Changes a tile unless that would make it invalid, and returns whether it did.
fn adopt(tile: &mut Tile, changed: Tile, world: &World, reading: &mut Reading) -> bool {
    let checked = changed.check(world.atlas());
    match &checked {
        Ok(()) => *tile = changed,
        Err(cause) => reading.warn(format_args!("the properties of tile {} are ignored: {cause}", excerpt(&tile.name))),
    }
    checked.is_ok()
}

fn list_storeys(text: &str) -> Option<Vec<(f64, Picture)>> {
    let storey = |entry: &str| {
        let (from, name) = entry.split_once(':')?;
        Some((from.trim().parse().ok()?, Picture::named(name.trim())?))
    };
    text.split([',', ';', '\n']).filter(|entry| !entry.trim().is_empty()).map(storey).collect()
}
