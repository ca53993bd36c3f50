//! The game's own data: properties, objects and handles.

use gridcast::{Handle, LightId, Object, SpriteId};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::Result;
use crate::fields::Fields;
use crate::properties::{make_properties, show_properties};
use crate::world::World;

#[pyfunction]
pub fn properties<'py>(py: Python<'py>, world: &World) -> PyResult<Bound<'py, PyAny>> {
    show_properties(py, world.0.properties())
}

#[pyfunction]
pub fn set_properties(world: &mut World, properties: &Bound<'_, PyAny>) -> Result {
    let properties = make_properties(properties, 0)?;
    Ok(world.edit().set_properties(properties)?)
}

#[pyfunction]
pub fn objects<'py>(py: Python<'py>, world: &World) -> Result<Vec<Bound<'py, PyDict>>> {
    world.0.objects().iter().map(|object| object.to_dict(py)).collect()
}

#[pyfunction]
pub fn set_objects(world: &mut World, objects: Vec<Bound<'_, PyDict>>) -> Result {
    let object = |(index, fields): (usize, &Bound<'_, PyDict>)| -> Result<Object> {
        let mut object = Object::default().with(fields)?;
        if !fields.contains("position")? {
            let nowhere = || PyValueError::new_err(format!("object {index} needs a position or points"));
            object.position = Object::place_of(&object.points, object.is_closed).ok_or_else(nowhere)?;
        }
        Ok(object)
    };
    let objects = objects.iter().enumerate().map(object).collect::<Result<_>>()?;
    Ok(world.edit().set_objects(objects)?)
}

#[pyfunction]
pub fn areas_at(world: &World, point: [f64; 2]) -> Vec<usize> {
    let objects = world.0.objects();
    (0..objects.len()).filter(|&index| objects[index].contains(point)).collect()
}

#[pyfunction]
pub fn handle(world: &mut World, is_light: bool, id: u32) -> Result<u64> {
    let world = world.edit();
    Ok(if is_light {
        world.light_handle(LightId::from_index(id))
    } else {
        world.sprite_handle(SpriteId::from_index(id))
    }?
    .0)
}

/// The ids of the sprite and of the light that have a handle.
#[pyfunction]
pub fn find(world: &World, handle: u64) -> (Option<u32>, Option<u32>) {
    (world.0.find_sprite(Handle(handle)).map(SpriteId::index), world.0.find_light(Handle(handle)).map(LightId::index))
}
