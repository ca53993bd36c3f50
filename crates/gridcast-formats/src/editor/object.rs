//! An editor's object, and what its class or name makes of it.

use glam::DVec2;

use super::layers::words;
use super::outline::Outline;
use super::pieces::PieceId;
use super::properties::Properties;
use crate::files::excerpt;

/// A Tiled object or an LDtk entity, measured in cells.
pub struct Object {
    /// What properties call it by, from 1; zero if they cannot.
    pub number: u64,
    pub class: String,
    pub name: String,
    pub floor: usize,
    pub centre: DVec2,
    pub size: DVec2,
    /// Degrees clockwise.
    pub rotation: f64,
    pub outline: Outline,
    /// A line that it carries besides its outline.
    pub path: Option<Outline>,
    pub picture: Option<PieceId>,
    /// Its own times those of its layer and groups.
    pub opacity: f64,
    pub is_hidden: bool,
    /// Whether it is a shape that stands for walls.
    pub is_wall: bool,
    pub properties: Properties,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Start,
    Door,
    Light,
    Other,
}

impl Object {
    pub fn label(&self) -> &str {
        [&self.name, &self.class].into_iter().find(|text| !text.is_empty()).map_or("unnamed", String::as_str)
    }

    pub fn kind(&self) -> Kind {
        let by_name = |name: &String| {
            let words = words(name);
            let mut telling =
                words.iter().map(String::as_str).filter(|word| !["point", "spot", "position"].contains(word));
            let is_start = |word: &str| ["start", "player", "spawn", "hero"].contains(&word);
            match telling.next_back()? {
                "door" => Some(Kind::Door),
                "light" | "spotlight" | "lamp" => Some(Kind::Light),
                // `PlayerSpawn` is the start, and `EnemySpawn` is not.
                last => (is_start(last) && telling.all(is_start)).then_some(Kind::Start),
            }
        };
        [&self.class, &self.name].into_iter().find_map(by_name).unwrap_or(Kind::Other)
    }

    pub fn has_picture(&self) -> bool {
        self.picture.is_some() || self.properties.has("texture")
    }

    /// Whether it is a bare area or line, which a wall layer makes walls of.
    pub fn can_be_wall(&self) -> bool {
        let has_extent = self.size != DVec2::ZERO || matches!(self.outline, Outline::Polyline(_));
        has_extent && self.kind() == Kind::Other && !self.has_picture() && self.properties.collides() != Some(false)
    }

    /// Hiding takes only the picture: starts, doors and lights are often hidden to clear the editor's view.
    pub fn hides_sprite(&self) -> bool {
        self.is_hidden && self.has_picture() && matches!(self.kind(), Kind::Light | Kind::Other)
    }

    /// Names it in a message.
    pub fn place(&self) -> String {
        format!("object {} at {:.1},{:.1}", excerpt(self.label()), self.centre.x, self.centre.y)
    }

    /// As the game gets it if it has no picture.
    pub fn kept(&self, properties: gridcast_core::Properties) -> gridcast_core::Object {
        let mut kept = gridcast_core::Object::new(self.centre);
        kept.floor = self.floor;
        kept.name.clone_from(&self.name);
        kept.class.clone_from(&self.class);
        (kept.points, kept.is_closed) = self.path.as_ref().unwrap_or(&self.outline).points();
        kept.yaw = self.rotation;
        kept.properties = properties;
        kept
    }
}
