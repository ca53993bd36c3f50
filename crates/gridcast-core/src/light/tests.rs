//! Equal bytes cannot show what was found anew, so these look inside.

use glam::IVec2;

use super::cache::{Cache, Lit};
use super::patch::{FACING_UP, Key};
use super::per_world::Plans;
use super::staleness::{ALL_PARTS, LAMP_PART, SKY_PART, SUN_PART};
use crate::fixed::ONE;
use crate::{Light, Sprite, Sun, TextureId, Tile, TileId, World, simd};

#[derive(Default)]
struct Kept {
    plans: Plans,
    cache: Cache,
}

impl Kept {
    /// The parts that are found for the floor of cell 30,5.
    fn parts(&mut self, world: &World) -> u32 {
        self.plans.follow(&world.into());
        self.cache.fit(&self.plans);
        let lit =
            Lit { world, plan: self.plans.get(&world.into()).unwrap(), cache: &self.cache, level: Some(simd::level()) };
        lit.gains(Key::new(FACING_UP, IVec2::new(30, 5) * ONE)).1
    }
}

fn field() -> World {
    let mut world = World::new(60, 10).unwrap();
    world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = None).unwrap();
    world.edit_atmosphere(|air| (air.sun, air.sky_light) = (Some(Sun::new(0.0, 4.0)), [99; 3])).unwrap();
    world
}

#[test]
fn only_the_parts_that_an_edit_can_reach_are_found_anew() {
    let mut world = field();
    let wall = world.add_tile(Tile::wall(TextureId::GREY)).unwrap();
    let lamps = [[33.0, 5.0], [50.0, 5.0]].map(|place| world.add_light(Light::new(place, 5.0)).unwrap());
    let mut kept = Kept::default();
    assert_eq!([kept.parts(&world), kept.parts(&world)], [ALL_PARTS, 0]);
    let walls = [
        ([10, 5], 0),
        ([42, 5], SUN_PART),
        ([30, 7], SKY_PART),
        ([32, 5], SKY_PART | SUN_PART | LAMP_PART),
        ([29, 5], ALL_PARTS),
    ];
    for (cell, parts) in walls {
        world.set_cell(cell, wall).unwrap();
        assert_eq!(kept.parts(&world), parts, "a wall at {cell:?}");
    }
    for (lamp, parts) in lamps.into_iter().zip([LAMP_PART, 0]) {
        world.edit_light(lamp, |light| light.position.y += 0.5).unwrap();
        assert_eq!(kept.parts(&world), parts);
    }
    for (shadow, parts) in [(false, 0), (true, SUN_PART)] {
        world.add_sprite(Sprite { shadow, ..Sprite::new(TextureId::GREY, [35.0, 5.0]) }).unwrap();
        assert_eq!(kept.parts(&world), parts);
    }
    world.edit_atmosphere(|air| air.fog = [9; 3]).unwrap();
    world.advance(1.0).unwrap();
    assert_eq!(kept.parts(&world), 0);
    world.edit_atmosphere(|air| air.sun = Some(Sun::new(1.0, 4.0))).unwrap();
    assert_eq!(kept.parts(&world), SUN_PART);
}

#[test]
fn light_is_kept_for_thousands_of_worlds_in_turn() {
    let worlds = vec![field(); 8000];
    let mut kept = Kept::default();
    assert!(worlds.iter().all(|world| kept.parts(world) == ALL_PARTS));
    assert!(worlds.iter().all(|world| kept.parts(world) == 0));
}
