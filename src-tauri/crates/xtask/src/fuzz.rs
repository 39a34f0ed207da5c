//! `cargo xtask fuzz`: runs one of the host's fuzz targets under libFuzzer.
//!
//! Only the workspace's crates are instrumented, so the dependencies of the debug build serve as they are. For that,
//! Cargo calls this program in place of rustc for those crates.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use crate::process::{Run, cargo, command};
use crate::{Result, paths};

/// Set, to libFuzzer's archive, only while this program stands in for rustc.
const WRAPPING: &str = "MIDCALL_FUZZ_RUNTIME";
const COVERAGE: [&str; 4] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
];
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
    let own_program = env::current_exe().map_err(|error| format!("Cannot find xtask's own program: {error}."))?;
    cargo(&["build", "--workspace", "--example", "fuzz", "--features", "midcall-host/fuzzing"])
        .env("RUSTC_WORKSPACE_WRAPPER", own_program)
        .env(WRAPPING, libfuzzer()?)
        .run()?;

    let folder = paths::target().join("fuzz").join(target);
    let (corpus, findings) = (folder.join("corpus"), folder.join("findings"));
    let prepare = || {
        fs::create_dir_all(&corpus).and(fs::create_dir_all(&findings))?;
        // As part of the corpus, the last run's findings come back unless they were fixed.
        children(&findings).try_for_each(|file| fs::rename(&file, corpus.join(file.file_name().unwrap_or_default())))
    };
    prepare().map_err(|error| format!("Cannot prepare {}: {error}.", folder.display()))?;
    let outcome = command(paths::target().join("debug/examples/fuzz"))
        .env("MIDCALL_FUZZ_TARGET", target)
        .args(DEFAULT_FLAGS)
        .arg(format!("-artifact_prefix={}/", findings.display()))
        .args(flags)
        .arg(corpus)
        .run();
    match children(&findings).next() {
        Some(_) => Err(format!("It found faults. The inputs and messages are in {}.", findings.display())),
        None => outcome,
    }
}

/// `None` unless Cargo called this program in place of rustc.
pub(crate) fn as_rustc() -> Option<ExitCode> {
    let runtime = env::var(WRAPPING).ok()?;
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let mut rustc = Command::new(arguments.first()?);
    rustc.args(&arguments[1..]).args(COVERAGE).args([format!("-Clink-arg={runtime}"), "-Clink-arg=-lstdc++".into()]);
    Some(if rustc.status().is_ok_and(|status| status.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn libfuzzer() -> Result<PathBuf> {
    let archive = format!("lib/linux/libclang_rt.fuzzer-{}.a", env::consts::ARCH);
    let versions = children(Path::new("/usr/lib")).flat_map(|llvm| children(&llvm.join("lib/clang")));
    let installed = versions.map(|version| version.join(&archive)).filter(|path| path.is_file()).max();
    let missing = "libFuzzer is missing. Install libclang-rt-dev, or set LIBFUZZER to the path of its archive.";
    env::var_os("LIBFUZZER").map(PathBuf::from).or(installed).ok_or_else(|| missing.to_owned())
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
