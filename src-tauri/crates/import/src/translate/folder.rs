//! The folder that a server runs in.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Translation;
use crate::App;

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
        // A file that was chosen in the window comes without its folder.
        let lone_name = context.origin.file.filter(|file| file.is_relative());
        let is_from_project = lone_name.is_some() && context.is_shared_project_file();
        if context.project.is_some() || is_below_project || is_from_project || self.asks_for_project() {
            let folder: PathBuf = Path::new(&self.project_folder()).join(written).components().collect();
            self.set("cwd", folder.display().to_string());
        } else if lone_name.is_some_and(may_be_a_projects) {
            self.note(
                "If this file is a project's, go back and choose Import a project, so that it runs there.".into(),
            );
        }
    }
}

fn may_be_a_projects(name: &Path) -> bool {
    App::all().flat_map(App::project_files).any(|file| Path::new(file).ends_with(name))
}
