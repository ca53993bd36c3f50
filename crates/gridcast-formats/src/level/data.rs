//! The game's properties, to and from TOML.

use gridcast_core::{Properties, Value};

pub fn from_toml(table: toml::Table) -> Properties {
    table.into_iter().map(|(name, value)| (name, value_from_toml(value))).collect()
}

fn value_from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Integer(whole) => whole.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::String(text) => text.into(),
        toml::Value::Datetime(moment) => moment.to_string().into(),
        toml::Value::Array(items) => Value::List(items.into_iter().map(value_from_toml).collect()),
        toml::Value::Table(members) => Value::Table(from_toml(members)),
    }
}

/// `None` if there are none.
pub fn to_toml(properties: &Properties) -> Option<toml::Table> {
    (!properties.is_empty())
        .then(|| properties.iter().map(|(name, value)| (name.clone(), value_to_toml(value))).collect())
}

fn value_to_toml(value: &Value) -> toml::Value {
    match value {
        Value::Flag(flag) => (*flag).into(),
        Value::Integer(whole) => (*whole).into(),
        Value::Number(number) => (*number).into(),
        Value::List(items) => items.iter().map(value_to_toml).collect::<Vec<_>>().into(),
        Value::Table(members) => to_toml(members).unwrap_or_default().into(),
        text => text.as_text().unwrap_or_default().into(),
    }
}
