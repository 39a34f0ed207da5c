//! Finds the installed Python, and holds it or Node.js against the versions that a bundle asks for.

use std::process::Stdio;
use std::time::Duration;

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
        match found.and_then(|version| Some((is_within(&numbers(&version)?, &range)?, version))) {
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

fn numbers(version: &str) -> Option<Vec<u64>> {
    version.split('.').take_while(|part| !matches!(*part, "x" | "*")).map(|part| part.parse().ok()).collect()
}

/// `None` for a range in a notation that is not known here.
fn is_within(version: &[u64], range: &str) -> Option<bool> {
    let meets = |comparison: &str| {
        let (operator, bound) = comparison.split_at(comparison.find(|c: char| c.is_ascii_digit())?);
        let bound = numbers(bound)?;
        let order = version.get(..bound.len())?.cmp(&bound);
        let shares = |parts: usize| version.iter().zip(&bound).take(parts).all(|(a, b)| a == b);
        Some(match operator.trim_end_matches('v') {
            ">=" => order.is_ge(),
            ">" => order.is_gt(),
            "<=" => order.is_le(),
            "<" => order.is_lt(),
            "" | "=" | "==" => order.is_eq(),
            "^" => order.is_ge() && shares(1),
            "~" => order.is_ge() && shares(2),
            _ => return None,
        })
    };
    let range = range.replace("= ", "=").replace("> ", ">").replace("< ", "<");
    let all =
        |part: &str| part.split([' ', ',']).filter(|it| !it.is_empty()).try_fold(true, |ok, it| Some(meets(it)? && ok));
    range.split("||").try_fold(false, |ok, part| Some(all(part)? || ok))
}

#[cfg(test)]
mod tests {
    use super::is_within;

    #[test]
    fn ranges_are_read_as_npm_and_python_write_them() {
        let within = [">=16.0.0", ">= 20", ">=3.8,<21", "^20.1", "18 || 20.x", "~20.19.0", "<=20"];
        let outside = [">=22", ">20", ">=16 <20", "^18.0.0", "~20.1", "18.x"];
        for (ranges, verdict) in [(&within[..], Some(true)), (&outside, Some(false)), (&["16 - 22", "lts"], None)] {
            ranges.iter().for_each(|range| assert_eq!(is_within(&[20, 19, 2], range), verdict, "{range}"));
        }
    }
}
