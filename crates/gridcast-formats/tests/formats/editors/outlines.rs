use std::collections::HashSet;

use glam::{DVec2, IVec2};
use gridcast_core::{Axis, Shape, World};
use gridcast_formats as formats;

use super::samples::*;
use crate::common::*;

const SIDE: i32 = 12;
const SEEDS: u64 = 30;

/// A map of one-pixel cells, whose objects make walls.
fn map(objects: &str) -> String {
    let cells = "0,".repeat((SIDE * SIDE) as usize);
    format!(
        r#"<map width="{SIDE}" height="{SIDE}" tilewidth="1" tileheight="1"><layer><data encoding="csv">{cells}</data></layer>
        <objectgroup><properties><property name="shape" value="block"/></properties>{objects}</objectgroup></map>"#
    )
}

fn blocks(objects: &str) -> HashSet<IVec2> {
    let loaded = formats::Options::default().load_from("map.tmx", |_| Ok(map(objects).into())).unwrap();
    cells().filter(|&cell| loaded.world.tile_at(cell).shape == Shape::Block).collect()
}

fn cells() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE))
}

fn centres_where(test: impl Fn(DVec2) -> bool) -> HashSet<IVec2> {
    cells().filter(|cell| test(cell.as_dvec2() + 0.5)).collect()
}

fn random_point(random: &mut fastrand::Rng) -> DVec2 {
    DVec2::new(random.f64(), random.f64()) * f64::from(SIDE)
}

fn listed(points: &[DVec2]) -> String {
    points.iter().map(|point| format!("{},{} ", point.x, point.y)).collect()
}

fn is_one_chain(cells: &HashSet<IVec2>) -> bool {
    let mut left = cells.clone();
    let mut reached = Vec::from_iter(cells.iter().copied().take(1));
    while let Some(cell) = reached.pop() {
        reached.extend(left.extract_if(|other| (*other - cell).abs().max_element() <= 1));
    }
    !cells.is_empty() && left.is_empty()
}

fn inner_rows(world: &World) -> String {
    drawing(world).split('/').skip(1).take(6).map(|row| &row[1..7]).collect::<Vec<_>>().join("/")
}

#[test]
fn each_shape_covers_its_own_cells() {
    assert_eq!(inner_rows(&open("polygon.tmx").world), "....../.####./.####./.####./.####./......");
    assert_eq!(inner_rows(&open("ellipse.tmx").world), ".####./######/######/######/######/.####.");
    assert_eq!(inner_rows(&open("rotated.tmx").world), "#...../.#..../..#.../...#../....#./......");
    let capsule = changed("ellipse.tmx", &[("height=\"48\"", "height=\"32\""), ("<ellipse/>", "<capsule/>")]);
    assert_eq!(inner_rows(&capsule.world), ".####./######/######/.####./....../......");
    let doors = open("polyline-door.tmx").world;
    assert_eq!(inner_rows(&doors), "....../.DDD../....../....../....../......");
    assert_eq!(doors.tile_at((2, 2)).shape, Shape::Door(Axis::EastWest));
}

#[test]
fn a_polygon_stands_at_its_middle_and_can_come_from_a_template() {
    let folder = Folder::new();
    folder.write("pool.tx", r#"<template><object type="light"><polygon points="0,0 32,0 0,16"/></object></template>"#);
    let object = r#"<object template="pool.tx" x="8" y="8"/></objectgroup>"#;
    let world = formats::load(write_changed(&folder, "polygon.tmx", &[("</objectgroup>", object)])).unwrap().world;
    let (_, light) = world.lights().next().unwrap();
    assert_eq!((light.position.to_array(), light.radius), ([3.0, 2.0], 2.0));
}

#[test]
fn turned_boxes_and_ellipses_cover_the_centres_inside_them() {
    for seed in 0..SEEDS {
        let random = &mut fastrand::Rng::with_seed(seed);
        let corner = random_point(random);
        let size = random_point(random) + 2.0;
        let degrees = random.f64() * 720.0 - 360.0;
        let head = format!(
            r#"<object x="{}" y="{}" width="{}" height="{}" rotation="{degrees}">"#,
            corner.x, corner.y, size.x, size.y
        );
        let from_middle = |point: DVec2| DVec2::from_angle(-degrees.to_radians()).rotate(point - corner) / size - 0.5;
        let in_box = centres_where(|point| from_middle(point).abs().max_element() < 0.5);
        assert_eq!(blocks(&format!("{head}</object>")), in_box, "seed {seed}");
        let in_ellipse = centres_where(|point| from_middle(point).length() < 0.5);
        assert_eq!(blocks(&format!("{head}<ellipse/></object>")), in_ellipse, "seed {seed}");
    }
}

#[test]
fn a_polygon_covers_the_centres_that_it_winds_round_an_odd_number_of_times() {
    for seed in 0..SEEDS {
        let random = &mut fastrand::Rng::with_seed(seed);
        let points: Vec<DVec2> = (0..random.usize(3..9)).map(|_| random_point(random) * 1.5 - 3.0).collect();
        let inside = centres_where(|centre| {
            let sides = points.iter().zip(points.iter().cycle().skip(1));
            let angle: f64 = sides.map(|(from, to)| (from - centre).angle_to(to - centre)).sum();
            (angle / std::f64::consts::TAU).round() % 2.0 != 0.0
        });
        let covered = blocks(&format!(r#"<object><polygon points="{}"/></object>"#, listed(&points)));
        assert!(covered == inside || inside.is_empty(), "seed {seed}");
    }
}

#[test]
fn lines_and_thin_shapes_leave_no_gap_and_stay_close() {
    for seed in 0..SEEDS {
        let random = &mut fastrand::Rng::with_seed(seed);
        let points: Vec<DVec2> = (0..random.usize(2..6)).map(|_| random_point(random)).collect();
        let line = blocks(&format!(r#"<object><polyline points="{}"/></object>"#, listed(&points)));
        let is_near = |centre: DVec2, ends: &[DVec2]| {
            let step = ends[1] - ends[0];
            let share = ((centre - ends[0]).dot(step) / step.length_squared()).clamp(0.0, 1.0);
            centre.distance(ends[0] + share * step) < 0.75
        };
        let near = centres_where(|centre| points.windows(2).any(|ends| is_near(centre, ends)));
        assert!(is_one_chain(&line) && line.is_subset(&near), "seed {seed}");
        let degrees = random.f64() * 360.0;
        let thin = blocks(&format!(r#"<object x="6" y="6" width="5.5" height="0.1" rotation="{degrees}"/>"#));
        assert!(is_one_chain(&thin) && thin.len() >= 3, "seed {seed}");
    }
    let sliver = blocks(r#"<object x="1" y="1.1"><polygon points="0,0 3,0 3,0.2"/></object>"#);
    assert_eq!(sliver, HashSet::from([1, 2, 3].map(|x| IVec2::new(x, 1))));
}

#[test]
fn faulty_and_endless_outlines_are_refused() {
    let folder = Folder::new();
    assert_refused(write_changed(&folder, "polygon.tmx", &[("32,32", "32;32")]), &["line 5", "\"32;32\""]);
    let zigzag = "0,0 0,12 ".repeat(10_000);
    folder.write("zigzag.tx", format!(r#"<template><object><polygon points="{zigzag}"/></object></template>"#));
    assert_refused(
        folder.write("map.tmx", map(&r#"<object template="zigzag.tx"/>"#.repeat(300))),
        &["number of points"],
    );
}
