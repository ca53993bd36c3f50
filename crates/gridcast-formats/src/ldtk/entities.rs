//! Measures a level's entities in cells.

use std::collections::HashMap;

use glam::DVec2;
use gridcast_core::Result;

use super::art::Canvas;
use super::fields::Fields;
use super::model::{EntityDefinition, Layer};
use crate::editor::{Datum, Frame, Object, Outline};

pub fn add(layers: &[&Layer], fields: &Fields, canvas: &mut Canvas) -> Result<()> {
    let Canvas { definitions, walls, .. } = *canvas;
    let kinds: HashMap<i64, &EntityDefinition> = definitions.entities.iter().map(|kind| (kind.uid, kind)).collect();
    let displays: HashMap<(i64, &str), &str> = (definitions.entities.iter())
        .flat_map(|kind| {
            kind.field_defs.iter().map(|field| ((kind.uid, &*field.identifier), &*field.editor_display_mode))
        })
        .collect();
    let unknown = EntityDefinition::default();
    let scale = f64::from(walls.grid_size);
    for layer in layers {
        for entity in &layer.entity_instances {
            let usual = kinds.get(&entity.def_uid).copied().unwrap_or(&unknown);
            let size = DVec2::new(entity.width.unwrap_or(usual.width), entity.height.unwrap_or(usual.height));
            let pivot = DVec2::from(entity.pivot.unwrap_or([usual.pivot_x, usual.pivot_y]));
            let centre = (DVec2::from(entity.px) + (0.5 - pivot) * size + layer.offset() - walls.offset()) / scale;
            let size = size / scale;
            let frame = Frame { centre, axes: [DVec2::X, DVec2::Y].map(|axis| axis * size / 2.0) };

            let mut properties = fields.properties(&entity.field_instances, layer, canvas)?;
            let mut path = None;
            for field in &entity.field_instances {
                // Only the way that the editor draws a number tells its unit.
                let pixels = match displays.get(&(entity.def_uid, &field.name)).copied() {
                    Some("RadiusPx") => 1.0,
                    Some("RadiusGrid") => f64::from(layer.grid_size),
                    Some(mode @ ("PointPath" | "PointPathLoop")) if path.is_none() => {
                        let listed = field.value.as_array().map_or(std::slice::from_ref(&field.value), Vec::as_slice);
                        let points = listed.iter().filter_map(|point| fields.point(point, layer));
                        let line = if mode == "PointPath" { Outline::Polyline } else { Outline::Polygon };
                        path = Some(line(std::iter::once(centre).chain(points).collect()));
                        continue;
                    }
                    _ => continue,
                };
                if let Some(length) = field.value.as_f64().map(|length| length * (pixels / scale)) {
                    properties.add(&field.name, Some(Datum::Plain(length.into())));
                }
            }
            let picture = canvas.icon(entity.tile)?;
            // That opacity is the icon's, so it says nothing of a `texture`.
            let shows_icon = picture.is_some() && !properties.has("texture");
            let opacity = usual.tile_opacity.filter(|_| shows_icon).unwrap_or(1.0) * layer.opacity.unwrap_or(1.0);
            let shape = if usual.render_mode == "Ellipse" { Outline::Ellipse } else { Outline::Rectangle };
            canvas.sketch.objects.push(Object {
                number: canvas.sketch.objects.len() as u64 + 1,
                floor: canvas.sketch.floor(),
                path,
                class: entity.name.clone(),
                name: String::new(),
                centre,
                size,
                rotation: 0.0,
                outline: shape(frame),
                picture,
                opacity,
                is_hidden: layer.is_hidden(),
                is_wall: false,
                properties,
            });
        }
    }
    Ok(())
}
