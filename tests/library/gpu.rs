//! The recorder as a program with its own device uses it.

use gridcast::gpu::{Planes, Recorder};

use super::*;
use crate::scenes::{cell_in, open_pose, random_world};

/// Records into one encoder with an output that starts at an awkward offset, and reads it back.
fn recorded(
    gpu: &mut Headless,
    words: usize,
    record: impl FnOnce(&mut Recorder, &mut wgpu::CommandEncoder, wgpu::BufferSlice<'_>) -> Result<()>,
) -> Vec<u32> {
    use wgpu::BufferUsages as Usage;
    let size = words as u64 * 4 + 12;
    let [output, readable] = [Usage::STORAGE | Usage::COPY_SRC, Usage::MAP_READ].map(|usage| {
        gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | Usage::COPY_DST,
            mapped_at_creation: false,
        })
    });
    gpu.time(|recorder, encoder| {
        record(recorder, encoder, output.slice(12..))
            .map(|()| encoder.copy_buffer_to_buffer(&output, 0, &readable, 0, size))
    })
    .unwrap();
    readable.map_async(wgpu::MapMode::Read, .., |result| result.unwrap());
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&readable.get_mapped_range(..).unwrap()[12..])
}

#[test]
fn two_views_in_one_encoder_keep_their_own_camera_and_world_state() {
    for mut gpu in devices() {
        let (mut world, mut expected) = (builtin_level().unwrap(), Vec::<u32>::new());
        let found = recorded(&mut gpu, 2 * 40 * 30, |recorder, encoder, output| {
            for (half, camera) in [(0, camera(4.5, 8.5, 270.0)), (4800, camera(4.4, 8.0, 275.0))] {
                recorder.views(
                    encoder,
                    &[&world],
                    &[camera],
                    Planes::new(40, 30)?.with_colour(output.slice(half..)),
                )?;
                expected
                    .extend(bytemuck::cast_slice::<_, u32>(draw(&mut reference(), &world, &camera, [40, 30]).colour()));
                world.set_door([4, 6], 0.6)?;
            }
            Ok(())
        });
        assert!(found == expected);
    }
}

#[test]
fn edits_upload_only_what_changed() {
    let (mut world, mut engine) = (builtin_level().unwrap(), Engine::from(devices().remove(0)));
    let sprite = world.sprites().next().unwrap().0;
    let mut lit = world.clone();
    lit.lights().for_each(|(id, _)| _ = world.remove_light(id));
    world.edit_atmosphere(|air| (air.sun, air.sky_light, air.occlusion) = (None, [0; 3], 0.0)).unwrap();
    let mut uploaded = |world: &World| {
        let total =
            |engine: &mut Engine| engine.gpu().unwrap().submit(|recorder, _| Ok(recorder.uploaded_bytes())).unwrap();
        let before = total(&mut engine);
        draw(&mut engine, world, &camera(2.5, 11.5, 0.0), [16, 16]);
        total(&mut engine) - before
    };
    assert!(uploaded(&world) > 1_000_000);
    assert_eq!(uploaded(&world), 0);
    world.destroy(&[[8, 2].into()]).unwrap();
    assert_eq!(uploaded(&world), 4);
    world.set_door([4, 6], 0.5).unwrap();
    assert!((1..600).contains(&uploaded(&world)), "the door's stack of solids");
    world.edit_sprite(sprite, |sprite| sprite.position.x += 1.0).unwrap();
    assert!((1..200).contains(&uploaded(&world)));
    uploaded(&lit);
    lit.destroy(&[[8, 2].into()]).unwrap();
    assert_eq!(uploaded(&lit), 124, "the cell, the box round it, and the light's stamps");
    let light = lit.lights().next().unwrap().0;
    lit.edit_light(light, |light| light.position.x += 0.1).unwrap();
    assert!((1..300).contains(&uploaded(&lit)));
    uploaded(&world);
}

#[test]
fn worlds_used_by_turns_come_to_stay_on_the_device() {
    let (worlds, mut engine) = ([(); 3].map(|()| World::new(300, 300).unwrap()), Engine::from(devices().remove(0)));
    let totals = [(); 5].map(|()| {
        worlds.iter().for_each(|world| drop(draw(&mut engine, world, &camera(2.5, 2.5, 0.0), [4, 4])));
        engine.gpu().unwrap().submit(|recorder, _| Ok(recorder.uploaded_bytes())).unwrap()
    });
    assert_eq!(totals[3], totals[4]);
}

