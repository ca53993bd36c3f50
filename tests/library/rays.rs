use gridcast::glam::DVec2;

use super::*;
use crate::scenes::{awkward_pose, between, cell_in, open_pose};

fn shoot(grid: &impl Terrain, from: [f64; 2], along: [f64; 2]) -> Option<([i32; 2], Face, f64)> {
    let hit = Ray::new(from, along, Stops::Movement).unwrap().cast(grid)?;
    Some((hit.cell.into(), hit.face, (hit.distance() * 1e4).round() / 1e4))
}

fn on_border(x: i32, y: i32) -> bool {
    x % 4 == 0 || y % 4 == 0
}

#[test]
fn rays_on_grid_lines_and_faces() {
    let room = walls(5, 5, on_border);
    for (from, along, expected) in [
        ([2.5, 2.0], [1.0, 0.0], ([4, 2], Face::West, 1.5)),
        ([2.5, 2.0], [1.0, -0.0], ([4, 2], Face::West, 1.5)),
        ([2.5, 2.0], [1.0, -1e-14], ([4, 1], Face::West, 1.5)),
        ([1.0, 2.5], [-1.0, 0.0], ([0, 2], Face::East, 0.0)),
        ([1.0, 2.5], [1e-300, 0.0], ([4, 2], Face::West, 3.0)),
        ([4.0, 2.5], [1e300, 0.0], ([4, 2], Face::West, 0.0)),
        ([4.0, 2.5], [-1.0, 0.0], ([0, 2], Face::East, 3.0)),
        ([-0.5, 0.5], [1.0, 0.0], ([0, 0], Face::West, 0.5)),
        ([0.5, 0.5], [1.0, 0.0], ([0, 0], Face::Inside, 0.0)),
        ([1.0, 0.5], [1.0, 0.0], ([1, 0], Face::Inside, 0.0)),
        ([1.0, 1.0], [4.0, 3.0], ([4, 3], Face::West, 3.75)),
        ([2.5, 16000.0], [0.0, -1.0], ([2, 4], Face::South, 15995.0)),
    ] {
        assert_eq!(shoot(&room, from, along), Some(expected), "from {from:?} along {along:?}");
    }
    let pinched = walls(5, 5, |x, y| on_border(x, y) || x + y == 3);
    assert!((shoot(&pinched, [1.5, 1.5], [1.0, 1.0]).unwrap().2 - 0.5f64.sqrt()).abs() < 1e-4);
    assert_eq!(shoot(&walls(3, 2, |x, y| (x, y) == (0, 1)), [0.5, 0.5], [1.0, 0.0]), None);
}

/// The nearest solid cell by slab tests, each cell grown by `grown`.
pub fn brute_force(terrain: &impl Terrain, from: DVec2, along: DVec2, grown: f64) -> f64 {
    let enter = |cell: IVec2| {
        let (a, b) = ((cell.as_dvec2() - grown - from) / along, (cell.as_dvec2() + 1.0 + grown - from) / along);
        let enter = a.min(b).max_element().max(0.0);
        if enter <= a.max(b).min_element() { enter } else { f64::INFINITY }
    };
    cells(terrain).filter(|&cell| terrain.material(cell).is_solid()).map(enter).fold(f64::INFINITY, f64::min)
}

#[test]
fn distances_agree_with_exact_geometry() {
    let (random, mut hits) = (&mut Rng::with_seed(1), 0);
    for _ in 0..60 {
        let grid = random_grid(random, 30);
        for _ in 0..100 {
            let pose = awkward_pose(&grid, random);
            let hit = Ray::new(pose.position, pose.direction(), Stops::Movement).unwrap().cast(&grid);
            let found = hit.map_or(f64::INFINITY, |hit| hit.distance());
            let [least, most] = [2e-5, -2e-5].map(|grown| brute_force(&grid, pose.position, pose.direction(), grown));
            assert!(
                least * 0.99999 - 1e-4 <= found && found <= most * 1.00001 + 1e-4,
                "{pose:?}: {found} is not in {least}..{most}"
            );
            if let Some(hit) = hit {
                assert!(hit.point().distance(pose.position + pose.direction() * found) < 1e-4);
                hits += 1;
            }
        }
    }
    assert!(hits > 1500);
}

#[test]
fn no_ray_leaves_a_diamond() {
    let (diamond, random) = (walls(21, 21, |x, y| (x - 10).abs() + (y - 10).abs() == 9), &mut Rng::with_seed(2));
    for _ in 0..5000 {
        let from = [(); 2].map(|()| f64::from(random.i32(16..26)) / 2.0);
        let along = [f64::from(random.i32(-3..=3)), f64::from(random.i32(1..=3) * [-1, 1][random.usize(0..2)])];
        assert!(shoot(&diamond, from, along).is_some(), "from {from:?} along {along:?}");
    }
}

