//! `cargo xtask conformance`: the official MCP suite, run against the host through `midcall-conformance`.
//!
//! The suite's servers listen on every interface, so it runs in a network namespace that has only loopback.

use std::process::{Command, Stdio};

use crate::process::{Run, announce, cargo, command};
use crate::{Result, paths, setup};

/// Each revision, and how many scenarios it scores.
const REVISIONS: [(&str, usize); 2] = [("2025-11-25", 18), ("2026-07-28", 32)];
/// The suite runs it without scoring it.
const UNSCORED: &str = "json-schema-2020-12-preservation";
const SUITE: &str = "node_modules/@modelcontextprotocol/conformance";
/// All scenarios run at once, which takes a while on a small machine.
const SCENARIO_DEADLINE_MS: &str = "120000";

pub(crate) fn run() -> Result {
    setup::need_linux("The conformance suite runs on Linux only, as it needs a network namespace.")?;
    setup::for_conformance()?;
    let namespace = namespace()?;
    cargo(&["build", "--workspace", "--bin", "midcall-conformance"]).run()?;
    let failures: Vec<_> =
        REVISIONS.iter().filter_map(|(revision, count)| score(namespace, revision, *count).err()).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}

/// The flags of `unshare` that work here: root needs no user namespace, and anyone else does.
fn namespace() -> Result<&'static str> {
    ["-n", "-rn"].into_iter().find(|flags| isolated(flags).arg("true").read().is_some()).ok_or_else(|| {
        "The conformance suite was not run. Its servers listen on every interface, so it needs a network namespace, and \
         neither `unshare -n` nor `unshare -rn` can make one here. Run it as root, or allow unprivileged user namespaces."
            .into()
    })
}

fn isolated(flags: &str) -> Command {
    let mut unshare = command("unshare");
    unshare.args([flags, "sh", "-c", r#"PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@""#, "sh"]);
    unshare
}

fn score(namespace: &str, revision: &str, count: usize) -> Result {
    announce(&format!("Conformance to {revision}"));
    let folder = paths::tests().join("conformance");
    let results = paths::target().join("conformance").join(revision);
    let _ = std::fs::remove_dir_all(&results);
    let mut suite = isolated(namespace);
    suite.args([folder.join("node_modules/.bin/node"), folder.join(SUITE).join("dist/index.js")]);
    suite.args(["client", "--command", "target/debug/midcall-conformance", "--requirements", revision]);
    suite.args(["--timeout", SCENARIO_DEADLINE_MS, "--output-dir"]).arg(&results);
    // No bus is there, so tokens stay in memory and never reach the person's keyring.
    suite.env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent").env_remove("BROWSER").stdin(Stdio::null());
    let output = suite.output().map_err(|error| format!("The conformance suite did not start: {error}."))?;
    let printed = String::from_utf8_lossy(&output.stdout);

    let list = folder.join(SUITE).join("requirements").join(format!("{revision}.yaml"));
    let required =
        std::fs::read_to_string(&list).map_err(|error| format!("Cannot read {}: {error}.", list.display()))?;
    let required = scenarios(&required);
    let verdict =
        format!("{revision}: {} of {count} scenarios passed.", required.len() - failed(&required, &printed).len());
    let failed = failed(&[&required[..], &[UNSCORED]].concat(), &printed);
    if output.status.success() && failed.is_empty() && required.len() == count {
        announce(&verdict);
        return Ok(());
    }
    eprintln!("{}", if printed.contains('✓') { printed } else { String::from_utf8_lossy(&output.stderr) });
    Err(format!("{verdict} Failed: {}. The details are in {}.", failed.join(", "), results.display()))
}

fn scenarios(requirements: &str) -> Vec<&str> {
    let list = requirements.lines().skip_while(|line| *line != "client:").skip(1);
    list.map_while(|line| line.strip_prefix("  - ")).collect()
}

/// A scenario counts only with the suite's tick, which a warning withholds, and with at least one check passed.
fn failed<'a>(required: &[&'a str], printed: &str) -> Vec<&'a str> {
    let passed = |name: &str| {
        let mut counts = printed.lines().filter_map(|line| line.strip_prefix(&format!("✓ {name}: ")));
        counts.any(|counts| !counts.starts_with("0 passed"))
    };
    required.iter().copied().filter(|name| !passed(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_fails_unless_it_is_ticked_with_a_passed_check() {
        let required =
            scenarios("server:\n  - ping\n\nclient:\n  - a\n  - b\n  - c\n  - d\n\nnot_scored:\n  - scenario: e\n");
        let printed = "✓ a: 10 passed, 0 failed\n✗ b: 3 passed, 0 failed, 1 warnings\n✓ c: 0 passed, 0 failed\n";
        assert_eq!(failed(&required, printed), ["b", "c", "d"]);
    }
}
