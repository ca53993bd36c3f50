//! The pixel pass, one pixel at a time: the reference. Twin of `shaders/pixels.wgsl`.

use glam::{IVec2, UVec2};

use super::camera::View;
use super::lens::closing;
use super::shine::light_on;
use super::span::{COLOUR, DEPTH, FLAT, SKY, SLOPE, SPRITE_BIT, Span};
use crate::art::lookup::{self, Edges};
use crate::fixed::{FAR, along_and_across, bit_length, mul_div, mul_shift, mul_signed, to_cells};
use crate::light::cache::Lit;
use crate::light::patch::{FULL_LIGHT, mix};
use crate::ray::walk::point_along;
use crate::record::constants;
use crate::slots::slot_of;
use crate::style::{CLEARNESS_SHIFT, EMISSIVE, FACE_SHIFT, MIRROR, OPACITY_SHIFT, SLANTED, TINTED};
use crate::world::scenery::Scenery;
use crate::world::sprites::sprite::{Billboard, ON_CEILING};

constants! {
    /// How bright north and south faces are, Q8.
    SIDE_SHADE = 200;
    /// How bright faces at 45° are.
    SLANT_SHADE = 228;
    /// A layer at least this opaque (Q8) gives its pixel's depth and id.
    SOLID_ALPHA = 128;
    /// The share of the sky's picture, from its top, that goes on being mirrored above it, Q16.
    ZENITH = 1 << 14;
    /// A pixel covers far more floor lengthwise than across. This much of that length (Q16) keeps the floor from
    /// shimmering without blurring it much.
    FOOTPRINT_SHARE = 3 << 14;
    LONGEST_FOOTPRINT = u32::MAX / FOOTPRINT_SHARE;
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
pub fn slope_depth(view: &View, span: &Span, row: u32) -> u32 {
    mul_div(span.depth, view.focal, closing(view, span, row)).min(span.u)
}

#[inline(always)]
pub fn depth_at(view: &View, span: &Span, row: u32) -> u32 {
    match span.kind() {
        FLAT => flat_depth(view, span.depth, row),
        SLOPE => slope_depth(view, span, row),
        _ => span.depth,
    }
}

#[inline(always)]
pub fn flat_row(view: &View, drop: u32, row: u32) -> FlatRow {
    let depth = flat_depth(view, drop, row);
    let scaled = mul_shift(depth, view.repeat, 16);
    FlatRow { depth, scaled, mip: flat_mip(view, scaled, row), clearness: view.clearness(depth) }
}

/// The entry of the mip table for a row that is `scaled` textures deep.
#[inline(always)]
pub fn flat_mip(view: &View, scaled: u32, row: u32) -> u32 {
    mip_for(view, scaled, view.downward(row).unsigned_abs())
}

/// The same by how far the row is from its plane's horizon.
#[inline(always)]
pub fn mip_for(view: &View, scaled: u32, half_pixels: u32) -> u32 {
    view.mip(bit_length((scaled / half_pixels.max(1)).min(LONGEST_FOOTPRINT) * FOOTPRINT_SHARE))
}

/// Where a row of floor crosses a sprite that lies on it, from the picture's top left corner: in the middle of the
/// frame (Q16), and for each half pixel (Q24). Both wrap.
#[inline(always)]
pub fn lying_row(view: &View, sprite: &Billboard, depth: u32) -> (IVec2, IVec2) {
    // From below, its right is on the other side.
    let side = if sprite.traits & ON_CEILING != 0 { -1 } else { 1 };
    let turned = |way: IVec2| IVec2::new(way.y.wrapping_mul(side), way.x.wrapping_neg());
    let middle = turned(sprite.ahead_and_right(point_along(view.eye, view.forward, view.bits, depth)));
    let step = view.across.map(|part| mul_signed(part, depth, view.bits + view.column_bits - 8));
    let half = IVec2::new(sprite.width as i32, sprite.top - sprite.bottom) / 2;
    (middle.wrapping_add(half), turned(along_and_across(step, sprite.front)))
}

/// Down the sky's texture, Q16. The horizon is its lower edge, and all its rows are as high as each other.
#[inline(always)]
pub fn sky_v(view: &View, row: u32) -> u32 {
    let up = mul_div(view.downward(row).unsigned_abs() << 11, view.sky_scale, view.focal);
    let above = up.wrapping_sub(1 << 16) % (2 * ZENITH);
    if up <= 0xffff { 0xffff - up } else { above.min(2 * ZENITH - 1 - above) }
}

/// Reads textures and light for one column. Its view must be the one [through](View::through) each span's lens.
pub struct Shader<'a> {
    pub world: &'a Scenery<'a>,
    /// `None` in ambient light alone.
    pub light: Option<Lit<'a>>,
    pub view: &'a View,
    pub column: u32,
}

