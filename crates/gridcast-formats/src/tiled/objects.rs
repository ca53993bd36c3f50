//! Fills in objects from their templates and tiles, and measures them in cells.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::DVec2;
use gridcast_core::Result;
use gridcast_core::kernel::unit;
use gridcast_core::support::{extremes, folder_of, invalid, within};

use super::model::{self, Layer};
use super::project::Project;
use super::tilesets::{ID_BITS, Motion, Shelf, Tilesets};
use super::tmx::parse_template;
use crate::editor::{Frame, Object, Outline, PieceId, Pieces, Tint};
use crate::files::excerpt;
use crate::reading::{Reading, resolve};

/// Bounds the memory that a template with many points can ask for.
const MOST_POINTS: usize = 1 << 22;
/// The corners that stand for each round end of a capsule, less one.
const CAPSULE_STEPS: u8 = 12;

struct Template {
    object: model::Object,
    tilesets: Tilesets,
}

pub struct Objects<'a> {
    tilesets: &'a Tilesets,
    shelf: Shelf,
    project: &'a Project,
    /// Where the objects' pictures go.
    pieces: &'a mut Pieces,
    /// Pixels a cell.
    scale: DVec2,
    templates: HashMap<PathBuf, Template>,
    /// By the template that numbers the tile, if one does, and its global id.
    pictures: HashMap<(Option<PathBuf>, u32, Motion, Tint), PieceId>,
    points: usize,
}

impl<'a> Objects<'a> {
    pub fn new(sets: &'a Tilesets, shelf: Shelf, project: &'a Project, pieces: &'a mut Pieces, scale: DVec2) -> Self {
        let (templates, pictures) = Default::default();
        Self { tilesets: sets, shelf, project, pieces, scale, templates, pictures, points: 0 }
    }

    /// A layer's objects, as if it were a wall layer. `shift` is where its pixel 0,0 lies in the sketch, in cells.
    pub fn of(&mut self, layer: &Layer, shift: DVec2, reading: &mut Reading) -> Result<Vec<Object>> {
        layer.warn_of_effects(reading);
        let convert = |given| {
            let mut object = self.convert(given, layer.tint, shift, reading)?;
            object.opacity *= layer.opacity();
            object.is_hidden |= layer.is_hidden();
            object.properties = object.properties.over(&layer.properties.values);
            object.is_wall &= object.can_be_wall();
            Ok(object)
        };
        layer.objects.iter().map(convert).collect::<Result<_>>().map_err(|error| layer.blame(error))
    }

    fn load_template(&mut self, path: &Path, reading: &mut Reading) -> Result<Template> {
        if !reading.finds(path, "its objects have only what the map gives them") {
            return Ok(Template { object: model::Object::default(), tilesets: Tilesets::default() });
        }
        let model::Template { tileset, mut object } = reading.part(path, parse_template)?;
        if let Some(next) = object.template {
            return Err(invalid!("a template cannot refer on to {}", excerpt(&next)).in_part(path));
        }
        self.project.settle(&mut object.properties, "", reading);
        object.properties.values.anchor(folder_of(path));
        let tilesets =
            Tilesets::load(tileset.into_iter().collect(), folder_of(path), &mut self.shelf, self.project, reading)?;
        Ok(Template { object, tilesets })
    }

