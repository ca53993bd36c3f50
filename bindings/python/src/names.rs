//! The words by which Python names choices.

use gridcast::envs::Task;
use gridcast::{Axis, Backend, Corner, Face, Falloff, Opening, PixelLayout, Placement, Stops};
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
pub const AXES: [(&str, Axis); 2] = [("east-west", Axis::EastWest), ("north-south", Axis::NorthSouth)];
pub const CORNERS: [(&str, Corner); 4] = [
    ("north-west", Corner::NorthWest),
    ("north-east", Corner::NorthEast),
    ("south-east", Corner::SouthEast),
    ("south-west", Corner::SouthWest),
];
pub const OPENINGS: [(&str, Opening); 4] =
    [("slide", Opening::Slide), ("slide-back", Opening::SlideBack), ("split", Opening::Split), ("rise", Opening::Rise)];
pub const PLACEMENTS: [(&str, Placement); 5] = [
    ("facing", Placement::Facing),
    ("whole", Placement::Whole),
    ("wall", Placement::Wall),
    ("floor", Placement::Floor),
    ("ceiling", Placement::Ceiling),
];
pub const FACES: [(&str, Face); 4] =
    [("north", Face::North), ("east", Face::East), ("south", Face::South), ("west", Face::West)];
pub const TASKS: [(&str, Task); 4] =
    [("Maze", Task::Maze), ("Memory", Task::Memory), ("KeyDoor", Task::KeyDoor), ("PointNav", Task::PointNav)];

pub fn choose<T: Clone>(argument: &str, word: &str, choices: &[(&str, T)]) -> gridcast::Result<T> {
    choices.iter().find(|(name, _)| *name == word).map(|(_, choice)| choice.clone()).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| format!("{name:?}")));
        invalid!("{argument} is {word:?}, but must be one of {}", names.join(", "))
    })
}

pub fn name_of<T: PartialEq>(choice: &T, choices: &[(&'static str, T)]) -> Option<&'static str> {
    choices.iter().find(|(_, other)| other == choice).map(|(name, _)| *name)
}
