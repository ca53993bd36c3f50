use glam::{DVec2, IVec2, IVec3};

use crate::data::properties::Properties;
use crate::error::{Result, finite, within};
use crate::record::record;
use crate::{fixed, limits};

/// A radius, in cells.
pub const SMALLEST_LIGHT: f64 = 0.125;

/// A lamp's lengths have this many fraction bits.
pub const LAMP_BITS: u32 = 10;
/// In place of a lamp's height, until it is placed in its world.
pub const AT_EYE_HEIGHT: i32 = i32::MIN;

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

/// A point or cone light. All that is solid casts its shadows, and glass tints it.
/// It shows best where [`Atmosphere::ambient`](crate::Atmosphere::ambient) is dim.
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
    /// Where it is. Inside a solid it lights nothing.
    pub position: DVec2,
    /// Its height above zero. `None` puts it the world's eye height above floor 0's surface there, with any lift at rest.
    pub height: Option<f64>,
    /// The distance in cells at which it fades to nothing.
    pub radius: f64,
    /// Red, green and blue; white unless set.
    pub colour: [u8; 3],
    /// From 0 to 8; at 1, a surface right beside a white light shows its texture as drawn.
    pub intensity: f64,
    /// The way that a cone points, in degrees.
    pub yaw: f64,
    /// How far a cone is tilted up, in degrees within ±90.
    pub pitch: f64,
    /// The whole width of the cone in degrees; 360, a point light, unless set.
    pub spread: f64,
    /// The game's own data.
    pub properties: Properties,
}

record! {
    /// A [`Light`] as the kernels read it. Lengths are Q10, and a removed one has no radius.
    pub struct Lamp {
        position: IVec2,
        /// The way that a cone points, and how that rises, Q12.
        direction: IVec2,
        climb: i32,
        height: i32,
        /// The radius squared, Q16, and 2³² over that.
        squared: u32,
        per_squared: u32,
        /// The radius, rounded up.
        reach: u32,
        /// Q7.
        red: u32,
        green: u32,
        blue: u32,
        /// The signed square of the cosine at the cone's edge, Q12, and how fast light rises within
        /// it, Q8. The rise is zero for a point light.
        edge: i32,
        rise: u32,
    }
}

impl Light {
    /// A white point light.
    pub fn new(position: impl Into<DVec2>, radius: f64) -> Self {
        Self {
            position: position.into(),
            height: None,
            radius,
            colour: [255; 3],
            intensity: 1.0,
            yaw: 0.0,
            pitch: 0.0,
            spread: 360.0,
            properties: Properties::new(),
        }
    }

    pub(crate) fn compile(&self) -> Result<Lamp> {
        let radius = within("the light's radius", self.radius, SMALLEST_LIGHT..=limits::LIGHT_RADIUS)?;
        let intensity = within("the light's intensity", self.intensity, 0.0..=limits::LIGHT_INTENSITY)?;
        let spread = within("the light's spread", self.spread, 5.0..=360.0)?;
        let [red, green, blue] = strength(self.colour, intensity);
        let pitch = within("the light's pitch", self.pitch, -90.0..=90.0)?;
        let way = fixed::unit_in_space(finite("the light's yaw", self.yaw)?, pitch);
        let height = self.height.map(|height| fixed::height("the light's height", height)).transpose()?;
        let signed_square = |degrees: f64| {
            let cosine = fixed::unit(degrees).x;
            fixed::round_to(cosine * cosine.abs(), 12)
        };
        let (edge, core) = (signed_square(spread / 2.0), signed_square(spread / 3.0));
        self.properties.check()?;
        let squared = fixed::length(radius * radius) as u32;
        Ok(Lamp {
            position: fixed::position(self.position)? >> (16 - LAMP_BITS),
            direction: fixed::vector(way.truncate(), 12),
            climb: fixed::round_to(way.z, 12),
            height: height.map_or(AT_EYE_HEIGHT, |height| height >> (16 - LAMP_BITS)),
            squared,
            per_squared: u32::MAX / squared,
            reach: fixed::round_to(radius, LAMP_BITS) as u32 + 8,
            red,
            green,
            blue,
            edge,
            rise: if spread == 360.0 { 0 } else { (1 << 20) / (core - edge).max(1) as u32 },
        })
    }
}

/// A colour times an intensity, Q7.
pub fn strength(colour: [u8; 3], intensity: f64) -> [u32; 3] {
    colour.map(|part| fixed::round_to(f64::from(part) / 255.0 * intensity, 7) as u32)
}

impl Lamp {
    #[inline(always)]
    pub(crate) fn place(&self) -> IVec3 {
        self.position.extend(self.height)
    }
}
