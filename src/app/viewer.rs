//! The viewer that the window and the page share: what the keys have chosen, and what they do.
//!
//! Keys go by their place on the keyboard, with the names of a browser's `KeyboardEvent.code`.

use std::collections::HashSet;

use anyhow::Result;
use glam::{DVec2, IVec2, UVec2};

use super::draw::canvas::Canvas;
use super::draw::floor::FloorView;
use super::draw::plan::Plan;
use super::hud;
use super::lab::Method;
use super::painting::Painter;
use super::play::{Play, Wish};
use super::present::Scene;
use super::workbench::{LabPicture, Showing, Workbench};
use crate::{Camera, Engine, FloorCell, Terrain, World, limits};

pub const SCALES: [f64; 7] = [0.125, 0.25, 1.0 / 3.0, 0.5, 0.75, 1.0, 2.0];
const FULL_SCALE: usize = 5;
/// What a key zooms the lab by.
const ZOOM_STEP: f64 = 1.5;
/// How fast the keys pan the lab, in its picture's shorter sides a second.
const PAN_SPEED: f64 = 0.75;
/// After a pause this long, such as a drag of the window, the world does not leap ahead.
const LONGEST_FRAME: f64 = 0.5;
/// Degrees a second, round and up.
const SUN_SPEED: DVec2 = DVec2::new(45.0, 20.0);
/// The minimap's width, in eye heights.
const MINIMAP_SPAN: f64 = 56.0;
/// Beside the view, the map is this much larger than the level.
const LEVEL_MARGIN: f64 = 1.04;

#[derive(Clone, Copy, PartialEq)]
pub enum Minimap {
    Overlay,
    Beside,
    Off,
}

impl Minimap {
    pub const ALL: [Self; 3] = [Self::Overlay, Self::Beside, Self::Off];
}

pub struct Viewer {
    pub play: Play,
    pub workbench: Workbench,
    held: HashSet<String>,
    /// A thumb's push: forward, and to the right.
    pub stick: DVec2,
    pub in_lab: bool,
    pub minimap: Minimap,
    pub only_seen: bool,
    /// The floors that these show, if not the player's.
    pub minimap_floor: Option<usize>,
    pub lab_floor: Option<usize>,
    /// One of the [`SCALES`].
    pub scale: usize,
    /// Each way for each pixel, as far as the largest frame allows.
    pub samples: u32,
}

impl Viewer {
    pub fn new(world: World, camera: Camera) -> Self {
        Self {
            play: Play::new(world, camera),
            workbench: Workbench::default(),
            held: HashSet::new(),
            stick: DVec2::ZERO,
            in_lab: false,
            minimap: Minimap::Overlay,
            only_seen: false,
            minimap_floor: None,
            lab_floor: None,
            scale: FULL_SCALE,
            samples: 1,
        }
    }

    /// Goes to another level, with the same settings.
    pub fn enter(&mut self, world: World, camera: Camera, painter: Painter) {
        self.play = Play::new(world, camera);
        self.minimap_floor = None;
        self.lab_floor = None;
        self.workbench.forget_places();
        self.workbench.take_up(painter);
    }

    /// Goes to a new version of the level. The player stays put unless it walls them in, and the time of day stays
    /// unless its atmosphere has changed.
    pub fn reenter(&mut self, world: World, camera: Camera, painter: Painter) -> Result<()> {
        let old = std::mem::replace(&mut self.play, Play::new(world, camera));
        let play = &mut self.play;
        self.workbench.take_up(painter);
        if old.daylight.own == play.daylight.own {
            play.daylight.set_hour(&mut play.world, old.daylight.hour())?;
        }
        if old.has_lantern() {
            play.switch_lantern()?;
        }
        // A lift that has carried the player stays under them.
        if old.world.moved_lifts().any(|(lift, _)| lift.cell == old.camera.pose.cell()) {
            for (cell, travel) in old.world.moved_lifts() {
                play.world.restore_lift(cell, travel).ok();
            }
        }
        play.stand(old.stance())?;
        play.step_aside(old.is_on_the_map())
    }

    /// A chosen floor if the level has it, or else the player's.
    pub fn floor(&self, chosen: Option<usize>) -> usize {
        chosen.filter(|&floor| floor < self.play.world.floors().len()).unwrap_or_else(|| self.play.floor())
    }

    pub fn hold(&mut self, key: &str, is_down: bool) {
        if is_down {
            self.held.insert(key.to_owned());
        } else {
            self.held.remove(key);
        }
    }

