//! The viewer's shots and blasts, with their flashes, fire and marks.

use anyhow::Result;
use glam::DVec2;

use super::scorches::Scorches;
use crate::{
    Blast, Camera, Engine, Falloff, Light, LightId, Sprite, SpriteId, Stops, Surface, Terrain, Texture, TextureId,
    World, limits,
};

const FLASH_SECONDS: f64 = 0.5;
const FIRE_FRAMES: f64 = 6.0;
const FUSE_SECONDS: f64 = 0.15;
const FORCE: f64 = 10.0;
const BARREL_RADIUS: u32 = 3;

/// The length that speeds and reaches are measured in, so that a robot's map in centimetres feels like any other.
pub fn unit(world: &World) -> f64 {
    world.atmosphere().eye_height.max(0.05)
}

#[derive(Clone, Copy)]
pub struct Charge {
    pub place: DVec2,
    pub floor: usize,
    pub radius: u32,
}

struct Flash {
    age: f64,
    light: Option<LightId>,
    sprite: Option<SpriteId>,
}

#[derive(Default)]
pub struct Blasts {
    flashes: Vec<Flash>,
    /// Barrels about to go off, each after the seconds that it has left.
    fuses: Vec<(f64, Charge)>,
    fire: Option<TextureId>,
    scorches: Scorches,
}

impl Blasts {
    /// Whether a blast has yet to go off or fade.
    pub fn is_busy(&self) -> bool {
        !(self.flashes.is_empty() && self.fuses.is_empty())
    }

    pub fn shoot(&mut self, world: &mut World, camera: &Camera, engine: &mut Engine) -> Result<()> {
        // Fire stops no shot.
        self.set_fires_opacity(world, 0.0)?;
        let pick = world.hitscan(camera, Stops::Movement);
        self.set_fires_opacity(world, 1.0)?;
        let Some(pick) = pick? else { return Ok(()) };
        let back = if let Surface::Wall(_) = pick.surface { pick.normal.truncate() * 0.3 } else { DVec2::ZERO };
        self.scorches.add(world, &pick, unit(world) * 1.6);
        let radius = (unit(world) * 4.0).clamp(2.0, 128.0) as u32;
        self.explode(world, Charge { place: pick.point.truncate() + back, floor: pick.floor, radius }, engine)?;
        // The fire is where the shot landed, which may be high up or on a roof.
        let fire = self.flashes.last().filter(|flash| flash.age == 0.0).and_then(|flash| flash.sprite);
        let raise = |sprite: &mut Sprite| sprite.bottom = sprite.bottom.max(pick.point.z - sprite.size.y * 0.4);
        Ok(fire.map_or(Ok(()), |fire| world.edit_sprite(fire, raise))?)
    }

    fn set_fires_opacity(&self, world: &mut World, opacity: f64) -> Result<()> {
        let mut fires = self.flashes.iter().filter_map(|flash| flash.sprite);
        Ok(fires.try_for_each(|fire| world.edit_sprite(fire, |sprite| sprite.opacity = opacity))?)
    }

    pub fn explode(&mut self, world: &mut World, charge: Charge, engine: &mut Engine) -> Result<()> {
        let Charge { place, floor, radius } = charge;
        let cell = place.floor().as_ivec2();
        if !world.contains(cell) {
            return Ok(());
        }
        let blast = Blast::new(cell, radius, FORCE * unit(world).max(0.5) * 2.0)?.with_falloff(Falloff::LINEAR);
        let field = engine.blast_field(world.floor_grid(floor)?, &[blast])?;
        let is_lit = |sprite: &Sprite| {
            let is_reached = field.force(sprite.position.floor().as_ivec2()) > 0.0;
            sprite.name == "barrel" && is_reached && world.floor_at(sprite.position.extend(sprite.bottom)) == floor
        };
        for barrel in Vec::from_iter(world.sprites().filter(|(_, sprite)| is_lit(sprite)).map(|(id, _)| id)) {
            let fuse = |barrel: Sprite| (FUSE_SECONDS, Charge { place: barrel.position, floor, radius: BARREL_RADIUS });
            self.fuses.extend(world.remove_sprite(barrel).map(fuse));
        }
        let ground = world.floor_height_on(floor, place).unwrap_or(world.floors()[floor]);
        world.destroy_on(floor, field.destroyed())?;
        // A world that is full of lights, sprites or textures goes without the show.
        self.fire = self.fire.or_else(|| world.add_texture(Texture::builtin("explosion").ok()?).ok());
        let sprite = self.fire.and_then(|fire| {
            let mut sprite = Sprite::new(fire, place);
            sprite.size = DVec2::splat((unit(world) * 2.4).min(limits::SPRITE_SIZE));
            sprite.emissive = true;
            sprite.bottom = ground - sprite.size.y * 0.1;
            sprite.plays_once_from = Some(world.time());
            sprite.frames_per_second = FIRE_FRAMES / FLASH_SECONDS;
            world.add_sprite(sprite).ok()
        });
        let mut light = Light::new(place, (f64::from(radius) * 2.0 + 3.0).min(limits::LIGHT_RADIUS));
        light.colour = [255, 160, 70];
        light.height = Some(ground + world.atmosphere().eye_height);
        self.flashes.push(Flash { age: 0.0, light: world.add_light(light).ok(), sprite });
        Ok(())
    }

    /// Burns the fuses, and fades the flashes.
    pub fn advance(&mut self, world: &mut World, seconds: f64, engine: &mut Engine) -> Result<()> {
        self.fuses.iter_mut().for_each(|(left, _)| *left -= seconds);
        for (_, charge) in Vec::from_iter(self.fuses.extract_if(.., |(left, _)| *left <= 0.0)) {
            self.explode(world, charge, engine)?;
        }
        for flash in &mut self.flashes {
            flash.age += seconds;
            let through = flash.age / FLASH_SECONDS;
            if through >= 1.0 {
                flash.light.map(|light| world.remove_light(light));
                flash.sprite.map(|sprite| world.remove_sprite(sprite));
            } else if let Some(light) = flash.light {
                world.edit_light(light, |light| light.intensity = 1.2 * (1.0 - through).powi(2))?;
            }
        }
        self.flashes.retain(|flash| flash.age < FLASH_SECONDS);
        Ok(())
    }
}
