use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use gridcast::glam::{DVec2, IVec2};
use gridcast::{Camera, Engine, Lidar, Pose, Target, Terrain, TileId, World, formats};
use rayon::prelude::*;

use crate::report::{Report, heading, race, row};
use crate::scenes::open_pose;
use crate::textbook::Map;
use crate::{MAZE, Result};

const BEAMS: usize = 1080;

/// Poses in explored free space, as a robot's would be.
fn poses(world: &World, count: usize) -> Vec<Pose> {
    let mut random = Rng::with_seed(2);
    std::iter::repeat_with(|| open_pose(world, &mut random))
        .filter(|pose| world.cell(pose.cell()) == TileId::EMPTY)
        .take(count)
        .collect()
}

/// Steps a second of two ViZDoom processes at once, if Python has the package.
fn vizdoom() -> Option<f64> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/vizdoom_peer.py");
    let scratch = tempfile::tempdir().ok()?;
    let output = Command::new("python3").arg(script).current_dir(scratch.path()).output().ok()?;
    String::from_utf8(output.stdout).ok()?.lines().last()?.parse().ok()
}

pub fn views(report: &mut Report) -> Result {
    let world = formats::parse_grid(MAZE)?;
    let cameras = Vec::from_iter(poses(&world, 2560).into_iter().map(|pose| {
        let mut camera = Camera::new(pose);
        camera.fov = 90.0;
        camera
    }));
    let (world, cameras, pool) = (&world, &cameras, rayon::ThreadPoolBuilder::new().num_threads(2).build()?);
    heading(
        "Views a second, two threads",
        &["size", "256 a batch", "2,560 a batch", "fill of 256", "ten times the batch ×"],
    );
    let mut rate = 0.0;
    for (width, height) in [(64, 64), (160, 120)] {
        let contender = |count: usize| -> Result<_> {
            let (mut engine, mut colour) = (Engine::cpu(2)?, vec![[0; 4]; count * (width * height) as usize]);
            Ok(move || {
                _ = black_box(Target::new(width, height).and_then(|target| {
                    engine.render_views(&[world], &cameras[..count], target.with_colour(&mut colour))
                }))
            })
        };
        let mut filled = vec![0u32; 256 * (width * height) as usize];
        let mut fill =
            || pool.install(|| black_box(&mut filled).par_chunks_mut(1 << 16).for_each(|part| part.fill(0xff20_4060)));
        let [few, many, fill] = race(2.0, [&mut contender(256)?, &mut contender(2560)?, &mut fill]);
        rate = 256.0 / few;
        row(&format!("{width}×{height}"), &[rate, 2560.0 / many, 256.0 / fill], &[many / few]);
    }
    match vizdoom() {
        Some(peer) => {
            println!(
                "\nViZDoom, two processes at 160×120: {peer:.0} steps a second. gridcast is {:.1}× that.",
                rate / peer
            );
            report.add("Views at 160×120 / ViZDoom steps", rate / peer, 10.0);
        }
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

fn stem(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn scans(report: &mut Report, maps: &[&str]) -> Result {
    let mut worlds =
        vec![("64×64 maze".to_owned(), formats::parse_grid(MAZE)?), ("1200×1200 rooms".to_owned(), floor_plan()?)];
    for path in maps {
        worlds.push((stem(path), formats::load(path)?.world));
    }
    heading(
        "Scans of 1,080 beams, million rays a second",
        &["map", "gridcast, two threads", "one thread", "floor", "plain DDA", "plain DDA ×", "ten times the batch ×"],
    );
    let turns = Vec::from_iter(
        (0..BEAMS).map(|beam| DVec2::from_angle((270.0 * (beam as f64 / (BEAMS - 1) as f64 - 0.5)).to_radians())),
    );
    for (index, (name, world)) in worlds.iter().enumerate() {
        let (poses, map, mut ranges) = (&poses(world, 2000), Map::of(world, |_| 1), vec![0.0; 200 * BEAMS]);
        let contender = |threads: usize, count: usize, range: f64| -> Result<_> {
            let (mut engine, lidar, mut ranges) =
                (Engine::cpu(threads)?, Lidar::new(BEAMS as u32, 270.0, range)?, vec![0.0; count * BEAMS]);
            Ok(move || _ = black_box(engine.scan(world.grid(), &lidar, &poses[..count], &mut ranges)))
        };
        let mut plain = || {
            for (pose, ranges) in poses.iter().zip(black_box(&mut ranges).chunks_exact_mut(BEAMS)) {
                let forward = pose.direction();
                ranges.iter_mut().zip(&turns).for_each(|(range, turn)| {
                    *range = map.cast(pose.position, forward.rotate(*turn)).map_or(f32::INFINITY, |hit| hit.0 as f32)
                });
            }
        };
        // The floor is a scan with no range: every ray is made and written, but goes nowhere.
        let (far, near) = (f64::INFINITY, 0.0);
        let [two, one, floor, plain, many] = race(
            2.0,
            [
                &mut contender(2, 200, far)?,
                &mut contender(1, 200, far)?,
                &mut contender(2, 200, near)?,
                &mut plain,
                &mut contender(2, 2000, far)?,
            ],
        );
        row(name, &[two, one, floor, plain].map(|time| 200.0 * BEAMS as f64 / time / 1e6), &[plain / two, many / two]);
        if index > 0 {
            report.add(format!("Scans on {name} / plain DDA"), plain / two, 5.0);
        }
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
        let [time] = race(0.5, [&mut || _ = black_box(formats::load(&path))]);
        row(
            &format!("{name}, {}×{}", size.x, size.y),
            &[time * 1e3, time * 1e9 / f64::from(size.element_product())],
            &[],
        );
    }
    Ok(())
}
