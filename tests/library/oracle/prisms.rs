//! What every floor's tiles make solid, as a plain list of convex bodies. It reads only tiles.

use gridcast::glam::{DVec2, DVec3, IVec2};
use gridcast::*;

use crate::cells;

/// A top or a bottom: its height at its lowest corner, and its slope.
#[derive(Clone, Copy)]
struct Plane(f64, DVec2);

const BELOW_ALL: Plane = Plane(-1e6, DVec2::ZERO);

#[derive(Clone)]
pub struct Prism {
    /// Each face's way out, and a point on it.
    faces: Vec<(DVec3, DVec3)>,
    pub cell: FloorCell,
    pub id: u32,
    pub walls: [TextureId; 4],
    pub top: TextureId,
    pub bottom: TextureId,
    /// The height on which the textures of its sides stand.
    pub base: f64,
    pub texture_size: f64,
    /// The shares of its sides and of its top that are reflections.
    pub mirrors: [f64; 2],
    pub is_pane: bool,
    pub is_box: bool,
    /// Whether it stops bodies at any height.
    pub bars: bool,
}

impl Prism {
    fn between(&self, [low, high]: [DVec2; 2], bottom: Plane, top: Plane) -> Self {
        let corner = self.cell.cell.as_dvec2();
        let sides = DVec2::AXES.into_iter().flat_map(|axis| [(-axis, low), (axis, high)]);
        let sides = sides.map(|(normal, point)| (normal.extend(0.0), (corner + point).extend(0.0)));
        let flats = [(bottom, -1.0), (top, 1.0)].map(|(Plane(height, slope), up)| {
            ((-slope).extend(1.0).normalize() * up, corner.extend(height - slope.min(DVec2::ZERO).element_sum()))
        });
        Self { faces: sides.chain(flats).collect(), ..self.clone() }
    }

    /// How far a point is outside it, at least; negative within.
    pub fn gap(&self, point: DVec3) -> f64 {
        self.faces.iter().map(|&(normal, on)| normal.dot(point - on)).fold(f64::MIN, f64::max)
    }

    /// The same as seen from above.
    pub fn gap_aside(&self, point: DVec2) -> f64 {
        let sides = self.faces.iter().filter(|(normal, _)| normal.z == 0.0);
        sides.map(|&(normal, on)| normal.dot(point.extend(0.0) - on)).fold(f64::MIN, f64::max)
    }

    /// The depth at which a line goes in, and the way out of that face.
    pub fn enter(&self, from: DVec3, along: DVec3) -> Option<(f64, DVec3)> {
        let mut entry = (0.0, DVec3::ZERO);
        let mut exit = f64::INFINITY;
        for &(normal, point) in &self.faces {
            let rate = normal.dot(along);
            let gap = normal.dot(point - from);
            if rate < 0.0 && gap / rate > entry.0 {
                entry = (gap / rate, normal);
            } else if rate > 0.0 || (rate == 0.0 && gap < 0.0) {
                exit = exit.min(gap / rate.abs());
            }
        }
        (entry.0 > 1e-7 && entry.0 <= exit + 1e-9).then_some(entry)
    }
}

