//! Fuzz targets for the code that reads outside text. The tests run each on its seeds. See docs/stress-tests.md.
//!
//! A target that needs a module's private items is in that module's `fuzz.rs`.

mod edits;
mod forms;
// The tests compile it, so that it cannot fall behind, but only libFuzzer calls it.
#[cfg_attr(not(feature = "fuzzing"), allow(dead_code))]
mod libfuzzer;
mod mutator;
mod packs;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) struct Target {
    pub(crate) name: &'static str,
    /// Panics on a fault. Tells whether the input was accepted, and so reached the checks.
    pub(crate) check: fn(&[u8]) -> bool,
    pub(crate) seeds: fn() -> Vec<String>,
    /// The source files and folders whose string literals are worth trying in an input.
    pub(crate) sources: &'static [&'static str],
}

const TARGETS: [Target; 7] = [
    crate::wire::fuzz::TARGET,
    crate::wire::fuzz_streams::TARGET,
    forms::TARGET,
    crate::import::fuzz::TARGET,
    edits::TARGET,
    packs::TARGET,
    crate::install::fuzz::TARGET,
];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path)
}

/// The text of each file at or below these paths of the repository whose name starts with `prefix`.
pub(crate) fn texts(paths: &[&str], prefix: &str) -> Vec<String> {
    fn files(path: PathBuf) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
        entries.flatten().flat_map(|entry| files(entry.path())).collect()
    }
    let mut found: Vec<PathBuf> = paths.iter().flat_map(|path| files(in_repository(path))).collect();
    found.retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix)));
    found.sort();
    assert!(!found.is_empty(), "no file starts with {prefix:?} in {paths:?}");
    let read = |path: &PathBuf| fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    found.iter().map(read).collect()
}

/// The seeds in a file of `tests/fuzz`, where a line of four equals signs ends each.
pub(crate) fn listed_seeds(file: &str) -> Vec<String> {
    let text = texts(&["tests/fuzz"], file).concat().replace("\r\n", "\n");
    text.split_terminator("\n====\n").map(str::to_owned).collect()
}

#[track_caller]
pub(crate) fn assert_sentence(message: &str) {
    assert!(message.len() > 1 && message.ends_with('.'), "{message:?} is no sentence");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_passes_its_seeds_and_most_of_them_reach_its_checks() {
        for target in TARGETS {
            let seeds = (target.seeds)();
            let accepted = seeds.iter().filter(|seed| (target.check)(seed.as_bytes())).count();
            assert!(2 * accepted > seeds.len(), "{} accepts {accepted} of {} seeds", target.name, seeds.len());
            assert!(!texts(target.sources, "").is_empty());
        }
    }
}
