//! Turns objects and entities into the start, lights, sprites and the game's own objects.

use glam::DVec2;
use gridcast_core::support::{check_inside, invalid};
use gridcast_core::{FloorCell, Light, LightId, Pose, Result, Shape, Sprite, SpriteId, TextureId, World, limits};

use super::object::{Kind, Object};
use super::owners::Made;
use crate::cells;
use crate::reading::Reading;

const LIGHT_RADIUS: f64 = 6.0;

pub struct Stage<'a, 'b> {
    pub world: &'a mut World,
    pub reading: &'a mut Reading<'b>,
}

impl Stage<'_, '_> {
    /// Makes what an object stands for, and gives that the properties that are left.
    pub fn stand(&mut self, object: &Object, texture: Option<TextureId>, made: &mut Made) -> Result<()> {
        let kind = object.kind();
        let started = if kind == Kind::Start { self.set_start(object) } else { Ok(()) };
        if kind == Kind::Light {
            made.light = Some(self.add_light(object)?);
        }
        if let Some(texture) = texture {
            made.sprite = Some(self.add_sprite(object, texture)?);
        }
        let mut data = object.properties.left_to_game(self.reading);
        if let Some(light) = made.light {
            let mut named = data.clone();
            if !object.name.is_empty() {
                named.insert_if_absent("name", object.name.as_str());
            }
            self.world.set_light_properties(light, named)?;
        }
        // A sprite has one name, which is its class only if it has no other.
        if made.sprite.is_some() && !object.name.is_empty() && !object.class.is_empty() {
            data.insert_if_absent("class", object.class.as_str());
        }
        match made.sprite {
            Some(sprite) if !data.is_empty() => self.world.edit_sprite(sprite, |sprite| sprite.properties = data)?,
            None if kind == Kind::Other || (kind == Kind::Start && !data.is_empty()) => {
                made.kept = Some(object.kept(data))
            }
            _ => {}
        }
        started
    }

    fn set_start(&mut self, object: &Object) -> Result<()> {
        let yaw = object.properties.number("yaw", self.reading).unwrap_or(object.rotation);
        let pose = Pose { position: object.centre, yaw };
        check_inside(self.world, "its cell", pose.cell())?;
        if self.world.given_start().is_some() {
            return Err(invalid!("there is a start already"));
        }
        if self.world.tile_at(FloorCell::new(pose.cell(), object.floor)).shape == Shape::Block {
            return Err(invalid!("it is inside a wall"));
        }
        if object.floor > 0 {
            self.world.set_start_height(Some(cells::standing_height(self.world, object.floor, pose.position)))?;
        }
        self.world.set_start(pose)
    }

    fn add_light(&mut self, object: &Object) -> Result<LightId> {
        let drawn = object.size.max_element() / 2.0;
        let usual = if drawn > 1.0 && object.picture.is_none() && object.properties.given_picture("texture").is_none() {
            drawn.min(limits::LIGHT_RADIUS)
        } else {
            LIGHT_RADIUS
        };
        let mut light = Light::new(object.centre, usual);
        light.yaw = object.rotation;
        object.properties.fill_all(&mut light, self.world, self.reading)?;
        if object.floor > 0 {
            let at_eye =
                cells::standing_height(self.world, object.floor, object.centre) + self.world.atmosphere().eye_height;
            light.height = light.height.or(Some(at_eye));
        }
        if light.intensity > limits::LIGHT_INTENSITY {
            let limit = limits::LIGHT_INTENSITY;
            let given = std::mem::replace(&mut light.intensity, limit);
            self.reading.warn(format_args!("{} has the intensity {limit}, the limit, and not {given}", object.place()));
        }
        self.world.add_light(light)
    }

    fn add_sprite(&mut self, object: &Object, texture: TextureId) -> Result<SpriteId> {
        let mut sprite = Sprite::new(texture, object.centre);
        let mut drawn = if object.size.min_element() > 0.0 { object.size } else { sprite.size };
        // Only a tile is stretched to its object in the editor.
        if let Some(picture) = self.world.texture(texture).filter(|_| object.properties.is_taken("texture")) {
            let texels = picture.size().as_dvec2();
            drawn = DVec2::new(drawn.y * texels.x / texels.y, drawn.y);
        }
        sprite.name = if object.name.is_empty() { &object.class } else { &object.name }.clone();
        sprite.size = drawn * (object.properties.number("size", self.reading).unwrap_or(drawn.y) / drawn.y);
        sprite.bottom = cells::standing_height(self.world, object.floor, object.centre);
        sprite.yaw = object.rotation;
        sprite.emissive = object.kind() == Kind::Light;
        object.properties.fill_all(&mut sprite, self.world, self.reading)?;
        sprite.opacity *= object.opacity.clamp(0.0, 1.0);
        let id = self.world.add_sprite(sprite)?;
        let mut set = |key: &str, change: fn(&mut Sprite, f64)| {
            let Some(value) = object.properties.number(key, self.reading) else { return };
            if let Err(cause) = self.world.edit_sprite(id, |sprite| change(sprite, value)) {
                object.properties.give_back(key, &cause, self.reading);
            }
        };
        set("plays_once_from", |sprite, start| sprite.plays_once_from = Some(start));
        set("solid_radius", |sprite, radius| sprite.solid_radius = radius);
        Ok(id)
    }
}
