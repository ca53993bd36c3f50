//! Finds the picture and properties behind a global tile id.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::DVec2;
use gridcast_core::support::{folder_of, invalid};
use gridcast_core::{Result, Texture, limits};
use image::RgbaImage;

use super::animation;
use super::model::{Tile, Tileset};
use super::project::Project;
use super::tmx::parse_tileset;
use crate::editor::{Cut, Piece};
use crate::files::excerpt;
use crate::images::{self, Purpose, hex_colour};
use crate::reading::{Reading, placeholder, resolve};

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
/// What is left of a global id without its flips and the hexagonal maps' turn.
pub const ID_BITS: u32 = (1 << 28) - 1;

/// What to make of a tile's animation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Motion {
    /// Each frame once, for a sprite that sets its own rate.
    Even,
    Timed,
}

/// How a tileset has its tiles drawn.
pub struct Layout {
    /// The point of a tile object that its position gives, as a share of its size from the top left.
    pub anchor: DVec2,
    /// In the tile's texels.
    pub offset: DVec2,
    /// Whether a tile in a layer is scaled to the grid.
    pub fills_cell: bool,
    /// Whether a scaled tile keeps its proportions.
    pub keeps_shape: bool,
}

/// A tileset, and the folder that its paths start from.
pub struct Set {
    tileset: Tileset,
    folder: PathBuf,
}

/// The tilesets of a map or template, by their first global id. `None` is one whose file is missing.
#[derive(Default)]
pub struct Tilesets(Vec<(u32, Option<Rc<Set>>)>);

/// The tileset files read so far, which templates share with the map.
pub type Shelf = HashMap<PathBuf, Option<Rc<Set>>>;

impl Tilesets {
    pub fn load(
        listed: Vec<Tileset>,
        folder: &Path,
        shelf: &mut Shelf,
        project: &Project,
        reading: &mut Reading,
    ) -> Result<Self> {
        let mut sets = Vec::new();
        for tileset in listed {
            let first = tileset.firstgid;
            let set = match file_of(&tileset, folder, reading) {
                None => Some(Set::new(tileset, folder, project, reading)),
                Some(path) if shelf.contains_key(&path) => shelf[&path].clone(),
                Some(path) => {
                    let set = load_file(&path, project, reading)?;
                    shelf.insert(path, set.clone());
                    set
                }
            };
            sets.push((first, set));
        }
        sets.sort_by_key(|(first, _)| *first);
        Ok(Self(sets))
    }

    /// A tile's set and its id there.
    fn find(&self, gid: u32) -> Option<(Option<&Set>, u32)> {
        let (first, set) = self.0[..self.0.partition_point(|(first, _)| *first <= gid & ID_BITS)].last()?;
        Some((set.as_deref(), (gid & ID_BITS) - first))
    }

    pub fn layout(&self, gid: u32) -> Layout {
        let plain = Tileset::default();
        let tileset = self.find(gid).and_then(|(set, _)| set).map_or(&plain, |set| &set.tileset);
        let alignment = tileset.objectalignment.as_str();
        let share = |ends: [&str; 2]| ends.iter().position(|end| alignment.contains(end)).map_or(0.5, |end| end as f64);
        Layout {
            anchor: match alignment {
                "" | "unspecified" => DVec2::Y,
                _ => DVec2::new(share(["left", "right"]), share(["top", "bottom"])),
            },
            offset: tileset.tileoffset.into(),
            fills_cell: tileset.tilerendersize == "grid",
            keeps_shape: tileset.fillmode == "preserve-aspect-fit",
        }
    }

    /// How a tile is marked, by itself, its tileset or its class.
    pub fn collides(&self, gid: u32, project: &Project, reading: &mut Reading) -> Option<bool> {
        let (set, id) = self.find(gid)?;
        set?.collides(id, project, reading)
    }

    pub fn may_collide(&self, project: &Project, reading: &mut Reading) -> bool {
        let mut seen = HashSet::new();
        let mut sets = self.0.iter().filter_map(|(_, set)| set.as_ref()).filter(|set| seen.insert(Rc::as_ptr(set)));
        sets.any(|set| {
            let Tileset { tiles, tileproperties, properties, .. } = &set.tileset;
            let mut ids = tiles.keys().chain(tileproperties.keys());
            properties.values.collides() == Some(true)
                || ids.any(|&id| set.collides(id, project, reading) == Some(true))
        })
    }

