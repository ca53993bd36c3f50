//! The viewer and the lab, on the page's canvases.

use gridcast::app::lab::Count;
use gridcast::app::places::{Stance, places};
use gridcast::app::snapshot::Snapshot;
use gridcast::app::viewer::Viewer;
use gridcast::app::workbench::LabPicture;
use gridcast::glam::{DVec2, UVec2};
use gridcast::{Backend, Camera, Engine, Error, Frame, Pose, World, limits};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d;

use crate::level::Level;
use crate::screen::{GpuScreen, put_pixels};
use crate::values::{JsPainting, Result, from_js, to_js};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Count { count: number; colour: number[]; label: string; meaning: string }
export interface LabShown {
  counts: Count[]; progress: number; history: [undoable: number, redoable: number]; resistance: number | null;
}
export interface Shown {
  size: [number, number]; onGpu: boolean; gpuFailure: string | null; overflowed: boolean; hasLantern: boolean;
  isCrouching: boolean; lab: LabShown | null;
}
export interface Sights { places: [name: string, pose: number[]][]; floors: number[]; hasSky: boolean }";

#[derive(Serialize)]
struct LabShown {
    counts: Vec<Count>,
    progress: f64,
    history: [usize; 2],
    resistance: Option<f64>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown {
    size: [u32; 2],
    on_gpu: bool,
    gpu_failure: Option<String>,
    overflowed: bool,
    has_lantern: bool,
    is_crouching: bool,
    lab: Option<LabShown>,
}

/// What the level that is up has to show.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Sights<'a> {
    places: Vec<(&'a str, Vec<f64>)>,
    floors: &'a [f64],
    has_sky: bool,
}

#[wasm_bindgen]
pub struct Stage {
    pub(crate) viewer: Viewer,
    pub(crate) cpu: Engine,
    gpu: Option<GpuScreen>,
    /// Finding one for a map that gives none takes a while.
    start: Stance,
    frame: Frame,
    view: CanvasRenderingContext2d,
    minimap: CanvasRenderingContext2d,
}

fn numbers_of(Stance { pose, pitch, feet }: Stance) -> Vec<f64> {
    [pose.position.x, pose.position.y, pose.yaw, pitch].into_iter().chain(feet).collect()
}

#[wasm_bindgen]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new(view: CanvasRenderingContext2d, minimap: CanvasRenderingContext2d) -> Result<Self> {
        let viewer = Viewer::new(World::new(1, 1)?, Camera::new(Pose::default()));
        let start = viewer.play.stance();
        Ok(Self { viewer, cpu: Engine::new(Backend::Auto)?, gpu: None, start, frame: Frame::new(1, 1)?, view, minimap })
    }

    #[wasm_bindgen(js_name = useGpu)]
    pub fn use_gpu(&mut self, gpu: GpuScreen) {
        self.gpu = Some(gpu);
    }

    fn next_camera(&self) -> Camera {
        let mut camera = self.viewer.play.camera;
        camera.eye = None;
        camera
    }

    /// Goes to the start of a level.
    pub fn enter(&mut self, level: &Level, painting: JsPainting) -> Result {
        let (world, painter) = level.painted(painting)?;
        self.start = Stance::at_start(&level.loaded()?.world);
        self.viewer.enter(world, self.next_camera(), painter);
        Ok(self.viewer.play.stand(self.start)?)
    }

    /// Stays put in a new version of the level, in which nothing has been blasted or opened.
    pub fn reenter(&mut self, level: &Level, painting: JsPainting) -> Result {
        let (world, painter) = level.painted(painting)?;
        Ok(self.viewer.reenter(world, self.next_camera(), painter)?)
    }

    /// x, y, yaw, pitch, and the height of the feet.
    pub fn pose(&self) -> Vec<f64> {
        numbers_of(self.viewer.play.stance())
    }

    /// With other numbers than [`Self::pose`] gives, nothing happens.
    pub fn stand(&mut self, pose: &[f64]) -> Result {
        match *pose {
            [x, y, yaw, pitch, ref feet @ ..] if pose.iter().all(|part| part.abs() <= limits::COORDINATE) => {
                self.viewer.workbench.follow_player();
                let feet = feet.first().copied().filter(|feet| feet.abs() < limits::HEIGHT);
                Ok(self.viewer.play.stand(Stance { pose: Pose::new(x, y, yaw), pitch, feet })?)
            }
            _ => Ok(()),
        }
    }

    #[wasm_bindgen(unchecked_return_type = "Sights")]
    pub fn sights(&self) -> Result<JsValue> {
        let world = &self.viewer.play.world;
        let has_sky = world.tiles().any(|(_, tile)| tile.ceiling.is_none());
        let places = [("The start", self.start)].into_iter().chain(places(world));
        to_js(&Sights {
            places: places.map(|(name, stance)| (name, numbers_of(stance))).collect(),
            floors: world.floors(),
            has_sky,
        })
    }

    /// What play has changed.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn snapshot(&self) -> Result<JsValue> {
        to_js(&Snapshot::of(&self.viewer.play))
    }

    /// The level must just have been entered.
    pub fn restore(&mut self, #[wasm_bindgen(unchecked_param_type = "unknown")] snapshot: JsValue) -> Result {
        Ok(from_js::<Snapshot>(snapshot)?.restore(&mut self.viewer.play)?)
    }

    #[wasm_bindgen(js_name = showLab)]
    pub fn show_lab(&mut self, in_lab: bool) {
        self.viewer.in_lab = in_lab;
    }

    /// In the screen's own pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.viewer.workbench.pixels = UVec2::new(width, height).max(UVec2::ONE);
    }

    pub fn hold(&mut self, key: &str, is_down: bool) {
        self.viewer.hold(key, is_down);
    }

    pub fn press(&mut self, key: &str) -> Result {
        Ok(self.viewer.press(key)?)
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
        Ok(self.viewer.click(is_left, &mut self.cpu)?)
    }

    /// Says whether the picture is still changing.
    pub fn update(&mut self, seconds: f64) -> Result<bool> {
        self.viewer.update(seconds, &mut self.cpu)?;
        Ok(self.viewer.is_busy())
    }

    /// If the GPU fails, it is let go and the CPU draws.
    #[wasm_bindgen(unchecked_return_type = "Shown")]
    pub fn draw(&mut self, zoom: u32, wants_gpu: bool) -> Result<JsValue> {
        let size = self.viewer.workbench.pixels;
        let shown = if self.viewer.in_lab { self.draw_lab(size, zoom) } else { self.draw_view(size, zoom, wants_gpu) };
        to_js(&Shown { has_lantern: self.viewer.play.has_lantern(), is_crouching: self.viewer.wish().crouch, ..shown? })
    }

    fn draw_lab(&mut self, size: UVec2, zoom: u32) -> Result<Shown> {
        let LabPicture { canvas, legend, progress } = self.viewer.lab(size, zoom)?;
        put_pixels(&self.view, canvas.0.data(), canvas.size())?;
        let resistance = self.viewer.workbench.painter.painting().resistance;
        let lab = LabShown { counts: legend.counts, progress, history: self.viewer.workbench.history(), resistance };
        Ok(Shown { size: size.into(), lab: Some(lab), ..Shown::default() })
    }

    fn draw_view(&mut self, size: UVec2, zoom: u32, wants_gpu: bool) -> Result<Shown> {
        if let Some(minimap) = self.viewer.minimap(size, zoom)? {
            put_pixels(&self.minimap, minimap.0.data(), minimap.size())?;
        }
        let scene = self.viewer.scene(size);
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
