//! `cargo xtask types`: runs the test that guards `ui/src/api/types.ts`, telling it to rewrite the file.

use crate::process::{Run, cargo};
use crate::{Result, setup};

pub(crate) fn run() -> Result {
    setup::for_building()?;
    // `--lib` leaves the shell out, so this works while the UI does not build.
    cargo(&["test", "--workspace", "--lib", "typescript_types"]).env("UPDATE_TYPES", "1").run()
}
