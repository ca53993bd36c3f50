//! Tells a map's format, and hands it to its reader.

use std::path::Path;

use gridcast_core::support::invalid;
use gridcast_core::{Result, World};

use super::options::Loaded;
use super::reading::Reading;
use super::{cub, files, ldtk, level, moving_ai, picture, plain, ros, tiled};

/// Reads the map in `bytes`, which came from `path`.
pub fn read_map(path: &Path, bytes: Vec<u8>, mut reading: Reading) -> Result<Loaded> {
    read_world(path, bytes, &mut reading).and_then(|world| reading.finish(world))
}

pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn read_world(path: &Path, bytes: Vec<u8>, reading: &mut Reading) -> Result<World> {
    if bytes.is_empty() {
        return Err(invalid!("the file is empty"));
    }
    let extension = extension_of(path);
    if picture::is_picture(&extension, &bytes) {
        return picture::read(bytes, reading);
    }
    let text = files::decode(bytes);
    let read = match format_of(&extension, &text) {
        "toml" => level::read,
        "tmx" | "tmj" => tiled::read,
        "js" => tiled::read_script,
        "ldtk" => ldtk::read,
        "cub" => cub::read,
        "yaml" | "yml" => ros::read,
        "map" => moving_ai::read,
        "tsx" | "tsj" | "tx" | "tj" => return Err(invalid!("this is a tileset or template; open a map that uses it")),
        "ldtkl" => {
            return Err(invalid!("this is part of an LDtk project; open its .ldtk file and choose with --level"));
        }
        _ => plain::read,
    };
    read(&text, reading)
}

/// The usual extension for the format of a text.
pub fn format_of<'a>(extension: &'a str, text: &str) -> &'a str {
    match extension {
        known if EXTENSIONS.contains(&known) => known,
        _ if tiled::is_lua_export(text) && text.contains("layers") => "tmx",
        _ if tiled::is_lua_export(text) => "tsx",
        "lua" => "txt",
        _ => guess_extension(text),
    }
}

/// The extensions that leave no doubt. `.map`, `.json`, `.lua` and `.txt` hold more than one format.
const EXTENSIONS: [&str; 12] = ["toml", "tmx", "tmj", "ldtk", "cub", "yaml", "yml", "tsx", "tsj", "tx", "tj", "ldtkl"];

/// The usual extension for what a text looks like.
fn guess_extension(text: &str) -> &'static str {
    let starts_line = |start: &str| text.lines().take(20).any(|line| line.trim_start().starts_with(start));
    match text.trim_start().chars().next() {
        Some('<') => "tmx",
        Some('{') if text.contains("\"jsonVersion\"") => "ldtk",
        Some('{') if text.contains("\"tilewidth\"") || text.contains("\"layers\"") => "tmj",
        _ if moving_ai::has_header(text) => "map",
        _ if starts_line("version") && text.contains("grid") => "toml",
        _ if starts_line("image:") => "yaml",
        _ if starts_line("NO ") => "cub",
        _ if tiled::is_script(text) => "js",
        _ => "txt",
    }
}
