use super::*;

const SIZE: [u32; 2] = [41, 30];
const PIXELS: usize = 41 * 30;

#[derive(PartialEq)]
struct Views {
    colour: Vec<[u8; 4]>,
    depth: Vec<f32>,
    things: Vec<i32>,
    labels: Vec<i32>,
}

fn look(engine: &mut Engine, worlds: &[&World], things: &Things<'_>, which: &[usize], eyes: &[Eye]) -> Views {
    let pixels = things.count() * which.len() * PIXELS;
    let mut views = Views {
        colour: vec![[0; 4]; pixels],
        depth: vec![0.0; pixels],
        things: vec![0; pixels],
        labels: vec![0; pixels],
    };
    let target = Target::new(SIZE[0], SIZE[1]).unwrap().with_colour(&mut views.colour).with_depth(&mut views.depth);
    let tags = Tags { things: Some(&mut views.things), labels: Some(&mut views.labels) };
    things.look(engine, worlds, which, eyes, target, tags).unwrap();
    views
}

/// Each with every chance of being hidden, tinted, raised or beside a wall.
fn any_things(world: &World, random: &mut Rng, count: usize, has_lamps: bool) -> Vec<Thing> {
    let textures = Vec::from_iter(world.textures().filter_map(|(id, texture)| texture.map(|_| id)));
    let any = |_| {
        let pose = scenes::open_pose(world, random);
        let mut thing = thing(pose.position.x, pose.position.y, pose.yaw);
        thing.texture = textures[random.usize(..textures.len())];
        thing.feet = world.floor_height(pose.position) + [0.0, 0.0, 0.3, 1.2][random.usize(..4)];
        thing.size = DVec2::new(between(random, 0.2, 1.2), between(random, 0.2, 0.9));
        thing.tint[random.usize(..3)] = [255, 90][random.usize(..2)];
        thing.lamp = if has_lamps && random.u8(..6) == 0 { between(random, 1.0, 4.0) } else { 0.0 };
        thing.frame = random.u32(..9);
        thing.label = random.i32(0..99);
        thing.visible = random.u8(..5) > 0;
        thing.emissive = random.bool();
        thing
    };
    (0..count).map(any).collect()
}

#[test]
fn things_show_as_the_same_sprites_and_lights_in_a_copy_of_the_world_do() {
    let mut engine = Engine::cpu(2).unwrap();
    let worlds = [maze(9, 30, 1), scenes::random_world(3, &scenes::FEATURES).unwrap(), builtin_level().unwrap()];
    let random = &mut Rng::with_seed(1);
    for round in 0..12 {
        let chosen = if round % 2 == 0 {
            vec![&worlds[round % 3]]
        } else {
            Vec::from_iter(worlds.iter().cycle().skip(round).take(3))
        };
        let world_of = |env: usize| chosen[env % chosen.len()];
        let mut state = Vec::from_iter((0..3).flat_map(|env| any_things(world_of(env), random, 30, round % 4 > 0)));
        let any_eye =
            |_| Eye { fov: between(random, 40.0, 120.0), pitch: between(random, -20.0, 20.0), height: Some(0.4) };
        let eyes = Vec::from_iter((0..9).map(any_eye));
        let which = [7, 2, 29];
        let views = look(&mut engine, &chosen, &Things::new(&mut state, 30).unwrap(), &which, &eyes);
        for (env, things) in state.chunks(30).enumerate() {
            let mut copy = world_of(env).clone();
            let mut add = |thing: &Thing| {
                let mut sprite = Sprite::new(thing.texture, thing.position);
                (sprite.bottom, sprite.size, sprite.yaw, sprite.frame) =
                    (thing.feet, thing.size, thing.yaw, thing.frame);
                (sprite.tint, sprite.emissive) = (thing.tint, thing.emissive);
                if thing.lamp > 0.0 {
                    let mut light = Light::new(thing.position, thing.lamp);
                    light.height = Some(thing.feet.midpoint(thing.feet + thing.size.y));
                    copy.add_light(light).unwrap();
                }
                copy.add_sprite(sprite).unwrap()
            };
            let ids = Vec::from_iter(things.iter().map(|thing| thing.visible.then(|| add(thing))));
            for (row, index) in (env * 3..).zip(which) {
                let mut camera = Camera::new(Pose { position: things[index].position, yaw: things[index].yaw });
                (camera.fov, camera.pitch, camera.eye) =
                    (eyes[row].fov, eyes[row].pitch, Some(things[index].feet + 0.4));
                camera.own_sprite = ids[index];
                let frame = draw(&mut engine, &copy, &camera, SIZE);
                let own = row * PIXELS..(row + 1) * PIXELS;
                assert!(
                    views.colour[own.clone()] == *frame.colour() && views.depth[own.clone()] == *frame.depth(),
                    "round {round}"
                );
                for (pixel, id) in own.zip(frame.ids()) {
                    let index = ids.iter().position(|own| own.is_some() && *own == id.sprite());
                    let expected = index.map_or([-1; 2], |index| [index as i32, things[index].label]);
                    assert_eq!([views.things[pixel], views.labels[pixel]], expected);
                }
            }
        }
    }
}

