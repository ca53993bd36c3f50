//! The lab as it is used: its query, which follows the cursor unless it is pinned, its brush, and its picture.

use std::time::Duration;

use anyhow::Result;
use glam::{DVec2, IVec2, UVec2};

use super::blasts::{Charge, FORCE};
use super::draw::canvas::{Canvas, Colour};
use super::draw::floor::{FloorView, OUTSIDE};
use super::draw::plan::{MARKER, Plan};
use super::draw::swatch::draw_tiles;
use super::erasing::ring;
use super::lab::{BlastPicture, Chart, Legend, Method, Sheet, Trial};
use super::painting::{Brush, Painter};
use super::play::Play;
use crate::{Engine, FloorCell, Shape, Terrain, cells_along, limits};

/// Of the query, in cells.
const FIRST_RADIUS: f64 = 12.0;
const FARTHEST_OPEN_CELL: i32 = 8;
/// What a trial may take of one frame.
const TRIAL_BUDGET: Duration = Duration::from_millis(25);
/// A blast that has gone off shows for this many seconds, and then until the query changes.
const AFTERMATH_SECONDS: f64 = 1.5;
const CURSOR: Colour = [255, 255, 255, 255];
const PLAYER: Colour = [255, 160, 60, 255];
/// In pixels, before scaling.
const DOT_RADIUS: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Sight,
    /// What a blast would do.
    Blast,
    Tiles,
}

impl Showing {
    pub const ALL: [Self; 3] = [Self::Sight, Self::Blast, Self::Tiles];
}

pub struct LabPicture {
    pub canvas: Canvas,
    pub legend: Legend,
    /// Under 1 while a trial needs more frames.
    pub progress: f64,
}

struct Aftermath {
    picture: BlastPicture,
    age: f64,
    /// The query when it went off.
    query: (Showing, Method, Charge),
}

pub struct Workbench {
    pub showing: Showing,
    pub method: Method,
    radius: f64,
    force: f64,
    pub is_pinned: bool,
    /// With none, it is where the player is.
    query: Option<IVec2>,
    /// Under the cursor, if that is on the map.
    pointed: Option<IVec2>,
    /// Where a stroke was last carried to, even off the map.
    last_dab: IVec2,
    pub brush: Brush,
    pub painter: Painter,
    pub chart: Chart,
    /// The picture's size.
    pub pixels: UVec2,
    trial: Option<Trial>,
    aftermath: Option<Aftermath>,
    /// Whether a blast has broken anything since the last change of the painting.
    has_broken: bool,
}

/// The player's cell, unless they stand on top of a wall.
fn open_cell_near(play: &Play) -> IVec2 {
    let own = play.camera.pose.cell();
    let grid = play.world.floor_grid(play.floor()).unwrap_or(play.world.grid());
    let mut near = [IVec2::ZERO].into_iter().chain((1..=FARTHEST_OPEN_CELL).flat_map(ring)).map(|offset| own + offset);
    near.find(|&cell| grid.contains(cell) && !grid.material(cell).is_opaque()).unwrap_or(own)
}

impl Default for Workbench {
    fn default() -> Self {
        Self {
            showing: Showing::Sight,
            method: Method::default(),
            radius: FIRST_RADIUS,
            force: FORCE,
            is_pinned: false,
            query: None,
            pointed: None,
            last_dab: IVec2::ZERO,
            brush: Brush::default(),
            painter: Painter::default(),
            chart: Chart::default(),
            pixels: UVec2::ONE,
            trial: None,
            aftermath: None,
            has_broken: false,
        }
    }
}

impl Workbench {
    /// Lets go of the last level's cells.
    pub fn forget_places(&mut self) {
        self.pointed = None;
        self.is_pinned = false;
        self.chart.span = None;
        self.follow_player();
    }

    /// The query and the map go back to the player, unless the query is pinned.
    pub fn follow_player(&mut self) {
        if !self.is_pinned {
            self.query = None;
            self.chart.centre = None;
        }
    }

    pub fn take_up(&mut self, painter: Painter) {
        self.painter = painter;
        self.has_broken = false;
        self.aftermath = None;
    }

    pub fn radius(&self) -> u32 {
        self.radius.round() as u32
    }

