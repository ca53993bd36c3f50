//! The calls that draw.

use super::calls::Engine;
use super::device::Job;
use crate::error::{Result, within};
use crate::limits;
use crate::render::camera::make_views;
use crate::render::{Camera, Drawn, Target};
use crate::threads::Threads;
use crate::world::World;
use crate::world::scenery::Scenery;

/// A batch is drawn in parts of about this many samples.
const SAMPLES_A_PART: usize = 1 << 24;

impl Engine {
    /// Draws one view into a [`Frame`](crate::Frame) or a [`Target`].
    pub fn render<'a>(&mut self, world: &World, camera: &Camera, target: impl Into<Target<'a>>) -> Result<Drawn> {
        self.render_views(&[world], std::slice::from_ref(camera), target)
    }

    /// Draws one view for each camera. The cameras are dealt out to the worlds in equal runs: one
    /// world for all, one for each, or anything between.
    pub fn render_views<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<Drawn> {
        self.block(async |engine| engine.render_views_async(worlds, cameras, target).await)
    }

    /// [`Self::render_views`], awaited.
    pub async fn render_views_async<'a>(
        &mut self,
        worlds: &[&World],
        cameras: &[Camera],
        target: impl Into<Target<'a>>,
    ) -> Result<Drawn> {
        match worlds {
            // A frame allocates nothing.
            &[world] => self.draw_scenery(&[world.into()], cameras, target.into()).await,
            _ => self.draw_scenery(&Scenery::of_each(worlds), cameras, target.into()).await,
        }
    }

    pub(crate) async fn draw_scenery(
        &mut self,
        worlds: &[Scenery<'_>],
        cameras: &[Camera],
        target: Target<'_>,
    ) -> Result<Drawn> {
        if self.samples() > 1 && target.planes[0].is_some() {
            return self.draw_finely(worlds, cameras, target).await;
        }
        self.draw(worlds, cameras, target).await
    }

    /// With one sample for each pixel.
    async fn draw(&mut self, worlds: &[Scenery<'_>], cameras: &[Camera], mut target: Target<'_>) -> Result<Drawn> {
        make_views(worlds, cameras, target.size, &mut self.views)?;
        target.check(cameras.len())?;
        let views = std::mem::take(&mut self.views);
        let mut drawn = Drawn::default();
        let result = self.run(Job::Views(worlds, &views, target.reborrow(), &mut drawn)).await;
        self.views = views;
        result.map(|()| drawn)
    }

    /// The samples each way from which a pixel's colour is found; 1 unless set.
    pub fn samples(&self) -> u32 {
        self.sampling.each_way
    }

    /// Sets [that number](Self::samples), up to 3. Depth and ids keep one sample, at the pixel's centre.
    pub fn set_samples(&mut self, samples: u32) -> Result<()> {
        within("the number of samples", samples, 1..=limits::SAMPLES).map(|samples| self.sampling.each_way = samples)
    }

    async fn draw_finely(
        &mut self,
        worlds: &[Scenery<'_>],
        cameras: &[Camera],
        mut target: Target<'_>,
    ) -> Result<Drawn> {
        let each_way = self.samples();
        let size = target.size * each_way;
        let fine =
            Target::new(size.x, size.y).map_err(|error| error.at(format_args!("with {each_way} samples each way")))?;
        make_views(worlds, cameras, target.size, &mut Vec::new())?;
        target.check(cameras.len())?;
        let mut colour = Target { planes: [target.planes[0].take(), None, None], ..target };
        let mut drawn = Drawn::default();
        if target.wanted().next().is_some() {
            drawn = self.draw(worlds, cameras, target).await?;
        }
        let a_world = (cameras.len() / worlds.len().max(1)).max(1);
        let at_once = (SAMPLES_A_PART / fine.pixels_per_view()).max(1);
        let worlds_at_once = (at_once / a_world).max(1);
        for (worlds, cameras) in worlds.chunks(worlds_at_once).zip(cameras.chunks(worlds_at_once * a_world)) {
            for cameras in cameras.chunks(at_once) {
                let mut samples = std::mem::take(&mut self.sampling.samples);
                samples.resize(cameras.len() * fine.pixels_per_view(), [0; 4]);
                let result = self.draw(worlds, cameras, Target::new(size.x, size.y)?.with_colour(&mut samples)).await;
                self.sampling.samples = samples;
                drawn.overflowed |= result?.overflowed;
                self.sampling.resolve(self.device.threads().unwrap_or(Threads::caller()), colour.take(cameras.len()));
            }
        }
        Ok(drawn)
    }
}
