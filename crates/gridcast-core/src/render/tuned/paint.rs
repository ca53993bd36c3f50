//! The tuned pixel pass: paints a strip's sheets on a canvas.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::canvas::{Canvas, Measures, Tile};
use super::lanes::{Array, Lanes, TexelSource, Wide, load, sideways, splat, texel_offset};
use super::light::Shine;
use super::rows::{Row, Rows, Table, flat_index};
use super::scene::Scene;
use super::sheet::Sheet;
use super::stretch::Stretch;
use super::strip::Entry;
use super::upright::{Cover, Texels, paint_wall};
use super::{general, measures, smooth};
use crate::art::atlas::{MIP_ENTRIES, Mip};
use crate::light::patch::{FULL_LIGHT, IN_THE_AIR, PLANE_KIND, mix};
use crate::render::pixels::{SOLID_ALPHA, tint};
use crate::render::span::{FLAT, SKY, SLOPE, UPRIGHT};
use crate::simd;
use crate::style::{EMISSIVE, MIRROR, OPACITY_SHIFT};

/// One thread's memory for painting.
pub struct Brushes {
    pub canvas: Canvas,
    /// Where a mirror's own colour is painted.
    spare: Tile,
    pub rows: Rows,
    shine: Shine,
}

impl Default for Brushes {
    fn default() -> Self {
        Self { canvas: Canvas([Tile::BLANK; _]), spare: Tile::BLANK, rows: Rows::new(), shine: Shine::default() }
    }
}

/// A strip's sheets, and where they are being painted.
#[derive(Clone, Copy)]
pub struct Sheets<'a> {
    pub all: &'a [Sheet],
    pub first_column: u32,
    pub band: &'a Range<u32>,
    pub has_colour: bool,
    /// Whether depth or ids are wanted.
    pub has_measures: bool,
}

impl Sheets<'_> {
    /// Paints some surfaces, and then some layers.
    #[inline(always)]
    pub fn paint(self, scene: &Scene<'_>, [surfaces, layers]: [&[Entry]; 2], brushes: &mut Brushes) {
        if self.has_colour && !surfaces.is_empty() {
            self.paint_surfaces(scene, surfaces, brushes);
        }
        if self.has_measures && !surfaces.is_empty() {
            self.measure_surfaces(scene, surfaces, brushes);
        }
        if !layers.is_empty() {
            self.paint_layers(scene, layers, brushes);
        }
    }

    #[inline(never)]
    fn paint_surfaces(self, scene: &Scene<'_>, entries: &[Entry], brushes: &mut Brushes) {
        dispatch!(scene.level, simd => Painter { simd, scene, sheets: self }.surfaces(entries, brushes));
    }

    #[inline(never)]
    fn measure_surfaces(self, scene: &Scene<'_>, entries: &[Entry], brushes: &mut Brushes) {
        dispatch!(scene.level, simd => {
            for entry in entries.iter().filter(|entry| entry.span.reflections() == 0) {
                let Some((rows, lines)) = entry.clip(self.band) else { continue };
                let (_, lines) = brushes.canvas.lines(lines);
                measures::surface(simd, scene, (entry, &self.all[entry.sheet]), rows, lines, &mut brushes.rows.shapes);
            }
        });
    }

    #[inline(never)]
    fn paint_layers(self, scene: &Scene<'_>, entries: &[Entry], brushes: &mut Brushes) {
        dispatch!(scene.level, simd => Painter { simd, scene, sheets: self }.layers(entries, brushes));
    }

    /// Paints a mirror, or a sheet that has a view of its own, by way of the usual loops.
    #[inline(never)]
    fn paint_special(mut self, scene: &Scene<'_>, entry: &Entry, is_layer: bool, brushes: &mut Brushes) {
        let span = &entry.span;
        let scene = &Scene { view: &scene.view.through(span.lens, span.eye()), ..*scene };
        let plain = &[Entry { is_special: false, ..*entry }];
        self.has_measures &= is_layer && span.reflections() == 0;
        if span.style & MIRROR == 0 {
            if self.has_colour || self.has_measures {
                self.paint(scene, if is_layer { [&[], plain] } else { [plain, &[]] }, brushes);
            }
            return;
        }
        let opacity = span.style >> OPACITY_SHIFT & 511;
        self.has_colour &= opacity != 0;
        let lines = entry.clip(self.band).filter(|_| self.has_colour).map_or(0..0, |(_, lines)| lines);
        brushes.spare.0[lines.clone()].copy_from_slice(&brushes.canvas.0[0].0[lines.clone()]);
        self.paint(scene, [plain, &[]], brushes);
        dispatch!(scene.level, simd => {
            let own = &mut brushes.canvas.0[0].0[lines.clone()];
            for (own, reflected) in own.iter_mut().zip(&brushes.spare.0[lines]) {
                let mixed = Wide::new(load(simd, reflected)).mix(Wide::new(load(simd, own)), splat(simd, opacity));
                mixed.pack().store_array(own);
            }
        });
    }
}

struct Painter<'a, S: Simd> {
    simd: S,
    scene: &'a Scene<'a>,
    sheets: Sheets<'a>,
}

