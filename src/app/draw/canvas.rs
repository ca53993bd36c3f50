use anyhow::{Context, Result};
use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_9X18};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};
use glam::UVec2;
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
            canvas.text(line, (UVec2::Y * LETTER * row + MARGIN) * zoom, *colour, zoom);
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

    pub fn text(&mut self, text: &str, corner: UVec2, colour: Colour, zoom: u32) {
        let text =
            Text::with_baseline(text, Point::zero(), MonoTextStyle::new(&FONT_9X18, BinaryColor::On), Baseline::Top);
        let Ok(_) = text.draw(&mut Pen { canvas: self, corner, colour, zoom });
    }

    pub fn paste(&mut self, other: &Self, corner: UVec2) {
        self.0.draw_pixmap(
            corner.x as i32,
            corner.y as i32,
            other.0.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }
}

struct Pen<'a> {
    canvas: &'a mut Canvas,
    corner: UVec2,
    colour: Colour,
    zoom: u32,
}

impl OriginDimensions for Pen<'_> {
    fn size(&self) -> Size {
        Size::new(self.canvas.0.width(), self.canvas.0.height())
    }
}

impl DrawTarget for Pen<'_> {
    type Color = BinaryColor;
    type Error = std::convert::Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, dots: I) -> Result<(), Self::Error> {
        let size = self.canvas.size();
        let pixels: &mut [Colour] = bytemuck::cast_slice_mut(self.canvas.0.data_mut());
        for Pixel(dot, _) in dots {
            let block = (0..self.zoom * self.zoom).map(|part| UVec2::new(part % self.zoom, part / self.zoom));
            let places = block.map(|part| self.corner + UVec2::new(dot.x as u32, dot.y as u32) * self.zoom + part);
            places
                .filter(|place| place.cmplt(size).all())
                .for_each(|place| pixels[(place.y * size.x + place.x) as usize] = self.colour);
        }
        Ok(())
    }
}
