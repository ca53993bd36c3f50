//! What is drawn over and beside the view.

use crate::{Ray, Stops, Terrain};
use anyhow::Result;
use glam::{IVec2, UVec2};

use super::play::Play;
use crate::app::draw::canvas::{Canvas, Colour, INK, LETTER, MARGIN};
use crate::app::draw::floor::{FloorView, OUTSIDE};
use crate::app::draw::plan::{MARKER, Plan};

pub const ALARM: Colour = [255, 130, 120, 255];
/// Columns whose rays the minimap shows, spread evenly over the frame.
const SHOWN_RAYS: u32 = 160;
/// In cells. Traces cost far more than rays.
const ROOFTOP_RANGE: f64 = 24.0;

const HELP: &str = "\
W A S D, arrows  walk and turn      Shift  run
Mouse, PgUp/PgDn look               Space  jump
Click            blast, hold mouse  C      crouch
E                door, lift, wall   L      lantern
M                minimap            N      only what was seen
[ ] or wheel     field of view      - =    render scale
G                depth shading      P, T   mipmaps, smooth textures
, . and ; '      move the sun       K      samples for each pixel
B                next backend       V      mark differences
F or F11         fullscreen         F12    screenshot
Tab              the lab            H      this help
Esc              free mouse, quit   Drop a file to open it";

const LAB_HELP: &str = "\
Mouse        move the query    P            pin the query
Wheel        radius            Space, 1-6   method
Left button  paint or erase    Z, Y         undo, redo
Right click  blast             V            sight, blast or tiles
W A S D      pan               - =          zoom
PgUp, PgDn   floor             H            this help
Tab          back to the view";

pub fn help(in_lab: bool, zoom: u32) -> Result<Canvas> {
    let lines = if in_lab { LAB_HELP } else { HELP }.lines().map(|line| (line.to_owned(), INK));
    Canvas::panel(&lines.collect::<Vec<_>>(), zoom)
}

/// Text broken into lines that fit a window.
pub fn message(text: &str, colour: Colour, window: UVec2, zoom: u32) -> Result<Canvas> {
    let width = ((window.x / zoom).saturating_sub(5 * MARGIN) / LETTER.x).max(10) as usize;
    let mut lines = Vec::new();
    for line in text.lines() {
        lines.extend(line.chars().collect::<Vec<_>>().chunks(width).map(|part| (String::from_iter(part), colour)));
    }
    Canvas::panel(&lines[..lines.len().min(12)], zoom)
}

pub fn crosshair(zoom: u32) -> Result<Canvas> {
    let mut canvas = Canvas::new(UVec2::splat(13 * zoom))?;
    for (corner, size) in [([0, 6], [4, 1]), ([9, 6], [4, 1]), ([6, 0], [1, 4]), ([6, 9], [1, 4])] {
        canvas.rectangle(UVec2::from(corner) * zoom, UVec2::from(size) * zoom, [255, 255, 255, 200]);
    }
    Ok(canvas)
}

/// A floor with the player, and if they are on it the rays of some of a frame's `columns`.
pub fn minimap(
    play: &Play,
    floor: FloorView<'_>,
    mut plan: Plan,
    columns: u32,
    only_seen: bool,
    zoom: u32,
) -> Result<Canvas> {
    let (world, camera, eye) = (&play.world, &play.camera, play.camera.pose.position);
    let cells_across = f64::from(plan.canvas.size().max_element().max(1)) / plan.scale;
    let is_known = |cell: IVec2| !only_seen || play.explored[floor.number].contains(cell);
    plan.fill(|cell| if is_known(cell) { floor.colour(cell) } else { OUTSIDE });
    plan.cut_wedges(floor, is_known);
    let (shown, farthest) = (SHOWN_RAYS.min(columns), cells_across * 2.0);
    let is_on_roof = play.is_on_roof();
    let end = |index: u32| {
        let way = camera.ray(index * (columns - 1) / (shown - 1).max(1), columns);
        if is_on_roof {
            // A flat ray would end in the building underfoot.
            let from = eye.extend(camera.eye?);
            let to = from + way.normalize().extend(0.0) * farthest.min(ROOFTOP_RANGE);
            let contact = world.trace(from, to, 0.0, Stops::Sight, |_, _| false).ok()?;
            return Some((eye, contact.map_or(to, |contact| contact.point).truncate()));
        }
        let hit = Ray::new(eye, way, Stops::Sight).ok()?.with_range(farthest).ok()?.cast(floor.grid);
        Some((eye, hit.map_or(eye + way.normalize() * farthest, |hit| hit.point())))
    };
    if floor.number == play.floor() {
        plan.lines((0..shown).filter_map(end), [255, 205, 90, 60]);
    }
    let places = floor.things().filter(|&(id, _)| Some(id) != camera.own_sprite).map(|(_, sprite)| sprite.position);
    let near = places.filter(|place| place.distance(eye) < farthest);
    let known = near.filter(|place| world.contains(place.as_ivec2()) && is_known(place.as_ivec2()));
    plan.dots(known.take(2000), 1.5 * zoom as f32, [130, 220, 140, 255]);
    plan.dots([eye], 3.5 * zoom as f32, MARKER);
    Ok(plan.canvas)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Camera, Pose};

    #[test]
    fn the_minimap_shows_which_way_a_player_on_a_roof_faces() {
        let [east, north] = [0.0, 270.0].map(|yaw| {
            let mut camera = Camera::new(Pose::new(41.5, 15.5, yaw));
            camera.eye = Some(2.75);
            let plan = Plan::new(UVec2::splat(64), camera.pose.position, 4.0).unwrap();
            let play = Play::new(crate::builtin_level().unwrap(), camera);
            minimap(&play, FloorView::new(&play.world, play.floor()).unwrap(), plan, 320, false, 1).unwrap().0
        });
        assert!(east.pixel(50, 32).unwrap().red() > north.pixel(50, 32).unwrap().red());
    }
}