impl<S: Simd> Painter<'_, S> {
    #[inline(always)]
    fn surfaces(&self, entries: &[Entry], brushes: &mut Brushes) {
        let is_smooth = self.scene.view.is_smooth != 0;
        for entry in entries {
            let Some((rows, lines)) = entry.clip(self.sheets.band) else { continue };
            if entry.is_special {
                self.sheets.paint_special(self.scene, entry, false, brushes);
                continue;
            }
            let Brushes { canvas, rows: shared, shine, .. } = brushes;
            let lines = &mut canvas.0[0].0[lines];
            let stretch = self.stretch(entry, false);
            match entry.span.kind() {
                FLAT | UPRIGHT if is_smooth => smooth::paint(self.scene, stretch, lines, shared, shine),
                kind if kind == SLOPE || is_smooth => general::paint(self.scene, stretch, lines, None, shared, shine),
                FLAT => {
                    let lights = shine.on(self.scene, &stretch, lines.len());
                    self.flat(entry, rows, lines, shared.flat_for(self.scene.view, entry, self.sheets.band), lights)
                }
                SKY => self.sky(stretch.sheet, rows, lines, shared),
                _ => match shine.on(self.scene, &stretch, lines.len()) {
                    Some(lights) => self.lit_wall(stretch.sheet, rows, lines, lights),
                    None => self.wall(stretch.sheet, rows, lines),
                },
            }
        }
    }

    #[inline(always)]
    fn layers(&self, entries: &[Entry], brushes: &mut Brushes) {
        let is_smooth = self.scene.view.is_smooth != 0;
        for entry in entries {
            let Some((rows, lines)) = entry.clip(self.sheets.band) else { continue };
            if entry.is_special {
                self.sheets.paint_special(self.scene, entry, true, brushes);
                continue;
            }
            let Brushes { canvas, rows: shared, shine, .. } = brushes;
            let (lines, measures) = canvas.lines(lines);
            let measures = self.sheets.has_measures.then_some(measures);
            let stretch = self.stretch(entry, true);
            let has_light_by_rows = self.scene.light.is_some()
                && entry.span.style & EMISSIVE == 0
                && entry.span.plane & PLANE_KIND != IN_THE_AIR;
            if is_smooth || entry.span.lies() || has_light_by_rows {
                general::paint(self.scene, stretch, lines, measures, shared, shine);
                continue;
            }
            let gain = match shine.on(self.scene, &stretch, 1) {
                Some(lights) => {
                    let light = Wide::new(load(self.simd, &lights[0])).tint(tint(self.scene.world, &entry.span));
                    light.scale(load(self.simd, &stretch.sheet.scale))
                }
                None => Wide::new(load(self.simd, &stretch.sheet.gain)),
            };
            self.layer(stretch.sheet, rows, lines, measures, gain);
        }
    }

    #[inline(always)]
    fn stretch<'e>(&'e self, entry: &'e Entry, is_layer: bool) -> Stretch<'e> {
        let Sheets { all, first_column, band, has_colour, .. } = self.sheets;
        Stretch { entry, sheet: &all[entry.sheet], first_column, band: band.clone(), has_colour, is_layer }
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
    fn layer(
        &self,
        sheet: &Sheet,
        rows: Range<u32>,
        lines: &mut [Array],
        mut measures: Option<Measures<'_>>,
        gain: Wide<S>,
    ) {
        let simd = self.simd;
        let cover = Cover::new(simd, sheet);
        let lanes = cover.height.simd_ne(0);
        let mut texels = Texels::new(simd, self.scene, sheet, rows.start);
        let haze = load(simd, &sheet.haze);
        let opacity = lanes.select((load(simd, &sheet.style) >> OPACITY_SHIFT) & 511, splat(simd, 0));
        let depth = if measures.is_some() { simd::to_cells(load(simd, &sheet.depth)) } else { haze };
        // All of a sprite's lanes reach their next texel on the same row, so one gather serves until then.
        let mut known = splat(simd, u32::MAX);
        let mut colour = haze;
        let mut opaqueness = opacity;
        let mut is_clear = true;
        let mut is_cut_out = true;
        for (number, (row, line)) in rows.zip(lines).enumerate() {
            let index = texels.next();
            if (index.simd_ne(known) & lanes).any_true() {
                let texel = texels.atlas.gather(index);
                known = index;
                opaqueness = texel_offset((texel >> 24) + (texel >> 31), opacity) >> 8;
                is_clear = opaqueness.simd_eq(0).all_true();
                is_cut_out = (opaqueness & 255).simd_eq(0).all_true();
                colour = Wide::new(texel).shade(gain, haze);
            }
            if is_clear {
                continue;
            }
            let under = load(simd, line);
            let alpha = cover.at(row).select(opaqueness, splat(simd, 0));
            let is_solid = alpha.cast_signed().simd_gt(SOLID_ALPHA as i32 - 1);
            if is_cut_out {
                is_solid.select(colour, under).store_array(line);
            } else {
                Wide::new(under).mix(Wide::new(colour), alpha).pack().store_array(line);
            }
            if let Some(measures) = &mut measures {
                measures.put(number, is_solid, depth, load(simd, &sheet.id));
            }
        }
    }

    #[inline(always)]
    fn flat(&self, entry: &Entry, rows: Range<u32>, lines: &mut [Array], table: &Table, lights: Option<&[Array]>) {
        let simd = self.simd;
        let view = self.scene.view;
        let span = &entry.span;
        let cover = Cover::new(simd, &self.sheets.all[entry.sheet]);
        let shared = &table[(rows.start - self.sheets.band.start) as usize..];
        let sideways = sideways(simd, view, self.sheets.first_column);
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
