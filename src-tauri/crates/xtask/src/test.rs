//! `cargo xtask test`: every check, the quick ones first. A failed step does not hide the later ones.

use std::time::Instant;

use crate::process::{Run, announce, cargo, npm};
use crate::{Result, conformance, paths, setup, ui};

type Step = (&'static str, fn() -> Result);

const STEPS: [Step; 5] =
    [("lint", lint), ("rust", rust), ("ui", in_chromium), ("window", in_the_window), ("conformance", conformance::run)];
/// Each runs only when it is named, since it downloads 500 MB or more.
const OPT_IN: [Step; 3] = [("apps", with_real_apps), ("model", with_real_model), ("memory", with_real_memory_server)];

pub(crate) fn run(names: &[&str]) -> Result {
    let steps = select(names)?;
    setup::for_tests()?;
    ui::build()?;
    let mut summary = Vec::new();
    let mut failures = Vec::new();
    for (name, step) in steps {
        announce(&format!("Step: {name}"));
        let started = Instant::now();
        let outcome = step();
        let verdict = if outcome.is_ok() { "ok" } else { "FAILED" };
        summary.push(format!("{name:<11} {verdict} in {} s", started.elapsed().as_secs()));
        failures.extend(outcome.err());
    }
    for line in summary {
        announce(&line);
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn select(names: &[&str]) -> Result<Vec<Step>> {
    let mut steps = STEPS.to_vec();
    if !names.is_empty() {
        steps.extend(OPT_IN);
    }
    let known: Vec<&str> = steps.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("There is no step `{unknown}`. The steps are: {}.", known.join(", ")));
    }
    if !names.is_empty() {
        steps.retain(|(name, _)| names.contains(name));
    } else if !cfg!(target_os = "linux") {
        announce("Leaving out the window tests and the conformance suite, which run on Linux only");
        steps.retain(|(name, _)| !matches!(*name, "window" | "conformance"));
    }
    Ok(steps)
}

/// Selects what `cargo test --workspace` selects, so that both see the same features and no crate is built twice.
pub(crate) fn build_everything() -> Result {
    cargo(&["build", "--workspace", "--all-targets"]).run()
}

fn lint() -> Result {
    let checks = [
        cargo(&["fmt", "--all", "--check"]),
        npm(&paths::ui(), &["run", "lint"]),
        npm(&paths::ui(), &["run", "typecheck"]),
        cargo(&[
            "clippy",
            "--workspace",
            "--all-targets",
            "--features",
            "midcall-fuzz/program",
            "--",
            "-D",
            "warnings",
        ]),
    ];
    let failures: Vec<_> = checks.into_iter().filter_map(|mut check| check.run().err()).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

fn rust() -> Result {
    build_everything()?;
    if cargo(&["nextest", "--version"]).read().is_none() {
        return cargo(&["test", "--workspace", "--no-fail-fast"]).run();
    }
    cargo(&["nextest", "run", "--workspace", "--no-fail-fast"]).run()?;
    // nextest does not run the examples in doc comments.
    cargo(&["test", "--workspace", "--doc"]).run()
}

fn in_chromium() -> Result {
    build_everything()?;
    npm(&paths::tests(), &["run", "test:ui"]).run()
}

fn in_the_window() -> Result {
    on_linux("The window tests run on Linux only.", "test:window")
}

fn with_real_apps() -> Result {
    setup::need_linux("The test with real AI apps runs on Linux only.")?;
    setup::for_real_apps()?;
    build_everything()?;
    npm(&paths::tests(), &["run", "test:apps"]).run()
}

fn with_real_model() -> Result {
    on_linux("The test with a real model runs on Linux only.", "test:model")
}

fn with_real_memory_server() -> Result {
    on_linux("The test with the real memory server runs on Linux only.", "test:memory")
}

fn on_linux(refusal: &str, script: &str) -> Result {
    setup::need_linux(refusal)?;
    build_everything()?;
    npm(&paths::tests(), &["run", script]).run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_steps_run_in_the_usual_order() {
        let names: Vec<_> = select(&["ui", "lint"]).unwrap().into_iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["lint", "ui"]);
    }

    #[test]
    fn the_real_apps_run_only_when_named() {
        let has_apps = |names: &[&str]| select(names).unwrap().iter().any(|(name, _)| *name == "apps");
        assert!(has_apps(&["apps"]) && !has_apps(&[]) && !has_apps(&["window"]));
    }

    #[test]
    fn a_misspelt_step_is_an_error_and_not_an_empty_run() {
        assert!(select(&["windows"]).unwrap_err().contains("lint, rust, ui, window"));
    }
}
