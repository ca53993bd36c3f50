//! Floors, slopes, boxes, lifts and mirrors against brute force.

use gridcast::app::tall_scenes::{add_boxes, add_floors, add_lifts, add_mirrors, add_slopes};
use gridcast::glam::{DVec2, DVec3};

use super::prisms::{Prism, prisms};
use super::worlds::add_texture;
use crate::scenes::{CORNERS, between};
use crate::*;

const SIDE: u32 = 7;
/// Faces this near each other coincide.
const FLUSH: f64 = 2e-4;

fn random_tile(index: usize, textures: &[TextureId; 8], random: &mut Rng) -> Tile {
    let mut texture = || textures[random.usize(0..8)];
    let mut tile = Tile::open(texture(), (index % 2 == 1).then(&mut texture));
    tile.walls = [(); 4].map(|()| texture());
    tile.roof = Some(texture()).filter(|_| !index.is_multiple_of(3));
    tile.shape = match index / 2 {
        0..2 => Shape::Block,
        2 => Shape::Thin([Axis::EastWest, Axis::NorthSouth][random.usize(0..2)]),
        3 => Shape::Wedge(CORNERS[random.usize(0..4)]),
        _ => Shape::Open,
    };
    tile.see_through = tile.shape != Shape::Open && random.u32(0..5) == 0;
    if random.u32(0..3) == 0 {
        tile.floor_height = between(random, -0.2, 0.25);
        tile.ceiling_height = between(random, 0.7, 1.3);
    }
    tile.roof_height = random.bool().then(|| tile.ceiling_height + between(random, 0.05, 0.3));
    tile
}

fn tall_world(random: &mut Rng, has_mirrors: bool) -> (World, Vec<Prism>) {
    let mut world = World::new(SIDE, SIDE).unwrap();
    let textures = std::array::from_fn(|_| add_texture(&mut world, random, 1));
    world.edit_tile(TileId::EMPTY, |tile| *tile = Tile::open(textures[0], None)).unwrap();
    let tiles = Vec::from_iter((0..32).map(|index| world.add_tile(random_tile(index, &textures, random)).unwrap()));
    world.fill(|_| tiles[2 * random.usize(0..16)]).unwrap();
    for add in [add_slopes, add_boxes, add_lifts, add_floors] {
        if random.u32(0..4) != 0 {
            add(&mut world, random).unwrap();
        }
    }
    if has_mirrors {
        add_mirrors(&mut world, random).unwrap();
    }
    for cell in (0..world.floors().len())
        .flat_map(|floor| cells(&room(SIDE)).map(move |cell| FloorCell { cell, floor }).collect::<Vec<_>>())
    {
        world.activate(cell, Face::North).unwrap();
    }
    world.advance(between(random, 0.0, 0.3)).unwrap();
    let prisms = prisms(&world);
    (world, prisms)
}

/// A point that is at least `room` from every solid, and not far above one.
fn free_point(prisms: &[Prism], random: &mut Rng, room: f64) -> DVec3 {
    let side = f64::from(SIDE);
    let point = || DVec3::new(between(random, 0.0, side), between(random, 0.0, side), between(random, 0.0, 4.5));
    let is_free = |&point: &DVec3| prisms.iter().all(|prism| prism.gap(point) > room);
    let is_low = |&point: &DVec3| first_met(prisms, point, DVec3::NEG_Z, true).is_some_and(|depth| depth < 1.5 + room);
    std::iter::repeat_with(point).filter(is_free).find(is_low).unwrap()
}

fn first_met(prisms: &[Prism], from: DVec3, along: DVec3, meets_panes: bool) -> Option<f64> {
    let met = prisms.iter().filter(|prism| meets_panes || !prism.is_pane).filter_map(|prism| {
        prism.enter(from, along).filter(|(_, normal)| !prism.is_pane || normal.z == 0.0 || meets_panes)
    });
    met.map(|(depth, _)| depth).min_by(f64::total_cmp)
}

/// What a pixel may show. `alpha` is out of 256.
#[derive(Clone, Copy, Debug, Default)]
struct Shown {
    depth: f64,
    id: u32,
    colour: DVec3,
    alpha: f64,
    normal: DVec3,
    floor: usize,
    is_box: bool,
    reflections: u32,
}

