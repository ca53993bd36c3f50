//! Runs each kernel on seeded inputs and reduces its whole result to words that can be compared.

use crate::{
    Blast, Camera, Engine, Falloff, Frame, Lidar, PixelLayout, Pose, Ray, Result, Scans, Seen, Sight, Stops, Target,
    Terrain, World, formats,
};
use bytemuck::{cast_slice, cast_slice_mut};
use fastrand::Rng;

use crate::app::scenes::{any_floor, awkward_camera, awkward_pose, between, cell_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    Frames,
    Views,
    Rays,
    Scans,
    Sight,
    Blasts,
}

pub const KERNELS: [Kernel; 6] =
    [Kernel::Frames, Kernel::Views, Kernel::Rays, Kernel::Scans, Kernel::Sight, Kernel::Blasts];

impl Kernel {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Says where two results first differ, if they do.
pub fn difference(found: &[u32], expected: &[u32]) -> Option<String> {
    if found.len() != expected.len() {
        return Some(format!("{} values instead of {}", found.len(), expected.len()));
    }
    let mut wrong = (0..found.len()).filter(|&index| found[index] != expected[index]);
    let first = wrong.next()?;
    let count = format!("{} of {}", wrong.count() + 1, found.len());
    Some(format!("{count} values differ; value {first} is {:#x} instead of {:#x}", found[first], expected[first]))
}

pub async fn run(kernel: Kernel, engine: &mut Engine, world: &World, seed: u64) -> Result<Vec<u32>> {
    let random = &mut Rng::with_seed(seed);
    let grid = world.floor_grid(any_floor(world, random))?;
    let mut words = Vec::<u32>::new();
    let cone = |random: &mut Rng| {
        let direction = Pose::new(0.0, 0.0, f64::from(random.u32(0..24) * 15)).direction();
        (direction, f64::from(random.u32(0..24) * 30).min(360.0))
    };
    match kernel {
        Kernel::Frames => {
            // The tall ones sample light on every second, fourth and eighth row.
            for (width, height) in [(1, 1), (161, 97), (19, 531), (17, 1080), (5, 2161)] {
                let mut frame = Frame::new(width, height)?.with_depth().with_ids();
                let drawn = engine.render_views_async(&[world], &[awkward_camera(world, random)], &mut frame).await?;
                words.extend(
                    [cast_slice(frame.colour()), cast_slice(frame.depth()), cast_slice(frame.ids())].concat::<u32>(),
                );
                words.push(drawn.overflowed.into());
            }
        }
        Kernel::Views => {
            let cameras: Vec<Camera> = (0..40).map(|_| awkward_camera(world, random)).collect();
            let pixels = cameras.len() * 37 * 23;
            let mut planes = [(); 3].map(|()| vec![0u32; pixels]);
            let [colour, depth, ids] = &mut planes;
            let target = Target::new(37, 23)?.with_colour(cast_slice_mut(colour));
            let target = target.with_depth(cast_slice_mut(depth)).with_ids(cast_slice_mut(ids));
            engine.render_views_async(&[world], &cameras, target).await?;
            words = planes.concat();
            // Rows of the first two sizes begin at every byte of a word.
            let sizes = [(1, 3), (67, 35), (32, 8)];
            let layouts = [PixelLayout::Rgb, PixelLayout::ChannelsFirst, PixelLayout::Grey];
            for (layout, (width, height)) in layouts.into_iter().flat_map(|layout| sizes.map(|size| (layout, size))) {
                let cameras: Vec<Camera> = (0..3).map(|_| awkward_camera(world, random)).collect();
                let mut bytes = vec![0; cameras.len() * (width * height) as usize * layout.bytes_per_pixel()];
                let target = Target::new(width, height)?.with_pixels(layout, &mut bytes);
                engine.render_views_async(&[world], &cameras, target).await?;
                words.extend(bytes.into_iter().map(u32::from));
            }
        }
        Kernel::Rays => {
            let ray = |index: usize| {
                let pose = awkward_pose(world, random);
                let ray = Ray::new(pose.position, pose.direction(), [Stops::Sight, Stops::Movement][index % 2])?;
                if index.is_multiple_of(5) { ray.with_range(between(random, 0.0, 9.0)) } else { Ok(ray) }
            };
            let rays = (0..3001).map(ray).collect::<Result<Vec<_>>>()?;
            let mut hits = vec![None; rays.len()];
            engine.cast_async(grid, &rays, &mut hits).await?;
            for hit in hits {
                let parts = hit.map(|hit| {
                    let cell = hit.cell.as_dvec2();
                    let point = hit.point();
                    [cell.x, cell.y, (hit.face as u8).into(), hit.distance(), point.x, point.y, hit.normal().x]
                });
                words.extend(bytemuck::cast::<[f64; 7], [u32; 14]>(parts.unwrap_or([f64::INFINITY; 7])));
            }
        }
        Kernel::Scans => {
            let lidar = Lidar::new(361, 360.0, between(random, 5.0, 400.0))?;
            let poses: Vec<Pose> = (0..60).map(|_| awkward_pose(world, random)).collect();
            words.resize(poses.len() * lidar.beams(), 0);
            engine.scan_async(grid, &lidar, &poses, cast_slice_mut(&mut words)).await?;
            // Every other pose is in a second world, and all are among obstacles.
            let other = formats::from_walls(23, 17, |_| random.u32(0..9) == 0)?;
            let worlds = Vec::from_iter([world, &other].into_iter().cycle().take(poses.len()));
            let poses = Vec::from_iter(poses.iter().map(|pose| [pose.position.x, pose.position.y, pose.yaw]));
            let discs = [(); 6].map(|()| [20.0, 20.0, 2.0].map(|most| between(random, 0.0, most)));
            let boxes = [(); 6].map(|()| [20.0, 20.0, 360.0, 4.0, 2.0].map(|most| between(random, 0.0, most)));
            let mut ranges = vec![0.0; words.len()];
            let scans = Scans::new(&worlds, &lidar, &poses).with_discs(&discs, 1).with_boxes(&boxes, 3);
            engine.scans_async(&scans, &mut ranges).await?;
            words.extend(ranges.into_iter().map(f32::to_bits));
        }
        Kernel::Sight => {
            let sight = |radius: u32| {
                let (direction, spread) = cone(random);
                Sight::new(cell_in(world, random), radius)?.with_cone(direction, spread)
            };
            let sights = (0..14).chain([31, 32, 70]).map(sight).collect::<Result<Vec<_>>>()?;
            let mut seen = vec![Seen::new(); sights.len()];
            engine.sight_async(grid, &sights, &mut seen).await?;
            for seen in seen {
                words.extend(seen.iter().map(|cell| cell.y as u32 * world.size().x + cell.x as u32).chain([u32::MAX]));
            }
        }
        Kernel::Blasts => {
            let falloffs = [Falloff::NONE, Falloff::LINEAR, Falloff::table(&[0.8, 1.0, 0.1, 0.6])?];
            let blast = |index: u32| {
                let radius = index % 14 + index / 40 * 50;
                let blast = Blast::new(cell_in(world, random), radius, between(random, 0.0, 30.0))?;
                let blast = blast.with_falloff(falloffs[index as usize % 3].clone());
                let (direction, spread) = cone(random);
                if index.is_multiple_of(4) { blast.with_cone(direction, spread) } else { Ok(blast) }
            };
            let blasts = (0..43).map(blast).collect::<Result<Vec<_>>>()?;
            let mut impacts = vec![Vec::new(); blasts.len()];
            engine.blast_async(grid, &blasts, &mut impacts).await?;
            for impacts in impacts {
                let parts = impacts.iter().flat_map(|hit| {
                    [hit.cell.x as u32, hit.cell.y as u32, (hit.force() * 1000.0).round() as u32, hit.destroyed.into()]
                });
                words.extend(parts.chain([u32::MAX]));
            }
        }
    }
    Ok(words)
}
