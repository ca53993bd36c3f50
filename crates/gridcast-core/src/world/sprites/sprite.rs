//! A sprite as its user describes it, and as the kernels read it.

use glam::{DVec2, DVec3, IVec2};

use crate::art::atlas::Atlas;
use crate::art::texture::TextureId;
use crate::data::properties::Properties;
use crate::error::{Result, finite, within};
use crate::fixed::{self, frame_rate, heading, mul_shift, ticks};
use crate::limits;
use crate::ray::walk::{DIRECTION_BITS, NORTH, WEST};
use crate::record::{constants, record};
use crate::style::{EMISSIVE, FACE_SHIFT, OPACITY_SHIFT, SLANTED, TINTED};

constants! {
    /// `Billboard::traits`.
    ON_WALL = 1;
    ON_FLOOR = 2;
    ON_CEILING = 4;
    LIES = ON_FLOOR | ON_CEILING;
    PLAYS_ONCE = 8;
    /// It shows only on the face behind it.
    CLINGS = 16;
    /// It is a face of a box: it has no back, and if it lies flat it does so at its own height.
    BOX_FACE = 32;
}

/// How far a sprite on a wall stands out from it, so that rounding never hides it. A narrow one stands up
/// to twice as far, and so covers a wider one.
const STANDOFF: f64 = 1.0 / 256.0;
/// The sine of 22½°: a sprite that is turned further from an axis is shaded as a wedge is.
const SLANT: f64 = 0.383;
/// More than any floor or ceiling rises in a cell's length.
const STEEPEST: f64 = 1.5 * limits::SLOPE;
/// Q16.
const ROUNDING_MARGIN: i32 = 8;
pub const UNTINTED: [u8; 3] = [255; 3];

/// A sprite in its world. Once the sprite is removed, its id names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpriteId(pub(crate) u32);

impl SpriteId {
    /// The id that is this [number](Self::index).
    pub fn from_index(index: u32) -> Self {
        Self(index)
    }

    /// The id as a number, under 2³¹.
    pub fn index(self) -> u32 {
        self.0
    }
}

/// How a sprite stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Placement {
    /// Upright, and always facing the camera. A wall beside it does not cut into it.
    #[default]
    Facing,
    /// The same.
    Whole,
    /// Upright and fixed, with its front toward its yaw. Shots pass it. One that lies on a face [clings](Sprite::clings).
    Wall,
    /// Flat on any floor within a quarter of a cell of its `bottom`, with the picture's top toward its
    /// yaw. Shots pass it.
    Floor,
    /// The same on a ceiling.
    Ceiling,
}

/// A picture in the world, which faces the camera unless it is placed otherwise.
///
/// ```
/// # use gridcast_core::*;
/// let mut world = World::new(5, 3)?;
/// let guard = world.add_sprite(Sprite::new(TextureId::GREY, [1.5, 1.5]))?;
/// world.edit_sprite(guard, |sprite| sprite.position.x += 1.0)?;
/// assert_eq!(world.sprite(guard).unwrap().position.x, 2.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Free text for the game, such as `"key"`.
    pub name: String,
    /// A picture, or a sheet from [`Texture::with_sheet`](crate::Texture::with_sheet).
    pub texture: TextureId,
    /// Where it stands, inside the map.
    pub position: DVec2,
    /// The height of its lower edge; 0 unless set.
    pub bottom: f64,
    /// Width and height in cells; 1 by 1 unless set.
    pub size: DVec2,
    /// The way that it faces, in degrees, for a sheet with eight directions or a sprite on a wall or floor.
    pub yaw: f64,
    /// The frame shown at time zero.
    pub frame: u32,
    /// The speed of the animation, up to 240; 0 holds the frame.
    pub frames_per_second: f64,
    /// From 0 to 1; multiplies the texture's alpha.
    pub opacity: f64,
    /// Shows it at full brightness in any light.
    pub emissive: bool,
    /// Makes its outline cast a shadow in the sun, unless it lies flat.
    pub shadow: bool,
    /// Multiplies its red, green and blue; white unless set.
    pub tint: [u8; 3],
    /// The world's [time](crate::World::time) at which it begins to play once, at its `frames_per_second`.
    /// It then holds its last frame.
    pub plays_once_from: Option<f64>,
    /// How it stands.
    pub placement: Placement,
    /// Makes one on a wall a decal: it shows only on the face behind it, moves with it, and is hidden if it goes.
    pub clings: bool,
    /// Bodies cannot come within this of its position; 0, not solid, unless set.
    pub solid_radius: f64,
    /// The game's own data.
    pub properties: Properties,
}

