//! The `.map` files of the Moving AI pathfinding benchmarks.

use gridcast_core::support::invalid;
use gridcast_core::{Result, TileId, World};

use super::cells::{self, Lookup};
use super::files::excerpt;
use super::reading::Reading;
use super::scenery;

pub fn has_header(text: &str) -> bool {
    let mut head = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(8);
    let sized = |line: &str| ["height", "width"].into_iter().any(|key| header_value(line, key).is_some());
    let typed = |line: &str| header_value(line, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("octile"));
    head.clone().any(typed) || head.clone().any(sized) && head.any(|line| line.eq_ignore_ascii_case("map"))
}

fn header_value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (start, value) = line.split_at_checked(key.len())?;
    start.eq_ignore_ascii_case(key).then(|| value.trim_start_matches([' ', '\t', ':', '=']))
}

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let mut size = [("width", None), ("height", None)];
    loop {
        let (line, number) = lines.next().ok_or_else(|| invalid!("the header does not end with a line `map`"))?;
        if line.eq_ignore_ascii_case("map") {
            break;
        }
        for (key, side) in &mut size {
            if let Some(value) = header_value(line, key) {
                let unreadable = |_| invalid!("line {number}: the {key} is {}, not a whole number", excerpt(value));
                *side = Some(value.parse::<usize>().map_err(unreadable)?);
            }
        }
    }
    let [width, height] = size.map(|(key, side)| side.ok_or_else(|| invalid!("the header gives no {key}")));
    let (width, height) = (width?, height?);
    let mut world = cells::new_world(width, height)?;
    scenery::outdoors(&mut world, reading, "cobbles")?;
    let mut tiles = Lookup::default();
    cells::fill_rows(&mut world, |world, y, row| {
        let (line, number) = lines.next().ok_or_else(|| invalid!("the file ends after {y} of its {height} rows"))?;
        if line.len() != width {
            let length = line.chars().count();
            return Err(invalid!("line {number}: the row has {length} cells, but the header says {width}"));
        }
        for (x, (cell, symbol)) in row.iter_mut().zip(line.chars()).enumerate() {
            let symbol = symbol.to_ascii_uppercase();
            let tile = tiles.get_or_make(symbol.into(), || add_terrain(world, reading, symbol));
            *cell = tile.map_err(|error| error.at(format_args!("line {number}, column {}", x + 1)))?;
        }
        Ok(())
    })?;
    match lines.next() {
        Some((_, number)) => Err(invalid!("line {number}: there are more rows than the {height} in the header")),
        None => Ok(world),
    }
}

fn add_terrain(world: &mut World, reading: &mut Reading, symbol: char) -> Result<TileId> {
    let (texture, solid) = match symbol {
        '.' | 'G' => return Ok(TileId::EMPTY),
        '@' => ("brick", true),
        'O' => ("stone", true),
        'T' => ("mossy", true),
        'S' => ("grass", false),
        'W' => ("water", false),
        _ => return Err(invalid!("{symbol:?} is not a terrain; those are . G S W (open) and @ O T (solid)")),
    };
    let (name, texture) = (symbol.to_string(), reading.builtin(world, texture)?);
    if solid { scenery::add_wall(world, &name, texture) } else { scenery::add_floor(world, &name, texture) }
}
