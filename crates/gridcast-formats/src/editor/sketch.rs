//! A map as layers of pieces and a list of objects, and the world that is built from it.

use std::collections::BTreeSet;

use glam::{I64Vec2, UVec2};
use gridcast_core::{Result, Shape, Tile, TileId, World};

use super::keys::level_only;
use super::object::Object;
use super::pieces::{NOTHING, PieceId, Pieces};
use super::properties::Properties;
use super::site::Site;
use super::stamps::Stamps;
use super::unread::Unread;
use super::{layers, objects, owners};
use crate::cells::{self, Lookup};
use crate::files::excerpt;
use crate::idle::IdleKeys;
use crate::reading::Reading;
use crate::scenery;

/// A map as its editor shows it, from above.
#[derive(Default)]
pub struct Sketch {
    pub size: UVec2,
    pub pieces: Pieces,
    pub stamps: Stamps,
    /// The piece in each cell, row by row. Floors and ceilings stay empty until a layer paints them.
    pub walls: Vec<PieceId>,
    pub floors: Vec<PieceId>,
    pub ceilings: Vec<PieceId>,
    pub objects: Vec<Object>,
    pub properties: Properties,
}

/// The wall, floor and ceiling of one cell.
type Stack = [PieceId; 3];

impl Sketch {
    /// The caller has checked the size.
    pub fn new(size: UVec2, properties: Properties) -> Self {
        Self { size, walls: vec![NOTHING; size.element_product() as usize], properties, ..Self::default() }
    }

    /// A cell's place in a plane, if it lies on the map.
    pub fn index(&self, cell: I64Vec2) -> Option<usize> {
        let size = self.size.as_i64vec2();
        (cell.min_element() >= 0 && cell.cmplt(size).all()).then(|| (cell.y * size.x + cell.x) as usize)
    }

    /// The cells of one role, and the pieces to put there.
    #[inline]
    pub fn plane(&mut self, role: layers::Role) -> (&mut [PieceId], &mut Pieces) {
        let plane = match role {
            layers::Role::Walls => &mut self.walls,
            layers::Role::Floor => &mut self.floors,
            layers::Role::Ceiling => &mut self.ceilings,
        };
        if plane.is_empty() {
            *plane = vec![NOTHING; self.size.element_product() as usize];
        }
        (plane, &mut self.pieces)
    }

    #[inline]
    fn stack(&self, cell: usize) -> Stack {
        [&self.walls, &self.floors, &self.ceilings].map(|plane| plane.get(cell).copied().unwrap_or(NOTHING))
    }

    /// The commonest open floor. As the empty tile, it draws a search for a start to where the map is.
    fn usual_stack(&self) -> Option<Stack> {
        let open =
            || (0..self.floors.len()).filter(|&cell| self.walls[cell] == NOTHING && self.floors[cell] != NOTHING);
        let mut counts = vec![0_u32; self.pieces.count()];
        open().for_each(|cell| counts[usize::from(self.floors[cell])] += 1);
        open().max_by_key(|&cell| counts[usize::from(self.floors[cell])]).map(|cell| self.stack(cell))
    }

