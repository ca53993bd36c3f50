//! The user's files, as the readers ask for them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use gridcast::formats::{self, Options};
use js_sys::{Map, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::values::{Result, thrown, to_js};

pub struct Files<'a> {
    all: &'a Map,
    /// Each file that has been read, and the name by which it was asked for.
    pub used: BTreeMap<String, String>,
    pub missing: BTreeSet<String>,
    /// Of the files that have been read.
    pub checksum: crc32fast::Hasher,
}

impl<'a> Files<'a> {
    pub fn new(all: &'a Map) -> Self {
        Self { all, used: BTreeMap::new(), missing: BTreeSet::new(), checksum: crc32fast::Hasher::new() }
    }

    /// Files that are picked one by one lose their folders, so such a file stands in for one of its name in
    /// any folder. It never stands in for two, which would silently give one the other's picture.
    fn find(&self, wanted: &str) -> Option<String> {
        let loose = wanted.rsplit('/').next().unwrap_or(wanted);
        let is_free = self.used.get(loose).is_none_or(|asked| asked == wanted);
        [wanted].into_iter().chain(is_free.then_some(loose)).find(|&name| self.all.has(&name.into())).map(str::to_owned)
    }

    pub fn names(&self) -> Vec<String> {
        self.all.keys().into_iter().filter_map(|name| name.ok()?.as_string()).collect()
    }

    pub fn read(&mut self, wanted: &str) -> io::Result<Vec<u8>> {
        let Some(name) = self.find(wanted) else {
            self.missing.insert(wanted.to_owned());
            return Err(io::ErrorKind::NotFound.into());
        };
        let bytes = self.all.get(&name.as_str().into()).unchecked_into::<Uint8Array>().to_vec();
        if self.used.insert(name, wanted.to_owned()).is_none() {
            self.checksum.update(&bytes);
        }
        Ok(bytes)
    }
}

/// The files of a zip archive, unless they come to more than `most_bytes`.
#[wasm_bindgen(unchecked_return_type = "Map<string, Uint8Array<ArrayBuffer>>")]
pub fn unzip(bytes: &[u8], most_bytes: u32) -> Result<Map> {
    let files = Map::new();
    for (name, bytes) in formats::unzip(bytes, most_bytes.into())? {
        files.set(&name.into(), &Uint8Array::from(&bytes[..]));
    }
    Ok(files)
}

#[wasm_bindgen(js_name = isClutter)]
pub fn is_clutter(name: &str) -> bool {
    formats::is_clutter(name)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Choice<'a> {
    name: &'a str,
    is_sure: bool,
    broken: Vec<&'a str>,
}

/// The likeliest map among some files, whether it is more than an image or a guess, and likelier files that do not open.
#[wasm_bindgen(js_name = chooseMap, unchecked_return_type = "{ name: string; isSure: boolean; broken: string[] }")]
pub fn choose_map(#[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &Map) -> Result<JsValue> {
    let names = Files::new(files).names();
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let choice = Options::default().choose(&names, |wanted| Files::new(files).read(wanted));
    let formats::Choice { name, is_sure, broken, .. } = choice.ok_or_else(|| thrown("there are no files"))?;
    to_js(&Choice { name, is_sure, broken })
}

#[wasm_bindgen(js_name = mapsAmong)]
pub fn maps_among(#[wasm_bindgen(unchecked_param_type = "Map<string, Uint8Array>")] files: &Map) -> Vec<String> {
    let names = Files::new(files).names();
    let names = Vec::from_iter(names.iter().map(String::as_str));
    formats::maps_among(&names, |wanted| Files::new(files).read(wanted)).into_iter().map(str::to_owned).collect()
}
