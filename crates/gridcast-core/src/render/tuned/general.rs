//! Paints the sheets that the quicker loops do not know: smooth ones, slopes, and sprites that lie.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::bare;
use super::lanes::{Array, Lanes, TexelSource, Wide, load, sideways, splat, texel_offset};
use super::light::Shine;
use super::rows::Rows;
use super::scene::Scene;
use super::stretch::Stretch;
use super::upright::Cover;
use crate::art::lookup::Edges;
use crate::fixed::{mul_shift, to_cells};
use crate::light::patch::FULL_LIGHT;
use crate::render::pixels::{SOLID_ALPHA, Shader, billboard, edges, flat_mip, lying_row, tint};
use crate::render::span::{COLOUR, DEPTH, FLAT, SKY, SLOPE, Span};
use crate::simd::{self, mul_signed, quotient};
use crate::style::{EMISSIVE, OPACITY_SHIFT, TINTED};

/// `lines` begins at the stretch's first row. It is a call of its own, so that the quicker loops keep their registers.
#[inline(never)]
pub fn paint(scene: &Scene<'_>, stretch: Stretch<'_>, lines: &mut [Array], shared: &mut Rows, shine: &mut Shine) {
    if stretch.entry.span.kind() == SLOPE && stretch.is_layer {
        return paint_plainly(scene, &stretch, lines);
    }
    let lights = shine.on(scene, &stretch, lines.len());
    dispatch!(scene.level, simd => {
        let brush = Brush { scene, cover: Cover::new(simd, stretch.sheet), stretch: &stretch, lights };
        match stretch.entry.span.kind() {
            FLAT => brush.flat(lines, shared),
            SLOPE => brush.slope(lines),
            _ => brush.upright(lines, shared),
        }
    });
}

/// For a sprite that lies on a slope, which is too rare to earn a loop in lanes.
fn paint_plainly(scene: &Scene<'_>, stretch: &Stretch<'_>, lines: &mut [Array]) {
    let Stretch { entry, sheet, first_column, ref band, plane, .. } = *stretch;
    for (lane, column) in (0..sheet.rows.len()).zip(first_column..) {
        let [rows, depth, v_origin, v_step, anchor] =
            [&sheet.rows, &sheet.depth, &sheet.v_origin, &sheet.v_step, &sheet.anchor].map(|lanes| lanes[lane]);
        let span = Span { rows, depth, v_origin, v_step, plane: sheet.plane[lane], anchor, ..entry.span };
        let shader = Shader { world: scene.world, light: scene.light, view: scene.view, column };
        for row in span.top().max(band.start)..span.bottom().min(band.end) {
            let pixel = &mut lines[(row - entry.top.max(band.start)) as usize][lane];
            *pixel = shader.paint(plane, &span, row, Some(*pixel));
        }
    }
}

struct Brush<'a, S: Simd> {
    scene: &'a Scene<'a>,
    stretch: &'a Stretch<'a>,
    cover: Cover<S>,
    /// From its first row on, if it takes more than ambient light.
    lights: Option<&'a [Array]>,
}

/// Each lane's level of a picture.
#[derive(Clone, Copy)]
struct Level<S: Simd> {
    first: Lanes<S>,
    size: Lanes<S>,
}