    pub fn scroll(&mut self, notches: f64) {
        self.set_radius(self.radius + notches * (self.radius / FIRST_RADIUS).max(1.0));
    }

    pub fn set_radius(&mut self, radius: f64) {
        self.radius = radius.clamp(0.0, limits::RADIUS.into());
    }

    pub fn force(&self) -> f64 {
        self.force
    }

    pub fn set_force(&mut self, force: f64) {
        self.force = force.clamp(0.0, limits::FORCE);
    }

    pub fn next_method(&mut self) {
        self.method = Method::ALL[(self.method as usize + 1) % Method::ALL.len()];
    }

    pub fn sheet(&self, play: &Play) -> Sheet {
        Sheet { pixels: self.pixels, map: play.world.size(), player: play.camera.pose.position, radius: self.radius() }
    }

    pub fn query(&self, play: &Play) -> IVec2 {
        self.query.unwrap_or_else(|| open_cell_near(play)).clamp(IVec2::ZERO, play.world.size().as_ivec2() - 1)
    }

    pub fn pointed(&self) -> Option<IVec2> {
        self.pointed
    }

    pub fn set_query(&mut self, cell: IVec2) {
        self.query = Some(cell);
    }

    /// Moves the query without a cursor, and any stroke with it.
    pub fn nudge(&mut self, play: &mut Play, step: IVec2) -> Result<()> {
        self.query = Some(self.query(play) + step);
        self.pointed = None;
        self.chart.reveal(self.sheet(play), self.query(play));
        self.paint_to(play, self.query(play))
    }

    /// Follows the cursor, which is at a pixel of the picture or has left it.
    pub fn point(&mut self, play: &mut Play, pixel: Option<DVec2>) -> Result<()> {
        let cell = pixel.map(|pixel| self.chart.point_at(self.sheet(play), pixel).floor().as_ivec2());
        self.pointed = cell.filter(|&cell| play.world.contains(cell));
        self.query = self.pointed.filter(|_| !self.is_pinned).or(self.query);
        let beside_the_map = |cell: IVec2| cell.clamp(IVec2::NEG_ONE, play.world.size().as_ivec2());
        cell.map(beside_the_map).map_or(Ok(()), |cell| self.paint_to(play, cell))
    }

    /// A wall's stroke that starts on a wall erases.
    pub fn start_stroke(&mut self, play: &mut Play, cell: FloorCell) -> Result<()> {
        let erases = self.brush == Brush::Wall && play.world.tile_at(cell).shape != Shape::Open;
        self.painter.begin(if erases { Brush::Erase } else { self.brush.clone() }, cell.floor);
        self.last_dab = cell.cell;
        self.paint_to(play, cell.cell)
    }

    fn paint_to(&mut self, play: &mut Play, end: IVec2) -> Result<()> {
        let Some(floor) = self.painter.floor() else { return Ok(()) };
        let start = std::mem::replace(&mut self.last_dab, end);
        let cells = Vec::from_iter(cells_along(start.as_dvec2() + 0.5, end.as_dvec2() + 0.5)?);
        self.repaint(play, |painter, play| {
            // A painting lies on the level as it was read, and not on its ruins.
            play.deeds.mend(&mut play.world, |mended| mended.floor == floor && cells.contains(&mended.cell))?;
            cells.iter().try_for_each(|&cell| painter.dab(&mut play.world, cell))
        })
    }

    /// Changes the painting, and keeps the player out of it.
    pub fn repaint(
        &mut self,
        play: &mut Play,
        change: impl FnOnce(&mut Painter, &mut Play) -> Result<()>,
    ) -> Result<()> {
        self.aftermath = None;
        self.has_broken = false;
        // Neither the query nor the map moves when the player does.
        self.query = Some(self.query(play));
        self.chart.centre = Some(self.chart.middle(self.sheet(play)));
        let changed = change(&mut self.painter, play);
        play.step_aside(false).and(changed)
    }

    /// Puts back the cells that blasts have destroyed.
    pub fn mend(&mut self, play: &mut Play) -> Result<()> {
        self.repaint(play, |_, play| play.deeds.mend(&mut play.world, |_| true))
    }

    /// How many steps can be undone, and how many redone.
    pub fn history(&self) -> [usize; 2] {
        let [strokes, undone] = self.painter.history();
        [strokes + usize::from(self.has_broken), undone]
    }

