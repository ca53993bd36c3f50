//! The lab in the window: the query follows the cursor, and the mouse paints walls.

use std::collections::BTreeMap;

use crate::{FloorCell, Shape, Terrain, Texture, Tile, TileId, World, cells_along, limits};
use anyhow::Result;
use glam::{DVec2, IVec2, UVec2};

use super::lab::Method;
use super::play::Play;

const PAINT: &str = "painted wall";

/// The cells that were painted, and whether each became a wall or was erased.
pub type Painting = BTreeMap<FloorCell, bool>;

#[derive(Default)]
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
    /// Where the query is while there is no cursor, from the player.
    offset: IVec2,
    pub painting: Painting,
}

impl Workbench {
    pub fn with_radius(radius: u32) -> Self {
        Self { radius: radius.into(), ..Self::default() }
    }

    pub fn radius(&self) -> u32 {
        self.radius.round() as u32
    }

    pub fn scroll(&mut self, notches: f64) {
        self.radius = (self.radius + notches * (self.radius / 12.0).max(1.0)).clamp(0.0, limits::RADIUS.into());
    }

    pub fn set_radius(&mut self, radius: u32) {
        self.radius = radius.min(limits::RADIUS).into();
    }

    /// Moves the query without a cursor, and the map with it.
    pub fn nudge(&mut self, play: &Play, step: IVec2) {
        self.cursor = None;
        self.offset = self.cell + step - play.camera.pose.cell();
        self.pan = self.offset.as_dvec2();
    }

    pub fn next_method(&mut self) {
        self.method = Method::ALL[(self.method as usize + 1) % Method::ALL.len()];
    }

    /// A stroke that starts on a wall erases; any other paints breakable brick.
    pub fn start_stroke(&mut self, play: &mut Play) -> Result<()> {
        let is_open = play.floor_view()?.tile(self.cell).shape == Shape::Open;
        self.brush = Some(if is_open { brick(&mut play.world)? } else { TileId::EMPTY });
        self.paint(play, self.cell)
    }

    fn paint(&mut self, play: &mut Play, from: IVec2) -> Result<()> {
        let Some(brush) = self.brush else { return Ok(()) };
        for cell in cells_along(from.as_dvec2() + 0.5, self.cell.as_dvec2() + 0.5)? {
            if play.world.contains(cell) {
                let cell = FloorCell::new(cell, play.floor());
                play.world.set_cell(cell, brush)?;
                self.painting.insert(cell, brush != TileId::EMPTY);
            }
        }
        Ok(())
    }

    /// Finds the cell under the cursor, and paints the way there. Gives the middle of the picture and its scale.
    pub fn aim(&mut self, play: &mut Play, size: UVec2) -> Result<(DVec2, f64)> {
        // The scale changes in steps, so that the map holds still while the wheel turns.
        let map = play.world.size().as_dvec2();
        let across = f64::from((2 * self.radius() + 8).next_power_of_two().max(64)).min(map.max_element() + 2.0);
        let scale = (f64::from(size.min_element()) / across).max((size.as_dvec2() / (map + 2.0)).min_element());
        let half = (size.as_dvec2() / scale / 2.0 - 1.0).clamp(DVec2::ZERO, map / 2.0);
        let centre = (play.camera.pose.position + self.pan).clamp(half, map - half);
        self.pan = centre - play.camera.pose.position;
        let under = |cursor: DVec2| (centre + (cursor - size.as_dvec2() / 2.0) / scale).floor().as_ivec2();
        let pointed = self.cursor.map_or(play.camera.pose.cell() + self.offset, under);
        let before = std::mem::replace(&mut self.cell, pointed.clamp(IVec2::ZERO, map.as_ivec2() - 1));
        self.paint(play, before).map(|()| (centre, scale))
    }
}

fn brick(world: &mut World) -> Result<TileId> {
    if let Some((painted, _)) = world.tiles().find(|(_, tile)| tile.name == PAINT) {
        return Ok(painted);
    }
    let brick = world.add_texture(Texture::builtin("brick")?)?;
    let mut tile: Tile = world.tile_at([-1, -1]).clone().with_shape(Shape::Block, brick);
    (tile.name, tile.resistance) = (PAINT.to_owned(), Some(3.0));
    Ok(world.add_tile(tile)?)
}

/// Paints a world that has been opened anew. Cells that it does not have are passed over.
pub fn repaint(world: &mut World, painting: &Painting) -> Result<()> {
    let wall = if painting.values().any(|&is_wall| is_wall) { brick(world)? } else { TileId::EMPTY };
    for (&cell, &is_wall) in painting {
        if world.contains(cell.cell) && cell.floor < world.floors().len() {
            world.set_cell(cell, if is_wall { wall } else { TileId::EMPTY })?;
        }
    }
    Ok(())
}
