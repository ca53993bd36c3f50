//! The places in which a body can be put, so that it can walk from any to any other.

use glam::{DVec2, DVec3, IVec2};

use super::gait::Ground;
use super::lattice::Heading;
use super::places::{Place, position};
use super::search::Search;
use super::walker::Walker;
use crate::error::{Result, invalid};
use crate::grid::{Terrain, all_cells};
use crate::physics::body::Body;
use crate::random::Random;
use crate::solids::outline::{HAIR, cells_between};
use crate::tile::{Shape, UNEXPLORED_TILE};
use crate::world::World;
use crate::world::census::Feature;
use crate::world::map::FloorCell;

pub struct Sites {
    places: Vec<Place>,
    /// How far from one of them, along each axis, the body fits too.
    leeway: f64,
}

impl Sites {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.places)
    }

    /// `None` if there are none.
    #[inline]
    pub fn any(&self, random: &mut Random) -> Option<DVec3> {
        let place = self.places.get(random.index(self.places.len()))?;
        let off = DVec2::new(random.fraction(), random.fraction()) * 2.0 - 1.0;
        Some(place.point() + (off * self.leeway).extend(0.0))
    }
}

/// Nobody is put in a doorway, or where a robot has not looked.
fn is_barred(world: &World, cell: FloorCell) -> bool {
    let tile = world.tile_at(cell);
    matches!(tile.shape, Shape::Door(_)) || world.metric_frame().is_some() && tile.name == UNEXPLORED_TILE
}

impl Walker<'_> {
    /// Those that can be walked to from the world's start, and back.
    pub(crate) fn sites(&self) -> Result<Sites> {
        if let Some(sites) = self.plain_sites() {
            return Ok(sites);
        }
        let gait = self.gait();
        let start = Body::at_start(gait.world).ok_or_else(|| invalid!("the map has no open cell"))?;
        let ends = self.ends(start.position.extend(start.feet))?;
        let search = |heading: Heading| {
            let starts = ends.iter().map(|&end| (end, 0));
            Search::new(&gait, heading, |_| 0, starts).run(|_| false, u32::MAX, &|| false).map(|(visits, _)| visits)
        };
        let back = search(Heading::Backward)?;
        let leads_back = |place: &Place| back.at(place.spot).any(|visit| visit.place == *place);
        let is_free = |place: &Place| {
            let floor = gait.world.floor_at(place.point());
            let centre = position(place.spot);
            !cells_between(centre - HAIR, centre + HAIR).any(|cell| is_barred(gait.world, FloorCell { cell, floor }))
        };
        Ok(Sites {
            places: search(Heading::Onward)?.places().filter(leads_back).filter(is_free).collect(),
            leeway: 0.0,
        })
    }

    /// The same by a flood of the cells, if the map is one level floor with walls and the body fits in a cell. With no
    /// start in the open, it takes the largest part.
    pub(crate) fn plain_sites(&self) -> Option<Sites> {
        let gait = self.gait();
        let world = gait.world;
        let leeway = 0.5 - gait.body.radius;
        if leeway < 0.0 || world.sprites.census().has(Feature::SolidSprites) {
            return None;
        }
        // A rim of closed cells spares the flood any test of bounds.
        let width = world.size().x as usize + 2;
        let offset = |cell: IVec2| (cell.y as usize + 1) * width + cell.x as usize + 1;
        let mut is_open = vec![false; width * (world.size().y as usize + 2)];
        let mut kinds = vec![None; world.grid().matters.len()];
        let mut level = None;
        for cell in all_cells(world.size()) {
            let kind = &mut kinds[usize::from(world.grid().index(cell))];
            if kind.is_none() {
                *kind = Some(match gait.ground(cell) {
                    Ground::Wall => false,
                    Ground::Level(floor) if *level.get_or_insert(floor) == floor && !is_barred(world, cell.into()) => {
                        true
                    }
                    _ => return None,
                });
            }
            is_open[offset(cell)] = *kind == Some(true);
        }
        let start = world.given_start().map(|start| start.cell()).filter(|&cell| world.contains(cell)).map(offset);
        let seeds = start.filter(|&start| is_open[start]).map_or(0..is_open.len(), |start| start..start + 1);
        let mut largest = Vec::new();
        for seed in seeds {
            if is_open[seed] {
                let part = flood(&mut is_open, width, seed);
                largest = if part.len() > largest.len() { part } else { largest };
            }
        }
        let feet = level.unwrap_or(0);
        let place = |offset: u32| {
            let cell = IVec2::new((offset % width as u32) as i32, (offset / width as u32) as i32) - 1;
            Place { spot: 2 * cell + 1, feet }
        };
        Some(Sites { places: largest.into_iter().map(place).collect(), leeway })
    }
}

/// Closes and lists the open cells that join one.
fn flood(is_open: &mut [bool], width: usize, seed: usize) -> Vec<u32> {
    let mut part = vec![seed as u32];
    is_open[seed] = false;
    let mut done = 0;
    while let Some(cell) = part.get(done).map(|&cell| cell as usize) {
        for next in [cell + 1, cell + width, cell - 1, cell - width] {
            if std::mem::take(&mut is_open[next]) {
                part.push(next as u32);
            }
        }
        done += 1;
    }
    part
}
