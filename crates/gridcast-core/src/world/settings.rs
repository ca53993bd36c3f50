use glam::DVec2;

use crate::art::atlas::Atlas;
use crate::art::texture::TextureId;
use crate::error::{Result, finite, within};
use crate::pose::Pose;
use crate::{fixed, limits};

/// What holds for a whole world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Atmosphere {
    /// The light that falls everywhere. White, the default, shows textures as drawn; lights add to
    /// it, up to twice as bright.
    pub ambient: [u8; 3],
    /// The colour that distance fades to; black unless set.
    pub fog: [u8; 3],
    /// The depth in cells at which a surface is half fog, up to 16,384; 16 unless set.
    pub fog_distance: f64,
    /// A panorama: once round from east, with the horizon at its lower edge. Without one, the sky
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

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            ambient: [255; 3],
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
        self.sky.map_or(Ok(()), |sky| atlas.get(sky).map(drop))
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
