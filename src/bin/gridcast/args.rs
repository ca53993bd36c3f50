//! The command line. Only the form of a value is checked here; the library checks its meaning.

use std::collections::HashMap;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use gridcast::app::bench::Job;
use gridcast::app::lab::Method;
use gridcast::glam::{IVec2, UVec2};
use gridcast::{Backend, Camera, Falloff, Pose, Shape, Stops, TileId, World, limits};

use crate::map::MapArgs;
use crate::table::Columns;

pub const BACKENDS: [(&str, Backend); 4] =
    [("auto", Backend::Auto), ("gpu", Backend::Gpu), ("cpu", Backend::Cpu), ("reference", Backend::Reference)];
const STOPS: [(&str, Stops); 2] = [("movement", Stops::Movement), ("sight", Stops::Sight)];
const FALLOFFS: [(&str, Falloff); 2] = [("none", Falloff::NONE), ("linear", Falloff::LINEAR)];

/// A grid raycaster with the same bytes on every backend. With no command, it opens the viewer.
#[derive(Parser)]
#[command(name = "gridcast", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: ViewArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Walk through a map in a window
    View(ViewArgs),
    /// Draw one frame, or a view from each of many poses
    Render(RenderArgs),
    /// Find what each ray hits
    Cast(CastArgs),
    /// Take a lidar scan from each pose
    Scan(ScanArgs),
    /// List the cells seen from each centre
    Sight(AreaArgs),
    /// List the cells that each blast reaches
    Blast(BlastArgs),
    /// List each cell of a disc with its parent in the raycast tree
    Tree(TreeArgs),
    /// Compare ways of covering a disc: visits, errors and time
    Lab(LabArgs),
    /// Describe a map
    Info(InfoArgs),
    /// Write any map as a gridcast level
    Convert(ConvertArgs),
    /// List the GPU adapters
    Adapters,
    /// Check every kernel on every adapter against the reference
    Verify(Common),
    /// Time the CPU beside the GPU
    Bench(BenchArgs),
}

/// What every command that computes on a map takes.
#[derive(Args, Clone)]
pub struct Common {
    #[command(flatten)]
    pub map: MapArgs,
    /// Who does the work; all give the same bytes
    #[arg(long, value_parser = one_of(BACKENDS), default_value = "auto", ignore_case = true)]
    pub backend: Backend,
}

#[derive(Args, Clone)]
pub struct CameraArgs {
    /// Position, and yaw in degrees: 0 faces east, 90 south [default: the map's start]
    #[arg(long, value_name = "X,Y,YAW", value_parser = pose, allow_hyphen_values = true)]
    pub pose: Option<Pose>,
    /// Horizontal field of view
    #[arg(long, value_name = "DEG", default_value_t = 66.0, allow_negative_numbers = true)]
    pub fov: f64,
    /// Degrees above the horizontal
    #[arg(long, value_name = "DEG", default_value_t = 0.0, allow_negative_numbers = true)]
    pub pitch: f64,
    /// Height of the eye above zero, in cells [default: the map's, above the floor]
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    pub eye: Option<f64>,
    /// Draw nothing deeper than this many cells
    #[arg(long, value_name = "CELLS", allow_negative_numbers = true)]
    pub draw_distance: Option<f64>,
    /// Do not fade with depth
    #[arg(long)]
    pub no_depth_shading: bool,
    /// Always use textures at full size
    #[arg(long)]
    pub no_mipmaps: bool,
    /// Samples each way for a pixel's colour, which smooth edges [default: 1; in the viewer, as many as a GPU has time for]
    #[arg(long, value_name = "1|2|3", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::SAMPLES)))]
    pub samples: Option<u32>,
}

impl CameraArgs {
    /// Without an `eye`, it has the flag's.
    pub fn at(&self, pose: Pose, eye: Option<f64>) -> Camera {
        let mut camera = Camera::new(pose);
        (camera.fov, camera.pitch, camera.eye) = (self.fov, self.pitch, eye.or(self.eye));
        (camera.depth_shading, camera.mipmaps) = (!self.no_depth_shading, !self.no_mipmaps);
        camera.draw_distance = self.draw_distance.unwrap_or(f64::INFINITY);
        camera
    }

    pub fn camera(&self, world: &World, map: &MapArgs) -> Result<Camera> {
        let given = self.pose.map(Camera::new).or_else(|| Camera::at_start(world));
        let given = given.with_context(|| format!("{}: no cell is open to start in; give a --pose", map.name()))?;
        Ok(self.at(given.pose, self.eye.or(given.eye)))
    }
}

#[derive(Args, Clone)]
pub struct ResistanceArg {
    /// The resistance of solid cells that the map gives none [default: unbreakable]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    resistance: Option<f64>,
}

