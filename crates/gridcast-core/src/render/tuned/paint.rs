//! The tuned pixel pass: paints a strip's sheets into a tile that stays in the first-level cache.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::general;
use super::lanes::{Array, LANES, Lanes, TexelSource, Wide, load, sideways, splat, texel_offset};
use super::light::Shine;
use super::rows::{BAND, Row, Rows, Table, Tile, flat_index};
use super::scene::Scene;
use super::sheet::Sheet;
use super::stretch::Stretch;
use super::strip::Entry;
use super::upright::{Cover, Texels, paint_wall};
use crate::art::atlas::{MIP_ENTRIES, Mip};
use crate::fixed::to_cells;
use crate::light::patch::{FULL_LIGHT, IN_THE_AIR, PLANE_KIND, mix};
use crate::render::pixels::{SOLID_ALPHA, tint};
use crate::render::span::{COLOUR, DEPTH, FLAT, SKY, SLOPE};
use crate::simd;
use crate::style::{EMISSIVE, MIRROR, OPACITY_SHIFT};

/// A strip's sheets, and where they are being painted.
#[derive(Clone, Copy)]
pub struct Sheets<'a> {
    pub all: &'a [Sheet],
    pub first_column: u32,
    pub band: &'a Range<u32>,
    pub plane: u32,
}

impl Sheets<'_> {
    /// Paints some surfaces, and then some layers.
    #[inline(never)]
    pub fn paint(
        self,
        scene: &Scene<'_>,
        entries: [&[Entry]; 2],
        tile: &mut Tile,
        shared: &mut Rows,
        shine: &mut Shine,
    ) {
        let Self { all: sheets, first_column, band, plane } = self;
        dispatch!(scene.level, simd => {
            Painter { simd, scene, sheets, first_column, band: band.clone(), plane }.paint(self, entries, tile, shared, shine)
        });
    }
}

/// Paints a mirror, or a sheet that has a view of its own, by way of the usual loops.
#[inline(never)]
fn paint_special(
    scene: &Scene<'_>,
    sheets: Sheets<'_>,
    entry: &Entry,
    is_layer: bool,
    tile: &mut Tile,
    shared: &mut Rows,
    shine: &mut Shine,
) {
    let span = &entry.span;
    let is_mirror = span.style & MIRROR != 0;
    let opacity = span.style >> OPACITY_SHIFT & 511;
    let is_hidden = if sheets.plane == COLOUR { is_mirror && opacity == 0 } else { span.reflections() > 0 };
    if is_hidden {
        return;
    }
    let scene = &Scene { view: &scene.view.through(span.lens, span.eye()), ..*scene };
    let plain = &[Entry { is_special: false, ..*entry }];
    if !(is_mirror && sheets.plane == COLOUR) {
        return sheets.paint(
            scene,
            if is_layer && !is_mirror { [&[], plain] } else { [plain, &[]] },
            tile,
            shared,
            shine,
        );
    }
    let mut own = Tile([[0; LANES]; BAND]);
    sheets.paint(scene, [plain, &[]], &mut own, shared, shine);
    let band = sheets.band;
    dispatch!(scene.level, simd => {
        let cover = Cover::new(simd, &sheets.all[entry.sheet]);
        for row in entry.top.max(band.start)..entry.bottom.min(band.end) {
            let line = (row - band.start) as usize;
            let share = cover.at(row).select(splat(simd, opacity), splat(simd, 0));
            let mixed = Wide::new(load(simd, &tile.0[line])).mix(Wide::new(load(simd, &own.0[line])), share);
            mixed.pack().store_array(&mut tile.0[line]);
        }
    });
}

struct Painter<'a, S: Simd> {
    simd: S,
    scene: &'a Scene<'a>,
    sheets: &'a [Sheet],
    first_column: u32,
    band: Range<u32>,
    plane: u32,
}

