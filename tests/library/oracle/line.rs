//! All that a line in space meets, by trying every solid of a world.

use gridcast::glam::{DVec2, DVec3};
use gridcast::*;

use crate::cells;

const FACES: [Face; 4] = [Face::North, Face::East, Face::South, Face::West];
const BELOW_ALL: f64 = -1e9;
const ABOVE_ALL: f64 = 1e9;

/// A surface on a line. `alpha` is out of 256.
#[derive(Clone, Copy, Debug, Default)]
pub struct Met {
    pub depth: f64,
    pub height: f64,
    pub normal: DVec3,
    pub id: u32,
    /// The id of the opaque surface under a layer.
    pub behind: u32,
    pub colour: [f64; 3],
    pub alpha: f64,
    pub is_layer: bool,
}

/// Where a line goes into a solid: the depth, and the way out of that face.
type Entry = (f64, DVec3);

pub struct Line<'a> {
    pub world: &'a World,
    pub from: DVec3,
    pub along: DVec3,
}

fn face_of(normal: DVec3) -> usize {
    let step = if normal.y == 0.0 { normal.truncate() } else { DVec2::Y * normal.y.signum() };
    FACES.iter().position(|face| face.normal().as_dvec2() == step).unwrap()
}

fn shaded(met: Met, normal: DVec3) -> Met {
    let shade =
        [[256.0, 200.0], [256.0, 228.0]][usize::from(normal.x.abs() > 0.383)][usize::from(normal.y.abs() > 0.383)];
    Met { colour: met.colour.map(|part| (part * shade / 256.0).floor()), normal, ..met }
}

fn is_wall(tile: &Tile) -> bool {
    tile.shape == Shape::Block && !tile.see_through
}

