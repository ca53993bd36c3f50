//! The tuned pixel pass: paints a strip's sheets into a tile that stays in the first-level cache.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use super::lanes::{Array, LANES, Lanes, Wide, load, scale_halves, splat, texel_offset};
use super::light::Sampler;
use super::scene::Scene;
use super::sheet::Sheet;
use super::strip::{Entry, Strip};
use crate::fixed::{FAR, to_cells};
use crate::render::camera::View;
use crate::render::pixels::{FULL_LIGHT, FlatRow, SOLID_ALPHA, Shader, flat_depth, flat_row, sky_v};
use crate::render::span::{COLOUR, DEPTH, EMISSIVE, FLAT, OPACITY_SHIFT, SKY};
use crate::simd::gather;
use crate::world::texture::{MIP_ENTRIES, Mip};

/// Rows in a tile.
pub const BAND: usize = 64;
const REMEMBERED_HEIGHTS: usize = 32;

#[repr(align(64))]
pub struct Tile(pub [Array; BAND]);

#[derive(Clone, Copy, Default)]
struct Row {
    flat: FlatRow,
    /// The gain under ambient light alone, already split as `Wide` splits it.
    gain: [u32; 2],
    haze: u32,
}

/// What the rows of the current band share, for each height of floor or ceiling met so far.
pub struct Rows {
    drops: Vec<u32>,
    tables: Vec<[Row; BAND + 1]>,
    sky: Option<[u32; BAND]>,
}

impl Rows {
    pub fn new() -> Self {
        Self {
            drops: Vec::with_capacity(REMEMBERED_HEIGHTS),
            tables: vec![[Row::default(); _]; REMEMBERED_HEIGHTS],
            sky: None,
        }
    }

    pub fn clear(&mut self) {
        self.drops.clear();
        self.sky = None;
    }

    #[inline(always)]
    fn flat(&mut self, view: &View, drop: u32, band: &Range<u32>) -> &[Row; BAND + 1] {
        let index = self.drops.iter().position(|&known| known == drop).unwrap_or_else(|| self.add(view, drop, band));
        &self.tables[index]
    }

    fn add(&mut self, view: &View, drop: u32, band: &Range<u32>) -> usize {
        if self.drops.len() == REMEMBERED_HEIGHTS {
            self.drops.clear();
        }
        let index = self.drops.len();
        self.drops.push(drop);
        let scale = |colour: u32, factor: u32| crate::light::map::mix(0, colour, factor);
        for (entry, row) in self.tables[index].iter_mut().zip(band.clone()) {
            let flat = flat_row(view, drop, row);
            let gain = scale(view.ambient, flat.clearness);
            *entry = Row {
                flat,
                gain: [gain & 0xff_00ff, gain >> 8 & 255],
                haze: scale(view.fog, 256 - flat.clearness) | 0xff00_0000,
            };
        }
        // Light is sampled on the row after the band too.
        self.tables[index][band.len()].flat.depth = flat_depth(view, drop, band.end);
        index
    }
}

pub struct Painter<'a, S: Simd> {
    pub simd: S,
    pub scene: &'a Scene<'a>,
    pub strip: &'a Strip,
    pub first_column: u32,
    pub band: Range<u32>,
    pub plane: u32,
}

/// Which lanes of a sheet each row covers.
struct Cover<S: Simd> {
    top: Lanes<S>,
    height: Lanes<S>,
}

impl<S: Simd> Cover<S> {
    #[inline(always)]
    fn new(simd: S, sheet: &Sheet) -> Self {
        let rows = load(simd, &sheet.rows);
        Self { top: rows & 0xffff, height: (rows >> 16) - (rows & 0xffff) }
    }

    #[inline(always)]
    fn at(&self, row: u32) -> mask32x16<S> {
        (splat(self.top.token(), row) - self.top).simd_lt(self.height)
    }

    #[inline(always)]
    fn put(&self, row: u32, line: &mut Array, value: Lanes<S>) {
        self.at(row).select(value, load(value.token(), line)).store_array(line);
    }
}

/// Reads an upright sheet's texture, row after row.
struct Texels<'a, S: Simd> {
    atlas: &'a [u32],
    first: Lanes<S>,
    /// In the upper half, where the texel's row ends up.
    width: Lanes<S>,
    height: Lanes<S>,
    v: Lanes<S>,
    step: Lanes<S>,
}

