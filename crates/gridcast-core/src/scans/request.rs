use std::ops::Range;

use glam::DVec2;

use super::noise::Noise;
use crate::error::{Result, invalid};
use crate::grid::Grid;
use crate::ray::Lidar;
use crate::world::World;

/// Rows that are dealt out to the poses in equal sets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dealt<'a, T> {
    pub what: &'static str,
    pub rows: &'a [T],
    pub sets: usize,
    /// For each row, which of its set's poses it belongs to.
    owners: Option<&'a [Option<u32>]>,
}

/// With no owners named, an obstacle is a robot's own if its centre is within this share of its size from the pose.
/// That allows for poses that were rounded to single precision.
const CENTRED: f64 = 1e-3;

impl<'a, T> Dealt<'a, T> {
    fn none(what: &'static str) -> Self {
        Self { what, rows: &[], sets: 1, owners: None }
    }

    pub fn check(&self, poses: usize) -> Result<()> {
        let Self { what, rows, sets, owners } = *self;
        if !rows.len().is_multiple_of(sets) {
            return Err(invalid!("{} {what} do not make {sets} equal sets", rows.len()));
        }
        if !poses.is_multiple_of(sets) {
            return Err(invalid!("{poses} poses cannot be shared equally among {sets} sets of {what}"));
        }
        let Some(owners) = owners else { return Ok(()) };
        if owners.len() != rows.len() {
            return Err(invalid!("there are {} owners for {} {what}", owners.len(), rows.len()));
        }
        let each = poses.checked_div(sets).unwrap_or(0);
        match owners.iter().flatten().find(|&&owner| owner as usize >= each && poses > 0) {
            Some(owner) => Err(invalid!("an owner of {what} is {owner}, but each set has only {each} poses")),
            None => Ok(()),
        }
    }

    /// Whether an obstacle is the body of the robot at a pose. `offset` is the way between their centres.
    #[inline(always)]
    pub fn is_own(&self, obstacle: usize, [pose, poses]: [usize; 2], offset: DVec2, size: f64) -> bool {
        match self.owners {
            Some(owners) => owners[obstacle].is_some_and(|owner| owner as usize == pose % (poses / self.sets)),
            None => offset.length_squared() <= (CENTRED * size) * (CENTRED * size),
        }
    }

    /// The rows that one of the poses meets.
    pub fn of(&self, pose: usize, poses: usize) -> Range<usize> {
        if self.sets == 1 {
            return 0..self.rows.len();
        }
        let each = self.rows.len() / self.sets;
        let set = pose / (poses / self.sets);
        set * each..(set + 1) * each
    }
}

/// A batch for [`Engine::scans`](crate::Engine::scans) or [`Engine::likelihoods`](crate::Engine::likelihoods).
/// Every number in it and in its results is in the lidar's units: cells and degrees, or for
/// [`Lidar::from_radians`] each world's metres and radians. It is checked when it is used.
///
/// ```
/// # use gridcast_core::*;
/// let world = World::new(9, 3)?;
/// let lidar = Lidar::from_degrees(&[0.0], 30.0)?;
/// let mut range = [0.0];
/// let person = [5.0, 1.5, 0.5];
/// Engine::new().scans(&Scans::new(&[&world], &lidar, &[[1.5, 1.5, 0.0]]).with_discs(&[person], 1), &mut range)?;
/// assert_eq!(range, [3.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scans<'a> {
    pub(super) worlds: &'a [&'a World],
    /// In place of the worlds.
    pub(super) grid: Option<&'a Grid>,
    pub(super) floor: usize,
    pub(crate) lidar: &'a Lidar,
    pub(super) poses: &'a [[f64; 3]],
    pub(super) rows: Range<usize>,
    pub(super) discs: Dealt<'a, [f64; 3]>,
    pub(super) boxes: Dealt<'a, [f64; 5]>,
    pub(super) noise: Noise,
    pub(crate) miss: f32,
    pub(super) is_lenient: bool,
}

