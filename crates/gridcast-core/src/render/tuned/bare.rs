//! The column pass in lanes, for the commonest strip: sixteen rays that cross one kind of
//! floor and end at a wall, or meet nothing. It gives what `columns::trace` gives, and declines anything else.

use std::mem::offset_of;

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16};

use glam::IVec2;

use super::columns::{bit_length, sky_headings};
use super::lanes::{LANES, Lanes, load, rays, splat};
use super::rooms::{FIRST_SLAB, Rooms, SAME_ROOM, own_room};
use super::scene::Scene;
use super::sheet::Sheet;
use crate::art::atlas::MIP_ENTRIES;
use crate::fixed::ONE;
use crate::grid::Terrain;
use crate::light::patch::{COARSER, FACING_SIDE, PLANE_SHIFT};
use crate::ray::leap::{Beams, Landing, Packet, index_at};
use crate::ray::walk::SOUTH;
use crate::render::camera::{TALL_BUILD, View};
use crate::render::span::Span;
use crate::render::tracer::{ceiling_span, floor_span, sky_span};
use crate::simd::{gather, mul_signed, quotient};
use crate::solids::records::{
    GLOWING_SIDES, JAMBS, MIRROR_SIDES, MIRROR_TOP, OWN_SCALE, ROOF, Solid, Stack, TOPLESS, WALL,
};
use crate::style::{CLEARNESS_SHIFT, EMISSIVE, FACE_SHIFT, OPACITY_SHIFT};
use crate::world::map::pictures::{NO_PICTURE, TilePictures};
use crate::world::scenery::Scenery;

/// Longer rays are left to the scalar walk, which skips runs of like cells.
const MOST_CELLS: u32 = 1024;

/// Strips that are walked together: one's gather is slow to arrive, and the others use the wait.
pub const STRIPS: usize = 4;

/// Walks each strip's rays until they leave the eye's kind of cell. `None` is a strip that cannot be bare.
#[inline(always)]
pub fn walk<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    first_column: u32,
    strips: usize,
    rooms: &mut Rooms,
    passes_sprites: bool,
) -> [Option<Packet<S>>; STRIPS] {
    let Scene { world, view, .. } = scene;
    let mut packets = [None; STRIPS];
    let start = world.grid().index(view.eye >> 16);
    let Some(room @ [ground, overhead]) = own_room(world, view) else { return packets };
    let is_bare = !ground.has(ROOF | JAMBS | JAMBS << 1 | MIRROR_TOP | OWN_SCALE) && !overhead.has(OWN_SCALE);
    // From a grid line, rays start in different cells.
    if !is_bare || (view.eye & (ONE - 1)).cmpeq(IVec2::ZERO).any() {
        return packets;
    }
    let mut moving = [false; STRIPS];
    for strip in 0..strips {
        let rays = rays(simd, view, first_column + (strip * LANES) as u32);
        packets[strip] = Some(Packet::new(world.grid(), &Beams::from_point(view.eye, rays, MOST_CELLS << 16)));
        moving[strip] = true;
    }
    while moving.contains(&true) {
        for (slot, moving) in packets.iter_mut().zip(&mut moving) {
            let Some(packet) = slot.as_mut().filter(|_| *moving) else { continue };
            if !passes_sprites && meets_sprites(world, packet) {
                (*slot, *moving) = (None, false);
            } else if view.build >= TALL_BUILD {
                *moving = packet
                    .strides
                    .step(rooms.of(world, room, index_at(world.grid(), packet.offset())).simd_eq(SAME_ROOM));
            } else {
                *moving = packet.strides.step(index_at(world.grid(), packet.offset()).simd_eq(u32::from(start)));
            }
        }
    }
    packets
}

