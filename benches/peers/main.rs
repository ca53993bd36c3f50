//! gridcast beside its peers and its floors, all in one run: `cargo bench`.
//!
//! After `--`, name any of `PARTS` to run only those. `--map=FILE` adds a map to the scans, the paths and loading.
//! `--chart=FILE.svg` draws the results, with those in a file from the Python benchmark if `--python=FILE` names one.
//! `--frames=FOLDER` saves what the triangle peer draws.

mod areas;
mod batches;
mod envs;
mod frames;
mod height;
mod layouts;
mod light;
mod likeness;
mod mesh;
mod paths;
mod report;
mod textbook;
mod town;
mod triangles;

use gridcast::app::scenes;
use report::Report;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const PARTS: [&str; 11] =
    ["town", "frames", "height", "light", "areas", "views", "layouts", "scans", "paths", "envs", "loading"];
const MAZE: &str = include_str!("../../assets/levels/maze.txt");

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if !arguments.iter().any(|argument| argument == "--bench") {
        // `cargo test --all-targets` runs this unoptimised, which would measure nothing.
        return Ok(());
    }
    let values =
        |flag: &str| -> Vec<&str> { arguments.iter().filter_map(|argument| argument.strip_prefix(flag)).collect() };
    let named: Vec<&String> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    if let Some(unknown) = named.iter().find(|name| !PARTS.contains(&name.as_str())) {
        return Err(format!("`{unknown}` is none of {PARTS:?}; a flag's value follows an `=`").into());
    }
    let wanted = |name: &str| named.is_empty() || named.iter().any(|named| *named == name);
    let mut report = Report::default();
    println!("The tuned path is {}. Each time is the best of interleaved runs.", gridcast::Engine::cpu(1)?);
    if wanted("town") {
        town::beside_triangles(&mut report, values("--frames=").pop())?;
    }
    if wanted("frames") {
        frames::plain(&mut report)?;
        frames::featured()?;
    }
    if wanted("height") {
        height::beside_plain()?;
    }
    if wanted("light") {
        light::beside_still()?;
    }
    if wanted("areas") {
        areas::singly(&mut report)?;
        areas::small_radii(&mut report)?;
        areas::on_two_threads()?;
    }
    if wanted("views") {
        batches::views()?;
    }
    if wanted("layouts") {
        layouts::beside_rgba()?;
        layouts::extras()?;
    }
    if wanted("scans") {
        batches::scans(&mut report, &values("--map="))?;
    }
    if wanted("paths") {
        paths::beside_dijkstra(&mut report, &values("--map="))?;
    }
    if wanted("envs") {
        envs::beside_python(&values("--map="))?;
    }
    if wanted("loading") {
        batches::loading(&values("--map="))?;
    }
    for path in values("--python=") {
        let ratios: Vec<(String, f64)> = serde_json::from_str(&std::fs::read_to_string(path)?)?;
        ratios.into_iter().for_each(|(name, ratio)| report.add(name, ratio));
    }
    Ok(values("--chart=").into_iter().try_for_each(|path| std::fs::write(path, report.chart()))?)
}
