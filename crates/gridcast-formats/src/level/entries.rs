//! Reads the table of a tile, sprite, light, object or the atmosphere, by its list of fields.

use glam::DVec2;
use gridcast_core::support::invalid;
use gridcast_core::{Handle, Result, Storey, TextureId, World};
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::data::from_toml;
use super::model::{self, Entry, Faces, SKY, Source};
use super::textures::Textures;
use crate::fields::{Record, Slot};
use crate::files::excerpt;
use crate::images::opaque_colour;
use crate::shapes::{Exactly, GivenBox, GivenLift, GivenSun};
use crate::text_or::TextOr;

/// `record`, with the fields that an entry gives.
pub fn read_fields<T: Record>(mut record: T, entry: &Entry, world: &mut World, textures: &mut Textures) -> Result<T> {
    let source = textures.source;
    let known = || T::OTHER_KEYS.iter().copied().chain(T::FIELDS.iter().map(|field| field.key));
    if let Some(key) = entry.keys().find(|key| !known().any(|known| known == key.get_ref())) {
        let known = known().collect::<Vec<_>>().join(", ");
        return Err(source.blame(key)(invalid!("unknown field {}, expected one of {known}", excerpt(key.get_ref()))));
    }
    for (field, given) in T::FIELDS.iter().filter_map(|field| Some((field, entry.get(field.key)?))) {
        fill((field.slot)(&mut record), given, world, textures).map_err(source.blame(given))?;
    }
    Ok(record)
}

/// The same for an entry of a list, which must have the fields that are required.
pub fn read_item<T: Record>(plain: T, entry: &Spanned<Entry>, world: &mut World, textures: &mut Textures) -> Result<T> {
    let record = read_fields(plain, entry.get_ref(), world, textures)?;
    let missing = T::FIELDS.iter().find(|field| field.is_required && !entry.get_ref().contains_key(field.key));
    missing.map_or(Ok(record), |field| Err(textures.source.blame(entry)(invalid!("missing field `{}`", field.key))))
}

pub fn value_of<T: DeserializeOwned>(given: &Spanned<Value>) -> Result<T> {
    given.get_ref().clone().try_into().map_err(|cause| invalid!("{}", cause.message()).caused_by(cause))
}

pub fn optional<T: DeserializeOwned>(entry: &Entry, key: &str, source: Source) -> Result<Option<T>> {
    entry.get(key).map(|given| value_of(given).map_err(source.blame(given))).transpose()
}

fn fill(slot: Slot<'_>, given: &Spanned<Value>, world: &mut World, textures: &mut Textures) -> Result<()> {
    let mut texture = |reference: &String| textures.by_reference(world, reference);
    let point = |pair: Exactly<f64, 2>| DVec2::from(pair.0);
    match slot {
        Slot::Text(text) => *text = value_of(given)?,
        Slot::Flag(flag) => *flag = value_of(given)?,
        Slot::Number(number) => *number = value_of(given)?,
        Slot::MaybeNumber(number) => *number = Some(value_of(given)?),
        Slot::Count(count) => *count = value_of(given)?,
        Slot::Index(index) => *index = value_of(given)?,
        Slot::Point(place) => *place = point(value_of(given)?),
        Slot::Points(places) => *places = value_of::<Vec<_>>(given)?.into_iter().map(point).collect(),
        Slot::Colour(parts) => *parts = opaque_colour(&value_of::<String>(given)?)?,
        Slot::Texture(id) => *id = texture(&value_of(given)?)?,
        Slot::Ceiling(id) if given.get_ref().as_str() == Some(SKY) => *id = None,
        Slot::Ceiling(id) | Slot::MaybeTexture(id) => *id = Some(texture(&value_of(given)?)?),
        Slot::Faces(ids) => *ids = faces(value_of(given)?, texture)?,
        Slot::Storeys(storeys) => {
            let read = |model::Storey { from, walls }| Ok(Storey { from, walls: faces(walls, &mut texture)? });
            *storeys = value_of::<Vec<_>>(given)?.into_iter().map(read).collect::<Result<_>>()?;
        }
        Slot::Boxes(boxes) => {
            *boxes = value_of::<Vec<GivenBox>>(given)?
                .into_iter()
                .map(|one| one.resolve(&mut texture))
                .collect::<Result<_>>()?;
        }
        Slot::Lift(lift) => *lift = Some(value_of::<GivenLift>(given)?.into()),
        Slot::Sun(sun) => *sun = Some(value_of::<GivenSun>(given)?.into()),
        Slot::Opening(opening) => *opening = variant(given)?,
        Slot::Placement(placement) => *placement = variant(given)?,
        Slot::Handle(handle) => *handle = Some(Handle(value_of(given)?)),
        Slot::Data(properties) => *properties = from_toml(value_of(given)?),
    }
    Ok(())
}

/// Asks for a string first, since TOML's own message for any other type is obscure.
fn variant<T: DeserializeOwned>(given: &Spanned<Value>) -> Result<T> {
    value_of::<String>(given).and_then(|_| value_of(given))
}

fn faces(given: Faces, mut texture: impl FnMut(&String) -> Result<TextureId>) -> Result<[TextureId; 4]> {
    match given {
        TextOr::Text(all) => Ok([texture(&all)?; 4]),
        TextOr::Long(each) => {
            let [north, east, south, west] = each.0.each_ref().map(texture);
            Ok([north?, east?, south?, west?])
        }
    }
}
