use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use crate::error::{Result, invalid, within};

/// The product of the beams' chances is folded into the sum of logarithms when it leaves this range.
const SAFE_PRODUCT: RangeInclusive<f64> = 1e-100..=1e100;
/// A Gaussian that is this much smaller than the other terms cannot change their sum.
const NEGLIGIBLE: f64 = f64::EPSILON / 4.0;
const LARGEST: f64 = 1e9;

/// The chance of measuring `z` where the map gives `e`, with a miss counting as the lidar's range `R`:
///
/// `hit × N(z; e, deviation) + short × λ exp(−λz) [z < e] + miss × [z = R] + random / R [z < R]`
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BeamModel {
    /// The standard deviation of a true return.
    pub deviation: f64,
    /// The weight of true returns; 0.8 unless set. The four weights are scaled to add up to 1.
    pub hit: f64,
    /// The weight of returns from things that the map lacks; 0.05 unless set.
    pub short: f64,
    /// The weight of beams that do not return; 0.05 unless set.
    pub miss: f64,
    /// The weight of returns from anywhere; 0.1 unless set.
    pub random: f64,
    /// λ: how fast the chance of a short return falls with each unit of length; 0.1 unless set.
    pub short_rate: f64,
}

/// One beam's measurement, with the terms that do not depend on the pose.
struct Term {
    measured: f32,
    /// If the map's range is no more than the measured one, and if it is.
    others: [f64; 2],
    /// The error beyond which the Gaussian adds nothing.
    widest: f64,
}

/// A model and one measured scan.
pub struct Comparison {
    /// `None` for a beam that is left out.
    terms: Vec<Option<Term>>,
    farthest: f32,
    peak: f64,
    falloff: f64,
}

impl BeamModel {
    /// A model whose true returns have this standard deviation.
    pub fn new(deviation: f64) -> Self {
        Self { deviation, hit: 0.8, short: 0.05, miss: 0.05, random: 0.1, short_rate: 0.1 }
    }

    pub(crate) fn compare(&self, measured: &[f32], range: f64, no_return: f32) -> Result<Comparison> {
        within("the range of a lidar for a likelihood", range, 1.0 / LARGEST..=LARGEST)?;
        let deviation = within("the model's deviation", self.deviation, 1.0 / LARGEST..=LARGEST)?;
        let rate = within("the model's short rate", self.short_rate, 0.0..=LARGEST)?;
        let weights = [self.hit, self.short, self.miss, self.random];
        weights.iter().try_for_each(|&weight| within("a weight of the model", weight, 0.0..=LARGEST).map(drop))?;
        let total = within("the sum of the model's weights", weights.iter().sum(), 1.0 / LARGEST..=f64::INFINITY)?;
        let [hit, short, miss, random] = weights.map(|weight| weight / total);
        let peak = hit / (deviation * TAU.sqrt());
        let farthest = range as f32;
        let term = |(beam, &measured): (usize, &f32)| {
            let measured = if measured == no_return { farthest } else { measured };
            if measured.is_nan() || measured == f32::NEG_INFINITY {
                return Ok(None);
            } else if measured < 0.0 {
                return Err(invalid!("the measured range of beam {beam} is {measured}; NaN leaves a beam out"));
            }
            let measured = measured.min(farthest);
            let always = if measured == farthest { miss } else { random / range };
            let if_short = always + short * rate * libm::exp(-rate * f64::from(measured));
            let widest = deviation * (-2.0 * libm::log(NEGLIGIBLE * always / peak)).max(0.0).sqrt();
            Ok(Some(Term { measured, others: [always, if_short], widest }))
        };
        let terms = measured.iter().enumerate().map(term).collect::<Result<_>>()?;
        Ok(Comparison { terms, farthest, peak, falloff: -0.5 / (deviation * deviation) })
    }
}

impl Comparison {
    pub fn log_likelihood(&self, expected: &[f32]) -> f64 {
        let mut sum = 0.0;
        let mut product = 1.0;
        for (term, &expected) in self.terms.iter().zip(expected) {
            let Some(term) = term else { continue };
            let error = f64::from(expected.min(self.farthest)) - f64::from(term.measured);
            let mut chance = term.others[usize::from(error > 0.0)];
            if error.abs() <= term.widest {
                let exponent = error * error * self.falloff;
                if chance == 0.0 {
                    // The Gaussian alone would underflow, and make all poor poses equal.
                    sum += libm::log(self.peak) + exponent;
                    continue;
                }
                chance += self.peak * libm::exp(exponent);
            }
            product *= chance;
            if !SAFE_PRODUCT.contains(&product) {
                sum += libm::log(std::mem::replace(&mut product, 1.0));
            }
        }
        sum + libm::log(product)
    }
}
