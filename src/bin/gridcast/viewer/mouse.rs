//! Turns the mouse's reports into turns of the view.
//!
//! In a virtual machine, on a remote desktop or with a pen, what winit calls motion is the pointer's
//! position, in units that nothing states. The view then follows the cursor instead.

use gridcast::glam::DVec2;

/// Degrees for each count of the mouse.
const SENSITIVITY: f64 = 0.12;
/// A hand gathers speed: no report of a mouse is more than `GROWTH` times the last, plus `LEAP` counts.
const GROWTH: f64 = 4.0;
const LEAP: f64 = 100.0;
/// A leap along one axis alone is taken for a position only past this many counts.
const LEAP_ALONG_AN_AXIS: f64 = 1000.0;

#[derive(Default)]
pub struct Mouse {
    pub reports_positions: bool,
    /// The longer side of the last report.
    speed: f64,
    cursor: Option<DVec2>,
}

impl Mouse {
    /// The change of yaw and pitch for a report of motion.
    pub fn moved(&mut self, report: DVec2) -> DVec2 {
        let speed = report.abs().max_element();
        let leaps = speed > self.speed * GROWTH + LEAP && (report.min_element() > 0.0 || speed > LEAP_ALONG_AN_AXIS);
        // No position is negative, and a mouse soon reports something that is.
        self.reports_positions = report.min_element() >= 0.0 && (self.reports_positions || leaps);
        self.speed = speed;
        if self.reports_positions { DVec2::ZERO } else { report * DVec2::new(SENSITIVITY, -SENSITIVITY) }
    }

    /// The change of yaw and pitch for a move of the cursor. It stops at the window's edges, so the width is a full turn.
    pub fn pointed(&mut self, cursor: DVec2, window_width: u32) -> DVec2 {
        let step = self.cursor.replace(cursor).filter(|_| self.reports_positions).map(|last| cursor - last);
        step.unwrap_or_default() * DVec2::new(360.0, -360.0) / f64::from(window_width.max(1))
    }
}

#[test]
fn a_mouse_turns_the_view_however_fast_it_is_flicked() {
    let mut mouse = Mouse::default();
    for counts in [1.0, 9.0, 70.0, 300.0, 900.0, 910.0, 400.0, 20.0, -500.0] {
        assert_eq!(mouse.moved(DVec2::splat(counts)), DVec2::new(counts, -counts) * SENSITIVITY);
        assert_eq!(mouse.pointed(DVec2::splat(counts), 720), DVec2::ZERO);
    }
}

#[test]
fn positions_reported_as_motion_do_not_spin_the_view() {
    for [x, y] in [[39_128.4, 25_325.6], [39_128.4, 0.0], [400.0, 300.0]] {
        let mut mouse = Mouse::default();
        mouse.moved(DVec2::new(-2.0, 1.0));
        mouse.pointed(DVec2::new(100.0, 100.0), 720);
        for step in 1..5 {
            assert_eq!(mouse.moved(DVec2::new(x + f64::from(step) * 46.0, y)), DVec2::ZERO);
            assert_eq!(mouse.pointed(DVec2::new(100.0 + f64::from(step) * 2.0, 100.0), 720), DVec2::X);
        }
        assert_eq!(mouse.moved(DVec2::NEG_X), DVec2::NEG_X * SENSITIVITY);
    }
}
