//! The reference renderer against brute force: each pixel's ray in three dimensions and `f64`, tested
//! against every cell and sprite of the world. It shares no idea with the renderer's columns and spans.

use gridcast::glam::{DVec2, DVec3};

use super::*;
use crate::scenes::{between, cell_in};

const SIDE: u32 = 11;
/// How far off a pixel's centre the renderer's rounding may land, in pixels.
const SLACK: f64 = 0.03;
const FACES: [Face; 4] = [Face::North, Face::East, Face::South, Face::West];

/// A surface on a ray. `alpha` is out of 256.
#[derive(Clone, Copy, Debug)]
struct Met {
    depth: f64,
    id: u32,
    colour: [f64; 3],
    alpha: f64,
    is_layer: bool,
}

struct Line<'a> {
    world: &'a World,
    from: DVec3,
    along: DVec3,
}

impl Line<'_> {
    fn at(&self, depth: f64) -> DVec3 {
        self.from + self.along * depth
    }

    /// The depth at which it enters a box from outside, and the axis of the side that it enters by.
    fn enter(&self, low: DVec3, high: DVec3) -> Option<(f64, usize)> {
        let (a, b) = ((low - self.from) / self.along, (high - self.from) / self.along);
        let (near, far) = (a.min(b), a.max(b));
        (0.0 < near.max_element() && near.max_element() <= far.min_element())
            .then(|| (near.max_element(), near.max_position()))
    }

    fn face(&self, axis: usize) -> Face {
        [[Face::East, Face::West], [Face::South, Face::North]][axis][usize::from(self.along[axis] > 0.0)]
    }

    fn sample(&self, texture: TextureId, place: DVec2, depth: f64, id: u32) -> Met {
        let texture = self.world.texture(texture).unwrap();
        let texel = (place.fract_gl() * texture.size().as_dvec2()).as_uvec2().min(texture.size() - 1);
        let [red, green, blue, alpha] = texture.rgba().as_chunks().0[(texel.y * texture.size().x + texel.x) as usize];
        let alpha = f64::from(alpha) + f64::from(alpha / 128);
        Met { depth, id, colour: [red, green, blue].map(f64::from), alpha, is_layer: false }
    }

    /// An upright face, whose texture has slid by `slide` and reads left to right.
    fn upright(&self, texture: TextureId, (depth, axis): (f64, usize), slide: f64, id: u32) -> Met {
        let (point, face) = (self.at(depth), self.face(axis));
        let across = (point[1 - axis] - slide) * if matches!(face, Face::North | Face::East) { -1.0 } else { 1.0 };
        let met = self.sample(texture, DVec2::new(across, -point.z), depth, id);
        let shade = if axis == 1 { 200.0 / 256.0 } else { 1.0 };
        Met { colour: met.colour.map(|part| part * shade), ..met }
    }

    fn meet_cell(&self, cell: IVec2, found: &mut Vec<Met>) {
        let (tile, id) = (self.world.tile_at(cell), self.world.cell(cell).index() as u32 + 1);
        let (low, high) = (cell.as_dvec2(), cell.as_dvec2() + 1.0);
        let own = |axis: usize| tile.walls[FACES.iter().position(|&face| face == self.face(axis)).unwrap()];
        if tile.shape == Shape::Block && !tile.see_through {
            found.extend(self.enter(low.extend(f64::MIN), high.extend(f64::MAX)).map(|(depth, axis)| {
                let before = self.world.tile_at(cell + self.face(axis).normal());
                let ends_here = [Axis::EastWest, Axis::NorthSouth][axis];
                let is_jamb = [Shape::Door(ends_here), Shape::Thin(ends_here)].contains(&before.shape);
                self.upright(before.jamb.filter(|_| is_jamb).unwrap_or(own(axis)), (depth, axis), 0.0, id)
            }));
            return;
        }
        let ground = self.enter(low.extend(f64::MIN), high.extend(tile.floor_height)).zip(Some(tile.floor));
        let roof = self.enter(low.extend(tile.ceiling_height), high.extend(f64::MAX)).zip(tile.ceiling);
        for ((depth, axis), flat) in ground.into_iter().chain(roof) {
            found.push(match axis {
                2 => self.sample(flat, self.at(depth).truncate(), depth, id),
                _ => self.upright(tile.jamb.unwrap_or(own(axis)), (depth, axis), 0.0, id),
            });
        }
        let slide = self.world.door(cell).unwrap_or(0.0);
        let (low, high) = match tile.shape {
            Shape::Block => (low, high),
            Shape::Door(Axis::EastWest) | Shape::Thin(Axis::EastWest) => {
                (low + DVec2::new(slide, 0.5), high - DVec2::Y / 2.0)
            }
            Shape::Door(_) | Shape::Thin(_) => (low + DVec2::new(0.5, slide), high - DVec2::X / 2.0),
            _ => return,
        };
        let standing = self.enter(low.extend(tile.floor_height), high.extend(tile.ceiling_height));
        found.extend(standing.filter(|&(_, axis)| axis != 2).map(|(depth, axis)| Met {
            is_layer: tile.see_through,
            ..self.upright(own(axis), (depth, axis), slide, id)
        }));
    }

    fn meet_sprite(&self, sprite: &Sprite, index: u32, forward: DVec2) -> Option<Met> {
        let depth = (sprite.position - self.from.truncate()).dot(forward);
        let point = self.at(depth);
        let across = (point.truncate() - sprite.position).dot(forward.perp()) / sprite.size.x + 0.5;
        let place = DVec2::new(across, 1.0 - (point.z - sprite.bottom) / sprite.size.y);
        let met = self.sample(sprite.texture, place, depth, (1 << 31) + index);
        let alpha = (met.alpha * (sprite.opacity * 256.0).round() / 256.0).floor();
        (depth > 1.0 / 64.0 && place.floor() == DVec2::ZERO).then_some(Met { alpha, is_layer: true, ..met })
    }
}

