use gridcast::glam::DVec2;

use super::*;
use crate::oracle::Line;
use crate::scenes::{CORNERS, between, open_pose};

/// Wedges that meet only at their tips, with nothing behind them.
const DIAMOND: &str = "........\n...F7...\n..F..7..\n.F....7.\n.l....J.\n..l..J..\n...lJ...\n........";

fn is_in_diamond(point: DVec2, margin: f64) -> bool {
    (point - 4.0).abs().element_sum() <= 3.0 - margin * 2f64.sqrt() + 1e-3
}

#[test]
fn rays_meet_wedges_where_brute_force_does_with_their_normals() {
    let (random, mut slanted) = (&mut Rng::with_seed(1), 0);
    for _ in 0..30 {
        let mut world = World::new(12, 12).unwrap();
        let wedges = CORNERS.map(|corner| Tile::default().with_shape(Shape::Wedge(corner), TextureId::GREY));
        let wedges = wedges.map(|tile| world.add_tile(tile).unwrap());
        world.fill(|_| wedges.get(random.usize(0..12)).copied().unwrap_or_default()).unwrap();
        for pose in (0..100).map(|_| open_pose(&world, random)) {
            let line = Line { world: &world, from: pose.position.extend(0.5), along: pose.direction().extend(0.0) };
            let met = line.meet_cells()[0];
            let hit = Ray::new(pose.position, pose.direction(), Stops::Sight).unwrap().cast(&world);
            let agrees = hit.map_or(met.depth.is_infinite(), |hit| {
                (hit.distance() - met.depth).abs() < 2e-3 && hit.normal().distance(met.normal.truncate()) < 1e-9
            });
            assert!(agrees, "{pose:?}: {hit:?}, but {met:?}");
            slanted += u32::from(met.normal.x * met.normal.y != 0.0);
        }
    }
    assert!(slanted > 500, "{slanted}");
}

#[test]
fn no_ray_scan_picture_or_trace_leaks_at_a_joint() {
    let (world, random) = (level(DIAMOND, ""), &mut Rng::with_seed(2));
    for _ in 0..3000 {
        let from = DVec2::from([(); 2].map(|()| f64::from(random.i32(12..=20)) / 4.0));
        let joint = DVec2::from([(); 2].map(|()| f64::from(random.i32(1..=7))));
        let Some(along) = (joint - from).try_normalize() else { continue };
        let hit = Ray::new(from, joint - from, Stops::Sight).unwrap().cast(&world).unwrap();
        assert!(((hit.point() - 4.0).abs().element_sum() - 3.0).abs() < 1e-3, "from {from} to {joint}: {hit:?}");
        assert!(!world.sees(from.extend(0.5), (from + along * 7.0).extend(0.5)).unwrap(), "from {from} to {joint}");
    }
    let mut ranges = [0.0; 721];
    for mut engine in fast_engines() {
        engine
            .scan(world.grid(), &Lidar::new(721, 360.0, 99.0).unwrap(), &[Pose::new(4.0, 4.0, 0.0)], &mut ranges)
            .unwrap();
        assert!(ranges.iter().all(|range| (2.12..3.001).contains(range)), "{engine}");
        for yaw in (0..8).map(|eighth| f64::from(eighth * 45)) {
            let frame = draw(&mut engine, &world, &unshaded(4.0, 4.0, yaw), [257, 1]);
            assert!(frame.depth().iter().all(|&depth| depth < 3.001), "{engine} at {yaw}");
        }
    }
}

#[test]
fn a_body_slides_along_wedges_and_never_gets_out() {
    let (world, random) = (level(DIAMOND, ""), &mut Rng::with_seed(3));
    let mut body = Body::new(&world, [3.0, 3.0]);
    body.slide(&world, [-1.0, -1.0]).unwrap();
    let rest = 2.5 + body.radius / 2f64.sqrt();
    assert!(body.position.distance([rest; 2].into()) < 1e-6, "{body:?}");
    body.slide(&world, [0.0, -2.0]).unwrap();
    assert!(body.position.distance([rest + 1.0, rest - 1.0].into()) < 1e-6, "{body:?}");
    for radius in [0.01, 0.2, 0.6] {
        let mut body = Body::new(&world, [4.0, 4.0]);
        body.radius = radius;
        for _ in 0..300 {
            let yaw = if random.bool() { f64::from(random.u32(0..8) * 45) } else { between(random, 0.0, 360.0) };
            body.slide(&world, Pose::new(0.0, 0.0, yaw).direction() * between(random, 0.0, 6.0)).unwrap();
            assert!(is_in_diamond(body.position, radius), "{body:?}");
        }
    }
}

#[test]
fn a_wedge_fills_its_cell_for_sight_and_keeps_light_in() {
    let world = level(DIAMOND, "lights = [{ at = [4, 4], radius = 9 }]\natmosphere.ambient = '#000000'");
    assert!(world.material([3, 1].into()).is_opaque());
    assert!(world.light_at([3.8, 1.8, 0.0]).unwrap()[0] > 0.5);
    assert!(
        [[2.5, 1.5], [1.5, 2.5], [4.0, 0.5], [6.5, 6.5]]
            .iter()
            .all(|&[x, y]| world.light_at([x, y, 0.0]) == Ok([0.0; 3]))
    );
}
