//! What play has changed in a level, so that a reload or a link shows the same. It names cells and not tiles, and so still
//! makes sense after a small change to the level; whatever no longer fits is passed over.

use anyhow::Result;
use gridcast_core::support::{Door, Travel};
use serde::{Deserialize, Serialize};

use super::blasts::Damage;
use super::patrols::Progress;
use super::play::Play;
use crate::{Face, FloorCell, Terrain, World};

/// Seconds enough for any wall or lift to come to rest.
const LONG_WHILE: f64 = 1e7;

/// x, y and floor.
type Cell = (i32, i32, usize);

fn packed(FloorCell { cell, floor }: FloorCell) -> Cell {
    (cell.x, cell.y, floor)
}

fn unpacked((x, y, floor): Cell) -> FloorCell {
    FloorCell::new([x, y], floor)
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    time: f64,
    has_lantern: bool,
    /// Whether textures are smooth where the level's are not, or the reverse.
    flips_smooth: bool,
    has_mipmaps: bool,
    /// Its yaw and pitch, if keys have moved it.
    sun: Option<[f64; 2]>,
    /// In order: each cell that was destroyed, or with a face pushed.
    deeds: Vec<(Cell, Option<Face>)>,
    /// Openness, target and seconds open.
    doors: Vec<(Cell, [f64; 3])>,
    /// Height and target.
    lifts: Vec<(Cell, [f64; 2])>,
    damage: Damage,
    patrols: Vec<Progress>,
}

impl Snapshot {
    pub fn of(play: &Play) -> Self {
        let world = &play.world;
        let door = |(cell, door): (FloorCell, Door)| (packed(cell), [door.openness, door.target, door.open_for]);
        Self {
            time: world.time(),
            has_lantern: play.has_lantern(),
            flips_smooth: world.atmosphere().smooth != play.daylight.own.smooth,
            has_mipmaps: play.camera.mipmaps,
            sun: world.atmosphere().sun.filter(|&sun| Some(sun) != play.daylight.sun).map(|sun| [sun.yaw, sun.pitch]),
            deeds: play.deeds.iter().map(|deed| (packed(deed.cell), deed.pushed)).collect(),
            doors: world.moved_doors().map(door).collect(),
            lifts: world.moved_lifts().map(|(cell, lift)| (packed(cell), [lift.height, lift.target])).collect(),
            damage: play.blasts.damage(),
            patrols: play.patrols.iter().map(|patrol| patrol.progress(world)).collect(),
        }
    }

    /// `play` must have just begun.
    pub fn restore(&self, play: &mut Play) -> Result<()> {
        for &(cell, pushed) in &self.deeds {
            repeat(play, unpacked(cell), pushed).ok();
        }
        self.restore_movers(&mut play.world)?;
        play.blasts.restore(&mut play.world, &self.damage);
        for (patrol, progress) in play.patrols.iter_mut().zip(&self.patrols) {
            patrol.restore(&mut play.world, progress).ok();
        }
        if let Some([yaw, pitch]) = self.sun {
            play.edit_sun(|sun| (sun.yaw, sun.pitch) = (yaw, pitch))?;
        }
        if self.has_lantern {
            play.switch_lantern()?;
        }
        play.camera.mipmaps = self.has_mipmaps;
        play.world.edit_atmosphere(|air| air.smooth ^= self.flips_smooth)?;
        Ok(play.world.set_time(self.time)?)
    }

    fn restore_movers(&self, world: &mut World) -> Result<()> {
        // Lifts travel to their heights, and so take along what stands on them.
        let at_rest = world.moved_lifts().map(|(cell, _)| (cell, world.tile_at(cell).floor_height));
        let moved = self.lifts.iter().map(|&(cell, [height, _])| (unpacked(cell), height));
        for (cell, target) in Vec::from_iter(at_rest.chain(moved)) {
            world.lift(cell).map(|height| world.restore_lift(cell, Travel::new(height, target)));
        }
        world.advance(LONG_WHILE)?;
        for &(cell, [height, target]) in &self.lifts {
            world.restore_lift(unpacked(cell), Travel::new(height, target)).ok();
        }
        for (cell, _) in Vec::from_iter(world.moved_doors()) {
            world.set_door(cell, 0.0)?;
        }
        for &(cell, [openness, target, open_for]) in &self.doors {
            world.restore_door(unpacked(cell), Door { openness, target, open_for }).ok();
        }
        Ok(())
    }
}

fn repeat(play: &mut Play, cell: FloorCell, pushed: Option<Face>) -> Result<()> {
    let material = play.world.floor_grid(cell.floor)?.material(cell.cell);
    let can_break =
        material.is_solid() && material.resistance().is_finite() || play.world.tile_at(cell).slab_resistance.is_some();
    match pushed {
        Some(face) => play.activate(cell, face).and_then(|()| Ok(play.world.advance(LONG_WHILE)?)),
        None if can_break => play.deeds.destroy(&mut play.world, cell.floor, &[cell.cell]),
        None => Ok(()),
    }
}

#[test]
fn a_level_that_was_played_looks_the_same_when_restored() {
    use super::places::Stance;
    use super::play::Wish;
    use crate::{Backend, Camera, Engine, Frame, Pose};

    let mut engine = Engine::new(Backend::Cpu).unwrap();
    let begin = || Play::new(crate::builtin_level().unwrap(), Camera::new(Pose::default()));
    // Barrels, a door, a secret wall, the portcullis and the lift.
    let acts = [(2.5, 2.9, 0.0), (4.5, 7.5, 270.0), (5.5, 14.5, 90.0), (31.5, 11.5, 0.0), (60.5, 12.5, 180.0)];
    let stance = |(x, y, yaw)| Stance { pose: Pose::new(x, y, yaw), pitch: -3.0, feet: None };
    let mut play = begin();
    play.switch_lantern().unwrap();
    for (number, act) in acts.into_iter().enumerate() {
        play.stand(stance(act)).unwrap();
        if number == 0 { play.shoot(&mut engine) } else { play.use_ahead() }.unwrap();
        (0..10).for_each(|_| play.update(Wish::default(), 0.4, &mut engine).unwrap());
    }
    let mut restored = begin();
    Snapshot::of(&play).restore(&mut restored).unwrap();
    let mut untouched = begin();
    for stance in [play.stance()].into_iter().chain(acts[..4].iter().copied().chain([(44.0, 11.5, 0.0)]).map(stance)) {
        let [played, restored, untouched] = [&mut play, &mut restored, &mut untouched].map(|play| {
            let mut frame = Frame::new(96, 64).unwrap();
            play.stand(stance).unwrap();
            engine.render(&play.world, &play.camera, &mut frame).unwrap();
            frame.colour().to_vec()
        });
        assert!(played == restored && played != untouched, "{stance:?}");
    }
}
