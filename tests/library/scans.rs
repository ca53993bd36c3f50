use std::f64::consts::{FRAC_PI_2, PI, TAU};

use gridcast::app::scenes::{awkward_pose, between};
use gridcast::glam::DVec2;

use super::*;

fn cluttered(random: &mut Rng) -> World {
    formats::from_walls(random.u32(1..40), random.u32(1..40), |_| random.u32(0..12) == 0).unwrap()
}

fn ranges(engine: &mut Engine, scans: &Scans<'_>, count: usize) -> Vec<f32> {
    let mut ranges = vec![-1.0; count];
    engine.scans(scans, &mut ranges).unwrap();
    ranges
}

fn bits(ranges: Vec<f32>) -> Vec<u32> {
    ranges.into_iter().map(f32::to_bits).collect()
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f64]) {
    let is_near = |(&a, &b): (&f32, &f64)| f64::from(a) == b || (f64::from(a) - b).abs() < 1e-4;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?} for {expected:?}");
}

fn random_rows<const PARTS: usize>(random: &mut Rng, count: usize, most: [f64; PARTS]) -> Vec<[f64; PARTS]> {
    (0..count).map(|_| most.map(|most| between(random, 0.0, most))).collect()
}

#[test]
fn beams_come_back_in_the_order_given_and_a_circle_repeats_none() {
    let world = room(9);
    let scan = |lidar: Lidar| {
        let mut ranges = vec![0.0; lidar.beams()];
        Engine::cpu(1).unwrap().scan(world.grid(), &lidar, &[Pose::new(2.0, 3.0, 0.0)], &mut ranges).unwrap();
        ranges
    };
    assert_eq!(scan(Lidar::circle(4, 9.0).unwrap()), [6.0, 5.0, 1.0, 2.0]);
    assert_eq!(scan(Lidar::from_degrees(&[180.0, 0.0, -90.0, 450.0, 0.0], 9.0).unwrap()), [1.0, 6.0, 2.0, 5.0, 6.0]);
    assert_eq!(scan(Lidar::circle(4, 9.0).unwrap().with_mount([1.0, 0.5, 90.0]).unwrap()), [4.5, 2.0, 2.5, 5.0]);
    assert_refused(Lidar::from_degrees(&[0.0, f64::NAN], 9.0), "beam 1");
    assert_refused(Lidar::from_degrees(&[], 9.0), "number of beams");
}

#[test]
fn metres_run_anticlockwise_and_convert_both_ways() {
    let mut world = room(9);
    let frame = MetricFrame::new(0.5, [10.0, 20.0, FRAC_PI_2]).unwrap();
    let lidar = Lidar::from_radians(&[0.0, FRAC_PI_2, PI], 2.6).unwrap().with_mount([0.0, 0.25, 0.0]).unwrap();
    let pose = frame.metres(Pose::new(2.0, 3.0, 0.0), 9);
    assert_near(&pose.map(|part| part as f32), &[7.0, 21.0, FRAC_PI_2]);
    assert_refused(reference().scans(&Scans::new(&[&world], &lidar, &[pose]), &mut [0.0; 3]), "resolution");
    world.set_metric_frame(Some(frame));
    assert_near(&ranges(&mut reference(), &Scans::new(&[&world], &lidar, &[pose]), 3), &[f64::INFINITY, 0.75, 0.5]);
    let disc = [[pose[0] - 0.25, pose[1] + 1.5, 0.5]];
    assert_near(
        &ranges(&mut reference(), &Scans::new(&[&world], &lidar, &[pose]).with_discs(&disc, 1), 3),
        &[1.0, 0.75, 0.5],
    );
    assert_refused(reference().scan(world.grid(), &lidar, &[Pose::default()], &mut [0.0; 3]), "metres");

    let random = &mut Rng::with_seed(1);
    for [x, y, yaw] in random_rows(random, 200, [50.0, 50.0, 3.0]) {
        let frame = MetricFrame::new(between(random, 0.01, 2.0), random_rows(random, 1, [9.0; 3])[0]).unwrap();
        assert_near(&frame.metres(frame.pose([x, y, yaw], 30), 30).map(|part| part as f32), &[x, y, yaw]);
    }
}

/// By stepping along the beam by the distance to the nearest obstacle.
fn march(from: DVec2, way: DVec2, discs: &[[f64; 3]], boxes: &[[f64; 5]]) -> Option<f64> {
    let gap = |point: DVec2| {
        let to_discs = discs.iter().map(|&[x, y, radius]| point.distance([x, y].into()) - radius);
        let to_boxes = boxes.iter().map(|&[x, y, yaw, length, width]| {
            let local = DVec2::from_angle(-yaw.to_radians()).rotate(point - DVec2::new(x, y));
            (local.abs() - DVec2::new(length, width) / 2.0).max(DVec2::ZERO).length()
        });
        to_discs.chain(to_boxes).fold(f64::INFINITY, f64::min)
    };
    let mut gone = 0.0;
    for _ in 0..3000 {
        match gap(from + way * gone) {
            _ if gone > 12.0 => return Some(f64::INFINITY),
            gap if gap < 1e-8 => return Some(gone),
            gap => gone += gap,
        }
    }
    None
}

