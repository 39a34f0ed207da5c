//! `cargo xtask fuzz`: runs one fuzz target with cargo-fuzz.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;

use crate::process::{Run, announce, cargo, command, on_path};
use crate::{Result, paths, stamp};

const CARGO_FUZZ: &str = "cargo-fuzz@0.13.2";
/// A flag of the user's comes later, and wins.
const DEFAULT_FLAGS: [&str; 7] = [
    "-entropic_scale_per_exec_time=1",
    "-max_total_time=120",
    "-max_len=8192",
    "-timeout=20",
    "-rss_limit_mb=1024",
    "-print_final_stats=1",
    "-print_funcs=0",
];

pub(crate) fn run(target: &str, flags: &[&str]) -> Result {
    let folder = paths::target().join("fuzz").join(target);
    let (corpus, findings) = (folder.join("corpus"), folder.join("findings"));
    let prepare = || {
        fs::create_dir_all(&corpus).and(fs::create_dir_all(&findings))?;
        // As part of the corpus, the last run's findings come back unless they were fixed.
        let retry = |file: &PathBuf| fs::rename(file, corpus.join(file.file_name().unwrap_or_default()));
        stamp::entries(&findings).iter().try_for_each(retry)
    };
    prepare().map_err(|error| format!("Cannot prepare {}: {error}.", folder.display()))?;
    let outcome = command(cargo_fuzz()?)
        .env("MIDCALL_FUZZ_TARGET", target)
        // Stable Rust has no sanitizers.
        .args(["run", "--fuzz-dir", "tests/fuzz", "--features", "libfuzzer", "--dev", "--sanitizer", "none", "fuzz"])
        .arg(&corpus)
        .arg("--")
        .args(DEFAULT_FLAGS)
        .arg(format!("-artifact_prefix={}/", findings.display()))
        .args(flags)
        .run();
    if !stamp::entries(&findings).is_empty() {
        return Err(format!("It found a fault. The input is in {}.", findings.display()));
    }
    outcome
}

fn cargo_fuzz() -> Result<PathBuf> {
    let root = paths::test_tools().join("cargo-fuzz");
    let program = on_path("cargo-fuzz").unwrap_or_else(|| root.join(format!("bin/cargo-fuzz{EXE_SUFFIX}")));
    if !program.is_file() {
        announce("Installing cargo-fuzz");
        let mut install = cargo(&["install", CARGO_FUZZ, "--locked", "--debug", "--root"]);
        install.arg(&root).env_remove("CARGO_TARGET_DIR").run()?;
    }
    Ok(program)
}
