use std::ops::Range;

use super::noise::Noise;
use crate::error::{Result, invalid};
use crate::ray::Lidar;
use crate::world::World;

/// Rows that are dealt out to the poses in equal sets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dealt<'a, T> {
    pub what: &'static str,
    pub rows: &'a [T],
    pub sets: usize,
}

impl<'a, T> Dealt<'a, T> {
    fn new(what: &'static str, rows: &'a [T], sets: usize) -> Self {
        Self { what, rows, sets }
    }

    pub fn check(&self, poses: usize) -> Result<()> {
        let Self { what, rows, sets } = *self;
        if !rows.len().is_multiple_of(sets) {
            return Err(invalid!("{} {what} do not make {sets} equal sets", rows.len()));
        }
        if !poses.is_multiple_of(sets) {
            return Err(invalid!("{poses} poses cannot be shared equally among {sets} sets of {what}"));
        }
        Ok(())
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
#[derive(Clone, Debug)]
pub struct Scans<'a> {
    pub(super) worlds: &'a [&'a World],
    pub(super) lidar: &'a Lidar,
    pub(super) poses: &'a [[f64; 3]],
    pub(super) rows: Range<usize>,
    pub(super) discs: Dealt<'a, [f64; 3]>,
    pub(super) boxes: Dealt<'a, [f64; 5]>,
    pub(super) noise: Noise,
    pub(super) miss: f32,
    pub(super) is_lenient: bool,
}

impl<'a> Scans<'a> {
    /// A scan from each x, y and yaw. The poses are dealt out to the worlds in equal runs: one world
    /// for all, one for each, or anything between. A world may stand in the list any number of times.
    pub fn new(worlds: &'a [&'a World], lidar: &'a Lidar, poses: &'a [[f64; 3]]) -> Self {
        Self {
            worlds,
            lidar,
            poses,
            rows: 0..poses.len(),
            discs: Dealt::new("discs", &[], 1),
            boxes: Dealt::new("boxes", &[], 1),
            noise: Noise::default(),
            miss: f32::INFINITY,
            is_lenient: false,
        }
    }

    /// Adds round obstacles, each an x, y and radius. They make `sets` equal sets, to which the poses
    /// are dealt out as to the worlds; a radius of zero pads a set. An obstacle that holds a pose's own
    /// x and y is that robot's body, which it does not see.
    pub fn with_discs(self, discs: &'a [[f64; 3]], sets: usize) -> Self {
        Self { discs: Dealt::new("discs", discs, sets), ..self }
    }

    /// [`Self::with_discs`] for rectangles, each the x and y of its middle, a yaw, a length along that yaw, and a width.
    pub fn with_boxes(self, boxes: &'a [[f64; 5]], sets: usize) -> Self {
        Self { boxes: Dealt::new("boxes", boxes, sets), ..self }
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

    pub(crate) fn miss(&self) -> f32 {
        self.miss
    }

    pub(crate) fn lidar(&self) -> &'a Lidar {
        self.lidar
    }

    /// Checks the batch's shape, and gives the rows that are wanted.
    pub(crate) fn check(&self) -> Result<Range<usize>> {
        let poses = self.poses.len();
        if !poses.is_multiple_of(self.worlds.len()) {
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
