//! The other hosts, and where each keeps its servers.

use std::env;
use std::path::{Path, PathBuf};

use crate::syntax::Syntax;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum App {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
    Windsurf,
    Zed,
    Codex,
    Gemini,
    Goose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

/// The folders that apps keep settings in.
#[derive(Debug, Clone)]
pub struct Places {
    pub os: Os,
    pub home: PathBuf,
    /// `$XDG_CONFIG_HOME`, `~/Library/Application Support` or `%APPDATA%`.
    pub settings: PathBuf,
    /// `%LOCALAPPDATA%`. Only Windows uses it.
    pub local: PathBuf,
}

impl Places {
    /// `None` without a home folder.
    pub fn from_env() -> Option<Self> {
        let os = match env::consts::OS {
            "windows" => Os::Windows,
            "macos" => Os::MacOs,
            _ => Os::Linux,
        };
        let folder = |name: &str| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let usual = Self::under(os, env::home_dir()?);
        let settings = match os {
            Os::Linux => folder("XDG_CONFIG_HOME"),
            Os::MacOs => None,
            Os::Windows => folder("APPDATA"),
        };
        let local = folder("LOCALAPPDATA").unwrap_or(usual.local);
        Some(Self { settings: settings.unwrap_or(usual.settings), local, ..usual })
    }

    /// The usual layout of `os` below `home`.
    pub fn under(os: Os, home: impl Into<PathBuf>) -> Self {
        let home = home.into();
        let settings = match os {
            Os::Linux => ".config",
            Os::MacOs => "Library/Application Support",
            Os::Windows => "AppData/Roaming",
        };
        Self { os, settings: below(&home, settings), local: below(&home, "AppData/Local"), home }
    }
}

/// Joins with the system's own separator, since these paths are shown.
pub(crate) fn below(folder: &Path, path: &str) -> PathBuf {
    path.split('/').fold(folder.to_owned(), |folder, part| folder.join(part))
}

impl App {
    pub const ALL: [Self; 9] = [
        Self::ClaudeDesktop,
        Self::ClaudeCode,
        Self::Cursor,
        Self::VsCode,
        Self::Windsurf,
        Self::Zed,
        Self::Codex,
        Self::Gemini,
        Self::Goose,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Windsurf => "Windsurf",
            Self::Zed => "Zed",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Goose => "Goose",
        }
    }

    /// The file that the app reads for all projects, whether or not it exists yet.
    pub fn main_file(self, places: &Places) -> PathBuf {
        let (usual, before) = self.user_files(places);
        let is_set_up = |file: &&PathBuf| file.exists() || file.parent().is_some_and(Path::is_dir);
        before.iter().find(is_set_up).cloned().unwrap_or(usual)
    }

    /// The folder in which the app keeps the user's things.
    pub fn own_folder(self, places: &Places) -> PathBuf {
        if self == Self::ClaudeCode { places.home.join(".claude") } else { self.main_file(places).with_file_name("") }
    }

    pub fn is_installed(self, places: &Places) -> bool {
        self.main_file(places).exists() || self.own_folder(places).is_dir()
    }

    /// Every file of this app that exists, those of `project` too.
    pub fn files(self, places: &Places, project: Option<&Path>) -> Vec<PathBuf> {
        let (usual, mut files) = self.user_files(places);
        files.push(usual);
        files.extend(self.further_files(places));
        files.extend(project.and_then(|project| self.project_file_in(project)));
        let mut found = Vec::new();
        for file in files {
            if file.is_file() && !found.contains(&file) {
                found.push(file);
            }
        }
        found
    }

    /// The usual file, and one that takes its place where that kind of install is present.
    fn user_files(self, places: &Places) -> (PathBuf, Vec<PathBuf>) {
        const CLAUDE: &str = "Claude/claude_desktop_config.json";
        let (home, settings) = (&places.home, &places.settings);
        let usual = match (self, places.os) {
            (Self::ClaudeDesktop, _) => below(settings, CLAUDE),
            (Self::ClaudeCode, _) => below(home, ".claude.json"),
            (Self::Cursor, _) => below(home, ".cursor/mcp.json"),
            (Self::VsCode, _) => below(settings, "Code/User/mcp.json"),
            (Self::Windsurf, _) => below(home, ".codeium/windsurf/mcp_config.json"),
            (Self::Zed, Os::Linux) => below(settings, "zed/settings.json"),
            (Self::Zed, Os::MacOs) => below(home, ".config/zed/settings.json"),
            (Self::Zed, Os::Windows) => below(settings, "Zed/settings.json"),
            (Self::Codex, _) => below(home, ".codex/config.toml"),
            (Self::Gemini, _) => below(home, ".gemini/settings.json"),
            (Self::Goose, Os::Linux) => below(settings, "goose/config.yaml"),
            (Self::Goose, Os::MacOs) => below(home, ".config/goose/config.yaml"),
            (Self::Goose, Os::Windows) => below(settings, "Block/goose/config/config.yaml"),
        };
        let packaged = below(&places.local, &format!("Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/{CLAUDE}"));
        let is_packaged = self == Self::ClaudeDesktop && places.os == Os::Windows;
        (usual, Vec::from_iter(is_packaged.then_some(packaged)))
    }

    fn further_files(self, places: &Places) -> Vec<PathBuf> {
        match self {
            Self::Windsurf => vec![below(&places.home, ".codeium/mcp_config.json")],
            Self::VsCode => {
                let user = below(&places.settings, "Code/User");
                let profiles = std::fs::read_dir(user.join("profiles")).into_iter().flatten().flatten();
                let mut files: Vec<PathBuf> = profiles.map(|profile| profile.path().join("mcp.json")).collect();
                files.sort();
                files.extend([user.join("settings.json"), below(&places.settings, "Code - Insiders/User/mcp.json")]);
                files
            }
            _ => Vec::new(),
        }
    }

    pub fn project_file_in(self, project: &Path) -> Option<PathBuf> {
        self.project_file().map(|file| below(project, file))
    }

    /// Below a project's folder. Some apps have none.
    pub fn project_file(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode => Some(".mcp.json"),
            Self::Cursor => Some(".cursor/mcp.json"),
            Self::VsCode => Some(".vscode/mcp.json"),
            Self::Zed => Some(".zed/settings.json"),
            Self::Codex => Some(".codex/config.toml"),
            Self::Gemini => Some(".gemini/settings.json"),
            Self::ClaudeDesktop | Self::Windsurf | Self::Goose => None,
        }
    }

    /// The app whose file has this name. Several apps share one shape, and differ in units and variables.
    pub(crate) fn of_file(file: &Path) -> Option<Self> {
        let own_names = [
            ("claude_desktop_config.json", Self::ClaudeDesktop),
            (".claude.json", Self::ClaudeCode),
            ("mcp_config.json", Self::Windsurf),
        ];
        let by_name = own_names.into_iter().find(|(name, _)| file.ends_with(name)).map(|(_, app)| app);
        by_name.or_else(|| Self::ALL.into_iter().find(|app| app.project_file().is_some_and(|end| file.ends_with(end))))
    }

    /// The project that `file` belongs to.
    pub fn project_of(file: &Path, places: &Places) -> Option<PathBuf> {
        let end = Self::of_file(file)?.project_file().filter(|end| file.is_absolute() && file.ends_with(end))?;
        file.ancestors().nth(end.split('/').count()).filter(|root| *root != places.home).map(Path::to_owned)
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
            _ => "mcpServers",
        }
    }
}
