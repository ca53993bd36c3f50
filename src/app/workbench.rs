//! The lab in the window: the query follows the cursor, and the mouse paints walls.

use crate::{Shape, Terrain, Texture, Tile, TileId, World, cells_along, limits};
use anyhow::Result;
use glam::{DVec2, IVec2, UVec2};

use super::play::Play;
use crate::app::draw::canvas::Canvas;
use crate::app::draw::plan::Plan;
use crate::app::lab::{Method, Trial};

const PAINT: &str = "painted wall";

pub struct Workbench {
    pub method: Method,
    radius: f64,
    /// In pixels.
    pub cursor: Option<DVec2>,
    /// The cell under the cursor.
    pub cell: IVec2,
    /// While the button is down: the tile being painted.
    pub brush: Option<TileId>,
    /// Moved by the walking keys, from the player.
    pub pan: DVec2,
}

impl Default for Workbench {
    fn default() -> Self {
        Self { method: Method::Tree, radius: 12.0, cursor: None, cell: IVec2::ZERO, brush: None, pan: DVec2::ZERO }
    }
}

impl Workbench {
    pub fn radius(&self) -> u32 {
        self.radius.round() as u32
    }

    pub fn scroll(&mut self, notches: f64) {
        self.radius = (self.radius + notches * (self.radius / 12.0).max(1.0)).clamp(0.0, limits::RADIUS.into());
    }

    pub fn next_method(&mut self) {
        self.method = Method::ALL[(self.method as usize + 1) % Method::ALL.len()];
    }

    /// A stroke that starts on a wall erases; any other paints breakable brick.
    pub fn start_stroke(&mut self, world: &mut World) -> Result<()> {
        let painted = world.tiles().find(|(_, tile)| tile.name == PAINT).map(|(id, _)| id);
        self.brush = Some(match painted {
            _ if world.tile_at(self.cell).shape != Shape::Open => TileId::EMPTY,
            Some(painted) => painted,
            None => {
                let brick = world.add_texture(Texture::builtin("brick")?)?;
                let mut tile: Tile = world.tile_at([-1, -1]).clone().with_shape(Shape::Block, brick);
                (tile.name, tile.resistance) = (PAINT.to_owned(), Some(3.0));
                world.add_tile(tile)?
            }
        });
        self.paint(world, self.cell)
    }

    fn paint(&self, world: &mut World, from: IVec2) -> Result<()> {
        let Some(brush) = self.brush else { return Ok(()) };
        for cell in cells_along(from.as_dvec2() + 0.5, self.cell.as_dvec2() + 0.5)? {
            if world.contains(cell) {
                world.set_cell(cell, brush)?;
            }
        }
        Ok(())
    }

    pub fn draw(&mut self, play: &mut Play, size: UVec2, zoom: u32) -> Result<Canvas> {
        // The scale changes in steps, so that the map holds still while the wheel turns.
        let map = play.world.size().as_dvec2();
        let across = f64::from((2 * self.radius() + 8).next_power_of_two().max(64)).min(map.max_element() + 2.0);
        let scale = (f64::from(size.min_element()) / across).max((size.as_dvec2() / (map + 2.0)).min_element());
        let half = (size.as_dvec2() / scale / 2.0 - 1.0).clamp(DVec2::ZERO, map / 2.0);
        let centre = (play.camera.pose.position + self.pan).clamp(half, map - half);
        self.pan = centre - play.camera.pose.position;
        let mut plan = Plan::new(size, centre, scale)?;
        let pointed = self.cursor.map_or(play.camera.pose.cell(), |cursor| plan.cell_at(cursor));
        let before = std::mem::replace(&mut self.cell, pointed.clamp(IVec2::ZERO, map.as_ivec2() - 1));
        self.paint(&mut play.world, before)?;
        Trial::run(&play.world, self.method, self.cell, self.radius(), 1)?.draw(&play.world, &mut plan, zoom);
        Ok(plan.canvas)
    }
}
