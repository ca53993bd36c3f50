//! A whole world as bytes: a zip archive of its level file and that file's textures.

use std::collections::HashSet;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use gridcast_core::support::{Ids, invalid};
use gridcast_core::{Error, Result, World};
use serde::{Deserialize, Serialize};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::files::from_json;
use super::level;
use super::options::Options;
use super::reading::{Reading, resolve};
use super::source::{MOST_BYTES, Source};

const LEVEL: &str = "level.toml";
const MANIFEST: &str = "gridcast-manifest.json";
/// In place of the manifest, archives from before ids had generations list the slots of removed sprites and lights.
const VACANCIES: &str = "vacant-ids.json";

/// What a level file does not keep.
#[derive(Deserialize, Serialize)]
struct Manifest {
    /// Those of the sprites, and those of the lights.
    ids: [Ids; 2],
    /// The images that were missing when the world was loaded. Any other that is missing is damage.
    missing: Vec<String>,
}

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
    level::write_text(world, None, &mut text)?;
    text.flush()?;
    drop(text);
    for (name, texture) in level::images(world) {
        archive.start_file(name, stored)?;
        level::write_image(texture, &mut archive)?;
    }
    archive.start_file(MANIFEST, deflated)?;
    archive.write_all(&serde_json::to_vec(&Manifest { ids: world.ids(), missing: level::missing_images(world) })?)?;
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
    let mut reading = Reading::new(&options, Path::new(""), Source::Caller(&mut read, None));
    reading.needs_images = true;
    let text = reading.part(Path::new(LEVEL), |text| Ok(text.to_owned()))?;
    let world = if reading.source.has(Path::new(VACANCIES)) {
        let [sprites, lights] = reading.part(Path::new(VACANCIES), from_json)?;
        level::read_with_ids(&text, &mut reading, |counts| Ok([around(sprites, counts[0]), around(lights, counts[1])]))
    } else {
        let Manifest { ids, missing } = reading.part(Path::new(MANIFEST), from_json)?;
        reading.known_missing = missing.iter().map(|name| resolve(Path::new(""), name)).collect();
        level::read_with_ids(&text, &mut reading, |counts| match ids.each_ref().map(|ids| ids.used.len()) {
            listed if listed == counts => Ok(ids),
            _ => Err(invalid!("its sprites and lights are not those that {MANIFEST} lists")),
        })
    };
    let mut world = world.map_err(|error: Error| error.at(LEVEL))?;
    world.share_textures();
    Ok(world)
}

/// The ids of `count` things that lie round some vacant slots.
fn around(vacant: Vec<u32>, count: usize) -> Ids {
    let is_vacant = HashSet::<u32>::from_iter(vacant.iter().copied());
    let used = (0..).filter(|slot| !is_vacant.contains(slot)).take(count).collect();
    Ids {
        used,
        free: vacant.into_iter().map(|slot| slot.saturating_add(Ids::ONE_GENERATION)).collect(),
        worn: Vec::new(),
    }
}
