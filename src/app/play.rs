//! The player in the world: walking, and using things.

use anyhow::Result;
use glam::DVec2;

use super::blasts::{Blasts, Charge, unit};
use super::draw::floor::FloorView;
use super::patrols::{Patrol, find_patrols};
use crate::{
    Body, Camera, Engine, Explored, Face, FloorCell, Light, LightId, Ray, Seen, Sight, Sprite, SpriteId, Stops,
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
    /// Forward, and to the right.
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
    blasts: Blasts,
    patrols: Vec<Patrol>,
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

    /// Moves the player up or down. They then fall, or are set on the floor that they are in.
    pub fn stand_at(&mut self, feet: f64) {
        self.body.feet = feet;
        self.camera.eye = Some((feet + self.stature).clamp(-limits::HEIGHT, limits::HEIGHT));
    }

    /// The number of the floor that the player is on.
    pub fn floor(&self) -> usize {
        self.world.floor_at(self.body.position.extend(self.body.feet))
    }

    pub fn floor_view(&self) -> Result<FloorView<'_>> {
        FloorView::new(&self.world, self.floor())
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
        self.blasts.is_busy() || self.world.moved_lifts().any(|(_, travel)| travel.height != travel.target)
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
        self.blasts.advance(&mut self.world, seconds, engine)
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
        let way = self.camera.pose.direction().rotate(wish.movement.normalize_or_zero());
        self.body.slide(&self.world, way * pace * seconds)?;
        if self.body.fall(&self.world, GRAVITY * unit, seconds)? && wish.jump {
            self.body.vertical_speed = JUMP * unit;
        }
        self.camera.pose.position = self.body.position;
        // The eye trails the feet a little, which smooths stairs.
        let wanted = self.body.feet + self.stature * share;
        let [lowest, highest] =
            [wanted - TRAILING[0] * unit, self.body.feet + self.stature.max(0.0) + TRAILING[1] * unit];
        let trailing = |eye: f64| (wanted + (eye - wanted) * (-25.0 * seconds).exp()).clamp(lowest, highest);
        self.camera.eye = self.camera.eye.map(|eye| trailing(eye).clamp(-limits::HEIGHT, limits::HEIGHT));
        Ok(())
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
        if let Some((cell, face)) = mover.map(|cell| (cell, Face::Inside)).or(wall) {
            self.world.activate(cell, face)?;
        }
        Ok(())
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
        self.blasts.shoot(&mut self.world, &self.camera, engine)
    }

    pub fn explode(&mut self, place: DVec2, floor: usize, radius: u32, engine: &mut Engine) -> Result<()> {
        self.blasts.explode(&mut self.world, Charge { place, floor, radius }, engine)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Backend, Pose, Walker};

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
    fn a_shot_leaves_a_mark() {
        let (mut play, mut engine) = play_at(Pose::new(3.2, 11.5, 180.0));
        let sprites = play.world.sprites().count();
        play.shoot(&mut engine).unwrap();
        play.update(Wish::default(), 0.6, &mut engine).unwrap();
        assert_eq!(play.world.sprites().count(), sprites + 1);
    }

    #[test]
    fn the_carpet_leads_straight_over_the_bridge_to_the_town() {
        let (mut play, mut engine) = play_at(crate::builtin_level().unwrap().start().unwrap());
        play.update(Wish { movement: DVec2::X, ..Wish::default() }, 14.0, &mut engine).unwrap();
        assert!(play.body.position.x > 44.0 && play.feet() == 0.0, "{:?}", play.body);
    }

    #[test]
    fn there_are_ways_to_the_galleries_the_inns_upstairs_and_the_top_of_the_tower() {
        let (mut play, mut engine) = play_at(crate::builtin_level().unwrap().start().unwrap());
        for (goal, floor) in [([4.5, 14.5, 1.125], 1), ([51.5, 4.5, 1.125], 1), ([58.5, 10.0, 5.625], 5)] {
            let corners = Walker::new(&play.world, &play.body).path(goal).unwrap().unwrap();
            for corner in corners {
                for _ in 0..3000 {
                    let way = corner.truncate() - play.body.position;
                    let seconds = (way.length() / (WALK * play.unit())).min(LONGEST_STEP);
                    play.camera.pose.yaw = way.to_angle().to_degrees();
                    play.world.set_door([50, 6], 1.0).unwrap();
                    play.walk(Wish { movement: DVec2::X, ..Wish::default() }, seconds).unwrap();
                    if way.length() < 1e-3 {
                        break;
                    }
                }
            }
            play.update(Wish::default(), 0.5, &mut engine).unwrap();
            assert_eq!((play.feet(), play.floor()), (goal[2], floor), "{:?}", play.body);
        }
    }

    #[test]
    fn the_lift_takes_the_player_up_the_tower_and_can_be_called_from_any_floor() {
        let (mut play, mut engine) = play_at(Pose::new(60.5, 12.5, 180.0));
        play.use_ahead().and_then(|()| play.update(Wish::default(), 4.0, &mut engine)).unwrap();
        play.update(Wish { movement: DVec2::X, ..Wish::default() }, 0.35, &mut engine).unwrap();
        assert_eq!((play.feet(), play.floor()), (5.625, 5));
        play.turn(180.0, 0.0);
        play.use_ahead().and_then(|()| play.update(Wish::default(), 4.0, &mut engine)).unwrap();
        assert_eq!((play.feet(), play.world.lift([60, 12])), (5.625, Some(0.0)));
    }

    #[test]
    fn the_ramp_leads_a_patrol_onto_the_terrace() {
        let (mut play, mut engine) = play_at(Pose::new(3.2, 11.5, 0.0));
        let is_up = |play: &Play| play.world.sprites().any(|(_, sprite)| sprite.bottom == 2.25 && sprite.tint[0] < 255);
        assert!((0..400).any(|_| play.update(Wish::default(), 0.1, &mut engine).map(|()| is_up(&play)).unwrap()));
    }

    #[test]
    fn shooting_the_barrels_opens_the_cracked_wall() {
        let (mut play, mut engine) = play_at(Pose::new(2.5, 2.9, 0.0));
        play.camera.pitch = -3.0;
        assert!(play.world.material([8, 2].into()).is_solid());
        play.shoot(&mut engine).unwrap();
        (0..20).for_each(|_| play.update(Wish::default(), 0.1, &mut engine).unwrap());
        assert!(!play.world.material([8, 2].into()).is_solid());
        assert!(!play.is_busy());
    }
}
