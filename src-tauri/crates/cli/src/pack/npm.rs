//! Runs npm in a project. Dropping a run ends npm and everything that it started.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::Stdio;

use process_wrap::tokio::CommandWrap;

use crate::exit::{Failure, Result};
use crate::family::Family;
use crate::{files, output};

/// Installs the project's dependencies if one is missing, and runs its `build` script. Returns what that printed.
pub(super) async fn build(project: &Path) -> Result<String> {
    let package = files::read_json(&project.join("package.json"))?;
    if !package["scripts"]["build"].is_string() {
        return Err(Failure::usage("package.json needs a \"build\" script that writes the pack to dist/."));
    }
    let lists = ["dependencies", "devDependencies"].into_iter().filter_map(|list| package[list].as_object());
    let is_installed =
        |name: &String| project.ancestors().any(|folder| folder.join("node_modules").join(name).exists());
    if !lists.flat_map(|list| list.keys()).all(is_installed) {
        output::note("Installing the dependencies with npm…");
        run(project, &["install", "--include=dev", "--no-audit", "--no-fund"], "npm install failed").await?;
    }
    run(project, &["run", "build", "--silent"], "The build failed").await
}

async fn run(project: &Path, args: &[&str], failed: &str) -> Result<String> {
    let npm = which::which("npm").map_err(|_| {
        Failure::usage("There is no `npm` on the PATH. Install Node.js 20 or newer from https://nodejs.org.")
    })?;
    // One file keeps the two streams in order, and unlike a pipe it needs no reader.
    let mut log = tempfile::tempfile()?;
    let (stdout, stderr) = (log.try_clone()?, log.try_clone()?);
    let command = CommandWrap::with_new(npm, |npm| {
        npm.args(args).current_dir(project).stdin(Stdio::null()).stdout(stdout).stderr(stderr);
        npm.env("NO_COLOR", "1").env_remove("FORCE_COLOR").env("npm_config_update_notifier", "false");
    });
    let status = Family::spawn(command)?.wait().await?;
    let mut printed = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut printed)?;
    let printed = String::from_utf8_lossy(&printed).trim().to_owned();
    match printed.as_str() {
        _ if status.success() => Ok(printed),
        "" => Err(Failure::failed(format!("{failed} ({status})."))),
        _ => Err(Failure::failed(format!("{failed}:\n{printed}"))),
    }
}
