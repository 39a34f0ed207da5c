//! Finds the installed Python, and holds it or Node.js against the versions that a bundle asks for.

use std::process::Stdio;
use std::time::Duration;

use nodejs_semver::{Range, Version};

use super::json::shown;
use super::manifest::Manifest;
use super::refusal;
use crate::Result;
use crate::config::Command;
use crate::process::SearchPath;

const DEADLINE: Duration = Duration::from_secs(10);
/// Only these are asked for their version. Nothing that a bundle names freely runs before its approval.
const PROGRAMS: [(&str, &str); 3] = [("node", "node"), ("python", "python"), ("python", "python3")];

/// The two names of Python 3, this system's usual one first.
const PYTHONS: [&str; 2] = if cfg!(windows) { ["python", "python3"] } else { ["python3", "python"] };

pub(super) fn is_python(program: &str) -> bool {
    PYTHONS.contains(&program)
}

/// The name that Python 3 has on this computer, if `program` asks for it by either name.
pub(super) async fn python_for(program: &str, search: &SearchPath) -> Option<&'static str> {
    if !is_python(program) {
        return None;
    }
    let mut names = PYTHONS;
    names.sort_by_key(|name| *name != program);
    for name in names {
        if version_of(name, search).await.is_some_and(|version| version.starts_with("3.")) {
            return Some(name);
        }
    }
    Some(PYTHONS[0])
}

/// Refuses a version that is out of range. Gives a note for each need that cannot be checked.
pub(super) async fn check(manifest: &Manifest, program: &str, search: &SearchPath) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (runtime, range) in manifest.runtimes() {
        let need = format!("It needs {}", shown(&format!("{runtime} {range}")));
        let found = if PROGRAMS.contains(&(&runtime, program)) { version_of(program, search).await } else { None };
        match found.and_then(|version| Some((is_within(&version, &range)?, version))) {
            Some((true, _)) => {}
            Some((false, version)) => return Err(refusal(format!("{need}, and this computer has {version}."))),
            None => notes.push(format!("{need}.")),
        }
    }
    Ok(notes)
}

async fn version_of(program: &str, search: &SearchPath) -> Option<String> {
    let command = Command { program: program.to_owned(), ..Command::default() };
    let (program, path) = search.find(&command).await.ok()?;
    let mut child = tokio::process::Command::new(program);
    child.arg("--version").env("PATH", path).stdin(Stdio::null()).kill_on_drop(true);
    #[cfg(windows)]
    child.creation_flags(0x0800_0000); // CREATE_NO_WINDOW
    let output = tokio::time::timeout(DEADLINE, child.output()).await.ok()?.ok()?;
    Some(String::from_utf8_lossy(&output.stdout).split_whitespace().last()?.trim_start_matches('v').to_owned())
}

/// `None` for a prerelease, and for a range in a notation that is not known here.
fn is_within(version: &str, range: &str) -> Option<bool> {
    let version = Version::parse(version).ok().filter(|version| !version.is_prerelease())?;
    // Python's ranges mostly differ from npm's in these two signs.
    let range = range.replace(',', " ").replace("==", "=");
    // npm drops a word that it does not know, and so would read "18 or later" as "18".
    let is_known = |sign: char| sign.is_ascii_digit() || " .xv*^~<>=".contains(sign);
    let has_other_operator = ["~=", "=>", "=<"].iter().any(|operator| range.contains(operator));
    if has_other_operator || !range.replace("||", " ").replace(" - ", " ").chars().all(is_known) {
        return None;
    }
    Some(Range::parse(range).ok()?.satisfies(&version))
}

#[cfg(test)]
mod tests {
    use super::is_within;

    #[test]
    fn ranges_are_read_as_npm_and_python_write_them() {
        let within =
            [">=16.0.0", ">= 20", ">=3.8,<21", "==20.19.*", "^20.1", "18 || 20.x", "~20.19.0", "<=20", "16 - 22"];
        let outside = [">=22", ">20", ">=16 <20", ">=3.8, <20", "==20.1", "^18.0.0", "~20.1", "18.x"];
        let unknown = ["lts", "18 or later", "18+", "~=20.1", ">=3.8,!=20.19.2", "=> 18"];
        for (ranges, verdict) in [(&within[..], Some(true)), (&outside, Some(false)), (&unknown, None)] {
            ranges.iter().for_each(|range| assert_eq!(is_within("20.19.2", range), verdict, "{range}"));
        }
        assert_eq!(is_within("3.14.0rc1", ">=3.8"), None);
    }
}
