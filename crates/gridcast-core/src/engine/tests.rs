//! The tuned queries read summaries of a grid. Here a wall is put in behind the summaries' back, so
//! only a path that reads them misses it.

use glam::IVec2;

use crate::{Blast, Engine, Grid, Lidar, Material, Pose, Seen, Sight};

const HIDDEN_WALL: IVec2 = IVec2::new(23, 20);

fn open_grid() -> Grid {
    let mut grid = Grid::new(64, 40).unwrap();
    grid.set([60, 20], Material::WALL).unwrap();
    grid
}

fn hide_wall(grid: &mut Grid) {
    grid.cells.put(grid.offset(HIDDEN_WALL), grid.index(IVec2::new(60, 20)));
}

#[test]
fn tuned_scans_leap() {
    let (mut grid, lidar) = (open_grid(), Lidar::new(100, 0.0, 99.0).unwrap());
    let range = |mut engine: Engine, grid: &Grid| {
        let mut ranges = [0.0; 100];
        engine.scan(grid, &lidar, &[Pose::new(20.5, 20.5, 0.0)], &mut ranges).map(|()| ranges[50]).unwrap()
    };
    assert_eq!(range(Engine::new(), &grid), 39.5);
    hide_wall(&mut grid);
    assert_eq!([range(Engine::new(), &grid), range(Engine::reference(), &grid)], [39.5, 2.5]);
}

#[test]
fn tuned_sight_and_blasts_read_the_summaries() {
    let (mut grid, behind) = (open_grid(), HIDDEN_WALL + IVec2::X);
    hide_wall(&mut grid);
    let reach = |mut engine: Engine| {
        let mut seen = [Seen::new()];
        engine.sight(&grid, &[Sight::new([20, 20], 6).unwrap()], &mut seen).unwrap();
        let field = engine.blast_field(&grid, &[Blast::new([20, 20], 6, 9.0).unwrap()]).unwrap();
        [seen[0].contains(behind), field.force(behind) > 0.0]
    };
    assert_eq!([reach(Engine::new()), reach(Engine::reference())], [[true; 2], [false; 2]]);
}

#[test]
fn many_small_scans_earn_a_leap_table_that_a_sliding_door_leaves_alone() {
    let (mut grid, lidar) = (open_grid(), Lidar::new(10, 90.0, 99.0).unwrap());
    let has_table = [(); 4].map(|()| {
        Engine::new().scan(&grid, &lidar, &[Pose::new(20.5, 20.5, 0.0)], &mut [0.0; 10]).unwrap();
        grid.clearance(0).is_some()
    });
    assert_eq!(has_table, [false, false, false, true]);
    (1..99).for_each(|left| grid.set([60, 20], Material::WALL.with_resistance(left.into()).unwrap()).unwrap());
    assert!(grid.clearance(0).is_some());
}
