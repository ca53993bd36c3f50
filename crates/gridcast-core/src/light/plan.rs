//! Follows a world's edits, and keeps the tables from which any backend finds its light.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{IVec2, IVec3};

use super::casters::{Caster, SHADOW_LENGTH, casters_of};
use super::lighting::{BUCKET_SHIFT, Bucket, Lighting, SUN_REACH, Sources};
use super::patch::{COARSER, LIT_MARGIN};
use super::staleness::{ALL_PARTS, Edit, LAMP_PART, MOST_EDITS, SUN_PART};
use super::surface::{CELL, Surface};
use crate::fixed::ONE;
use crate::grid::Terrain;
use crate::solids::records::{BOTTOMLESS, TOPLESS};
use crate::tracked::{Cursor, Tracked};
use crate::world::World;
use crate::world::census::Feature;
use crate::world::lights::light::Lamp;
use crate::world::scenery::Scenery;
use crate::world::settings::Atmosphere;

const MOST_BUCKETS_ACROSS: u32 = 64;
/// A patch is listed by its middle, and no point of it lies farther from that along an axis, Q10.
const PATCH_REACH: i32 = CELL as i32 / 2;
/// The square of a little more than the longest ray that a patch's shape depends on, Q16.
const SHAPE_REACH_SQUARED: u32 = 9 << 13;
/// Ample room for what views of a world show.
const PATCHES_A_CELL: usize = 16;
const PATCHES_A_SPRITE: usize = 16;
const PATCHES_A_FACE: usize = 4;

/// The light of one world, as far as the host knows it.
#[derive(Default)]
pub struct Plan {
    /// What was last seen of the world.
    air: Option<Atmosphere>,
    map_edits: u64,
    lamp_edits: Cursor,
    atlas_revision: u64,
    /// It has one item.
    pub lighting: Tracked<Lighting>,
    /// The latest, in no order.
    pub edits: Tracked<Edit>,
    /// The world's, each at its height.
    pub lamps: Tracked<Lamp>,
    /// The first `caster_count` are in use.
    pub casters: Tracked<Caster>,
    caster_count: usize,
    /// Row by row.
    pub buckets: Tracked<Bucket>,
    /// The buckets' runs.
    pub listed: Tracked<u32>,
    /// The most lamps in one bucket.
    pub most_lamps: u32,
    map_patches: usize,
    /// Scratch for filling the last two tables.
    fresh: (Vec<Bucket>, Vec<u32>),
}

/// Its cells, a face for each on every further floor, the ground beyond the map, and a wall round it as high as any.
fn patches_of_map(world: &World) -> usize {
    let size = world.size();
    let solids = world.map.stacks().solids.items.iter();
    let heights =
        solids.flat_map(|solid| [solid.bottom, solid.top]).filter(|height| ![BOTTOMLESS, TOPLESS].contains(height));
    let [lowest, highest] = heights.fold([0; 2], |[lowest, highest], height| [height.min(lowest), height.max(highest)]);
    let cells = size.element_product() as usize;
    let beyond = (size + 2 * LIT_MARGIN).element_product() as usize - cells;
    let wall = 2 * size.element_sum() as usize * ((highest - lowest) / ONE) as usize;
    cells * PATCHES_A_CELL + (cells * (world.floors().len() - 1) + beyond + wall) * PATCHES_A_FACE
}

