//! The reference renderer against brute force: each pixel's ray in three dimensions and `f64`, tested
//! against every cell and sprite of the world. It shares no idea with the renderer's columns and spans.

mod line;
mod prisms;
mod tall;
mod worlds;

use gridcast::glam::DVec2;

use super::*;
pub use line::{Line, Met};
pub use worlds::{Style, camera_in, furnished_world};

/// How far off a pixel's centre the renderer's rounding may land, in pixels.
const SLACK: f64 = 0.03;

/// What a point of the frame shows: the surface that gives its depth and id, with the blended colour.
fn look(world: &World, camera: &Camera, size: DVec2, point: DVec2) -> Met {
    let forward = camera.pose.direction();
    let focal = size.x / 2.0 / camera.plane().length();
    let horizon = size.y / 2.0 + (camera.pitch.to_radians().tan() * focal).round();
    let along = (forward + forward.perp() * (point.x - size.x / 2.0) / focal).extend((horizon - point.y) / focal);
    let line = Line { world, from: camera.pose.position.extend(camera.eye.unwrap()), along };
    let mut found = line.meet_cells();
    let opaque = *found.iter().find(|met| !met.is_layer).unwrap();
    let mut sprites = Vec::from_iter(world.sprites().zip(0..));
    found.extend(sprites.iter().filter_map(|&((_, sprite), index)| line.meet_sprite(sprite, index, forward)));
    found.retain(|met| met.is_layer && met.depth < opaque.depth);
    sprites.sort_by(|((_, a), _), ((_, b), _)| a.size.x.total_cmp(&b.size.x));
    found.extend(sprites.iter().filter_map(|&((_, sprite), index)| line.meet_lying(sprite, index, &opaque)));
    found.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    found.iter().rev().fold(opaque, |under, over| Met {
        colour: std::array::from_fn(|part| {
            (under.colour[part] + (over.colour[part] - under.colour[part]) * over.alpha / 256.0).floor()
        }),
        behind: opaque.id,
        ..if over.alpha >= 128.0 { *over } else { under }
    })
}

/// Holds every pixel of 80 frames against brute force, and counts those that each of `kinds` picks out.
fn compare<const N: usize>(style: Style, kinds: [fn(&World, PixelId, &Met) -> bool; N]) -> [u32; N] {
    let (random, size) = (&mut Rng::with_seed(1), UVec2::new(48, 36));
    let nudges =
        Vec::from_iter([0.0, -SLACK, SLACK].into_iter().flat_map(|y| [0.0, -SLACK, SLACK].map(|x| DVec2::new(x, y))));
    let (mut nudged, mut counts) = (0, [0; N]);
    for round in 0..80 {
        let world = furnished_world(random, style);
        let camera = camera_in(&world, random);
        let frame = draw(&mut reference(), &world, &camera, size.into());
        for pixel in (0..size.element_product()).map(|index| UVec2::new(index % size.x, index / size.x)) {
            let centre = pixel.as_dvec2() + 0.5;
            let (colour, depth, id) = at(&frame, pixel.x, pixel.y);
            let expected = |nudge: &DVec2| look(&world, &camera, size.as_dvec2(), centre + nudge);
            let agreeing = |(index, nudge): (usize, &DVec2)| {
                let met = expected(nudge);
                // Off the centre, a slanting surface is at another depth.
                let allowed = 0.001 + met.depth * if *nudge == DVec2::ZERO { 1e-4 } else { 0.03 };
                // Where two surfaces meet, one's texture may be read just past its edge, and wrap.
                let is_other = |other: Met| (other.id, other.behind, other.normal) != (met.id, met.behind, met.normal);
                let is_on_seam = || nudges.iter().any(|nudge| is_other(expected(&(nudge / 10.0))));
                let agrees = met.id == id.0
                    && (met.depth == f64::from(depth) || (met.depth - f64::from(depth)).abs() <= allowed)
                    && ((0..3).all(|part| (met.colour[part] - f64::from(colour[part])).abs() <= 2.0) || is_on_seam());
                agrees.then_some((index, met))
            };
            let Some((index, met)) = nudges.iter().enumerate().find_map(agreeing) else {
                panic!("round {round} at {centre}: {colour:?}, {depth}, {id:?}, but {:?}", expected(&DVec2::ZERO));
            };
            nudged += u32::from(index > 0);
            counts.iter_mut().zip(kinds).for_each(|(count, is_it)| *count += u32::from(is_it(&world, id, &met)));
        }
    }
    assert!(nudged < 200, "{nudged}");
    counts
}

fn tile_is(world: &World, id: PixelId, test: fn(&Tile) -> bool) -> bool {
    id.tile().and_then(|tile| world.tile(tile)).is_some_and(test)
}

fn sprite_is(world: &World, id: PixelId, test: fn(&Sprite) -> bool) -> bool {
    id.sprite().and_then(|sprite| world.sprite(sprite)).is_some_and(test)
}

#[test]
fn heights_doors_panes_and_sprites_agree_with_brute_force_in_colour_depth_and_id() {
    let counts = compare(
        Style::Plain,
        [
            |_, id, _| id.sprite().is_some(),
            |world, id, _| tile_is(world, id, |tile| tile.see_through),
            |world, id, _| tile_is(world, id, |tile| matches!(tile.shape, Shape::Door(_))),
        ],
    );
    assert!(counts.iter().all(|&count| count > 3000), "{counts:?}");
}

#[test]
fn wedges_storeys_decals_and_every_door_agree_with_brute_force() {
    let counts = compare(
        Style::Rich,
        [
            |_, _, met| met.normal.x != 0.0 && met.normal.y != 0.0,
            |world, id, _| tile_is(world, id, |tile| !tile.storeys.is_empty()),
            |world, id, _| {
                tile_is(world, id, |tile| matches!(tile.shape, Shape::Door(_)) && tile.opens == Opening::Split)
            },
            |world, id, _| {
                tile_is(world, id, |tile| matches!(tile.shape, Shape::Door(_)) && tile.opens == Opening::Rise)
            },
            |world, id, _| sprite_is(world, id, |sprite| sprite.placement == Placement::Wall),
            |world, id, _| sprite_is(world, id, |sprite| sprite.placement == Placement::Floor),
            |world, id, _| sprite_is(world, id, |sprite| sprite.placement == Placement::Ceiling),
            |world, id, _| sprite_is(world, id, |sprite| sprite.plays_once_from.is_some()),
        ],
    );
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn tops_roofs_and_what_shows_over_them_agree_with_brute_force() {
    let counts = compare(
        Style::Outdoors { has_facades: true },
        [
            |_, id, _| id.0 == 0,
            |world, id, met| met.normal.z > 0.0 && tile_is(world, id, |tile| tile.shape == Shape::Block),
            |world, id, met| {
                met.normal.z > 0.0 && met.height > 0.7 && tile_is(world, id, |tile| tile.ceiling.is_some())
            },
            |_, _, met| met.normal.z < 0.0,
            |_, id, _| id.sprite().is_some(),
        ],
    );
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}
