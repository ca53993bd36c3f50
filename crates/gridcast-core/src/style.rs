//! The word that says how a span is shaded. Tiles and sprites each bring part of it.

use crate::record::constants;

constants! {
    /// The two low bits are the span's kind, and the next three its face.
    FACE_SHIFT = 2;
    EMISSIVE = 32;
    /// It is a mirror's own texture: a layer over the reflection, which gives its pixels their depth and id.
    MIRROR = 64;
    /// A Q8 factor.
    OPACITY_SHIFT = 8;
    /// It stands at 45°.
    SLANTED = 1 << 17;
    /// It is a sprite with a tint.
    TINTED = 1 << 18;
    /// A Q8 factor.
    CLEARNESS_SHIFT = 20;
}
