//! Boxes and lifts as levels spell them, and as the properties of editors do too.

use gridcast_core::{Cuboid, Lift, Result, Sun, TextureId};
use serde::Deserialize;

use crate::images::opaque_colour;

/// An array that refuses extra items, which a plain one would drop.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub struct Exactly<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for Exactly<T, N> {
    type Error = String;

    fn try_from(items: Vec<T>) -> Result<Self, String> {
        items.try_into().map(Self).map_err(|items: Vec<T>| format!("this needs {N} values, not {}", items.len()))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GivenBox {
    from: Exactly<f64, 3>,
    to: Exactly<f64, 3>,
    texture: Option<String>,
}

impl GivenBox {
    pub fn resolve(self, texture: impl FnOnce(&String) -> Result<TextureId>) -> Result<Cuboid> {
        Ok(Cuboid {
            from: self.from.0.into(),
            to: self.to.0.into(),
            texture: self.texture.as_ref().map(texture).transpose()?,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GivenLift {
    to: f64,
    speed: Option<f64>,
}

impl From<GivenLift> for Lift {
    fn from(GivenLift { to, speed }: GivenLift) -> Self {
        Self { to, speed: speed.unwrap_or(1.0) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GivenSun {
    yaw: f64,
    pitch: f64,
    colour: Option<GivenColour>,
    intensity: Option<f64>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct GivenColour([u8; 3]);

impl TryFrom<String> for GivenColour {
    type Error = gridcast_core::Error;

    fn try_from(text: String) -> Result<Self> {
        opaque_colour(&text).map(Self)
    }
}

impl From<GivenSun> for Sun {
    fn from(given: GivenSun) -> Self {
        let mut sun = Self::new(given.yaw, given.pitch);
        sun.colour = given.colour.map_or(sun.colour, |colour| colour.0);
        sun.intensity = given.intensity.unwrap_or(sun.intensity);
        sun
    }
}
