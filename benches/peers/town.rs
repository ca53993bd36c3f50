//! The built-in level, lit, beside the same solids as triangles.

use gridcast::glam::UVec2;
use gridcast::{Camera, Engine, Frame, Pose, gpu};

use crate::Result;
use crate::likeness::{LEAST_LIKENESS, likeness};
use crate::report::{Report, agreement, heading, race, row};
use crate::triangles::Triangles;

const SIZE: UVec2 = UVec2::new(1920, 1080);
const ROOF_EYE: f64 = 2.75;

/// With a folder, it saves the peer's frames there.
pub fn beside_triangles(report: &mut Report, folder: Option<&str>) -> Result {
    let world = &gridcast::builtin_level()?;
    let gpu = &gpu::Headless::new()?;
    // A software adapter takes every core.
    let threads = std::thread::available_parallelism()?.get();
    let at = |x: f64, y: f64, yaw: f64| Camera::new(Pose::new(x, y, yaw));
    let mut from_a_roof = at(42.3, 14.3, -15.0);
    from_a_roof.eye = Some(ROOF_EYE);
    let scenes = [
        ("the town's square", at(56.0, 8.5, 165.0)),
        ("the town, from its bridge", at(37.2, 11.5, 0.0)),
        ("the town, from a roof", from_a_roof),
        ("the castle's hall", Camera::at_start(world).ok_or("no start")?),
    ];
    heading(
        &format!("The built-in level at 1080p, ms, beside triangles on {}", gpu.info().name),
        &["scene", "one thread", &format!("{threads} threads"), "triangles", "likeness", "triangles ×"],
    );
    for (name, camera) in scenes {
        let peer = Triangles::new(gpu, world, &camera, SIZE)?;
        let mut first = Frame::new(SIZE.x, SIZE.y)?;
        let mut second = first.clone();
        let [mut alone, mut together] = [Engine::cpu(1)?, Engine::cpu(threads)?];
        let [one, all, theirs] = race(
            2.0,
            [
                &mut || Ok(alone.render(world, &camera, &mut first).map(drop)?),
                &mut || Ok(together.render(world, &camera, &mut second).map(drop)?),
                &mut || peer.draw(),
            ],
        )?;
        let drawn = peer.read()?;
        if let Some(folder) = folder {
            image::save_buffer(format!("{folder}/{name}.png"), &drawn, SIZE.x, SIZE.y, image::ColorType::Rgba8)?;
        }
        let alike = likeness([first.colour().as_flattened(), &drawn], SIZE.x as usize);
        let figures = [one * 1e3, all * 1e3, theirs * 1e3, agreement(name, alike, LEAST_LIKENESS)?];
        row(&format!("{name}, {} triangles", peer.count), &figures, &[theirs / all]);
        report.add(format!("1080p, {name} / triangles, {threads} threads each"), theirs / all);
    }
    Ok(())
}