impl<S: Simd> Painter<'_, S> {
    #[inline(always)]
    fn paint(
        &self,
        sheets: Sheets<'_>,
        [surfaces, layers]: [&[Entry]; 2],
        tile: &mut Tile,
        shared: &mut Rows,
        shine: &mut Shine,
    ) {
        let is_smooth = self.scene.view.is_smooth != 0;
        for entry in surfaces {
            let Some((rows, lines)) = self.clip(entry, tile) else { continue };
            let sheet = &self.sheets[entry.sheet];
            match entry.span.kind() {
                _ if entry.is_special => paint_special(self.scene, sheets, entry, false, tile, shared, shine),
                kind if kind == SLOPE || is_smooth && self.plane == COLOUR => {
                    general::paint(self.scene, self.stretch(entry, false), lines, shared, shine)
                }
                FLAT => {
                    let lights = shine.on(self.scene, &self.stretch(entry, false), lines.len());
                    self.flat(entry, rows, lines, shared.flat_for(self.scene.view, entry, &self.band), lights)
                }
                _ if self.plane != COLOUR => {
                    let (cover, value) = (Cover::new(self.simd, sheet), self.depth_or_id(sheet));
                    for (row, line) in rows.zip(lines) {
                        cover.put(row, line, value);
                    }
                }
                SKY => self.sky(sheet, rows, lines, shared),
                _ => match shine.on(self.scene, &self.stretch(entry, false), lines.len()) {
                    Some(lights) => self.lit_wall(sheet, rows, lines, lights),
                    None => self.wall(sheet, rows, lines),
                },
            }
        }
        for entry in layers {
            let Some((rows, lines)) = self.clip(entry, tile) else { continue };
            let has_light_by_rows = self.scene.light.is_some()
                && entry.span.style & EMISSIVE == 0
                && entry.span.plane & PLANE_KIND != IN_THE_AIR;
            if entry.is_special {
                paint_special(self.scene, sheets, entry, true, tile, shared, shine)
            } else if is_smooth || entry.span.lies() || has_light_by_rows {
                general::paint(self.scene, self.stretch(entry, true), lines, shared, shine)
            } else {
                let sheet = &self.sheets[entry.sheet];
                let gain = match shine.on(self.scene, &self.stretch(entry, true), 1) {
                    Some(lights) => {
                        let light = Wide::new(load(self.simd, &lights[0])).tint(tint(self.scene.world, &entry.span));
                        light.scale(load(self.simd, &sheet.scale))
                    }
                    None => Wide::new(load(self.simd, &sheet.gain)),
                };
                self.layer(sheet, rows, lines, gain)
            }
        }
    }

    #[inline(always)]
    fn stretch<'e>(&'e self, entry: &'e Entry, is_layer: bool) -> Stretch<'e> {
        let sheet = &self.sheets[entry.sheet];
        Stretch { entry, sheet, first_column: self.first_column, band: self.band.clone(), plane: self.plane, is_layer }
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
        simd::to_cells(load(self.simd, &sheet.depth))
    }

    #[inline(always)]
    fn wall(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array]) {
        let cover = Cover::new(self.simd, sheet);
        let first = rows.start;
        paint_wall::<_, true>(
            self.simd,
            self.scene,
            sheet,
            rows,
            #[inline(always)]
            |row, colours| cover.put(row, &mut lines[(row - first) as usize], colours),
        );
    }

    #[inline(always)]
    fn lit_wall(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array], lights: &[Array]) {
        let simd = self.simd;
        let cover = Cover::new(simd, sheet);
        let scale = load(simd, &sheet.scale);
        let haze = load(simd, &sheet.haze);
        let first = rows.start;
        paint_wall::<_, false>(
            simd,
            self.scene,
            sheet,
            rows,
            #[inline(always)]
            |row, texels| {
                let line = (row - first) as usize;
                let gain = Wide::new(load(simd, &lights[line])).scale(scale);
                cover.put(row, &mut lines[line], Wide::new(texels).shade(gain, haze));
            },
        );
    }

    #[inline(always)]
    fn sky(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array], shared: &mut Rows) {
        let cover = Cover::new(self.simd, sheet);
        let texels = Texels::new(self.simd, self.scene, sheet, rows.start);
        let (gain, haze) = (Wide::new(load(self.simd, &sheet.gain)), load(self.simd, &sheet.haze));
        for (row, line) in rows.zip(lines) {
            let index = texels.index(splat(self.simd, shared.shapes.sky(self.scene.view, row) << 16));
            cover.put(row, line, Wide::new(texels.atlas.gather(index)).dim(gain, haze));
        }
    }

    #[inline(always)]
    fn layer(&self, sheet: &Sheet, rows: Range<u32>, lines: &mut [Array], gain: Wide<S>) {
        let simd = self.simd;
        let (cover, mut texels) = (Cover::new(simd, sheet), Texels::new(simd, self.scene, sheet, rows.start));
        let haze = load(simd, &sheet.haze);
        let opacity = (load(simd, &sheet.style) >> OPACITY_SHIFT) & 511;
        let measure = if self.plane == COLOUR { haze } else { self.depth_or_id(sheet) };
        // All of a sprite's lanes reach their next texel on the same row, so one gather serves until then.
        let (mut known, mut value, mut opaqueness) = (splat(simd, u32::MAX), measure, opacity);
        let (mut is_clear, mut is_cut_out, lanes) = (true, true, cover.height.simd_ne(0));
        for (row, line) in rows.zip(lines) {
            let index = texels.next();
            if (index.simd_ne(known) & lanes).any_true() {
                let texel = texels.atlas.gather(index);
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
    fn flat(&self, entry: &Entry, rows: Range<u32>, lines: &mut [Array], table: &Table, lights: Option<&[Array]>) {
        let (simd, view, span) = (self.simd, self.scene.view, &entry.span);
        let cover = Cover::new(simd, &self.sheets[entry.sheet]);
        let shared = &table[(rows.start - self.band.start) as usize..];
        if self.plane != COLOUR {
            for ((row, line), shared) in rows.zip(lines).zip(shared) {
                cover.put(
                    row,
                    line,
                    splat(
                        simd,
                        if self.plane == DEPTH { to_cells(shared.shape.flat.depth).to_bits() } else { span.id },
                    ),
                );
            }
            return;
        }
        let sideways = sideways(simd, view, self.first_column);
        let atlas = &self.scene.world.atlas;
        let texture = FlatTexture {
            texels: TexelSource::new(&atlas.texels),
            mips: &atlas.mips[span.mip as usize..][..MIP_ENTRIES as usize],
            sideways,
        };
        if span.style & EMISSIVE == 0 && lights.is_none() {
            for ((row, line), shared) in rows.zip(lines).zip(shared) {
                cover.put(
                    row,
                    line,
                    texture.read(shared).dim(Wide::splat(simd, shared.shape.gain), splat(simd, shared.shape.haze)),
                );
            }
            return;
        }
        if span.style & EMISSIVE != 0 {
            for ((row, line), shared) in rows.zip(lines).zip(shared) {
                let gain = mix(0, FULL_LIGHT, shared.shape.flat.clearness);
                cover.put(
                    row,
                    line,
                    texture.read(shared).shade(Wide::new(splat(simd, gain)), splat(simd, shared.shape.haze)),
                );
            }
            return;
        }
        for (((row, line), shared), light) in rows.zip(lines).zip(shared).zip(lights.unwrap_or_default()) {
            let light = Wide::new(load(simd, light));
            cover.put(
                row,
                line,
                texture
                    .read(shared)
                    .shade(light.scale(splat(simd, shared.shape.flat.clearness)), splat(simd, shared.shape.haze)),
            );
        }
    }
}

struct FlatTexture<'a, S: Simd> {
    texels: TexelSource<'a>,
    mips: &'a [Mip],
    sideways: Lanes<S>,
}

impl<S: Simd> FlatTexture<'_, S> {
    #[inline(always)]
    fn read(&self, row: &Row) -> Wide<S> {
        let mip = self.mips[(row.shape.flat.mip % MIP_ENTRIES) as usize];
        Wide::new(self.texels.gather(flat_index(row.place(self.sideways), mip)))
    }
}
