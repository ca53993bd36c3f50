//! The work to time. It is built on both libraries, so it keeps to what the manual shows.

use fastrand::Rng;

use super::gridcast::envs::{Action, Envs, Settings, Task};
use super::gridcast::glam::{DVec2, IVec2};
use super::gridcast::{
    Backend, Blast, Camera, Engine, Lidar, Pose, Seen, Sight, Target, Terrain, Texture, TileId, World, formats, gpu,
};
use crate::{Job, Result, Run};

const MAZE: &str = include_str!("../../assets/levels/maze.txt");
const PILLARS: &str = include_str!("../../assets/levels/pillars.txt");
/// The earlier commit's built-in level, which today's library must read too.
const CASTLE: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/earlier/assets/levels/castle.toml"));
const FULL_HD: [u32; 2] = [1920, 1080];
const SQUARE: Pose = Pose { position: DVec2::new(56.0, 8.5), yaw: 165.0 };
const LINE_BYTES: usize = 64;
const RANGE_IN_METRES: f64 = 10.0;
const USUAL_CELL_IN_METRES: f64 = 0.05;

type Setup = fn(Engine) -> Result<Run>;

fn maze() -> Result<World> {
    Ok(formats::parse_grid(MAZE)?)
}

fn castle() -> Result<World> {
    Ok(formats::parse_level(CASTLE)?)
}

/// It shows what light costs.
fn unlit_castle() -> Result<World> {
    let mut world = castle()?;
    Vec::from_iter(world.lights().map(|(id, _)| id)).into_iter().for_each(|id| _ = world.remove_light(id));
    Ok(world)
}

fn maze_with_sky() -> Result<World> {
    with_sky(maze()?)
}

fn with_sky(mut world: World) -> Result<World> {
    let sky = world.add_texture(Texture::builtin("day")?)?;
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None)?;
    world.edit_atmosphere(|air| air.sky = Some(sky))?;
    Ok(world)
}

fn poses(world: &World, count: usize) -> Vec<Pose> {
    let mut random = Rng::with_seed(2);
    let size = world.size().as_dvec2();
    let pose = || Pose { position: DVec2::new(random.f64(), random.f64()) * size, yaw: random.f64() * 360.0 };
    std::iter::repeat_with(pose).filter(|pose| world.cell(pose.cell()) == TileId::EMPTY).take(count).collect()
}

/// `offset` is how many pixels past a cache line the target starts.
fn draw(
    mut engine: Engine,
    world: World,
    cameras: Vec<Camera>,
    [width, height]: [u32; 2],
    offset: usize,
) -> Result<Run> {
    let pixels = cameras.len() * (width * height) as usize;
    let mut memory = vec![0u32; pixels + LINE_BYTES];
    let first = memory.as_ptr().align_offset(LINE_BYTES) + offset;
    Ok(Box::new(move |result| {
        let colour = bytemuck::cast_slice_mut(&mut memory[first..first + pixels]);
        engine.render_views(&[&world], &cameras, Target::new(width, height)?.with_colour(colour))?;
        result.into_iter().for_each(|result| result.extend(colour.as_flattened()));
        Ok(())
    }))
}

fn frame(engine: Engine, world: World, pose: Pose, pitch: f64) -> Result<Run> {
    let mut camera = Camera::new(pose);
    camera.pitch = pitch;
    draw(engine, world, vec![camera], FULL_HD, 0)
}

/// 256 views. Awkward ones each have a pitch of their own, and start off a cache line.
fn views(engine: Engine, world: World, size: [u32; 2], is_awkward: bool) -> Result<Run> {
    let camera = |(pose, index): (Pose, u32)| {
        let mut camera = Camera::new(pose);
        camera.fov = 90.0;
        camera.pitch = if is_awkward { f64::from(index % 41) - 20.0 } else { 0.0 };
        camera
    };
    let cameras = poses(&world, 256).into_iter().zip(0..).map(camera).collect();
    draw(engine, world, cameras, size, usize::from(is_awkward))
}

fn scans(engine: Engine, world: World, poses_a_call: usize) -> Result<Run> {
    scan(engine, world, Lidar::new(1080, 270.0, f64::INFINITY)?, [200, poses_a_call])
}