#[derive(Clone, Copy)]
struct Sightline<'a> {
    world: &'a World,
    prisms: &'a [Prism],
    /// The eye as mirrors have moved it, and the depth from which the line counts.
    eye: DVec3,
    since: f64,
    along: DVec3,
    forward: DVec2,
    right: DVec2,
    reflections: u32,
}

impl Sightline<'_> {
    fn sample(&self, texture: TextureId, place: DVec2) -> Shown {
        let texture = self.world.texture(texture).unwrap();
        let texel = (place.fract_gl() * texture.size().as_dvec2()).as_uvec2().min(texture.size() - 1);
        let [red, green, blue, alpha] = texture.rgba().as_chunks().0[(texel.y * texture.size().x + texel.x) as usize];
        let alpha = f64::from(alpha) + f64::from(alpha / 128);
        Shown { colour: DVec3::new(red.into(), green.into(), blue.into()), alpha, ..Shown::default() }
    }

    fn surface(&self, prism: &Prism, depth: f64, normal: DVec3) -> Shown {
        let point = self.eye + self.along * depth;
        let mut shown = if normal.z != 0.0 {
            self.sample(if normal.z > 0.0 { prism.top } else { prism.bottom }, point.truncate() / prism.texture_size)
        } else {
            let face = if normal.y == 0.0 { 2.0 - normal.x } else { 1.0 + normal.y.signum() } as usize;
            let across = point[face % 2] * if face < 2 { -1.0 } else { 1.0 };
            self.sample(prism.walls[face], DVec2::new(across, prism.base - point.z) / prism.texture_size)
        };
        if normal.z == 0.0 && normal.y != 0.0 {
            shown.colour *= if normal.x == 0.0 { 200.0 } else { 228.0 } / 256.0;
        }
        Shown { depth, id: prism.id, normal, floor: prism.cell.floor, is_box: prism.is_box, ..shown }
    }

    fn sprite(&self, id: SpriteId, sprite: &Sprite) -> Option<Shown> {
        let depth = (sprite.position - self.eye.truncate()).dot(self.forward);
        let point = self.eye + self.along * depth;
        let across = (point.truncate() - sprite.position).dot(self.right) / sprite.size.x + 0.5;
        // A mirror shows the side that faces it, as one who stood there would see it.
        let across = if self.forward.perp().dot(self.right) > 0.0 { across } else { 1.0 - across };
        let place = DVec2::new(across, 1.0 - (point.z - sprite.bottom) / sprite.size.y);
        let is_met = depth > self.since.max(1.0 / 64.0) && place.floor() == DVec2::ZERO;
        is_met.then(|| Shown { depth, id: (1 << 31) + id.index(), ..self.sample(sprite.texture, place) })
    }

    /// An opaque surface with what it reflects.
    fn reflecting(&self, prism: &Prism, own: Shown) -> Vec<Shown> {
        let Shown { depth, normal, .. } = own;
        let share = if normal.z == 0.0 { prism.mirrors[0] } else { prism.mirrors[1] * normal.z.max(0.0) };
        if share == 0.0 || self.reflections == limits::REFLECTIONS {
            return vec![own];
        }
        let along = self.along.reflect(normal);
        let [forward, right] = [self.forward, self.right].map(|way| way.extend(0.0).reflect(normal).truncate());
        let eye = self.eye + (self.along - along) * depth;
        let beyond = Self { eye, since: depth, along, forward, right, reflections: self.reflections + 1, ..*self };
        let blend = |seen: Shown| Shown {
            colour: own.colour.lerp(seen.colour, share),
            reflections: seen.reflections + 1,
            ..own
        };
        beyond.look().into_iter().map(blend).collect()
    }

    /// There is more than one answer where faces coincide.
    fn look(&self) -> Vec<Shown> {
        // Glass that touches a mirror may count as entered anew.
        let start = |prism: &Prism| self.since - if prism.is_pane { FLUSH } else { 0.0 };
        let entries = self
            .prisms
            .iter()
            .filter_map(|prism| Some((prism, prism.enter(self.eye + self.along * start(prism), self.along)?)));
        let met = entries.map(|(prism, (depth, normal))| (prism, self.surface(prism, start(prism) + depth, normal)));
        let (panes, opaque): (Vec<_>, Vec<_>) = met.partition(|(prism, _)| prism.is_pane);
        let nearest = opaque.iter().map(|(_, shown)| shown.depth).fold(f64::INFINITY, f64::min);
        let coinciding = opaque.iter().filter(|(_, shown)| shown.depth <= nearest + FLUSH);
        let mut answers = Vec::from_iter(coinciding.flat_map(|&(prism, shown)| self.reflecting(prism, shown)));
        answers.extend(nearest.is_infinite().then(|| Shown { depth: nearest, ..Shown::default() }));
        let sprites = self.world.sprites().filter_map(|(id, sprite)| self.sprite(id, sprite));
        let mut layers =
            Vec::from_iter(panes.iter().map(|&(_, shown)| shown).filter(|pane| pane.normal.z == 0.0).chain(sprites));
        layers.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        for (index, over) in layers.iter().enumerate().filter(|(_, layer)| layer.depth <= nearest + FLUSH) {
            let lay = |under: &Shown| Shown {
                colour: under.colour.lerp(over.colour, over.alpha / 256.0),
                ..if over.alpha >= 128.0 { *over } else { *under }
            };
            let coincides = |other: &&Shown| (other.depth - over.depth).abs() <= FLUSH;
            let is_sure = (self.since + FLUSH..nearest - FLUSH).contains(&over.depth)
                && layers[index.saturating_sub(1)..].iter().filter(coincides).count() == 1;
            let covered = Vec::from_iter(answers.iter().map(lay));
            answers = if is_sure { covered } else { [answers, covered].concat() };
        }
        answers
    }
}

