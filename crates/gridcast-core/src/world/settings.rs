use glam::{DVec2, DVec3};

use super::lights::light::strength;
use crate::art::atlas::Atlas;
use crate::art::texture::TextureId;
use crate::error::{Result, finite, within};
use crate::pose::Pose;
use crate::{fixed, limits};

/// What holds for a whole world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Atmosphere {
    /// The light that falls everywhere. White, the default, shows textures as drawn; other light adds to
    /// it, up to 1¾ times as bright.
    pub ambient: [u8; 3],
    /// None unless set.
    pub sun: Option<Sun>,
    /// Added to a surface by the share of open sky that it faces; black unless set.
    pub sky_light: [u8; 3],
    /// How much of the ambient light a corner loses, up to 1; 0 unless set.
    pub occlusion: f64,
    /// The colour that distance fades to; black unless set.
    pub fog: [u8; 3],
    /// The depth in cells at which a surface is half fog, up to 16,384; 16 unless set.
    pub fog_distance: f64,
    /// A panorama: once round from east, with square texels and the horizon at its lower edge. Without one, the sky
    /// has the fog's colour.
    pub sky: Option<TextureId>,
    /// How far above the floor a camera's eye is unless it says otherwise; ½ unless set.
    pub eye_height: f64,
    /// The cells that one copy of a wall or floor texture covers, from 1 to 1024; 1 unless set.
    pub texture_size: f64,
    /// Gives the fog the mean colour of the sky's lower edge, if there is a sky.
    pub sky_fog: bool,
    /// Blends between texels, so that they do not show as squares.
    pub smooth: bool,
}

/// A light that is so far away that its rays are parallel. It can move at every frame.
///
/// ```
/// # use gridcast_core::*;
/// let mut world = World::new(8, 8)?;
/// world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None)?;
/// world.edit_atmosphere(|air| (air.ambient, air.sun) = ([64; 3], Some(Sun::new(135.0, 30.0))))?;
/// assert!(world.light_at([4.0, 4.0, 0.0])?[0] > 0.7);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// Where it stands, in degrees: 0 is in the east, and 90 in the south.
    pub yaw: f64,
    /// Degrees above the horizon, within ±90. At or below the horizon it gives no light.
    pub pitch: f64,
    /// Red, green and blue; white unless set.
    pub colour: [u8; 3],
    /// From 0 to 8; 1 unless set. A surface gets this times the cosine of the sun's angle to it.
    pub intensity: f64,
}

impl Sun {
    /// A white one.
    pub fn new(yaw: f64, pitch: f64) -> Self {
        Self { yaw, pitch, colour: [255; 3], intensity: 1.0 }
    }

    fn check(&self) -> Result<()> {
        finite("the sun's yaw", self.yaw)?;
        within("the sun's pitch", self.pitch, -90.0..=90.0)?;
        within("the sun's intensity", self.intensity, 0.0..=limits::LIGHT_INTENSITY).map(drop)
    }

    /// Q7.
    pub(crate) fn strength(&self) -> [u32; 3] {
        strength(self.colour, self.intensity)
    }
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            ambient: [255; 3],
            sun: None,
            sky_light: [0; 3],
            occlusion: 0.0,
            fog: [0; 3],
            fog_distance: 16.0,
            sky: None,
            eye_height: 0.5,
            texture_size: 1.0,
            sky_fog: false,
            smooth: false,
        }
    }
}

impl Atmosphere {
    pub(crate) fn check(&self, atlas: &Atlas) -> Result<()> {
        within("the fog distance", self.fog_distance, 0.125..=16_384.0)?;
        within("the texture size", self.texture_size, 1.0..=limits::TEXTURE_SIZE)?;
        fixed::height("the eye height", self.eye_height)?;
        within("the occlusion", self.occlusion, 0.0..=1.0)?;
        self.sun.as_ref().map_or(Ok(()), Sun::check)?;
        self.sky.map_or(Ok(()), |sky| atlas.get(sky).map(drop))
    }

    /// The unit vector toward the sun, if that is up.
    pub(crate) fn sun_way(&self) -> Option<DVec3> {
        self.sun.filter(|sun| sun.pitch > 0.0).map(|sun| fixed::unit_in_space(sun.yaw, sun.pitch))
    }

    /// A colour of light as three bytes, where 128 is full.
    #[inline]
    pub(crate) fn gain(colour: [u8; 3]) -> u32 {
        let [red, green, blue] = colour.map(|part| part.div_ceil(2));
        u32::from_le_bytes([red, green, blue, 0])
    }

    /// Textures a cell, Q16.
    #[inline]
    pub(crate) fn repeat(&self) -> u32 {
        fixed::length(1.0 / self.texture_size) as u32
    }

    /// The colour that distance fades to.
    pub(super) fn fog_in_use(&self, atlas: &Atlas) -> [u8; 3] {
        let Some((sky, _)) = self.sky.filter(|_| self.sky_fog).and_then(|sky| atlas.get(sky).ok()) else {
            return self.fog;
        };
        let size = sky.size();
        let edge = &sky.rgba().as_chunks::<4>().0[((size.y - 1) * sky.extent.x) as usize..][..size.x as usize];
        let sum = |part: usize| edge.iter().map(|texel| u32::from(texel[part])).sum::<u32>();
        [0, 1, 2].map(|part| ((sum(part) + size.x / 2) / size.x) as u8)
    }
}

/// Where a robot's map lies in its own frame, which has metres, radians, and y pointing up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MetricFrame {
    resolution: f64,
    origin: [f64; 3],
}

impl MetricFrame {
    /// `resolution` is metres a cell. `origin` is the x, y and yaw of the map's south-west corner.
    pub fn new(resolution: f64, origin: [f64; 3]) -> Result<Self> {
        within("the resolution", resolution, 0.0001..=1000.0)?;
        origin.iter().try_for_each(|&part| finite("the origin", part).map(drop))?;
        Ok(Self { resolution, origin })
    }

    /// Metres a cell.
    pub fn resolution(&self) -> f64 {
        self.resolution
    }

    /// The x, y and yaw of the map's south-west corner.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// Turns x, y (metres) and yaw (radians, anticlockwise) into a pose on a map `rows` cells high.
    pub fn pose(&self, [x, y, yaw]: [f64; 3], rows: u32) -> Pose {
        let [origin_x, origin_y, origin_yaw] = self.origin;
        let local =
            fixed::unit(-origin_yaw.to_degrees()).rotate(DVec2::new(x - origin_x, y - origin_y)) / self.resolution;
        Pose::new(local.x, f64::from(rows) - local.y, (origin_yaw - yaw).to_degrees())
    }

    /// The reverse of [`Self::pose`]: x and y in metres, and the yaw in radians from −π to π.
    pub fn metres(&self, pose: Pose, rows: u32) -> [f64; 3] {
        let [origin_x, origin_y, origin_yaw] = self.origin;
        let local = DVec2::new(pose.position.x, f64::from(rows) - pose.position.y) * self.resolution;
        let way = fixed::unit(origin_yaw.to_degrees()).rotate(local);
        [origin_x + way.x, origin_y + way.y, libm::remainder(origin_yaw - pose.yaw.to_radians(), std::f64::consts::TAU)]
    }
}
