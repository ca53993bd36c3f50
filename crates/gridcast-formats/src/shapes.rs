//! Boxes and lifts as levels spell them, and as the properties of editors do too.

use gridcast_core::{Cuboid, Lift, Result, TextureId};
use serde::Deserialize;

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
