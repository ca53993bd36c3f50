use super::*;

fn town(grid: &str, more: &str) -> World {
    let legend = r##"
        "." = { floor = "#00ff00", ceiling = "sky", walls = "#808080" }
        "w" = { shape = "block", walls = "#ff0000", ceiling_height = 0.75 }
        "T" = { shape = "block", walls = "#0000ff", ceiling_height = 6 }
        "h" = { ceiling = "#ffff00" }
    "##;
    let version = if more.is_empty() { 1 } else { 2 };
    formats::parse_level(&format!("version = {version}\ngrid = '''\n{grid}\n'''\n[legend]{legend}{more}")).unwrap()
}

/// The colours down the middle of a view to the east, each run once.
fn runs(world: &World, x: f64, eye: f64) -> Vec<[u8; 3]> {
    let mut camera = unshaded(x, 0.5, 0.0);
    camera.eye = Some(eye);
    let frame = draw(&mut reference(), world, &camera, [101, 301]);
    let mut colours = Vec::from_iter((0..301).map(|y| *at(&frame, 50, y).0.first_chunk().unwrap()));
    colours.dedup();
    colours
}

const SKY: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const WHITE: [u8; 3] = [255; 3];

#[test]
fn a_tower_shows_behind_a_low_wall_and_over_a_hut() {
    assert_eq!(runs(&town("..w...T", ""), 0.5, 0.5), [SKY, BLUE, RED, GREEN]);
    assert_eq!(runs(&town("..hw..T", ""), 0.5, 0.5), [SKY, BLUE, YELLOW, RED, GREEN]);
}

