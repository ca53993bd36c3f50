//! The places that a level offers by name: its objects of the class `place`.

use crate::{Pose, Value, World};

const CLASS: &str = "place";

/// Where a player stands and looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub pose: Pose,
    pub pitch: f64,
    /// With none, they are on floor 0.
    pub feet: Option<f64>,
}

impl Stance {
    pub fn at_start(world: &World) -> Self {
        Self { pose: world.start().unwrap_or_default(), pitch: 0.0, feet: world.start_height() }
    }
}

pub fn places(world: &World) -> impl Iterator<Item = (&str, Stance)> {
    world.objects().iter().filter(|object| object.class == CLASS).map(|object| {
        let pose = Pose { position: object.position, yaw: object.yaw };
        let pitch = object.properties.get("pitch").and_then(Value::as_number).unwrap_or(0.0);
        let feet = world.floor_height_on(object.floor, object.position).filter(|_| object.floor > 0);
        (object.name.as_str(), Stance { pose, pitch, feet })
    })
}
