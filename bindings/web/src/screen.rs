//! The two ways of getting pixels into a canvas.

use gridcast::app::present::{GpuSurface, Scene};
use gridcast::glam::UVec2;
use gridcast::gpu::Headless;
use gridcast::wgpu;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::values::{Fault, Result, thrown};

/// A device, and the canvas that it draws on with no readback.
#[wasm_bindgen]
pub struct GpuScreen {
    surface: GpuSurface,
    gpu: Headless,
}

#[wasm_bindgen]
impl GpuScreen {
    pub async fn open(canvas: HtmlCanvasElement) -> Result<GpuScreen> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let make_surface = move || instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
        let (surface, gpu) = GpuSurface::open(&adapter, make_surface()?, make_surface).await?;
        Ok(Self { surface, gpu })
    }
}

impl GpuScreen {
    /// The canvas has the size of the frame, and the browser stretches it.
    pub fn show(&mut self, scene: Scene<'_>) -> gridcast::Result<()> {
        self.surface.present(&mut self.gpu, scene.size, Some(Scene { area: scene.size, ..scene }), &[], || {})
    }
}

fn too_large(size: UVec2) -> Fault {
    thrown(format!("this browser cannot show a picture of {}x{}", size.x, size.y))
}

/// A copy, which outlasts the module's memory.
pub fn image(pixels: &[u8], size: UVec2) -> Result<ImageData> {
    ImageData::new_with_js_u8_clamped_array(&pixels.into(), size.x).map_err(|_| too_large(size))
}

pub fn put_pixels(context: &CanvasRenderingContext2d, pixels: &[u8], size: UVec2) -> Result {
    if let Some(canvas) = context.canvas().filter(|canvas| UVec2::new(canvas.width(), canvas.height()) != size) {
        canvas.set_width(size.x);
        canvas.set_height(size.y);
    }
    ImageData::new_with_u8_clamped_array(Clamped(pixels), size.x)
        .and_then(|image| context.put_image_data(&image, 0.0, 0.0))
        .map_err(|_| too_large(size))
}
