//! The viewer's state: what the keys have chosen, and how it adds up to a picture.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use gridcast::app::draw::canvas::{Canvas, INK};
use gridcast::app::hud::{self, ALARM};
use gridcast::app::lab::Method;
use gridcast::app::play::{Play, Wish};
use gridcast::app::workbench::Workbench;
use gridcast::glam::{DVec2, UVec2};
use gridcast::{Camera, Terrain, World, limits};
use winit::keyboard::KeyCode as Key;

use super::screen::{Overlay, Screen};
use super::source::{Opened, Source};
use super::surfaces::Scene;
use crate::args::ViewArgs;
use crate::output::describe;

const NOTICE_TIME: Duration = Duration::from_secs(4);
const SCALES: [f64; 7] = [0.125, 0.25, 1.0 / 3.0, 0.5, 0.75, 1.0, 2.0];
/// After a pause this long, such as a drag of the window, the world does not leap ahead.
const LONGEST_FRAME: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Minimap {
    Overlay,
    Beside,
    Off,
}

pub struct Session {
    pub source: Source,
    pub play: Play,
    pub workbench: Workbench,
    pub held: HashSet<Key>,
    pub in_lab: bool,
    minimap: Minimap,
    only_seen: bool,
    help: bool,
    differences: bool,
    scale: usize,
    frame_size: UVec2,
    /// Smoothed, in seconds.
    frame_time: f64,
    notice: Option<(String, Instant)>,
    /// What last went wrong in a frame, a click or a key.
    fault: Option<(String, Instant)>,
}

impl Session {
    pub fn new(args: ViewArgs, world: World, camera: Camera, files: Vec<PathBuf>) -> Self {
        Self {
            source: Source::new(args, files),
            play: Play::new(world, camera),
            workbench: Workbench::default(),
            held: HashSet::new(),
            in_lab: false,
            minimap: Minimap::Overlay,
            only_seen: false,
            help: false,
            differences: false,
            scale: 5,
            frame_size: UVec2::ONE,
            frame_time: 0.0,
            notice: None,
            fault: None,
        }
    }

    pub fn title(&self) -> String {
        let name = self
            .source
            .args
            .common
            .map
            .map
            .as_deref()
            .and_then(Path::file_name)
            .map_or("castle".into(), |name| name.to_string_lossy());
        let (pose, broken) = (self.play.camera.pose, if self.problem().is_some() { " (error)" } else { "" });
        format!("gridcast - {name}{broken} - {:.1},{:.1},{:.0}", pose.position.x, pose.position.y, pose.yaw)
    }

    fn notify(&mut self, text: String) {
        self.notice = Some((text, Instant::now()));
    }

    /// Shows an error that the viewer can live with. One that lasts is printed only once.
    pub fn carry_on(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let text = describe(&error);
        if self.fault.is_none() {
            eprintln!("error: {text}");
        }
        self.fault = Some((text, Instant::now()));
        self.workbench.brush = None;
    }

    fn problem(&self) -> Option<&str> {
        self.source.problem().or(self.fault.as_ref().map(|(text, _)| text.as_str()))
    }

    /// Opens a dropped file. The last good level stays up if it is broken.
    pub fn open(&mut self, path: PathBuf) {
        if let Some(opened) = self.source.load(Some(path), self.play.camera) {
            self.enter(opened);
        }
    }

    fn enter(&mut self, Opened { world, camera, mut warnings }: Opened) {
        warnings.insert(0, format!("Opened {}", self.source.args.common.map.name()));
        self.notify(warnings.join("\n"));
        self.play = Play::new(world, camera);
        self.fault = None;
        self.workbench.brush = None;
    }

    pub fn scroll(&mut self, notches: f64) {
        if self.in_lab { self.workbench.scroll(notches) } else { self.widen(-3.0 * notches) }
    }

    fn widen(&mut self, degrees: f64) {
        self.play.camera.fov = (self.play.camera.fov + degrees).clamp(10.0, 170.0);
    }

    pub fn click(&mut self, is_left: bool, screen: &mut Screen) -> Result<()> {
        let bench = &mut self.workbench;
        match (self.in_lab, is_left) {
            (true, true) => bench.start_stroke(&mut self.play.world),
            (true, false) => self.play.explode(bench.cell.as_dvec2() + 0.5, bench.radius(), screen.cpu()),
            (false, true) => self.play.shoot(screen.cpu()),
            (false, false) => self.play.use_ahead(),
        }
    }

