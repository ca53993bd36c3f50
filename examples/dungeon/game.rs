//! The rules. They know no window, so the same inputs always play the same game.

use gridcast::glam::{DVec2, DVec3};
use gridcast::{
    Blast, Body, Camera, Falloff, FloorCell, FlowField, Pose, Result, Sprite, SpriteId, Stops, Surface, Terrain, Value,
    World, formats,
};

use crate::effects::Effects;
use crate::guards::{Guard, TICK, cell_at, number, walker};

const PACE: f64 = 3.0;
const MOST_PITCH: f64 = 35.0;
const ARMS_LENGTH: f64 = 1.6;
const PICKING_UP: f64 = 0.6;
const SHOT_RANGE: f64 = 30.0;
const SHOT_RADIUS: f64 = 0.04;
pub const RELOAD_TICKS: u32 = 28;
/// In cells' walk.
const EARSHOT: f64 = 7.0;
const HUNTING_RANGE: f64 = 25.0;
const TICKS_BETWEEN_HUNTS: u32 = 15;
const SPEAR_DAMAGE_A_SECOND: f64 = 30.0;
const BLAST_RADIUS: u32 = 2;
const DAMAGE_A_FORCE: f64 = 4.0;
pub const PAIN_TICKS: u32 = 20;
const NOTICE_TICKS: u32 = 150;

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// Forward and to the right, each from -1 to 1.
    pub movement: DVec2,
    /// Degrees of yaw and pitch.
    pub turn: DVec2,
    pub shoot: bool,
    pub open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Playing,
    Won,
    Lost,
}

pub struct Game {
    pub world: World,
    pub state: State,
    pub player: Body,
    pub health: f64,
    /// What has been picked up.
    pub bag: Vec<Sprite>,
    pub guards: Vec<Guard>,
    /// The ticks left of each.
    pub reloading: u32,
    pub pain: u32,
    notice: (u32, String),
    /// Cells, for the sway of the weapon.
    pub walked: f64,
    yaw: f64,
    pitch: f64,
    ticks: u32,
    /// The ways to the player, which all guards share.
    hunt: FlowField,
    effects: Effects,
}

impl Game {
    pub fn new() -> Result<Self> {
        let mut world = formats::parse_level(include_str!("level.toml"))?;
        let start = world.start().unwrap_or_default();
        let mut game = Self {
            effects: Effects::new(&mut world)?,
            state: State::Playing,
            player: Body::new(&world, start.position),
            health: 0.0,
            bag: Vec::new(),
            guards: world.sprites().filter_map(|(id, sprite)| Guard::new(&world, id, sprite)).collect(),
            reloading: 0,
            pain: 0,
            notice: (0, String::new()),
            walked: 0.0,
            yaw: start.yaw,
            pitch: 0.0,
            ticks: 0,
            hunt: FlowField::default(),
            world,
        };
        game.health = game.full_health();
        Ok(game)
    }

    pub fn full_health(&self) -> f64 {
        self.world.properties().get("health").and_then(Value::as_number).unwrap_or(1.0)
    }

    pub fn eye(&self) -> DVec3 {
        self.player.position.extend(self.player.feet + self.world.atmosphere().eye_height)
    }

    fn feet(&self) -> DVec3 {
        self.player.position.extend(self.player.feet)
    }

    pub fn camera(&self) -> Camera {
        let mut camera = Camera::new(Pose { position: self.player.position, yaw: self.yaw });
        camera.fov = 80.0;
        camera.pitch = self.pitch;
        camera.eye = Some(self.eye().z);
        camera
    }

    /// A property of an area that the player stands in.
    fn here(&self, property: &str) -> Option<&Value> {
        let floor = self.world.floor_at(self.feet());
        let mut areas =
            self.world.objects().iter().filter(|area| area.floor == floor && area.contains(self.player.position));
        areas.find_map(|area| area.properties.get(property))
    }

