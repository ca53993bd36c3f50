//! A map as layers of pieces and a list of objects, and the world that is built from it.

use std::collections::BTreeSet;

use glam::{I64Vec2, IVec2, UVec2};
use gridcast_core::support::{all_cells, within};
use gridcast_core::{FloorCell, Result, Shape, Tile, TileId, World, limits};

use super::keys::level_only;
use super::object::Object;
use super::pieces::{NOTHING, PieceId, Pieces};
use super::properties::Properties;
use super::site::Site;
use super::stamps::Stamps;
use super::unread::Unread;
use super::{layers, objects, owners};
use crate::cells::Lookup;
use crate::files::excerpt;
use crate::idle::IdleKeys;
use crate::reading::Reading;
use crate::scenery;

/// A map as its editor shows it, from above.
#[derive(Default)]
pub struct Sketch {
    pub pieces: Pieces,
    pub stamps: Stamps,
    /// The floor that is being painted, and those before it.
    pub planes: Planes,
    lower: Vec<Planes>,
    pub objects: Vec<Object>,
    pub properties: Properties,
}

/// The pieces in the cells of one floor, row by row. Floors and ceilings stay empty until a layer paints them.
#[derive(Default)]
pub struct Planes {
    pub size: UVec2,
    /// Where its first cell lies on the map.
    corner: UVec2,
    height: f64,
    pub walls: Vec<PieceId>,
    pub floors: Vec<PieceId>,
    pub ceilings: Vec<PieceId>,
}

/// The wall, floor and ceiling of one cell.
type Stack = [PieceId; 3];

impl Planes {
    #[inline]
    fn stack(&self, cell: usize) -> Stack {
        [&self.walls, &self.floors, &self.ceilings].map(|plane| plane.get(cell).copied().unwrap_or(NOTHING))
    }

    #[inline]
    fn stack_at(&self, cell: IVec2) -> Stack {
        let own = cell.as_uvec2().wrapping_sub(self.corner);
        if own.cmplt(self.size).all() { self.stack((own.y * self.size.x + own.x) as usize) } else { [NOTHING; 3] }
    }

    /// The commonest open floor. As the empty tile, it draws a search for a start to where the map is.
    fn usual_stack(&self, pieces: &Pieces) -> Option<Stack> {
        let open =
            || (0..self.floors.len()).filter(|&cell| self.walls[cell] == NOTHING && self.floors[cell] != NOTHING);
        let mut counts = vec![0_u32; pieces.count()];
        open().for_each(|cell| counts[usize::from(self.floors[cell])] += 1);
        open().max_by_key(|&cell| counts[usize::from(self.floors[cell])]).map(|cell| self.stack(cell))
    }
}

impl Sketch {
    /// Begins a floor, whose size the caller has checked. The first is floor 0, and the others' heights count from its.
    pub fn begin_floor(&mut self, height: f64, corner: UVec2, size: UVec2) -> Result<()> {
        let walls = vec![NOTHING; size.element_product() as usize];
        let before = std::mem::replace(&mut self.planes, Planes { size, corner, height, walls, ..Planes::default() });
        self.lower.extend(Some(before).filter(|before| before.size != UVec2::ZERO));
        let cells =
            self.lower.iter().chain([&self.planes]).map(|planes| u64::from(planes.size.element_product())).sum();
        within("the number of cells on all floors", cells, 0..=limits::FLOOR_CELLS)?;
        within("the number of floors", self.floor() + 1, 0..=limits::FLOORS).map(drop)
    }

    /// The number of the floor that is being painted.
    pub fn floor(&self) -> usize {
        self.lower.len()
    }

    /// A cell's place in a plane, if it lies on the floor.
    pub fn index(&self, cell: I64Vec2) -> Option<usize> {
        let size = self.planes.size.as_i64vec2();
        (cell.min_element() >= 0 && cell.cmplt(size).all()).then(|| (cell.y * size.x + cell.x) as usize)
    }

    /// The cells of one role, and the pieces to put there.
    #[inline]
    pub fn plane(&mut self, role: layers::Role) -> (&mut [PieceId], &mut Pieces) {
        let plane = match role {
            layers::Role::Walls => &mut self.planes.walls,
            layers::Role::Floor => &mut self.planes.floors,
            layers::Role::Ceiling => &mut self.planes.ceilings,
        };
        if plane.is_empty() {
            *plane = vec![NOTHING; self.planes.size.element_product() as usize];
        }
        (plane, &mut self.pieces)
    }

    pub fn build(self, reading: &mut Reading) -> Result<World> {
        let floors = Vec::from_iter(self.lower.iter().chain([&self.planes]));
        let lowest = floors[0];
        let size = floors.iter().fold(UVec2::ZERO, |size, planes| size.max(planes.corner + planes.size));
        let mut world = World::new(size.x, size.y)?;
        if lowest.height != 0.0 {
            reading.warn(format_args!("the lowest floor is floor 0, so heights count from its {}", lowest.height));
        }
        floors[1..].iter().try_for_each(|planes| world.add_floor(planes.height - lowest.height).map(drop))?;
        scenery::outdoors(&mut world, reading, "cobbles")?;
        let mut ground = scenery::ground(&world, "");
        self.properties.set_ground(&mut ground, &mut world, reading)?;
        if !lowest.ceilings.is_empty() || ground.ceiling.is_some() {
            world.edit_atmosphere(|air| (air.fog, air.fog_distance) = ([0; 3], 24.0))?;
        }
        let site = Site::new(&self.pieces, self.properties.faces("walls", &mut world, reading)?);
        let mut builder = Builder { site, ground, tiles: Lookup::default(), used: BTreeSet::new() };

        let mut stack = lowest.usual_stack(&self.pieces).unwrap_or([NOTHING; 3]);
        let usual = builder.tile(stack, &mut world, reading)?.0;
        if world.edit_tile(TileId::EMPTY, |tile| *tile = usual).is_err() {
            stack = [NOTHING; 3];
            let bare = builder.tile(stack, &mut world, reading)?.0;
            world.edit_tile(TileId::EMPTY, |tile| *tile = bare)?;
        }
        builder.tiles.insert(key(stack), TileId::EMPTY);
        for (floor, planes) in floors.iter().enumerate() {
            world.try_fill(floor, |world, cell| {
                let stack = Some(planes.stack_at(cell)).filter(|&stack| floor == 0 || stack != [NOTHING; 3]);
                let tile = stack.map(|stack| builder.id(stack, world, reading)).transpose();
                tile.map_err(|error| error.at(format_args!("cell {}", FloorCell { cell, floor })))
            })?;
        }
        let Builder { mut site, used, .. } = builder;
        if site.faces.is_none() && lowest.floors.is_empty() && self.objects.iter().any(|object| object.is_wall) {
            site.faces = Some([reading.builtin(&mut world, scenery::numbered_wall(1))?; 4]);
        }
        let made = objects::place(&self.objects, site, &mut world, reading)?;
        self.properties.set_jambs(&mut world, reading)?;
        self.properties.set_start_height(&mut world, reading);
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
        if size.min_element() > 1 && all_cells(size).all(|cell| world.tile_at(cell).shape == Shape::Block) {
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
        tile.leaves_slab = world.floors().len() > 1 && wall != NOTHING;
        let id = world.add_tile(tile)?;
        self.site.loose.extend(loose.then_some(id));
        self.tiles.insert(key(stack), id);
        Ok(id)
    }
}

fn key([wall, floor, ceiling]: Stack) -> u64 {
    u64::from(wall) | u64::from(floor) << 16 | u64::from(ceiling) << 32
}
