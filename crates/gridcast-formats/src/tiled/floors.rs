//! A group of layers that has a `height` is a floor.

use super::model::Layer;
use crate::editor::is_same;
use crate::files::excerpt;
use crate::reading::Reading;

/// What is in the group does not inherit it.
pub fn take_height(layer: &mut Layer, reading: &mut Reading) -> Option<f64> {
    let named = layer.properties.values.data.entries().filter(|(name, _)| is_same(name, "height"));
    let text = named.last().filter(|_| layer.kind == "group")?.1.text().unwrap_or_default();
    let height = text.trim().parse().ok().filter(|height: &f64| height.is_finite());
    if height.is_none() {
        reading.warn(format_args!("group {} is not a floor: its height is not a number", excerpt(&layer.name)));
    } else {
        layer.properties.values.remove("height");
    }
    height
}

/// The layers of each floor, from the lowest up. What is in no floor's group is at zero, or else on the lowest floor.
pub fn part(all: Vec<Layer>) -> Vec<(f64, Vec<Layer>)> {
    let height = |layer: &Layer| layer.floor_height.unwrap_or(0.0);
    let mut heights = Vec::from_iter(all.iter().filter(|layer| layer.holds_tiles()).map(height));
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    heights.resize(heights.len().max(1), 0.0);
    let mut floors = Vec::from_iter(heights.iter().map(|&height| (height, Vec::new())));
    for layer in all {
        let floor = heights.partition_point(|&own| own <= height(&layer)).saturating_sub(1);
        floors[floor].1.push(layer);
    }
    floors
}