#[test]
fn every_backend_draws_things_and_boxes_alike() {
    let worlds = [maze(9, 30, 1), scenes::random_world(5, &scenes::FEATURES).unwrap()];
    let mut engines = fast_engines();
    let random = &mut Rng::with_seed(2);
    for round in 0..6 {
        let world = &worlds[round % 2];
        let mut state = any_things(world, random, 5 * 40, round > 3);
        state.iter_mut().for_each(|thing| thing.boxed = round > 0 && random.bool());
        let things = Things::new(&mut state, 40).unwrap();
        let expected = look(&mut reference(), &[world], &things, &[0, 1, 2], &[Eye::default()]);
        assert!(expected.things.iter().any(|&thing| thing >= 0));
        for engine in &mut engines {
            assert!(
                look(engine, &[world], &things, &[0, 1, 2], &[Eye::default()]) == expected,
                "{engine}, round {round}"
            );
        }
    }
}

#[test]
fn a_box_has_the_depth_of_a_solid_box_from_every_side() {
    let mut world = room(9);
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling_height = 3.0).unwrap();
    let random = &mut Rng::with_seed(3);
    let mut solid = world.clone();
    let mut tile = world.tile(TileId::EMPTY).unwrap().clone();
    tile.boxes.push(Cuboid { from: [0.125, 0.125, 0.5].into(), to: [0.875, 0.875, 1.0].into(), texture: None });
    let tile = solid.add_tile(tile).unwrap();
    solid.set_cell([4, 4], tile).unwrap();
    let mut seen = 0;
    for _ in 0..40 {
        let yaw = between(random, 0.0, 360.0);
        let from = DVec2::splat(4.5) - Pose::new(0.0, 0.0, yaw).direction() * between(random, 1.0, 3.0);
        let mut state = [thing(from.x, from.y, yaw), thing(4.5, 4.5, f64::from(random.u8(..4)) * 90.0)];
        (state[1].boxed, state[1].feet, state[1].size) = (true, 0.5, DVec2::new(0.75, 0.5));
        let eye = Eye { height: Some(between(random, 0.1, 1.6)), ..Eye::default() };
        let views = look(&mut reference(), &[&world], &alone(&mut state), &[0], &[eye]);
        let mut camera = camera(from.x, from.y, yaw);
        (camera.fov, camera.eye) = (90.0, eye.height);
        let frame = draw(&mut reference(), &solid, &camera, SIZE);
        let wrong = views.depth.iter().zip(frame.depth()).filter(|(own, solid)| (*own - *solid).abs() > 0.01).count();
        assert!(wrong <= 2, "{wrong} pixels from {from} and {eye:?}");
        seen += views.things.iter().filter(|&&thing| thing == 1).count();
    }
    assert!(seen > 1000);
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let world = room(9);
    let attempt = |change: fn(&mut Thing), fov: f64| {
        let mut state = [thing(4.5, 4.5, 0.0); 6];
        change(&mut state[5]);
        let eyes = [Eye::default(), Eye { fov, ..Eye::default() }];
        let target = Target::new(1, 1).unwrap();
        Things::new(&mut state, 3).unwrap().look(&mut reference(), &[&world], &[1], &eyes, target, Tags::default())
    };
    assert_refused(
        attempt(|thing| thing.texture = TextureId::from_index(99), 90.0),
        "environment 1, thing 2: texture 99",
    );
    assert_refused(attempt(|thing| thing.position.x = -1.0, 90.0), "environment 1, thing 2: its cell -1,4 is outside");
    assert_refused(attempt(|thing| thing.lamp = 99.0, 90.0), "environment 1, thing 2: lamp");
    assert_refused(attempt(|_| {}, 200.0), "environment 1, thing 1: the field of view");
    assert!(attempt(|thing| (thing.visible, thing.position.x) = (false, -1.0), 90.0).is_ok());
}
