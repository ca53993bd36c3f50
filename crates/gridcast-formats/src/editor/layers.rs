//! Tells from a layer's name what it holds.

use gridcast_core::support::{invalid, within};
use gridcast_core::{Error, Result};

use crate::files::{excerpt, listing};
use crate::reading::Reading;

/// Each one that is shown costs a pass over the map.
pub const MOST_SHOWN: usize = 32;
/// These name the walls if no layer has a plainer name.
const BLOCKING_WORDS: [&str; 6] = ["collidable", "collideable", "collide", "blocked", "blocking", "impassable"];
const WALL_WORDS: [&str; 5] = ["wall", "collision", "collider", "solid", "obstacle"];
/// These say nothing of what a layer is for.
const FILLER_WORDS: [&str; 7] = ["layer", "object", "shape", "box", "boxe", "rect", "map"];
const OVERHEAD_WORDS: [&str; 4] = ["above", "over", "overhead", "foreground"];
/// The ways to name the walls, the plainest first.
const WALL_NAMES: [fn(&str) -> bool; 4] = [
    |name| ["wall", "walls"].contains(&name.trim().to_lowercase().as_str()),
    |name| words(name) == ["collision"],
    |name| role(name) == Some(Role::Walls),
    |name| words(name).iter().any(|word| BLOCKING_WORDS.contains(&word.as_str())),
];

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
        word if WALL_WORDS.contains(&word) => Some(Role::Walls),
        "floor" | "ground" | "background" | "bg" => Some(Role::Floor),
        "ceiling" | "roof" => Some(Role::Ceiling),
        _ => None,
    });
    let parts = [("wall", Role::Walls), ("collision", Role::Walls), ("floor", Role::Floor), ("ceiling", Role::Ceiling)];
    by_word.or_else(|| parts.into_iter().find(|(part, _)| whole.contains(part)).map(|(_, role)| role))
}

pub fn names_walls(name: &str) -> bool {
    WALL_NAMES.iter().any(|test| test(name))
}

/// `Collision shapes` does, and `Wall triggers` does not.
pub fn names_only_walls(name: &str) -> bool {
    let is_plain =
        |word: &str| WALL_WORDS.iter().chain(&BLOCKING_WORDS).chain(&FILLER_WORDS).any(|known| *known == word);
    names_walls(name) && words(name).iter().all(|word| is_plain(word))
}

/// Whether a layer is drawn over the player in a view from above.
pub fn is_overhead(name: &str) -> bool {
    words(name).iter().any(|word| OVERHEAD_WORDS.contains(&word.as_str()))
}

/// The layer that `--walls` names.
pub fn find_chosen(names: &[&str], wanted: &str) -> Result<usize> {
    let all = || listing(names.iter().copied());
    find_name(names, wanted).ok_or_else(|| match names {
        [] => unclear(names),
        _ => invalid!("there is no layer {}; --walls takes one of {}", excerpt(wanted), all()),
    })
}

/// Of the layers that are `likely`, the one with the plainest name for walls, or of equals the one that is not hidden.
pub fn find_named(names: &[&str], likely: impl Fn(usize) -> bool, is_hidden: impl Fn(usize) -> bool) -> Option<usize> {
    let best = |counts: &dyn Fn(usize) -> bool| {
        WALL_NAMES.iter().find_map(|test| only(names.len(), |index| counts(index) && test(names[index])))
    };
    best(&likely).or_else(|| best(&|index| likely(index) && !is_hidden(index)))
}

/// The one index below `count` that passes a test.
pub fn only(count: usize, test: impl Fn(usize) -> bool) -> Option<usize> {
    let mut matches = (0..count).filter(|&index| test(index));
    matches.next().filter(|_| matches.next().is_none())
}

/// The error for a map whose walls could be on any of these layers.
pub fn unclear(names: &[&str]) -> Error {
    match listing(names.iter().copied()) {
        all if all.is_empty() => invalid!("there is no layer to take the walls from"),
        all => invalid!("it is not clear which layer holds the walls; choose with --walls from {all}"),
    }
}

/// The name that is spelt as wanted, or else one that differs only in case.
pub fn find_name(names: &[&str], wanted: &str) -> Option<usize> {
    let folded = wanted.to_lowercase();
    names
        .iter()
        .position(|&name| name == wanted)
        .or_else(|| names.iter().position(|name| name.to_lowercase() == folded))
}

/// Takes the hidden layers out of `shown`, with a warning. Hidden walls stay, as do ceilings if all are
/// hidden: authors hide both to see what is under them.
pub fn drop_hidden<T>(shown: &mut Vec<(Role, T)>, name_if_hidden: impl Fn(&T) -> Option<&str>, reading: &mut Reading) {
    let shows_ceiling = shown.iter().any(|(role, layer)| *role == Role::Ceiling && name_if_hidden(layer).is_none());
    let can_hide = |role: Role| role == Role::Floor || role == Role::Ceiling && shows_ceiling;
    let hidden: Vec<_> =
        shown.extract_if(.., |(role, layer)| can_hide(*role) && name_if_hidden(layer).is_some()).collect();
    if !hidden.is_empty() {
        let names = listing(hidden.iter().filter_map(|(_, layer)| name_if_hidden(layer)));
        reading.warn(format_args!("these layers are not shown, as they are hidden: {names}"));
    }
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
