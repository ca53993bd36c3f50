//! The game's own data, which a world keeps and saves but never reads.

use std::collections::BTreeMap;

use glam::DVec2;

use super::handles::{Handle, Handles};
use crate::error::{Result, finite, invalid, within};
use crate::{fixed, limits};

/// Named values on a level, tile, sprite, light or object.
pub type Properties = BTreeMap<String, Value>;

/// The value of a property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number but NaN.
    Number(f64),
    /// Text.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name.
    Table(Properties),
}

impl Value {
    /// The flag, if it is one.
    pub fn as_flag(&self) -> Option<bool> {
        if let Self::Flag(flag) = self { Some(*flag) } else { None }
    }

    /// The whole number, if it is one.
    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(whole) = self { Some(*whole) } else { None }
    }

    /// The number, whole or not, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { self.as_integer().map(|whole| whole as f64) }
    }

    /// The text, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn check(&self, depth: usize) -> Result<()> {
        within("the depth of lists and tables", depth, 0..=limits::PROPERTY_DEPTH)?;
        match self {
            Self::Number(number) if number.is_nan() => Err(invalid!("NaN is not a value")),
            Self::List(items) => items.iter().try_for_each(|item| item.check(depth + 1)),
            Self::Table(members) => members.values().try_for_each(|member| member.check(depth + 1)),
            _ => Ok(()),
        }
    }
}

macro_rules! values_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

values_from!(bool => Flag, i32 => Integer, i64 => Integer, f64 => Number, &str => Text, String => Text);

#[doc(hidden)]
pub fn check_properties(properties: &Properties) -> Result<()> {
    let check = |(name, value): (&String, &Value)| {
        value.check(0).map_err(|error| error.at(format_args!("the property {name:?}")))
    };
    properties.iter().try_for_each(check)
}

/// Something on the map that has no picture: a place, a trigger's area or a patrol's path.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Free text for the game.
    pub name: String,
    /// What sort of thing it is, such as `"trigger"`.
    pub class: String,
    /// Where it is; for an area, its middle.
    pub position: DVec2,
    /// The corners of its area or path, on the map. A plain place has none.
    pub points: Vec<DVec2>,
    /// Whether the last point joins the first, which makes it an area.
    pub is_closed: bool,
    /// The way that it faces, in degrees.
    pub yaw: f64,
    /// The number by which the properties of other things refer to it.
    pub handle: Option<Handle>,
    /// The game's own data.
    pub properties: Properties,
}

impl Object {
    /// A place with no name.
    pub fn new(position: impl Into<DVec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Whether it is an area that holds a point. As with a cell, its north and west edges count.
    pub fn contains(&self, point: impl Into<DVec2>) -> bool {
        let point = point.into();
        let sides = self.points.iter().zip(self.points.iter().cycle().skip(1));
        let is_crossed_eastward = |&(&from, &to): &(&DVec2, &DVec2)| {
            let [north, south] = if from.y < to.y { [from, to] } else { [to, from] };
            (north.y..south.y).contains(&point.y) && (south - north).perp_dot(point - north) > 0.0
        };
        self.is_closed && sides.filter(is_crossed_eastward).count() % 2 == 1
    }

    /// Where one is that has only points: an area's middle, or a path's start.
    #[doc(hidden)]
    pub fn place_of(points: &[DVec2], is_closed: bool) -> Option<DVec2> {
        let [low, high] = extremes(points);
        points.first().map(|&first| if is_closed { low.midpoint(high) } else { first })
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        self.points.iter().chain([&self.position]).try_for_each(|&point| fixed::position(point).map(drop))?;
        finite("the object's yaw", self.yaw)?;
        self.handle.map_or(Ok(()), Handle::check)?;
        check_properties(&self.properties)
    }
}

/// The least and the greatest corner of the upright box around some points.
#[doc(hidden)]
pub fn extremes(points: &[DVec2]) -> [DVec2; 2] {
    let low = points.iter().copied().reduce(DVec2::min);
    let high = points.iter().copied().reduce(DVec2::max);
    [low, high].map(Option::unwrap_or_default)
}

/// All of the game's data that is not on a tile or a sprite.
#[derive(Clone, Debug, Default)]
pub struct Annex {
    pub properties: Properties,
    pub light_properties: BTreeMap<u32, Properties>,
    pub objects: Vec<Object>,
    pub sprite_handles: Handles,
    pub light_handles: Handles,
    /// The greatest handle that the world has ever had.
    pub last_handle: u64,
}
