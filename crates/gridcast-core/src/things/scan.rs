//! A lidar that meets things.

use std::collections::BTreeSet;

use super::batch::Things;
use crate::batch::total;
use crate::engine::Engine;
use crate::error::{Result, invalid};
use crate::ray::Lidar;
use crate::scans::Scans;
use crate::world::World;

impl Things<'_> {
    /// Takes a scan from each listed thing, of the floor that it is on and the other visible things there. The lidar must
    /// be in the things' units. [`Noise::apply`](crate::Noise::apply) adds a sensor's faults.
    pub fn scan(
        &self,
        engine: &mut Engine,
        worlds: &[&World],
        which: &[usize],
        lidar: &Lidar,
        ranges: &mut [f32],
    ) -> Result<()> {
        Self::check_length("ranges", ranges.len(), total(self.check_call(Some(worlds), which)?, lidar.beams())?)?;
        if lidar.is_metric() != self.is_metric {
            return Err(invalid!(
                "the lidar must be in {}, as the things are",
                if self.is_metric { "metres" } else { "cells" }
            ));
        }
        let floors = self.each_row(engine, worlds, &Vec::from_iter(0..self.each), |env, _, index| {
            Ok(if env.world.floors().len() == 1 { 0 } else { env.cell_under(index).floor })
        })?;
        let floors = Vec::from_iter(floors.chunks(self.each));
        let used = BTreeSet::from_iter(floors.iter().flat_map(|floors| which.iter().map(|&index| floors[index])));
        if let Some(&only) = used.first().filter(|_| used.len() == 1) {
            let places = Vec::from_iter(0..self.count());
            return self.scan_floor(engine, worlds, which, lidar, (only, &floors, &places), ranges);
        }
        let beams = lidar.beams();
        for floor in used {
            let is_there = |&place: &usize| which.iter().any(|&index| floors[place][index] == floor);
            let places = Vec::from_iter((0..self.count()).filter(is_there));
            let mut found = vec![0.0; places.len() * which.len() * beams];
            self.scan_floor(engine, worlds, which, lidar, (floor, &floors, &places), &mut found)?;
            let rows = places.iter().flat_map(|&place| (0..which.len()).map(move |number| (place, number)));
            for ((place, number), found) in rows.zip(found.chunks(beams)) {
                if floors[place][which[number]] == floor {
                    ranges[(place * which.len() + number) * beams..][..beams].copy_from_slice(found);
                }
            }
        }
        Ok(())
    }

    /// Scans one floor, given each thing's, in the environments at some places in the batch.
    fn scan_floor(
        &self,
        engine: &mut Engine,
        worlds: &[&World],
        which: &[usize],
        lidar: &Lidar,
        (floor, floors, places): (usize, &[&[usize]], &[usize]),
        ranges: &mut [f32],
    ) -> Result<()> {
        self.check_distinct(which)?;
        let mut poses = Vec::with_capacity(places.len() * which.len());
        let mut discs = Vec::with_capacity(places.len() * self.each);
        for &place in places {
            let things = &self.envs[place].1;
            poses.extend(which.iter().map(|&index| things[index].position.extend(things[index].yaw).to_array()));
            for (thing, &own) in things.iter().zip(floors[place]) {
                discs.push(
                    thing.position.extend(if thing.visible && own == floor { thing.radius } else { 0.0 }).to_array(),
                );
            }
        }
        let mut owners = vec![None; self.each];
        (0..).zip(which).for_each(|(number, &index)| owners[index] = Some(number));
        let owners = owners.repeat(places.len());
        let own_worlds = Vec::from_iter(places.iter().filter(|_| worlds.len() > 1).map(|&place| worlds[place]));
        let scans = Scans::new(if worlds.len() > 1 { &own_worlds } else { worlds }, lidar, &poses).on_floor(floor);
        engine.scans(&scans.with_discs(&discs, places.len()).with_disc_owners(&owners), ranges)
    }
}
