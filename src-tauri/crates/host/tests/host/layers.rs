//! Holds the host to the table of layers in `docs/architecture.md`.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::repository;

struct Layers {
    /// A module may use only those that come before it.
    order: Vec<String>,
    /// The module behind each name that the crate's root exports.
    exports: HashMap<String, String>,
}

impl Layers {
    fn read() -> Self {
        let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
        let (_, section) = page.split_once("## The layers of the host").unwrap();
        let rows = section.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with('|'));
        let rows: Vec<_> = rows.map(|row| row.split('|').nth(1).unwrap()).collect();
        let order = rows.into_iter().rev().flat_map(words).map(str::to_owned).collect();
        let root = fs::read_to_string(source("host").join("lib.rs")).unwrap();
        let exported = root.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::"));
        let exports = exported.flat_map(|(module, names)| words(names).map(|name| (name.into(), module.into())));
        Self { order, exports: exports.collect() }
    }

    fn place(&self, module: &str) -> usize {
        let place = self.order.iter().position(|listed| listed == module);
        place.unwrap_or_else(|| panic!("Give `{module}` a place in docs/architecture.md."))
    }

    /// What `code` uses of the modules above its own. `file` is below `src`.
    fn used_from_above(&self, file: &Path, code: &str) -> BTreeSet<String> {
        let file = file.with_extension("");
        let parts: Vec<_> = file.iter().map(|part| part.to_str().unwrap()).filter(|part| *part != "mod").collect();
        let code = without_comments(code);
        let from_root = code.split("crate::").skip(1).flat_map(first_names);
        let climb = "super::".repeat(parts.len());
        let climbed = code.split(&climb).skip(1).flat_map(first_names);
        // Inside a file's own tests, `super` is that file.
        let climbed = climbed.filter(|name| self.order.iter().any(|it| it == name) || self.exports.contains_key(*name));
        let used = from_root.chain(climbed).map(|name| self.exports.get(name).map_or(name, String::as_str));
        used.filter(|module| self.place(module) > self.place(parts[0])).map(str::to_owned).collect()
    }
}

/// The first name of the path that `rest` starts with, or of each path in its braces.
fn first_names(rest: &str) -> Vec<&str> {
    if !rest.starts_with('{') {
        return words(rest).take(1).collect();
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
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

fn without_comments(code: &str) -> String {
    code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn source(name: &str) -> PathBuf {
    repository().join("src-tauri/crates").join(name).join("src")
}

/// Each Rust file of a crate, by its path below `src`.
fn files(name: &str) -> Vec<(PathBuf, String)> {
    let paths = walkdir::WalkDir::new(source(name)).into_iter().map(|entry| entry.unwrap().into_path());
    let code = paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs"));
    code.map(|path| (path.strip_prefix(source(name)).unwrap().into(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn each_module_uses_only_those_below_it() {
    let layers = Layers::read();
    let modules = files("host").into_iter().filter(|(file, _)| file != Path::new("lib.rs"));
    let (mut faults, mut seen) = (Vec::new(), BTreeSet::new());
    for (file, code) in modules {
        seen.extend(words(file.to_str().unwrap()).next().map(str::to_owned));
        faults.extend(layers.used_from_above(&file, &code).into_iter().map(|above| format!("{file:?} uses {above}")));
    }
    assert_eq!(faults, Vec::<String>::new());
    assert_eq!(seen, layers.order.into_iter().collect(), "the page lists other modules than there are");
}

#[test]
fn the_check_sees_each_way_to_reach_upward() {
    let layers = Layers::read();
    for (file, code, above) in [
        ("wire/http.rs", "use crate::calls::Calls;", "calls"),
        ("wire/http.rs", "use crate::{text::{digest, shorten},\n    Host,\n};", "host"),
        ("wire/http.rs", "super::super::servers::demo::add()", "servers"),
        ("memory/mod.rs", "use super::questions;", "questions"),
        ("runs/run.rs", "fn f(_: crate::memory::Memory) {}", "memory"),
    ] {
        assert_eq!(Vec::from_iter(layers.used_from_above(Path::new(file), code)), [above], "{code}");
    }
}

#[test]
fn the_gateway_never_holds_the_host() {
    let holds = |(_, code): &(PathBuf, String)| words(&without_comments(code)).any(|word| word == "Host");
    assert_eq!(
        files("gateway").into_iter().filter(holds).map(|(file, _)| file).collect::<Vec<_>>(),
        [""; 0].map(PathBuf::from)
    );
}
