//! What light adds to a frame of the built-in level, when it is still and when it changes.

use gridcast::glam::DVec2;
use gridcast::{Camera, Engine, Frame, Light, Pose, World};

use crate::Result;
use crate::report::{heading, race, row};

/// Where each view is from, and a door that it shows.
const PLACES: [(&str, [f64; 3], [i32; 2]); 3] = [
    ("the hall", [3.2, 11.5, 0.0], [8, 16]),
    ("the courtyard", [24.5, 11.5, 0.0], [32, 11]),
    ("the town square", [44.0, 11.5, 350.0], [50, 6]),
];
const MOVING_LAMPS: u32 = 64;

type Change = Box<dyn FnMut(&mut World, &mut Camera, f64) -> gridcast::Result<()>>;

/// Each call changes the scene as at one more sixtieth of a second, and draws it.
fn frames(mut world: World, mut camera: Camera, mut change: Change) -> Result<impl FnMut() -> Result> {
    let mut engine = Engine::cpu(1)?;
    let mut frame = Frame::new(1920, 1080)?;
    let mut seconds = 0.0;
    Ok(move || {
        seconds += 1.0 / 60.0;
        change(&mut world, &mut camera, seconds)?;
        Ok(engine.render(&world, &camera, &mut frame).map(drop)?)
    })
}

fn in_ambient_light(world: &World) -> Result<World> {
    let mut plain = world.clone();
    world.lights().for_each(|(id, _)| _ = plain.remove_light(id));
    plain.edit_atmosphere(|air| (air.sun, air.sky_light, air.occlusion) = (None, [0; 3], 0.0))?;
    Ok(plain)
}

/// The viewer's lantern, carried to and fro.
fn walking(world: &mut World, start: Pose) -> Result<Change> {
    let mut lantern = Light::new(start.position, 12.0);
    lantern.spread = 70.0;
    let lantern = world.add_light(lantern)?;
    Ok(Box::new(move |world, camera, seconds| {
        camera.pose.position = start.position + start.direction() * (seconds * 4.0).sin() / 2.0;
        world.edit_light(lantern, |light| (light.position, light.yaw) = (camera.pose.position, start.yaw))
    }))
}

/// Small lamps, such as sparks or shots, that circle over the ground ahead.
fn swarm(world: &mut World, start: Pose) -> Result<Change> {
    let home = |index: u32| {
        start.position
            + start.direction().rotate(DVec2::new(f64::from(index / 8) * 1.5 + 1.0, f64::from(index % 8) - 3.5))
    };
    let lamps = (0..MOVING_LAMPS).map(|index| Ok((world.add_light(Light::new(home(index), 2.0))?, home(index))));
    let lamps = lamps.collect::<Result<Vec<_>>>()?;
    Ok(Box::new(move |world, _, seconds| {
        let way = DVec2::from_angle(seconds * 3.0) * 0.4;
        lamps.iter().try_for_each(|&(lamp, home)| world.edit_light(lamp, |light| light.position = home + way))
    }))
}

pub fn beside_still() -> Result {
    let columns =
        ["scene", "ambient, ms", "still, ms", "× ambient", "lantern", "door", "64 lamps", "sun", "first frame"];
    heading("Light at 1080p, one thread; changes are against still", &columns);
    let castle = gridcast::builtin_level()?;
    for (name, [x, y, yaw], door) in PLACES {
        let camera = Camera::new(Pose::new(x, y, yaw));
        let [mut with_lantern, mut with_swarm] = [castle.clone(), castle.clone()];
        let walk = walking(&mut with_lantern, camera.pose)?;
        let circle = swarm(&mut with_swarm, camera.pose)?;
        let scenes: [(World, Change); 7] = [
            (in_ambient_light(&castle)?, Box::new(|_, _, _| Ok(()))),
            (castle.clone(), Box::new(|_, _, _| Ok(()))),
            (with_lantern, walk),
            (castle.clone(), Box::new(move |world, _, seconds| world.set_door(door, seconds.fract()))),
            (with_swarm, circle),
            (
                castle.clone(),
                Box::new(|world, _, _| world.edit_atmosphere(|air| air.sun.iter_mut().for_each(|sun| sun.yaw += 0.01))),
            ),
            // A clone shares no light with the world that it came from.
            (
                castle.clone(),
                Box::new(|world, _, _| {
                    *world = world.clone();
                    Ok(())
                }),
            ),
        ];
        let mut scenes =
            scenes.into_iter().map(|(world, change)| frames(world, camera, change)).collect::<Result<Vec<_>>>()?;
        let Some(scenes) = scenes.first_chunk_mut::<7>() else { continue };
        let [ambient, still, changing @ ..] =
            race(4.0, scenes.each_mut().map(|scene| scene as &mut dyn FnMut() -> Result))?;
        row(
            name,
            &[ambient * 1e3, still * 1e3],
            &[&[still / ambient][..], &changing.map(|time| time / still)].concat(),
        );
    }
    Ok(())
}