#[test]
fn from_above_a_hut_has_a_roof_and_a_wall_a_top() {
    assert_eq!(runs(&town("..h..w..", ""), 0.5, 3.0), [SKY, GREEN, RED, GREEN, YELLOW, GREEN]);
    let slated = town("..R....", r##""R" = { like = "w", roof = "#ffffff" }"##);
    assert_eq!(runs(&slated, 0.5, 3.0), [SKY, GREEN, WHITE, RED, GREEN]);
}

#[test]
fn a_room_that_is_higher_than_its_walls_looks_like_them() {
    let hall = town("...wHw", r#""H" = { like = "h", ceiling_height = 2 }"#);
    assert_eq!(runs(&hall, 0.5, 0.5), [SKY, RED, GREEN]);
}

#[test]
fn what_is_put_on_a_wall_with_a_roof_stands_on_top() {
    let more = "R = { like = 'w', roof = '#ffffff' }\n[[sprites]]\ntexture = '#ffff00'\nat = [1.5, 0.5]";
    let world = town("wR", more);
    assert_eq!([world.sprites().next().unwrap().1.bottom, Body::new(&world, [1.5, 0.5]).feet], [0.75; 2]);
    assert_eq!(world.floor_height([0.5, 0.5]), 0.0);
}

#[test]
fn a_wall_shows_its_storeys_from_the_ground_up() {
    let storeys =
        r##""S" = { like = "T", storeys = [{ from = 1, walls = "#ff0000" }, { from = 5.5, walls = "#ffffff" }] }"##;
    assert_eq!(runs(&town(".....S", storeys), 0.5, 0.5), [SKY, WHITE, RED, BLUE, GREEN]);
}

#[test]
fn a_courtyards_walls_rise_to_its_own_height_with_no_notch_over_a_door() {
    let mut world = level(",,#\n,,D\n,,#", "");
    world.edit_tile(world.cell([0, 0]), |tile| tile.ceiling_height = 2.0).unwrap();
    let frame = draw(&mut reference(), &world, &unshaded(0.1, 1.5, 0.0), [61, 121]);
    let skyline = |x: u32| (0..121).filter(|&y| at(&frame, x, y).1.is_infinite()).count();
    assert!(skyline(30) > 0 && (10..51).all(|x| skyline(x) == skyline(30)));
}

#[test]
fn a_wall_that_rises_to_its_courtyard_is_seen_from_behind_where_it_stops_sight() {
    let mut world = level(",##,", "");
    world.edit_tile(world.cell([0, 0]), |tile| tile.ceiling_height = 2.0).unwrap();
    let mut camera = unshaded(1.5, 0.5, 0.0);
    camera.eye = Some(1.5);
    let from = camera.pose.position.extend(1.5);
    let contact = world.trace(from, from.with_x(9.0), 0.0, Stops::Sight, |_, _| false).unwrap().unwrap();
    let depth = at(&draw(&mut reference(), &world, &camera, [9, 9]), 4, 4).1;
    assert!((contact.distance - 1.5).abs() < 1e-3 && (depth - 1.5).abs() < 1e-3, "{contact:?} {depth}");
}

#[test]
fn a_lamp_in_a_room_does_not_light_its_roof() {
    let mut world = level(",.,", "lights = [{ at = [1.5, 0.5], radius = 3 }]\natmosphere.ambient = '#000000'");
    let red_at = |world: &World, height: f64| world.light_at([1.5, 0.5, height]).unwrap()[0];
    world.edit_tile(TileId::EMPTY, |tile| tile.roof_height = Some(2.0)).unwrap();
    assert!(red_at(&world, 0.5) > 0.85 && red_at(&world, 2.0) == 0.0);
}

#[test]
fn fog_can_take_the_colour_of_the_skys_lower_edge() {
    let mut world = town("...", "");
    let sky =
        Texture::from_rgba(2, 2, [[9, 9, 9, 255], [9, 9, 9, 255], [100, 50, 20, 255], [120, 50, 40, 255]].concat());
    let sky = world.add_texture(sky.unwrap()).unwrap();
    world.edit_atmosphere(|air| (air.sky, air.sky_fog, air.fog_distance) = (Some(sky), true, 0.125)).unwrap();
    let horizon = |world: &World| at(&draw(&mut reference(), world, &camera(0.5, 0.5, 0.0), [400, 400]), 0, 200).0;
    assert_eq!(horizon(&world), [110, 50, 30, 255]);
    world.replace_texture(sky, Texture::colour([1, 2, 3, 255])).unwrap();
    assert_eq!(horizon(&world), [1, 2, 3, 255]);
}

#[test]
fn bodies_stand_only_on_tops_that_have_a_roof() {
    let steps = r##"
        "1" = { floor_height = 0.25 }
        "2" = { floor_height = 0.5 }
        "R" = { like = "w", roof = "#ffffff" }
        "H" = { like = "h", roof = "#ffffff" }"##;
    let walk = |grid: &str| {
        let world = town(grid, steps);
        let mut body = Body::new(&world, [0.5, 0.5]);
        body.slide(&world, [4.0, 0.0]).unwrap();
        (body.position.x.floor(), body.feet)
    };
    assert_eq!([walk(".12RH"), walk(".12wH"), walk("..HHH")], [(4.0, 1.0), (2.0, 0.5), (4.0, 0.0)]);
}

#[test]
fn a_ray_that_parts_too_often_fails_alike_everywhere_and_says_so() {
    let mut engines = fast_engines();
    // The ray goes over each arch before it goes under, and each is higher than the last.
    for (arches, overflows) in [(6, false), (40, true)] {
        let mut world = town(&".".repeat(200), "");
        for arch in 0..arches {
            let mut tile = Tile::open(TextureId::GREY, Some(TextureId::GREY));
            tile.ceiling_height = 1.0 + f64::from(arch) * 0.5;
            let tile = world.add_tile(tile).unwrap();
            world.set_cell([20 + 2 * arch, 0], tile).unwrap();
        }
        let mut camera = unshaded(0.5, 0.5, 0.0);
        camera.fov = 1.0;
        let render = |engine: &mut Engine| {
            let mut frame = Frame::new(33, 2000).unwrap().with_ids().with_depth();
            (engine.render(&world, &camera, &mut frame).unwrap().overflowed, frame)
        };
        let expected = render(&mut reference());
        assert!(expected.0 == overflows && expected.1.colour().iter().all(|pixel| pixel[3] == 255), "{arches}");
        engines.iter_mut().for_each(|engine| assert!(render(engine) == expected, "{engine}"));
    }
}
