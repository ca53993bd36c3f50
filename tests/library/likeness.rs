//! The benchmarks' check that a peer draws our scene.

#[path = "../../benches/peers/likeness.rs"]
mod check;

use check::{LEAST_LIKENESS, likeness};
use gridcast::{Camera, Engine, Frame, Pose, formats};

#[test]
fn flat_colours_and_other_views_are_not_like_a_view_but_a_dimmer_copy_is() {
    let world = formats::parse_grid(include_str!("../../assets/levels/maze.txt")).unwrap();
    let view = |x, y| {
        let mut frame = Frame::new(480, 272).unwrap();
        Engine::cpu(1).unwrap().render(&world, &Camera::new(Pose::new(x, y, 0.0)), &mut frame).unwrap();
        frame.colour().as_flattened().to_vec()
    };
    let halves = |upper: &[u8], lower: &[u8]| [upper.repeat(480 * 136), lower.repeat(480 * 136)].concat();
    let [hall, corridor] = [view(23.5, 30.3), view(3.3, 3.5)];
    assert!(likeness([&hall, &corridor], 480) < LEAST_LIKENESS);
    for ours in [hall, corridor] {
        let ceiling_and_floor = halves(&ours[..4], &ours[ours.len() - 4..]);
        assert_eq!(likeness([&ours, &ceiling_and_floor], 480), 0.0);
        assert_eq!(likeness([&ceiling_and_floor; 2], 480), 0.0);
        assert!(likeness([&ours, &Vec::from_iter(ours.iter().map(|byte| byte / 2))], 480) > 0.99);
    }
}
