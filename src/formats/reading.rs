//! What every reader shares while it reads one map: options, warnings, and the files that it names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::images::{self, Fault, Purpose};
use super::{Loaded, Options, files};
use crate::error::Result;
use crate::world::{Texture, TextureId, World};

const MOST_WARNINGS: usize = 100;

pub struct Reading<'a> {
    pub options: &'a Options,
    /// The map's folder.
    pub folder: &'a Path,
    /// Makes a missing image an error.
    pub needs_images: bool,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    known_files: HashSet<PathBuf>,
    textures: HashMap<u64, TextureId>,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a Options, folder: &'a Path) -> Self {
        Self {
            options,
            folder,
            needs_images: false,
            warnings: Vec::new(),
            files: Vec::new(),
            known_files: HashSet::new(),
            textures: HashMap::new(),
        }
    }

    pub fn finish(self, world: World) -> Loaded {
        Loaded { world, warnings: self.warnings, files: self.files }
    }

    /// Says a thing once, however often it comes up.
    pub fn warn(&mut self, warning: impl ToString) {
        if self.warnings.len() == MOST_WARNINGS {
            self.warnings.push(format!("warnings after the first {MOST_WARNINGS} are left out"));
        } else if self.warnings.len() < MOST_WARNINGS {
            let warning = warning.to_string();
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// Notes that the result depends on a file, or on its absence.
    pub fn watch(&mut self, path: &Path) {
        if self.known_files.insert(path.to_owned()) {
            self.files.push(path.to_owned());
        }
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.watch(path);
        files::read(path)
    }

    /// An image that the map can do without: `None` and a warning if it is missing or damaged.
    pub fn image(&mut self, path: &Path, purpose: Purpose) -> Result<Option<RgbaImage>> {
        match self.bytes(path).map_err(Fault::Unreadable).and_then(|bytes| images::try_decode(&bytes, purpose)) {
            Ok(image) => Ok(Some(image.into_rgba8())),
            Err(Fault::Unreadable(cause)) if !self.needs_images => {
                self.warn(format_args!("{}: {cause}; a placeholder stands in for it", path.display()));
                Ok(None)
            }
            Err(fault) => Err(fault.into_error().at(path.display())),
        }
    }

    /// Adds a texture to the world, unless this call has added its like before.
    pub fn texture(&mut self, world: &mut World, texture: Texture) -> Result<TextureId> {
        let fingerprint = texture.fingerprint();
        if let Some(&id) = self.textures.get(&fingerprint).filter(|&&id| world.texture(id) == Some(&texture)) {
            return Ok(id);
        }
        let id = world.add_texture(texture)?;
        self.textures.insert(fingerprint, id);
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
