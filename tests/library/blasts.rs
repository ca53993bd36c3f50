use std::collections::{HashMap, HashSet};

use super::*;
use crate::scenes::cell_in;

fn forces(terrain: &impl Terrain, blast: &Blast) -> HashMap<IVec2, (f64, bool)> {
    let mut forces = HashMap::new();
    blast
        .for_each(terrain, |impact| assert!(forces.insert(impact.cell, (impact.force(), impact.destroyed)).is_none()))
        .unwrap();
    forces
}

fn parents(radius: u32) -> HashMap<IVec2, IVec2> {
    Tree::new(radius).unwrap().branches().into_iter().collect()
}

/// From a cell back to the centre.
fn path(parents: &HashMap<IVec2, IVec2>, cell: IVec2) -> impl Iterator<Item = IVec2> {
    std::iter::successors(Some(cell), |cell| (*cell != IVec2::ZERO).then(|| parents[cell]))
}

#[test]
fn the_tree_covers_its_disc_symmetrically_and_strays_little() {
    for radius in (0..=128).chain([200, 333, 512]) {
        let (branches, reach) = (Tree::new(radius).unwrap().branches(), radius as i32);
        let index = |cell: IVec2| (cell + reach).dot(IVec2::new(1, 2 * reach + 1)) as usize;
        let mut parents = vec![IVec2::MAX; (2 * radius as usize + 1).pow(2)];
        branches
            .iter()
            .for_each(|&(cell, parent)| assert_eq!(std::mem::replace(&mut parents[index(cell)], parent), IVec2::MAX));
        assert_eq!(
            branches.len() as i32,
            (-reach..=reach).map(|y| 2 * (reach * reach - y * y).isqrt() + 1).sum::<i32>()
        );
        for &(cell, parent) in &branches[1..] {
            assert!(
                (cell - parent).abs().max_element() == 1
                    && parent.length_squared() < cell.length_squared()
                    && cell.length_squared() <= reach * reach
            );
            assert_eq!(parents[index(cell.perp())], parent.perp());
            assert_eq!(parents[index(cell * IVec2::new(1, -1))], parent * IVec2::new(1, -1));
            if 0 <= cell.y && cell.y <= cell.x {
                let path =
                    std::iter::successors(Some(cell), |&step| (step != IVec2::ZERO).then(|| parents[index(step)]));
                let stray =
                    f64::from(path.map(|step| cell.perp_dot(step).abs()).max().unwrap()) / cell.as_dvec2().length();
                assert!(stray <= if radius <= 128 { 1.5 } else { 2.0 }, "radius {radius}: {cell} strays {stray}");
            }
        }
    }
}

#[test]
fn a_walk_carries_state_and_prunes() {
    let (grid, centre, parents) = (walls(12, 9, |x, y| (x, y) == (5, 3)), IVec2::new(3, 3), parents(7));
    let mut depths = HashMap::new();
    let visit = |cell: IVec2, depth: &usize| {
        depths.insert(cell, *depth);
        (!grid.material(cell).is_solid()).then_some(depth + 1)
    };
    Tree::new(7).unwrap().walk(&grid, centre, 0, visit).unwrap();
    let open = cells_in_disc(&grid, centre, 7)
        .unwrap()
        .filter(|cell| path(&parents, cell - centre).skip(1).all(|step| step != IVec2::new(2, 0)));
    assert_eq!(depths, open.map(|cell| (cell, path(&parents, cell - centre).count() - 1)).collect());
}

#[test]
fn a_wall_takes_its_resistance_from_what_lies_behind() {
    let mut grid = Grid::new(5, 1).unwrap();
    grid.set([1, 0], Material::WALL.with_resistance(3.0).unwrap()).unwrap();
    grid.set([3, 0], Material::WALL).unwrap();
    let found = forces(&grid, &Blast::new([0, 0], 9, 10.0).unwrap());
    assert_eq!(
        Vec::from_iter(cells(&grid).map(|cell| found.get(&cell).copied())),
        [Some((10.0, false)), Some((10.0, true)), Some((7.0, false)), Some((7.0, false)), None]
    );
    assert_eq!(forces(&grid, &Blast::new([3, 0], 9, limits::FORCE).unwrap()).len(), 1);
    assert!(forces(&grid, &Blast::new([0, 0], 9, 0.0).unwrap()).is_empty());
}