/// What a point of the frame shows: the surface that gives its depth and id, with the blended colour.
fn look(world: &World, camera: &Camera, size: DVec2, point: DVec2) -> Met {
    let (forward, focal) = (camera.pose.direction(), size.x / 2.0 / camera.plane().length());
    let horizon = size.y / 2.0 + (camera.pitch.to_radians().tan() * focal).round();
    let along = (forward + forward.perp() * (point.x - size.x / 2.0) / focal).extend((horizon - point.y) / focal);
    let line = Line { world, from: camera.pose.position.extend(camera.eye.unwrap()), along };
    let mut found = Vec::from_iter(
        world.sprites().zip(0..).filter_map(|((_, sprite), index)| line.meet_sprite(sprite, index, forward)),
    );
    cells(world).for_each(|cell| line.meet_cell(cell, &mut found));
    found.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    let opaque = found.iter().position(|met| !met.is_layer).unwrap();
    found[..opaque].iter().rev().fold(found[opaque], |under, over| Met {
        colour: std::array::from_fn(|part| {
            (under.colour[part] + (over.colour[part] - under.colour[part]) * over.alpha / 256.0).floor()
        }),
        ..if over.alpha >= 128.0 { *over } else { under }
    })
}

/// A roofed world in a ring of walls, with few texels, so that most pixels are far from any edge.
fn furnished_world(random: &mut Rng) -> World {
    let mut world = World::new(SIDE, SIDE).unwrap();
    let textures = [(); 8].map(|()| {
        let (width, height) = (random.u32(2..6), random.u32(2..6));
        let rgba = (0..width * height * 4).map(|_| random.u8(..)).collect();
        world.add_texture(Texture::from_rgba(width, height, rgba).unwrap()).unwrap()
    });
    let tiles = Vec::from_iter((0..40).map(|index| {
        let mut texture = || textures[random.usize(0..8)];
        let mut tile = Tile::open(texture(), Some(texture()));
        (tile.walls, tile.jamb) = ([(); 4].map(|()| texture()), (3..8).contains(&index).then(texture));
        let axis = [Axis::EastWest, Axis::NorthSouth][random.usize(0..2)];
        tile.shape = match index {
            0..3 => Shape::Block,
            3..5 => Shape::Thin(axis),
            5..8 => Shape::Door(axis),
            _ => Shape::Open,
        };
        tile.see_through = [2, 4, 7].contains(&index);
        if random.bool() {
            (tile.floor_height, tile.ceiling_height) = (between(random, -0.4, 0.45), between(random, 0.7, 2.0));
        }
        world.add_tile(tile).unwrap()
    }));
    let is_edge = |cell: IVec2| cell.min_element() == 0 || cell.max_element() == SIDE as i32 - 1;
    world.fill(|cell| tiles[random.usize(0..if is_edge(cell) { 2 } else { tiles.len() })]).unwrap();
    for door in Vec::from_iter(cells(&world).filter(|&cell| world.door(cell).is_some())) {
        world.set_door(door, between(random, -0.3, 0.9).max(0.0)).unwrap();
    }
    for _ in 0..25 {
        let place = cell_in(&world, random).as_dvec2() + DVec2::new(random.f64(), random.f64());
        let mut sprite = Sprite::new(textures[random.usize(0..8)], place);
        sprite.size = DVec2::new(between(random, 0.2, 2.0), between(random, 0.2, 1.5));
        (sprite.bottom, sprite.opacity) = (between(random, -0.3, 0.6), between(random, 0.4, 2.0).min(1.0));
        world.add_sprite(sprite).unwrap();
    }
    world
}