fn camera_at(eye: DVec3, random: &mut Rng) -> Camera {
    let mut camera = unshaded(eye.x, eye.y, between(random, 0.0, 360.0));
    camera.fov = between(random, 50.0, 110.0);
    camera.pitch = between(random, -30.0, 20.0);
    camera.eye = Some(eye.z);
    camera
}

/// Holds every pixel of some frames against brute force, and counts those that each of `kinds` picks out.
fn compare<const N: usize>(has_mirrors: bool, kinds: [fn(&Shown) -> bool; N]) -> [u32; N] {
    let random = &mut Rng::with_seed(1);
    let size = DVec2::new(40.0, 30.0);
    let steps = [0.0, -0.003, 0.003, -0.04, 0.04];
    let nudges = Vec::from_iter(steps.into_iter().flat_map(|y| steps.map(|x| DVec2::new(x, y))));
    let mut counts = [0; N];
    let mut nudged = 0;
    let mut strays = Vec::new();
    for round in 0..120 {
        let (mut world, prisms) = tall_world(random, has_mirrors);
        for _ in 0..8 {
            let middle = free_point(&prisms, random, 0.3);
            let mut sprite = Sprite::new(TextureId::from_index(random.u16(1..9)), middle.truncate());
            sprite.size = DVec2::splat(0.35);
            sprite.bottom = middle.z - 0.175;
            world.add_sprite(sprite).unwrap();
        }
        let eye = free_point(&prisms, random, 0.2);
        let camera = camera_at(eye, random);
        let frame = draw(&mut reference(), &world, &camera, size.as_uvec2().into());
        let forward = camera.pose.direction();
        let focal = size.x / 2.0 / camera.plane().length();
        let middle = size / 2.0 + DVec2::Y * (camera.pitch.to_radians().tan() * focal).round();
        let along = |point: DVec2| {
            (forward + forward.perp() * (point.x - middle.x) / focal).extend((middle.y - point.y) / focal)
        };
        let look = |point: DVec2| {
            let along = along(point);
            Sightline {
                world: &world,
                prisms: &prisms,
                eye,
                since: 0.0,
                along,
                forward,
                right: forward.perp(),
                reflections: 0,
            }
            .look()
        };
        for pixel in cells(&World::new(size.x as u32, size.y as u32).unwrap()) {
            let centre = pixel.as_dvec2() + 0.5;
            let ([red, green, blue, _], depth, id) = at(&frame, pixel.x as u32, pixel.y as u32);
            let colour = DVec3::new(red.into(), green.into(), blue.into());
            let depth = f64::from(depth);
            let agreeing = |&nudge: &DVec2| {
                let agrees = |shown: &Shown| {
                    let allowed = 0.001 + shown.depth * if nudge == DVec2::ZERO { 1e-4 } else { 0.03 };
                    let is_as_deep = shown.depth == depth || (shown.depth - depth).abs() <= allowed;
                    shown.id == id.0
                        && is_as_deep
                        && shown.colour.abs_diff_eq(colour, 3.0 + f64::from(shown.reflections))
                };
                look(centre + nudge).into_iter().find(agrees).map(|shown| (nudge, shown))
            };
            let Some((nudge, shown)) = nudges.iter().find_map(agreeing) else {
                strays.push(format!("round {round} at {centre}: {colour}, {depth}, {id:?}, but {:?}", look(centre)));
                continue;
            };
            nudged += u32::from(nudge != DVec2::ZERO);
            counts.iter_mut().zip(kinds).for_each(|(count, is_it)| *count += u32::from(is_it(&shown)));
        }
    }
    // A face that is seen edge on can fall between the nudges, and a texture can wrap just past a face's edge.
    assert!(nudged < 100 && strays.len() < 15, "{nudged}, {strays:#?}");
    counts
}