impl Line<'_> {
    fn at(&self, depth: f64) -> DVec3 {
        self.from + self.along * depth
    }

    /// A box, or the half of it toward a corner.
    fn enter(&self, low: DVec3, high: DVec3, toward: Option<DVec2>) -> Option<Entry> {
        let sides = DVec3::AXES.into_iter().flat_map(|axis| [(-axis, low), (axis, high)]);
        let slant = toward.map(|toward| (-toward.normalize().extend(0.0), (low + high) / 2.0));
        let mut entry = (0.0, DVec3::ZERO);
        let mut exit = f64::INFINITY;
        for (normal, point) in sides.chain(slant) {
            let rate = normal.dot(self.along);
            let gap = normal.dot(point - self.from);
            if rate < 0.0 && gap / rate > entry.0 {
                entry = (gap / rate, normal);
            } else if rate > 0.0 || (rate == 0.0 && gap < 0.0) {
                exit = exit.min(gap / rate.abs());
            }
        }
        (entry.0 > 0.0 && entry.0 <= exit).then_some(entry)
    }

    /// `frame` counts from the first, and wraps.
    fn sample(&self, (texture, frame): (TextureId, f64), place: DVec2, (depth, normal): Entry, id: u32) -> Met {
        let texture = self.world.texture(texture).unwrap();
        let size = texture.size();
        let width = texture.rgba().len() as u32 / 4 / size.y;
        let texel = (place.fract_gl() * size.as_dvec2()).as_uvec2().min(size - 1);
        let index = texel.y * width + frame as u32 * size.x % width + texel.x;
        let [red, green, blue, alpha] = texture.rgba().as_chunks().0[index as usize];
        let alpha = f64::from(alpha) + f64::from(alpha / 128);
        Met {
            depth,
            height: self.at(depth).z,
            normal,
            id,
            behind: 0,
            colour: [red, green, blue].map(f64::from),
            alpha,
            is_layer: false,
        }
    }

    fn on_tile(&self, cell: glam::IVec2, texture: TextureId, place: DVec2, entry: Entry) -> Met {
        self.sample((texture, self.frame(cell)), place, entry, self.world.cell(cell).index() as u32 + 1)
    }

    fn frame(&self, cell: glam::IVec2) -> f64 {
        self.world.time() * self.world.tile_at(cell).frames_per_second
    }

    /// An upright face, whose texture reads left to right. `is_leaf` is for what stands in the cell.
    fn upright(&self, cell: glam::IVec2, entry: Entry, is_leaf: bool) -> Met {
        self.clad(cell, self.world.tile_at(cell), entry, is_leaf)
    }

    /// The same with the walls and storeys of `cladding`.
    fn clad(&self, cell: glam::IVec2, cladding: &Tile, entry @ (depth, normal): Entry, is_leaf: bool) -> Met {
        let tile = self.world.tile_at(cell);
        let face = face_of(normal);
        let point = self.at(depth);
        let along = point[face % 2];
        let across = match (self.world.door(cell).filter(|_| is_leaf), tile.opens) {
            (None, _) => along * if face < 2 { -1.0 } else { 1.0 },
            (Some(openness), Opening::Slide) => openness - along,
            (Some(openness), Opening::SlideBack) => openness + along,
            (Some(openness), Opening::Split) => openness / 2.0 * (along.fract() - 0.5).signum() - along,
            (Some(_), _) => -along,
        };
        let height = point.z - if is_leaf { self.lift(cell) } else { 0.0 };
        let storey =
            cladding.storeys.iter().rev().find(|storey| storey.from <= height && !(is_leaf && tile.see_through));
        let own = tile.jamb.filter(|_| !is_leaf).unwrap_or(cladding.walls[face]);
        let (texture, base) = storey.map_or((own, 0.0), |storey| (storey.walls[face], storey.from));
        let frame = self.world.time() * cladding.frames_per_second;
        let frame = if storey.is_none() && !is_leaf && tile.jamb.is_some() { self.frame(cell) } else { frame };
        let id = self.world.cell(cell).index() as u32 + 1;
        let mut met = self.sample((texture, frame), DVec2::new(across, base - height), entry, id);
        let before = cell + FACES[face].normal();
        let neighbour = self.world.tile_at(before);
        let ends_here = [Axis::NorthSouth, Axis::EastWest][face % 2];
        let is_in_doorway = [Shape::Door(ends_here), Shape::Thin(ends_here)].contains(&neighbour.shape)
            && (neighbour.ceiling.is_none() || point.z < neighbour.ceiling_height);
        if let Some(jamb) = neighbour.jamb.filter(|_| is_wall(tile) && is_in_doorway) {
            met = Met { id: met.id, ..self.on_tile(before, jamb, DVec2::new(across, -height), entry) };
        }
        shaded(met, normal)
    }

    fn top(&self, tile: &Tile) -> f64 {
        let is_outdoors = self.world.tile(TileId::EMPTY).unwrap().ceiling.is_none();
        if is_outdoors { tile.roof_height.unwrap_or(tile.ceiling_height) } else { ABOVE_ALL }
    }

    fn leaf_top(&self, tile: &Tile) -> f64 {
        if tile.ceiling.is_none() && !tile.see_through { self.top(tile) } else { tile.ceiling_height }
    }

    fn lift(&self, cell: glam::IVec2) -> f64 {
        let tile = self.world.tile_at(cell);
        let openness = self.world.door(cell).filter(|_| tile.opens == Opening::Rise).unwrap_or(0.0);
        openness * (self.leaf_top(tile) - tile.floor_height)
    }

    /// The corners of each thing that stands in a cell, and for a wedge the way to its solid corner.
    fn leaves(&self, cell: glam::IVec2) -> Vec<([DVec2; 2], Option<DVec2>)> {
        let tile = self.world.tile_at(cell);
        let whole = [DVec2::ZERO, DVec2::ONE];
        let along = match tile.shape {
            Shape::Block => return vec![(whole, None)],
            Shape::Wedge(corner) => {
                let toward = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]][corner as usize];
                return vec![(whole, Some(toward.into()))];
            }
            Shape::Door(axis) | Shape::Thin(axis) => {
                if axis == Axis::EastWest {
                    DVec2::X
                } else {
                    DVec2::Y
                }
            }
            _ => return Vec::new(),
        };
        let openness = self.world.door(cell).unwrap_or(0.0);
        let stretches = match tile.opens {
            Opening::Slide => vec![[openness, 1.0]],
            Opening::SlideBack => vec![[0.0, 1.0 - openness]],
            Opening::Split => vec![[0.0, 0.5 - openness / 2.0], [0.5 + openness / 2.0, 1.0]],
            _ => vec![[0.0, 1.0]],
        };
        Vec::from_iter(stretches.iter().map(|ends| (ends.map(|end| along * end + (1.0 - along) / 2.0), None)))
    }

    fn meet_cell(&self, cell: glam::IVec2, found: &mut Vec<Met>) {
        let tile = self.world.tile_at(cell);
        let corner = cell.as_dvec2();
        let roof = tile.roof.or(tile.ceiling.filter(|_| !is_wall(tile))).unwrap_or(tile.walls[0]);
        let mut slab = |[bottom, top]: [f64; 2], over: TextureId| {
            found.extend(self.enter(corner.extend(bottom), (corner + 1.0).extend(top), None).map(|entry| {
                let flat = if entry.1.z > 0.0 { Some(over) } else { tile.ceiling.filter(|_| entry.1.z < 0.0) };
                let place = self.at(entry.0).truncate();
                flat.map_or_else(|| self.upright(cell, entry, false), |flat| self.on_tile(cell, flat, place, entry))
            }));
        };
        if is_wall(tile) {
            return slab([BELOW_ALL, self.top(tile)], roof);
        }
        slab([BELOW_ALL, tile.floor_height], tile.floor);
        if tile.ceiling.is_some() {
            slab([tile.ceiling_height, self.top(tile)], roof);
        }
        for ([low, high], toward) in self.leaves(cell) {
            let bottom = tile.floor_height + self.lift(cell);
            match self.enter((corner + low).extend(bottom), (corner + high).extend(self.leaf_top(tile)), toward) {
                Some(entry) if entry.1.z == 0.0 => {
                    found.push(Met { is_layer: tile.see_through, ..self.upright(cell, entry, true) })
                }
                Some(entry) if entry.1.z > 0.0 && !tile.see_through && tile.ceiling.is_none() => {
                    found.push(self.on_tile(cell, roof, self.at(entry.0).truncate(), entry))
                }
                _ => {}
            }
        }
    }

    /// A room is closed where it is higher than the building beside it, and a room with no roof of its own has
    /// a façade as high as the open ground's ceiling height.
    fn meet_sheets(&self, cell: glam::IVec2, found: &mut Vec<Met>) {
        let tile = self.world.tile_at(cell);
        let is_covered = |tile: &Tile| is_wall(tile) || tile.ceiling.is_some();
        let is_room = |tile: &Tile| is_covered(tile) && !is_wall(tile);
        for side in FACES.map(Face::normal).into_iter().filter(|_| is_covered(tile) && self.top(tile) < ABOVE_ALL) {
            let before = self.world.tile_at(cell + side);
            let has_facade = is_room(tile) && tile.roof.is_none() && tile.roof_height.is_none();
            let inward = is_room(before).then(|| [self.top(tile), before.ceiling_height]);
            let outward = (is_room(tile) && is_covered(before)).then(|| [self.top(before), self.top(tile)]);
            let facade = (has_facade && !is_covered(before)).then(|| [self.top(tile), before.ceiling_height]);
            let corner = cell.as_dvec2();
            for (heights, owner) in [(inward, cell), (outward, cell + side), (facade, cell)] {
                let Some([bottom, top]) = heights else { continue };
                let id = self.world.cell(owner).index() as u32 + 1;
                let entry = self.enter(corner.extend(bottom), (corner + 1.0).extend(top), None);
                let entry = entry.filter(|entry| bottom < top && entry.1 == side.as_dvec2().extend(0.0));
                let cladding = if has_facade && is_wall(before) { before } else { tile };
                found.extend(entry.map(|entry| Met { id, ..self.clad(cell, cladding, entry, false) }));
            }
            if let Some([bottom, top]) = facade.filter(|[bottom, top]| bottom < top) {
                let beyond = corner + side.as_dvec2();
                let entry = self.enter(beyond.extend(bottom), (beyond + 1.0).extend(top), None);
                let back = entry.filter(|entry| entry.1 == -side.as_dvec2().extend(0.0));
                found.extend(back.map(|entry| self.upright(cell, entry, false)));
            }
        }
    }

    /// Nearest first, and ending in the sky or the ground beyond the map.
    pub fn meet_cells(&self) -> Vec<Met> {
        let mut found = vec![Met { depth: f64::INFINITY, ..Met::default() }];
        // A sheet covers the face that it lies on.
        cells(self.world).for_each(|cell| self.meet_sheets(cell, &mut found));
        cells(self.world).for_each(|cell| self.meet_cell(cell, &mut found));
        let depth = -self.from.z / self.along.z;
        let place = self.at(depth).truncate();
        let cell = place.floor().as_ivec2();
        if depth > 0.0 && self.along.z < 0.0 && !self.world.contains(cell) {
            found.push(self.on_tile(cell, self.world.tile_at(cell).floor, place, (depth, DVec3::Z)));
        }
        found.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        found
    }

    fn on_sprite(&self, sprite: &Sprite, index: u32, place: DVec2, depth: f64) -> Option<Met> {
        let texture = self.world.texture(sprite.texture).unwrap();
        let frames = texture.rgba().len() as u32 / 4 / texture.size().element_product();
        let frame = match sprite.plays_once_from {
            Some(start) => ((self.world.time() - start) * sprite.frames_per_second).clamp(0.0, f64::from(frames - 1)),
            None => self.world.time() * sprite.frames_per_second,
        };
        let met = self.sample((sprite.texture, frame), place, (depth, DVec3::ZERO), (1 << 31) + index);
        let alpha = (met.alpha * (sprite.opacity * 256.0).round() / 256.0).floor();
        let colour =
            std::array::from_fn(|part| (met.colour[part] * f64::from(sprite.tint[part].div_ceil(2)) / 128.0).floor());
        (depth > 1.0 / 64.0 && place.floor() == DVec2::ZERO).then_some(Met { alpha, colour, is_layer: true, ..met })
    }

    /// `forward` is the camera's direction.
    pub fn meet_sprite(&self, sprite: &Sprite, index: u32, forward: DVec2) -> Option<Met> {
        let front = Pose::new(0.0, 0.0, sprite.yaw).direction();
        let (middle, away, shading) = match sprite.placement {
            Placement::Floor | Placement::Ceiling => return None,
            Placement::Wall => {
                (sprite.position + front * (1.0 + (1.0 + sprite.size.x).recip()) / 256.0, -front, front.extend(0.0))
            }
            _ => (sprite.position, forward, DVec3::X),
        };
        let depth = (middle - self.from.truncate()).dot(away) / self.along.truncate().dot(away);
        let point = self.at(depth);
        let across = (point.truncate() - middle).dot(away.perp()) / sprite.size.x + 0.5;
        let place = DVec2::new(across, 1.0 - (point.z - sprite.bottom) / sprite.size.y);
        self.on_sprite(sprite, index, place, depth).map(|met| Met { normal: DVec3::ZERO, ..shaded(met, shading) })
    }

    pub fn meet_lying(&self, sprite: &Sprite, index: u32, ground: &Met) -> Option<Met> {
        let front = Pose::new(0.0, 0.0, sprite.yaw).direction();
        let way = self.at(ground.depth).truncate() - sprite.position;
        let place = DVec2::new(way.dot(front.perp()) * ground.normal.z, -way.dot(front)) / sprite.size + 0.5;
        let faces_it =
            [(Placement::Floor, 1.0), (Placement::Ceiling, -1.0)].contains(&(sprite.placement, ground.normal.z));
        (faces_it && (ground.height - sprite.bottom).abs() <= 0.25)
            .then(|| self.on_sprite(sprite, index, place, ground.depth))?
    }
}
