use gridcast::glam::{DVec2, DVec3};

use super::*;
use crate::scenes::{between, open_cell};

const STRIDE: f64 = 0.05;

fn step(world: &mut World, body: &mut Body, way: DVec2) {
    for cell in Vec::from_iter(cells_in_disc(world, body.position.floor().as_ivec2(), 2).unwrap()) {
        if world.door(cell).is_some() {
            world.set_door(cell, 1.0).unwrap();
        }
    }
    body.slide(world, way.clamp_length_max(STRIDE)).unwrap();
    body.fall(world, 10.0, 9.0).unwrap();
}

/// Walks to each corner in turn, and returns whether it got to the last.
fn follow(world: &World, mut body: Body, corners: &[DVec3]) -> bool {
    let mut world = world.clone();
    corners.iter().all(|corner| {
        let strides = body.position.distance(corner.truncate()) / STRIDE;
        for _ in 0..strides as u32 + 9 {
            let way = corner.truncate() - body.position;
            step(&mut world, &mut body, way);
        }
        body.position.extend(body.feet).distance(*corner) < 1e-3
    })
}

fn length(from: DVec2, corners: &[DVec3]) -> f64 {
    corners.iter().fold((from, 0.0), |(last, sum), next| (next.truncate(), sum + last.distance(next.truncate()))).1
}

fn random_level(random: &mut Rng, symbols: &[u8]) -> World {
    let symbol = |random: &mut Rng, x: i32, y: i32| {
        if x % 13 == 0 || y % 13 == 0 { '#' } else { symbols[random.usize(0..symbols.len())].into() }
    };
    let rows = Vec::from_iter((0..14).map(|y| String::from_iter((0..14).map(|x| symbol(random, x, y)))));
    level(&rows.join("\n"), "")
}

fn open_place(world: &World, random: &mut Rng) -> DVec3 {
    let place = open_cell(world, random).as_dvec2() + 0.5;
    place.extend(world.floor_height(place))
}

#[test]
fn there_is_a_path_just_where_open_cells_join() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..30 {
        let world = random_level(random, b"...##");
        let body = Body::new(&world, open_place(&world, random).truncate());
        let mut joined = vec![body.position.as_ivec2()];
        for index in 0.. {
            let Some(&cell) = joined.get(index) else { break };
            let beside = [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|side| cell + side);
            let fresh = Vec::from_iter(
                beside.into_iter().filter(|next| !world.material(*next).is_solid() && !joined.contains(next)),
            );
            joined.extend(fresh);
        }
        for goal in [(); 8].map(|()| open_place(&world, random)) {
            let path = Walker::new(&world, &body).path(goal).unwrap();
            assert_eq!(path.is_some(), joined.contains(&goal.truncate().as_ivec2()));
        }
    }
}

#[test]
fn a_body_that_follows_a_path_or_a_flow_field_arrives() {
    let (random, mut walked) = (&mut Rng::with_seed(2), 0);
    for round in 0..300 {
        let has_pits = round % 2 == 1;
        let mut world =
            random_level(random, if has_pits { b".................#ooooDGF7Jl" } else { b"..............##ssLDGF7Jl" });
        for _ in 0..6 {
            let mut barrel = Sprite::new(TextureId::GREY, open_place(&world, random).truncate() + 0.3);
            barrel.solid_radius = 0.15;
            world.add_sprite(barrel).unwrap();
        }
        let mut body = Body::new(&world, open_place(&world, random).truncate());
        body.radius = if round % 4 == 1 { 0.1 } else { between(random, 0.1, 0.45) };
        body.slide(&world, [0.0; 2]).unwrap();
        let goal = open_place(&world, random);
        let walker = Walker::new(&world, &body);
        let (path, flow) = (walker.path(goal).unwrap(), walker.flow(goal, f64::INFINITY).unwrap());
        drop(walker);
        let Some(path) = path else { continue };
        assert!(follow(&world, body, &path), "round {round}: {body:?} along {path:?}");
        let distance = flow.distance(&body).unwrap();
        assert!(length(body.position, &path) <= distance + 1.0, "round {round}");
        for _ in 0..(distance * 1.5 / STRIDE) as u32 + 20 {
            let way = flow.direction(&body).unwrap_or_else(|| panic!("round {round}: {body:?} is lost"));
            step(&mut world, &mut body, way);
        }
        let left = path.last().map_or(body.position, |end| end.truncate()).distance(goal.truncate());
        assert!(
            body.position.distance(goal.truncate()) <= left + 2.0 * STRIDE,
            "round {round}: {body:?} is short of {goal}"
        );
        walked += 1;
    }
    assert!(walked > 180, "{walked}");
}