    pub fn build(self, reading: &mut Reading) -> Result<World> {
        let mut world = World::new(self.size.x, self.size.y)?;
        scenery::outdoors(&mut world, reading, "cobbles")?;
        let mut ground = scenery::ground(&world, "");
        self.properties.set_ground(&mut ground, &mut world, reading)?;
        if !self.ceilings.is_empty() || ground.ceiling.is_some() {
            world.edit_atmosphere(|air| (air.fog, air.fog_distance) = ([0; 3], 24.0))?;
        }
        let site = Site::new(&self.pieces, self.properties.faces("walls", &mut world, reading)?);
        let mut builder = Builder { site, ground, tiles: Lookup::default(), used: BTreeSet::new() };

        let usual =
            self.usual_stack().map(|stack| builder.tile(stack, &mut world, reading).map(|made| (stack, made.0)));
        let (stack, empty) = match usual.transpose()? {
            Some((stack, tile)) if tile.shape == Shape::Open => (stack, tile),
            _ => ([NOTHING; 3], builder.tile([NOTHING; 3], &mut world, reading)?.0),
        };
        world.edit_tile(TileId::EMPTY, |tile| *tile = empty)?;
        builder.tiles.insert(key(stack), TileId::EMPTY);
        cells::fill_rows(&mut world, |world, y, row| {
            let first = y * row.len();
            for (x, cell) in row.iter_mut().enumerate() {
                let tile = builder.id(self.stack(first + x), world, reading);
                *cell = tile.map_err(|error| error.at(format_args!("cell {x},{y}")))?;
            }
            Ok(())
        })?;
        let Builder { mut site, used, .. } = builder;
        if site.faces.is_none() && self.floors.is_empty() && self.objects.iter().any(|object| object.is_wall) {
            site.faces = Some([reading.builtin(&mut world, scenery::numbered_wall(1))?; 4]);
        }
        let made = objects::place(&self.objects, site, &mut world, reading)?;
        self.properties.set_jambs(&mut world, reading)?;
        self.properties.set_atmosphere(&mut world, reading)?;
        world.set_properties(self.properties.left_to_game(reading))?;
        let mut unread = Unread::default();
        unread.check(&self.properties, level_only::OF_MAPS, || "the map".to_owned(), reading);
        for piece in used.into_iter().map(|id| self.pieces.get(id)) {
            unread.check(&piece.properties, level_only::OF_TILES, || format!("tile {}", excerpt(&piece.name)), reading);
        }
        owners::check_properties(&made, &mut unread, reading);
        owners::finish(made, &mut world, reading)?;
        IdleKeys::warn_of_all(&world, reading);
        if self.size.min_element() > 1
            && gridcast_core::support::all_cells(self.size).all(|cell| world.tile_at(cell).shape == Shape::Block)
        {
            reading
                .warn("every cell is a wall; give the walls a layer of their own, or mark their tiles with `collides`");
        }
        Ok(world)
    }
}

struct Builder<'a> {
    site: Site<'a>,
    ground: Tile,
    tiles: Lookup<TileId>,
    /// The pieces that tiles have been made of.
    used: BTreeSet<PieceId>,
}

impl Builder<'_> {
    /// The tile for a stack, and whether its axis is left to its neighbours.
    fn tile(&mut self, stack: Stack, world: &mut World, reading: &mut Reading) -> Result<(Tile, bool)> {
        let [wall, floor, ceiling] = stack;
        let mut tile = self.ground.clone();
        if ceiling != NOTHING {
            tile.ceiling = Some(self.site.texture(ceiling, false, world, reading)?);
        }
        if floor != NOTHING {
            tile.floor = self.site.texture(floor, false, world, reading)?;
            tile.walls = [tile.floor; 4];
        }
        let mut loose = false;
        for (id, is_wall) in [(ceiling, false), (floor, false), (wall, true)] {
            if id == NOTHING {
                continue;
            }
            let piece = self.site.pieces.get(id);
            self.used.insert(id);
            tile.name.clone_from(&piece.name);
            if is_wall {
                // What makes a floor glow or resist does not pass to the wall that stands on it.
                (tile.shape, tile.emissive, tile.resistance) = (Shape::Block, false, None);
                tile.properties.clear();
            }
            loose = piece.properties.change_tile(&mut tile, world, reading)?.unwrap_or(loose);
        }
        if wall != NOTHING {
            let own = &self.site.pieces.get(wall).properties;
            if !own.is_taken("walls") {
                tile.walls = match self.site.faces.filter(|_| tile.shape != Shape::Open) {
                    Some(faces) => faces,
                    None => [self.site.texture(wall, tile.see_through, world, reading)?; 4],
                };
            }
            if tile.shape == Shape::Open && !own.is_taken("floor") {
                tile.floor = tile.walls[0];
            }
        }
        Ok((tile, loose))
    }

    #[inline]
    fn id(&mut self, stack: Stack, world: &mut World, reading: &mut Reading) -> Result<TileId> {
        self.tiles.get(key(stack)).map_or_else(|| self.add_tile(stack, world, reading), Ok)
    }

    fn add_tile(&mut self, stack: Stack, world: &mut World, reading: &mut Reading) -> Result<TileId> {
        let (mut tile, loose) = self.tile(stack, world, reading)?;
        let [wall, floor, ceiling] = stack;
        let beneath = if wall == NOTHING { TileId::EMPTY } else { self.id([NOTHING, floor, ceiling], world, reading)? };
        tile.leaves = self.site.remains(&tile, beneath, world)?;
        let id = world.add_tile(tile)?;
        self.site.loose.extend(loose.then_some(id));
        self.tiles.insert(key(stack), id);
        Ok(id)
    }
}

fn key([wall, floor, ceiling]: Stack) -> u64 {
    u64::from(wall) | u64::from(floor) << 16 | u64::from(ceiling) << 32
}
