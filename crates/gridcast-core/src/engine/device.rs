//! What an engine asks of a backend.

use std::any::Any;
use std::fmt::Display;
use std::pin::Pin;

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
    world::scenery::Scenery,
};

/// A batch whose arguments have been checked, and the place for its results.
pub enum Job<'a> {
    /// Each view has the index of its world.
    #[cfg(feature = "render")]
    Views(&'a [Scenery<'a>], &'a [View], Target<'a>, &'a mut Drawn),
    /// A hit or a miss for each ray.
    Rays(&'a Grid, &'a [Ray], &'a mut [Option<Hit>]),
    /// A range for each turn of each beam. There is one grid for all the beams, or one for each.
    Scans(&'a [&'a Grid], &'a [Beam], &'a [IVec2], &'a mut [f32]),
    /// What each viewer sees.
    Sight(&'a Grid, &'a [Sight], &'a mut [Seen]),
    /// What each blast reaches.
    Blasts(&'a Grid, &'a [Blast], &'a mut [Vec<Impact>]),
}

/// A job that is being done. In a browser, what belongs to a GPU cannot leave its thread.
#[cfg(not(target_arch = "wasm32"))]
pub type Running<'a> = Pin<Box<dyn Future<Output = Result<()>> + Send + 'a>>;
#[cfg(target_arch = "wasm32")]
#[allow(missing_docs)]
pub type Running<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

/// A device as an engine holds it.
#[cfg(not(target_arch = "wasm32"))]
pub type AnyDevice = Box<dyn Device + Send + Sync>;
#[cfg(target_arch = "wasm32")]
#[allow(missing_docs)]
pub type AnyDevice = Box<dyn Device>;

/// A backend. It shows as the name of what does the work.
pub trait Device: Any + Display {
    /// Does a job before it returns.
    fn run(&mut self, job: &mut Job<'_>) -> Result<()>;

    /// The same for a caller that awaits it.
    fn run_awaited<'a>(&'a mut self, job: &'a mut Job<'_>) -> Running<'a> {
        Box::pin(std::future::ready(self.run(job)))
    }

    /// The threads for the host's share of the work; `None` for the reference.
    fn threads(&self) -> Option<&Threads> {
        Some(Threads::caller())
    }
}
