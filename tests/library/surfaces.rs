use gridcast::glam::DVec3;

use super::*;

fn strip(reds: &[u8]) -> Texture {
    let rgba = reds.iter().flat_map(|&red| [red, 0, 0, 255]).collect();
    Texture::from_rgba(reds.len() as u32, 1, rgba).unwrap()
}

fn red_ahead(engine: &mut Engine, world: &World) -> u8 {
    at(&draw(engine, world, &unshaded(0.5, 0.5, 0.0), [9, 9]), 4, 4).0[0]
}

#[test]
fn walls_floors_and_ceilings_play_by_the_worlds_time() {
    let mut world = level("..#", "");
    let sheet = world.add_texture(strip(&[10, 20, 30]).with_sheet(3, 1).unwrap()).unwrap();
    for id in [TileId::EMPTY, world.cell([2, 0])] {
        let play = |tile: &mut Tile| (tile.walls, tile.floor, tile.ceiling) = ([sheet; 4], sheet, Some(sheet));
        world.edit_tile(id, play).and_then(|()| world.edit_tile(id, |tile| tile.frames_per_second = 2.0)).unwrap();
    }
    let mut engines = fast_engines();
    for expected in [10, 20, 30, 10] {
        for engine in &mut engines {
            let frame = draw(engine, &world, &unshaded(0.5, 0.5, 0.0), [9, 8]);
            assert!(frame.colour().iter().all(|pixel| pixel[0] == expected), "{engine}");
        }
        world.advance(0.5).unwrap();
    }
}

#[test]
fn a_texture_is_replaced_at_the_cost_of_that_texture_alone() {
    let mut world = builtin_level().unwrap();
    let gpu = devices().remove(0);
    let mut recorder = gridcast::gpu::Recorder::new(gpu.device(), gpu.queue()).unwrap();
    let mut uploaded = |world: &World| {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let planes = gridcast::gpu::Planes::new(8, 8).unwrap();
        recorder.views(&mut encoder, &[world], &[camera(3.5, 11.5, 0.0)], planes).unwrap();
        recorder.uploaded_bytes()
    };
    let square = |red: u8| Texture::from_rgba(32, 32, [red, 0, 0, 255].repeat(32 * 32)).unwrap();
    let screen = world.add_texture(square(0)).unwrap();
    world.replace_texture(screen, square(1)).unwrap();
    let before = uploaded(&world);
    world.replace_texture(screen, square(2)).unwrap();
    assert!((4096..2 * 4096).contains(&(uploaded(&world) - before)));
}

#[test]
fn textures_of_any_size_come_and_go_without_end() {
    let mut world = level("..#", "");
    let (wall, random, mut engines) = (world.cell([2, 0]), &mut Rng::with_seed(1), fast_engines());
    let mut shown = world.add_texture(strip(&[0])).unwrap();
    // In all these are twice as many texels as a world can hold.
    for shot in 0..3000_u32 {
        let (width, red) = (random.u32(100..200), shot as u8);
        let texture = Texture::from_rgba(width, 128, [red, 0, 0, 255].repeat(width as usize * 128)).unwrap();
        let next = world.add_texture(texture).unwrap();
        world.edit_tile(wall, |tile| tile.walls = [next; 4]).unwrap();
        world.remove_texture(std::mem::replace(&mut shown, next)).unwrap();
        if shot % 97 == 0 {
            engines.iter_mut().for_each(|engine| assert_eq!(red_ahead(engine, &world), red, "{engine}"));
        }
    }
    assert_refused(world.remove_texture(shown), "tile 1 uses it");
    assert_refused(world.remove_texture(TextureId::GREY), "cannot be removed");
}

#[test]
fn a_decal_from_a_trace_shows_where_the_shot_landed_and_lets_the_next_pass() {
    let mut world = level("#####\n#..7#\n#...#\n#####", "");
    let mark = world.add_texture(Texture::colour([255, 0, 0, 255])).unwrap();
    for (yaw, pitch) in [(180.0, 0.0), (270.0, 5.0), (0.0, 0.0), (90.0, 0.0), (45.0, -30.0)] {
        let mut camera = camera(2.2, 1.6, yaw);
        camera.pitch = pitch;
        let eye = camera.pose.position.extend(0.5);
        let aim = camera.pose.direction().extend(f64::tan(f64::to_radians(pitch)));
        let contact = world.trace(eye, eye + aim * 9.0, 0.0, Stops::Sight, |_, _| true).unwrap().unwrap();
        let decal = world.add_sprite(Sprite::decal(mark, contact.point, contact.normal, 0.2)).unwrap();
        let pick = world.pick(&camera, [255, 255], [127, 127]).unwrap().unwrap();
        assert_eq!(pick.surface, Surface::Sprite(decal), "{yaw}");
        assert!(pick.normal.distance(contact.normal) < 1e-6 && pick.texture_position.distance([0.5; 2].into()) < 0.05);
        assert_eq!(world.hitscan(&camera, Stops::Sight).unwrap().unwrap().surface, contact.surface);
        assert_eq!(world.trace(eye, eye + aim * 9.0, 0.0, Stops::Sight, |_, _| true), Ok(Some(contact)));
    }
    assert_refused(world.add_sprite(Sprite::decal(mark, DVec3::NAN, DVec3::X, 0.2)), "NaN");
}

