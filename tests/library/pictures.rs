use super::*;
use crate::rays::brute_force;
use crate::scenes::{FEATURES, awkward_camera, between, open_pose, random_world};

/// Checks some columns of a level view of a flat world, in every row.
fn check_depths(world: &World, camera: &Camera, frame: &Frame, every: usize) {
    let size = frame.size();
    let focal = f64::from(size.x) / 2.0 / camera.plane().length();
    for x in (0..size.x).step_by(every).chain([size.x - 1]) {
        let walls = [3e-5, -3e-5].map(|grown| brute_force(world, camera.pose.position, camera.ray(x, size.x), grown));
        for y in 0..size.y {
            let flat = 0.5 * focal / (f64::from(y) + 0.5 - f64::from(size.y) / 2.0).abs();
            let (found, [least, most]) = (f64::from(at(frame, x, y).1), walls.map(|wall| wall.min(flat)));
            assert!(
                least * 0.9999 - 0.001 <= found && found <= most * 1.0001 + 0.001,
                "{camera:?} at {x},{y}: {found} is not in {least}..{most}"
            );
        }
    }
}

#[test]
fn depth_agrees_with_exact_geometry() {
    let random = &mut Rng::with_seed(1);
    for seed in 0..40 {
        let world = random_world(seed, &[]).unwrap();
        let mut camera = Camera::new(open_pose(&world, random));
        camera.fov = between(random, 10.0, 160.0);
        check_depths(
            &world,
            &camera,
            &draw(&mut reference(), &world, &camera, [random.u32(20..90), random.u32(1..70)]),
            1,
        );
    }
}

#[test]
fn the_largest_frame_is_right_and_equal_on_every_backend() {
    let world = random_world(3, &[]).unwrap();
    let camera = Camera::new(open_pose(&world, &mut Rng::with_seed(1)));
    let render = |engine: &mut Engine| {
        let mut frame = Frame::new(7680, 4320).unwrap().with_depth().with_ids();
        engine.render(&world, &camera, &mut frame).unwrap();
        frame
    };
    let expected = render(&mut reference());
    check_depths(&world, &camera, &expected, 499);
    fast_engines().iter_mut().for_each(|engine| assert!(render(engine) == expected, "{engine}"));
}

#[test]
fn every_pixel_is_written() {
    let random = &mut Rng::with_seed(2);
    for seed in 0..150 {
        let world = random_world(seed / 10, &FEATURES[..[6, FEATURES.len()][seed as usize % 2]]).unwrap();
        let frame =
            draw(&mut reference(), &world, &awkward_camera(&world, random), [random.u32(1..40), random.u32(1..40)]);
        assert!(frame.colour().iter().all(|pixel| pixel[3] == 255));
        assert!(frame.depth().iter().zip(frame.ids()).all(|(depth, id)| depth.is_infinite() == (id.0 == 0)));
    }
}

fn quarters(world: &mut World) -> TextureId {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]];
    world.add_texture(Texture::from_rgba(2, 2, texels.concat()).unwrap()).unwrap()
}

