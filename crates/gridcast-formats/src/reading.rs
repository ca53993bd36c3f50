//! What every reader shares while it reads one map: options, warnings, and the files that it names.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridcast_core::support::{Missing, printable, within};
use gridcast_core::{Error, Result, Texture, TextureId, World, limits};
use image::{RgbaImage, imageops};

use super::allowance::Allowance;
use super::files;
use super::images::{self, Purpose};
use super::key::Key;
use super::options::{Loaded, Options};
use super::source::Source;

const MOST_WARNINGS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    Address(usize),
    Contents(u64),
}

pub struct Reading<'a> {
    pub options: &'a Options,
    /// The map's folder.
    pub folder: &'a Path,
    pub source: Source<'a>,
    /// Makes a missing image an error.
    pub needs_images: bool,
    /// Those that may be missing even so.
    pub known_missing: HashSet<PathBuf>,
    pub allowance: Allowance,
    /// The numbers of the editor's objects that properties refer to.
    pub linked: BTreeSet<u64>,
    /// Empty unless the format has keys of its own.
    pub legend: Vec<Key>,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    known_files: HashSet<PathBuf>,
    images: BTreeMap<PathBuf, Option<Arc<RgbaImage>>>,
    /// The images that are used whole.
    whole: HashMap<PathBuf, Texture>,
    texels: usize,
    textures: HashMap<Likeness, TextureId>,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a Options, folder: &'a Path, source: Source<'a>) -> Self {
        Self {
            options,
            folder,
            source,
            needs_images: false,
            known_missing: HashSet::new(),
            allowance: Allowance::default(),
            linked: BTreeSet::new(),
            legend: Vec::new(),
            warnings: Vec::new(),
            files: Vec::new(),
            known_files: HashSet::new(),
            images: BTreeMap::new(),
            whole: HashMap::new(),
            texels: 0,
            textures: HashMap::new(),
        }
    }

    /// Gives each missing image a placeholder, even one that nothing shows, so that a saved level names it.
    pub fn finish(self, mut world: World) -> Result<Loaded> {
        let name = |texture: &Texture| Some(texture.missing()?.name.clone());
        let named = HashSet::<String>::from_iter(world.textures().filter_map(|(_, texture)| name(texture?)));
        for (path, _) in self.images.iter().filter(|(_, image)| image.is_none()) {
            let stand_in = self.stand_in(path, (1, 1), None)?;
            if name(&stand_in).is_some_and(|name| !named.contains(&name)) {
                world.add_texture(stand_in)?;
            }
        }
        world.share_textures();
        let legend = if self.legend.is_empty() { Key::for_each_tile(&world) } else { self.legend };
        Ok(Loaded { world, warnings: self.warnings, files: self.files, legend })
    }

    /// The first file that was read.
    pub fn map_path(&self) -> &Path {
        self.files.first().map_or(Path::new(""), PathBuf::as_path)
    }

    /// False once there have been too many.
    pub fn takes_warnings(&self) -> bool {
        self.warnings.len() <= MOST_WARNINGS
    }

    /// Says a thing once, however often it comes up.
    pub fn warn(&mut self, warning: impl ToString) {
        if self.warnings.len() == MOST_WARNINGS {
            self.warnings.push(format!("warnings after the first {MOST_WARNINGS} are left out"));
        } else if self.warnings.len() < MOST_WARNINGS {
            let warning = printable(&warning.to_string());
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// Notes that the result depends on a file, or on its absence.
    pub fn watch(&mut self, path: &Path) {
        let path = self.source.name(path);
        if self.known_files.insert(path.clone()) {
            self.files.push(path);
        }
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.watch(path);
        self.source.read(path)
    }

    /// Whether a file exists; if not, warns with what follows from that.
    pub fn finds(&mut self, path: &Path, otherwise: &str) -> bool {
        self.watch(path);
        let found = self.source.has(path);
        if !found {
            self.warn(format_args!("{}: there is no such file; {otherwise}", self.source.name(path).display()));
        }
        found
    }

    /// Parses a text file that the map names. Errors name that file.
    pub fn part<T>(&mut self, path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.bytes(path)
            .and_then(|bytes| parse(&files::decode(bytes)))
            .map_err(|error| error.in_part(&self.source.name(path)))
    }

    /// An image that the map can do without: `None` and a warning if it is missing or damaged.
    pub fn image(&mut self, path: &Path, purpose: Purpose) -> Result<Option<Arc<RgbaImage>>> {
        if let Some(image) = self.images.get(path) {
            return Ok(image.clone());
        }
        let decoded = self.bytes(path).map(|bytes| images::decode(&bytes, purpose));
        // A map can do without an image, but a limit holds.
        let is_too_large = matches!(decoded, Ok(Err(Error::OutOfRange { .. })));
        let name = self.source.name(path);
        let image = match decoded.and_then(|image| image) {
            Ok(image) => {
                self.texels += image.width() as usize * image.height() as usize;
                within("the number of texels in the map's images", self.texels, 0..=limits::TEXELS)?;
                Some(Arc::new(image.into_rgba8()))
            }
            Err(cause) if !is_too_large && (!self.needs_images || self.known_missing.contains(path)) => {
                self.warn(format_args!("{}: {cause}; a placeholder stands in for it", name.display()));
                None
            }
            Err(error) => return Err(error.in_part(&name)),
        };
        self.images.insert(path.to_owned(), image.clone());
        Ok(image)
    }

    pub fn optional_texture(&mut self, path: &Path) -> Result<Option<Texture>> {
        if let Some(texture) = self.whole.get(path) {
            return Ok(Some(texture.clone()));
        }
        let Some(image) = self.image(path, Purpose::Texture)? else { return Ok(None) };
        let texture =
            images::texture(RgbaImage::clone(&image)).map_err(|error| error.in_part(&self.source.name(path)))?;
        self.whole.insert(path.to_owned(), texture.clone());
        Ok(Some(texture))
    }

    pub fn texture_file(&mut self, path: &Path) -> Result<Texture> {
        self.optional_texture(path)?.map_or_else(|| self.stand_in(path, (1, 1), None), Ok)
    }

    /// A rectangle of an image, or `None` if the image is missing.
    pub fn part_of(&mut self, path: &Path, [x, y, width, height]: [u32; 4]) -> Result<Option<Texture>> {
        let Some(image) = self.image(path, Purpose::Sheet)? else { return Ok(None) };
        within("the part's right edge", x.saturating_add(width), 1..=image.width())?;
        within("the part's bottom edge", y.saturating_add(height), 1..=image.height())?;
        images::texture(imageops::crop_imm(&*image, x, y, width, height).to_image()).map(Some)
    }

    /// A placeholder that remembers which image it stands in for, and how that is cut up.
    pub fn stand_in(&self, path: &Path, sheet: (u32, u32), part: Option<[u32; 4]>) -> Result<Texture> {
        let folder = self.source.whole_path(self.folder);
        let name = match path.strip_prefix(self.folder) {
            Ok(name) => name.to_owned(),
            Err(_) => std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
        };
        Ok(placeholder()?.standing_in_for(Missing { folder, name: name.to_string_lossy().into_owned(), sheet, part }))
    }

    /// The placeholder for a tile that has no picture. If its sheet was found, there is no path to keep.
    pub fn stand_in_if_missing(&self, path: &Path, part: Option<[u32; 4]>) -> Result<Texture> {
        if self.images.get(path) == Some(&None) { self.stand_in(path, (1, 1), part) } else { placeholder() }
    }

    /// Adds a texture to the world, unless this call has added its like before.
    pub fn texture(&mut self, world: &mut World, texture: Texture) -> Result<TextureId> {
        // The address spares hashing a large image for each object that shows it.
        let address = Likeness::Address(texture.rgba().as_ptr().addr());
        let known = |likeness| self.textures.get(&likeness).copied().filter(|&id| world.texture(id) == Some(&texture));
        if let Some(id) = known(address) {
            return Ok(id);
        }
        let contents = Likeness::Contents(texture.fingerprint());
        let id = known(contents).map_or_else(|| world.add_texture(texture), Ok)?;
        self.textures.extend([(address, id), (contents, id)]);
        Ok(id)
    }

    pub fn builtin(&mut self, world: &mut World, name: &str) -> Result<TextureId> {
        let texture = Texture::builtin(name)?;
        self.texture(world, texture)
    }
}

/// Finds a file that a map in `folder` names, with either kind of slash.
pub fn resolve(folder: &Path, name: &str) -> PathBuf {
    folder.join(name.replace('\\', "/")).components().collect()
}

/// What stands in for an image that is missing.
pub fn placeholder() -> Result<Texture> {
    Texture::builtin("missing")
}
