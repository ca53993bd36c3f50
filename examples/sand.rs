//! Falling sand with explosions. The game keeps its own array of cells, and blasts read it in place.

mod window;

use gridcast::glam::{IVec2, UVec2};
use gridcast::{Blast, Falloff, Impact, Material, Terrain, cells_in_disc};
use window::{KeyCode, Result};
use winit::event::MouseButton;

const SIZE: UVec2 = UVec2::new(320, 180);

#[derive(Clone, Copy, PartialEq)]
enum Grain {
    Air,
    Sand,
    Stone,
    Steel,
    /// Glows for this many more ticks.
    Fire(u8),
}

struct Sandbox {
    grains: Vec<Grain>,
    sand: Material,
    stone: Material,
    random: fastrand::Rng,
    impacts: Vec<Impact>,
}

fn index(cell: IVec2) -> usize {
    (cell.y * SIZE.x as i32 + cell.x) as usize
}

impl Terrain for Sandbox {
    fn size(&self) -> UVec2 {
        SIZE
    }

    fn material(&self, cell: IVec2) -> Material {
        match self.grains[index(cell)] {
            Grain::Air | Grain::Fire(_) => Material::OPEN,
            Grain::Sand => self.sand,
            Grain::Stone => self.stone,
            Grain::Steel => Material::WALL,
        }
    }
}

impl Sandbox {
    fn new() -> Result<Self> {
        let grain = |index: u32| match (index % SIZE.x, index / SIZE.x) {
            (150..170, 130..134) => Grain::Steel,
            (40..280, 90..98) | (40..46 | 274..280, 50..90) | (_, 160..) => Grain::Stone,
            (46..274, 58..90) => Grain::Sand,
            _ => Grain::Air,
        };
        Ok(Self {
            grains: (0..SIZE.element_product()).map(grain).collect(),
            sand: Material::WALL.with_resistance(1.5)?,
            stone: Material::WALL.with_resistance(5.0)?,
            random: fastrand::Rng::with_seed(1),
            impacts: Vec::new(),
        })
    }

    fn fall(&mut self) {
        for cell in (0..SIZE.y as i32).rev().flat_map(|y| (0..SIZE.x as i32).map(move |x| IVec2::new(x, y))) {
            match self.grains[index(cell)] {
                Grain::Fire(left) => self.grains[index(cell)] = left.checked_sub(1).map_or(Grain::Air, Grain::Fire),
                Grain::Sand => {
                    let below = [0, if self.random.bool() { 1 } else { -1 }].map(|side| cell + IVec2::new(side, 1));
                    if let Some(free) =
                        below.into_iter().find(|&below| self.contains(below) && !self.material(below).is_solid())
                    {
                        self.grains.swap(index(cell), index(free));
                    }
                }
                _ => {}
            }
        }
    }

    /// Works the blast out first, and changes the cells after.
    fn explode(&mut self, centre: IVec2) -> Result {
        let mut impacts = std::mem::take(&mut self.impacts);
        Blast::new(centre, 40, 90.0)?.with_falloff(Falloff::LINEAR).for_each(self, |impact| impacts.push(impact))?;
        for impact in &impacts {
            if impact.destroyed || !self.material(impact.cell).is_solid() {
                self.grains[index(impact.cell)] = Grain::Fire((impact.force() / 3.0) as u8);
            }
        }
        // Some of the rubble is thrown back across the crater, against the push.
        for impact in impacts.drain(..).filter(|impact| impact.destroyed).step_by(3) {
            let landing = impact.cell - (impact.push() * 0.4).as_ivec2();
            if self.contains(landing) && !self.material(landing).is_solid() {
                self.grains[index(landing)] = Grain::Sand;
            }
        }
        self.impacts = impacts;
        Ok(())
    }
}

fn main() -> Result {
    let (mut sandbox, mut was_blasting) = (Sandbox::new()?, false);
    window::run(SIZE, false, |controls, pixels| {
        let blasting = controls.buttons.contains(&MouseButton::Right) || controls.keys.contains(&KeyCode::Space);
        if !std::mem::replace(&mut was_blasting, blasting) && blasting {
            sandbox.explode(controls.cursor)?;
        }
        if controls.buttons.contains(&MouseButton::Left) {
            let grain = if controls.keys.contains(&KeyCode::ShiftLeft) { Grain::Stone } else { Grain::Sand };
            cells_in_disc(&sandbox, controls.cursor, 4)?.for_each(|cell| sandbox.grains[index(cell)] = grain);
        }
        sandbox.fall();
        for ((pixel, grain), index) in pixels.iter_mut().zip(&sandbox.grains).zip(0u32..) {
            let speck = (index.wrapping_mul(index).wrapping_mul(0x9e37_79b9) >> 28) as u8;
            *pixel = match grain {
                Grain::Air => [18, 18, 30, 255],
                Grain::Sand => [215 + speck, 180 + speck, 100, 255],
                Grain::Stone => [105 + speck, 105 + speck, 115 + speck, 255],
                Grain::Steel => [170, 200, 230, 255],
                Grain::Fire(left) => [
                    left.saturating_mul(20).max(18),
                    left.saturating_mul(8).max(18),
                    left.saturating_mul(2).max(30),
                    255,
                ],
            };
        }
        Ok("Sand: left button pours (with Shift, stone), right button or Space explodes".to_owned())
    })
}

#[test]
fn a_blast_breaks_the_tank_but_not_the_steel() -> Result {
    let mut sandbox = Sandbox::new()?;
    let spilt = |sandbox: &Sandbox| {
        sandbox.grains[index(IVec2::new(0, 100))..].iter().filter(|&&grain| grain == Grain::Sand).count()
    };
    (0..50).for_each(|_| sandbox.fall());
    assert_eq!(spilt(&sandbox), 0);
    sandbox.explode(IVec2::new(160, 100))?;
    (0..300).for_each(|_| sandbox.fall());
    assert!(spilt(&sandbox) > 1000 && sandbox.grains[index(IVec2::new(160, 130))] == Grain::Steel);
    Ok(())
}
