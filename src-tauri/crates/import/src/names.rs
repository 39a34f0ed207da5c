//! Names for servers that come without one.

use std::collections::HashSet;

use serde_json::Value;
use url::{Host, Url};

use crate::Entry;

/// Programs that fetch or run a server, and their subcommands. The name is in a later word.
const LAUNCHERS: [&str; 17] = [
    "npx", "bunx", "pnpm", "dlx", "uvx", "uv", "pipx", "run", "node", "deno", "bun", "python", "python3", "docker",
    "cmd", "/c", "exec",
];
const FLAGS_WITH_VALUES: [&str; 9] =
    ["-e", "--env", "-v", "--volume", "--mount", "--from", "--with", "--directory", "--name"];
const FILLER_WORDS: [&str; 6] = ["mcp", "server", "index", "main", "dist", "build"];

/// `wanted`, with a number if it is taken.
pub fn free_name(wanted: &str, taken: &[String]) -> String {
    let taken: HashSet<&String> = taken.iter().collect();
    let mut name = wanted.to_owned();
    let mut number = 1;
    while taken.contains(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

pub fn suggest_name(entry: &Entry) -> String {
    let name = match entry.get("url").and_then(Value::as_str) {
        Some(url) => from_url(url),
        None => {
            let args = entry.get("args").and_then(Value::as_array).into_iter().flatten();
            from_command(&entry.get("command").into_iter().chain(args).filter_map(Value::as_str).collect::<Vec<_>>())
        }
    };
    name.unwrap_or_else(|| "server".to_owned())
}

pub(crate) fn is_launcher(word: &str) -> bool {
    [word, word.rsplit(['/', '\\']).next().unwrap_or(word)].iter().any(|name| LAUNCHERS.contains(name))
}

fn from_url(url: &str) -> Option<String> {
    match Url::parse(url).ok()?.host()? {
        Host::Domain(domain) => {
            domain.split('.').find(|label| !["mcp", "www", "api"].contains(label)).map(str::to_owned)
        }
        _ => Some("local".to_owned()),
    }
}

fn from_command(words: &[&str]) -> Option<String> {
    let is_flag_value = |index: usize| index > 0 && FLAGS_WITH_VALUES.contains(&words[index - 1]);
    let mut words = words.iter().enumerate();
    let package = words.find(|(index, word)| !word.starts_with('-') && !is_flag_value(*index) && !is_launcher(word));
    package?.1.rsplit(['/', '\\']).find_map(meaningful_part)
}

/// `mcp-server-git@1.2` gives `git`, and `index.js` nothing.
fn meaningful_part(segment: &str) -> Option<String> {
    let stem = segment.trim_start_matches('@').split(['@', '.', ':', '=']).next()?;
    let words: Vec<&str> =
        stem.split(['-', '_']).filter(|word| !word.is_empty() && !FILLER_WORDS.contains(word)).collect();
    (!words.is_empty()).then(|| words.join("-"))
}
