use fearless_simd::Level;

use crate::light::cache::Lit;
use crate::render::camera::View;
use crate::world::scenery::Scenery;

/// One view, and all that it is drawn from.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a Scenery<'a>,
    /// `None` in ambient light alone.
    pub light: Option<Lit<'a>>,
    pub view: &'a View,
    pub level: Level,
}
