//! Equal bytes cannot show which path drew them, so these look inside.

use fastrand::Rng;
use glam::UVec2;

use super::*;
use crate::engine::Engine;
use crate::pose::Pose;
use crate::render::{Camera, Frame};
use crate::simd;
use crate::{Axis, Light, Shape, Sprite, Texture, Tile, TileId, World};

fn room(random: &mut Rng) -> World {
    let mut world = World::new(9, 9).unwrap();
    let noise = Texture::from_rgba(8, 8, (0..256).map(|_| random.u8(..)).collect()).unwrap();
    let noise = world.add_texture(noise).unwrap();
    world.edit_tile(TileId::EMPTY, |tile| *tile = Tile::open(noise, Some(noise))).unwrap();
    let wall = world.add_tile(Tile::wall(noise)).unwrap();
    world.fill(|cell| if cell.x % 8 == 0 || cell.y % 8 == 0 { wall } else { TileId::EMPTY }).unwrap();
    world
}

#[test]
fn rooms_are_traced_in_lanes_and_only_bare_ones_painted_directly() {
    for (level, has_step) in simd::levels().into_iter().flat_map(|level| [(level, false), (level, true)]) {
        let mut world = room(&mut Rng::with_seed(1));
        let step = world.add_tile(Tile { floor_height: 0.1, ..Tile::default() }).unwrap();
        world.set_cell([4, 5], if has_step { step } else { TileId::EMPTY }).unwrap();
        let view = Camera::new(Pose::new(3.3, 4.6, 25.0)).view(&(&world).into(), UVec2::new(64, 48)).unwrap();
        let (mut scratch, mut frame) = (Scratch::default(), Frame::new(64, 48).unwrap());
        Scene { world: &(&world).into(), light: None, view: &view, level }
            .draw_alone(&mut scratch, (&mut frame).into());
        assert_eq!(scratch.strips.iter().all(|strip| strip.is_direct), !has_step);
        assert!(scratch.builder.column.surfaces.is_empty(), "{level:?}: a column was traced alone");
    }
}

#[test]
fn lit_rooms_with_glass_and_sky_give_the_reference_bytes() {
    let random = &mut Rng::with_seed(2);
    for round in 0..60 {
        let mut world = room(random);
        let ground = world.tile_at([1, 1]).clone();
        let glass =
            Tile { see_through: true, ..ground.clone().with_shape(Shape::Thin(Axis::NorthSouth), ground.floor) };
        for tile in [glass, Tile { floor_height: 0.2, ceiling: None, ..ground.clone() }] {
            let tile = world.add_tile(tile).unwrap();
            (0..9).for_each(|_| world.set_cell([random.i32(1..8), random.i32(1..8)], tile).unwrap());
        }
        world.add_sprite(Sprite::new(ground.floor, [5.5, 4.5])).unwrap();
        world.add_light(Light::new([4.2, 4.2], 6.0)).unwrap();
        world.edit_atmosphere(|air| air.ambient = [60; 3]).unwrap();
        let camera = Camera::new(Pose::new(1.0 + random.f64() * 7.0, 1.0 + random.f64() * 7.0, random.f64() * 360.0));
        let draw = |mut engine: Engine| {
            let mut frame = Frame::new(41, if round % 10 == 0 { 600 } else { 70 }).unwrap().with_depth().with_ids();
            engine.render(&world, &camera, &mut frame).map(|_| frame).unwrap()
        };
        assert!(draw(Engine::cpu(1).unwrap()) == draw(Engine::reference()), "round {round}");
    }
}

