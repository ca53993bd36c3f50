use std::collections::HashSet;

use super::*;
use crate::scenes::cell_in;

fn seen_by(terrain: &impl Terrain, sight: Sight) -> HashSet<IVec2> {
    let mut seen = Seen::new();
    sight.compute(terrain, &mut seen).unwrap();
    let set = HashSet::from_iter(seen.iter());
    assert_eq!(set.len(), seen.count());
    assert!(
        seen.runs()
            .flat_map(|(first, length)| (0..length as i32).map(move |step| first + IVec2::X * step))
            .eq(seen.iter())
    );
    assert!(cells(terrain).all(|cell| seen.contains(cell) == set.contains(&cell)));
    // Maps of the same size, narrower and shorter.
    for size in [terrain.size(), terrain.size() / 2 + 1] {
        let mut marks = vec![7; size.element_product() as usize];
        seen.mark(&mut marks, size.x, 9);
        let cell = |index: u32| IVec2::new((index % size.x) as i32, (index / size.x) as i32);
        assert!(marks.iter().zip(0..).all(|(&mark, index)| mark == if set.contains(&cell(index)) { 9 } else { 7 }));
    }
    set
}

fn seen_from(terrain: &impl Terrain, centre: impl Into<IVec2>, radius: u32) -> HashSet<IVec2> {
    seen_by(terrain, Sight::new(centre, radius).unwrap())
}

/// The rule in exact arithmetic: the line, moved a hair, touches a cell if its corners lie on both sides.
fn brute_force(grid: &Grid, centre: IVec2, radius: u32) -> HashSet<IVec2> {
    let opaque = |cell: IVec2| grid.material(cell).is_opaque();
    let open_and_seen = |goal: IVec2| {
        let touches = |cell: IVec2, hair: i32| {
            let sides = [[-1, -1], [1, -1], [-1, 1], [1, 1]]
                .map(|corner| 2 * (goal - centre).perp_dot(2 * (cell - centre) + IVec2::from(corner)) + hair);
            sides.iter().any(|&side| side < 0) && sides.iter().any(|&side| side > 0)
        };
        !opaque(goal)
            && [-1, 1]
                .into_iter()
                .any(|hair| !cells_in_rectangle(grid, centre, goal).any(|cell| opaque(cell) && touches(cell, hair)))
    };
    let is_seen = |&cell: &IVec2| {
        let inward = (centre - cell).signum();
        let lit_wall = || [inward * IVec2::X, inward * IVec2::Y, inward].iter().any(|step| open_and_seen(cell + step));
        cell == centre || (!opaque(centre) && if opaque(cell) { lit_wall() } else { open_and_seen(cell) })
    };
    cells_in_disc(grid, centre, radius).unwrap().filter(is_seen).collect()
}

#[test]
fn the_examples_of_the_rule() {
    let seen = seen_from(&walls(9, 9, |x, y| (x, y) == (1, 0)), [0, 0], 8);
    assert!(!seen.contains(&IVec2::new(3, 2)) && seen.contains(&IVec2::new(2, 2)));
    assert_eq!(seen_from(&walls(21, 21, |_, y| y == 9), [10, 10], 8).iter().filter(|cell| cell.y == 9).count(), 15);
    let diagonal = walls(21, 21, |x, y| x + y == 23);
    assert!(seen_from(&diagonal, [10, 10], 10).iter().all(|cell| cell.x + cell.y <= 23));
    assert_eq!(seen_from(&diagonal, [10, 13], 10).len(), 1);
    assert_eq!(seen_from(&diagonal, [0, 0], 0).len(), 1);
}

#[test]
fn area_and_single_target_agree_with_brute_force() {
    let random = &mut Rng::with_seed(1);
    for round in 0..300 {
        let grid = random_grid(random, if round % 15 == 0 { 80 } else { 22 });
        let (centre, radius) = (cell_in(&grid, random), random.u32(0..=grid.size().max_element() + 3));
        let (expected, sight) = (brute_force(&grid, centre, radius), Sight::new(centre, radius).unwrap());
        assert_eq!(seen_by(&grid, sight), expected, "round {round}");
        assert!(cells(&grid).all(|cell| sight.sees(&grid, cell).unwrap() == expected.contains(&cell)));
    }
}

