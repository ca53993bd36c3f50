//! Tuned sight: the result of `line::sees` for a whole disc, a row of bits at a time.
//!
//! Each half of the disc is swept away from the centre's row. A *gap* is an open interval of slopes
//! (x over y) along which nothing has been met. A row's open runs cut the gaps into narrower ones,
//! and a cell is seen if its slope lies in a gap that enters its run, or at the end of one.

use glam::IVec2;

use crate::limits;

const MOST: usize = limits::RADIUS as usize;
/// Words in the widest window's row.
const WORDS: usize = (2 * MOST + 1).div_ceil(64);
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

impl Gap {
    #[inline(always)]
    fn is_open(self) -> bool {
        self.high - self.low > SLACK
    }
}

/// What the centre's own row leaves to each half: a gap, and the first and last open cell seen.
#[derive(Clone, Copy)]
struct Start {
    gap: Gap,
    cells: (i32, i32),
}

/// A row of the disc: its offset, its first word in the window, and its first and last cell.
#[derive(Clone, Copy)]
struct Line {
    y: i32,
    row: usize,
    west: i32,
    east: i32,
    /// For a small disc, the whole row's opaque cells and its seen open ones.
    walls: u64,
    open: u64,
}

impl Line {
    /// The first and last cell that a gap touches anywhere within the row's thickness.
    #[inline(always)]
    fn ends(self, gap: Gap) -> (i32, i32) {
        let distance = i64::from(self.y.abs());
        let first = (gap.low * distance - (gap.low.abs() >> 1) + HALF) >> 40;
        let last = (gap.high * distance + (gap.high.abs() >> 1) + HALF) >> 40;
        ((first as i32).max(self.west), (last as i32).min(self.east))
    }

    /// The first and last cell whose centre lies in a gap or at its ends.
    #[inline(always)]
    fn centres(self, gap: Gap) -> (i32, i32) {
        let distance = i64::from(self.y.abs());
        (((gap.low * distance - ROW_SLACK) >> 40) as i32 + 1, ((gap.high * distance + ROW_SLACK) >> 40) as i32)
    }
}

/// Memory that a sweep reuses.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// An engine's instruction set; without one, the best.
    pub(crate) level: Option<fearless_simd::Level>,
    gaps: [Vec<Gap>; 2],
}

/// The words in one row of a window of this radius.
#[inline(always)]
pub fn stride(radius: u32) -> usize {
    (radius as usize * 2 + 1).div_ceil(64)
}

/// The 32-bit words in a whole window.
#[inline]
pub fn window_words(radius: u32) -> usize {
    stride(radius) * 2 * (2 * radius as usize + 1)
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
    if bounds.radius <= 32 {
        Sweep::<_, true> { rows, bounds, stride }.run(window, scratch)
    } else {
        Sweep::<_, false> { rows, bounds, stride }.run(window, scratch)
    }
}

