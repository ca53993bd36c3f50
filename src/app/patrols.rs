//! Walks each sprite that has the property `patrol` round the points of the object with that handle.

use anyhow::Result;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{Body, FloorCell, Handle, SpriteId, Walker, World};

/// In eye heights a second.
const PACE: f64 = 1.6;
const GRAVITY: f64 = 22.0;
const STEPS_A_SECOND: f64 = 5.0;
const NEAR_ENOUGH: f64 = 0.02;

pub struct Patrol {
    sprite: SpriteId,
    body: Body,
    /// The next stop first.
    stops: Vec<DVec3>,
    /// The way to the stop before that, its last corner first.
    corners: Vec<DVec3>,
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    feet: [f64; 3],
    yaw: f64,
    frames_per_second: f64,
    /// The stop that it is walking to.
    goal: Option<[f64; 3]>,
}

pub fn find_patrols(world: &World) -> Vec<Patrol> {
    let patrols = world.sprites().filter_map(|(id, sprite)| {
        let handle = Handle(sprite.properties.get("patrol")?.as_integer()?.try_into().ok()?);
        let round = world.objects().iter().find(|object| object.handle == Some(handle))?;
        let stops =
            round.points.iter().filter_map(|&stop| Some(stop.extend(world.floor_height_on(round.floor, stop)?)));
        let mut body = Body::new(world, sprite.position);
        body.feet = sprite.bottom;
        Some(Patrol { sprite: id, body, stops: stops.collect(), corners: Vec::new() })
    });
    patrols.collect()
}

impl Patrol {
    pub fn progress(&self, world: &World) -> Progress {
        let sprite = world.sprite(self.sprite);
        Progress {
            feet: self.body.position.extend(self.body.feet).into(),
            yaw: sprite.map_or(0.0, |sprite| sprite.yaw),
            frames_per_second: sprite.map_or(0.0, |sprite| sprite.frames_per_second),
            goal: if self.corners.is_empty() { self.stops.first() } else { self.stops.last() }.map(DVec3::to_array),
        }
    }

    pub fn restore(&mut self, world: &mut World, progress: &Progress) -> Result<()> {
        let feet = DVec3::from(progress.feet);
        self.place_sprite(world, feet, progress.yaw, progress.frames_per_second)?;
        self.body.position = feet.truncate();
        self.body.feet = feet.z;
        let passed = self.stops.iter().position(|stop| Some(stop.to_array()) == progress.goal);
        self.stops.rotate_left(passed.unwrap_or(0));
        Ok(())
    }

    fn place_sprite(&self, world: &mut World, feet: DVec3, yaw: f64, frames_per_second: f64) -> Result<()> {
        Ok(world.edit_sprite(self.sprite, |sprite| {
            sprite.position = feet.truncate();
            sprite.bottom = feet.z;
            sprite.yaw = yaw;
            sprite.frames_per_second = frames_per_second;
        })?)
    }

    pub fn walk(&mut self, world: &mut World, player: &Body, seconds: f64) -> Result<()> {
        if world.sprite(self.sprite).is_none_or(|sprite| !sprite.properties.contains_key("patrol")) {
            return Ok(());
        }
        self.corners.pop_if(|corner| corner.truncate().distance(self.body.position) < NEAR_ENOUGH);
        let Some(corner) = self.corners.last() else { return self.plan(world) };
        let unit = world.atmosphere().eye_height;
        let way = corner.truncate() - self.body.position;
        let ahead = self.body.position + way.clamp_length_max(1.0);
        world.open_door(FloorCell::new(ahead.floor().as_ivec2(), world.floor_at(ahead.extend(self.body.feet))))?;
        self.body.slide_among(world, way.clamp_length_max(PACE * unit.abs() * seconds), &[*player])?;
        self.body.fall(world, GRAVITY * unit, seconds)?;
        self.place_sprite(world, self.body.position.extend(self.body.feet), way.to_angle().to_degrees(), STEPS_A_SECOND)
    }

    /// A stop that cannot be reached is given up.
    fn plan(&mut self, world: &World) -> Result<()> {
        let Some(&stop) = self.stops.first() else { return Ok(()) };
        let walker = Walker::new(world, &self.body).with_sprites(|_, sprite| !sprite.properties.contains_key("patrol"));
        match walker.path(stop).ok().flatten() {
            Some(corners) => {
                self.corners = corners.into_iter().rev().collect();
                self.stops.rotate_left(1);
            }
            None => drop(self.stops.remove(0)),
        }
        Ok(())
    }
}
