//! Batches of views on the CPU.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Level;

use crate::error::Result;
use crate::light::cache::{self, LightCache};
use crate::light::map::LightMap;
use crate::light::per_world::PerWorld;
use crate::render::camera::{View, in_any_view};
use crate::render::reference::draw_plainly;
use crate::render::tuned::{self, Scene, Strip};
use crate::render::{Drawn, Target};
use crate::threads::{PerThread, Threads};
use crate::world::World;

/// A view with no more pixels than this is not worth sharing among threads.
const SMALL_VIEW: usize = 1 << 16;

/// What drawing keeps from call to call.
#[derive(Default)]
pub struct Renderer {
    scratch: PerThread<tuned::Scratch>,
    strips: Vec<Strip>,
    lights: PerWorld<LightCache>,
    light_scratch: cache::Scratch,
}

impl Renderer {
    /// With threads it runs the tuned kernels, and without them the reference.
    pub fn draw(
        &mut self,
        threads: Option<&Threads>,
        worlds: &[&World],
        views: &[View],
        mut target: Target<'_>,
    ) -> Result<Drawn> {
        let Self { scratch, strips, lights, light_scratch } = self;
        let mut lights_recomputed = 0;
        lights.begin(worlds);
        for views in views.chunk_by(|a, b| a.world == b.world) {
            let world = worlds[views[0].world as usize];
            if !world.lights.lamps().is_empty() {
                let update = |cache: &mut LightCache| cache.update(world, in_any_view(views), threads, light_scratch);
                lights_recomputed += lights.update(world, update, LightCache::bytes)?;
            }
        }
        let (pixels, overflowed) = (target.pixels_per_view(), AtomicBool::new(false));
        let note = |happened: bool| {
            if happened {
                overflowed.store(true, Ordering::Relaxed);
            }
        };
        let level = threads.map_or(Level::baseline(), |threads| threads.level);
        let tasks = views.iter().map(|view| {
            let world = worlds[view.world as usize];
            let light = lights.get(world).map_or_else(LightMap::default, LightCache::map);
            (Scene { world, light, view, level }, target.take(1))
        });
        let are_many = threads.is_some_and(|threads| views.len() >= 4 * threads.count());
        match threads {
            None => tasks.for_each(|(scene, target)| note(draw_plainly(scene.world, scene.light, scene.view, target))),
            Some(threads) if pixels <= SMALL_VIEW || (pixels <= 8 * SMALL_VIEW && are_many) => {
                threads.share(scratch, tasks, |own, (scene, target)| note(cull_light(scene).draw_alone(own, target)));
            }
            Some(threads) => {
                tasks.for_each(|(scene, target)| note(cull_light(scene).draw_shared(threads, scratch, strips, target)))
            }
        }
        Ok(Drawn { overflowed: overflowed.into_inner(), lights_recomputed })
    }
}

/// A view that no light can reach is drawn by the faster path for ambient light alone.
fn cull_light(scene: Scene<'_>) -> Scene<'_> {
    let in_view = scene.world.lights().any(|(_, light)| scene.view.may_see(light.position, light.radius + 1.0));
    if in_view { scene } else { Scene { light: LightMap::default(), ..scene } }
}
