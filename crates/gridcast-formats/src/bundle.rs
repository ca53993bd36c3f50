//! A whole world as bytes: a zip archive of its level file and that file's textures.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use gridcast_core::internal::invalid;
use gridcast_core::{Error, Result, World};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::files::from_json;
use super::level;
use super::options::Options;
use super::reading::Reading;
use super::source::{MOST_BYTES, Source};

const LEVEL: &str = "level.toml";
/// The ids of removed sprites and lights, which a level file does not keep.
const VACANCIES: &str = "vacant-ids.json";

/// A world as bytes, for [`from_bytes`]. Unlike [`save`](super::save), this needs no file system and
/// keeps the ids of sprites and lights. Equal worlds give equal bytes.
pub fn to_bytes(world: &World) -> Result<Vec<u8>> {
    pack(world).map_err(|cause| invalid!("the world cannot be packed: {cause}"))
}

fn pack(world: &World) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::DEFAULT.system(zip::System::Unix).compression_method(CompressionMethod::Stored);
    let deflated = stored.compression_method(CompressionMethod::Deflated).compression_level(Some(1));
    archive.start_file(LEVEL, deflated)?;
    let mut text = io::BufWriter::new(&mut archive);
    level::write_text(world, &mut text)?;
    text.flush()?;
    drop(text);
    for (name, texture) in level::images(world) {
        archive.start_file(name, stored)?;
        level::write_image(texture, &mut archive)?;
    }
    archive.start_file(VACANCIES, stored)?;
    archive.write_all(&serde_json::to_vec(&world.vacancies())?)?;
    Ok(archive.finish()?.into_inner())
}

/// The world that [`to_bytes`] made these bytes from, in this or an earlier release.
pub fn from_bytes(bytes: &[u8]) -> Result<World> {
    unpack(bytes).map_err(|error| error.in_memory().at("these bytes are not a whole world"))
}

fn unpack(bytes: &[u8]) -> Result<World> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| invalid!("{cause}").caused_by(cause))?;
    let mut read = |name: &str| {
        let file = archive.by_name(name).map_err(|cause| match cause {
            ZipError::FileNotFound => io::ErrorKind::NotFound.into(),
            other => io::Error::from(other),
        })?;
        let mut bytes = Vec::new();
        file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let options = Options::default();
    let mut reading = Reading::new(&options, Path::new(""), Source::Caller(&mut read));
    reading.needs_images = true;
    let text = reading.part(Path::new(LEVEL), |text| Ok(text.to_owned()))?;
    let mut world = level::read(&text, &mut reading).map_err(|error: Error| error.at(LEVEL))?;
    reading.part(Path::new(VACANCIES), |text| world.leave_vacant(from_json(text)?))?;
    world.share_textures();
    Ok(world)
}