impl Sprite {
    /// A still sprite, one cell wide and high, with its foot at height zero.
    pub fn new(texture: TextureId, position: impl Into<DVec2>) -> Self {
        Self {
            name: String::new(),
            texture,
            position: position.into(),
            bottom: 0.0,
            size: DVec2::ONE,
            yaw: 0.0,
            frame: 0,
            frames_per_second: 0.0,
            opacity: 1.0,
            emissive: false,
            shadow: false,
            tint: UNTINTED,
            plays_once_from: None,
            placement: Placement::Facing,
            clings: false,
            solid_radius: 0.0,
            properties: Properties::new(),
        }
    }

    /// A square mark on the wall, floor or ceiling at a point, from the point and normal of a [`Contact`](crate::Contact)
    /// or a pick.
    pub fn decal(texture: TextureId, point: impl Into<DVec3>, normal: impl Into<DVec3>, size: f64) -> Self {
        let point = point.into();
        let normal = normal.into();
        let mark = Self { size: DVec2::splat(size), ..Self::new(texture, point.truncate()) };
        if normal.z.abs() * STEEPEST > normal.truncate().length() {
            let placement = if normal.z > 0.0 { Placement::Floor } else { Placement::Ceiling };
            return Self { placement, bottom: point.z, ..mark };
        }
        let yaw = libm::atan2(normal.y, normal.x).to_degrees();
        Self { placement: Placement::Wall, clings: true, bottom: point.z - size / 2.0, yaw, ..mark }
    }

    pub(super) fn is_rich(&self) -> bool {
        self.tint != UNTINTED || self.plays_once_from.is_some() || self.is_fixed()
    }

    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self.placement, Placement::Wall | Placement::Floor | Placement::Ceiling)
    }

    pub(crate) fn compile(&self, atlas: &Atlas) -> Result<Billboard> {
        let side = |what: &str, side: f64| within(what, side, 1.0 / 256.0..=limits::SPRITE_SIZE).map(fixed::length);
        let width = side("the sprite's width", self.size.x)?;
        let height = side("the sprite's height", self.size.y)?;
        let bottom = fixed::height("the sprite's bottom", self.bottom)?;
        let (texture, picture) = atlas.get(self.texture)?;
        let front = fixed::unit(finite("the sprite's yaw", self.yaw)?);
        let standoff = STANDOFF + STANDOFF / (1.0 + self.size.x);
        let shift = if self.placement == Placement::Wall { front * standoff } else { DVec2::ZERO };
        let lies = matches!(self.placement, Placement::Floor | Placement::Ceiling);
        let drawn = if lies { fixed::length(self.size.length()) } else { width };
        let solid = fixed::length(within("the solid radius", self.solid_radius, 0.0..=limits::TRACE_RADIUS)?);
        let start = within("the time at which it plays", self.plays_once_from.unwrap_or(0.0), 0.0..=1e18)?;
        let traits = match self.placement {
            Placement::Wall => ON_WALL,
            Placement::Floor => ON_FLOOR,
            Placement::Ceiling => ON_CEILING,
            Placement::Facing | Placement::Whole => 0,
        };
        let [red, green, blue] = self.tint;
        self.properties.check()?;
        Ok(Billboard {
            position: fixed::position(self.position)? + fixed::vector(shift, 16),
            front: fixed::vector(front, DIRECTION_BITS),
            width: width as u32,
            bottom,
            top: bottom + height,
            per_width: fixed::mul_div(1 << 16, 1 << 16, width as u32),
            per_height: fixed::mul_div(1 << 16, 1 << 16, height as u32),
            picture: *picture,
            frames: texture.frames,
            directions: texture.directions,
            frame: self.frame % texture.frames,
            rate: frame_rate(self.frames_per_second)?,
            facing: fixed::length(self.yaw % 360.0 / 360.0) as u32 & 0xffff,
            style: self.style(front)?,
            reach: ((drawn / 2).max(solid) + fixed::length(shift.length()) + ROUNDING_MARGIN) as u32,
            tint: u32::from_le_bytes([red, green, blue, 0]),
            start: ticks(start),
            traits: traits | if self.plays_once_from.is_some() { PLAYS_ONCE } else { 0 },
        })
    }

    fn style(&self, front: DVec2) -> Result<u32> {
        let shading = match self.placement {
            Placement::Wall if front.abs().min_element() > SLANT => NORTH << FACE_SHIFT | SLANTED,
            Placement::Wall if front.x.abs() <= SLANT => NORTH << FACE_SHIFT,
            _ => WEST << FACE_SHIFT,
        };
        let opacity = fixed::round_to(within("the opacity", self.opacity, 0.0..=1.0)?, 8) as u32;
        let glow = if self.emissive { EMISSIVE } else { 0 };
        Ok(shading | opacity << OPACITY_SHIFT | glow | if self.tint == UNTINTED { 0 } else { TINTED })
    }
}

