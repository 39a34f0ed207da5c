//! What Midcall can tell of an AI app: the name that people know it by, and the project that it works in.

use std::path::{Path, PathBuf};

use midcall_form::visible;
use serde_json::Value;

use crate::text::shorten;

const LONGEST_NAME: usize = 60;
const CODEX: &str = "Codex";

/// By `clientInfo.name`. An app that already sends its everyday name, as Zed and Cline do, needs no row.
const EVERYDAY_NAMES: [(&str, &str); 10] = [
    ("claude-ai", "Claude Desktop"),
    ("claude-code", "Claude Code"),
    ("codex-mcp-client", CODEX),
    ("copilot-cli", "Copilot CLI"),
    ("cursor-vscode", "Cursor"),
    ("gemini-cli-mcp-client", "Gemini CLI"),
    ("goose-cli", "Goose"),
    ("goose-desktop", "Goose"),
    ("Visual Studio Code", "VS Code"),
    ("windsurf-client", "Windsurf"),
];

/// It is safe to show. Nothing vouches for it.
pub fn everyday_name(client_info: &Value) -> String {
    if let Some((_, everyday)) = EVERYDAY_NAMES.iter().find(|(name, _)| client_info["name"] == *name) {
        return (*everyday).to_owned();
    }
    let mut given = ["title", "name"].into_iter().filter_map(|key| client_info[key].as_str()).map(label);
    given.find(|name| !name.is_empty()).unwrap_or_else(|| "An unnamed app".to_owned())
}

/// A few words that an app says of itself, made fit to show.
pub(crate) fn label(text: &str) -> String {
    visible(&shorten(text.trim(), LONGEST_NAME)).into_owned()
}

/// Whether the app hides a result's text beside `structuredContent`, and also takes a result that has none.
pub(crate) fn reads_text_only_without_structure(everyday_name: &str) -> bool {
    everyday_name == CODEX
}

/// The folder that an AI app started this process in, if that is a project.
pub fn project_folder() -> Option<PathBuf> {
    std::env::current_dir().ok().filter(|folder| is_project(folder))
}

/// An app that was opened from a launcher starts its servers in `/`, the home folder or Windows' own. Nobody chose those.
pub fn is_project(folder: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = real(folder);
    let holds_home = etcetera::home_dir().is_ok_and(|home| real(&home).starts_with(&folder));
    let is_system = std::env::var_os("SystemRoot").is_some_and(|system| folder.starts_with(real(system.as_ref())));
    folder.is_absolute() && folder.parent().is_some() && !holds_home && !is_system
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_app_goes_by_the_table_then_its_title_then_its_name() {
        for (info, expected) in [
            (json!({ "name": "gemini-cli-mcp-client" }), "Gemini CLI"),
            (json!({ "name": "claude-code", "title": "claude" }), "Claude Code"),
            (json!({ "name": "quill-mcp", "title": " Quill " }), "Quill"),
            (json!({ "name": "Zed", "title": " " }), "Zed"),
            (json!({ "name": 7 }), "An unnamed app"),
            (json!(null), "An unnamed app"),
        ] {
            assert_eq!(everyday_name(&info), expected);
        }
    }
}