impl<S: Simd> Texels<'_, S> {
    /// The index of each lane's texel, for coordinates in the upper halves of `v`.
    #[inline(always)]
    fn index(&self, v: Lanes<S>) -> Lanes<S> {
        self.first + texel_offset((v >> 16) * self.height, self.width)
    }

    /// Whether every lane's texels are more than two rows high.
    #[inline(always)]
    fn is_magnified(&self, cover: &Cover<S>) -> bool {
        (((self.step >> 16) * self.height).simd_lt(1 << 15) | cover.height.simd_eq(0)).all_true()
    }

    #[inline(always)]
    fn next(&mut self) -> Lanes<S> {
        let index = self.index(self.v);
        self.v += self.step;
        index
    }
}

impl<S: Simd> Painter<'_, S> {
    #[inline(always)]
    pub fn paint(&self, tile: &mut Tile, shared: &mut Rows) {
        for entry in &self.strip.surfaces {
            let Some((rows, lines)) = self.clip(entry, tile) else { continue };
            let sheet = &self.strip.sheets[entry.sheet];
            match entry.span.kind() {
                _ if !entry.span.is_plain() => self.by_reference(sheet, rows, lines, false),
                FLAT => {
                    self.flat(entry, sheet, rows, lines, shared.flat(self.scene.view, entry.span.depth, &self.band))
                }
                _ if self.plane != COLOUR => {
                    let (cover, value) = (Cover::new(self.simd, sheet), self.depth_or_id(sheet));
                    for (row, line) in rows.zip(lines) {
                        cover.put(row, line, value);
                    }
                }
                SKY => self.sky(sheet, rows, lines, shared),
                _ => self.wall(sheet, rows, lines),
            }
        }
        for entry in &self.strip.layers {
            let Some((rows, lines)) = self.clip(entry, tile) else { continue };
            let sheet = &self.strip.sheets[entry.sheet];
            if entry.span.is_plain() {
                self.layer(sheet, rows, lines)
            } else {
                self.by_reference(sheet, rows, lines, true)
            }
        }
    }

    /// Paints a sheet a pixel at a time, so that a new feature is right before it is fast.
    #[cold]
    fn by_reference(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array], is_layer: bool) {
        let Scene { world, light, view, .. } = *self.scene;
        for (lane, span) in sheet.spans.iter().enumerate().filter(|&(lane, _)| sheet.rows[lane] != 0) {
            let shader = Shader { atlas: &world.atlas, light, view, column: self.first_column + lane as u32 };
            for row in span.top().max(rows.start)..span.bottom().min(rows.end) {
                let pixel = &mut lines[(row - rows.start) as usize][lane];
                *pixel = shader.paint(self.plane, span, row, is_layer.then_some(*pixel));
            }
        }
    }

    #[inline(always)]
    fn clip<'t>(&self, entry: &Entry, tile: &'t mut Tile) -> Option<(Range<u32>, &'t mut [Array])> {
        let rows = entry.top.max(self.band.start)..entry.bottom.min(self.band.end);
        if rows.is_empty() {
            return None;
        }
        let lines = &mut tile.0[(rows.start - self.band.start) as usize..(rows.end - self.band.start) as usize];
        Some((rows, lines))
    }

    #[inline(always)]
    fn depth_or_id(&self, sheet: &Sheet) -> Lanes<S> {
        if self.plane != DEPTH {
            return load(self.simd, &sheet.id);
        }
        // Twin of `to_cells`: smearing the top byte's highest bit downward masks the excess bits.
        let depth = load(self.simd, &sheet.depth);
        let mut excess = depth >> 24;
        for shift in [1, 2, 4] {
            excess |= excess >> shift;
        }
        let cells = (depth & !excess).to_float::<f32x16<S>>() * (1.0 / 65536.0);
        depth.simd_eq(FAR).select(splat(self.simd, f32::INFINITY.to_bits()), cells.bitcast())
    }

    #[inline(always)]
    fn texels(&self, sheet: &Sheet, first_row: u32) -> Texels<'_, S> {
        let (size, step) = (load(self.simd, &sheet.size), load(self.simd, &sheet.v_step));
        Texels {
            atlas: &self.scene.world.atlas.texels,
            first: load(self.simd, &sheet.texels) + scale_halves(load(self.simd, &sheet.u), size),
            width: size << 16,
            height: size >> 16,
            v: load(self.simd, &sheet.v_origin) + step * self.scene.view.downward(first_row) as u32,
            step: step << 1,
        }
    }

    #[inline(always)]
    fn wall(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array]) {
        let (cover, mut texels) = (Cover::new(self.simd, sheet), self.texels(sheet, rows.start));
        let (gain, haze) = (Wide::new(load(self.simd, &sheet.gain)), load(self.simd, &sheet.haze));
        if !texels.is_magnified(&cover) {
            for (row, line) in rows.zip(lines) {
                cover.put(row, line, Wide::new(gather(texels.atlas, texels.next())).shade(gain, haze));
            }
            return;
        }
        // A texel lasts several rows, so each lane keeps two, shaded: the one it is in and the one
        // below. One gather then serves until the first lane needs a third.
        let (mut indices, mut colours) = ([splat(self.simd, u32::MAX); 2], [haze; 2]);
        for (row, line) in rows.zip(lines) {
            let (index, covered) = (texels.next(), cover.at(row));
            let in_first = index.simd_eq(indices[0]);
            let known = in_first | index.simd_eq(indices[1]);
            if (covered & !known).any_true() {
                let wanted = known.select(index + (texels.width >> 16), index);
                let fetched = Wide::new(gather(texels.atlas, wanted)).shade(gain, haze);
                indices = [in_first.select(indices[0], indices[1]), wanted];
                colours = [in_first.select(colours[0], colours[1]), fetched];
            }
            covered
                .select(index.simd_eq(indices[0]).select(colours[0], colours[1]), load(self.simd, line))
                .store_array(line);
        }
    }

    #[inline(always)]
    fn sky(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array], shared: &mut Rows) {
        let table = shared.sky.get_or_insert_with(|| {
            std::array::from_fn(|line| sky_v(self.scene.view, self.band.start + line as u32) << 16)
        });
        let (cover, texels) = (Cover::new(self.simd, sheet), self.texels(sheet, rows.start));
        let (gain, haze) = (Wide::new(load(self.simd, &sheet.gain)), load(self.simd, &sheet.haze));
        for (row, line) in rows.zip(lines) {
            let index = texels.index(splat(self.simd, table[(row - self.band.start) as usize]));
            cover.put(row, line, Wide::new(gather(texels.atlas, index)).shade(gain, haze));
        }
    }

    #[inline(always)]
    fn layer(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array]) {
        let simd = self.simd;
        let (cover, mut texels) = (Cover::new(simd, sheet), self.texels(sheet, rows.start));
        let (gain, haze) = (Wide::new(load(simd, &sheet.gain)), load(simd, &sheet.haze));
        let opacity = (load(simd, &sheet.style) >> OPACITY_SHIFT) & 511;
        let measure = if self.plane == COLOUR { haze } else { self.depth_or_id(sheet) };
        // All of a sprite's lanes reach their next texel on the same row, so one gather serves until then.
        let (mut known, mut value, mut opaqueness) = (splat(simd, u32::MAX), measure, opacity);
        let (mut is_clear, mut is_cut_out, lanes) = (true, true, cover.height.simd_ne(0));
        for (row, line) in rows.zip(lines) {
            let index = texels.next();
            if (index.simd_ne(known) & lanes).any_true() {
                let texel = gather(texels.atlas, index);
                opaqueness = texel_offset(lanes.select((texel >> 24) + (texel >> 31), splat(simd, 0)), opacity) >> 8;
                (known, is_clear) = (index, opaqueness.simd_eq(0).all_true());
                is_cut_out = self.plane != COLOUR || (opaqueness & 255).simd_eq(0).all_true();
                if self.plane == COLOUR {
                    value = Wide::new(texel).shade(gain, haze);
                }
            }
            if is_clear {
                continue;
            }
            let (under, alpha) = (load(simd, line), cover.at(row).select(opaqueness, splat(simd, 0)));
            if is_cut_out {
                alpha.simd_ge(SOLID_ALPHA).select(value, under).store_array(line);
            } else {
                Wide::new(under).mix(Wide::new(value), alpha).pack().store_array(line);
            }
        }
    }

    #[inline(always)]
    fn flat(&self, entry: &Entry, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array], table: &[Row; BAND + 1]) {
        let (simd, view, span) = (self.simd, self.scene.view, &entry.span);
        let cover = Cover::new(simd, sheet);
        let shared = &table[(rows.start - self.band.start) as usize..];
        if self.plane != COLOUR {
            for ((row, line), shared) in rows.zip(lines).zip(shared) {
                cover.put(
                    row,
                    line,
                    splat(simd, if self.plane == DEPTH { to_cells(shared.flat.depth).to_bits() } else { span.id }),
                );
            }
            return;
        }
        let sideways = load(simd, &std::array::from_fn::<_, LANES, _>(|lane| 2 * lane as u32))
            + view.sideways(self.first_column) as u32;
        let atlas = &self.scene.world.atlas;
        let texture = FlatTexture {
            simd,
            texels: &atlas.texels,
            mips: &atlas.mips[span.mip as usize..][..MIP_ENTRIES as usize],
            sideways,
        };
        if span.style & EMISSIVE == 0 && self.scene.light.is_dark() {
            for ((row, line), shared) in rows.zip(lines).zip(shared) {
                cover.put(
                    row,
                    line,
                    texture.read(&shared.flat).dim(Wide::splat(simd, shared.gain), splat(simd, shared.haze)),
                );
            }
            return;
        }
        if span.style & EMISSIVE != 0 {
            for ((row, line), shared) in rows.zip(lines).zip(shared) {
                let gain = crate::light::map::mix(0, FULL_LIGHT, shared.flat.clearness);
                cover.put(
                    row,
                    line,
                    texture.read(&shared.flat).shade(Wide::new(splat(simd, gain)), splat(simd, shared.haze)),
                );
            }
            return;
        }
        let sampler = Sampler::new(self.scene, [load(simd, &self.strip.ray_x), load(simd, &self.strip.ray_y)]);
        let mut lights = FlatLight {
            sampler,
            first_row: self.band.start,
            table,
            first: cover.top,
            last: cover.top + cover.height - 1,
        };
        let (shift, mut block) = (view.light_rows, rows.start >> view.light_rows);
        let (mut upper, mut lower) = (lights.at(block << shift), lights.at((block + 1) << shift));
        for ((row, line), shared) in rows.zip(lines).zip(shared) {
            if row >> shift != block {
                block += 1;
                (upper, lower) = (lower, lights.at((block + 1) << shift));
            }
            let light = upper.mix(lower, splat(simd, (row - (block << shift)) << (8 - shift)));
            cover.put(
                row,
                line,
                texture
                    .read(&shared.flat)
                    .shade(light.scale(splat(simd, shared.flat.clearness)), splat(simd, shared.haze)),
            );
        }
    }
}

