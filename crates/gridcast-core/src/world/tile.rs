use glam::IVec2;

use super::texture::{Atlas, TextureId};
use crate::error::{Result, invalid};
use crate::fixed::{self, ONE};
use crate::grid::Material;
use crate::record::{constants, record};

constants! {
    /// `Look::form`: nothing stands in the cell.
    FORM_OPEN = 0;
    /// An opaque wall fills it.
    FORM_WALL = 1;
    /// An opaque box stands in it.
    FORM_SLAB = 2;
    /// A see-through box stands in it.
    FORM_PANE = 3;
    /// In place of a picture: sky, or no jamb.
    NO_PICTURE = 0xffff;
    GLOWING_WALLS = 1;
    GLOWING_FLOOR = 2;
    /// In `Look::style` and in the style of its spans: only the reference pixel pass knows how to paint it.
    NOT_PLAIN = 64;
}

/// A kind of tile in its world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TileId(pub(crate) u16);

impl TileId {
    /// The open tile that fills a new world, and everything outside the map.
    pub const EMPTY: Self = Self(0);

    #[doc(hidden)]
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
    /// A thin wall that slides east or south to open.
    Door(Axis),
}

/// A kind of cell: its shape, looks and strength. Start from a constructor and set what differs.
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
    /// In cells; 1 unless set. Under the sky, a wall rises to the greater of its own ceiling height
    /// and that of the cell before it.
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
}

impl Default for Tile {
    fn default() -> Self {
        Self::open(TextureId::GREY, Some(TextureId::GREY))
    }
}

record! {
    /// A [`Tile`] as the column pass reads it.
    pub struct Look {
        /// How far the texture of a door or moving wall has slid, Q16.
        slide: IVec2,
        form: u32,
        floor_height: i32,
        ceiling_height: i32,
        /// Pictures, two to a word.
        north_east: u32,
        south_west: u32,
        floor_ceiling: u32,
        /// The jamb's picture, and above it the low bit of the faces that show it.
        jamb: u32,
        glow: u32,
        /// One more than the tile's index.
        id: u32,
        /// What it adds to the style of each of its spans.
        style: u32,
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

    /// The material of the tile as if it filled its cell.
    pub(crate) fn whole_material(&self) -> Result<Material> {
        let material = match (self.shape, self.see_through) {
            (Shape::Open, _) => Material::OPEN,
            (_, true) => Material::GLASS,
            (_, false) => Material::WALL,
        };
        self.resistance.map_or(Ok(material), |resistance| material.with_resistance(resistance))
    }

    /// Whether the tile uses only what the tuned paths know. A new field is unknown to them until it is
    /// listed here, so a tile that sets it is drawn by the reference's code.
    #[allow(clippy::needless_update)]
    fn is_plain(&self) -> bool {
        let known = Self {
            name: self.name.clone(),
            shape: self.shape,
            see_through: self.see_through,
            walls: self.walls,
            jamb: self.jamb,
            floor: self.floor,
            ceiling: self.ceiling,
            floor_height: self.floor_height,
            ceiling_height: self.ceiling_height,
            emissive: self.emissive,
            resistance: self.resistance,
            push_distance: self.push_distance,
            leaves: self.leaves,
            ..Self::default()
        };
        *self == known
    }

    /// The tile as the kernels read it, a door being `openness` (Q16) of the way open.
    #[doc(hidden)]
    pub fn compile(&self, id: TileId, atlas: &Atlas, openness: i32) -> Result<(Material, Look)> {
        let floor_height = fixed::height("the floor height", self.floor_height)?;
        let ceiling_height = fixed::height("the ceiling height", self.ceiling_height)?;
        if floor_height >= ceiling_height {
            return Err(invalid!(
                "the floor, at {}, must be below the ceiling, at {}",
                self.floor_height,
                self.ceiling_height
            ));
        }
        if self.push_distance > 0 && self.shape != Shape::Block {
            return Err(invalid!("only a block can be pushed"));
        }
        let pair = |low: TextureId, high: TextureId| Ok(atlas.picture(low)? | atlas.picture(high)? << 16);
        let optional = |texture: Option<TextureId>| texture.map_or(Ok(NO_PICTURE), |texture| atlas.picture(texture));
        let boxed = if self.see_through { FORM_PANE } else { FORM_SLAB };
        let jamb = optional(self.jamb)?;
        let mut material = self.whole_material()?;
        let mut look = Look {
            floor_height,
            ceiling_height,
            north_east: pair(self.walls[0], self.walls[1])?,
            south_west: pair(self.walls[2], self.walls[3])?,
            floor_ceiling: atlas.picture(self.floor)? | optional(self.ceiling)? << 16,
            jamb: NO_PICTURE,
            glow: u32::from(self.emissive) * if self.shape == Shape::Open { GLOWING_FLOOR } else { GLOWING_WALLS },
            id: u32::from(id.0) + 1,
            style: if self.is_plain() { 0 } else { NOT_PLAIN },
            ..Look::default()
        };
        match self.shape {
            Shape::Open => {}
            Shape::Block => look.form = if self.see_through { FORM_PANE } else { FORM_WALL },
            Shape::Thin(axis) | Shape::Door(axis) => {
                let (along, middle) = (axis.along(), (IVec2::ONE - axis.along()) * (ONE / 2));
                look.jamb = jamb | (along.x as u32) << 16;
                if openness < ONE {
                    (look.form, look.slide) = (boxed, along * openness);
                    material = material.boxed(middle + look.slide, middle + along * ONE, openness < ONE / 2);
                } else {
                    material = Material::OPEN;
                }
            }
        }
        Ok((material, look))
    }
}
