//! `pack.json`.

use std::path::{Component, Path};

use midcall_packs::Manifest;

use super::{Target, texts};

pub(super) const TARGET: Target = Target {
    name: "packs",
    check,
    seeds: || texts(&["tests/packs", "src-tauri/crates/packs/bundled"], Manifest::FILE),
    sources: &["src-tauri/crates/packs/src"],
};

fn check(input: &[u8]) -> bool {
    let Ok(manifest) = Manifest::parse(input) else { return false };
    for name in [&manifest.id, &manifest.entry] {
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        assert!(is_inside && !name.contains(['\\', ':', '\0']), "{name:?} can leave its folder");
    }
    assert_eq!(Manifest::parse(manifest.to_json().as_bytes()), Ok(manifest), "it changes when it is stored");
    true
}