impl ResistanceArg {
    pub fn apply(&self, world: &mut World) -> Result<()> {
        let Some(resistance) = self.resistance else { return Ok(()) };
        gridcast::Material::WALL.with_resistance(resistance)?;
        let plain = world
            .tiles()
            .filter(|(_, tile)| (tile.shape != Shape::Open || !tile.boxes.is_empty()) && tile.resistance.is_none());
        let plain: Vec<TileId> = plain.map(|(id, _)| id).collect();
        Ok(plain.into_iter().try_for_each(|id| world.edit_tile(id, |tile| tile.resistance = Some(resistance)))?)
    }
}

#[derive(Args, Clone)]
pub struct ViewArgs {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub camera: CameraArgs,
    #[command(flatten)]
    pub resistance: ResistanceArg,
    /// The window's size in pixels [default: 1280x720, times the display's scale]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
}

#[derive(Args)]
pub struct RenderArgs {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub camera: CameraArgs,
    /// Pixels in each view
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1920x1080")]
    pub size: UVec2,
    /// A CSV file of x,y,yaw rows, of x,y along a path, or with quaternions: one view for each. A column
    /// named eye gives each its own height
    #[arg(long, value_name = "F.csv", conflicts_with = "pose", requires = "output")]
    pub poses: Option<PathBuf>,
    /// Names the CSV file's columns; _ is passed over [default: by its header]
    #[arg(long, value_name = "x,y,_,yaw", requires = "poses", conflicts_with = "pose")]
    pub columns: Option<Columns>,
    /// Use a ROS map's own frame: --pose and --poses in metres and radians
    #[arg(long)]
    pub metric: bool,
    /// Colour: a .png, or a .npy of uint8 RGB [default: gridcast.png]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also write depth in cells, as float32
    #[arg(long, value_name = "F.npy")]
    pub depth: Option<PathBuf>,
    /// Also write the tile or sprite under each pixel, as uint32
    #[arg(long, value_name = "F.npy")]
    pub ids: Option<PathBuf>,
}

#[derive(Args)]
pub struct FloorArg {
    /// The floor that the query runs on
    #[arg(id = "floor", long = "floor", value_name = "N", default_value_t = 0)]
    pub number: usize,
}

#[derive(Args)]
pub struct LineArgs {
    #[command(flatten)]
    pub floor: FloorArg,
    /// What stops a ray; glass blocks movement but not sight
    #[arg(long, value_parser = one_of(STOPS), default_value = "movement")]
    pub stops: Stops,
    /// Anything farther is a miss [default: no limit]
    #[arg(long, value_name = "R", default_value_t = f64::INFINITY, hide_default_value = true, allow_negative_numbers = true)]
    pub range: f64,
}

#[derive(Args)]
pub struct CastArgs {
    #[command(flatten)]
    pub common: Common,
    /// A CSV file of x,y,dx,dy rows
    #[arg(long, value_name = "F.csv")]
    pub rays: PathBuf,
    /// Names the CSV file's columns; _ is passed over [default: by its header]
    #[arg(long, value_name = "_,x,y,dx,dy")]
    pub columns: Option<Columns>,
    #[command(flatten)]
    pub line: LineArgs,
    /// Add the columns normal_x,normal_y
    #[arg(long)]
    pub normals: bool,
    /// Write the CSV here [default: standard output]
    #[arg(short, long, value_name = "F.csv")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct ScanArgs {
    #[command(flatten)]
    pub common: Common,
    /// A CSV file of x,y,yaw rows, of x,y along a path, or with quaternions
    #[arg(long, value_name = "F.csv")]
    pub poses: PathBuf,
    /// Names the CSV file's columns; _ is passed over [default: by its header]
    #[arg(long, value_name = "x,y,_,yaw")]
    pub columns: Option<Columns>,
    /// Beams in each scan
    #[arg(long, value_name = "N", default_value_t = 1080, allow_negative_numbers = true)]
    pub beams: i64,
    /// Degrees from the first beam to the last
    #[arg(long, value_name = "DEG", default_value_t = 270.0, allow_negative_numbers = true)]
    pub fov: f64,
    /// A CSV file with one beam's angle on each row, in place of --beams and --fov
    #[arg(long, value_name = "F.csv", conflicts_with_all = ["beams", "fov"])]
    pub angles: Option<PathBuf>,
    /// The sensor's place on the body: ahead, to the side and turned, in the poses' units
    #[arg(long, value_name = "X,Y,YAW", value_parser = numbers::<f64, 3>, allow_hyphen_values = true)]
    pub mount: Option<[f64; 3]>,
    #[command(flatten)]
    pub line: LineArgs,
    /// Use a ROS map's own frame: poses in metres and radians, ranges in metres, beams anticlockwise
    #[arg(long)]
    pub metric: bool,
    /// A .npy of float32 ranges, or a .png of the first scans over the map
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct RadiusArg {
    /// In cells, up to 512
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    radius: i64,
}

impl RadiusArg {
    pub fn get(&self) -> Result<u32> {
        let radius = u32::try_from(self.radius).ok().filter(|&radius| radius <= limits::RADIUS);
        radius.with_context(|| format!("the radius is {}, but must be from 0 to {}", self.radius, limits::RADIUS))
    }
}

#[derive(Args)]
pub struct AreaArgs {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub radius: RadiusArg,
    #[command(flatten)]
    pub floor: FloorArg,
    /// One centre cell
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true, required_unless_present = "centres")]
    pub at: Option<IVec2>,
    /// A CSV file of x,y rows
    #[arg(long, value_name = "F.csv", conflicts_with = "at", alias = "centers")]
    pub centres: Option<PathBuf>,
    /// Names the CSV file's columns; _ is passed over [default: by its header]
    #[arg(long, value_name = "_,x,y", requires = "centres", conflicts_with = "at")]
    pub columns: Option<Columns>,
    /// Keep only a cone, by its yaw and its whole width in degrees
    #[arg(long, value_name = "YAW,SPREAD", value_parser = numbers::<f64, 2>, allow_hyphen_values = true)]
    pub cone: Option<[f64; 2]>,
    /// Write the CSV here, or with .png a picture [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct BlastArgs {
    #[command(flatten)]
    pub area: AreaArgs,
    /// The force at the centre
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub force: f64,
    /// How force fades; linear is 1 - distance / (radius + 1)
    #[arg(long, value_parser = one_of(FALLOFFS), default_value = "none")]
    pub falloff: Falloff,
    #[command(flatten)]
    pub resistance: ResistanceArg,
}