fn camera_in(world: &World, random: &mut Rng) -> Camera {
    let cell = std::iter::repeat_with(|| cell_in(world, random))
        .find(|&cell| world.tile_at(cell).shape == Shape::Open)
        .unwrap();
    let (tile, place) =
        (world.tile_at(cell), cell.as_dvec2() + DVec2::new(between(random, 0.1, 0.9), between(random, 0.1, 0.9)));
    let mut camera = camera(place.x, place.y, between(random, 0.0, 360.0));
    (camera.fov, camera.pitch) = (between(random, 40.0, 120.0), between(random, -25.0, 25.0));
    camera.eye = Some(between(random, tile.floor_height + 0.05, tile.ceiling_height - 0.05));
    (camera.depth_shading, camera.mipmaps) = (false, false);
    camera
}

#[test]
fn heights_doors_panes_and_sprites_agree_with_brute_force_in_colour_depth_and_id() {
    let (random, size) = (&mut Rng::with_seed(1), UVec2::new(48, 36));
    let nudges =
        Vec::from_iter([0.0, -SLACK, SLACK].into_iter().flat_map(|y| [0.0, -SLACK, SLACK].map(|x| DVec2::new(x, y))));
    let (mut nudged, mut sprites, mut panes, mut doors) = (0, 0, 0, 0);
    for round in 0..80 {
        let world = furnished_world(random);
        let camera = camera_in(&world, random);
        let frame = draw(&mut reference(), &world, &camera, size.into());
        for index in 0..size.element_product() {
            let centre = UVec2::new(index % size.x, index / size.x).as_dvec2() + 0.5;
            let (colour, depth, id) =
                (frame.colour()[index as usize], frame.depth()[index as usize], frame.ids()[index as usize]);
            let expected = |nudge: &DVec2| look(&world, &camera, size.as_dvec2(), centre + nudge);
            let agrees = |nudge: &DVec2| {
                let met = expected(nudge);
                // Off the centre, a slanting surface is at another depth.
                let allowed = 0.001 + met.depth * if *nudge == DVec2::ZERO { 1e-4 } else { 0.03 };
                // Where two surfaces meet, one's texture may be read just past its edge, and wrap.
                let is_on_seam = || nudges.iter().any(|nudge| expected(&(nudge / 10.0)).id != met.id);
                met.id == id.0
                    && (met.depth - f64::from(depth)).abs() <= allowed
                    && ((0..3).all(|part| (met.colour[part] - f64::from(colour[part])).abs() <= 2.0) || is_on_seam())
            };
            let Some(agreeing) = nudges.iter().position(agrees) else {
                panic!("round {round} at {centre}: {colour:?}, {depth}, {id:?}, but {:?}", expected(&DVec2::ZERO));
            };
            let tile = id.tile().and_then(|tile| world.tile(tile));
            nudged += u32::from(agreeing > 0);
            sprites += u32::from(id.sprite().is_some());
            panes += u32::from(tile.is_some_and(|tile| tile.see_through));
            doors += u32::from(tile.is_some_and(|tile| matches!(tile.shape, Shape::Door(_))));
        }
    }
    assert!(nudged < 200 && sprites.min(panes).min(doors) > 3000, "{nudged} {sprites} {panes} {doors}");
}