#[test]
fn wide_windows_agree_with_the_reference() {
    let (random, mut seen) = (&mut Rng::with_seed(2), Seen::new());
    for _ in 0..40 {
        let (rarity, mut expected) = (random.u32(8..600), [Seen::new()]);
        let grid =
            Grid::from_fn(260, 200, |_| if random.u32(0..rarity) == 0 { Material::WALL } else { Material::OPEN })
                .unwrap();
        let sight = Sight::new(cell_in(&grid, random), random.u32(28..170)).unwrap();
        reference().sight(&grid, &[sight], &mut expected).unwrap();
        sight.compute(&grid, &mut seen).unwrap();
        assert!(seen == expected[0], "{sight:?}");
        sight.compute(&Turned(&grid, 0), &mut seen).unwrap();
        assert!(seen == expected[0], "{sight:?} in place");
    }
}

#[test]
fn sight_is_symmetric_and_turns_with_the_map() {
    let random = &mut Rng::with_seed(3);
    for round in 0..80 {
        let grid = random_grid(random, 20);
        let turned = Turned(&grid, round % 8);
        let centre = cell_in(&turned, random);
        let seen = seen_from(&grid, turned.source(centre), 12);
        assert_eq!(
            HashSet::from_iter(seen_from(&turned, centre, 12).into_iter().map(|cell| turned.source(cell))),
            seen
        );
        let (centre, is_open) = (turned.source(centre), |cell: &IVec2| !grid.material(*cell).is_opaque());
        for cell in cells(&grid).filter(|cell| is_open(cell) && is_open(&centre)) {
            assert_eq!(Sight::new(cell, 12).unwrap().sees(&grid, centre).unwrap(), seen.contains(&cell));
        }
    }
}

#[test]
fn a_cone_keeps_the_cells_within_its_angle() {
    let (grid, centre) = (walls(41, 41, |_, _| false), IVec2::splat(20));
    for (yaw, spread) in
        (0..24).flat_map(|yaw| [0, 30, 90, 180, 200, 270, 360].map(|spread| (f64::from(yaw * 15), f64::from(spread))))
    {
        let direction = Pose::new(0.0, 0.0, yaw).direction();
        let angle = |way: gridcast::glam::DVec2| direction.perp_dot(way).atan2(direction.dot(way)).abs().to_degrees();
        let expected = cells_in_disc(&grid, centre, 20)
            .unwrap()
            .filter(|&cell| cell == centre || angle((cell - centre).as_dvec2()) <= spread / 2.0 + 1e-6);
        assert_eq!(
            seen_by(&grid, Sight::new(centre, 20).unwrap().with_cone(direction, spread).unwrap()),
            expected.collect(),
            "{yaw} {spread}"
        );
    }
}

#[test]
fn a_union_holds_what_anyone_sees() {
    let random = &mut Rng::with_seed(4);
    let grid = Grid::from_fn(150, 70, |_| if random.u32(0..9) == 0 { Material::WALL } else { Material::OPEN }).unwrap();
    let sights = Vec::from_iter((0..9).map(|index| Sight::new(cell_in(&grid, random), index * 9).unwrap()));
    let expected = HashSet::<IVec2>::from_iter(sights.iter().flat_map(|&sight| seen_by(&grid, sight)));
    for mut engine in fast_engines() {
        let mut explored = Explored::new(&grid);
        engine.sight_union(&grid, &[], &mut explored).unwrap();
        engine.sight_union(&grid, &sights, &mut explored).unwrap();
        assert_eq!(HashSet::from_iter(cells(&grid).filter(|&cell| explored.contains(cell))), expected);
        assert_eq!(explored.count(), expected.len());
    }
}

#[test]
fn bad_queries_are_refused() {
    let grid = walls(4, 4, |_, _| false);
    assert_refused(Sight::new([0, 0], 513), "513, but must be from 0 to 512");
    assert_refused(Sight::new([0, 0], 5).unwrap().with_cone([0.0, 0.0], 90.0), "not zero");
    assert_refused(Sight::new([4, 0], 5).unwrap().compute(&grid, &mut Seen::new()), "4,0 is outside the 4x4 map");
    let batch = [[0, 0], [i32::MIN, i32::MAX]].map(|centre| Sight::new(centre, 1).unwrap());
    assert_refused(reference().sight(&grid, &batch, &mut [Seen::new(), Seen::new()]), "query 1");
}
