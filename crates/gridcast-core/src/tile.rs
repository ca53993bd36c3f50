//! A kind of cell, as its user describes it.

use glam::IVec2;

use crate::art::texture::TextureId;
use crate::data::properties::Properties;
use crate::error::{Result, invalid, within};
use crate::grid::Material;
use crate::pose::Face;
use crate::{fixed, limits};

/// A kind of tile in its world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileId(pub(crate) u16);

impl TileId {
    /// The open tile that fills a new world, and everything outside the map.
    pub const EMPTY: Self = Self(0);

    /// The id with an [index](Self::index).
    pub fn from_index(index: u16) -> Self {
        Self(index)
    }

    /// How many tiles were added to the world before this one.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The way that a door or thin wall runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Axis {
    /// Along x: it parts north from south.
    EastWest,
    /// Along y: it parts east from west.
    NorthSouth,
}

impl Axis {
    pub(crate) fn along(self) -> IVec2 {
        match self {
            Self::EastWest => IVec2::X,
            Self::NorthSouth => IVec2::Y,
        }
    }
}

/// A corner of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Corner {
    /// The least x and the least y.
    NorthWest,
    /// The greatest x and the least y.
    NorthEast,
    /// The greatest x and the greatest y.
    SouthEast,
    /// The least x and the greatest y.
    SouthWest,
}

impl Corner {
    /// The two faces that meet there.
    pub(crate) fn faces(self) -> [Face; 2] {
        match self {
            Self::NorthWest => [Face::North, Face::West],
            Self::NorthEast => [Face::North, Face::East],
            Self::SouthEast => [Face::South, Face::East],
            Self::SouthWest => [Face::South, Face::West],
        }
    }
}

/// How a door opens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Opening {
    /// It slides east or south.
    #[default]
    Slide,
    /// It slides west or north.
    SlideBack,
    /// Its two halves slide apart.
    Split,
    /// It rises. Rays, sight and light pass once it is half open, and a body once its head does.
    Rise,
}

/// The textures of a tile's faces from some height upward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Storey {
    /// The height at which it begins, and on which its textures stand.
    pub from: f64,
    /// The north, east, south and west faces.
    pub walls: [TextureId; 4],
}

/// What stands between a cell's floor and its ceiling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Nothing.
    #[default]
    Open,
    /// A wall that fills the cell.
    Block,
    /// A wall of no thickness through the middle of the cell.
    Thin(Axis),
    /// A thin wall that [opens](Tile::opens). Its back is its front mirrored.
    Door(Axis),
    /// A wall that fills the half of the cell toward a corner. Its long face, at 45°, counts as a north
    /// or south face. For area sight and blasts it fills the cell.
    Wedge(Corner),
}

/// A kind of cell: its shape, looks and strength. Start from a constructor and set what differs.
///
/// ```
/// # use gridcast_core::*;
/// let mut world = World::new(5, 3)?;
/// let mut step = Tile::open(TextureId::GREY, None);
/// step.floor_height = 0.25;
/// let step = world.add_tile(step)?;
/// world.set_cell([2, 1], step)?;
/// assert_eq!(world.floor_height([2.5, 1.5]), 0.25);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// Free text for the game, such as `"exit"`.
    pub name: String,
    /// What stands in the cell.
    pub shape: Shape,
    /// Makes it glass or a grate: drawn with its texture's alpha, and no bar to sight or light.
    pub see_through: bool,
    /// The north, east, south and west faces. An open tile shows them on its steps and lintels.
    pub walls: [TextureId; 4],
    /// The frame of a door or thin wall: the walls at its two ends, and its own step and lintel.
    pub jamb: Option<TextureId>,
    /// The floor's texture.
    pub floor: TextureId,
    /// The ceiling's texture, or `None` for sky.
    pub ceiling: Option<TextureId>,
    /// In cells; 0 unless set.
    pub floor_height: f64,
    /// In cells; 1 unless set. Under the sky, a wall ends here.
    pub ceiling_height: f64,
    /// Shows the walls, or an open tile's floor, at full brightness in any light.
    pub emissive: bool,
    /// The force that the tile takes out of a blast, which also destroys it if it is solid. A solid
    /// tile with none, or with infinity, is unbreakable.
    pub resistance: Option<f64>,
    /// Makes a block a pushwall that slides up to this many cells.
    pub push_distance: u32,
    /// What the cell becomes when this tile is destroyed or pushed away.
    pub leaves: TileId,
    /// The texture of its top, as seen from under the sky. Setting it also lets bodies stand there.
    /// Without it, a wall's top shows its north face, and a ceiling's top that ceiling.
    pub roof: Option<TextureId>,
    /// The height of its top, if that is not the ceiling height.
    pub roof_height: Option<f64>,
    /// Other textures for the higher parts of its opaque faces, from the lowest up.
    pub storeys: Vec<Storey>,
    /// The rate at which those of its textures that are sheets play, up to 240; 0 unless set.
    pub frames_per_second: f64,
    /// How a door opens.
    pub opens: Opening,
    /// How much of its way a door goes in a second; 1.5 unless set.
    pub door_speed: f64,
    /// The seconds for which a door stands wide open before it shuts by itself.
    pub shuts_after: Option<f64>,
    /// The game's own data.
    pub properties: Properties,
}

