//! Floors, slopes, boxes, lifts and mirrors, case by case.

use gridcast::glam::{DVec2, DVec3};

use super::*;

const TICK: f64 = 1.0 / 60.0;

fn upper(height: f64, grid: &str) -> String {
    format!("[[floors]]\nheight = {height}\ngrid = '''\n{grid}\n'''\n")
}

fn walk(world: &World, body: &mut Body, way: impl Into<DVec2>) {
    body.slide(world, way).and_then(|()| body.fall(world, 10.0, 9.0)).unwrap();
}

fn depth_ahead(world: &World, x: f64, eye: f64) -> Option<f64> {
    let mut camera = camera(x, 0.5, 0.0);
    camera.eye = Some(eye);
    world.hitscan(&camera, Stops::Sight).unwrap().map(|pick| pick.depth)
}

/// A cellar, a ground floor and an attic. Each ramp is in a stairwell, and the ways between them double back.
fn three_storeys() -> World {
    let ramps = "[legend.a]\nceiling = 'sky'\nfloor_slope = [0.625, 0]\n[legend.b]\nlike = 'a'\nfloor_height = 0.625\n";
    let rooms = [upper(1.25, ".......\n..  ...\n.......\n..ab...\n"), upper(2.5, ".......\n.......\n...D...\n..  ...")];
    level("#######\n#.ab###\n#....##\n#######", &(rooms.concat() + ramps))
}

#[test]
fn a_path_and_a_flow_field_lead_from_the_cellar_to_the_attic() {
    let world = three_storeys();
    let goal = DVec3::new(0.5, 0.5, 2.5);
    let start = Body::new(&world, [4.5, 2.5]);
    let walker = Walker::new(&world, &start).with_doors(|_| false);
    let mut body = start;
    for corner in walker.path(goal).unwrap().unwrap() {
        let way = corner.truncate() - body.position;
        walk(&world, &mut body, way);
    }
    assert!(body.position.extend(body.feet).distance(goal) < 1e-3, "{body:?}");
    let field = walker.flow(goal, 99.0).unwrap();
    let mut body = start;
    for _ in 0..600 {
        let way = field.direction(&body).unwrap_or_default() * 0.05;
        walk(&world, &mut body, way);
    }
    assert!(body.position.extend(body.feet).distance(goal) < 0.3, "{body:?}");
    assert_eq!(world.floor_at(goal), 2);
}

#[test]
fn a_body_falls_through_a_hole_and_bumps_its_head_on_a_slab() {
    let world = level(",,,,", &upper(1.0, ",, ,"));
    let mut body = Body::new(&world, [0.5, 0.5]);
    body.vertical_speed = 9.0;
    let heights = (0..30).map(|_| body.fall(&world, 10.0, TICK).map(|_| body.feet).unwrap());
    assert_eq!(heights.fold(0.0, f64::max), 0.875 - 0.6);
    body.feet = 1.0;
    walk(&world, &mut body, [1.0, 0.0]);
    assert_eq!(body.feet, 1.0);
    walk(&world, &mut body, [1.0, 0.0]);
    assert_eq!(body.feet, 0.0);
}

#[test]
fn doors_and_pushwalls_work_on_their_own_floor_alone() {
    let mut world = level(".D..P...", &upper(1.125, ".D..P..."));
    assert!(world.activate(FloorCell::new([1, 0], 1), Face::West).unwrap());
    assert!(world.activate(FloorCell::new([4, 0], 1), Face::West).unwrap());
    world.advance(9.0).unwrap();
    assert_eq!([0.5, 1.6].map(|eye| depth_ahead(&world, 0.5, eye)), [Some(1.0), Some(5.5)]);
    let ray = Ray::new([0.5, 0.5], [1.0, 0.0], Stops::Movement).unwrap();
    assert_eq!([0, 1].map(|floor| ray.cast(world.floor_grid(floor).unwrap()).unwrap().distance()), [1.0, 5.5]);
    assert_refused(world.floor_grid(2).map(drop), "the floor is 2");
}

#[test]
fn where_faces_coincide_the_higher_floor_shows() {
    let world = level(",#", &(upper(0.5, " X") + &upper(0.25, " P")));
    let frame = |eye: f64| {
        let mut camera = camera(0.5, 0.5, 0.0);
        camera.eye = Some(eye);
        at(&draw(&mut reference(), &world, &camera, [1, 1]), 0, 0).2.tile()
    };
    assert_eq!([0.05, 0.2, 0.8].map(frame), [0, 2, 1].map(|floor| world.holds(FloorCell::new([1, 0], floor))));
}

