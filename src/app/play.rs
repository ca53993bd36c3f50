//! The player in the world: walking, and using things.

use anyhow::Result;
use glam::DVec2;

use super::blasts::{Blasts, Charge, unit};
use super::daylight::Daylight;
use super::deeds::Deeds;
use super::patrols::{Patrol, find_patrols};
use super::places::Stance;
use super::refuge;
use super::scenes::first_sun;
use crate::{
    Body, Camera, Engine, Explored, Face, FloorCell, Light, LightId, Ray, Seen, Sight, Sprite, SpriteId, Stops, Sun,
    Terrain, Texture, World, cells_along, limits,
};

/// Speeds and lengths are in eye heights.
const WALK: f64 = 6.0;
const JUMP: f64 = 6.0;
const GRAVITY: f64 = 22.0;
const REACH: f64 = 4.0;
const CROUCHED: f64 = 0.6;
/// How far the eye may trail below and above its place. More would put it in a floor or a ceiling.
const TRAILING: [f64; 2] = [0.55, 0.15];
/// Of the figure that the player sees in mirrors.
const FIGURE_HEIGHT: f64 = 1.3;
const STEPS_A_SECOND: f64 = 5.0;
/// Degrees a second.
const TURN: f64 = 140.0;
/// Longer frames are cut into steps, so that jumps and curves do not depend on the frame rate.
const LONGEST_STEP: f64 = 1.0 / 120.0;
/// Seconds enough to fall from any height at one cell a second squared.
const LONG_FALL: f64 = 1000.0;

/// What the keys ask for.
#[derive(Clone, Copy, Default)]
pub struct Wish {
    /// Forward, and to the right. With a length under 1 the player walks that much slower.
    pub movement: DVec2,
    /// Yaw and pitch.
    pub turn: DVec2,
    pub run: bool,
    pub jump: bool,
    pub crouch: bool,
}

pub struct Play {
    pub world: World,
    pub camera: Camera,
    /// For each floor.
    pub explored: Vec<Explored>,
    body: Body,
    /// The eye's height when standing.
    stature: f64,
    seen: Seen,
    lantern: Option<LightId>,
    pub daylight: Daylight,
    pub deeds: Deeds,
    pub(super) blasts: Blasts,
    pub(super) patrols: Vec<Patrol>,
}

/// The height of what someone stands on whose eye is at a height.
fn feet_under(world: &World, mut body: Body, eye: f64) -> Option<f64> {
    body.feet = eye;
    body.height = 0.0;
    body.step = 0.0;
    body.fall(world, 1.0, LONG_FALL).ok()?;
    Some(body.feet).filter(|&feet| feet < eye)
}

/// Gives the player a picture, if anything could show it.
fn add_figure(world: &mut World, position: DVec2) -> Option<SpriteId> {
    world.tiles().find(|(_, tile)| tile.mirror > 0.0 || tile.floor_mirror > 0.0)?;
    let mut figure = Sprite::new(world.add_texture(Texture::builtin("guard").ok()?).ok()?, position);
    figure.size = DVec2::splat(FIGURE_HEIGHT * unit(world));
    figure.tint = [170, 200, 255];
    world.add_sprite(figure).ok()
}

impl Play {
    pub fn new(mut world: World, mut camera: Camera) -> Self {
        let mut body = Body::new(&world, camera.pose.position);
        body.feet = camera.eye.and_then(|eye| feet_under(&world, body, eye)).unwrap_or(body.feet);
        let stature = camera.eye.map_or(world.atmosphere().eye_height, |eye| eye - body.feet);
        camera.eye = Some(body.feet + stature);
        camera.own_sprite = add_figure(&mut world, body.position);
        Self {
            patrols: find_patrols(&world),
            explored: vec![Explored::new(&world); world.floors().len()],
            daylight: Daylight::new(&world),
            deeds: Deeds::default(),
            world,
            camera,
            body,
            stature,
            seen: Seen::new(),
            lantern: None,
            blasts: Blasts::default(),
        }
    }

    pub fn feet(&self) -> f64 {
        self.body.feet
    }

    pub fn stance(&self) -> Stance {
        Stance { pose: self.camera.pose, pitch: self.camera.pitch, feet: Some(self.body.feet) }
    }

