//! Paints the sheets that the quicker loops do not know: slopes, sprites that lie, and smooth skies and layers.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::canvas::Measures;
use super::lanes::{Array, Lanes, TexelSource, Wide, load, rays, sideways, splat, texel_offset};
use super::light::Shine;
use super::rows::{Rows, Shape};
use super::scene::Scene;
use super::sheet::Sheet;
use super::stretch::Stretch;
use super::upright::Cover;
use crate::art::lookup::Edges;
use crate::fixed::mul_shift;
use crate::light::patch::FULL_LIGHT;
use crate::render::camera::View;
use crate::render::pixels::{SOLID_ALPHA, Shader, billboard, edges, flat_mip, lying_row, tint};
use crate::render::span::{COLOUR, DEPTH, FLAT, IDS, SKY, SLOPE, Span};
use crate::simd::{self, mul_signed, quotient};
use crate::style::{EMISSIVE, OPACITY_SHIFT, TINTED};

/// `lines` begins at the stretch's first row. It is a call of its own, so that the quicker loops keep their registers.
/// Only a layer is given `measures`.
#[inline(never)]
pub fn paint(
    scene: &Scene<'_>,
    stretch: Stretch<'_>,
    lines: &mut [Array],
    measures: Option<Measures<'_>>,
    shared: &mut Rows,
    shine: &mut Shine,
) {
    if stretch.entry.span.kind() == SLOPE && stretch.is_layer {
        return paint_plainly(scene, &stretch, lines, measures);
    }
    let lights = shine.on(scene, &stretch, lines.len());
    dispatch!(scene.level, simd => {
        let mut brush = Brush { scene, cover: Cover::new(simd, stretch.sheet), stretch: &stretch, lights, measures };
        match stretch.entry.span.kind() {
            FLAT => brush.lying(lines, shared),
            SLOPE => brush.slope(lines),
            _ => brush.upright(lines, shared),
        }
    });
}

/// For a sprite that lies on a slope, which is too rare to earn a loop in lanes.
fn paint_plainly(scene: &Scene<'_>, stretch: &Stretch<'_>, lines: &mut [Array], mut measures: Option<Measures<'_>>) {
    let Stretch { entry, sheet, first_column, ref band, has_colour, .. } = *stretch;
    for (lane, column) in (0..sheet.rows.len()).zip(first_column..) {
        let [rows, depth, v_origin, v_step, anchor] =
            [&sheet.rows, &sheet.depth, &sheet.v_origin, &sheet.v_step, &sheet.anchor].map(|lanes| lanes[lane]);
        let span = Span { rows, depth, v_origin, v_step, plane: sheet.plane[lane], anchor, ..entry.span };
        let shader = Shader { world: scene.world, light: scene.light, view: scene.view, column };
        for row in span.top().max(band.start)..span.bottom().min(band.end) {
            let line = (row - stretch.first_row()) as usize;
            let paint = |plane: u32, pixel: &mut u32| *pixel = shader.paint(plane, &span, row, Some(*pixel));
            if has_colour {
                paint(COLOUR, &mut lines[line][lane]);
            }
            if let Some(Measures { depths, ids }) = &mut measures {
                paint(DEPTH, &mut depths[line][lane]);
                paint(IDS, &mut ids[line][lane]);
            }
        }
    }
}

/// Twin of `pixels::slope_depth`.
#[inline(always)]
pub fn slope_depths<S: Simd>(simd: S, view: &View, sheet: &Sheet, row: u32) -> Lanes<S> {
    let tilt = load(simd, &sheet.v_origin).cast_signed();
    let scale = (load(simd, &sheet.v_step) & 31).cast_signed();
    let downward = splat(simd, (view.downward(row) << 11) as u32).cast_signed();
    let closing = ((downward >> scale) + tilt).abs().cast_unsigned().max(1);
    quotient(load(simd, &sheet.depth), view.focal, closing).min(load(simd, &sheet.u))
}

struct Brush<'a, 'm, S: Simd> {
    scene: &'a Scene<'a>,
    stretch: &'a Stretch<'a>,
    cover: Cover<S>,
    /// From its first row on, if it takes more than ambient light.
    lights: Option<&'a [Array]>,
    measures: Option<Measures<'m>>,
}

