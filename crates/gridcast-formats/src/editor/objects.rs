//! Turns objects and entities into the start, doors, lights, sprites, changed ground and the game's own objects.

use std::collections::{BTreeSet, HashMap};

use glam::IVec2;
use gridcast_core::internal::{check_inside, invalid, within};
use gridcast_core::{
    Axis, Light, LightId, Placement, Pose, Result, Shape, Sprite, SpriteId, Terrain, TextureId, TileId, World, limits,
};

use super::object::{Kind, Object};
use super::outline::Outline;
use super::owners::{Made, Owners};
use super::pieces::{PieceId, Pieces};
use super::properties::{Known, is_known};
use crate::cells::{self, Lookup};
use crate::files::{excerpt, listing};
use crate::reading::Reading;

const LIGHT_RADIUS: f64 = 6.0;
const PLACEMENTS: [Placement; 4] = [Placement::Facing, Placement::Whole, Placement::Wall, Placement::Floor];
/// Bounds the work that overlapping rectangles can ask for.
const MOST_COVERED_CELLS: u64 = 1 << 24;
/// Bounds the same for outlines, which can be long and cover nothing.
const MOST_OUTLINE_CELLS: u64 = 1 << 22;

struct Placer<'a, 'b> {
    world: &'a mut World,
    reading: &'a mut Reading<'b>,
    pieces: &'a Pieces,
    pictures: HashMap<PieceId, TextureId>,
    /// What each door or change of ground has made of each tile, by its texture, properties, and printed name and data.
    changes: HashMap<(Option<TextureId>, Known, String), Lookup<TileId>>,
    loose: Vec<TileId>,
    open_doors: Vec<(IVec2, f64)>,
    covered: u64,
    traced: u64,
}

/// `loose` are the tiles so far that take their axis from their neighbours.
pub fn place<'a>(
    objects: &'a [Object],
    pieces: &Pieces,
    world: &mut World,
    loose: Vec<TileId>,
    reading: &mut Reading,
) -> Result<Owners<'a>> {
    let (pictures, changes, open_doors) = Default::default();
    let mut placer = Placer { world, reading, pieces, pictures, changes, loose, open_doors, covered: 0, traced: 0 };
    let textures = objects.iter().map(|object| placer.texture(object)).collect::<Result<Vec<_>>>()?;
    let mut owners = Owners::default();
    // The ground comes first, since sprites stand on it.
    let mut standing = Vec::new();
    for (object, texture) in objects.iter().zip(textures) {
        match object.kind() {
            Kind::Door => {
                if object.picture.is_some() && object.opacity < 1.0 {
                    placer.reading.warn(format_args!("door {} is shown without its opacity", excerpt(object.label())));
                }
                let texture = texture.map_or_else(|| placer.reading.builtin(placer.world, "door"), Ok)?;
                placer.change_cells(object, Some(texture)).map_err(|error| error.at(object.place()))?;
                owners.0.push((object, Made::default()));
            }
            Kind::Other if object.hides_sprite() => {
                let data = object.properties.data.gather(|name| !is_known(name), placer.reading);
                owners.0.push((object, Made::for_data(object, data)));
            }
            Kind::Other if texture.is_none() && object.properties.changes_tiles(placer.world, placer.reading)? => {
                placer.change_cells(object, None).map_err(|error| error.at(object.place()))?;
                owners.0.push((object, Made::for_data(object, object.properties.left_to_game(placer.reading))));
            }
            kind => standing.push((object, kind, texture)),
        }
    }
    cells::turn_to_fit(placer.world, &placer.loose)?;
    for (cell, openness) in std::mem::take(&mut placer.open_doors) {
        if let Err(cause) = placer.world.set_door(cell, openness) {
            placer.reading.warn(format_args!("the door in cell {},{} stays shut: {cause}", cell.x, cell.y));
        }
    }
    let mut unshown = BTreeSet::new();
    // The first start wins, and that should be one that the author can see.
    standing.sort_by_key(|&(object, kind, _)| kind == Kind::Start && object.is_hidden);
    for (object, kind, texture) in standing {
        let mut made = Made::default();
        if let Err(cause) = placer.stand(object, texture, &mut made) {
            placer.reading.warn(format_args!("{} is left out: {cause}", object.place()));
        }
        let is_path = matches!(object.outline, Outline::Polyline(_)) || object.path.is_some();
        if kind == Kind::Other && !is_path && made.kept.as_ref().is_some_and(|kept| kept.properties.is_empty()) {
            unshown.insert(object.label());
        }
        owners.0.push((object, made));
    }
    if !unshown.is_empty() {
        reading.warn(format_args!("these objects are not shown, as they have no picture: {}", listing(unshown)));
    }
    let hidden: BTreeSet<&str> = objects.iter().filter(|object| object.hides_sprite()).map(Object::label).collect();
    if !hidden.is_empty() {
        reading.warn(format_args!("these objects are not shown, as they are hidden: {}", listing(hidden)));
    }
    Ok(owners)
}