/// Fills three sheets with the floor, the ceiling or sky, and the wall, and returns a span for each.
#[inline(always)]
pub fn finish<S: Simd>(
    scene: &Scene<'_>,
    rays: [Lanes<S>; 2],
    packet: &Packet<S>,
    sheets: &mut [Sheet; 3],
    rooms: &mut Rooms,
) -> Option<[Span; 3]> {
    let (simd, Scene { world, view, .. }) = (rays[0].token(), scene);
    let eye = view.eye_height;
    let room @ [ground, overhead] = own_room(world, view)?;
    let is_under_sky = overhead.bottom == TOPLESS;
    let landing = packet.landing();
    let (way, squarely, face) = (landing.way.cast_unsigned(), landing.size.cast_unsigned(), landing.face);
    let depth = quotient(way, 1 << view.bits, squarely);
    let is_lost = landing.left.simd_lt(0) | landing.stayed | way.simd_ge(MOST_CELLS << 16);
    let meets_nothing = meets_nothing(scene, is_under_sky, &landing, !is_lost & depth.simd_gt(view.range));
    let stacks = world.map.stacks();
    let zero = splat(simd, 0);
    let solids = &stacks.solids.items;
    let kinds = index_at(world.grid(), packet.offset());
    let is_tall = view.build >= TALL_BUILD;
    let numbered = if is_tall {
        rooms.of(world, room, kinds)
    } else {
        member(&stacks.stacks, kinds, offset_of!(Stack, first), zero) + FIRST_SLAB
    };
    let slab = numbered.saturating_sub(FIRST_SLAB);
    let traits = member(solids, slab, offset_of!(Solid, traits), zero);
    let tile = member(solids, slab, offset_of!(Solid, side_row), zero);
    let mut is_other = (traits & (WALL | MIRROR_SIDES | OWN_SCALE)).simd_ne(WALL) | numbered.simd_lt(FIRST_SLAB);
    if !world.pictures.storeys.is_empty() {
        is_other |= member(&world.pictures.rows, tile, offset_of!(TilePictures, storeys), zero).simd_ne(0);
    }
    if view.highest != TOPLESS {
        // Under the sky, something may show over any wall but the highest.
        let height = member(solids, slab, offset_of!(Solid, north), face & 3).cast_signed();
        is_other |= height.simd_lt(overhead.bottom.min(view.highest)) | height.simd_le(eye);
    }
    if ((is_lost | is_other) & !meets_nothing).any_true() {
        return None;
    }
    let scaled = mul_signed(depth.min(i32::MAX as u32), splat(simd, view.repeat), 16);
    let ceiling = if is_under_sky { view.highest } else { overhead.bottom };
    let drops = [eye - ground.top, ceiling.max(eye) - eye].map(|drop| drop as u32);
    let rise = splat(simd, drops[1]);
    // Half a pixel must cover less than half a texture.
    let is_odd = depth.simd_gt(view.range.min(MOST_CELLS << 16)) | depth.simd_eq(0) | (scaled >> 3).simd_ge(view.focal);
    if (is_odd & !meets_nothing).any_true() || view.pixel_shift > 32 {
        return None;
    }

    let base = view.horizon * 2048 + 2047;
    let bottom =
        ((row_offset(view, splat(simd, drops[0]), depth) + base) >> 12).max(0).min(view.height as i32).cast_unsigned();
    let top = ((-row_offset(view, rise, depth) + base) >> 12).max(0).cast_unsigned().min(bottom);
    let last_floor = view.row(ground.top, view.range).clamp(0, view.height as i32);
    let last_ceiling = if is_under_sky { last_floor } else { view.row(overhead.bottom, view.range) };
    let bottom = meets_nothing.select(splat(simd, last_floor as u32), bottom);
    let top = meets_nothing.select(splat(simd, last_ceiling.clamp(0, last_floor) as u32), top);
    let [floor, ceiling, wall] = sheets;
    (bottom | view.height << 16).store_array(&mut floor.rows);
    (top << 16).store_array(&mut ceiling.rows);
    (top | bottom << 16).store_array(&mut wall.rows);

    let by_x = (face & 1).simd_ne(0);
    let corner = by_x.select(landing.cell[1], landing.cell[0]) << 16;
    let origin = by_x.select(splat(simd, view.eye.y as u32), splat(simd, view.eye.x as u32));
    let along = (mul_signed(by_x.select(rays[1], rays[0]), depth, view.bits) + origin)
        .cast_signed()
        .max(corner)
        .min(corner + (ONE - 1));
    let u = (along.cast_unsigned() * view.repeat) >> 16;
    face.simd_lt(SOUTH).select(u ^ 0xffff, u).store_array(&mut wall.u);

    let v_step = mul_signed(scaled, splat(simd, view.pixel), view.pixel_shift);
    let slant = splat(simd, view.bits).saturating_sub(bit_length(landing.size).cast_unsigned());
    let pictures = member(&world.pictures.rows, tile, offset_of!(TilePictures, north_east), face >> 1);
    let picture = by_x.select(pictures >> 16, pictures & 0xffff);
    (picture * MIP_ENTRIES
        + (bit_length(v_step.cast_signed()).cast_unsigned() + slant).saturating_sub(18).min(view.last_mip))
    .store_array(&mut wall.texels);
    ((top << 1).cast_signed() + 1).simd_gt(view.horizon).select(v_step + 1, v_step).store_array(&mut wall.v_step);
    let foot = if is_tall { member(solids, slab, offset_of!(Solid, base), zero) } else { zero };
    ((foot - eye as u32) * view.repeat).store_array(&mut wall.v_origin);
    depth.store_array(&mut wall.depth);
    member(solids, slab, offset_of!(Solid, id), zero).store_array(&mut wall.id);

    let fog = view.fog_distance;
    let clearness = if fog == 0 { splat(simd, 256) } else { quotient(splat(simd, fog), 256, (depth >> 8) + fog) };
    let glow = (traits & GLOWING_SIDES) * EMISSIVE;
    (clearness << CLEARNESS_SHIFT | face << FACE_SHIFT | glow | 256 << OPACITY_SHIFT).store_array(&mut wall.style);
    if scene.light.is_some() {
        let line = by_x.select(landing.cell[0], landing.cell[1]).cast_unsigned() + (((face + 1) >> 1) & 1);
        (line << (16 - COARSER + PLANE_SHIFT) | (face + FACING_SIDE)).store_array(&mut wall.plane);
    }
    if meets_nothing.any_true() {
        let fog = sky_span(view, IVec2::X);
        for (lanes, value) in [(&mut wall.depth, fog.depth), (&mut wall.id, fog.id), (&mut wall.style, fog.style)] {
            meets_nothing.select(splat(simd, value), load(simd, lanes)).store_array(lanes);
        }
    }
    let above = if is_under_sky { sky(view, rays, ceiling) } else { ceiling_span(world, overhead, eye) };
    Some([floor_span(world, ground, eye), above, Span::default()])
}

