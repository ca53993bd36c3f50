//! The textures that are built into gridcast. Use them through `Texture::builtin`; this crate exists
//! because a package can hold only the files of its own folder, and it has no stable interface.

/// One image. A sprite sheet has a column for each frame and a row for each direction.
pub struct Art {
    pub name: &'static str,
    /// In colour, with a palette or 8 bits a channel.
    pub png: &'static [u8],
    pub frames: u32,
    pub directions: u32,
}

macro_rules! art {
    ($($name:literal $frames:literal $directions:literal,)*) => {
        pub const COUNT: usize = [$($name),*].len();

        // A `const` would be embedded again wherever it is used.
        pub static ART: [Art; COUNT] = [$(Art {
            name: $name,
            png: include_bytes!(concat!($name, ".png")),
            frames: $frames,
            directions: $directions,
        },)*];
    };
}

// Name, frames, directions. Level files use these names, so none may ever be removed.
art![
    "banner" 1 1, "brick" 1 1, "cracked" 1 1, "marble" 1 1, "metal" 1 1, "mossy" 1 1, "planks" 1 1,
    "plaster" 1 1, "stone" 1 1, "beams" 1 1, "carpet" 1 1, "cobbles" 1 1, "flagstones" 1 1, "grass" 1 1,
    "lava" 1 1, "tiles" 1 1, "water" 1 1, "door" 1 1, "jamb" 1 1, "glass" 1 1, "grate" 1 1,
    "stained-glass" 1 1, "day" 1 1, "dusk" 1 1, "missing" 1 1, "barrel" 1 1, "chandelier" 1 1,
    "explosion" 6 1, "grenade" 1 1, "guard" 4 8, "key" 1 1, "torch" 4 1, "tree" 1 1,
    "timbered" 1 1, "casement" 1 1, "shopfront" 1 1, "cornice" 1 1, "roof-tiles" 1 1, "gates" 1 1, "ripples" 6 1,
    "twilight" 1 1, "lit-window" 1 1, "scorch" 1 1, "compass" 1 1, "clock" 1 1, "inn-sign" 1 1,
    "street-lamp" 1 1, "sentry" 4 8, "heart" 1 1, "blunderbuss" 3 1,
];