#[test]
fn unions_and_summed_fields_can_stay_on_the_device() {
    let (world, random) = (random_world(4, &[]).unwrap(), &mut Rng::with_seed(1));
    let (grid, size) = (world.grid(), world.size());
    let sights = Vec::from_iter((0..4).map(|radius| Sight::new(cell_in(grid, random), 3 * radius).unwrap()));
    let mut blasts = Vec::from_iter((0..9).map(|radius| Blast::new(cell_in(grid, random), radius, 7.5).unwrap()));
    blasts.extend(vec![Blast::new([2, 2], 0, limits::FORCE).unwrap(); 9]);
    let (mut explored, field) = (Explored::new(grid), reference().blast_field(grid, &blasts).unwrap());
    reference().sight_union(grid, &sights, &mut explored).unwrap();
    for mut gpu in devices() {
        let stride = size.x.div_ceil(32) as usize;
        let bits = recorded(&mut gpu, stride * size.y as usize, |recorder, encoder, output| {
            recorder.sight_union(encoder, grid, &sights, output)
        });
        assert!(
            cells(grid).all(|cell| (bits[cell.y as usize * stride + cell.x as usize / 32] >> (cell.x % 32) & 1 != 0)
                == explored.contains(cell))
        );
        let part = size - 1;
        let sums = recorded(&mut gpu, part.element_product() as usize, |recorder, encoder, output| {
            recorder.blast_field(encoder, grid, &blasts, IVec2::ONE, part, output)
        });
        assert_eq!(
            sums,
            Vec::from_iter(
                cells_in_rectangle(grid, IVec2::ONE, IVec2::MAX)
                    .map(|cell| (field.force(cell) * 1000.0).round() as u32)
            )
        );
        assert!(sums.contains(&u32::MAX));
    }
}

#[test]
fn batches_beyond_65535_workgroups_and_128_mib_are_split() {
    let (world, random, cpu) =
        (level("#####\n#..##\n#...#\n#####", ""), &mut Rng::with_seed(2), &mut Engine::cpu(2).unwrap());
    let (grid, poses) = (world.grid(), Vec::from_iter((0..70_000).map(|_| open_pose(&world, random))));
    let (lidar, cameras) =
        (Lidar::new(500, 360.0, 9.0).unwrap(), Vec::from_iter(poses.iter().map(|&pose| Camera::new(pose))));
    let (mut ranges, mut depths) = (vec![0.0; 70_000 * 500], vec![0.0; 70_000 * 8 * 64]);
    cpu.scan(grid, &lidar, &poses, &mut ranges).unwrap();
    cpu.render_views(&[&world], &cameras, Target::new(8, 64).unwrap().with_depth(&mut depths)).unwrap();
    let blasts = Vec::from_iter(poses.iter().map(|pose| Blast::new(pose.cell(), 1, 2.0).unwrap()));
    let sights = Vec::from_iter(poses.iter().map(|pose| Sight::new(pose.cell(), 0).unwrap()));
    let areas = |engine: &mut Engine| {
        let (mut impacts, mut seen) = (vec![Vec::new(); 70_000], vec![Seen::new(); 70_000]);
        engine.blast(grid, &blasts, &mut impacts).and(engine.sight(grid, &sights, &mut seen)).unwrap();
        (impacts, seen)
    };
    for mut gpu in devices() {
        let found = recorded(&mut gpu, ranges.len(), |recorder, encoder, output| {
            recorder.scans(encoder, grid, &lidar, &poses, output)
        });
        assert!(found.len() * 4 > 128 << 20 && found == bytemuck::cast_slice::<_, u32>(&ranges));
        let found = recorded(&mut gpu, depths.len(), |recorder, encoder, output| {
            recorder.views(encoder, &[&world], &cameras, Planes::new(8, 64)?.with_depth(output)).map(drop)
        });
        assert!(found == bytemuck::cast_slice::<_, u32>(&depths));
        assert!(areas(&mut gpu.into()) == areas(cpu));
    }
}

#[test]
fn a_batch_can_start_before_the_last_is_read() {
    let (world, cameras) = (random_world(1, &[]).unwrap(), [camera(2.5, 2.5, 10.0), camera(3.5, 3.5, 100.0)]);
    for mut gpu in devices() {
        let mut frames = [(); 2].map(|()| Frame::new(30, 20).unwrap().with_depth().with_ids());
        let [first, second] = &mut frames;
        let pending =
            [gpu.start_views(&[&world], &cameras[..1], first), gpu.start_views(&[&world], &cameras[1..], second)];
        pending.into_iter().for_each(|pending| assert!(!gpu.finish_views(pending.unwrap()).unwrap().overflowed));
        assert!(frames == cameras.map(|camera| draw(&mut reference(), &world, &camera, [30, 20])));
    }
}

#[test]
fn a_lost_device_or_a_failed_allocation_is_an_error_and_a_new_one_carries_on() {
    let (world, camera) = (random_world(1, &[]).unwrap(), camera(2.5, 2.5, 10.0));
    let too_large = wgpu::BufferDescriptor {
        label: None,
        size: 1 << 40,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    };
    for lose in [true, false] {
        for mut engine in devices().into_iter().map(Engine::from) {
            assert!(draw(&mut engine, &world, &camera, [8, 8]) == draw(&mut reference(), &world, &camera, [8, 8]));
            let device = engine.gpu().unwrap().device();
            if lose {
                device.destroy()
            } else {
                drop(device.create_buffer(&too_large))
            }
            for _ in 0..2 {
                assert!(matches!(engine.render(&world, &camera, &mut Frame::new(8, 8).unwrap()), Err(Error::Gpu(_))));
            }
        }
    }
}

