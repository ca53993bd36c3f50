use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use gridcast::glam::{DVec2, IVec2};
use gridcast::{Camera, Engine, Lidar, Pose, Target, Terrain, TileId, World, formats};

use crate::report::{Report, agreement, heading, race, row, surely};
use crate::scenes::open_pose;
use crate::textbook::Map;
use crate::{MAZE, Result};

const BEAMS: usize = 1080;
/// Ranges in cells that differ by less are the same. Rays that graze a corner may still pass it on either side.
const SAME_RANGE: f32 = 0.02;
const LEAST_SHARE_THE_SAME: f64 = 0.99;

/// Poses in explored free space, as a robot's would be.
pub fn poses(world: &World, count: usize) -> Vec<Pose> {
    let mut random = Rng::with_seed(2);
    std::iter::repeat_with(|| open_pose(world, &mut random))
        .filter(|pose| world.cell(pose.cell()) == TileId::EMPTY)
        .take(count)
        .collect()
}

pub fn cameras(world: &World, count: usize) -> Vec<Camera> {
    Vec::from_iter(poses(world, count).into_iter().map(|pose| {
        let mut camera = Camera::new(pose);
        camera.fov = 90.0;
        camera
    }))
}

/// Steps a second of two ViZDoom processes at once, if Python has the package.
fn vizdoom() -> Result<Option<f64>> {
    if !Command::new("python3").args(["-c", "import vizdoom"]).output().is_ok_and(|output| output.status.success()) {
        return Ok(None);
    }
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/vizdoom_peer.py");
    let scratch = tempfile::tempdir()?;
    // Both games would make this, and the slower would fail.
    std::fs::create_dir(scratch.path().join("_vizdoom"))?;
    let output = Command::new("python3").arg(script).current_dir(scratch.path()).output()?;
    let rate = str::from_utf8(&output.stdout)?.lines().last().filter(|_| output.status.success());
    Ok(Some(rate.ok_or_else(|| format!("ViZDoom failed: {}", String::from_utf8_lossy(&output.stderr)))?.parse()?))
}

pub fn views() -> Result {
    let world = &formats::parse_grid(MAZE)?;
    let cameras = &cameras(world, 2560);
    heading("Views a second, one thread", &["size", "256 a batch", "2,560 a batch", "fill of 256", "two threads ×"]);
    let mut rate_of_two = 0.0;
    for (width, height) in [(64, 64), (160, 120)] {
        let contender = |threads: usize, count: usize| -> Result<_> {
            let mut engine = Engine::cpu(threads)?;
            let mut colour = vec![[0; 4]; count * (width * height) as usize];
            Ok(move || {
                let target = Target::new(width, height)?.with_colour(&mut colour);
                Ok(engine.render_views(&[world], &cameras[..count], target).map(drop)?)
            })
        };
        let mut filled = vec![0u32; 256 * (width * height) as usize];
        let mut fill = surely(|| black_box(&mut filled).fill(0xff20_4060));
        let [few, many, fill, two] =
            race(2.0, [&mut contender(1, 256)?, &mut contender(1, 2560)?, &mut fill, &mut contender(2, 256)?])?;
        rate_of_two = 256.0 / two;
        row(&format!("{width}×{height}"), &[256.0 / few, 2560.0 / many, 256.0 / fill], &[few / two]);
    }
    match vizdoom()? {
        Some(peer) => println!(
            "\nViZDoom, two processes at 160×120: {peer:.0} steps a second. Two threads draw {:.1}× as many views.",
            rate_of_two / peer
        ),
        None => println!("\nViZDoom was not measured; it needs `pip install vizdoom`."),
    }
    Ok(())
}

/// Rooms and corridors at the scale of a robot's map.
fn floor_plan() -> Result<World> {
    let mut world = World::new(1200, 1200)?;
    let wall = world.add_tile(gridcast::Tile::wall(gridcast::TextureId::GREY))?;
    let is_wall = |cell: IVec2| {
        [(cell.x, cell.y), (cell.y, cell.x)]
            .iter()
            .any(|&(across, along)| across % 150 < 3 && (across < 3 || along % 150 < 110) || across > 1196)
    };
    world.fill(|cell| if is_wall(cell) { wall } else { TileId::EMPTY })?;
    Ok(world)
}

