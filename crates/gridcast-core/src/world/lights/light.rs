use glam::{DVec2, IVec2};

use crate::area::shadowcast::window_words;
use crate::data::properties::Properties;
use crate::error::{Result, finite, within};
use crate::record::record;
use crate::{fixed, limits};

/// A light in its world. Once the light is removed, its id names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LightId(pub(crate) u32);

impl LightId {
    /// The id that is this [number](Self::index).
    pub fn from_index(index: u32) -> Self {
        Self(index)
    }

    /// The id as a number, under 2³¹.
    pub fn index(self) -> u32 {
        self.0
    }
}

/// A point or cone light. It lights every height alike, and walls and shut doors cast its shadows.
/// It shows only as far as [`Atmosphere::ambient`](crate::Atmosphere::ambient) leaves room for it.
///
/// ```
/// # use gridcast_core::*;
/// let mut world = World::new(8, 8)?;
/// world.edit_atmosphere(|air| air.ambient = [40; 3])?;
/// let mut torch = Light::new([4.0, 4.0], 3.0);
/// torch.colour = [255, 190, 120];
/// world.add_light(torch)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Where it is. Inside a wall, or within an eighth of a cell of a shut door, it lights nothing.
    pub position: DVec2,
    /// The distance in cells at which it fades to nothing.
    pub radius: f64,
    /// Red, green and blue; white unless set.
    pub colour: [u8; 3],
    /// From 0 to 8; at 1, a surface right beside a white light shows its texture as drawn.
    pub intensity: f64,
    /// The way that a cone points, in degrees.
    pub yaw: f64,
    /// The whole width of the cone in degrees; 360, a point light, unless set.
    pub spread: f64,
    /// The game's own data.
    pub properties: Properties,
}

record! {
    /// A [`Light`] as the light pass reads it. A removed one has no reach.
    pub struct Lamp {
        position: IVec2,
        /// Q12.
        direction: IVec2,
        /// The radius squared, Q16, and 2³² over that.
        squared: u32,
        per_squared: u32,
        /// The radius of its sight, in eighths of a cell.
        reach: u32,
        /// Q7.
        red: u32,
        green: u32,
        blue: u32,
        /// The signed square of the cosine at the cone's edge, Q12, and how fast light rises within
        /// it, Q8. The rise is zero for a point light.
        edge: i32,
        rise: u32,
        /// Where in the light store its sight is kept; filled in by the plan.
        mask: u32,
        padding: u32,
    }
}

impl Light {
    /// A white point light.
    pub fn new(position: impl Into<DVec2>, radius: f64) -> Self {
        Self {
            position: position.into(),
            radius,
            colour: [255; 3],
            intensity: 1.0,
            yaw: 0.0,
            spread: 360.0,
            properties: Properties::new(),
        }
    }

    pub(crate) fn compile(&self) -> Result<Lamp> {
        let radius = within("the light's radius", self.radius, 0.125..=limits::LIGHT_RADIUS)?;
        let intensity = within("the light's intensity", self.intensity, 0.0..=limits::LIGHT_INTENSITY)?;
        let spread = within("the light's spread", self.spread, 5.0..=360.0)?;
        let [red, green, blue] = self.colour.map(|part| fixed::round_to(f64::from(part) / 255.0 * intensity, 7) as u32);
        let signed_square = |degrees: f64| {
            let cosine = fixed::unit(degrees).x;
            fixed::round_to(cosine * cosine.abs(), 12)
        };
        let (edge, core) = (signed_square(spread / 2.0), signed_square(spread / 3.0));
        self.properties.check()?;
        let squared = fixed::length(radius * radius) as u32;
        Ok(Lamp {
            position: fixed::position(self.position)?,
            direction: fixed::vector(fixed::unit(finite("the light's yaw", self.yaw)?), 12),
            squared,
            per_squared: u32::MAX / squared,
            reach: (radius * 8.0) as u32 + 3,
            red,
            green,
            blue,
            edge,
            rise: if spread == 360.0 { 0 } else { (1 << 20) / (core - edge).max(1) as u32 },
            ..Lamp::default()
        })
    }
}

impl Lamp {
    /// The fine cell that it shines from.
    pub fn centre(&self) -> IVec2 {
        self.position >> 13
    }

    /// The 32-bit words of its mask: a sight window.
    pub fn mask_words(&self) -> u32 {
        window_words(self.reach) as u32
    }

    /// The first and last cell that it can touch.
    pub fn cells(&self) -> (IVec2, IVec2) {
        ((self.centre() - self.reach as i32) >> 3, (self.centre() + self.reach as i32) >> 3)
    }
}