#[test]
fn a_body_that_starts_in_a_wall_has_a_path() {
    let world = level("######\n#....#\n#....#\n######", "");
    for x in [1.1, 0.9] {
        let body = Body::new(&world, [x, 1.7]);
        let path = Walker::new(&world, &body).path([4.5, 2.5, 0.0]).unwrap().unwrap();
        assert!(follow(&world, body, &path), "{path:?}");
    }
}

#[test]
fn a_path_heeds_size_steps_drops_and_locked_doors() {
    let reach = |row: &str, adjust: fn(&mut Body), choose: fn(Walker) -> Walker| {
        let world = level(&format!("#########\n...###...\n{row}\n...###...\n#########"), "");
        let mut body = Body::new(&world, [1.5, 2.5]);
        adjust(&mut body);
        choose(Walker::new(&world, &body)).path([7.5, 2.5, 0.0]).unwrap().map(|path| length(body.position, &path))
    };
    assert_eq!(reach(".........", |_| {}, |walker| walker), Some(6.0));
    assert_eq!(reach(".........", |body| body.radius = 0.51, |walker| walker), None);
    assert_eq!(reach("....D....", |_| {}, |walker| walker), Some(6.0));
    assert_eq!(reach("....D....", |_| {}, |walker| walker.with_doors(|cell| cell.x != 4)), None);
    assert_eq!(reach("....L....", |body| body.height = 0.5, |walker| walker), None);
    assert_eq!(reach("...sL....", |body| body.height = 0.5, |walker| walker), None);
    assert_eq!(reach("...sL....", |body| body.height = 0.5, |walker| walker.with_drop(1.0)), Some(6.0));
    assert_eq!(reach("...sLs...", |_| {}, |walker| walker), None);
}

#[test]
fn a_flow_field_ends_at_its_range() {
    let world = level(&".".repeat(30), "");
    let flow = Walker::new(&world, &Body::new(&world, [0.5, 0.5])).flow([0.5, 0.5, 0.0], 10.0).unwrap();
    let at = |x: f64| Body::new(&world, [x, 0.5]);
    assert_eq!((flow.direction(&at(9.5)), flow.distance(&at(9.5))), (Some(-DVec2::X), Some(9.0)));
    assert_eq!((flow.direction(&at(0.5)), flow.direction(&at(12.5))), (Some(DVec2::ZERO), None));
}

#[test]
fn bodies_never_enter_each_other_or_solid_sprites() {
    let sprites = r##"sprites = [{ texture = "#ff0000", at = [3, 3], solid_radius = 0.4 }]"##;
    let (world, random) = (level("######\n#....#\n#....#\n#....#\n#....#\n######", sprites), &mut Rng::with_seed(3));
    let mut bodies = Vec::from_iter(
        (0..8).map(|index| Body::new(&world, [1.5 + f64::from(index / 2), [1.5, 4.5][index as usize % 2]])),
    );
    for turn in 0..4000 {
        let mut body = bodies[turn % 8];
        let way =
            DVec2::new(between(random, -1.0, 1.0), between(random, -1.0, 1.0)) * 2.0 + (3.0 - body.position) / 2.0;
        body.slide_among(&world, way, &bodies).unwrap();
        bodies[turn % 8] = body;
        let near = bodies.iter().filter(|other| other.position.distance(body.position) < 0.4 - 1e-6).count();
        assert!(near == 1 && body.position.distance([3.0; 2].into()) > 0.6 - 1e-6, "turn {turn}: {bodies:?}");
    }
    let mut jumper = Body::new(&world, [1.5, 3.0]);
    let mut crawler = Body::new(&world, [2.0, 3.0]);
    (jumper.feet, crawler.height) = (0.3, 0.25);
    jumper.slide_among(&world, [0.8, 0.0], &[crawler]).unwrap();
    assert!(jumper.position.distance([2.3, 3.0].into()) < 1e-6);
}
