//! `cargo xtask package`: the installers of this system, in `target/package`.

mod bundler;
mod deb;

use std::env::consts::{EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use crate::process::{Run, announce, cargo, command, npm};
use crate::{Result, paths, setup, ui};

/// Each format, and the system that makes it. A system's first is its default.
const FORMATS: [(&str, &str); 5] =
    [("deb", "linux"), ("rpm", "linux"), ("dmg", "macos"), ("nsis", "windows"), ("msi", "windows")];

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

pub(crate) fn run(names: &[&str]) -> Result {
    let formats = select(names, OS)?;
    setup::for_building()?;
    ui::build()?;
    // Before the long build, since a package with no known licence stops it.
    write_notices()?;
    announce("Building Midcall for release");
    // One at a time, as `cargo install` builds them, so that neither carries features that only the other needs.
    for package in ["midcall-desktop", "midcall"] {
        cargo(&["build", "--release", "--locked", "--package", package]).run()?;
    }
    for format in formats {
        announce(&format!("Making the {format} installer"));
        let installer = if format == "deb" { deb::make()? } else { bundler::make(format)? };
        announce(&format!("{} ({:.1} MiB)", installer.display(), mebibytes(&installer)?));
    }
    Ok(())
}

/// Uses an installed Midcall: the package's, or the one that `cargo install` put under `root`.
pub(crate) fn check(root: Option<&str>) -> Result {
    setup::need_linux("The check of an installed Midcall runs on Linux only.")?;
    let mut vitest = npm(&paths::tests(), &["exec", "--", "vitest", "run", "--config", "package/vitest.config.mjs"]);
    let root = root.map(|root| fs::canonicalize(root).map_err(|error| format!("Cannot open {root}: {error}.")));
    match root.transpose()? {
        Some(root) => vitest.env("MIDCALL_CARGO_ROOT", root),
        None => vitest.env_remove("MIDCALL_CARGO_ROOT"),
    };
    setup::for_tests()?;
    vitest.run()
}

fn select(names: &[&str], system: &str) -> Result<Vec<&'static str>> {
    let mut known: Vec<_> = FORMATS.iter().filter(|(_, maker)| *maker == system).map(|(name, _)| *name).collect();
    if known.is_empty() {
        return Err(format!("There is no installer for {system}. Use `cargo install`."));
    }
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("This system cannot make `{unknown}`. It makes: {}.", known.join(", ")));
    }
    if names.is_empty() {
        known.truncate(1);
    } else {
        known.retain(|name| names.contains(name));
    }
    Ok(known)
}

fn output() -> PathBuf {
    paths::target().join("package")
}

fn program(name: &str) -> PathBuf {
    paths::target().join("release").join(format!("{name}{EXE_SUFFIX}"))
}

fn host_tuple() -> Result<String> {
    command("rustc").args(["--print", "host-tuple"]).read().ok_or("`rustc` does not name this system.".to_owned())
}

/// `bundle.json` names this file too.
fn notices() -> PathBuf {
    output().join("parts").join(NOTICES)
}

fn write_notices() -> Result {
    announce("Gathering the third-party notices");
    command("node").arg("src-tauri/packaging/notices/write.mjs").arg(host_tuple()?).arg(notices()).run()
}

fn write_completions(shell: &str, path: &Path) -> Result {
    let script = command(program("midcall")).args(["completions", shell]).read();
    paths::write(path, &(script.ok_or(format!("`midcall completions {shell}` failed."))? + "\n"))
}

fn mebibytes(file: &Path) -> Result<f64> {
    let metadata = fs::metadata(file).map_err(|error| format!("Cannot read {}: {error}.", file.display()))?;
    Ok(metadata.len() as f64 / f64::from(1 << 20))
}

#[cfg(test)]
mod tests {
    use super::select;

    #[test]
    fn each_system_makes_its_own_formats() {
        assert_eq!(select(&[], "linux").unwrap(), ["deb"]);
        assert_eq!(select(&[], "macos").unwrap(), ["dmg"]);
        assert_eq!(select(&["msi", "nsis"], "windows").unwrap(), ["nsis", "msi"]);
        assert!(select(&["deb", "dmg"], "linux").unwrap_err().contains("`dmg`. It makes: deb, rpm"));
        assert!(select(&[], "freebsd").unwrap_err().contains("cargo install"));
    }
}
