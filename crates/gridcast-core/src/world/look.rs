//! Turns tiles into the records that the kernels read.

use glam::IVec2;

use super::atlas::Atlas;
use super::style::NOT_PLAIN;
use super::texture::TextureId;
use super::tile::{Axis, Opening, Shape, Tile, TileId};
use crate::error::{Result, invalid, within};
use crate::fixed::{self, ONE, mul_shift};
use crate::grid::Material;
use crate::grid::material::MIRRORED;
use crate::limits;
use crate::record::{constants, record};

constants! {
    /// `Look::form`: nothing stands in the cell.
    FORM_OPEN = 0;
    /// An opaque wall fills it.
    FORM_WALL = 1;
    /// An opaque box or wedge stands in it.
    FORM_SLAB = 2;
    /// A see-through one does.
    FORM_PANE = 3;
    /// In place of a picture: sky, or no jamb.
    NO_PICTURE = 0xffff;
    /// `Look::traits`.
    GLOWING_WALLS = 1;
    GLOWING_FLOOR = 2;
    GLOWING_TOP = 4;
    /// It is part of a building with no roof of its own choosing, so its face may rise to the ceiling
    /// height of the open ground before it.
    FACADE = 8;
    /// Bodies can stand on its top.
    WALKABLE = 16;
    /// On both sides of a door, the texture runs toward the east or south, or the other way.
    READS_FORWARD = 32;
    READS_BACKWARD = 64;
    /// The west or north half of the texture slides the other way.
    SPLITS = 128;
    /// `Look::storeys` counts the courses below this bit.
    COURSES_SHIFT = 4;
}

/// The traits that go with a top.
pub const TOP_TRAITS: u32 = GLOWING_TOP | FACADE | WALKABLE;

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
        traits: u32,
        /// One more than the tile's index.
        id: u32,
        /// What it adds to the style of each of its spans.
        style: u32,
        /// The top of its ceiling or, if it has none or is a wall, of what stands in it.
        roof_height: i32,
        roof: u32,
        /// The number of its courses, and above that the index of the first.
        storeys: u32,
        /// How far a door has risen.
        lift: i32,
    }
}

record! {
    /// A [`Storey`](crate::Storey) as the column pass reads it.
    pub struct Course {
        base: i32,
        north_east: u32,
        south_west: u32,
    }
}

impl Look {
    #[inline(always)]
    pub fn is_under_sky(&self) -> bool {
        self.floor_ceiling >> 16 == NO_PICTURE
    }

    /// Whether a wall or a ceiling covers the whole cell.
    #[inline(always)]
    pub fn is_covered(&self) -> bool {
        self.form == FORM_WALL || !self.is_under_sky()
    }

    #[inline(always)]
    pub fn courses(&self) -> std::ops::Range<usize> {
        let first = (self.storeys >> COURSES_SHIFT) as usize;
        first..first + (self.storeys % (1 << COURSES_SHIFT)) as usize
    }

    /// How high its face is, seen from open ground that has a ceiling height.
    #[inline(always)]
    pub fn face_height(&self, ground_ceiling: i32, is_lintel: bool, has_courtyards: bool) -> i32 {
        let rises = self.traits & FACADE != 0 && (is_lintel || has_courtyards);
        if rises { self.roof_height.max(ground_ceiling) } else { self.roof_height }
    }
}

/// Frames a second, Q8.
pub fn frame_rate(frames_per_second: f64) -> Result<u32> {
    Ok(fixed::round_to(within("the frames per second", frames_per_second, 0.0..=240.0)?, 8) as u32)
}

/// Seconds as the kernels count them: Q8, wrapping.
pub fn ticks(seconds: f64) -> u32 {
    (seconds * 256.0) as u64 as u32
}