impl Shader<'_> {
    /// What a span makes of a pixel in one plane. A layer is laid over `under`.
    pub fn paint(&self, plane: u32, span: &Span, row: u32, under: Option<u32>) -> u32 {
        let view = self.view;
        let depth = depth_at(view, span, row);
        let clearness = if span.lies() { view.clearness(depth) } else { span.style >> CLEARNESS_SHIFT };
        let side = match span.style & (3 | EMISSIVE | 1 << FACE_SHIFT | SLANTED) {
            0 => SIDE_SHADE,
            SLANTED => SLANT_SHADE,
            _ => 256,
        };
        let texel = self.texel(span, row, under.is_some());
        let alpha = layer_alpha(span, texel);
        let value = match plane {
            COLOUR => shade(texel, self.tinted_light(span, row), (side * clearness) >> 8, view.fog, clearness),
            DEPTH => to_cells(depth).to_bits(),
            _ => span.id,
        };
        match under {
            Some(under) if plane == COLOUR => mix(under, value, alpha) | 0xff00_0000,
            Some(under) if alpha < SOLID_ALPHA && span.style & MIRROR == 0 => under,
            _ => value,
        }
    }

    /// The entry of the mip table and the place in the picture (Q16) that a pixel shows, if it lies on the picture.
    pub fn place(&self, span: &Span, row: u32) -> Option<(u32, UVec2)> {
        let view = self.view;
        let sideways = view.sideways(self.column);
        match span.kind() {
            FLAT | SLOPE if span.id & SPRITE_BIT != 0 => {
                let sprite = billboard(self.world, span);
                let depth = depth_at(view, span, row);
                let (middle, step) = lying_row(view, sprite, depth);
                let off = middle.wrapping_add(step.wrapping_mul(IVec2::splat(sideways)) >> 8).as_uvec2();
                let place = UVec2::new(mul_shift(off.x, sprite.per_width, 16), mul_shift(off.y, sprite.per_height, 16));
                let is_on = off.x < sprite.width && off.y < (sprite.top - sprite.bottom) as u32;
                is_on.then(|| (span.mip + flat_mip(view, mul_shift(depth, sprite.per_height, 16), row), place))
            }
            FLAT => {
                let flat = flat_row(view, span.depth, row);
                let (middle, step) = flat.ground(view);
                Some((span.mip + flat.mip, middle.wrapping_add(step.wrapping_mul(UVec2::splat(sideways as u32))) >> 16))
            }
            SLOPE => {
                let point = point_along(view.eye, view.ray(self.column), view.bits, slope_depth(view, span, row));
                Some((span.mip, point.as_uvec2().wrapping_mul(UVec2::splat(view.repeat)) >> 16))
            }
            SKY => Some((span.mip, UVec2::new(span.u, sky_v(view, row)))),
            _ => {
                let v = span.v_origin.wrapping_add(span.v_step.wrapping_mul(view.downward(row) as u32));
                Some((span.mip, UVec2::new(span.u, v >> 16)))
            }
        }
    }

    pub fn texel(&self, span: &Span, row: u32, is_layer: bool) -> u32 {
        let atlas = &self.world.atlas;
        self.place(span, row).map_or(0, |(entry, place)| match atlas.mips[entry as usize] {
            mip if self.view.is_smooth == 0 => lookup::nearest(atlas, mip, place),
            mip => lookup::smooth(atlas, mip, place, edges(span, is_layer)),
        })
    }

    fn tinted_light(&self, span: &Span, row: u32) -> u32 {
        let light = self.light(span, row);
        let tint = tint(self.world, span);
        each_channel(|shift| ((light >> shift & 255) * ((tint >> shift & 255) + 1)) >> 8)
    }

    fn light(&self, span: &Span, row: u32) -> u32 {
        match &self.light {
            _ if span.style & EMISSIVE != 0 => FULL_LIGHT,
            Some(lit) if span.plane != 0 => light_on(lit, self.view, span, self.column, row),
            _ => self.view.ambient,
        }
    }
}

#[inline(always)]
pub fn billboard<'a>(world: &'a Scenery<'a>, span: &Span) -> &'a Billboard {
    &world.sprites.billboards()[slot_of(span.id)]
}

#[inline(always)]
pub fn tint(world: &Scenery<'_>, span: &Span) -> u32 {
    if span.style & TINTED == 0 { 0xff_ffff } else { billboard(world, span).tint }
}

#[inline(always)]
pub fn edges(span: &Span, is_layer: bool) -> Edges {
    match span.kind() {
        _ if is_layer && span.style & MIRROR == 0 => Edges::CutOut,
        SKY => Edges::Round,
        _ => Edges::Repeat,
    }
}

/// How much of a layer shows, Q8.
pub fn layer_alpha(span: &Span, texel: u32) -> u32 {
    let alpha = if span.style & MIRROR != 0 { 256 } else { (texel >> 24) + (texel >> 31) };
    (alpha * (span.style >> OPACITY_SHIFT & 511)) >> 8
}

fn each_channel(channel: impl Fn(u32) -> u32) -> u32 {
    channel(0) | channel(8) << 8 | channel(16) << 16
}

#[inline]
pub fn shade(texel: u32, light: u32, scale: u32, fog: u32, clearness: u32) -> u32 {
    let channel = |shift: u32| {
        let gain = ((light >> shift & 255) * scale) >> 8;
        let haze = ((fog >> shift & 255) * (256 - clearness)) >> 8;
        ((((texel >> shift & 255) * gain) >> 7) + haze).min(255)
    };
    each_channel(channel) | 0xff00_0000
}
