//! What things see. Each environment's things are guests in its world, which is neither copied nor changed.

use super::batch::{Env, Things, blame, world_at};
use super::thing::Thing;
use crate::batch::total;
use crate::engine::Engine;
use crate::error::{Result, invalid, within};
use crate::grid::check_inside;
use crate::pose::Pose;
use crate::render::{Camera, Drawn, PixelId, Target};
use crate::world::World;
use crate::world::guests::{GuestLamps, Guests};
use crate::world::lights::light::{Light, SMALLEST_LIGHT};
use crate::world::scenery::Scenery;
use crate::world::sprites::sprite::{Placement, Sprite, SpriteId};
use crate::{fixed, limits};

/// A batch is drawn in parts that read about this much memory, so that it is still in the cache when their views are drawn.
const BYTES_A_PART: usize = 1 << 20;
const BYTES_A_WORLD: usize = 4 << 10;
const CACHE_LINE: usize = 64;
const BYTES_A_GUEST: usize = 160;
/// Each thread gets some environments, however large their worlds' own lists of sprites are.
const FEWEST_ENVS_A_PART: usize = 16;
const NOTHING: i32 = -1;

/// How a thing looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// In degrees, from side to side; 90 unless set.
    pub fov: f64,
    /// Degrees above the horizontal.
    pub pitch: f64,
    /// Above its feet. `None` is the world's eye height.
    pub height: Option<f64>,
}

impl Default for Eye {
    fn default() -> Self {
        Self { fov: 90.0, pitch: 0.0, height: None }
    }
}

/// Planes that say which thing each pixel shows. Where it shows none, they have -1.
#[derive(Debug, Default)]
pub struct Tags<'a> {
    /// Its index.
    pub things: Option<&'a mut [i32]>,
    /// Its [label](Thing::label).
    pub labels: Option<&'a mut [i32]>,
}

/// One environment, while it is drawn.
struct Staged<'a> {
    guests: &'a mut Guests,
    lamps: Option<GuestLamps>,
    cameras: &'a mut [Camera],
    /// The length of a cell.
    cell: f64,
}

/// Brings a small world's tables into the cache. Nothing waits on these reads, so they overlap, as a ray's cannot.
#[inline]
fn read_ahead(world: &World) {
    let stacks = world.map.stacks();
    let tables: [&[u8]; 4] = [
        bytemuck::cast_slice(&world.grid().cells),
        bytemuck::cast_slice(&stacks.stacks),
        bytemuck::cast_slice(&stacks.solids.items),
        bytemuck::cast_slice(&world.pictures.rows),
    ];
    for table in tables.into_iter().filter(|table| table.len() <= BYTES_A_WORLD) {
        std::hint::black_box(table.iter().step_by(CACHE_LINE).fold(0, |all, byte| all | byte));
    }
}

/// The sprites that a thing takes. A box's lid is its first.
fn sprites_of(thing: &Thing) -> usize {
    usize::from(thing.visible) * if thing.boxed { 6 } else { 1 }
}

#[inline]
fn invite(thing: &Thing, world: &World, guests: &mut Guests) -> Result<()> {
    within("size, in cells,", thing.size.max_element(), 0.0..=limits::SPRITE_SIZE)?;
    let mut sprite = Sprite::new(thing.texture, thing.position);
    sprite.bottom = thing.feet;
    sprite.size = thing.size;
    sprite.yaw = thing.yaw;
    sprite.frame = thing.frame;
    sprite.tint = thing.tint;
    sprite.emissive = thing.emissive;
    if !thing.boxed {
        return guests.add(&sprite, world);
    }
    check_inside(world, "its cell", thing.position.floor().as_ivec2())?;
    for (placement, bottom) in [(Placement::Floor, thing.top()), (Placement::Ceiling, thing.feet)] {
        guests
            .add_face(&Sprite { placement, bottom, size: thing.size.with_y(thing.size.x), ..sprite.clone() }, world)?;
    }
    [0.0, 90.0, 180.0, 270.0].map(|turn| thing.yaw + turn).into_iter().try_for_each(|yaw| {
        let position = thing.position + fixed::unit(yaw) * thing.size.x / 2.0;
        guests.add_face(&Sprite { placement: Placement::Wall, position, yaw, ..sprite.clone() }, world)
    })
}