    pub fn message(&self) -> &str {
        match self.state {
            State::Won => "You are free! R plays again",
            State::Lost => "You fell. R tries again",
            State::Playing if self.notice.0 > 0 => &self.notice.1,
            State::Playing => self.here("says").and_then(Value::as_text).filter(|_| self.bag.is_empty()).unwrap_or(""),
        }
    }

    pub fn tick(&mut self, input: Input) -> Result<()> {
        self.ticks += 1;
        for countdown in [&mut self.reloading, &mut self.pain, &mut self.notice.0] {
            *countdown = countdown.saturating_sub(1);
        }
        if self.state == State::Playing {
            self.move_player(input)?;
            self.pick_up();
            if input.open {
                self.open()?;
            }
            if input.shoot && self.reloading == 0 {
                self.shoot()?;
            }
            self.move_guards()?;
        }
        if self.health <= 0.0 {
            self.state = State::Lost;
        } else if self.here("wins").is_some() {
            self.state = State::Won;
        }
        self.effects.fade(&mut self.world)?;
        self.world.advance(TICK)
    }

    fn crowd(&self) -> Vec<Body> {
        self.guards.iter().map(|guard| guard.body).chain([self.player]).collect()
    }

    fn move_player(&mut self, input: Input) -> Result<()> {
        self.yaw += input.turn.x;
        self.pitch = (self.pitch + input.turn.y).clamp(-MOST_PITCH, MOST_PITCH);
        let before = self.camera().pose;
        let way = before.direction().rotate(input.movement.clamp_length_max(1.0)) * PACE * TICK;
        let crowd = self.crowd();
        self.player.slide_among(&self.world, way, &crowd)?;
        self.player.fall(&self.world, 10.0, TICK)?;
        self.walked += before.position.distance(self.player.position);
        let cell = cell_at(&self.world, self.feet());
        if self.world.door(cell) > Some(0.0) {
            self.world.open_door(cell)?;
        }
        Ok(())
    }

    fn pick_up(&mut self) {
        let is_wanted = |sprite: &Sprite| {
            sprite.properties.contains_key("gives")
                || (number(sprite, "heals").is_some() && self.health < self.full_health())
        };
        let is_near = |sprite: &Sprite| sprite.position.extend(sprite.bottom).distance(self.feet()) < PICKING_UP;
        let found = self.world.sprites().find(|(_, sprite)| is_near(sprite) && is_wanted(sprite)).map(|(id, _)| id);
        let Some(item) = found.and_then(|id| self.world.remove_sprite(id)) else { return };
        self.health = self.full_health().min(self.health + number(&item, "heals").unwrap_or(0.0));
        if let Some(name) = item.properties.get("gives").and_then(Value::as_text) {
            self.notice = (NOTICE_TICKS, format!("You have the {name}"));
            self.bag.push(item);
        }
    }

    fn aim(&self) -> DVec3 {
        self.camera().pose.direction().extend(self.pitch.to_radians().tan()).normalize()
    }

    fn open(&mut self) -> Result<()> {
        let reach = self.eye() + self.camera().pose.direction().extend(0.0) * ARMS_LENGTH;
        let Some(touched) = self.world.trace(self.eye(), reach, 0.0, Stops::Movement, |_, _| false)? else {
            return Ok(());
        };
        let door = FloorCell::new(touched.cell, touched.floor);
        match self.world.tile_at(door).properties.get("needs") {
            Some(key) if !self.bag.iter().any(|item| item.properties.get("gives") == Some(key)) => {
                self.notice = (NOTICE_TICKS, format!("This needs the {}", key.as_text().unwrap_or("key")));
                Ok(())
            }
            _ => self.world.open_door(door).map(drop),
        }
    }

