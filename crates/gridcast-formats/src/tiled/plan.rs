//! Decides what each layer of a map gives: walls, floor, ceiling or nothing.

use gridcast_core::Result;

use super::marks::Marks;
use super::model::Layer;
use crate::editor::layers::{self, Role};
use crate::reading::Reading;

/// A tile layer that is shown.
pub struct Shown {
    pub layer: Layer,
    pub role: Role,
    /// Whether all its tiles are walls, but those marked as open. If not, only those that are marked as walls are.
    /// The others lie on the floor, unless the layer is hidden.
    pub is_whole: bool,
    /// Whether its walls go only into cells that have none yet.
    pub yields: bool,
}

/// Where the walls come from, by the indices of layers.
#[derive(Default)]
struct Walls {
    whole: Option<usize>,
    marked: Vec<usize>,
    shapes: Vec<usize>,
}

/// Tells whether an object layer has shapes that could be walls.
pub type HasShapes<'a> = &'a mut dyn FnMut(&Layer, &mut Reading) -> Result<bool>;

pub struct Plan {
    pub shown: Vec<Shown>,
    /// Each with whether its shapes are walls.
    pub object_layers: Vec<(Layer, bool)>,
}

/// One floor among several need have no walls, nor the layer that `--walls` names.
pub fn plan(
    all: Vec<Layer>,
    is_one_of_several: bool,
    marks: &mut Marks,
    has_shapes: HasShapes,
    reading: &mut Reading,
) -> Result<Plan> {
    let mut search = Search { all: &all, marks, has_shapes };
    let is_ground =
        |layer: &Layer| !layer.holds_tiles() || layers::role(&layer.name).is_some_and(|role| role != Role::Walls);
    let has = |wanted: &&String| !is_one_of_several || layers::find_name(&search.choices().1, wanted).is_some();
    let walls = match reading.options.walls.as_ref().filter(has) {
        Some(wanted) => search.chosen(wanted, reading)?,
        None => search.unaided(is_one_of_several && all.iter().all(is_ground), reading)?,
    };
    let mut shown = Vec::new();
    let mut object_layers = Vec::new();
    let mut unshown = Vec::new();
    for (index, layer) in all.into_iter().enumerate() {
        if layer.holds_objects() {
            object_layers.push((layer, walls.shapes.binary_search(&index).is_ok()));
            continue;
        }
        let Some(role) = walls.role(index, &layer) else {
            unshown.push(layer.name);
            continue;
        };
        let is_whole = walls.whole == Some(index);
        let yields = !is_whole && (walls.whole.is_some() || layer.is_hidden());
        shown.push((role, Shown { layer, role, is_whole, yields }));
    }
    layers::drop_hidden(&mut shown, |shown| shown.layer.is_hidden().then_some(&shown.layer.name), reading);
    layers::check_shown(shown.len())?;
    layers::warn_of_unshown(&unshown.iter().map(String::as_str).collect::<Vec<_>>(), reading);
    Ok(Plan { shown: shown.into_iter().map(|(_, shown)| shown).collect(), object_layers })
}

impl Walls {
    fn role(&self, index: usize, layer: &Layer) -> Option<Role> {
        match layers::role(&layer.name) {
            _ if !layer.holds_tiles() => None,
            _ if self.whole == Some(index) || self.marked.binary_search(&index).is_ok() => Some(Role::Walls),
            role @ Some(Role::Floor | Role::Ceiling) => role,
            // Where no layer is the walls, all of them together are the picture of the ground.
            _ => (self.whole.is_none() && !layers::is_overhead(&layer.name)).then_some(Role::Floor),
        }
    }
}

struct Search<'a, 'b, 'c> {
    all: &'a [Layer],
    marks: &'a mut Marks<'b>,
    has_shapes: HasShapes<'c>,
}

impl<'a> Search<'a, '_, '_> {
    /// The layers that `--walls` can name, the tile layers first.
    fn choices(&self) -> (Vec<usize>, Vec<&'a str>) {
        let all = self.all;
        let of_kind = |is_of_kind: fn(&Layer) -> bool| (0..all.len()).filter(move |&index| is_of_kind(&all[index]));
        let indices = of_kind(Layer::holds_tiles).chain(of_kind(Layer::holds_objects));
        indices.map(|index| (index, all[index].name.as_str())).unzip()
    }

    fn chosen(&mut self, wanted: &str, reading: &mut Reading) -> Result<Walls> {
        let (indices, names) = self.choices();
        let index = indices[layers::find_chosen(&names, wanted)?];
        let layer = &self.all[index];
        Ok(if layer.holds_objects() {
            if !(self.has_shapes)(layer, reading)? {
                reading.warn("there are no walls: the layer that --walls names has no shapes");
            }
            Walls { shapes: vec![index], ..Walls::default() }
        } else if !layers::names_walls(&layer.name) && self.marks.are_in(layer, reading)? {
            Walls { marked: vec![index], ..Walls::default() }
        } else {
            Walls { whole: Some(index), ..Walls::default() }
        })
    }

    fn unaided(&mut self, may_have_none: bool, reading: &mut Reading) -> Result<Walls> {
        let all = self.all;
        let names: Vec<&str> = all.iter().map(|layer| layer.name.as_str()).collect();
        let whole = layers::find_named(&names, |index| all[index].holds_tiles(), |index| all[index].is_hidden());
        let mut marked = Vec::new();
        for (index, layer) in all.iter().enumerate() {
            if whole != Some(index) && may_be_marked(layer) && self.marks.are_in(layer, reading)? {
                marked.push(index);
            }
        }
        let is_plain =
            |layer: &Layer| layers::names_only_walls(&layer.name) || layer.properties.values.collides() == Some(true);
        let mut shapes = self.shape_layers(is_plain, reading)?;
        let is_rival = |index: &usize| all[*index].holds_tiles() && layers::names_walls(names[*index]);
        // Marks on other layers do not settle which of several wall layers is meant.
        let has_rivals =
            whole.is_none() && (0..all.len()).any(|index| is_rival(&index)) && !marked.iter().any(is_rival);
        if whole.is_none() && marked.is_empty() && shapes.is_empty() && !has_rivals {
            shapes = self.shape_layers(|layer| layers::names_walls(&layer.name), reading)?;
        }
        if may_have_none || whole.is_some() || !shapes.is_empty() || (!marked.is_empty() && !has_rivals) {
            return Ok(Walls { whole, marked, shapes });
        }
        let only = layers::only(all.len(), |index| all[index].holds_tiles());
        Ok(Walls { whole: Some(only.ok_or_else(|| layers::unclear(&self.choices().1))?), ..Walls::default() })
    }

    fn shape_layers(&mut self, is_named: impl Fn(&Layer) -> bool, reading: &mut Reading) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for (index, layer) in self.all.iter().enumerate() {
            if layer.holds_objects() && is_named(layer) && (self.has_shapes)(layer, reading)? {
                found.push(index);
            }
        }
        Ok(found)
    }
}

/// What is drawn over the player uses the same tiles, and stops no one. Nor does a floor that was set aside.
fn may_be_marked(layer: &Layer) -> bool {
    let is_in_play = match layers::role(&layer.name) {
        Some(Role::Ceiling) => false,
        Some(Role::Floor) => !layer.is_hidden(),
        _ => !layers::is_overhead(&layer.name),
    };
    layer.holds_tiles() && is_in_play
}
