//! Writes a world as a level file that a person can go on editing.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use glam::IVec2;
use gridcast_core::internal::{folder_of, write_png, write_whole};
use gridcast_core::{Axis, Error, Light, Result, Shape, Sprite, Terrain, Texture, TextureId, Tile, TileId, World};
use toml::Value;

use super::keys::choose_keys;
use super::model::{BUILTIN, SKY, VERSION};
use crate::formats::fields::{FIELDS, Field, Slot, inherited_from};

/// Levels in one folder share it: a file's name comes from its pixels, so none is ever changed.
const TEXTURE_FOLDER: &str = "gridcast-textures";

pub fn save(world: &World, path: &Path) -> Result<()> {
    for (name, texture) in images(world) {
        let folder = folder_of(path).join(TEXTURE_FOLDER);
        if let Err(cause) = fs::create_dir(&folder)
            && !folder.is_dir()
        {
            return Err(Error::io(format!("the folder cannot be made: {cause}"), cause).in_file(&folder));
        }
        write_whole(folder_of(path).join(name), |file| write_image(texture, file))?;
    }
    write_whole(path, |file| {
        let mut out = BufWriter::new(file);
        write_text(world, &mut out)?;
        out.flush()
    })
}

fn textures(world: &World) -> impl Iterator<Item = &Texture> {
    world.atlas().textures.iter().map(|(texture, _)| texture)
}

pub fn write_text(world: &World, out: &mut impl Write) -> io::Result<()> {
    Writer { world, keys: choose_keys(world), textures: name_textures(textures(world)) }.write(out)
}

/// The textures that need a file, by the paths that the level gives them.
pub fn images(world: &World) -> BTreeMap<String, &Texture> {
    let in_files = textures(world).filter(|texture| inline_reference(texture).is_none());
    in_files.map(|texture| (image_name(texture), texture)).collect()
}

pub fn write_image(texture: &Texture, out: impl Write) -> io::Result<()> {
    write_png(out, texture.extent(), texture.rgba())
}

/// How a level names a texture that needs no file.
fn inline_reference(texture: &Texture) -> Option<String> {
    match (texture.builtin_name(), texture.rgba()) {
        (Some(name), _) => Some(format!("{BUILTIN}{name}")),
        (None, [colour @ .., 255]) if colour.len() == 3 => Some(hex(colour)),
        (None, colour) => (colour.len() == 4).then(|| hex(colour)),
    }
}

fn image_name(texture: &Texture) -> String {
    format!("{TEXTURE_FOLDER}/{:016x}.png", texture.fingerprint())
}

/// Each texture's name in `[textures]`. The grey that every world has goes by its colour.
fn name_textures<'a>(textures: impl Iterator<Item = &'a Texture>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(index, texture): (usize, &Texture)| match (texture.builtin_name(), inline_reference(texture)) {
        (_, Some(grey)) if index == 0 => grey,
        (Some(name), _) if taken.insert(name) => name.to_owned(),
        (Some(name), _) => format!("{name}-{index}"),
        (None, Some(_)) => format!("colour-{index}"),
        (None, None) => format!("image-{index}"),
    };
    textures.enumerate().map(name).collect()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold("#".to_owned(), |text, byte| format!("{text}{byte:02x}"))
}

fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::Array(items.into_iter().map(Into::into).collect())
}

/// The lines `key = value` of one table.
#[derive(Default)]
struct Fields(Vec<String>);

impl Fields {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.push(format!("{key} = {}", value.into()));
        self
    }

    fn optional(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |fields, value| fields.with(key, value))
    }

    /// Leaves out a value that the reader would assume.
    fn unless<T: Into<Value> + PartialEq>(self, key: &str, value: T, assumed: T) -> Self {
        self.optional(key, (value != assumed).then_some(value))
    }

    fn inline(&self) -> String {
        if self.0.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", self.0.join(", ")) }
    }

    fn write_lines(&self, out: &mut impl Write) -> io::Result<()> {
        self.0.iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn write_table(&self, out: &mut impl Write, header: &str) -> io::Result<()> {
        writeln!(out, "\n{header}")?;
        self.write_lines(out)
    }
}

struct Writer<'a> {
    world: &'a World,
    keys: Vec<String>,
    textures: Vec<String>,
}

