use glam::UVec2;

use super::layout::PixelLayout;
use super::span::{COLOUR, SPRITE_BIT};
use crate::batch::total;
use crate::error::{Result, invalid, within};
use crate::limits;
use crate::tile::TileId;
use crate::world::sprites::sprite::SpriteId;

/// What a call that draws has to report besides the pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// A column met one of the `COLUMN_` [`limits`](crate::limits), so something distant is missing.
    pub overflowed: bool,
}

/// What a pixel shows. As a number it is 0 for nothing, 1 + the index of a tile, or 2³¹ + the id
/// of a sprite.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct PixelId(pub u32);

impl PixelId {
    /// The tile whose wall, floor or ceiling this is.
    pub fn tile(self) -> Option<TileId> {
        u16::try_from(self.0.wrapping_sub(1)).ok().map(TileId)
    }

    /// The sprite that this is.
    pub fn sprite(self) -> Option<SpriteId> {
        self.0.checked_sub(SPRITE_BIT).map(SpriteId)
    }
}

/// A frame's size, if it is within the limit.
pub fn check_frame_size(width: u32, height: u32) -> Result<UVec2> {
    let width = within("the frame's width", width, 1..=limits::FRAME_WIDTH)?;
    Ok(UVec2::new(width, within("the frame's height", height, 1..=limits::FRAME_HEIGHT)?))
}

/// The caller's memory to draw into: any of three planes, each view after view, row by row from the top.
///
/// ```
/// # use gridcast_core::*;
/// # let mut world = World::new(5, 3)?;
/// # let wall = world.add_tile(Tile::wall(TextureId::GREY))?;
/// # world.set_cell([4, 1], wall)?;
/// let cameras = [1.5, 2.5].map(|x| Camera::new(Pose::new(x, 1.5, 0.0)));
/// let mut depths = [0.0; 2];
/// Engine::new().render_views(&[&world], &cameras, Target::new(1, 1)?.with_depth(&mut depths))?;
/// assert_eq!(depths, [2.5, 1.5]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Target<'a> {
    pub(crate) size: UVec2,
    /// Colour, depth and ids.
    pub(crate) planes: [Option<&'a mut [u8]>; 3],
    pub(crate) layout: PixelLayout,
}

impl<'a> Target<'a> {
    /// A target for views of this size, with no planes yet.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Ok(Self { size: check_frame_size(width, height)?, planes: [None, None, None], layout: PixelLayout::Rgba })
    }

    /// Asks for red, green, blue and an alpha of 255.
    pub fn with_colour(self, colour: &'a mut [[u8; 4]]) -> Self {
        self.with_pixels(PixelLayout::Rgba, colour.as_flattened_mut())
    }

    /// Asks for colour in any layout. Every backend writes it directly.
    pub fn with_pixels(mut self, layout: PixelLayout, bytes: &'a mut [u8]) -> Self {
        self.planes[0] = Some(bytes);
        self.layout = layout;
        self
    }

    /// Asks for the depth in cells along the camera's direction; infinity where there is only sky.
    /// Glass and sprites count where they are at least half opaque.
    pub fn with_depth(mut self, depth: &'a mut [f32]) -> Self {
        self.planes[1] = Some(bytemuck::cast_slice_mut(depth));
        self
    }

    /// Asks for the tile or sprite that gave each pixel its depth.
    pub fn with_ids(mut self, ids: &'a mut [PixelId]) -> Self {
        self.planes[2] = Some(bytemuck::cast_slice_mut(ids));
        self
    }

    /// Its width times its height.
    pub fn pixels_per_view(&self) -> usize {
        self.size.element_product() as usize
    }

    /// Refuses slices that do not fit so many views.
    pub fn check(&self, views: usize) -> Result<()> {
        let needed = total(views, self.pixels_per_view())?;
        for (plane, bytes) in (0..).zip(&self.planes) {
            let Some(bytes) = bytes.as_deref().map(<[u8]>::len) else { continue };
            let each = self.layout_of(plane).bytes_per_pixel();
            if bytes != total(needed, each)? {
                let (width, height) = self.size.into();
                let given = bytes as f64 / each as f64;
                return Err(invalid!(
                    "{views} views of {width}x{height} need {needed} pixels in each plane, not {given}"
                ));
            }
        }
        Ok(())
    }

    /// Depth and ids are four bytes in a row, like RGBA.
    pub(crate) fn layout_of(&self, plane: u32) -> PixelLayout {
        if plane == COLOUR { self.layout } else { PixelLayout::Rgba }
    }

    /// Splits off this many views from the front.
    pub fn take(&mut self, views: usize) -> Target<'a> {
        let planes = std::array::from_fn(|plane| {
            let bytes = views * self.pixels_per_view() * self.layout_of(plane as u32).bytes_per_pixel();
            self.planes[plane].as_mut()?.split_off_mut(..bytes)
        });
        Target { planes, ..*self }
    }

    /// The same target, for a shorter time.
    pub fn reborrow(&mut self) -> Target<'_> {
        let planes = self.planes.each_mut().map(|plane| plane.as_deref_mut());
        Target { size: self.size, layout: self.layout, planes }
    }

    /// The planes that were asked for, each with its number and layout.
    pub fn wanted(&mut self) -> impl Iterator<Item = (u32, PixelLayout, &mut [u8])> {
        let layouts = [0, 1, 2].map(|plane| self.layout_of(plane));
        let planes = (0..).zip(layouts).zip(&mut self.planes);
        planes.filter_map(|((number, layout), plane)| Some((number, layout, plane.as_deref_mut()?)))
    }

    /// The width and height of one view.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How its colour is laid out.
    pub fn layout(&self) -> PixelLayout {
        self.layout
    }
}

