//! Tuned sight: the result of `line::sees` for a whole disc, a row of bits at a time.
//!
//! Each half of the disc is swept away from the centre's row. A *gap* is an open interval of slopes
//! (x over y) along which nothing has been met. A row's open runs cut the gaps into narrower ones,
//! and a cell is seen if its slope lies in a gap that enters its run, or at the end of one.

use glam::IVec2;

use crate::limits;

const MOST: usize = limits::RADIUS as usize;
/// Slopes are Q40, off by under 2¹¹. Two that differ, differ by over 2²⁰, so comparing with this
/// slack is exact.
const SLACK: i64 = 1 << 15;
/// The slack once a slope has been multiplied by a row's number.
const ROW_SLACK: i64 = 1 << 25;
const HALF: i64 = 1 << 39;

/// `2⁴⁰ / (2n + 1)`: one over twice the distance to the far side of row n.
static PER_EDGE: [i64; MOST + 1] = {
    let mut table = [0; MOST + 1];
    let mut row = 0;
    while row <= MOST {
        table[row] = (1 << 40) / (2 * row as i64 + 1);
        row += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, Default)]
struct Gap {
    low: i64,
    high: i64,
}

/// Memory that a sweep reuses.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    gaps: [Vec<Gap>; 2],
}

/// The words in one row of a window of this radius.
#[inline(always)]
pub fn stride(radius: u32) -> usize {
    (radius as usize * 2 + 1).div_ceil(64)
}

/// Opaque cells by their offset from the centre.
pub trait Rows {
    /// At least `count` cells (1 to 64) from `start` eastward; the bits after them may be anything.
    fn run(&self, start: IVec2, count: i32) -> u64;
}

/// The part of the disc to sweep: `low` and `high` are the least and greatest offsets in the map.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub radius: i32,
    pub low: IVec2,
    pub high: IVec2,
}

/// Sets the seen cells in a cleared window, whose bit `x + radius` of row `y + radius` is the cell at
/// offset x, y. Returns the first and last offset in y that it touched.
#[inline(always)]
pub fn sweep(rows: &impl Rows, bounds: Bounds, window: &mut [u64], scratch: &mut Scratch) -> (i32, i32) {
    let stride = stride(bounds.radius as u32);
    if stride == 1 {
        Sweep::<_, true> { rows, bounds, stride }.run(window, scratch)
    } else {
        Sweep::<_, false> { rows, bounds, stride }.run(window, scratch)
    }
}

/// `SMALL` says that a row of the window is one word.
struct Sweep<'a, R, const SMALL: bool> {
    rows: &'a R,
    bounds: Bounds,
    stride: usize,
}

/// Bits `first` to `last` of a word.
#[inline(always)]
fn between(first: i32, last: i32) -> u64 {
    (u64::MAX << (first & 63)) & (u64::MAX >> (63 - (last & 63)))
}

