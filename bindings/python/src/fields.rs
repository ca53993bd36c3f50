//! Tiles, sprites, lights and the atmosphere as dictionaries.

use gridcast::formats::fields::{FIELDS, Slot};
use gridcast::glam::DVec2;
use gridcast::{Atmosphere, Axis, Light, Shape, Sprite, TextureId, Tile, TileId};
use gridcast_core::internal::invalid;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::Result;
use crate::names::{AXES, choose, name_of};

type Object<'py> = Bound<'py, PyAny>;

/// A field's place, whatever its type.
pub trait Value {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>>;
    fn set(&mut self, value: &Object<'_>) -> PyResult<()>;
}

/// Says how a type is shown to Python as another, and made from that.
macro_rules! values {
    ($($kind:ty as $shown:ty: $show:expr, $make:expr;)*) => {$(
        impl Value for $kind {
            fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                let show: fn(Self) -> $shown = $show;
                show(self.to_owned()).into_bound_py_any(py)
            }

            fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
                let make: fn($shown) -> Self = $make;
                value.extract().map(make).map(|made| *self = made)
            }
        }
    )*};
}

fn number(texture: TextureId) -> u16 {
    texture.index() as u16
}

values! {
    String as String: |same| same, |same| same;
    bool as bool: |same| same, |same| same;
    f64 as f64: |same| same, |same| same;
    u32 as u32: |same| same, |same| same;
    Option<f64> as Option<f64>: |same| same, |same| same;
    TileId as u16: |tile| tile.index() as u16, TileId::from_index;
    TextureId as u16: number, TextureId::from_index;
    Option<TextureId> as Option<u16>: |texture| texture.map(number), |index| index.map(TextureId::from_index);
}

impl Value for DVec2 {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (self.x, self.y).into_bound_py_any(py)
    }

    fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
        value.extract().map(|pair| *self = Self::from_array(pair))
    }
}

impl Value for [u8; 3] {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        <(u8, u8, u8)>::from(*self).into_bound_py_any(py)
    }

    fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
        value.extract().map(|colour| *self = colour)
    }
}

impl Value for [TextureId; 4] {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        <(u16, u16, u16, u16)>::from(self.map(number)).into_bound_py_any(py)
    }

    fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
        let faces = if value.len().is_ok() && !value.is_instance_of::<PyString>() {
            value.extract()?
        } else {
            [value.extract()?; 4]
        };
        *self = faces.map(TextureId::from_index);
        Ok(())
    }
}

pub trait Fields: Clone {
    /// Hands over each field with its name.
    fn visit(&mut self, visit: &mut dyn FnMut(&'static str, &mut dyn Value) -> Result) -> Result;

    fn to_dict<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        self.clone().visit(&mut |key, value| Ok(fields.set_item(key, value.get(py)?)?))?;
        Ok(fields)
    }

    fn with(mut self, fields: &Bound<'_, PyDict>) -> Result<Self> {
        let mut keys = Vec::new();
        self.visit(&mut |key, slot| {
            keys.push(key);
            let Some(value) = fields.get_item(key)? else { return Ok(()) };
            Ok(slot.set(&value).map_err(|error| name_field(fields.py(), key, error))?)
        })?;
        match fields.keys().iter().map(|key| key.to_string()).find(|key| !keys.contains(&key.as_str())) {
            Some(key) => {
                Err(PyTypeError::new_err(format!("there is no field {key:?}; there are {}", keys.join(", "))).into())
            }
            None => Ok(self),
        }
    }
}

fn name_field(py: Python<'_>, key: &str, error: PyErr) -> PyErr {
    let message = format!("{key}: {}", error.value(py));
    if error.is_instance_of::<PyTypeError>(py) { PyTypeError::new_err(message) } else { PyValueError::new_err(message) }
}

macro_rules! fields {
    ($($kind:ty: $($name:ident),*;)*) => {$(
        impl Fields for $kind {
            fn visit(&mut self, visit: &mut dyn FnMut(&'static str, &mut dyn Value) -> Result) -> Result {
                $(visit(stringify!($name), &mut self.$name)?;)*
                Ok(())
            }
        }
    )*};
}

fields! {
    Sprite: name, texture, position, bottom, size, yaw, frame, frames_per_second, opacity, emissive;
    Light: position, radius, colour, intensity, yaw, spread;
    Atmosphere: ambient, fog, fog_distance, sky, eye_height, texture_size;
}

impl Fields for Tile {
    fn visit(&mut self, visit: &mut dyn FnMut(&'static str, &mut dyn Value) -> Result) -> Result {
        let (shape, axis) = match self.shape {
            Shape::Block => ("block", Axis::EastWest),
            Shape::Thin(axis) => ("thin", axis),
            Shape::Door(axis) => ("door", axis),
            _ => ("open", Axis::EastWest),
        };
        let mut shape = shape.to_owned();
        let mut axis = name_of(&axis, &AXES).ok_or_else(|| invalid!("the axis has no name"))?.to_owned();
        visit("shape", &mut shape)?;
        visit("axis", &mut axis)?;
        let axis = choose("axis", &axis, &AXES)?;
        let shapes =
            [("open", Shape::Open), ("block", Shape::Block), ("thin", Shape::Thin(axis)), ("door", Shape::Door(axis))];
        self.shape = choose("shape", &shape, &shapes)?;
        for field in FIELDS {
            let value: &mut dyn Value = match (field.slot)(self) {
                Slot::Text(value) => value,
                Slot::Flag(value) => value,
                Slot::Number(value) => value,
                Slot::MaybeNumber(value) => value,
                Slot::Count(value) => value,
                Slot::Texture(value) => value,
                Slot::MaybeTexture(value) | Slot::Ceiling(value) => value,
                Slot::Faces(value) => value,
            };
            visit(field.key, value)?;
        }
        visit("leaves", &mut self.leaves)
    }
}