    /// Blasts are mended first, since they may have destroyed what a stroke painted. Just after one, that is all.
    pub fn undo(&mut self, play: &mut Play) -> Result<()> {
        let only_mends = self.has_broken;
        self.mend(play)?;
        if only_mends { Ok(()) } else { self.repaint(play, |painter, play| painter.undo(&mut play.world)) }
    }

    pub fn redo(&mut self, play: &mut Play) -> Result<()> {
        self.mend(play)?;
        self.repaint(play, |painter, play| {
            painter.redo(&mut play.world);
            Ok(())
        })
    }

    fn charge(&self, FloorCell { cell, floor }: FloorCell) -> Charge {
        Charge { place: cell.as_dvec2() + 0.5, floor, radius: self.radius(), force: self.force }
    }

    pub fn explode(&mut self, play: &mut Play, cell: FloorCell, engine: &mut Engine) -> Result<()> {
        let picture = BlastPicture::new(play.world.floor_grid(cell.floor)?, self.charge(cell))?;
        let query = (self.showing, self.method, self.charge(FloorCell::new(self.query(play), cell.floor)));
        self.aftermath = Some(Aftermath { picture, age: 0.0, query });
        let deeds = play.deeds.iter().count();
        play.explode(self.charge(cell), engine)?;
        self.has_broken |= play.deeds.iter().count() > deeds;
        Ok(())
    }

    pub fn advance(&mut self, seconds: f64) {
        self.aftermath.iter_mut().for_each(|aftermath| aftermath.age += seconds);
    }

    fn trial(&mut self, floor: FloorView<'_>, centre: IVec2) -> Result<&Trial> {
        let known = self.trial.take().filter(|trial| trial.is_of(floor.grid, self.method, centre, self.radius()));
        let mut trial = known.map_or_else(|| Trial::new(floor.grid, self.method, centre, self.radius()), Ok)?;
        trial.advance(floor.grid, TRIAL_BUDGET)?;
        Ok(self.trial.insert(trial))
    }

    /// The legend is not drawn on it.
    pub fn picture(&mut self, play: &Play, floor: usize, zoom: u32) -> Result<LabPicture> {
        let sheet = self.sheet(play);
        let mut plan = Plan::new(self.pixels, self.chart.middle(sheet), self.chart.scale(sheet))?;
        let view = FloorView::new(&play.world, floor)?;
        let mut centre = self.query(play);
        let charge = self.charge(FloorCell::new(centre, floor));
        let query = (self.showing, self.method, charge);
        self.aftermath.take_if(|aftermath| {
            let (showing, method, was) = aftermath.query;
            let has_only_moved = (showing, method, Charge { place: charge.place, ..was }) == query;
            aftermath.query != query && (aftermath.age > AFTERMATH_SECONDS || !has_only_moved)
        });
        let mut progress = 1.0;
        let mut draw_blast = |picture: &BlastPicture, has_gone_off: bool| {
            picture.draw(view, &mut plan);
            centre = picture.charge.place.as_ivec2();
            picture.legend(has_gone_off)
        };
        let legend = match (&self.aftermath, self.showing) {
            (Some(aftermath), _) => draw_blast(&aftermath.picture, true),
            (None, Showing::Blast) => draw_blast(&BlastPicture::new(view.grid, charge)?, false),
            (None, Showing::Sight) => {
                let trial = self.trial(view, centre)?;
                trial.draw(view, &mut plan);
                progress = trial.progress();
                trial.legend()
            }
            (None, Showing::Tiles) => {
                draw_tiles(view, &mut plan);
                Legend { heading: format!("Floor {floor}"), ..Legend::default() }
            }
        };
        let radius = DOT_RADIUS * zoom as f32;
        let player = (play.floor() == floor).then_some(sheet.player);
        plan.dots(player, radius * 1.25, OUTSIDE);
        plan.dots(player, radius * 0.75, PLAYER);
        if self.showing != Showing::Tiles {
            plan.dots([centre.as_dvec2() + 0.5], radius, MARKER);
        }
        plan.outline(self.pointed.unwrap_or(centre), CURSOR);
        Ok(LabPicture { canvas: plan.canvas, legend, progress })
    }
}
