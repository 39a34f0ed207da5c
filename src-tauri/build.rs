//! Declares the two commands, so that only a capability can grant them, and ties the build to the UI that it embeds.

use std::path::Path;
use std::process::ExitCode;

use tauri_build::{AppManifest, Attributes};

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=../ui/dist");
    if !Path::new("../ui/dist/index.html").is_file() {
        eprintln!("The UI is not built. Run `cargo xtask run`, or `npm ci && npm run build` in ui/.");
        return ExitCode::FAILURE;
    }
    let manifest = AppManifest::new().commands(&["rpc", "subscribe"]);
    match tauri_build::try_build(Attributes::new().app_manifest(manifest)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}
