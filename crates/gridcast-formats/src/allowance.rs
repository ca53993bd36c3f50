//! Bounds the memory that a file can ask for by having many things inherit large properties.

use gridcast_core::support::within;
use gridcast_core::{Properties, Result, Value};

const MOST_BYTES: usize = 512 << 20;
/// About what a value takes in a list or table, besides its text.
pub const VALUE_BYTES: usize = 96;

#[derive(Default)]
pub struct Allowance {
    spent: usize,
}

impl Allowance {
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes);
        within("the size of all names and properties in bytes", self.spent, 0..=MOST_BYTES).map(drop)
    }

    pub fn is_spent(&self) -> bool {
        self.spent > MOST_BYTES
    }

    pub fn spend_on(&mut self, properties: &Properties) -> Result<()> {
        self.spend(table_bytes(properties))
    }
}

pub fn table_bytes(table: &Properties) -> usize {
    table.iter().map(|(name, value)| name.len() + value_bytes(value)).sum()
}

pub fn value_bytes(value: &Value) -> usize {
    VALUE_BYTES
        + match value {
            Value::Text(text) => text.len(),
            Value::List(items) => items.iter().map(value_bytes).sum(),
            Value::Table(members) => table_bytes(members),
            _ => 0,
        }
}
