//! Imports flow one way: no module names one above it, and no files name each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each source folder, with its top-level modules from the lowest up. `lib` and `main` are the roots.
const CRATES: [(&str, &str); 6] = [
    (
        "crates/gridcast-core/src",
        "limits error record fixed random tracked slots style simd threads batch file pose grid ray area art data tile solids world physics scans light render engine things kernel support lib",
    ),
    (
        "crates/gridcast-formats/src",
        "xpm text_or files allowance source images shapes cells key options reading scenery fields idle picture plain moving_ai ros cub level editor tiled ldtk bundle detect choice archive lib",
    ),
    ("crates/gridcast-envs/src", "settings art paths maze survey stage people level episode expert observe batch lib"),
    (
        "bindings/python/src",
        "errors arrays names engines filter properties fields world selection scans streams things edits envs walking spatial queries views lib",
    ),
    ("src", "gpu engine lib app"),
    ("src/bin/gridcast", "npy signals sink overlap output table map args viewer commands main"),
];

/// A module's path from the root of its crate.
type Module = Vec<String>;

fn find_modules(folder: &Path, parent: &[String], found: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_parent = ["mod", "lib", "main"].contains(&stem.as_str());
        let module = Vec::from_iter(parent.iter().cloned().chain((!is_parent).then_some(stem)));
        if module.last().is_some_and(|name| name == "bin" || name == "tests") {
            continue;
        } else if path.is_dir() {
            find_modules(&path, &module, found);
        } else {
            found.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
}

/// Every `a::b` in the code, with the braces of `use` multiplied out. Comments and tests do not count.
fn named_paths(source: &str) -> Vec<Module> {
    let before_tests = source.split("#[cfg(test)]").next().unwrap();
    let code = String::from_iter(before_tests.lines().map(|line| line.split("//").next().unwrap().to_owned() + " "));
    let spaced = code.replace("$crate", "macro_crate").replace("::{", "::[").replace("::", "·");
    let (mut paths, mut prefixes, mut path) = (Vec::new(), vec![String::new()], String::new());
    for symbol in spaced.chars() {
        if symbol.is_alphanumeric() || symbol == '_' || symbol == '·' {
            path.push(symbol);
            continue;
        }
        let whole = format!("{}{path}", prefixes.last().unwrap());
        if symbol == '[' && path.ends_with('·') {
            prefixes.push(whole);
        } else if !path.is_empty() && whole.contains('·') {
            paths.push(whole.split('·').map(str::to_owned).collect());
        }
        if symbol == '}' && prefixes.len() > 1 {
            prefixes.pop();
        }
        path.clear();
    }
    paths
}

fn imports(modules: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let resolve = |from: &Module, path: Module| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        let whole = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            _ => [&from[..from.len() - ups], &path[ups..]].concat(),
        };
        (0..=whole.len()).rev().map(|length| whole[..length].to_vec()).find(|module| modules.contains_key(module))
    };
    let named = |(from, source): (&Module, &String)| {
        let targets = named_paths(source).into_iter().filter_map(|path| resolve(from, path));
        (from.clone(), targets.filter(|to| to != from).collect())
    };
    modules.iter().map(named).collect()
}

fn faults(modules: &BTreeMap<Module, String>, order: &str) -> Vec<String> {
    let rank = |module: &Module| {
        let is_it = |name: &str| module.first().map_or(["lib", "main"].contains(&name), |top| top == name);
        order.split(' ').position(is_it).unwrap_or_else(|| panic!("{module:?} needs a place in the order"))
    };
    let (mut left, mut faults) = (imports(modules), Vec::new());
    for (from, targets) in &left {
        let above = targets.iter().filter(|to| rank(to) > rank(from));
        faults.extend(above.map(|to| format!("{} imports {}, above it", from.join("::"), to.join("::"))));
    }
    // Taking away the files at either end of a chain of imports leaves the circles.
    let is_end = |module: &Module, left: &BTreeMap<Module, BTreeSet<Module>>| {
        !left[module].iter().any(|to| left.contains_key(to)) || !left.values().any(|targets| targets.contains(module))
    };
    while let Some(end) = left.keys().find(|module| is_end(module, &left)).cloned() {
        left.remove(&end);
    }
    faults.extend(left.keys().map(|module| format!("{} is in a circle", module.join("::"))));
    faults
}

#[test]
fn imports_flow_one_way() {
    for (folder, order) in CRATES {
        let mut modules = BTreeMap::new();
        find_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[], &mut modules);
        assert!(modules.len() > 10);
        assert_eq!(faults(&modules, order), [""; 0], "{folder}");
    }
}

#[test]
fn an_upward_import_and_a_circle_are_noticed() {
    let check = |files: &[(&str, &str)]| {
        let module = |&(name, source): &(&str, &str)| (name.split('/').map(str::to_owned).collect(), source.to_owned());
        faults(&files.iter().map(module).collect(), "low high")
    };
    assert_eq!(check(&[("low", "// crate::high::A"), ("high", "use crate::{low::A};")]), [""; 0]);
    assert_eq!(check(&[("low", "fn a() { crate::high::b(); }"), ("high", "")]), ["low imports high, above it"]);
    let circle = check(&[("low", "pub use part::A;"), ("low/part", "use super::{B, C};"), ("high", "use crate::low;")]);
    assert_eq!(circle, ["low is in a circle", "low::part is in a circle"]);
}
