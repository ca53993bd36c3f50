//! A tile's fields.

use glam::DVec2;

use super::shapes::{Axis, Cuboid, Lift, Opening, Shape, Storey};
use crate::art::texture::TextureId;
use crate::data::properties::Properties;
use crate::grid::Material;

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
    /// On a further floor, whether it stands on a slab; true unless cleared.
    pub slab: bool,
    /// How far that slab reaches below the floor; ⅛ unless set. Its edges show the walls.
    pub thickness: f64,
    /// The texture of the slab's underside. Without one it shows the tile's ceiling or, under the sky, its floor or a wall's north face.
    pub underside: Option<TextureId>,
    /// The force with which a blast on its own floor destroys the slab of a tile that is not solid.
    pub slab_resistance: Option<f64>,
    /// On a further floor, a destroyed tile that would leave the empty one leaves nothing at all, unless this is set.
    pub leaves_slab: bool,
    /// How far the floor rises across the cell, going east and going south. Its height is that of its lowest corner.
    pub floor_slope: DVec2,
    /// The same for the ceiling, and for a top that has no height or slope of its own.
    pub ceiling_slope: DVec2,
    /// The same for the top.
    pub roof_slope: DVec2,
    /// Solid boxes in the cell.
    pub boxes: Vec<Cuboid>,
    /// The share of the walls' colour that is a reflection, from 0 to 1. Depth, ids and queries stop at the mirror.
    pub mirror: f64,
    /// The same for a level floor.
    pub floor_mirror: f64,
    /// How far below the floor that is drawn bodies stand.
    pub wade: f64,
    /// The cells that one copy of its textures covers, if that is not [the world's](crate::Atmosphere::texture_size).
    pub texture_size: Option<f64>,
    /// Makes the floor of an open tile a lift.
    pub lift: Option<Lift>,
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
            slab: true,
            thickness: 0.125,
            underside: None,
            slab_resistance: None,
            leaves_slab: false,
            floor_slope: DVec2::ZERO,
            ceiling_slope: DVec2::ZERO,
            roof_slope: DVec2::ZERO,
            boxes: Vec::new(),
            mirror: 0.0,
            floor_mirror: 0.0,
            wade: 0.0,
            texture_size: None,
            lift: None,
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

    pub(crate) fn top_slope(&self) -> DVec2 {
        if self.roof_height.is_none() && self.roof_slope == DVec2::ZERO { self.ceiling_slope } else { self.roof_slope }
    }

    pub(crate) fn sets_roof(&self) -> bool {
        self.roof.is_some() || self.roof_height.is_some() || self.roof_slope != DVec2::ZERO
    }

    /// Whether its floor is level, stays still, and has nothing on it.
    pub fn is_bare(&self) -> bool {
        self.shape == Shape::Open && self.floor_slope == DVec2::ZERO && self.boxes.is_empty() && self.lift.is_none()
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
        self.resisting(match (self.shape, self.see_through) {
            (Shape::Open, _) => Material::OPEN,
            (_, true) => Material::GLASS,
            (_, false) => Material::WALL,
        })
    }

    pub(crate) fn resisting(&self, material: Material) -> Material {
        self.resistance.and_then(|resistance| material.with_resistance(resistance).ok()).unwrap_or(material)
    }

    /// Every texture that it names.
    pub fn textures(&self) -> impl Iterator<Item = TextureId> {
        let faces = self.storeys.iter().flat_map(|storey| storey.walls).chain(self.walls);
        let others = [Some(self.floor), self.ceiling, self.jamb, self.roof, self.underside];
        faces.chain(others.into_iter().chain(self.boxes.iter().map(|cuboid| cuboid.texture)).flatten())
    }
}
