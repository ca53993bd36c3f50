//! Reads a picture at a place. Twin of `shaders/texels.wgsl`.

use glam::UVec2;

use super::atlas::{Atlas, Mip};

/// What lies past a picture's edges.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    /// A wall or floor repeats.
    Repeat,
    /// The sky repeats only sideways.
    Round,
    /// A layer ends, and its clear texels lend no colour.
    CutOut,
}

/// `place` is Q16.
pub fn nearest(atlas: &Atlas, mip: Mip, place: UVec2) -> u32 {
    let size = UVec2::new(mip.size & 0xffff, mip.size >> 16);
    let texel: UVec2 = (place * size) >> 16;
    atlas.texels.get(mip.first_texel + texel.y * size.x + texel.x)
}

/// A blend of the four texels whose centres lie round a place.
pub fn smooth(atlas: &Atlas, mip: Mip, place: UVec2, edges: Edges) -> u32 {
    let width = mip.size & 0xffff;
    let ([left, right], across) = neighbours(place.x, width, edges != Edges::CutOut);
    let (rows, down) = neighbours(place.y, mip.size >> 16, edges == Edges::Repeat);
    let texel = |x: u32, y: u32| atlas.texels.get(mip.first_texel + y * width + x);
    let [upper, lower] = rows.map(|y| blend([texel(left, y), texel(right, y)], across, edges));
    blend([upper, lower], down, edges)
}

/// The texels before and after a place along one side, and the share of the second, Q8.
fn neighbours(place: u32, side: u32, repeats: bool) -> ([u32; 2], u32) {
    let at = place * side + 0x8000;
    let after = at >> 16;
    let [before_first, after_last] = if repeats { [side - 1, 0] } else { [0, side - 1] };
    let before = after.checked_sub(1).unwrap_or(before_first);
    ([before, if after < side { after } else { after_last }], at >> 8 & 255)
}

fn blend([first, second]: [u32; 2], share: u32, edges: Edges) -> u32 {
    let coloured =
        |own: u32, other: u32| if edges == Edges::CutOut && own >> 24 == 0 { other & 0xff_ffff } else { own };
    let [from, to] = [coloured(first, second), coloured(second, first)].map(u32::to_le_bytes);
    u32::from_le_bytes(
        [0, 1, 2, 3].map(|part| ((u32::from(from[part]) * (256 - share) + u32::from(to[part]) * share) >> 8) as u8),
    )
}