#[test]
fn a_blast_breaks_a_slab_on_its_own_floor_and_what_stood_there_falls() {
    let sprite = "[[sprites]]\ntexture = '#ffffff'\nat = [1.5, 0.5]\nfloor = 1\n";
    let mut world = level(",,,", &(upper(2.0, ",w,") + sprite + "[legend.w]\nceiling = 'sky'\nslab_resistance = 4"));
    let destroyed = |world: &World, floor: usize, force: f64| {
        let blast = Blast::new([0, 0], 2, force).unwrap();
        reference().blast_field(world.floor_grid(floor).unwrap(), &[blast]).unwrap().destroyed().to_vec()
    };
    assert!(destroyed(&world, 0, 9.0).is_empty() && destroyed(&world, 1, 3.9).is_empty());
    let mut body = Body::new(&world, [1.5, 0.5]);
    body.feet = 2.0;
    assert_eq!(world.sprites().next().unwrap().1.bottom, 2.0);
    world.destroy_on(1, &destroyed(&world, 1, 4.0)).unwrap();
    walk(&world, &mut body, [0.0; 2]);
    assert_eq!(
        (world.holds(FloorCell::new([1, 0], 1)), world.sprites().next().unwrap().1.bottom, body.feet),
        (None, 0.0, 0.0)
    );
}

#[test]
fn a_body_follows_a_ramp_up_and_down_without_a_stutter_but_no_steeper_one() {
    let ramp = "[legend.a]\nceiling = 'sky'\nfloor_slope = [0.5, 0]\n[legend.b]\nlike = 'a'\nfloor_height = 0.5\n\
                [legend.c]\nceiling = 'sky'\nfloor_height = 1\nceiling_height = 2";
    let world = level(",abc", ramp);
    let mut body = Body::new(&world, [0.5, 0.5]);
    for step in [0.03; 100].into_iter().chain([-0.03; 100]) {
        body.slide(&world, [step, 0.0]).unwrap();
        assert!(body.fall(&world, 10.0, TICK).unwrap(), "{body:?}");
        assert!((body.feet - ((body.position.x - 1.0) / 2.0).clamp(0.0, 1.0)).abs() < 1e-3, "{body:?}");
    }
    body.steepness = 0.4;
    walk(&world, &mut body, [3.0, 0.0]);
    assert!(body.position.x < 1.1 && body.feet < 0.01, "{body:?}");
}

#[test]
fn a_body_walks_under_a_beam_round_a_pillar_and_onto_a_crate() {
    let boxes =
        |name: char, from: &str, to: &str| format!("[legend.{name}]\nboxes = [{{ from = [{from}], to = [{to}] }}]\n");
    let legend = boxes('b', "0, 0, 0.7", "1, 1, 0.8")
        + &boxes('c', "0.2, 0, 0", "0.8, 1, 0.25")
        + &boxes('p', "0.4, 0, 0", "0.6, 1, 1");
    let world = level(".b.c.p.", &legend);
    let mut body = Body::new(&world, [0.5, 0.5]);
    walk(&world, &mut body, [3.0, 0.0]);
    assert!((body.position.x - 3.5).abs() < 1e-6 && body.feet == 0.25, "{body:?}");
    (0..3).for_each(|_| walk(&world, &mut body, [1.0, 0.0]));
    assert!((body.position.x - 5.2).abs() < 1e-3 && body.feet == 0.0, "{body:?}");
    assert_eq!(Vec::from_iter((0..7).filter(|&x| world.material(IVec2::new(x, 0)).is_opaque())), [5]);
}

fn lift(to: f64, speed: f64, rest: &str) -> World {
    let sprite = "[[sprites]]\ntexture = '#ffffff'\nat = [1.2, 0.2]\nsize = [0.2, 0.2]\n";
    level(",E,", &format!("{rest}{sprite}[legend.E]\nceiling = 'sky'\nlift = {{ to = {to}, speed = {speed} }}"))
}

#[test]
fn a_lift_carries_bodies_and_sprites_both_ways_at_any_speed() {
    for speed in [0.5, 7.0, 90.0, 1e6] {
        let mut world = lift(4.0, speed, "");
        let mut body = Body::new(&world, [1.5, 0.5]);
        for end in [4.0, 0.0] {
            assert!(world.activate([1, 0], Face::West).unwrap());
            for _ in 0..500 {
                world.advance(TICK).and_then(|()| body.slide(&world, [0.0; 2])).unwrap();
                assert!(body.fall(&world, 10.0, TICK).unwrap());
                let riders = [body.feet, world.sprites().next().unwrap().1.bottom];
                assert!(
                    riders.iter().all(|rider| (rider - world.lift([1, 0]).unwrap()).abs() < 1e-4),
                    "{speed}: {riders:?}"
                );
            }
            assert_eq!(world.lift([1, 0]), Some(end));
        }
    }
}

