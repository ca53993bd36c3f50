//! The world's parts, and the settings that belong to none of them.

use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::lights::Lights;
use super::map::Map;
use super::map::pictures::Pictures;
use super::movers::Movers;
use super::settings::{Atmosphere, MetricFrame};
use super::sprites::Sprites;
use crate::art::atlas::Atlas;
use crate::data::objects::GameData;
use crate::error::{Result, invalid, within};
use crate::grid::{Grid, Material, Terrain};
use crate::pose::Pose;
use crate::tracked::Life;

/// A level that can be drawn, queried and edited. Clones share their textures.
///
/// ```
/// use gridcast_core::{Light, Sprite, Terrain, Texture, Tile, World};
///
/// let mut world = World::new(8, 8)?;
/// let red = world.add_texture(Texture::colour([200, 40, 40, 255]))?;
/// let wall = world.add_tile(Tile::wall(red))?;
/// world.set_cell([4, 2], wall)?;
/// world.add_sprite(Sprite::new(red, [2.5, 5.5]))?;
/// world.add_light(Light::new([2.5, 2.5], 6.0))?;
/// assert!(world.material([4, 2].into()).is_solid());
/// # Ok::<(), gridcast_core::Error>(())
/// ```
#[derive(Clone)]
pub struct World {
    pub(crate) map: Map,
    pub(crate) atlas: Arc<Atlas>,
    pub(crate) pictures: Pictures,
    pub(crate) sprites: Sprites,
    pub(crate) lights: Lights,
    pub(super) movers: Movers,
    pub(super) data: GameData,
    pub(crate) settings: Settings,
    pub(crate) life: Life,
    #[cfg(feature = "paths")]
    pub(crate) memos: super::memos::Memos,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub atmosphere: Atmosphere,
    /// The colour that distance fades to.
    pub fog: [u8; 3],
    pub start: Option<Pose>,
    start_height: Option<f64>,
    metric_frame: Option<MetricFrame>,
    time: f64,
}

impl World {
    /// It has no tile yet.
    pub(super) fn on(width: u32, height: u32, atlas: Arc<Atlas>, atmosphere: Atmosphere) -> Result<Self> {
        let map = Map::new(width, height, atmosphere.eye_height)?;
        let fog = atmosphere.fog_in_use(&atlas);
        let settings = Settings { atmosphere, fog, start: None, start_height: None, metric_frame: None, time: 0.0 };
        let (pictures, sprites, lights, movers, data, life) = Default::default();
        Ok(Self {
            map,
            atlas,
            pictures,
            sprites,
            lights,
            movers,
            data,
            settings,
            life,
            #[cfg(feature = "paths")]
            memos: Default::default(),
        })
    }

    /// The materials of floor 0, for batches of queries.
    #[inline(always)]
    pub fn grid(&self) -> &Grid {
        self.map.grid()
    }

    /// Ambient light, fog, sky and scale.
    pub fn atmosphere(&self) -> &Atmosphere {
        &self.settings.atmosphere
    }

    /// Changes the atmosphere. If the result is invalid, it stays as it was.
    pub fn edit_atmosphere(&mut self, edit: impl FnOnce(&mut Atmosphere)) -> Result<()> {
        let mut atmosphere = self.settings.atmosphere;
        edit(&mut atmosphere);
        atmosphere.check(&self.atlas)?;
        self.settings.atmosphere = atmosphere;
        self.map.set_eye_height(atmosphere.eye_height);
        self.settings.fog = atmosphere.fog_in_use(&self.atlas);
        Ok(())
    }

    /// Sets where a player begins.
    pub fn set_start(&mut self, start: Pose) -> Result<()> {
        start.check()?;
        self.settings.start = Some(start);
        Ok(())
    }

    /// The height of a player's feet at the start, if that is not [floor 0's](Self::floor_height).
    pub fn start_height(&self) -> Option<f64> {
        self.settings.start_height
    }

    /// Sets [that height](Self::start_height).
    pub fn set_start_height(&mut self, height: Option<f64>) -> Result<()> {
        height.map(|height| crate::fixed::height("the start's height", height)).transpose()?;
        self.settings.start_height = height;
        Ok(())
    }

    /// The frame in metres, for a map that came from a robot.
    pub fn metric_frame(&self) -> Option<MetricFrame> {
        self.settings.metric_frame
    }

    /// Gives the map a frame in metres, or takes it away.
    pub fn set_metric_frame(&mut self, frame: Option<MetricFrame>) {
        self.settings.metric_frame = frame;
    }

    /// The seconds that [`Self::advance`] has added up; it drives animation.
    pub fn time(&self) -> f64 {
        self.settings.time
    }

    /// Sets the [time](Self::time), and moves nothing.
    pub fn set_time(&mut self, seconds: f64) -> Result<()> {
        self.settings.time = within("the time", seconds, 0.0..=1e18)?;
        self.pictures.animate(self.map.rules(), &self.atlas, seconds)
    }

    /// The start that was [set](Self::set_start), if any.
    pub fn given_start(&self) -> Option<Pose> {
        self.settings.start
    }

    /// [`Self::metric_frame`], or an error that says what is missing.
    pub fn require_metric_frame(&self) -> Result<MetricFrame> {
        self.metric_frame().ok_or_else(|| invalid!("metres need a map with a resolution, such as a ROS map"))
    }

    /// Whether any surface can have other than the ambient light.
    #[inline]
    pub(crate) fn is_lit(&self) -> bool {
        let air = self.atmosphere();
        self.lights.slots().count() > 0 || air.sun.is_some() || air.sky_light != [0; 3] || air.occlusion > 0.0
    }

    /// A number that no other world has, not even a clone.
    pub(crate) fn identity(&self) -> u64 {
        self.lights.lamps().journal().cursor().table
    }
}

impl Terrain for World {
    #[inline(always)]
    fn size(&self) -> UVec2 {
        self.grid().size()
    }

    #[inline(always)]
    fn material(&self, cell: IVec2) -> Material {
        self.grid().material(cell)
    }

    #[inline(always)]
    fn as_grid(&self) -> Option<&Grid> {
        Some(self.grid())
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("World").field("size", &self.size()).finish_non_exhaustive()
    }
}
