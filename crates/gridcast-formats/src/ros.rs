//! ROS occupancy maps: a YAML file that gives an image its scale and thresholds.

use std::path::Path;

use gridcast_core::support::{UNEXPLORED_TILE, invalid, within};
use gridcast_core::{Error, MetricFrame, Result, Shape, Texture, TileId, World, limits};
use serde::Deserialize;
use serde_saphyr::Spanned;
use serde_saphyr::options::DuplicateKeyPolicy;

use super::files::excerpt;
use super::images::{self, Purpose};
use super::picture::{self, WHITE};
use super::reading::{Reading, resolve};
use super::scenery;

const WALL_METRES: f64 = 2.5;
/// The texture that the tile of unexplored cells has as a wall.
const UNEXPLORED_WALL: &str = "stone";
const EYE_METRES: f64 = 1.2;
const FOG_METRES: f64 = 30.0;
/// The brightness that ROS's savers give unexplored cells. The `free_thresh` that ROS 2 saves with it would free them.
const UNEXPLORED: usize = 3 * 205;

/// Values are kept as text, since ROS takes spellings that YAML does not, such as `-nan`.
type Scalar = Spanned<String>;

#[derive(Deserialize)]
struct Description {
    image: Scalar,
    resolution: Scalar,
    origin: Option<Spanned<Vec<Scalar>>>,
    negate: Option<Scalar>,
    occupied_thresh: Option<Scalar>,
    free_thresh: Option<Scalar>,
    mode: Option<Scalar>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

#[derive(Clone, Copy)]
enum State {
    Free,
    Occupied,
    Unknown,
}

fn blame<T>(value: &Spanned<T>) -> impl FnOnce(Error) -> Error {
    |error| error.at(format_args!("line {}", value.referenced.line()))
}

fn number(key: &str, scalar: &Scalar) -> Result<f64> {
    let unreadable = |_| blame(scalar)(invalid!("`{key}` is {}, which is not a number", excerpt(&scalar.value)));
    // YAML spells it `.nan`, and C `nan`.
    scalar.value.trim().to_lowercase().replace(".nan", "nan").parse().map_err(unreadable)
}

impl Description {
    fn values(&self) -> [(&'static str, Vec<&str>); 7] {
        fn texts<'a>(scalars: impl IntoIterator<Item = &'a Scalar>) -> Vec<&'a str> {
            scalars.into_iter().map(|scalar| scalar.value.as_str()).collect()
        }
        [
            ("image", texts([&self.image])),
            ("resolution", texts([&self.resolution])),
            ("origin", texts(self.origin.iter().flat_map(|origin| &origin.value))),
            ("negate", texts(&self.negate)),
            ("occupied_thresh", texts(&self.occupied_thresh)),
            ("free_thresh", texts(&self.free_thresh)),
            ("mode", texts(&self.mode)),
        ]
    }

    fn frame(&self, reading: &mut Reading) -> Result<MetricFrame> {
        let resolution = number("resolution", &self.resolution)?;
        let unplaced = MetricFrame::new(resolution, [0.0; 3]).map_err(blame(&self.resolution))?;
        let Some(origin) = &self.origin else {
            reading.warn("there is no `origin`, so it is 0, 0, 0");
            return Ok(unplaced);
        };
        let [x, y, yaw] = &origin.value[..] else {
            return Err(blame(origin)(invalid!("`origin` needs x, y and yaw, but has {} values", origin.value.len())));
        };
        let mut yaw = number("origin", yaw)?;
        if yaw.is_nan() {
            reading.warn("the origin's yaw is not a number, so it is 0");
            yaw = 0.0;
        }
        MetricFrame::new(resolution, [number("origin", x)?, number("origin", y)?, yaw]).map_err(blame(origin))
    }

    fn negate(&self) -> Result<bool> {
        let Some(negate) = &self.negate else { return Ok(false) };
        match negate.value.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Ok(number("negate", negate)? != 0.0),
        }
    }

    fn mode(&self) -> Result<Mode> {
        let Some(mode) = &self.mode else { return Ok(Mode::Trinary) };
        match mode.value.to_lowercase().as_str() {
            "trinary" => Ok(Mode::Trinary),
            "scale" => Ok(Mode::Scale),
            "raw" => Ok(Mode::Raw),
            other => Err(blame(mode)(invalid!("`mode` is {}, not trinary, scale or raw", excerpt(other)))),
        }
    }

    /// The state of an opaque pixel of each brightness.
    fn states(&self, reading: &mut Reading) -> Result<[State; WHITE + 1]> {
        let mut threshold = |key: &str, given: &Option<Scalar>, usual: f64| match given {
            Some(given) => within(&format!("`{key}`"), number(key, given)?, 0.0..=1.0).map_err(blame(given)),
            None => {
                reading.warn(format_args!("there is no `{key}`, so it is {usual}"));
                Ok(usual)
            }
        };
        let occupied = threshold("occupied_thresh", &self.occupied_thresh, 0.65)?;
        let free = threshold("free_thresh", &self.free_thresh, 0.196)?;
        let (mode, negate) = (self.mode()?, self.negate()?);
        let unexplored = if negate { WHITE - UNEXPLORED } else { UNEXPLORED };
        Ok(std::array::from_fn(|brightness| {
            let occupancy = match mode {
                Mode::Raw => (brightness as f64 / 3.0).round() / 100.0,
                _ if negate => brightness as f64 / WHITE as f64,
                _ => (WHITE - brightness) as f64 / WHITE as f64,
            };
            if occupancy > 1.0 {
                State::Unknown
            } else if occupancy >= occupied {
                State::Occupied
            } else if occupancy <= free && brightness != unexplored || mode != Mode::Trinary {
                State::Free
            } else {
                State::Unknown
            }
        }))
    }

    fn image(&self, reading: &mut Reading) -> Result<image::DynamicImage> {
        let mut path = resolve(reading.folder, &self.image.value);
        // Map savers write the full path on the robot.
        let beside = path.file_name().map(|name| reading.folder.join(Path::new(name)));
        if let Some(beside) = beside.filter(|beside| !reading.source.has(&path) && reading.source.has_file(beside)) {
            reading.watch(&path);
            reading.warn(format_args!("{} is missing, so {} is used", path.display(), beside.display()));
            path = beside;
        }
        let image = reading.bytes(&path).and_then(|bytes| images::decode(&bytes, Purpose::Map));
        image.map_err(|error| blame(&self.image)(error.in_part(&reading.source.name(&path))))
    }
}