struct FlatTexture<'a, S: Simd> {
    simd: S,
    texels: &'a [u32],
    mips: &'a [Mip],
    sideways: Lanes<S>,
}

impl<S: Simd> FlatTexture<'_, S> {
    #[inline(always)]
    fn read(&self, row: &FlatRow) -> Wide<S> {
        let mip = self.mips[(row.mip % MIP_ENTRIES) as usize];
        let (u, v) = (self.sideways * row.step.x + row.middle.x, self.sideways * row.step.y + row.middle.y);
        let place = scale_halves(u >> 16 | v & 0xffff_0000, splat(self.simd, mip.size));
        Wide::new(gather(self.texels, texel_offset(place, splat(self.simd, mip.size << 16 | 1)) + mip.first_texel))
    }
}

/// Samples a flat sheet's light on a row, or for each lane on the nearest row of its own span.
struct FlatLight<'a, S: Simd> {
    sampler: Sampler<'a, S>,
    first_row: u32,
    table: &'a [Row; BAND + 1],
    first: Lanes<S>,
    last: Lanes<S>,
}

impl<S: Simd> FlatLight<'_, S> {
    #[inline(always)]
    fn at(&mut self, row: u32) -> Wide<S> {
        let (simd, line) = (self.first.token(), ((row - self.first_row) as usize).min(BAND));
        let rows = splat(simd, row).max(self.first).min(self.last);
        let mut depth = splat(simd, self.table[line].flat.depth);
        if rows.simd_ne(row).any_true() {
            let lines = (rows - self.first_row).to_array();
            let mut depths = [0; LANES];
            for (depth, line) in depths.iter_mut().zip(lines) {
                *depth = self.table[(line as usize).min(BAND)].flat.depth;
            }
            depth = load(simd, &depths);
        }
        Wide::new(self.sampler.at(depth))
    }
}
