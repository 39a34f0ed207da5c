//! `cargo xtask bench`: builds the release programs and hands over to `tests/bench`, which reads the arguments.

use crate::process::{Run, announce, cargo, command};
use crate::{Result, paths, setup, ui};

pub(crate) fn run(arguments: &[&str]) -> Result {
    setup::need_linux("The benchmark runs on Linux only, as it drives the window on an X server of its own.")?;
    setup::for_bench()?;
    ui::build()?;
    announce("Building Midcall for release");
    let programs = ["midcall-desktop", "midcall", "midcall-wrap", "midcall-bridge"].map(|program| ["--bin", program]);
    cargo(&["build", "--workspace", "--release"]).args(programs.concat()).run()?;
    let folder = paths::tests().join("bench");
    command(folder.join("node_modules/.bin/node")).arg(folder.join("run.mjs")).args(arguments).run()
}
