use crate::{Corner, Shape, cells_in_rectangle};
use anyhow::Result;
use glam::{DVec2, IVec2, UVec2};
use tiny_skia::{FillRule, Paint, PathBuilder, Stroke, Transform};

use super::canvas::{Canvas, Colour, paint};
use super::floor::{FLOOR, FloorView};

/// For whoever looks: the player, a body, or the centre of a query.
pub const MARKER: Colour = [90, 200, 255, 255];

/// With fewer pixels a cell than this, a wedge looks no different from a block.
const LEAST_SCALE_FOR_WEDGES: f64 = 3.0;

/// The way from the middle of a cell to the corner that a wedge leaves open.
pub fn open_corner(solid: Corner) -> DVec2 {
    DVec2::from(match solid {
        Corner::NorthWest => [0.5, 0.5],
        Corner::NorthEast => [-0.5, 0.5],
        Corner::SouthEast => [-0.5, -0.5],
        Corner::SouthWest => [0.5, -0.5],
    })
}

/// A map seen from above, drawn in cells.
pub struct Plan {
    pub canvas: Canvas,
    /// The point at the canvas's top left.
    corner: DVec2,
    /// Pixels a cell.
    pub scale: f64,
}

impl Plan {
    pub fn new(size: UVec2, centre: DVec2, scale: f64) -> Result<Self> {
        Ok(Self { canvas: Canvas::new(size)?, corner: centre - size.as_dvec2() / 2.0 / scale, scale })
    }

    /// A picture of about a thousand pixels across, but never less than one for each cell.
    pub fn of_cells(first: IVec2, last: IVec2) -> Result<Self> {
        let cells = (last - first + 1).as_uvec2();
        let scale = (1024 / cells.max_element()).clamp(1, 32);
        Self::new(cells * scale, (first + last + 1).as_dvec2() / 2.0, scale.into())
    }

    fn cell_at(&self, pixel: DVec2) -> IVec2 {
        (self.corner + pixel / self.scale).floor().as_ivec2()
    }

    fn pixel(&self, point: DVec2) -> (f32, f32) {
        ((point - self.corner) * self.scale).as_vec2().into()
    }

    /// Colours every cell, asking once for each that shows.
    pub fn fill(&mut self, colour: impl Fn(IVec2) -> Colour) {
        let size = self.canvas.size();
        let cell = |pixel: u32| self.cell_at(DVec2::splat(f64::from(pixel) + 0.5));
        let (columns, rows): (Vec<i32>, Vec<i32>) =
            ((0..size.x).map(|x| cell(x).x).collect(), (0..size.y).map(|y| cell(y).y).collect());
        let mut lines =
            bytemuck::cast_slice_mut::<_, Colour>(self.canvas.0.data_mut()).chunks_exact_mut(size.x as usize);
        let mut line = Vec::new();
        for same_row in rows.chunk_by(|a, b| a == b) {
            line.clear();
            for same in columns.chunk_by(|a, b| a == b) {
                line.extend(std::iter::repeat_n(colour(IVec2::new(same[0], same_row[0])), same.len()));
            }
            lines.by_ref().take(same_row.len()).for_each(|pixels| pixels.copy_from_slice(&line));
        }
    }

    /// Has `paint` fill each run of a row's pixels that lies in one cell. It is told the cell, and how far down the cell the
    /// row is and how far across it each pixel, from 0 to 1.
    pub fn fill_finely(&mut self, mut paint: impl FnMut(IVec2, f64, &[f64], &mut [Colour])) {
        let size = self.canvas.size();
        let Self { corner, scale, .. } = *self;
        let point = |pixel: u32| corner + (f64::from(pixel) + 0.5) / scale;
        let columns = Vec::from_iter((0..size.x).map(|x| point(x).x.floor() as i32));
        let shares = Vec::from_iter((0..size.x).map(|x| point(x).x.rem_euclid(1.0)));
        let lines = bytemuck::cast_slice_mut::<_, Colour>(self.canvas.0.data_mut()).chunks_exact_mut(size.x as usize);
        for (line, down) in lines.zip((0..size.y).map(|y| point(y).y)) {
            let mut first = 0;
            for same in columns.chunk_by(|a, b| a == b) {
                let run = first..first + same.len();
                first = run.end;
                paint(
                    IVec2::new(same[0], down.floor() as i32),
                    down - down.floor(),
                    &shares[run.clone()],
                    &mut line[run],
                );
            }
        }
    }

    pub fn outline(&mut self, cell: IVec2, colour: Colour) {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| cell.as_dvec2() + corner);
        self.lines((0..corners.len()).map(|side| (corners[side], corners[(side + 1) % corners.len()])), colour);
    }

    /// Turns the open half of each wedge that `is_known` back into floor.
    pub fn cut_wedges(&mut self, floor: FloorView<'_>, is_known: impl Fn(IVec2) -> bool) {
        let world = floor.world;
        let has_wedges = || world.tiles().any(|(_, tile)| matches!(tile.shape, Shape::Wedge(_)));
        if self.scale < LEAST_SCALE_FOR_WEDGES || !has_wedges() {
            return;
        }
        let mut path = PathBuilder::new();
        for cell in cells_in_rectangle(world, self.cell_at(DVec2::ZERO), self.cell_at(self.canvas.size().as_dvec2())) {
            let open = match floor.tile(cell).shape {
                Shape::Wedge(corner) if is_known(cell) => open_corner(corner),
                _ => continue,
            };
            let [first, rest @ ..] =
                [open, open.perp(), -open.perp()].map(|way| self.pixel(cell.as_dvec2() + 0.5 + way));
            path.move_to(first.0, first.1);
            rest.into_iter().for_each(|(x, y)| path.line_to(x, y));
        }
        if let Some(path) = path.finish() {
            let paint = Paint { anti_alias: false, ..paint(FLOOR) };
            self.canvas.0.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }

    pub fn lines(&mut self, segments: impl IntoIterator<Item = (DVec2, DVec2)>, colour: Colour) {
        let mut path = PathBuilder::new();
        for (from, to) in segments {
            let (from, to) = (self.pixel(from), self.pixel(to));
            path.move_to(from.0, from.1);
            path.line_to(to.0, to.1);
        }
        if let Some(path) = path.finish() {
            let hairline = Stroke { width: 0.0, ..Stroke::default() };
            self.canvas.0.stroke_path(&path, &paint(colour), &hairline, Transform::identity(), None);
        }
    }

    /// `radius` is in pixels.
    pub fn dots(&mut self, points: impl IntoIterator<Item = DVec2>, radius: f32, colour: Colour) {
        for point in points {
            let (x, y) = self.pixel(point);
            if let Some(dot) = PathBuilder::from_circle(x, y, radius) {
                self.canvas.0.fill_path(&dot, &paint(colour), FillRule::Winding, Transform::identity(), None);
            }
        }
    }
}
