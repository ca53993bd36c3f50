//! Tiles, sprites, lights, objects and the atmosphere as dictionaries.

use gridcast::formats::fields::{FIELDS, Slot};
use gridcast::glam::DVec2;
use gridcast::{
    Atmosphere, Axis, Corner, Handle, Light, Opening, Placement, Properties, Shape, Sprite, Storey, TextureId, Tile,
    TileId,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::{Raised, Result, name_field};
use crate::names::{AXES, CORNERS, OPENINGS, PLACEMENTS, choose, name_of};
use crate::properties::{make_properties, show_properties};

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
                not_a_flag(value)?.extract().map(make).map(|made| *self = made)
            }
        }
    )*};
}

/// Python would take `False` for 0, where a user means none.
fn not_a_flag<'a, 'py>(value: &'a Object<'py>) -> PyResult<&'a Object<'py>> {
    match value.extract::<bool>() {
        Ok(_) => Err(PyTypeError::new_err(format!("it is {value}, but cannot be a bool"))),
        Err(_) => Ok(value),
    }
}

impl Value for bool {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.into_bound_py_any(py)
    }

    fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
        value.extract().map(|flag| *self = flag)
    }
}

fn number(texture: TextureId) -> u16 {
    texture.index() as u16
}

values! {
    String as String: |same| same, |same| same;
    f64 as f64: |same| same, |same| same;
    u32 as u32: |same| same, |same| same;
    Option<f64> as Option<f64>: |same| same, |same| same;
    TileId as u16: |tile| tile.index() as u16, TileId::from_index;
    TextureId as u16: number, TextureId::from_index;
    Option<TextureId> as Option<u16>: |texture| texture.map(number), |index| index.map(TextureId::from_index);
    Option<Handle> as Option<u64>: |handle| handle.map(|handle| handle.0), |number| number.map(Handle);
}

/// Shows each variant of a type as its word.
macro_rules! choices {
    ($($kind:ty: $choices:expr;)*) => {$(
        impl Value for $kind {
            fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
                name_of(self, &$choices).into_bound_py_any(py)
            }

            fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
                *self = choose("it", value.extract()?, &$choices).map_err(Raised::from)?;
                Ok(())
            }
        }
    )*};
}

choices! {
    Corner: CORNERS;
    Opening: OPENINGS;
    Placement: PLACEMENTS;
}

impl Value for Properties {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        show_properties(py, self)
    }

    fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
        make_properties(value, 0).map(|properties| *self = properties)
    }
}

impl Value for Vec<DVec2> {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        Vec::from_iter(self.iter().map(|point| (point.x, point.y))).into_bound_py_any(py)
    }

    fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
        value.extract().map(|pairs: Vec<[f64; 2]>| *self = pairs.into_iter().map(DVec2::from_array).collect())
    }
}

impl Value for Vec<Storey> {
    fn get<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let pairs = self.iter().map(|storey| Ok((storey.from, Value::get(&storey.walls, py)?)));
        pairs.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
    }

    fn set(&mut self, value: &Object<'_>) -> PyResult<()> {
        let storey = |[from, given]: [Object<'_>; 2]| {
            let mut walls = [TextureId::GREY; 4];
            walls.set(&given)?;
            Ok(Storey { from: from.extract()?, walls })
        };
        let not_pairs = |_| PyTypeError::new_err("it must be a list of pairs: a height, and the walls from there up");
        *self = value.extract::<Vec<_>>().map_err(not_pairs)?.into_iter().map(storey).collect::<PyResult<_>>()?;
        Ok(())
    }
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
            [not_a_flag(value)?.extract()?; 4]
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
    Sprite: name, texture, position, bottom, size, yaw, frame, frames_per_second, opacity, emissive,
        tint, plays_once_from, placement, clings, solid_radius, properties;
    Light: position, radius, colour, intensity, yaw, spread, properties;
    Atmosphere: ambient, fog, fog_distance, sky, eye_height, texture_size, sky_fog, smooth;
}

impl Fields for gridcast::Object {
    fn visit(&mut self, visit: &mut dyn FnMut(&'static str, &mut dyn Value) -> Result) -> Result {
        visit("name", &mut self.name)?;
        visit("class", &mut self.class)?;
        visit("position", &mut self.position)?;
        visit("points", &mut self.points)?;
        visit("closed", &mut self.is_closed)?;
        visit("yaw", &mut self.yaw)?;
        visit("handle", &mut self.handle)?;
        visit("properties", &mut self.properties)
    }
}

impl Fields for Tile {
    fn visit(&mut self, visit: &mut dyn FnMut(&'static str, &mut dyn Value) -> Result) -> Result {
        let axis = if let Shape::Thin(axis) | Shape::Door(axis) = self.shape { axis } else { Axis::EastWest };
        let mut corner = if let Shape::Wedge(corner) = self.shape { corner } else { Corner::NorthWest };
        let mut shape = name_of(&self.shape, &shapes(axis, corner)).unwrap_or_default().to_owned();
        let mut axis = name_of(&axis, &AXES).unwrap_or_default().to_owned();
        visit("shape", &mut shape)?;
        visit("axis", &mut axis)?;
        visit("corner", &mut corner)?;
        self.shape = choose("shape", &shape, &shapes(choose("axis", &axis, &AXES)?, corner))?;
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
                Slot::Storeys(value) => value,
                Slot::Opening(value) => value,
                Slot::Data(value) => value,
            };
            visit(field.key, value)?;
        }
        visit("leaves", &mut self.leaves)
    }
}

fn shapes(axis: Axis, corner: Corner) -> [(&'static str, Shape); 5] {
    [
        ("open", Shape::Open),
        ("block", Shape::Block),
        ("thin", Shape::Thin(axis)),
        ("door", Shape::Door(axis)),
        ("wedge", Shape::Wedge(corner)),
    ]
}
