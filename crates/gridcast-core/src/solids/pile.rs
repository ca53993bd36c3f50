//! Joins the solids of a cell's floors into one stack, and gives each floor its material.

use super::compile::{Cell, Shapes};
use super::content::{Content, Rules};
use super::fitting::Rise;
use super::records::*;
use crate::fixed;
use crate::grid::Material;

/// All that follows from what a cell holds.
pub struct Pile {
    /// It has no place in a table yet.
    pub stack: Stack,
    pub solids: Vec<Solid>,
    /// For each floor that has a tile here, its material with no regard to boxes.
    materials: Vec<(usize, Material)>,
    boxes: Vec<Solid>,
}

impl Pile {
    pub fn new(content: &Content, rules: &Rules) -> Self {
        let mut holdings = Vec::from_iter(content.holdings());
        holdings[1..].sort_by(|a, b| rules.floors[a.0].total_cmp(&rules.floors[b.0]));
        let uppers = || holdings[1..].iter().copied();
        let overhead = uppers().map(|(floor, holding)| Cell::new(rules, floor, holding).lowest()).min();
        let rises =
            content.rises.map(|rise| rise.map(|rise| Rise { top: rise.top.min(overhead.unwrap_or(TOPLESS)), ..rise }));
        let mut slabs = Vec::new();
        let mut standing = Vec::new();
        let mut materials = Vec::new();
        for &(floor, holding) in &holdings {
            let mut shapes = Shapes::default();
            let material =
                Cell::new(rules, floor, holding).compile(if floor == 0 { rises } else { [None; 4] }, &mut shapes);
            materials.push((floor, material));
            shapes.slabs.into_iter().for_each(|slab| lay(&mut slabs, slab));
            // Of two parts whose faces coincide, the first shows.
            standing.splice(..0, shapes.standing);
        }
        // What a further floor lies over must not bar that floor's bodies.
        let highest_floor = uppers().map(|(floor, holding)| rules.level(floor, holding)).max().unwrap_or(BOTTOMLESS);
        for solid in slabs.iter_mut().chain(&mut standing) {
            if solid.has(UNCLIMBABLE) && solid.top <= highest_floor {
                solid.traits ^= UNCLIMBABLE | WALKABLE;
            }
        }
        if rules.is_outdoors {
            slabs.push(Solid::SKY);
        }
        standing.sort_by_key(|solid| solid.has(PANE));
        let ground = rules.level(0, content.ground);
        let stack =
            Stack { slabs: slabs.len() as u32, upper_floors: content.upper.len() as u32, ground, ..Stack::default() };
        let boxes = standing.iter().copied().filter(|solid| solid.has(BOX)).collect();
        Self { stack, solids: furnish(slabs, &standing), materials, boxes }
    }

    /// What flat queries meet on a floor, and the pieces of that if it has several.
    pub fn material(&self, content: &Content, rules: &Rules, floor: usize) -> (Material, Vec<Material>) {
        let own =
            self.materials.iter().find(|(own, _)| *own == floor).map_or(Material::OPEN, |&(_, material)| material);
        let tile = content.on(floor).map(|holding| rules.tile(holding.tile));
        let eye = fixed::length(rules.floors[floor]) + fixed::length(rules.eye_height);
        let boxes = self.boxes.iter().filter(|solid| (solid.bottom..solid.top).contains(&eye)).map(|solid| {
            // Destroying a cell leaves the boxes of its other floors.
            let whole =
                tile.filter(|_| solid.floor() == floor).map_or(Material::WALL, |tile| tile.resisting(Material::WALL));
            whole.boxed(solid.low, solid.high, true)
        });
        let (material, pieces) = own.with_boxes(boxes.collect());
        let slab = tile.filter(|tile| floor > 0 && tile.slab).and_then(|tile| tile.slab_resistance);
        let furniture = tile.filter(|tile| !tile.boxes.is_empty()).and_then(|tile| tile.resistance);
        (slab.into_iter().chain(furniture).fold(material, Material::breaking_at), pieces)
    }
}

/// Adds a slab, and cuts what it overlaps out of the others.
fn lay(slabs: &mut Vec<Solid>, slab: Solid) {
    let under = slabs.iter().filter(|old| old.bottom < slab.bottom);
    let under = under.map(|&old| if old.top > slab.bottom { old.up_to(slab.bottom) } else { old });
    let over = slabs.iter().filter(|old| old.top > slab.top);
    let over = over.map(|&old| Solid { bottom: old.bottom.max(slab.top), ..old });
    *slabs = under.chain([slab]).chain(over).collect();
}

/// The slabs, followed by what stands in each room between them.
fn furnish(mut solids: Vec<Solid>, standing: &[Solid]) -> Vec<Solid> {
    for over in 1..solids.len() {
        let room = solids[over - 1].top..solids[over].bottom;
        let first = solids.len();
        solids.extend(
            standing.iter().filter(|solid| !room.is_empty() && solid.top > room.start && solid.bottom < room.end),
        );
        solids[over].room = (first | solids.len() << 16) as u32;
        if solids[first..].iter().any(|solid| solid.has(SLOPED)) {
            solids[over].traits |= OVER_SLOPES;
        }
    }
    solids
}