impl Placer<'_, '_> {
    fn texture(&mut self, object: &Object) -> Result<Option<TextureId>> {
        if object.hides_sprite() {
            return Ok(None);
        }
        if let Some(texture) = object.properties.texture("texture", self.reading)? {
            return self.reading.texture(self.world, texture).map(Some);
        }
        let Some(piece) = object.picture else { return Ok(None) };
        if let Some(&id) = self.pictures.get(&piece) {
            return Ok(Some(id));
        }
        let texture = self.pieces.texture(piece, true)?;
        let id = self.reading.texture(self.world, texture)?;
        self.pictures.insert(piece, id);
        Ok(Some(id))
    }

    /// Gives the cells under an object its properties, and a door if there is a texture for one.
    fn change_cells(&mut self, object: &Object, door: Option<TextureId>) -> Result<()> {
        let Self { world, reading, loose, .. } = self;
        self.traced += object.outline.length_on(world.size());
        within("the length of the objects' outlines in cells", self.traced, 0..=MOST_OUTLINE_CELLS)?;
        let runs = object.outline.runs(world.size());
        if runs.is_empty() {
            reading.warn(format_args!("object {} is left out: it lies outside the map", excerpt(object.label())));
            return Ok(());
        }
        self.covered += runs.iter().map(|run| run.x.len() as u64).sum::<u64>();
        within("the number of cells that objects cover", self.covered, 0..=MOST_COVERED_CELLS)?;
        let openness = door.and_then(|_| object.properties.number("openness", reading));
        let data = object.properties.data.gather(|name| !is_known(name), reading);
        let data = format!("{:?} {data:?}", door.map(|_| object.label()));
        let changed = self.changes.entry((door, object.properties.known.clone(), data)).or_default();
        for cell in runs.into_iter().flat_map(|run| run.x.map(move |x| IVec2::new(x, run.y))) {
            if door.is_some() && world.tile_at(cell).shape == Shape::Block {
                reading.warn(format_args!("the door in cell {},{} is left out: a wall is there", cell.x, cell.y));
                continue;
            }
            let before = world.cell(cell);
            let after = changed.get_or_make(before.index() as u64, || {
                let mut tile = world.tile_at(cell).clone();
                reading.allowance.spend_on(&tile.properties)?;
                if let Some(texture) = door {
                    (tile.name, tile.leaves) = (object.label().to_owned(), before);
                    tile = tile.with_shape(Shape::Door(Axis::EastWest), texture);
                }
                let is_loose = object.properties.change_tile(&mut tile, world, reading)?;
                let id = world.add_tile(tile)?;
                loose.extend(
                    is_loose.unwrap_or_else(|| door.is_some() || loose.binary_search(&before).is_ok()).then_some(id),
                );
                Ok(id)
            })?;
            world.set_cell(cell, after)?;
            if let Some(openness) = openness {
                within("the number of open doors", self.open_doors.len() + 1, 0..=limits::TILES)?;
                self.open_doors.push((cell, openness));
            }
        }
        Ok(())
    }