impl<'a> Scans<'a> {
    /// A scan from each x, y and yaw. The poses are dealt out to the worlds in equal runs: one world
    /// for all, one for each, or anything between. A world may stand in the list any number of times.
    pub fn new(worlds: &'a [&'a World], lidar: &'a Lidar, poses: &'a [[f64; 3]]) -> Self {
        Self {
            worlds,
            grid: None,
            floor: 0,
            lidar,
            poses,
            rows: 0..poses.len(),
            discs: Dealt::none("discs"),
            boxes: Dealt::none("boxes"),
            noise: Noise::default(),
            miss: f32::INFINITY,
            is_lenient: false,
        }
    }

    pub(crate) fn on_grid(grid: &'a Grid, lidar: &'a Lidar, poses: &'a [[f64; 3]]) -> Self {
        Self { grid: Some(grid), ..Self::new(&[], lidar, poses) }
    }

    /// Scans another floor of each world.
    pub fn on_floor(self, floor: usize) -> Self {
        Self { floor, ..self }
    }

    /// Adds round obstacles, each an x, y and radius. They make `sets` equal sets, to which the poses
    /// are dealt out as to the worlds; a radius of zero pads a set. An obstacle that is centred on a pose
    /// is that robot's body, which it does not see. A sensor inside any other reads 0.
    pub fn with_discs(self, discs: &'a [[f64; 3]], sets: usize) -> Self {
        Self { discs: Dealt { rows: discs, sets, ..self.discs }, ..self }
    }

    /// [`Self::with_discs`] for rectangles, each the x and y of its middle, a yaw, a length along that yaw, and a width.
    pub fn with_boxes(self, boxes: &'a [[f64; 5]], sets: usize) -> Self {
        Self { boxes: Dealt { rows: boxes, sets, ..self.boxes }, ..self }
    }

    /// Says whose body each disc is, if anyone's, wherever its centre lies. An owner is a number among the poses
    /// that are dealt to the disc's set.
    pub fn with_disc_owners(self, owners: &'a [Option<u32>]) -> Self {
        Self { discs: Dealt { owners: Some(owners), ..self.discs }, ..self }
    }

    /// [`Self::with_disc_owners`] for the boxes.
    pub fn with_box_owners(self, owners: &'a [Option<u32>]) -> Self {
        Self { boxes: Dealt { owners: Some(owners), ..self.boxes }, ..self }
    }

    /// Adds noise and dropouts.
    pub fn with_noise(self, noise: Noise) -> Self {
        Self { noise, ..self }
    }

    /// Chooses the range of a beam that does not return; infinity unless set.
    pub fn with_miss(self, miss: f32) -> Self {
        Self { miss, ..self }
    }

    /// Lets a pose that is not finite, or is past [`limits::COORDINATE`](crate::limits::COORDINATE), spoil only
    /// its own row: its ranges are NaN and its log-likelihood is −∞. Otherwise it fails the batch.
    pub fn lenient(self, is_lenient: bool) -> Self {
        Self { is_lenient, ..self }
    }

    /// Only these rows of the batch, with the results that they have in the whole of it.
    pub fn rows(&self, rows: Range<usize>) -> Self {
        Self { rows, ..self.clone() }
    }

    /// Checks the batch's shape, and gives the rows that are wanted.
    pub(crate) fn check(&self) -> Result<Range<usize>> {
        let poses = self.poses.len();
        if self.grid.is_some() && self.lidar.is_metric {
            return Err(invalid!("a lidar in metres needs a world's frame, which a grid lacks; use `Scans`"));
        }
        if self.grid.is_none() && !poses.is_multiple_of(self.worlds.len()) {
            return Err(invalid!("{poses} poses cannot be shared equally among {} worlds", self.worlds.len()));
        }
        if self.poses.get(self.rows.clone()).is_none() {
            return Err(invalid!("rows {:?} are not among the {poses} poses", self.rows));
        }
        self.discs.check(poses)?;
        self.boxes.check(poses)?;
        self.noise.check().map(|()| self.rows.clone())
    }
}