    /// Puts the player somewhere, or if that is within something, beside it.
    pub fn stand(&mut self, Stance { pose, pitch, feet }: Stance) -> Result<()> {
        self.camera.pose = pose;
        self.camera.pitch = pitch;
        self.turn(0.0, 0.0);
        self.body = Body::new(&self.world, pose.position);
        self.body.feet = feet.unwrap_or(self.body.feet);
        if refuge::is_buried(&self.world, &self.body) {
            self.seek_refuge();
        }
        self.walk(Wish::default(), 0.0)?;
        self.camera.eye = Some(self.eye_at_rest().clamp(-limits::HEIGHT, limits::HEIGHT));
        self.carry(false)
    }

    /// After an edit of the level: the player steps out of a wall, and lands on what is now beneath them.
    pub fn step_aside(&mut self, was_on_the_map: bool) -> Result<()> {
        if was_on_the_map && !self.is_on_the_map() {
            self.seek_refuge();
        }
        self.stand(self.stance())?;
        self.body.fall(&self.world, 1.0, LONG_FALL)?;
        self.stand(self.stance())
    }

    pub fn is_on_the_map(&self) -> bool {
        self.world.contains(self.camera.pose.cell())
    }

    fn seek_refuge(&mut self) {
        if let Some(place) = refuge::nearest(&self.world, &self.body) {
            self.body.position = place.truncate();
            self.body.feet = place.z;
            self.camera.pose.position = self.body.position;
        }
    }

    /// The number of the floor that the player is on.
    pub fn floor(&self) -> usize {
        self.world.floor_at(self.body.position.extend(self.body.feet))
    }

    fn cell(&self) -> FloorCell {
        FloorCell::new(self.camera.pose.cell(), self.floor())
    }

    pub fn is_on_roof(&self) -> bool {
        let tile = self.world.tile_at(self.cell());
        let top = self.world.floors()[self.floor()] + tile.roof_height.unwrap_or(tile.ceiling_height);
        tile.roof.is_some() && self.body.feet >= top
    }

    pub fn unit(&self) -> f64 {
        unit(&self.world)
    }

    /// Whether something that the player set off is still going.
    pub fn is_busy(&self) -> bool {
        self.blasts.is_busy()
            || self.world.moving_walls().next().is_some()
            || self.world.moved_lifts().any(|(_, travel)| travel.height != travel.target)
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
        if seconds > 0.0 {
            self.patrols.iter_mut().try_for_each(|patrol| patrol.walk(&mut self.world, &self.body, seconds))?;
        }
        let pose = self.camera.pose;
        let cell = self.cell();
        if self.world.tile_at(cell).shuts_after.is_some() && self.world.door(cell) > Some(0.0) {
            self.world.open_door(cell)?;
        }
        self.carry(wish.movement != DVec2::ZERO)?;
        if self.world.contains(cell.cell) {
            let sight = Sight::new(cell.cell, ((self.unit() * 128.0) as u32).min(limits::RADIUS))?;
            let sight = sight.with_cone(pose.direction(), self.camera.fov + 20.0)?;
            sight.compute(self.world.floor_grid(cell.floor)?, &mut self.seen)?;
            self.explored[cell.floor].add(&self.seen);
        }
        self.blasts.advance(&mut self.world, &mut self.deeds, seconds, engine)
    }

    /// Takes the lantern and the player's figure along.
    fn carry(&mut self, is_walking: bool) -> Result<()> {
        let pose = self.camera.pose;
        if let Some(lantern) = self.lantern {
            self.world.edit_light(lantern, |light| {
                light.position = pose.position;
                light.height = self.camera.eye;
                light.yaw = pose.yaw;
                light.pitch = self.camera.pitch;
            })?;
        }
        let Some(figure) = self.camera.own_sprite.filter(|_| self.world.contains(pose.cell())) else { return Ok(()) };
        Ok(self.world.edit_sprite(figure, |figure| {
            figure.position = pose.position;
            figure.yaw = pose.yaw;
            figure.bottom = self.body.feet;
            figure.frames_per_second = if is_walking { STEPS_A_SECOND } else { 0.0 };
        })?)
    }