impl Writer<'_> {
    fn texture(&self, id: TextureId) -> &str {
        &self.textures[id.index()]
    }

    fn key(&self, id: TileId) -> &str {
        &self.keys[id.index()]
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let world = self.world;
        let start = world.given_start().map(|start| list([start.position.x, start.position.y, start.yaw]));
        let head = Fields::default().with("version", VERSION).optional("start", start);
        head.unless("time", world.time(), 0.0).write_lines(out)?;
        self.write_grid(out)?;
        self.atmosphere().write_table(out, "[atmosphere]")?;
        if let Some(frame) = world.metric_frame() {
            let fields = Fields::default().with("resolution", frame.resolution()).with("origin", list(frame.origin()));
            fields.write_table(out, "[frame]")?;
        }
        writeln!(out, "\n[textures]")?;
        for (name, (texture, _)) in self.textures.iter().zip(&world.atlas().textures).skip(1) {
            writeln!(out, "{name} = {}", definition(texture))?;
        }
        writeln!(out, "\n[legend]")?;
        for (id, tile) in world.tiles() {
            writeln!(out, "\"{}\" = {}", self.key(id), self.entry(id, tile).inline())?;
        }
        world.sprites().try_for_each(|(_, sprite)| self.sprite(sprite).write_table(out, "[[sprites]]"))?;
        world.lights().try_for_each(|(_, entry)| light(entry).write_table(out, "[[lights]]"))?;
        self.write_movers(out)
    }

    fn write_grid(&self, out: &mut impl Write) -> io::Result<()> {
        let size = self.world.size().as_ivec2();
        writeln!(out, "\ngrid = '''")?;
        for y in 0..size.y {
            for cell in (0..size.x).map(|x| IVec2::new(x, y)) {
                // A moving wall stands in the cell that it is leaving.
                let entering = self.world.movers().pushwalls.at(cell).filter(|wall| wall.cell != cell);
                let tile = entering.map_or(self.world.cell(cell), |wall| wall.under[1]);
                out.write_all(self.key(tile).as_bytes())?;
            }
            writeln!(out)?;
        }
        writeln!(out, "'''")
    }

    fn atmosphere(&self) -> Fields {
        let air = self.world.atmosphere();
        Fields::default()
            .with("ambient", hex(&air.ambient))
            .with("fog", hex(&air.fog))
            .with("fog_distance", air.fog_distance)
            .optional("sky", air.sky.map(|sky| self.texture(sky)))
            .with("eye_height", air.eye_height)
            .with("texture_size", air.texture_size)
    }

    /// `None` for a field that is left out when it has no value.
    fn value(&self, slot: Slot<'_>) -> Option<Value> {
        Some(match slot {
            Slot::Text(text) => text.as_str().into(),
            Slot::Flag(flag) => (*flag).into(),
            Slot::Number(number) => (*number).into(),
            Slot::MaybeNumber(number) => (*number)?.into(),
            Slot::Count(count) => (*count).into(),
            Slot::Texture(id) => self.texture(*id).into(),
            Slot::MaybeTexture(id) => self.texture((*id)?).into(),
            Slot::Ceiling(id) => id.map_or(SKY, |id| self.texture(id)).into(),
            Slot::Faces(faces) if *faces == [faces[0]; 4] => self.texture(faces[0]).into(),
            Slot::Faces(faces) => list(faces.map(|face| self.texture(face))),
        })
    }

    fn entry(&self, id: TileId, tile: &Tile) -> Fields {
        let mut plain = Tile::default();
        plain.walls = [tile.floor; 4];
        let mut assumed =
            inherited_from(self.world.tile(TileId::EMPTY).filter(|_| id != TileId::EMPTY).unwrap_or(&plain));
        let mut own = tile.clone();
        let mut add = |fields: Fields, field: &Field| {
            let value = self.value((field.slot)(&mut own));
            fields.optional(
                field.key,
                value.filter(|value| Some(value) != self.value((field.slot)(&mut assumed)).as_ref()),
            )
        };
        let (shape, axis) = match tile.shape {
            Shape::Block => ("block", None),
            Shape::Thin(axis) => ("thin", Some(axis)),
            Shape::Door(axis) => ("door", Some(axis)),
            _ => ("open", None),
        };
        // The name comes first, for whoever reads the file.
        let head = add(Fields::default(), &FIELDS[0])
            .unless("shape", shape, "open")
            .optional("axis", axis.map(|axis| if axis == Axis::EastWest { "east-west" } else { "north-south" }));
        FIELDS[1..].iter().fold(head, add).unless("leaves", self.key(tile.leaves), self.key(TileId::EMPTY))
    }

    fn sprite(&self, sprite: &Sprite) -> Fields {
        let plain = Sprite::new(sprite.texture, sprite.position);
        Fields::default()
            .unless("name", sprite.name.as_str(), "")
            .with("texture", self.texture(sprite.texture))
            .with("at", list(sprite.position.to_array()))
            .with("bottom", sprite.bottom)
            .unless("size", list(sprite.size.to_array()), list(plain.size.to_array()))
            .unless("yaw", sprite.yaw, plain.yaw)
            .unless("frame", sprite.frame, plain.frame)
            .unless("frames_per_second", sprite.frames_per_second, plain.frames_per_second)
            .unless("opacity", sprite.opacity, plain.opacity)
            .unless("emissive", sprite.emissive, plain.emissive)
    }

    fn write_movers(&self, out: &mut impl Write) -> io::Result<()> {
        for (&cell, door) in &self.world.movers().doors {
            let fields = Fields::default().with("at", list(cell)).with("openness", door.openness);
            fields.unless("target", door.target, door.openness).write_table(out, "[[doors]]")?;
        }
        self.world.movers().pushwalls.iter().try_for_each(|wall| {
            Fields::default()
                .with("at", list(wall.cell.to_array()))
                .with("face", wall.face.to_string())
                .with("offset", wall.offset)
                .with("cells_left", wall.left)
                .with("under", self.key(wall.under[0]))
                .write_table(out, "[[pushwalls]]")
        })
    }
}

fn definition(texture: &Texture) -> String {
    let reference = inline_reference(texture).unwrap_or_else(|| image_name(texture));
    let original = texture.builtin_name().and_then(|name| Texture::builtin(name).ok());
    if texture.sheet() == original.map_or((1, 1), |art| art.sheet()) {
        return Value::from(reference).to_string();
    }
    let (frames, directions) = texture.sheet();
    Fields::default().with("file", reference).with("frames", frames).with("directions", directions).inline()
}

fn light(light: &Light) -> Fields {
    let plain = Light::new(light.position, light.radius);
    Fields::default()
        .with("at", list(light.position.to_array()))
        .with("radius", light.radius)
        .unless("colour", hex(&light.colour), hex(&plain.colour))
        .unless("intensity", light.intensity, plain.intensity)
        .unless("yaw", light.yaw, plain.yaw)
        .unless("spread", light.spread, plain.spread)
}
