//! What lies under a pixel or a crosshair, from the same column pass that draws it.

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::camera::{Camera, View};
use super::columns::trace;
use super::pixels::{SOLID_ALPHA, Shader, billboard, flat_depth, layer_alpha};
use super::span::{Column, FLAT, SKY, Span};
use super::target::{PixelId, check_frame_size};
use super::tracer::Witness;
use crate::error::{Result, within};
use crate::light::map::LightMap;
use crate::physics::Surface;
use crate::pose::Face;
use crate::ray::Stops;
use crate::ray::walk::point_along;
use crate::solids::records::Solid;
use crate::style::{FACE_SHIFT, SLANTED};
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
    /// x, y and height.
    pub point: DVec3,
    /// The unit vector that points out of the surface; zero from inside a wall.
    pub normal: DVec3,
    /// The distance along the camera's direction.
    pub depth: f64,
    /// Across and down the texture, each from 0 to 1.
    pub texture_position: DVec2,
}

impl Witness for Vec<(Span, IVec2)> {
    fn saw(&mut self, span: &Span, cell: IVec2) {
        self.push((*span, cell));
    }
}

impl World {
    /// What gives a pixel of a `size` frame its depth and id; `None` for sky.
    pub fn pick(&self, camera: &Camera, size: impl Into<UVec2>, pixel: impl Into<UVec2>) -> Result<Option<Pick>> {
        let (size, pixel) = (size.into(), pixel.into());
        let view = camera.view(self, check_frame_size(size.x, size.y)?)?;
        within("the pixel's x", pixel.x, 0..=size.x - 1)?;
        within("the pixel's y", pixel.y, 0..=size.y - 1)?;
        Ok(self.pick_in(&view, pixel, |_, alpha| alpha >= SOLID_ALPHA))
    }

    /// What a shot from the camera's eye hits, along its yaw and pitch and within its draw distance.
    /// Unlike a [`Ray`](crate::Ray) it heeds heights, and sprites where they are at least half opaque. It
    /// passes sprites that lie on a wall, floor or ceiling.
    pub fn hitscan(&self, camera: &Camera, stops: Stops) -> Result<Option<Pick>> {
        // One pixel with a long focal length, which keeps the pitch accurate.
        let view = Camera { fov: 1.0, mipmaps: false, ..*camera }.view(self, UVec2::new(255, 1))?;
        let counts = |span: &Span, alpha: u32| match PixelId(span.id).sprite() {
            Some(_) => alpha >= SOLID_ALPHA && billboard(self, span).traits & (ON_WALL | LIES) == 0,
            None => stops == Stops::Movement,
        };
        Ok(self.pick_in(&view, UVec2::new(127, 0), counts))
    }

    fn pick_in(&self, view: &View, pixel: UVec2, counts: impl Fn(&Span, u32) -> bool) -> Option<Pick> {
        let (mut column, mut cells) = (Column::default(), Vec::new());
        trace::<true>(self, view, pixel.x, &mut column, &mut cells);
        let shader = Shader { world: self, light: LightMap::default(), view, column: pixel.x };
        let covers = |span: &&Span| (span.top()..span.bottom()).contains(&pixel.y);
        let alpha = |span: &Span| layer_alpha(span, shader.texel(span, pixel.y, true));
        let layer = column.layers.iter().rev().filter(covers).find(|span| counts(span, alpha(span)));
        let span = layer.or(column.surfaces.iter().find(covers)).filter(|span| span.kind() != SKY)?;

        let depth = if span.kind() == FLAT { flat_depth(view, span.depth, pixel.y) } else { span.depth };
        let ground = point_along(view.eye, view.ray(pixel.x), view.bits, depth).as_dvec2() / 65536.0;
        let (depth, downward) = (f64::from(depth) / 65536.0, f64::from(view.downward(pixel.y)));
        let point =
            ground.extend(f64::from(view.eye_height) / 65536.0 - depth * downward * 2048.0 / f64::from(view.focal));
        let sprite = PixelId(span.id).sprite().map(Surface::Sprite);
        let texture_position = shader.place(span, pixel.y)?.1.as_dvec2() / 65536.0;
        if span.kind() == FLAT {
            let (surface, normal) =
                if downward > 0.0 { (Surface::Floor, DVec3::Z) } else { (Surface::Ceiling, DVec3::NEG_Z) };
            let texture_position =
                sprite.map_or((ground * f64::from(view.repeat) / 65536.0).fract_gl(), |_| texture_position);
            let surface = sprite.unwrap_or(surface);
            return Some(Pick { surface, cell: ground.floor().as_ivec2(), point, normal, depth, texture_position });
        }
        let face = Face::from_code(span.style >> FACE_SHIFT);
        let cell =
            if sprite.is_some() { ground.floor().as_ivec2() } else { cells.iter().find(|(made, _)| made == span)?.1 };
        let wedge = self.map.solids(cell).standing().iter().find_map(Solid::wedge_corner);
        let normal = match (sprite.map(|_| billboard(self, span)), wedge) {
            (Some(sprite), _) if sprite.traits & ON_WALL != 0 => {
                sprite.front * sprite.ahead_and_right(view.eye).x.signum()
            }
            (Some(_), _) => -view.facing,
            (None, Some(corner)) if span.style & SLANTED != 0 => -corner,
            (None, _) => face.normal(),
        };
        let normal = normal.as_dvec2().normalize_or_zero().extend(0.0);
        Some(Pick { surface: sprite.unwrap_or(Surface::Wall(face)), cell, point, normal, depth, texture_position })
    }
}
