//! The other hosts, and where each keeps its servers.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde_json::Value;
use strum::{EnumIter, IntoEnumIterator};

use crate::entry::is_entry;
use crate::places::below;
use crate::syntax::Syntax;
use crate::{Entry, Os, Places};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum App {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
    Devin,
    Windsurf,
    Zed,
    Codex,
    Gemini,
    Goose,
    Copilot,
    Opencode,
    Cline,
    LmStudio,
    Kiro,
}

impl App {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Devin => "Devin Desktop",
            Self::Windsurf => "Windsurf",
            Self::Zed => "Zed",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Goose => "Goose",
            Self::Copilot => "Copilot CLI",
            Self::Opencode => "opencode",
            Self::Cline => "Cline",
            Self::LmStudio => "LM Studio",
            Self::Kiro => "Kiro",
        }
    }

    /// The file that the app reads for all projects, whether or not it exists yet.
    pub fn main_file(self, places: &Places) -> PathBuf {
        let is_set_up = |file: &PathBuf| match self {
            // Its files share one folder.
            Self::Opencode => file.exists(),
            _ => file.parent().is_some_and(Path::is_dir),
        };
        self.preferred_files(places).into_iter().find(is_set_up).unwrap_or_else(|| self.usual_file(places))
    }

    /// The folder in which the app keeps the user's things.
    pub fn own_folder(self, places: &Places) -> PathBuf {
        match self {
            Self::ClaudeCode => places.folder("CLAUDE_CONFIG_DIR", ".claude"),
            _ => self.main_file(places).with_file_name(""),
        }
    }

    pub fn is_installed(self, places: &Places) -> bool {
        self.own_folder(places).is_dir() || !self.files(places, None).is_empty()
    }

    /// Every file of this app that exists, those of `project` too.
    pub fn files(self, places: &Places, project: Option<&Path>) -> Vec<PathBuf> {
        let mut files = self.preferred_files(places);
        files.push(self.usual_file(places));
        files.extend(self.further_files(places));
        files.extend(project.into_iter().flat_map(|project| self.project_files_in(project)));
        IndexSet::<_>::from_iter(files).into_iter().filter(|file| file.is_file()).collect()
    }

    fn usual_file(self, places: &Places) -> PathBuf {
        let home = || places.home.clone();
        let (folder, file) = match (self, places.os) {
            (Self::ClaudeDesktop, _) => (places.settings(), "Claude/claude_desktop_config.json"),
            (Self::ClaudeCode, _) => (places.moved("CLAUDE_CONFIG_DIR").unwrap_or_else(home), ".claude.json"),
            (Self::Cursor, _) => (home(), ".cursor/mcp.json"),
            (Self::VsCode, _) => (places.settings(), "Code/User/mcp.json"),
            (Self::Devin, Os::Windows) => (places.settings(), "devin/mcp_config.json"),
            (Self::Devin, _) => (places.xdg_config(), "devin/mcp_config.json"),
            (Self::Windsurf, _) => (home(), ".codeium/windsurf/mcp_config.json"),
            (Self::Zed, Os::Linux) => (places.settings(), "zed/settings.json"),
            (Self::Zed, Os::MacOs) => (home(), ".config/zed/settings.json"),
            (Self::Zed, Os::Windows) => (places.settings(), "Zed/settings.json"),
            (Self::Codex, _) => (places.folder("CODEX_HOME", ".codex"), "config.toml"),
            (Self::Gemini, _) => (places.moved("GEMINI_CLI_HOME").unwrap_or_else(home), ".gemini/settings.json"),
            (Self::Goose, os) => match places.moved("GOOSE_PATH_ROOT") {
                Some(root) => (root, "config/config.yaml"),
                None if os == Os::Windows => (places.settings(), "Block/goose/config/config.yaml"),
                None => (places.xdg_config(), "goose/config.yaml"),
            },
            (Self::Copilot, _) => (places.folder("COPILOT_HOME", ".copilot"), "mcp-config.json"),
            (Self::Opencode, _) => (places.xdg_config(), "opencode/opencode.json"),
            (Self::Cline, _) => {
                if let Some(file) = places.moved("CLINE_MCP_SETTINGS_PATH") {
                    return file;
                }
                let data = places.moved("CLINE_DATA_DIR");
                let data = data.unwrap_or_else(|| places.folder("CLINE_DIR", ".cline").join("data"));
                (data, "settings/cline_mcp_settings.json")
            }
            (Self::LmStudio, _) => (lm_studio_home(&places.home), "mcp.json"),
            (Self::Kiro, _) => (home(), ".kiro/settings/mcp.json"),
        };
        below(&folder, file)
    }

    /// Files that take the place of the usual one where they are present, the most recent kind first.
    fn preferred_files(self, places: &Places) -> Vec<PathBuf> {
        match self {
            // An install from the Microsoft Store.
            Self::ClaudeDesktop if places.os == Os::Windows => {
                let local = places.folder("LOCALAPPDATA", "AppData/Local");
                ["Claude-Data/claude_pzs8sxrjxfjjc", "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"]
                    .map(|folder| below(&local, folder).join("claude_desktop_config.json"))
                    .into()
            }
            Self::Opencode => vec![self.usual_file(places).with_extension("jsonc")],
            // Its older extension keeps them in the editor's storage. A newer one has copied them from there.
            Self::Cline if !self.usual_file(places).exists() => {
                const STORAGE: &str = "User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json";
                ["Code", "Cursor"].map(|editor| below(&places.settings().join(editor), STORAGE)).into()
            }
            _ => Vec::new(),
        }
    }

    fn further_files(self, places: &Places) -> Vec<PathBuf> {
        let beside = |name: &str| self.usual_file(places).with_file_name(name);
        match self {
            Self::Windsurf => vec![below(&places.home, ".codeium/mcp_config.json")],
            Self::Devin => vec![beside("config.json")],
            Self::VsCode => {
                let profiles = std::fs::read_dir(beside("profiles")).into_iter().flatten().flatten();
                let mut files: Vec<PathBuf> = profiles.map(|profile| profile.path().join("mcp.json")).collect();
                files.sort();
                files.extend([beside("settings.json"), below(&places.settings(), "Code - Insiders/User/mcp.json")]);
                files
            }
            Self::Opencode => {
                let mut files = vec![beside("config.json")];
                files.extend(places.moved("OPENCODE_CONFIG"));
                if let Some(folder) = places.moved("OPENCODE_CONFIG_DIR") {
                    files.extend([folder.join("opencode.json"), folder.join("opencode.jsonc")]);
                }
                files
            }
            _ => Vec::new(),
        }
    }

    pub fn project_files_in(self, project: &Path) -> Vec<PathBuf> {
        self.project_files().iter().map(|file| below(project, file)).collect()
    }

    /// Below a project's folder, the usual one first. Some apps have none.
    pub fn project_files(self) -> &'static [&'static str] {
        match self {
            Self::ClaudeCode => &[".mcp.json"],
            Self::Cursor => &[".cursor/mcp.json"],
            Self::VsCode => &[".vscode/mcp.json"],
            Self::Devin => &[
                ".devin/mcp_config.json",
                ".devin/mcp_config.local.json",
                ".devin/config.json",
                ".devin/config.local.json",
            ],
            Self::Zed => &[".zed/settings.json"],
            Self::Codex => &[".codex/config.toml"],
            Self::Gemini => &[".gemini/settings.json"],
            Self::Copilot => &[".github/mcp.json"],
            Self::Opencode => {
                &["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"]
            }
            Self::Kiro => &[".kiro/settings/mcp.json"],
            Self::ClaudeDesktop | Self::Windsurf | Self::Goose | Self::Cline | Self::LmStudio => &[],
        }
    }

    /// The app whose file has this name. Several apps share one shape, and differ in units and variables.
    pub(crate) fn of_file(file: &Path) -> Option<Self> {
        let own_names = [
            ("claude_desktop_config.json", Self::ClaudeDesktop),
            (".claude.json", Self::ClaudeCode),
            ("mcp_config.json", Self::Windsurf),
            ("cline_mcp_settings.json", Self::Cline),
        ];
        let in_project = Self::all().find(|app| app.project_files().iter().any(|end| file.ends_with(end)));
        in_project.or_else(|| own_names.into_iter().find(|(name, _)| file.ends_with(name)).map(|(_, app)| app))
    }

    /// The project that `file` belongs to.
    pub fn project_of(file: &Path, places: &Places) -> Option<PathBuf> {
        let app = Self::of_file(file)?;
        if !file.is_absolute() || file == app.usual_file(places) || app.owns(file, places) {
            return None;
        }
        let depth = app.project_files().iter().filter(|end| file.ends_with(end)).map(|end| end.split('/').count());
        file.ancestors().nth(depth.max()?).filter(|root| *root != places.home).map(Path::to_owned)
    }

    /// Whether the app reads `file` for all projects.
    pub fn owns(self, file: &Path, places: &Places) -> bool {
        self.files(places, None).iter().any(|own| own == file)
    }

    pub(crate) fn syntax(self) -> Syntax {
        match self {
            Self::Codex => Syntax::Toml,
            Self::Goose => Syntax::Yaml,
            _ => Syntax::Json,
        }
    }

    pub(crate) fn servers_key(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Zed => "context_servers",
            Self::Codex => "mcp_servers",
            Self::Goose => "extensions",
            Self::Opencode => "mcp",
            _ => "mcpServers",
        }
    }

    /// The keys that lead to each map of servers in the settings `root`. A new server goes into the first.
    pub(crate) fn maps(self, root: &Value) -> Vec<Vec<&str>> {
        let key = self.servers_key();
        let mut maps = vec![vec![key]];
        match self {
            // In `settings.json`, where it kept them before it had `mcp.json`.
            Self::VsCode => maps.push(vec!["mcp", key]),
            Self::ClaudeCode => {
                let folders = root["projects"].as_object().into_iter().flat_map(Entry::keys);
                maps.extend(folders.map(|folder| vec!["projects", folder, key]));
            }
            // Its second format.
            Self::Opencode if root[key]["servers"].is_object() && !is_entry(&root[key]["servers"]) => {
                maps.insert(0, vec![key, "servers"]);
            }
            // A project's file may leave the key out.
            Self::Copilot
                if root.get(key).is_none() && root.as_object().is_some_and(|it| it.values().any(is_entry)) =>
            {
                maps = vec![Vec::new()];
            }
            _ => {}
        }
        maps
    }

    /// Beside its servers, opencode keeps a timeout, and switches for the servers of other files.
    pub(crate) fn is_server(self, member: &Value) -> bool {
        self != Self::Opencode || is_entry(member) || member["type"].is_string()
    }
}

fn lm_studio_home(home: &Path) -> PathBuf {
    let pointer = std::fs::read_to_string(home.join(".lmstudio-home-pointer")).unwrap_or_default();
    let older = below(home, ".cache/lm-studio");
    match Path::new(pointer.trim().trim_matches('"')) {
        folder if folder.is_absolute() => folder.to_owned(),
        _ if older.is_dir() => older,
        _ => home.join(".lmstudio"),
    }
}
