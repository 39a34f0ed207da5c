//! Declares the three commands, so that only a capability can grant them, and ties the build to the UI that it embeds.

use std::path::Path;
use std::process::{Command, ExitCode};

use tauri_build::{AppManifest, Attributes};

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<(), String> {
    println!("cargo::rerun-if-changed=../ui/dist");
    // `cargo install` starts from a bare checkout, and runs nothing but Cargo.
    if !Path::new("../ui/dist/index.html").is_file() {
        // Vite is a development dependency, which NODE_ENV=production would leave out.
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"])?;
        npm(&["run", "build"])?;
    }
    let manifest = AppManifest::new().commands(&["rpc", "subscribe", "desktop"]);
    tauri_build::try_build(Attributes::new().app_manifest(manifest)).map_err(|error| format!("{error:#}"))
}

fn npm(arguments: &[&str]) -> Result<(), String> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    // Cargo reads this program's stdout as instructions.
    let cause = match npm.args(arguments).current_dir("../ui").stdout(std::io::stderr()).status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => format!("failed ({status})"),
        Err(error) => format!("did not start: {error}"),
    };
    Err(format!("`npm {}` {cause}. Building Midcall's UI needs Node.js 20 or newer, with npm.", arguments.join(" ")))
}
