//! What the window adds to the viewer: its file, messages and screenshots, and how it all adds up to a picture.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use gridcast::app::draw::canvas::{Canvas, INK};
use gridcast::app::hud::{self, ALARM};
use gridcast::app::painting::Painter;
use gridcast::app::present::Scene;
use gridcast::app::viewer::{Minimap, Viewer};
use gridcast::app::workbench::LabPicture;
use gridcast::glam::{DVec2, UVec2};
use gridcast::{Camera, Frame, World};

use super::screen::{Overlay, Screen};
use super::source::{Opened, Source};
use super::spare_time::SpareTime;
use crate::args::ViewArgs;
use crate::output::describe;

const NOTICE_TIME: Duration = Duration::from_secs(4);

pub struct Session {
    pub source: Source,
    pub viewer: Viewer,
    /// In pixels.
    pub cursor: Option<DVec2>,
    help: bool,
    /// Smoothed, in seconds.
    frame_time: f64,
    /// Chooses the samples, until the user does.
    spare_time: Option<SpareTime>,
    notice: Option<(String, Instant)>,
    /// What last went wrong in a frame, a click or a key.
    fault: Option<(String, Instant)>,
}

impl Session {
    pub fn new(args: ViewArgs, world: World, camera: Camera, files: Vec<PathBuf>) -> Self {
        let mut viewer = Viewer::new(world, camera);
        viewer.samples = args.camera.samples.unwrap_or(1);
        let spare_time = args.camera.samples.is_none().then(SpareTime::default);
        Self {
            source: Source::new(args, files),
            viewer,
            cursor: None,
            help: false,
            frame_time: 0.0,
            spare_time,
            notice: None,
            fault: None,
        }
    }

