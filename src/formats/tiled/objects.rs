//! Fills in objects from their templates and tiles, and measures them in cells.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::DVec2;
use gridcast_core::Result;
use gridcast_core::internal::{folder_of, invalid, unit};

use super::model::{self, Layer};
use super::tilesets::{ID_BITS, Shelf, Tilesets};
use super::tmx::parse_template;
use crate::formats::editor::{Object, PieceId, Sketch};
use crate::formats::files::excerpt;
use crate::formats::reading::{Reading, resolve};

struct Template {
    object: model::Object,
    tilesets: Tilesets,
}

pub struct Objects<'a> {
    tilesets: &'a Tilesets,
    shelf: Shelf,
    /// Pixels a cell.
    scale: DVec2,
    templates: HashMap<PathBuf, Template>,
    /// By the template that numbers the tile, if one does, and its global id.
    pictures: HashMap<(Option<PathBuf>, u32), PieceId>,
}

impl<'a> Objects<'a> {
    pub fn new(tilesets: &'a Tilesets, shelf: Shelf, scale: DVec2) -> Self {
        Self { tilesets, shelf, scale, templates: HashMap::new(), pictures: HashMap::new() }
    }

    /// `shift` is where the layer's pixel 0,0 lies in the sketch, in cells.
    pub fn add_layer(&mut self, layer: &Layer, shift: DVec2, sketch: &mut Sketch, reading: &mut Reading) -> Result<()> {
        for given in &layer.objects {
            let mut object = self.convert(given, sketch, reading)?;
            object.centre += shift;
            object.properties = object.properties.over(&layer.properties);
            sketch.objects.push(object);
        }
        Ok(())
    }

    fn load_template(&mut self, path: &Path, reading: &mut Reading) -> Result<Template> {
        if !reading.finds(path, "its objects have only what the map gives them") {
            return Ok(Template { object: model::Object::default(), tilesets: Tilesets::default() });
        }
        let model::Template { tileset, mut object } = reading.part(path, parse_template)?;
        if let Some(next) = object.template {
            return Err(invalid!("a template cannot refer on to {}", excerpt(&next)).in_part(path));
        }
        object.properties.anchor(folder_of(path));
        let tilesets = Tilesets::load(tileset.into_iter().collect(), folder_of(path), &mut self.shelf, reading)?;
        Ok(Template { object, tilesets })
    }

    fn convert(&mut self, given: &model::Object, sketch: &mut Sketch, reading: &mut Reading) -> Result<Object> {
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
        let mut properties = given.properties.over(&base.properties);
        let (mut picture, mut anchor, mut natural) = (None, DVec2::ZERO, DVec2::ZERO);
        if let Some(gid) = given.gid.or(base.gid).filter(|gid| gid & ID_BITS != 0) {
            let inherited = template.filter(|_| given.gid.is_none());
            let tilesets = inherited.map_or(self.tilesets, |template| &template.tilesets);
            let key = (path.clone().filter(|_| inherited.is_some()), gid);
            let id = match self.pictures.get(&key) {
                Some(&id) => id,
                None => sketch.pieces.add(tilesets.piece(gid, true, reading)?)?,
            };
            self.pictures.insert(key, id);
            let piece = sketch.pieces.get(id);
            if class.is_empty() {
                class.clone_from(&piece.name);
            }
            properties = properties.over(&piece.properties);
            (picture, anchor, natural) = (Some(id), tilesets.anchor(gid), piece.picture.size().as_dvec2());
        }
        let side = |given: Option<f64>, natural: f64| given.filter(|&side| side > 0.0).unwrap_or(natural);
        let size =
            DVec2::new(side(given.width.or(base.width), natural.x), side(given.height.or(base.height), natural.y));
        let rotation = given.rotation.or(base.rotation).filter(|degrees| degrees.is_finite()).unwrap_or(0.0);
        let centre = DVec2::new(given.x, given.y) + unit(rotation).rotate((0.5 - anchor) * size);
        let name = text(&[&given.name, &base.name]);
        Ok(Object { class, name, centre: centre / self.scale, size: size / self.scale, rotation, picture, properties })
    }
}
