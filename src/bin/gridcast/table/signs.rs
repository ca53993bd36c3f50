//! Watches the rows for numbers that plainly are not what they are read as.

use anyhow::{Error, Result, anyhow, bail};

use super::kind::Kind;
use super::layout::{Origin, Row};
use super::names::Column::{X, Y, Yaw};
use super::names::excerpt;

/// What spreadsheets call a row that sums up the others.
const SUMMARIES: [&str; 10] =
    ["total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "mean", "average", "avg"];
/// With fewer rows above it, a row is too often their sum by chance.
const FEWEST_SUMMED: usize = 3;
/// How far a total may be from the sum, as a share of it.
const ROUNDING: f64 = 1e-4;
/// A full turn in radians, rounded up.
const TURN: f64 = 7.0;
/// Degrees are typed in steps of this, and radians are not.
const ROUND_STEP: f64 = 0.05;
/// Smaller angles could be a steady heading in either unit.
const LEAST_TELLING: f64 = 0.5;

/// Each sign is the byte of the first row that shows it.
#[derive(Default)]
pub struct Signs {
    rows: usize,
    sums: [f64; 2],
    is_total: Option<u64>,
    is_past_a_turn: Option<u64>,
    is_not_round: Option<u64>,
}

impl Signs {
    pub fn add(&mut self, row: &Row<'_>, fields: &[String]) -> Result<()> {
        let is_summary =
            |field: &&String| SUMMARIES.iter().any(|word| field.trim_end_matches(':').eq_ignore_ascii_case(word));
        if let Some(label) = fields.iter().find(is_summary).filter(|_| self.rows > 0) {
            bail!("{} marks a row that sums up the others; remove the row, or rename it if it is data", excerpt(label));
        }
        let place = [row[X], row[Y]];
        let is_sum = |(value, sum): (f64, f64)| (value - sum).abs() < ROUNDING * sum.abs();
        let is_total = self.rows >= FEWEST_SUMMED && place.into_iter().zip(self.sums).all(is_sum);
        self.is_total = (is_total && row.layout.origin != Origin::Flag).then_some(row.byte);
        self.sums = [self.sums[0] + row[X], self.sums[1] + row[Y]];
        self.rows += 1;
        if row.layout.field(Yaw).is_some_and(|yaw| !yaw.has_unit) {
            let angle = row[Yaw].abs();
            let steps = angle / ROUND_STEP;
            let is_round = angle < LEAST_TELLING || (steps - steps.round()).abs() < ROUNDING;
            self.is_past_a_turn = self.is_past_a_turn.or((angle > TURN).then_some(row.byte));
            self.is_not_round = self.is_not_round.or((!is_round).then_some(row.byte));
        }
        Ok(())
    }

    /// What is wrong with the rows as a whole, and the byte of one that shows it.
    pub fn fault(&self, kind: Kind) -> Option<(u64, Error)> {
        if let Some(byte) = self.is_total {
            let remedy = "remove it, or give --columns if it is data";
            return Some((byte, anyhow!("the last row is the sum of the others; {remedy}")));
        }
        let remedy = match kind {
            Kind::Angles(_) => "give the column the header angle_rad or angle_deg",
            _ => "name the column yaw_rad or yaw_deg in --columns, as in x,y,yaw_rad",
        };
        let (byte, doubt) = match (kind.is_metric(), self.is_past_a_turn, self.is_not_round) {
            (false, None, Some(byte)) => (byte, "look like radians, but are read in degrees"),
            (true, Some(byte), None) => (byte, "look like degrees, but with --metric are read in radians"),
            _ => return None,
        };
        Some((byte, anyhow!("the angles {doubt}; {remedy}")))
    }
}