    /// A tile as a piece named by its class. That class's defaults are left out, as an object may have another.
    pub fn piece(&self, gid: u32, motion: Motion, reading: &mut Reading) -> Result<Piece> {
        let found = self.find(gid);
        if found.is_none() {
            reading.warn("some tiles belong to no tileset; a placeholder stands in for them");
        }
        let Some((Some(set), id)) = found else { return placeholder().map(Piece::plain) };
        let picture = set.picture(id, gid, reading)?.map_or_else(|| set.stand_in(id, reading), images::texture)?;
        let mut piece = Piece { properties: set.tileset.properties.values.clone(), ..Piece::plain(picture) };
        if let Some(old) = set.tileset.tileproperties.get(&id) {
            piece.properties = old.values.over(&piece.properties);
        }
        if let Some(tile) = set.tileset.tiles.get(&id) {
            piece.name = tile.class_name().to_owned();
            set.animate(&mut piece, tile, motion, gid, reading)?;
            piece.properties = tile.properties.values.over(&piece.properties);
        }
        piece.properties.anchor(&set.folder);
        Ok(piece)
    }
}

/// Whether a global id is mirrored left to right, top to bottom and along the diagonal.
pub fn flips(gid: u32) -> [bool; 3] {
    [FLIP_X, FLIP_Y, FLIP_DIAGONAL].map(|bit| gid & bit != 0)
}

/// The file that holds a tileset, unless it is embedded.
fn file_of(tileset: &Tileset, folder: &Path, reading: &mut Reading) -> Option<PathBuf> {
    let path = |name: &Option<String>| name.as_ref().map(|name| resolve(folder, name));
    path(&tileset.source).or_else(|| {
        let original = path(&tileset.filename).filter(|_| tileset.tilewidth == 0)?;
        // A game may ship only what was exported.
        Some(path(&tileset.exportfilename).filter(|_| !reading.source.has(&original)).unwrap_or(original))
    })
}

fn load_file(path: &Path, project: &Project, reading: &mut Reading) -> Result<Option<Rc<Set>>> {
    if !reading.finds(path, "a placeholder stands in for its tiles") {
        return Ok(None);
    }
    let tileset = reading.part(path, |text| match parse_tileset(text)? {
        Tileset { source: Some(source), .. } => Err(invalid!("a tileset file cannot refer on to {}", excerpt(&source))),
        Tileset { kind: Some(kind), .. } if kind != "tileset" => {
            Err(invalid!("this is a {}, not a tileset", excerpt(&kind)))
        }
        tileset => Ok(tileset),
    })?;
    Ok(Some(Set::new(tileset, folder_of(path), project, reading)))
}

impl Set {
    fn new(mut tileset: Tileset, folder: &Path, project: &Project, reading: &mut Reading) -> Rc<Self> {
        project.settle(&mut tileset.properties, tileset.class.as_deref().unwrap_or_default(), reading);
        tileset.tiles.values_mut().for_each(|tile| project.settle(&mut tile.properties, "", reading));
        Rc::new(Self { tileset, folder: folder.to_owned() })
    }

    fn collides(&self, id: u32, project: &Project, reading: &mut Reading) -> Option<bool> {
        let Tileset { tiles, tileproperties, properties, .. } = &self.tileset;
        let tile = tiles.get(&id);
        let mut owners =
            tile.map(|tile| &tile.properties).into_iter().chain(tileproperties.get(&id)).chain([properties]);
        owners.find_map(|owner| owner.values.collides()).or_else(|| {
            let class = Some(tile?.class_name()).filter(|class| !class.is_empty())?;
            project.defaults_of(class, reading)?.collides()
        })
    }