    pub fn title(&self) -> String {
        let path = self.source.args.common.map.map.as_deref();
        let name = path.and_then(Path::file_name).map_or("castle".into(), |name| name.to_string_lossy());
        let (pose, broken) = (self.viewer.play.camera.pose, if self.problem().is_some() { " (error)" } else { "" });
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
            crate::output::report_error(&text);
        }
        self.fault = Some((text, Instant::now()));
        self.viewer.workbench.painter.end();
    }

    fn problem(&self) -> Option<&str> {
        self.source.problem().or(self.fault.as_ref().map(|(text, _)| text.as_str()))
    }

    /// Opens a dropped file. The last good level stays up if it is broken.
    pub fn open(&mut self, path: PathBuf) {
        if let Some(opened) = self.source.load(Some(path), self.viewer.play.camera) {
            self.enter(opened);
        }
    }

    fn enter(&mut self, Opened { world, camera, is_reloaded, mut warnings }: Opened) {
        warnings.insert(0, format!("Opened {}", self.source.args.common.map.name()));
        self.notify(warnings.join("\n"));
        self.fault = None;
        if is_reloaded {
            let entered = self.viewer.reenter(world, camera, Painter::default());
            self.carry_on(entered);
        } else {
            self.viewer.enter(world, camera, Painter::default());
        }
    }

    pub fn press(&mut self, key: &str, screen: &mut Screen) -> Result<()> {
        self.spare_time.take_if(|_| key == "KeyK");
        match key {
            "Tab" => self.viewer.in_lab ^= true,
            "KeyH" | "F1" => self.help ^= true,
            "KeyV" if !self.viewer.in_lab => screen.marks_differences ^= true,
            "KeyB" => screen.next_backend(),
            "F12" => {
                let path = crate::output::free_picture_name();
                let saved = self.screenshot(screen, &path);
                self.notify(saved.map_or_else(|error| describe(&error), |()| format!("Saved {}", path.display())));
            }
            _ => self.viewer.press(key)?,
        }
        Ok(())
    }

    fn lab(&mut self, size: UVec2, zoom: u32) -> Result<Canvas> {
        let LabPicture { mut canvas, legend, .. } = self.viewer.lab(size, zoom)?;
        legend.draw(&mut canvas, zoom);
        Ok(canvas)
    }

    fn screenshot(&mut self, screen: &mut Screen, path: &Path) -> Result<()> {
        if self.viewer.in_lab {
            return crate::output::save_canvas(&self.lab(screen.size(), screen.zoom())?, path);
        }
        let scene = self.viewer.scene(screen.size());
        let mut frame = Frame::new(scene.size.x, scene.size.y)?;
        scene.render(screen.cpu(), &mut frame)?;
        crate::output::save_frame(&frame, path)
    }

    pub fn update(&mut self, seconds: f64, screen: &mut Screen) -> Result<()> {
        if let Some(opened) = self.source.poll(Instant::now(), self.viewer.play.camera) {
            self.enter(opened);
        }
        self.fault.take_if(|(_, since)| since.elapsed() > NOTICE_TIME);
        self.frame_time += (seconds - self.frame_time) * 0.1;
        if let Some(spare_time) = self.spare_time.as_mut().filter(|_| !self.viewer.in_lab) {
            self.viewer.samples =
                if screen.is_on_hardware() { spare_time.count(seconds, self.viewer.samples) } else { 1 };
        }
        self.viewer.workbench.pixels = screen.size().max(UVec2::ONE);
        self.viewer.update(seconds, screen.cpu())?;
        self.point()
    }

    /// Finds the lab's cell under the cursor, which also changes as the map pans.
    pub fn point(&mut self) -> Result<()> {
        let Viewer { workbench, play, in_lab, .. } = &mut self.viewer;
        workbench.point(play, self.cursor.filter(|_| *in_lab))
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
        let Scene { size, area, samples, .. } = self.viewer.scene(window);
        if self.viewer.in_lab {
            place(self.lab(window, zoom)?, [0, 0], window, 0);
        } else {
            if let Some(minimap) = self.viewer.minimap(window, zoom)? {
                place(minimap, [2, 0], window, if self.viewer.minimap == Minimap::Beside { 0 } else { gap });
            }
            place(hud::crosshair(zoom)?, [1, 1], area, 0);
            place(hud::message(&self.status(screen, size, samples), INK, area, zoom)?, [0, 0], window, gap);
        }
        if let Some(text) = screen.notice.take() {
            self.notify(text);
        }
        self.notice.take_if(|(_, since)| since.elapsed() > NOTICE_TIME);
        let hint = self.viewer.in_lab.then_some(("H for help", INK));
        let notice = self.notice.as_ref().map(|(text, _)| (text.as_str(), INK));
        if let Some((text, colour)) = self.problem().map(|text| (text, ALARM)).or(notice).or(hint) {
            place(hud::message(text, colour, window, zoom)?, [0, 2], window, gap);
        }
        if self.help {
            place(hud::help(self.viewer.in_lab, zoom)?, [1, 1], window, gap);
        }
        screen.show((!self.viewer.in_lab).then(|| self.viewer.scene(window)), &overlays)
    }

    fn status(&self, screen: &Screen, UVec2 { x, y }: UVec2, samples: u32) -> String {
        let camera = &self.viewer.play.camera;
        let render = screen.render_time.map_or("no readback".to_owned(), |time| format!("{:.1} to render", time * 1e3));
        let frame = format!("{:.1} ms a frame, {render}", self.frame_time * 1e3);
        let samples = if samples > 1 { format!(", {samples}x{samples} samples") } else { String::new() };
        let mut text =
            format!("{frame}\n{x}x{y}{samples}, FOV {:.0}, H for help\n{}", camera.fov, screen.backend_name());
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
    use gridcast::Terrain;
    let (folder, args) = (tempfile::tempdir().unwrap(), crate::args::Cli::parse_from(["gridcast"]).view);
    let mut session = Session::new(args, World::new(9, 9).unwrap(), Camera::new(Default::default()), Vec::new());
    for (name, text, title) in
        [("good.txt", "###\n#P#\n###", "good.txt - 1.5,1.5"), ("bad.toml", "version =", "good.txt (error)")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
        session.open(folder.path().join(name));
        assert!(session.title().contains(title) && session.viewer.play.world.size().x == 3, "{}", session.title());
    }
}
