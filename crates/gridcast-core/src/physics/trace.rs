//! Lines and spheres swept through a world in three dimensions.

use glam::{DVec2, DVec3, IVec2, Vec2Swizzles};

use super::sweep::{Prism, SHRINK, Sweep};
use crate::error::{Result, within};
use crate::pose::Face;
use crate::ray::Stops;
use crate::solids::outline::Outline;
use crate::solids::records::{PANE, SLOPED, Solid};
use crate::world::World;
use crate::world::sprites::sprite::{Sprite, SpriteId};
use crate::{fixed, limits};

/// The kind of thing that was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// A face of a wall, door, pane or step.
    Wall(Face),
    /// A floor, or the top of a wall or roof.
    Floor,
    /// A ceiling.
    Ceiling,
    /// A sprite.
    Sprite(SpriteId),
}

/// The first thing that a [trace](World::trace) touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it is.
    pub surface: Surface,
    /// The cell whose wall, floor or ceiling it is, or in which the sprite stands.
    pub cell: IVec2,
    /// The floor whose tile it is, or on which the sprite stands.
    pub floor: usize,
    /// The point that is touched: x, y and height. The sphere's centre is its radius from there, along the normal.
    pub point: DVec3,
    /// The unit vector that points out of the surface; zero if the trace began inside.
    pub normal: DVec3,
    /// How far the sphere's centre went.
    pub distance: f64,
}

#[derive(Clone, Copy)]
enum Met<'a> {
    Solid(&'a Solid),
    Sprite(SpriteId, &'a Sprite),
}

impl World {
    /// Whether one point (x, y and height) sees another, past walls, doors, floors, ceilings and roofs.
    /// Glass and sprites hide nothing, and either point may lie on a surface.
    pub fn sees(&self, from: impl Into<DVec3>, to: impl Into<DVec3>) -> Result<bool> {
        Ok(self.trace(from, to, 0.0, Stops::Sight, |_, _| false)?.is_none())
    }

    /// Moves a sphere from one point (x, y and height) to another, and returns the first thing that it touches.
    ///
    /// A sprite counts if `is_target` says so. It is a cylinder of its solid radius or, with none, of its
    /// width. One on a wall or floor counts only if it is solid. A trace that starts inside one meets it at once,
    /// so leave out the shooter's own.
    pub fn trace(
        &self,
        from: impl Into<DVec3>,
        to: impl Into<DVec3>,
        radius: f64,
        stops: Stops,
        mut is_target: impl FnMut(SpriteId, &Sprite) -> bool,
    ) -> Result<Option<Contact>> {
        let [from, to] = [from.into(), to.into()];
        for point in [from, to] {
            fixed::position(point.truncate())?;
            fixed::height("the height", point.z)?;
        }
        let mut sweep = Sweep::new(from, to, within("the radius", radius, 0.0..=limits::TRACE_RADIUS)?);
        let mut first = None;
        for (earliest, cell) in cells_near(from.truncate(), to.truncate(), radius + SHRINK) {
            if earliest * from.distance(to) > sweep.length {
                break;
            }
            let mut meet = |prism: Prism, cell: IVec2, met: Met| {
                let Some((distance, normal)) = sweep.meets(&prism) else { return };
                let (surface, floor) = match met {
                    Met::Solid(solid) => (surface(normal, solid.has(SLOPED)), solid.floor()),
                    Met::Sprite(id, sprite) if is_target(id, sprite) => {
                        (Surface::Sprite(id), self.floor_at(sprite.position.extend(sprite.bottom)))
                    }
                    Met::Sprite(..) => return,
                };
                let point = sweep.at(distance) - normal * radius;
                first = Some(Contact { surface, cell, floor, point, normal, distance });
                sweep.length = distance;
            };
            let solids = self.map.solids(cell);
            for (index, solid) in solids.all.iter().enumerate() {
                if stops == Stops::Movement || !solid.has(PANE) {
                    let is_sealed = solids.slabs().get(index + 1).is_some_and(|over| over.bottom == solid.top);
                    meet(Prism::of(solid, cell, is_sealed), cell, Met::Solid(solid));
                }
            }
            for id in self.sprites.in_cell(cell).map(SpriteId) {
                if let Some((sprite, prism)) = self.sprite(id).and_then(|sprite| Some((sprite, cylinder(sprite)?))) {
                    meet(prism, sprite.position.floor().as_ivec2(), Met::Sprite(id, sprite));
                }
            }
        }
        Ok(first)
    }
}

fn cylinder(sprite: &Sprite) -> Option<Prism<'_>> {
    let is_solid = sprite.solid_radius > 0.0;
    let radius = if is_solid { sprite.solid_radius } else { sprite.size.x / 2.0 };
    let disc = Outline::Disc { centre: sprite.position, radius };
    (is_solid || !sprite.is_fixed()).then(|| Prism::new(disc, sprite.bottom, sprite.bottom + sprite.size.y))
}

fn surface(normal: DVec3, is_sloped: bool) -> Surface {
    let size = normal.abs();
    match () {
        () if normal == DVec3::ZERO => Surface::Wall(Face::Inside),
        () if size.z * if is_sloped { 2.0 * limits::SLOPE } else { 1.0 } > size.x.max(size.y) => {
            if normal.z > 0.0 {
                Surface::Floor
            } else {
                Surface::Ceiling
            }
        }
        // The long face of a wedge counts as north or south.
        () if size.x > size.y + SHRINK.sqrt() => Surface::Wall(if normal.x > 0.0 { Face::East } else { Face::West }),
        () => Surface::Wall(if normal.y > 0.0 { Face::South } else { Face::North }),
    }
}

/// The cells within `radius` of a segment and a few more, row by row across its longer axis. With each comes the
/// least share of the way at which that row can be touched.
pub(super) fn cells_near(from: DVec2, to: DVec2, radius: f64) -> impl Iterator<Item = (f64, IVec2)> {
    let is_steep = (to - from).abs().max_position() == 1;
    let [from, to] = [from, to].map(|point| if is_steep { point.yx() } else { point });
    let way = to - from;
    let sign = way.x.signum();
    let first = (from.x - sign * radius).floor();
    let rows = ((to.x + sign * radius).floor() - first).abs() as i32;
    (0..=rows).flat_map(move |row| {
        let x = first + sign * f64::from(row);
        let share = |reach: f64| ((x + 0.5 + sign * reach - from.x) / way.x).clamp(0.0, 1.0);
        let shares = if way.x == 0.0 { [0.0, 1.0] } else { [-0.5 - radius, 0.5 + radius].map(share) };
        let [near, far] = shares.map(|share| from.y + way.y * share);
        let across = (near.min(far) - radius).floor() as i32..=(near.max(far) + radius).floor() as i32;
        across.map(move |y| (shares[0], if is_steep { IVec2::new(y, x as i32) } else { IVec2::new(x as i32, y) }))
    })
}
