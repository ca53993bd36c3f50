//! The fields of tiles, sprites, lights, objects and the atmosphere as files name them. A line in [`Record::FIELDS`]
//! is all that a field needs to be read and saved, and in a tile to be inherited and overlaid.

use glam::DVec2;
use gridcast_core::{
    Atmosphere, Axis, Corner, Cuboid, Handle, Lift, Light, Object, Opening, Placement, Properties, Shape, Sprite,
    Storey, Sun, TextureId, Tile,
};
use serde::{Deserialize, Serialize};

pub const FORMS: [Form; 5] = [Form::Open, Form::Block, Form::Thin, Form::Door, Form::Wedge];
pub const AXES: [Axis; 2] = [Axis::EastWest, Axis::NorthSouth];
pub const CORNERS: [Corner; 4] = [Corner::NorthWest, Corner::NorthEast, Corner::SouthEast, Corner::SouthWest];
pub const OPENINGS: [Opening; 4] = [Opening::Slide, Opening::SlideBack, Opening::Split, Opening::Rise];
pub const PLACEMENTS: [Placement; 5] =
    [Placement::Facing, Placement::Whole, Placement::Wall, Placement::Floor, Placement::Ceiling];

/// The name that files give to a variant.
pub fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant).and_then(String::deserialize).unwrap_or_default()
}

/// Some variants, each after its name.
pub fn named<T: Copy + Serialize>(variants: &[T]) -> Vec<(String, T)> {
    variants.iter().map(|&variant| (word(variant), variant)).collect()
}

/// A tile's shape as files give it, apart from its axis or corner.
#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Open,
    Block,
    Thin,
    Door,
    Wedge,
}

impl Form {
    pub fn split(shape: Shape) -> (Self, Option<Axis>, Option<Corner>) {
        match shape {
            Shape::Block => (Self::Block, None, None),
            Shape::Thin(axis) => (Self::Thin, Some(axis), None),
            Shape::Door(axis) => (Self::Door, Some(axis), None),
            Shape::Wedge(corner) => (Self::Wedge, None, Some(corner)),
            _ => (Self::Open, None, None),
        }
    }

    pub fn shape(self, axis: Option<Axis>, corner: Option<Corner>) -> Shape {
        match self {
            Self::Open => Shape::Open,
            Self::Block => Shape::Block,
            Self::Thin => Shape::Thin(axis.unwrap_or(Axis::EastWest)),
            Self::Door => Shape::Door(axis.unwrap_or(Axis::EastWest)),
            Self::Wedge => Shape::Wedge(corner.unwrap_or(Corner::NorthWest)),
        }
    }
}

