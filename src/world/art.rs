//! Our own textures, drawn by `assets/art/` and built into the library.

use std::sync::OnceLock;

use super::Texture;
use crate::error::{Result, invalid};

struct Art {
    name: &'static str,
    png: &'static [u8],
    frames: u32,
    directions: u32,
}

macro_rules! art {
    ($($name:literal $frames:literal $directions:literal,)*) => {
        [$(Art {
            name: $name,
            png: include_bytes!(concat!("../../assets/textures/", $name, ".png")),
            frames: $frames,
            directions: $directions,
        },)*]
    };
}

/// Name, frames, directions. Level files use these names, so none may ever be removed.
const ART: &[Art] = &art![
    "banner" 1 1, "brick" 1 1, "cracked" 1 1, "marble" 1 1, "metal" 1 1, "mossy" 1 1, "planks" 1 1,
    "plaster" 1 1, "stone" 1 1, "beams" 1 1, "carpet" 1 1, "cobbles" 1 1, "flagstones" 1 1, "grass" 1 1,
    "lava" 1 1, "tiles" 1 1, "water" 1 1, "door" 1 1, "jamb" 1 1, "glass" 1 1, "grate" 1 1,
    "stained-glass" 1 1, "day" 1 1, "dusk" 1 1, "missing" 1 1, "barrel" 1 1, "chandelier" 1 1,
    "explosion" 6 1, "grenade" 1 1, "guard" 4 8, "key" 1 1, "torch" 4 1, "tree" 1 1,
];

impl Texture {
    /// One of the textures that come with gridcast, by one of the [`Self::builtin_names`].
    pub fn builtin(name: &str) -> Result<Self> {
        static DECODED: [OnceLock<Result<Texture>>; ART.len()] = [const { OnceLock::new() }; ART.len()];
        let index = ART.iter().position(|art| art.name == name).ok_or_else(|| {
            invalid!(
                "no built-in texture is called {name:?}; there are {}",
                Self::builtin_names().collect::<Vec<_>>().join(", ")
            )
        })?;
        let decode = || {
            let art = &ART[index];
            let image =
                image::load_from_memory(art.png).map_err(|cause| invalid!("built-in texture {name}: {cause}"))?;
            let texture = Self::from_image(image.into_rgba8())?.with_sheet(art.frames, art.directions)?;
            Ok(Self { builtin: Some(art.name), ..texture })
        };
        DECODED[index].get_or_init(decode).clone()
    }

    /// The names of the textures that come with gridcast.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        ART.iter().map(|art| art.name)
    }
}