#[test]
fn obstacles_are_met_exactly_and_a_robot_does_not_see_itself() {
    let (random, world) = (&mut Rng::with_seed(2), World::new(1, 1).unwrap());
    let lidar = Lidar::circle(90, 12.0).unwrap();
    let mut hits = 0;
    for _ in 0..40 {
        let mut discs = random_rows(random, 3, [20.0, 20.0, 2.0]);
        let mut boxes = random_rows(random, 3, [20.0, 20.0, 360.0, 5.0, 2.0]);
        let pose @ [x, y, yaw] = random_rows(random, 1, [20.0, 20.0, 360.0])[0];
        let from = DVec2::new(x, y);
        let holds = |&[x, y, yaw, length, width]: &[f64; 5]| {
            let local = DVec2::from_angle(-yaw.to_radians()).rotate(from - DVec2::new(x, y));
            local.abs().cmple(DVec2::new(length, width) / 2.0).all()
        };
        discs.retain(|&[x, y, radius]| from.distance([x, y].into()) > radius);
        boxes.retain(|rectangle| !holds(rectangle));
        let others = (discs.clone(), boxes.clone());
        discs.push([(x as f32).into(), y, 0.3]);
        boxes.push([x, y, 33.0, 1.0, 0.5]);
        let (worlds, poses) = ([&world], [pose]);
        let scans = Scans::new(&worlds, &lidar, &poses).with_discs(&discs, 1).with_boxes(&boxes, 1);
        for (beam, range) in ranges(&mut Engine::cpu(1).unwrap(), &scans, 90).into_iter().enumerate() {
            let way = DVec2::from_angle((yaw + 4.0 * beam as f64).to_radians());
            if let Some(expected) = march(from, way, &others.0, &others.1) {
                assert_near(&[range], &[expected]);
                hits += usize::from(expected.is_finite());
            }
        }
    }
    assert!(hits > 400, "{hits}");
}

#[test]
fn a_sensor_that_pokes_into_another_robot_is_blind() {
    let (world, lidar) = (room(9), Lidar::circle(4, 9.0).unwrap().with_mount([1.0, 0.0, 0.0]).unwrap());
    let (worlds, poses) = ([&world], [[3.0, 3.0, 0.0]]);
    let scans = Scans::new(&worlds, &lidar, &poses);
    assert_eq!(ranges(&mut reference(), &scans.clone().with_discs(&[[4.2, 3.0, 0.5]], 1), 4), [0.0; 4]);
    assert_eq!(ranges(&mut reference(), &scans.clone().with_discs(&[[3.0, 3.0, 0.5]], 1), 4), [4.0, 5.0, 3.0, 2.0]);
    assert_eq!(ranges(&mut reference(), &scans.with_boxes(&[[6.0, 3.0, 90.0, 2.0, 1.0]], 1), 4), [1.5, 5.0, 3.0, 2.0]);
}

#[test]
fn an_obstacle_on_top_of_a_robot_blinds_it_unless_it_is_named_as_its_own() {
    let (world, lidar) = (room(9), Lidar::circle(1, 9.0).unwrap());
    let (worlds, poses) = ([&world], [[3.0, 3.0, 0.0], [3.0, 6.0, 0.0]]);
    let scan = |scans: Scans| ranges(&mut reference(), &scans, 2);
    let scans = Scans::new(&worlds, &lidar, &poses);
    let discs = scans.clone().with_discs(&[[3.1, 3.0, 0.5], [3.0, 6.0, 0.5]], 1);
    assert_eq!(scan(discs.clone()), [0.0, 5.0]);
    assert_eq!(scan(discs.clone().with_disc_owners(&[Some(0), None])), [5.0, 0.0]);
    assert_eq!(scan(discs.clone().with_disc_owners(&[Some(1), Some(1)])), [0.0, 5.0]);
    let boxes = scans.with_boxes(&[[3.2, 3.0, 0.0, 1.0, 0.5], [3.2, 6.0, 0.0, 1.0, 0.5]], 2);
    assert_eq!(scan(boxes.clone()), [0.0, 0.0]);
    assert_eq!(scan(boxes.clone().with_box_owners(&[Some(0), Some(0)])), [5.0, 5.0]);
    let refusal = |scans: Scans| reference().scans(&scans, &mut [0.0; 2]);
    assert_refused(refusal(boxes.with_box_owners(&[Some(0), Some(1)])), "is 1, but each set has only 1 poses");
    assert_refused(refusal(discs.with_disc_owners(&[None])), "1 owners for 2 discs");
}

