//! The default values of classes, which Tiled keeps in a project file that its maps do not name.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gridcast_core::support::folder_of;
use serde::Deserialize;
use serde_json::Value;

use super::custom::Custom;
use super::tmx::parse_json;
use crate::editor::Properties;
use crate::files::{excerpt, listing};
use crate::reading::{Reading, resolve};

const EXTENSION: &str = "tiled-project";
/// How deep classes may lie within classes.
const MOST_NESTING: usize = 64;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    /// Those that belong to the project, from its own.
    folders: Vec<String>,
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
pub struct Project {
    /// `None` within if the map has no project.
    defaults: OnceCell<Option<Defaults>>,
    /// The classes that the map uses.
    used: RefCell<BTreeSet<String>>,
}

impl Project {
    /// This does not count as a use of the class.
    pub fn defaults_of(&self, class: &str, reading: &mut Reading) -> Option<&Properties> {
        self.defaults.get_or_init(|| load(reading)).as_ref()?.get(class)
    }

    fn use_class(&self, class: &str, reading: &mut Reading) -> Option<&Properties> {
        if class.is_empty() {
            return None;
        }
        self.used.borrow_mut().insert(class.to_owned());
        self.defaults_of(class, reading)
    }

    /// `own`, over the defaults of `class`.
    pub fn complete(&self, own: Properties, class: &str, reading: &mut Reading) -> Properties {
        match self.use_class(class, reading) {
            Some(defaults) => own.over(defaults),
            None => own,
        }
    }

    /// Nothing in a map tells whether its classes have defaults, so without a project any of them may lack some.
    pub fn warn_if_missing(&self, reading: &mut Reading) {
        let used = self.used.borrow();
        if matches!(self.defaults.get(), Some(None)) && !used.is_empty() {
            let classes = listing(used.iter().map(String::as_str));
            reading.warn(format_args!(
                "the map's .{EXTENSION} file is not found, so these classes have no defaults: {classes}; \
                 put it beside the map, named as the map is"
            ));
        }
    }

    /// Fills in the defaults of properties that are of a class, and then those of their owner's `class`.
    pub fn settle(&self, custom: &mut Custom, class: &str, reading: &mut Reading) {
        let own = with_members(std::mem::take(custom), |class| self.use_class(class, reading));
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

fn load(reading: &mut Reading) -> Option<Defaults> {
    let (path, file) = find(reading)?;
    let mut defaults = Defaults::new();
    if !file.object_types_file.is_empty() {
        let name = excerpt(&file.object_types_file);
        reading.warn(format_args!("the defaults in {name} are not used; save the project in Tiled 1.9 or later"));
    }
    let classes = file.property_types.iter().map(|class| (class.name.as_str(), class)).collect();
    for class in &file.property_types {
        gather(&class.name, &classes, MOST_NESTING, &mut defaults);
    }
    defaults.values_mut().for_each(|properties| properties.anchor(folder_of(&path)));
    Some(defaults)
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

/// The project in the map's folder, or else the nearest one above it that lists a folder which holds the map.
fn find(reading: &mut Reading) -> Option<(PathBuf, File)> {
    let beside = reading.source.name(reading.folder);
    let above = reading.source.parents(reading.folder);
    find_in(&beside, true, reading).or_else(|| above.iter().find_map(|folder| find_in(folder, false, reading)))
}

fn find_in(folder: &Path, is_beside: bool, reading: &mut Reading) -> Option<(PathBuf, File)> {
    let stems = [reading.map_path().file_stem(), folder.file_name()].into_iter().flatten();
    let likely: Vec<PathBuf> = stems.map(|stem| folder.join(stem).with_added_extension(EXTENSION)).collect();
    let listed = (reading.source.list(folder, EXTENSION))
        .unwrap_or_else(|| likely.iter().filter(|path| reading.source.read(path).is_ok()).cloned().collect());
    let mut own = |path: &PathBuf| {
        // The map never asked for this file, so a fault in it does not keep the map from opening.
        let file = reading.part(path, parse_json::<File>);
        let is_own = is_beside || file.as_ref().ok().is_none_or(|file| lists_map(file, folder, reading));
        is_own.then(|| (path.clone(), file))
    };
    let found: Vec<_> = match likely.iter().filter(|path| listed.contains(path)).find_map(&mut own) {
        Some(named) => vec![named],
        None => listed.iter().filter_map(own).collect(),
    };
    if let [(first, _), _, ..] = &found[..] {
        let first = first.display();
        reading.warn(format_args!("{first}: of several projects this one is used; to choose, name one as the map is"));
    }
    let (path, file) = found.into_iter().next()?;
    let file = file.inspect_err(|cause| reading.warn(format_args!("{cause}; the defaults of classes are not used")));
    Some((path, file.unwrap_or_default()))
}

/// Whether the map lies in or below one of the folders of a project that is in `home`.
fn lists_map(file: &File, home: &Path, reading: &Reading) -> bool {
    let Some(map) = reading.source.whole_name(reading.folder) else { return false };
    let mut folders = file.folders.iter().filter_map(|name| reading.source.whole_name(&resolve(home, name)));
    folders.any(|folder| map.starts_with(folder))
}
