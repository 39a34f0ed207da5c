//! What an app keeps away from an entry, in another key or file: whether it is on, and a timeout for all servers.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags, OptionalExtension};
use serde_json::Value;

use super::{Context, Translation, names};
use crate::App;
use crate::files::settings;
use crate::places::below;
use crate::syntax::Syntax;

const EDITOR_STATE: &str = "state.vscdb";

/// The app's other files that bear on one map of servers.
#[derive(Default)]
pub(crate) struct Elsewhere {
    /// In the order that the app lays them over each other.
    files: Vec<Value>,
    /// The switches that have a file or a database of their own, by the app's id for a server. The last one counts.
    switches: Vec<(String, bool)>,
    unreadable: Vec<PathBuf>,
}

impl Elsewhere {
    fn read(context: &Context<'_>) -> Self {
        let (places, project) = (context.origin.places, context.project.as_deref());
        let mut elsewhere = Self::default();
        let (Some(app), Some(file)) = (context.app, context.origin.file) else { return elsewhere };
        // A copy of the settings is not governed by this computer's other files.
        if !file.is_absolute() || project.is_none() && !app.owns(file, places) {
            return elsewhere;
        }
        let (main, own_folder) = (app.main_file(places), app.own_folder(places));
        let mut paths = Vec::new();
        match app {
            App::ClaudeCode => {
                paths.push(own_folder.join("settings.json"));
                if let Some(project) = project {
                    paths.extend([".claude/settings.json", ".claude/settings.local.json"].map(|it| below(project, it)));
                }
                if context.is_shared_project_file()
                    && let Some(folder) = project.and_then(Path::to_str)
                {
                    elsewhere.files.push(settings(&main, Syntax::Json)["projects"][folder].clone());
                }
            }
            App::Gemini => {
                paths.push(main);
                let switches = settings(&own_folder.join("mcp-server-enablement.json"), Syntax::Json);
                for (id, switch) in switches.as_object().into_iter().flatten() {
                    elsewhere.switches.push((id.to_lowercase(), switch["enabled"] != false));
                }
            }
            App::Copilot => paths.push(own_folder.join("settings.json")),
            App::Goose => paths.push(own_folder.join("permission.yaml")),
            App::Zed => paths.extend([main, file.to_owned()]),
            App::Opencode => {
                paths.extend(["config.json", "opencode.json", "opencode.jsonc"].map(|name| own_folder.join(name)));
                let of_project = project.map(|project| app.project_files_in(project)).unwrap_or_default();
                if !paths.iter().chain(&of_project).any(|path| path == file) {
                    paths.push(file.to_owned());
                }
                paths.extend(of_project);
            }
            App::VsCode | App::Cursor => elsewhere.read_editor(app, context, file),
            _ => {}
        }
        elsewhere.files.extend(paths.iter().map(|path| settings(path, app.syntax())));
        elsewhere
    }

    fn read_editor(&mut self, app: App, context: &Context<'_>, file: &Path) {
        let places = context.origin.places;
        let mut folders = Vec::from_iter(app.editor_folder(places).map(|user| user.join("globalStorage")));
        match &context.project {
            Some(project) => {
                folders
                    .extend(app.workspaces(places).into_iter().filter(|it| it.project == *project).map(|it| it.state));
            }
            // Another profile, or Insiders.
            None => folders.push(file.with_file_name("globalStorage")),
        }
        folders.dedup();
        for database in folders.into_iter().map(|folder| folder.join(EDITOR_STATE)).filter(|it| it.is_file()) {
            match editor_switches(&database) {
                Ok(switches) => self.switches.extend(switches),
                Err(_) => self.unreadable.push(database),
            }
        }
    }
}

/// VS Code stores pairs of an id and a switch. Cursor lists the ids that are off.
fn editor_switches(database: &Path) -> rusqlite::Result<Vec<(String, bool)>> {
    let connection = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut switches = Vec::new();
    for key in ["mcp.enablement", "cursor/disabledGlobalMcpServers", "cursor/disabledMcpServers"] {
        let query = "SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = ?1";
        let stored: Option<String> = connection.query_row(query, [key], |row| row.get(0)).optional()?;
        for item in serde_json::from_str::<Vec<Value>>(&stored.unwrap_or_default()).unwrap_or_default() {
            switches.extend(item.as_str().or(item[0].as_str()).map(|id| (id.to_owned(), item[1] == true)));
        }
    }
    Ok(switches)
}

impl Context<'_> {
    fn elsewhere(&self) -> &Elsewhere {
        self.elsewhere.get_or_init(|| Elsewhere::read(self))
    }

    /// The settings around the entry, and then the app's other files.
    pub(super) fn layers(&self) -> impl DoubleEndedIterator<Item = &Value> {
        [self.settings].into_iter().chain(&self.elsewhere().files)
    }

    pub(super) fn is_shared_project_file(&self) -> bool {
        self.origin.file.is_some_and(|file| file.ends_with(".mcp.json"))
    }
}

impl Translation<'_> {
    pub(super) fn is_off_elsewhere(&mut self) -> bool {
        let context = self.context;
        for database in &context.elsewhere().unreadable {
            self.note(format!("Check that it is switched on there: {} cannot be read.", database.display()));
        }
        let name = self.server.name.as_str();
        let lists = |list: &Value| names(list).any(|listed| listed.trim().eq_ignore_ascii_case(name));
        let is_switched_off = |ids: &[String]| {
            context.elsewhere().switches.iter().rfind(|(id, _)| ids.contains(id)).is_some_and(|(_, is_on)| !is_on)
        };
        match context.app {
            Some(App::Gemini) if is_switched_off(&[name.to_lowercase()]) => true,
            Some(App::VsCode | App::Cursor) => {
                let folder = context.project.as_deref().and_then(Path::file_name);
                let ids = match folder {
                    Some(folder) => {
                        [format!("mcp.config.ws0.{name}"), format!("project-0-{}-{name}", folder.display())]
                    }
                    None => [format!("mcp.config.usrlocal.{name}"), format!("user-{name}")],
                };
                is_switched_off(&ids)
            }
            Some(App::Opencode) => {
                context.layers().rev().find_map(|layer| layer["mcp"][name]["enabled"].as_bool()) == Some(false)
            }
            _ => context.layers().any(|layer| {
                let allowed = &layer["mcp"]["allowed"];
                lists(&layer["mcp"]["excluded"])
                    || names(allowed).next().is_some() && !lists(allowed)
                    || lists(&layer["disabledMcpServers"])
                    || context.is_shared_project_file() && lists(&layer["disabledMcpjsonServers"])
            }),
        }
    }

    /// In the app's own unit.
    pub(super) fn timeout_for_all(&self) -> Option<Value> {
        let places: &[&str] = match self.context.app? {
            App::Zed => &["/context_server_timeout"],
            App::Opencode => &["/mcp/timeout", "/experimental/mcp_timeout"],
            _ => return None,
        };
        self.context.layers().rev().find_map(|layer| places.iter().find_map(|place| layer.pointer(place))).cloned()
    }
}
