//! The user's files, as the readers ask for them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read};

use js_sys::{Map, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::values::{Result, thrown};

pub struct Files<'a> {
    all: &'a Map,
    /// Each file that has been read, and the name by which it was asked for.
    pub used: BTreeMap<String, String>,
    pub missing: BTreeSet<String>,
}

impl<'a> Files<'a> {
    pub fn new(all: &'a Map) -> Self {
        Self { all, used: BTreeMap::new(), missing: BTreeSet::new() }
    }

    /// Files that are picked one by one lose their folders, so such a file stands in for one of its name in
    /// any folder. It never stands in for two, which would silently give one the other's picture.
    fn find(&self, wanted: &str) -> Option<String> {
        let loose = wanted.rsplit('/').next().unwrap_or(wanted);
        let is_free = self.used.get(loose).is_none_or(|asked| asked == wanted);
        [wanted].into_iter().chain(is_free.then_some(loose)).find(|&name| self.all.has(&name.into())).map(str::to_owned)
    }

    pub fn read(&mut self, wanted: &str) -> io::Result<Vec<u8>> {
        let Some(name) = self.find(wanted) else {
            self.missing.insert(wanted.to_owned());
            return Err(io::ErrorKind::NotFound.into());
        };
        let bytes = self.all.get(&name.as_str().into()).unchecked_into::<Uint8Array>().to_vec();
        self.used.insert(name, wanted.to_owned());
        Ok(bytes)
    }
}

/// The files of a zip archive, unless they come to more than `most_bytes`.
#[wasm_bindgen(unchecked_return_type = "Map<string, Uint8Array<ArrayBuffer>>")]
pub fn unzip(bytes: &[u8], most_bytes: u32) -> Result<Map> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| thrown("it is not a whole zip archive"))?;
    let files = Map::new();
    let mut left = u64::from(most_bytes);
    for index in 0..archive.len() {
        let file = archive.by_index(index)?;
        let name = file.name()?.replace('\\', "/");
        let mut bytes = Vec::new();
        let length = file.take(left + 1).read_to_end(&mut bytes).map_err(|cause| thrown(format!("{name}: {cause}")))?;
        let too_much = || thrown(format!("its files come to more than {} MB", most_bytes >> 20));
        left = left.checked_sub(length as u64).ok_or_else(too_much)?;
        if !name.ends_with('/') {
            files.set(&name.into(), &Uint8Array::from(&bytes[..]));
        }
    }
    Ok(files)
}
