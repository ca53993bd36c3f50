//! Every contender does the same with a cell that it finds: it writes one byte of a map-sized array.

use std::hint::black_box;

use coord_2d::{ICoord, UCoord};
use fastrand::Rng;
use gridcast::glam::IVec2;
use gridcast::{Blast, Engine, Grid, Material, Seen, Sight};

use crate::Result;
use crate::report::{Report, agreement, geometric_mean, heading, race, row, surely};
use crate::scenes::open_cell;
use crate::textbook::Map;

const SIDE: i32 = 1024;
/// Each contender has its own rule for the edges of shadows.
const LEAST_OVERLAP: f64 = 0.6;
const LEAST_SHARE: f64 = 0.4;

fn pillars(share: f64) -> Vec<bool> {
    let mut random = Rng::with_seed(7);
    (0..SIDE * SIDE).map(|_| random.f64() < share).collect()
}

fn caves() -> Vec<bool> {
    (0..5).fold(pillars(0.45), |solid, _| {
        let at = |x: i32, y: i32| solid[(y.clamp(0, SIDE - 1) * SIDE + x.clamp(0, SIDE - 1)) as usize];
        (0..SIDE * SIDE)
            .map(|cell| (0..9).filter(|near| at(cell % SIDE + near % 3 - 1, cell / SIDE + near / 3 - 1)).count() >= 5)
            .collect()
    })
}

#[inline(always)]
fn index(cell: IVec2) -> usize {
    (cell.y * SIDE + cell.x) as usize
}

fn grid_of(solid: &[bool]) -> Result<Grid> {
    Ok(Grid::from_fn(
        SIDE as u32,
        SIDE as u32,
        |cell| if solid[index(cell)] { Material::WALL } else { Material::OPEN },
    )?)
}

fn centres(grid: &Grid, count: usize) -> Vec<IVec2> {
    let mut random = Rng::with_seed(1);
    (0..count).map(|_| open_cell(grid, &mut random)).collect()
}

/// `shadowcast` sweeps to the edge of its grid, so it is shown only the query's own square.
struct Window {
    corner: IVec2,
    size: IVec2,
}

impl shadowcast::InputGrid for Window {
    type Grid = Map;
    type Opacity = u8;

    fn size(&self, _: &Map) -> UCoord {
        UCoord::new(self.size.x as u32, self.size.y as u32)
    }

    fn get_opacity(&self, map: &Map, at: ICoord) -> u8 {
        map.cells[index(self.corner + IVec2::new(at.x, at.y))]
    }
}

/// Our cells as a percentage of a peer's. Whichever found fewer must have found mostly the other's, and
/// a fair share of them.
fn share_of_cells(name: &str, ours: &[u8], peer: &[u8]) -> Result<f64> {
    let count = |marks: &[u8]| marks.iter().filter(|&&mark| mark != 0).count() as f64;
    let both = ours.iter().zip(peer).filter(|&(ours, peer)| *ours != 0 && *peer != 0).count() as f64;
    agreement(name, both / count(ours).min(count(peer)), LEAST_OVERLAP)?;
    agreement(name, both / count(ours).max(count(peer)), LEAST_SHARE)?;
    Ok(100.0 * count(ours) / count(peer))
}

/// Queries of one radius on one map.
struct Case {
    name: String,
    grid: Grid,
    radius: u32,
    centres: Vec<IVec2>,
}

impl Case {
    fn new(map: &str, solid: &[bool], radius: u32) -> Result<Self> {
        let grid = grid_of(solid)?;
        let centres = centres(&grid, (4096 / radius as usize).min(256));
        Ok(Self { name: format!("{map}, r = {radius}"), grid, radius, centres })
    }

    fn microseconds_each<const N: usize>(&self, times: [f64; N]) -> [f64; N] {
        times.map(|time| time * 1e6 / self.centres.len() as f64)
    }

    /// Prints a row, and returns the speed-ups over a ray to every cell and over `shadowcast`.
    fn blasts(&self) -> Result<[f64; 2]> {
        let Self { name, grid, radius, centres } = self;
        let map = Map::of(grid, |_| 255);
        let blast = Blast::new([0, 0], *radius, 100.0)?;
        let blasts = Vec::from_iter(centres.iter().map(|&centre| blast.at(centre)));
        let mut context = shadowcast::Context::default();
        let mut marks = [(); 3].map(|()| vec![0u8; (SIDE * SIDE) as usize]);
        let [by_us, by_rays, by_peer] = marks.each_mut().map(|marks| black_box(&mut marks[..]));
        let mut ours = || {
            Ok(blasts.iter().try_for_each(|blast| {
                blast.for_each(grid, |impact| by_us[index(impact.cell)] = 1 + u8::from(impact.destroyed))
            })?)
        };
        let rays =
            || centres.iter().for_each(|&centre| map.blast(centre, *radius as i32, |cell| by_rays[index(cell)] = 1));
        let peer = || {
            for &centre in centres {
                let corner = (centre - *radius as i32).max(IVec2::ZERO);
                let window = Window { corner, size: (centre + *radius as i32 + 1).min(map.size) - corner };
                let from = ICoord::new(centre.x - corner.x, centre.y - corner.y);
                let circle = shadowcast::vision_distance::Circle::new(*radius);
                context.for_each_visible(from, &window, &map, circle, 255u8, |at, _, left| {
                    by_peer[index(corner + IVec2::new(at.x, at.y))] = left
                });
            }
        };
        let [ours, rays, peer] = self.microseconds_each(race(0.6, [&mut ours, &mut surely(rays), &mut surely(peer)])?);
        share_of_cells(name, by_us, by_rays)?;
        let share = share_of_cells(name, by_us, by_peer)?;
        row(name, &[ours, rays, peer, share], &[rays / ours, peer / ours]);
        Ok([rays / ours, peer / ours])
    }

