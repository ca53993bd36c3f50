//! Reads Tiled's maps, tilesets and templates from XML, JSON or Lua, whichever the text is.

use std::mem::take;

use gridcast_core::Result;
use gridcast_core::support::within;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::custom::{Custom, typed};
use super::lua;
use super::model::{Chunk, Data, Frame, Layer, Map, Object, Point, Template, Tile, Tileset};
use super::xml::{Element, MOST_ELEMENTS};
use crate::editor::{Datum, Tint};
use crate::files::{excerpt, from_json};

pub fn parse_map(text: &str) -> Result<Map> {
    parse(text, "map", map)
}

pub fn parse_tileset(text: &str) -> Result<Tileset> {
    parse(text, "tileset", tileset)
}

pub fn parse_template(text: &str) -> Result<Template> {
    parse(text, "template", |root| {
        let object = root.child("object").map(object).transpose()?.ok_or_else(|| root.fault("has no object"))?;
        Ok(Template { object, tileset: root.child("tileset").map(tileset).transpose()? })
    })
}

pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    within("the number of JSON objects", text.matches('{').count(), 0..=MOST_ELEMENTS)?;
    from_json(text)
}

fn parse<T: DeserializeOwned>(text: &str, name: &str, convert: impl Fn(&mut Element) -> Result<T>) -> Result<T> {
    if lua::is_table(text) {
        return from_json(&lua::json(text)?);
    }
    if !text.trim_start().starts_with('<') {
        return parse_json(text);
    }
    let mut root = Element::parse(text)?;
    if root.name == name { convert(&mut root) } else { Err(root.fault(format_args!("is not a Tiled {name}"))) }
}

fn map(element: &mut Element) -> Result<Map> {
    Ok(Map {
        class: element.string("class"),
        orientation: element.string("orientation"),
        width: element.or_default("width")?,
        height: element.or_default("height")?,
        tilewidth: element.required("tilewidth")?,
        tileheight: element.required("tileheight")?,
        layers: layers(element)?,
        tilesets: element.each("tileset", tileset)?,
        properties: properties(element),
    })
}

fn layers(parent: &mut Element) -> Result<Vec<Layer>> {
    let is_layer = |child: &&mut Element| ["layer", "objectgroup", "imagelayer", "group"].contains(&&*child.name);
    parent.children.iter_mut().filter(is_layer).map(layer).collect()
}

fn layer(element: &mut Element) -> Result<Layer> {
    let mut cells = element.child("data").map(take).unwrap_or_default();
    let chunks = cells.each("chunk", chunk)?;
    let has_data = !cells.gids.is_empty() || cells.has_text();
    Ok(Layer {
        line: Some(cells.line).filter(|&line| line > 0),
        kind: if element.name == "layer" { "tilelayer" } else { &element.name }.to_owned(),
        name: element.string("name").unwrap_or_default(),
        class: element.string("class"),
        visible: element.flag("visible"),
        width: element.optional("width")?,
        height: element.optional("height")?,
        offsetx: element.or_default("offsetx")?,
        offsety: element.or_default("offsety")?,
        opacity: element.optional("opacity")?,
        tintcolor: element.string("tintcolor"),
        tint: Tint::default(),
        floor_height: None,
        parallaxx: element.optional("parallaxx")?,
        parallaxy: element.optional("parallaxy")?,
        mode: element.string("mode"),
        encoding: cells.string("encoding").unwrap_or_default(),
        compression: cells.string("compression").unwrap_or_default(),
        data: has_data.then(|| data(&mut cells)),
        chunks,
        objects: element.each("object", object)?,
        layers: layers(element)?,
        properties: properties(element),
    })
}

fn data(element: &mut Element) -> Data {
    if element.has_text() { Data::Text(take(&mut element.text)) } else { Data::Long(take(&mut element.gids)) }
}

fn chunk(element: &mut Element) -> Result<Chunk> {
    Ok(Chunk {
        x: element.required("x")?,
        y: element.required("y")?,
        width: element.required("width")?,
        height: element.required("height")?,
        data: data(element),
    })
}

