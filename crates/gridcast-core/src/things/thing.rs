//! One thing.

use glam::DVec2;

use crate::art::texture::TextureId;
use crate::error::{Result, finite, invalid};
use crate::physics::Body;
use crate::world::World;
use crate::world::sprites::sprite::UNTINTED;

/// Things that are this much farther apart than their radii still touch.
const TOUCH: f64 = 0.001;

/// An agent, a pickup or an obstacle. It is drawn as a sprite or a box, and to every other call it is an upright cylinder.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit, bytemuck::CheckedBitPattern)]
pub struct Thing {
    /// Where it stands.
    pub position: DVec2,
    /// The way that it faces.
    pub yaw: f64,
    /// The height of its lower end.
    pub feet: f64,
    /// Upward, in a tick. Set it to jump.
    pub vertical_speed: f64,
    /// That of its cylinder; 0.25 unless set.
    pub radius: f64,
    /// The width of its picture, and its height; 0.5 by 0.6 unless set.
    pub size: DVec2,
    /// The radius of the lamp at its middle; 0, for none, unless set.
    pub lamp: f64,
    /// Your own class, which a view can give for each pixel.
    pub label: i32,
    /// Of its texture's sheet.
    pub frame: u32,
    /// A picture, or a sheet with frames and directions.
    pub texture: TextureId,
    /// Multiplies its red, green and blue; white unless set.
    pub tint: [u8; 3],
    /// White unless set.
    pub lamp_colour: [u8; 3],
    /// Whether others see, scan, shoot and touch it, and its lamp shines; on unless cleared.
    pub visible: bool,
    /// Whether it stops other solid things, and is stopped by them.
    pub solid: bool,
    /// Draws it as a box on a square, turned by its yaw, with its texture on each face.
    pub boxed: bool,
    /// Shows it at full brightness in any light.
    pub emissive: bool,
    padding: [u8; 4],
}

impl Default for Thing {
    fn default() -> Self {
        Self::new(TextureId::GREY, DVec2::ZERO)
    }
}

impl Thing {
    /// One that is visible and not solid, and faces east.
    pub fn new(texture: TextureId, position: impl Into<DVec2>) -> Self {
        Self {
            position: position.into(),
            yaw: 0.0,
            feet: 0.0,
            vertical_speed: 0.0,
            radius: 0.25,
            size: DVec2::new(0.5, 0.6),
            lamp: 0.0,
            label: 0,
            frame: 0,
            texture,
            tint: UNTINTED,
            lamp_colour: UNTINTED,
            visible: true,
            solid: false,
            boxed: false,
            emissive: false,
            padding: [0; _],
        }
    }

    /// Whether their heights overlap, and they are at most their radii and 0.001 apart.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius + TOUCH;
        (self.position.distance_squared(other.position) <= reach * reach)
            & (self.feet < other.top())
            & (other.feet < self.top())
    }

    #[inline]
    pub(super) fn top(&self) -> f64 {
        self.feet + self.size.y
    }

    pub(super) fn body(&self, world: &World) -> Body {
        let mut body = Body::new(world, self.position);
        body.feet = self.feet;
        body.radius = self.radius;
        body.height = self.size.y;
        body.vertical_speed = self.vertical_speed;
        body
    }

    /// A quick test that [`Self::check`] passes. One part that is not finite spoils the sum.
    #[inline]
    pub(super) fn is_plainly_sound(&self) -> bool {
        let pairs = self.position + self.size + DVec2::new(self.yaw, self.feet);
        (pairs.element_sum() + self.vertical_speed + self.radius + self.lamp).is_finite()
            & (self.size.x > 0.0)
            & (self.size.y > 0.0)
            & (self.radius >= 0.0)
            & (self.lamp >= 0.0)
    }

    #[cold]
    pub(super) fn check(&self) -> Result<()> {
        let lengths = [("radius", self.radius), ("lamp", self.lamp)];
        let sides = self.size.to_array().map(|side| ("size", side));
        let others = [("yaw", self.yaw), ("feet", self.feet), ("vertical_speed", self.vertical_speed)];
        for (name, value) in self.position.to_array().map(|part| ("position", part)).into_iter().chain(others) {
            finite(name, value)?;
        }
        for (name, value) in lengths.into_iter().chain(sides) {
            if finite(name, value)? < 0.0 || name == "size" && value == 0.0 {
                return Err(invalid!("{name} is {value}, but must be above 0"));
            }
        }
        Ok(())
    }
}
