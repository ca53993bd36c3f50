//! Changes to a world's sprites.

use glam::{BVec2, DVec2, IVec2};

use super::look::ticks;
use super::slots::slot_of;
use super::solids::{Solid, TOUCHING, cells_between};
use super::sprite::{Billboard, Placement, Sprite, SpriteId};
use super::sprite_lists::Link;
use super::state::World;
use super::tile::Shape;
use crate::error::{Result, invalid, within};
use crate::grid::{Terrain, check_inside};
use crate::limits;
use crate::tracked::Tracked;

/// Sprites' lists are found by the cell's coordinates modulo this, so a large map needs no large table.
const MOST_LISTS_ACROSS: u32 = 256;
/// A sprite that is drawn whole clears these shares of its half width: the first that there is room for.
const CLEARANCES: [f64; 4] = [1.0, 0.75, 0.5, 0.25];
const PUSHES: usize = 6;

impl World {
    /// `freed` counts the cells that it covered before.
    fn compile_sprite(&self, sprite: &Sprite, freed: usize) -> Result<Billboard> {
        let mut billboard = sprite.compile(&self.atlas, DVec2::ZERO)?;
        // A mark on the outer face of the last row or column is on the map.
        let cell = sprite.position.floor().as_ivec2();
        let is_on_far_edge = sprite.position.cmpeq(self.size().as_dvec2()) & BVec2::splat(sprite.is_decal());
        check_inside(self, "the sprite's cell", IVec2::select(is_on_far_edge, cell - 1, cell))?;
        if sprite.placement == Placement::Whole {
            let clear = CLEARANCES.iter().find_map(|share| self.clear_of_walls(sprite, share * sprite.size.x / 2.0));
            billboard = sprite.compile(&self.atlas, clear.map_or(DVec2::ZERO, |place| place - sprite.position))?;
        }
        let covered = self.sprites.links.len().saturating_sub(1) - self.sprites.free_links.len() - freed;
        within(
            "the number of cells that sprites cover",
            covered + billboard.footprint().count(),
            0..=limits::SPRITE_CELLS,
        )?;
        Ok(billboard)
    }

    /// A place near a sprite that no fixed wall comes within `radius` of.
    fn clear_of_walls(&self, sprite: &Sprite, radius: f64) -> Option<DVec2> {
        let is_in_the_way = |&cell: &IVec2| {
            let tile = self.tile_at(cell);
            let is_fixed = tile.push_distance == 0 && !matches!(tile.shape, Shape::Door(_));
            is_fixed && !(self.skyline.highest().is_some() && tile.top() <= sprite.bottom)
        };
        let mut place = sprite.position;
        for _ in 0..PUSHES {
            let cells = cells_between(place - radius, place + radius).filter(is_in_the_way);
            let aways = cells.flat_map(|cell| Solid::standing_in(self, cell)).map(|solid| solid.away(place));
            let nearest = aways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let Some(away) = nearest.filter(|away| radius - away.length() > TOUCHING) else { return Some(place) };
            place += away.try_normalize()? * (radius - away.length());
        }
        None
    }

    /// Moves the pictures of the sprites that are drawn whole, after a change to one cell or to any.
    pub(super) fn nudge_sprites(&mut self, changed: Option<IVec2>) -> Result<()> {
        let is_near = |sprite: &Sprite| {
            let reach = 2.0 * sprite.size.x + 1.0;
            changed.is_none_or(|cell| (cell.as_dvec2() - sprite.position).abs().max_element() <= reach)
        };
        let whole = self.sprites.whole.iter().map(|&slot| SpriteId(slot));
        let near: Vec<SpriteId> = whole.filter(|&id| self.sprite(id).is_some_and(is_near)).collect();
        near.into_iter().try_for_each(|id| self.edit_sprite(id, |_| {}))
    }

    /// Adds a sprite.
    pub fn add_sprite(&mut self, sprite: Sprite) -> Result<SpriteId> {
        let billboard = self.compile_sprite(&sprite, 0)?;
        let across = self.size().max_element().next_power_of_two().min(MOST_LISTS_ACROSS);
        let sprites = &mut self.sprites;
        let id = sprites.slots.next_id("the number of sprites")?;
        if sprites.across == 0 {
            sprites.across = across;
            sprites.heads = Tracked::new(vec![0; (across * across) as usize]);
            sprites.links.put(0, Link::default());
        }
        sprites.billboards.write(slot_of(id), &[billboard]);
        sprites.link(id);
        self.skyline.count_top(billboard.top, 1);
        self.note_sprite(id, &sprite);
        self.sprites.slots.insert(id, sprite);
        Ok(SpriteId(id))
    }

    fn note_sprite(&mut self, id: u32, sprite: &Sprite) {
        self.has_rich_things |= sprite.is_rich();
        self.sprites.has_solid |= sprite.solid_radius > 0.0;
        self.sprites.has_lying |= sprite.placement == Placement::Floor;
        if sprite.placement == Placement::Whole {
            self.sprites.whole.insert(id);
        } else {
            self.sprites.whole.remove(&id);
        }
    }

    /// A sprite, unless it has been removed.
    pub fn sprite(&self, id: SpriteId) -> Option<&Sprite> {
        self.sprites.slots.get(id.0)
    }

    pub(super) fn require_sprite(&self, id: SpriteId) -> Result<&Sprite> {
        self.sprite(id).ok_or_else(|| invalid!("sprite {} is not in this world", id.0))
    }

    /// Every sprite.
    pub fn sprites(&self) -> impl Iterator<Item = (SpriteId, &Sprite)> {
        self.sprites.slots.iter().map(|(id, sprite)| (SpriteId(id), sprite))
    }

    /// Whether a sprite that [plays once](Sprite::plays_once_from) has shown its last frame for that frame's time.
    pub fn has_played(&self, id: SpriteId) -> bool {
        self.sprite(id).is_some_and(|sprite| {
            let billboard = &self.sprites.billboards[slot_of(id.0)];
            sprite.plays_once_from.is_some() && billboard.frame_reached(ticks(self.time)) >= billboard.frames
        })
    }

    /// Moves or changes a sprite. If the result is invalid, the sprite stays as it was.
    pub fn edit_sprite(&mut self, id: SpriteId, edit: impl FnOnce(&mut Sprite)) -> Result<()> {
        let mut sprite = self.require_sprite(id)?.clone();
        edit(&mut sprite);
        let slot = slot_of(id.0);
        let old = self.sprites.billboards[slot];
        let billboard = self.compile_sprite(&sprite, old.footprint().count())?;
        self.note_sprite(id.0, &sprite);
        self.sprites.slots.replace(id.0, sprite);
        if old.top != billboard.top {
            self.skyline.count_top(old.top, -1);
            self.skyline.count_top(billboard.top, 1);
        }
        let sprites = &mut self.sprites;
        if billboard.footprint().eq(old.footprint()) {
            sprites.billboards.put(slot, billboard);
        } else {
            sprites.unlink(id.0);
            sprites.billboards.put(slot, billboard);
            sprites.link(id.0);
        }
        Ok(())
    }

    /// Removes a sprite and returns it.
    pub fn remove_sprite(&mut self, id: SpriteId) -> Option<Sprite> {
        let sprite = self.sprites.slots.remove(id.0)?;
        self.sprites.unlink(id.0);
        self.sprites.whole.remove(&id.0);
        self.skyline.count_top(self.sprites.billboards[slot_of(id.0)].top, -1);
        self.annex.sprite_handles.forget(id.0);
        Some(sprite)
    }
}
