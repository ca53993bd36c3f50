//! What the tasks look like.

use glam::{DVec2, IVec2};
use gridcast_core::{Axis, Result, Shape, Texture, TextureId, Thing, Tile, TileId, World};

use super::settings::{MOST_KEYS, MOST_TARGETS};

/// Red, blue, yellow, green, magenta and white. They differ in grey too.
pub const COLOURS: [[u8; 3]; MOST_TARGETS as usize] =
    [[235, 30, 30], [20, 40, 230], [255, 225, 30], [30, 225, 60], [240, 50, 240], [255, 255, 255]];
pub const GOAL_COLOUR: usize = 3;
/// One for each quarter of a maze, as landmarks.
const WALLS: [&str; 4] = ["stone", "brick", "mossy", "plaster"];
const BALL_TEXELS: u32 = 32;
/// In units, as is the height of a sprite's lower edge.
const SPRITE_SIDE: f64 = 0.5;
const SPRITE_BOTTOM: f64 = 0.15;

/// A world with no maze yet, and the ids of what it holds.
pub struct Art {
    pub world: World,
    pub walls: [TileId; 4],
    pub balls: Vec<TextureId>,
    pub keys: Vec<TextureId>,
    /// For each key, a door that runs east-west and one that runs north-south.
    pub doors: Vec<[TileId; 2]>,
}

impl Art {
    pub fn new() -> Result<Self> {
        let mut world = World::new(1, 1)?;
        let floor = world.add_texture(Texture::builtin("flagstones")?)?;
        let ceiling = world.add_texture(Texture::builtin("beams")?)?;
        let ground = Tile::open(floor, Some(ceiling));
        world.edit_tile(TileId::EMPTY, |tile| tile.clone_from(&ground))?;
        let mut walls = [TileId::EMPTY; 4];
        for (wall, name) in walls.iter_mut().zip(WALLS) {
            let texture = world.add_texture(Texture::builtin(name)?)?;
            *wall = world.add_tile(ground.clone().with_shape(Shape::Block, texture))?;
        }
        let balls = COLOURS.iter().map(|&colour| world.add_texture(ball(colour)?)).collect::<Result<_>>()?;
        let mut art = Self { world, walls, balls, keys: Vec::new(), doors: Vec::new() };
        for &colour in &COLOURS[..MOST_KEYS as usize] {
            art.keys.push(art.world.add_texture(dyed("key", colour)?)?);
            let texture = art.world.add_texture(dyed("door", colour)?)?;
            let mut door = |axis: Axis| art.world.add_tile(ground.clone().with_shape(Shape::Door(axis), texture));
            art.doors.push([door(Axis::EastWest)?, door(Axis::NorthSouth)?]);
        }
        art.world.share_textures();
        Ok(art)
    }
}

/// A thing that floats over the floor, on a map where a unit is this many cells.
pub fn marker(world: &World, (texture, label): (TextureId, usize), position: DVec2, unit: f64) -> Thing {
    let mut thing = Thing::new(texture, position);
    thing.size = DVec2::splat((SPRITE_SIDE * unit).min(gridcast_core::limits::SPRITE_SIZE));
    thing.feet = world.floor_height(position) + SPRITE_BOTTOM * unit;
    thing.emissive = true;
    thing.label = label as i32;
    thing
}

/// A ball that is lit from the upper left.
pub fn ball(colour: [u8; 3]) -> Result<Texture> {
    let radius = BALL_TEXELS as i32;
    let texel = |number: u32| {
        // In half texels from the middle.
        let place = IVec2::new((number % BALL_TEXELS) as i32, (number / BALL_TEXELS) as i32) * 2 + 1 - radius;
        let light = 256 - (place + radius / 3).length_squared() * 64 / (radius * radius);
        let [red, green, blue] = colour.map(|part| (i32::from(part) * light.max(0) / 256) as u8);
        [red, green, blue, if place.length_squared() <= radius * radius { u8::MAX } else { 0 }]
    };
    Texture::from_rgba(BALL_TEXELS, BALL_TEXELS, (0..BALL_TEXELS * BALL_TEXELS).flat_map(texel).collect())
}

/// A built-in texture in shades of one colour.
fn dyed(name: &str, colour: [u8; 3]) -> Result<Texture> {
    let texture = Texture::builtin(name)?;
    let dye = |&[red, green, blue, alpha]: &[u8; 4]| {
        let light = u32::from(red.max(green).max(blue).saturating_add(80));
        let [red, green, blue] = colour.map(|part| (u32::from(part) * light / 255) as u8);
        [red, green, blue, alpha]
    };
    Texture::from_rgba(texture.size().x, texture.size().y, texture.rgba().as_chunks().0.iter().flat_map(dye).collect())
}
