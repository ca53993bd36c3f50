//! The legend that comes with a map.

use gridcast_core::Tile;
use gridcast_formats::{self as formats, Loaded};

use crate::common::*;

fn level(middle: &str, overlay: &str) -> Loaded {
    let text = format!(
        "version = 3\ngrid = '''\n###D#\n#{middle},.#\n#####\n'''\noverlays = ['''\n\n {overlay}I^\n''']\n[legend]
        '#' = {{ shape = 'block' }}\n',' = {{ floor = '#102030', boxes = [{{ from = [0, 0, 0], to = [1, 1, 0.1] }}] }}
        D = {{ shape = 'door' }}\nI = {{ boxes = [{{ from = [0, 0, 0], to = [0.5, 0.5, 1] }}] }}
        '^' = {{ shape = 'wedge', corner = 'north-west', floor_height = 0.25 }}"
    );
    formats::load(Folder::empty().write("a.toml", text)).unwrap()
}

fn painted(key: &str) -> Tile {
    let Loaded { world, legend, .. } = level(",", " ");
    legend.iter().find(|entry| entry.name() == key).unwrap().tile_in(&world, [1, 1])
}

#[test]
fn a_key_gives_the_tile_that_typing_it_would() {
    for key in [".", "#", ",", "D"] {
        assert_eq!(&painted(key), level(key, " ").world.tile_at([1, 1]), "{key}");
    }
    for key in ["I", "^"] {
        assert_eq!(&painted(key), level(",", key).world.tile_at([1, 1]), "{key}");
    }
}

#[test]
fn every_map_has_keys_with_names_of_their_own() {
    for name in MAPS {
        let Loaded { legend, .. } = load(name);
        let names = std::collections::HashSet::<&str>::from_iter(legend.iter().map(|key| key.name()));
        assert!(names.len() > 1 && names.len() == legend.len() && !names.contains(""), "{name}: {names:?}");
    }
}