fn object(element: &mut Element) -> Result<Object> {
    Ok(Object {
        id: element.string("id").and_then(|id| id.parse().ok()).unwrap_or(0),
        name: element.string("name"),
        kind: element.string("type"),
        class: element.string("class"),
        x: element.or_default("x")?,
        y: element.or_default("y")?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        rotation: element.optional("rotation")?,
        opacity: element.optional("opacity")?,
        visible: element.flag("visible"),
        ellipse: element.child("ellipse").map(|_| true),
        capsule: element.child("capsule").map(|_| true),
        shape: String::new(),
        polygon: element.child("polygon").map(points).transpose()?,
        polyline: element.child("polyline").map(points).transpose()?,
        text: element.child("text").map(|_| IgnoredAny),
        gid: element.optional("gid")?,
        template: element.string("template"),
        properties: properties(element),
    })
}

fn points(element: &mut Element) -> Result<Vec<Point>> {
    let text = element.string("points").unwrap_or_default();
    if text.matches(',').count() > MOST_ELEMENTS {
        return Err(element.fault(format_args!("has more than {MOST_ELEMENTS} points")));
    }
    let parse = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let unfit = |pair: &str| element.fault(format_args!("has the point {}, which is not x,y", excerpt(pair)));
    text.replace(", ", ",").split_whitespace().map(|pair| parse(pair).ok_or_else(|| unfit(pair))).collect()
}

fn tileset(element: &mut Element) -> Result<Tileset> {
    let point = |point: &mut Element| Ok(Point { x: point.or_default("x")?, y: point.or_default("y")? });
    Ok(Tileset {
        class: element.string("class"),
        firstgid: element.or_default("firstgid")?,
        source: element.string("source"),
        name: element.string("name").unwrap_or_default(),
        tilewidth: element.or_default("tilewidth")?,
        tileheight: element.or_default("tileheight")?,
        margin: element.or_default("margin")?,
        spacing: element.or_default("spacing")?,
        image: image(element, "source"),
        imagewidth: element.child("image").map_or(Ok(0), |image| image.or_default("width"))?,
        transparentcolor: image(element, "trans"),
        objectalignment: element.string("objectalignment").unwrap_or_default(),
        tileoffset: element.each("tileoffset", point)?.pop().unwrap_or_default(),
        tilerendersize: element.string("tilerendersize").unwrap_or_default(),
        fillmode: element.string("fillmode").unwrap_or_default(),
        tiles: element.each("tile", tile)?.into_iter().map(|tile| (tile.id, tile)).collect(),
        properties: properties(element),
        ..Tileset::default()
    })
}

fn image(parent: &mut Element, key: &str) -> Option<String> {
    parent.child("image")?.string(key)
}

fn tile(element: &mut Element) -> Result<Tile> {
    let frame =
        |frame: &mut Element| Ok(Frame { tileid: frame.required("tileid")?, duration: frame.required("duration")? });
    Ok(Tile {
        id: element.required("id")?,
        kind: element.string("type"),
        class: element.string("class"),
        image: image(element, "source"),
        x: element.or_default("x")?,
        y: element.or_default("y")?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        animation: element.child("animation").map_or(Ok(Vec::new()), |animation| animation.each("frame", frame))?,
        properties: properties(element),
    })
}

fn properties(owner: &mut Element) -> Custom {
    let mut found = Custom::default();
    for property in owner.child("properties").into_iter().flat_map(|list| &mut list.children) {
        let datum = property_value(property, &mut found);
        found.add(&property.string("name").unwrap_or_default(), property.string("propertytype").as_deref(), datum);
    }
    found
}

/// The value of a property, or of an item of a list, that is among those `found`.
fn property_value(property: &mut Element, found: &mut Custom) -> Option<Datum> {
    match property.string("type").unwrap_or_default().as_str() {
        "class" => {
            let members = properties(property);
            found.item_classes.extend(members.item_classes);
            Some(Datum::Table(members.values.data))
        }
        "list" => {
            let item = |item: &mut Element| {
                let datum = property_value(item, found);
                found.item(item.string("propertytype").as_deref(), datum)
            };
            Some(Datum::List(property.children.iter_mut().map(item).collect()))
        }
        kind => {
            let text = property.string("value").unwrap_or_else(|| take(&mut property.text));
            typed(kind, &text, Some(Datum::Plain(text.as_str().into())))
        }
    }
}
