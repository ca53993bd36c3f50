//! The game's own data as an editor gives it: shared, and inherited from classes, templates and layers.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use gridcast_core::support::within;
use gridcast_core::{Properties, Result, Value, limits};

use crate::allowance::{VALUE_BYTES, value_bytes};
use crate::files::excerpt;
use crate::reading::Reading;

#[derive(Clone, Debug)]
pub enum Datum {
    Plain(Value),
    /// The number of an object, which becomes its handle.
    Link(u64),
    List(Vec<Datum>),
    Table(Data),
    /// A table over the defaults of its class.
    Instance(Data, Defaults),
}

/// Filled in once the class has been looked up.
pub type Defaults = Rc<OnceCell<Data>>;

/// Tables laid over each other, the lowest first. Nothing is copied until a thing is made.
#[derive(Clone, Debug, Default)]
pub struct Data(Vec<Rc<BTreeMap<String, Datum>>>);

impl Datum {
    /// An empty place in a list is kept, so that lists which go together still do.
    pub fn gap() -> Self {
        Self::Plain(false.into())
    }

    /// A single value as the convention reads it.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Plain(Value::Text(text)) => Some(text.clone()),
            Self::Plain(Value::Flag(flag)) => Some(flag.to_string()),
            Self::Plain(Value::Integer(whole)) => Some(whole.to_string()),
            Self::Plain(Value::Number(number)) => Some(number.to_string()),
            Self::Link(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// `None` for null. `special` is asked first about each value.
    pub fn from_json(value: &serde_json::Value, special: &impl Fn(&serde_json::Value) -> Option<Self>) -> Option<Self> {
        special(value).or_else(|| match value {
            serde_json::Value::Null => None,
            serde_json::Value::Bool(flag) => Some(Self::Plain((*flag).into())),
            serde_json::Value::Number(number) => {
                number.as_i64().map(Value::from).or(number.as_f64().map(Value::from)).map(Self::Plain)
            }
            serde_json::Value::String(text) => Some(Self::Plain(text.as_str().into())),
            serde_json::Value::Array(items) => {
                let item = |item| Self::from_json(item, special).unwrap_or_else(Self::gap);
                Some(Self::List(items.iter().map(item).collect()))
            }
            serde_json::Value::Object(members) => {
                let mut table = Data::default();
                members.iter().for_each(|(name, member)| table.insert(name, Self::from_json(member, special)));
                Some(Self::Table(table))
            }
        })
    }

    pub fn plain_json(value: &serde_json::Value) -> Option<Self> {
        Self::from_json(value, &|_| None)
    }

    fn value(&self, under: Option<Value>, depth: usize, reading: &mut Reading) -> Result<Value> {
        within("the depth of lists and tables", depth, 0..=limits::PROPERTY_DEPTH)?;
        reading.allowance.spend(if let Self::Plain(value) = self { value_bytes(value) } else { VALUE_BYTES })?;
        Ok(match self {
            Self::Plain(value) => value.clone(),
            &Self::Link(number) => {
                reading.linked.insert(number);
                number.cast_signed().into()
            }
            Self::List(items) => {
                Value::List(items.iter().map(|item| item.value(None, depth + 1, reading)).collect::<Result<_>>()?)
            }
            Self::Table(data) => {
                let mut members = if let Some(Value::Table(members)) = under { members } else { Properties::new() };
                data.entries().try_for_each(|entry| lay(entry, &mut members, depth + 1, reading))?;
                Value::Table(members)
            }
            Self::Instance(own, defaults) => {
                let whole = defaults.get().map_or_else(|| own.clone(), |defaults| own.over(defaults));
                Self::Table(whole).value(under, depth, reading)?
            }
        })
    }
}

fn lay((name, datum): (&String, &Datum), table: &mut Properties, depth: usize, reading: &mut Reading) -> Result<()> {
    reading.allowance.spend(name.len())?;
    let value = datum.value(table.remove(name), depth, reading)?;
    table.insert(name.clone(), value);
    Ok(())
}

impl Data {
    pub fn insert(&mut self, name: &str, datum: Option<Datum>) {
        let Some(datum) = datum else { return };
        if self.0.is_empty() {
            self.0.push(Rc::default());
        }
        let top = self.0.len() - 1;
        Rc::make_mut(&mut self.0[top]).insert(name.to_owned(), datum);
    }

    pub fn remove(&mut self, is_it: impl Fn(&str) -> bool) {
        self.0.iter_mut().for_each(|table| Rc::make_mut(table).retain(|name, _| !is_it(name)));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn over(&self, defaults: &Self) -> Self {
        let lower = defaults.0.iter().filter(|table| !self.0.iter().any(|own| Rc::ptr_eq(own, table)));
        Self(lower.chain(&self.0).cloned().collect())
    }

    pub fn entries(&self) -> impl Iterator<Item = (&String, &Datum)> {
        self.0.iter().flat_map(|table| table.iter())
    }

    /// The properties whose names are `wanted`. Those past a limit are left out, with a warning.
    pub fn gather(&self, wanted: impl Fn(&str) -> bool, reading: &mut Reading) -> Properties {
        let mut properties = Properties::new();
        for entry in self.entries().filter(|(name, _)| wanted(name)) {
            if let Err(cause) = lay(entry, &mut properties, 0, reading) {
                if reading.allowance.is_spent() {
                    reading.warn("some properties are left out: with all that is inherited, they take too much memory");
                    break;
                }
                reading.warn(format_args!("the property {} is left out: {cause}", excerpt(entry.0)));
            }
        }
        properties
    }
}