#[test]
fn an_unfit_output_is_refused() {
    let (mut gpu, grid) = (devices().remove(0), Grid::new(2, 2).unwrap());
    let rays = [Ray::new([0.5, 0.5], [1.0, 0.0], Stops::Sight).unwrap(); 3];
    recorded(&mut gpu, 4, |recorder, encoder, output| {
        assert_refused(recorder.rays(encoder, &grid, &rays, output), "has 16 bytes, but needs 24");
        Ok(())
    });
}

#[test]
fn crowded_strips_of_a_large_batch_are_drawn_whole() {
    let (mut world, random) = (level("....\n....\n....", ""), &mut Rng::with_seed(1));
    for _ in 0..1100 {
        let mut sprite = Sprite::new(TextureId::GREY, [2.2 + random.f64() * 0.6, 1.4 + random.f64() * 0.2]);
        (sprite.size, sprite.opacity, sprite.bottom) = ([0.1, 0.2].into(), random.f64() / 2.0, random.f64() / 2.0);
        world.add_sprite(sprite).unwrap();
    }
    // Most look away from the crowd.
    let cameras = Vec::from_iter(
        (0..40).map(|index| camera(0.5, 1.5, if index % 9 == 4 { f64::from(index - 20) } else { 180.0 })),
    );
    let results = |engine: &mut Engine| {
        let (mut rgb, mut ids) = (vec![0; 40 * 131 * 17 * 3], vec![PixelId(0); 40 * 131 * 17]);
        let target = Target::new(131, 17).unwrap().with_pixels(PixelLayout::Rgb, &mut rgb).with_ids(&mut ids);
        (engine.render_views(&[&world], &cameras, target).unwrap(), rgb, ids)
    };
    let expected = results(&mut reference());
    devices().into_iter().for_each(|gpu| assert!(results(&mut gpu.into()) == expected));
}

#[test]
fn a_changed_world_among_unchanged_ones_shows_its_change() {
    let (random, cpu) = (&mut Rng::with_seed(1), &mut Engine::cpu(2).unwrap());
    let mut worlds =
        Vec::from_iter((0..8).map(|seed| random_world(seed, &crate::scenes::FEATURES[..seed as usize]).unwrap()));
    let mut engine = Engine::from(devices().remove(0));
    for round in 0..40 {
        let world = &mut worlds[random.usize(0..8)];
        match round % 5 {
            0 => crate::scenes::stir(world, random).unwrap(),
            1 => _ = world.add_sprite(Sprite::new(TextureId::GREY, open_pose(world, random).position)).unwrap(),
            2 => _ = world.add_light(Light::new(open_pose(world, random).position, 5.0)).unwrap(),
            3 => {
                let sky = world.add_texture(Texture::from_rgba(256, 256, vec![round; 1 << 18]).unwrap()).unwrap();
                world.edit_atmosphere(|air| air.sky = Some(sky)).unwrap();
            }
            _ => *world = world.clone(),
        }
        let cameras = Vec::from_iter(worlds.iter().map(|world| Camera::new(open_pose(world, random))));
        let [found, expected] = [&mut engine, &mut *cpu].map(|engine| {
            let mut colour = vec![[0; 4]; 8 * 24 * 24];
            engine
                .render_views(&Vec::from_iter(&worlds), &cameras, Target::new(24, 24).unwrap().with_colour(&mut colour))
                .unwrap();
            colour
        });
        assert!(found == expected, "round {round}");
    }
}

#[test]
fn packed_pixels_can_be_read_in_place_and_leave_their_neighbours_alone() {
    let (world, cameras) = (random_world(1, &[]).unwrap(), [camera(2.5, 2.5, 10.0); 3]);
    let mut expected = vec![0; 3 * 5 * 3];
    reference()
        .render_views(&[&world], &cameras, Target::new(5, 3).unwrap().with_pixels(PixelLayout::Grey, &mut expected))
        .unwrap();
    for mut gpu in devices() {
        let record = |recorder: &mut Recorder, encoder: &mut wgpu::CommandEncoder, output: wgpu::BufferSlice<'_>| {
            recorder
                .views(
                    encoder,
                    &[&world],
                    &cameras,
                    Planes::new(5, 3)?.with_pixels(PixelLayout::Grey, output.slice(4..)),
                )
                .map(drop)
        };
        let found = gpu.read(14, record, |words| bytemuck::cast_slice::<_, u8>(words).to_vec()).unwrap();
        assert_eq!(found, [&[0; 4], &expected[..], &[0; 7]].concat());
        assert_refused(gpu.read(5, record, |_| ()), "needs 48");
        assert_refused(gpu.read(usize::MAX, record, |_| ()), "number of words");
    }
}

#[test]
fn a_device_with_timestamps_times_the_recorders_passes() {
    let world = random_world(1, &[]).unwrap();
    for mut gpu in devices() {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 1 << 16,
            usage,
            mapped_at_creation: false,
        });
        let planes = Planes::new(128, 128).unwrap().with_colour(buffer.slice(..));
        let timing = gpu
            .time(|recorder, encoder| recorder.views(encoder, &[&world], &[camera(2.5, 2.5, 10.0)], planes).map(drop));
        assert_eq!(timing.unwrap().device.is_some(), gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY));
    }
}