record! {
    /// A [`Sprite`] as the kernels read it.
    pub struct Billboard {
        position: IVec2,
        /// The way that it faces, with `DIRECTION_BITS` fraction bits.
        front: IVec2,
        width: u32,
        bottom: i32,
        top: i32,
        /// Reciprocals, Q16.
        per_width: u32,
        per_height: u32,
        picture: u32,
        frames: u32,
        directions: u32,
        frame: u32,
        /// Frames a second, Q8.
        rate: u32,
        /// In 65,536ths of a turn.
        facing: u32,
        /// What it gives to the style of its spans.
        style: u32,
        /// The radius of all that it can cover or block.
        reach: u32,
        tint: u32,
        /// Seconds, Q8, if it plays once.
        start: u32,
        traits: u32,
    }
}

impl Billboard {
    /// The cells that it can reach as it turns.
    pub(crate) fn footprint(&self) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let low: IVec2 = (self.position - self.reach as i32) >> 16;
        let high: IVec2 = (self.position + self.reach as i32) >> 16;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }

    /// The frame of one that plays once, were its sheet endless.
    #[inline(always)]
    pub(crate) fn frame_reached(&self, time: u32) -> u32 {
        self.frame + mul_shift((time.wrapping_sub(self.start) as i32).max(0) as u32, self.rate, 16)
    }

    /// Its picture at a time, for one who stands a way from it.
    #[inline(always)]
    pub(crate) fn picture_from(&self, way: IVec2, time: u32) -> u32 {
        let mut picture = self.picture;
        if self.traits & PLAYS_ONCE != 0 {
            picture += self.frame_reached(time).min(self.frames - 1);
        } else if self.frames > 1 {
            picture += (self.frame + mul_shift(time, self.rate, 16)) % self.frames;
        }
        if self.directions > 1 {
            let round = heading(way).wrapping_sub(self.facing).wrapping_add(1 << 12);
            picture += (round >> 13 & 7) * self.frames;
        }
        picture
    }

    /// How far a point lies to the front of it, and how far to the right of that direction. Both wrap.
    #[inline(always)]
    pub(crate) fn ahead_and_right(&self, point: IVec2) -> IVec2 {
        fixed::along_and_across(point.wrapping_sub(self.position), self.front)
    }
}