#[test]
fn floors_slopes_boxes_and_lifts_agree_with_brute_force_in_colour_depth_and_id() {
    let counts = compare(
        false,
        [
            |shown| shown.floor > 0 && shown.normal.z > 0.0,
            |shown| shown.floor > 0 && shown.normal.z < 0.0,
            |shown| shown.normal.z > 0.0 && shown.normal.z < 1.0,
            |shown| shown.normal.z < 0.0 && shown.normal.z > -1.0,
            |shown| shown.is_box,
            |shown| shown.id >> 31 == 1,
        ],
    );
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn mirrors_and_water_agree_with_brute_force() {
    let counts = compare(
        true,
        [
            |shown| shown.reflections > 0 && shown.normal.z > 0.0,
            |shown| shown.reflections > 0 && shown.normal.z == 0.0,
            |shown| shown.reflections > 0 && shown.normal.x * shown.normal.y != 0.0,
            |shown| shown.reflections >= 3,
        ],
    );
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn picks_and_traces_meet_what_brute_force_does_on_every_floor() {
    let random = &mut Rng::with_seed(2);
    let mut upstairs = 0;
    for _ in 0..60 {
        let (world, prisms) = tall_world(random, true);
        for _ in 0..40 {
            let eye = free_point(&prisms, random, 0.05);
            let camera = camera_at(eye, random);
            let along = camera.pose.direction().extend(camera.pitch.to_radians().tan());
            let expected = first_met(&prisms, eye, along, false).filter(|&depth| depth < 30.0);
            let contact = world.trace(eye, eye + along * 30.0, 0.0, Stops::Sight, |_, _| false).unwrap();
            let found = contact.map(|contact| contact.distance / along.length());
            assert!((found.unwrap_or(30.0) - expected.unwrap_or(30.0)).abs() < 0.003, "{contact:?}, {expected:?}");
            let pick = world.pick(&camera, [601, 401], [300, 200]).unwrap().filter(|pick| pick.depth < 30.0);
            let named = contact
                .map(|met| (met.point, met.cell, met.floor))
                .into_iter()
                .chain(pick.map(|met| (met.point, met.cell, met.floor)));
            for (point, cell, floor) in named.filter(|&(_, cell, _)| world.contains(cell)) {
                let is_it = |prism: &Prism| prism.cell == FloorCell { cell, floor } && prism.gap(point).abs() < 0.005;
                assert!(prisms.iter().any(is_it), "{contact:?}, {pick:?}");
                upstairs += u32::from(floor > 0);
            }
            let ball = world.trace(eye, eye + along * 30.0, 0.04, Stops::Sight, |_, _| false).unwrap();
            let stop = ball.map_or(30.0, |ball| ball.distance / along.length());
            assert!(stop <= expected.unwrap_or(30.0), "{ball:?}");
            assert!(prisms.iter().all(|prism| prism.is_pane || prism.gap(eye + along * stop) > 0.01), "{ball:?}");
        }
    }
    assert!(upstairs > 500, "{upstairs}");
}

#[test]
fn a_flat_ray_meets_the_boxes_that_span_the_eye_height_of_its_floor() {
    let random = &mut Rng::with_seed(3);
    let mut hits = 0;
    for _ in 0..60 {
        let (mut world, _) = tall_world(random, false);
        for id in Vec::from_iter(world.tiles().map(|(id, _)| id)) {
            world
                .edit_tile(id, |tile| (tile.shape, tile.ceiling, tile.see_through) = (Shape::Open, None, false))
                .unwrap();
        }
        world.edit_atmosphere(|air| air.eye_height = 0.4321).unwrap();
        let boxes = Vec::from_iter(prisms(&world).into_iter().filter(|prism| prism.is_box));
        for (floor, height) in world.floors().iter().enumerate().cycle().take(60) {
            let pose = scenes::open_pose(world.floor_grid(floor).unwrap(), random);
            let from = pose.position.extend(height + 0.4321);
            let ray = Ray::new(pose.position, pose.direction(), Stops::Sight).unwrap();
            let found = ray.cast(world.floor_grid(floor).unwrap()).map(|hit| hit.distance());
            let is_inside = boxes.iter().any(|prism| prism.gap(from) < 0.0);
            let expected =
                if is_inside { Some(0.0) } else { first_met(&boxes, from, pose.direction().extend(0.0), true) };
            assert!((found.unwrap_or(99.0) - expected.unwrap_or(99.0)).abs() < 0.003, "{found:?}, {expected:?}");
            hits += u32::from(found.is_some());
        }
    }
    assert!(hits > 500, "{hits}");
}

/// A body that has fallen from somewhere, if it fits where it lands.
fn landed_body(world: &World, prisms: &[Prism], random: &mut Rng) -> Option<Body> {
    let start = free_point(prisms, random, 0.35);
    let mut body = Body::new(world, start.truncate());
    body.feet = start.z;
    body.radius = between(random, 0.1, 0.2);
    body.height = 0.3;
    body.step = 0.2;
    body.fall(world, 10.0, 9.0).unwrap();
    let is_barred = prisms.iter().any(|prism| prism.bars && prism.gap_aside(body.position) < body.radius);
    Some(body).filter(|body| body.feet < start.z && !is_barred && is_clear(prisms, body))
}

/// Whether its axis is in nothing. A rim may dip into slopes.
fn is_clear(prisms: &[Prism], body: &Body) -> bool {
    let axis = [0.01, 0.25, 0.5, 0.75, 0.99].map(|share| body.position.extend(body.feet + body.height * share));
    prisms.iter().all(|prism| axis.iter().all(|&point| prism.gap(point) > -1e-3))
}

#[test]
fn a_body_stands_on_any_floor_and_enters_nothing() {
    let random = &mut Rng::with_seed(4);
    let mut upstairs = 0;
    for round in 0..80 {
        let (world, prisms) = tall_world(random, false);
        for mut body in Vec::from_iter((0..8).filter_map(|_| landed_body(&world, &prisms, random))) {
            for _ in 0..25 {
                let before = body;
                let way = Pose::new(0.0, 0.0, between(random, 0.0, 360.0)).direction() * 0.4;
                body.slide(&world, way).unwrap();
                assert!(body.fall(&world, 10.0, 9.0).unwrap());
                assert!(is_clear(&prisms, &body), "round {round}: {before:?} by {way} to {body:?}");
                let foot = body.position.extend(body.feet);
                assert!(prisms.iter().any(|prism| prism.gap(foot) <= body.radius + 1e-3), "round {round}: {body:?}");
                upstairs += u32::from(body.feet > 1.0);
            }
        }
    }
    assert!(upstairs > 1000, "{upstairs}");
}

#[test]
fn a_body_can_follow_any_path_between_floors() {
    let random = &mut Rng::with_seed(5);
    let mut corners = 0;
    for round in 0..300 {
        let (world, prisms) = tall_world(random, false);
        let [Some(mut body), Some(goal)] = [(); 2].map(|()| landed_body(&world, &prisms, random)) else { continue };
        let path = Walker::new(&world, &body).with_drop(9.0).path(goal.position.extend(goal.feet)).unwrap();
        for corner in path.into_iter().flatten() {
            // It may brush the side of a slope, and so take a little longer.
            for _ in 0..(body.position.distance(corner.truncate()) * 30.0) as u32 + 3 {
                let way = (corner.truncate() - body.position).clamp_length_max(0.05);
                body.slide(&world, way).and_then(|()| body.fall(&world, 10.0, 9.0)).unwrap();
            }
            assert!(body.position.distance(corner.truncate()) < 1e-3, "round {round}: {body:?} is kept from {corner}");
            assert!(
                is_clear(&prisms, &body) && (body.feet - corner.z).abs() < 0.01,
                "round {round}: {body:?} at {corner}"
            );
            corners += 1;
        }
    }
    assert!(corners > 100, "{corners}");
}