    /// Prints a row, and returns the speed-up over `adam_fov_rs`.
    fn sights(&self) -> Result<f64> {
        let Self { name, grid, radius, centres } = self;
        let map = Map::of(grid, |_| 255);
        let [mut seen, mut bits] = [Seen::new(), Seen::new()];
        let mut marks = [(); 2].map(|()| vec![0u8; (SIDE * SIDE) as usize]);
        let [by_us, by_peer] = marks.each_mut().map(|marks| black_box(&mut marks[..]));
        let mut ours = || {
            for &centre in centres {
                Sight::new(centre, *radius)?.compute(grid, &mut seen)?;
                seen.mark(by_us, SIDE as u32, 1);
            }
            Ok(())
        };
        let mut unwritten = || {
            Ok(centres
                .iter()
                .try_for_each(|&centre| Sight::new(centre, *radius)?.compute(grid, black_box(&mut bits)))?)
        };
        let peer = || {
            for centre in centres {
                let opaque = |at: adam_fov_rs::IVec2| map.get(at.x, at.y) != Some(0);
                adam_fov_rs::compute_fov(centre.to_array(), *radius as usize, [SIDE as u32; 2], opaque, |at| {
                    by_peer[index(IVec2::new(at.x, at.y))] = 1
                });
            }
        };
        let [ours, unwritten, peer] =
            self.microseconds_each(race(0.6, [&mut ours, &mut unwritten, &mut surely(peer)])?);
        row(name, &[ours, unwritten, peer, share_of_cells(name, by_us, by_peer)?], &[peer / ours]);
        Ok(peer / ours)
    }
}

const BLAST_COLUMNS: [&str; 7] =
    ["case", "gridcast", "ray to every cell", "`shadowcast`", "% of its cells", "rays ×", "`shadowcast` ×"];

pub fn singly(report: &mut Report) -> Result {
    let mut cases = Vec::new();
    for (name, solid) in [("1% pillars", pillars(0.01)), ("10% pillars", pillars(0.1)), ("caves", caves())] {
        for radius in [8, 32, 128] {
            cases.push(Case::new(name, &solid, radius)?);
        }
    }
    heading("Blasts, µs, one thread", &BLAST_COLUMNS);
    let blasts = cases.iter().map(Case::blasts).collect::<Result<Vec<_>>>()?;
    let means = [0, 1].map(|peer| geometric_mean(&Vec::from_iter(blasts.iter().map(|ratios| ratios[peer]))));
    row("geometric mean | | | |", &[], &means);
    report.add("Approximate blast, mean of nine / ray to every cell", means[0]);
    report.add("Approximate blast, mean of nine / shadowcast", means[1]);

    heading("Sight, µs, one thread", &["case", "gridcast", "left as bits", "`adam_fov_rs`", "% of its cells", "×"]);
    let mean = geometric_mean(&cases.iter().map(Case::sights).collect::<Result<Vec<_>>>()?);
    row("geometric mean | | | |", &[], &[mean]);
    report.add("Sight written out, mean of nine / adam_fov_rs", mean);
    Ok(())
}

pub fn small_radii(report: &mut Report) -> Result {
    heading("Small blasts, µs, one thread", &BLAST_COLUMNS);
    let [rays, _] = Case::new("1% pillars", &pillars(0.01), 2)?.blasts()?;
    report.add("Blast of radius 2 / ray to every cell", rays);
    Ok(())
}

pub fn on_two_threads() -> Result {
    let (grid, blast) = (grid_of(&pillars(0.1))?, Blast::new([0, 0], 32, 100.0)?);
    let centres = centres(&grid, 10_000);
    let (blasts, sights) = (
        Vec::from_iter(centres.iter().map(|&centre| blast.at(centre))),
        centres.iter().map(|&centre| Sight::new(centre, 32)).collect::<gridcast::Result<Vec<_>>>()?,
    );
    let (grid, blasts, sights) = (&grid, &blasts, &sights);
    heading(
        "Batches of radius 32 on 10% pillars, ms",
        &["query", "1,000, one thread", "1,000, two", "10,000, two", "two threads ×", "ten times the batch ×"],
    );
    for name in ["Blasts", "Sight"] {
        let contender = |threads: usize, count: usize| -> Result<_> {
            let (mut engine, mut impacts, mut seen) =
                (Engine::cpu(threads)?, vec![Vec::new(); count], vec![Seen::new(); count]);
            Ok(move || {
                Ok(if name == "Sight" {
                    engine.sight(grid, &sights[..count], &mut seen)
                } else {
                    engine.blast(grid, &blasts[..count], &mut impacts)
                }?)
            })
        };
        let times = race(2.0, [&mut contender(1, 1000)?, &mut contender(2, 1000)?, &mut contender(2, 10_000)?])?;
        row(name, &times.map(|time| time * 1e3), &[times[0] / times[1], times[2] / times[1]]);
    }
    Ok(())
}