    /// `None`, with a warning, if there is none. `flips` is a global id.
    fn picture(&self, id: u32, flips: u32, reading: &mut Reading) -> Result<Option<RgbaImage>> {
        let set = &self.tileset;
        let own = set.tiles.get(&id).and_then(|tile| Some((tile, tile.image.as_ref()?)));
        let mut image = None;
        if let Some(name) = own.map(|(_, name)| name).or(set.image.as_ref()) {
            let Some(sheet) = reading.image(&resolve(&self.folder, name), Purpose::Sheet)? else { return Ok(None) };
            let (corner, size) = match own {
                Some((tile, _)) => ([tile.x, tile.y], [tile.width, tile.height].map(|side| side.unwrap_or(u32::MAX))),
                None => (self.corner(id, sheet.width()), [set.tilewidth, set.tileheight]),
            };
            let [flip_x, flip_y, flip_diagonal] = self::flips(flips);
            image = Cut { corner, size, flip_diagonal, flip_x, flip_y, fade: 0 }.take(&sheet)?;
        }
        let Some(mut image) = image else {
            let name = excerpt(&set.name);
            reading.warn(format_args!("the tileset {name} has no picture for some tiles; a placeholder stands in"));
            return Ok(None);
        };
        let clear =
            set.transparentcolor.as_ref().and_then(|text| hex_colour(&format!("#{}", text.trim_start_matches('#'))));
        image.pixels_mut().filter(|texel| Some(texel.0) == clear).for_each(|texel| texel.0 = [0; 4]);
        Ok(Some(image))
    }

    /// A placeholder that names a tile's image and, if the file tells, its place there.
    fn stand_in(&self, id: u32, reading: &Reading) -> Result<Texture> {
        let set = &self.tileset;
        let own = set.tiles.get(&id).and_then(|tile| Some((tile, tile.image.as_ref()?)));
        let Some(name) = own.map(|(_, name)| name).or(set.image.as_ref()) else { return placeholder() };
        let [x, y] = self.corner(id, set.imagewidth);
        let part = match own {
            Some((tile, _)) => tile.width.zip(tile.height).map(|(width, height)| [tile.x, tile.y, width, height]),
            None => (set.imagewidth > 0).then_some([x, y, set.tilewidth, set.tileheight]),
        };
        reading.stand_in_if_missing(&resolve(&self.folder, name), part)
    }

    /// Like Tiled, this counts the columns in the image, as the file's count may be old or absent.
    fn corner(&self, id: u32, sheet_width: u32) -> [u32; 2] {
        let Tileset { tilewidth, tileheight, margin, spacing, .. } = self.tileset;
        let step = [tilewidth, tileheight].map(|side| side.saturating_add(spacing).max(1));
        let columns = (sheet_width.saturating_sub(margin).saturating_add(spacing) / step[0]).max(1);
        [(id % columns, step[0]), (id / columns, step[1])]
            .map(|(count, step)| count.saturating_mul(step).saturating_add(margin))
    }

    /// Gives a piece its tile's frames, if that has any.
    fn animate(&self, piece: &mut Piece, tile: &Tile, motion: Motion, flips: u32, reading: &mut Reading) -> Result<()> {
        let frames = &tile.animation;
        let each_once: Vec<u32> = frames.iter().map(|frame| frame.tileid).collect();
        let Some(mut strip) = self.strip(&each_once, flips, reading)? else { return Ok(()) };
        if motion == Motion::Timed && !tile.properties.values.has("frames_per_second") {
            match animation::evened(frames, strip.size().into()) {
                Some(repeated) if repeated == each_once => {}
                Some(repeated) => strip = self.strip(&repeated, flips, reading)?.unwrap_or(strip),
                None => reading.warn("the durations of an animation's frames are averaged, as they are too uneven"),
            }
        }
        let (count, _) = strip.sheet();
        piece.properties.imply("frames_per_second", animation::rate(frames, count as usize));
        piece.picture = strip;
        Ok(())
    }

    /// The pictures of some tiles side by side, if they can be.
    fn strip(&self, frames: &[u32], flips: u32, reading: &mut Reading) -> Result<Option<Texture>> {
        let mut strip = None;
        for (index, &id) in frames.iter().enumerate() {
            let Some(picture) = self.picture(id, flips, reading)? else { return Ok(None) };
            let (width, height) = ((picture.width() as usize).saturating_mul(frames.len()), picture.height());
            if width > limits::TEXTURE_SIDE as usize
                || strip.as_ref().is_some_and(|strip: &RgbaImage| strip.dimensions() != (width as u32, height))
            {
                reading.warn("an animation stands still, as its frames are too many or differ in size");
                return Ok(None);
            }
            let strip = strip.get_or_insert_with(|| RgbaImage::new(width as u32, height));
            image::imageops::replace(strip, &picture, index as i64 * i64::from(picture.width()), 0);
        }
        strip.map(|strip| images::texture(strip)?.with_sheet(frames.len() as u32, 1)).transpose()
    }
}
