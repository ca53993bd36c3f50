//! An image as a map: a cell for each pixel, and those that are dark on white paper are walls.

use gridcast_core::{Result, TileId, World};
use image::{DynamicImage, GenericImageView, ImageFormat};

use super::images::{self, Purpose};
use super::reading::Reading;
use super::{cells, scenery};

/// The sum of red, green and blue in white.
pub const WHITE: usize = 3 * 255;
/// The least brightness of floor.
const LIGHT: usize = 3 * 128;
/// How far red, green and blue must differ to make a colour and not a grey.
const COLOURFUL: u8 = 64;
const ADVICE: &str = "only dark pixels are walls, so paint the walls black and the floor white, or invert the image";

/// How many pixels have each brightness.
type Shades = [usize; WHITE + 1];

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
    let border = Border::of(&image);
    let mut shades = [0; WHITE + 1];
    fill(&mut world, image, |brightness, alpha| {
        let shade = on_white(brightness, alpha);
        shades[shade] += 1;
        if shade < LIGHT { wall } else { TileId::EMPTY }
    })?;
    if let Some(doubt) = border.doubt(&shades) {
        reading.warn(format_args!("{doubt}; {ADVICE}"));
    }
    Ok(world)
}

/// The brightness of a pixel over a white background, as viewers show it.
fn on_white(brightness: usize, alpha: u8) -> usize {
    WHITE - (WHITE - brightness) * usize::from(alpha) / usize::from(u8::MAX)
}

/// The outermost pixels, which are usually walls or else the same as the floor.
struct Border {
    shades: Shades,
    coloured: Shades,
}

impl Border {
    fn of(image: &DynamicImage) -> Self {
        let mut border = Self { shades: [0; WHITE + 1], coloured: [0; WHITE + 1] };
        for y in 0..image.height() {
            let step = if y == 0 || y + 1 == image.height() { 1 } else { image.width().max(2) - 1 };
            for x in (0..image.width()).step_by(step as usize) {
                let [red, green, blue, alpha] = image.get_pixel(x, y).0;
                let brightness = on_white(usize::from(red) + usize::from(green) + usize::from(blue), alpha);
                border.shades[brightness] += 1;
                border.coloured[brightness] +=
                    usize::from(alpha > 0 && red.max(green).max(blue) - red.min(green).min(blue) >= COLOURFUL);
            }
        }
        border
    }

    /// Why the dark pixels are probably not the walls that the image's author meant.
    fn doubt(&self, shades: &Shades) -> Option<&'static str> {
        let sum = |shades: &[usize]| shades.iter().sum::<usize>();
        let inside: Shades = std::array::from_fn(|shade| shades[shade].saturating_sub(self.shades[shade]));
        let floor = (0..=WHITE).max_by_key(|&shade| inside[shade])?;
        let coloured: usize = (LIGHT..=WHITE).filter(|&shade| shade != floor).map(|shade| self.coloured[shade]).sum();
        let length = sum(&self.shades);
        let is_light = 4 * sum(&self.shades[LIGHT..]) >= 3 * length;
        if sum(&shades[LIGHT..]) == 0 {
            Some("no cell is open")
        } else if sum(&shades[..LIGHT]) == 0 && shades.iter().filter(|&&count| count > 0).count() > 1 {
            Some("no cell is a wall")
        } else if 4 * coloured >= length {
            Some("the border is of a light colour, and is read as floor")
        } else if is_light && sum(&inside[..LIGHT]) > sum(&inside[LIGHT..]).max(1) {
            Some("the border is light and most of the rest is dark, so the map may be inside out")
        } else {
            None
        }
    }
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
