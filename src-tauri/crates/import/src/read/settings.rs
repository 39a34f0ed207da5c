//! Finds the entries in parsed settings, and whose dialect they are in.

use std::path::PathBuf;

use serde_json::Value;

use super::WHERE_TO_INSTALL;
use crate::entry::is_entry;
use crate::syntax::Tree;
use crate::translate::Context;
use crate::{App, Origin, Reading, Result};

/// Where servers stand, and the app that this gives away.
const MAPS: [(&[&str], Option<App>); 6] = [
    (&["mcpServers"], None),
    (&["servers"], Some(App::VsCode)),
    (&["mcp", "servers"], Some(App::VsCode)),
    (&["context_servers"], Some(App::Zed)),
    (&["mcp_servers"], Some(App::Codex)),
    (&["extensions"], Some(App::Goose)),
];
const GEMINI_SETTINGS: [&str; 7] =
    ["mcp", "selectedAuthType", "security", "general", "ui", "contextFileName", "coreTools"];
const NO_SERVER: &str = "It holds no server. It needs \"mcpServers\", a \"command\" or a \"url\".";

pub(super) fn read(tree: &Tree, origin: Origin<'_>) -> Result<Reading> {
    let root = &tree.value;
    let named_app = origin.app.or_else(|| App::of_file(origin.file?));
    let mut reading = Reading::default();
    if let Some(app) = app_with_own_layout(root, origin, named_app) {
        let context = Context::new(origin, Some(app), root);
        for path in app.maps(root) {
            reading.append(read_map(tree, &path, path.iter().fold(root, |value, key| &value[key]), &context)?);
        }
        return Ok(reading);
    }
    let mut has_map = false;
    for (path, app) in MAPS {
        let Some((key, above)) = path.split_last() else { continue };
        let parent = above.iter().fold(root, |value, key| &value[key]);
        let servers = &parent[key];
        // Other apps have a key of this name too, for something else.
        let is_foreign = app == Some(App::Goose)
            && !entries(servers).iter().any(|(_, entry)| entry.get("type").is_some() || is_entry(entry));
        if parent.get(key).is_none() || is_foreign || origin.app.is_some_and(|own| own.servers_key() != *key) {
            continue;
        }
        has_map = true;
        if !servers.is_object() && !servers.is_array() && !servers.is_null() {
            let line = tree.keys.line(path).unwrap_or(1);
            return Err(format!("\"{key}\" on line {line} must hold servers by name.").into());
        }
        let app = app.or(named_app).or_else(|| guess_app(root, servers));
        reading.append(read_map(tree, path, servers, &Context::new(origin, app, parent))?);
    }
    for (folder, project) in root["projects"].as_object().into_iter().flatten() {
        if project["mcpServers"].is_object() {
            has_map = true;
            let mut context = Context::new(origin, Some(App::ClaudeCode), project);
            context.project = Some(PathBuf::from(folder));
            let mut part = read_map(tree, &["projects", folder, "mcpServers"], &project["mcpServers"], &context)?;
            part.servers.iter_mut().for_each(|server| server.project = Some(folder.clone()));
            reading.append(part);
        }
    }
    if has_map || origin.app.is_some() { Ok(reading) } else { read_fragment(tree, origin, named_app) }
}

/// opencode's `mcp` is also a key of Gemini CLI and VS Code, and Copilot CLI may have no key at all.
fn app_with_own_layout(root: &Value, origin: Origin<'_>, named_app: Option<App>) -> Option<App> {
    let mut members = [&root["mcp"], &root["mcp"]["servers"]].into_iter().flat_map(entries);
    let is_opencode = match named_app {
        Some(app) => app == App::Opencode && root["mcp"].is_object(),
        None => members.any(|(_, entry)| app_of_entry(entry) == Some(App::Opencode)),
    };
    match origin.app {
        _ if is_opencode => Some(App::Opencode),
        Some(App::Copilot) if root.get("mcpServers").is_none() => Some(App::Copilot),
        _ => None,
    }
}

/// One entry, or some entries without the key above them.
fn read_fragment(tree: &Tree, origin: Origin<'_>, app: Option<App>) -> Result<Reading> {
    let root = &tree.value;
    // The registry wraps each document.
    if [root, &root["server"]].iter().any(|listing| listing["packages"].is_array() || listing["remotes"].is_array()) {
        return Err(format!("This is a registry's server.json. To install it, drop it {WHERE_TO_INSTALL}.").into());
    }
    if root["server"]["mcp_config"].is_object()
        || ["manifest_version", "dxt_version"].iter().any(|key| root[key].is_string())
    {
        return Err(format!(
            "This is a bundle's manifest.json. To install it, drop the whole .mcpb file {WHERE_TO_INSTALL}."
        )
        .into());
    }
    if is_entry(root) {
        tree.keys.refuse_repeats(&[])?;
        let context = Context::new(origin, app.or_else(|| app_of_entry(root)), root);
        return Ok(context.translate(root["name"].as_str(), root, None));
    }
    let mut servers = root.clone();
    if let Some(map) = servers.as_object_mut() {
        map.retain(|key, value| !(key == "inputs" && value.is_array()));
    }
    let found = entries(&servers);
    if found.is_empty() || !found.iter().all(|(_, entry)| entry.is_object()) {
        return Err(NO_SERVER.into());
    }
    read_map(tree, &[], &servers, &Context::new(origin, app.or_else(|| guess_app(&Value::Null, &servers)), root))
}

fn read_map(tree: &Tree, path: &[&str], servers: &Value, context: &Context<'_>) -> Result<Reading> {
    tree.keys.refuse_repeats(path)?;
    let mut reading = Reading::default();
    for (name, entry) in entries(servers) {
        if path.first() == Some(&"mcp") && context.app.is_some_and(|app| !app.is_server(entry)) {
            continue;
        }
        let line = name.and_then(|name| tree.keys.line(&[path, &[name]].concat()));
        reading.append(context.translate(name, entry, line));
    }
    Ok(reading)
}

fn entries(servers: &Value) -> Vec<(Option<&str>, &Value)> {
    match servers {
        Value::Object(map) => map.iter().map(|(name, entry)| (Some(name.as_str()), entry)).collect(),
        Value::Array(list) => list.iter().map(|entry| (entry["name"].as_str(), entry)).collect(),
        _ => Vec::new(),
    }
}

fn guess_app(root: &Value, servers: &Value) -> Option<App> {
    if root["projects"].is_object() || root.get("numStartups").is_some() {
        Some(App::ClaudeCode)
    } else if GEMINI_SETTINGS.iter().any(|key| root.get(key).is_some()) {
        Some(App::Gemini)
    } else if root.get("preferences").is_some() || root.get("globalShortcut").is_some() {
        Some(App::ClaudeDesktop)
    } else {
        entries(servers).into_iter().find_map(|(_, entry)| app_of_entry(entry))
    }
}

fn app_of_entry(entry: &Value) -> Option<App> {
    let has = |keys: &[&str]| keys.iter().any(|key| entry.get(key).is_some());
    if has(&["httpUrl", "trust", "includeTools", "excludeTools"]) {
        Some(App::Gemini)
    } else if has(&["cmd", "uri"]) {
        Some(App::Goose)
    } else if entry["tools"].is_array() && (entry["type"] == "local" || entry["tools"][0] == "*") {
        Some(App::Copilot)
    } else if entry["command"].is_array() || entry["type"] == "remote" {
        Some(App::Opencode)
    } else if entry["transport"].is_object() {
        Some(App::Cline)
    } else {
        None
    }
}
