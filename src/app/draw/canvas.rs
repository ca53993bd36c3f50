use anyhow::{Context, Result};
use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::iso_8859_1::FONT_9X18 as FONT;
use embedded_graphics::prelude::OriginDimensions;
use glam::{IVec2, UVec2};
use tiny_skia::{Paint, Pixmap, PixmapPaint, Rect, Transform};

/// Red, green, blue and alpha, not premultiplied.
pub type Colour = [u8; 4];

pub const INK: Colour = [235, 232, 225, 255];
const PAPER: Colour = [14, 14, 20, 215];
/// A letter's cell and a panel's margin, before scaling.
pub const LETTER: UVec2 = UVec2::new(9, 18);
pub const MARGIN: u32 = 8;

pub fn blend(under: Colour, over: Colour) -> Colour {
    let mix = |channel: usize| {
        (u32::from(under[channel]) * u32::from(255 - over[3]) + u32::from(over[channel]) * u32::from(over[3])) / 255
    };
    [mix(0) as u8, mix(1) as u8, mix(2) as u8, under[3]]
}

pub fn paint([red, green, blue, alpha]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// Pixels with premultiplied alpha.
pub struct Canvas(pub Pixmap);

impl Canvas {
    pub fn new(size: UVec2) -> Result<Self> {
        Pixmap::new(size.x.max(1), size.y.max(1))
            .map(Self)
            .with_context(|| format!("cannot make a picture of {}x{}", size.x, size.y))
    }

    /// Lines of text on a dark ground, each in its colour. `zoom` is for dense displays.
    pub fn panel(lines: &[(String, Colour)], zoom: u32) -> Result<Self> {
        let longest = lines.iter().map(|(line, _)| line.chars().count()).max().unwrap_or(0);
        let mut canvas = Self::new((LETTER * UVec2::new(longest as u32, lines.len() as u32) + 2 * MARGIN) * zoom)?;
        canvas.rectangle(UVec2::ZERO, canvas.size(), PAPER);
        for ((line, colour), row) in lines.iter().zip(0..) {
            for (letter, column) in line.chars().zip(0..) {
                canvas.letter(letter, LETTER * UVec2::new(column, row) + MARGIN, *colour, zoom);
            }
        }
        Ok(canvas)
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.0.width(), self.0.height())
    }

    pub fn rectangle(&mut self, corner: UVec2, size: UVec2, colour: Colour) {
        if let Some(rectangle) = Rect::from_xywh(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32) {
            self.0.fill_rect(rectangle, &Paint { anti_alias: false, ..paint(colour) }, Transform::identity(), None);
        }
    }

    /// The letter must fit. Its `corner` is given before scaling.
    fn letter(&mut self, letter: char, corner: UVec2, colour: Colour, zoom: u32) {
        // The font is one picture, with its letters in rows.
        let index = FONT.glyph_mapping.index(letter) as u32;
        let letters_a_row = FONT.image.size().width / LETTER.x;
        let glyph = UVec2::new(index % letters_a_row, index / letters_a_row) * LETTER;
        let ink_at = |dot: UVec2| FONT.image.pixel((glyph + dot).as_ivec2().to_array().into());
        let width = self.0.width();
        let pixels: &mut [Colour] = bytemuck::cast_slice_mut(self.0.data_mut());
        for dot in places_in(LETTER).filter(|&dot| ink_at(dot).is_some_and(|ink| ink.is_on())) {
            let block = places_in(UVec2::splat(zoom)).map(|part| (corner + dot) * zoom + part);
            block.for_each(|place| pixels[(place.y * width + place.x) as usize] = colour);
        }
    }

    pub fn paste(&mut self, other: &Self, corner: UVec2) {
        let IVec2 { x, y } = corner.as_ivec2();
        self.0.draw_pixmap(x, y, other.0.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    }
}

/// Every place in a rectangle, row by row.
pub fn places_in(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
