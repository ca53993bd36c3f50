//! The fields of a tile as files name them. A line in [`FIELDS`] is all that a field needs to be read,
//! inherited, overlaid and saved. Only `shape`, `axis`, `corner` and `leaves` have rules of their own.

use gridcast_core::{Opening, Properties, Storey, TextureId, Tile};

/// A field's place in a tile, by the kind of value that it holds.
pub enum Slot<'a> {
    Text(&'a mut String),
    Flag(&'a mut bool),
    Number(&'a mut f64),
    MaybeNumber(&'a mut Option<f64>),
    Count(&'a mut u32),
    Texture(&'a mut TextureId),
    MaybeTexture(&'a mut Option<TextureId>),
    /// A texture, or the sky.
    Ceiling(&'a mut Option<TextureId>),
    /// One texture for all faces, or one for each.
    Faces(&'a mut [TextureId; 4]),
    Storeys(&'a mut Vec<Storey>),
    Opening(&'a mut Opening),
    Data(&'a mut Properties),
}

impl Slot<'_> {
    /// False for what a file can say only by leaving the key out.
    pub fn has_value(&self) -> bool {
        !matches!(self, Self::MaybeNumber(None) | Self::MaybeTexture(None))
    }
}

pub struct Field {
    pub key: &'static str,
    pub slot: fn(&mut Tile) -> Slot<'_>,
    /// Into the first tile from the second.
    pub copy: fn(&mut Tile, &Tile),
    /// Whether a legend's entries take it from the empty tile.
    pub is_inherited: bool,
    /// Whether a custom property in Tiled or LDtk sets it.
    pub is_property: bool,
}

macro_rules! field {
    ($name:ident: $slot:ident $(, $flag:ident)*) => {{
        let plain = Field {
            key: stringify!($name),
            slot: |tile| Slot::$slot(&mut tile.$name),
            copy: |tile, from| tile.$name.clone_from(&from.$name),
            is_inherited: false,
            is_property: false,
        };
        Field { $($flag: true,)* ..plain }
    }};
}

/// In the order in which they are saved, and in which their textures get their ids.
pub const FIELDS: &[Field] = &[
    field!(name: Text),
    field!(see_through: Flag, is_property),
    field!(walls: Faces, is_inherited, is_property),
    field!(jamb: MaybeTexture, is_property),
    field!(floor: Texture, is_inherited, is_property),
    field!(ceiling: Ceiling, is_inherited, is_property),
    field!(floor_height: Number, is_inherited, is_property),
    field!(ceiling_height: Number, is_inherited, is_property),
    field!(emissive: Flag, is_property),
    field!(resistance: MaybeNumber, is_property),
    field!(push_distance: Count, is_property),
    field!(roof: MaybeTexture, is_property),
    field!(roof_height: MaybeNumber, is_property),
    field!(storeys: Storeys, is_property),
    field!(frames_per_second: Number, is_inherited, is_property),
    field!(opens: Opening, is_property),
    field!(door_speed: Number, is_property),
    field!(shuts_after: MaybeNumber, is_property),
    Field { copy: |tile, from| tile.properties.extend(from.properties.clone()), ..field!(properties: Data) },
];

/// What a legend's entry is before it sets anything.
pub fn inherited_from(ground: &Tile) -> Tile {
    let mut tile = Tile::default();
    FIELDS.iter().filter(|field| field.is_inherited).for_each(|field| (field.copy)(&mut tile, ground));
    tile
}
