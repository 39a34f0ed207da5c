//! Fuzz targets for the code that reads outside text. The tests run each on its seeds, and `tests/fuzz` under libFuzzer.
//!
//! A check that needs a module's private items is in that module's `fuzz.rs`.

mod edits;
mod forms;
mod mutator;
mod packs;

use std::fs;
use std::path::{Path, PathBuf};

use self::mutator::Mutator;
use crate::{import, install, wire};

const APPS_SETTINGS: &str = "src-tauri/crates/import/tests/fixtures";

pub struct Target {
    pub name: &'static str,
    /// Panics on a fault. Tells whether the input was accepted, and so reached the checks.
    pub check: fn(&[u8]) -> bool,
    pub seeds: fn() -> Vec<String>,
    /// The source files and folders whose string literals are worth trying in an input.
    pub sources: &'static [&'static str],
}

const TARGETS: [Target; 7] = [
    Target {
        name: "frames",
        check: wire::fuzz::check,
        seeds: || listed_seeds("frames"),
        sources: &["src-tauri/crates/host/src/wire/frame.rs", "tests/fuzz/frames.txt"],
    },
    Target {
        name: "streams",
        check: wire::fuzz_streams::check,
        seeds: || listed_seeds("streams"),
        sources: &["src-tauri/crates/host/src/wire/sse_decoder.rs", "tests/fuzz/streams.txt"],
    },
    Target {
        name: "forms",
        check: forms::check,
        seeds: || {
            texts(&["tests/cases"], "").iter().map(|case| forms::seed(case)).chain(listed_seeds("forms")).collect()
        },
        sources: &["src-tauri/crates/form/src"],
    },
    Target {
        name: "configs",
        check: import::fuzz::check,
        seeds: || [texts(&[APPS_SETTINGS], "settings"), listed_seeds("configs")].concat(),
        sources: &["src-tauri/crates/import/src", "src-tauri/crates/host/src/config"],
    },
    Target {
        name: "edits",
        check: edits::check,
        seeds: || texts(&[APPS_SETTINGS], "settings"),
        sources: &[
            "src-tauri/crates/import/src/app_file.rs",
            "src-tauri/crates/import/src/route",
            "src-tauri/crates/import/src/syntax",
        ],
    },
    Target {
        name: "packs",
        check: packs::check,
        seeds: || texts(&["tests/packs", "src-tauri/crates/packs/bundled"], "pack.json"),
        sources: &["src-tauri/crates/packs/src"],
    },
    Target {
        name: "installs",
        check: install::fuzz::check,
        seeds: || {
            [texts(&["tests/install/manifest.json", "tests/install/server.json"], ""), listed_seeds("installs")]
                .concat()
        },
        sources: &["src-tauri/crates/host/src/install"],
    },
];

/// One target, ready for libFuzzer.
pub struct Fuzzer {
    check: fn(&[u8]) -> bool,
    mutator: Mutator,
}

impl Fuzzer {
    /// Puts the target's seeds into its corpus. `others` are the targets of the crates above the host.
    pub fn start(name: &str, others: &[Target]) -> Self {
        let targets: Vec<&Target> = TARGETS.iter().chain(others).collect();
        let Some(target) = targets.iter().find(|target| target.name == name) else {
            let names: Vec<&str> = targets.iter().map(|target| target.name).collect();
            eprintln!("There is no target `{name}`. The targets are: {}.", names.join(", "));
            std::process::exit(2);
        };
        let seeds = (target.seeds)();
        for (index, seed) in seeds.iter().enumerate() {
            let file = in_repository(&format!("target/fuzz/{name}/corpus/seed-{index}"));
            fs::write(&file, seed).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        }
        Self { check: target.check, mutator: Mutator::new(&seeds, &texts(target.sources, "")) }
    }

    pub fn check(&self, input: &[u8]) {
        (self.check)(input);
    }

    /// `None` leaves this turn to libFuzzer's own mutations.
    pub fn mutate(&self, input: &[u8], seed: u32) -> Option<Vec<u8>> {
        self.mutator.mutate(input, &mut fastrand::Rng::with_seed(seed.into()))
    }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").join(path)
}

/// The text of each file at or below these paths of the repository whose name starts with `prefix`.
fn texts(paths: &[&str], prefix: &str) -> Vec<String> {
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
pub fn listed_seeds(file: &str) -> Vec<String> {
    let text = texts(&["tests/fuzz"], file).concat().replace("\r\n", "\n");
    text.split_terminator("\n====\n").map(str::to_owned).collect()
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
