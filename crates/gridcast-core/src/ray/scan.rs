use glam::{DVec2, IVec2};

use super::cast::Beam;
use super::query::Stops;
use super::walk::DIRECTION_BITS;
use crate::error::{Result, finite, within};
use crate::pose::Pose;
use crate::{fixed, limits};

/// A range scanner: the angles of its beams, how far they reach, and where it sits on its body.
///
/// ```
/// # use gridcast_core::*;
/// let grid = Grid::from_fn(9, 3, |cell| if cell.x == 4 { Material::WALL } else { Material::OPEN })?;
/// let mut ranges = [0.0; 3];
/// Engine::new().scan(&grid, &Lidar::new(3, 20.0, 30.0)?, &[Pose::new(1.5, 1.5, 0.0)], &mut ranges)?;
/// assert_eq!(ranges[1], 2.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Lidar {
    /// Each beam's angle from the heading, as a unit vector.
    turns: Vec<IVec2>,
    /// Neighbouring beams are cast together, so beams that jump about are cast in this order instead.
    sorted: Option<Sorted>,
    pub(crate) range: f64,
    stops: Stops,
    mount: [f64; 3],
    pub(crate) is_metric: bool,
}

/// No part is ever NaN.
impl Eq for Lidar {}

#[derive(Clone, Debug, PartialEq)]
struct Sorted {
    turns: Vec<IVec2>,
    /// Where each of the given beams is among them.
    places: Vec<u32>,
}

impl Sorted {
    /// `None` if the angles already rise or fall.
    fn of(angles: &[f64], turns: &[IVec2]) -> Option<Self> {
        if angles.is_sorted() || angles.iter().rev().is_sorted() {
            return None;
        }
        let mut order = Vec::from_iter(0..angles.len());
        order.sort_by(|&a, &b| angles[a].rem_euclid(360.0).total_cmp(&angles[b].rem_euclid(360.0)));
        let mut places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&beam, place)| places[beam] = place);
        Some(Self { turns: order.iter().map(|&beam| turns[beam]).collect(), places })
    }
}

impl Lidar {
    /// A scanner with beams at equal angles from `yaw − fov/2` to `yaw + fov/2`, both included, that
    /// are stopped by what blocks movement. `fov` is in degrees, up to 360, and `range` in cells, which
    /// may be infinite. A single beam points straight ahead.
    pub fn new(beams: u32, fov: f64, range: f64) -> Result<Self> {
        within("the number of beams", beams, 1..=limits::BEAMS)?;
        within("the scan's field of view", fov, 0.0..=360.0)?;
        let gaps = f64::from(beams - 1);
        let angle = |beam: u32| fov * (f64::from(beam) - gaps / 2.0) / gaps.max(1.0);
        Self::from_degrees(&Vec::from_iter((0..beams).map(angle)), range)
    }

    /// Beams at equal angles all the way round. The first points straight ahead, and the last stops short of it.
    pub fn circle(beams: u32, range: f64) -> Result<Self> {
        within("the number of beams", beams, 1..=limits::BEAMS)?;
        Self::from_degrees(&Vec::from_iter((0..beams).map(|beam| f64::from(beam) * 360.0 / f64::from(beams))), range)
    }

    /// Beams at any angles from the heading, in any order.
    pub fn from_degrees(angles: &[f64], range: f64) -> Result<Self> {
        within("the number of beams", angles.len(), 1..=limits::BEAMS as usize)?;
        fixed::range("the range", range)?;
        let turn = |(beam, &angle): (usize, &f64)| {
            let angle = finite("the angle", angle).map_err(|error| error.at(format_args!("beam {beam}")))?;
            Ok(fixed::vector(fixed::unit(angle), DIRECTION_BITS))
        };
        let turns: Vec<IVec2> = angles.iter().enumerate().map(turn).collect::<Result<_>>()?;
        let sorted = Sorted::of(angles, &turns);
        Ok(Self { turns, sorted, range, stops: Stops::Movement, mount: [0.0; 3], is_metric: false })
    }

