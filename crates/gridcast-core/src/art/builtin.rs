//! Our own textures, drawn by `assets/art/` and built into the library.

use std::io::Cursor;
use std::sync::OnceLock;

use gridcast_art::{ART, Art};

use super::texture::Texture;
use crate::error::{Result, invalid};

fn decode(art: &Art) -> Result<Texture> {
    let damaged = |cause: png::DecodingError| invalid!("built-in texture {}: {cause}", art.name);
    let mut decoder = png::Decoder::new(Cursor::new(art.png));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut rgba = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let image = reader.next_frame(&mut rgba).map_err(damaged)?;
    let texture = Texture::from_rgba(image.width, image.height, rgba)?.with_sheet(art.frames, art.directions)?;
    Ok(Texture { builtin: Some(art.name), ..texture })
}

impl Texture {
    /// One of the textures that come with gridcast, by one of the [`Self::builtin_names`].
    pub fn builtin(name: &str) -> Result<Self> {
        static DECODED: [OnceLock<Result<Texture>>; gridcast_art::COUNT] = [const { OnceLock::new() }; _];
        let Some(index) = Self::builtin_names().position(|known| known == name) else {
            let names = Vec::from_iter(Self::builtin_names()).join(", ");
            return Err(invalid!("no built-in texture is called {name:?}; there are {names}"));
        };
        DECODED[index].get_or_init(|| decode(&ART[index])).clone()
    }

    /// The names of the textures that come with gridcast.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        ART.iter().map(|art| art.name)
    }
}
