//! The orders in which a view's colour can be written. Twin of `shaders/output/packed.wgsl`.

use crate::record::constants;

constants! {
    /// The shares of red, green and blue in grey, Q8: those of ITU-R BT.601.
    GREY_RED = 77;
    GREY_GREEN = 150;
    GREY_BLUE = 29;
    LAYOUT_RGB = PixelLayout::Rgb as u32;
    LAYOUT_GREY = PixelLayout::Grey as u32;
}

/// How the bytes of a view's colour are laid out. Rows run from the top, with no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelLayout {
    /// Red, green, blue and an alpha of 255 for each pixel.
    #[default]
    Rgba,
    /// Red, green and blue for each pixel.
    Rgb,
    /// All of a view's red, then all its green, then all its blue.
    ChannelsFirst,
    /// One byte for each pixel: `(77 × red + 150 × green + 29 × blue + 128) / 256`.
    Grey,
}

impl PixelLayout {
    /// The bytes that one pixel takes.
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Rgb | Self::ChannelsFirst => 3,
            Self::Grey => 1,
        }
    }

    /// Reads one pixel among the bytes of a whole view.
    pub(crate) fn get(self, view: &[u8], pixel: usize) -> u32 {
        let channel = |part: usize| match self {
            Self::Rgba | Self::Rgb => view[pixel * self.bytes_per_pixel() + part],
            Self::ChannelsFirst => view[view.len() / 3 * part + pixel],
            Self::Grey => view[pixel],
        };
        u32::from_le_bytes([channel(0), channel(1), channel(2), 255])
    }

    /// Writes one pixel among the bytes of a whole view.
    pub fn put(self, view: &mut [u8], pixel: usize, colour: u32) {
        let bytes @ [red, green, blue, _] = colour.to_le_bytes();
        let size = self.bytes_per_pixel();
        match self {
            Self::Rgba | Self::Rgb => view[pixel * size..][..size].copy_from_slice(&bytes[..size]),
            Self::ChannelsFirst => {
                let pixels = view.len() / size;
                view.chunks_exact_mut(pixels).zip(bytes).for_each(|(channel, byte)| channel[pixel] = byte);
            }
            Self::Grey => {
                let sum = GREY_RED * u32::from(red) + GREY_GREEN * u32::from(green) + GREY_BLUE * u32::from(blue);
                view[pixel] = ((sum + 128) >> 8) as u8;
            }
        }
    }
}
