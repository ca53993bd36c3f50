//! The player in the world: walking, using things, blasts and their flashes.

use crate::{
    Blast, Body, Camera, Engine, Explored, Face, Falloff, Light, LightId, Pose, Ray, Seen, Sight, Sprite, SpriteId,
    Stops, Surface, Terrain, Texture, TextureId, World, cells_along, limits,
};
use anyhow::Result;
use glam::{DVec2, IVec2};

use super::patrols::{Patrol, find_patrols};
use super::scorches::Scorches;

/// Speeds are in eye heights, so that a robot's map in centimetres feels like any other.
const WALK: f64 = 6.0;
const JUMP: f64 = 6.0;
const GRAVITY: f64 = 22.0;
const REACH: f64 = 4.0;
/// Degrees a second.
const TURN: f64 = 140.0;
/// Longer frames are cut into steps, so that jumps and curves do not depend on the frame rate.
const LONGEST_STEP: f64 = 1.0 / 120.0;
const FLASH_SECONDS: f64 = 0.5;
const FIRE_FRAMES: f64 = 6.0;
const FUSE_SECONDS: f64 = 0.15;
const FORCE: f64 = 10.0;

/// What the keys ask for.
#[derive(Clone, Copy, Default)]
pub struct Wish {
    /// Forward, and to the right.
    pub movement: DVec2,
    /// Yaw and pitch.
    pub turn: DVec2,
    pub run: bool,
    pub jump: bool,
    pub crouch: bool,
}

struct Flash {
    age: f64,
    light: Option<LightId>,
    sprite: Option<SpriteId>,
}

pub struct Play {
    pub world: World,
    pub camera: Camera,
    pub explored: Explored,
    body: Body,
    /// The eye's height when standing.
    stature: f64,
    seen: Seen,
    lantern: Option<LightId>,
    flashes: Vec<Flash>,
    /// Barrels about to go off: seconds left, and where.
    fuses: Vec<(f64, DVec2)>,
    fire: Option<TextureId>,
    scorches: Scorches,
    patrols: Vec<Patrol>,
}

/// The height of a top that can be stood on.
fn roof_at(world: &World, pose: Pose) -> Option<f64> {
    let tile = world.tile_at(pose.cell());
    tile.roof.map(|_| tile.roof_height.unwrap_or(tile.ceiling_height))
}

impl Play {
    pub fn new(world: World, mut camera: Camera) -> Self {
        let mut body = Body::new(&world, camera.pose.position);
        let roof = roof_at(&world, camera.pose);
        body.feet = roof.filter(|&roof| camera.eye.is_some_and(|eye| eye > roof)).unwrap_or(body.feet);
        let stature = camera.eye.map_or(world.atmosphere().eye_height, |eye| eye - body.feet);
        camera.eye = Some(body.feet + stature);
        let explored = Explored::new(&world);
        Self {
            patrols: find_patrols(&world),
            world,
            camera,
            explored,
            body,
            stature,
            seen: Seen::new(),
            lantern: None,
            flashes: Vec::new(),
            fuses: Vec::new(),
            fire: None,
            scorches: Scorches::default(),
        }
    }

    pub fn is_on_roof(&self) -> bool {
        roof_at(&self.world, self.camera.pose).is_some_and(|roof| self.body.feet >= roof)
    }

    /// The length that speeds and reaches are measured in.
    pub fn unit(&self) -> f64 {
        self.world.atmosphere().eye_height.max(0.05)
    }

    /// Whether a blast has yet to go off or fade.
    pub fn is_exploding(&self) -> bool {
        !(self.flashes.is_empty() && self.fuses.is_empty())
    }

    pub fn turn(&mut self, yaw: f64, pitch: f64) {
        self.camera.pose.yaw = (self.camera.pose.yaw + yaw).rem_euclid(360.0);
        self.camera.pitch = (self.camera.pitch + pitch).clamp(-45.0, 45.0);
    }

    pub fn update(&mut self, wish: Wish, seconds: f64, engine: &mut Engine) -> Result<()> {
        let steps = (seconds / LONGEST_STEP).ceil().max(1.0);
        for _ in 0..steps as u32 {
            self.world.advance(seconds / steps)?;
            self.walk(wish, seconds / steps)?;
        }
        self.patrols.iter_mut().try_for_each(|patrol| patrol.walk(&mut self.world, &self.body, seconds))?;
        let pose = self.camera.pose;
        if self.world.tile_at(pose.cell()).shuts_after.is_some() && self.world.door(pose.cell()) > Some(0.0) {
            self.world.open_door(pose.cell())?;
        }
        if let Some(lantern) = self.lantern {
            self.world.edit_light(lantern, |light| (light.position, light.yaw) = (pose.position, pose.yaw))?;
        }
        if self.world.contains(pose.cell()) {
            let sight = Sight::new(pose.cell(), ((self.unit() * 128.0) as u32).min(limits::RADIUS))?;
            sight.with_cone(pose.direction(), self.camera.fov + 20.0)?.compute(&self.world, &mut self.seen)?;
            self.explored.add(&self.seen);
        }
        self.fuses.iter_mut().for_each(|(left, _)| *left -= seconds);
        for (_, place) in self.fuses.extract_if(.., |(left, _)| *left <= 0.0).collect::<Vec<_>>() {
            self.explode(place, 3, engine)?;
        }
        self.fade_flashes(seconds)
    }