#[derive(Args)]
pub struct TreeArgs {
    #[command(flatten)]
    pub radius: RadiusArg,
    /// Accepted for scripts; every backend walks the same tree
    #[arg(long, value_parser = one_of(BACKENDS), hide = true)]
    backend: Option<Backend>,
    /// Write the CSV here [default: standard output]
    #[arg(short, long, value_name = "F.csv")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct LabArgs {
    #[command(flatten)]
    pub map: MapArgs,
    #[command(flatten)]
    pub radius: RadiusArg,
    #[command(flatten)]
    pub floor: FloorArg,
    /// The centre cell
    #[arg(long, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    pub at: IVec2,
    /// Only this method [default: all six]
    #[arg(long, value_enum)]
    pub method: Option<Method>,
    /// Also draw the methods side by side
    #[arg(short, long, value_name = "F.png")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct InfoArgs {
    #[command(flatten)]
    pub map: MapArgs,
    /// Print a JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(mut_arg("map", |map| map.required(true).help("A map of any supported format")))]
pub struct ConvertArgs {
    #[command(flatten)]
    pub map: MapArgs,
    /// The level to write; its textures go in a folder beside it
    #[arg(short, long, value_name = "F.toml")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct BenchArgs {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub camera: CameraArgs,
    /// Only this job [default: all six]
    #[arg(long, value_enum)]
    pub job: Option<Job>,
    /// Pixels in a frame [default: 1920x1080], or with --job views in a view [default: 64x64]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// Time only the CPU, with this instruction set, or with `all` that the processor has: avx512, avx2, sse4.2, sse2, neon
    #[arg(long, value_name = "LEVEL", conflicts_with = "backend")]
    pub simd: Option<String>,
    /// Print a JSON array
    #[arg(long)]
    pub json: bool,
}

/// The name by which a value is given on the command line.
pub fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map_or_else(String::new, |value| value.get_name().to_owned())
}

/// Parses one of the library's values by name, since the library knows nothing of clap.
fn one_of<T: Clone + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|&(name, _)| name));
    let values = HashMap::from(choices);
    names.map(move |name| values[name.to_lowercase().as_str()].clone())
}

fn numbers<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let parts: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let numbers = parts.and_then(|parts| parts.try_into().ok());
    numbers.ok_or_else(|| format!("expected {N} numbers with commas between them"))
}

fn pose(text: &str) -> Result<Pose, String> {
    numbers(text).map(|[x, y, yaw]| Pose::new(x, y, yaw))
}

fn cell(text: &str) -> Result<IVec2, String> {
    numbers(text).map(IVec2::from_array).map_err(|_| "expected a cell as two whole numbers, such as 3,4".to_owned())
}

fn size(text: &str) -> Result<UVec2, String> {
    let sides = numbers(&text.replace(['x', 'X', '×'], ","));
    sides.map(UVec2::from_array).map_err(|_| "expected a size such as 1920x1080".to_owned())
}
