//! Which version of the format a level has, and which it needs.

use gridcast_core::Result;
use gridcast_core::internal::invalid;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::model::Source;
use crate::fields::FIELDS;

pub const FIRST: i64 = 1;
pub const LATEST: i64 = 2;

/// Whether a key came with version 2. The top level is the table with no name.
pub fn is_newer(table: &str, key: &str) -> bool {
    match table {
        "" => ["last_handle", "removed_textures", "properties", "objects"].contains(&key),
        "atmosphere" => ["sky_fog", "smooth"].contains(&key),
        "legend" => key == "corner" || FIELDS.iter().any(|field| field.is_newer && field.key == key),
        "sprites" => ["tint", "plays_once_from", "placement", "solid_radius", "handle", "properties"].contains(&key),
        "lights" => ["handle", "properties"].contains(&key),
        "doors" => key == "open_for",
        _ => table == "objects",
    }
}

/// Refuses a version that is unknown, and one that is too old for the level's keys.
pub fn check(level: &DeTable<'_>, source: Source) -> Result<()> {
    let missing = || invalid!("line 1: a level starts with `version = {FIRST}` or `version = {LATEST}`");
    let version = level.get("version").ok_or_else(missing)?;
    let whole = version.get_ref().as_integer();
    let refusal = match whole.and_then(|whole| i64::from_str_radix(whole.as_str(), whole.radix()).ok()) {
        Some(LATEST) => return Ok(()),
        Some(FIRST) => {
            let Some(key) = newer_keys(level).min_by_key(|key| key.span().start) else { return Ok(()) };
            return Err(source.blame(key)(invalid!("`{}` needs `version = {LATEST}`", key.get_ref())));
        }
        Some(newer) if newer > LATEST => {
            invalid!("the level is of version {newer}, but this gridcast reads up to version {LATEST}; use a newer one")
        }
        _ => invalid!("the version must be the number {FIRST} or {LATEST}"),
    };
    Err(source.blame(version)(refusal))
}

fn newer_keys<'a, 'b>(level: &'a DeTable<'b>) -> impl Iterator<Item = &'a Spanned<DeString<'b>>> {
    let within = level.iter().flat_map(|(name, value)| {
        let tables: Vec<&Spanned<DeValue>> = match value.get_ref() {
            DeValue::Array(entries) => entries.iter().collect(),
            DeValue::Table(entries) if name.get_ref() == "legend" => entries.values().collect(),
            _ => vec![value],
        };
        let keys = tables.into_iter().filter_map(|table| table.get_ref().as_table()).flat_map(DeTable::keys);
        keys.filter(move |key| is_newer(name.get_ref(), key.get_ref()))
    });
    level.keys().filter(|key| is_newer("", key.get_ref())).chain(within)
}