    /// Makes what an object stands for, and gives that the properties that are left.
    fn stand(&mut self, object: &Object, texture: Option<TextureId>, made: &mut Made) -> Result<()> {
        let kind = object.kind();
        let started = if kind == Kind::Start { self.set_start(object) } else { Ok(()) };
        if kind == Kind::Light {
            made.light = Some(self.add_light(object)?);
        }
        if let Some(texture) = texture.filter(|_| kind != Kind::Start) {
            made.sprite = Some(self.add_sprite(object, texture)?);
        }
        let mut data = object.properties.left_to_game(self.reading);
        if let Some(light) = made.light {
            let mut named = data.clone();
            if !object.name.is_empty() {
                named.insert_if_absent("name", object.name.as_str());
            }
            self.world.set_light_properties(light, named)?;
        }
        // A sprite has one name, which is its class only if it has no other.
        if made.sprite.is_some() && !object.name.is_empty() && !object.class.is_empty() {
            data.insert_if_absent("class", object.class.as_str());
        }
        match made.sprite {
            Some(sprite) if !data.is_empty() => self.world.edit_sprite(sprite, |sprite| sprite.properties = data)?,
            None if kind == Kind::Other || (kind == Kind::Start && !data.is_empty()) => {
                made.kept = Some(object.kept(data))
            }
            _ => {}
        }
        started
    }

    fn number(&mut self, object: &Object, key: &str, usual: f64) -> f64 {
        object.properties.number(key, self.reading).unwrap_or(usual)
    }

    fn set_start(&mut self, object: &Object) -> Result<()> {
        let pose = Pose { position: object.centre, yaw: self.number(object, "yaw", object.rotation) };
        check_inside(self.world, "its cell", pose.cell())?;
        if self.world.given_start().is_some() {
            return Err(invalid!("there is a start already"));
        }
        if self.world.tile_at(pose.cell()).shape == Shape::Block {
            return Err(invalid!("it is inside a wall"));
        }
        self.world.set_start(pose)
    }

    fn add_light(&mut self, object: &Object) -> Result<LightId> {
        let drawn = object.size.max_element() / 2.0;
        let usual =
            if drawn > 1.0 && object.picture.is_none() { drawn.min(limits::LIGHT_RADIUS) } else { LIGHT_RADIUS };
        let mut light = Light::new(object.centre, self.number(object, "radius", usual));
        let intensity = self.number(object, "intensity", light.intensity);
        light.colour = object.properties.colour("colour", self.reading).unwrap_or(light.colour);
        // Past what a light can have, it is taken as a percentage.
        light.intensity = if intensity > 8.0 { intensity / 100.0 } else { intensity };
        light.yaw = self.number(object, "yaw", object.rotation);
        light.spread = self.number(object, "spread", light.spread);
        self.world.add_light(light)
    }

    fn add_sprite(&mut self, object: &Object, texture: TextureId) -> Result<SpriteId> {
        let mut sprite = Sprite::new(texture, object.centre);
        let drawn = if object.size.min_element() > 0.0 { object.size } else { sprite.size };
        let floor = cells::standing_height(self.world, object.centre);
        sprite.name = if object.name.is_empty() { &object.class } else { &object.name }.clone();
        sprite.size = drawn * (self.number(object, "size", drawn.y) / drawn.y);
        sprite.bottom = self.number(object, "bottom", floor);
        sprite.yaw = self.number(object, "yaw", object.rotation);
        sprite.frames_per_second = self.number(object, "frames_per_second", sprite.frames_per_second);
        sprite.opacity = self.number(object, "opacity", sprite.opacity) * object.opacity.clamp(0.0, 1.0);
        sprite.emissive = object.properties.flag("emissive", self.reading).unwrap_or(object.kind() == Kind::Light);
        sprite.tint = object.properties.colour("tint", self.reading).unwrap_or(sprite.tint);
        sprite.placement = object.properties.choice("placement", &PLACEMENTS, self.reading).unwrap_or_default();
        let id = self.world.add_sprite(sprite)?;
        let mut set = |key: &str, change: fn(&mut Sprite, f64)| {
            let Some(value) = object.properties.number(key, self.reading) else { return };
            if let Err(cause) = self.world.edit_sprite(id, |sprite| change(sprite, value)) {
                object.properties.give_back(key, &cause, self.reading);
            }
        };
        set("plays_once_from", |sprite, start| sprite.plays_once_from = Some(start));
        set("solid_radius", |sprite, radius| sprite.solid_radius = radius);
        Ok(id)
    }
}
