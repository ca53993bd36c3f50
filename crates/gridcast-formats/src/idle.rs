//! Finds the keys of a map that can have no effect, such as `opens` on a block. Stored levels have them, so they get
//! a warning and are not refused.

use std::collections::BTreeMap;

use glam::DVec2;
use gridcast_core::{Atmosphere, Light, Opening, Placement, Shape, Sprite, TextureId, Tile, World};

use crate::reading::Reading;

const A_DOOR: &str = "a door";
const A_DOOR_OR_THIN_WALL: &str = "a door or a thin wall";
const A_FLOOR: &str = "a tile that is not a wall";
const A_FURTHER_FLOOR: &str = "a further floor";
const AN_OPEN_SLAB: &str = "a tile that is not a block, on a further floor";
const A_SHEET: &str = "a texture with several frames";
const A_TOP: &str = "a wall or a ceiling to lie on";

/// A key that differs from its default, whether it has an effect, and what it needs for one.
type Finding = (&'static str, bool, &'static str);

/// One key can reach many tiles, by `like`, an overlay or a layer. It is idle only if it does nothing in any.
pub struct IdleKeys<'a> {
    world: &'a World,
    /// No face is higher.
    highest: f64,
    /// By the key's place in its file, if that is known, and its name: what it needs, unless it works somewhere.
    needs: BTreeMap<(Option<usize>, &'static str), Option<&'static str>>,
}

impl<'a> IdleKeys<'a> {
    pub fn new(world: &'a World) -> Self {
        let tops = world.tiles().flat_map(|(_, tile)| {
            let rise = tile.roof_slope.abs().element_sum().max(tile.ceiling_slope.abs().element_sum());
            tile.roof_height.into_iter().chain([tile.ceiling_height]).map(move |top| top + rise)
        });
        Self { world, highest: tops.fold(f64::MIN, f64::max), needs: BTreeMap::new() }
    }

    /// For a map whose keys have no places.
    pub fn warn_of_all(world: &World, reading: &mut Reading) {
        let mut keys = IdleKeys::new(world);
        world.tiles().for_each(|(_, tile)| keys.note_tile(tile, |_| None));
        world.sprites().for_each(|(_, sprite)| keys.note_sprite(sprite, None));
        world.lights().for_each(|(_, light)| keys.note_light(light, None));
        keys.note_atmosphere(world.atmosphere(), |_| None);
        keys.warn(reading, |_| 0);
    }

    fn note<const N: usize>(&mut self, findings: [(bool, Finding); N], place: impl Fn(&str) -> Option<usize>) {
        for (_, (key, works, need)) in findings.into_iter().filter(|(is_set, _)| *is_set) {
            self.needs.entry((place(key), key)).or_insert(Some(need)).take_if(|_| works);
        }
    }

    fn plays(&self, id: TextureId) -> bool {
        self.world
            .texture(id)
            .is_some_and(|texture| texture.missing().map_or(texture.sheet(), |image| image.sheet).0 > 1)
    }

