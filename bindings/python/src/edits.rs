//! Changes to many worlds in one call. Each takes the worlds with their numbers, and checks all before it changes any.

use gridcast::glam::IVec2;
use gridcast::{Error, FloorCell, Terrain, TileId};
use gridcast_core::support::{check_inside, invalid, within};
use pyo3::prelude::*;

use crate::arrays::{Array, input};
use crate::engines::with_engine;
use crate::errors::Result;
use crate::world::World;

#[derive(FromPyObject)]
pub struct Own<'py>(Array<'py, i64>, Vec<PyRefMut<'py, World>>);

impl Own<'_> {
    /// Each world gets its equal share of the rows.
    fn edit<Row: Sync>(
        mut self,
        rows: &[Row],
        check: impl Fn(&gridcast::World, &[Row]) -> gridcast::Result<()> + Sync,
        edit: impl Fn(&mut gridcast::World, &[Row]) -> gridcast::Result<()> + Sync,
    ) -> Result {
        let py = self.0.py();
        let numbers = input(&self.0)?;
        let numbers: &[i64] = numbers.rows()?;
        let each = rows.len() / self.1.len().max(1);
        let share = |place: usize| &rows[place * each..][..each];
        let blame = |place: usize| move |error: Error| error.at(format_args!("world {}", numbers[place]));
        for (place, world) in self.1.iter().enumerate() {
            check(&world.0, share(place)).map_err(blame(place))?;
        }
        let mut worlds = Vec::from_iter(self.1.iter_mut().map(|world| &mut world.0));
        let edit = |place: usize, world: &mut &mut std::sync::Arc<_>| {
            edit(std::sync::Arc::make_mut(world), share(place)).map_err(blame(place))
        };
        with_engine(py, "cpu", |engine| Ok(py.detach(|| engine.try_each(&mut worlds, edit))?))
    }
}

fn check_tile(world: &gridcast::World, tile: u16) -> gridcast::Result<()> {
    world.tile(TileId::from_index(tile)).map(drop).ok_or_else(|| Error::missing("tile", tile.into()))
}

fn cell_of(&[x, y, floor, _]: &[i32; 4]) -> FloorCell {
    FloorCell::new(IVec2::new(x, y), floor as usize)
}

#[pyfunction]
pub fn set_layouts(worlds: Own<'_>, tiles: &Array<'_, u16>) -> Result {
    let tiles = input(tiles)?;
    let &[_, height, width] = tiles.shape() else { return Err(invalid!("cells lacks an axis").into()) };
    let check = |world: &gridcast::World, tiles: &[u16]| {
        let (own_width, own_height) = world.size().into();
        if [own_width as usize, own_height as usize] != [width, height] {
            return Err(invalid!("it is {own_width}x{own_height}, but its new cells are {width}x{height}"));
        }
        check_tile(world, tiles.iter().copied().max().unwrap_or(0))
    };
    let index = |cell: IVec2| cell.y as usize * width + cell.x as usize;
    worlds.edit(tiles.rows()?, check, |world, tiles| world.fill(|cell| TileId::from_index(tiles[index(cell)])))
}

/// Each row has a cell's x, y and floor, and its new tile, which is negative to leave it.
#[pyfunction]
pub fn set_cells(worlds: Own<'_>, rows: &Array<'_, i32>) -> Result {
    let check = |world: &gridcast::World, rows: &[[i32; 4]]| {
        rows.iter().filter(|row| row[3] >= 0).try_for_each(|row| {
            within("the floor", cell_of(row).floor, 0..=world.floors().len() - 1)?;
            check_inside(world, "cell", cell_of(row).cell).and(check_tile(world, row[3] as u16))
        })
    };
    worlds.edit(input(rows)?.rows()?, check, |world, rows| {
        rows.iter()
            .filter(|row| row[3] >= 0)
            .try_for_each(|row| world.set_cell(cell_of(row), TileId::from_index(row[3] as u16)))
    })
}

/// Rows as for `set_cells`. Where there is no door, nothing happens.
#[pyfunction]
pub fn open_doors(worlds: Own<'_>, rows: &Array<'_, i32>) -> Result {
    worlds.edit(
        input(rows)?.rows()?,
        |_, _| Ok(()),
        |world, rows: &[[i32; 4]]| {
            rows.iter().filter(|row| row[3] >= 0).try_for_each(|row| world.open_door(cell_of(row)).map(drop))
        },
    )
}

#[pyfunction]
pub fn advance(worlds: Own<'_>, seconds: f64) -> Result {
    worlds.edit::<()>(&[], |_, _| Ok(()), |world, _| world.advance(seconds))
}
