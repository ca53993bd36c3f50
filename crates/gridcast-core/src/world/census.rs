//! Counts what a world's cells and sprites use now. The choice of kernels follows from this alone.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::grid::Grid;
use crate::grid::material::{LEGS, MIRRORED, SEVERAL};

/// Something that a kind of cell or a sprite may use.
#[derive(Clone, Copy)]
pub enum Feature {
    /// Sky or a roof.
    Outdoors,
    /// A floor with a ceiling over it.
    Rooms,
    /// What only the rich kernels draw: a wedge, storeys, a tint, a fixed sprite, or one that plays once.
    Rich,
    /// What only the tall kernels draw: a further floor, a slope, a box, a mirror, or a texture's own size.
    Tall,
    Slopes,
    Mirrors,
    Panes,
    /// What can give one column more than one layer for a sprite or pane.
    RepeatedLayers,
    SolidSprites,
    /// A sprite on a wall, floor or ceiling.
    FixedSprites,
    /// A sprite that casts one.
    Shadows,
}

const FEATURES: usize = Feature::Shadows as usize + 1;

/// What one kind of cell or one sprite uses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    features: [bool; FEATURES],
    /// The height at which it ends.
    top: i32,
}

impl Usage {
    pub fn up_to(top: i32) -> Self {
        Self { top, ..Self::default() }
    }

    pub fn with(mut self, feature: Feature, is_used: bool) -> Self {
        self.features[feature as usize] = is_used;
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Census {
    users: [isize; FEATURES],
    tops: BTreeMap<i32, isize>,
    /// The last of those, kept here since every view asks for it.
    highest: Option<i32>,
}

impl Census {
    /// `change` is 1 for a user that comes and -1 for one that goes.
    pub fn count(&mut self, usage: Usage, change: isize) {
        self.users.iter_mut().zip(usage.features).for_each(|(users, is_used)| *users += change * isize::from(is_used));
        match self.tops.entry(usage.top) {
            Entry::Occupied(entry) if *entry.get() + change == 0 => drop(entry.remove()),
            entry => *entry.or_default() += change,
        }
        self.highest = self.tops.keys().next_back().copied();
    }

    /// A copy that users can only [join](Self::join).
    pub fn summary(&self) -> Self {
        Self { tops: BTreeMap::new(), ..*self }
    }

    /// Counts a user that will never go.
    #[inline]
    pub fn join(&mut self, usage: Usage) {
        self.users.iter_mut().zip(usage.features).for_each(|(users, is_used)| *users += isize::from(is_used));
        self.highest = self.highest.max(Some(usage.top));
    }

    /// The top of all that is counted.
    #[inline]
    pub fn highest(&self) -> i32 {
        self.highest.unwrap_or(i32::MIN)
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.users[feature as usize] > 0
    }
}

/// What the kernels must allow for in one world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    /// The column and pixel kernels are built three times. The lean build leaves out what few worlds use: light, sky, wedges,
    /// storeys, decals and the like.
    pub is_rich: bool,
    /// The rich build leaves out further floors, slopes, boxes and mirrors, and the tall one has all.
    pub is_tall: bool,
    /// Whether anything reflects.
    pub has_mirrors: bool,
    /// Whether any cell holds something see-through.
    pub has_panes: bool,
    /// Whether one pane or sprite can give a column more than one layer.
    pub repeats_layers: bool,
    /// The top of all that it holds, Q16, which indoors is out of reach.
    pub highest: i32,
}

impl Needs {
    #[inline]
    pub(super) fn of(cells: &Census, sprites: &Census, is_smooth_or_lit: bool) -> Self {
        let has = |feature: Feature| cells.has(feature) || sprites.has(feature);
        Self {
            is_rich: is_smooth_or_lit || has(Feature::Rich) || has(Feature::Outdoors) || has(Feature::Tall),
            is_tall: has(Feature::Tall),
            has_mirrors: has(Feature::Mirrors),
            has_panes: has(Feature::Panes),
            repeats_layers: has(Feature::RepeatedLayers),
            highest: cells.highest().max(sprites.highest()),
        }
    }

    /// Whether rays on a grid need their rich kernel, which knows wedges, doors that split and cells of several pieces.
    pub fn has_rich_rays(grid: &Grid) -> bool {
        grid.matters
            .iter()
            .zip(&grid.uses)
            .any(|(matter, &uses)| uses > 0 && matter.flags & (LEGS | MIRRORED | SEVERAL) != 0)
    }
}