    /// Forgets the keys and buttons whose release will not be heard of.
    pub fn let_go(&mut self) {
        self.held.clear();
        self.stick = DVec2::ZERO;
        self.workbench.painter.end();
    }

    /// Whether the player, or something that they set off, is changing the picture.
    pub fn is_busy(&self) -> bool {
        let wish = self.wish();
        wish.movement != DVec2::ZERO
            || wish.turn != DVec2::ZERO
            || wish.jump
            || self.sun_way() != DVec2::ZERO
            || self.play.is_busy()
    }

    pub fn scroll(&mut self, notches: f64) {
        if self.in_lab { self.workbench.scroll(notches) } else { self.set_fov(self.play.camera.fov - 3.0 * notches) }
    }

    pub fn set_fov(&mut self, degrees: f64) {
        self.play.camera.fov = degrees.clamp(10.0, 170.0);
    }

    /// In the lab, a click beside the map does nothing.
    pub fn click(&mut self, is_left: bool, engine: &mut Engine) -> Result<()> {
        match (self.in_lab, is_left) {
            (true, _) => self.workbench.pointed().map_or(Ok(()), |cell| self.act_on(cell, is_left, engine)),
            (false, true) => self.play.shoot(engine),
            (false, false) => self.play.use_ahead(),
        }
    }

    /// Starts a stroke in a cell of the lab, or else sets off a blast there.
    pub fn act_on(&mut self, cell: IVec2, paints: bool, engine: &mut Engine) -> Result<()> {
        // A stroke may move the player to another floor, and the picture must not follow.
        let floor = self.floor(self.lab_floor);
        let cell = FloorCell { cell, floor };
        if paints {
            self.workbench.start_stroke(&mut self.play, cell)?;
        } else {
            self.workbench.explode(&mut self.play, cell, engine)?;
        }
        self.lab_floor = self.lab_floor.or((self.floor(self.lab_floor) != floor).then_some(floor));
        Ok(())
    }

    /// About a pixel of the lab's picture, or else its middle.
    pub fn zoom(&mut self, factor: f64, pixel: Option<DVec2>) {
        let sheet = self.workbench.sheet(&self.play);
        self.workbench.chart.zoom(sheet, factor, pixel.unwrap_or(sheet.pixels.as_dvec2() / 2.0));
    }

    /// Moves the map under the lab's picture.
    pub fn drag(&mut self, pixels: DVec2) {
        self.workbench.chart.drag(self.workbench.sheet(&self.play), pixels);
    }

    fn press_in_lab(&mut self, key: &str) -> Result<()> {
        let bench = &mut self.workbench;
        match key {
            "Space" => bench.next_method(),
            "KeyP" => bench.is_pinned ^= true,
            "KeyZ" => bench.undo(&mut self.play)?,
            "KeyY" => bench.redo(&mut self.play)?,
            "KeyV" => bench.showing = Showing::ALL[(bench.showing as usize + 1) % Showing::ALL.len()],
            "PageUp" => self.lab_floor = Some((self.floor(self.lab_floor) + 1).min(self.play.world.floors().len() - 1)),
            "PageDown" => self.lab_floor = Some(self.floor(self.lab_floor).saturating_sub(1)),
            "Minus" => self.zoom(ZOOM_STEP.recip(), None),
            "Equal" => self.zoom(ZOOM_STEP, None),
            _ => {
                let chosen = Method::ALL.into_iter().zip(1..).find(|(_, digit)| key == format!("Digit{digit}"));
                bench.method = chosen.map_or(bench.method, |(method, _)| method);
            }
        }
        Ok(())
    }

    pub fn press(&mut self, key: &str) -> Result<()> {
        match key {
            _ if self.in_lab => self.press_in_lab(key)?,
            "KeyE" => self.play.use_ahead()?,
            "KeyL" => self.play.switch_lantern()?,
            "KeyM" => self.minimap = Minimap::ALL[(self.minimap as usize + 1) % Minimap::ALL.len()],
            "KeyN" => self.only_seen ^= true,
            "KeyG" => self.play.camera.depth_shading ^= true,
            "KeyP" => self.play.camera.mipmaps ^= true,
            "KeyT" => self.play.world.edit_atmosphere(|air| air.smooth ^= true)?,
            "KeyK" => self.samples = self.samples % limits::SAMPLES + 1,
            "BracketLeft" => self.set_fov(self.play.camera.fov - 5.0),
            "BracketRight" => self.set_fov(self.play.camera.fov + 5.0),
            "Minus" => self.scale = self.scale.saturating_sub(1),
            "Equal" => self.scale = (self.scale + 1).min(SCALES.len() - 1),
            _ => {}
        }
        Ok(())
    }

