//! Decodes images, checking their size first.

use std::io::Cursor;

use gridcast_core::support::{check_size, check_texture_size, invalid, within};
use gridcast_core::{Error, Result, Texture, limits};
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba, RgbaImage};
use image_extras::xpm::XpmDecoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::files::excerpt;
use super::xpm;

/// What an image is for, which decides how large it may be.
#[derive(Clone, Copy)]
pub enum Purpose {
    Texture,
    /// An image that textures are cut from.
    Sheet,
    Map,
}

impl Purpose {
    fn check(self, width: u32, height: u32) -> Result<()> {
        match self {
            Self::Texture => check_texture_size(width, height),
            Self::Sheet => {
                let texels = u64::from(width) * u64::from(height);
                within("the number of texels in the sheet", texels, 1..=limits::TEXELS as u64).map(drop)
            }
            Self::Map => check_size(width.into(), height.into()).map(drop),
        }
    }
}

pub fn decode_texture(bytes: &[u8]) -> Result<Texture> {
    texture(decode(bytes, Purpose::Texture)?.into_rgba8())
}

pub fn texture(image: RgbaImage) -> Result<Texture> {
    Texture::from_rgba(image.width(), image.height(), image.into_raw())
}

/// A texture's whole image.
pub fn view(texture: &Texture) -> ImageBuffer<Rgba<u8>, &[u8]> {
    let extent = texture.extent();
    ImageBuffer::from_raw(extent.x, extent.y, texture.rgba()).expect("a texture has four bytes for each texel")
}

/// The error is [`Error::OutOfRange`] only if the image is too large for its purpose.
pub fn decode(bytes: &[u8], purpose: Purpose) -> Result<DynamicImage> {
    if xpm::is_xpm(bytes) {
        return checked(XpmDecoder::new(&xpm::tidy(bytes)[..]).map_err(damaged)?, purpose);
    }
    let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
    let format = format.ok_or_else(|| invalid!("this is not a PNG, JPEG, GIF, BMP, PNM or XPM image"))?;
    let image =
        checked(ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?, purpose)?;
    if format == ImageFormat::Jpeg && is_cut_jpeg(bytes) {
        return Err(invalid!("the image is cut short"));
    }
    Ok(image)
}

/// `image` fills in what a JPEG lacks with grey. Its decoder tells of that only if it expects more to come.
fn is_cut_jpeg(bytes: &[u8]) -> bool {
    let any_size = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), any_size.set_strict_mode(false));
    decoder.set_incremental_mode(true);
    decoder.decode().is_err_and(|cause| cause.is_recoverable_eof())
}

fn checked(decoder: impl ImageDecoder, purpose: Purpose) -> Result<DynamicImage> {
    let (width, height) = decoder.dimensions();
    purpose.check(width, height)?;
    DynamicImage::from_decoder(decoder).map_err(damaged)
}

fn damaged(cause: ImageError) -> Error {
    invalid!("the image is damaged or cut short: {cause}").caused_by(cause)
}

/// Reads `#rrggbb` or `#rrggbbaa`.
pub fn hex_colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((value << 8 | 0xff).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

pub fn opaque_colour(text: &str) -> Result<[u8; 3]> {
    match hex_colour(text) {
        Some([red, green, blue, 255]) => Ok([red, green, blue]),
        _ => Err(invalid!("{} is not a colour of the form \"#rrggbb\"", excerpt(text))),
    }
}