#[test]
fn glass_stops_movement_but_not_sight() {
    let world = level("..G.#", "");
    assert_eq!(shoot(&world, [0.5, 0.5], [1.0, 0.0]), Some(([2, 0], Face::West, 2.0)));
    assert!(Stops::Sight.is_clear(&world, [0.5, 0.5], [4.0, 0.5]).unwrap());
    assert!(!Stops::Sight.is_clear(&world, [0.5, 0.5], [4.01, 0.5]).unwrap());
    assert!(!Stops::Movement.is_clear(&world, [0.5, 0.5], [3.5, 0.5]).unwrap());
    assert!(Stops::Movement.is_clear(&world, [0.5, 0.5], [0.5, 0.5]).unwrap());
}

#[test]
fn a_segment_passes_through_joined_cells_on_its_line() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..3000 {
        let snap = [2.0, 1024.0][random.usize(0..2)];
        let [from, to] = [(); 2]
            .map(|()| (DVec2::new(between(random, -6.0, 6.0), between(random, -6.0, 6.0)) * snap).round() / snap);
        let path = Vec::from_iter(cells_along(from, to).unwrap());
        assert_eq!([path[0], path[path.len() - 1]], [from, to].map(|end| end.floor().as_ivec2()));
        assert!(path.windows(2).all(|pair| (pair[0] - pair[1]).abs().element_sum() == 1));
        let normal = (to - from).normalize_or_zero().perp();
        let touches =
            |cell: &IVec2| (cell.as_dvec2() + 0.5 - from).dot(normal).abs() <= normal.abs().element_sum() / 2.0 + 1e-4;
        assert!(path.iter().all(touches), "{from} to {to}: {path:?}");
    }
}

#[test]
fn scans_fan_out_at_equal_angles() {
    let (room, mut ranges) = (walls(5, 5, on_border), [0.0; 5]);
    let scan = |lidar: Lidar, ranges: &mut [f32]| {
        reference().scan(&room, &lidar, &[Pose::new(1.5, 2.25, 90.0)], ranges).unwrap()
    };
    scan(Lidar::new(5, 360.0, 2.0).unwrap(), &mut ranges);
    assert_eq!(ranges, [1.25, f32::INFINITY, 1.75, 0.5, 1.25]);
    scan(Lidar::new(1, 90.0, 9.0).unwrap(), &mut ranges[..1]);
    assert_eq!(ranges[0], 1.75);
}

#[test]
fn leaping_gives_the_same_ranges_and_follows_edits_at_once() {
    let (random, lidar, mut engines) = (&mut Rng::with_seed(4), Lidar::new(721, 360.0, 400.0).unwrap(), fast_engines());
    let mut grid =
        Grid::from_fn(500, 400, |_| if random.u32(0..1500) == 0 { Material::WALL } else { Material::OPEN }).unwrap();
    let poses = Vec::from_iter(
        (0..12).map(|index| if index < 6 { open_pose(&grid, random) } else { awkward_pose(&grid, random) }),
    );
    let scan = |engine: &mut Engine, grid: &Grid| {
        let mut ranges = vec![0.0; poses.len() * 721];
        engine.scan(grid, &lidar, &poses, &mut ranges).unwrap();
        ranges
    };
    let (mut before, mut placed) = (Vec::new(), Vec::new());
    for round in 0..8 {
        let expected = scan(&mut reference(), &grid);
        assert_ne!(expected, before);
        engines.iter_mut().for_each(|engine| assert!(scan(engine, &grid) == expected, "{engine}, round {round}"));
        placed.drain(..placed.len() / 2).for_each(|cell| grid.set(cell, Material::OPEN).unwrap());
        placed.extend((0..15).map(|_| cell_in(&grid, random)));
        placed.iter().for_each(|&cell| grid.set(cell, Material::WALL).unwrap());
        before = expected;
    }
}

#[test]
fn bad_rays_are_refused() {
    assert_refused(Ray::new([1.0, 1.0], [0.0, 0.0], Stops::Sight), "not zero");
    assert_refused(Ray::new([1.0, 1.0], [f64::INFINITY, 0.0], Stops::Sight), "finite");
    assert_refused(Ray::new([f64::NAN, 1.0], [1.0, 0.0], Stops::Sight), "x is NaN");
    assert_refused(Ray::new([1.0, 1e9], [1.0, 0.0], Stops::Sight), "16384");
    assert_refused(Lidar::new(0, 90.0, 1.0), "beams is 0");
    assert_refused(Grid::new(8193, 1), "8193, but must be from 1 to 8192");
}
