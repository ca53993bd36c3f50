//! Lays out the tables of a level file.

use std::io::{self, Write};

use toml::Value;

pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::Array(items.into_iter().map(Into::into).collect())
}

/// The keys and values of one table, in the order in which they are written.
#[derive(Default)]
pub struct Fields(Vec<(&'static str, Value)>);

impl Fields {
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.0.push((key, value.into()));
        self
    }

    pub fn optional(self, key: &'static str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |fields, value| fields.with(key, value))
    }

    /// Leaves out a value that the reader would assume.
    pub fn unless<T: Into<Value> + PartialEq>(self, key: &'static str, value: T, assumed: T) -> Self {
        self.optional(key, (value != assumed).then_some(value))
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(key, value)| format!("{key} = {value}"))
    }

    pub fn inline(&self) -> String {
        if self.0.is_empty() {
            "{}".to_owned()
        } else {
            format!("{{ {} }}", self.lines().collect::<Vec<_>>().join(", "))
        }
    }

    pub fn write_lines(&self, out: &mut impl Write) -> io::Result<()> {
        self.lines().try_for_each(|line| writeln!(out, "{line}"))
    }

    pub fn write_table(&self, out: &mut impl Write, header: &str) -> io::Result<()> {
        writeln!(out, "\n{header}")?;
        self.write_lines(out)
    }
}