#[test]
fn forces_agree_with_summing_each_path() {
    let random = &mut Rng::with_seed(1);
    for round in 0..240 {
        let (grid, radius, force) = (random_grid(random, 40), random.u32(0..16), f64::from(random.u32(1..60)) / 4.0);
        let table: &[f64] = [&[1.0, 1.0][..], &[1.0, 0.0], &[1.0, 0.9, 0.3, 0.0]][round % 3];
        let falloff = [Falloff::NONE, Falloff::LINEAR, Falloff::table(table).unwrap()][round % 3].clone();
        let (centre, parents) = (cell_in(&grid, random), parents(radius));
        let found = forces(&grid, &Blast::new(centre, radius, force).unwrap().with_falloff(falloff));
        let material = |offset: IVec2| grid.material(centre + offset);
        for cell in cells_in_disc(&grid, centre, radius).unwrap() {
            let steps = Vec::from_iter(path(&parents, cell - centre));
            let cost = |pair: &[IVec2]| {
                let [a, b] = [pair[0].with_x(pair[1].x), pair[0].with_y(pair[1].y)].map(material);
                let squeezed = (pair[0] - pair[1]).abs() == IVec2::ONE && a.is_solid() && b.is_solid();
                material(pair[1]).resistance() + if squeezed { a.resistance().min(b.resistance()) } else { 0.0 }
            };
            let place = steps[0].as_dvec2().length() / f64::from(radius + 1) * (table.len() - 1) as f64;
            let factor = table[place as usize] * (1.0 - place.fract()) + table[place as usize + 1] * place.fract();
            let expected = force * factor - steps.windows(2).map(cost).sum::<f64>();
            let (arrived, destroyed) = found.get(&cell).copied().unwrap_or_default();
            assert!(
                (arrived - expected.max(0.0)).abs() < 0.003,
                "round {round}, {cell}: {arrived} instead of {expected}"
            );
            assert_eq!(
                destroyed,
                arrived > 0.0 && material(steps[0]).is_solid() && arrived >= material(steps[0]).resistance()
            );
        }
        assert!(
            found.keys().all(|&cell| grid.contains(cell) && (cell - centre).length_squared() as u32 <= radius * radius)
        );
    }
}

#[test]
fn a_blast_turns_with_the_map() {
    let random = &mut Rng::with_seed(2);
    for round in 0..80 {
        let grid = random_grid(random, 30);
        let (turned, blast) =
            (Turned(&grid, round % 8), Blast::new([0, 0], 11, 9.0).unwrap().with_falloff(Falloff::LINEAR));
        let centre = cell_in(&turned, random);
        let found = forces(&turned, &blast.at(centre)).into_iter().map(|(cell, result)| (turned.source(cell), result));
        assert_eq!(HashMap::from_iter(found), forces(&grid, &blast.at(turned.source(centre))));
    }
}

#[test]
fn a_diagonal_room_holds() {
    let inside = |cell: IVec2| (cell - 10).abs().element_sum();
    let room = walls(21, 21, |x, y| inside(IVec2::new(x, y)) == 6);
    for centre in cells(&room).filter(|&cell| inside(cell) < 6) {
        assert!(forces(&room, &Blast::new(centre, 20, 1000.0).unwrap()).keys().all(|&cell| inside(cell) <= 6));
    }
}

#[test]
fn a_cone_keeps_part_of_the_same_blast() {
    let (grid, blast) = (walls(21, 21, |x, y| (x, y) == (13, 11)), Blast::new([10, 10], 9, 5.0).unwrap());
    let mut expected = forces(&grid, &blast);
    expected.retain(|cell, _| cell.x - 10 >= (cell.y - 10).abs());
    assert_eq!(forces(&grid, &blast.with_cone([1.0, 0.0], 90.0).unwrap()), expected);
}

#[test]
fn blasts_add_up_in_any_order_and_applying_them_is_a_second_call() {
    let mut world = level("#######\n#..X..#\n#..X..#\n#######", "");
    let blasts = [[1, 1], [5, 1], [2, 1]].map(|centre| Blast::new(centre, 2, 0.75).unwrap());
    for mut engine in fast_engines() {
        assert!(engine.blast_field(world.grid(), &blasts[..2]).unwrap().destroyed().is_empty());
        assert_eq!(engine.blast_field(world.grid(), &[]).unwrap(), BlastField::default());
        let field = engine.blast_field(world.grid(), &blasts).unwrap();
        assert_eq!(field, engine.blast_field(world.grid(), &[2, 0, 1].map(|index| blasts[index].clone())).unwrap());
        assert_eq!(
            (field.destroyed(), field.force([3, 1]), field.push([3, 1])),
            (&[IVec2::new(3, 1)][..], 2.25, [0.75, 0.0].into())
        );
        assert_eq!(HashSet::<IVec2>::from_iter(field.reached()).len(), field.reached().len());
    }
    let field = reference().blast_field(world.grid(), &blasts).unwrap();
    assert!(world.material([3, 1].into()).is_solid());
    world.destroy(field.destroyed()).unwrap();
    assert!(!world.material([3, 1].into()).is_solid());
}