    fn is_down(&self, keys: &[&str]) -> bool {
        keys.iter().any(|&key| self.held.contains(key))
    }

    fn axis(&self, more: &[&str], less: &[&str]) -> f64 {
        f64::from(i8::from(self.is_down(more)) - i8::from(self.is_down(less)))
    }

    /// Round and up.
    fn sun_way(&self) -> DVec2 {
        DVec2::new(self.axis(&["Period"], &["Comma"]), self.axis(&["Quote"], &["Semicolon"]))
    }

    pub fn wish(&self) -> Wish {
        let down = |keys: &[&str]| self.is_down(keys);
        let axis = |more: &[&str], less: &[&str]| self.axis(more, less);
        let forward = axis(&["KeyW", "ArrowUp"], &["KeyS", "ArrowDown"]);
        Wish {
            movement: DVec2::new(forward, axis(&["KeyD"], &["KeyA"])) + self.stick,
            turn: DVec2::new(axis(&["ArrowRight"], &["ArrowLeft"]), axis(&["PageUp"], &["PageDown"])),
            run: down(&["ShiftLeft", "ShiftRight"]),
            jump: down(&["Space"]),
            crouch: down(&["KeyC"]),
        }
    }

    pub fn update(&mut self, seconds: f64, engine: &mut Engine) -> Result<()> {
        let mut wish = self.wish();
        let seconds = seconds.min(LONGEST_FRAME);
        if self.sun_way() != DVec2::ZERO {
            let degrees = self.sun_way() * SUN_SPEED * seconds;
            self.play.edit_sun(|sun| {
                sun.yaw = (sun.yaw + degrees.x).rem_euclid(360.0);
                sun.pitch = (sun.pitch + degrees.y).clamp(0.0, 90.0);
            })?;
        }
        self.workbench.advance(seconds);
        if self.in_lab {
            let way = DVec2::new(wish.movement.y + wish.turn.x, -wish.movement.x);
            if way != DVec2::ZERO {
                self.drag(-way * seconds * PAN_SPEED * f64::from(self.workbench.pixels.min_element()));
            }
            wish = Wish::default();
        } else if wish.movement != DVec2::ZERO {
            self.workbench.follow_player();
        }
        self.play.update(wish, seconds, engine)
    }

    /// What to render for a window.
    pub fn scene(&self, window: UVec2) -> Scene<'_> {
        let area = if self.minimap == Minimap::Beside { window.with_x((window.x * 3 / 5).max(1)) } else { window };
        let limit = DVec2::new(limits::FRAME_WIDTH.into(), limits::FRAME_HEIGHT.into());
        let scale = SCALES[self.scale].min((limit / area.as_dvec2()).min_element());
        let size = (area.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE);
        let samples = self.samples.min((limit.as_uvec2() / size).min_element());
        Scene { world: &self.play.world, camera: &self.play.camera, size, area, samples }
    }

    pub fn minimap(&self, window: UVec2, zoom: u32) -> Result<Option<Canvas>> {
        let scene = self.scene(window);
        let span = self.play.unit() * MINIMAP_SPAN;
        let eye = self.play.camera.pose.position;
        let map = self.play.world.size().as_dvec2();
        let plan = match self.minimap {
            Minimap::Overlay => {
                let side = window.min_element() / 4;
                Plan::new(UVec2::splat(side), eye, f64::from(side) / span)?
            }
            Minimap::Beside => {
                let size = window.with_x(window.x - scene.area.x);
                Plan::new(size, map / 2.0, (size.as_dvec2() / (map * LEVEL_MARGIN)).min_element())?
            }
            Minimap::Off => return Ok(None),
        };
        let floor = FloorView::new(&self.play.world, self.floor(self.minimap_floor))?;
        hud::minimap(&self.play, floor, plan, scene.size.x, self.only_seen, zoom).map(Some)
    }

    pub fn lab(&mut self, size: UVec2, zoom: u32) -> Result<LabPicture> {
        self.workbench.pixels = size;
        self.workbench.picture(&self.play, self.floor(self.lab_floor), zoom)
    }
}
