//! Every contender does the same with a cell that it finds: it writes one byte of a map-sized array.

use std::hint::black_box;

use coord_2d::{ICoord, UCoord};
use fastrand::Rng;
use gridcast::glam::IVec2;
use gridcast::{Blast, Engine, Grid, Material, Seen, Sight};

use crate::Result;
use crate::report::{Report, geometric_mean, heading, race, row};
use crate::scenes::open_cell;
use crate::textbook::Map;

const SIDE: i32 = 1024;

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

/// Seconds a query: our blast, a ray to every cell, and `shadowcast`; then our sight and `adam_fov_rs`;
/// then the floor, which is marking the cells that the blast reaches from a ready list; last, our
/// sight left in its own bit set.
fn race_all(grid: &Grid, radius: u32, seconds: f64) -> Result<[f64; 7]> {
    let (map, centres) = (Map::of(grid, |_| 255), centres(grid, (4096 / radius as usize).min(256)));
    let blast = Blast::new([0, 0], radius, 100.0)?;
    let (blasts, mut reached) = (Vec::from_iter(centres.iter().map(|&centre| blast.at(centre))), Vec::new());
    blasts.iter().try_for_each(|blast| blast.for_each(grid, |impact| reached.push(index(impact.cell) as u32)))?;
    let (mut marks, mut seen, mut context) =
        ([(); 6].map(|()| vec![0u8; (SIDE * SIDE) as usize]), Seen::new(), shadowcast::Context::default());
    let mut bits = Seen::new();
    let [a, b, c, d, e, f] = marks.each_mut().map(|marks| &mut marks[..]);
    let times = race(
        seconds,
        [
            &mut || {
                blasts.iter().for_each(|blast| {
                    _ = blast.for_each(grid, |impact| a[index(impact.cell)] = 1 + u8::from(impact.destroyed))
                })
            },
            &mut || centres.iter().for_each(|&centre| map.blast(centre, radius as i32, |cell| b[index(cell)] = 1)),
            &mut || {
                for &centre in &centres {
                    let corner = (centre - radius as i32).max(IVec2::ZERO);
                    let window = Window { corner, size: (centre + radius as i32 + 1).min(map.size) - corner };
                    let (from, circle) = (
                        ICoord::new(centre.x - corner.x, centre.y - corner.y),
                        shadowcast::vision_distance::Circle::new(radius),
                    );
                    context.for_each_visible(from, &window, &map, circle, 255u8, |at, _, left| {
                        c[index(corner + IVec2::new(at.x, at.y))] = left
                    });
                }
            },
            &mut || {
                for &centre in &centres {
                    _ = Sight::new(centre, radius).and_then(|sight| sight.compute(grid, &mut seen));
                    seen.runs().for_each(|(first, length)| d[index(first)..][..length].fill(1));
                }
            },
            &mut || {
                for centre in &centres {
                    let opaque = |at: adam_fov_rs::IVec2| map.get(at.x, at.y) != Some(0);
                    adam_fov_rs::compute_fov(centre.to_array(), radius as usize, [SIDE as u32; 2], opaque, |at| {
                        e[index(IVec2::new(at.x, at.y))] = 1
                    });
                }
            },
            &mut || reached.iter().for_each(|&cell| f[cell as usize] = 1),
            &mut || {
                centres.iter().for_each(|&centre| {
                    _ = black_box(Sight::new(centre, radius).and_then(|sight| sight.compute(grid, &mut bits)))
                })
            },
        ],
    );
    black_box(marks);
    Ok(times.map(|time| time / centres.len() as f64))
}

pub fn singly(report: &mut Report) -> Result {
    let mut cases = Vec::new();
    for (name, solid) in [("1% pillars", pillars(0.01)), ("10% pillars", pillars(0.1)), ("caves", caves())] {
        let grid = grid_of(&solid)?;
        for radius in [8, 32, 128] {
            cases.push((format!("{name}, r = {radius}"), race_all(&grid, radius, 1.0)?.map(|time| time * 1e6)));
        }
    }
    let mean = |peer: usize, ours: usize| {
        geometric_mean(&Vec::from_iter(cases.iter().map(|(_, times)| times[peer] / times[ours])))
    };
    heading(
        "Blasts, µs, one thread",
        &["case", "gridcast", "floor", "ray to every cell", "`shadowcast`", "rays ×", "`shadowcast` ×"],
    );
    cases.iter().for_each(|(name, [ours, rays, peer, _, _, floor, _])| {
        row(name, &[*ours, *floor, *rays, *peer], &[rays / ours, peer / ours])
    });
    row("geometric mean | | | |", &[], &[mean(1, 0), mean(2, 0)]);
    heading("Sight, µs, one thread", &["case", "gridcast", "copied out", "`adam_fov_rs`", "×", "copied out ×"]);
    cases.iter().for_each(|(name, [_, _, _, copied, peer, _, ours])| {
        row(name, &[*ours, *copied, *peer], &[peer / ours, peer / copied])
    });
    row("geometric mean | | |", &[], &[mean(4, 6), mean(4, 3)]);
    report.add("Blast, r = 32 / ray to every cell", cases[1].1[1] / cases[1].1[0], 10.0);
    report.add("Blast, r = 128 / ray to every cell", cases[2].1[1] / cases[2].1[0], 30.0);
    report.add("Blast, mean of nine / shadowcast", mean(2, 0), 4.0);
    report.add("Sight, mean of nine / adam_fov_rs", mean(4, 6), 5.0);
    report.add("The same, copied out to bytes", mean(4, 3), 5.0);
    Ok(())
}

pub fn small_radii() -> Result {
    let grid = grid_of(&pillars(0.01))?;
    heading("Small blasts on 1% pillars, ns", &["radius", "gridcast", "ray to every cell", "×"]);
    for radius in [2, 3, 4] {
        let [ours, rays, ..] = race_all(&grid, radius, 0.3)?;
        row(&radius.to_string(), &[ours * 1e9, rays * 1e9], &[rays / ours]);
    }
    Ok(())
}

pub fn on_two_threads(report: &mut Report) -> Result {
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
                _ = black_box(if name == "Sight" {
                    engine.sight(grid, &sights[..count], &mut seen)
                } else {
                    engine.blast(grid, &blasts[..count], &mut impacts)
                })
            })
        };
        let times = race(2.0, [&mut contender(1, 1000)?, &mut contender(2, 1000)?, &mut contender(2, 10_000)?]);
        row(name, &times.map(|time| time * 1e3), &[times[0] / times[1], times[2] / times[1]]);
        report.add(format!("{name}, two threads / one"), times[0] / times[1], 1.7);
    }
    Ok(())
}
