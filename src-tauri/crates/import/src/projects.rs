//! The project folders that an app has on record.

use std::path::{Path, PathBuf};

use serde_json::Value;
use url::Url;

use crate::apps::below;
use crate::syntax::Syntax;
use crate::{App, Places, decode, read_file};

impl App {
    /// The folders that the app has worked in, in order of their paths. They need not exist any more.
    pub fn recorded_projects(self, places: &Places) -> Vec<PathBuf> {
        let main = self.main_file(places);
        let mut folders = match self {
            Self::ClaudeCode | Self::Codex => keys(&settings(&main, self.syntax())["projects"]),
            Self::Gemini => [
                keys(&settings(&main.with_file_name("projects.json"), Syntax::Json)["projects"]),
                keys(&settings(&main.with_file_name("trustedFolders.json"), Syntax::Json)),
            ]
            .concat(),
            Self::VsCode => workspaces(places, "Code"),
            Self::Cursor => workspaces(places, "Cursor"),
            Self::ClaudeDesktop | Self::Windsurf | Self::Zed | Self::Goose => Vec::new(),
        };
        folders.retain(|folder| folder.is_absolute());
        folders.sort();
        folders.dedup();
        folders
    }
}

/// A record that cannot be read names no project. The person can still choose the folder.
fn settings(file: &Path, syntax: Syntax) -> Value {
    read_file(file).and_then(|bytes| syntax.parse(&decode(&bytes)?)).map(|tree| tree.value).unwrap_or_default()
}

fn keys(map: &Value) -> Vec<PathBuf> {
    map.as_object().into_iter().flatten().map(|(folder, _)| folder.into()).collect()
}

/// VS Code and its forks keep a folder of state for each workspace, with that workspace's URL in it.
fn workspaces(places: &Places, product: &str) -> Vec<PathBuf> {
    let states = std::fs::read_dir(below(&places.settings, &format!("{product}/User/workspaceStorage")));
    let folder_of = |state: std::fs::DirEntry| {
        let workspace = settings(&state.path().join("workspace.json"), Syntax::Json);
        Url::parse(workspace["folder"].as_str()?).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
    };
    states.into_iter().flatten().flatten().filter_map(folder_of).collect()
}
