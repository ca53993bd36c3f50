//! What lies under a pixel or a crosshair, from the same column pass that draws it.

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::camera::{Camera, View};
use super::columns::trace;
use super::pixels::{SOLID_ALPHA, Shader, billboard, depth_at, layer_alpha};
use super::span::{Column, SKY, Span};
use super::target::{PixelId, check_frame_size};
use super::tracer::Witness;
use crate::error::{Result, within};
use crate::physics::Surface;
use crate::pose::Face;
use crate::ray::Stops;
use crate::ray::walk::point_along;
use crate::solids::outline::in_cells;
use crate::solids::records::Solid;
use crate::style::{FACE_SHIFT, MIRROR, SLANTED};
use crate::world::World;
use crate::world::sprites::sprite::{LIES, ON_WALL};

/// What a pixel shows, or what a shot hits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// What it is.
    pub surface: Surface,
    /// The cell that holds the point.
    pub cell: IVec2,
    /// The floor whose tile it is, or on which the sprite stands.
    pub floor: usize,
    /// x, y and height.
    pub point: DVec3,
    /// The unit vector that points out of the surface; zero from inside a wall.
    pub normal: DVec3,
    /// The distance along the camera's direction.
    pub depth: f64,
    /// Across and down the texture, each from 0 to 1.
    pub texture_position: DVec2,
}

impl Witness for Vec<(Span, IVec2, Solid)> {
    fn saw(&mut self, span: &Span, cell: IVec2, solid: &Solid) {
        self.push((*span, cell, *solid));
    }
}

impl World {
    /// What gives a pixel of a `size` frame its depth and id; `None` for sky.
    pub fn pick(&self, camera: &Camera, size: impl Into<UVec2>, pixel: impl Into<UVec2>) -> Result<Option<Pick>> {
        let (size, pixel) = (size.into(), pixel.into());
        let view = camera.view(&self.into(), check_frame_size(size.x, size.y)?)?;
        within("the pixel's x", pixel.x, 0..=size.x - 1)?;
        within("the pixel's y", pixel.y, 0..=size.y - 1)?;
        Ok(self.pick_in(&view, pixel, |_, alpha| alpha >= SOLID_ALPHA))
    }

    /// What a shot from the camera's eye hits, along its yaw and pitch and within its draw distance.
    /// Unlike a [`Ray`](crate::Ray) it heeds heights, and sprites where they are at least half opaque. It
    /// passes sprites that lie on a wall, floor or ceiling.
    pub fn hitscan(&self, camera: &Camera, stops: Stops) -> Result<Option<Pick>> {
        // One pixel with a long focal length, which keeps the pitch accurate.
        let view = Camera { fov: 1.0, mipmaps: false, ..*camera }.view(&self.into(), UVec2::new(255, 1))?;
        let counts = |span: &Span, alpha: u32| match PixelId(span.id).sprite() {
            Some(_) => alpha >= SOLID_ALPHA && billboard(&self.into(), span).traits & (ON_WALL | LIES) == 0,
            None => stops == Stops::Movement,
        };
        Ok(self.pick_in(&view, UVec2::new(127, 0), counts))
    }

    fn pick_in(&self, view: &View, pixel: UVec2, counts: impl Fn(&Span, u32) -> bool) -> Option<Pick> {
        let scenery = &self.into();
        let mut column = Column::default();
        let mut made = Vec::new();
        trace(scenery, view, pixel.x, &mut column, &mut made);
        let shader = Shader { world: scenery, light: None, view, column: pixel.x };
        let covers = |span: &&Span| (span.top()..span.bottom()).contains(&pixel.y) && span.reflections() == 0;
        let stops = |span: &&Span| {
            span.style & MIRROR != 0 || counts(span, layer_alpha(span, shader.texel(span, pixel.y, true)))
        };
        let layer = column.layers.iter().rev().filter(covers).find(stops);
        let span = layer.or(column.surfaces.iter().find(covers)).filter(|span| span.kind() != SKY)?;
        let &(_, made_in, solid) = made.iter().find(|(made, ..)| made == span)?;

        let depth = depth_at(view, span, pixel.y);
        let ground = point_along(view.eye, view.ray(pixel.x), view.bits, depth).as_dvec2() / 65536.0;
        let depth = f64::from(depth) / 65536.0;
        let downward = f64::from(view.downward(pixel.y)) * 2048.0 / f64::from(view.focal);
        let point = ground.extend(in_cells(view.eye_height) - depth * downward);
        let sprite = PixelId(span.id).sprite();
        let billboard = sprite.map(|_| billboard(scenery, span));
        let own_view = view.through(span.lens, span.eye());
        let mut texture_position = Shader { view: &own_view, ..shader }.place(span, pixel.y)?.1.as_dvec2() / 65536.0;
        let face = Face::from_code(span.style >> FACE_SHIFT);
        let (surface, normal) = if span.lies() {
            let [under, over] = solid.slopes();
            // Only one of a solid's planes can face the eye.
            let is_floor = in_cells(view.eye_height) > solid.heights_at(made_in, view.eye.as_dvec2() / 65536.0)[1];
            if sprite.is_none() {
                texture_position = (ground * f64::from(own_view.repeat) / 65536.0).fract_gl();
            }
            if is_floor { (Surface::Floor, (-over).extend(1.0)) } else { (Surface::Ceiling, under.extend(-1.0)) }
        } else {
            let normal = match (billboard, solid.wedge_corner()) {
                (Some(sprite), _) if sprite.traits & ON_WALL != 0 => {
                    sprite.front * sprite.ahead_and_right(view.eye).x.signum()
                }
                (Some(_), _) => -view.facing,
                (None, Some(corner)) if span.style & SLANTED != 0 => -corner,
                (None, _) => face.normal(),
            };
            (Surface::Wall(face), normal.as_dvec2().extend(0.0))
        };
        Some(Pick {
            surface: sprite.map_or(surface, Surface::Sprite),
            cell: if span.lies() || sprite.is_some() { ground.floor().as_ivec2() } else { made_in },
            floor: billboard.map_or(solid.floor(), |sprite| self.floor_at(ground.extend(in_cells(sprite.bottom)))),
            point,
            normal: normal.normalize_or_zero() + 0.0,
            depth,
            texture_position,
        })
    }
}