    fn walk(&mut self, wish: Wish, seconds: f64) -> Result<()> {
        self.turn(wish.turn.x * TURN * seconds, wish.turn.y * TURN / 2.0 * seconds);
        let (unit, standing) = (self.unit(), Body::new(&self.world, self.body.position).height);
        let upright_gait = if wish.run { 2.0 } else { 1.0 };
        let pace = WALK * unit * if wish.crouch { 0.5 } else { upright_gait };
        // Under a low lintel the player stays crouched.
        let tile = self.world.tile_at(self.camera.pose.cell());
        let crouched = wish.crouch || (tile.ceiling.is_some() && tile.ceiling_height - tile.floor_height < standing);
        let share = if crouched { 0.6 } else { 1.0 };
        self.body.height = standing * share;
        let way = self.camera.pose.direction().rotate(wish.movement.normalize_or_zero());
        self.body.slide(&self.world, way * pace * seconds)?;
        if self.body.fall(&self.world, GRAVITY * unit, seconds)? && wish.jump {
            self.body.vertical_speed = JUMP * unit;
        }
        self.camera.pose.position = self.body.position;
        // The eye trails the feet a little, which smooths stairs.
        let wanted = (self.body.feet + self.stature * share).clamp(-limits::HEIGHT, limits::HEIGHT);
        self.camera.eye = self.camera.eye.map(|eye| wanted + (eye - wanted) * (-25.0 * seconds).exp());
        Ok(())
    }

    /// Opens or shuts the door ahead, or pushes the wall.
    pub fn use_ahead(&mut self) -> Result<()> {
        let pose = self.camera.pose;
        let ray = Ray::new(pose.position, pose.direction(), Stops::Movement)?;
        let hit = ray.with_range(REACH * self.unit())?.cast(&self.world);
        // An open door stops no ray, so the cells on the way are searched for one.
        let end = hit.map_or(pose.position + pose.direction() * REACH * self.unit(), |hit| hit.point());
        let mut ahead = cells_along(pose.position, end).into_iter().flatten().skip(1);
        let door = ahead.find(|&cell| self.world.door(cell).is_some()).map(|cell| (cell, Face::Inside));
        if let Some((cell, face)) = door.or(hit.map(|hit| (hit.cell, hit.face))) {
            self.world.activate(cell, face)?;
        }
        Ok(())
    }

    pub fn switch_lantern(&mut self) -> Result<()> {
        match self.lantern.take() {
            Some(lantern) => drop(self.world.remove_light(lantern)),
            None => {
                let mut light = Light::new(self.body.position, 12.0);
                (light.spread, light.colour) = (50.0, [255, 245, 220]);
                self.lantern = Some(self.world.add_light(light)?);
            }
        }
        Ok(())
    }

    /// Sets off a blast at the crosshair.
    pub fn shoot(&mut self, engine: &mut Engine) -> Result<()> {
        // Fire stops no shot.
        self.set_fires_opacity(0.0)?;
        let pick = self.world.hitscan(&self.camera, Stops::Movement);
        self.set_fires_opacity(1.0)?;
        let Some(pick) = pick? else { return Ok(()) };
        let back = if let Surface::Wall(_) = pick.surface { pick.normal.truncate() * 0.3 } else { DVec2::ZERO };
        let place = pick.point.truncate() + back;
        let size = self.unit() * 1.6;
        self.scorches.add(&mut self.world, &pick, size);
        self.explode(place, (self.unit() * 4.0).clamp(2.0, 128.0) as u32, engine)?;
        // The fire is where the shot landed, which may be high up or on a roof.
        let fire = self.flashes.last().filter(|flash| flash.age == 0.0).and_then(|flash| flash.sprite);
        let raise = |sprite: &mut Sprite| sprite.bottom = sprite.bottom.max(pick.point.z - sprite.size.y * 0.4);
        Ok(fire.map_or(Ok(()), |fire| self.world.edit_sprite(fire, raise))?)
    }

    fn set_fires_opacity(&mut self, opacity: f64) -> Result<()> {
        let mut fires = self.flashes.iter().filter_map(|flash| flash.sprite);
        Ok(fires.try_for_each(|fire| self.world.edit_sprite(fire, |sprite| sprite.opacity = opacity))?)
    }

