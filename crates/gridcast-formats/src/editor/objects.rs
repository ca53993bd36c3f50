//! Places objects and entities: first the doors and changed ground, and then what stands there.

use std::collections::{BTreeSet, HashMap};

use gridcast_core::support::within;
use gridcast_core::{Axis, FloorCell, Result, Shape, Terrain, Texture, TextureId, TileId, World, limits};

use super::keys::{is_sprites, known_key};
use super::object::{Kind, Object};
use super::outline::Outline;
use super::owners::{Made, Owners};
use super::properties::{Likeness, Properties};
use super::site::Site;
use super::standing::Stage;
use crate::cells::{self, Lookup};
use crate::files::{excerpt, listing};
use crate::reading::Reading;

/// Bounds the work that overlapping rectangles can ask for.
const MOST_COVERED_CELLS: u64 = 1 << 24;
/// Bounds the same for outlines, which can be long and cover nothing.
const MOST_OUTLINE_CELLS: u64 = 1 << 22;

/// What an object puts in the open cells that it covers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fitting {
    Nothing,
    Door(TextureId),
    Wall,
}

/// That, the object's properties, and its printed name and data.
type Change = (Fitting, Likeness, String);

struct Placer<'a, 'b> {
    world: &'a mut World,
    reading: &'a mut Reading<'b>,
    site: Site<'a>,
    /// What each door or change of ground has made of each tile, and the properties of the first to make one.
    changes: HashMap<Change, (Lookup<TileId>, Properties)>,
    open_doors: Vec<(FloorCell, f64)>,
    covered: u64,
    traced: u64,
}

pub fn place<'a>(objects: &'a [Object], site: Site, world: &mut World, reading: &mut Reading) -> Result<Owners<'a>> {
    let (changes, open_doors) = Default::default();
    let mut placer = Placer { world, reading, site, changes, open_doors, covered: 0, traced: 0 };
    let textures = objects.iter().map(|object| placer.texture(object)).collect::<Result<Vec<_>>>()?;
    let mut owners = Owners::default();
    // The ground comes first, since sprites stand on it.
    let mut standing = Vec::new();
    for object in objects.iter().filter(|object| object.is_wall) {
        placer.change_cells(object, Fitting::Wall).map_err(|error| error.at(object.place()))?;
        // The game gets its exact outline.
        let kept = object.kept(object.properties.left_to_game(placer.reading));
        owners.push((object, Made { kept: Some(kept), ..Made::default() }));
    }
    for (object, texture) in objects.iter().zip(textures).filter(|(object, _)| !object.is_wall) {
        match object.kind() {
            Kind::Door => {
                if object.picture.is_some() && object.opacity < 1.0 {
                    placer.reading.warn(format_args!("door {} is shown without its opacity", excerpt(object.label())));
                }
                let texture = texture.map_or_else(|| placer.reading.builtin(placer.world, "door"), Ok)?;
                placer.change_cells(object, Fitting::Door(texture)).map_err(|error| error.at(object.place()))?;
                owners.push((object, Made::default()));
            }
            Kind::Other if object.hides_sprite() => {
                let data = object.properties.data.gather(|name| !is_sprites(name), placer.reading);
                owners.push((object, Made::for_data(object, data)));
            }
            Kind::Other if texture.is_none() && object.properties.changes_tiles(placer.world, placer.reading)? => {
                placer.change_cells(object, Fitting::Nothing).map_err(|error| error.at(object.place()))?;
                owners.push((object, Made::for_data(object, object.properties.left_to_game(placer.reading))));
            }
            kind => standing.push((object, kind, texture)),
        }
    }
    cells::turn_to_fit(placer.world, &placer.site.loose)?;
    for (cell, openness) in std::mem::take(&mut placer.open_doors) {
        if let Err(cause) = placer.world.set_door(cell, openness) {
            placer.reading.warn(format_args!("the door in cell {cell} stays shut: {cause}"));
        }
    }
    let mut unshown = BTreeSet::new();
    // The first start wins, and that should be one that the author can see.
    standing.sort_by_key(|&(object, kind, _)| kind == Kind::Start && object.is_hidden);
    for (object, kind, texture) in standing {
        let mut made = Made::default();
        if let Err(cause) = (Stage { world, reading }).stand(object, texture, &mut made) {
            made.is_left_out = true;
            reading.warn(format_args!("{} is left out: {cause}", object.place()));
        }
        let is_path = matches!(object.outline, Outline::Polyline(_)) || object.path.is_some();
        if kind == Kind::Other && !is_path && made.kept.as_ref().is_some_and(|kept| kept.properties.is_empty()) {
            unshown.insert(object.label());
        }
        owners.push((object, made));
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
        if object.hides_sprite() || object.kind() == Kind::Start {
            return Ok(None);
        }
        if let Some(texture) = object.properties.texture("texture", self.reading)? {
            let sheet = self.cut_into_sheet(texture, &object.properties);
            return self.reading.texture(self.world, sheet).map(Some);
        }
        object.picture.map(|piece| self.site.texture(piece, true, self.world, self.reading)).transpose()
    }

    fn cut_into_sheet(&mut self, texture: Texture, properties: &Properties) -> Texture {
        let (frames, directions) = texture.sheet();
        let frames = properties.count("frames", self.reading).unwrap_or(frames);
        let directions = properties.count("directions", self.reading).unwrap_or(directions);
        texture.clone().with_sheet(frames, directions).unwrap_or_else(|cause| {
            let given = ["frames", "directions"].into_iter().filter(|key| properties.has(key));
            given.for_each(|key| properties.give_back(key, &cause, self.reading));
            texture
        })
    }

    /// Gives the cells under an object its properties, and its door or walls.
    fn change_cells(&mut self, object: &Object, fitting: Fitting) -> Result<()> {
        let Self { world, reading, site, .. } = self;
        let door = if let Fitting::Door(texture) = fitting { Some(texture) } else { None };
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
        let data = object.properties.data.gather(|name| known_key(name).is_none(), reading);
        let data = format!("{:?} {data:?}", door.map(|_| object.label()));
        let (changed, first) = self.changes.entry((fitting, object.properties.likeness(), data)).or_default();
        object.properties.follow(first);
        for cell in runs.into_iter().flat_map(|run| run.x.map(move |x| FloorCell::new([x, run.y], object.floor))) {
            if door.is_some() && world.tile_at(cell).shape == Shape::Block {
                reading.warn(format_args!("the door in cell {cell} is left out: a wall is there"));
                continue;
            }
            let before = world.cell(cell);
            let after = changed.get_or_make(before.index() as u64, || {
                let mut tile = world.tile_at(cell).clone();
                reading.allowance.spend_on(&tile.properties)?;
                if let Some(texture) = door {
                    object.label().clone_into(&mut tile.name);
                    tile = tile.with_shape(Shape::Door(Axis::EastWest), texture);
                }
                if fitting == Fitting::Wall && tile.shape == Shape::Open {
                    tile.shape = Shape::Block;
                    tile.walls = site.faces.unwrap_or(tile.walls);
                }
                let is_loose = object.properties.change_tile(&mut tile, world, reading)?;
                first.clone_from(&object.properties);
                tile.leaves = site.remains(&tile, before, world)?;
                tile.leaves_slab = world.floors().len() > 1 && tile.shape != Shape::Open;
                let id = world.add_tile(tile)?;
                let is_loose = is_loose.unwrap_or_else(|| door.is_some() || site.loose.binary_search(&before).is_ok());
                site.loose.extend(is_loose.then_some(id));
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
}
