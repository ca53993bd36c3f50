//! The game's own values, which a world keeps and saves but never reads.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use rpds::RedBlackTreeMapSync;

use crate::error::{Result, invalid, within};
use crate::limits;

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

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Name(Arc<String>);

/// Inherited names are one allocation, which spares comparing them.
fn is_before(name: &Name, other: &Name) -> bool {
    !Arc::ptr_eq(&name.0, &other.0) && name < other
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// Named values on a level, tile, sprite, light or object, in the order of their names.
///
/// A clone shares what it has in common with the original, so any number of tiles can inherit large properties.
///
/// ```
/// use gridcast_core::{Properties, Value};
///
/// let guard = Properties::from_iter([("health", 3), ("damage", 1)]);
/// let mut captain = guard.clone();
/// captain.insert("health".to_owned(), Value::from(9));
/// assert_eq!([&guard, &captain].map(|own| own["health"].as_integer()), [Some(3), Some(9)]);
/// ```
#[derive(Clone, Default)]
pub struct Properties {
    values: RedBlackTreeMapSync<Name, Arc<Value>>,
    /// Whether it has ever held a value that a world refuses. It spares reading inherited values again and again.
    is_suspect: bool,
}

impl Properties {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.values.size()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The value that has a name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name).map(Arc::as_ref)
    }

    /// Whether a value has this name.
    pub fn contains_key(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// Sets a value, and returns the one that it replaces.
    pub fn insert(&mut self, name: String, value: Value) -> Option<Value> {
        let old = self.remove(&name);
        self.is_suspect |= value.check(0).is_err();
        self.values.insert_mut(Name(name.into()), value.into());
        old
    }

    /// Sets a value unless one has that name.
    pub fn insert_if_absent(&mut self, name: &str, value: impl Into<Value>) {
        if !self.contains_key(name) {
            self.insert(name.to_owned(), value.into());
        }
    }

    /// Removes a value and returns it.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let old = Arc::clone(self.values.get(name)?);
        self.values.remove_mut(name);
        Some(Arc::unwrap_or_clone(old))
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Each name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.values.iter().map(|(name, value)| (&*name.0, &**value))
    }

    /// The names.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.iter().map(|(name, _)| name)
    }

    /// The values.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    /// Adds others, which win where the names are equal. It costs only as much as the smaller of the two.
    pub fn extend(&mut self, mut others: Self) {
        let is_swapped = others.len() > self.len();
        if is_swapped {
            std::mem::swap(self, &mut others);
        }
        self.is_suspect |= others.is_suspect;
        for (name, value) in &others.values {
            if !(is_swapped && self.values.contains_key(name)) {
                self.values.insert_mut(name.clone(), Arc::clone(value));
            }
        }
    }

    /// Those that `base` lacks, or has with another value.
    pub fn beyond(&self, base: &Self) -> Self {
        let mut beyond = Self { is_suspect: self.is_suspect, ..Self::new() };
        let mut others = base.values.iter().peekable();
        for (name, value) in &self.values {
            while others.next_if(|(other, _)| is_before(other, name)).is_some() {}
            let other = others.next_if(|(other, _)| *other == name);
            if !other.is_some_and(|(_, other)| Arc::ptr_eq(other, value) || other == value) {
                beyond.values.insert_mut(name.clone(), Arc::clone(value));
            }
        }
        beyond
    }

    /// Whether it has a value for each name that `base` has.
    pub fn has_names_of(&self, base: &Self) -> bool {
        let mut names = self.values.keys();
        base.values.keys().all(|wanted| names.find(|name| !is_before(name, wanted)) == Some(wanted))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let check = |(name, value): (&String, &Value)| {
            value.check(0).map_err(|error| error.at(format_args!("the property {name:?}")))
        };
        if self.is_suspect { self.iter().try_for_each(check) } else { Ok(()) }
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl fmt::Debug for Properties {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl<N: Into<String>, V: Into<Value>> FromIterator<(N, V)> for Properties {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut properties = Self::new();
        for (name, value) in pairs {
            properties.insert(name.into(), value.into());
        }
        properties
    }
}

impl<const COUNT: usize> From<[(String, Value); COUNT]> for Properties {
    fn from(pairs: [(String, Value); COUNT]) -> Self {
        Self::from_iter(pairs)
    }
}

/// It panics if no value has the name.
impl std::ops::Index<&str> for Properties {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        self.get(name).unwrap_or_else(|| panic!("there is no property {name:?}"))
    }
}