#[test]
fn every_backend_and_every_cut_of_a_batch_gives_the_same_bytes() {
    let random = &mut Rng::with_seed(3);
    let mut engines = fast_engines();
    engines.extend(Engine::cpu_at_each_simd_level(1).unwrap());
    for beams in [1, 3, 7, 8, 15, 16, 17, 60, 333] {
        let distinct = Vec::from_iter((0..9).map(|_| cluttered(random)));
        let worlds = Vec::from_iter((0..if beams % 4 == 3 { 1 } else { 30 }).map(|_| &distinct[random.usize(0..9)]));
        let pose = |row: usize| awkward_pose(worlds[row * worlds.len() / 90], &mut Rng::with_seed(row as u64));
        let mut poses = Vec::from_iter((0..90).map(pose).map(|pose| [pose.position.x, pose.position.y, pose.yaw]));
        poses[41][1] = f64::NAN;
        let angles = random_rows(random, beams, [720.0]).concat();
        let lidar = Lidar::from_degrees(&angles, 25.0).unwrap().with_mount([0.3, -0.1, 10.0]).unwrap();
        let discs = random_rows(random, 5 * 45, [30.0, 30.0, 2.0]);
        let boxes = random_rows(random, 2 * 3, [30.0, 30.0, 360.0, 4.0, 2.0]);
        let scans = Scans::new(&worlds, &lidar, &poses).with_discs(&discs, 45).with_boxes(&boxes, 3).lenient(true);
        let scans = scans.with_noise(Noise::new(0.05, 0.1, 7)).with_miss(-2.0);
        let expected = bits(ranges(&mut reference(), &scans, 90 * beams));
        let measured = Vec::from_iter((0..beams).map(|_| between(random, 0.0, 30.0) as f32));
        let likelihoods = |engine: &mut Engine| {
            let mut results = [0.0; 90];
            engine.likelihoods(&scans, &BeamModel::new(2.0), &measured, &mut results).map(|()| results).unwrap()
        };
        let spoilt = Vec::from_iter((0..90).filter(|row| f32::from_bits(expected[row * beams]).is_nan()));
        assert_eq!((spoilt, likelihoods(&mut reference())[41]), (vec![41], f64::NEG_INFINITY));
        for engine in &mut engines {
            assert!(bits(ranges(engine, &scans, 90 * beams)) == expected, "{beams} beams on {engine}");
            assert!(bits(ranges(engine, &scans.rows(31..77), 46 * beams)) == expected[31 * beams..77 * beams]);
            assert!(likelihoods(engine) == likelihoods(&mut reference()), "{beams} beams on {engine}");
        }
        assert_refused(reference().scans(&scans.lenient(false), &mut vec![0.0; 90 * beams]), "poses, row 41: y is NaN");
    }
}

#[test]
fn noise_is_gaussian_seeded_and_independent() {
    let (world, lidar) = (room(41), Lidar::from_degrees(&[0.0; 200], 99.0).unwrap());
    let (worlds, poses) = ([&world], [[20.0, 20.0, 0.0]; 500]);
    let scan = |noise: Noise| ranges(&mut reference(), &Scans::new(&worlds, &lidar, &poses).with_noise(noise), 100_000);
    let noisy = scan(Noise::new(0.5, 0.2, 1));
    let errors =
        Vec::from_iter(noisy.iter().filter(|range| range.is_finite()).map(|&range| f64::from(range - 20.0) / 0.5));
    let mean = |term: &dyn Fn(usize) -> f64| (1..errors.len()).map(term).sum::<f64>() / errors.len() as f64;
    assert!((errors.len() as f64 / 100_000.0 - 0.8).abs() < 0.005);
    for (power, expected, tolerance) in [(1, 0.0, 0.015), (2, 1.0, 0.02), (4, 3.0, 0.15)] {
        assert!((mean(&|index| errors[index].powi(power)) - expected).abs() < tolerance, "moment {power}");
    }
    assert!(mean(&|index| errors[index] * errors[index - 1]).abs() < 0.015);
    assert!(noisy != scan(Noise::new(0.5, 0.2, 2)) && noisy[..200] != noisy[200..400]);
    let mut later = Noise::new(0.5, 0.2, 1);
    later.first_row = 499;
    assert_eq!(scan(later)[..200], noisy[499 * 200..]);
}

