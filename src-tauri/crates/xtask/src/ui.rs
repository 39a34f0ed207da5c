//! Builds `ui/dist`, which the shell embeds and the Chromium tests serve.

use crate::process::{Run, announce, npm};
use crate::{Result, paths, stamp};

pub(crate) fn build() -> Result {
    let dist = paths::ui().join("dist");
    let mut sources = stamp::entries(&paths::ui());
    sources.retain(|path| *path != dist && !path.ends_with("node_modules"));
    sources.push(paths::root().join("icons/icon.svg"));
    stamp::refresh(&stamp::named("ui-build"), &sources, &[dist], || {
        announce("Building the UI");
        npm(&paths::ui(), &["run", "build"]).run()
    })
}