impl Plan {
    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let lists = 2 * (size_of_val(&*self.buckets) + size_of_val(&*self.listed));
        lists + size_of_val(&*self.edits) + size_of_val(&*self.lamps) + size_of_val(&*self.casters)
    }

    /// More patches than views of its world are likely ever to show.
    pub fn patches(&self, world: &World) -> usize {
        self.map_patches + world.sprites.billboards().len() * PATCHES_A_SPRITE
    }

    /// What can light a patch.
    #[inline]
    pub(super) fn sources<'a>(&'a self, world: &'a World, surface: &Surface) -> Sources<'a> {
        let lighting = &self.lighting[0];
        let bucket = self.buckets[lighting.bucket(surface.middle().truncate() >> BUCKET_SHIFT)];
        let (lamps, casters) = self.listed[bucket.first as usize..].split_at(bucket.lamps as usize);
        let casters = &casters[..bucket.casters as usize];
        Sources { world, lighting, all_lamps: &self.lamps, all_casters: &self.casters, lamps, casters }
    }

    /// Catches up with a world. Returns whether any of its light may have changed.
    pub fn follow(&mut self, world: &Scenery<'_>) -> bool {
        if self.lighting.first().is_none_or(|lighting| lighting.now == u32::MAX) {
            *self = Self { lighting: Tracked::new(vec![fresh_lighting(world)]), ..Self::default() };
        }
        let before = self.lighting[0];
        let mut change = Change { lighting: Lighting { now: before.now + 1, ..before }, is_any: false };
        let has_new_air = self.air.replace(*world.atmosphere()) != Some(*world.atmosphere());
        let has_new_cells = self.follow_cells(world, &mut change);
        if has_new_air || has_new_cells {
            change.lighting = change.lighting.of(world);
            change.outdate(parts_that_differ(&before, &change.lighting));
        }
        let has_filters = world.map.census().has(Feature::Panes) || self.caster_count > 0;
        if std::mem::replace(&mut self.atlas_revision, world.atlas.revision) != world.atlas.revision && has_filters {
            change.outdate(ALL_PARTS);
        }
        let cursor = world.lamps().journal().cursor();
        let may_have_new_lamps =
            std::mem::replace(&mut self.lamp_edits, cursor) != cursor || has_new_air || has_new_cells;
        let have_lamps_left = may_have_new_lamps && self.follow_lamps(world, &mut change);
        let has_sun_moved = before.sun_ray() != change.lighting.sun_ray() && self.caster_count > 0;
        if self.follow_casters(world, &mut change) || have_lamps_left || has_sun_moved || self.buckets.is_empty() {
            self.list(&change.lighting);
        }
        if change.is_any {
            self.lighting.put(0, change.lighting);
        }
        change.is_any
    }

    fn follow_cells(&mut self, world: &World, change: &mut Change) -> bool {
        let journal = world.map.reshapings();
        let seen = std::mem::replace(&mut self.map_edits, journal.count());
        let Some(reshapings) = journal.since(seen).filter(|_| change.lighting.now > 1) else {
            change.outdate(ALL_PARTS);
            self.map_patches = patches_of_map(world);
            return true;
        };
        for reshaping in reshapings {
            let [bottom, top] = reshaping.heights.map(|height| height >> COARSER);
            let bounds = [(reshaping.cell << 10_i32).extend(bottom), ((reshaping.cell + 1) << 10_i32).extend(top)];
            let edit = Edit {
                near_parts: ALL_PARTS,
                squared: SHAPE_REACH_SQUARED,
                shaded_parts: ALL_PARTS,
                ..Edit::within(bounds)
            };
            change.add(&mut self.edits, edit);
        }
        seen != journal.count()
    }

    /// Returns whether one has left or entered a bucket.
    fn follow_lamps(&mut self, world: &Scenery<'_>, change: &mut Change) -> bool {
        let mut has_left = false;
        for (slot, lamp) in world.lamps().iter().map(|lamp| world.placed(lamp)).enumerate() {
            let old = self.lamps.get(slot).copied();
            if old == Some(lamp) {
                continue;
            }
            let old = old.unwrap_or_default();
            let lit = [old, lamp].into_iter().filter(|lamp| lamp.squared != 0);
            let edit = |[first, second]: [Lamp; 2]| {
                let bounds = [first.place().min(second.place()), first.place().max(second.place())];
                Edit { near_parts: LAMP_PART, squared: first.squared.max(second.squared), ..Edit::within(bounds) }
            };
            if lit.clone().count() == 2 && (old.place() - lamp.place()).abs().max_element() < CELL as i32 {
                change.add(&mut self.edits, edit([old, lamp]));
            } else {
                lit.for_each(|lamp| change.add(&mut self.edits, edit([lamp; 2])));
            }
            has_left |= squares_of(&old) != squares_of(&lamp);
            self.lamps.put(slot, lamp);
        }
        has_left
    }

    /// Returns whether any differs.
    fn follow_casters(&mut self, world: &World, change: &mut Change) -> bool {
        let before = std::mem::take(&mut self.caster_count);
        let sun = world.sprites.census().has(Feature::Shadows).then(|| world.atmosphere().sun_way()).flatten();
        let mut differs = false;
        let mut note = |caster: &Caster| {
            differs = true;
            change.add(&mut self.edits, Edit { shaded_parts: SUN_PART, ..Edit::within(caster.bounds()) });
        };
        for (index, caster) in casters_of(world, sun).enumerate() {
            let old = self.casters[..before].get(index).copied();
            if old != Some(caster) {
                old.iter().chain([&caster]).for_each(&mut note);
                self.casters.put(index, caster);
            }
            self.caster_count += 1;
        }
        self.casters[self.caster_count.min(before)..before].iter().for_each(note);
        differs
    }

    /// Fills the buckets anew.
    fn list(&mut self, lighting: &Lighting) {
        let (buckets, listed) = &mut self.fresh;
        let each_entry = |visit: &mut dyn FnMut(usize, u32, bool)| {
            for (number, [low, high]) in
                (0..).zip(self.lamps.iter()).filter_map(|(number, lamp)| Some((number, squares_of(lamp)?)))
            {
                each_square([low, high], lighting, |square| visit(lighting.bucket(square), number, false));
            }
            for (number, caster) in (0..).zip(&self.casters[..self.caster_count]) {
                each_shaded_square(caster, lighting, |square| visit(lighting.bucket(square), number, true));
            }
        };
        buckets.clear();
        buckets.resize((lighting.bucket_mask + 1).element_product() as usize, Bucket::default());
        each_entry(&mut |bucket, _, _| buckets[bucket].first += 1);
        let total = buckets.iter_mut().fold(0, |total, bucket| total + std::mem::replace(&mut bucket.first, total));
        listed.resize(total as usize, 0);
        each_entry(&mut |bucket, number, is_caster| {
            let bucket = &mut buckets[bucket];
            listed[(bucket.first + bucket.lamps + bucket.casters) as usize] = number;
            *if is_caster { &mut bucket.casters } else { &mut bucket.lamps } += 1;
        });
        self.most_lamps = buckets.iter().map(|bucket| bucket.lamps).max().unwrap_or(0);
        self.buckets.replace(buckets);
        self.listed.replace(listed);
    }
}