fn particles(engine: Engine, world: World) -> Result<Run> {
    let cell = world.metric_frame().map_or(USUAL_CELL_IN_METRES, |frame| frame.resolution());
    scan(engine, world, Lidar::new(60, 270.0, RANGE_IN_METRES / cell)?, [4000; 2])
}

fn scan(mut engine: Engine, world: World, lidar: Lidar, [count, poses_a_call]: [usize; 2]) -> Result<Run> {
    let poses = poses(&world, count);
    let mut ranges = vec![0.0f32; poses.len() * lidar.beams()];
    Ok(Box::new(move |result| {
        for (poses, ranges) in poses.chunks(poses_a_call).zip(ranges.chunks_mut(poses_a_call * lidar.beams())) {
            engine.scan(world.grid(), &lidar, poses, ranges)?;
        }
        result.into_iter().for_each(|result| result.extend(bytemuck::cast_slice(&ranges)));
        Ok(())
    }))
}

/// Steps 4,096 environments at random, and observes them.
fn steps(mut engine: Engine, task: Task) -> Result<Run> {
    let mut envs = Envs::new(Settings::new(task), 4096)?;
    let all = Vec::from_iter(0..envs.count());
    let mut random = Rng::with_seed(0);
    let mut bytes = vec![0; all.len() * envs.observation_size()];
    let mut senses = vec![0.0; if task == Task::PointNav { bytes.len() } else { 0 }];
    Ok(Box::new(move |result| {
        // Results are compared after enough steps to meet some walls.
        for _ in 0..if result.is_some() { 100 } else { 1 } {
            envs.step(&engine, &Vec::from_iter(all.iter().map(|_| Action::DISCRETE[random.usize(..4)])))?;
        }
        match task {
            Task::PointNav => envs.senses(&mut engine, &all, &mut senses)?,
            _ => _ = envs.views(&mut engine, &all, &mut bytes)?,
        }
        result.into_iter().for_each(|result| result.extend(bytes.iter().chain(bytemuck::cast_slice(&senses))));
        Ok(())
    }))
}

fn cell_bytes(cell: IVec2) -> [u8; 8] {
    bytemuck::cast(cell.to_array())
}

fn sight(mut engine: Engine, world: World) -> Result<Run> {
    let sights = poses(&world, 256)
        .iter()
        .map(|pose| Sight::new(pose.cell(), 32))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let mut seen = vec![Seen::new(); sights.len()];
    Ok(Box::new(move |result| {
        engine.sight(world.grid(), &sights, &mut seen)?;
        result.into_iter().for_each(|result| result.extend(seen.iter().flat_map(Seen::iter).flat_map(cell_bytes)));
        Ok(())
    }))
}

fn blasts(mut engine: Engine, world: World) -> Result<Run> {
    let blast = Blast::new([0, 0], 32, 100.0)?;
    let blasts: Vec<Blast> = poses(&world, 256).iter().map(|pose| blast.at(pose.cell())).collect();
    let mut impacts = vec![Vec::new(); blasts.len()];
    Ok(Box::new(move |result| {
        engine.blast(world.grid(), &blasts, &mut impacts)?;
        if let Some(result) = result {
            for hit in impacts.iter().flatten() {
                result.extend(
                    cell_bytes(hit.cell).into_iter().chain(hit.force().to_le_bytes()).chain([hit.destroyed.into()]),
                );
            }
        }
        Ok(())
    }))
}

/// Records 4,096 views, and never runs them.
fn recording(worlds: usize) -> Result<Run> {
    let device = gpu::Headless::new()?;
    let mut recorder = gpu::Recorder::new(device.device(), device.queue())?;
    let worlds = vec![formats::parse_grid("#####\n#...#\n#####")?; worlds];
    let cameras = vec![Camera::new(Pose::new(1.5, 1.5, 0.0)); 4096];
    Ok(Box::new(move |_| {
        let mut encoder = device.device().create_command_encoder(&Default::default());
        recorder.views(&mut encoder, &Vec::from_iter(&worlds), &cameras, gpu::Planes::new(64, 64)?)?;
        // This frees the uploads that are waiting for a submission.
        device.queue().submit([]);
        Ok(())
    }))
}

fn hall(engine: Engine) -> Result<Run> {
    frame(engine, maze()?, Pose::new(23.5, 30.3, 0.0), 0.0)
}

fn castle_frame(engine: Engine) -> Result<Run> {
    let world = castle()?;
    let start = world.start().ok_or("the castle has no start")?;
    frame(engine, world, start, 0.0)
}

