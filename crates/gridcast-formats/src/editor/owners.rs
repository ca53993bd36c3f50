//! Hands the game its objects, and gives a handle to each thing that a property refers to.

use gridcast_core::{Handle, LightId, Properties, Result, SpriteId, World};

use super::keys::level_only;
use super::object::{Kind, Object};
use super::unread::Unread;
use crate::reading::Reading;

/// What an editor's object has become.
#[derive(Default)]
pub struct Made {
    pub sprite: Option<SpriteId>,
    pub light: Option<LightId>,
    /// What the game gets whether or not a property refers to it.
    pub kept: Option<gridcast_core::Object>,
    pub is_left_out: bool,
}

impl Made {
    /// For an object that is not shown, and that the game gets if it has something to tell.
    pub fn for_data(object: &Object, data: Properties) -> Self {
        Self { kept: (!data.is_empty()).then(|| object.kept(data)), ..Self::default() }
    }
}

pub type Owners<'a> = Vec<(&'a Object, Made)>;

/// What is left out or hidden has been named for that.
pub fn check_properties(owners: &Owners, unread: &mut Unread, reading: &mut Reading) {
    for (object, made) in owners.iter().filter(|(object, made)| !made.is_left_out && !object.hides_sprite()) {
        let level_only = match object.kind() {
            Kind::Door => level_only::OF_DOORS,
            Kind::Other if made.sprite.is_none() => level_only::OF_TILES,
            _ => &[],
        };
        unread.check(&object.properties, level_only, || object.place(), reading);
    }
}

/// This comes after all properties have been gathered.
pub fn finish(owners: Owners, world: &mut World, reading: &mut Reading) -> Result<()> {
    let mut linked = std::mem::take(&mut reading.linked);
    // Even a number that names nothing must never come to.
    linked.last().map_or(Ok(()), |&last| world.restore_last_handle(Handle(last)))?;
    let mut objects = Vec::new();
    for (object, Made { sprite, light, mut kept, .. }) in owners {
        let handle = linked.take(&object.number).map(Handle);
        sprite.zip(handle).map_or(Ok(()), |(id, handle)| world.restore_sprite_handle(id, handle))?;
        light.zip(handle).map_or(Ok(()), |(id, handle)| world.restore_light_handle(id, handle))?;
        if handle.is_some() && sprite.is_none() && light.is_none() {
            kept.get_or_insert_with(|| object.kept(Default::default())).handle = handle;
        }
        match kept.as_ref().map(gridcast_core::Object::check) {
            Some(Err(cause)) => reading.warn(format_args!("{} is left out: {cause}", object.place())),
            _ => objects.extend(kept),
        }
    }
    if let Some(number) = linked.first() {
        reading.warn(format_args!("a property refers to object {number}, which the map does not have"));
    }
    world.set_objects(objects)
}
