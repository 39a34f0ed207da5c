//! `cargo xtask screenshots`: runs the window tests that walk through the screens, and keeps their pictures.

use crate::process::{Run, announce, npm};
use crate::{Result, paths, setup, test, ui};

/// The pictures that the docs show.
const KEPT: [&str; 17] = [
    "activity-light.png",
    "app-inline-dark.png",
    "chat-form-dark.png",
    "chat-form-light.png",
    "dev-live-light.png",
    "panel-account-light.png",
    "panel-files-dark.png",
    "panel-seat-map-light.png",
    "playground-dark.png",
    "prompt-form-dark.png",
    "prompt-form-light.png",
    "prompt-review-dark.png",
    "prompt-review-light.png",
    "review-light.png",
    "trip-form-light.png",
    "trip-offered-light.png",
    "trip-remembered-light.png",
];

pub(crate) fn run() -> Result {
    setup::need_linux("The window can be driven on Linux only.")?;
    setup::for_tests()?;
    ui::build()?;
    test::build_everything()?;
    let files = ["screens", "panels", "panel-authors", "memory", "activity", "app-examples", "chat", "prompt"]
        .map(|name| format!("window/{name}.test.mjs"));
    npm(&paths::tests(), &["exec", "--", "vitest", "run"]).args(files).run()?;
    for name in KEPT {
        paths::copy(&paths::target().join("screenshots").join(name), &paths::root().join("docs/images").join(name))?;
    }
    announce("docs/images is renewed. Pictures of the other screens are in target/screenshots.");
    Ok(())
}
