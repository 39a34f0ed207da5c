//! The folder that a server runs in.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Translation;

impl Translation<'_> {
    /// An app starts a server in the project that it has open. Runs once variables are translated.
    pub(super) fn folder(&mut self) {
        let context = self.context;
        let mut written = self.server.entry.get("cwd").and_then(Value::as_str).map(str::to_owned);
        if written.is_some() && context.origin.file.is_some_and(|file| file.ends_with(".claude.json")) {
            self.note("Claude Code ignores its \"cwd\", so that is left out.".into());
            self.server.entry.shift_remove("cwd");
            written = None;
        }
        let written = written.unwrap_or_default();
        let has_drive = written.get(1..2) == Some(":");
        if written.starts_with(['~', '$', '/', '\\']) || has_drive {
            return;
        }
        let is_below_project = context.app.is_some() && !matches!(written.as_str(), "" | "." | "./");
        // A file that was dropped on the window comes without its folder.
        let is_from_project = context.is_shared_project_file() && context.origin.file.is_some_and(Path::is_relative);
        if context.project.is_some() || is_below_project || is_from_project || self.asks_for_project() {
            let folder: PathBuf = Path::new(&self.project_folder()).join(written).components().collect();
            self.set("cwd", folder.display().to_string());
        }
    }
}
