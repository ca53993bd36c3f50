use super::*;

const DOOR: [i32; 2] = [2, 1];

fn with_door(edit: impl FnOnce(&mut Tile)) -> World {
    let mut world = level("#####\n..D.#\n#####", "");
    world.edit_tile(world.cell(DOOR), edit).unwrap();
    world
}

#[test]
fn each_kind_of_door_leaves_its_own_gap_to_pictures_rays_traces_and_bodies() {
    for (opens, gaps) in [
        (Opening::Slide, [true, true, false]),
        (Opening::SlideBack, [false, true, true]),
        (Opening::Split, [false, true, false]),
        (Opening::Rise, [true, true, true]),
    ] {
        let mut world = with_door(|tile| tile.opens = opens);
        world.set_door(DOOR, 0.7).unwrap();
        for (y, is_gap) in [1.06, 1.5, 1.94].into_iter().zip(gaps) {
            let mut body = Body::new(&world, [0.5, y]);
            body.radius = 0.05;
            body.slide(&world, [9.0, 0.0]).unwrap();
            let passes = [
                Ray::new([0.5, y], [1.0, 0.0], Stops::Movement).unwrap().cast(&world).unwrap().distance() == 3.5,
                draw(&mut reference(), &world, &camera(0.5, y, 0.0), [1, 1]).depth()[0] == 3.5,
                world.sees([0.5, y, 0.5], [3.5, y, 0.5]).unwrap(),
                body.position.x > 3.0,
            ];
            assert_eq!(passes, [is_gap; 4], "{opens:?} at {y}");
        }
    }
}

#[test]
fn a_rising_door_lets_a_body_through_once_it_clears_the_head() {
    let mut world = with_door(|tile| tile.opens = Opening::Rise);
    world.set_door(DOOR, 0.55).unwrap();
    let end = |height: f64| {
        let mut body = Body::new(&world, [0.5, 1.5]);
        body.height = height;
        body.slide(&world, [3.0, 0.0]).map(|()| body.position.x > 3.0).unwrap()
    };
    assert_eq!([end(0.5), end(0.6)], [true, false]);
    assert_eq!([0.5, 0.6].map(|z| world.sees([0.5, 1.5, z], [3.5, 1.5, z]).unwrap()), [true, false]);
}

#[test]
fn a_doors_handle_is_at_the_same_edge_from_both_sides() {
    let mut world = with_door(|_| {});
    let handled = world.add_texture(Texture::from_rgba(2, 1, vec![0, 0, 0, 255, 255, 0, 0, 255]).unwrap()).unwrap();
    for (opens, handle_y) in [(Opening::Slide, 1.25), (Opening::SlideBack, 1.75)] {
        world.edit_tile(world.cell(DOOR), |tile| (tile.walls, tile.opens) = ([handled; 4], opens)).unwrap();
        for (x, yaw) in [(1.5, 0.0), (3.5, 180.0)] {
            let red = |y: f64| draw(&mut reference(), &world, &unshaded(x, y, yaw), [1, 1]).colour()[0][0];
            assert_eq!([red(handle_y), red(3.0 - handle_y)], [255, 0], "{opens:?} from {x}");
        }
    }
}

#[test]
fn a_door_goes_at_its_speed_and_shuts_by_itself_at_any_frame_rate() {
    for steps in [1, 4, 64] {
        let mut world = with_door(|tile| (tile.door_speed, tile.shuts_after) = (0.5, Some(3.0)));
        assert!(world.open_door(DOOR).unwrap() && !world.open_door([0, 0]).unwrap());
        let found = [1.0, 3.0, 2.0, 2.0].map(|seconds| {
            (0..steps).for_each(|_| world.advance(seconds / f64::from(steps)).unwrap());
            world.door(DOOR).unwrap()
        });
        assert_eq!(found, [0.5, 1.0, 0.5, 0.0], "{steps}");
    }
}

#[test]
fn a_door_waits_for_whoever_holds_it_or_stands_in_it() {
    let mut world = with_door(|tile| tile.shuts_after = Some(1.0));
    for _ in 0..10 {
        world.open_door(DOOR).unwrap();
        world.advance(0.5).unwrap();
    }
    let mut barrel = Sprite::new(TextureId::GREY, [1.9, 1.5]);
    barrel.solid_radius = 0.2;
    let barrel = world.add_sprite(barrel).unwrap();
    world.advance(60.0).unwrap();
    assert_eq!(world.door(DOOR), Some(1.0));
    world.remove_sprite(barrel);
    world.advance(1.0).unwrap();
    assert_eq!(world.door(DOOR), Some(0.0));
}
