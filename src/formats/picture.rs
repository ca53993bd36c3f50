//! An image as a map: a cell for each pixel, and dark ones are walls.

use gridcast_core::{Result, TileId, World};
use image::{DynamicImage, ImageFormat};

use super::images::{self, Purpose};
use super::reading::Reading;
use super::{cells, scenery};

/// The sum of red, green and blue in white.
pub const WHITE: usize = 3 * 255;

pub fn is_picture(extension: &str, bytes: &[u8]) -> bool {
    // A row of text can start like a PNM or BMP file, so those need their extension.
    let signed = image::guess_format(bytes).is_ok_and(|format| !matches!(format, ImageFormat::Pnm | ImageFormat::Bmp));
    signed || ImageFormat::from_extension(extension).is_some()
}

pub fn read(bytes: Vec<u8>, reading: &mut Reading) -> Result<World> {
    let image = images::decode(&bytes, Purpose::Map)?;
    drop(bytes);
    let mut world = World::new(image.width(), image.height())?;
    scenery::outdoors(&mut world, reading, "cobbles")?;
    let brick = reading.builtin(&mut world, "brick")?;
    let wall = scenery::add_wall(&mut world, "wall", brick)?;
    let mut clear_walls = false;
    fill(&mut world, image, |brightness, alpha| {
        let dark = brightness < 3 * 128;
        clear_walls |= dark && alpha == 0;
        if dark { wall } else { TileId::EMPTY }
    })?;
    if clear_walls {
        reading.warn("transparent pixels with a dark colour are walls; give the image a white background to open them");
    }
    Ok(world)
}

/// Gives each cell the tile for its pixel's brightness, from 0 to [`WHITE`], and alpha.
pub fn fill(world: &mut World, image: DynamicImage, mut tile: impl FnMut(usize, u8) -> TileId) -> Result<()> {
    let (width, channels) = (image.width() as usize, usize::from(image.color().channel_count()));
    let bytes = match channels {
        1 => image.into_luma8().into_raw(),
        2 => image.into_luma_alpha8().into_raw(),
        3 => image.into_rgb8().into_raw(),
        _ => image.into_rgba8().into_raw(),
    };
    cells::fill_rows(world, |_, y, row| {
        for (cell, pixel) in row.iter_mut().zip(bytes[y * width * channels..].chunks_exact(channels)) {
            let brightness = match *pixel {
                [red, green, blue, ..] => usize::from(red) + usize::from(green) + usize::from(blue),
                _ => 3 * usize::from(pixel[0]),
            };
            *cell = tile(brightness, if channels % 2 == 0 { pixel[channels - 1] } else { 255 });
        }
        Ok(())
    })
}
