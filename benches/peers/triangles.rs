//! The peer for a world with height: its mesh through wgpu's render pipeline, with a draw call for each texture.

use gridcast::glam::{Mat4, UVec2, Vec4};
use gridcast::{Camera, World, gpu};
use gridcast_core::kernel::{self, MIP_ENTRIES, ONE, View, WorldTables};
use wgpu::util::DeviceExt;

use crate::Result;
use crate::mesh::{Mesh, Vertex};

const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const NEAREST: f32 = 0.02;

struct Draw {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    vertices: wgpu::Buffer,
}

pub struct Triangles<'a> {
    gpu: &'a gpu::Headless,
    colour: wgpu::Texture,
    depth: wgpu::Texture,
    draws: Vec<Draw>,
    pub count: usize,
}

fn describe(size: UVec2, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A picture with as many of its mipmaps as halve exactly.
fn upload(gpu: &gpu::Headless, tables: &WorldTables<'_>, picture: u32) -> wgpu::TextureView {
    let mips = &tables.mips.items[(picture * MIP_ENTRIES) as usize..][..MIP_ENTRIES as usize];
    let size_of = |word: u32| UVec2::new(word & 0xffff, word >> 16);
    let size = size_of(mips[0].size);
    let levels = (0..).map_while(|level: u32| mips.iter().find(|mip| size_of(mip.size) == size >> level));
    let levels = Vec::from_iter(levels);
    let shared = tables.shared_texels.items;
    let texel = |index: usize| shared.get(index).copied().unwrap_or_else(|| tables.own_texels[index - shared.len()]);
    let indices = levels.iter().flat_map(|mip| mip.first_texel..mip.first_texel + size_of(mip.size).element_product());
    let texels = Vec::from_iter(indices.map(|index| texel(index as usize)));
    let plain = describe(size, COLOUR, wgpu::TextureUsages::TEXTURE_BINDING);
    let description = wgpu::TextureDescriptor { mip_level_count: levels.len() as u32, ..plain };
    let bytes = bytemuck::cast_slice(&texels);
    let texture = gpu.device().create_texture_with_data(gpu.queue(), &description, Default::default(), bytes);
    texture.create_view(&Default::default())
}

fn pipeline(device: &wgpu::Device, is_blended: bool) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("triangles.wgsl"));
    let layout = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x3, 3 => Float32],
    };
    let blend = is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(layout)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..COLOUR.into() })],
        }),
        primitive: wgpu::PrimitiveState {
            front_face: wgpu::FrontFace::Cw,
            cull_mode: Some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(!is_blended),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// For a level camera. Depth falls from one toward zero.
fn projection(camera: &Camera, view: &View) -> Mat4 {
    let eye = camera.pose.position.as_vec2();
    let forward = camera.pose.direction().as_vec2();
    let across = 1.0 / camera.plane().length() as f32;
    let along = |way: gridcast::glam::Vec2| Vec4::new(way.x, way.y, 0.0, -way.dot(eye));
    let up = Vec4::new(0.0, 0.0, 1.0, -view.eye_height as f32 / ONE as f32) * view.width as f32 / view.height as f32;
    Mat4::from_cols(along(forward.perp()) * across, up * across, Vec4::W * NEAREST, along(forward)).transpose()
}

impl<'a> Triangles<'a> {
    pub fn new(gpu: &'a gpu::Headless, world: &World, camera: &Camera, size: UVec2) -> Result<Self> {
        let device = gpu.device();
        let mut views = Vec::new();
        kernel::make_views(&[world.into()], &[*camera], size, &mut views)?;
        let mesh = Mesh::of(world, camera, views[0])?;
        let air = world.atmosphere();
        let [red, green, blue, _] = views[0].fog.to_le_bytes().map(|byte| f32::from(byte) / 255.0);
        let scene = [&projection(camera, &views[0]).to_cols_array()[..], &[red, green, blue, air.fog_distance as f32]];
        let filled = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let scene = filled(bytemuck::cast_slice(&scene.concat()), wgpu::BufferUsages::UNIFORM);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            ..Default::default()
        });
        let pipelines = [false, true].map(|is_blended| pipeline(device, is_blended));
        let draws = mesh.triangles.iter().map(|(material, vertices)| {
            let pipeline = pipelines[usize::from(material.is_blended)].clone();
            let picture = upload(gpu, &WorldTables::of(world), material.picture);
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: scene.as_entire_binding() },
                    wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&picture) },
                    wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&sampler) },
                ],
            });
            Draw { pipeline, group, vertices: filled(bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX) }
        });
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let [colour, depth] = [COLOUR, DEPTH].map(|format| device.create_texture(&describe(size, format, usage)));
        let count = mesh.triangles.values().map(|vertices| vertices.len() / 3).sum();
        Ok(Self { gpu, colour, depth, draws: draws.collect(), count })
    }

    /// Waits for a frame, which stays on the device.
    pub fn draw(&self) -> Result {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colour.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for Draw { pipeline, group, vertices } in &self.draws {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..(vertices.size() as usize / size_of::<Vertex>()) as u32, 0..1);
        }
        drop(pass);
        self.wait_for(encoder)
    }

    fn wait_for(&self, encoder: wgpu::CommandEncoder) -> Result {
        self.gpu.queue().submit([encoder.finish()]);
        Ok(self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    /// The last frame's RGBA.
    pub fn read(&self) -> Result<Vec<u8>> {
        let buffer = self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(self.colour.width() * self.colour.height() * 4),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.colour.width() * 4), ..Default::default() };
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.colour.as_image_copy(), target, self.colour.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.wait_for(encoder)?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
