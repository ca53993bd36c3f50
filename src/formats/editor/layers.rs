//! Tells from a layer's name what it holds.

use gridcast_core::Result;
use gridcast_core::internal::{invalid, within};

use crate::formats::files::{excerpt, listing};
use crate::formats::reading::Reading;

/// Each one that is shown costs a pass over the map.
const MOST_SHOWN: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Walls,
    Floor,
    Ceiling,
}

/// The words of a name in lower case and without a plural `s`: `MainWalls_2` has `main` and `wall`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, symbol) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && symbol.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(symbol.to_lowercase());
    }
    let words = spaced.split(|symbol: char| !symbol.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(|word| word.strip_suffix('s').unwrap_or(word).to_owned()).collect()
}

pub fn role(name: &str) -> Option<Role> {
    let whole = name.to_lowercase();
    // The last word tells most: `Wall floor` is a floor, and `Ground collision` is not.
    let by_word = words(name).iter().rev().find_map(|word| match word.as_str() {
        "wall" | "collision" | "collider" | "solid" | "obstacle" => Some(Role::Walls),
        "floor" | "ground" | "background" | "bg" => Some(Role::Floor),
        "ceiling" | "roof" => Some(Role::Ceiling),
        _ => None,
    });
    let parts = [("wall", Role::Walls), ("collision", Role::Walls), ("floor", Role::Floor), ("ceiling", Role::Ceiling)];
    by_word.or_else(|| parts.into_iter().find(|(part, _)| whole.contains(part)).map(|(_, role)| role))
}

/// The index of the wall layer. Without `--walls`, only those that are `likely` are considered.
pub fn find_walls(names: &[&str], likely: impl Fn(usize) -> bool, reading: &Reading) -> Result<usize> {
    if names.is_empty() {
        return Err(invalid!("there is no layer of tiles to take the walls from"));
    }
    let all = || listing(names.iter().copied());
    if let Some(wanted) = &reading.options.walls {
        let found = find_name(names, wanted);
        return found.ok_or_else(|| invalid!("there is no layer {}; --walls takes one of {}", excerpt(wanted), all()));
    }
    let tests: [fn(&str) -> bool; 4] = [
        |name| ["wall", "walls"].contains(&name.trim().to_lowercase().as_str()),
        |name| words(name) == ["collision"],
        |name| role(name) == Some(Role::Walls),
        |_| true,
    ];
    let only_match = |test: fn(&str) -> bool| {
        let mut matches = (0..names.len()).filter(|&index| likely(index) && test(names[index]));
        matches.next().filter(|_| matches.next().is_none())
    };
    let found = tests.into_iter().find_map(only_match);
    found.ok_or_else(|| invalid!("it is not clear which layer holds the walls; choose with --walls from {}", all()))
}

/// The name that is spelt as wanted, or else one that differs only in case.
pub fn find_name(names: &[&str], wanted: &str) -> Option<usize> {
    let folded = wanted.to_lowercase();
    names
        .iter()
        .position(|&name| name == wanted)
        .or_else(|| names.iter().position(|name| name.to_lowercase() == folded))
}

pub fn check_shown(count: usize) -> Result<()> {
    within("the number of wall, floor and ceiling layers", count, 0..=MOST_SHOWN).map(drop)
}

pub fn warn_of_unshown(names: &[&str], reading: &mut Reading) {
    if !names.is_empty() {
        let names = listing(names.iter().copied());
        reading.warn(format_args!("these layers are not shown, as they give no walls, floor or ceiling: {names}"));
    }
}
