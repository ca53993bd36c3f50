use glam::UVec2;
use gridcast_core::support::{check_frame_size, within};
use gridcast_core::{Result, limits};

use super::context::Context;
use super::recorder::{check_output, window};
use super::shaders::{Picture, blit_source};

/// Draws a buffer of pixels in a render pass, so that a frame reaches the screen with no readback.
/// It handles BGRA and sRGB targets, and blends by premultiplied alpha.
#[derive(Debug)]
pub struct Blitter {
    context: Context,
    pipeline: wgpu::RenderPipeline,
    decode: bool,
}

impl Blitter {
    /// For passes with one colour attachment of this format, and no depth attachment.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let (label, source) = (Some("gridcast"), wgpu::ShaderSource::Wgsl(blit_source().into()));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = &[Some(wgpu::ColorTargetState { blend, ..format.into() })];
        let options = wgpu::PipelineCompilationOptions::default;
        let vertex = wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] };
        let fragment = wgpu::FragmentState { module, entry_point: None, compilation_options: options(), targets };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: None,
            vertex,
            fragment: Some(fragment),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { context: Context::new(device, queue), pipeline, decode: format.has_srgb_suffix() }
    }

    /// Stretches `size` RGBA pixels over the pass's viewport.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pixels: wgpu::BufferSlice<'_>,
        size: impl Into<UVec2>,
    ) -> Result<()> {
        self.draw_samples(pass, pixels, size, 1)
    }

    /// The same for a frame that was drawn `samples` times as large each way. It shows the means that
    /// [`Engine::set_samples`](gridcast_core::Engine::set_samples) gives.
    pub fn draw_samples(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pixels: wgpu::BufferSlice<'_>,
        size: impl Into<UVec2>,
        samples: u32,
    ) -> Result<()> {
        let size = size.into();
        let samples = within("the number of samples", samples, 1..=limits::SAMPLES)?;
        let fine = size.saturating_mul(UVec2::splat(samples));
        let words = check_frame_size(fine.x, fine.y)?.element_product() as usize;
        check_output(pixels, words)?;
        let (resource, first) = window(pixels, 0..words);
        let picture = self.context.uniform(&Picture {
            size: size.as_ivec2(),
            first,
            decode: self.decode.into(),
            samples,
            padding: 0,
        });
        let resources = [picture.as_entire_binding(), resource].map(Some);
        let group = self.context.bind(&self.pipeline.get_bind_group_layout(0), resources);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}