#[test]
fn a_sprite_plays_once_from_its_time_and_takes_its_tint() {
    let mut world = level("...#", "");
    let mut sprite =
        Sprite::new(world.add_texture(strip(&[40, 80, 120]).with_sheet(3, 1).unwrap()).unwrap(), [2.0, 0.5]);
    (sprite.plays_once_from, sprite.frames_per_second, sprite.tint) = (Some(1.0), 1.0, [127, 255, 255]);
    let id = world.add_sprite(sprite).unwrap();
    let found = [(); 6].map(|()| {
        let shown = (red_ahead(&mut reference(), &world), world.has_played(id));
        world.advance(1.0).map(|()| shown).unwrap()
    });
    assert_eq!(found, [(20, false), (20, false), (40, false), (60, false), (60, true), (60, true)]);
}

#[test]
fn smooth_textures_blend_between_the_centres_of_texels() {
    let mut world = level("..#", "atmosphere.smooth = true");
    let reds = [0, 200, 40, 120];
    let texture = world.add_texture(strip(&reds)).unwrap();
    world.edit_tile(world.cell([2, 0]), |tile| tile.walls = [texture; 4]).unwrap();
    let frame = draw(&mut reference(), &world, &unshaded(1.5, 0.5, 0.0), [64, 1]);
    for (x, pixel) in frame.colour().iter().enumerate() {
        let place = (x as f64 + 0.5) / 16.0 + 3.5;
        let [before, after] = [0, 1].map(|next| f64::from(reds[(place as usize + next) % 4]));
        assert!((f64::from(pixel[0]) - before - (after - before) * place.fract()).abs() < 2.0, "{x}");
    }
}

#[test]
fn a_narrow_decal_covers_a_wide_one_whichever_came_first() {
    let wall = ([2.0, 0.5, 0.5], [-1.0, 0.0, 0.0], 0.0);
    let floor = ([1.5, 0.5, 0.0], [0.0, 0.0, 1.0], -26.5);
    for (point, normal, pitch) in [wall, floor] {
        for sizes in [[0.2, 0.25], [0.25, 0.2]] {
            let mut world = level("..#", "");
            let ids = sizes.map(|size| world.add_sprite(Sprite::decal(TextureId::GREY, point, normal, size)).unwrap());
            let mut camera = unshaded(0.5, 0.5, 0.0);
            camera.pitch = pitch;
            let shown = at(&draw(&mut reference(), &world, &camera, [99, 99]), 49, 49).2;
            assert_eq!(shown.sprite(), Some(ids[usize::from(sizes[1] < sizes[0])]));
        }
    }
}

#[test]
fn the_light_at_a_point_is_what_the_floor_shows_there() {
    let lights = "lights = [{ at = [2.5, 1.5], radius = 6, colour = '#ff8040', intensity = 1.5 }]";
    let world = level("......\n...#..\n......", &format!("{lights}\natmosphere.ambient = '#202020'"));
    let mut camera = unshaded(0.1, 0.6, 10.0);
    camera.pitch = -20.0;
    let frame = draw(&mut reference(), &world, &camera, [60, 40]);
    let mut shadowed = 0;
    for (x, y) in (0..60).flat_map(|x| (12..40).map(move |y| (x, y))) {
        let pick = world.pick(&camera, [60, 40], [x, y]).unwrap().unwrap();
        if pick.surface == Surface::Floor {
            let light = world.light_at(pick.point).unwrap();
            let shown = at(&frame, x, y).0;
            assert!(
                (0..3).all(|part| (light[part] * 128.0 - f64::from(shown[part])).abs() <= 2.0),
                "{light:?} {shown:?}"
            );
            shadowed += u32::from(light[0] == 0.125);
        }
    }
    assert!(shadowed > 0 && world.light_at([4.5, 1.5, 0.0]) == Ok([0.125; 3]));
}

#[test]
fn an_overlay_is_scaled_lit_blended_and_cut_at_the_edges() {
    let texels = [[200, 0, 0, 255], [0, 0, 0, 0], [0, 200, 0, 255], [0, 0, 200, 128]];
    let sheet = Texture::from_rgba(4, 1, texels.concat()).unwrap().with_sheet(2, 1).unwrap();
    let row = |edit: fn(&mut Overlay)| {
        let mut pixels = [[100, 100, 100, 255]; 4];
        let mut overlay = Overlay::new(&sheet, [-1.0, -0.5]);
        overlay.size = [4.0, 9.0].into();
        edit(&mut overlay);
        overlay.draw(Target::new(4, 1).unwrap().with_colour(&mut pixels)).map(|()| pixels.map(|[r, g, b, _]| [r, g, b]))
    };
    assert_eq!(row(|_| {}), Ok([[200, 0, 0], [100; 3], [100; 3], [100; 3]]));
    assert_eq!(row(|overlay| overlay.frame = 3), Ok([[0, 200, 0], [49, 49, 150], [49, 49, 150], [100; 3]]));
    assert_eq!(row(|overlay| (overlay.light, overlay.opacity) = ([0.5; 3], 0.5)).unwrap()[0], [100, 50, 50]);
    assert_refused(row(|overlay| overlay.position.x = f64::NAN), "position is NaN");
}