    pub fn press(&mut self, key: Key, screen: &mut Screen) -> Result<()> {
        let digits = [Key::Digit1, Key::Digit2, Key::Digit3, Key::Digit4, Key::Digit5, Key::Digit6];
        match key {
            Key::Tab => self.in_lab ^= true,
            Key::KeyH | Key::F1 => self.help ^= true,
            Key::Space if self.in_lab => self.workbench.next_method(),
            Key::KeyE => self.play.use_ahead()?,
            Key::KeyL => self.play.switch_lantern()?,
            Key::KeyM => self.minimap = [Minimap::Beside, Minimap::Off, Minimap::Overlay][self.minimap as usize],
            Key::KeyN => self.only_seen ^= true,
            Key::KeyG => self.play.camera.depth_shading ^= true,
            Key::KeyP => self.play.camera.mipmaps ^= true,
            Key::KeyV => self.differences ^= true,
            Key::KeyB => screen.next_backend(),
            Key::BracketLeft => self.widen(-5.0),
            Key::BracketRight => self.widen(5.0),
            Key::Minus => self.scale = self.scale.saturating_sub(1),
            Key::Equal => self.scale = (self.scale + 1).min(SCALES.len() - 1),
            Key::F12 => {
                let path = (1..)
                    .map(|number| format!("gridcast-{number:03}.png"))
                    .find(|path| Path::new(path).symlink_metadata().is_err())
                    .unwrap_or_default();
                let saved = self.screenshot(screen, Path::new(&path));
                self.notify(saved.map_or_else(|error| describe(&error), |()| format!("Saved {path}")));
            }
            _ => {
                self.workbench.method = digits
                    .iter()
                    .position(|&digit| digit == key)
                    .map_or(self.workbench.method, |index| Method::value_variants()[index])
            }
        }
        Ok(())
    }

    fn screenshot(&mut self, screen: &mut Screen, path: &Path) -> Result<()> {
        if self.in_lab {
            return crate::output::save_canvas(
                &self.workbench.draw(&mut self.play, screen.size(), screen.zoom())?,
                path,
            );
        }
        let mut frame = gridcast::Frame::new(self.frame_size.x, self.frame_size.y)?;
        screen.cpu().render(&self.play.world, &self.play.camera, &mut frame)?;
        crate::output::save_frame(&frame, path)
    }

    pub fn update(&mut self, seconds: f64, screen: &mut Screen) -> Result<()> {
        if let Some(opened) = self.source.poll(Instant::now(), self.play.camera) {
            self.enter(opened);
        }
        self.fault.take_if(|(_, since)| since.elapsed() > NOTICE_TIME);
        self.frame_time += (seconds - self.frame_time) * 0.1;
        let down = |keys: &[Key]| keys.iter().any(|key| self.held.contains(key));
        let axis = |more: &[Key], less: &[Key]| f64::from(i8::from(down(more)) - i8::from(down(less)));
        let mut wish = Wish {
            movement: DVec2::new(
                axis(&[Key::KeyW, Key::ArrowUp], &[Key::KeyS, Key::ArrowDown]),
                axis(&[Key::KeyD], &[Key::KeyA]),
            ),
            turn: DVec2::new(axis(&[Key::ArrowRight], &[Key::ArrowLeft]), axis(&[Key::PageUp], &[Key::PageDown])),
            run: down(&[Key::ShiftLeft, Key::ShiftRight]),
            jump: down(&[Key::Space]),
            crouch: down(&[Key::KeyC]),
        };
        let seconds = seconds.min(LONGEST_FRAME);
        if self.in_lab {
            let way = DVec2::new(wish.movement.y + wish.turn.x, -wish.movement.x);
            self.workbench.pan += way * seconds * f64::from(self.workbench.radius().max(16) * 3);
            wish = Wish::default();
        }
        self.play.update(wish, seconds, screen.cpu())
    }

    /// A frame that cannot be drawn gives way to the reason. It fails only if not even that can be shown.
    pub fn draw(&mut self, screen: &mut Screen) -> Result<()> {
        let Err(error) = self.draw_level(screen) else { return Ok(()) };
        self.carry_on(Err(error));
        let window = screen.size();
        let zoom = screen.zoom();
        let message = hud::message(self.problem().unwrap_or_default(), ALARM, window, zoom)?;
        let corner = window.saturating_sub(message.size()) / 2;
        let blank = Overlay { canvas: Canvas::new(window)?, corner: UVec2::ZERO };
        screen.show(None, &[blank, Overlay { canvas: message, corner }])
    }