/// The next state of a world's light, while it is worked out.
struct Change {
    lighting: Lighting,
    is_any: bool,
}

impl Change {
    fn outdate(&mut self, parts: u32) {
        self.lighting.outdate(parts, self.lighting.now);
        self.is_any |= parts != 0;
    }

    /// It takes the place of an earlier edit that it covers, or else of the oldest.
    fn add(&mut self, edits: &mut Tracked<Edit>, edit: Edit) {
        let Lighting { now, shape_stamp, sun_stamp, lamp_stamp, .. } = self.lighting;
        let parts = edit.near_parts | edit.shaded_parts;
        self.is_any = true;
        if now == shape_stamp || (parts == SUN_PART && now == sun_stamp) || (parts == LAMP_PART && now == lamp_stamp) {
            return;
        }
        let is_alike = |old: &Edit| Edit { bottom: edit.bottom, top: edit.top, stamp: 0, ..*old } == edit;
        let mut edit = Edit { stamp: now, ..edit };
        let place = if let Some(place) = edits.iter().position(is_alike) {
            edit.bottom = edit.bottom.min(edits[place].bottom);
            edit.top = edit.top.max(edits[place].top);
            place
        } else if let Some((place, old)) =
            edits.iter().enumerate().min_by_key(|(_, old)| old.stamp).filter(|_| edits.len() == MOST_EDITS as usize)
        {
            self.lighting.outdate(old.near_parts | old.shaded_parts, old.stamp);
            place
        } else {
            edits.len()
        };
        edits.put(place, edit);
        self.lighting.edits = edits.len() as u32;
    }
}

fn fresh_lighting(world: &World) -> Lighting {
    static TAGS: AtomicU32 = AtomicU32::new(0);
    let buckets =
        world.size().map(|side| (side * CELL).div_ceil(1 << BUCKET_SHIFT).next_power_of_two().min(MOST_BUCKETS_ACROSS));
    Lighting {
        bucket_mask: buckets.as_ivec2() - 1,
        tag: TAGS.fetch_add(1, Ordering::Relaxed) % u32::MAX + 1,
        ..Lighting::default()
    }
}

/// A patch's gains are found anew with any of its parts, so a new colour needs only the cheapest.
fn parts_that_differ(old: &Lighting, new: &Lighting) -> u32 {
    let shape = |of: &Lighting| (of.sky == 0, of.occlusion == 0, of.repeat);
    let sun = |of: &Lighting| (of.sun_ray(), of.sun_red, of.sun_green, of.sun_blue, of.sky, of.occlusion);
    let parts = [
        (shape(old) != shape(new), ALL_PARTS),
        (sun(old) != sun(new), SUN_PART),
        (old.ambient != new.ambient, LAMP_PART),
    ];
    parts.iter().filter(|(differs, _)| *differs).fold(0, |all, (_, parts)| all | parts)
}

/// The first and the last square in which a lamp can light a patch.
fn squares_of(lamp: &Lamp) -> Option<[IVec2; 2]> {
    let reach = lamp.reach as i32 + PATCH_REACH;
    (lamp.squared != 0).then(|| [-reach, reach].map(|way| (lamp.position + way) >> BUCKET_SHIFT))
}

/// Of squares that share a bucket, it visits only the first.
fn each_square([low, high]: [IVec2; 2], lighting: &Lighting, mut visit: impl FnMut(IVec2)) {
    let high = high.min(low + lighting.bucket_mask);
    (low.y..=high.y).for_each(|y| (low.x..=high.x).for_each(|x| visit(IVec2::new(x, y))));
}

/// A caster that is listed twice in a bucket shades no more.
fn each_shaded_square(caster: &Caster, lighting: &Lighting, mut visit: impl FnMut(IVec2)) {
    let way = -lighting.sun / (SUN_REACH / SHADOW_LENGTH) as i32;
    let [low, high] = caster.bounds().map(IVec3::truncate);
    let squares = [
        (low + way.min(IVec2::ZERO) - PATCH_REACH) >> BUCKET_SHIFT,
        (high + way.max(IVec2::ZERO) + PATCH_REACH) >> BUCKET_SHIFT,
    ];
    let across = way.as_dvec2().normalize_or_zero().perp();
    let half =
        f64::from((1 << (BUCKET_SHIFT - 1)) + PATCH_REACH) * across.abs().element_sum() + f64::from(caster.width);
    for square in
        (squares[0].y..=squares[1].y).flat_map(|y| (squares[0].x..=squares[1].x).map(move |x| IVec2::new(x, y)))
    {
        let middle = (square << BUCKET_SHIFT) + (1 << (BUCKET_SHIFT - 1)) - caster.position;
        if across.dot(middle.as_dvec2()).abs() <= half {
            visit(square);
        }
    }
}
