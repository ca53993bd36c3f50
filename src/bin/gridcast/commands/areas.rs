//! `sight`, `blast`, `tree` and `lab`.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use gridcast::app::draw::canvas::{Canvas, Colour, blend};
use gridcast::app::draw::floor::FloorView;
use gridcast::app::draw::plan::{MARKER, Plan};
use gridcast::app::lab::{Method, Trial};
use gridcast::glam::{DVec2, IVec2, UVec2};
use gridcast::{Blast, Engine, Explored, Pose, Seen, Sight, Terrain, Tree, World};

use crate::args::{AreaArgs, BlastArgs, LabArgs, TreeArgs};
use crate::output::{self, has_extension};
use crate::overlap::STANDARD_OUTPUT;
use crate::table::{Column, Kind, Table};

/// Results are held for about this many cells at a time.
const CELLS_A_BATCH: usize = 4 << 20;

impl AreaArgs {
    fn load(&self) -> Result<World> {
        let output = self.output.as_deref().unwrap_or(Path::new(STANDARD_OUTPUT));
        self.common.map.load_sparing(self.centres.as_deref(), &[output])
    }

    fn centres(&self, world: &World) -> Result<Vec<IVec2>> {
        let size = world.size();
        let centre = |[x, y]: [f64; 2]| {
            let is_whole = x.fract() == 0.0 && y.fract() == 0.0;
            ensure!(is_whole, "the centre is {x},{y}, but must be a cell: two whole numbers");
            let cell = DVec2::new(x, y).as_ivec2();
            ensure!(world.contains(cell), "the centre {x},{y} is outside the {}x{} map", size.x, size.y);
            Ok(cell)
        };
        let mut centres = Vec::from_iter(self.at.map(|at| centre(at.as_dvec2().into())).transpose()?);
        if let Some(path) = &self.centres {
            let table = Table::open(path, Kind::Centres, self.columns.as_ref())?;
            table.for_each(|row| centre([row[Column::X], row[Column::Y]]).map(|cell| centres.push(cell)), Ok)?;
        }
        Ok(centres)
    }

    /// The direction and spread; without a cone, all round.
    fn cone(&self) -> (DVec2, f64) {
        let [yaw, spread] = self.cone.unwrap_or([0.0, 360.0]);
        (Pose::new(0.0, 0.0, yaw).direction(), spread)
    }

    fn wants_picture(&self) -> bool {
        self.output.as_ref().is_some_and(|path| has_extension(path, "png"))
    }

    /// Draws the part of the map that the discs cover, with `tint` laid over it.
    fn draw(&self, world: &World, centres: &[IVec2], tint: impl Fn(IVec2) -> Colour) -> Result<()> {
        let (reach, last) = (self.radius.get()? as i32 + 2, world.size().as_ivec2() - 1);
        let low = centres.iter().copied().reduce(IVec2::min).map_or(IVec2::ZERO, |low| (low - reach).max(IVec2::ZERO));
        let high = centres.iter().copied().reduce(IVec2::max).map_or(last, |high| (high + reach).min(last));
        let mut plan = Plan::of_cells(low, high)?;
        let floor = FloorView::new(world, self.floor.number)?;
        plan.fill(|cell| blend(floor.colour(cell), tint(cell)));
        plan.dots(centres.iter().map(|centre| centre.as_dvec2() + 0.5), 4.0, MARKER);
        self.output.iter().try_for_each(|path| output::save_canvas(&plan.canvas, path))
    }

    /// Writes a CSV, with `rows` giving those of each batch of queries after the number of its first.
    fn list<Q>(
        &self,
        header: &str,
        queries: &[Q],
        mut rows: impl FnMut(&mut dyn Write, usize, &[Q]) -> Result<()>,
    ) -> Result<()> {
        let size = (CELLS_A_BATCH / (2 * self.radius.get()? as usize + 1).pow(2)).min(1 << 16);
        output::to(self.output.as_deref(), |out| {
            writeln!(out, "{header}")?;
            queries.chunks(size).enumerate().try_for_each(|(number, queries)| rows(out, number * size, queries))
        })
    }
}

pub fn sight(args: &AreaArgs) -> Result<()> {
    let (radius, world, (direction, spread)) = (args.radius.get()?, args.load()?, args.cone());
    let grid = world.floor_grid(args.floor.number)?;
    let centres = args.centres(&world)?;
    let sight = |&centre: &IVec2| Sight::new(centre, radius)?.with_cone(direction, spread);
    let sights: Vec<Sight> = centres.iter().map(sight).collect::<Result<_, _>>()?;
    let (mut engine, mut seen) = (Engine::new(args.common.backend)?, Vec::new());
    if args.wants_picture() {
        let mut union = Explored::new(&world);
        engine.sight_union(grid, &sights, &mut union)?;
        return args.draw(&world, &centres, |cell| [255, 214, 90, if union.contains(cell) { 150 } else { 0 }]);
    }
    args.list("query,x,y", &sights, |out, first, sights| {
        seen.resize_with(sights.len(), Seen::new);
        engine.sight(grid, sights, &mut seen)?;
        let mut cells = seen.iter().zip(first..).flat_map(|(seen, query)| seen.iter().map(move |cell| (query, cell)));
        Ok(cells.try_for_each(|(query, cell)| writeln!(out, "{query},{},{}", cell.x, cell.y))?)
    })
}

