//! A world's solids, sprites and sky as triangles, with its light baked into their corners.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use gridcast::glam::{IVec2, Vec2, Vec3};
use gridcast::{Camera, Placement, Terrain, World, cells_in_rectangle};
use gridcast_core::kernel::{self, GridTables, ONE, Solid, View, WorldTables};

use crate::Result;

/// Endless solids end this far above and below zero.
const ENDLESS: f32 = 32.0;
const SKY_RADIUS: f32 = 500.0;
const SKY_SIDES: u16 = 64;
/// Light is taken this share of the way from a corner to the middle, where no other face meets it.
const INSET: f32 = 0.1;
/// Decals stand this far from their surface.
const PROUD: f32 = 0.005;
/// North, east, south and west.
const OUTWARD: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    place: Vec3,
    texture: Vec2,
    light: Vec3,
    /// One if fog dims it, and otherwise zero.
    fogged: f32,
}

/// What one draw call shows. Opaque ones come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material {
    pub is_blended: bool,
    pub picture: u32,
}

pub struct Mesh<'a> {
    world: &'a World,
    tables: WorldTables<'a>,
    view: View,
    pub triangles: BTreeMap<Material, Vec<Vertex>>,
}

/// One of those that the shaders get.
fn constant(name: &str) -> u32 {
    let found = kernel::CONSTANTS.iter().copied().flatten().find(|(own, _)| *own == name);
    found.unwrap_or_else(|| panic!("the kernels have no {name}")).1
}

fn has(solid: &Solid, name: &str) -> bool {
    solid.traits & constant(name) != 0
}

fn cells(length: i32) -> f32 {
    length as f32 / ONE as f32
}

fn pair(lengths: IVec2) -> Vec2 {
    lengths.as_vec2() / ONE as f32
}

/// The heights of a solid's bottom and top at a place in its cell.
fn heights(solid: &Solid, place: Vec2) -> [f32; 2] {
    let rise = |slope: Vec2| slope.dot(place) - slope.min(Vec2::ZERO).element_sum();
    [cells(solid.bottom) + rise(pair(solid.bottom_slope)), cells(solid.top) - rise(-pair(solid.top_slope))]
        .map(|height| height.clamp(-ENDLESS, ENDLESS))
}

/// Clockwise from the north-west. A wedge lacks the corner between its two open sides.
fn footprint(solid: &Solid) -> Vec<Vec2> {
    let [low, high] = [solid.low, solid.high].map(pair);
    let corners = [low, low.with_x(high.x), high, low.with_y(high.y)];
    let legs = (solid.traits & constant("LEGS")) >> constant("LEGS_SHIFT");
    let is_kept = |side: usize| legs == 0 || (legs >> side | legs >> ((side + 3) % 4)) & 1 != 0;
    (0..4).filter(|&side| is_kept(side)).map(|side| corners[side]).collect()
}

impl<'a> Mesh<'a> {
    /// Sprites face this camera.
    pub fn of(world: &'a World, camera: &Camera, view: View) -> Result<Self> {
        let mut mesh = Self { world, tables: WorldTables::of(world), view, triangles: BTreeMap::new() };
        for cell in cells_in_rectangle(world, IVec2::ZERO, IVec2::MAX) {
            for solid in mesh.solids(cell).to_vec() {
                mesh.add_solid(cell, &solid)?;
            }
        }
        mesh.add_sprites(camera)?;
        mesh.add_sky(camera)?;
        Ok(mesh)
    }