/// The rays that see only floor as far as the draw distance, and beyond it the sky overhead or bare fog.
#[inline(always)]
fn meets_nothing<S: Simd>(
    scene: &Scene<'_>,
    is_under_sky: bool,
    landing: &Landing<S>,
    is_too_far: mask32x16<S>,
) -> mask32x16<S> {
    let Scene { world, view, .. } = scene;
    let start = view.eye >> 16;
    // Sprites can stand beyond the map, and a sky's picture under a ceiling would need a sheet of its own.
    if world.sprites.links().across != 0 || (view.sky != NO_PICTURE && !is_under_sky) {
        return mask32x16::splat(landing.face.token(), false);
    }
    if world.grid().index(start) != world.grid().index(IVec2::NEG_ONE) {
        return is_too_far;
    }
    let [x, y] = landing.cell;
    let has_left = x.cast_unsigned().simd_ge(world.size().x) | y.cast_unsigned().simd_ge(world.size().y);
    is_too_far | (has_left & !landing.stayed)
}

#[inline(always)]
fn sky<S: Simd>(view: &View, [x, y]: [Lanes<S>; 2], sheet: &mut Sheet) -> Span {
    let span = sky_span(view, IVec2::X);
    sheet.depth = [span.depth; _];
    sheet.texels = [span.mip; _];
    sheet.id = [span.id; _];
    sheet.style = [span.style; _];
    sky_headings([x.cast_signed(), y.cast_signed()]).cast_unsigned().store_array(&mut sheet.u);
    span
}

#[inline(always)]
fn meets_sprites<S: Simd>(world: &Scenery<'_>, packet: &Packet<S>) -> bool {
    let [x, y] = packet.landing().cell;
    let across = world.sprites.links().across;
    let list = (y.cast_unsigned() & (across - 1)) * across + (x.cast_unsigned() & (across - 1));
    gather(&world.sprites.links().heads, list).simd_ne(0).any_true()
}

/// For each lane's record in a table, the word that lies `words_on` after the member at a byte.
#[inline(always)]
fn member<S: Simd, T: bytemuck::Pod>(table: &[T], records: Lanes<S>, byte: usize, words_on: Lanes<S>) -> Lanes<S> {
    gather(bytemuck::cast_slice(table), records * (size_of::<T>() / 4) as u32 + words_on + byte as u32 / 4)
}

/// The offset in `View::row`.
#[inline(always)]
fn row_offset<S: Simd>(view: &View, drop: Lanes<S>, depth: Lanes<S>) -> i32x16<S> {
    quotient(drop, view.focal, depth).max(1).min(1 << 30).cast_signed()
}
