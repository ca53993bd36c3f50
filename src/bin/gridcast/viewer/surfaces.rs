//! The two ways of getting pixels into a window.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use gridcast::app::present::{GpuSurface, Picture};
use gridcast::glam::UVec2;
use gridcast::gpu::{self, Headless};
use gridcast::wgpu;
use rayon::prelude::*;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

/// Needs no GPU.
pub struct SoftSurface(softbuffer::Surface<Arc<Window>, Arc<Window>>);

fn soft_error(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}

impl SoftSurface {
    pub fn open(window: &Arc<Window>) -> Result<Self> {
        let context = softbuffer::Context::new(Arc::clone(window)).map_err(soft_error)?;
        softbuffer::Surface::new(&context, Arc::clone(window)).map(Self).map_err(soft_error)
    }

    /// The first picture is opaque.
    pub fn present(&mut self, window: UVec2, pictures: &[Picture<'_>]) -> Result<()> {
        let [width, height] = window.to_array().map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        let target = Arc::clone(self.0.window());
        self.0.resize(width, height).map_err(soft_error)?;
        let mut buffer = self.0.buffer_mut().map_err(soft_error)?;
        buffer.par_chunks_exact_mut(width.get() as usize).enumerate().with_min_len(32).for_each(|(y, line)| {
            pictures.iter().enumerate().for_each(|(index, picture)| draw_line(picture, y as u32, line, index == 0));
        });
        // On Wayland, this makes the next frame wait until the display wants one.
        target.pre_present_notify();
        buffer.present().map_err(soft_error)
    }
}

fn draw_line(picture: &Picture<'_>, y: u32, line: &mut [u32], opaque: bool) {
    let Some(y) = y.checked_sub(picture.corner.y).filter(|&y| y < picture.area.y) else { return };
    let source =
        &picture.pixels[(y * picture.size.y / picture.area.y * picture.size.x) as usize..][..picture.size.x as usize];
    let start = line.len().min(picture.corner.x as usize);
    let line = line[start..].iter_mut().take(picture.area.x as usize);
    let pack = |[red, green, blue, _]: [u8; 4]| u32::from_be_bytes([0, red, green, blue]);
    if !opaque {
        for (under, &over) in line.zip(source) {
            let keep = |mask: u32| (((*under & mask) * u32::from(255 - over[3])) >> 8) & mask;
            *under = (keep(0xff_00ff) | keep(0xff00)) + pack(over);
        }
    } else if picture.size.x == picture.area.x {
        line.zip(source).for_each(|(pixel, &source)| *pixel = pack(source));
    } else {
        let step = (u64::from(picture.size.x) << 32) / u64::from(picture.area.x);
        line.zip(0..).for_each(|(pixel, x): (_, u64)| *pixel = pack(source[((x * step + step / 2) >> 32) as usize]));
    }
}

pub fn open_gpu(
    window: &Arc<Window>,
    display: OwnedDisplayHandle,
    allow_software: bool,
) -> Result<(GpuSurface, Headless)> {
    let fitting = |instance: wgpu::Instance| {
        let surface = instance.create_surface(Arc::clone(window)).ok()?;
        let is_fit = |adapter: &wgpu::Adapter| {
            (allow_software || !gpu::is_software(&adapter.get_info()))
                && surface.get_default_config(adapter, 1, 1).is_some()
        };
        Some((gpu::adapters_of(&instance).into_iter().find(is_fit)?, surface, instance))
    };
    let instances = gpu::instances(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
    let (adapter, surface, instance) = (instances.into_iter().filter_map(fitting))
        .min_by_key(|(adapter, ..)| gpu::is_software(&adapter.get_info()))
        .context("no GPU adapter can draw in the window")?;
    let window = Arc::clone(window);
    Ok(pollster::block_on(GpuSurface::open(&adapter, surface, move || instance.create_surface(Arc::clone(&window))))?)
}