pub fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn scans(report: &mut Report, maps: &[&str]) -> Result {
    let mut worlds =
        vec![("64×64 maze".to_owned(), formats::parse_grid(MAZE)?), ("1200×1200 rooms".to_owned(), floor_plan()?)];
    for path in maps {
        worlds.push((stem(path), formats::load(path)?.world));
    }
    heading(
        "Scans of 1,080 beams, million rays a second, one thread",
        &["map", "gridcast", "one scan a call", "floor", "plain DDA", "% the same", "plain DDA ×", "two threads ×"],
    );
    let turns = Vec::from_iter(
        (0..BEAMS).map(|beam| DVec2::from_angle((270.0 * (beam as f64 / (BEAMS - 1) as f64 - 0.5)).to_radians())),
    );
    for (name, world) in &worlds {
        let poses = &poses(world, 200);
        let map = Map::of(world, |_| 1);
        let [mut ranges, mut plain_ranges] = [(); 2].map(|()| vec![0.0; poses.len() * BEAMS]);
        let lidar = |range: f64| Lidar::new(BEAMS as u32, 270.0, range);
        let contender = |threads: usize, poses_a_call: usize, lidar: Lidar| -> Result<_> {
            let mut engine = Engine::cpu(threads)?;
            let mut ranges = vec![0.0; poses.len() * BEAMS];
            Ok(move || {
                let mut calls = poses.chunks(poses_a_call).zip(ranges.chunks_mut(poses_a_call * BEAMS));
                Ok(calls.try_for_each(|(poses, ranges)| engine.scan(world.grid(), &lidar, poses, ranges))?)
            })
        };
        let plain = || scan_plainly(&map, poses, &turns, &mut plain_ranges);
        let [ours, singly, floor, plain, two] = race(
            2.0,
            [
                &mut contender(1, poses.len(), lidar(f64::INFINITY)?)?,
                &mut contender(1, 1, lidar(f64::INFINITY)?)?,
                // With no range, every ray is made and written, but goes nowhere.
                &mut contender(1, poses.len(), lidar(0.0)?)?,
                &mut surely(plain),
                &mut contender(2, poses.len(), lidar(f64::INFINITY)?)?,
            ],
        )?;
        Engine::cpu(1)?.scan(world.grid(), &lidar(f64::INFINITY)?, poses, &mut ranges)?;
        let same = ranges.iter().zip(&plain_ranges).filter(|&(a, b)| a == b || (a - b).abs() < SAME_RANGE).count();
        let share = agreement(name, same as f64 / ranges.len() as f64, LEAST_SHARE_THE_SAME)?;
        let rates = [ours, singly, floor, plain].map(|time| ranges.len() as f64 / time / 1e6);
        row(name, &[&rates[..], &[share * 100.0]].concat(), &[plain / ours, ours / two]);
        report.add(format!("Scans on {name} / plain DDA"), plain / ours);
    }
    scans_at_lesser_levels(report, &worlds[0], &turns)
}

fn scan_plainly(map: &Map, poses: &[Pose], turns: &[DVec2], ranges: &mut [f32]) {
    for (pose, ranges) in poses.iter().zip(black_box(ranges).chunks_exact_mut(BEAMS)) {
        let forward = pose.direction();
        ranges.iter_mut().zip(turns).for_each(|(range, turn)| {
            *range = map.cast(pose.position, forward.rotate(*turn)).map_or(f32::INFINITY, |hit| hit.0 as f32)
        });
    }
}

fn scans_at_lesser_levels(report: &mut Report, (name, world): &(String, World), turns: &[DVec2]) -> Result {
    heading(&format!("The {name} at lesser SIMD levels"), &["level", "gridcast", "plain DDA", "plain DDA ×"]);
    let poses = &poses(world, 200);
    let map = Map::of(world, |_| 1);
    let lidar = Lidar::new(BEAMS as u32, 270.0, f64::INFINITY)?;
    let [mut ranges, mut plain_ranges] = [(); 2].map(|()| vec![0.0; poses.len() * BEAMS]);
    for mut engine in Engine::cpu_at_each_simd_level(1)?.into_iter().skip(1) {
        let level = engine.to_string().replace(", 1 thread", "").replace('_', ".");
        let mut ours = || Ok(engine.scan(world.grid(), &lidar, poses, &mut ranges)?);
        let [ours, plain] =
            race(2.0, [&mut ours, &mut surely(|| scan_plainly(&map, poses, turns, &mut plain_ranges))])?;
        row(&level, &[ours, plain].map(|time| ranges.len() as f64 / time / 1e6), &[plain / ours]);
        report.add(format!("Scans on {name}, {level} / plain DDA"), plain / ours);
    }
    Ok(())
}

pub fn loading(maps: &[&str]) -> Result {
    let folder = tempfile::tempdir()?;
    let mut paths = Vec::from_iter(maps.iter().map(|path| (stem(path), Path::new(path).to_owned())));
    for (width, height) in [(3000, 2248), (8192, 8192)] {
        let path = folder.path().join(format!("{width}.yaml"));
        let grey = |x: u32, y: u32| {
            [if x % 150 < 3 || y % 150 < 3 {
                0
            } else if (x / 150 + y / 150).is_multiple_of(3) {
                205
            } else {
                254
            }]
            .into()
        };
        image::GrayImage::from_fn(width, height, grey).save(path.with_extension("png"))?;
        std::fs::write(
            &path,
            format!(
                "image: {width}.png\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
            ),
        )?;
        paths.push(("generated ROS map".to_owned(), path));
    }
    heading("Loading", &["map", "ms", "ns a cell"]);
    for (name, path) in paths {
        let size = formats::load(&path)?.world.size();
        let [time] = race(0.5, [&mut || Ok(formats::load(&path).map(drop)?)])?;
        row(
            &format!("{name}, {}×{}", size.x, size.y),
            &[time * 1e3, time * 1e9 / f64::from(size.element_product())],
            &[],
        );
    }
    Ok(())
}
