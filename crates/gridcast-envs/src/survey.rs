//! Finds where a body can walk on a user's map.

use glam::DVec2;
use gridcast_core::support::invalid;
use gridcast_core::{Body, Result, Stops, Terrain, World};

use super::paths::{Node, Paths, WAYS};

/// A body that ends this near to where it was sent met nothing.
const ARRIVED: f64 = 1e-6;

pub fn body_at(world: &World, position: DVec2, radius: f64) -> Body {
    let mut body = Body::new(world, position);
    body.radius = radius;
    body
}

/// Where a body ends that is sent along a way.
pub fn slide(world: &World, from: DVec2, way: DVec2, radius: f64) -> Result<DVec2> {
    let mut body = body_at(world, from, radius);
    body.slide(world, way).map(|()| body.position)
}

/// Links all that can be walked to from the world's start, and back.
pub fn survey(world: &World, radius: f64) -> Result<Paths> {
    let mut paths = Paths::default();
    paths.clear(world.size(), (radius as u32).max(1));
    let start = world.start().ok_or_else(|| invalid!("the map has no open cell"))?.position;
    let mut near = Vec::from_iter(paths.places_near(start).filter_map(|place| paths.node(place)));
    near.retain(|&node| Stops::Movement.is_clear(world, start, paths.centre(node)) == Ok(true));
    near.sort_by(|&a, &b| start.distance(paths.centre(a)).total_cmp(&start.distance(paths.centre(b))));
    for node in near {
        link_all_ways(&mut paths, world, radius, node)?;
        if paths.is_linked(node) {
            break;
        }
    }
    let mut done = 0;
    while let Some(&node) = paths.nodes().get(done) {
        link_all_ways(&mut paths, world, radius, node)?;
        done += 1;
    }
    Ok(paths)
}

fn link_all_ways(paths: &mut Paths, world: &World, radius: f64, node: Node) -> Result<()> {
    let from = paths.centre(node);
    let arrives = |from: DVec2, to: DVec2| slide(world, from, to - from, radius).map(|end| end.distance(to) <= ARRIVED);
    for (way, &step) in WAYS.iter().enumerate() {
        let Some(other) = paths.node(paths.place(node) + step).filter(|_| !paths.leads(node, way)) else { continue };
        let to = paths.centre(other);
        let cell = to.as_ivec2();
        // The lattice is too coarse to thread furniture.
        let is_open = world.contains(cell) && !world.material(cell).is_solid() && world.tile_at(cell).boxes.is_empty();
        if is_open && arrives(from, to)? && arrives(to, from)? {
            paths.link(node, way);
        }
    }
    Ok(())
}