pub fn blast(BlastArgs { area: args, force, falloff, resistance }: &BlastArgs) -> Result<()> {
    let (direction, spread) = args.cone();
    let blast = Blast::new([0, 0], args.radius.get()?, *force)?.with_falloff(falloff.clone());
    let blast = blast.with_cone(direction, spread)?;
    let mut world = args.load()?;
    resistance.apply(&mut world)?;
    let grid = world.floor_grid(args.floor.number)?;
    let centres = args.centres(&world)?;
    let blasts: Vec<Blast> = centres.iter().map(|&centre| blast.at(centre)).collect();
    let (mut engine, mut impacts) = (Engine::new(args.common.backend)?, Vec::new());
    if args.wants_picture() {
        let field = engine.blast_field(grid, &blasts)?;
        let destroyed: HashSet<&IVec2> = field.destroyed().iter().collect();
        return args.draw(&world, &centres, |cell| {
            let share = (field.force(cell) / force.max(0.001)).min(1.0);
            let alpha = if share > 0.0 { (50.0 + 170.0 * share) as u8 } else { 0 };
            if destroyed.contains(&cell) { [255, 40, 60, 255] } else { [255, (90.0 + 130.0 * share) as u8, 40, alpha] }
        });
    }
    args.list("query,x,y,force,destroyed", &blasts, |out, first, blasts| {
        impacts.resize_with(blasts.len(), Vec::new);
        engine.blast(grid, blasts, &mut impacts)?;
        for (impacts, query) in impacts.iter().zip(first..) {
            for hit in impacts {
                writeln!(out, "{query},{},{},{},{}", hit.cell.x, hit.cell.y, hit.force(), u8::from(hit.destroyed))?;
            }
        }
        Ok(())
    })
}

pub fn tree(args: &TreeArgs) -> Result<()> {
    let branches = Tree::new(args.radius.get()?)?.branches();
    output::to(args.output.as_deref(), |out| {
        writeln!(out, "dx,dy,parent_dx,parent_dy")?;
        Ok(branches
            .iter()
            .try_for_each(|(cell, parent)| writeln!(out, "{},{},{},{}", cell.x, cell.y, parent.x, parent.y))?)
    })
}

pub fn lab(args: &LabArgs) -> Result<()> {
    let radius = args.radius.get()?;
    let world = args.map.load_sparing(None, args.output.as_deref().as_slice())?;
    let methods = args.method.as_ref().map_or(Method::value_variants(), std::slice::from_ref);
    let floor = FloorView::new(&world, args.floor.number)?;
    let trials = methods
        .iter()
        .map(|&method| Trial::run(floor.grid, method, args.at, radius, 25))
        .collect::<Result<Vec<_>>>()?;
    if let Some(path) = &args.output {
        let (panel, columns) = (UVec2::new(520, 690), trials.len().min(3) as u32);
        let mut sheet = Canvas::new(panel * UVec2::new(columns, (trials.len() as u32).div_ceil(columns)))?;
        let scale = f64::from(panel.x) / f64::from(2 * radius + 3);
        // The legend takes the room above the disc.
        let centre = args.at.as_dvec2() + 0.5 - DVec2::Y * f64::from(panel.y - panel.x) / 2.0 / scale;
        for (trial, index) in trials.iter().zip(0..) {
            let mut plan = Plan::new(panel, centre, scale)?;
            trial.draw(floor, &mut plan);
            plan.dots([args.at.as_dvec2() + 0.5], 4.0, MARKER);
            trial.legend().draw(&mut plan.canvas, 1);
            sheet.paste(&plan.canvas, UVec2::new(index % columns, index / columns) * panel);
        }
        output::save_canvas(&sheet, path)?;
    }
    output::to(None, |out| {
        writeln!(out, "method,visits,cells,solids,never_visited,wrongly_dropped,wrongly_reached,microseconds")?;
        for Trial { method, counts, time, .. } in &trials {
            let counts = counts.map(|count| count.to_string()).join(",");
            writeln!(out, "{},{counts},{:.1}", crate::args::name_of(method), time.as_secs_f64() * 1e6)?;
        }
        Ok(())
    })
}
