//! The library through its public API: the reference against brute force, and every backend against
//! the reference.

mod backends;
mod blasts;
mod bodies;
mod data;
mod doors;
mod envs;
mod gpu;
mod height;
mod light;
mod likeness;
mod long_use;
mod oracle;
mod outdoors;
mod paths;
mod pictures;
mod play;
mod rays;
mod samples;
mod scans;
mod sight;
mod solids;
mod sprites;
mod sun;
mod surfaces;
mod things;
mod traces;
mod wedges;

use fastrand::Rng;
use gridcast::app::{checks, scenes};
use gridcast::glam::{IVec2, UVec2};
use gridcast::gpu::{Headless, adapters};
use gridcast::*;

fn reference() -> Engine {
    Engine::new(Backend::Reference).unwrap()
}

/// Every adapter. On Linux that must include both Vulkan and GL, whose drivers have different faults.
fn devices() -> Vec<Headless> {
    let adapters = adapters();
    let backends = Vec::from_iter(adapters.iter().map(|adapter| adapter.get_info().backend));
    assert!(!adapters.is_empty(), "no GPU adapter; scripts/test installs software ones");
    if cfg!(target_os = "linux") && std::env::var_os("WGPU_BACKEND").is_none() {
        assert!(
            backends.contains(&wgpu::Backend::Vulkan) && backends.contains(&wgpu::Backend::Gl),
            "only {backends:?}"
        );
    }
    adapters.iter().map(|adapter| Headless::on(adapter).unwrap()).collect()
}

/// The tuned CPU path and every adapter.
fn fast_engines() -> Vec<Engine> {
    [Engine::cpu(2).unwrap()].into_iter().chain(devices().into_iter().map(Engine::from)).collect()
}

fn draw(engine: &mut Engine, world: &World, camera: &Camera, size: [u32; 2]) -> Frame {
    let mut frame = Frame::new(size[0], size[1]).unwrap().with_depth().with_ids();
    engine.render(world, camera, &mut frame).unwrap();
    frame
}

fn at(frame: &Frame, x: u32, y: u32) -> ([u8; 4], f32, PixelId) {
    let index = (y * frame.size().x + x) as usize;
    (frame.colour()[index], frame.depth()[index], frame.ids()[index])
}

fn unshaded(x: f64, y: f64, yaw: f64) -> Camera {
    let mut camera = camera(x, y, yaw);
    (camera.depth_shading, camera.mipmaps, camera.fov) = (false, false, 90.0);
    camera
}

fn camera(x: f64, y: f64, yaw: f64) -> Camera {
    Camera::new(Pose::new(x, y, yaw))
}

fn cells(terrain: &impl Terrain) -> impl Iterator<Item = IVec2> {
    cells_in_rectangle(terrain, IVec2::ZERO, IVec2::MAX)
}

fn walls(width: u32, height: u32, solid: impl Fn(i32, i32) -> bool) -> Grid {
    Grid::from_fn(width, height, |cell| if solid(cell.x, cell.y) { Material::WALL } else { Material::OPEN }).unwrap()
}

fn room(side: u32) -> World {
    formats::from_walls(side, side, |cell| cell.min_element() == 0 || cell.max_element() == side as i32 - 1).unwrap()
}

fn random_grid(random: &mut Rng, most: u32) -> Grid {
    let density = [0.01, 0.05, 0.15, 0.35][random.usize(0..4)];
    let kinds = [
        Material::WALL,
        Material::GLASS,
        Material::WALL.with_resistance(2.5).unwrap(),
        Material::WALL.with_resistance(0.0).unwrap(),
        Material::SMOKE.with_resistance(1.0).unwrap(),
    ];
    let (width, height) = (random.u32(1..=most), random.u32(1..=most));
    Grid::from_fn(width, height, |_| if random.f64() < density { kinds[random.usize(0..5)] } else { Material::OPEN })
        .unwrap()
}

/// Another terrain turned and mirrored, read in place as a game's own array would be.
struct Turned<'a>(&'a Grid, u32);

impl Turned<'_> {
    /// Where one of its cells is in the original.
    fn source(&self, cell: IVec2) -> IVec2 {
        let cell = if self.1 & 1 == 0 { cell } else { IVec2::new(cell.y, cell.x) };
        IVec2::select([self.1 & 2 == 0, self.1 & 4 == 0].into(), cell, self.0.size().as_ivec2() - 1 - cell)
    }
}

impl Terrain for Turned<'_> {
    fn size(&self) -> UVec2 {
        if self.1 & 1 == 0 { self.0.size() } else { UVec2::new(self.0.size().y, self.0.size().x) }
    }

    fn material(&self, cell: IVec2) -> Material {
        assert!(self.contains(cell), "a query read {cell}, outside the map");
        self.0.material(self.source(cell))
    }
}

fn level(grid: &str, rest: &str) -> World {
    let legend = r##"
        [legend]
        "." = { floor = "#808080", ceiling = "#606060", walls = "#a0a0a0" }
        "#" = { shape = "block" }
        "X" = { shape = "block", resistance = 2 }
        "P" = { shape = "block", push_distance = 2 }
        "D" = { shape = "door", axis = "north-south", walls = "#c08040", jamb = "#2020c0" }
        "G" = { shape = "thin", axis = "north-south", see_through = true, walls = "#0000ff60" }
        "s" = { floor_height = 0.25 }
        "o" = { floor_height = -1 }
        "L" = { floor_height = 0.45 }
        "," = { ceiling = "sky" }
        "F" = { shape = "wedge", corner = "north-west" }
        "7" = { shape = "wedge", corner = "north-east" }
        "J" = { shape = "wedge", corner = "south-east" }
        "l" = { shape = "wedge", corner = "south-west" }
    "##;
    formats::parse_level(&format!("version = 3\ngrid = '''\n{grid}\n'''\n{rest}\n{legend}")).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
