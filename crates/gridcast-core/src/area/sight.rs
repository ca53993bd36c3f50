use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};
use glam::{DVec2, IVec2, UVec2};

use super::cone::Wedge;
use super::line;
use super::shadowcast::{self, Bounds, Rows, Scratch};
use crate::error::{Result, within};
use crate::grid::bits::{BitPlane, ones};
use crate::grid::{Terrain, check_inside};
use crate::limits;

/// What can be seen from the centre of a cell. It is exact and symmetric: between open cells, A sees
/// B just when B sees A. Walls are seen where they face seen floor.
///
/// ```
/// # use gridcast_core::*;
/// let grid = Grid::from_fn(9, 3, |cell| if cell.x == 4 { Material::WALL } else { Material::OPEN })?;
/// let mut seen = Seen::new();
/// Sight::new([1, 1], 8)?.compute(&grid, &mut seen)?;
/// assert!(seen.contains([4, 1]) && !seen.contains([5, 1]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sight {
    pub(crate) centre: IVec2,
    pub(crate) radius: u32,
    pub(crate) wedge: Wedge,
}

impl Sight {
    /// Sight all round, over the cells with dx² + dy² ≤ radius².
    #[inline]
    pub fn new(centre: impl Into<IVec2>, radius: u32) -> Result<Self> {
        let radius = within("the radius", radius, 0..=limits::RADIUS)?;
        Ok(Self { centre: centre.into(), radius, wedge: Wedge::default() })
    }

    /// Keeps only the centre and the cells within a cone `spread` degrees wide.
    pub fn with_cone(self, direction: impl Into<DVec2>, spread: f64) -> Result<Self> {
        Ok(Self { wedge: Wedge::new(direction.into(), spread)?, ..self })
    }

    /// Whether one cell is seen. It always agrees with [`Self::compute`], at the cost of a line or three.
    pub fn sees(&self, terrain: &(impl Terrain + ?Sized), target: impl Into<IVec2>) -> Result<bool> {
        check_inside(terrain, "the centre", self.centre)?;
        Ok(self.sees_from_inside(terrain, target.into()))
    }

    fn sees_from_inside(&self, terrain: &(impl Terrain + ?Sized), target: IVec2) -> bool {
        terrain.contains(target)
            && (target - self.centre).length_squared() as u32 <= self.radius.pow(2)
            && self.wedge.contains(target - self.centre)
            && line::sees(&|cell| terrain.material(cell).is_opaque(), self.centre, target)
    }

    /// Finds every seen cell. It allocates nothing once `seen` has served this radius.
    pub fn compute(&self, terrain: &(impl Terrain + ?Sized), seen: &mut Seen) -> Result<()> {
        check_inside(terrain, "the centre", self.centre)?;
        let mut scratch = std::mem::take(&mut seen.scratch);
        self.compute_tuned(terrain, seen, &mut scratch);
        seen.scratch = scratch;
        Ok(())
    }

    /// The centre must be inside the map.
    pub(crate) fn compute_tuned(&self, terrain: &(impl Terrain + ?Sized), seen: &mut Seen, scratch: &mut Scratch) {
        seen.reset(self);
        let (centre, radius) = (self.centre, self.radius as i32);
        let (low, high) =
            ((-centre).max(IVec2::splat(-radius)), (terrain.size().as_ivec2() - 1 - centre).min(IVec2::splat(radius)));
        let bounds = Bounds { radius, low, high };
        let (first, last) = match terrain.as_grid() {
            Some(grid) => sweep_plane(&grid.opaque, centre, bounds, &mut seen.window, scratch),
            None => shadowcast::sweep(&CellRows { terrain, centre }, bounds, &mut seen.window, scratch),
        };
        let stride = shadowcast::stride(self.radius);
        seen.used = (first + radius) as usize * stride..(last + radius + 1) as usize * stride;
        if self.wedge != Wedge::default() {
            for index in seen.used.clone() {
                let start = seen.word_start(index) - centre;
                let outside = ones(seen.window[index]).filter(|&bit| !self.wedge.contains(start + IVec2::X * bit));
                seen.window[index] &= !outside.fold(0, |mask, bit| mask | 1 << bit);
            }
        }
    }