/// Each lane's level of a picture.
#[derive(Clone, Copy)]
struct Level<S: Simd> {
    first: Lanes<S>,
    size: Lanes<S>,
}

impl<S: Simd> Brush<'_, '_, S> {
    #[inline(always)]
    fn first_row(&self) -> u32 {
        self.stretch.first_row()
    }

    /// With its sprite's tint.
    #[inline(always)]
    fn light(&self, row: u32) -> Wide<S> {
        let simd = self.cover.top.token();
        let span = &self.stretch.entry.span;
        let light = match self.lights {
            Some(lights) => load(simd, &lights[(row - self.first_row()) as usize]),
            None => splat(simd, if span.style & EMISSIVE != 0 { FULL_LIGHT } else { self.scene.view.ambient }),
        };
        if span.style & TINTED != 0 { Wide::new(light).tint(tint(self.scene.world, span)) } else { Wide::new(light) }
    }

    #[inline(always)]
    fn upright(&mut self, lines: &mut [Array], shared: &mut Rows) {
        let Stretch { entry, sheet, .. } = *self.stretch;
        let (simd, view) = (self.cover.top.token(), self.scene.view);
        let level = Level { first: load(simd, &sheet.texels), size: load(simd, &sheet.size) };
        let opacity = (load(simd, &sheet.style) >> OPACITY_SHIFT) & 511;
        let measures = [simd::to_cells(load(simd, &sheet.depth)), load(simd, &sheet.id)];
        for (row, line) in (self.first_row()..).zip(lines) {
            let v = if entry.span.kind() == SKY {
                splat(simd, shared.shapes.sky(view, row))
            } else {
                (load(simd, &sheet.v_origin) + load(simd, &sheet.v_step) * view.downward(row) as u32) >> 16
            };
            let texel = self.read(level, [load(simd, &sheet.u), v]);
            let gain = match self.lights {
                Some(_) => self.light(row).scale(load(simd, &sheet.scale)),
                None => Wide::new(load(simd, &sheet.gain)),
            };
            self.put(row, line, Wide::new(texel).shade(gain, load(simd, &sheet.haze)), texel, opacity, measures);
        }
    }

    #[inline(always)]
    fn slope(&self, lines: &mut [Array]) {
        let Stretch { sheet, first_column, .. } = *self.stretch;
        let simd = self.cover.top.token();
        let view = self.scene.view;
        let level = Level { first: load(simd, &sheet.texels), size: load(simd, &sheet.size) };
        let rays = rays(simd, view, first_column);
        let fog = splat(simd, view.fog_distance);
        for (row, line) in (self.first_row()..).zip(lines) {
            let depth = slope_depths(simd, view, sheet, row);
            let x = mul_signed(rays[0], depth, view.bits) + view.eye.x as u32;
            let y = mul_signed(rays[1], depth, view.bits) + view.eye.y as u32;
            let texel = self.read(level, [(x * view.repeat) >> 16, (y * view.repeat) >> 16]);
            let clearness =
                if view.fog_distance == 0 { splat(simd, 256) } else { quotient(fog, 256, (depth >> 8) + fog) };
            let haze = Wide::splat(simd, view.fog).scale(splat(simd, 256) - clearness).pack() | 0xff00_0000;
            self.cover.put(row, line, Wide::new(texel).shade(self.light(row).scale(clearness), haze));
        }
    }