    fn walk(&mut self, wish: Wish, seconds: f64) -> Result<()> {
        self.turn(wish.turn.x * TURN * seconds, wish.turn.y * TURN / 2.0 * seconds);
        let unit = self.unit();
        let standing = Body::new(&self.world, self.body.position).height;
        let upright_gait = if wish.run { 2.0 } else { 1.0 };
        let pace = WALK * unit * if wish.crouch { 0.5 } else { upright_gait };
        let share = if wish.crouch || !self.has_headroom(standing) { CROUCHED } else { 1.0 };
        self.body.height = standing * share;
        let way = self.camera.pose.direction().rotate(wish.movement.clamp_length_max(1.0));
        self.body.slide(&self.world, way * pace * seconds)?;
        if self.body.fall(&self.world, GRAVITY * unit, seconds)? && wish.jump {
            self.body.vertical_speed = JUMP * unit;
        }
        self.camera.pose.position = self.body.position;
        // The eye trails the feet a little, which smooths stairs.
        let wanted = self.eye_at_rest();
        let [lowest, highest] =
            [wanted - TRAILING[0] * unit, self.body.feet + self.stature.max(0.0) + TRAILING[1] * unit];
        let trailing = |eye: f64| (wanted + (eye - wanted) * (-25.0 * seconds).exp()).clamp(lowest, highest);
        self.camera.eye = self.camera.eye.map(|eye| trailing(eye).clamp(-limits::HEIGHT, limits::HEIGHT));
        Ok(())
    }

    fn eye_at_rest(&self) -> f64 {
        let is_crouched = self.body.height < Body::new(&self.world, self.body.position).height;
        self.body.feet + self.stature * if is_crouched { CROUCHED } else { 1.0 }
    }

    /// Whether the player could be this tall where they are.
    fn has_headroom(&self, height: f64) -> bool {
        let [waist, head] = [0.5, 0.99].map(|share| self.body.position.extend(self.body.feet + height * share));
        let over = self.world.trace(waist, head, 0.0, Stops::Movement, |_, _| false).ok().flatten();
        over.is_none_or(|contact| contact.normal.z >= 0.0)
    }

    /// Opens or shuts the door ahead, or else works the lift underfoot or ahead, or else pushes the wall.
    pub fn use_ahead(&mut self) -> Result<()> {
        let pose = self.camera.pose;
        let floor = self.floor();
        let ray = Ray::new(pose.position, pose.direction(), Stops::Movement)?;
        let hit = ray.with_range(REACH * self.unit())?.cast(self.world.floor_grid(floor)?);
        // An open door stops no ray, so the cells on the way are searched for one.
        let end = hit.map_or(pose.position + pose.direction() * REACH * self.unit(), |hit| hit.point());
        let way = Vec::from_iter(cells_along(pose.position, end).into_iter().flatten());
        let door =
            way.iter().skip(1).map(|&cell| FloorCell { cell, floor }).find(|&cell| self.world.door(cell).is_some());
        // A lift belongs to the floor where it rests, and is called from any.
        let shafts =
            way.iter().flat_map(|&cell| (0..self.world.floors().len()).map(move |floor| FloorCell { cell, floor }));
        let mover = door.or(shafts.into_iter().find(|&cell| self.world.lift(cell).is_some()));
        let wall = hit.map(|hit| (FloorCell::new(hit.cell, floor), hit.face));
        mover.map(|cell| (cell, Face::Inside)).or(wall).map_or(Ok(()), |(cell, face)| self.activate(cell, face))
    }

    pub fn activate(&mut self, cell: FloorCell, face: Face) -> Result<()> {
        if self.world.activate(cell, face)? && self.world.moving_wall(cell).is_some() {
            self.deeds.note_push(cell, face);
        }
        Ok(())
    }

    /// A level that has no sun gets one.
    pub fn edit_sun(&mut self, edit: impl FnOnce(&mut Sun)) -> Result<()> {
        Ok(self.world.edit_atmosphere(|air| edit(air.sun.get_or_insert(first_sun())))?)
    }

    pub fn has_lantern(&self) -> bool {
        self.lantern.is_some()
    }

    pub fn switch_lantern(&mut self) -> Result<()> {
        match self.lantern.take() {
            Some(lantern) => drop(self.world.remove_light(lantern)),
            None => {
                let mut light = Light::new(self.body.position, 12.0);
                (light.spread, light.colour) = (70.0, [255, 245, 220]);
                self.lantern = Some(self.world.add_light(light)?);
            }
        }
        Ok(())
    }

    /// Sets off a blast at the crosshair.
    pub fn shoot(&mut self, engine: &mut Engine) -> Result<()> {
        self.blasts.shoot(&mut self.world, &mut self.deeds, &self.camera, engine)
    }

    pub fn explode(&mut self, charge: Charge, engine: &mut Engine) -> Result<()> {
        self.blasts.explode(&mut self.world, &mut self.deeds, charge, engine)
    }
}

#[cfg(test)]
mod tests;