    fn draw_level(&mut self, screen: &mut Screen) -> Result<()> {
        let (window, zoom) = (screen.size(), screen.zoom());
        let (gap, mut overlays) = (12 * zoom, Vec::new());
        // `anchor` goes from 0 at the left or top to 2 at the right or bottom.
        let mut place = |canvas: Canvas, anchor: [u32; 2], area: UVec2, gap: u32| {
            let corner = area.saturating_sub(canvas.size() + 2 * gap) * UVec2::from(anchor) / 2 + gap;
            overlays.push(Overlay { canvas, corner });
        };
        let area = if self.minimap == Minimap::Beside { window.with_x((window.x * 3 / 5).max(1)) } else { window };
        let limit = DVec2::new(limits::FRAME_WIDTH.into(), limits::FRAME_HEIGHT.into());
        let scale = SCALES[self.scale].min((limit / area.as_dvec2()).min_element());
        self.frame_size = (area.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE);
        if self.in_lab {
            place(self.workbench.draw(&mut self.play, window, zoom)?, [0, 0], window, 0);
        } else {
            let (across, map) = (self.play.unit() * 56.0, f64::from(self.play.world.size().max_element()));
            let minimap = |size: UVec2, across: f64| {
                hud::minimap(&self.play, size, across, self.frame_size.x, self.only_seen, zoom)
            };
            match self.minimap {
                Minimap::Overlay => {
                    place(minimap(UVec2::splat(window.min_element() / 4), across)?, [2, 0], window, gap)
                }
                Minimap::Beside => {
                    place(minimap(window.with_x(window.x - area.x), (2.0 * across).min(map * 1.2))?, [2, 0], window, 0)
                }
                Minimap::Off => {}
            }
            place(hud::crosshair(zoom)?, [1, 1], area, 0);
            place(hud::message(&self.status(screen), INK, area, zoom)?, [0, 0], window, gap);
        }
        if let Some(text) = screen.notice.take() {
            self.notify(text);
        }
        self.notice.take_if(|(_, since)| since.elapsed() > NOTICE_TIME);
        let hint = self.in_lab.then_some(("H for help", INK));
        let notice = self.notice.as_ref().map(|(text, _)| (text.as_str(), INK));
        if let Some((text, colour)) = self.problem().map(|text| (text, ALARM)).or(notice).or(hint) {
            place(hud::message(text, colour, window, zoom)?, [0, 2], window, gap);
        }
        if self.help {
            place(hud::help(self.in_lab, zoom)?, [1, 1], window, gap);
        }
        let scene = Scene {
            world: &self.play.world,
            camera: &self.play.camera,
            size: self.frame_size,
            area,
            differences: self.differences,
        };
        screen.show(Some(scene).filter(|_| !self.in_lab), &overlays)
    }

    fn status(&self, screen: &Screen) -> String {
        let (UVec2 { x, y }, camera) = (self.frame_size, &self.play.camera);
        let render = screen.render_time.map_or("no readback".to_owned(), |time| format!("{:.1} to render", time * 1e3));
        let frame = format!("{:.1} ms a frame, {render}", self.frame_time * 1e3);
        let mut text = format!("{frame}\n{x}x{y}, FOV {:.0}, H for help\n{}", camera.fov, screen.backend_name());
        if let Some(count) = screen.differing {
            text += &format!("\n{count} pixels differ from the reference");
        }
        if screen.overflowed {
            text += "\nToo much in one column: the farthest is missing";
        }
        text
    }
}

#[test]
fn a_dropped_file_opens_and_a_broken_one_leaves_the_level_up() {
    use clap::Parser;
    let (folder, args) = (tempfile::tempdir().unwrap(), crate::args::Cli::parse_from(["gridcast"]).view);
    let mut session = Session::new(args, World::new(9, 9).unwrap(), Camera::new(Default::default()), Vec::new());
    for (name, text, title) in
        [("good.txt", "###\n#P#\n###", "good.txt - 1.5,1.5"), ("bad.toml", "version =", "good.txt (error)")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
        session.open(folder.path().join(name));
        assert!(session.title().contains(title) && session.play.world.size().x == 3, "{}", session.title());
    }
}