impl Staged<'_> {
    /// `eye` gives that of each listed thing.
    fn set(&mut self, env: &Env<'_>, which: &[usize], eye: impl Fn(usize) -> Eye) -> Result<()> {
        self.cell = env.units.cell();
        self.guests.begin(env.world, env.things.len());
        for (index, thing) in env.things.iter().enumerate().filter(|(_, thing)| thing.visible) {
            invite(thing, env.world, self.guests).map_err(blame(env.number, index))?;
        }
        self.set_lamps(env)?;
        // Those that are listed in order need no search from the start.
        let mut counted = (0, self.guests.first_id());
        for (number, (camera, &index)) in self.cameras.iter_mut().zip(which).enumerate() {
            let (from, id) = if index < counted.0 { (0, self.guests.first_id()) } else { counted };
            counted = (index, id + env.things[from..index].iter().map(sprites_of).sum::<usize>() as u32);
            let thing = &env.things[index];
            let Eye { fov, pitch, height } = eye(number);
            let own_sprite = thing.visible.then_some(SpriteId(counted.1));
            let level = Camera::new(Pose { position: thing.position, yaw: thing.yaw });
            *camera = Camera { fov, pitch, eye: Some(env.eye(index, height).z), own_sprite, ..level };
        }
        Ok(())
    }

    fn set_lamps(&mut self, env: &Env<'_>) -> Result<()> {
        let mut carriers =
            env.things.iter().enumerate().filter(|(_, thing)| thing.visible && thing.lamp > 0.0).peekable();
        if carriers.peek().is_none() {
            self.lamps = None;
            return Ok(());
        }
        let lights = carriers.map(|(index, thing)| {
            let radius = within("lamp, in cells,", thing.lamp.max(SMALLEST_LIGHT), 0.0..=limits::LIGHT_RADIUS);
            let light = Light::new(thing.position, radius.map_err(blame(env.number, index))?);
            Ok(Light { height: Some(thing.feet.midpoint(thing.top())), colour: thing.lamp_colour, ..light })
        });
        self.lamps.get_or_insert_default().set(env.world, lights)
    }
}

impl Things<'_> {
    /// Draws what each listed thing sees, with one eye for all or one for each. None sees its own picture, except in mirrors.
    /// A target with ids takes no tags.
    pub fn look(
        &self,
        engine: &mut Engine,
        worlds: &[&World],
        which: &[usize],
        eyes: &[Eye],
        mut target: Target<'_>,
        mut tags: Tags<'_>,
    ) -> Result<Drawn> {
        let rows = self.check_call(Some(worlds), which)?;
        Self::check_length("eyes", eyes.len(), if eyes.len() == 1 { 1 } else { rows })?;
        target.check(rows)?;
        let pixels = total(which.len(), target.pixels_per_view())?;
        for plane in [&tags.things, &tags.labels].into_iter().flatten() {
            Self::check_length("pixels in a plane of tags", plane.len(), total(self.count(), pixels)?)?;
            if target.planes[2].is_some() {
                return Err(invalid!("a target with ids takes no tags"));
            }
        }
        let mut guests = std::mem::take(&mut engine.guests);
        let mut drawn = Drawn::default();
        let mut draw_parts = || {
            let mut first = 0;
            while first < self.count() && rows > 0 {
                let count = self.part_from(first, worlds);
                worlds.get(first..first + count).into_iter().flatten().for_each(|world| read_ahead(world));
                guests.resize_with(guests.len().max(count), Guests::default);
                let [things, labels] =
                    [&mut tags.things, &mut tags.labels].map(|plane| plane.as_mut()?.split_off_mut(..count * pixels));
                let part = Part { things: self, worlds, which, eyes, first };
                let target = target.take(count * which.len());
                drawn.overflowed |=
                    part.draw(engine, &mut guests[..count], target, Tags { things, labels })?.overflowed;
                first += count;
            }
            Ok(())
        };
        let result = draw_parts();
        engine.guests = guests;
        result.map(|()| drawn)
    }

    /// How many environments are drawn together, from a place in the batch on.
    fn part_from(&self, first: usize, worlds: &[&World]) -> usize {
        let mut bytes = 0;
        let fitting = (first..self.count()).take_while(|&place| {
            bytes += BYTES_A_WORLD + Guests::bytes_for(world_at(worlds, place)) + self.each * BYTES_A_GUEST;
            bytes <= BYTES_A_PART
        });
        fitting.count().max(FEWEST_ENVS_A_PART).min(self.count() - first)
    }
}

/// The environments of a call from one place in the batch on.
struct Part<'a> {
    things: &'a Things<'a>,
    worlds: &'a [&'a World],
    which: &'a [usize],
    eyes: &'a [Eye],
    first: usize,
}

