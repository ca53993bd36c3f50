//! What is drawn over the view: the weapon, health, the bag and messages.

use embedded_graphics::framebuffer::{Framebuffer, buffer_size};
use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_9X18_BOLD};
use embedded_graphics::pixelcolor::{BinaryColor, raw::BigEndian, raw::RawU1};
use embedded_graphics::prelude::{Drawable, Point};
use embedded_graphics::text::{Alignment, Text};
use gridcast::glam::{DVec2, DVec3};
use gridcast::{Overlay, Result, Target, Texture};

use crate::game::{Game, PAIN_TICKS, RELOAD_TICKS, State};

const LINE_WIDTH: usize = 480;
const LINE_HEIGHT: usize = 18;
const BASELINE: i32 = 13;
const TEXT_ZOOM: f64 = 2.0;
const MARGIN: f64 = 16.0;
const ICON: f64 = 40.0;
const HEALTH_BAR: DVec2 = DVec2::new(200.0, 16.0);
const GUARD_BAR: DVec2 = DVec2::new(48.0, 5.0);
const OVER_THE_HEAD: DVec3 = DVec3::new(0.0, 0.0, 0.36);
const CROSSHAIR: [DVec2; 2] = [DVec2::new(14.0, 2.0), DVec2::new(2.0, 14.0)];
const WEAPON: f64 = 384.0;
const SWAY: f64 = 10.0;
const RED: [u8; 4] = [214, 40, 48, 255];
const SHADE: [u8; 4] = [10, 8, 16, 170];
const WHITE: [u8; 4] = [255, 250, 235, 255];

type Line = Framebuffer<
    BinaryColor,
    RawU1,
    BigEndian,
    LINE_WIDTH,
    LINE_HEIGHT,
    { buffer_size::<BinaryColor>(LINE_WIDTH, LINE_HEIGHT) },
>;

pub struct Hud<'a> {
    pub size: [u32; 2],
    pub pixels: &'a mut [[u8; 4]],
}

impl Hud<'_> {
    fn put(&mut self, texture: &Texture, corner: DVec2, size: DVec2, adjust: impl FnOnce(&mut Overlay)) -> Result<()> {
        let mut overlay = Overlay::new(texture, corner);
        overlay.size = size;
        adjust(&mut overlay);
        overlay.draw(Target::new(self.size[0], self.size[1])?.with_colour(self.pixels))
    }

    fn fill(&mut self, colour: [u8; 4], corner: DVec2, size: DVec2) -> Result<()> {
        self.put(&Texture::colour(colour), corner, size, |_| {})
    }

    fn bar(&mut self, share: f64, corner: DVec2, size: DVec2) -> Result<()> {
        self.fill(SHADE, corner - 2.0, size + 4.0)?;
        self.fill(RED, corner, size * DVec2::new(share.max(0.0), 1.0))
    }

    pub fn draw(&mut self, game: &Game) -> Result<()> {
        let screen = DVec2::from(self.size.map(f64::from));
        for guard in game.guards.iter().filter(|guard| guard.share_of_health() < 1.0) {
            let place = game.world.project(&game.camera(), self.size, guard.eye() + OVER_THE_HEAD)?;
            if let Some(place) = place.filter(|_| game.world.sees(game.eye(), guard.eye()) == Ok(true)) {
                self.bar(guard.share_of_health(), place.truncate() - GUARD_BAR / 2.0, GUARD_BAR)?;
            }
        }
        if game.state != State::Lost {
            self.weapon(game, screen)?;
            for stroke in CROSSHAIR {
                self.fill(WHITE, (screen - stroke) / 2.0, stroke)?;
            }
        }
        let pain = if game.state == State::Lost { 0.5 } else { 0.25 * f64::from(game.pain) / f64::from(PAIN_TICKS) };
        if pain > 0.0 {
            self.put(&Texture::colour(RED), DVec2::ZERO, screen, |overlay| overlay.opacity = pain)?;
        }
        let corner = DVec2::new(MARGIN, screen.y - MARGIN - ICON);
        self.put(&Texture::builtin("heart")?, corner, DVec2::splat(ICON), |_| {})?;
        let beside = corner + DVec2::new(ICON + MARGIN / 2.0, (ICON - HEALTH_BAR.y) / 2.0);
        self.bar(game.health / game.full_health(), beside, HEALTH_BAR)?;
        for (texture, slot) in game.bag.iter().filter_map(|item| game.world.texture(item.texture)).zip(1..) {
            self.put(texture, corner.with_x(screen.x - f64::from(slot) * (ICON + MARGIN)), DVec2::splat(ICON), |_| {})?;
        }
        self.message(game.message(), screen)
    }

    fn weapon(&mut self, game: &Game, screen: DVec2) -> Result<()> {
        let frame = match RELOAD_TICKS - game.reloading {
            0..4 => 1,
            4..12 => 2,
            _ => 0,
        };
        let light = if frame == 1 { [1.2; 3] } else { game.world.light_at(game.eye())?.map(|part| part.min(1.2)) };
        let sway = DVec2::new((game.walked * 2.0).sin(), (game.walked * 2.0).cos().abs()) * SWAY;
        let corner = DVec2::new((screen.x - WEAPON) / 2.0 + 2.0 * MARGIN, screen.y - WEAPON) + sway;
        self.put(&Texture::builtin("blunderbuss")?, corner, DVec2::splat(WEAPON), |overlay| {
            overlay.frame = frame;
            overlay.light = light;
        })
    }

    fn message(&mut self, words: &str, screen: DVec2) -> Result<()> {
        if words.is_empty() {
            return Ok(());
        }
        let mut line = Line::new();
        let style = MonoTextStyle::new(&FONT_9X18_BOLD, BinaryColor::On);
        let Ok(_) = Text::with_alignment(words, Point::new(LINE_WIDTH as i32 / 2, BASELINE), style, Alignment::Center)
            .draw(&mut line);
        let dots = (0..LINE_WIDTH * LINE_HEIGHT)
            .map(|index| Point::new((index % LINE_WIDTH) as i32, (index / LINE_WIDTH) as i32));
        let rgba = dots.flat_map(|dot| if line.pixel(dot) == Some(BinaryColor::On) { WHITE } else { SHADE });
        let texture = Texture::from_rgba(LINE_WIDTH as u32, LINE_HEIGHT as u32, rgba.collect())?;
        let size = texture.size().as_dvec2() * TEXT_ZOOM;
        self.put(&texture, DVec2::new((screen.x - size.x) / 2.0, MARGIN), size, |_| {})
    }
}
