use super::*;

#[test]
fn a_shot_meets_what_a_trace_among_the_same_cylinders_meets() {
    let mut hits = 0;
    for seed in 0..50 {
        let world = maze(11, 60, seed);
        let mut things = scattered(&world, Thing::default(), 30, seed);
        things[3].visible = false;
        things[4].size.y = 0.3;
        let mut copy = world.clone();
        let mut add = |thing: &Thing| {
            let mut sprite = Sprite::new(TextureId::GREY, thing.position);
            (sprite.size, sprite.solid_radius) = (thing.size, thing.radius);
            copy.add_sprite(sprite).unwrap()
        };
        let ids = Vec::from_iter(things.iter().map(&mut add));
        let shots = alone(&mut things).shoot(&reference(), &[&world], &Vec::from_iter(0..30), 4.0, None).unwrap();
        for (index, (thing, shot)) in things.iter().zip(shots).enumerate() {
            let end = thing.position + Pose::new(0.0, 0.0, thing.yaw).direction() * 4.0;
            let is_target = |id, _: &Sprite| id != ids[index] && id != ids[3];
            let met = copy.trace(thing.position.extend(0.5), end.extend(0.5), 0.0, Stops::Movement, is_target).unwrap();
            assert_eq!(shot, ids.iter().position(|&id| met.is_some_and(|met| met.surface == Surface::Sprite(id))));
            hits += usize::from(shot.is_some());
        }
    }
    assert!(hits > 100);
}

#[test]
fn things_touch_within_a_thousandth_if_their_heights_overlap() {
    let mut things = [0.0, 0.5009, 0.5011, 0.1, 0.1].map(|x| thing(x, 0.0, 0.0));
    things[3].visible = false;
    things[4].feet = 0.6;
    assert_eq!(alone(&mut things).touching(&reference(), &[0]).unwrap(), [false, true, false, false, false]);
}

#[test]
fn sight_lidar_and_tiles_know_walls_and_floors() {
    let world = gallery();
    let mut things = [thing(5.5, 4.5, 0.0), thing(7.0, 4.5, 180.0), thing(6.5, 4.5, 180.0), thing(2.5, 4.5, 0.0)];
    things[2].feet = 1.0;
    let things = alone(&mut things);
    let sees = |fov, range| things.in_sight(&reference(), &[&world], &[0], fov, range).unwrap();
    assert_eq!(sees(360.0, 9.0), [false, true, false, true]);
    assert_eq!(sees(90.0, 9.0), [false, true, false, false]);
    assert_eq!(sees(360.0, 2.0), [false, true, false, false]);
    let mut ranges = [0.0; 4];
    for mut engine in fast_engines() {
        things.scan(&mut engine, &[&world], &[0, 2], &Lidar::circle(2, 30.0).unwrap(), &mut ranges).unwrap();
        assert_eq!(ranges, [1.25, 2.75, f32::INFINITY, 1.5]);
    }
    let mut on_the_ramp = [thing(3.5, 1.5, 270.0)];
    on_the_ramp[0].feet = 0.25;
    let things = alone(&mut on_the_ramp);
    assert_eq!(things.underfoot(&reference(), &[&world], &[0]).unwrap(), [Some(world.cell([3, 1]))]);
    let facing = |reach| things.facing(&reference(), &[&world], &[0], reach).unwrap();
    assert_eq!([facing(0.4), facing(0.6)], [[None], [Some([3, 0].into())]]);
}
