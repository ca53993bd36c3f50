//! Turns a level's texture references into textures.

use std::collections::HashMap;
use std::path::Path;

use gridcast_core::support::invalid;
use gridcast_core::{Result, Texture, TextureId, World};

use super::model::{BUILTIN, Level, SKY, Sheet, Source, in_file_order};
use crate::files::excerpt;
use crate::images::hex_colour;
use crate::reading::{Reading, resolve};
use crate::text_or::TextOr;

/// Whether a reference to a texture names a file.
pub fn is_path(reference: &str) -> bool {
    !reference.starts_with(BUILTIN) && (Path::new(reference).extension().is_some() || reference.contains('/'))
}

pub struct Textures<'a, 'b> {
    reading: &'a mut Reading<'b>,
    pub source: Source<'a>,
    known: HashMap<String, TextureId>,
    /// These hold the ids of removed textures until all others have theirs.
    stand_ins: Vec<TextureId>,
}

impl<'a, 'b> Textures<'a, 'b> {
    /// Adds the textures of the `[textures]` table, used or not.
    pub fn new(level: &Level, world: &mut World, reading: &'a mut Reading<'b>, source: Source<'a>) -> Result<Self> {
        let mut textures = Self { reading, source, known: HashMap::new(), stand_ins: Vec::new() };
        let mut removed = level.removed_textures.iter().flat_map(|ids| ids.get_ref()).peekable();
        for (name, definition) in in_file_order(&level.textures) {
            while removed.next_if_eq(&&world.textures().len()).is_some() {
                textures.stand_ins.push(world.add_texture(Texture::colour([0; 4])).map_err(source.blame(name))?);
            }
            let id = textures.define(world, name.get_ref(), definition).map_err(source.blame(name))?;
            textures.known.insert(name.get_ref().clone(), id);
        }
        match removed.next().zip(level.removed_textures.as_ref()) {
            Some((id, ids)) => Err(source.blame(ids)(invalid!("{id} is not an id between those of [textures]"))),
            None => Ok(textures),
        }
    }

    pub fn finish(self, world: &mut World) -> Result<()> {
        self.stand_ins.into_iter().try_for_each(|id| world.remove_texture(id).map(drop))
    }

    fn define(&mut self, world: &mut World, name: &str, definition: &TextOr<Sheet>) -> Result<TextureId> {
        if name == SKY {
            return Err(invalid!("a texture cannot be called {SKY:?}, which stands for no ceiling"));
        }
        let texture = match definition {
            TextOr::Text(reference) => self.fetch(reference)?,
            TextOr::Long(Sheet { file, part, frames, directions }) => {
                let sheet = (frames.unwrap_or(1), directions.unwrap_or(1));
                let path = resolve(self.reading.folder, file);
                let found = match *part {
                    Some(part) if is_path(file) => self.reading.part_of(&path, part)?,
                    Some(_) => return Err(invalid!("only an image file has a `part`")),
                    None => Some(self.fetch(file)?).filter(|found| found.missing().is_none()),
                };
                match found {
                    Some(found) => found.with_sheet(sheet.0, sheet.1)?,
                    None => self.reading.stand_in(&path, sheet, *part)?,
                }
            }
        };
        world.add_texture(texture)
    }

    fn fetch(&mut self, reference: &str) -> Result<Texture> {
        if let Some(name) = reference.strip_prefix(BUILTIN) {
            return Texture::builtin(name);
        }
        if let Some(colour) = hex_colour(reference) {
            return Ok(Texture::colour(colour));
        }
        if !is_path(reference) {
            return Err(invalid!(
                "{} is not a name from [textures], \"{BUILTIN}NAME\", a colour \"#rrggbb\" or an image file",
                excerpt(reference)
            ));
        }
        let path = resolve(self.reading.folder, reference);
        self.reading.texture_file(&path)
    }

    pub fn by_reference(&mut self, world: &mut World, reference: &str) -> Result<TextureId> {
        if let Some(&id) = self.known.get(reference) {
            return Ok(id);
        }
        let id = match self.fetch(reference)? {
            texture if world.texture(TextureId::GREY) == Some(&texture) => TextureId::GREY,
            texture => self.reading.texture(world, texture)?,
        };
        self.known.insert(reference.to_owned(), id);
        Ok(id)
    }
}
