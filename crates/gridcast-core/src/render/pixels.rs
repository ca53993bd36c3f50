//! The pixel pass, one pixel at a time: the reference. Twin of `shaders/pixels.wgsl`.

use glam::{IVec2, UVec2};

use super::camera::View;
use super::span::{CLEARNESS_SHIFT, COLOUR, DEPTH, EMISSIVE, FACE_SHIFT, FLAT, OPACITY_SHIFT, SKY, Span};
use crate::fixed::{FAR, bit_length, mul_div, mul_shift, mul_signed, to_cells};
use crate::light::map::{LightMap, mix};
use crate::ray::walk::point_along;
use crate::record::constants;
use crate::world::texture::Atlas;

constants! {
    /// Light that shows a texture as drawn, in each of three bytes.
    FULL_LIGHT = 0x80_8080;
    /// How bright north and south faces are, Q8.
    SIDE_SHADE = 200;
    /// A layer at least this opaque (Q8) gives its pixel's depth and id.
    SOLID_ALPHA = 128;
}

/// What one row of a floor or ceiling shares, wherever the camera stands and faces.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlatRow {
    pub depth: u32,
    /// The depth in textures.
    scaled: u32,
    pub mip: u32,
    pub clearness: u32,
}

impl FlatRow {
    /// Texture coordinates in the middle of the frame, and for each half pixel, Q32, wrapping.
    #[inline(always)]
    pub fn ground(&self, view: &View) -> (UVec2, UVec2) {
        let along = |vector: IVec2, shift: u32| vector.map(|part| mul_signed(part, self.scaled, shift)).as_uvec2();
        let eye = view.eye.as_uvec2().wrapping_mul(UVec2::splat(view.repeat));
        (eye.wrapping_add(along(view.forward, view.bits - 16)), along(view.across, view.bits + view.column_bits - 16))
    }
}

#[inline(always)]
pub fn flat_depth(view: &View, drop: u32, row: u32) -> u32 {
    mul_div(drop, view.focal, view.downward(row).unsigned_abs() << 11).min(FAR - 1)
}

#[inline(always)]
pub fn flat_row(view: &View, drop: u32, row: u32) -> FlatRow {
    let depth = flat_depth(view, drop, row);
    let scaled = mul_shift(depth, view.repeat, 16);
    // A pixel covers far more floor lengthwise than across. Three quarters of that length keeps
    // the floor from shimmering without blurring it much.
    let length = (scaled / view.downward(row).unsigned_abs().max(1)).min(87_381) * (3 << 14);
    FlatRow { depth, scaled, mip: view.mip(bit_length(length)), clearness: view.clearness(depth) }
}

/// Down the sky's texture, Q16: the horizon is its lower edge, and its top is never reached.
#[inline(always)]
pub fn sky_v(view: &View, row: u32) -> u32 {
    mul_div(0xffff, view.focal >> 1, (view.focal >> 1) + (view.downward(row).unsigned_abs() << 11))
}

/// Just short of a depth, so that a surface takes its light from its own side of a wall or door.
#[inline(always)]
pub fn short_of(depth: u32) -> u32 {
    depth - (depth >> 10) - depth.min(1)
}

/// Reads textures and light for one column.
pub struct Shader<'a> {
    pub atlas: &'a Atlas,
    pub light: LightMap<'a>,
    pub view: &'a View,
    pub column: u32,
}

impl Shader<'_> {
    /// What a span makes of a pixel in one plane. A layer is laid over `under`.
    pub fn paint(&self, plane: u32, span: &Span, row: u32, under: Option<u32>) -> u32 {
        let view = self.view;
        let (mut depth, mut clearness, mut side) = (span.depth, span.style >> CLEARNESS_SHIFT, 256);
        let texel = match span.kind() {
            FLAT => {
                let flat = flat_row(view, span.depth, row);
                (depth, clearness) = (flat.depth, flat.clearness);
                let (middle, step) = flat.ground(view);
                let place = middle.wrapping_add(step.wrapping_mul(UVec2::splat(view.sideways(self.column) as u32)));
                self.texel(span.mip + flat.mip, place >> 16)
            }
            SKY => self.texel(span.mip, UVec2::new(span.u, sky_v(view, row))),
            _ => {
                if span.style >> FACE_SHIFT & 1 == 0 && span.style & EMISSIVE == 0 {
                    side = SIDE_SHADE;
                }
                self.texel(span.mip, upright_place(view, span, row))
            }
        };
        let alpha = layer_alpha(span, texel);
        let value = match plane {
            COLOUR => shade(texel, self.light(span, row), (side * clearness) >> 8, view.fog, clearness),
            DEPTH => to_cells(depth).to_bits(),
            _ => span.id,
        };
        match under {
            Some(under) if plane == COLOUR => mix(under, value, alpha) | 0xff00_0000,
            Some(under) if alpha < SOLID_ALPHA => under,
            _ => value,
        }
    }

    pub fn texel(&self, mip: u32, place: UVec2) -> u32 {
        let mip = self.atlas.mips[mip as usize];
        let (width, height) = (mip.size & 0xffff, mip.size >> 16);
        self.atlas.texels[(mip.first_texel + ((place.y * height) >> 16) * width + ((place.x * width) >> 16)) as usize]
    }

    fn light(&self, span: &Span, row: u32) -> u32 {
        let view = self.view;
        if span.style & EMISSIVE != 0 {
            return FULL_LIGHT;
        }
        if self.light.is_dark() {
            return view.ambient;
        }
        let at = |depth: u32| {
            let sample = self.light.sample(point_along(view.eye, view.ray(self.column), view.bits, short_of(depth)));
            each_channel(|shift| ((sample >> shift & 255) + (view.ambient >> shift & 255)).min(255))
        };
        if span.kind() != FLAT {
            return at(span.depth);
        }
        // Both samples lie within the span, which no wall or shut door crosses.
        let first = row >> view.light_rows << view.light_rows;
        let at_row = |row: u32| at(flat_depth(view, span.depth, row.clamp(span.top(), span.bottom() - 1)));
        mix(at_row(first), at_row(first + (1 << view.light_rows)), (row - first) << (8 - view.light_rows))
    }
}

pub fn upright_place(view: &View, span: &Span, row: u32) -> UVec2 {
    UVec2::new(span.u, span.v_origin.wrapping_add(span.v_step.wrapping_mul(view.downward(row) as u32)) >> 16)
}

/// How much of a layer shows, Q8.
pub fn layer_alpha(span: &Span, texel: u32) -> u32 {
    (((texel >> 24) + (texel >> 31)) * (span.style >> OPACITY_SHIFT & 511)) >> 8
}

fn each_channel(channel: impl Fn(u32) -> u32) -> u32 {
    channel(0) | channel(8) << 8 | channel(16) << 16
}

fn shade(texel: u32, light: u32, scale: u32, fog: u32, clearness: u32) -> u32 {
    let channel = |shift: u32| {
        let gain = ((light >> shift & 255) * scale) >> 8;
        let haze = ((fog >> shift & 255) * (256 - clearness)) >> 8;
        ((((texel >> shift & 255) * gain) >> 7) + haze).min(255)
    };
    each_channel(channel) | 0xff00_0000
}
