use super::*;

#[test]
fn a_pixel_is_the_mean_of_its_samples_and_keeps_its_own_depth_and_id() {
    let world = scenes::random_world(3, &[scenes::Feature::Sprites, scenes::Feature::Lights]).unwrap();
    let camera = Camera::new(scenes::open_pose(&world, &mut Rng::with_seed(1)));
    let plain = draw(&mut reference(), &world, &camera, [21, 10]);
    for mut engine in fast_engines().into_iter().chain([reference()]) {
        for samples in [2, 3] {
            let fine = draw(&mut reference(), &world, &camera, [21 * samples, 10 * samples]);
            engine.set_samples(samples).unwrap();
            let found = draw(&mut engine, &world, &camera, [21, 10]);
            assert!(found.depth() == plain.depth() && found.ids() == plain.ids());
            for (x, y, part) in (0..21 * 10 * 4).map(|index| (index / 40, index / 4 % 10, index as usize % 4)) {
                let count = samples * samples;
                let sample = |number| at(&fine, x * samples + number % samples, y * samples + number / samples).0[part];
                let sum: u32 = (0..count).map(|number| u32::from(sample(number))).sum();
                assert_eq!(u32::from(at(&found, x, y).0[part]), (sum + count / 2) / count, "{engine}");
            }
            let mut rgb = vec![0; 4 * 21 * 10 * 3];
            let target = Target::new(21, 10).unwrap().with_pixels(PixelLayout::Rgb, &mut rgb);
            engine.render_views(&[&world, &world], &[camera; 4], target).unwrap();
            assert!(rgb.chunks(3).eq(found.colour().repeat(4).iter().map(|pixel| &pixel[..3])));
        }
    }
}

#[test]
fn too_many_samples_are_refused() {
    let mut engine = reference();
    [0, 4].into_iter().for_each(|samples| assert_refused(engine.set_samples(samples), "number of samples"));
    engine.set_samples(3).unwrap();
    let mut frame = Frame::new(4000, 1).unwrap();
    assert_refused(engine.render(&room(3), &camera(1.5, 1.5, 0.0), &mut frame), "with 3 samples each way");
}
