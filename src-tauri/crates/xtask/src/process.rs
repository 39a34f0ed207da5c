//! Runs other programs, so that a failure names the command that failed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Result, paths};

pub(crate) fn announce(what: &str) {
    eprintln!("==> {what}");
}

/// A command that starts in the repository's root.
pub(crate) fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(paths::root()).env("CARGO_TARGET_DIR", paths::target());
    // `cargo run` describes xtask in these. Build scripts such as ring's watch them, and would run again after every
    // change between `cargo xtask` and plain `cargo`.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

pub(crate) fn cargo(arguments: &[&str]) -> Command {
    let mut cargo = command("cargo");
    cargo.args(arguments);
    cargo
}

pub(crate) fn npm(folder: &Path, arguments: &[&str]) -> Command {
    let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(folder).args(arguments);
    npm
}

pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
}

pub(crate) trait Run {
    /// Runs to the end, in view.
    fn run(&mut self) -> Result;
    /// Runs unseen. What it printed, if it succeeded.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        let words: Vec<_> =
            [self.get_program()].into_iter().chain(self.get_args()).map(OsStr::to_string_lossy).collect();
        let line = words.join(" ");
        match self.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`{line}` failed ({status}).")),
            Err(error) => Err(format!("`{line}` did not start: {error}.")),
        }
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok()?;
        if output.status.success() { Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()) } else { None }
    }
}
