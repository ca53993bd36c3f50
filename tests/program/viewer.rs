//! The real viewer on a private X server, driven by real key presses.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

struct Viewer {
    program: Running,
    _server: Running,
    display: String,
    window: String,
}

impl Viewer {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "800x600x24", "-fbdir"])
            .arg(folder.path(""));
        let (mut server, mut number) =
            (Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb; scripts/test installs it")), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let program = Running(folder.command(&format!("{line} --size 320x240 DISPLAY={display}")).spawn().unwrap());
        let mut viewer = Self { program, _server: server, display, window: String::new() };
        viewer.window = eventually("the window", || viewer.find_window());
        viewer.xdotool(&format!("windowfocus --sync {}", viewer.window));
        viewer
    }

    fn find_window(&self) -> Option<String> {
        Some(self.xdotool("search --onlyvisible --name ^gridcast.-").lines().next()?.to_owned())
    }

    fn xdotool(&self, line: &str) -> String {
        let output = Command::new("xdotool")
            .args(line.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool; scripts/test installs it");
        String::from_utf8(output.stdout).unwrap()
    }

    fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    fn pose(&self) -> Vec<f64> {
        self.title().trim().rsplit(' ').next().unwrap().split(',').map(|part| part.parse().unwrap()).collect()
    }

    fn hold_until(&self, key: &str, done: impl Fn(&[f64]) -> bool) {
        self.xdotool(&format!("keydown {key}"));
        eventually(key, || done(&self.pose()).then_some(()));
        self.xdotool(&format!("keyup {key}"));
    }
}

/// A row of the server's screen, from its dump file.
fn screen_row(folder: &Folder, y: usize) -> Vec<[u8; 3]> {
    let dump = folder.read("Xvfb_screen0");
    dump[dump.len() - (600 - y) * 800 * 4..].as_chunks().0[..320]
        .iter()
        .map(|&[blue, green, red, _]| [red, green, blue])
        .collect()
}

fn walk_about(options: &str) {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let mut viewer = Viewer::start(&folder, &format!("view room.txt --pose 1.5,2.5,0 {options}"));
    folder.ok("render room.txt --pose 1.5,2.5,0 --size 320x240 -o expected.png");
    let expected = Vec::from_iter((0..320).map(|x| folder.png("expected.png")[(x, 200)].0));
    eventually("the rendered pixels on the screen", || (screen_row(&folder, 200) == expected).then_some(()));

    viewer.hold_until("w", |pose| pose[0] == 3.8);
    viewer.hold_until("d", |pose| pose[1] == 3.8);
    assert_eq!(viewer.pose(), [3.8, 3.8, 0.0]);
    viewer.hold_until("Right", |pose| pose[2] > 0.0);
    viewer.xdotool("key m key h key minus key g key p key v key b key b key b key v key l key e key n key Tab key space key 3 key Tab key m key equal");
    viewer.xdotool(&format!("windowsize --sync {} 400 300", viewer.window));
    eventually("a screenshot at the new size", || {
        let _ = std::fs::remove_file(folder.path("gridcast-001.png"));
        viewer.xdotool("key F12 sleep 0.5");
        image::image_dimensions(folder.path("gridcast-001.png")).ok().filter(|&size| size == (400, 300))
    });
    viewer.xdotool("key Escape");
    assert!(eventually("the exit", || viewer.program.0.try_wait().unwrap()).success());
}

#[test]
fn the_viewer_walks_with_no_adapter() {
    walk_about("WGPU_ADAPTER_NAME=none-such");
}

#[test]
fn the_viewer_walks_with_frames_straight_from_the_gpu() {
    walk_about("--backend gpu");
}

#[test]
fn the_viewer_reloads_on_save_and_survives_a_broken_one() {
    let level =
        |colour: &str| format!("version = 1\ngrid = '''\n...\n'''\n[legend]\n\".\" = {{ floor = \"{colour}\" }}\n");
    let folder = Folder::with(&[("level.toml", &level("#ff0000"))]);
    let viewer = Viewer::start(&folder, "level.toml --pose 0.5,0.5,0 --no-depth-shading --backend cpu");
    let floor_is =
        |colour: [u8; 3]| eventually("the floor's colour", || (screen_row(&folder, 238)[300] == colour).then_some(()));
    floor_is([255, 0, 0]);
    viewer.hold_until("w", |pose| pose[0] > 1.0);
    folder.write("level.toml", &level("#00ff00")[..26]);
    eventually("the error", || viewer.title().contains("(error)").then_some(()));
    floor_is([255, 0, 0]);
    let pose = viewer.pose();
    folder.write("next.toml", level("#00ff00"));
    std::fs::rename(folder.path("next.toml"), folder.path("level.toml")).unwrap();
    floor_is([0, 255, 0]);
    eventually("the error to go", || (!viewer.title().contains("(error)")).then_some(()));
    assert_eq!(viewer.pose(), pose);
}

