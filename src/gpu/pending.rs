//! Views on their way from the device to the caller's memory.

use std::collections::VecDeque;

use gridcast_core::kernel::{Scenery, View, make_views};
use gridcast_core::{Camera, Drawn, Result, Target, World};

use super::context::ITEMS_A_SUBMISSION;
use super::headless::Headless;
use super::planes::Planes;
use super::readback::Flight;
use super::waiting::blocking;

/// Views that are being drawn. [`Headless::finish_views`] waits for them and fills their target.
#[must_use = "the target is filled only by finish_views"]
#[derive(Debug)]
pub struct PendingViews<'a> {
    flights: VecDeque<(Flight, Target<'a>)>,
    drawn: Drawn,
}

impl Headless {
    /// Starts views as in [`Engine::render_views`](gridcast_core::Engine::render_views) and returns at once.
    /// Start the next batch before finishing this one, and its drawing overlaps this one's readback.
    pub fn start_views<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<PendingViews<'a>> {
        let (target, mut views) = (target.into(), Vec::new());
        let worlds = &Scenery::of_each(worlds);
        make_views(worlds, cameras, target.size(), &mut views)?;
        target.check(views.len())?;
        blocking(self.launch_views(worlds, &views, target, usize::MAX))
    }

    /// Waits for views and fills their target.
    pub fn finish_views(&mut self, mut pending: PendingViews<'_>) -> Result<Drawn> {
        blocking(self.land_views(&mut pending, 0))
    }

    /// Lands early parts as it goes, so that no more than `most_in_flight` wait.
    pub(super) async fn launch_views<'a>(
        &mut self,
        worlds: &[Scenery<'_>],
        views: &[View],
        mut target: Target<'a>,
        most_in_flight: usize,
    ) -> Result<PendingViews<'a>> {
        let mut pending = PendingViews { flights: VecDeque::new(), drawn: Drawn::default() };
        for views in views.chunks((ITEMS_A_SUBMISSION / target.pixels_per_view()).max(1)) {
            let mut part = target.take(views.len());
            let mut outputs = [None, None, None];
            for (plane, _, bytes) in part.wanted() {
                outputs[plane as usize] = Some(self.readback.output(bytes.len().div_ceil(4)));
            }
            let mut planes = Planes::new(part.size().x, part.size().y)?;
            planes.layout = part.layout();
            planes.buffers = outputs.each_ref().map(|output| Some(output.as_ref()?.storage.slice(..)));
            let (encoder, ()) =
                self.record(|recorder, encoder| recorder.record_views(encoder, worlds, views, planes))?;
            let flight =
                self.readback.submit(encoder, outputs.into_iter().flatten().collect(), &self.recorder.spans)?;
            pending.flights.push_back((flight, part));
            self.land_views(&mut pending, most_in_flight).await?;
        }
        Ok(pending)
    }

    /// Lands all the parts but the last few, and says what has been drawn so far.
    pub(super) async fn land_views(&mut self, pending: &mut PendingViews<'_>, leave: usize) -> Result<Drawn> {
        for (flight, mut part) in pending.flights.drain(..pending.flights.len().saturating_sub(leave)) {
            let mut planes: Vec<_> = part.wanted().collect();
            let copy = |number: usize, words: &[u32]| {
                let (_, _, bytes) = &mut planes[number];
                bytes.copy_from_slice(&bytemuck::cast_slice(words)[..bytes.len()]);
            };
            pending.drawn.overflowed |= self.readback.land(flight, copy).await?;
        }
        Ok(pending.drawn)
    }
}
