//! Properties that name pictures.

use gridcast_core::support::invalid;
use gridcast_core::{Cuboid, Result, Storey, Texture, TextureId, World};

use super::properties::{Properties, colour};
use crate::reading::{Reading, resolve};
use crate::shapes::GivenBox;

const A_PICTURE: &str = "an image, a colour or a built-in texture";
const SEPARATORS: [char; 3] = [',', ';', '\n'];

enum Picture {
    File(String),
    Ready(Texture),
}

impl Picture {
    fn named(name: &str) -> Option<Self> {
        let name = name.trim();
        // `2.5` is no file.
        if name.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic)) {
            return Some(Self::File(name.to_owned()));
        }
        let builtin = || Texture::builtin(name.to_lowercase().trim_start_matches("builtin:")).ok();
        colour(name).map(Texture::colour).or_else(builtin).map(Self::Ready)
    }
}

impl Properties {
    pub(super) fn texture(&self, key: &str, reading: &mut Reading) -> Result<Option<Texture>> {
        let given = self.given_picture(key).map(Picture::Ready);
        let picture = self.read(key, A_PICTURE, reading, |text| given.or_else(|| Picture::named(text)));
        picture.map(|picture| self.fetch(key, picture, reading)).transpose()
    }

    pub(super) fn texture_id(&self, key: &str, world: &mut World, reading: &mut Reading) -> Result<Option<TextureId>> {
        self.texture(key, reading)?.map(|texture| reading.texture(world, texture)).transpose()
    }

    /// One picture for all faces, or those of the north, east, south and west.
    pub(super) fn faces(&self, key: &str, world: &mut World, reading: &mut Reading) -> Result<Option<[TextureId; 4]>> {
        if self.given_picture(key).is_some() || self.text(key).is_none_or(|text| entries(text).count() == 1) {
            return Ok(self.texture_id(key, world, reading)?.map(|all| [all; 4]));
        }
        let four = |text: &str| entries(text).map(Picture::named).collect::<Option<Vec<_>>>()?.try_into().ok();
        let listed: Option<[Picture; 4]> = self.read(key, "one picture or four", reading, four);
        let Some(listed) = listed else { return Ok(None) };
        let [north, east, south, west] = listed.map(|picture| self.add_texture(key, picture, world, reading));
        Ok(Some([north?, east?, south?, west?]))
    }

    pub(super) fn storeys(&self, key: &str, world: &mut World, reading: &mut Reading) -> Result<Option<Vec<Storey>>> {
        let entry = |entry: &str| {
            let (from, name) = entry.split_once(':')?;
            Some((from.trim().parse().ok()?, Picture::named(name)?))
        };
        let listed: Option<Vec<_>> =
            self.read(key, "like \"1: brick, 2.5: top.png\"", reading, |text| entries(text).map(entry).collect());
        let mut storey =
            |(from, picture)| Ok(Storey { from, walls: [self.add_texture(key, picture, world, reading)?; 4] });
        listed.map(|listed| listed.into_iter().map(&mut storey).collect()).transpose()
    }

    pub(super) fn boxes(&self, key: &str, world: &mut World, reading: &mut Reading) -> Result<Option<Vec<Cuboid>>> {
        let listed: Option<Vec<GivenBox>> = self.spelt(key, "like \"{ from = [0, 0, 0], to = [1, 1, 0.5] }\"", reading);
        let mut texture = |name: &String| {
            let picture =
                Picture::named(name).ok_or_else(|| invalid!("a box's texture, {name:?}, is not {A_PICTURE}"))?;
            self.add_texture(key, picture, world, reading)
        };
        listed.map(|listed| listed.into_iter().map(|one| one.resolve(&mut texture)).collect()).transpose()
    }

    fn add_texture(&self, key: &str, picture: Picture, world: &mut World, reading: &mut Reading) -> Result<TextureId> {
        let texture = self.fetch(key, picture, reading)?;
        reading.texture(world, texture)
    }

    fn fetch(&self, key: &str, picture: Picture, reading: &mut Reading) -> Result<Texture> {
        match picture {
            Picture::File(path) => reading.texture_file(&resolve(self.folder(key).unwrap_or(reading.folder), &path)),
            Picture::Ready(texture) => Ok(texture),
        }
    }
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATORS).filter(|entry| !entry.trim().is_empty())
}
