use super::*;

#[test]
fn a_handle_survives_saving_and_never_comes_to_mean_another() {
    let mut world = level("....", "");
    let add = |world: &mut World, x: f64| {
        let sprite = world.add_sprite(Sprite::new(TextureId::GREY, [x, 0.5])).unwrap();
        let light = world.add_light(Light::new([x, 0.5], 2.0)).unwrap();
        (world.sprite_handle(sprite).unwrap(), world.light_handle(light).unwrap())
    };
    let find = |world: &World, (sprite, light): (Handle, Handle)| {
        let sprite = world.find_sprite(sprite).map(|id| world.sprite(id).unwrap().position.x);
        [sprite, world.find_light(light).map(|id| world.light(id).unwrap().position.x)]
    };
    let handles = [0.5, 1.5, 2.5].map(|x| add(&mut world, x));
    for (sprite, light) in [handles[0], handles[2]] {
        world.remove_sprite(world.find_sprite(sprite).unwrap());
        world.remove_light(world.find_light(light).unwrap());
    }
    let kept = Properties::from([("kept".to_owned(), true.into())]);
    world.set_light_properties(world.find_light(handles[1].1).unwrap(), kept.clone()).unwrap();
    let path = tempfile::tempdir().unwrap();
    formats::save(&world, path.path().join("level.toml")).unwrap();
    let saved = formats::load(path.path().join("level.toml")).unwrap().world;
    for mut world in [saved, formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap(), world] {
        let later = [3.25, 3.5].map(|x| add(&mut world, x));
        assert_eq!(handles.map(|pair| find(&world, pair)), [[None; 2], [Some(1.5); 2], [None; 2]]);
        assert_eq!(later.map(|pair| find(&world, pair)), [[Some(3.25); 2], [Some(3.5); 2]]);
        let properties =
            |(_, light): (Handle, Handle)| world.light_properties(world.find_light(light).unwrap()).cloned();
        assert_eq!([handles[1], later[0]].map(properties), [Some(kept.clone()), Some(Properties::new())]);
    }
}

#[test]
fn an_area_holds_its_north_and_west_edges_and_a_path_holds_nothing() {
    let mut area = Object::new([1.0, 1.0]);
    area.points = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]].map(Into::into).into();
    assert!(!area.contains([0.5, 0.5]));
    area.is_closed = true;
    let points = [[0.0, 0.0], [1.5, 0.5], [0.5, 1.5], [1.5, 1.5], [2.0, 0.5], [0.5, 2.0]];
    assert_eq!(points.map(|point| area.contains(point)), [true, true, true, false, false, false]);
}

#[test]
fn data_that_could_not_be_saved_is_refused() {
    let mut world = level(".", "");
    let deep = (0..20).fold(Value::from(1), |inner, _| Value::List(vec![inner]));
    assert_refused(world.set_properties([("deep".to_owned(), deep)].into()), "\"deep\"");
    assert_refused(world.set_properties([("speed".to_owned(), f64::NAN.into())].into()), "NaN");
    assert_refused(world.set_objects(vec![Object::new([f64::NAN, 0.0])]), "object 0");
    let mut twin = Object::new([0.0, 0.0]);
    twin.handle = Some(Handle(4));
    assert_refused(world.set_objects(vec![twin.clone(), twin.clone()]), "object 1: another object has the handle 4");
    let sprite = world.add_sprite(Sprite::new(TextureId::GREY, [0.5, 0.5])).unwrap();
    twin.handle = world.sprite_handle(sprite).ok();
    assert_refused(world.set_objects(vec![twin]), "object 0: a sprite has the handle 1");
}

#[test]
fn the_id_of_a_removed_thing_names_nothing() {
    let mut world = level("....", "");
    let add = |world: &mut World, x: f64| {
        let sprite = world.add_sprite(Sprite::new(TextureId::GREY, [x, 0.5])).unwrap();
        (sprite, world.add_light(Light::new([x, 0.5], 2.0)).unwrap())
    };
    let (stale_sprite, stale_light) = add(&mut world, 1.5);
    assert!(world.remove_sprite(stale_sprite).is_some() && world.remove_light(stale_light).is_some());
    let emptied = formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap();
    for mut world in [emptied, world] {
        let (sprite, light) = add(&mut world, 2.5);
        for mut world in [formats::from_bytes(&formats::to_bytes(&world).unwrap()).unwrap(), world] {
            assert!(world.sprite(stale_sprite).is_none() && world.light(stale_light).is_none());
            assert_refused(world.edit_sprite(stale_sprite, |sprite| sprite.position.x = 0.5), "is not in this world");
            assert_refused(world.edit_light(stale_light, |light| light.position.x = 0.5), "is not in this world");
            assert!(world.remove_sprite(stale_sprite).is_none() && world.remove_light(stale_light).is_none());
            assert_eq!([world.sprite(sprite).unwrap().position.x, world.light(light).unwrap().position.x], [2.5; 2]);
            for mut engine in fast_engines().into_iter().chain([reference()]) {
                let frame = draw(&mut engine, &world, &camera(0.5, 0.5, 0.0), [32, 32]);
                assert_eq!(at(&frame, 16, 16).2, PixelId((1 << 31) + sprite.index()), "{engine}");
            }
        }
    }
}

#[test]
fn one_tile_too_many_is_refused_and_changes_none() {
    let mut world = World::new(2, 2).unwrap();
    let empty = world.tile(TileId::EMPTY).cloned();
    let wall = Tile::default().with_shape(Shape::Block, TextureId::GREY);
    (world.tiles().count()..limits::TILES).for_each(|_| assert!(world.add_tile(wall.clone()).is_ok()));
    assert_refused(world.add_tile(wall), "65536");
    assert_eq!(world.tile(TileId::EMPTY).cloned(), empty);
}
