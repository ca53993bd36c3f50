//! A level's sky as it looks from sunset to sunrise.

use anyhow::Result;
use fastrand::Rng;
use glam::{DVec3, UVec2, Vec3};

use crate::{Pose, Texture};

/// Whatever the size of the day's, so that stars are points.
const SIZE: UVec2 = UVec2::new(2048, 512);
/// Factors of red, green and blue.
const SUNSET: DVec3 = DVec3::new(1.1, 0.72, 0.55);
const NIGHT: DVec3 = DVec3::new(0.1, 0.11, 0.2);
/// Added at the horizon where the sun is. It fades within this many rows above it.
const GLOW: Vec3 = Vec3::new(190.0, 90.0, 10.0);
const GLOW_ROWS: f32 = 45.0;
const STARS: usize = 1500;
/// Lower rows may hold hills.
const LOWEST_STAR: u32 = 50;

/// Shares from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Evening {
    pub red: f64,
    pub dark: f64,
    /// Whether the sun is in the east.
    pub is_morning: bool,
}

impl Evening {
    /// What the day's sky and fog are multiplied by.
    pub fn tint(self) -> DVec3 {
        DVec3::ONE.lerp(SUNSET, self.red).lerp(NIGHT, self.dark)
    }

    pub fn sky(self, day: &Texture) -> Result<Texture> {
        let tint = self.tint().as_vec3();
        let glow = GLOW * (self.red * (1.0 - self.dark * self.dark)) as f32;
        let glows = Vec::from_iter((0..SIZE.x).map(|column| {
            let east = Pose::new(0.0, 0.0, f64::from(column) * 360.0 / f64::from(SIZE.x)).direction().x as f32;
            glow * if self.is_morning { east } else { -east }.max(0.0).powi(3)
        }));
        let day_texels: &[[u8; 4]] = day.rgba().as_chunks().0;
        let mut texels = Vec::with_capacity(SIZE.element_product() as usize);
        for height in (0..SIZE.y).rev() {
            // Both have square texels, and their horizon at their lower edge.
            let day_row = (day.size().y - 1).saturating_sub(height * day.size().x / SIZE.x) * day.extent().x;
            let nearness = (1.0 + height as f32 / GLOW_ROWS).powi(-2);
            texels.extend((0..SIZE.x).zip(&glows).map(|(column, &glow)| {
                let [red, green, blue, _] = day_texels[(day_row + column * day.size().x / SIZE.x) as usize];
                let colour = Vec3::new(red.into(), green.into(), blue.into()) * tint + glow * nearness;
                [colour.x as u8, colour.y as u8, colour.z as u8, u8::MAX]
            }));
        }
        let mut random = Rng::with_seed(0);
        for _ in 0..STARS {
            let star = &mut texels[random.usize(..(SIZE.x * (SIZE.y - LOWEST_STAR)) as usize)];
            let brightness = (random.f64().powi(2) * self.dark.powi(4) * f64::from(u8::MAX)) as u8;
            *star = star.map(|part| part.saturating_add(brightness));
        }
        Ok(Texture::from_rgba(SIZE.x, SIZE.y, texels.into_flattened())?)
    }
}
