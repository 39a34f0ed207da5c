//! `cargo xtask`: everything between a fresh clone and a running, tested app.
//!
//! It uses the standard library alone, so that it builds in seconds. Each command has a file.

mod bench;
mod conformance;
mod fuzz;
mod package;
mod paths;
mod process;
mod run;
mod screenshots;
mod setup;
mod soak;
mod stamp;
mod test;
mod types;
mod ui;

use std::process::ExitCode;

/// The error is a sentence that names the cause and, where it can, says what to do.
type Result<T = ()> = std::result::Result<T, String>;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  run [--release]   Build the app and open its window
  test [STEP...]    Run every check, or some of: lint, rust, ui, window, conformance
  test apps         Try real Codex and Gemini CLI, which is not among those checks
  conformance       Run the official MCP conformance suite against the host
  fuzz TARGET [FLAG...]
                    Fuzz frames, streams, forms, configs, edits, packs, installs, wrapper or agents, with libFuzzer's flags
  bench [MEASURE...] [--rounds N] [--alone]
                    Measure the release app beside MCP Inspector, or --alone without it
  package [KIND...] Build installers: deb, rpm, dmg, nsis, msi
  package --check [ROOT]
                    Use the installed .deb, or what `cargo install` put under ROOT
  soak [--window] [--seed N] [--questions N] [--programs FOLDER]
                    Put 10,000 questions through the host, or through the app in its window
  setup             Install all that `run` and `test` need; both do so by themselves
  types             Regenerate ui/src/api/types.ts from the Rust types
  screenshots       Renew the pictures in docs/images from the real window";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments.as_slice() {
        ["run"] => run::run("dev"),
        ["run", "--release"] => run::run("release"),
        ["test", steps @ ..] => test::run(steps),
        ["conformance"] => conformance::run(),
        ["fuzz", target, flags @ ..] => fuzz::run(target, flags),
        ["bench", options @ ..] => bench::run(options),
        ["package", "--check"] => package::check(None),
        ["package", "--check", root] => package::check(Some(root)),
        ["package", formats @ ..] => package::run(formats),
        ["soak", options @ ..] => soak::run(options),
        ["setup"] => setup::for_tests(),
        ["types"] => types::run(),
        ["screenshots"] => screenshots::run(),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(format!("`{}` is not a command.\n\n{USAGE}", arguments.join(" "))),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