const ON_EVERY_DEVICE: [(&str, Setup); 10] = [
    ("960×540 town square, unlit", |engine| draw(engine, unlit_castle()?, vec![Camera::new(SQUARE)], [960, 540], 0)),
    ("64×64 views of the castle, unlit", |engine| views(engine, unlit_castle()?, [64, 64], false)),
    ("960×540 town square", |engine| draw(engine, castle()?, vec![Camera::new(SQUARE)], [960, 540], 0)),
    ("1080p hall", hall),
    ("1080p castle", castle_frame),
    ("64×64 views of the maze", |engine| views(engine, maze()?, [64, 64], false)),
    ("64×64 views of the castle", |engine| views(engine, castle()?, [64, 64], false)),
    ("lidar in the maze", |engine| scans(engine, maze()?, 200)),
    ("sight in the maze", |engine| sight(engine, maze()?)),
    ("blasts among pillars", |engine| blasts(engine, formats::parse_grid(PILLARS)?)),
];

const ON_THE_CPU: [(&str, Setup); 13] = [
    ("4,096 steps of Maze", |engine| steps(engine, Task::Maze)),
    ("4,096 steps of KeyDoor", |engine| steps(engine, Task::KeyDoor)),
    ("4,096 steps of PointNav", |engine| steps(engine, Task::PointNav)),
    ("1080p town square", |engine| frame(engine, castle()?, SQUARE, 0.0)),
    ("1080p maze with sky", |engine| frame(engine, maze_with_sky()?, Pose::new(23.5, 30.3, 0.0), 0.0)),
    ("1080p pillars with sky", |engine| {
        frame(engine, with_sky(formats::parse_grid(PILLARS)?)?, Pose::new(3.3, 3.5, 40.0), 0.0)
    }),
    ("1080p hall, turned and pitched", |engine| frame(engine, maze()?, Pose::new(23.5, 30.3, 37.0), -12.0)),
    ("1080p corridor", |engine| frame(engine, maze()?, Pose::new(3.3, 3.5, 0.0), 0.0)),
    ("160×120 views of the maze", |engine| views(engine, maze()?, [160, 120], false)),
    ("64×64 views of the maze with sky", |engine| views(engine, maze_with_sky()?, [64, 64], false)),
    ("84×84 views of the maze, pitched and unaligned", |engine| views(engine, maze()?, [84, 84], true)),
    ("160×120 views among pillars", |engine| views(engine, formats::parse_grid(PILLARS)?, [160, 120], false)),
    ("sight among pillars", |engine| sight(engine, formats::parse_grid(PILLARS)?)),
];

pub fn all(maps: &[&str]) -> Result<Vec<Job>> {
    let mut jobs: Vec<Job> = Vec::new();
    for (level, engine) in Engine::cpu_at_each_simd_level(1)?.iter().enumerate() {
        let fresh = move || Ok::<_, super::gridcast::Error>(Engine::cpu_at_each_simd_level(1)?.swap_remove(level));
        for (name, setup) in ON_EVERY_DEVICE.into_iter().chain(ON_THE_CPU) {
            jobs.push((format!("{engine}: {name}"), Box::new(move || setup(fresh()?))));
        }
        for (path, poses_a_call) in maps.iter().flat_map(|&path| [(path.to_owned(), 200), (path.to_owned(), 1)]) {
            let name =
                format!("{engine}: lidar on {}, {poses_a_call} a call", path.rsplit('/').next().unwrap_or_default());
            jobs.push((name, Box::new(move || scans(fresh()?, formats::load(path)?.world, poses_a_call))));
        }
        for path in maps.iter().map(|&path| path.to_owned()) {
            let name = format!("{engine}: 4,000 particles on {}", path.rsplit('/').next().unwrap_or_default());
            jobs.push((name, Box::new(move || particles(fresh()?, formats::load(path)?.world))));
        }
    }
    let device = Engine::new(Backend::Gpu)?;
    for (name, setup) in ON_EVERY_DEVICE {
        jobs.push((format!("{device}: {name}"), Box::new(move || setup(Engine::new(Backend::Gpu)?))));
    }
    for worlds in [1, 4096] {
        jobs.push((format!("{device}: recording 4,096 views of {worlds} worlds"), Box::new(move || recording(worlds))));
    }
    Ok(jobs)
}
