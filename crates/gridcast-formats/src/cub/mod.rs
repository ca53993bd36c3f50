//! The `.cub` scenes of the cub3D exercise, with their common dialects.

mod header;

use std::borrow::Cow;

use glam::IVec2;
use gridcast_core::support::{check_size, invalid};
use gridcast_core::{Axis, Pose, Result, Shape, Sprite, Texture, TextureId, Tile, TileId, World};

use super::cells::{self, Lookup};
use super::reading::Reading;
use super::scenery;
use header::Header;

struct Row<'a> {
    line: usize,
    symbols: Cow<'a, [u8]>,
}

/// What a symbol of the map stands for.
#[derive(Clone, Copy)]
enum Meaning {
    Tile(TileId),
    Start { yaw: f64 },
    Sprite(TextureId),
}

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let (mut header, rows) = divide(text, reading)?;
    let width = rows.iter().map(|row| row.symbols.len()).max().ok_or_else(|| invalid!("there is no map in it"))?;
    let mut world = cells::new_world(width, rows.len())?;
    let required = |(key, stand_in)| match header.texture(key, reading)? {
        Some(texture) => reading.texture(&mut world, texture),
        None => {
            reading.warn(format_args!("there is no {key} line, so a built-in texture stands in"));
            reading.builtin(&mut world, stand_in)
        }
    };
    let [north, east, south, west, floor, ceiling] =
        [("NO", "stone"), ("EA", "stone"), ("SO", "stone"), ("WE", "stone"), ("F", "flagstones"), ("C", "beams")]
            .map(required);
    let (walls, ground) = ([north?, east?, south?, west?], Tile::open(floor?, Some(ceiling?)));
    world.edit_tile(TileId::EMPTY, |tile| tile.clone_from(&ground))?;
    let mut wall = scenery::ground(&world, "1");
    (wall.shape, wall.walls) = (Shape::Block, walls);
    let wall = world.add_tile(wall)?;
    // A tile of its own keeps a search for a start from leaving the building.
    let outside = world.add_tile(scenery::ground(&world, "outside"))?;

    let mut meanings = Lookup::default();
    for (symbol, tile) in [(b'0', TileId::EMPTY), (b'1', wall), (b' ', outside)] {
        meanings.insert(symbol.into(), Meaning::Tile(tile));
    }
    let mut starts = 0;
    cells::fill_rows(&mut world, |world, y, tiles| {
        let Row { line, symbols } = &rows[y];
        tiles[symbols.len()..].fill(outside);
        for (x, symbol) in symbols.iter().map(u8::to_ascii_uppercase).enumerate() {
            let centre = IVec2::new(x as i32, y as i32).as_dvec2() + 0.5;
            match meanings.get_or_make(symbol.into(), || interpret(symbol, *line, &mut header, world, reading))? {
                Meaning::Tile(tile) => tiles[x] = tile,
                Meaning::Sprite(texture) => {
                    let sprite = world.add_sprite(Sprite::new(texture, centre));
                    sprite.map_err(|error| error.at(format_args!("line {line}")))?;
                }
                Meaning::Start { yaw } => {
                    world.set_start(world.given_start().unwrap_or(Pose { position: centre, yaw }))?;
                    starts += 1;
                }
            }
        }
        Ok(())
    })?;
    let doors: Vec<TileId> =
        world.tiles().filter(|(_, tile)| matches!(tile.shape, Shape::Door(_))).map(|(id, _)| id).collect();
    cells::turn_to_fit(&mut world, &doors)?;

    match starts {
        0 => reading.warn("there is no start (N, S, E or W), so one is chosen"),
        1 => {}
        _ => reading.warn(format_args!("there are {starts} starts; the first is used")),
    }
    if let Some((line, column)) = first_gap(&rows) {
        reading.warn(format_args!("line {line}, column {column}: the map is not closed by walls"));
    }
    header.warn_of_rest(reading);
    Ok(world)
}

