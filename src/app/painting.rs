//! What has been painted over a map: a list of strokes, which is played again whenever the map is read anew.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::erasing::floor_beside;
use crate::formats::Key;
use crate::{FloorCell, Shape, Terrain, Texture, Tile, TileId, World};

const WALL_NAME: &str = "painted wall";
const WALL_TEXTURE: &str = "brick";
const USUAL_RESISTANCE: f64 = 3.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Brush {
    /// Brick, on the cell's own floor.
    #[default]
    Wall,
    /// Floor like that of the neighbours, in place of whatever stands there.
    Erase,
    /// The empty tile, or on a further floor nothing at all.
    Clear,
    /// By its name, which outlasts edits of the legend as a tile's id does not.
    Key(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    brush: Brush,
    floor: usize,
    cells: Vec<[i32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Painting {
    strokes: Vec<Stroke>,
    /// That of every [`Brush::Wall`]. With none they are unbreakable.
    pub resistance: Option<f64>,
}

impl Default for Painting {
    fn default() -> Self {
        Self { strokes: Vec::new(), resistance: Some(USUAL_RESISTANCE) }
    }
}

/// Cells, and what each held before it was changed.
type Replaced = Vec<(FloorCell, Option<TileId>)>;

#[derive(Default)]
pub struct Painter {
    pub legend: Vec<Key>,
    painting: Painting,
    /// One for each stroke.
    replaced: Vec<Replaced>,
    undone: Vec<Stroke>,
    /// The stroke that is being drawn, until it has changed a cell and so joined the painting.
    begun: Option<Stroke>,
    /// The cells that the stroke which is being drawn has passed, if there is one.
    passed: Option<HashSet<IVec2>>,
    unpainted: HashMap<FloorCell, Option<TileId>>,
    walls: Vec<TileId>,
}

pub fn put(world: &mut World, cell: FloorCell, tile: Option<TileId>) -> Result<()> {
    Ok(match tile {
        Some(tile) => world.set_cell(cell, tile),
        None => world.clear_cell(cell),
    }?)
}

impl Painter {
    /// Paints a world that has just been read. What does not fit it is passed over, but stays in the painting.
    pub fn new(world: &mut World, legend: Vec<Key>, Painting { strokes, resistance }: Painting) -> Self {
        let mut painter = Self { legend, painting: Painting { strokes: Vec::new(), resistance }, ..Self::default() };
        strokes.into_iter().for_each(|stroke| painter.repeat(world, stroke));
        painter
    }

    pub fn painting(&self) -> &Painting {
        &self.painting
    }

    fn repeat(&mut self, world: &mut World, stroke: Stroke) {
        let cells = stroke.cells.iter().map(|&cell| FloorCell::new(cell, stroke.floor));
        let replaced = cells.filter_map(|cell| Some((cell, self.change(world, &stroke.brush, cell).ok()??))).collect();
        self.replaced.push(replaced);
        self.painting.strokes.push(stroke);
    }

    pub fn begin(&mut self, brush: Brush, floor: usize) {
        self.begun = Some(Stroke { brush, floor, cells: Vec::new() });
        self.passed = Some(HashSet::new());
    }

    /// The floor of the stroke that is being drawn.
    pub fn floor(&self) -> Option<usize> {
        self.passed.as_ref().and(self.begun.as_ref().or(self.painting.strokes.last())).map(|stroke| stroke.floor)
    }

    /// Carries the stroke that is being drawn on to a cell.
    pub fn dab(&mut self, world: &mut World, cell: IVec2) -> Result<()> {
        let is_new = self.passed.as_mut().is_some_and(|passed| passed.insert(cell));
        let Some(stroke) = self.begun.as_ref().or(self.painting.strokes.last()).filter(|_| is_new) else {
            return Ok(());
        };
        let place = FloorCell::new(cell, stroke.floor);
        let Some(before) = self.change(world, &stroke.brush.clone(), place)? else { return Ok(()) };
        if let Some(stroke) = self.begun.take() {
            self.painting.strokes.push(stroke);
            self.replaced.push(Vec::new());
        }
        if let Some((stroke, replaced)) = self.painting.strokes.last_mut().zip(self.replaced.last_mut()) {
            stroke.cells.push(cell.into());
            replaced.push((place, before));
        }
        Ok(())
    }

    /// Says whether there was a stroke, and it changed anything.
    fn stop(&mut self) -> bool {
        self.passed.take().is_some() & self.begun.take().is_none()
    }

    pub fn end(&mut self) {
        if self.stop() {
            self.undone.clear();
        }
    }

    /// Takes back the stroke that is being drawn.
    pub fn cancel(&mut self, world: &mut World) -> Result<()> {
        if self.stop() { self.take_back(world).map(drop) } else { Ok(()) }
    }

    fn take_back(&mut self, world: &mut World) -> Result<Option<Stroke>> {
        let replaced = self.replaced.pop().unwrap_or_default();
        replaced.into_iter().rev().try_for_each(|(cell, before)| put(world, cell, before))?;
        Ok(self.painting.strokes.pop())
    }

    pub fn undo(&mut self, world: &mut World) -> Result<()> {
        self.end();
        let stroke = self.take_back(world)?;
        self.undone.extend(stroke);
        Ok(())
    }

    pub fn redo(&mut self, world: &mut World) {
        self.end();
        self.undone.pop().into_iter().for_each(|stroke| self.repeat(world, stroke));
    }

    /// How many strokes can be undone, and how many redone.
    pub fn history(&self) -> [usize; 2] {
        [self.painting.strokes.len(), self.undone.len()]
    }

    pub fn set_resistance(&mut self, world: &mut World, resistance: Option<f64>) -> Result<()> {
        self.walls.iter().try_for_each(|&wall| world.edit_tile(wall, |tile| tile.resistance = resistance))?;
        self.painting.resistance = resistance;
        Ok(())
    }

    /// Gives what the cell held, if it has changed.
    fn change(&mut self, world: &mut World, brush: &Brush, cell: FloorCell) -> Result<Option<Option<TileId>>> {
        if !world.contains(cell.cell) || cell.floor >= world.floors().len() {
            return Ok(None);
        }
        let before = world.holds(cell);
        let after = match brush {
            Brush::Wall => Some(self.wall_for(world, cell)?),
            Brush::Erase => self.erased(world, cell),
            Brush::Clear => (cell.floor == 0).then_some(TileId::EMPTY),
            Brush::Key(name) => match self.legend.iter().find(|key| key.name() == name) {
                Some(key) => Some(tile_for(key, world, cell)?),
                None => before,
            },
        };
        if after == before {
            return Ok(None);
        }
        put(world, cell, after)?;
        self.unpainted.entry(cell).or_insert(before);
        Ok(Some(before))
    }

    fn erased(&self, world: &World, cell: FloorCell) -> Option<TileId> {
        let is_floor = |held: &Option<TileId>| held.and_then(|id| world.tile(id)).is_none_or(Tile::is_bare);
        let own = [Some(world.holds(cell)), self.unpainted.get(&cell).copied()];
        own.into_iter().flatten().find(is_floor).unwrap_or_else(|| Some(floor_beside(world, cell)))
    }

    fn wall_for(&mut self, world: &mut World, cell: FloorCell) -> Result<TileId> {
        let floor = self.erased(world, cell).unwrap_or_default();
        let is_on_floor = |&wall: &TileId| world.tile(wall).is_some_and(|wall| wall.leaves == floor);
        if let Some(wall) = self.walls.iter().copied().find(is_on_floor) {
            return Ok(wall);
        }
        let known = self.walls.first().and_then(|&wall| world.tile(wall)).map(|wall| wall.walls[0]);
        let brick = known.map_or_else(|| world.add_texture(Texture::builtin(WALL_TEXTURE)?), Ok)?;
        let mut wall = wall_on(world.tile(floor).cloned().unwrap_or_default()).with_shape(Shape::Block, brick);
        wall.resistance = self.painting.resistance;
        wall.leaves = floor;
        let wall = world.add_tile(wall)?;
        self.walls.push(wall);
        Ok(wall)
    }
}

/// It has the floor's heights and roof, and none of what the floor does.
fn wall_on(mut tile: Tile) -> Tile {
    WALL_NAME.clone_into(&mut tile.name);
    tile.emissive = false;
    tile.mirror = 0.0;
    tile.floor_mirror = 0.0;
    tile.wade = 0.0;
    tile.properties.clear();
    tile
}

fn tile_for(key: &Key, world: &mut World, cell: FloorCell) -> Result<TileId> {
    let mut tile = key.tile_in(world, cell);
    // Painting a table twice gives one table.
    for cuboid in std::mem::take(&mut tile.boxes) {
        if !tile.boxes.contains(&cuboid) {
            tile.boxes.push(cuboid);
        }
    }
    let known = world.tiles().find(|(_, known)| **known == tile).map(|(id, _)| id);
    Ok(known.map_or_else(|| world.add_tile(tile), Ok)?)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::app::scenes::{any_floor, cell_in};
    use crate::formats::{Loaded, Options};

    fn castle() -> Loaded {
        Options::default().load_from("castle.toml", |_| Ok(crate::BUILTIN_LEVEL.into())).unwrap()
    }

    fn look(world: &World) -> Vec<Option<(Shape, f64, usize)>> {
        let cells = (0..world.floors().len()).flat_map(|floor| {
            crate::cells_in_rectangle(world, IVec2::ZERO, IVec2::splat(99)).map(move |cell| FloorCell { cell, floor })
        });
        let tiles = cells.map(|cell| world.tile(world.holds(cell)?));
        tiles
            .map(|tile| tile.map(|tile| (tile.shape, tile.ceiling_height, tile.boxes.len() + tile.floor.index())))
            .collect()
    }

    #[test]
    fn a_painting_is_the_same_when_played_again_and_undoes_to_nothing() {
        let Loaded { world: plain, legend, .. } = castle();
        for seed in 0..8 {
            let random = &mut Rng::with_seed(seed);
            let mut world = plain.clone();
            let mut painter = Painter::new(&mut world, legend.clone(), Painting::default());
            for _ in 0..60 {
                let key = Brush::Key(random.choice(&legend).unwrap().name().to_owned());
                let brush = random.choice([Brush::Wall, Brush::Erase, Brush::Clear, key.clone(), key]).unwrap();
                painter.begin(brush.clone(), any_floor(&world, random) * random.usize(..2));
                let first = cell_in(&world, random);
                for step in 0..9 {
                    let dabbed = painter.dab(&mut world, first + IVec2::new(step / 2, step / 3));
                    assert!(dabbed.is_ok() || matches!(brush, Brush::Key(_)), "{dabbed:?}");
                }
                match random.u8(..8) {
                    0 => painter.cancel(&mut world).unwrap(),
                    1 => painter.undo(&mut world).unwrap(),
                    2 => painter.redo(&mut world),
                    _ => painter.end(),
                }
            }
            let mut again = plain.clone();
            let mut painter = Painter::new(&mut again, legend.clone(), painter.painting().clone());
            assert!(look(&again) == look(&world) && look(&again) != look(&plain));
            (0..60).for_each(|_| painter.undo(&mut again).unwrap());
            assert!(look(&again) == look(&plain));
        }
    }

    #[test]
    fn erasing_leaves_the_floor_that_is_beside_it_or_was_there() {
        let Loaded { mut world, legend, .. } = castle();
        let mut painter = Painter::new(&mut world, legend, Painting::default());
        let carpet = world.cell([5, 11]);
        for (brush, cell) in [(Brush::Erase, [8, 1]), (Brush::Erase, [16, 2]), (Brush::Wall, [5, 11])] {
            painter.begin(brush, 0);
            painter.dab(&mut world, cell.into()).unwrap();
        }
        assert_eq!([world.cell([8, 1]), world.tile_at([5, 11]).leaves], [world.cell([7, 1]), carpet]);
        assert_eq!(world.cell([16, 2]), TileId::EMPTY);
        painter.begin(Brush::Erase, 0);
        [[5, 11], [6, 11]].into_iter().for_each(|cell| painter.dab(&mut world, cell.into()).unwrap());
        assert_eq!([world.cell([5, 11]), world.cell([6, 11])], [carpet; 2]);
    }
}
