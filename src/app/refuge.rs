//! Where someone goes whom an edit has walled in.

use anyhow::Result;
use glam::{DVec2, DVec3};

use super::erasing::ring;
use crate::{Body, Pose, Stops, Terrain, World};

/// In cells.
const FARTHEST: i32 = 128;
/// A step up or down counts as this many to the side, so that the room next door beats the top of the wall.
const CLIMB_COST: f64 = 8.0;
/// Shares of a body's height: above what it steps over, below a crouching head, and below a standing one.
const WAIST: f64 = 0.51;
const CHEST: f64 = 0.58;
const HEAD: f64 = 0.99;

fn is_clear(world: &World, body: &Body, feet: DVec3, up_to: f64) -> bool {
    let [low, high] = [WAIST, up_to].map(|share| feet + DVec3::Z * body.height * share);
    matches!(world.trace(low, high, 0.0, Stops::Movement, |_, _| false), Ok(None))
}

/// `body` has its standing height.
pub fn is_buried(world: &World, body: &Body) -> bool {
    !is_clear(world, body, body.position.extend(body.feet), CHEST)
}

/// Moves a world's start out of whatever has been put on it.
pub fn free_the_start(world: &mut World) -> Result<()> {
    let buried = world.given_start().zip(Body::at_start(world)).filter(|(_, body)| is_buried(world, body));
    if let Some((start, place)) = buried.and_then(|(start, body)| Some((start, nearest(world, &body)?))) {
        let position = place.truncate();
        world.set_start(Pose { position, ..start })?;
        world.set_start_height((place.z != world.floor_height(position)).then_some(place.z))?;
    }
    Ok(())
}

/// The nearest place on the map where it can stand.
pub fn nearest(world: &World, body: &Body) -> Option<DVec3> {
    let from = body.position.clamp(DVec2::splat(0.5), world.size().as_dvec2() - 0.5);
    let cost = |place: &DVec3| place.truncate().distance(from) + CLIMB_COST * (place.z - body.feet).abs();
    let mut best: Option<DVec3> = None;
    for distance in 0..=FARTHEST {
        if best.is_some_and(|best| cost(&best) < f64::from(distance - 1)) {
            break;
        }
        let middles = ring(distance).map(|offset| from.floor() + offset.as_dvec2() + 0.5);
        let spots =
            middles.chain((distance == 0).then_some(from)).filter(|spot| world.contains(spot.floor().as_ivec2()));
        let places = spots.flat_map(|spot| {
            (0..world.floors().len()).filter_map(move |floor| Some(spot.extend(world.floor_height_on(floor, spot)?)))
        });
        let free = places.filter(|&place| is_clear(world, body, place, HEAD));
        best = best.into_iter().chain(free).min_by(|a, b| cost(a).total_cmp(&cost(b)));
    }
    best
}
