//! A small tree of XML elements, of bounded depth, that remembers its lines.

use std::str::FromStr;

use gridcast_core::support::{invalid, within};
use gridcast_core::{Error, Result};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::files::{excerpt, line_at};

pub const MOST_DEPTH: usize = 64;
/// XML elements, JSON objects or Lua tables in a file; this many take about 150 MB. Cells do not count.
pub const MOST_ELEMENTS: usize = 300_000;

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub line: usize,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// The `<tile gid>` children of layer data, which may number millions.
    pub gids: Vec<u32>,
}

impl Element {
    pub fn parse(text: &str) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        let (mut open, mut elements) = (Vec::<Self>::new(), 0);
        let (mut line, mut counted) = (1, 0);
        loop {
            let position = reader.buffer_position() as usize;
            line += text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
            counted = position;
            let event = reader.read_event();
            let event = event.map_err(|cause| {
                invalid!("line {}: {cause}", line_at(text, reader.error_position() as usize)).caused_by(cause)
            })?;
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                open.push(Self::from_tag(tag, line)?);
                within("the depth of nesting", open.len(), 0..=MOST_DEPTH)
                    .map_err(|error| error.at(format_args!("line {line}")))?;
            }
            match (event, open.last_mut()) {
                (Event::End(_) | Event::Empty(_), _) => {
                    let element = open.pop().unwrap_or_default();
                    match open.last_mut() {
                        None => return Ok(element),
                        Some(parent) if element.name == "tile" && matches!(&*parent.name, "data" | "chunk") => {
                            parent.gids.push(element.or_default("gid")?);
                        }
                        Some(parent) => {
                            elements = within("the number of elements", elements + 1, 0..=MOST_ELEMENTS)?;
                            parent.children.push(element);
                        }
                    }
                }
                (Event::Text(part), Some(element)) => element.text.push_str(&String::from_utf8_lossy(&part)),
                (Event::CData(part), Some(element)) => element.text.push_str(&String::from_utf8_lossy(&part)),
                (Event::GeneralRef(name), Some(element)) => element.add_entity(&name, line)?,
                (Event::Eof, Some(element)) => return Err(element.fault("is never closed: the file is cut short")),
                (Event::Eof, None) => return Err(invalid!("line {line}: there is no XML element")),
                _ => {}
            }
        }
    }

    fn from_tag(tag: &BytesStart, line: usize) -> Result<Self> {
        let mut element =
            Self { name: String::from_utf8_lossy(tag.name().as_ref()).into_owned(), line, ..Self::default() };
        // The check for repeated attributes takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| element.fault(format_args!("is malformed: {cause}")))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|cause| element.fault(format_args!("is malformed: {cause}")))?;
            element.attributes.push((String::from_utf8_lossy(attribute.key.as_ref()).into_owned(), value.into_owned()));
        }
        Ok(element)
    }

    fn add_entity(&mut self, name: &[u8], line: usize) -> Result<()> {
        let entity = format!("&{};", String::from_utf8_lossy(name));
        let unknown = |_| invalid!("line {line}: {} is not one of XML's entities or characters", excerpt(&entity));
        self.text.push_str(&unescape(&entity).map_err(unknown)?);
        Ok(())
    }

    /// Whether its text is more than the space between its children.
    pub fn has_text(&self) -> bool {
        !self.text.trim_ascii().is_empty()
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        invalid!("line {}: <{}> {cause}", self.line, self.name)
    }

    pub fn string(&self, key: &str) -> Option<String> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone())
    }

    pub fn optional<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let unfit =
            |value: &str| self.fault(format_args!("has {key}={}, which is not a fitting number", excerpt(value)));
        self.string(key).map(|value| value.trim().parse().map_err(|_| unfit(&value))).transpose()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.string(key).map(|value| !["0", "false"].contains(&value.trim().to_lowercase().as_str()))
    }

    pub fn or_default<T: FromStr + Default>(&self, key: &str) -> Result<T> {
        self.optional(key).map(Option::unwrap_or_default)
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T> {
        self.optional(key)?.ok_or_else(|| self.fault(format_args!("has no {key}")))
    }

    pub fn child(&mut self, name: &str) -> Option<&mut Self> {
        self.children.iter_mut().find(|child| child.name == name)
    }

    /// Converts each child of a name.
    pub fn each<T>(&mut self, name: &str, convert: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.children.iter_mut().filter(|child| child.name == name).map(convert).collect()
    }
}