    /// The reference: a line to every cell.
    pub(crate) fn compute_plainly(&self, terrain: &impl Terrain, seen: &mut Seen) {
        seen.reset(self);
        for index in 0..seen.window.len() {
            let start = seen.word_start(index);
            let bits = (0..64).filter(|&bit| self.sees_from_inside(terrain, start + IVec2::X * bit));
            seen.window[index] = bits.fold(0, |word, bit| word | 1 << bit);
        }
        seen.used = 0..seen.window.len();
    }

    /// The viewer's cell.
    pub fn centre(&self) -> IVec2 {
        self.centre
    }

    /// How far it reaches, in cells.
    pub fn radius(&self) -> u32 {
        self.radius
    }

    /// For backends: its cone.
    pub fn wedge(&self) -> Wedge {
        self.wedge
    }
}

pub(crate) fn sweep_plane(
    plane: &BitPlane,
    centre: IVec2,
    bounds: Bounds,
    window: &mut [u64],
    scratch: &mut Scratch,
) -> (i32, i32) {
    // Newer processors count and shift bits in one instruction.
    let rows = PlaneRows { plane, centre };
    let level = scratch.level.unwrap_or_else(crate::simd::level);
    fearless_simd::dispatch!(level, _simd => shadowcast::sweep(&rows, bounds, window, scratch))
}

struct PlaneRows<'a> {
    plane: &'a BitPlane,
    centre: IVec2,
}

impl Rows for PlaneRows<'_> {
    #[inline(always)]
    fn run(&self, start: IVec2, _count: i32) -> u64 {
        self.plane.run(self.centre + start)
    }
}

struct CellRows<'a, T: ?Sized> {
    terrain: &'a T,
    centre: IVec2,
}

impl<T: Terrain + ?Sized> Rows for CellRows<'_, T> {
    #[inline(always)]
    fn run(&self, start: IVec2, count: i32) -> u64 {
        let opaque = |bit: i32| self.terrain.material(self.centre + start + IVec2::X * bit).is_opaque();
        (0..count).fold(0, |word, bit| word | u64::from(opaque(bit)) << bit)
    }
}

/// The cells that one [`Sight`] saw. Keep it and pass it again, and its memory is reused.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    corner: IVec2,
    radius: u32,
    window: Vec<u64>,
    /// The words outside this range are zero.
    used: std::ops::Range<usize>,
    scratch: Scratch,
}

