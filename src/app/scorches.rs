//! The marks that blasts leave on walls and floors.

use std::collections::VecDeque;

use glam::DVec3;

use crate::{Pick, Shape, Sprite, SpriteId, Stops, Surface, Terrain, Texture, TextureId, World};

const MOST_MARKS: usize = 32;
/// How far a mark's corner may be from its surface.
const GAP: f64 = 0.01;
/// The shares of the wanted size that are tried, until one fits.
const SHARES: [f64; 3] = [1.0, 0.5, 0.25];

#[derive(Default)]
pub struct Scorches {
    texture: Option<TextureId>,
    marks: VecDeque<SpriteId>,
}

impl Scorches {
    /// Marks only what will never move or break. A world that is full of sprites or textures goes without.
    pub fn add(&mut self, world: &mut World, pick: &Pick, size: f64) -> Option<()> {
        matches!(pick.surface, Surface::Wall(_) | Surface::Floor).then_some(())?;
        let size = SHARES.map(|share| share * size).into_iter().find(|&size| fits(world, pick, size))?;
        self.texture = self.texture.or_else(|| world.add_texture(Texture::builtin("scorch").ok()?).ok());
        self.marks.push_back(world.add_sprite(Sprite::decal(self.texture?, pick.point, pick.normal, size)).ok()?);
        if self.marks.len() > MOST_MARKS {
            world.remove_sprite(self.marks.pop_front()?);
        }
        Some(())
    }
}

fn fits(world: &World, pick: &Pick, size: f64) -> bool {
    let up = if pick.normal.z == 0.0 { DVec3::Z } else { DVec3::Y };
    [up, -up, up.cross(pick.normal), -up.cross(pick.normal)].into_iter().all(|side| {
        let edge = pick.point + side * size / 2.0;
        let behind = world.trace(edge + pick.normal * GAP, edge - pick.normal * GAP, 0.0, Stops::Sight, |_, _| false);
        behind.ok().flatten().is_some_and(|contact| {
            let tile = world.tile_at(contact.cell);
            let breaks = tile.shape != Shape::Open && world.material(contact.cell).resistance().is_finite();
            contact.distance > 0.0 && !breaks && tile.push_distance == 0 && world.door(contact.cell).is_none()
        })
    })
}
