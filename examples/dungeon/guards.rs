//! Guards walk their rounds until they see or hear the player, and then find their way to them.

use gridcast::glam::{DVec2, DVec3};
use gridcast::{Body, FloorCell, FlowField, Handle, Pose, Result, Sprite, SpriteId, Value, Walker, World};

pub const TICK: f64 = 1.0 / 60.0;
const EYE: f64 = 0.6;
/// The cosine of half the angle that a guard who suspects nothing watches.
const WATCHED: f64 = 0.3;
const SPEAR_LENGTH: f64 = 0.75;
const PATROL_PACE: f64 = 0.5;
const NEAR_ENOUGH: f64 = 0.1;
const FLINCH_TICKS: u32 = 12;
const HURT_TINT: [u8; 3] = [255, 70, 70];

pub fn number(sprite: &Sprite, property: &str) -> Option<f64> {
    sprite.properties.get(property).and_then(Value::as_number)
}

/// The cell that a point is in, on the floor that it is on.
pub fn cell_at(world: &World, point: DVec3) -> FloorCell {
    FloorCell::new(point.truncate().floor().as_ivec2(), world.floor_at(point))
}

/// A guard has no keys.
pub fn walker<'a>(world: &'a World, body: &Body) -> Walker<'a> {
    let is_open_to_all = |cell: FloorCell| !world.tile_at(cell).properties.contains_key("needs");
    Walker::new(world, body).with_doors_on_floors(is_open_to_all)
}

pub struct Guard {
    pub sprite: SpriteId,
    pub body: Body,
    pub health: f64,
    pub is_alert: bool,
    full_health: f64,
    speed: f64,
    yaw: f64,
    tint: [u8; 3],
    flinch: u32,
    /// The next stop of its round first.
    stops: Vec<DVec3>,
    /// The way to the stop before that, its last corner first.
    corners: Vec<DVec3>,
}

impl Guard {
    /// Any sprite with health is a guard.
    pub fn new(world: &World, id: SpriteId, sprite: &Sprite) -> Option<Self> {
        let health = number(sprite, "health")?;
        let round = number(sprite, "patrol").map(|handle| Handle(handle as u64));
        let round = world.objects().iter().find(|object| round.is_some() && object.handle == round);
        let mut body = Body::new(world, sprite.position);
        body.feet = sprite.bottom;
        Some(Self {
            sprite: id,
            body,
            health,
            is_alert: false,
            full_health: health,
            speed: number(sprite, "speed")?,
            yaw: sprite.yaw,
            tint: sprite.tint,
            flinch: 0,
            stops: round.map_or(Vec::new(), |round| {
                round.points.iter().map(|point| point.extend(world.floors()[round.floor])).collect()
            }),
            corners: Vec::new(),
        })
    }

    pub fn eye(&self) -> DVec3 {
        self.body.position.extend(self.body.feet + EYE)
    }

    pub fn share_of_health(&self) -> f64 {
        self.health / self.full_health
    }

    pub fn hurt(&mut self, damage: f64) {
        self.health -= damage;
        self.is_alert = true;
        self.flinch = FLINCH_TICKS;
    }

    /// Returns whether its spear is at the player.
    pub fn act(&mut self, world: &mut World, player: DVec3, hunt: &FlowField, crowd: &[Body]) -> Result<bool> {
        let to_player = player.truncate() - self.body.position;
        let sees = world.sees(self.eye(), player)?;
        self.is_alert |= sees && Pose::new(0.0, 0.0, self.yaw).direction().dot(to_player.normalize_or_zero()) > WATCHED;
        let strikes = self.is_alert && sees && self.eye().distance(player) < SPEAR_LENGTH;
        self.flinch = self.flinch.saturating_sub(1);
        let way = match self.is_alert {
            _ if strikes || self.flinch > 0 => DVec2::ZERO,
            true => hunt.direction(&self.body).unwrap_or_default(),
            false => self.way_round(world)? * PATROL_PACE,
        };
        if way != DVec2::ZERO || strikes {
            self.yaw = if strikes { to_player } else { way }.to_angle().to_degrees();
        }
        for cell in
            [self.body.position, self.body.position + way].map(|place| cell_at(world, place.extend(self.body.feet)))
        {
            if !world.tile_at(cell).properties.contains_key("needs") || world.door(cell) > Some(0.0) {
                world.open_door(cell)?;
            }
        }
        self.body.slide_among(world, way * self.speed * TICK, crowd)?;
        self.body.fall(world, 10.0, TICK)?;
        world.edit_sprite(self.sprite, |sprite| {
            sprite.position = self.body.position;
            sprite.bottom = self.body.feet;
            sprite.yaw = self.yaw;
            sprite.tint = if self.flinch > 0 { HURT_TINT } else { self.tint };
            sprite.frames_per_second = if way == DVec2::ZERO { 0.0 } else { 7.0 };
        })?;
        Ok(strikes)
    }

    fn way_round(&mut self, world: &World) -> Result<DVec2> {
        self.corners.pop_if(|corner| corner.truncate().distance(self.body.position) < NEAR_ENOUGH);
        if self.corners.is_empty() && !self.stops.is_empty() {
            self.corners = walker(world, &self.body).path(self.stops[0])?.unwrap_or_default();
            self.corners.reverse();
            self.stops.rotate_left(1);
        }
        Ok(self
            .corners
            .last()
            .map_or(DVec2::ZERO, |corner| (corner.truncate() - self.body.position).normalize_or_zero()))
    }
}
