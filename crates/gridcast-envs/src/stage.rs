//! What all the environments of a batch share.

use glam::{DVec2, IVec2};
use gridcast_core::support::{all_cells, invalid, within};
use gridcast_core::{Lidar, Pose, Random, Result, Terrain, TextureId, World};

use super::art::{Art, COLOURS, GOAL_COLOUR, ball};
use super::paths::{Field, Paths};
use super::settings::{Settings, Task};
use super::survey::survey;
use gridcast_formats::{from_walls, wall_in_unexplored};

/// In units: the radius of a walker, and how near to a thing it must come.
const WALKER_RADIUS: f64 = 0.2;
pub const REACH: f64 = 0.5;
/// A map must have a way at least this long, in units, so that no episode begins at its goal.
const SHORTEST_MAP: f64 = 2.0;
const USUAL_BEAMS: u32 = 64;
const USUAL_RANGE: f64 = 8.0;
/// The built-in floor plan has this many rooms across, each this many cells from wall to wall.
const OFFICE_ROOMS: i32 = 4;
const OFFICE_ROOM: i32 = 6;

/// A map that every episode uses.
pub struct Map {
    pub world: World,
    pub paths: Paths,
    pub goal: TextureId,
}

pub struct Stage {
    pub settings: Settings,
    /// Of the settings and of the layout of a user's map.
    pub fingerprint: u64,
    pub art: Art,
    pub map: Option<Map>,
    pub lidar: Lidar,
    /// Cells in a unit.
    pub unit: f64,
    /// Cells in the length of [`Self::told`].
    pub told_length: f64,
    /// In cells.
    pub radius: f64,
    /// How far a step at full speed goes, in cells, and how far it turns, in degrees.
    pub stride: f64,
    pub turn: f64,
}

impl Stage {
    pub fn new(settings: Settings) -> Result<Self> {
        settings.check()?;
        let drives = settings.task == Task::PointNav;
        let world = settings.map.clone().map(Ok).or_else(|| drives.then(office)).transpose()?;
        let frame = world.as_ref().and_then(World::metric_frame);
        let unit = match (&world, frame) {
            (_, Some(frame)) => 1.0 / frame.resolution(),
            (Some(world), _) if !drives => (2.0 * world.atmosphere().eye_height).max(1.0),
            _ => 1.0,
        };
        let radius = if drives { settings.radius } else { WALKER_RADIUS } * unit;
        let radius = within("the radius, in cells,", radius, 0.01..=64.0)?;
        let (stride, turn) = if drives { (0.2, 22.5) } else { (0.25, 15.0) };
        let map = world.map(|world| Map::new(world, radius, unit)).transpose()?;
        let layout = map.iter().filter(|_| settings.map.is_some()).flat_map(Map::layout);
        Ok(Self {
            fingerprint: layout.fold(settings.fingerprint(), |sum, word| Random::keyed(&[sum, word]).word()),
            art: Art::new()?,
            map,
            lidar: choose_lidar(&settings, frame.is_some())?,
            unit,
            told_length: if frame.is_some() { unit } else { 1.0 },
            radius,
            stride: stride * unit,
            turn,
            settings,
        })
    }

    /// A pose in the units in which the task is told: metres and radians on a map that has them.
    pub fn told(&self, pose: Pose) -> [f64; 3] {
        let world = self.map.as_ref().map(|map| &map.world);
        let metres = world.and_then(|world| Some(world.metric_frame()?.metres(pose, world.size().y)));
        metres.unwrap_or([pose.position.x, pose.position.y, pose.yaw])
    }

    /// [`Self::told`] for a point.
    pub fn told_place(&self, position: DVec2) -> [f64; 2] {
        let [x, y, _] = self.told(Pose { position, yaw: 0.0 });
        [x, y]
    }
}

impl Map {
    fn new(mut world: World, radius: f64, unit: f64) -> Result<Self> {
        wall_in_unexplored(&mut world)?;
        for door in Vec::from_iter(all_cells(world.size()).filter(|&cell| world.door(cell).is_some())) {
            world.set_door(door, 1.0)?;
        }
        for solid in Vec::from_iter(world.sprites().filter(|(_, sprite)| sprite.solid_radius > 0.0).map(|(id, _)| id)) {
            world.edit_sprite(solid, |sprite| sprite.solid_radius = 0.0)?;
        }
        let paths = survey(&world, radius)?;
        let mut field = Field::default();
        if let Some(&first) = paths.nodes().first() {
            paths.flood(first, &mut field);
        }
        if paths.greatest_distance(&field) < SHORTEST_MAP * unit {
            let (name, cells) = if world.metric_frame().is_some() { ("metres", unit) } else { ("cells", 1.0) };
            return Err(invalid!(
                "a body with a radius of {:.2} {name} cannot walk {:.1} {name} from the map's start: the map is too \
                 small or narrow, or needs another start",
                radius / cells,
                SHORTEST_MAP * unit / cells
            ));
        }
        Ok(Self { goal: world.add_texture(ball(COLOURS[GOAL_COLOUR])?)?, world, paths })
    }

    /// Words that differ between maps whose walls or ways do.
    fn layout(&self) -> impl Iterator<Item = u64> {
        let walls = all_cells(self.world.size()).enumerate().filter(|(_, cell)| self.world.material(*cell).is_solid());
        walls.map(|(number, _)| number as u64).chain(self.paths.nodes().iter().map(|&node| self.paths.word(node)))
    }
}

/// Square rooms, with a doorway two cells wide in every inner wall.
fn office() -> Result<World> {
    let last = OFFICE_ROOMS * OFFICE_ROOM;
    from_walls(last as u32 + 1, last as u32 + 1, |cell: IVec2| {
        let within = cell % OFFICE_ROOM;
        let first_gap = 1 + (cell / OFFICE_ROOM).dot(IVec2::new(1, 2)) % (OFFICE_ROOM - 2);
        let is_doorway = (first_gap..first_gap + 2).contains(&within.max_element());
        cell.min_element() == 0 || cell.max_element() == last || (within.min_element() == 0 && !is_doorway)
    })
}

fn choose_lidar(settings: &Settings, is_metric: bool) -> Result<Lidar> {
    let Some(lidar) = &settings.lidar else {
        return Lidar::circle(USUAL_BEAMS, USUAL_RANGE).map(|lidar| if is_metric { lidar.in_metres() } else { lidar });
    };
    if lidar.is_metric() != is_metric {
        return Err(invalid!("the lidar must be in {}, as the map is", if is_metric { "metres" } else { "cells" }));
    }
    within("the lidar's range", lidar.range(), 0.001..=1e6).map(|_| lidar.clone())
}