impl<R: Rows, const SMALL: bool> Sweep<'_, R, SMALL> {
    #[inline(always)]
    fn run(&self, window: &mut [u64], scratch: &mut Scratch) -> (i32, i32) {
        let Bounds { radius, low, high } = self.bounds;
        let middle = self.row(0);
        if self.rows.run(IVec2::ZERO, 1) & 1 != 0 {
            self.mark(window, middle, 0, 0);
            return (0, 0);
        }
        let (mut first, mut last) = (0, 0);
        while last < high.x {
            let count = (high.x - last).min(64);
            let open = (self.rows.run(IVec2::new(last + 1, 0), count).trailing_zeros() as i32).min(count);
            last += open;
            if open < 64 {
                break;
            }
        }
        while first > low.x {
            let count = (first - low.x).min(64);
            let open = ((self.rows.run(IVec2::new(first - count, 0), count) << (64 - count)).leading_zeros() as i32)
                .min(count);
            first -= open;
            if open < 64 {
                break;
            }
        }
        self.mark(window, middle, first, last);
        let gap = Gap { low: i64::from(2 * first - 1) << 40, high: i64::from(2 * last + 1) << 40 };
        // Gaps are disjoint and each is crossed by the centre line of some cell's edge.
        let room = 4 * radius as usize + 4;
        for gaps in &mut scratch.gaps {
            if gaps.len() < room {
                gaps.resize(room, Gap::default());
            }
        }
        let north = self.half(window, scratch, gap, -1, -low.y);
        let south = self.half(window, scratch, gap, 1, high.y);
        self.mark(window, middle, (first - 1).max(low.x), (last + 1).min(high.x));
        (-north, south)
    }

    #[inline(always)]
    fn row(&self, y: i32) -> usize {
        (y + self.bounds.radius) as usize * if SMALL { 1 } else { self.stride }
    }

    /// Sets the cells from `first` to `last`, if there are any.
    #[inline(always)]
    fn mark(&self, window: &mut [u64], row: usize, first: i32, last: i32) {
        let (first, last) = (first + self.bounds.radius, last + self.bounds.radius);
        if SMALL {
            window[row] |= between(first, last) * u64::from(first <= last);
        } else if first >> 6 >= last >> 6 {
            window[row + (last.max(0) >> 6) as usize] |= between(first, last) * u64::from(first <= last);
        } else {
            let words = &mut window[row + (first >> 6) as usize..=row + (last >> 6) as usize];
            words[0] |= between(first, 63);
            let end = words.len() - 1;
            words[1..end].fill(u64::MAX);
            words[end] |= between(0, last);
        }
    }

    /// Sweeps one half, and returns how many of its rows it touched.
    #[inline(always)]
    fn half(&self, window: &mut [u64], scratch: &mut Scratch, gap: Gap, side: i32, depth: i32) -> i32 {
        let Bounds { radius, low, high } = self.bounds;
        let [mut gaps, mut next] = scratch.gaps.each_mut().map(|gaps| &mut gaps[..]);
        gaps[0] = gap;
        let (mut count, mut reach) = (1, radius);
        let (mut before, mut open) = ([0; WORDS], [0; WORDS]);
        let words = if SMALL { 1 } else { self.stride };
        before[..words].copy_from_slice(&window[self.row(0)..][..words]);
        for distance in 1..=depth {
            while reach * reach + distance * distance > radius * radius {
                reach -= 1;
            }
            let (y, row) = (distance * side, self.row(distance * side));
            let limits = ((-reach).max(low.x), reach.min(high.x));
            let mut kept = 0;
            for &gap in &gaps[..count] {
                kept = self.cross(window, gap, y, limits, next, kept);
            }
            open[..words].copy_from_slice(&window[row..][..words]);
            self.mark_walls(&mut window[row..][..words], &before[..words], &open[..words], y, limits);
            if count == 0 {
                return distance;
            }
            before[..words].copy_from_slice(&open[..words]);
            std::mem::swap(&mut gaps, &mut next);
            count = kept;
        }
        depth
    }

    /// Takes a gap across row `y`: marks the open cells that it sees and adds what is left of it to `next`.
    #[inline(always)]
    fn cross(
        &self,
        window: &mut [u64],
        gap: Gap,
        y: i32,
        limits: (i32, i32),
        next: &mut [Gap],
        mut kept: usize,
    ) -> usize {
        let (distance, row) = (i64::from(y.abs()), self.row(y));
        let (at_low, at_high) = (gap.low * distance, gap.high * distance);
        // The cells that the gap touches anywhere within the row's thickness.
        let mut x = (((at_low - (gap.low.abs() >> 1) + HALF) >> 40) as i32).max(limits.0);
        let end = (((at_high + (gap.high.abs() >> 1) + HALF) >> 40) as i32).min(limits.1);
        let (first_seen, last_seen) = (((at_low - ROW_SLACK) >> 40) as i32 + 1, ((at_high + ROW_SLACK) >> 40) as i32);
        let (per_near, per_far) = (PER_EDGE[distance as usize - 1], PER_EDGE[distance as usize]);
        let mut first = x;
        while x <= end {
            let count = if SMALL { end + 1 - x } else { (end + 1 - x).min(63) };
            let is_last = SMALL || x + count > end;
            // The end of the gap closes the last run as a wall would.
            let mut walls = self.rows.run(IVec2::new(x, y), count) & ((1 << count) - 1) | u64::from(is_last) << count;
            while walls != 0 {
                let skipped = walls.trailing_zeros();
                let last = x + skipped as i32 - 1;
                let thickness = (walls >> skipped).trailing_ones();
                let (west, east) = (i64::from(2 * first - 1), i64::from(2 * last + 1));
                let entering = Gap { low: gap.low.max(west * per_near), high: gap.high.min(east * per_near) };
                if entering.high - entering.low > SLACK {
                    // A line to a cell of the run may come in through the row's near side before the run begins.
                    let from = ((west * per_near * distance - ROW_SLACK) >> 40) as i32 + 1;
                    let to = ((east * per_near * distance + ROW_SLACK) >> 40) as i32;
                    self.mark(window, row, first.max(first_seen).max(from), last.min(last_seen).min(to));
                    let leaving =
                        Gap { low: entering.low.max(west * per_far), high: entering.high.min(east * per_far) };
                    next[kept] = leaving;
                    kept += usize::from(leaving.high - leaving.low > SLACK);
                }
                first = last + 1 + thickness as i32;
                walls &= walls.wrapping_add(1 << skipped);
            }
            x += count;
        }
        kept
    }

    /// Adds the opaque cells of a row that have a seen, open cell one step toward the centre.
    #[inline(always)]
    fn mark_walls(&self, row: &mut [u64], before: &[u64], open: &[u64], y: i32, limits: (i32, i32)) {
        let radius = self.bounds.radius;
        let source = |word: usize| before.get(word).map_or(0, |before| before | open[word]);
        for word in 0..row.len() {
            let start = word as i32 * 64 - radius;
            // The bits of this word at or east of an offset.
            let from = |x: i32| u64::MAX.unbounded_shl((x - start).max(0) as u32);
            let eastward = source(word) << 1 | source(word.wrapping_sub(1)) >> 63;
            let westward = source(word) >> 1 | source(word + 1) << 63;
            let behind = (before[word] | eastward & from(1) | westward & !from(0))
                & from(limits.0)
                & !from(limits.1 + 1)
                & !open[word];
            if SMALL && limits.0 <= limits.1 {
                row[word] |=
                    behind & self.rows.run(IVec2::new(limits.0, y), limits.1 + 1 - limits.0) << (limits.0 - start);
            } else if behind != 0 {
                let skipped = behind.trailing_zeros() as i32;
                let count = 64 - behind.leading_zeros() as i32 - skipped;
                row[word] |= behind & self.rows.run(IVec2::new(start + skipped, y), count) << skipped;
            }
        }
    }
}

const WORDS: usize = (2 * MOST + 1).div_ceil(64);