impl Seen {
    /// An empty result.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn reset(&mut self, sight: &Sight) {
        self.window[std::mem::take(&mut self.used)].fill(0);
        self.window.resize(shadowcast::window_words(sight.radius) / 2, 0);
        (self.corner, self.radius) = (sight.centre - sight.radius as i32, sight.radius);
    }

    /// Takes a window as the GPU wrote it.
    pub fn load(&mut self, sight: &Sight, words: &[u32]) {
        self.reset(sight);
        bytemuck::cast_slice_mut(&mut self.window).copy_from_slice(words);
        self.used = 0..self.window.len();
    }

    /// The cell of a word's lowest bit.
    fn word_start(&self, index: usize) -> IVec2 {
        let stride = shadowcast::stride(self.radius);
        self.corner + IVec2::new((index % stride) as i32 * 64, (index / stride) as i32)
    }

    /// The words that may hold cells, each with the cell of its lowest bit.
    #[inline]
    fn words(&self) -> impl Iterator<Item = (IVec2, u64)> {
        let first = self.word_start(self.used.start);
        let rows = self.window[self.used.clone()].chunks_exact(shadowcast::stride(self.radius));
        rows.zip(first.y..).flat_map(move |(row, y)| {
            row.iter().zip(0..).map(move |(&word, x)| (IVec2::new(first.x + x * 64, y), word))
        })
    }

    /// Whether a cell was seen.
    pub fn contains(&self, cell: impl Into<IVec2>) -> bool {
        let place = cell.into().wrapping_sub(self.corner).as_uvec2();
        let word = || self.window.get(place.y as usize * shadowcast::stride(self.radius) + place.x as usize / 64);
        place.max_element() <= 2 * self.radius && word().is_some_and(|word| word >> (place.x % 64) & 1 != 0)
    }

    /// How many cells were seen.
    pub fn count(&self) -> usize {
        self.window[self.used.clone()].iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The seen cells as runs along rows, each a first cell and a length, in the order of
    /// [`Self::iter`]. One run may begin where another ends.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = (IVec2, usize)> {
        self.words().flat_map(|(start, mut word)| {
            std::iter::from_fn(move || {
                let skipped = (word != 0).then(|| word.trailing_zeros())?;
                let length = (word >> skipped).trailing_ones() as usize;
                word &= word.wrapping_add(1 << skipped);
                Some((start + IVec2::X * skipped as i32, length))
            })
        })
    }

    /// Writes `value` to each seen cell of a map that has a byte a cell, row after row, and is `width`
    /// cells wide. Cells beyond that map are left out. This is the fast way to copy them out.
    pub fn mark(&self, cells: &mut [u8], width: u32, value: u8) {
        let stride = shadowcast::stride(self.radius);
        let first = self.word_start(self.used.start);
        let words = &self.window[self.used.clone()];
        fearless_simd::dispatch!(crate::simd::level(), simd => {
            for column in 0..stride.min(words.len()) {
                let left = first.x + column as i32 * 64;
                let within_width = !u64::MAX.unbounded_shl((i64::from(width) - i64::from(left)).clamp(0, 64) as u32);
                // No cell west of the map is seen, so those bits are clear.
                let skipped = (-left).clamp(0, 63);
                for (word, y) in words[column..].iter().step_by(stride).zip(first.y..) {
                    let bits = (word & within_width) >> skipped;
                    if bits != 0 {
                        let start = (y as usize).saturating_mul(width as usize).saturating_add((left + skipped) as usize);
                        mark_bits(simd, cells.get_mut(start..).unwrap_or_default(), bits, value);
                    }
                }
            }
        })
    }

    /// The seen cells, each once, sorted by y and then x.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = IVec2> {
        self.words().flat_map(|(start, word)| ones(word).map(move |bit| IVec2::new(start.x + bit, start.y)))
    }
}

#[inline(always)]
fn mark_bits<S: Simd>(simd: S, cells: &mut [u8], bits: u64, value: u8) {
    let Some(cells) = cells.first_chunk_mut::<64>() else {
        let inside = cells.len();
        return ones(bits).map(|bit| bit as usize).filter(|&bit| bit < inside).for_each(|bit| cells[bit] = value);
    };
    for (cells, bits) in cells.as_chunks_mut().0.iter_mut().zip([bits & u64::from(u32::MAX), bits >> 32]) {
        if bits != 0 {
            let mask = mask8x32::from_bitmask(simd, bits);
            mask.select(u8x32::splat(simd, value), u8x32::load_array_ref(simd, cells)).store_array(cells);
        }
    }
}

impl PartialEq for Seen {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Seen {}

/// A set of a map's cells, for fog of war: the union of what many viewers see, or have ever seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explored {
    size: UVec2,
    cells: BitPlane,
}

impl Explored {
    /// An empty set for a map.
    pub fn new(terrain: &(impl Terrain + ?Sized)) -> Self {
        let size = terrain.size().min(UVec2::splat(limits::MAP_SIDE));
        Self { size, cells: BitPlane::new(size) }
    }

    fn covers(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size).all()
    }

    /// Adds what one viewer saw, leaving out any cells beyond this set's map.
    pub fn add(&mut self, seen: &Seen) {
        for (start, word) in seen.words().filter(|&(_, word)| word != 0) {
            let first = start + IVec2::X * word.trailing_zeros() as i32;
            if self.covers(first) {
                let beyond = u64::MAX.unbounded_shl(self.size.x - first.x as u32);
                self.cells.add_run(first, word >> word.trailing_zeros() & !beyond);
            }
        }
    }

    /// Whether a cell is in the set.
    pub fn contains(&self, cell: impl Into<IVec2>) -> bool {
        let cell = cell.into();
        self.covers(cell) && self.cells.run(cell) & 1 != 0
    }

    /// How many cells are in the set.
    pub fn count(&self) -> usize {
        self.cells.count()
    }

    /// Empties the set.
    pub fn clear(&mut self) {
        self.cells.reset(self.size);
    }
}