impl Tile {
    /// The material of the tile as if it filled its cell.
    pub(super) fn whole_material(&self) -> Result<Material> {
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
            roof: self.roof,
            roof_height: self.roof_height,
            storeys: self.storeys.clone(),
            frames_per_second: self.frames_per_second,
            opens: self.opens,
            door_speed: self.door_speed,
            shuts_after: self.shuts_after,
            properties: self.properties.clone(),
            ..Self::default()
        };
        *self == known
    }

    /// Whether it needs the richer of the two builds of the kernels, sky aside.
    pub(super) fn is_rich(&self) -> bool {
        matches!(self.shape, Shape::Wedge(_))
            || matches!(self.opens, Opening::Split | Opening::Rise)
            || !self.storeys.is_empty()
    }

    /// The floor, ceiling and top, Q16.
    fn heights(&self) -> Result<[i32; 3]> {
        let floor = fixed::height("the floor height", self.floor_height)?;
        let ceiling = fixed::height("the ceiling height", self.ceiling_height)?;
        let top = fixed::height("the roof height", self.top())?;
        let has_room = self.ceiling.is_some() && (self.shape != Shape::Block || self.see_through);
        let Self { floor_height, ceiling_height, .. } = self;
        if floor >= ceiling {
            Err(invalid!("the floor, at {floor_height}, must be below the ceiling, at {ceiling_height}"))
        } else if floor >= top {
            Err(invalid!("the floor, at {floor_height}, must be below the roof, at {}", self.top()))
        } else if has_room && top < ceiling {
            Err(invalid!("the roof, at {}, must not be below the ceiling, at {ceiling_height}", self.top()))
        } else {
            Ok([floor, ceiling, top])
        }
    }

    #[doc(hidden)]
    pub fn check(&self, atlas: &Atlas) -> Result<()> {
        self.heights()?;
        if self.push_distance > 0 && self.shape != Shape::Block {
            return Err(invalid!("only a block can be pushed"));
        }
        self.textures().try_for_each(|texture| atlas.get(texture).map(drop))?;
        self.whole_material()?;
        within("the number of storeys", self.storeys.len(), 0..=limits::STOREYS)?;
        self.storeys.iter().try_for_each(|storey| fixed::height("the storey's height", storey.from).map(drop))?;
        if let Some([lower, upper]) = self.storeys.array_windows().find(|[lower, upper]| lower.from >= upper.from) {
            return Err(invalid!("storeys go from the lowest up, but {} follows {}", upper.from, lower.from));
        }
        frame_rate(self.frames_per_second)?;
        within("the door's speed", self.door_speed, 0.001..=1000.0)?;
        within("the wait before the door shuts", self.shuts_after.unwrap_or(0.0), 0.0..=f64::INFINITY)?;
        self.properties.check()
    }

    fn traits(&self) -> u32 {
        let is_door = matches!(self.shape, Shape::Door(_));
        let is_own_top = self.ceiling.is_none() || (self.shape == Shape::Block && !self.see_through);
        let traits = [
            (GLOWING_WALLS, self.emissive && self.shape != Shape::Open),
            (GLOWING_FLOOR, self.emissive && self.shape == Shape::Open),
            (GLOWING_TOP, self.emissive && is_own_top),
            (FACADE, self.ceiling.is_some() && !self.sets_roof()),
            (WALKABLE, self.roof.is_some()),
            (READS_FORWARD, is_door && self.opens == Opening::SlideBack),
            (READS_BACKWARD, is_door && self.opens != Opening::SlideBack),
            (SPLITS, is_door && self.opens == Opening::Split),
        ];
        traits.into_iter().filter_map(|(bit, is_set)| is_set.then_some(bit)).sum()
    }

    /// The tile as the kernels read it, a door being shut. [`Self::paint`] adds the pictures.
    pub(super) fn compile(&self, id: TileId, atlas: &Atlas) -> Result<(Material, Look)> {
        self.check(atlas)?;
        let [floor_height, ceiling_height, roof_height] = self.heights()?;
        let material = self.whole_material()?;
        let look = Look {
            form: if self.see_through { FORM_PANE } else { FORM_SLAB },
            floor_height,
            ceiling_height,
            roof_height,
            traits: self.traits(),
            id: u32::from(id.0) + 1,
            style: if self.is_plain() { 0 } else { NOT_PLAIN },
            ..Look::default()
        };
        Ok(match self.shape {
            Shape::Open => (material, Look { form: FORM_OPEN, ..look }),
            Shape::Block => (material, Look { form: if self.see_through { FORM_PANE } else { FORM_WALL }, ..look }),
            Shape::Wedge(corner) => (material.wedged(corner.faces()), look),
            Shape::Thin(axis) | Shape::Door(axis) => (leaf(material, axis, 0..ONE, true), look),
        })
    }

    /// Gives a look and its courses the pictures that show at a time.
    pub(super) fn paint(&self, atlas: &Atlas, seconds: f64, look: &mut Look, courses: &mut [Course]) -> Result<()> {
        let frame = mul_shift(ticks(seconds), frame_rate(self.frames_per_second)?, 16);
        let picture = |id: TextureId| atlas.get(id).map(|(texture, first)| first + frame % texture.frames);
        let optional = |texture: Option<TextureId>| texture.map_or(Ok(NO_PICTURE), picture);
        let pair = |low: TextureId, high: TextureId| Ok(picture(low)? | picture(high)? << 16);
        look.north_east = pair(self.walls[0], self.walls[1])?;
        look.south_west = pair(self.walls[2], self.walls[3])?;
        look.floor_ceiling = picture(self.floor)? | optional(self.ceiling)? << 16;
        look.jamb = match self.shape {
            Shape::Thin(axis) | Shape::Door(axis) => optional(self.jamb)? | (axis.along().x as u32) << 16,
            _ => NO_PICTURE,
        };
        look.roof = picture(self.roof.or(self.ceiling.filter(|_| look.form != FORM_WALL)).unwrap_or(self.walls[0]))?;
        for (course, storey) in courses.iter_mut().zip(&self.storeys) {
            let [north, east, south, west] = storey.walls;
            let base = fixed::length(storey.from);
            *course = Course { base, north_east: pair(north, east)?, south_west: pair(south, west)? };
        }
        Ok(())
    }

    /// What a door that has the look `shut` becomes when it is `openness` (Q16) of the way open.
    pub(super) fn ajar(&self, axis: Axis, shut: Look, openness: i32) -> Result<(Material, Look)> {
        if openness == ONE {
            return Ok((Material::OPEN, Look { form: FORM_OPEN, ..shut }));
        }
        let whole = self.whole_material()?;
        let fills = openness < ONE / 2;
        let slid = |way: i32| Look { slide: axis.along() * way, ..shut };
        Ok(match self.opens {
            Opening::Slide => (leaf(whole, axis, openness..ONE, fills), slid(openness)),
            Opening::SlideBack => (leaf(whole, axis, 0..ONE - openness, fills), slid(-openness)),
            Opening::Split if openness / 2 == 0 => (leaf(whole, axis, 0..ONE, fills), shut),
            Opening::Split => {
                let mut half = leaf(whole, axis, ONE / 2 + openness / 2..ONE, fills);
                half.0.flags |= MIRRORED;
                (half, slid(openness / 2))
            }
            Opening::Rise => {
                let top = if shut.is_under_sky() && !self.see_through { shut.roof_height } else { shut.ceiling_height };
                let lift = mul_shift((top - shut.floor_height) as u32, openness as u32, 16) as i32;
                (leaf(if fills { whole } else { Material::OPEN }, axis, 0..ONE, fills), Look { lift, ..shut })
            }
        })
    }
}

/// A stretch of the line through the middle of a cell.
fn leaf(material: Material, axis: Axis, stretch: std::ops::Range<i32>, fills: bool) -> Material {
    let middle = (IVec2::ONE - axis.along()) * (ONE / 2);
    material.boxed(middle + axis.along() * stretch.start, middle + axis.along() * stretch.end, fills)
}
