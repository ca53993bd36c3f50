//! The rules. They know no window, so the same inputs always play the same game.

use gridcast::glam::DVec2;
use gridcast::{
    Blast, Body, Camera, Falloff, Light, LightId, Pose, Ray, Result, Sight, Sprite, SpriteId, Stops, Texture,
    TextureId, World, formats,
};

const TICK: f64 = 1.0 / 60.0;
const FUSE_TICKS: u32 = 60;
const FLASH_TICKS: u32 = 24;

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// Each from -1 to 1.
    pub forward: f64,
    pub sideways: f64,
    pub turn: f64,
    pub throw: bool,
    pub open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Playing,
    Won,
    Lost,
}

struct Guard {
    sprite: SpriteId,
    body: Body,
    yaw: f64,
    /// Where the player was last seen.
    goal: Option<DVec2>,
}

struct Grenade {
    sprite: SpriteId,
    body: Body,
    velocity: DVec2,
    age: u32,
    flash: Option<LightId>,
}

pub struct Game {
    pub world: World,
    pub state: State,
    pub health: f64,
    pub has_key: bool,
    player: Body,
    yaw: f64,
    guards: Vec<Guard>,
    grenade: Option<Grenade>,
    /// The grenade's texture and the explosion's.
    textures: [TextureId; 2],
}

impl Game {
    pub fn new() -> Result<Self> {
        let mut world = formats::parse_level(include_str!("level.toml"))?;
        let textures =
            [world.add_texture(Texture::builtin("grenade")?)?, world.add_texture(Texture::builtin("explosion")?)?];
        let guards = world.sprites().filter(|(_, sprite)| sprite.name == "guard");
        let guards = guards
            .map(|(id, sprite)| Guard {
                sprite: id,
                body: Body::new(&world, sprite.position),
                yaw: sprite.yaw,
                goal: None,
            })
            .collect();
        let start = world.start().unwrap_or_default();
        let player = Body::new(&world, start.position);
        Ok(Self {
            world,
            state: State::Playing,
            health: 100.0,
            has_key: false,
            player,
            yaw: start.yaw,
            guards,
            grenade: None,
            textures,
        })
    }

    pub fn pose(&self) -> Pose {
        Pose { position: self.player.position, yaw: self.yaw }
    }

    pub fn camera(&self) -> Camera {
        Camera::new(self.pose())
    }

    pub fn guards_left(&self) -> usize {
        self.guards.len()
    }

    pub fn tick(&mut self, input: Input) -> Result<()> {
        if self.state != State::Playing {
            return Ok(());
        }
        self.move_player(input)?;
        self.move_guards()?;
        self.move_grenade(input.throw)?;
        if self.health <= 0.0 {
            self.state = State::Lost;
        } else if self.world.tile_at(self.pose().cell()).name == "exit" {
            self.state = State::Won;
        }
        self.world.advance(TICK)
    }

    fn move_player(&mut self, input: Input) -> Result<()> {
        self.yaw += input.turn * 3.0;
        let pose = self.pose();
        self.player.slide(
            &self.world,
            pose.direction().rotate(DVec2::new(input.forward, input.sideways).clamp_length_max(1.0)) * 3.0 * TICK,
        )?;
        let key = self
            .world
            .sprites()
            .find(|(_, sprite)| sprite.name == "key" && sprite.position.distance(pose.position) < 0.6);
        if let Some((key, _)) = key {
            self.has_key = self.world.remove_sprite(key).is_some();
        }
        if input.open
            && let Some(hit) =
                Ray::new(pose.position, pose.direction(), Stops::Movement)?.with_range(1.8)?.cast(&self.world)
            && self.world.door(hit.cell) == Some(0.0)
            && (self.has_key || self.world.tile_at(hit.cell).name != "locked")
        {
            self.world.activate(hit.cell, hit.face)?;
        }
        Ok(())
    }

