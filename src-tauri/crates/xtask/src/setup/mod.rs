//! `cargo xtask setup`: installs what is missing, and is quick when nothing is.

mod node;
mod servers;
mod system;

use crate::process::{Run, announce, cargo, command};
use crate::{Result, paths};

pub(crate) fn need_linux(refusal: &str) -> Result {
    if cfg!(target_os = "linux") { Ok(()) } else { Err(refusal.to_owned()) }
}

pub(crate) fn for_building() -> Result {
    node::check_version()?;
    system::install(&[system::TO_BUILD])?;
    node::install("ui")
}

pub(crate) fn for_tests() -> Result {
    node::check_version()?;
    system::install(&[system::TO_BUILD, system::TO_TEST])?;
    install_component("rustfmt", "fmt")?;
    install_component("clippy", "clippy")?;
    node::install("tests")?;
    servers::install(&paths::test_tools())?;
    node::install("ui")
}

pub(crate) fn for_conformance() -> Result {
    node::check_version()?;
    system::install(&[system::TO_BUILD, system::TO_ISOLATE])?;
    node::install("tests/conformance")
}

/// Beyond what `for_tests` installs.
pub(crate) fn for_real_apps() -> Result {
    servers::with_packages(&paths::test_tools(), "mcp_server_git")?;
    node::install("tests/apps")
}

pub(crate) fn for_bench() -> Result {
    node::check_version()?;
    system::install(&[system::TO_BUILD, system::TO_TEST, system::TO_BENCHMARK])?;
    ["ui", "tests", "tests/bench"].into_iter().try_for_each(node::install)
}

fn install_component(component: &str, subcommand: &str) -> Result {
    if cargo(&[subcommand, "--version"]).read().is_some() {
        return Ok(());
    }
    announce(&format!("Installing {component}"));
    command("rustup")
        .args(["component", "add", component])
        .run()
        .map_err(|cause| format!("{cause} Install {component} the way that you installed Rust."))
}