#[test]
fn a_lift_pushes_nobody_through_a_ceiling() {
    let mut world = lift(4.0, 50.0, &upper(2.125, ",,,"));
    let mut body = Body::new(&world, [1.5, 0.5]);
    world.activate([1, 0], Face::West).unwrap();
    (0..30).for_each(|_| world.advance(TICK).map(|()| walk(&world, &mut body, [0.0; 2])).unwrap());
    assert!((body.feet + body.height - 2.0).abs() < 1e-3, "{body:?}");
}

#[test]
fn a_lift_is_saved_in_mid_travel() {
    let mut world = lift(4.0, 1.0, "");
    world.activate([1, 0], Face::West).and_then(|_| world.advance(1.5)).unwrap();
    let mut copy = formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap();
    assert_eq!(copy.lift([1, 0]), Some(1.5));
    copy.advance(1.0).unwrap();
    assert_eq!((copy.lift([1, 0]), copy.sprites().next().unwrap().1.bottom), (Some(2.5), 2.5));
}

#[test]
fn a_body_wades_below_the_surface_that_is_drawn_and_climbs_out() {
    let world = level(",~~,", "[legend.'~']\nceiling = 'sky'\nwade = 0.25");
    let mut body = Body::new(&world, [0.5, 0.5]);
    walk(&world, &mut body, [1.5, 0.0]);
    let surface = world.trace([2.0, 0.5, 1.0], [2.0, 0.5, -1.0], 0.0, Stops::Sight, |_, _| false).unwrap().unwrap();
    assert!(body.feet == -0.25 && surface.point.z.abs() < 1e-6, "{body:?}, {surface:?}");
    walk(&world, &mut body, [1.5, 0.0]);
    assert_eq!(body.feet, 0.0);
}

#[test]
fn players_see_themselves_only_in_mirrors_where_depth_and_ids_stop() {
    let sprite = "[[sprites]]\ntexture = '#ff0000'\nat = [0.6, 0.5]\n";
    let world = level("...M", &format!("{sprite}[legend.M]\nshape = 'block'\nwalls = '#0000ff'\nmirror = 0.75"));
    let mut camera = unshaded(0.5, 0.5, 0.0);
    let middle = |camera: &Camera| at(&draw(&mut reference(), &world, camera, [9, 9]), 4, 4);
    assert_eq!(middle(&camera).0, [255, 0, 0, 255]);
    camera.own_sprite = world.sprites().next().map(|(id, _)| id);
    let (colour, depth, id) = middle(&camera);
    assert_eq!((colour, depth, id.tile()), ([191, 0, 63, 255], 2.5, Some(world.cell([3, 0]))));
}

#[test]
fn facing_mirrors_end_after_the_stated_reflections_without_overflow() {
    let world = level("M..M", "[legend.M]\nshape = 'block'\nwalls = '#ffffff'\nmirror = 1");
    let mut frame = Frame::new(1, 201).unwrap();
    let mut camera = unshaded(1.5, 0.5, 0.0);
    camera.fov = 1.0;
    assert!(!reference().render(&world, &camera, &mut frame).unwrap().overflowed);
    let last_depth = 1.5 + 2.0 * f64::from(limits::REFLECTIONS);
    let rows = frame.colour().iter().filter(|colour| colour[0] == 255).count() as f64;
    assert!((rows - 0.5 / camera.plane().length() / last_depth).abs() <= 1.0, "{rows}");
}

#[test]
fn no_view_of_the_built_in_level_or_of_a_tower_of_galleries_overflows() {
    let ring = "rrrrrrr\nr     r\nr     r\nr     r\nrrrrrrr";
    let floors = String::from_iter((1..16).map(|floor| upper(f64::from(floor) * 1.125, ring)));
    let rails =
        "[legend.r]\nboxes = [{ from = [0, 0, 0.3], to = [1, 0.05, 0.35] }, { from = [0, 0, 0], to = [0.1, 0.1, 1] }]";
    let random = &mut Rng::with_seed(1);
    for world in [builtin_level().unwrap(), level(&[",,,,,,,"; 5].join("\n"), &(floors + rails))] {
        for _ in 0..150 {
            let mut camera = Camera::new(scenes::open_pose(&world, random));
            camera.eye = Some(world.floors()[scenes::any_floor(&world, random)] + 0.5);
            camera.fov = 90.0;
            camera.pitch = scenes::between(random, -45.0, 45.0);
            let drawn = Engine::cpu(1).unwrap().render(&world, &camera, &mut Frame::new(48, 27).unwrap()).unwrap();
            assert!(!drawn.overflowed, "{camera:?}");
        }
    }
}
