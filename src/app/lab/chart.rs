//! Which part of the map the lab shows.

use glam::{DVec2, IVec2, UVec2};

/// Cells across the picture's shorter side: when zoomed right in, and at least when left to itself.
const LEAST_SPAN: f64 = 6.0;
const USUAL_SPAN: u32 = 64;
/// Cells that show beyond the map's edge, and beyond the query's.
const MAP_MARGIN: f64 = 1.0;
const QUERY_MARGIN: u32 = 4;

/// What the user has chosen. The rest follows from the [`Sheet`].
#[derive(Clone, Copy, Default)]
pub struct Chart {
    pub centre: Option<DVec2>,
    /// Cells across the picture's shorter side.
    pub span: Option<f64>,
}

/// What a chart is fitted to.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub pixels: UVec2,
    pub map: UVec2,
    pub player: DVec2,
    pub radius: u32,
}

impl Chart {
    /// Pixels a cell.
    pub fn scale(&self, sheet: Sheet) -> f64 {
        let side = f64::from(sheet.pixels.min_element());
        let whole_map = (sheet.pixels.as_dvec2() / (sheet.map.as_dvec2() + 2.0 * MAP_MARGIN)).min_element();
        // This changes in steps, so that the map holds still while the radius grows.
        let usual = (2 * (sheet.radius + QUERY_MARGIN)).next_power_of_two().max(USUAL_SPAN);
        (side / self.span.unwrap_or(usual.into()).max(LEAST_SPAN)).max(whole_map)
    }

    /// The point in the middle of the picture.
    pub fn middle(&self, sheet: Sheet) -> DVec2 {
        let map = sheet.map.as_dvec2();
        let half = (sheet.pixels.as_dvec2() / self.scale(sheet) / 2.0 - MAP_MARGIN).clamp(DVec2::ZERO, map / 2.0);
        self.centre.unwrap_or(sheet.player).clamp(half, map - half)
    }

    pub fn point_at(&self, sheet: Sheet, pixel: DVec2) -> DVec2 {
        self.middle(sheet) + (pixel - sheet.pixels.as_dvec2() / 2.0) / self.scale(sheet)
    }

    /// Moves the map under the picture.
    pub fn drag(&mut self, sheet: Sheet, pixels: DVec2) {
        self.centre = Some(self.middle(sheet) - pixels / self.scale(sheet));
    }

    /// The point at `pixel` stays there.
    pub fn zoom(&mut self, sheet: Sheet, factor: f64, pixel: DVec2) {
        let held = self.point_at(sheet, pixel);
        self.span = Some(f64::from(sheet.pixels.min_element()) / self.scale(sheet) / factor);
        self.centre = Some(held - (pixel - sheet.pixels.as_dvec2() / 2.0) / self.scale(sheet));
    }

    /// Moves just far enough for a cell to show.
    pub fn reveal(&mut self, sheet: Sheet, cell: IVec2) {
        let reach = (sheet.pixels.as_dvec2() / self.scale(sheet) / 2.0 - 1.0 - MAP_MARGIN).max(DVec2::ZERO);
        let target = cell.as_dvec2() + 0.5;
        self.centre = Some(self.middle(sheet).clamp(target - reach, target + reach));
    }
}

#[test]
fn zooming_in_keeps_the_point_under_the_cursor_and_a_revealed_cell_shows() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let pixels = UVec2::new(random.u32(200..900), random.u32(200..900));
        let sheet = Sheet { pixels, map: UVec2::splat(3000), player: DVec2::splat(1500.0), radius: random.u32(..100) };
        let pixel = DVec2::new(random.f64(), random.f64()) * pixels.as_dvec2();
        let mut chart = Chart::default();
        let before = chart.point_at(sheet, pixel);
        chart.zoom(sheet, 1.0 + 40.0 * random.f64(), pixel);
        assert!(
            chart.point_at(sheet, pixel).distance(before) < 1e-9 && chart.scale(sheet) > Chart::default().scale(sheet)
        );
        let cell = IVec2::new(random.i32(0..3000), random.i32(0..3000));
        chart.reveal(sheet, cell);
        let [first, last] = [DVec2::ZERO, pixels.as_dvec2()].map(|corner| chart.point_at(sheet, corner));
        assert!(first.cmple(cell.as_dvec2()).all() && last.cmpge(cell.as_dvec2() + 1.0).all());
    }
}
