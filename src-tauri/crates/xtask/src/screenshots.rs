//! `cargo xtask screenshots`: runs the window tests that walk through the screens, and keeps their pictures.

use crate::process::{Run, announce, npm};
use crate::{Result, paths, setup, test, ui};

/// The pictures that the docs show.
const KEPT: [&str; 10] = [
    "activity-light.png",
    "panel-account-light.png",
    "panel-files-dark.png",
    "panel-seat-map-light.png",
    "playground-dark.png",
    "review-light.png",
    "trip-form-light.png",
    "trip-form-dark.png",
    "trip-offered-light.png",
    "trip-remembered-light.png",
];

pub(crate) fn run() -> Result {
    if !cfg!(target_os = "linux") {
        return Err("The window can be driven on Linux only.".into());
    }
    setup::for_tests()?;
    ui::build()?;
    test::build_everything()?;
    let files = ["screens", "panels", "memory", "activity"].map(|name| format!("window/{name}.test.mjs"));
    npm(&paths::tests(), &["exec", "--", "vitest", "run"]).args(files).run()?;
    for name in KEPT {
        let taken = paths::target().join("screenshots").join(name);
        std::fs::copy(&taken, paths::root().join("docs/images").join(name))
            .map_err(|error| format!("Cannot copy {} to docs/images: {error}.", taken.display()))?;
    }
    announce("docs/images is renewed. Pictures of the other screens are in target/screenshots.");
    Ok(())
}
