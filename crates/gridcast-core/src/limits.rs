//! The largest inputs that gridcast takes. Past one, a call fails at once and names the value.

/// Cells along either side of a map.
pub const MAP_SIDE: u32 = 8192;
/// Pixels across a frame.
pub const FRAME_WIDTH: u32 = 7680;
/// Pixels down a frame.
pub const FRAME_HEIGHT: u32 = 4320;
/// Samples each way for a pixel's colour. All of a frame's samples must fit the two limits above.
pub const SAMPLES: u32 = 3;
/// The radius of a blast or of sight, in cells.
pub const RADIUS: u32 = 512;
/// Texels along either side of a texture.
pub const TEXTURE_SIDE: u32 = 4096;
/// Texels in all the textures of a world, counting mipmaps, which add a third.
pub const TEXELS: usize = 30 << 20;
/// Textures in a world, counting each picture of a sprite sheet.
pub const TEXTURES: usize = 65_535;
/// Kinds of tile in a world, counting each door that is not shut, each side of a moving wall, each height that a lift
/// has reached, and each different pile of tiles on several floors.
pub const TILES: usize = 65_536;
/// Storeys on one tile, above its own walls.
pub const STOREYS: usize = 8;
/// Boxes on one tile.
pub const BOXES: usize = 16;
/// Floors in a world, counting floor 0.
pub const FLOORS: usize = 16;
/// Cells on all the floors of a world.
pub const FLOOR_CELLS: u64 = 1 << 28;
/// How far a further floor may lie above or below zero, and how deep a slab or water may be, in cells.
pub const FLOOR_HEIGHT: f64 = 1024.0;
/// How far a slope may rise across a cell along either axis, in cells.
pub const SLOPE: f64 = 8.0;
/// The cells that one copy of a texture may cover.
pub const TEXTURE_SIZE: f64 = 1024.0;
/// Reflections of one ray. The next mirror shows only its own texture.
pub const REFLECTIONS: u32 = 6;
/// Objects in a world.
pub const OBJECTS: usize = 1 << 20;
/// Lists and tables within each other, in one property.
pub const PROPERTY_DEPTH: usize = 16;
/// The radius of a trace, or of a solid sprite, in cells.
pub const TRACE_RADIUS: f64 = 8.0;
/// Places that the search for a path or a flow field visits. There are four in a cell, and one that is near
/// anything but level floor and walls counts as sixteen.
pub const PATH_PLACES: usize = 1 << 26;
/// Sprites in a world.
pub const SPRITES: usize = 65_536;
/// The things in one environment.
pub const THINGS: usize = 8192;
/// The width or height of a sprite, in cells.
pub const SPRITE_SIZE: f64 = 16.0;
/// Cells that a world's sprites cover in all. Each covers those that the square round its width touches.
pub const SPRITE_CELLS: usize = 1 << 21;
/// Lights in a world.
pub const LIGHTS: usize = 4096;
/// The radius of a light, in cells.
pub const LIGHT_RADIUS: f64 = 32.0;
/// The intensity of a light or of the sun.
pub const LIGHT_INTENSITY: f64 = 8.0;
/// How far a position may lie from the origin along either axis, in cells.
pub const COORDINATE: f64 = 16_384.0;
/// How far a floor, ceiling, sprite or eye may lie above or below zero, in cells.
pub const HEIGHT: f64 = 4096.0;
/// The force of a blast, and any resistance short of unbreakable.
pub const FORCE: f64 = 1_000_000.0;
/// Beams in one scan.
pub const BEAMS: u32 = 1 << 20;
/// Opaque stretches (floors, ceilings, steps, a wall) in one screen column. Near this bound distant
/// floors stop changing texture; at it the column ends in sky.
pub const COLUMN_SURFACES: u32 = 512;
/// Sprites, mirrors and see-through panes in one screen column. Those in farther cells are left out.
pub const COLUMN_LAYERS: u32 = 1024;
/// Sprites that one screen column examines, hit or missed. Those in farther cells are left out.
pub const COLUMN_SPRITE_TESTS: u32 = 24_000;
/// A column's ray parts where it can go on both under and over something, and at a mirror. This many parts can wait
/// their turn; past that, there is sky above and no reflection.
pub const COLUMN_FORKS: u32 = 32;
/// Cells that the parts of one screen column walk, besides the longest part, and solids that it examines beyond a floor, a ceiling and one more
/// in each cell. It then ends in sky.
pub const COLUMN_DETOURS: u32 = 8192;
