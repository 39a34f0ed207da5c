//! Reads what the user pastes to add a server: a command line, a URL or JSON.

use serde_json::Value;
use url::Host;

use super::draft::{self, parse_url, split_command};
use super::jsonc::Document;
use super::{Address, Entries, Remote, SERVERS_KEY};
use crate::api::ServerDraft;
use crate::{HostError, Result};

/// Programs that fetch or run a server, and their subcommands. The name is in a later word.
const LAUNCHERS: [&str; 17] = [
    "npx", "bunx", "pnpm", "dlx", "uvx", "uv", "pipx", "run", "node", "deno", "bun", "python", "python3", "docker",
    "cmd", "/c", "exec",
];
const FLAGS_WITH_VALUES: [&str; 9] =
    ["-e", "--env", "-v", "--volume", "--mount", "--from", "--with", "--directory", "--name"];
const FILLER_WORDS: [&str; 6] = ["mcp", "server", "index", "main", "dist", "build"];

/// Names that are taken in `existing` get a number.
pub(crate) fn read(text: &str, existing: &Entries) -> Result<Vec<ServerDraft>> {
    let mut drafts =
        read_any(text.trim_start_matches('\u{feff}')).map_err(|why| HostError::in_field("address", why))?;
    let mut taken: Vec<String> = existing.keys().cloned().collect();
    for draft in &mut drafts {
        draft.name = free_name(&draft.name, &taken);
        taken.push(draft.name.clone());
    }
    Ok(drafts)
}

pub(crate) fn free_name(wanted: &str, taken: &[String]) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while taken.contains(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

fn read_any(text: &str) -> std::result::Result<Vec<ServerDraft>, String> {
    let trimmed = text.trim();
    let first_word = trimmed.split_whitespace().next().ok_or("Paste a command line, a URL or JSON.")?;
    let is_fragment = trimmed.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let is_fragment = is_fragment.is_some_and(|(_, after)| after.trim_start().starts_with(':'));
    if is_fragment {
        return read_json(&format!("{{{text}\n}}"));
    }
    if ["{", "[", "//", "/*"].iter().any(|start| trimmed.starts_with(start)) {
        return read_json(text);
    }
    let is_url = first_word.split_once("://").is_some_and(|(scheme, _)| !scheme.contains('='));
    let address = if is_url {
        parse_url(trimmed)?;
        Address::Remote(Remote { url: trimmed.to_owned(), headers: Vec::new() })
    } else {
        let line = trimmed.strip_prefix("$ ").unwrap_or(trimmed).replace("\r\n", "\n");
        Address::Command(split_command(&line)?)
    };
    Ok(vec![draft::from_address(&suggest_name(&address), address)])
}

fn read_json(text: &str) -> std::result::Result<Vec<ServerDraft>, String> {
    let document = Document::parse(text).map_err(|cause| format!("The JSON has a syntax error {cause}."))?;
    if let Some(name) = document.repeated_key(SERVERS_KEY) {
        return Err(format!("The JSON has \"{name}\" twice. Rename or remove one."));
    }
    let root = document.value().unwrap_or_default();
    if let Some(address) = root.as_object().and_then(|entry| Address::parse(entry).ok()) {
        let name = root["name"].as_str().map_or_else(|| suggest_name(&address), str::to_owned);
        return Ok(vec![draft::from_entry(&name, &root)?]);
    }
    let servers = [&root[SERVERS_KEY], &root["servers"], &root].into_iter().find_map(Value::as_object);
    let servers = servers.filter(|servers| !servers.is_empty());
    let servers = servers.ok_or("The JSON holds no server. It needs \"mcpServers\", a \"command\" or a \"url\".")?;
    servers
        .iter()
        .map(|(name, entry)| draft::from_entry(name, entry).map_err(|why| format!("\"{name}\": {why}")))
        .collect()
}

fn suggest_name(address: &Address) -> String {
    let name = match address {
        Address::Remote(remote) => parse_url(&remote.url).ok().and_then(|url| match url.host()? {
            Host::Domain(domain) => {
                domain.split('.').find(|label| !["mcp", "www", "api"].contains(label)).map(str::to_owned)
            }
            _ => Some("local".to_owned()),
        }),
        Address::Command(command) => {
            let words: Vec<&String> = std::iter::once(&command.program).chain(&command.args).collect();
            let is_flag_value = |index: usize| index > 0 && FLAGS_WITH_VALUES.contains(&words[index - 1].as_str());
            let is_launcher = |word: &str| {
                [word, word.rsplit(['/', '\\']).next().unwrap_or(word)].iter().any(|name| LAUNCHERS.contains(name))
            };
            let package = words
                .iter()
                .enumerate()
                .find(|(index, word)| !word.starts_with('-') && !is_flag_value(*index) && !is_launcher(word));
            package.and_then(|(_, word)| word.rsplit(['/', '\\']).find_map(meaningful_part))
        }
    };
    name.unwrap_or_else(|| "server".to_owned())
}

/// `mcp-server-git@1.2` gives `git`, and `index.js` nothing.
fn meaningful_part(segment: &str) -> Option<String> {
    let stem = segment.trim_start_matches('@').split(['@', '.', ':', '=']).next()?;
    let words: Vec<&str> =
        stem.split(['-', '_']).filter(|word| !word.is_empty() && !FILLER_WORDS.contains(word)).collect();
    (!words.is_empty()).then(|| words.join("-"))
}