/// The first document of a YAML text, and whether another follows it.
fn parse(text: &str, duplicate_keys: DuplicateKeyPolicy) -> Result<(Description, bool)> {
    let mut bytes = text.as_bytes();
    let mut documents =
        serde_saphyr::read_with_options(&mut bytes, serde_saphyr::options! { duplicate_keys: duplicate_keys });
    let first = documents.next().ok_or_else(|| invalid!("not a ROS map: it has no `image`"))?.map_err(|cause| {
        let line = cause.location().map(|place| format!("line {}: ", place.line())).unwrap_or_default();
        invalid!("{line}not a ROS map: {}", cause.without_snippet()).caused_by(cause)
    })?;
    Ok((first, documents.next().is_some()))
}

pub fn read(text: &str, reading: &mut Reading) -> Result<World> {
    let (description, has_more) = parse(text, DuplicateKeyPolicy::FirstWins)?;
    if has_more {
        reading.warn("only the first YAML document is read");
    }
    let (last, _) = parse(text, DuplicateKeyPolicy::LastWins)?;
    for ((key, first), (_, last)) in description.values().into_iter().zip(last.values()) {
        if first != last {
            reading.warn(format_args!("`{key}` is given different values; the first is used"));
        }
    }
    let (frame, states) = (description.frame(reading)?, description.states(reading)?);
    let image = description.image(reading)?;
    let mut world = World::new(image.width(), image.height())?;
    world.set_metric_frame(Some(frame));
    let tiles = furnish(&mut world, reading, 1.0 / frame.resolution())?;
    let by_brightness = states.map(|state| tiles[state as usize]);
    let unknown = tiles[State::Unknown as usize];
    let tile = |brightness: usize, alpha| if alpha < 255 { unknown } else { by_brightness[brightness] };
    picture::fill(&mut world, image, tile)?;
    Ok(world)
}

/// Makes walls of the unexplored cells of a robot's map, as [`Options::unknown_is_solid`](crate::Options) would have.
pub fn wall_in_unexplored(world: &mut World) -> Result<()> {
    let unexplored = world.tiles().find(|(_, tile)| tile.name == UNEXPLORED_TILE && tile.shape == Shape::Open);
    let Some((id, _)) = unexplored.filter(|_| world.metric_frame().is_some()) else { return Ok(()) };
    let stone = world.add_texture(Texture::builtin(UNEXPLORED_WALL)?)?;
    let wall = scenery::wall(world, UNEXPLORED_TILE, stone);
    world.edit_tile(id, |tile| *tile = wall)
}

/// Sizes the scenery in metres, and returns a tile for each [`State`].
fn furnish(world: &mut World, reading: &mut Reading, cells_a_metre: f64) -> Result<[TileId; 3]> {
    scenery::outdoors(world, reading, "flagstones")?;
    let height = (WALL_METRES * cells_a_metre).min(limits::HEIGHT);
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling_height = height)?;
    world.edit_atmosphere(|air| {
        air.eye_height = height * EYE_METRES / WALL_METRES;
        air.fog_distance = (FOG_METRES * cells_a_metre).clamp(16.0, limits::COORDINATE);
        air.texture_size = cells_a_metre.clamp(1.0, 1024.0);
    })?;
    let plaster = reading.builtin(world, "plaster")?;
    let occupied = scenery::add_wall(world, "occupied", plaster)?;
    let unknown = if reading.options.unknown_is_solid {
        let stone = reading.builtin(world, UNEXPLORED_WALL)?;
        scenery::add_wall(world, UNEXPLORED_TILE, stone)?
    } else {
        let floor = world.add_texture(Texture::colour([84, 90, 98, 255]))?;
        scenery::add_floor(world, UNEXPLORED_TILE, floor)?
    };
    Ok([TileId::EMPTY, occupied, unknown])
}