/// `SMALL` says that every row but the centre's fits in its first word.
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
            self.mark_any(window, middle, 0, 0);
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
        self.mark_any(window, middle, first, last);
        let gap = Gap { low: i64::from(2 * first - 1) << 40, high: i64::from(2 * last + 1) << 40 };
        // Gaps are parted by the shadows of whole cells, so there are never more than this.
        let room = 4 * radius as usize + 4;
        for gaps in &mut scratch.gaps {
            if gaps.len() < room {
                gaps.resize(room, Gap::default());
            }
        }
        let north = self.half(window, scratch, Start { gap, cells: (first, last) }, -1, -low.y);
        let south = self.half(window, scratch, Start { gap, cells: (first, last) }, 1, high.y);
        self.mark_any(window, middle, (first - 1).max(low.x), (last + 1).min(high.x));
        (-north, south)
    }

    #[inline(always)]
    fn row(&self, y: i32) -> usize {
        (y + self.bounds.radius) as usize * self.stride
    }

    /// Sets the cells from `first` to `last`, if there are any.
    #[inline(always)]
    fn mark_any(&self, window: &mut [u64], row: usize, first: i32, last: i32) {
        let (first, last) = (first + self.bounds.radius, last + self.bounds.radius);
        if first >> 6 >= last >> 6 {
            window[row + (last.clamp(0, 2 * self.bounds.radius) >> 6) as usize] |=
                between(first, last) * u64::from(first <= last);
        } else {
            let words = &mut window[row + (first >> 6) as usize..=row + (last >> 6) as usize];
            words[0] |= between(first, 63);
            let end = words.len() - 1;
            words[1..end].fill(u64::MAX);
            words[end] |= between(0, last);
        }
    }

    #[inline(always)]
    fn mark(&self, window: &mut [u64], line: &mut Line, first: i32, last: i32) {
        if SMALL {
            line.open |= between(first + self.bounds.radius, last + self.bounds.radius) * u64::from(first <= last);
        } else {
            self.mark_any(window, line.row, first, last);
        }
    }

    /// Sweeps one half, and returns how many of its rows it touched.
    #[inline(always)]
    fn half(&self, window: &mut [u64], scratch: &mut Scratch, start: Start, side: i32, depth: i32) -> i32 {
        let Bounds { radius, low, high } = self.bounds;
        let [mut gaps, mut next] = scratch.gaps.each_mut().map(|gaps| &mut gaps[..]);
        gaps[0] = start.gap;
        let mut count = 1;
        // The open cells seen in the row before, with a spare word at the end, and offsets that enclose them.
        let (mut before, mut used) = ([0; WORDS + 1], start.cells);
        self.mark_any(&mut before, 0, used.0, used.1);
        for distance in 1..=depth {
            // A float's root is exact enough at these sizes, and needs no branch.
            let reach = ((radius * radius - distance * distance) as f32).sqrt() as i32;
            let (y, row) = (distance * side, self.row(distance * side));
            let (west, east) = ((-reach).max(low.x), reach.min(high.x));
            let mut line = Line { y, row, west, east, walls: 0, open: 0 };
            if SMALL {
                line.walls =
                    self.rows.run(IVec2::new(west, y), east + 1 - west) << (west + radius) & between(0, east + radius);
            }
            let mut kept = 0;
            for &gap in &gaps[..count] {
                kept = self.cross(window, gap, &mut line, next, kept);
            }
            if SMALL {
                let (source, east_half) = (before[0] | line.open, u64::MAX << radius);
                window[row] =
                    line.open | line.walls & (before[0] | (source & east_half) << 1 | source >> 1 & !east_half);
                before[0] = line.open;
            } else {
                let touched =
                    if count == 0 { (radius, -radius) } else { (line.ends(gaps[0]).0, line.ends(gaps[count - 1]).1) };
                self.mark_walls(window, &mut before, line, (used.0.min(touched.0) - 1, used.1.max(touched.1) + 1));
                used = touched;
            }
            if count == 0 {
                return distance;
            }
            std::mem::swap(&mut gaps, &mut next);
            count = kept;
        }
        depth
    }

    /// Takes a gap across a row: marks the open cells that it sees and adds what is left of it to `next`.
    #[inline(always)]
    fn cross(&self, window: &mut [u64], gap: Gap, line: &mut Line, next: &mut [Gap], mut kept: usize) -> usize {
        let ((start, end), distance) = (line.ends(gap), line.y.unsigned_abs() as usize);
        let (mut x, mut first) = (start, start);
        while x <= end {
            let count = if SMALL { end + 1 - x } else { (end + 1 - x).min(63) };
            let is_last = SMALL || x + count > end;
            let run = if SMALL {
                line.walls >> (x + self.bounds.radius)
            } else {
                self.rows.run(IVec2::new(x, line.y), count)
            };
            let mut walls = run & ((1 << count) - 1);
            if walls == 0 && is_last && first == start {
                let (from, to) = line.centres(gap);
                self.mark(window, line, from.max(first), to.min(end));
                next[kept] = gap;
                return kept + 1;
            }
            // The end of the gap closes the last run as a wall would.
            walls |= u64::from(is_last) << count;
            if first == x && walls & 1 != 0 {
                // No run comes before a wall that the gap begins in.
                first += walls.trailing_ones() as i32;
                walls &= walls.wrapping_add(1);
            }
            let (per_near, per_far) = (PER_EDGE[distance - 1], PER_EDGE[distance]);
            while walls != 0 {
                let skipped = walls.trailing_zeros();
                let last = x + skipped as i32 - 1;
                let (west, east) = (i64::from(2 * first - 1), i64::from(2 * last + 1));
                // A line must come into the run through the row's near side, and leave by its far side.
                let entering = Gap { low: gap.low.max(west * per_near), high: gap.high.min(east * per_near) };
                let leaving = Gap { low: entering.low.max(west * per_far), high: entering.high.min(east * per_far) };
                let (from, to) = line.centres(entering);
                self.mark(
                    window,
                    line,
                    from.max(first),
                    if entering.is_open() { to.min(last) } else { -self.bounds.radius - 1 },
                );
                next[kept] = leaving;
                kept += usize::from(leaving.is_open());
                first = last + 1 + (walls >> skipped).trailing_ones() as i32;
                walls &= walls.wrapping_add(1 << skipped);
            }
            if is_last {
                break;
            }
            x += count;
        }
        kept
    }

    /// Adds the opaque cells of a row, between two offsets, that have a seen, open cell one step
    /// toward the centre. Leaves the row's open cells in `before`.
    #[inline(always)]
    fn mark_walls(&self, window: &mut [u64], before: &mut [u64; WORDS + 1], line: Line, (west, east): (i32, i32)) {
        let radius = self.bounds.radius;
        let word_of = |x: i32| (x.clamp(-radius, radius) + radius) as usize >> 6;
        let (last, mut carried) = (word_of(east), 0);
        for word in word_of(west)..last + 1 {
            let (start, open) = (word as i32 * 64 - radius, window[line.row + word]);
            let source = before[word] | open;
            let following = if word == last { 0 } else { before[word + 1] | window[line.row + word + 1] };
            // The bits of this word at or east of an offset.
            let from = |x: i32| u64::MAX.unbounded_shl((x - start).max(0) as u32);
            let behind = before[word] | (source << 1 | carried) & from(1) | (source >> 1 | following << 63) & !from(0);
            let (first, end) = (line.west.max(west).max(start), line.east.min(east).min(start + 63) + 1);
            if first < end {
                let walls = self.rows.run(IVec2::new(first, line.y), end - first) << (first - start);
                window[line.row + word] = open | behind & walls & !from(end);
            }
            (before[word], carried) = (open, source >> 63);
        }
    }
}
