//! Paints walls and floors with smooth textures. Twin of `art::lookup::smooth`, for pictures that repeat.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x32};

use super::lanes::{Array, LANES, Lanes, TexelSource, Wide, load, scale_halves, sideways, splat, texel_offset};
use super::light::Shine;
use super::rows::Rows;
use super::scene::Scene;
use super::stretch::Stretch;
use super::upright::Cover;
use crate::light::patch::FULL_LIGHT;
use crate::render::span::FLAT;
use crate::style::EMISSIVE;

/// `lines` begins at the stretch's first row.
#[inline(never)]
pub fn paint(scene: &Scene<'_>, stretch: Stretch<'_>, lines: &mut [Array], shared: &mut Rows, shine: &mut Shine) {
    let lights = shine.on(scene, &stretch, lines.len());
    dispatch!(scene.level, simd => match stretch.entry.span.kind() {
        FLAT => flat(simd, scene, &stretch, lines, shared, lights),
        _ => wall(simd, scene, &stretch, lines, lights),
    });
}

/// The texels before and after a place, and the share of the second (Q8), with one axis in each half of a lane.
#[inline(always)]
fn neighbours<S: Simd>(place: Lanes<S>, size: Lanes<S>) -> [Lanes<S>; 3] {
    let sides: u16x32<S> = size.bitcast();
    let fraction = place.bitcast::<u16x32<S>>() * sides;
    let after = scale_halves(place, size).bitcast::<u16x32<S>>() + (fraction >> 15);
    // Each subtraction wraps to a great number unless its result is wanted.
    [(after - 1).min(sides - 1).bitcast(), after.min(after - sides).bitcast(), ((fraction ^ 0x8000) >> 8).bitcast()]
}

#[inline(always)]
fn blend_across<S: Simd>(texels: TexelSource<'_>, left: Lanes<S>, to_right: Lanes<S>, share: Lanes<S>) -> Wide<S> {
    let [left, right] = texels.gather_two(left, left + to_right);
    Wide::new(left).mix(Wide::new(right), share)
}

#[inline(always)]
fn flat<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    stretch: &Stretch<'_>,
    lines: &mut [Array],
    shared: &mut Rows,
    lights: Option<&[Array]>,
) {
    let Scene { world, view, .. } = scene;
    let span = &stretch.entry.span;
    let cover = Cover::new(simd, stretch.sheet);
    let texels = TexelSource::new(&world.atlas.texels);
    let table =
        &shared.flat_for(view, stretch.entry, &stretch.band)[(stretch.first_row() - stretch.band.start) as usize..];
    let sideways = sideways(simd, view, stretch.first_column);
    let unlit = splat(simd, if span.style & EMISSIVE != 0 { FULL_LIGHT } else { view.ambient });
    for (number, (line, shared)) in lines.iter_mut().zip(table).enumerate() {
        let mip = world.atlas.mips[(span.mip + shared.shape.flat.mip) as usize];
        let [u, v] = shared.place(sideways);
        let [before, after, shares] = neighbours(u >> 16 | v & 0xffff_0000, splat(simd, mip.size));
        let pitch = splat(simd, mip.size << 16 | 1);
        let upper = texel_offset(before, pitch) + mip.first_texel;
        let lower = texel_offset(before & 0xffff | after & 0xffff_0000, pitch) + mip.first_texel;
        let to_right = (after & 0xffff) - (before & 0xffff);
        let upper = blend_across(texels, upper, to_right, shares & 0xffff);
        let texel = upper.mix(blend_across(texels, lower, to_right, shares & 0xffff), shares >> 16);
        let light = if let Some(lights) = lights { load(simd, &lights[number]) } else { unlit };
        let gain = Wide::new(light).scale(splat(simd, shared.shape.flat.clearness));
        cover.put(stretch.first_row() + number as u32, line, texel.shade(gain, splat(simd, shared.shape.haze)));
    }
}

#[inline(always)]
fn wall<S: Simd>(simd: S, scene: &Scene<'_>, stretch: &Stretch<'_>, lines: &mut [Array], lights: Option<&[Array]>) {
    let sheet = stretch.sheet;
    let cover = Cover::new(simd, sheet);
    let texels = TexelSource::new(&scene.world.atlas.texels);
    let size = load(simd, &sheet.size);
    let [left, right, across] = neighbours(load(simd, &sheet.u), size);
    let first = load(simd, &sheet.texels) + (left & 0xffff);
    let to_right = (right & 0xffff) - (left & 0xffff);
    // Leftovers in the other lanes would only make the reads slower.
    let is_shown = cover.height.simd_ne(0);
    let first = is_shown.select(first, splat(simd, first[is_shown.to_bitmask().trailing_zeros() as usize % LANES]));
    let to_right = is_shown.select(to_right, splat(simd, 1));
    let pitch = is_shown.select(size << 16, splat(simd, 0));
    let step = load(simd, &sheet.v_step);
    let mut v = load(simd, &sheet.v_origin) + step * scene.view.downward(stretch.first_row()) as u32;
    // A row of texels often lasts several rows, and is then the upper where it was the lower.
    let mut known = [splat(simd, u32::MAX); 2];
    let mut colours = [first; 2];
    for (number, line) in lines.iter_mut().enumerate() {
        let [before, after, down] = neighbours(v, size);
        let rows = [texel_offset(before, pitch), texel_offset(after, pitch)];
        let stays = rows[0].simd_eq(known[0]);
        if !stays.all_true() {
            colours[0] = match (stays | rows[0].simd_eq(known[1])).all_true() {
                true => stays.select(colours[0], colours[1]),
                false => blend_across(texels, first + rows[0], to_right, across & 0xffff).pack(),
            };
            colours[1] = blend_across(texels, first + rows[1], to_right, across & 0xffff).pack();
            known = rows;
        }
        let gain = match lights {
            Some(lights) => Wide::new(load(simd, &lights[number])).scale(load(simd, &sheet.scale)),
            None => Wide::new(load(simd, &sheet.gain)),
        };
        let texel = Wide::new(colours[0]).mix(Wide::new(colours[1]), down >> 16);
        cover.put(stretch.first_row() + number as u32, line, texel.shade(gain, load(simd, &sheet.haze)));
        v += step << 1;
    }
}