fn add_cell(world: &World, cell: FloorCell, id: TileId, prisms: &mut Vec<Prism>) {
    const WHOLE: [DVec2; 2] = [DVec2::ZERO, DVec2::ONE];
    let tile = world.tile(id).unwrap();
    let base = world.floors()[cell.floor];
    let lift = world.lift(cell).map_or(0.0, |height| height - tile.floor_height);
    let ground = Plane(base + tile.floor_height + lift, tile.floor_slope);
    let thickness = if tile.slab { tile.thickness } else { 0.0 };
    let underside = if cell.floor == 0 { BELOW_ALL } else { Plane(ground.0 - thickness, ground.1) };
    let ceiling = Plane(base + tile.ceiling_height, tile.ceiling_slope);
    let has_own_top = tile.roof_height.is_some() || tile.roof_slope != DVec2::ZERO;
    let top = if has_own_top { Plane(base + tile.roof_height.unwrap(), tile.roof_slope) } else { ceiling };
    let is_wall = tile.shape == Shape::Block && !tile.see_through;
    let plain = Prism {
        faces: Vec::new(),
        cell,
        id: id.index() as u32 + 1,
        walls: tile.walls,
        top: tile.roof.unwrap_or(tile.walls[0]),
        bottom: tile.underside.or(tile.ceiling).unwrap_or(if is_wall { tile.walls[0] } else { tile.floor }),
        base,
        texture_size: tile.texture_size.unwrap_or(world.atmosphere().texture_size),
        mirrors: [if tile.see_through { 0.0 } else { tile.mirror }, 0.0],
        is_pane: false,
        is_box: false,
        bars: tile.roof.is_none() || tile.see_through,
    };
    let riding = Prism { base: base + lift, bars: false, ..plain.clone() };
    for cuboid in &tile.boxes {
        let walls = cuboid.texture.map_or(tile.walls, |texture| [texture; 4]);
        let [bottom, top] = [cuboid.from.z, cuboid.to.z].map(|height| Plane(ground.0 + height, DVec2::ZERO));
        let looks = Prism { walls, top: walls[0], bottom: walls[0], is_box: true, ..riding.clone() };
        prisms.push(looks.between([cuboid.from.truncate(), cuboid.to.truncate()], bottom, top));
    }
    if is_wall {
        return prisms.push(plain.between(WHOLE, underside, top));
    }
    if cell.floor == 0 || tile.slab {
        let looks = Prism { top: tile.floor, mirrors: [plain.mirrors[0], tile.floor_mirror], ..riding };
        prisms.push(looks.between(WHOLE, underside, ground));
    }
    if let Some(bottom) = tile.ceiling {
        prisms.push(Prism { top: tile.roof.unwrap_or(bottom), bottom, ..plain.clone() }.between(WHOLE, ceiling, top));
    }
    let footprint = match tile.shape {
        Shape::Open => return,
        Shape::Thin(Axis::EastWest) => [DVec2::new(0.0, 0.5), DVec2::new(1.0, 0.5)],
        Shape::Thin(Axis::NorthSouth) => [DVec2::new(0.5, 0.0), DVec2::new(0.5, 1.0)],
        _ => WHOLE,
    };
    let foot = if cell.floor == 0 && !tile.see_through { BELOW_ALL } else { ground };
    let head = if tile.ceiling.is_some() || tile.see_through { ceiling } else { top };
    let roof = tile.roof.or(tile.ceiling).unwrap_or(plain.top);
    let mut standing = Prism { is_pane: tile.see_through, top: roof, ..plain }.between(footprint, foot, head);
    if let Shape::Wedge(corner) = tile.shape {
        let toward = DVec2::from([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]][corner as usize]);
        standing.faces.push((-toward.normalize().extend(0.0), (cell.cell.as_dvec2() + 0.5).extend(0.0)));
    }
    prisms.push(standing);
}

/// For a world under the sky whose floor 0 has no ceilings, so that nothing is fitted, and which has no doors.
pub fn prisms(world: &World) -> Vec<Prism> {
    const BEYOND: f64 = 1e6;
    let mut prisms = Vec::new();
    for cell in (0..world.floors().len()).flat_map(|floor| cells(world).map(move |cell| FloorCell { cell, floor })) {
        world.holds(cell).into_iter().for_each(|id| add_cell(world, cell, id, &mut prisms));
    }
    add_cell(world, IVec2::NEG_ONE.into(), TileId::EMPTY, &mut prisms);
    let outside = prisms.pop().unwrap();
    let size = world.size().as_dvec2();
    for axis in DVec2::AXES {
        let before = [DVec2::splat(-BEYOND), (1.0 - axis) * BEYOND];
        let after = [axis * size - (1.0 - axis) * BEYOND, DVec2::splat(BEYOND)];
        let level = Plane(0.0, DVec2::ZERO);
        prisms.extend([before, after].map(|part| outside.between(part.map(|corner| corner + 1.0), BELOW_ALL, level)));
    }
    prisms
}
