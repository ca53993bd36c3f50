//! The map as queries see it: a material in every cell, and nothing about looks.

pub mod bits;
mod clearance;
pub mod hints;
pub mod material;
mod palette;

use glam::{IVec2, UVec2};

use crate::error::{Error, Result, within};
use crate::limits;
use crate::tracked::{Runs, Tracked};
use bits::BitPlane;
use clearance::Clearance;
pub use material::Material;
use material::{Matter, PARTIAL, PIECES_SHIFT, STOPS_MOVEMENT, STOPS_SIGHT};
use palette::Palette;

/// Anything that single queries can read. Implement it for a cell array of your own, and they read
/// that array in place. Batches take a [`Grid`], which is also faster for sight.
pub trait Terrain {
    /// Width and height in cells, each at most [`limits::MAP_SIDE`].
    fn size(&self) -> UVec2;

    /// What fills a cell. Queries ask only about cells inside the map.
    fn material(&self, cell: IVec2) -> Material;

    /// Whether a cell lies inside the map.
    #[inline]
    fn contains(&self, cell: IVec2) -> bool {
        let size = self.size();
        (cell.x as u32) < size.x && (cell.y as u32) < size.y
    }

    /// The grid that holds these cells, if there is one, which lets queries use its bit maps.
    #[inline]
    fn as_grid(&self) -> Option<&Grid> {
        None
    }
}

/// A map's size, if it is within the limit.
#[inline]
pub fn check_size(width: u64, height: u64) -> Result<UVec2> {
    let most = u64::from(limits::MAP_SIDE);
    let width = within("the map's width", width, 1..=most)?;
    Ok(UVec2::new(width as u32, within("the map's height", height, 1..=most)? as u32))
}

/// Refuses a cell that is outside the map. `what` names it.
#[inline]
pub fn check_inside(terrain: &(impl Terrain + ?Sized), what: &str, cell: IVec2) -> Result<()> {
    let size = terrain.size();
    check_size(size.x.into(), size.y.into())?;
    if terrain.contains(cell) {
        return Ok(());
    }
    let message = format!("{what} {},{} is outside the {}x{} map", cell.x, cell.y, size.x, size.y);
    Err(Error::OutsideMap { cell, message })
}

/// A map of materials that every backend can read. It records its edits, so a GPU is sent only the
/// cells that changed.
///
/// ```
/// # use gridcast_core::*;
/// let mut grid = Grid::new(9, 3)?;
/// grid.set([4, 1], Material::GLASS)?;
/// assert!(grid.material([4, 1].into()).is_solid());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    size: UVec2,
    /// Indices into `matters`, row by row, padded to a whole number of 32-bit words.
    pub(crate) cells: Tracked<u16>,
    pub(crate) matters: Tracked<Matter>,
    /// Those of the matters that have several.
    pub(crate) pieces: Runs<Matter>,
    /// How many cells have each material. All that lies outside the map counts as one more of the first.
    pub(crate) uses: Vec<u32>,
    pub(crate) hints: Vec<u8>,
    pub(crate) opaque: BitPlane,
    /// Made by the first [`Self::set`]. A world numbers its materials itself.
    palette: Option<Palette>,
    clearance: Clearance,
}