    fn solids(&self, cell: IVec2) -> &'a [Solid] {
        if !self.world.contains(cell) {
            return &[];
        }
        let index = GridTables::of(self.world.grid()).cells[(cell.y * self.world.size().x as i32 + cell.x) as usize];
        let stack = self.tables.stacks[usize::from(index)];
        &self.tables.solids[stack.first as usize..][..stack.solids as usize]
    }

    /// Whether a solid that fills a cell's footprint holds all between two heights.
    fn hides(&self, cell: IVec2, [low, high]: [f32; 2]) -> bool {
        let is_whole = |solid: &&Solid| solid.high - solid.low == IVec2::splat(ONE) && footprint(solid).len() == 4;
        let opaque =
            self.solids(cell).iter().filter(is_whole).filter(|solid| !has(solid, "SLOPED") && !has(solid, "PANE"));
        opaque.map(|solid| heights(solid, Vec2::ZERO)).any(|[bottom, top]| bottom <= low && high <= top)
    }

    fn add_polygon(&mut self, material: Material, corners: &[(Vec3, Vec2)], glows: bool, fogged: f32) -> Result {
        let middle = corners.iter().map(|corner| corner.0).sum::<Vec3>() / corners.len() as f32;
        let vertex = |&(place, texture): &(Vec3, Vec2)| -> Result<Vertex> {
            let light = if glows { [1.0; 3] } else { self.world.light_at(place.lerp(middle, INSET).as_dvec3())? };
            Ok(Vertex { place, texture, light: light.map(|part| part as f32).into(), fogged })
        };
        let vertices = corners.iter().map(vertex).collect::<Result<Vec<_>>>()?;
        let fan = vertices[1..].windows(2).flat_map(|edge| [vertices[0], edge[0], edge[1]]);
        self.triangles.entry(material).or_default().extend(fan);
        Ok(())
    }

    fn add_solid(&mut self, cell: IVec2, solid: &Solid) -> Result {
        let outline = footprint(solid);
        let is_blended = has(solid, "PANE");
        let pictures = self.tables.pictures[solid.flat_row as usize];
        let repeat = self.repeat(pictures.repeat);
        let top = if has(solid, "ROOF") { pictures.roof_jamb } else { pictures.floor_ceiling } & 0xffff;
        let bottom = if has(solid, "UNDERSIDE") { pictures.underside } else { pictures.floor_ceiling >> 16 };
        for (end, picture) in [bottom, top].into_iter().enumerate() {
            let corner = |&place: &Vec2| (cell.as_vec2() + place).extend(heights(solid, place)[end]);
            let mut corners = Vec::from_iter(outline.iter().map(corner).map(|at| (at, at.truncate() * repeat)));
            let height = corners[0].0.z;
            let beyond = height + if end == 0 { -PROUD } else { PROUD };
            if end == 0 {
                corners.reverse();
            }
            if height.abs() < ENDLESS && !is_blended && !self.hides(cell, [beyond; 2]) {
                self.add_polygon(
                    Material { is_blended, picture },
                    &corners,
                    end == 1 && has(solid, "GLOWING_TOP"),
                    1.0,
                )?;
            }
        }
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        edges
            .filter(|(start, end)| start != end)
            .try_for_each(|(&start, &end)| self.add_side(cell, solid, [start, end]))
    }

    fn repeat(&self, own: u32) -> f32 {
        cells(if own == 0 { self.view.repeat } else { own } as i32)
    }

    /// A polygon for each storey.
    fn add_side(&mut self, cell: IVec2, solid: &Solid, ends: [Vec2; 2]) -> Result {
        let outward = -(ends[1] - ends[0]).perp().normalize();
        let face =
            (0..4).max_by(|&a, &b| outward.dot(OUTWARD[a].as_vec2()).total_cmp(&outward.dot(OUTWARD[b].as_vec2())));
        let face = face.unwrap_or(0);
        let beside = (cell.as_vec2() + ends[0].midpoint(ends[1]) + outward * PROUD).floor().as_ivec2();
        let [first, second] = ends.map(|place| heights(solid, place));
        // Of a solid that goes all the way down, only what is above the ground beside it can show.
        let ground = self.solids(beside).first().map_or(0.0, |slab| heights(slab, Vec2::ZERO)[1]);
        let mut from = first[0].min(second[0]).max(ground);
        let highest = first[1].max(second[1]);
        if from >= highest || self.hides(beside, [from, highest]) {
            return Ok(());
        }
        let own = self.tables.pictures[solid.side_row as usize];
        let repeat = self.repeat(own.repeat);
        let facing = |pairs: [u32; 2]| pairs[face / 2] >> (face % 2 * 16) & 0xffff;
        let lowest = if has(solid, "FRAME") { own.roof_jamb >> 16 } else { facing([own.north_east, own.south_west]) };
        let shift = constant("STOREYS_SHIFT");
        let upper = &self.tables.storeys[(own.storeys >> shift) as usize..][..(own.storeys % (1 << shift)) as usize];
        let mut storeys = vec![(cells(solid.base), lowest)];
        storeys.extend(upper.iter().map(|up| (cells(solid.base + up.base), facing([up.north_east, up.south_west]))));
        for (number, &(base, picture)) in storeys.iter().enumerate() {
            let to = storeys.get(number + 1).map_or(highest, |next| next.0.min(highest));
            let corner = |end: usize, height: f32| {
                let [bottom, top] = [first, second][end];
                let place = (cell.as_vec2() + ends[end]).extend(height.min(top).max(bottom));
                (place, Vec2::new(-place.truncate().dot(OUTWARD[face].as_vec2().perp()), base - place.z) * repeat)
            };
            if from < to {
                let corners = [corner(0, from), corner(1, from), corner(1, to), corner(0, to)];
                let material = Material { is_blended: has(solid, "PANE"), picture };
                self.add_polygon(material, &corners, has(solid, "GLOWING_SIDES"), 1.0)?;
                from = to;
            }
        }
        Ok(())
    }

    fn add_sprites(&mut self, camera: &Camera) -> Result {
        for (id, sprite) in self.world.sprites() {
            let size = sprite.size.as_vec2();
            let front = Vec2::from_angle(sprite.yaw.to_radians() as f32);
            let foot = sprite.position.extend(sprite.bottom).as_vec3();
            let (foot, right, up) = match sprite.placement {
                Placement::Floor => {
                    (foot - front.extend(0.0) * size.y / 2.0 + Vec3::Z * PROUD, front.perp(), front.extend(0.0))
                }
                Placement::Wall => (foot + front.extend(0.0) * PROUD, -front.perp(), Vec3::Z),
                _ => (foot, camera.pose.direction().perp().as_vec2(), Vec3::Z),
            };
            let corner = |at: Vec2| (foot + right.extend(0.0) * (at.x - 0.5) * size.x + up * (1.0 - at.y) * size.y, at);
            let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner);
            let picture = self.tables.billboards[id.index() as usize & constant("SLOT_MASK") as usize].picture;
            self.add_polygon(Material { is_blended: true, picture }, &corners, sprite.emissive, 1.0)?;
        }
        Ok(())
    }

    fn add_sky(&mut self, camera: &Camera) -> Result {
        let eye = camera.pose.position.as_vec2().extend(cells(self.view.eye_height));
        let height = SKY_RADIUS / cells(self.view.sky_scale as i32);
        let material = Material { is_blended: false, picture: self.view.sky };
        for side in (0..SKY_SIDES).filter(|_| self.world.atmosphere().sky.is_some()) {
            let corner = |at: Vec2| {
                let turn = (f32::from(side) + at.x) / f32::from(SKY_SIDES);
                (eye + (Vec2::from_angle(turn * TAU) * SKY_RADIUS).extend((1.0 - at.y) * height), at.with_x(turn))
            };
            self.add_polygon(material, &[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner), true, 0.0)?;
        }
        Ok(())
    }
}
