//! The viewer and the lab, on the page's canvases.

use gridcast::app::draw::canvas::Colour;
use gridcast::app::lab::Method;
use gridcast::app::viewer::{Minimap, SCALES, Viewer};
use gridcast::glam::{DVec2, IVec2, UVec2};
use gridcast::{Backend, Camera, Engine, Error, Frame, Pose, World, limits};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d;

use crate::level::Level;
use crate::screen::{GpuScreen, put_pixels};
use crate::values::{Result, pack_painting, thrown, to_js, unpack_painting};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Settings { fov: number; shading: number; scale: number; minimap: number; method: number; radius: number }
export interface Shown {
  size: [number, number]; onGpu: boolean; gpuFailure: string | null; overflowed: boolean;
  cell: [number, number]; legend: [count: number, label: string, colour: number[]][];
}";

/// A choice is its number in its list. Any number is taken as the nearest that is allowed.
#[derive(Serialize, Deserialize)]
struct Settings {
    fov: f64,
    shading: f64,
    scale: f64,
    minimap: f64,
    method: f64,
    radius: f64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown {
    size: [u32; 2],
    on_gpu: bool,
    gpu_failure: Option<String>,
    overflowed: bool,
    cell: [i32; 2],
    legend: Vec<(usize, &'static str, Colour)>,
}

#[wasm_bindgen]
pub struct Stage {
    viewer: Viewer,
    cpu: Engine,
    gpu: Option<GpuScreen>,
    frame: Frame,
    view: CanvasRenderingContext2d,
    minimap: CanvasRenderingContext2d,
    /// In the screen's own pixels.
    size: UVec2,
}

fn choose<T: Copy>(list: &[T], number: f64) -> T {
    list[(number as usize).min(list.len() - 1)]
}

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new(view: CanvasRenderingContext2d, minimap: CanvasRenderingContext2d) -> Result<Self> {
        let viewer = Viewer::new(World::new(1, 1)?, Camera::new(Pose::default()));
        let cpu = Engine::new(Backend::Auto)?;
        Ok(Self { viewer, cpu, gpu: None, frame: Frame::new(1, 1)?, view, minimap, size: UVec2::ONE })
    }

    #[wasm_bindgen(js_name = useGpu)]
    pub fn use_gpu(&mut self, gpu: GpuScreen) {
        self.gpu = Some(gpu);
    }

    /// `pose` is as [`Self::pose`] gives it; with any other the player goes to the start.
    pub fn enter(&mut self, level: &Level, painting: &[i32], pose: &[f64]) -> Result {
        let world = level.painted(painting)?;
        let mut camera = self.viewer.play.camera;
        camera.eye = None;
        let (pose, pitch, feet) = match *pose {
            [x, y, yaw, pitch, ref feet @ ..] if pose.iter().all(|part| part.abs() <= limits::COORDINATE) => {
                (Pose::new(x, y, yaw), pitch, feet.first().copied())
            }
            _ => (world.start().unwrap_or_default(), 0.0, world.start_height()),
        };
        camera.pose = pose;
        camera.pitch = pitch;
        self.viewer.enter(world, camera);
        feet.into_iter().for_each(|feet| self.viewer.play.stand_at(feet));
        self.viewer.play.turn(0.0, 0.0);
        self.viewer.workbench.painting = unpack_painting(painting);
        Ok(())
    }

    /// x, y, yaw, pitch, and the height of the feet.
    pub fn pose(&self) -> Vec<f64> {
        let Camera { pose, pitch, .. } = self.viewer.play.camera;
        vec![pose.position.x, pose.position.y, pose.yaw, pitch, self.viewer.play.feet()]
    }

    pub fn painting(&self) -> Vec<i32> {
        pack_painting(&self.viewer.workbench.painting)
    }

    #[wasm_bindgen(unchecked_return_type = "Settings")]
    pub fn settings(&self) -> Result<JsValue> {
        let Viewer { play, workbench, .. } = &self.viewer;
        to_js(&Settings {
            fov: play.camera.fov,
            shading: play.camera.depth_shading.into(),
            scale: self.viewer.scale as f64,
            minimap: (self.viewer.minimap as u8).into(),
            method: (workbench.method as u8).into(),
            radius: workbench.radius().into(),
        })
    }

    pub fn apply(&mut self, #[wasm_bindgen(unchecked_param_type = "Settings")] settings: JsValue) -> Result {
        let settings: Settings = serde_wasm_bindgen::from_value(settings).map_err(thrown)?;
        let viewer = &mut self.viewer;
        viewer.set_fov(settings.fov);
        viewer.play.camera.depth_shading = settings.shading != 0.0;
        viewer.scale = (settings.scale as usize).min(SCALES.len() - 1);
        viewer.minimap = choose(&Minimap::ALL, settings.minimap);
        viewer.workbench.method = choose(&Method::ALL, settings.method);
        viewer.workbench.set_radius(settings.radius as u32);
        Ok(())
    }

    #[wasm_bindgen(js_name = showLab)]
    pub fn show_lab(&mut self, in_lab: bool) {
        self.viewer.in_lab = in_lab;
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.size = UVec2::new(width, height).max(UVec2::ONE);
    }

    pub fn hold(&mut self, key: &str, is_down: bool) {
        self.viewer.hold(key, is_down);
    }

    pub fn press(&mut self, key: &str) -> Result {
        self.viewer.press(key).map_err(thrown)
    }

    #[wasm_bindgen(js_name = letGo)]
    pub fn let_go(&mut self) {
        self.viewer.let_go();
    }

    pub fn push(&mut self, forward: f64, right: f64) {
        self.viewer.stick = DVec2::new(forward, right);
    }

    pub fn turn(&mut self, yaw: f64, pitch: f64) {
        self.viewer.play.turn(yaw, pitch);
    }

    pub fn scroll(&mut self, notches: f64) {
        self.viewer.scroll(notches);
    }

    pub fn click(&mut self, is_left: bool) -> Result {
        self.viewer.click(is_left, &mut self.cpu).map_err(thrown)
    }

    #[wasm_bindgen(js_name = endStroke)]
    pub fn end_stroke(&mut self) {
        self.viewer.workbench.brush = None;
    }

    /// Moves the lab's query to a place on the stage, given from 0 to 1 on each axis.
    pub fn point(&mut self, across: f64, down: f64) -> Result {
        self.viewer.workbench.cursor = Some(DVec2::new(across, down) * self.size.as_dvec2());
        self.aim()
    }

    /// Moves the lab's query by cells.
    pub fn nudge(&mut self, east: i32, south: i32) -> Result {
        self.viewer.workbench.nudge(&self.viewer.play, IVec2::new(east, south));
        self.aim()
    }

    fn aim(&mut self) -> Result {
        self.viewer.workbench.aim(&mut self.viewer.play, self.size).map(drop).map_err(thrown)
    }

    /// Says whether the picture is still changing.
    pub fn update(&mut self, seconds: f64) -> Result<bool> {
        self.viewer.update(seconds, &mut self.cpu).map_err(thrown)?;
        Ok(self.viewer.is_busy())
    }

    /// If the GPU fails, it is let go and the CPU draws.
    #[wasm_bindgen(unchecked_return_type = "Shown")]
    pub fn draw(&mut self, zoom: u32, wants_gpu: bool) -> Result<JsValue> {
        to_js(&if self.viewer.in_lab { self.draw_lab(zoom)? } else { self.draw_view(zoom, wants_gpu)? })
    }

    fn draw_lab(&mut self, zoom: u32) -> Result<Shown> {
        let (canvas, trial) = self.viewer.lab(self.size, zoom).map_err(thrown)?;
        put_pixels(&self.view, canvas.0.data(), canvas.size())?;
        let cell = self.viewer.workbench.cell.into();
        Ok(Shown { size: self.size.into(), cell, legend: trial.legend().into(), ..Shown::default() })
    }

    fn draw_view(&mut self, zoom: u32, wants_gpu: bool) -> Result<Shown> {
        if let Some(minimap) = self.viewer.minimap(self.size, zoom).map_err(thrown)? {
            put_pixels(&self.minimap, minimap.0.data(), minimap.size())?;
        }
        let scene = self.viewer.scene(self.size);
        let mut shown = Shown { size: scene.size.into(), ..Shown::default() };
        if let Some(gpu) = self.gpu.as_mut().filter(|_| wants_gpu) {
            match gpu.show(scene) {
                Err(error @ Error::Gpu(_)) => shown.gpu_failure = Some(error.to_string()),
                result => return Ok(result.map(|()| Shown { on_gpu: true, ..shown })?),
            }
            self.gpu = None;
        }
        shown.overflowed = scene.render(&mut self.cpu, &mut self.frame)?.overflowed;
        put_pixels(&self.view, self.frame.colour().as_flattened(), scene.size).map(|()| shown)
    }
}

#[wasm_bindgen(js_name = methodTitles)]
pub fn method_titles() -> Vec<String> {
    Method::ALL.map(|method| method.title().to_owned()).into()
}

#[wasm_bindgen(js_name = renderScales)]
pub fn render_scales() -> Vec<f64> {
    SCALES.into()
}
