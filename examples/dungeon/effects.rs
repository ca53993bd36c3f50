//! Fire, flashes and the marks of shots: what is seen, but changes nothing.

use std::collections::VecDeque;

use gridcast::glam::{DVec2, DVec3};
use gridcast::{Contact, Light, LightId, Result, Sprite, SpriteId, Texture, TextureId, World};

const MOST_MARKS: usize = 64;
const MARK_SIZE: f64 = 0.14;
const FIRE_FRAMES_PER_SECOND: f64 = 16.0;
const FLASH_COLOUR: [u8; 3] = [255, 190, 110];
/// A fire's light reaches this many times its size.
const FLASH_REACH: f64 = 6.0;
/// The share of its light that a fire keeps in each tick.
const FLASH_FADE: f64 = 0.88;

pub struct Effects {
    fire: TextureId,
    scorch: TextureId,
    fires: Vec<(SpriteId, LightId)>,
    marks: VecDeque<SpriteId>,
}

impl Effects {
    pub fn new(world: &mut World) -> Result<Self> {
        let fire = world.add_texture(Texture::builtin("explosion")?)?;
        let scorch = world.add_texture(Texture::builtin("scorch")?)?;
        Ok(Self { fire, scorch, fires: Vec::new(), marks: VecDeque::new() })
    }

    pub fn add_fire(&mut self, world: &mut World, middle: DVec3, size: f64) -> Result<()> {
        let mut sprite = Sprite::new(self.fire, middle.truncate());
        sprite.size = DVec2::splat(size);
        sprite.bottom = middle.z - size / 2.0;
        sprite.emissive = true;
        sprite.frames_per_second = FIRE_FRAMES_PER_SECOND;
        sprite.plays_once_from = Some(world.time());
        let mut light = Light::new(middle.truncate(), size * FLASH_REACH);
        light.colour = FLASH_COLOUR;
        light.height = Some(middle.z);
        self.fires.push((world.add_sprite(sprite)?, world.add_light(light)?));
        Ok(())
    }

    pub fn add_mark(&mut self, world: &mut World, contact: &Contact) -> Result<()> {
        self.marks.push_back(world.add_sprite(Sprite::decal(self.scorch, contact.point, contact.normal, MARK_SIZE))?);
        if self.marks.len() > MOST_MARKS {
            self.marks.pop_front().and_then(|oldest| world.remove_sprite(oldest));
        }
        Ok(())
    }

    pub fn fade(&mut self, world: &mut World) -> Result<()> {
        let spent: Vec<_> = self.fires.extract_if(.., |(sprite, _)| world.has_played(*sprite)).collect();
        for (sprite, light) in spent {
            world.remove_sprite(sprite);
            world.remove_light(light);
        }
        self.fires.iter().try_for_each(|&(_, light)| world.edit_light(light, |light| light.intensity *= FLASH_FADE))
    }
}
