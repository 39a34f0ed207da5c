//! Holds the host to the table of layers in `docs/architecture.md`, and keeps the modules of every crate out of cycles.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::repository;

/// Each top-level module of a crate, with the others that it uses.
type Uses = BTreeMap<String, BTreeSet<String>>;
/// Each Rust file of a crate, by its path below `src` with no ending, and with no comments.
type Files = BTreeMap<PathBuf, String>;

fn files(manifest_folder: &Path) -> Files {
    let source = manifest_folder.join("src");
    let paths = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        (path.strip_prefix(&source).unwrap().with_extension(""), without_comments(&fs::read_to_string(&path).unwrap()))
    };
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).map(read).collect()
}

fn files_of(name: &str) -> Files {
    files(&repository().join("src-tauri/crates").join(name))
}

fn uses(files: &Files) -> Uses {
    let (roots, files): (Vec<_>, Vec<_>) = files.iter().partition(|(file, _)| *file == "lib" || *file == "main");
    let parts = |file: &Path| -> Vec<String> {
        file.iter().filter(|part| *part != "mod").map(|part| part.to_str().unwrap().to_owned()).collect()
    };
    let mut uses: Uses = files.iter().map(|(file, _)| (parts(file).remove(0), BTreeSet::new())).collect();
    // A name that the root takes from a module stands for that module.
    let mut homes: BTreeMap<String, String> = uses.keys().map(|module| (module.clone(), module.clone())).collect();
    for path in roots[0].1.split("use ").skip(1).filter_map(|rest| rest.split(';').next()) {
        let mut names = words(path).skip_while(|word| ["self", "crate"].contains(word));
        if let Some(module) = names.next().filter(|module| uses.contains_key(*module)) {
            names.for_each(|name| _ = homes.entry(name.to_owned()).or_insert(module.to_owned()));
        }
    }
    for (file, code) in files {
        let (parts, mut used) = (parts(file), BTreeSet::new());
        for way_to_root in ["crate::".to_owned(), "super::".repeat(parts.len())] {
            let names = code.split(&way_to_root).skip(1).flat_map(first_names);
            used.extend(names.filter_map(|name| homes.get(name)).filter(|module| **module != parts[0]).cloned());
        }
        uses.get_mut(&parts[0]).unwrap().extend(used);
    }
    uses
}

/// What is left once no module can be taken off the bottom.
fn on_cycles(mut uses: Uses) -> Uses {
    while let Some(lowest) = uses.iter().find(|(_, used)| used.is_empty()).map(|(module, _)| module.clone()) {
        uses.remove(&lowest);
        uses.values_mut().for_each(|used| _ = used.remove(&lowest));
    }
    uses
}

/// The first name of the path that `rest` starts with, or of each path in its braces.
fn first_names(rest: &str) -> Vec<&str> {
    if !rest.starts_with('{') {
        return rest.split(is_between_words).take(1).collect();
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, mark) in rest.match_indices(['{', ',', '}']) {
        depth += i32::from(mark == "{") - i32::from(mark == "}");
        let after = rest[at + 1..].trim_start();
        if depth == 0 {
            break;
        } else if depth == 1 && mark != "}" && !after.starts_with('}') {
            names.extend(words(after).next());
        }
    }
    names
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_between_words).filter(|word| !word.is_empty())
}

fn is_between_words(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

fn without_comments(code: &str) -> String {
    code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_module_of_the_host_uses_only_those_below_it() {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let (_, section) = page.split_once("## The layers of the host").unwrap();
    let rows = section.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with('|'));
    let rows: Vec<_> = rows.map(|row| row.split('|').nth(1).unwrap()).collect();

    let (mut uses, mut below) = (uses(&files_of("host")), BTreeSet::new());
    for module in rows.into_iter().rev().flat_map(words) {
        let used = uses.remove(module).unwrap_or_else(|| panic!("there is no module {module}"));
        assert!(used.is_subset(&below), "{module} uses {:?}, which is not below it", used.difference(&below));
        below.insert(module.to_owned());
    }
    assert!(uses.is_empty(), "give {:?} a place in docs/architecture.md", uses.keys());
}

#[test]
fn no_crate_has_modules_in_a_cycle() {
    let crates = fs::read_dir(repository().join("src-tauri/crates")).unwrap().map(|entry| entry.unwrap().path());
    for folder in crates.chain([repository().join("src-tauri")]) {
        assert_eq!(on_cycles(uses(&files(&folder))), Uses::new(), "in {folder:?}");
    }
}

#[test]
fn each_way_to_reach_another_module_is_seen() {
    for (file, code) in [
        ("a/inner", "use crate::b::Thing;"),
        ("a/inner", "use crate::{c::{one, two},\n    Exported,\n};"),
        ("a/inner", "super::super::b::run()"),
        ("a/mod", "use super::b;"),
        ("a", "fn f(_: crate::Exported) {}"),
    ] {
        let files = [("lib", "pub use b::{Exported, Other};"), ("b", "use crate::a;"), ("c", ""), (file, code)];
        let cycle = on_cycles(uses(&files.map(|(file, code)| (file.into(), code.into())).into()));
        assert_eq!(Vec::from_iter(cycle.keys()), ["a", "b"], "{code}");
    }
}

#[test]
fn the_gateway_never_holds_the_host() {
    for (file, code) in files_of("gateway") {
        assert!(words(&code).all(|word| word != "Host"), "{file:?} names the Host");
    }
}