    fn convert(&mut self, given: &model::Object, tint: Tint, shift: DVec2, reading: &mut Reading) -> Result<Object> {
        let path = given.template.as_ref().map(|name| resolve(reading.folder, name));
        if let Some(path) = path.as_ref().filter(|&path| !self.templates.contains_key(path)) {
            let template = self.load_template(path, reading)?;
            self.templates.insert(path.clone(), template);
        }
        let template = path.as_ref().map(|path| &self.templates[path]);
        let base = template.map_or(given, |template| &template.object);
        let text = |choices: &[&Option<String>]| {
            choices.iter().copied().flatten().find(|text| !text.is_empty()).cloned().unwrap_or_default()
        };
        let mut class = text(&[&given.kind, &given.class, &base.kind, &base.class]);
        let mut own = given.properties.clone();
        own.values = own.values.over(&base.properties.values);
        self.project.settle(&mut own, "", reading);
        let mut properties = own.values;
        let side = |given: Option<f64>, natural: f64| given.filter(|&side| side > 0.0).unwrap_or(natural);
        let sized = |natural: DVec2| {
            DVec2::new(side(given.width.or(base.width), natural.x), side(given.height.or(base.height), natural.y))
        };
        let mut size = sized(DVec2::ZERO);
        // From the object's position to its centre, before it is turned.
        let mut middle = size / 2.0;
        let mut picture = None;
        if let Some(gid) = given.gid.or(base.gid).filter(|gid| gid & ID_BITS != 0) {
            let inherited = template.filter(|_| given.gid.is_none());
            let tilesets = inherited.map_or(self.tilesets, |template| &template.tilesets);
            let motion = if properties.has("frames_per_second") { Motion::Even } else { Motion::Timed };
            let key = (path.clone().filter(|_| inherited.is_some()), gid, motion, tint);
            let id = match self.pictures.get(&key) {
                Some(&id) => id,
                None => {
                    let mut piece = tilesets.piece(gid, motion, reading)?;
                    piece.picture = tint.apply(piece.picture)?;
                    self.pieces.add(piece)?
                }
            };
            self.pictures.insert(key, id);
            let piece = self.pieces.get(id);
            if class.is_empty() {
                class.clone_from(&piece.name);
            }
            properties = properties.over(&piece.properties);
            picture = Some(id);

            let layout = tilesets.layout(gid);
            let natural = piece.picture.size().as_dvec2();
            size = sized(natural);
            middle = (0.5 - layout.anchor) * size;
            if piece.picture.builtin_name().is_some() {
                // The placeholder's size is not the tile's.
                middle += layout.offset;
            } else {
                if layout.keeps_shape {
                    size = natural * (size / natural).min_element();
                }
                middle += layout.offset * size / natural;
            }
        }

        let rotation = given.rotation.or(base.rotation).filter(|degrees| degrees.is_finite()).unwrap_or(0.0);
        let turn = unit(rotation);
        let on_map = |point: DVec2| (DVec2::new(given.x, given.y) + turn.rotate(point)) / self.scale + shift;
        let shaped = if given.has_shape() { given } else { base };
        let listed = shaped.polygon.as_ref().or(shaped.polyline.as_ref()).filter(|_| picture.is_none());
        let points: Vec<DVec2> = listed.into_iter().flatten().map(|&point| point.into()).collect();
        self.points = within("the number of points in outlines", self.points + points.len(), 0..=MOST_POINTS)?;
        let axes = [DVec2::X, DVec2::Y].map(|axis| turn.rotate(axis * size / 2.0) / self.scale);
        let frame = Frame { centre: on_map(middle), axes };
        let outline = if points.is_empty() {
            if shaped.is_ellipse() {
                Outline::Ellipse(frame)
            } else if shaped.is_capsule() {
                Outline::Polygon(capsule(size).map(|point| on_map(middle + point)).collect())
            } else {
                Outline::Rectangle(frame)
            }
        } else if shaped.polygon.is_some() {
            let [low, high] = extremes(&points);
            middle = low.midpoint(high);
            size = high - low;
            Outline::Polygon(points.into_iter().map(on_map).collect())
        } else {
            Outline::Polyline(points.into_iter().map(on_map).collect())
        };
        Ok(Object {
            number: given.id.into(),
            floor: 0,
            path: None,
            name: text(&[&given.name, &base.name]),
            centre: on_map(middle),
            size: size / self.scale,
            rotation,
            outline,
            picture,
            opacity: given.opacity.or(base.opacity).unwrap_or(1.0),
            is_hidden: given.visible.or(base.visible) == Some(false),
            is_wall: given.text.or(base.text).is_none(),
            properties: self.project.complete(properties, &class, reading),
            class,
        })
    }
}

/// Points around a box with two round ends, from its centre.
fn capsule(size: DVec2) -> impl Iterator<Item = DVec2> {
    let radius = size.min_element() / 2.0;
    let to_end = size / 2.0 - radius;
    let first_angle = if size.x > size.y { -90.0 } else { 0.0 };
    let end = (0..=CAPSULE_STEPS)
        .map(move |step| to_end + radius * unit(first_angle + 180.0 * f64::from(step) / f64::from(CAPSULE_STEPS)));
    end.clone().chain(end.map(|point| -point))
}
