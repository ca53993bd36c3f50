//! What agents are shown.

use gridcast_core::{Drawn, Engine, Eye, Noise, Random, Result, Tags, Target, Thing, Things};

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

/// What to find for each pixel, beside its colour.
#[derive(Debug, Default)]
pub struct Measures<'a> {
    /// Its depth, in cells.
    pub depth: Option<&'a mut [f32]>,
    /// For a ball the number of its colour, for a key 6 more than that, and for anything else -1. The colours are red,
    /// blue, yellow, green, magenta and white.
    pub labels: Option<&'a mut [i32]>,
}

pub fn views(
    stage: &Stage,
    envs: &[&Env],
    engine: &mut Engine,
    bytes: &mut [u8],
    measures: Measures<'_>,
) -> Result<Drawn> {
    let settings = &stage.settings;
    let worlds = Vec::from_iter(envs.iter().map(|env| env.level.world(stage)));
    let each = 1 + envs.first().map_or(0, |env| env.level.markers.len());
    let mut things = Vec::with_capacity(envs.len() * each);
    for env in envs {
        things.push(env.agent(stage));
        things.extend(&env.level.markers);
    }
    let mut target = Target::new(settings.view.x, settings.view.y)?.with_pixels(settings.layout, bytes);
    if let Some(depth) = measures.depth {
        target = target.with_depth(depth);
    }
    let eye = Eye { fov: settings.fov, ..Eye::default() };
    let tags = Tags { things: None, labels: measures.labels };
    let drawn = Things::new(&mut things, each)?.look(engine, &worlds, &[0], &[eye], target, tags)?;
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
    let world = first.level.world(stage);
    let told = |[x, y, yaw]: [f64; 3]| {
        let mut thing = Thing::default();
        thing.position = [x, y].into();
        thing.yaw = yaw;
        // Beneath every further floor.
        thing.feet = f64::from(f32::MIN);
        thing.radius = stage.settings.radius;
        thing
    };
    let each = 1 + stage.settings.people as usize;
    let mut things = Vec::with_capacity(envs.len() * each);
    let mut nobody = Thing::default();
    nobody.visible = false;
    for env in envs {
        let people = env.told_people(stage).map(|[x, y]| told([x, y, 0.0]));
        things.extend(
            [told(stage.told(env.pose()))].into_iter().chain(people).chain(std::iter::repeat(nobody)).take(each),
        );
    }
    let mut ranges = vec![0.0; envs.len() * beams];
    let things = Things::new(&mut things, each)?.in_metres(stage.lidar.is_metric());
    things.scan(engine, &[world], &[0], &stage.lidar, &mut ranges)?;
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
