//! Takes more samples for each pixel while that costs no frames.
//!
//! A frame that waits for the display does not show how much of its time was spare, so the only test is to try.

use gridcast::limits;

/// Frames are timed for this long before each decision, in seconds.
const TRIAL: f64 = 1.0;
/// Frames that take longer than this have no time to spare.
const SMOOTH_FRAME: f64 = 1.0 / 55.0;
/// Frames may get this much slower than the quickest and still count as being as quick.
const TOLERANCE: f64 = 1.15;

pub struct SpareTime {
    seconds: f64,
    frames: u32,
    /// The least mean time of a frame so far.
    quickest: f64,
    /// No more than this is tried.
    most: u32,
}

impl Default for SpareTime {
    fn default() -> Self {
        Self { seconds: 0.0, frames: 0, quickest: SMOOTH_FRAME, most: limits::SAMPLES }
    }
}

impl SpareTime {
    /// Counts a frame, and returns the samples for the next.
    pub fn count(&mut self, seconds: f64, samples: u32) -> u32 {
        self.seconds += seconds;
        self.frames += 1;
        if self.seconds < TRIAL {
            return samples;
        }
        let mean = std::mem::take(&mut self.seconds) / f64::from(std::mem::take(&mut self.frames));
        self.quickest = self.quickest.min(mean);
        if mean <= self.quickest * TOLERANCE {
            return self.most.min(samples + 1);
        }
        if samples > 1 {
            self.most = samples - 1;
        }
        self.most.min(samples)
    }
}

#[test]
fn it_settles_on_the_most_samples_that_keep_up_with_the_display() {
    for (one_sample, expected) in [(0.001, 3), (0.003, 2), (0.008, 1), (0.05, 1)] {
        let mut spare = SpareTime::default();
        let mut samples = 1;
        let mut changes = 0;
        for _ in 0..2000 {
            let next = spare.count((one_sample * f64::from(samples * samples)).max(1.0 / 60.0), samples);
            changes += u32::from(std::mem::replace(&mut samples, next) != next);
        }
        assert!(samples == expected && changes <= 3, "{samples} after {changes} changes, at {one_sample} s");
    }
}