    /// Paints a sprite that lies on a level floor or ceiling.
    #[inline(always)]
    fn lying(&mut self, lines: &mut [Array], shared: &mut Rows) {
        let Stretch { entry, first_column, ref band, .. } = *self.stretch;
        let simd = self.cover.top.token();
        let span = &entry.span;
        let Scene { world, view, .. } = self.scene;
        let table = shared.flat_for(view, entry, band);
        let sideways = sideways(simd, view, first_column);
        let sprite = billboard(world, span);
        let sides = [(sprite.width, sprite.per_width), ((sprite.top - sprite.bottom) as u32, sprite.per_height)];
        let opacity = splat(simd, span.style >> OPACITY_SHIFT & 511);
        for (row, line) in (self.first_row()..).zip(lines) {
            let Shape { flat, haze, cells, .. } = table[(row - band.start) as usize].shape;
            let (middle, step) = lying_row(view, sprite, flat.depth);
            let mut place = [sideways; 2];
            let mut is_on = self.cover.at(row);
            for (axis, &(side, per_side)) in sides.iter().enumerate() {
                let off = (((sideways * step[axis] as u32).cast_signed() >> 8) + middle[axis]).cast_unsigned();
                is_on &= off.simd_lt(side);
                place[axis] = mul_signed(off.min(side - 1), splat(simd, per_side), 16);
            }
            if !is_on.any_true() {
                continue;
            }
            let mip = flat_mip(view, mul_shift(flat.depth, sprite.per_height, 16), row);
            let mip = world.atlas.mips[(span.mip + mip) as usize];
            let texel = self.read(Level { first: splat(simd, mip.first_texel), size: splat(simd, mip.size) }, place);
            let texel = is_on.select(texel, splat(simd, 0));
            let colour = Wide::new(texel).shade(self.light(row).scale(splat(simd, flat.clearness)), splat(simd, haze));
            self.put(row, line, colour, texel, opacity, [splat(simd, cells), splat(simd, span.id)]);
        }
    }

    #[inline(always)]
    fn put(
        &mut self,
        row: u32,
        line: &mut Array,
        mut colour: Lanes<S>,
        texel: Lanes<S>,
        opacity: Lanes<S>,
        [depth, id]: [Lanes<S>; 2],
    ) {
        if self.stretch.is_layer {
            let alpha = texel_offset((texel >> 24) + (texel >> 31), opacity) >> 8;
            colour = Wide::new(load(colour.token(), line)).mix(Wide::new(colour), alpha).pack();
            let number = (row - self.first_row()) as usize;
            if let Some(measures) = &mut self.measures {
                measures.put(number, self.cover.at(row) & alpha.simd_ge(SOLID_ALPHA), depth, id);
            }
        }
        self.cover.put(row, line, colour);
    }

    /// Twin of `nearest` and `smooth` in `art::lookup`.
    #[inline(always)]
    fn read(&self, Level { first, size }: Level<S>, [u, v]: [Lanes<S>; 2]) -> Lanes<S> {
        let texels = TexelSource::new(&self.scene.world.atlas.texels);
        let (width, height) = (size & 0xffff, size >> 16);
        if self.scene.view.is_smooth == 0 {
            return texels.gather(first + texel_offset((v * height) >> 16, width) + ((u * width) >> 16));
        }
        let edges = edges(&self.stretch.entry.span, self.stretch.is_layer);
        let ([left, right], across) = neighbours(u, width, edges != Edges::CutOut);
        let ([upper, lower], down) = neighbours(v, height, edges == Edges::Repeat);
        let (upper, lower) = (first + texel_offset(upper, width), first + texel_offset(lower, width));
        let upper = blend(texels.gather_two(upper + left, upper + right), across, edges);
        let lower = blend(texels.gather_two(lower + left, lower + right), across, edges);
        blend([upper, lower], down, edges)
    }
}

#[inline(always)]
fn neighbours<S: Simd>(place: Lanes<S>, side: Lanes<S>, repeats: bool) -> ([Lanes<S>; 2], Lanes<S>) {
    let at = place * side + 0x8000;
    let (after, last) = (at >> 16, side - 1);
    // Before the first texel, the subtraction wraps to the greatest number.
    let pair = if repeats {
        [(after - 1).min(last), after.simd_lt(side).select(after, splat(side.token(), 0))]
    } else {
        [after.max(1) - 1, after.min(last)]
    };
    (pair, (at >> 8) & 255)
}

#[inline(always)]
fn blend<S: Simd>([mut first, mut second]: [Lanes<S>; 2], share: Lanes<S>, edges: Edges) -> Lanes<S> {
    if edges == Edges::CutOut {
        (first, second) = (coloured(first, second), coloured(second, first));
    }
    Wide::new(first).mix(Wide::new(second), share).pack()
}

#[inline(always)]
fn coloured<S: Simd>(own: Lanes<S>, other: Lanes<S>) -> Lanes<S> {
    (own >> 24).simd_eq(0).select(other & 0xff_ffff, own)
}
