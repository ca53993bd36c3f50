//! Tiles, sprites, lights, objects and the atmosphere as dictionaries.

use gridcast::formats::fields::{AXES, CORNERS, FORMS, Form, OPENINGS, PLACEMENTS, Record, Slot, named, word};
use gridcast::glam::{DVec2, DVec3};
use gridcast::{
    Atmosphere, Axis, Corner, Cuboid, Handle, Lift, Light, Object, Sprite, Storey, Sun, TextureId, Tile, TileId,
};
use gridcast_core::support::within;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};

use crate::errors::{Raised, Result, name_field};
use crate::names::choose;
use crate::properties::{make_properties, show_properties};

type Any<'py> = Bound<'py, PyAny>;
type Visitor<'a> = &'a mut dyn FnMut(&'static str, Slot<'_>) -> Result;

fn show<'py>(py: Python<'py>, slot: Slot<'_>) -> PyResult<Any<'py>> {
    let pair = |point: &DVec2| (point.x, point.y);
    let four = |faces: [TextureId; 4]| <(_, _, _, _)>::from(faces.map(|face| face.index()));
    match slot {
        Slot::Text(text) => text.as_str().into_bound_py_any(py),
        Slot::Flag(flag) => (*flag).into_bound_py_any(py),
        Slot::Number(number) => (*number).into_bound_py_any(py),
        Slot::MaybeNumber(number) => (*number).into_bound_py_any(py),
        Slot::Count(count) => (*count).into_bound_py_any(py),
        Slot::Index(index) => (*index).into_bound_py_any(py),
        Slot::Point(point) => pair(point).into_bound_py_any(py),
        Slot::Points(points) => Vec::from_iter(points.iter().map(pair)).into_bound_py_any(py),
        Slot::Colour(parts) => <(u8, u8, u8)>::from(*parts).into_bound_py_any(py),
        Slot::Texture(id) => id.index().into_bound_py_any(py),
        Slot::MaybeTexture(id) | Slot::Ceiling(id) => id.map(|id| id.index()).into_bound_py_any(py),
        Slot::Faces(ids) => four(*ids).into_bound_py_any(py),
        Slot::Storeys(all) => Vec::from_iter(all.iter().map(|one| (one.from, four(one.walls)))).into_bound_py_any(py),
        Slot::Boxes(all) => {
            let members = |one: &Cuboid| {
                let corners =
                    [("from", one.from), ("to", one.to)].map(|(key, corner)| (key, <(_, _, _)>::from(corner)));
                let members = corners.into_py_dict(py)?;
                members.set_item("texture", one.texture.map(TextureId::index)).map(|()| members)
            };
            all.iter().map(members).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Slot::Lift(lift) => lift
            .map(|lift| [("to", lift.to), ("speed", lift.speed)].into_py_dict(py))
            .transpose()?
            .into_bound_py_any(py),
        Slot::Sun(sun) => {
            let members = |sun: Sun| {
                let members =
                    [("yaw", sun.yaw), ("pitch", sun.pitch), ("intensity", sun.intensity)].into_py_dict(py)?;
                members.set_item("colour", <(u8, u8, u8)>::from(sun.colour)).map(|()| members)
            };
            sun.map(members).transpose()?.into_bound_py_any(py)
        }
        Slot::Opening(opening) => word(*opening).into_bound_py_any(py),
        Slot::Placement(placement) => word(*placement).into_bound_py_any(py),
        Slot::Handle(handle) => handle.map(|handle| handle.0).into_bound_py_any(py),
        Slot::Data(properties) => show_properties(py, properties),
    }
}

fn fill(slot: Slot<'_>, value: &Any<'_>) -> PyResult<()> {
    match slot {
        Slot::Text(text) => *text = scalar(value)?,
        Slot::Flag(flag) => *flag = value.extract()?,
        Slot::Number(number) => *number = scalar(value)?,
        Slot::MaybeNumber(number) => *number = scalar(value)?,
        Slot::Count(count) => *count = scalar(value)?,
        Slot::Index(index) => *index = scalar(value)?,
        Slot::Point(point) => *point = DVec2::from_array(value.extract()?),
        Slot::Points(points) => *points = value.extract::<Vec<_>>()?.into_iter().map(DVec2::from_array).collect(),
        Slot::Colour(parts) => *parts = value.extract()?,
        Slot::Texture(id) => *id = TextureId::from_index(scalar(value)?),
        Slot::MaybeTexture(id) | Slot::Ceiling(id) => *id = scalar::<Option<u16>>(value)?.map(TextureId::from_index),
        Slot::Faces(ids) => *ids = faces(value)?,
        Slot::Storeys(all) => *all = storeys(value)?,
        Slot::Boxes(all) => *all = value.extract::<Vec<_>>()?.iter().map(cuboid).collect::<PyResult<_>>()?,
        Slot::Lift(own) => *own = (!value.is_none()).then(|| lift(value)).transpose()?,
        Slot::Sun(own) => *own = (!value.is_none()).then(|| sun(value)).transpose()?,
        Slot::Opening(opening) => *opening = choice(value, &named(&OPENINGS))?,
        Slot::Placement(placement) => *placement = choice(value, &named(&PLACEMENTS))?,
        Slot::Handle(handle) => *handle = scalar::<Option<u64>>(value)?.map(Handle),
        Slot::Data(properties) => *properties = make_properties(value, 0)?,
    }
    Ok(())
}

/// Refuses a bool: Python would take `False` for 0, where a user means none.
fn scalar<'py, T: FromPyObjectOwned<'py>>(value: &Any<'py>) -> PyResult<T> {
    match value.extract::<bool>() {
        Ok(_) => Err(PyTypeError::new_err(format!("it is {value}, but cannot be a bool"))),
        Err(_) => value.extract().map_err(Into::into),
    }
}

fn choice<T: Clone>(value: &Any<'_>, choices: &[(String, T)]) -> PyResult<T> {
    Ok(choose("it", value.extract()?, choices).map_err(Raised::from)?)
}

fn faces(value: &Any<'_>) -> PyResult<[TextureId; 4]> {
    let is_list = value.len().is_ok() && !value.is_instance_of::<PyString>();
    let ids: [u16; 4] = if is_list { value.extract()? } else { [scalar(value)?; 4] };
    Ok(ids.map(TextureId::from_index))
}

fn storeys(value: &Any<'_>) -> PyResult<Vec<Storey>> {
    let storey = |[from, walls]: [Any<'_>; 2]| Ok(Storey { walls: faces(&walls)?, from: from.extract()? });
    let not_pairs = |_| PyTypeError::new_err("it must be a list of pairs: a height, and the walls from there up");
    value.extract::<Vec<_>>().map_err(not_pairs)?.into_iter().map(storey).collect()
}

/// The values of a dict, which must have the first few.
fn members<'py, const N: usize>(value: &Any<'py>, keys: [&str; N], required: usize) -> PyResult<[Any<'py>; N]> {
    let wrong = || PyTypeError::new_err(format!("{value} must be a dict with the keys {}", keys.join(", ")));
    let dict = value.cast::<PyDict>().map_err(|_| wrong())?;
    let found = keys.map(|key| dict.get_item(key).ok().flatten());
    if found.iter().flatten().count() != dict.len() || found[..required].iter().any(Option::is_none) {
        return Err(wrong());
    }
    Ok(found.map(|member| member.unwrap_or_else(|| value.py().None().into_bound(value.py()))))
}

fn cuboid(value: &Any<'_>) -> PyResult<Cuboid> {
    let [from, to, texture] = members(value, ["from", "to", "texture"], 2)?;
    let texture = scalar::<Option<u16>>(&texture)?.map(TextureId::from_index);
    Ok(Cuboid { from: DVec3::from_array(from.extract()?), to: DVec3::from_array(to.extract()?), texture })
}

fn lift(value: &Any<'_>) -> PyResult<Lift> {
    let [to, speed] = members(value, ["to", "speed"], 1)?;
    Ok(Lift { to: scalar(&to)?, speed: scalar::<Option<f64>>(&speed)?.unwrap_or(1.0) })
}

fn sun(value: &Any<'_>) -> PyResult<Sun> {
    let [yaw, pitch, colour, intensity] = members(value, ["yaw", "pitch", "colour", "intensity"], 2)?;
    let mut sun = Sun::new(scalar(&yaw)?, scalar(&pitch)?);
    sun.colour = colour.extract::<Option<_>>()?.unwrap_or(sun.colour);
    sun.intensity = scalar::<Option<f64>>(&intensity)?.unwrap_or(sun.intensity);
    Ok(sun)
}

fn visit_table<T: Record>(record: &mut T, visit: Visitor<'_>) -> Result {
    let name = |key| if key == "at" { "position" } else { key };
    T::FIELDS.iter().try_for_each(|field| visit(name(field.key), (field.slot)(record)))
}

pub trait Fields: Record {
    /// Hands over each field with its name.
    fn visit(&mut self, visit: Visitor<'_>) -> Result {
        visit_table(self, visit)
    }

    fn to_dict<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        self.clone().visit(&mut |key, slot| Ok(fields.set_item(key, show(py, slot)?)?))?;
        Ok(fields)
    }

    fn with(mut self, fields: &Bound<'_, PyDict>) -> Result<Self> {
        let mut keys = Vec::new();
        self.visit(&mut |key, slot| {
            keys.push(key);
            let Some(value) = fields.get_item(key)? else { return Ok(()) };
            Ok(fill(slot, &value).map_err(|error| name_field(fields.py(), key, error))?)
        })?;
        match fields.keys().iter().map(|key| key.to_string()).find(|key| !keys.contains(&key.as_str())) {
            Some(key) => {
                Err(PyTypeError::new_err(format!("there is no field {key:?}; there are {}", keys.join(", "))).into())
            }
            None => Ok(self),
        }
    }
}

impl Fields for Sprite {}
impl Fields for Light {}
impl Fields for Object {}
impl Fields for Atmosphere {}

impl Fields for Tile {
    fn visit(&mut self, visit: Visitor<'_>) -> Result {
        let (form, axis, corner) = Form::split(self.shape);
        let mut shape = word(form);
        let mut axis = word(axis.unwrap_or(Axis::EastWest));
        let mut corner = word(corner.unwrap_or(Corner::NorthWest));
        visit("shape", Slot::Text(&mut shape))?;
        visit("axis", Slot::Text(&mut axis))?;
        visit("corner", Slot::Text(&mut corner))?;
        let corner = choose("corner", &corner, &named(&CORNERS))?;
        let axis = choose("axis", &axis, &named(&AXES))?;
        self.shape = choose("shape", &shape, &named(&FORMS))?.shape(Some(axis), Some(corner));
        visit_table(self, visit)?;
        visit("leaves_slab", Slot::Flag(&mut self.leaves_slab))?;
        let mut leaves = self.leaves.index() as u32;
        visit("leaves", Slot::Count(&mut leaves))?;
        self.leaves = TileId::from_index(within("leaves", leaves, 0..=u16::MAX.into())? as u16);
        Ok(())
    }
}
