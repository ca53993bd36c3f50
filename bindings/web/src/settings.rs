//! What the page's controls set.

use gridcast::app::lab::Method;
use gridcast::app::play::Play;
use gridcast::app::viewer::{Minimap, SCALES};
use gridcast::app::workbench::Showing;
use gridcast::limits;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::stage::Stage;
use crate::values::{Result, from_js, to_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Settings {
  fov: number; shading: number; scale: number; samples: number; minimap: number; minimapFloor: number; hour: number;
  floor: number; showing: number; method: number; radius: number; force: number; pinned: number;
}";

/// For the player's own floor, and the level's own light.
const UNSET: f64 = -1.0;

/// A choice is its number in its list. Any number is taken as the nearest that is allowed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    fov: f64,
    shading: f64,
    scale: f64,
    samples: f64,
    minimap: f64,
    minimap_floor: f64,
    hour: f64,
    floor: f64,
    showing: f64,
    method: f64,
    radius: f64,
    force: f64,
    pinned: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Clock {
    hour: Option<f64>,
    is_own: bool,
}

fn choose<T: Copy>(list: &[T], number: f64) -> T {
    list[(number as usize).min(list.len() - 1)]
}

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(unchecked_return_type = "Settings")]
    pub fn settings(&self) -> Result<JsValue> {
        let viewer = &self.viewer;
        let bench = &viewer.workbench;
        let floor = |chosen: Option<usize>| chosen.map_or(UNSET, |_| viewer.floor(chosen) as f64);
        to_js(&Settings {
            fov: viewer.play.camera.fov,
            shading: viewer.play.camera.depth_shading.into(),
            scale: viewer.scale as f64,
            samples: viewer.samples.into(),
            minimap: (viewer.minimap as u8).into(),
            minimap_floor: floor(viewer.minimap_floor),
            floor: floor(viewer.lab_floor),
            hour: viewer.play.daylight.hour().unwrap_or(UNSET),
            showing: (bench.showing as u8).into(),
            method: (bench.method as u8).into(),
            radius: bench.radius().into(),
            force: bench.force(),
            pinned: bench.is_pinned.into(),
        })
    }

    pub fn apply(&mut self, #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue) -> Result {
        let settings: Settings = from_js(settings)?;
        let if_set = |number: f64| (number >= 0.0).then_some(number);
        let viewer = &mut self.viewer;
        viewer.set_fov(settings.fov);
        viewer.play.camera.depth_shading = settings.shading != 0.0;
        viewer.scale = (settings.scale as usize).min(SCALES.len() - 1);
        viewer.samples = (settings.samples as u32).clamp(1, limits::SAMPLES);
        viewer.minimap = choose(&Minimap::ALL, settings.minimap);
        viewer.minimap_floor = if_set(settings.minimap_floor).map(|floor| floor as usize);
        viewer.lab_floor = if_set(settings.floor).map(|floor| floor as usize);
        let bench = &mut viewer.workbench;
        bench.showing = choose(&Showing::ALL, settings.showing);
        bench.method = choose(&Method::ALL, settings.method);
        bench.set_radius(settings.radius);
        bench.set_force(settings.force);
        bench.is_pinned = settings.pinned != 0.0;
        Ok(viewer.play.daylight.set_hour(&mut viewer.play.world, if_set(settings.hour))?)
    }

    /// The hour that the light stands for, if any, and whether that is the level's own light.
    #[wasm_bindgen(unchecked_return_type = "{ hour: number | null; isOwn: boolean }")]
    pub fn clock(&self) -> Result<JsValue> {
        let Play { daylight, world, .. } = &self.viewer.play;
        let is_own = daylight.hour().is_none() && world.atmosphere().sun == daylight.own.sun;
        to_js(&Clock { hour: daylight.clock(world), is_own })
    }

    #[wasm_bindgen(js_name = resetLight)]
    pub fn reset_light(&mut self) -> Result {
        Ok(self.viewer.play.daylight.light(&mut self.viewer.play.world, None)?)
    }
}

#[wasm_bindgen(unchecked_return_type = "[title: string, description: string][]")]
pub fn methods() -> Result<JsValue> {
    to_js(&Method::ALL.map(|method| (method.title(), method.description())))
}

#[wasm_bindgen(js_name = renderScales)]
pub fn render_scales() -> Vec<f64> {
    SCALES.into()
}