#[test]
fn a_texture_reads_left_to_right_on_all_four_faces_with_no_seam() {
    let mut world = World::new(3, 3).unwrap();
    let wall = Tile::wall(quarters(&mut world));
    let wall = world.add_tile(wall).unwrap();
    world.set_cell([1, 1], wall).unwrap();
    for (x, y, yaw) in [(0.0, 1.5, 0.0), (1.5, 0.0, 90.0), (3.0, 1.5, 180.0), (1.5, 3.0, 270.0)] {
        let frame = draw(&mut reference(), &world, &unshaded(x, y, yaw), [64, 64]);
        let lit = |x: u32, y: u32| at(&frame, x, y).0.map(|part| part > 160);
        assert_eq!(
            [lit(16, 16), lit(47, 16), lit(16, 47), lit(47, 47)]
                .map(|[red, green, blue, _]| [red, green, blue].map(u8::from)),
            [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
        );
        assert_eq!(frame.ids().iter().filter(|id| id.tile() == Some(wall)).count(), 32 * 32);
    }
}

#[test]
fn floor_texels_lie_where_the_floor_is_even_at_the_widest() {
    let mut world = World::new(8192, 8).unwrap();
    let floor = quarters(&mut world);
    world.edit_tile(TileId::EMPTY, |tile| tile.floor = floor).unwrap();
    let camera = unshaded(8100.3, 3.3, 37.0);
    let frame = draw(&mut Engine::cpu(1).unwrap(), &world, &camera, [7680, 400]);
    for (x, y) in (0..7680).step_by(7).flat_map(|x| (210..400).step_by(9).map(move |y| (x, y))) {
        let place = ((camera.pose.position + camera.ray(x, 7680) * 0.5 * 3840.0 / (f64::from(y) + 0.5 - 200.0)) * 2.0)
            .rem_euclid([2.0; 2].into());
        if (place - place.round()).abs().min_element() > 0.002 {
            assert_eq!(
                at(&frame, x, y).0,
                world.texture(floor).unwrap().rgba().as_chunks().0[place.x as usize + 2 * place.y as usize]
            );
        }
    }
}

#[test]
fn mipmaps_and_depth_shading_can_be_switched_off() {
    let mut world = World::new(4, 4).unwrap();
    let checks = Vec::from_iter(
        (0..64 * 64).flat_map(|index| if (index + index / 64) % 2 == 0 { [0, 0, 0, 255] } else { [254; 4] }),
    );
    let floor = world.add_texture(Texture::from_rgba(64, 64, checks).unwrap()).unwrap();
    world.edit_tile(TileId::EMPTY, |tile| tile.floor = floor).unwrap();
    let mut camera = unshaded(1.1, 1.2, 10.0);
    let far_row = |camera: &Camera| {
        Vec::from_iter(
            draw(&mut reference(), &world, camera, [64, 64]).colour()[34 * 64..35 * 64].iter().map(|pixel| pixel[0]),
        )
    };
    assert!(far_row(&camera).contains(&0) && far_row(&camera).contains(&254));
    camera.mipmaps = true;
    assert_eq!(far_row(&camera), [127; 64]);
    camera.depth_shading = true;
    assert_eq!(far_row(&camera), [90; 64]);
}

#[test]
fn low_walls_are_seen_over_and_the_sky_has_no_depth() {
    let world = level(",,L,,,#", "");
    let frame = draw(&mut reference(), &world, &unshaded(0.5, 0.5, 0.0), [101, 101]);
    assert_eq!([10, 50, 60].map(|y| at(&frame, 50, y).1), [f32::INFINITY, 5.5, 1.5]);
    let mut camera = unshaded(0.5, 0.5, 0.0);
    (camera.eye, camera.pitch, camera.draw_distance) = (Some(0.9), -45.0, 3.0);
    let frame = draw(&mut reference(), &world, &camera, [101, 101]);
    assert_eq!(at(&frame, 50, 0).1, f32::INFINITY);
    assert!((at(&frame, 50, 50).1 - 0.9).abs() < 0.01);
}

#[test]
fn sprites_and_glass_blend_from_far_to_near_and_hide_behind_steps() {
    let sprites = r##"sprites = [
        { texture = "#ff0000", at = [1.5, 0.5], opacity = 0.5, size = [0.5, 0.6] },
        { texture = "#00ff00", at = [4.5, 0.5] },
        { texture = "#ffffff", at = [4.6, 0.5] },
        { texture = "#ffffff", at = [0.5, 0.5] },
    ]"##;
    let world = level("..GL..#", sprites);
    let frame = draw(&mut reference(), &world, &unshaded(0.5, 0.5, 0.0), [101, 101]);
    let ids = Vec::from_iter(world.sprites().map(|(id, _)| Some(id)));
    // Green, through 96/256 of blue glass, through half of red.
    assert_eq!((at(&frame, 50, 50).0, at(&frame, 50, 50).2.sprite()), ([127, 79, 47, 255], ids[0]));
    assert_eq!(
        (at(&frame, 50, 44).0, at(&frame, 50, 44).1, at(&frame, 50, 44).2.sprite()),
        ([0, 159, 95, 255], 4.0, ids[1])
    );
    assert_eq!(at(&frame, 50, 54).0, [177, 50, 97, 255]);
}

#[test]
fn a_sheet_shows_the_frame_for_the_time_and_the_row_for_the_side() {
    let mut world = World::new(9, 9).unwrap();
    let sheet = Texture::from_rgba(3, 8, (0..24).flat_map(|index| [index % 3, index / 3, 0, 255]).collect()).unwrap();
    let mut sprite = Sprite::new(world.add_texture(sheet.with_sheet(3, 8).unwrap()).unwrap(), [4.5, 4.5]);
    (sprite.yaw, sprite.frames_per_second) = (90.0, 2.0);
    world.add_sprite(sprite).unwrap();
    for side in 0..8 {
        let yaw = 90.0 + f64::from(side) * 45.0 + 20.0;
        let eye = Pose::new(0.0, 0.0, yaw).direction() * 3.0 + 4.5;
        assert_eq!(
            at(&draw(&mut reference(), &world, &unshaded(eye.x, eye.y, yaw + 180.0), [9, 9]), 4, 4).0,
            [side % 3, side, 0, 255]
        );
        world.advance(0.5).unwrap();
    }
}