fn divide<'a>(text: &'a str, reading: &mut Reading) -> Result<(Header<'a>, Vec<Row<'a>>)> {
    let (mut header, mut rows) = (Header::default(), Vec::new());
    let is_comment = |text: &str| ["//", "# "].iter().any(|mark| text.trim_start().starts_with(mark));
    for (text, line) in text.lines().map(str::trim_end).zip(1..).filter(|(text, _)| !text.is_empty()) {
        if is_comment(text) {
            continue;
        }
        if let Some((key, value)) = header::split(text) {
            header.add(line, key, value, reading);
            continue;
        }
        if let Some(symbol) = text.chars().find(|&symbol| !symbol.is_ascii_graphic() && !matches!(symbol, ' ' | '\t')) {
            return Err(invalid!("line {line}: {symbol:?} cannot be part of a map"));
        }
        check_size(text.len() as u64, rows.len() as u64 + 1).map_err(|error| error.at(format_args!("line {line}")))?;
        let symbols = if text.contains('\t') {
            reading.warn("each tab in the map counts as four spaces");
            text.replace('\t', "    ").into_bytes().into()
        } else {
            text.as_bytes().into()
        };
        rows.push(Row { line, symbols });
    }
    // The earliest scenes have a space after every cell.
    if rows.iter().all(|row| row.symbols.iter().skip(1).step_by(2).all(|&symbol| symbol == b' ')) {
        rows.iter_mut().for_each(|row| row.symbols = row.symbols.iter().copied().step_by(2).collect());
    }
    Ok((header, rows))
}

fn interpret(
    symbol: u8,
    line: usize,
    header: &mut Header,
    world: &mut World,
    reading: &mut Reading,
) -> Result<Meaning> {
    if let Some(quarters) = b"ESWN".iter().position(|&compass| compass == symbol) {
        return Ok(Meaning::Start { yaw: quarters as f64 * 90.0 });
    }
    let name = char::from(symbol).to_string();
    // Scenes with a door texture and no sprite texture use `2` for their doors.
    if symbol == b'D' || symbol == b'2' && header.has("D") && !header.has("S") {
        let texture = header.texture("D", reading)?.map_or_else(|| Texture::builtin("door"), Ok)?;
        let door =
            scenery::ground(world, &name).with_shape(Shape::Door(Axis::EastWest), reading.texture(world, texture)?);
        return world.add_tile(door).map(Meaning::Tile);
    }
    let key = if symbol == b'2' && !header.has("2") { "S" } else { &name };
    match header.texture(key, reading)? {
        Some(texture) => reading.texture(world, without_black(texture)?).map(Meaning::Sprite),
        None if symbol == b'2' => reading.builtin(world, "barrel").map(Meaning::Sprite),
        None => {
            reading.warn(format_args!("line {line}: {name:?} has no meaning that we know, so it is bare floor"));
            world.add_tile(scenery::ground(world, &name)).map(Meaning::Tile)
        }
    }
}

/// By custom, black is clear in a sprite that has no transparency of its own.
fn without_black(texture: Texture) -> Result<Texture> {
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    let texels = texture.rgba().as_chunks::<4>().0;
    let is_opaque = texels.iter().all(|texel| texel[3] == 255);
    if !is_opaque || texture.builtin_name().is_some() || texels[0] != BLACK {
        return Ok(texture);
    }
    let cleared = texels.iter().flat_map(|&texel| if texel == BLACK { [0; 4] } else { texel });
    Texture::from_rgba(texture.extent().x, texture.extent().y, cleared.collect())
}

/// The line and column of the first floor cell that touches the outside.
fn first_gap(rows: &[Row]) -> Option<(usize, usize)> {
    let is_outside =
        |x: usize, y: usize| rows.get(y).and_then(|row| row.symbols.get(x)).is_none_or(|&symbol| symbol == b' ');
    rows.iter().enumerate().find_map(|(y, row)| {
        let leaks = |x: usize| {
            let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            !matches!(row.symbols[x], b'1' | b' ') && around.into_iter().any(|(x, y)| is_outside(x, y))
        };
        Some((row.line, (0..row.symbols.len()).position(leaks)? + 1))
    })
}
