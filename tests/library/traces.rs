use gridcast::glam::DVec3;

use super::*;
use crate::oracle::{Line, Style, camera_in, furnished_world};
use crate::scenes::between;

fn trace(world: &World, from: DVec3, to: DVec3, radius: f64, stops: Stops) -> Option<Contact> {
    world.trace(from, to, radius, stops, |_, _| false).unwrap()
}

fn random_way(random: &mut Rng) -> DVec3 {
    DVec3::from_array([1.0, 1.0, 0.4].map(|most| between(random, -most, most))).normalize()
}

/// A free point and a way from it, many times in each of many worlds.
fn each_line(mut visit: impl FnMut(&World, DVec3, DVec3, &mut Rng)) {
    let random = &mut Rng::with_seed(1);
    let styles = [Style::Rich, Style::Outdoors { has_facades: false }].repeat(15);
    for style in styles.into_iter().chain([Style::Outdoors { has_facades: true }; 10]) {
        let world = furnished_world(random, style);
        for _ in 0..100 {
            let camera = camera_in(&world, random);
            visit(&world, camera.pose.position.extend(camera.eye.unwrap()), random_way(random), random);
        }
    }
}

#[test]
fn a_line_meets_what_brute_force_does_and_sight_is_mutual() {
    let mut seen = 0;
    each_line(|world, from, along, random| {
        let length = between(random, 0.1, 6.0);
        let to = from + along * length;
        let found = Line { world, from, along }.meet_cells();
        let expected = found.iter().find(|met| !met.is_layer).filter(|met| met.depth < length);
        let contact = trace(world, from, to, 0.0, Stops::Sight);
        let agrees = contact.zip(expected).map_or(contact.is_none() && expected.is_none(), |(contact, met)| {
            contact.point.distance(from + along * met.depth) < 0.01 && contact.normal.distance(met.normal) < 1e-3
        });
        assert!(agrees, "from {from} to {to}: {contact:?}, but {expected:?}");
        assert_eq!([world.sees(from, to), world.sees(to, from)], [Ok(expected.is_none()), Ok(expected.is_none())]);
        seen += u32::from(expected.is_none());
    });
    assert!((500..2500).contains(&seen), "{seen}");
}

#[test]
fn a_sphere_stops_just_where_it_first_touches() {
    let mut touched = 0;
    each_line(|world, from, along, random| {
        let radius = between(random, 0.01, 0.3);
        let is_free = |centre: DVec3, random: &mut Rng| {
            (0..20).all(|_| {
                trace(world, centre, centre + random_way(random) * radius * 0.99, 0.0, Stops::Movement).is_none()
            })
        };
        let starts_in_touch = DVec3::AXES.iter().flat_map(|&axis| [axis, -axis]).any(|way| {
            trace(world, from, from + way, radius, Stops::Movement).is_some_and(|contact| contact.distance == 0.0)
        });
        if starts_in_touch {
            return;
        }
        let Some(contact) = trace(world, from, from + along * 5.0, radius, Stops::Movement) else {
            return assert!(is_free(from + along * 5.0, random));
        };
        let centre = from + along * contact.distance;
        assert!((centre.distance(contact.point) - radius).abs() < 1e-5);
        assert!(is_free(centre, random), "from {from} along {along}, radius {radius}: {contact:?}");
        let further = trace(world, centre, centre + along, radius * 1.001, Stops::Movement);
        assert!(further.unwrap().distance < 1e-3);
        touched += 1;
    });
    assert!(touched > 1000, "{touched}");
}

#[test]
fn a_raised_floor_hides_only_what_is_below_its_edge() {
    let world = level("..L..", "");
    assert!(!world.sees([0.5, 0.5, 0.4], [4.5, 0.5, 0.4]).unwrap());
    assert!(world.sees([0.5, 0.5, 0.5], [4.5, 0.5, 0.5]).unwrap());
    assert!(world.sees([0.5, 0.5, 0.0], [1.5, 0.5, 0.0]).unwrap());
    assert_refused(world.sees([0.5, 0.5, f64::NAN], [1.5, 0.5, 0.0]), "height is NaN");
}

#[test]
fn the_filter_chooses_the_sprites_that_stop_a_shot() {
    let sprites = r##"sprites = [
        { name = "explosion", texture = "#ff0000", at = [2.5, 0.5] },
        { name = "hole", texture = "#000000", at = [3.5, 0.5], placement = "wall" },
        { name = "guard", texture = "#00ff00", at = [4.5, 0.75], solid_radius = 0.2 },
    ]"##;
    let world = level("......#", sprites);
    let shoot = |radius: f64, spared: &str| {
        let shot =
            world.trace([0.5, 0.5, 0.5], [9.0, 0.5, 0.5], radius, Stops::Sight, |_, sprite| sprite.name != spared);
        match shot.unwrap().unwrap().surface {
            Surface::Sprite(id) => world.sprite(id).unwrap().name.as_str(),
            other => {
                if other == Surface::Wall(Face::West) {
                    "wall"
                } else {
                    "other"
                }
            }
        }
    };
    assert_eq!([shoot(0.0, ""), shoot(0.0, "explosion"), shoot(0.1, "explosion")], ["explosion", "wall", "guard"]);
}

#[test]
fn a_point_is_projected_onto_the_pixel_that_shows_it() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..20 {
        let world = furnished_world(random, Style::Outdoors { has_facades: true });
        let camera = camera_in(&world, random);
        for pixel in (0..30).map(|_| UVec2::new(random.u32(0..320), random.u32(0..200))) {
            let Some(pick) = world.pick(&camera, [320, 200], pixel).unwrap() else { continue };
            let place = world.project(&camera, [320, 200], pick.point).unwrap().unwrap();
            assert!(place.distance((pixel.as_dvec2() + 0.5).extend(pick.depth)) < 0.2, "{place} for {pixel}");
        }
        let behind = (camera.pose.position - camera.pose.direction()).extend(0.5);
        assert_eq!(world.project(&camera, [320, 200], behind), Ok(None));
    }
}

#[test]
fn a_wall_that_moves_into_a_tall_room_is_tall_only_there() {
    let level = r##"
        version = 1
        grid = "..#r."
        legend."." = { ceiling = "sky" }
        legend.r = { ceiling = "#808080", ceiling_height = 3 }
        legend."#" = { shape = "block", push_distance = 1 }
        pushwalls = [{ at = [2, 0], face = "west", offset = 0.5 }]"##;
    let world = formats::parse_level(level).unwrap();
    for (height, x) in [(0.5, 2.5), (2.0, 3.0)] {
        let from = DVec3::new(0.5, 0.5, height);
        let met = trace(&world, from, from.with_x(9.0), 0.0, Stops::Sight).unwrap().point;
        assert!((met.x - x).abs() < 1e-3, "{met}");
    }
    assert_eq!(world.sees([3.0, -1.0, 0.5], [3.0, 2.0, 0.5]), Ok(false));
}
