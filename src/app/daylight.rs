//! The time of day: where the sun stands at an hour, and what that does to the light and the sky.

use anyhow::Result;
use glam::DVec3;

use super::evening_sky::Evening;
use crate::{Atmosphere, Pose, Sun, TextureId, World};

const SUNRISE: f64 = 6.0;
const DEGREES_AN_HOUR: f64 = 15.0;
const HOURS: f64 = 24.0;
/// The sun's pitch at noon, unless the level's own sun implies another, and the bounds of that.
const NOON_PITCH: f64 = 50.0;
const NOON_PITCHES: [f64; 2] = [25.0, 80.0];
/// The day of a level that has no sun.
const DAY_AMBIENT: [u8; 3] = [84, 80, 106];
const DAY_SKY_LIGHT: [u8; 3] = [92, 108, 148];
const DAY_INTENSITY: f64 = 2.0;
/// Factors of red, green and blue.
const SUNSET_SUN: DVec3 = DVec3::new(1.0, 0.55, 0.3);
const NIGHT_AMBIENT: DVec3 = DVec3::new(0.5, 0.52, 0.62);
const NIGHT_SKY_LIGHT: DVec3 = DVec3::new(0.36, 0.38, 0.5);
/// Degrees of the sun's pitch: below the first its light reddens, and from the second to the third the day fades.
const REDDENS_BELOW: f64 = 18.0;
const FADES_BELOW: f64 = 5.0;
const DARK_BELOW: f64 = -7.0;
/// The sky is drawn anew only at this many steps between day and night.
const SKY_STEPS: f64 = 16.0;

pub struct Daylight {
    /// As the level has it.
    pub own: Atmosphere,
    hour: Option<f64>,
    /// As the level or the hour has it.
    pub sun: Option<Sun>,
    /// The sky that was last drawn.
    sky: Option<(TextureId, Evening)>,
}

fn scaled(colour: [u8; 3], factor: DVec3, share: f64) -> [u8; 3] {
    (DVec3::from(colour.map(f64::from)) * DVec3::ONE.lerp(factor, share)).to_array().map(|part| part.round() as u8)
}

impl Daylight {
    pub fn new(world: &World) -> Self {
        Self { own: *world.atmosphere(), hour: None, sun: world.atmosphere().sun, sky: None }
    }

    /// `None` while the level has its own light.
    pub fn hour(&self) -> Option<f64> {
        self.hour
    }

    /// The hour that was set, unless the sun has been moved since; or else the one that its place tells. A sun that is
    /// up in the north tells none.
    pub fn clock(&self, world: &World) -> Option<f64> {
        let sun = world.atmosphere().sun;
        let told = sun.map(|sun| (SUNRISE + sun.yaw / DEGREES_AN_HOUR).rem_euclid(HOURS));
        self.hour.filter(|_| sun == self.sun).or(told.filter(|hour| (SUNRISE..=HOURS - SUNRISE).contains(hour)))
    }

    /// With the same hour as before, a sun that has been moved since stays where it is.
    pub fn set_hour(&mut self, world: &mut World, hour: Option<f64>) -> Result<()> {
        let hour = hour.map(|hour| hour.clamp(0.0, HOURS));
        if hour == self.hour { Ok(()) } else { self.light(world, hour) }
    }

    pub fn light(&mut self, world: &mut World, hour: Option<f64>) -> Result<()> {
        self.hour = hour;
        let lit = hour.map_or(Ok(self.own), |hour| self.at(world, hour))?;
        self.sun = lit.sun;
        Ok(world.edit_atmosphere(|air| {
            let smooth = air.smooth;
            *air = lit;
            air.smooth = smooth;
        })?)
    }

    fn at(&mut self, world: &mut World, hour: f64) -> Result<Atmosphere> {
        let mut air = self.own;
        let rise = |yaw: f64| Pose::new(0.0, 0.0, yaw).direction().y;
        let implied = air.sun.filter(|sun| rise(sun.yaw) > 0.0).map(|sun| sun.pitch / rise(sun.yaw));
        let noon = implied.map_or(NOON_PITCH, |pitch| pitch.clamp(NOON_PITCHES[0], NOON_PITCHES[1]));
        let mut sun = air.sun.unwrap_or_else(|| {
            air.ambient = DAY_AMBIENT;
            air.sky_light = DAY_SKY_LIGHT;
            let mut sun = Sun::new(0.0, 0.0);
            sun.intensity = DAY_INTENSITY;
            sun
        });
        sun.yaw = ((hour - SUNRISE) * DEGREES_AN_HOUR).rem_euclid(360.0);
        sun.pitch = noon * rise(sun.yaw);
        let red = (1.0 - sun.pitch / REDDENS_BELOW).clamp(0.0, 1.0);
        let dark = ((FADES_BELOW - sun.pitch) / (FADES_BELOW - DARK_BELOW)).clamp(0.0, 1.0);
        sun.colour = scaled(sun.colour, SUNSET_SUN, red);
        air.sun = Some(sun);
        air.ambient = scaled(air.ambient, NIGHT_AMBIENT, dark);
        air.sky_light = scaled(air.sky_light, NIGHT_SKY_LIGHT, dark);
        let [red, dark] = [red, dark].map(|share| (share * SKY_STEPS).round() / SKY_STEPS);
        let evening = Evening { red, dark, is_morning: hour < HOURS / 2.0 };
        air.fog = scaled(air.fog, evening.tint(), 1.0);
        if let Some(own) = air.sky.filter(|_| red > 0.0) {
            air.sky = Some(self.sky(world, own, evening)?);
        }
        Ok(air)
    }

    fn sky(&mut self, world: &mut World, own: TextureId, evening: Evening) -> Result<TextureId> {
        let id = match (self.sky, world.texture(own)) {
            (Some((id, drawn)), _) if drawn == evening => id,
            (Some((id, _)), Some(day)) => world.replace_texture(id, evening.sky(day)?).map(|()| id)?,
            (None, Some(day)) => world.add_texture(evening.sky(day)?)?,
            (_, None) => return Ok(own),
        };
        self.sky = Some((id, evening));
        Ok(id)
    }
}

#[test]
fn the_levels_own_hour_changes_next_to_nothing_and_midnight_is_dark() {
    let mut world = crate::builtin_level().unwrap();
    let mut daylight = Daylight::new(&world);
    let light = |world: &World| world.light_at([50.5, 8.5, 0.0]).unwrap()[0];
    let own = light(&world);
    let hour = daylight.clock(&world).unwrap();
    daylight.set_hour(&mut world, Some(hour)).unwrap();
    assert!((light(&world) - own).abs() < 0.01);
    daylight.set_hour(&mut world, Some(0.0)).unwrap();
    assert!(light(&world) < own / 2.0 && world.atmosphere().sky != daylight.own.sky);
    daylight.set_hour(&mut world, None).unwrap();
    assert_eq!(*world.atmosphere(), daylight.own);
}
