//! Fits an animation whose frames each have a duration to a sprite, whose frames all have the same.

use gridcast_core::limits;

use super::model::Frame;

const MOST_FRAMES_PER_SECOND: f64 = 240.0;
/// Repeated frames take a world's texels, so one animation may grow only to this many.
const MOST_REPEATED_TEXELS: u64 = 1 << 18;

/// The frames a second of `count` frames that take as long as `frames` do.
pub fn rate(frames: &[Frame], count: usize) -> f64 {
    let milliseconds: f64 = frames.iter().map(|frame| f64::from(frame.duration)).sum();
    (1000.0 * count as f64 / milliseconds).min(MOST_FRAMES_PER_SECOND)
}

/// The tiles to show at an even rate, each repeated for as long as it lasts. `None` if they would be too many.
pub fn evened(frames: &[Frame], [width, height]: [u32; 2]) -> Option<Vec<u32>> {
    if frames.iter().all(|frame| frame.duration == frames[0].duration) {
        return Some(frames.iter().map(|frame| frame.tileid).collect());
    }
    let tick = frames.iter().map(|frame| frame.duration).fold(0, greatest_common_divisor);
    let count: u64 = frames.iter().map(|frame| u64::from(frame.duration / tick)).sum();
    let strip_width = count.saturating_mul(width.into());
    let is_possible = frames.iter().all(|frame| frame.duration > 0)
        && 1000.0 / f64::from(tick) <= MOST_FRAMES_PER_SECOND
        && strip_width <= limits::TEXTURE_SIDE.into()
        && strip_width * u64::from(height) <= MOST_REPEATED_TEXELS;
    let repeated = |frame: &Frame| std::iter::repeat_n(frame.tileid, (frame.duration / tick) as usize);
    is_possible.then(|| frames.iter().flat_map(repeated).collect())
}

fn greatest_common_divisor(first: u32, second: u32) -> u32 {
    if second == 0 { first } else { greatest_common_divisor(second, first % second) }
}
