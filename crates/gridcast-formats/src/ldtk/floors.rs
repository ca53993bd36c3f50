//! Levels that lie at one place, at different world depths, are the floors of one map.

use glam::I64Vec2;

use super::model::Level;
use crate::editor::is_same;

/// A usual room and the slab over it.
const HEIGHT_A_DEPTH: f64 = 1.125;

fn corner(level: &Level) -> I64Vec2 {
    I64Vec2::new(level.world_x, level.world_y)
}

/// In pixels, from the corner of the level that was chosen.
pub fn offset(level: &Level, chosen: &Level) -> I64Vec2 {
    corner(level).saturating_sub(corner(chosen))
}

/// Whether it shares the chosen level's corner, or lies within that level.
pub fn is_floor_of(level: &Level, chosen: &Level) -> bool {
    let size = |level: &Level| I64Vec2::new(level.px_wid, level.px_hei);
    let offset = offset(level, chosen);
    let is_within = offset.min_element() >= 0 && offset.saturating_add(size(level)).cmple(size(chosen)).all();
    level.world_depth != chosen.world_depth && (offset == I64Vec2::ZERO || is_within)
}

/// `lowest` is the world depth of floor 0.
pub fn height(level: &Level, lowest: i32) -> f64 {
    let given = level.field_instances.iter().find(|field| is_same(&field.name, "height"));
    given
        .and_then(|field| field.value.as_f64())
        .unwrap_or((f64::from(level.world_depth) - f64::from(lowest)) * HEIGHT_A_DEPTH)
}
