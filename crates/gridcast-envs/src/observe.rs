//! What agents are shown.

use gridcast_core::support::Random;
use gridcast_core::{Camera, Drawn, Engine, Noise, Result, Scans, Target};

use super::art::COLOURS;
use super::episode::{Env, FARTHEST_DRIVE};
use super::settings::{Settings, Task};
use super::stage::Stage;

/// After the ranges: the distance to the goal, and how far it lies ahead and to the left.
pub const GOAL_SENSES: usize = 3;
/// The bar along the bottom of a view takes one row in this many.
const BAR_SHARE: u32 = 16;

pub fn view_bytes(settings: &Settings) -> usize {
    settings.view.element_product() as usize * settings.layout.bytes_per_pixel()
}

pub fn views(stage: &Stage, envs: &[&Env], engine: &mut Engine, bytes: &mut [u8]) -> Result<Drawn> {
    let settings = &stage.settings;
    let worlds = Vec::from_iter(envs.iter().map(|env| env.level.world(stage)));
    let cameras = Vec::from_iter(envs.iter().map(|env| {
        let mut camera = Camera::new(env.pose());
        camera.fov = settings.fov;
        camera
    }));
    let target = Target::new(settings.view.x, settings.view.y)?.with_pixels(settings.layout, bytes);
    let drawn = engine.render_views(&worlds, &cameras, target)?;
    for (env, view) in envs.iter().zip(bytes.chunks_mut(view_bytes(settings))) {
        let target = u32::from(env.state.target);
        match settings.task {
            Task::Memory => draw_bar(settings, view, [0, 1], target),
            Task::KeyDoor => (0..target).for_each(|key| draw_bar(settings, view, [key, settings.keys], key)),
            _ => {}
        }
    }
    Ok(drawn)
}

/// Colours one of the equal parts of the bar.
fn draw_bar(settings: &Settings, view: &mut [u8], [part, parts]: [u32; 2], colour: u32) {
    let (width, height) = settings.view.into();
    let [red, green, blue] = COLOURS[colour as usize];
    let colour = u32::from_le_bytes([red, green, blue, u8::MAX]);
    for y in height - height.div_ceil(BAR_SHARE)..height {
        for x in width * part / parts..width * (part + 1) / parts {
            settings.layout.put(view, (y * width + x) as usize, colour);
        }
    }
}

pub fn senses(stage: &Stage, envs: &[&Env], engine: &mut Engine, senses: &mut [f32]) -> Result<()> {
    let Some(first) = envs.first() else { return Ok(()) };
    let beams = stage.lidar.beams();
    let people = stage.settings.people as usize;
    let poses = Vec::from_iter(envs.iter().map(|env| stage.told(env.pose())));
    let mut discs = vec![[0.0; 3]; envs.len() * people];
    for (env, discs) in envs.iter().zip(discs.chunks_mut(people.max(1))) {
        env.told_people(stage).zip(discs).for_each(|([x, y], disc)| *disc = [x, y, stage.settings.radius]);
    }
    let mut ranges = vec![0.0; envs.len() * beams];
    let worlds = [first.level.world(stage)];
    let nobody = vec![None; discs.len()];
    let scans = Scans::new(&worlds, &stage.lidar, &poses).with_discs(&discs, envs.len()).with_disc_owners(&nobody);
    engine.scans(&scans, &mut ranges)?;
    let farthest = stage.lidar.range() as f32;
    for ((env, ranges), senses) in envs.iter().zip(ranges.chunks_mut(beams)).zip(senses.chunks_mut(beams + GOAL_SENSES))
    {
        let seed = Random::keyed(&[env.state.level, env.state.start]).word();
        let noise = Noise::new(stage.settings.noise.deviation, stage.settings.noise.dropout, seed);
        noise.apply(env.state.steps as usize, farthest, ranges);
        senses.iter_mut().zip(ranges).for_each(|(sense, range)| *sense = (*range / farthest).min(1.0));
        let way = env.goal(stage) - env.pose().position;
        let toward = way.normalize_or_zero();
        let heading = env.pose().direction();
        let goal = [way.length() / (FARTHEST_DRIVE * stage.unit), heading.dot(toward), -heading.perp_dot(toward)];
        senses[beams..].copy_from_slice(&goal.map(|sense| sense.clamp(-1.0, 1.0) as f32));
    }
    Ok(())
}
