//! Tiled's custom properties and their types.

use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::lua::REFERENCE;
use crate::editor::{Data, Datum, Defaults, Properties};

/// A value that is of a class lists only the members that differ from that class's defaults.
#[derive(Clone, Default)]
pub struct Custom {
    pub values: Properties,
    /// The name of each property that is of a class, and that class.
    pub classes: Vec<(String, String)>,
    /// The class of each such item of a list, and the place for its defaults.
    pub item_classes: Vec<(String, Defaults)>,
}

/// The value of a property of one of Tiled's types. A reference to no object has none.
pub fn typed(kind: &str, text: &str, otherwise: Option<Datum>) -> Option<Datum> {
    let text = text.trim();
    let value = match kind {
        "object" if text == "0" => return None,
        "object" => text.parse().ok().map(|id: NonZeroU32| Datum::Link(id.get().into())),
        "bool" => text.parse::<bool>().ok().map(|flag| Datum::Plain(flag.into())),
        "int" => text.parse::<i64>().ok().map(|whole| Datum::Plain(whole.into())),
        "float" => text.parse::<f64>().ok().filter(|number| !number.is_nan()).map(|number| Datum::Plain(number.into())),
        _ => None,
    };
    value.or(otherwise)
}

/// The type and the value of an item of a list, if it is written with both.
fn unwrapped(item: &Value) -> Option<(&str, &Value)> {
    Some((item["type"].as_str()?, item.get("value")?))
}

impl Custom {
    pub fn add_json(&mut self, name: &str, kind: &str, class: Option<&str>, value: &Value) {
        let datum = self.datum(kind, value);
        self.add(name, class, datum);
    }

    pub fn add(&mut self, name: &str, class: Option<&str>, datum: Option<Datum>) {
        // An enum has a type's name too, but no defaults.
        let class = class.filter(|_| matches!(datum, Some(Datum::Table(_))));
        self.classes.extend(class.map(|class| (name.to_owned(), class.to_owned())));
        self.values.add(name, datum);
    }

    /// What a list holds for one of its items.
    pub fn item(&mut self, class: Option<&str>, datum: Option<Datum>) -> Datum {
        match (class, datum) {
            (Some(class), Some(Datum::Table(members))) => {
                let defaults = Defaults::default();
                self.item_classes.push((class.to_owned(), defaults.clone()));
                Datum::Instance(members, defaults)
            }
            (_, datum) => datum.unwrap_or_else(Datum::gap),
        }
    }

    fn datum(&mut self, kind: &str, value: &Value) -> Option<Datum> {
        match value {
            Value::Array(items) => Some(Datum::List(items.iter().map(|item| self.json_item(item)).collect())),
            Value::Object(members) if members.contains_key(REFERENCE) => self.datum("object", &members[REFERENCE]),
            Value::Object(members) => {
                let mut table = Data::default();
                members.iter().for_each(|(name, member)| table.insert(name, self.datum("", member)));
                Some(Datum::Table(table))
            }
            Value::String(text) => typed(kind, text, Datum::plain_json(value)),
            _ => typed(kind, &value.to_string(), Datum::plain_json(value)),
        }
    }

    fn json_item(&mut self, item: &Value) -> Datum {
        let Some((kind, value)) = unwrapped(item) else { return self.datum("", item).unwrap_or_else(Datum::gap) };
        let datum = self.datum(kind, value);
        self.item(class_of(item), datum)
    }
}

/// Maps spell the key one way, and projects the other.
fn class_of(entry: &Value) -> Option<&str> {
    entry["propertytype"].as_str().or(entry["propertyType"].as_str())
}

/// A list of names and values; in Lua and before Tiled 1.2, an object.
impl<'de> Deserialize<'de> for Custom {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut custom = Self::default();
        match Value::deserialize(deserializer)? {
            Value::Array(list) => {
                for entry in &list {
                    let text = |key: &str| entry[key].as_str().unwrap_or_default();
                    custom.add_json(text("name"), text("type"), class_of(entry), &entry["value"]);
                }
            }
            Value::Object(members) => members.iter().for_each(|(name, value)| custom.add_json(name, "", None, value)),
            _ => {}
        }
        Ok(custom)
    }
}