impl Part<'_> {
    fn draw(
        &self,
        engine: &mut Engine,
        guests: &mut [Guests],
        mut target: Target<'_>,
        mut tags: Tags<'_>,
    ) -> Result<Drawn> {
        let Self { things, worlds, which, eyes, first } = *self;
        let envs = &things.envs[first..];
        let mut cameras = vec![Camera::new(Pose::default()); guests.len() * which.len()];
        let mut staged = Vec::with_capacity(guests.len());
        for ((guests, cameras), (number, _)) in guests.iter_mut().zip(cameras.chunks_mut(which.len())).zip(envs) {
            let lamps = if engine.guest_lamps.is_empty() { None } else { engine.guest_lamps.remove(number) };
            staged.push(Staged { guests, lamps, cameras, cell: 1.0 });
        }
        engine.try_each(&mut staged, |place, staged| {
            let eye = |number: usize| eyes[((first + place) * which.len() + number).min(eyes.len() - 1)];
            staged.set(&things.env(worlds, first + place)?, which, eye)
        })?;
        let staged = Vec::from_iter(staged.into_iter().map(|staged| (staged.lamps, staged.cell)));
        let scenery = Vec::from_iter(guests.iter().zip(&staged).zip(first..).map(|((guests, (lamps, _)), place)| {
            Scenery::with_guests(world_at(worlds, place), guests, lamps.as_ref())
        }));
        let mut planes = target.reborrow();
        if let Some(ids) = tags.things.as_deref_mut().or(tags.labels.as_deref_mut()) {
            planes = planes.with_ids(bytemuck::cast_slice_mut(ids));
        }
        let size = planes.size;
        let drawn =
            engine.block(async |engine| engine.draw_scenery(&scenery, &cameras, planes).await).map_err(|error| {
                // The engine knows a camera only by its place in this part.
                let rows = scenery
                    .iter()
                    .zip(envs)
                    .flat_map(|(scenery, env)| which.iter().map(move |&index| (scenery, env.0, index)));
                let refusal = |((scenery, number, index), camera): (_, &Camera)| {
                    camera.view(scenery, size).err().map(blame(number, index))
                };
                rows.zip(&cameras).find_map(refusal).unwrap_or(error)
            })?;
        let pixels = which.len() * target.pixels_per_view();
        if let Some(depth) = target.planes[1].as_deref_mut().filter(|_| things.is_metric) {
            for (depths, &(_, cell)) in bytemuck::cast_slice_mut::<_, f32>(depth).chunks_mut(pixels).zip(&staged) {
                depths.iter_mut().for_each(|depth| *depth = (f64::from(*depth) * cell) as f32);
            }
        }
        if tags.things.is_some() || tags.labels.is_some() {
            let mut split =
                || [&mut tags.things, &mut tags.labels].map(|plane| plane.as_mut()?.split_off_mut(..pixels));
            let mut parts = Vec::from_iter(staged.iter().map(|_| split()));
            engine.try_each(&mut parts, |place, planes| {
                tag(envs[place].1, guests[place].first_id(), planes);
                Ok(())
            })?;
        }
        engine.guest_lamps.extend(envs.iter().zip(staged).filter_map(|(env, (lamps, _))| Some((env.0, lamps?))));
        Ok(drawn)
    }
}

/// Turns the ids in the first of the planes into things and labels.
fn tag(things: &[Thing], first_id: u32, planes: &mut [Option<&mut [i32]>; 2]) {
    let mut owners = Vec::with_capacity(things.len() + 1);
    for (index, thing) in (0..).zip(things) {
        owners.extend(std::iter::repeat_n([index, thing.label], sprites_of(thing)));
    }
    // A world's own sprite has a lower slot, and perhaps a generation that puts its id beyond them all.
    let guest =
        |id: i32| PixelId(id as u32).sprite().and_then(|sprite| owners.get(sprite.0.wrapping_sub(first_id) as usize));
    let owner = |id: i32| guest(id).copied().unwrap_or([NOTHING; 2]);
    match planes {
        [Some(things), Some(labels)] => {
            things.iter_mut().zip(&mut **labels).for_each(|(id, label)| [*id, *label] = owner(*id))
        }
        [Some(things), None] => things.iter_mut().for_each(|id| *id = owner(*id)[0]),
        [None, Some(labels)] => labels.iter_mut().for_each(|id| *id = owner(*id)[1]),
        [None, None] => {}
    }
}