    /// A scanner in a robot's own units, for [`Scans`](crate::Scans) of worlds that have a
    /// [`MetricFrame`](crate::MetricFrame). Its angles are radians, anticlockwise, and its range metres;
    /// so are its mount, and the poses, obstacles and results of its scans.
    pub fn from_radians(angles: &[f64], range: f64) -> Result<Self> {
        Self::from_degrees(&Vec::from_iter(angles.iter().map(|angle| angle.to_degrees())), range).map(Self::in_metres)
    }

    /// Counts the angles anticlockwise, and takes every other number to be in metres and radians.
    pub fn in_metres(self) -> Self {
        Self { is_metric: true, ..self.mirrored() }
    }

    /// Counts the angles the other way round.
    pub fn mirrored(mut self) -> Self {
        let sorted = self.sorted.iter_mut().flat_map(|sorted| &mut sorted.turns);
        self.turns.iter_mut().chain(sorted).for_each(|turn| turn.y = -turn.y);
        self
    }

    /// Chooses what stops the beams.
    pub fn with_stops(self, stops: Stops) -> Self {
        Self { stops, ..self }
    }

    /// Places the sensor on its body: ahead, to the side and turned, as a pose's x, y and yaw are for a
    /// body at the origin. So the side is the right in cells, and the left in metres.
    pub fn with_mount(self, mount: [f64; 3]) -> Result<Self> {
        Pose::new(mount[0], mount[1], mount[2]).check().map_err(|error| error.at("the mount"))?;
        Ok(Self { mount, ..self })
    }

    /// The number of beams in a scan.
    pub fn beams(&self) -> usize {
        self.turns.len()
    }

    /// How far they reach.
    pub fn range(&self) -> f64 {
        self.range
    }

    /// Whether its numbers are in metres and radians.
    pub fn is_metric(&self) -> bool {
        self.is_metric
    }

    /// For backends: each beam's unit vector on a sensor that faces east, Q29.
    pub fn turns(&self) -> &[IVec2] {
        &self.turns
    }

    pub(crate) fn turns_as_cast(&self) -> &[IVec2] {
        self.sorted.as_ref().map_or(&self.turns, |sorted| &sorted.turns)
    }

    pub(crate) fn is_cast_in_order(&self) -> bool {
        self.sorted.is_none()
    }

    /// Puts the ranges of [`Self::turns_as_cast`] into the order in which the beams were given.
    #[inline]
    pub(crate) fn restore_order(&self, ranges: &mut [f32], spare: &mut Vec<f32>) {
        let Some(Sorted { places, .. }) = &self.sorted else { return };
        spare.clear();
        spare.extend_from_slice(ranges);
        ranges.iter_mut().zip(places).for_each(|(range, &place)| *range = spare[place as usize]);
    }

    /// The unit vector at a yaw in the lidar's own units.
    pub(crate) fn direction(&self, yaw: f64) -> DVec2 {
        fixed::unit(if self.is_metric { yaw.to_degrees() } else { yaw })
    }

    /// The sensor's x, y and yaw on a body with these.
    pub fn sensor(&self, [x, y, yaw]: [f64; 3]) -> [f64; 3] {
        let [ahead, aside, turn] = self.mount;
        if ahead == 0.0 && aside == 0.0 {
            return [x, y, yaw + turn];
        }
        let offset = self.direction(yaw).rotate(DVec2::new(ahead, aside));
        [x + offset.x, y + offset.y, yaw + turn]
    }

    /// The beam straight ahead of a sensor, on a map whose cells are `cell` of the lidar's units across.
    pub(crate) fn beam(&self, sensor: Pose, cell: f64) -> Result<Beam> {
        sensor.check()?;
        Ok(Beam {
            origin: fixed::vector(sensor.position, 16),
            direction: fixed::vector(sensor.direction(), DIRECTION_BITS),
            range: fixed::range("the range", self.range / cell)?,
            stops: self.stops.flag(),
        })
    }
}
