use glam::UVec2;
use gridcast_core::support::check_frame_size;
use gridcast_core::{PixelLayout, Result};

/// The buffers that views are drawn into, laid out as in a [`Target`](crate::Target).
#[derive(Clone, Copy, Debug)]
pub struct Planes<'a> {
    pub(super) size: UVec2,
    pub(super) layout: PixelLayout,
    pub(super) buffers: [Option<wgpu::BufferSlice<'a>>; 3],
}

impl<'a> Planes<'a> {
    /// For views of this size, with no planes yet.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Ok(Self { size: check_frame_size(width, height)?, layout: PixelLayout::Rgba, buffers: [None; 3] })
    }

    /// Asks for red, green, blue and alpha bytes.
    pub fn with_colour(self, colour: wgpu::BufferSlice<'a>) -> Self {
        self.with_pixels(PixelLayout::Rgba, colour)
    }

    /// Asks for colour in any layout. The slice needs room for whole words; any bytes past the last pixel are kept.
    pub fn with_pixels(mut self, layout: PixelLayout, bytes: wgpu::BufferSlice<'a>) -> Self {
        self.buffers[0] = Some(bytes);
        self.layout = layout;
        self
    }

    /// Asks for depth as `f32`.
    pub fn with_depth(mut self, depth: wgpu::BufferSlice<'a>) -> Self {
        self.buffers[1] = Some(depth);
        self
    }

    /// Asks for [ids](crate::PixelId) as `u32`.
    pub fn with_ids(mut self, ids: wgpu::BufferSlice<'a>) -> Self {
        self.buffers[2] = Some(ids);
        self
    }

    /// The planes that were asked for, each with its number and layout. Depth and ids are whole words, like RGBA.
    pub(super) fn wanted(self) -> impl Iterator<Item = (u32, PixelLayout, wgpu::BufferSlice<'a>)> {
        let planes = (0..).zip([self.layout, PixelLayout::Rgba, PixelLayout::Rgba]).zip(self.buffers);
        planes.filter_map(|((number, layout), buffer)| Some((number, layout, buffer?)))
    }
}