impl<S: Simd> Brush<'_, S> {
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
    fn upright(&self, lines: &mut [Array], shared: &mut Rows) {
        let Stretch { entry, sheet, plane, .. } = *self.stretch;
        let (simd, view) = (self.cover.top.token(), self.scene.view);
        let level = Level { first: load(simd, &sheet.texels), size: load(simd, &sheet.size) };
        let opacity = (load(simd, &sheet.style) >> OPACITY_SHIFT) & 511;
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
            let value = match plane {
                COLOUR => Wide::new(texel).shade(gain, load(simd, &sheet.haze)),
                DEPTH => simd::to_cells(load(simd, &sheet.depth)),
                _ => load(simd, &sheet.id),
            };
            self.put(row, line, value, texel, opacity);
        }
    }

    #[inline(always)]
    fn slope(&self, lines: &mut [Array]) {
        let Stretch { sheet, first_column, plane, .. } = *self.stretch;
        let simd = self.cover.top.token();
        let view = self.scene.view;
        let level = Level { first: load(simd, &sheet.texels), size: load(simd, &sheet.size) };
        let rays = bare::rays(simd, self.scene, first_column);
        let tilt = load(simd, &sheet.v_origin).cast_signed();
        let scale = (load(simd, &sheet.v_step) & 31).cast_signed();
        let fog = splat(simd, view.fog_distance);
        for (row, line) in (self.first_row()..).zip(lines) {
            let downward = splat(simd, (view.downward(row) << 11) as u32).cast_signed();
            let closing = ((downward >> scale) + tilt).abs().cast_unsigned().max(1);
            let depth = quotient(load(simd, &sheet.depth), view.focal, closing).min(load(simd, &sheet.u));
            let value = match plane {
                COLOUR => {
                    let x = mul_signed(rays[0], depth, view.bits) + view.eye.x as u32;
                    let y = mul_signed(rays[1], depth, view.bits) + view.eye.y as u32;
                    let texel = self.read(level, [(x * view.repeat) >> 16, (y * view.repeat) >> 16]);
                    let clearness =
                        if view.fog_distance == 0 { splat(simd, 256) } else { quotient(fog, 256, (depth >> 8) + fog) };
                    let haze = Wide::splat(simd, view.fog).scale(splat(simd, 256) - clearness).pack() | 0xff00_0000;
                    Wide::new(texel).shade(self.light(row).scale(clearness), haze)
                }
                DEPTH => simd::to_cells(depth),
                _ => load(simd, &sheet.id),
            };
            self.cover.put(row, line, value);
        }
    }

    #[inline(always)]
    fn flat(&self, lines: &mut [Array], shared: &mut Rows) {
        let Stretch { entry, first_column, ref band, plane, is_layer, .. } = *self.stretch;
        let (simd, span) = (self.cover.top.token(), &entry.span);
        let Scene { world, view, .. } = self.scene;
        let table = shared.flat_for(view, entry, band);
        let sideways = sideways(simd, view, first_column);
        for (row, line) in (self.first_row()..).zip(lines) {
            let shared = &table[(row - band.start) as usize];
            let flat = shared.shape.flat;
            let [u, v] = shared.place(sideways);
            let mut place = [u >> 16, v >> 16];
            let mut mip = flat.mip;
            let mut kept = splat(simd, u32::MAX);
            if is_layer {
                let sprite = billboard(world, span);
                let (middle, step) = lying_row(view, sprite, flat.depth);
                let sides =
                    [(sprite.width, sprite.per_width), ((sprite.top - sprite.bottom) as u32, sprite.per_height)];
                for (axis, (side, per_side)) in sides.into_iter().enumerate() {
                    let off = (((sideways * step[axis] as u32).cast_signed() >> 8) + middle[axis]).cast_unsigned();
                    kept = off.simd_lt(side).select(kept, splat(simd, 0));
                    place[axis] = mul_signed(off.min(side - 1), splat(simd, per_side), 16);
                }
                mip = flat_mip(view, mul_shift(flat.depth, sprite.per_height, 16), row);
            }
            let mip = world.atlas.mips[(span.mip + mip) as usize];
            let texel =
                kept & self.read(Level { first: splat(simd, mip.first_texel), size: splat(simd, mip.size) }, place);
            let gain = self.light(row).scale(splat(simd, flat.clearness));
            let value = match plane {
                COLOUR => Wide::new(texel).shade(gain, splat(simd, shared.shape.haze)),
                DEPTH => splat(simd, to_cells(flat.depth).to_bits()),
                _ => splat(simd, span.id),
            };
            self.put(row, line, value, texel, splat(simd, span.style >> OPACITY_SHIFT & 511));
        }
    }

    #[inline(always)]
    fn put(&self, row: u32, line: &mut Array, mut value: Lanes<S>, texel: Lanes<S>, opacity: Lanes<S>) {
        if self.stretch.is_layer {
            let under = load(value.token(), line);
            let alpha = texel_offset((texel >> 24) + (texel >> 31), opacity) >> 8;
            value = if self.stretch.plane == COLOUR {
                Wide::new(under).mix(Wide::new(value), alpha).pack()
            } else {
                alpha.simd_ge(SOLID_ALPHA).select(value, under)
            };
        }
        self.cover.put(row, line, value);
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
        let upper = blend(texels.gather(upper + left), texels.gather(upper + right), across, edges);
        let lower = blend(texels.gather(lower + left), texels.gather(lower + right), across, edges);
        blend(upper, lower, down, edges)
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
fn blend<S: Simd>(mut first: Lanes<S>, mut second: Lanes<S>, share: Lanes<S>, edges: Edges) -> Lanes<S> {
    if edges == Edges::CutOut {
        (first, second) = (coloured(first, second), coloured(second, first));
    }
    Wide::new(first).mix(Wide::new(second), share).pack()
}

#[inline(always)]
fn coloured<S: Simd>(own: Lanes<S>, other: Lanes<S>) -> Lanes<S> {
    (own >> 24).simd_eq(0).select(other & 0xff_ffff, own)
}
