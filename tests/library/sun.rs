//! Light in three dimensions.

use gridcast::glam::{DVec2, DVec3};

use super::*;
use crate::scenes::Feature::*;
use crate::scenes::{awkward_camera, between, open_pose, random_world};

const NOON: &str = "sun = { yaw = 0, pitch = 90 }";

/// In the dark, but for what `air` and `rest` add. Its `,` is open to the sky.
fn night(grid: &str, air: &str, rest: &str) -> World {
    level(grid, &format!("{rest}\n[atmosphere]\nambient = '#000000'\n{air}"))
}

fn red(world: &World, point: [f64; 3]) -> f64 {
    world.light_at(point).unwrap()[0]
}

fn toward(sun: Sun) -> DVec3 {
    let pitch = sun.pitch.to_radians();
    (Pose::new(0.0, 0.0, sun.yaw).direction() * pitch.cos()).extend(pitch.sin())
}

#[test]
fn a_shadows_edge_is_within_a_quarter_of_a_cell_of_where_traces_put_it() {
    let random = &mut Rng::with_seed(1);
    let mut counts = [0; 2];
    for seed in 0..24 {
        let mut world = random_world(seed, &[Doors, Heights, Sky, Roofs, Slopes, Boxes, Floors]).unwrap();
        let sun = Sun::new(between(random, 0.0, 360.0), between(random, 3.0, 80.0));
        let mut lamp = Light::new(open_pose(&world, random).position, 32.0);
        let height = *lamp.height.insert(between(random, 0.2, 4.0));
        let place = lamp.position.extend(height);
        world.edit_atmosphere(|air| (air.ambient, air.sun) = ([0; 3], (seed % 2 == 0).then_some(sun))).unwrap();
        (seed % 2 == 1).then(|| world.add_light(lamp).unwrap());
        for _ in 0..150 {
            let mut camera = Camera::new(open_pose(&world, random));
            camera.eye = Some(between(random, 0.2, 5.0));
            let pick = world.pick(&camera, [9, 9], [4, random.u32(0..9)]).unwrap();
            let Some(pick) = pick.filter(|pick| pick.normal != DVec3::ZERO && pick.point.distance(place) < 20.0) else {
                continue;
            };
            // The eye may have been inside a slab.
            let before = pick.point + pick.normal * 0.01;
            if world.trace(before, before + pick.normal * 0.001, 0.0, Stops::Sight, |_, _| false).unwrap().is_some() {
                continue;
            }
            let (across, down) = pick.normal.any_orthonormal_pair();
            let way = if seed % 2 == 0 { toward(sun) } else { (place - pick.point).normalize() };
            let is_lit = |offset: DVec2| {
                let from = before + across * offset.x + down * offset.y;
                let to = if seed % 2 == 0 { from + way * 128.0 } else { place };
                world.trace(from, to, 0.0, Stops::Sight, |_, _| false).unwrap().is_none()
            };
            let offsets = (0..441).map(|index| DVec2::new(f64::from(index % 21), f64::from(index / 21)) / 40.0 - 0.25);
            let lit = offsets.filter(|&offset| is_lit(offset)).count();
            // On a slope or a wedge, a quarter of a cell is counted along the map's axes.
            let is_square = pick.normal.abs().max_element() == 1.0;
            let light = red(&world, (pick.point + pick.normal / 2048.0).into());
            if is_square && (lit == 0 || way.dot(pick.normal) < -0.1) {
                assert_eq!(light, 0.0, "seed {seed}: {pick:?}");
                counts[0] += 1;
            } else if lit == 441 && way.dot(pick.normal) > 0.1 {
                assert!(light > 0.05, "seed {seed}: {pick:?}");
                counts[1] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn frames_show_what_light_at_gives_on_every_kind_of_surface() {
    let random = &mut Rng::with_seed(2);
    let mut lit = 0;
    for seed in 0..12 {
        let mut world =
            random_world(seed, &[Doors, Heights, Sky, Roofs, Slopes, Boxes, Floors, Lights, Daylight]).unwrap();
        for id in Vec::from_iter(world.textures().map(|(id, _)| id)) {
            world.replace_texture(id, Texture::colour([128, 128, 128, 255])).unwrap();
        }
        for id in Vec::from_iter(world.tiles().map(|(id, _)| id)) {
            world.edit_tile(id, |tile| tile.emissive = false).unwrap();
        }
        let mut camera = Camera::new(open_pose(&world, random));
        (camera.eye, camera.depth_shading) = (Some(between(random, 0.3, 4.0)), false);
        let frame = draw(&mut Engine::cpu(1).unwrap(), &world, &camera, [24, 24]);
        for (x, y) in (0..24 * 24).map(|index| (index % 24, index / 24)) {
            let Some(pick) = world.pick(&camera, [24, 24], [x, y]).unwrap().filter(|pick| pick.normal != DVec3::ZERO)
            else {
                continue;
            };
            let shade = if pick.normal.y.abs() == 1.0 { 200.0 / 256.0 } else { 1.0 };
            let expected = red(&world, (pick.point + pick.normal / 2048.0).into()) * 128.0 * shade;
            let shown = f64::from(at(&frame, x, y).0[0]);
            assert!((shown - expected).abs() <= 3.0, "seed {seed}: {shown}, not {expected}, at {pick:?}");
            lit += u32::from(shown > 50.0);
        }
    }
    assert!(lit > 500, "{lit}");
}

#[test]
fn what_gets_no_added_light_has_its_ambient_bytes() {
    let random = &mut Rng::with_seed(3);
    for seed in 0..8 {
        let mut world = random_world(seed, &[Doors, Glass, Heights, Sprites, Shapes, Surfaces]).unwrap();
        world.edit_atmosphere(|air| air.ambient = [90, 131, 255]).unwrap();
        let camera = awkward_camera(&world, random);
        let plain = draw(&mut reference(), &world, &camera, [40, 30]);
        world.edit_atmosphere(|air| (air.sun, air.sky_light) = (Some(Sun::new(10.0, 40.0)), [255; 3])).unwrap();
        assert!(draw(&mut Engine::cpu(1).unwrap(), &world, &camera, [40, 30]) == plain, "seed {seed}");
    }
}

#[test]
fn the_sun_follows_the_cosine_and_a_low_one_makes_no_stripes() {
    let field = ",,,,,,\n".repeat(6);
    let light = |pitch: f64| night(&field, &format!("sun = {{ yaw = 20, pitch = {pitch}, intensity = 0.4 }}"), "");
    assert!((red(&light(30.0), [3.0, 3.0, 0.0]) / red(&light(90.0), [3.0, 3.0, 0.0]) - 0.5).abs() < 0.03);
    assert_eq!([0.0, -20.0].map(|pitch| red(&light(pitch), [3.0, 3.0, 0.0])), [0.0; 2]);
    let mut world = light(3.0);
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None).unwrap();
    world.edit_atmosphere(|air| air.sun.as_mut().unwrap().intensity = 8.0).unwrap();
    let lights = Vec::from_iter((0..200).map(|step| red(&world, [f64::from(step) / 37.0, 2.3, 0.0])));
    assert!(lights[0] > 0.3 && lights.iter().all(|&light| light == lights[0]));
}

#[test]
fn a_kerbs_shadow_ends_and_a_roof_is_lit() {
    let mut world = night(",,,,,,\n,,,,.,\n,,,,,,", "sun = { yaw = 0, pitch = 45 }", "");
    let kerb = world.add_tile(Tile::open(TextureId::GREY, None)).unwrap();
    world.edit_tile(kerb, |tile| tile.floor_height = 0.5).unwrap();
    world.set_cell([2, 1], kerb).unwrap();
    let lit =
        [[1.8, 1.5, 0.0], [1.2, 1.5, 0.0], [2.3, 1.5, 0.5], [3.5, 1.5, 0.0]].map(|point| red(&world, point) > 0.4);
    assert_eq!(lit, [false, true, true, false]);
    assert!(red(&night(",.,", NOON, ""), [1.5, 0.5, 1.0]) > 0.8);
}

#[test]
fn a_lamp_lights_its_own_floor_and_nothing_beyond_a_slab() {
    let floors = "[[floors]]\nheight = 1.2\ngrid = '....'";
    for (height, is_upstairs) in [("", false), (", height = 1.7", true)] {
        let text = format!(
            "version = 3\ngrid = '....'\nlights = [{{ at = [2, 0.5], radius = 4{height} }}]\natmosphere.ambient = '#000000'\n{floors}"
        );
        let world = formats::Options::default().load_from("up.toml", |_| Ok(text.clone().into())).unwrap().world;
        let lit = [0.0, 0.999, 1.2, 2.199].map(|height| red(&world, [2.5, 0.5, height]) > 0.0);
        assert_eq!(lit, [!is_upstairs, !is_upstairs, is_upstairs, is_upstairs]);
    }
    let cone = night("....", "", "lights = [{ at = [2, 0.5], radius = 4, spread = 60, pitch = 90 }]");
    assert!(red(&cone, [2.0, 0.5, 1.0]) > 0.7 && red(&cone, [2.0, 0.5, 0.0]) == 0.0);
}

#[test]
fn the_sky_is_dimmer_indoors_and_corners_lose_their_ambient() {
    let world = night(",,,,,,,,\n,,,#...#\n,,,....#\n,,,#...#\n,,,#####", "sky_light = '#c0c0c0'", "");
    let [street, porch, inside] = [0.5, 3.5, 6.5].map(|x| red(&world, [x, 2.5, 0.0]));
    assert!(street > 0.4 && porch < street * 0.7 && inside < porch * 0.5, "{street} {porch} {inside}");
    let mut world = room(7);
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling_height = 3.0).unwrap();
    world.edit_atmosphere(|air| air.occlusion = 0.5).unwrap();
    let [corner, near, open] = [1.01, 1.3, 3.5].map(|x| red(&world, [x, 3.5, 0.0]));
    assert!((corner - 0.5).abs() < 0.05 && corner < near && near < open && open == 1.0, "{corner} {near} {open}");
}

#[test]
fn glass_tints_the_sun_and_lamps_and_a_grate_throws_its_pattern() {
    let mut world = night("..G...", "", "lights = [{ at = [1.5, 0.5], radius = 9 }]");
    let [red_part, _, blue] = world.light_at([3.5, 0.5, 0.0]).unwrap();
    assert!(blue > 0.7 && red_part < blue * 0.5, "{red_part} {blue}");
    let bars = Texture::from_rgba(1, 2, vec![0, 0, 0, 255, 0, 0, 0, 0]).unwrap();
    world.replace_texture(world.tile_at([2, 0]).walls[0], bars).unwrap();
    assert!(red(&world, [4.0, 0.5, 0.0]) > 0.5 && red(&world, [4.0, 0.5, 1.0]) == 0.0);
}

#[test]
fn a_sprite_casts_its_outline_only_if_it_asks_and_never_on_itself() {
    let mut world = night(&",,,,,,\n".repeat(5), "sun = { yaw = 0, pitch = 45 }", "");
    let half = world.add_texture(Texture::from_rgba(2, 1, vec![9, 9, 9, 255, 9, 9, 9, 0]).unwrap()).unwrap();
    let mut tree = Sprite::new(half, [4.0, 2.5]);
    tree.size = DVec2::splat(2.0);
    let tree = world.add_sprite(tree).unwrap();
    let places = [[3.0, 3.0, 0.0], [3.0, 2.0, 0.0], [1.5, 3.0, 0.0], [4.5, 3.0, 0.0], [3.9, 3.0, 1.0]];
    assert!(places.iter().all(|&point| red(&world, point) > 0.5));
    world.edit_sprite(tree, |sprite| sprite.shadow = true).unwrap();
    assert_eq!(places.map(|point| red(&world, point) > 0.5), [false, true, true, true, true]);
}

#[test]
fn overlapping_lamps_keep_their_colour() {
    let torches = "{ at = [1.5, 0.5], radius = 9, colour = '#ff9040', intensity = 2 },".repeat(6);
    let [red_part, green, blue] = night("...", "", &format!("lights = [{torches}]")).light_at([1.5, 0.5, 0.0]).unwrap();
    assert!(
        red_part > 1.5
            && red_part < 1.75
            && (green / red_part - 0.565).abs() < 0.03
            && (blue / red_part - 0.25).abs() < 0.03
    );
}

#[test]
fn every_backend_keeps_up_with_small_edits_in_one_view() {
    let random = &mut Rng::with_seed(4);
    let mut engines = [Engine::cpu(2).unwrap(), devices().remove(0).into()];
    let mut world = random_world(8, &[Doors, Glass, Sky, Roofs, Sprites, Lights, Lifts, Daylight]).unwrap();
    world.edit_atmosphere(|air| (air.sky_light, air.occlusion) = ([90; 3], 0.5)).unwrap();
    let mut camera = Camera::new(open_pose(&world, random));
    (camera.eye, camera.pitch) = (Some(4.0), -45.0);
    camera.pose.yaw = (world.size().as_dvec2() / 2.0 - camera.pose.position).to_angle().to_degrees();
    for round in 0..40 {
        let expected = draw(&mut Engine::cpu(1).unwrap(), &world, &camera, [32, 24]);
        engines
            .iter_mut()
            .for_each(|engine| assert!(draw(engine, &world, &camera, [32, 24]) == expected, "{engine}, round {round}"));
        let place = world
            .pick(&camera, [9, 9], [random.u32(0..9), random.u32(0..9)])
            .unwrap()
            .map_or(DVec2::ZERO, |pick| pick.point.truncate());
        let place = place.clamp(DVec2::ZERO, world.size().as_dvec2() - 0.1);
        let lamp = world.lights().nth(random.usize(0..6)).unwrap().0;
        let caster = world.sprites().filter(|(_, sprite)| sprite.shadow).nth(random.usize(0..6)).unwrap().0;
        match round % 8 {
            0 | 4 => world.set_cell(place.as_ivec2(), TileId::from_index(random.u16(0..14))).unwrap(),
            1 => world.edit_light(lamp, |light| light.position = place).unwrap(),
            2 => world.edit_sprite(caster, |sprite| sprite.position = place).unwrap(),
            3 => world.advance(0.1).unwrap(),
            5 => world.edit_atmosphere(|air| air.ambient[0] ^= 32).unwrap(),
            6 => world.edit_atmosphere(|air| air.sky_light[1] ^= 64).unwrap(),
            _ => drop(world.remove_sprite(caster)),
        }
    }
}

#[test]
fn the_skys_texels_are_square_however_far_up_one_looks() {
    let mut world = night(",", "", "");
    let rows = (0..64).flat_map(|row: u8| [[row % 2 * 255, 0, 0, 255]; 256]).flatten().collect();
    let sky = world.add_texture(Texture::from_rgba(256, 64, rows).unwrap()).unwrap();
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None).unwrap();
    world.edit_atmosphere(|air| air.sky = Some(sky)).unwrap();
    for pitch in [46.0, 60.0, 80.0] {
        let mut camera = unshaded(0.5, 0.5, 0.0);
        camera.pitch = pitch;
        let frame = draw(&mut reference(), &world, &camera, [400, 400]);
        let stripes = Vec::from_iter((0..400).map(|y| at(&frame, 200, y).0[0])).chunk_by(|a, b| a == b).count();
        // Two focal lengths hold 256 / π texels, less one wherever the picture is mirrored.
        assert!((76..=83).contains(&stripes), "{stripes} at {pitch}");
    }
}
