//! The viewer's shots and blasts, with their flashes, fire and marks.

use anyhow::Result;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::deeds::Deeds;
use super::scorches::{Mark, Scorches, mark_for};
use crate::{
    Blast, Camera, Engine, Falloff, Light, LightId, Sprite, SpriteId, Stops, Surface, Terrain, Texture, TextureId,
    World, limits,
};

const FLASH_SECONDS: f64 = 0.5;
const FIRE_FRAMES: f64 = 6.0;
const FUSE_SECONDS: f64 = 0.15;
pub const FORCE: f64 = 10.0;
const BARREL: &str = "barrel";
const BARREL_RADIUS: u32 = 3;
/// In eye heights.
const MARK_SIZE: f64 = 1.6;

/// The length that speeds and reaches are measured in, so that a robot's map in centimetres feels like any other.
pub fn unit(world: &World) -> f64 {
    world.atmosphere().eye_height.max(0.05)
}

#[derive(Clone, Copy, PartialEq)]
pub struct Charge {
    pub place: DVec2,
    pub floor: usize,
    pub radius: u32,
    pub force: f64,
}

impl Charge {
    fn usual(world: &World, place: DVec2, floor: usize, radius: u32) -> Self {
        Self { place, floor, radius, force: FORCE * unit(world).max(0.5) * 2.0 }
    }

    pub fn blast(&self) -> Result<Blast> {
        Ok(Blast::new(self.place.floor().as_ivec2(), self.radius, self.force)?.with_falloff(Falloff::LINEAR))
    }
}

/// What blasts have done to other things than cells.
#[derive(Serialize, Deserialize)]
pub struct Damage {
    barrels: Vec<u32>,
    marks: Vec<Mark>,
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
    /// The ids of the barrels that are gone.
    spent: Vec<u32>,
}

impl Blasts {
    /// Whether a blast has yet to go off or fade.
    pub fn is_busy(&self) -> bool {
        !(self.flashes.is_empty() && self.fuses.is_empty())
    }

    pub fn damage(&self) -> Damage {
        Damage { barrels: self.spent.clone(), marks: self.scorches.marks() }
    }

    pub fn restore(&mut self, world: &mut World, Damage { barrels, marks }: &Damage) {
        for &barrel in barrels {
            self.spend(world, SpriteId::from_index(barrel));
        }
        for &mark in marks {
            self.scorches.add(world, mark, unit(world) * MARK_SIZE);
        }
    }

    fn spend(&mut self, world: &mut World, barrel: SpriteId) -> Option<Sprite> {
        world.sprite(barrel).filter(|sprite| sprite.name == BARREL)?;
        self.spent.push(barrel.index());
        world.remove_sprite(barrel)
    }

    pub fn shoot(&mut self, world: &mut World, deeds: &mut Deeds, camera: &Camera, engine: &mut Engine) -> Result<()> {
        // Fire stops no shot.
        self.set_fires_opacity(world, 0.0)?;
        let pick = world.hitscan(camera, Stops::Movement);
        self.set_fires_opacity(world, 1.0)?;
        let Some(pick) = pick? else { return Ok(()) };
        let back = if let Surface::Wall(_) = pick.surface { pick.normal.truncate() * 0.3 } else { DVec2::ZERO };
        mark_for(world, &pick).and_then(|mark| self.scorches.add(world, mark, unit(world) * MARK_SIZE));
        let radius = (unit(world) * 4.0).clamp(2.0, 128.0) as u32;
        self.explode(world, deeds, Charge::usual(world, pick.point.truncate() + back, pick.floor, radius), engine)?;
        // The fire is where the shot landed, which may be high up or on a roof.
        let fire = self.flashes.last().filter(|flash| flash.age == 0.0).and_then(|flash| flash.sprite);
        let raise = |sprite: &mut Sprite| sprite.bottom = sprite.bottom.max(pick.point.z - sprite.size.y * 0.4);
        Ok(fire.map_or(Ok(()), |fire| world.edit_sprite(fire, raise))?)
    }

    fn set_fires_opacity(&self, world: &mut World, opacity: f64) -> Result<()> {
        let mut fires = self.flashes.iter().filter_map(|flash| flash.sprite);
        Ok(fires.try_for_each(|fire| world.edit_sprite(fire, |sprite| sprite.opacity = opacity))?)
    }

    pub fn explode(&mut self, world: &mut World, deeds: &mut Deeds, charge: Charge, engine: &mut Engine) -> Result<()> {
        let Charge { place, floor, radius, .. } = charge;
        if !world.contains(place.floor().as_ivec2()) {
            return Ok(());
        }
        let field = engine.blast_field(world.floor_grid(floor)?, &[charge.blast()?])?;
        let is_reached = |sprite: &Sprite| {
            field.force(sprite.position.floor().as_ivec2()) > 0.0
                && world.floor_at(sprite.position.extend(sprite.bottom)) == floor
        };
        for id in Vec::from_iter(world.sprites().filter(|(_, sprite)| is_reached(sprite)).map(|(id, _)| id)) {
            if let Some(barrel) = self.spend(world, id) {
                self.fuses.push((FUSE_SECONDS, Charge::usual(world, barrel.position, floor, BARREL_RADIUS)));
            }
        }
        let ground = world.floor_height_on(floor, place).unwrap_or(world.floors()[floor]);
        deeds.destroy(world, floor, field.destroyed())?;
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
    pub fn advance(&mut self, world: &mut World, deeds: &mut Deeds, seconds: f64, engine: &mut Engine) -> Result<()> {
        self.fuses.iter_mut().for_each(|(left, _)| *left -= seconds);
        for (_, charge) in Vec::from_iter(self.fuses.extract_if(.., |(left, _)| *left <= 0.0)) {
            self.explode(world, deeds, charge, engine)?;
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
