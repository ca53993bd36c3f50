//! Reads the textures of walls, panes and sprites down a sheet.

use std::ops::Range;

use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

use super::lanes::{Array, Lanes, TexelSource, Wide, load, scale_halves, splat, texel_offset};
use super::scene::Scene;
use super::sheet::Sheet;

/// Which lanes of a sheet each row covers.
pub struct Cover<S: Simd> {
    pub top: Lanes<S>,
    pub height: Lanes<S>,
}

impl<S: Simd> Cover<S> {
    #[inline(always)]
    pub fn new(simd: S, sheet: &Sheet) -> Self {
        let rows = load(simd, &sheet.rows);
        Self { top: rows & 0xffff, height: (rows >> 16) - (rows & 0xffff) }
    }

    #[inline(always)]
    pub fn at(&self, row: u32) -> mask32x16<S> {
        (splat(self.top.token(), row) - self.top).simd_lt(self.height)
    }

    #[inline(always)]
    pub fn put(&self, row: u32, line: &mut Array, value: Lanes<S>) {
        self.at(row).select(value, load(value.token(), line)).store_array(line);
    }
}

/// Reads an upright sheet's texture, row after row.
pub struct Texels<'a, S: Simd> {
    pub atlas: TexelSource<'a>,
    first: Lanes<S>,
    /// In the upper half, where the texel's row ends up.
    width: Lanes<S>,
    height: Lanes<S>,
    v: Lanes<S>,
    step: Lanes<S>,
}

impl<'a, S: Simd> Texels<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, scene: &Scene<'a>, sheet: &Sheet, first_row: u32) -> Self {
        let (size, step) = (load(simd, &sheet.size), load(simd, &sheet.v_step));
        Self {
            atlas: TexelSource::new(&scene.world.atlas.texels),
            first: load(simd, &sheet.texels) + scale_halves(load(simd, &sheet.u), size),
            width: size << 16,
            height: size >> 16,
            v: load(simd, &sheet.v_origin) + step * scene.view.downward(first_row) as u32,
            step: step << 1,
        }
    }

    /// The index of each lane's texel, for coordinates in the upper halves of `v`.
    #[inline(always)]
    pub fn index(&self, v: Lanes<S>) -> Lanes<S> {
        self.first + texel_offset((v >> 16) * self.height, self.width)
    }

    /// Whether every lane's texels are more than two rows high.
    #[inline(always)]
    fn is_magnified(&self, cover: &Cover<S>) -> bool {
        (((self.step >> 16) * self.height).simd_lt(1 << 15) | cover.height.simd_eq(0)).all_true()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Lanes<S> {
        let index = self.index(self.v);
        self.v += self.step;
        index
    }
}

/// Gives `put` each row's colours in ambient light, or without `SHADES` its bare texels. Lanes that do not cover the row hold anything.
#[inline(always)]
pub fn paint_wall<S: Simd, const SHADES: bool>(
    simd: S,
    scene: &Scene<'_>,
    sheet: &Sheet,
    rows: Range<u32>,
    mut put: impl FnMut(u32, Lanes<S>),
) {
    let cover = Cover::new(simd, sheet);
    let mut texels = Texels::new(simd, scene, sheet, rows.start);
    let gain = Wide::new(load(simd, &sheet.gain));
    let haze = load(simd, &sheet.haze);
    if !texels.is_magnified(&cover) {
        for row in rows {
            put(row, shaded::<S, SHADES>(texels.atlas.gather(texels.next()), gain, haze));
        }
        return;
    }
    // A texel lasts several rows, so each lane keeps two, shaded: the one it is in and the one
    // below. One gather then serves until the first lane needs a third.
    let (mut indices, mut colours) = ([splat(simd, u32::MAX); 2], [haze; 2]);
    for row in rows {
        let index = texels.next();
        let in_first = index.simd_eq(indices[0]);
        let known = in_first | index.simd_eq(indices[1]);
        if !known.all_true() && (cover.at(row) & !known).any_true() {
            let wanted = known.select(index + (texels.width >> 16), index);
            let fetched = shaded::<S, SHADES>(texels.atlas.gather(wanted), gain, haze);
            indices = [in_first.select(indices[0], indices[1]), wanted];
            colours = [in_first.select(colours[0], colours[1]), fetched];
        }
        put(row, index.simd_eq(indices[0]).select(colours[0], colours[1]));
    }
}

#[inline(always)]
fn shaded<S: Simd, const SHADES: bool>(texel: Lanes<S>, gain: Wide<S>, haze: Lanes<S>) -> Lanes<S> {
    if SHADES { Wide::new(texel).dim(gain, haze) } else { texel }
}
