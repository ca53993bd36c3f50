//! Gets frames and overlays onto a GPU surface: a window's or a canvas's.

use std::borrow::Cow;

use glam::UVec2;

use super::draw::canvas::places_in;
use crate::gpu::{Blitter, Headless, Planes};
use crate::{Camera, Drawn, Engine, Error, Frame, World, limits};

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a World,
    pub camera: &'a Camera,
    /// The pixels to render, and the part of the window that they are stretched over.
    pub size: UVec2,
    pub area: UVec2,
    /// Each way, for each pixel.
    pub samples: u32,
}

impl Scene<'_> {
    /// Renders into host memory. A `frame` of another size is replaced.
    pub fn render(&self, engine: &mut Engine, frame: &mut Frame) -> Result<Drawn, Error> {
        if frame.size() != self.size {
            *frame = Frame::new(self.size.x, self.size.y)?;
        }
        engine.set_samples(self.samples)?;
        engine.render(self.world, self.camera, frame)
    }
}

/// A buffer of `size` bytes for a kernel's results.
pub fn output_buffer(gpu: &Headless, size: u64) -> wgpu::Buffer {
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
    gpu.device().create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

/// Premultiplied pixels, and the part of the window to stretch them over.
pub struct Picture<'a> {
    pub pixels: &'a [[u8; 4]],
    pub size: UVec2,
    pub corner: UVec2,
    pub area: UVec2,
}

impl Picture<'_> {
    /// The corners and sizes of pieces that are no larger than a frame, which is all that a blitter takes.
    fn pieces(&self) -> impl Iterator<Item = (UVec2, UVec2)> {
        let most = UVec2::new(limits::FRAME_WIDTH, limits::FRAME_HEIGHT);
        let corners = places_in((self.size + most - 1) / most).map(move |piece| piece * most);
        corners.map(move |corner| (corner, most.min(self.size - corner)))
    }

    fn crop(&self, corner: UVec2, size: UVec2) -> Cow<'_, [[u8; 4]]> {
        if size == self.size {
            return self.pixels.into();
        }
        let lines = self.pixels.chunks_exact(self.size.x as usize).skip(corner.y as usize).take(size.y as usize);
        lines.map(|line| &line[corner.x as usize..][..size.x as usize]).collect::<Vec<_>>().concat().into()
    }
}

/// Frames drawn on this surface's device reach the screen with no readback.
pub struct GpuSurface {
    make_surface: Box<dyn Fn() -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError>>,
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    suboptimal: bool,
    blitter: Blitter,
    /// One for the frame, then one for each piece of a picture.
    buffers: Vec<Option<wgpu::Buffer>>,
}

impl GpuSurface {
    /// `make_surface` is called if `surface` is ever lost.
    pub async fn open(
        adapter: &wgpu::Adapter,
        surface: wgpu::Surface<'static>,
        make_surface: impl Fn() -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError> + 'static,
    ) -> Result<(Self, Headless), Error> {
        let unfit = || Error::NoAdapter("it cannot draw in the window".to_owned());
        let mut config = surface.get_default_config(adapter, 1, 1).ok_or_else(unfit)?;
        // Overlays blend as they do on the CPU only if the surface takes the bytes as they are.
        let plain = config.format.remove_srgb_suffix();
        if surface.get_capabilities(adapter).formats.contains(&plain) {
            config.format = plain;
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let gpu = Headless::on_async(adapter).await?;
        let blitter = Blitter::new(gpu.device(), gpu.queue(), config.format);
        let make_surface = Box::new(make_surface);
        let surface = Some(surface);
        let buffers = Vec::new();
        Ok((Self { make_surface, surface, config, configured: false, suboptimal: false, blitter, buffers }, gpu))
    }

    fn acquire(&mut self, gpu: &mut Headless, window: UVec2) -> Result<Option<wgpu::SurfaceTexture>, Error> {
        let surface = match &self.surface {
            Some(surface) => surface,
            None => self.surface.insert((self.make_surface)().map_err(|cause| Error::Gpu(cause.to_string()))?),
        };
        if !std::mem::replace(&mut self.configured, true) || window != UVec2::new(self.config.width, self.config.height)
        {
            (self.config.width, self.config.height) = window.into();
            surface.configure(gpu.device(), &self.config);
            // A surface that could not be configured, as for too large a window, must not be asked for a texture.
            gpu.submit(|_, _| Ok(()))?;
        }
        use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Outdated, Suboptimal, Success, Timeout, Validation};
        match surface.get_current_texture() {
            Success(texture) => {
                self.suboptimal = false;
                return Ok(Some(texture));
            }
            Suboptimal(texture) => {
                // It is configured anew for the next frame, but only once: some surfaces never get better.
                self.configured = std::mem::replace(&mut self.suboptimal, true);
                return Ok(Some(texture));
            }
            Timeout | Occluded => {}
            Outdated => self.configured = false,
            Lost => (self.surface, self.configured) = (None, false),
            Validation => return Err(Error::Gpu("the window's surface cannot be used".to_owned())),
        }
        Ok(None)
    }