    fn move_guards(&mut self) -> Result<()> {
        let player = self.pose();
        for guard in &mut self.guards {
            let pose = Pose { position: guard.body.position, yaw: guard.yaw };
            // Once alerted, a guard looks all round.
            let spread = if guard.goal.is_some() { 360.0 } else { 150.0 };
            if Sight::new(pose.cell(), 9)?.with_cone(pose.direction(), spread)?.sees(&self.world, player.cell())? {
                guard.goal = Some(player.position);
            }
            let way = guard.goal.map(|goal| goal - pose.position).filter(|way| way.length() > 0.5);
            if let Some(way) = way {
                guard.yaw = way.to_angle().to_degrees();
                guard.body.slide(&self.world, way.normalize() * 1.3 * TICK)?;
            }
            if pose.position.distance(player.position) < 0.7 {
                self.health -= 40.0 * TICK;
            }
            self.world.edit_sprite(guard.sprite, |sprite| {
                (sprite.position, sprite.yaw) = (guard.body.position, guard.yaw);
                sprite.frames_per_second = if way.is_some() { 7.0 } else { 0.0 };
            })?;
        }
        Ok(())
    }

    fn move_grenade(&mut self, throw: bool) -> Result<()> {
        let Some(mut grenade) = self.grenade.take() else {
            if throw {
                let mut sprite = Sprite::new(self.textures[0], self.player.position);
                sprite.size = DVec2::splat(0.2);
                let velocity = self.pose().direction() * 9.0;
                self.grenade = Some(Grenade {
                    sprite: self.world.add_sprite(sprite)?,
                    body: self.player,
                    velocity,
                    age: 0,
                    flash: None,
                });
            }
            return Ok(());
        };
        grenade.age += 1;
        match grenade.flash {
            None if grenade.age < FUSE_TICKS => {
                grenade.body.slide(&self.world, grenade.velocity * TICK)?;
                grenade.velocity *= 0.97;
                self.world.edit_sprite(grenade.sprite, |sprite| sprite.position = grenade.body.position)?;
            }
            None => grenade.flash = Some(self.explode(&grenade)?),
            Some(flash) if grenade.age < FUSE_TICKS + FLASH_TICKS => {
                let through = f64::from(grenade.age - FUSE_TICKS) / f64::from(FLASH_TICKS);
                self.world.edit_light(flash, |light| light.intensity = 1.5 * (1.0 - through))?;
                self.world.edit_sprite(grenade.sprite, |sprite| sprite.frame = (through * 6.0) as u32)?;
            }
            Some(flash) => {
                self.world.remove_light(flash);
                self.world.remove_sprite(grenade.sprite);
                return Ok(());
            }
        }
        self.grenade = Some(grenade);
        Ok(())
    }

    fn explode(&mut self, grenade: &Grenade) -> Result<LightId> {
        let (cell, mut impacts) = (|body: &Body| body.position.floor().as_ivec2(), Vec::new());
        Blast::new(cell(&grenade.body), 2, 12.0)?
            .with_falloff(Falloff::LINEAR)
            .for_each(&self.world, |impact| impacts.push(impact))?;
        let force =
            |body: &Body| impacts.iter().find(|impact| impact.cell == cell(body)).map_or(0.0, |impact| impact.force());
        self.health -= 5.0 * force(&self.player);
        for guard in self.guards.extract_if(.., |guard| force(&guard.body) >= 3.0) {
            self.world.remove_sprite(guard.sprite);
        }
        let broken = impacts.iter().filter(|impact| impact.destroyed).map(|impact| impact.cell);
        self.world.destroy(&broken.collect::<Vec<_>>())?;
        self.world.edit_sprite(grenade.sprite, |sprite| {
            (sprite.texture, sprite.size, sprite.emissive) = (self.textures[1], DVec2::splat(1.1), true)
        })?;
        let mut light = Light::new(grenade.body.position, 7.0);
        light.colour = [255, 190, 110];
        self.world.add_light(light)
    }
}