#[test]
fn rays_that_meet_nothing_are_traced_in_lanes_and_give_the_reference_bytes() {
    let random = &mut Rng::with_seed(3);
    for round in 0..200 {
        let mut world = room(random);
        let wall = world.cell([0, 0]);
        let noise = world.tile_at([1, 1]).floor;
        let mut cells = random.fork();
        world.fill(|cell| if cell != [4, 4].into() && cells.u8(..8) == 0 { wall } else { TileId::EMPTY }).unwrap();
        let is_outdoors = random.bool();
        let has_sky_picture = random.bool();
        world.edit_tile(TileId::EMPTY, |tile| tile.ceiling = (!is_outdoors).then_some(noise)).unwrap();
        world.edit_atmosphere(|air| air.sky = has_sky_picture.then_some(noise)).unwrap();
        if random.bool() {
            world.add_light(Light::new([4.2, 4.2], 6.0)).unwrap();
        }
        let mut camera = Camera::new(Pose::new(4.1 + random.f64() * 0.8, 4.3, random.f64() * 360.0));
        camera.pitch = random.f64() * 60.0 - 30.0;
        if random.bool() {
            camera.draw_distance = 0.5 + random.f64() * 5.0;
        }
        let draw = |mut engine: Engine| {
            let mut frame = Frame::new(75, 50).unwrap().with_depth().with_ids();
            engine.render(&world, &camera, &mut frame).map(|_| frame).unwrap()
        };
        let mut right = draw(Engine::reference());
        assert!(
            Engine::cpu_at_each_simd_level(1).unwrap().into_iter().all(|engine| draw(engine) == right),
            "round {round}"
        );

        let view = camera.view(&(&world).into(), UVec2::new(75, 50)).unwrap();
        let mut scratch = Scratch::default();
        Scene { world: &(&world).into(), light: None, view: &view, level: simd::level() }
            .draw_alone(&mut scratch, (&mut right).into());
        assert!(scratch.builder.column.surfaces.is_empty(), "round {round}");
    }
}

#[test]
fn projected_sprites_and_smooth_textures_give_the_reference_bytes_in_any_planes() {
    let random = &mut Rng::with_seed(4);
    let mut projected = 0;
    for round in 0..300 {
        let mut world = room(random);
        let wall = world.cell([0, 0]);
        let noise = world.tile_at([1, 1]).floor;
        (0..random.u8(..6)).for_each(|_| world.set_cell([random.i32(1..8), random.i32(1..8)], wall).unwrap());
        for _ in 0..random.u8(..12) {
            let mut sprite = Sprite::new(noise, [1.0 + random.f64() * 7.0, 1.0 + random.f64() * 7.0]);
            sprite.size = glam::DVec2::new(0.1 + random.f64(), 0.1 + random.f64());
            sprite.bottom = random.f64() - 0.3;
            world.add_sprite(sprite).unwrap();
        }
        world.edit_atmosphere(|air| air.smooth = round % 3 == 0).unwrap();
        let mut camera =
            Camera::new(Pose::new(1.0 + random.f64() * 7.0, 1.0 + random.f64() * 7.0, random.f64() * 360.0));
        camera.pitch = random.f64() * 60.0 - 30.0;
        camera.fov = 20.0 + random.f64() * 140.0;
        let size = UVec2::new(random.u32(1..100), random.u32(1..90));
        let mut right = Frame::new(size.x, size.y).unwrap().with_depth().with_ids();
        Engine::reference().render(&world, &camera, &mut right).unwrap();
        for mut engine in Engine::cpu_at_each_simd_level(1).unwrap() {
            let mut frame = Frame::new(size.x, size.y).unwrap().with_depth().with_ids();
            engine.render(&world, &camera, &mut frame).unwrap();
            assert!(frame == right, "round {round}, {engine}");
            let mut depth = vec![0.0; right.depth().len()];
            engine.render(&world, &camera, Target::new(size.x, size.y).unwrap().with_depth(&mut depth)).unwrap();
            assert!(depth == right.depth(), "round {round}, {engine}");
        }
        let view = camera.view(&(&world).into(), size).unwrap();
        let mut scratch = Scratch::default();
        Scene { world: &(&world).into(), light: None, view: &view, level: simd::level() }
            .draw_alone(&mut scratch, (&mut right).into());
        let is_bare = |strip: &&Strip| strip.surfaces.iter().all(|entry| entry.lanes == u32::MAX);
        projected += scratch.strips.iter().filter(is_bare).map(|strip| strip.layers.len()).sum::<usize>();
    }
    assert!(projected > 100, "{projected}");
}
