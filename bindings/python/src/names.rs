//! The words by which Python names choices. Those of tiles and sprites are the level format's.

use gridcast::envs::Task;
use gridcast::{Backend, Face, Falloff, PixelLayout, Stops};
use gridcast_core::support::invalid;

pub const BACKENDS: [(&str, Backend); 4] =
    [("auto", Backend::Auto), ("gpu", Backend::Gpu), ("cpu", Backend::Cpu), ("reference", Backend::Reference)];
pub const LAYOUTS: [(&str, PixelLayout); 4] = [
    ("rgb", PixelLayout::Rgb),
    ("rgba", PixelLayout::Rgba),
    ("channels-first", PixelLayout::ChannelsFirst),
    ("grey", PixelLayout::Grey),
];
pub const STOPS: [(&str, Stops); 2] = [("movement", Stops::Movement), ("sight", Stops::Sight)];
pub const FALLOFFS: [(&str, Falloff); 2] = [("none", Falloff::NONE), ("linear", Falloff::LINEAR)];
pub const FACES: [(&str, Face); 4] =
    [("north", Face::North), ("east", Face::East), ("south", Face::South), ("west", Face::West)];
pub const TASKS: [(&str, Task); 4] =
    [("Maze", Task::Maze), ("Memory", Task::Memory), ("KeyDoor", Task::KeyDoor), ("PointNav", Task::PointNav)];

pub fn choose<T: Clone>(argument: &str, word: &str, choices: &[(impl AsRef<str>, T)]) -> gridcast::Result<T> {
    choices.iter().find(|(name, _)| name.as_ref() == word).map(|(_, choice)| choice.clone()).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| format!("{:?}", name.as_ref())));
        invalid!("{argument} is {word:?}, but must be one of {}", names.join(", "))
    })
}
