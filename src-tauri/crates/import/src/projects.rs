//! The project folders that an app has on record.

use std::path::PathBuf;

use serde_json::Value;
use url::Url;

use crate::files::settings;
use crate::places::below;
use crate::syntax::Syntax;
use crate::{App, Places};

/// A folder that VS Code or one of its forks has opened.
pub(crate) struct Workspace {
    pub(crate) project: PathBuf,
    /// Where the editor keeps its state for that folder.
    pub(crate) state: PathBuf,
}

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
            _ => self.workspaces(places).into_iter().map(|workspace| workspace.project).collect(),
        };
        folders.retain(|folder| folder.is_absolute());
        folders.sort();
        folders.dedup();
        folders
    }

    /// The `User` folder of VS Code or one of its forks.
    pub(crate) fn editor_folder(self, places: &Places) -> Option<PathBuf> {
        let product = match self {
            Self::VsCode => "Code",
            Self::Cursor => "Cursor",
            Self::Kiro => "Kiro",
            _ => return None,
        };
        Some(below(&places.settings().join(product), "User"))
    }

    pub(crate) fn workspaces(self, places: &Places) -> Vec<Workspace> {
        let states = self.editor_folder(places).and_then(|user| std::fs::read_dir(user.join("workspaceStorage")).ok());
        let workspace = |state: std::fs::DirEntry| {
            let record = settings(&state.path().join("workspace.json"), Syntax::Json);
            let url = Url::parse(record["folder"].as_str()?).ok().filter(|url| url.scheme() == "file")?;
            Some(Workspace { project: url.to_file_path().ok()?, state: state.path() })
        };
        states.into_iter().flatten().flatten().filter_map(workspace).collect()
    }
}

fn keys(map: &Value) -> Vec<PathBuf> {
    map.as_object().into_iter().flatten().map(|(folder, _)| folder.into()).collect()
}