    /// `place` gives the place of each key that the tile was given.
    pub fn note_tile(&mut self, tile: &Tile, place: impl Fn(&str) -> Option<usize>) {
        let is_door = matches!(tile.shape, Shape::Door(_));
        let is_thin = is_door || matches!(tile.shape, Shape::Thin(_));
        let has_top = tile.ceiling.is_some() || tile.shape != Shape::Open;
        let plays = tile.textures().any(|texture| self.plays(texture));
        let storeys_show = tile.storeys.iter().all(|storey| storey.from < self.highest);
        let has_floors = self.world.floors().len() > 1;
        let has_floor = tile.shape != Shape::Block || tile.see_through;
        let findings = [
            (!tile.slab, ("slab", has_floors, A_FURTHER_FLOOR)),
            (tile.thickness != Tile::default().thickness, ("thickness", has_floors, A_FURTHER_FLOOR)),
            (tile.underside.is_some(), ("underside", has_floors, A_FURTHER_FLOOR)),
            (
                tile.slab_resistance.is_some(),
                ("slab_resistance", has_floors && tile.shape != Shape::Block, AN_OPEN_SLAB),
            ),
            (tile.floor_slope != DVec2::ZERO, ("floor_slope", has_floor || has_floors, A_FLOOR)),
            (tile.ceiling_slope != DVec2::ZERO, ("ceiling_slope", has_top, A_TOP)),
            (tile.roof_slope != DVec2::ZERO, ("roof_slope", has_top, A_TOP)),
            (tile.mirror > 0.0, ("mirror", !tile.see_through, "walls that are not see-through")),
            (tile.floor_mirror > 0.0, ("floor_mirror", has_floor, A_FLOOR)),
            (
                tile.lift.is_some(),
                (
                    "lift",
                    tile.lift.is_some_and(|lift| lift.to != tile.floor_height),
                    "a `to` that is not its `floor_height`",
                ),
            ),
            (tile.wade > 0.0, ("wade", has_floor, A_FLOOR)),
            (tile.opens != Opening::default(), ("opens", is_door, A_DOOR)),
            (tile.door_speed != Tile::default().door_speed, ("door_speed", is_door, A_DOOR)),
            (tile.shuts_after.is_some(), ("shuts_after", is_door, A_DOOR)),
            (place("axis").is_some(), ("axis", is_thin, A_DOOR_OR_THIN_WALL)),
            (tile.jamb.is_some(), ("jamb", is_thin, A_DOOR_OR_THIN_WALL)),
            (tile.see_through, ("see_through", tile.shape != Shape::Open, "a `shape`")),
            (tile.roof.is_some(), ("roof", has_top, A_TOP)),
            (tile.roof_height.is_some(), ("roof_height", has_top, A_TOP)),
            (!tile.storeys.is_empty(), ("storeys", storeys_show, "a wall that reaches its last `from`")),
            (tile.frames_per_second > 0.0, ("frames_per_second", plays, A_SHEET)),
        ];
        self.note(findings, place);
    }

    pub fn note_sprite(&mut self, sprite: &Sprite, place: Option<usize>) {
        let plays = self.plays(sprite.texture);
        let has_rate = sprite.frames_per_second > 0.0;
        let plays_once = sprite.plays_once_from.is_some();
        let findings = [
            (sprite.frame != 0, ("frame", plays, A_SHEET)),
            (has_rate, ("frames_per_second", plays || plays_once, A_SHEET)),
            (
                sprite.shadow,
                ("shadow", !matches!(sprite.placement, Placement::Floor | Placement::Ceiling), "a sprite that stands"),
            ),
            (plays_once, ("plays_once_from", has_rate, "`frames_per_second`")),
        ];
        self.note(findings, |_| place);
    }

    pub fn note_light(&mut self, light: &Light, place: Option<usize>) {
        let aims = [("yaw", light.yaw), ("pitch", light.pitch)];
        self.note(aims.map(|(key, angle)| (angle != 0.0, (key, light.spread < 360.0, "a `spread` under 360"))), |_| {
            place
        });
    }

    pub fn note_door(&mut self, tile: &Tile, has_waited: bool, place: usize) {
        self.note([(has_waited, ("open_for", tile.shuts_after.is_some(), "a door with `shuts_after`"))], |_| {
            Some(place)
        });
    }

    pub fn note_atmosphere(&mut self, air: &Atmosphere, place: impl Fn(&str) -> Option<usize>) {
        let fog_shows = !(air.sky_fog && air.sky.is_some());
        let findings = [
            (air.sky_fog, ("sky_fog", air.sky.is_some(), "a `sky`")),
            (air.fog != Atmosphere::default().fog, ("fog", fog_shows, "`sky_fog` to be off")),
        ];
        self.note(findings, place);
    }

    /// `line` turns a place into its line.
    pub fn warn(self, reading: &mut Reading, line: impl Fn(usize) -> usize) {
        for ((place, key), need) in self.needs {
            if let Some(need) = need.filter(|_| reading.takes_warnings()) {
                let place = place.map(|place| format!("line {}: ", line(place))).unwrap_or_default();
                reading.warn(format_args!("{place}`{key}` has no effect: it needs {need}"));
            }
        }
    }
}
