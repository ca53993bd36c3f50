//! The default values of classes, which Tiled keeps in a project file that its maps do not name.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gridcast_core::internal::folder_of;
use serde::Deserialize;
use serde_json::Value;

use super::custom::Custom;
use super::tmx::parse_json;
use crate::editor::Properties;
use crate::files::excerpt;
use crate::reading::Reading;

const EXTENSION: &str = "tiled-project";
/// How deep classes may lie within classes.
const MOST_NESTING: usize = 64;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    property_types: Vec<Class>,
    /// Where classes were before Tiled 1.9.
    object_types_file: String,
}

/// An enum is listed too, and has no members.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Class {
    name: String,
    members: Vec<Member>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Member {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    #[serde(alias = "propertytype")]
    property_type: String,
    value: Value,
}

type Defaults = HashMap<String, Properties>;

/// The file is looked for only once something has a class.
#[derive(Default)]
pub struct Project(OnceCell<Defaults>);

impl Project {
    /// `own`, over the defaults of `class`.
    pub fn complete(&self, own: Properties, class: &str, reading: &mut Reading) -> Properties {
        if class.is_empty() {
            return own;
        }
        match self.0.get_or_init(|| load(reading)).get(class) {
            Some(defaults) => own.over(defaults),
            None => own,
        }
    }

    /// Fills in the defaults of properties that are of a class, and then those of their owner's `class`.
    pub fn settle(&self, custom: &mut Custom, class: &str, reading: &mut Reading) {
        let own = with_members(std::mem::take(custom), |class| self.0.get_or_init(|| load(reading)).get(class));
        custom.values = self.complete(own, class, reading);
    }
}

/// Properties in which each value of a class has that class's `defaults`.
fn with_members<'a>(custom: Custom, mut defaults: impl FnMut(&str) -> Option<&'a Properties>) -> Properties {
    for (class, place) in &custom.item_classes {
        if let Some(defaults) = defaults(class) {
            place.get_or_init(|| defaults.data.clone());
        }
    }
    let members = custom.classes.iter().filter_map(|(name, class)| Some((name.as_str(), defaults(class)?)));
    custom.values.over_members(members)
}

fn load(reading: &mut Reading) -> Defaults {
    let mut defaults = Defaults::new();
    let Some(path) = find(reading) else { return defaults };
    // The map never asked for this file, so a fault in it does not keep the map from opening.
    let file: File = reading.part(&path, parse_json).unwrap_or_else(|cause| {
        reading.warn(format_args!("{cause}; the defaults of classes are not used"));
        File::default()
    });
    if !file.object_types_file.is_empty() {
        let name = excerpt(&file.object_types_file);
        reading.warn(format_args!("the defaults in {name} are not used; save the project in Tiled 1.9 or later"));
    }
    let classes = file.property_types.iter().map(|class| (class.name.as_str(), class)).collect();
    for class in &file.property_types {
        gather(&class.name, &classes, MOST_NESTING, &mut defaults);
    }
    defaults.values_mut().for_each(|properties| properties.anchor(folder_of(&path)));
    defaults
}

/// Adds a class to `defaults`, with the members of the classes within it.
fn gather(name: &str, classes: &HashMap<&str, &Class>, depth_left: usize, defaults: &mut Defaults) {
    let Some(class) = classes.get(name).filter(|_| depth_left > 0 && !defaults.contains_key(name)) else { return };
    // Entered first, so that a class within itself comes to an end.
    defaults.insert(name.to_owned(), Properties::default());
    let mut members = Custom::default();
    for member in &class.members {
        members.add_json(&member.name, &member.kind, None, &member.value);
        members.classes.push((member.name.clone(), member.property_type.clone()));
    }
    let inner =
        members.classes.iter().map(|(_, class)| class).chain(members.item_classes.iter().map(|(class, _)| class));
    inner.for_each(|class| gather(class, classes, depth_left - 1, defaults));
    let properties = with_members(members, |class| defaults.get(class));
    defaults.insert(name.to_owned(), properties);
}

/// The project in the map's folder, or else in the nearest one above it.
fn find(reading: &mut Reading) -> Option<PathBuf> {
    let map = reading.map_path().file_stem().unwrap_or_default().to_owned();
    let folders = [reading.source.name(reading.folder)].into_iter().chain(reading.source.parents(reading.folder));
    folders.into_iter().find_map(|folder| {
        let likely = [map.as_os_str()].into_iter().chain(folder.file_name());
        let likely: Vec<PathBuf> = likely.map(|stem| folder.join(stem).with_added_extension(EXTENSION)).collect();
        let Some(listed) = reading.source.list(&folder, EXTENSION) else {
            return likely.into_iter().find(|path| reading.source.read(path).is_ok());
        };
        likely.into_iter().find(|path| listed.contains(path)).or_else(|| first_of(&listed, reading).map(Path::to_owned))
    })
}

fn first_of<'a>(projects: &'a [PathBuf], reading: &mut Reading) -> Option<&'a Path> {
    if let [first, _, ..] = projects {
        let first = first.display();
        reading.warn(format_args!("{first}: of several projects this one is used; to choose, name one as the map is"));
    }
    projects.first().map(PathBuf::as_path)
}
