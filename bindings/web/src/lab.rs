//! The lab's query, map and brush. A place on the stage is given from 0 to 1 on each axis.

use gridcast::app::lab::Chart;
use gridcast::glam::{DVec2, IVec2};
use gridcast::limits;
use wasm_bindgen::prelude::*;

use crate::stage::Stage;
use crate::values::{Result, from_js, to_js};

#[wasm_bindgen]
impl Stage {
    fn pixel(&self, across: f64, down: f64) -> DVec2 {
        DVec2::new(across, down) * self.viewer.workbench.pixels.as_dvec2()
    }

    /// Says whether that is on the map.
    pub fn point(&mut self, across: f64, down: f64) -> Result<bool> {
        let pixel = self.pixel(across, down);
        self.viewer.workbench.point(&mut self.viewer.play, Some(pixel))?;
        Ok(self.viewer.workbench.pointed().is_some())
    }

    #[wasm_bindgen(js_name = pointAway)]
    pub fn point_away(&mut self) -> Result {
        Ok(self.viewer.workbench.point(&mut self.viewer.play, None)?)
    }

    /// Pins the query where the cursor is, if that is on the map.
    pub fn pin(&mut self) {
        let bench = &mut self.viewer.workbench;
        if let Some(cell) = bench.pointed() {
            bench.set_query(cell);
            bench.is_pinned = true;
        }
    }

    /// Moves the query by cells.
    pub fn nudge(&mut self, east: i32, south: i32) -> Result {
        Ok(self.viewer.workbench.nudge(&mut self.viewer.play, IVec2::new(east, south))?)
    }

    /// Its x and y.
    pub fn query(&self) -> Vec<i32> {
        self.viewer.workbench.query(&self.viewer.play).to_array().into()
    }

    #[wasm_bindgen(js_name = setQuery)]
    pub fn set_query(&mut self, cell: &[i32]) {
        if let [x, y] = *cell {
            self.viewer.workbench.set_query(IVec2::new(x, y));
        }
    }

    /// Starts a stroke at the query, or else sets off a blast there.
    #[wasm_bindgen(js_name = actAtQuery)]
    pub fn act_at_query(&mut self, paints: bool) -> Result {
        Ok(self.viewer.act_on(self.viewer.workbench.query(&self.viewer.play), paints, &mut self.cpu)?)
    }

    /// The x and y of the picture's middle, and the cells across it, as far as they have been chosen.
    pub fn chart(&self) -> Vec<f64> {
        let Chart { centre, span } = self.viewer.workbench.chart;
        centre.map_or_else(Vec::new, |centre| centre.to_array().into_iter().chain(span).collect())
    }

    /// With other numbers than [`Self::chart`] gives, the map is fitted anew.
    #[wasm_bindgen(js_name = setChart)]
    pub fn set_chart(&mut self, numbers: &[f64]) {
        self.viewer.workbench.chart = match *numbers {
            [x, y, ref span @ ..] if numbers.iter().all(|number| number.abs() <= limits::COORDINATE) => {
                Chart { centre: Some(DVec2::new(x, y)), span: span.first().copied() }
            }
            _ => Chart::default(),
        };
    }

    pub fn zoom(&mut self, factor: f64, across: f64, down: f64) {
        self.viewer.zoom(factor, Some(self.pixel(across, down)));
    }

    pub fn drag(&mut self, across: f64, down: f64) {
        self.viewer.drag(self.pixel(across, down));
    }

    #[wasm_bindgen(js_name = setBrush)]
    pub fn set_brush(&mut self, #[wasm_bindgen(unchecked_param_type = "Brush")] brush: JsValue) -> Result {
        from_js(brush).map(|brush| self.viewer.workbench.brush = brush)
    }

    #[wasm_bindgen(js_name = endStroke)]
    pub fn end_stroke(&mut self) {
        self.viewer.workbench.painter.end();
    }

    #[wasm_bindgen(js_name = cancelStroke)]
    pub fn cancel_stroke(&mut self) -> Result {
        Ok(self.viewer.workbench.repaint(&mut self.viewer.play, |painter, play| painter.cancel(&mut play.world))?)
    }

    pub fn undo(&mut self) -> Result {
        Ok(self.viewer.workbench.undo(&mut self.viewer.play)?)
    }

    pub fn redo(&mut self) -> Result {
        Ok(self.viewer.workbench.redo(&mut self.viewer.play)?)
    }

    /// Puts back what blasts have broken.
    pub fn mend(&mut self) -> Result {
        Ok(self.viewer.workbench.mend(&mut self.viewer.play)?)
    }

    /// With none, painted walls are unbreakable.
    #[wasm_bindgen(js_name = setResistance)]
    pub fn set_resistance(&mut self, resistance: Option<f64>) -> Result {
        let play = &mut self.viewer.play;
        Ok(self.viewer.workbench.repaint(play, |painter, play| painter.set_resistance(&mut play.world, resistance))?)
    }

    #[wasm_bindgen(unchecked_return_type = "Painting")]
    pub fn painting(&self) -> Result<JsValue> {
        to_js(self.viewer.workbench.painter.painting())
    }
}