    fn buffer(&mut self, gpu: &Headless, index: usize, size: UVec2) -> wgpu::Buffer {
        let size = u64::from(size.element_product()) * 4;
        self.buffers.resize(self.buffers.len().max(index + 1), None);
        self.buffers[index].take_if(|buffer| buffer.size() < size);
        self.buffers[index].get_or_insert_with(|| output_buffer(gpu, size)).clone()
    }

    /// Renders `scene` on the device, beneath the pictures.
    pub fn present(
        &mut self,
        gpu: &mut Headless,
        window: UVec2,
        scene: Option<Scene<'_>>,
        pictures: &[Picture<'_>],
        before_presenting: impl FnOnce(),
    ) -> Result<(), Error> {
        // This reports a failed device before the surface is touched.
        gpu.submit(|_, _| Ok(()))?;
        let Some(texture) = self.acquire(gpu, window)? else { return Ok(()) };
        let mut layers = Vec::new();
        if let Some(Scene { world, camera, size, area, samples }) = scene {
            let buffer = self.buffer(gpu, 0, size * samples);
            let planes = Planes::new(size.x * samples, size.y * samples)?.with_colour(buffer.slice(..));
            gpu.submit(|recorder, encoder| recorder.views(encoder, &[world], &[*camera], planes))?;
            layers.push((buffer, size, UVec2::ZERO, area, samples));
        }
        let pieces = pictures.iter().flat_map(|picture| picture.pieces().map(move |piece| (picture, piece)));
        for ((picture, (corner, size)), index) in pieces.zip(1..) {
            let buffer = self.buffer(gpu, index, size);
            gpu.queue().write_buffer(&buffer, 0, picture.crop(corner, size).as_flattened());
            // Only frames are stretched, and they are of one piece.
            let area = if size == picture.size { picture.area } else { size };
            layers.push((buffer, size, picture.corner + corner, area, 1));
        }
        let view = &texture.texture.create_view(&Default::default());
        gpu.submit(|_, encoder| {
            let ops = wgpu::Operations::default();
            let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            layers.iter().try_for_each(|(buffer, size, corner, area, samples)| {
                pass.set_viewport(corner.x as f32, corner.y as f32, area.x as f32, area.y as f32, 0.0, 1.0);
                self.blitter.draw_samples(&mut pass, buffer.slice(..), *size, *samples)
            })
        })?;
        before_presenting();
        gpu.queue().present(texture);
        Ok(())
    }
}

#[test]
fn the_pieces_of_a_large_picture_add_up_to_it() {
    for size in [UVec2::new(2 * limits::FRAME_WIDTH + 1, 2), UVec2::new(3, limits::FRAME_HEIGHT + 1)] {
        let pixels: Vec<[u8; 4]> = (1..=size.element_product()).map(u32::to_le_bytes).collect();
        let picture = Picture { pixels: &pixels, size, corner: UVec2::ZERO, area: size };
        let mut joined = vec![[0; 4]; pixels.len()];
        for (corner, piece) in picture.pieces() {
            assert!(crate::Target::new(piece.x, piece.y).is_ok());
            for (&pixel, index) in picture.crop(corner, piece).iter().zip(0..) {
                joined[((corner.y + index / piece.x) * size.x + corner.x + index % piece.x) as usize] = pixel;
            }
        }
        assert!(joined == pixels);
    }
}