impl Grid {
    /// An open map.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let size = check_size(width.into(), height.into())?;
        Ok(Self {
            size,
            cells: Tracked::new(vec![0; (size.element_product() as usize).next_multiple_of(2)]),
            matters: Tracked::new(vec![Material::OPEN.0]),
            pieces: Runs::default(),
            uses: vec![size.element_product() + 1],
            hints: vec![0; size.element_product() as usize],
            opaque: BitPlane::new(size),
            palette: None,
            clearance: Clearance::default(),
        })
    }

    /// A map whose cells `material` chooses, row by row.
    pub fn from_fn(width: u32, height: u32, mut material: impl FnMut(IVec2) -> Material) -> Result<Self> {
        let mut grid = Self::new(width, height)?;
        let mut last = (Material::OPEN, 0);
        for cell in all_cells(grid.size) {
            let material = material(cell).alone();
            if material != last.0 {
                last = (material, grid.number(material)?);
            }
            if last.1 != 0 {
                grid.load(cell, last.1);
            }
        }
        grid.palette = None;
        Ok(grid)
    }

    /// Changes one cell.
    pub fn set(&mut self, cell: impl Into<IVec2>, material: Material) -> Result<()> {
        let cell = cell.into();
        let material = material.alone();
        check_inside(self, "cell", cell)?;
        if material != self.material(cell) {
            let before = self.index(cell);
            if self.uses[usize::from(before)] == 1 {
                let old = self.material(cell);
                self.palette().release(before, old);
            }
            let index = self.number(material)?;
            self.put(cell, index);
        }
        Ok(())
    }

    fn palette(&mut self) -> &mut Palette {
        self.palette.get_or_insert_with(|| Palette::new(&self.matters, &self.uses))
    }

    fn number(&mut self, material: Material) -> Result<u16> {
        let count = self.matters.len();
        let (index, is_new) = self.palette().take(material, count)?;
        if is_new {
            self.define(index, material, &[]);
        }
        Ok(index)
    }

    /// Adds or replaces a material. Cells that already use it must be put again or refreshed.
    pub(crate) fn define(&mut self, index: u16, material: Material, pieces: &[Material]) {
        let old = self.matters.get(usize::from(index)).map_or(0..0, Matter::pieces);
        let first = self.pieces.replace(old, &Vec::from_iter(pieces.iter().map(|piece| piece.0)));
        self.matters.put(index.into(), Matter { pieces: first << PIECES_SHIFT | pieces.len() as u32, ..material.0 });
        self.uses.resize(self.matters.len(), 0);
    }

    #[inline]
    fn count(&mut self, cell: IVec2, index: u16) {
        let before = self.cells[self.offset(cell)];
        self.uses[usize::from(before)] -= 1;
        self.uses[usize::from(index)] += 1;
    }

    #[inline(always)]
    pub(crate) fn offset(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }

    /// The material index of a cell; zero outside the map.
    #[inline(always)]
    pub(crate) fn index(&self, cell: IVec2) -> u16 {
        if self.contains(cell) { self.cells[self.offset(cell)] } else { 0 }
    }

    pub(crate) fn put(&mut self, cell: IVec2, index: u16) {
        self.count(cell, index);
        self.cells.put(self.offset(cell), index);
        let matter = self.matters[usize::from(index)];
        self.summarise(cell, matter);
        self.clearance.update(self.size, cell, stops_rays(&matter));
    }

    /// [`Self::put`] for filling a whole map, without the cost of a record of each cell.
    #[inline]
    pub(crate) fn load(&mut self, cell: IVec2, index: u16) {
        let offset = self.offset(cell);
        self.count(cell, index);
        self.cells.edit_all()[offset] = index;
        self.summarise(cell, self.matters[usize::from(index)]);
        self.clearance = Clearance::default();
    }

    #[inline]
    fn summarise(&mut self, cell: IVec2, matter: Matter) {
        self.opaque.set(cell, Material(matter).is_opaque());
        hints::update(&mut self.hints, self.size, cell, &matter);
    }

    /// Brings every cell up to date with a redefined material.
    pub(crate) fn refresh(&mut self) {
        for cell in all_cells(self.size) {
            self.load(cell, self.index(cell));
        }
    }

    /// The leap table, if it exists or is worth making once this many more rays have been cast.
    pub(crate) fn clearance(&self, rays: usize) -> Option<&Tracked<u8>> {
        let area = self.size.element_product() as usize;
        let blocked = self.cells[..area].iter().map(|&index| stops_rays(&self.matters[usize::from(index)]));
        self.clearance.get(rays, self.size, blocked)
    }

    /// [`Self::clearance`], and what it tells of the rays that it stops.
    pub(crate) fn leaps(&self, rays: usize) -> Option<Leaps<'_>> {
        let clearance = self.clearance(rays)?;
        let is_plain = |(matter, &uses): (&Matter, &u32)| {
            uses == 0 || !stops_rays(matter) || matter.flags & (STOPS_ALL | PARTIAL) == STOPS_ALL
        };
        let is_worth_asking = self.matters.len() <= rays && !self.clearance.has_opened();
        Some(Leaps { clearance, are_sure: is_worth_asking && self.matters.iter().zip(&self.uses).all(is_plain) })
    }
}

#[derive(Clone, Copy)]
pub struct Leaps<'a> {
    pub clearance: &'a [u8],
    /// Whether every cell whose clearance is zero stops every ray at its border.
    pub are_sure: bool,
}

const STOPS_ALL: u32 = STOPS_SIGHT | STOPS_MOVEMENT;

fn stops_rays(matter: &Matter) -> bool {
    matter.flags & STOPS_ALL != 0
}

/// Every cell of a map, row by row.
pub fn all_cells(size: UVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y as i32).flat_map(move |y| (0..size.x as i32).map(move |x| IVec2::new(x, y)))
}

impl Terrain for Grid {
    #[inline(always)]
    fn size(&self) -> UVec2 {
        self.size
    }

    #[inline(always)]
    fn material(&self, cell: IVec2) -> Material {
        Material(self.matters[usize::from(self.index(cell))])
    }

    #[inline(always)]
    fn as_grid(&self) -> Option<&Grid> {
        Some(self)
    }
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Grid").field("size", &self.size).finish_non_exhaustive()
    }
}