impl Default for Tile {
    fn default() -> Self {
        Self::open(TextureId::GREY, Some(TextureId::GREY))
    }
}

impl Tile {
    /// An open cell; with no ceiling it lies under the sky.
    pub fn open(floor: TextureId, ceiling: Option<TextureId>) -> Self {
        Self {
            name: String::new(),
            shape: Shape::Open,
            see_through: false,
            walls: [floor; 4],
            jamb: None,
            floor,
            ceiling,
            floor_height: 0.0,
            ceiling_height: 1.0,
            emissive: false,
            resistance: None,
            push_distance: 0,
            leaves: TileId::EMPTY,
            roof: None,
            roof_height: None,
            storeys: Vec::new(),
            frames_per_second: 0.0,
            opens: Opening::Slide,
            door_speed: 1.5,
            shuts_after: None,
            properties: Properties::new(),
        }
    }

    /// An unbreakable block with one texture on all its faces.
    pub fn wall(texture: TextureId) -> Self {
        Self::default().with_shape(Shape::Block, texture)
    }

    /// Stands a door, thin wall or block on this tile's floor, with one texture on all its faces.
    pub fn with_shape(self, shape: Shape, texture: TextureId) -> Self {
        Self { shape, walls: [texture; 4], ..self }
    }

    pub(crate) fn top(&self) -> f64 {
        self.roof_height.unwrap_or(self.ceiling_height)
    }

    pub(crate) fn sets_roof(&self) -> bool {
        self.roof.is_some() || self.roof_height.is_some()
    }

    /// Whether it fills its cell and is opaque.
    pub(crate) fn is_wall(&self) -> bool {
        self.shape == Shape::Block && !self.see_through
    }

    pub(crate) fn axis(&self) -> Option<Axis> {
        if let Shape::Thin(axis) | Shape::Door(axis) = self.shape { Some(axis) } else { None }
    }

    /// Its material, as if it filled its cell.
    pub(crate) fn material(&self) -> Material {
        let material = match (self.shape, self.see_through) {
            (Shape::Open, _) => Material::OPEN,
            (_, true) => Material::GLASS,
            (_, false) => Material::WALL,
        };
        self.resistance.and_then(|resistance| material.with_resistance(resistance).ok()).unwrap_or(material)
    }

    /// Says why a world would refuse it, unless that is for a texture or a tile that the world lacks.
    pub fn check(&self) -> Result<()> {
        self.check_heights()?;
        if self.push_distance > 0 && self.shape != Shape::Block {
            return Err(invalid!("only a block can be pushed"));
        }
        Material::OPEN.with_resistance(self.resistance.unwrap_or(0.0))?;
        within("the number of storeys", self.storeys.len(), 0..=limits::STOREYS)?;
        self.storeys.iter().try_for_each(|storey| fixed::height("the storey's height", storey.from).map(drop))?;
        if let Some([lower, upper]) = self.storeys.array_windows().find(|[lower, upper]| lower.from >= upper.from) {
            return Err(invalid!("storeys go from the lowest up, but {} follows {}", upper.from, lower.from));
        }
        fixed::frame_rate(self.frames_per_second)?;
        within("the door's speed", self.door_speed, 0.001..=1000.0)?;
        within("the wait before the door shuts", self.shuts_after.unwrap_or(0.0), 0.0..=f64::INFINITY)?;
        self.properties.check()
    }

    fn check_heights(&self) -> Result<()> {
        let floor = fixed::height("the floor height", self.floor_height)?;
        let ceiling = fixed::height("the ceiling height", self.ceiling_height)?;
        let top = fixed::height("the roof height", self.top())?;
        let Self { floor_height, ceiling_height, .. } = self;
        if floor >= ceiling {
            Err(invalid!("the floor, at {floor_height}, must be below the ceiling, at {ceiling_height}"))
        } else if floor >= top {
            Err(invalid!("the floor, at {floor_height}, must be below the roof, at {}", self.top()))
        } else if self.ceiling.is_some() && !self.is_wall() && top < ceiling {
            Err(invalid!("the roof, at {}, must not be below the ceiling, at {ceiling_height}", self.top()))
        } else {
            Ok(())
        }
    }

    /// Every texture that it names.
    pub fn textures(&self) -> impl Iterator<Item = TextureId> {
        let faces = self.storeys.iter().flat_map(|storey| storey.walls).chain(self.walls);
        faces.chain([Some(self.floor), self.ceiling, self.jamb, self.roof].into_iter().flatten())
    }
}
