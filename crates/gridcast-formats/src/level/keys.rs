//! Chooses the legend's keys so that a saved grid looks like its map.

use gridcast_core::{Shape, TileId, World};

const HEAVY: &str = "#%@&$XMWHBNKRQ8GZAEFOPSUVYCIJLT012345679";
const BARS: &str = "D+|=/!";
/// These are also in the other lists.
const SLANTS: &str = "/<>7JLFV";
const LIGHT: &str = ",:;_-~`^*abcdefghijklmnopqrstuvwxyz<>()[]{}?";

/// A key for each tile, all of one length.
pub fn choose_keys(world: &World) -> Vec<String> {
    let mut free: Vec<char> = [HEAVY, BARS, LIGHT].concat().chars().collect();
    let (others, base) = (world.tiles().count() - 1, free.len());
    if others > base {
        let length = if others <= base * base { 2 } else { 3 };
        let spell = |number: usize| (0..length).rev().map(|place| free[number / base.pow(place) % base]).collect();
        return std::iter::once(".".repeat(length as usize)).chain((0..others).map(spell)).collect();
    }
    let keys = world.tiles().map(|(id, tile)| {
        let fitting = match tile.shape {
            _ if id == TileId::EMPTY => return ".".to_owned(),
            Shape::Block => HEAVY,
            Shape::Wedge(_) => SLANTS,
            Shape::Open => LIGHT,
            _ => BARS,
        };
        let mut wishes = tile.name.parse::<char>().ok().into_iter().chain(fitting.chars());
        let found = wishes.find_map(|wish| free.iter().position(|&symbol| symbol == wish));
        free.remove(found.unwrap_or(0)).to_string()
    });
    keys.collect()
}