/// Sixteen pixels on a cache line of their own, so that a vector store never straddles two.
#[repr(C, align(64))]
#[derive(Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
struct Line([u32; 16]);

/// One view's pixels, owned. Two frames are equal if every byte is.
///
/// ```
/// # use gridcast_core::*;
/// # let mut world = World::new(5, 3)?;
/// # let wall = world.add_tile(Tile::wall(TextureId::GREY))?;
/// # world.set_cell([4, 1], wall)?;
/// let mut frame = Frame::new(32, 20)?.with_depth();
/// Engine::new().render(&world, &Camera::new(Pose::new(1.5, 1.5, 0.0)), &mut frame)?;
/// assert_eq!(frame.depth()[10 * 32 + 16], 2.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Frame {
    size: UVec2,
    planes: [Vec<Line>; 3],
}

impl Frame {
    /// A frame with colour only.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Ok(Self { size: check_frame_size(width, height)?, planes: Default::default() }.with_plane(0))
    }

    fn with_plane(mut self, plane: usize) -> Self {
        self.planes[plane].resize(self.size.element_product().div_ceil(16) as usize, Line::default());
        self
    }

    /// Adds depth, as in [`Target::with_depth`].
    pub fn with_depth(self) -> Self {
        self.with_plane(1)
    }

    /// Adds ids, as in [`Target::with_ids`].
    pub fn with_ids(self) -> Self {
        self.with_plane(2)
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    fn plane<T: bytemuck::Pod>(&self, plane: usize) -> &[T] {
        bytemuck::cast_slice(&self.planes[plane]).get(..self.size.element_product() as usize).unwrap_or_default()
    }

    /// Red, green, blue and alpha, row by row from the top.
    pub fn colour(&self) -> &[[u8; 4]] {
        self.plane(0)
    }

    /// Depth in cells; empty unless it was asked for.
    pub fn depth(&self) -> &[f32] {
        self.plane(1)
    }

    /// Ids; empty unless they were asked for.
    pub fn ids(&self) -> &[PixelId] {
        self.plane(2)
    }

    /// Writes the colour as a PNG file, whole or not at all.
    #[cfg(feature = "png")]
    pub fn save_png(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        crate::file::write_whole(path, |file| {
            let mut writer = std::io::BufWriter::new(file);
            crate::file::write_png(&mut writer, self.size, self.colour().as_flattened())?;
            std::io::Write::flush(&mut writer)
        })
    }
}

impl<'a> From<&'a mut Frame> for Target<'a> {
    fn from(frame: &'a mut Frame) -> Self {
        let bytes = frame.size.element_product() as usize * size_of::<u32>();
        let planes = frame.planes.each_mut().map(|plane| bytemuck::cast_slice_mut(plane).get_mut(..bytes));
        Self { size: frame.size, layout: PixelLayout::Rgba, planes }
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Frame").field("size", &self.size).finish_non_exhaustive()
    }
}
