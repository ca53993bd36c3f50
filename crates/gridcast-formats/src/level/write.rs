//! Writes a world as a level file that a person can go on editing.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use gridcast_core::support::{folder_of, write_whole};
use gridcast_core::{
    Atmosphere, Cuboid, Error, FloorCell, Handle, Light, Object, Result, Shape, Sprite, Storey, Sun, Terrain,
    TextureId, Tile, TileId, World,
};
use toml::Value;

use super::data::to_toml;
use super::images::{TEXTURE_FOLDER, definition, hex, images, name_textures, textures, write_image};
use super::keys::choose_keys;
use super::model::{SKY, VERSION};
use super::tables::{Fields, list};
use crate::allowance::table_bytes;
use crate::fields::{Field, Form, Record, Slot, inherited_from, word};
use crate::source::Source;

/// An entry is written as `like` another if that spares it this many bytes of properties.
const WORTH_SHARING: usize = 4096;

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
        write_text(world, Source::Disk.whole_path(folder_of(path)).as_deref(), &mut out)?;
        out.flush()
    })
}

/// `folder` is the whole path of the one that the level will be in.
pub fn write_text(world: &World, folder: Option<&Path>, out: &mut impl Write) -> io::Result<()> {
    Writer { world, keys: choose_keys(world), textures: name_textures(world) }.write(folder, out)
}

fn number(handle: Handle) -> i64 {
    handle.0.cast_signed()
}

struct Writer<'a> {
    world: &'a World,
    keys: Vec<String>,
    textures: BTreeMap<usize, String>,
}

