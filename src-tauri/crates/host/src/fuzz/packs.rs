//! `pack.json`.

use std::path::{Component, Path};

use midcall_packs::Manifest;

pub(super) fn check(input: &[u8]) -> bool {
    let Ok(manifest) = Manifest::parse(input) else { return false };
    for name in [&manifest.id, &manifest.entry] {
        let is_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        assert!(is_inside && !name.contains(['\\', ':', '\0']), "{name:?} can leave its folder");
    }
    assert_eq!(Manifest::parse(manifest.to_json().as_bytes()), Ok(manifest), "it changes when it is stored");
    true
}
