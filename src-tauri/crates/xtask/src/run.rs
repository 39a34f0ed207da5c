//! `cargo xtask run`: builds the app and opens its window.

use crate::process::{Run, announce, cargo, command};
use crate::{Result, paths, setup, ui};

/// `profile` is Cargo's.
pub(crate) fn run(profile: &str) -> Result {
    setup::for_building()?;
    ui::build()?;
    let folder = if profile == "dev" { "debug" } else { profile };
    announce("Building Midcall");
    // Other apps reach Midcall through `midcall gateway`, which looks for the app beside itself.
    let programs = ["midcall-desktop", "midcall", "midcall-wrap"].map(|program| ["--bin", program]);
    cargo(&["build", "--workspace", "--profile", profile]).args(programs.concat()).run()?;
    announce("Starting Midcall");
    // A relative MIDCALL_HOME means the folder that the user is in.
    let here = std::env::current_dir().map_err(|error| format!("The current folder cannot be read: {error}."))?;
    command(paths::target().join(folder).join("midcall-desktop")).current_dir(here).run()
}