#[test]
fn the_likelihood_follows_its_formula() {
    let (world, lidar) = (room(9), Lidar::circle(4, 5.5).unwrap());
    let found = |model: BeamModel, measured: [f32; 4]| {
        let mut result = [0.0];
        reference().likelihoods(&Scans::new(&[&world], &lidar, &[[2.0, 3.0, 0.0]]), &model, &measured, &mut result)?;
        Ok(result[0])
    };
    // The map gives a miss, 5, 1 and 2.
    let gaussian = |error: f64| (-error * error / (2.0 * 0.25)).exp() / (0.5 * TAU.sqrt());
    let chances = [
        0.8 * gaussian(0.0) + 0.05,
        0.8 * gaussian(1.0) + 0.05 * 0.1 * (-0.4f64).exp() + 0.1 / 5.5,
        0.8 * gaussian(0.25) + 0.1 / 5.5,
    ];
    let measured = [f32::INFINITY, 4.0, 1.25, f32::NAN];
    assert!((found(BeamModel::new(0.5), measured).unwrap() - chances.map(f64::ln).iter().sum::<f64>()).abs() < 1e-12);
    let mut sharp = BeamModel::new(0.001);
    (sharp.short, sharp.miss, sharp.random) = (0.0, 0.0, 0.0);
    let expected = 3.0 * (1000.0 / TAU.sqrt()).ln() - 1.0625 / 2e-6;
    assert!((found(sharp, measured).unwrap() - expected).abs() < 1e-6);
    assert_refused(found(BeamModel::new(0.0), measured), "deviation");
    assert_refused(found(sharp, [1.0, -1.0, 1.0, 1.0]), "beam 1");
}

#[test]
fn bad_batches_name_the_fault() {
    let (world, lidar) = (room(9), Lidar::circle(1, 9.0).unwrap());
    let (worlds, poses) = ([&world], [[2.0; 3]; 4]);
    let scans = Scans::new(&worlds, &lidar, &poses);
    let run = |scans: Scans<'_>| reference().scans(&scans, &mut [0.0; 4]);
    assert_refused(run(scans.clone().with_discs(&[[1.0; 3], [1.0, 1.0, -1.0]], 1)), "discs, row 1: the radius is -1");
    assert_refused(run(scans.clone().with_boxes(&[[1.0; 5], [f64::NAN; 5]], 2)), "boxes, set 1, row 0: x is NaN");
    assert_refused(run(scans.clone().with_discs(&[[1.0; 3]; 3], 3)), "among 3 sets");
    assert_refused(run(scans.clone().with_discs(&[], 0)), "among 0 sets");
    assert_refused(run(scans.clone().with_noise(Noise::new(0.0, 1.5, 0))), "dropout");
    assert_refused(run(scans.rows(2..6)), "not among");
    assert_refused(run(Scans::new(&[], &lidar, &poses)), "among 0 worlds");
}

#[test]
fn bodies_slide_in_their_own_worlds() {
    let (small, large) = (room(4), room(9));
    let mut bodies = [Body::new(&small, [1.5, 1.5]); 200];
    Engine::cpu(2).unwrap().slide(&[&small, &large], &mut bodies, &[DVec2::new(4.0, 0.0); 200]).unwrap();
    assert_near(&[0, 99, 100, 199].map(|index| bodies[index].position.x as f32), &[2.8, 2.8, 5.5, 5.5]);
    let ways = Vec::from_iter((0..200).map(|row| if row % 70 == 69 { DVec2::NAN } else { DVec2::X }));
    assert_refused(Engine::cpu(2).unwrap().slide(&[&small], &mut bodies, &ways), "body 69");
}

#[test]
fn a_blank_world_keeps_the_art_and_ids_but_not_the_things() {
    let mut original = scenes::random_world(1, &[scenes::Feature::Doors, scenes::Feature::Lights]).unwrap();
    original.add_sprite(Sprite::new(TextureId::GREY, [1.5, 1.5])).unwrap();
    original.fill(|cell| TileId::from_index((cell.x * cell.y % 20) as u16)).unwrap();
    let door = cells(&original).find(|&cell| original.door(cell).is_some()).unwrap();
    original.set_door(door, 0.5).unwrap();
    let late = original.add_tile(Tile::wall(TextureId::GREY)).unwrap();
    original.set_time(0.0).unwrap();
    let mut copy = original.blank(original.size().x, original.size().y).unwrap();
    assert_eq!([copy.sprites().count(), copy.lights().count()], [0, 0]);
    original.set_cell(door, late).unwrap();
    copy.fill(|cell| original.cell(cell)).unwrap();
    original.sprites().for_each(|(_, sprite)| _ = copy.add_sprite(sprite.clone()).unwrap());
    original.lights().for_each(|(_, light)| _ = copy.add_light(light.clone()).unwrap());
    let camera = Camera::new(original.start().unwrap());
    assert!(draw(&mut reference(), &copy, &camera, [96, 64]) == draw(&mut reference(), &original, &camera, [96, 64]));
}
