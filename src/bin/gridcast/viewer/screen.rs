//! Renders on the chosen backend and gets the pixels to the window, with or without a GPU.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use gridcast::app::draw::canvas::Canvas;
use gridcast::app::present::{GpuSurface, Picture, Scene};
use gridcast::glam::UVec2;
use gridcast::{Backend, Engine, Error, Frame};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::surfaces::{SoftSurface, open_gpu};

const MARK: [u8; 4] = [255, 0, 255, 255];

pub struct Overlay {
    pub canvas: Canvas,
    pub corner: UVec2,
}

pub struct Screen {
    pub window: Arc<Window>,
    gpu_surface: Option<GpuSurface>,
    /// It is made by the first frame that has no GPU surface.
    soft_surface: Option<SoftSurface>,
    /// A GPU surface has failed. Windows cannot draw plainly where one has been, so the window must be replaced.
    pub needs_new_window: bool,
    backend: Backend,
    cpu: Engine,
    reference: Engine,
    gpu: Option<Engine>,
    frame: Frame,
    /// Smoothed, in seconds; `None` while frames stay on the GPU, where nothing waits for them.
    pub render_time: Option<f64>,
    /// Whether to mark the pixels that differ from the reference.
    pub marks_differences: bool,
    pub differing: Option<usize>,
    pub overflowed: bool,
    /// Something to tell the user.
    pub notice: Option<String>,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle, wanted: Backend) -> Result<Self> {
        let opened = match wanted {
            Backend::Gpu => Some(open_gpu(&window, display, true)?),
            Backend::Auto => open_gpu(&window, display, false).ok(),
            _ => None,
        };
        let (gpu_surface, gpu) = opened.map(|(surface, gpu)| (surface, gpu.into())).unzip();
        let on_cpu = if wanted == Backend::Reference { wanted } else { Backend::Cpu };
        Ok(Self {
            backend: if gpu.is_some() { Backend::Gpu } else { on_cpu },
            cpu: Engine::new(Backend::Cpu)?,
            reference: Engine::new(Backend::Reference)?,
            frame: Frame::new(1, 1)?,
            render_time: None,
            marks_differences: false,
            differing: None,
            overflowed: false,
            notice: None,
            needs_new_window: false,
            window,
            gpu_surface,
            soft_surface: None,
            gpu,
        })
    }

    pub fn move_to(&mut self, window: Arc<Window>) {
        self.soft_surface = None;
        self.window = window;
        self.needs_new_window = false;
    }

    pub fn size(&self) -> UVec2 {
        <[u32; 2]>::from(self.window.inner_size()).into()
    }

    /// How many times larger to draw text.
    pub fn zoom(&self) -> u32 {
        (self.window.scale_factor().round() as u32).max(1)
    }

    /// For the game's own small queries, which must not wait on a GPU.
    pub fn cpu(&mut self) -> &mut Engine {
        &mut self.cpu
    }

    pub fn is_on_hardware(&mut self) -> bool {
        self.backend == Backend::Gpu
            && self.gpu.as_mut().and_then(Engine::gpu).is_some_and(|gpu| !gridcast::gpu::is_software(gpu.info()))
    }

    pub fn backend_name(&self) -> String {
        match (self.backend, &self.gpu) {
            (Backend::Gpu, Some(gpu)) => format!("gpu: {gpu}"),
            (Backend::Reference, _) => "reference".to_owned(),
            _ => format!("cpu: {}", self.cpu),
        }
    }

    pub fn next_backend(&mut self) {
        let current = self.backend;
        self.backend = match current {
            Backend::Cpu if self.open_gpu() => Backend::Gpu,
            Backend::Cpu | Backend::Gpu => Backend::Reference,
            _ => Backend::Cpu,
        };
    }

    fn open_gpu(&mut self) -> bool {
        if self.gpu.is_none() {
            self.gpu = Engine::new(Backend::Gpu).inspect_err(|error| self.notice = Some(error.to_string())).ok();
        }
        self.gpu.is_some()
    }

    /// With no scene, the overlays are all there is. If the GPU fails, the CPU carries on.
    pub fn show(&mut self, scene: Option<Scene<'_>>, overlays: &[Overlay]) -> Result<()> {
        let Err(error) = self.try_to_show(scene, overlays) else { return Ok(()) };
        if !matches!(error.downcast_ref(), Some(Error::Gpu(_))) {
            return Err(error);
        }
        crate::output::warn(format_args!("{error}; carrying on with the CPU"));
        self.notice = Some(format!("{error}\nCarrying on with the CPU"));
        self.needs_new_window = self.gpu_surface.take().is_some();
        self.gpu = None;
        self.backend = Backend::Cpu;
        if self.needs_new_window { Ok(()) } else { self.try_to_show(scene, overlays) }
    }

    fn try_to_show(&mut self, scene: Option<Scene<'_>>, overlays: &[Overlay]) -> Result<()> {
        let (start, window, mut marked) = (Instant::now(), self.size(), Vec::new());
        let direct =
            scene.filter(|_| self.backend == Backend::Gpu && self.gpu_surface.is_some() && !self.marks_differences);
        (self.differing, self.overflowed) = (None, false);
        let mut pictures = Vec::new();
        if let (Some(scene), None) = (scene, direct) {
            self.render(scene, &mut marked)?;
            let pixels = if self.marks_differences { &marked } else { self.frame.colour() };
            pictures.push(Picture { pixels, size: scene.size, corner: UVec2::ZERO, area: scene.area });
        }
        let spent = start.elapsed().as_secs_f64();
        self.render_time = direct.is_none().then(|| self.render_time.map_or(spent, |time| time + (spent - time) * 0.1));
        pictures.extend(overlays.iter().map(|Overlay { canvas, corner }| Picture {
            pixels: bytemuck::cast_slice(canvas.0.data()),
            size: canvas.size(),
            corner: *corner,
            area: canvas.size(),
        }));
        if let (Some(surface), Some(gpu)) = (&mut self.gpu_surface, self.gpu.as_mut().and_then(Engine::gpu)) {
            return Ok(surface.present(gpu, window, direct, &pictures, || self.window.pre_present_notify())?);
        }
        match &mut self.soft_surface {
            Some(surface) => surface.present(window, &pictures),
            None => self.soft_surface.insert(SoftSurface::open(&self.window)?).present(window, &pictures),
        }
    }

    /// Renders into host memory. To mark differences it also fills `marked`.
    fn render(&mut self, scene: Scene<'_>, marked: &mut Vec<[u8; 4]>) -> Result<()> {
        let engine = match (self.backend, &mut self.gpu) {
            (Backend::Gpu, Some(gpu)) => gpu,
            (Backend::Reference, _) => &mut self.reference,
            _ => &mut self.cpu,
        };
        self.overflowed = scene.render(engine, &mut self.frame)?.overflowed;
        if self.marks_differences {
            let mut expected = Frame::new(scene.size.x, scene.size.y)?;
            scene.render(&mut self.reference, &mut expected)?;
            *marked = mark_differences(self.frame.colour(), expected.colour());
            self.differing = Some(marked.iter().filter(|&&pixel| pixel == MARK).count());
        }
        Ok(())
    }
}

/// Dims the pixels that agree, so that one that does not stands out.
fn mark_differences(found: &[[u8; 4]], expected: &[[u8; 4]]) -> Vec<[u8; 4]> {
    let mark = |(found, expected): (&[u8; 4], &[u8; 4])| {
        if found == expected { [found[0] / 2, found[1] / 2, found[2] / 2, 255] } else { MARK }
    };
    found.iter().zip(expected).map(mark).collect()
}

#[test]
fn only_a_differing_pixel_is_marked() {
    assert_eq!(mark_differences(&[MARK, [9, 9, 9, 255]], &[MARK, [9, 9, 8, 255]]), [[127, 0, 127, 255], MARK]);
}
