//! How a saved level names its textures, and the image files that go with it.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use gridcast_core::support::{Missing, write_png};
use gridcast_core::{Texture, World};

use super::model::BUILTIN;
use super::tables::Fields;
use super::textures::is_path;

/// Levels in one folder share it: a file's name comes from its pixels, so none is ever changed.
pub const TEXTURE_FOLDER: &str = "gridcast-textures";

/// Each texture and its id.
pub fn textures(world: &World) -> impl Iterator<Item = (usize, &Texture)> {
    world.textures().filter_map(|(id, texture)| Some((id.index(), texture?)))
}

/// The textures that need a file, by the paths that the level gives them.
pub fn images(world: &World) -> BTreeMap<String, &Texture> {
    let in_files = textures(world).filter(|(_, texture)| inline_reference(texture).is_none());
    in_files.map(|(_, texture)| (image_name(texture), texture)).collect()
}

/// The images that the level names though they were never found, as a level in no folder names them.
pub fn missing_images(world: &World) -> Vec<String> {
    textures(world).filter_map(|(_, texture)| Some(missing_name(texture.missing()?, None))).collect()
}

pub fn write_image(texture: &Texture, out: impl Write) -> io::Result<()> {
    write_png(out, texture.extent(), texture.rgba())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold("#".to_owned(), |text, byte| format!("{text}{byte:02x}"))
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

/// The path of a missing image from the folder in which the level is being saved.
fn missing_name(missing: &Missing, folder: Option<&Path>) -> String {
    let way_back = missing.folder.as_ref().zip(folder).and_then(|(old, new)| pathdiff::diff_paths(old, new));
    let name = way_back.unwrap_or_default().join(&missing.name).to_string_lossy().replace('\\', "/");
    if is_path(&name) { name } else { format!("./{name}") }
}

/// Each texture's name in `[textures]`. The grey that every world has goes by its colour.
pub fn name_textures(world: &World) -> BTreeMap<usize, String> {
    let mut taken = HashSet::new();
    let mut name = |index: usize, texture: &Texture| match (texture.builtin_name(), inline_reference(texture)) {
        (_, Some(grey)) if index == 0 => grey,
        (Some(name), _) if texture.missing().is_none() && taken.insert(name) => name.to_owned(),
        (Some(name), _) if texture.missing().is_none() => format!("{name}-{index}"),
        (None, Some(_)) => format!("colour-{index}"),
        _ => format!("image-{index}"),
    };
    textures(world).map(|(index, texture)| (index, name(index, texture))).collect()
}

/// A texture's value in `[textures]`, for a level in `folder`.
pub fn definition(texture: &Texture, folder: Option<&Path>) -> String {
    let original = texture.builtin_name().and_then(|name| Texture::builtin(name).ok());
    let (reference, sheet) = match texture.missing() {
        Some(missing) => (missing_name(missing, folder), missing.sheet),
        None => (inline_reference(texture).unwrap_or_else(|| image_name(texture)), texture.sheet()),
    };
    let part = texture.missing().and_then(|missing| missing.part);
    if part.is_none() && sheet == original.map_or((1, 1), |art| art.sheet()) {
        return toml::Value::from(reference).to_string();
    }
    let fields =
        part.into_iter().fold(Fields::default().with("file", reference), |all, part| all.with("part", part.to_vec()));
    fields.with("frames", sheet.0).with("directions", sheet.1).inline()
}
