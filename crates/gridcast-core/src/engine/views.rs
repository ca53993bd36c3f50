//! Batches of views on the CPU.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Level;

use crate::light::cache::{Cache, Lit};
use crate::light::per_world::Plans;
use crate::render::camera::View;
use crate::render::reference::draw_plainly;
use crate::render::tuned::{self, Scene, Strip};
use crate::render::{Drawn, Target};
use crate::threads::{PerThread, Threads};
use crate::world::lights::light::{LAMP_BITS, Lamp};
use crate::world::scenery::Scenery;

/// A view with no more pixels than this is not worth sharing among threads.
const SMALL_VIEW: usize = 1 << 16;

/// What drawing keeps from call to call.
#[derive(Default)]
pub struct Renderer {
    scratch: PerThread<tuned::Scratch>,
    strips: Vec<Strip>,
    plans: Plans,
    cache: Cache,
}

impl Renderer {
    /// With threads it runs the tuned kernels, and without them the reference.
    pub fn draw(
        &mut self,
        threads: Option<&Threads>,
        worlds: &[Scenery<'_>],
        views: &[View],
        mut target: Target<'_>,
    ) -> Drawn {
        let Self { scratch, strips, plans, cache } = self;
        worlds.iter().filter(|world| world.is_lit()).for_each(|world| _ = plans.follow(world));
        cache.fit(plans);
        let cache = &*cache;
        let (pixels, overflowed) = (target.pixels_per_view(), AtomicBool::new(false));
        let note = |happened: bool| {
            if happened {
                overflowed.store(true, Ordering::Relaxed);
            }
        };
        let level = threads.map_or(Level::baseline(), |threads| threads.level);
        let tasks = views.iter().map(|view| {
            let world = &worlds[view.world as usize];
            let light =
                plans.get(world).map(|plan| Lit { world, plan, cache, level: threads.map(|threads| threads.level) });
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
        Drawn { overflowed: overflowed.into_inner() }
    }
}

/// A view that no light can reach is drawn by the faster path for ambient light alone.
fn cull_light(scene: Scene<'_>) -> Scene<'_> {
    let cell = f64::from(1 << LAMP_BITS);
    let is_in_view = |lamp: &Lamp| {
        lamp.squared != 0 && scene.view.may_see(lamp.position.as_dvec2() / cell, f64::from(lamp.reach) / cell + 1.0)
    };
    let may_show = |lit: &Lit<'_>| !lit.plan.lighting[0].has_only_lamps() || lit.plan.lamps.iter().any(is_in_view);
    Scene { light: scene.light.filter(may_show), ..scene }
}
