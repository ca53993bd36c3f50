//! What a blast does to each cell, as a picture.

use anyhow::Result;

use super::disc::Disc;
use super::legend::{ALERT, Count, Legend, NOT_REACHED, WALL_REACHED};
use crate::app::blasts::Charge;
use crate::app::draw::canvas::{Colour, blend};
use crate::app::draw::floor::FloorView;
use crate::app::draw::plan::Plan;
use crate::{Grid, Terrain, cells_in_disc};

const STRONG: Colour = [255, 215, 90, 255];
const WEAK: Colour = [130, 60, 30, 255];

#[derive(Clone, Copy, Default)]
enum Fate {
    /// Outside the map, or a wall that is not reached.
    #[default]
    Untouched,
    Sheltered,
    /// With its share of the force, of 255.
    Reached(u8),
    Broken,
    Held,
}

pub struct BlastPicture {
    pub charge: Charge,
    fates: Disc<Fate>,
    /// Reached, broken, held and sheltered.
    counts: [usize; 4],
}

impl BlastPicture {
    pub fn new(grid: &Grid, charge: Charge) -> Result<Self> {
        let centre = charge.place.floor().as_ivec2();
        let mut fates = Disc::new(centre, charge.radius);
        charge.blast()?.for_each(grid, |impact| {
            *fates.at(impact.cell) = match () {
                () if impact.destroyed => Fate::Broken,
                () if grid.material(impact.cell).is_solid() => Fate::Held,
                () => Fate::Reached((impact.force() / charge.force * f64::from(u8::MAX)) as u8),
            };
        })?;
        let mut counts = [0; 4];
        for cell in cells_in_disc(grid, centre, charge.radius)? {
            match fates.at(cell) {
                Fate::Reached(_) => counts[0] += 1,
                Fate::Broken => counts[1] += 1,
                Fate::Held => counts[2] += 1,
                fate if !grid.material(cell).is_solid() => {
                    *fate = Fate::Sheltered;
                    counts[3] += 1;
                }
                _ => {}
            }
        }
        Ok(Self { charge, fates, counts })
    }

    pub fn draw(&self, floor: FloorView<'_>, plan: &mut Plan) {
        plan.fill(|cell| match self.fates.get(cell).copied().unwrap_or_default() {
            Fate::Untouched => floor.colour(cell),
            Fate::Sheltered => NOT_REACHED,
            Fate::Reached(share) => blend(WEAK, [STRONG[0], STRONG[1], STRONG[2], share]),
            Fate::Broken => ALERT,
            Fate::Held => WALL_REACHED,
        });
    }

    pub fn legend(&self, has_gone_off: bool) -> Legend {
        let breaking = if has_gone_off { "Walls broken" } else { "Walls that would break" };
        let [reached, broken, held, sheltered] = self.counts;
        let counts = vec![
            Count::new(reached, STRONG, "Open cells reached", "The brighter a cell, the more force is left there."),
            Count::new(broken, ALERT, breaking, "The force there is at least their resistance."),
            Count::new(
                held,
                WALL_REACHED,
                "Walls that hold",
                "The force there is too little, or they are unbreakable.",
            ),
            Count::new(sheltered, NOT_REACHED, "Open cells sheltered", "In range, but walls have used up the force."),
        ];
        Legend { heading: format!("A blast of force {}, radius {}", self.charge.force, self.charge.radius), counts }
    }
}