    fn shoot(&mut self) -> Result<()> {
        self.reloading = RELOAD_TICKS;
        for guard in &mut self.guards {
            guard.is_alert |= self.hunt.distance(&guard.body).is_some_and(|walk| walk < EARSHOT);
        }
        let is_target = |_, sprite: &Sprite| number(sprite, "health").or(number(sprite, "explodes")).is_some();
        let end = self.eye() + self.aim() * SHOT_RANGE;
        let Some(contact) = self.world.trace(self.eye(), end, SHOT_RADIUS, Stops::Sight, is_target)? else {
            return Ok(());
        };
        // A shot that leaves the map hits nothing that could show it.
        if !self.world.contains(contact.cell) {
            return Ok(());
        }
        self.effects.add_fire(&mut self.world, contact.point + contact.normal * 0.08, 0.25)?;
        let cell = FloorCell::new(contact.cell, contact.floor);
        let stays = self.world.door(cell).is_none() && self.world.tile_at(cell).resistance.is_none();
        match contact.surface {
            Surface::Sprite(id) => self.hit(id, 1.0),
            Surface::Wall(_) | Surface::Floor if stays => self.effects.add_mark(&mut self.world, &contact),
            _ => Ok(()),
        }
    }

    fn hit(&mut self, id: SpriteId, damage: f64) -> Result<()> {
        self.guards.iter_mut().filter(|guard| guard.sprite == id).for_each(|guard| guard.hurt(damage));
        let Some(force) = self.world.sprite(id).and_then(|sprite| number(sprite, "explodes")) else { return Ok(()) };
        let Some(barrel) = self.world.remove_sprite(id) else { return Ok(()) };
        let mut impacts = Vec::new();
        let FloorCell { cell, floor } = cell_at(&self.world, barrel.position.extend(barrel.bottom));
        let blast = Blast::new(cell, BLAST_RADIUS, force)?.with_falloff(Falloff::LINEAR);
        blast.for_each(self.world.floor_grid(floor)?, |impact| impacts.push(impact))?;
        let force_at = |world: &World, point: DVec3| {
            let place = cell_at(world, point);
            impacts.iter().find(|impact| FloorCell::new(impact.cell, floor) == place).map(|impact| impact.force())
        };
        self.wound(force_at(&self.world, self.feet()).unwrap_or(0.0) * DAMAGE_A_FORCE);
        // Walls go first, or a barrel that this one sets off would break them, and this one then their remains.
        let broken = impacts.iter().filter(|impact| impact.destroyed).map(|impact| impact.cell);
        self.world.destroy_on(floor, &broken.collect::<Vec<_>>())?;
        let caught = self
            .world
            .sprites()
            .filter_map(|(id, sprite)| Some((id, force_at(&self.world, sprite.position.extend(sprite.bottom))?)));
        caught.collect::<Vec<_>>().into_iter().try_for_each(|(id, force)| self.hit(id, force))?;
        self.effects.add_fire(&mut self.world, barrel.position.extend(barrel.bottom + 0.5), 1.3)
    }

    fn wound(&mut self, damage: f64) {
        if damage > 0.0 {
            self.health -= damage;
            self.pain = PAIN_TICKS;
        }
    }

    fn move_guards(&mut self) -> Result<()> {
        for fallen in self.guards.extract_if(.., |guard| guard.health <= 0.0) {
            self.world.remove_sprite(fallen.sprite);
            self.effects.add_fire(&mut self.world, fallen.eye() - DVec3::Z * 0.2, 0.8)?;
        }
        if self.ticks % TICKS_BETWEEN_HUNTS == 1 {
            self.hunt = walker(&self.world, &self.player).flow(self.feet(), HUNTING_RANGE)?;
        }
        for index in 0..self.guards.len() {
            let crowd = self.crowd();
            let player = self.eye();
            if self.guards[index].act(&mut self.world, player, &self.hunt, &crowd)? {
                self.wound(SPEAR_DAMAGE_A_SECOND * TICK);
            }
        }
        Ok(())
    }
}