impl Writer<'_> {
    fn texture(&self, id: TextureId) -> &str {
        &self.textures[&id.index()]
    }

    fn key(&self, id: TileId) -> &str {
        &self.keys[id.index()]
    }

    fn write(&self, folder: Option<&Path>, out: &mut impl Write) -> io::Result<()> {
        let world = self.world;
        writeln!(out, "version = {VERSION}")?;
        self.head().write_lines(out)?;
        writeln!(out)?;
        self.write_grid(0, out)?;
        for (floor, &height) in world.floors().iter().enumerate().skip(1) {
            Fields::default().with("height", height).write_table(out, "[[floors]]")?;
            self.write_grid(floor, out)?;
        }
        self.record(world.atmosphere(), Atmosphere::default(), None).write_table(out, "[atmosphere]")?;
        if let Some(frame) = world.metric_frame() {
            let fields = Fields::default().with("resolution", frame.resolution()).with("origin", list(frame.origin()));
            fields.write_table(out, "[frame]")?;
        }
        writeln!(out, "\n[textures]")?;
        for (id, texture) in textures(world).skip(1) {
            writeln!(out, "{} = {}", self.textures[&id], definition(texture, folder))?;
        }
        writeln!(out, "\n[legend]")?;
        // Entries that inherit large properties follow either the one that they have them from, or another that does.
        let mut models = [None; 2];
        for (id, tile) in world.tiles() {
            let like = models.into_iter().flatten().find(|&(_, model)| is_like(tile, model));
            writeln!(out, "\"{}\" = {}", self.key(id), self.entry(id, tile, like).inline())?;
            let is_large = like.is_some() || table_bytes(&tile.properties) >= WORTH_SHARING;
            if is_large {
                models = [Some((id, tile)), like];
            }
        }
        self.things().try_for_each(|(table, fields)| fields.write_table(out, &format!("[[{table}]]")))
    }

    fn head(&self) -> Fields {
        let world = self.world;
        let start = world.given_start().map(|start| list([start.position.x, start.position.y, start.yaw]));
        let removed = world.textures().filter(|(_, texture)| texture.is_none()).map(|(id, _)| id.index() as i64);
        Fields::default()
            .optional("start", start)
            .optional("start_height", world.start_height())
            .unless("time", world.time(), 0.0)
            .unless("last_handle", number(Handle(world.last_handle())), 0)
            .unless("removed_textures", removed.collect::<Vec<i64>>(), Vec::new())
            .optional("properties", to_toml(world.properties()))
    }

    /// The entries of the lists of tables, each with its list's name.
    fn things(&self) -> impl Iterator<Item = (&'static str, Fields)> {
        let world = self.world;
        let sprite =
            |(id, own)| self.record(own, Sprite::new(TextureId::GREY, [0.0; 2]), world.given_sprite_handle(id));
        let light = |(id, own)| self.record(own, Light::new([0.0; 2], 0.0), world.given_light_handle(id));
        let sprites = world.sprites().map(sprite).map(|fields| ("sprites", fields));
        let lights = world.lights().map(light).map(|fields| ("lights", fields));
        let objects = world.objects().iter().map(|own| ("objects", self.record(own, Object::default(), None)));
        sprites.chain(lights).chain(objects).chain(self.movers())
    }

    fn write_grid(&self, floor: usize, out: &mut impl Write) -> io::Result<()> {
        let size = self.world.size().as_ivec2();
        let nothing = " ".repeat(self.key(TileId::EMPTY).len());
        let mut row = String::new();
        writeln!(out, "grid = '''")?;
        for y in 0..size.y {
            row.clear();
            for cell in (0..size.x).map(|x| FloorCell::new([x, y], floor)) {
                // A moving wall stands in the cell that it is leaving.
                let entering = self.world.moving_wall(cell).filter(|wall| wall.cell != cell);
                let tile = entering.map(|wall| wall.under[1]).or(self.world.holds(cell));
                row += tile.map_or(&nothing, |tile| self.key(tile));
            }
            writeln!(out, "{}", row.trim_end())?;
        }
        writeln!(out, "'''")
    }

    /// `None` for a field that is left out when it has no value.
    fn value(&self, slot: Slot<'_>) -> Option<Value> {
        Some(match slot {
            Slot::Text(text) => text.as_str().into(),
            Slot::Flag(flag) => (*flag).into(),
            Slot::Number(number) => (*number).into(),
            Slot::MaybeNumber(number) => (*number)?.into(),
            Slot::Count(count) => (*count).into(),
            Slot::Index(index) => (*index as u32).into(),
            Slot::Point(point) => list(point.to_array()),
            Slot::Points(points) => list(points.iter().map(|point| list(point.to_array()))),
            Slot::Colour(parts) => hex(parts).into(),
            Slot::Texture(id) => self.texture(*id).into(),
            Slot::MaybeTexture(id) => self.texture((*id)?).into(),
            Slot::Ceiling(id) => id.map_or(SKY, |id| self.texture(id)).into(),
            Slot::Faces(faces) => self.faces(*faces),
            Slot::Storeys(storeys) => {
                let members = |storey: &Storey| [("from", storey.from.into()), ("walls", self.faces(storey.walls))];
                list(storeys.iter().map(members).map(BTreeMap::from))
            }
            Slot::Boxes(boxes) => {
                let members = |cuboid: &Cuboid| {
                    let texture = cuboid.texture.map(|id| ("texture", self.texture(id).into()));
                    let corners = [("from", list(cuboid.from.to_array())), ("to", list(cuboid.to.to_array()))];
                    BTreeMap::from_iter(corners.into_iter().chain(texture))
                };
                list(boxes.iter().map(members))
            }
            Slot::Lift(lift) => (*lift).map(|lift| BTreeMap::from([("to", lift.to), ("speed", lift.speed)]))?.into(),
            Slot::Sun(sun) => {
                let Sun { yaw, pitch, colour, intensity, .. } = (*sun)?;
                let numbers = [("yaw", yaw), ("pitch", pitch), ("intensity", intensity)]
                    .map(|(key, number)| (key, Value::from(number)));
                BTreeMap::from_iter(numbers.into_iter().chain([("colour", hex(&colour).into())])).into()
            }
            Slot::Opening(opening) => word(*opening).into(),
            Slot::Placement(placement) => word(*placement).into(),
            Slot::Handle(handle) => number((*handle)?).into(),
            Slot::Data(properties) => to_toml(properties)?.into(),
        })
    }

    fn faces(&self, faces: [TextureId; 4]) -> Value {
        if faces == [faces[0]; 4] { self.texture(faces[0]).into() } else { list(faces.map(|face| self.texture(face))) }
    }

    /// Adds to `fields` those of `table` in which a record differs from what the reader would assume.
    fn add<T>(&self, fields: Fields, table: &[Field<T>], own: &mut T, assumed: &mut T) -> Fields {
        table.iter().fold(fields, |fields, field| {
            let usual = self.value((field.slot)(assumed)).filter(|_| !field.is_always_saved);
            fields.optional(field.key, self.value((field.slot)(own)).filter(|value| Some(value) != usual.as_ref()))
        })
    }

    /// A handle that the world keeps for a record goes before its last field, the properties.
    fn record<T: Record>(&self, record: &T, mut plain: T, handle: Option<Handle>) -> Fields {
        let mut own = record.clone();
        let (others, last) = T::FIELDS.split_at(T::FIELDS.len() - 1);
        let fields = self.add(Fields::default(), others, &mut own, &mut plain).optional("handle", handle.map(number));
        self.add(fields, last, &mut own, &mut plain)
    }

    fn entry(&self, id: TileId, tile: &Tile, like: Option<(TileId, &Tile)>) -> Fields {
        let mut plain = Tile::default();
        plain.walls = [tile.floor; 4];
        let mut assumed =
            inherited_from(self.world.tile(TileId::EMPTY).filter(|_| id != TileId::EMPTY).unwrap_or(&plain));
        let mut own = tile.clone();
        let mut head = Fields::default();
        if let Some((model_id, model)) = like {
            head = head.with("like", self.key(model_id));
            assumed = Tile::clone(model);
            assumed.properties.clear();
            own.properties = tile.properties.beyond(&model.properties);
        }
        // A reader gives a slab to any entry that has a `floor`.
        assumed.slab |= !tile.slab;
        let (form, axis, corner) = Form::split(tile.shape);
        // The name comes first, for whoever reads the file.
        let (name, others) = Tile::FIELDS.split_at(1);
        let head = self
            .add(head, name, &mut own, &mut assumed)
            .optional("shape", (tile.shape != Shape::Open || assumed.shape != Shape::Open).then(|| word(form)))
            .optional("axis", axis.map(word))
            .optional("corner", corner.map(word));
        self.add(head, others, &mut own, &mut assumed)
            .optional("leaves", (remains(tile) != remains(&assumed)).then(|| self.key(tile.leaves)))
    }

    fn movers(&self) -> impl Iterator<Item = (&'static str, Fields)> {
        let doors = self.world.moved_doors().map(|(cell, door)| {
            let fields = place(cell).with("openness", door.openness);
            ("doors", fields.unless("target", door.target, door.openness).unless("open_for", door.open_for, 0.0))
        });
        let lifts = self.world.moved_lifts().map(|(cell, travel)| {
            ("lifts", place(cell).with("height", travel.height).unless("target", travel.target, travel.height))
        });
        doors.chain(lifts).chain(self.world.moving_walls().map(|wall| {
            let fields = place(wall.cell)
                .with("face", wall.face.to_string())
                .with("offset", wall.offset)
                .with("cells_left", wall.left)
                .with("under", self.key(wall.under[0]));
            ("pushwalls", fields)
        }))
    }
}

fn place(FloorCell { cell, floor }: FloorCell) -> Fields {
    Fields::default().with("at", list(cell.to_array())).unless("floor", floor as i64, 0)
}

/// What a tile leaves on a further floor. An entry that leaves nothing there has no `leaves`.
fn remains(tile: &Tile) -> Option<TileId> {
    (tile.leaves != TileId::EMPTY || tile.leaves_slab).then_some(tile.leaves)
}

/// Whether a tile can be written as `like` another: an entry can change what it inherits, but cannot take it away.
fn is_like(tile: &Tile, model: &Tile) -> bool {
    let mut tiles = [tile.clone(), model.clone()];
    let keeps = |field: &Field<Tile>| {
        let [own, inherited] = tiles.each_mut().map(|tile| (field.slot)(tile).has_value());
        own || !inherited
    };
    let keeps_remains = remains(tile).is_some() || remains(model).is_none();
    Tile::FIELDS.iter().all(keeps) && keeps_remains && tile.properties.has_names_of(&model.properties)
}
