use glam::IVec2;

use crate::area::{Blast, Impact, Seen, Sight};
use crate::error::Result;
use crate::grid::Grid;
use crate::ray::cast::Beam;
use crate::ray::{Hit, Ray};
use crate::threads::Threads;
#[cfg(feature = "render")]
use crate::{
    render::camera::View,
    render::{Drawn, Target},
    world::World,
};

/// What runs an engine's batches. The engine has checked their arguments.
#[doc(hidden)]
pub trait Device {
    #[cfg(feature = "render")]
    fn views(&mut self, worlds: &[&World], views: &[View], target: Target<'_>) -> Result<Drawn>;
    fn cast(&mut self, grid: &Grid, rays: &[Ray], hits: &mut [Option<Hit>]) -> Result<()>;
    /// There is one grid for all the beams, or one for each.
    fn scan(&mut self, grids: &[&Grid], beams: &[Beam], turns: &[IVec2], ranges: &mut [f32]) -> Result<()>;
    fn sight(&mut self, grid: &Grid, sights: &[Sight], seen: &mut [Seen]) -> Result<()>;
    fn blast(&mut self, grid: &Grid, blasts: &[Blast], impacts: &mut [Vec<Impact>]) -> Result<()>;

    /// The threads for the host's share of the work; `None` for the reference.
    fn threads(&self) -> Option<&Threads> {
        Some(Threads::caller())
    }
}