#[test]
fn the_lab_shows_in_a_window_larger_than_any_frame() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let viewer = Viewer::start(&folder, "room.txt --backend gpu");
    viewer.xdotool("key minus key minus key minus key minus key minus key m key Tab");
    // The window is moved so that the screen shows the seam between two pieces of the picture.
    for (size, corner) in [("320 4500", "0 -4100"), ("8000 240", "-7500 0")] {
        viewer.xdotool(&format!("windowsize --sync {0} {size} windowmove -- {0} {corner}", viewer.window));
        let [left, top] =
            [0, 1].map(|axis| corner.split(' ').nth(axis).unwrap().parse::<i32>().unwrap().unsigned_abs());
        eventually("the lab's picture on the screen", || {
            let _ = std::fs::remove_file(folder.path("gridcast-001.png"));
            viewer.xdotool("key F12 sleep 0.5");
            let lab = image::open(folder.path("gridcast-001.png")).ok()?.into_rgb8();
            let expected: Option<Vec<_>> =
                (0..320).map(|x| Some(lab.get_pixel_checked(left + x, top + 235)?.0)).collect();
            (Some(screen_row(&folder, 235)) == expected).then_some(())
        });
    }
    viewer.xdotool("key Tab");
    viewer.hold_until("Right", |pose| pose[2] > 0.0);
    assert!(!viewer.title().contains("(error)"));
}

#[test]
fn when_the_gpu_fails_the_cpu_carries_on_in_a_new_window() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let mut viewer = Viewer::start(&folder, "room.txt --pose 1.5,2.5,0 --backend gpu");
    // This is wider than the adapter's largest surface.
    viewer.xdotool(&format!("windowsize {} 32767 20", viewer.window));
    viewer.window = eventually("a new window", || viewer.find_window().filter(|window| *window != viewer.window));
    viewer.xdotool(&format!("windowsize --sync {0} 320 240 windowfocus --sync {0}", viewer.window));
    viewer.hold_until("w", |pose| pose[0] == 3.8);
}

#[test]
fn when_the_driver_loses_the_device_the_cpu_carries_on() {
    for fault in ["wait", "submit"] {
        let folder = Folder::with(&[("room.txt", ROOM)]);
        let driver = format!("{} FAULT={fault} FAULT_WHEN=now", faults::faulty_driver(&folder));
        let mut viewer = Viewer::start(&folder, &format!("room.txt --pose 1.5,2.5,0 --backend gpu {driver}"));
        viewer.hold_until("d", |pose| pose[1] == 3.8);
        folder.write("now", "");
        viewer.window = eventually("a new window", || viewer.find_window().filter(|window| *window != viewer.window));
        viewer.xdotool(&format!("windowfocus --sync {}", viewer.window));
        viewer.hold_until("w", |pose| pose[0] == 3.8);
    }
}

#[test]
fn a_world_too_full_for_a_painted_wall_shows_the_error_and_carries_on() {
    // With the grey that every world has, these sheets hold as many pictures as a world can.
    let folder = Folder::with(&[]);
    let mut level = "version = 1\ngrid = '.'\n[textures]\n".to_owned();
    for (frames, directions) in [(4096, 8), (4095, 8), (6, 1)] {
        image::GrayImage::new(frames, directions).save(folder.path(&format!("{frames}.png"))).unwrap();
        level += &format!("t{frames} = {{ file = '{frames}.png', frames = {frames}, directions = {directions} }}\n");
    }
    folder.write("full.toml", level);
    let viewer = Viewer::start(&folder, "full.toml --backend cpu");
    viewer.xdotool("key Tab mousemove 160 120 click 1");
    eventually("the error", || viewer.title().contains("(error)").then_some(()));
    viewer.xdotool("key Tab");
    viewer.hold_until("Right", |pose| pose[2] > 0.0);
    eventually("the error to go", || (!viewer.title().contains("(error)")).then_some(()));
}