    pub fn explode(&mut self, place: DVec2, radius: u32, engine: &mut Engine) -> Result<()> {
        let cell: IVec2 = place.floor().as_ivec2();
        if !self.world.contains(cell) {
            return Ok(());
        }
        let blast = Blast::new(cell, radius, FORCE * self.unit().max(0.5) * 2.0)?.with_falloff(Falloff::LINEAR);
        let field = engine.blast_field(self.world.grid(), &[blast])?;
        self.world.destroy(field.destroyed())?;
        let is_lit = |sprite: &Sprite| sprite.name == "barrel" && field.force(sprite.position.floor().as_ivec2()) > 0.0;
        for barrel in self.world.sprites().filter(|(_, sprite)| is_lit(sprite)).map(|(id, _)| id).collect::<Vec<_>>() {
            self.fuses.extend(self.world.remove_sprite(barrel).map(|barrel| (FUSE_SECONDS, barrel.position)));
        }
        // A world that is full of lights, sprites or textures goes without the show.
        self.fire = self.fire.or_else(|| self.world.add_texture(Texture::builtin("explosion").ok()?).ok());
        let sprite = self.fire.and_then(|fire| {
            let mut sprite = Sprite::new(fire, place);
            (sprite.size, sprite.emissive) = (DVec2::splat((self.unit() * 2.4).min(limits::SPRITE_SIZE)), true);
            sprite.bottom = self.world.floor_height(place) - sprite.size.y * 0.1;
            sprite.plays_once_from = Some(self.world.time());
            sprite.frames_per_second = FIRE_FRAMES / FLASH_SECONDS;
            self.world.add_sprite(sprite).ok()
        });
        let mut light = Light::new(place, (f64::from(radius) * 2.0 + 3.0).min(limits::LIGHT_RADIUS));
        light.colour = [255, 160, 70];
        self.flashes.push(Flash { age: 0.0, light: self.world.add_light(light).ok(), sprite });
        Ok(())
    }

    fn fade_flashes(&mut self, seconds: f64) -> Result<()> {
        for flash in &mut self.flashes {
            flash.age += seconds;
            let through = flash.age / FLASH_SECONDS;
            if through >= 1.0 {
                flash.light.map(|light| self.world.remove_light(light));
                flash.sprite.map(|sprite| self.world.remove_sprite(sprite));
            } else if let Some(light) = flash.light {
                self.world.edit_light(light, |light| light.intensity = 1.2 * (1.0 - through).powi(2))?;
            }
        }
        self.flashes.retain(|flash| flash.age < FLASH_SECONDS);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::Backend;

    use super::*;

    fn play_at(pose: Pose) -> (Play, Engine) {
        (Play::new(crate::builtin_level().unwrap(), Camera::new(pose)), Engine::new(Backend::Cpu).unwrap())
    }

    #[test]
    fn a_second_of_walking_ends_in_the_same_place_at_any_frame_rate() {
        let ends = [10, 30, 144].map(|rate| {
            let (mut play, mut engine) = play_at(Pose::new(2.5, 11.5, 0.0));
            let wish = Wish { movement: DVec2::X, turn: DVec2::X * 0.1, ..Wish::default() };
            (0..rate).for_each(|_| play.update(wish, 1.0 / f64::from(rate), &mut engine).unwrap());
            play.camera.pose.position
        });
        assert!(ends[0].x > 5.0 && ends.iter().all(|end| end.distance(ends[0]) < 0.01), "{ends:?}");
    }

    #[test]
    fn the_first_shots_leave_the_rose_window_and_a_mark() {
        let (mut play, mut engine) = play_at(crate::builtin_level().unwrap().start().unwrap());
        let sprites = play.world.sprites().count();
        for pitch in [0.0, 1.2] {
            play.camera.pitch = pitch;
            play.shoot(&mut engine).unwrap();
        }
        play.update(Wish::default(), 0.6, &mut engine).unwrap();
        assert!(play.world.tile_at([15, 11]).see_through);
        assert_eq!(play.world.sprites().count(), sprites + 1);
    }

    #[test]
    fn the_stairs_lead_the_player_and_a_patrol_onto_the_roofs() {
        let (mut play, mut engine) = play_at(Pose::new(51.5, 16.7, 180.0));
        play.update(Wish { movement: DVec2::X, ..Wish::default() }, 4.0, &mut engine).unwrap();
        assert_eq!(play.body.feet, 2.25);
        let is_up = |play: &Play| play.world.sprites().any(|(_, sprite)| sprite.bottom == 2.25 && sprite.tint[0] < 255);
        assert!((0..300).any(|_| play.update(Wish::default(), 0.1, &mut engine).map(|()| is_up(&play)).unwrap()));
    }

    #[test]
    fn shooting_the_barrels_opens_the_cracked_wall() {
        let (mut play, mut engine) = play_at(Pose::new(2.5, 2.9, 0.0));
        play.camera.pitch = -3.0;
        assert!(play.world.material([8, 2].into()).is_solid());
        play.shoot(&mut engine).unwrap();
        (0..20).for_each(|_| play.update(Wish::default(), 0.1, &mut engine).unwrap());
        assert!(!play.world.material([8, 2].into()).is_solid());
        assert!(play.flashes.is_empty());
    }
}