#[test]
fn ten_thousand_sprites_all_show() {
    let mut world = World::new(100, 100).unwrap();
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None).unwrap();
    for cell in Vec::from_iter(cells(&world)) {
        let mut sprite = Sprite::new(TextureId::GREY, cell.as_dvec2() + 0.5);
        sprite.size = [0.5, 0.5].into();
        world.add_sprite(sprite).unwrap();
    }
    let mut camera = unshaded(-52.0, 50.0, 0.0);
    (camera.eye, camera.pitch) = (Some(100.0), -52.0);
    let mut frame = Frame::new(900, 700).unwrap().with_ids();
    assert!(!Engine::cpu(2).unwrap().render(&world, &camera, &mut frame).unwrap().overflowed);
    assert_eq!(
        std::collections::HashSet::<_>::from_iter(frame.ids().iter().filter_map(|id| id.sprite())).len(),
        10_000
    );
}

#[test]
fn the_built_in_level_looks_as_it_did() {
    let world = builtin_level().unwrap();
    for (name, camera) in [
        ("hall", Camera::new(world.start().unwrap())),
        ("courtyard", camera(18.5, 9.5, 15.0)),
        ("forge", camera(13.4, 5.4, 225.0)),
        ("town", camera(36.5, 11.5, 0.0)),
    ] {
        let (frame, path) = (
            draw(&mut reference(), &world, &camera, [160, 90]),
            format!("{}/tests/golden/{name}.png", env!("CARGO_MANIFEST_DIR")),
        );
        if std::env::var_os("GRIDCAST_BLESS").is_some() {
            frame.save_png(&path).unwrap();
        }
        assert!(
            formats::load_texture(&path).unwrap().rgba() == frame.colour().as_flattened(),
            "{name} changed; if that is meant, run with GRIDCAST_BLESS=1"
        );
    }
}

#[test]
fn bad_cameras_and_sizes_are_refused() {
    let world = level(".", "");
    let render = |edit: fn(&mut Camera)| {
        let mut camera = camera(0.5, 0.5, 0.0);
        edit(&mut camera);
        reference().render(&world, &camera, &mut Frame::new(2, 2).unwrap())
    };
    assert_refused(render(|camera| camera.fov = 180.0), "field of view is 180");
    assert_refused(render(|camera| camera.pose.yaw = f64::NAN), "yaw is NaN");
    assert_refused(render(|camera| camera.pitch = 90.0), "pitch is 90");
    assert_refused(Frame::new(7681, 1), "7681, but must be from 1 to 7680");
    assert_refused(
        reference().render(&world, &camera(0.5, 0.5, 0.0), Target::new(2, 2).unwrap().with_depth(&mut [0.0; 3])),
        "need 4 pixels",
    );
    assert!(
        (Camera::from_plane([1.0, 1.0], [0.0, 2.0], [-2.0, 0.0]).unwrap().ray(0, 2)
            - gridcast::glam::DVec2::new(0.5, 1.0))
        .length()
            < 1e-12
    );
}

#[test]
fn every_layout_holds_the_bytes_of_rgba() {
    let (world, random) = (builtin_level().unwrap(), &mut Rng::with_seed(1));
    let cameras = [(); 2].map(|()| Camera::new(open_pose(&world, random)));
    let mut engines = [fast_engines(), Engine::cpu_at_each_simd_level(1).unwrap(), vec![reference()]];
    for (width, height) in [(64, 64), (19, 7), (301, 259)] {
        let frames = cameras.map(|camera| draw(&mut reference(), &world, &camera, [width, height]));
        let pixels = || frames.iter().flat_map(|frame| frame.colour());
        let channels = frames
            .iter()
            .flat_map(|frame| (0..3).flat_map(move |channel| frame.colour().iter().map(move |pixel| pixel[channel])));
        let grey = |pixel: &[u8; 4]| {
            ((77 * u32::from(pixel[0]) + 150 * u32::from(pixel[1]) + 29 * u32::from(pixel[2]) + 128) / 256) as u8
        };
        let layouts: [(PixelLayout, Vec<u8>); 4] = [
            (PixelLayout::Rgba, pixels().flatten().copied().collect()),
            (PixelLayout::Rgb, pixels().flat_map(|pixel| &pixel[..3]).copied().collect()),
            (PixelLayout::ChannelsFirst, channels.collect()),
            (PixelLayout::Grey, pixels().map(grey).collect()),
        ];
        for (layout, expected) in layouts {
            for engine in engines.iter_mut().flatten() {
                // The target starts at an odd address.
                let mut bytes = vec![7; expected.len() + 2];
                let target = Target::new(width, height).unwrap().with_pixels(layout, &mut bytes[1..=expected.len()]);
                engine.render_views(&[&world], &cameras, target).unwrap();
                assert!(bytes == [&[7], &expected[..], &[7]].concat(), "{layout:?} at {width}x{height} on {engine}");
            }
        }
    }
    let mut short = [0; 11];
    assert_refused(
        reference().render(&world, &cameras[0], Target::new(2, 2).unwrap().with_pixels(PixelLayout::Rgb, &mut short)),
        "need 4 pixels",
    );
}