/// A field's place in its record, by the kind of value that it holds.
pub enum Slot<'a> {
    Text(&'a mut String),
    Flag(&'a mut bool),
    Number(&'a mut f64),
    MaybeNumber(&'a mut Option<f64>),
    Count(&'a mut u32),
    Index(&'a mut usize),
    Point(&'a mut DVec2),
    Points(&'a mut Vec<DVec2>),
    Colour(&'a mut [u8; 3]),
    Texture(&'a mut TextureId),
    MaybeTexture(&'a mut Option<TextureId>),
    /// A texture, or the sky.
    Ceiling(&'a mut Option<TextureId>),
    /// One texture for all faces, or one for each.
    Faces(&'a mut [TextureId; 4]),
    Storeys(&'a mut Vec<Storey>),
    Boxes(&'a mut Vec<Cuboid>),
    Lift(&'a mut Option<Lift>),
    Sun(&'a mut Option<Sun>),
    Opening(&'a mut Opening),
    Placement(&'a mut Placement),
    Handle(&'a mut Option<Handle>),
    Data(&'a mut Properties),
}

impl Slot<'_> {
    /// False for what a file can say only by leaving the key out.
    pub fn has_value(&self) -> bool {
        !matches!(
            self,
            Self::MaybeNumber(None)
                | Self::MaybeTexture(None)
                | Self::Handle(None)
                | Self::Lift(None)
                | Self::Sun(None)
        )
    }
}

pub struct Field<T> {
    pub key: &'static str,
    pub slot: fn(&mut T) -> Slot<'_>,
    /// Into the first record from the second.
    pub copy: fn(&mut T, &T),
    /// Whether a legend's entries take it from the empty tile.
    pub is_inherited: bool,
    /// Whether a custom property in Tiled or LDtk sets it.
    pub is_property: bool,
    /// Whether a level must give it.
    pub is_required: bool,
    /// Whether it is saved even if it has its default.
    pub is_always_saved: bool,
}

pub trait Record: Clone + 'static {
    /// In the order in which they are saved, and in which their textures get their ids. Properties come last.
    const FIELDS: &[Field<Self>];
    /// The further keys that it has in a level, which have rules of their own.
    const OTHER_KEYS: &[&str] = &[];
}

macro_rules! field {
    ($name:ident: $slot:ident $(, $flag:ident)*) => {{
        let plain = Field::<Self> {
            key: stringify!($name),
            slot: |record| Slot::$slot(&mut record.$name),
            copy: |record, from| record.$name.clone_from(&from.$name),
            is_inherited: false,
            is_property: false,
            is_required: false,
            is_always_saved: false,
        };
        Field { $($flag: true,)* ..plain }
    }};
}

impl Record for Tile {
    const OTHER_KEYS: &[&str] = &["like", "shape", "axis", "corner", "leaves"];
    const FIELDS: &[Field<Self>] = &[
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
        field!(slab: Flag, is_property),
        field!(thickness: Number, is_property),
        field!(underside: MaybeTexture, is_property),
        field!(slab_resistance: MaybeNumber, is_property),
        field!(floor_slope: Point, is_property),
        field!(ceiling_slope: Point, is_property),
        field!(roof_slope: Point, is_property),
        field!(boxes: Boxes, is_property),
        field!(mirror: Number, is_property),
        field!(floor_mirror: Number, is_property),
        field!(wade: Number, is_property),
        field!(texture_size: MaybeNumber, is_property),
        field!(lift: Lift, is_property),
        Field { copy: |tile, from| tile.properties.extend(from.properties.clone()), ..field!(properties: Data) },
    ];
}

impl Record for Sprite {
    const OTHER_KEYS: &[&str] = &["handle", "floor"];
    const FIELDS: &[Field<Self>] = &[
        field!(name: Text),
        field!(texture: Texture, is_required, is_always_saved),
        Field { key: "at", ..field!(position: Point, is_required, is_always_saved) },
        field!(bottom: Number, is_property, is_always_saved),
        field!(size: Point),
        field!(yaw: Number, is_property),
        field!(frame: Count, is_property),
        field!(frames_per_second: Number, is_property),
        field!(opacity: Number, is_property),
        field!(emissive: Flag, is_property),
        field!(shadow: Flag, is_property),
        field!(tint: Colour, is_property),
        field!(plays_once_from: MaybeNumber),
        field!(placement: Placement, is_property),
        field!(clings: Flag),
        field!(solid_radius: Number),
        field!(properties: Data),
    ];
}

impl Record for Light {
    const OTHER_KEYS: &[&str] = &["handle"];
    const FIELDS: &[Field<Self>] = &[
        Field { key: "at", ..field!(position: Point, is_required, is_always_saved) },
        field!(height: MaybeNumber, is_property),
        field!(radius: Number, is_property, is_required, is_always_saved),
        field!(colour: Colour, is_property),
        field!(intensity: Number, is_property),
        field!(yaw: Number, is_property),
        field!(pitch: Number, is_property),
        field!(spread: Number, is_property),
        field!(properties: Data),
    ];
}

impl Record for Object {
    const FIELDS: &[Field<Self>] = &[
        field!(name: Text),
        field!(class: Text),
        Field { key: "at", ..field!(position: Point, is_always_saved) },
        field!(points: Points),
        Field { key: "closed", ..field!(is_closed: Flag) },
        field!(floor: Index),
        field!(yaw: Number),
        field!(handle: Handle),
        field!(properties: Data),
    ];
}

impl Record for Atmosphere {
    const FIELDS: &[Field<Self>] = &[
        field!(ambient: Colour, is_property, is_always_saved),
        field!(sun: Sun, is_property),
        field!(sky_light: Colour, is_property),
        field!(occlusion: Number, is_property),
        field!(fog: Colour, is_property, is_always_saved),
        field!(fog_distance: Number, is_property, is_always_saved),
        field!(sky: MaybeTexture, is_property),
        field!(eye_height: Number, is_property, is_always_saved),
        field!(texture_size: Number, is_property, is_always_saved),
        field!(sky_fog: Flag, is_property),
        field!(smooth: Flag, is_property),
    ];
}

/// The fields that custom properties in Tiled or LDtk set.
pub fn property_fields<T: Record>() -> impl Iterator<Item = &'static Field<T>> {
    T::FIELDS.iter().filter(|field| field.is_property)
}

/// What a legend's entry is before it sets anything.
pub fn inherited_from(ground: &Tile) -> Tile {
    let mut tile = Tile::default();
    Tile::FIELDS.iter().filter(|field| field.is_inherited).for_each(|field| (field.copy)(&mut tile, ground));
    tile
}
