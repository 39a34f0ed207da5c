//! The folders that apps keep settings in.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

#[derive(Debug, Clone)]
pub struct Places {
    pub os: Os,
    pub home: PathBuf,
    /// Those of [`Self::VARIABLES`] that are set.
    moved: HashMap<&'static str, PathBuf>,
}

impl Os {
    pub(crate) fn current() -> Self {
        match env::consts::OS {
            "windows" => Self::Windows,
            "macos" => Self::MacOs,
            _ => Self::Linux,
        }
    }
}

impl Places {
    /// The variables that move an app's settings.
    pub const VARIABLES: [&str; 13] = [
        "APPDATA",
        "CLAUDE_CONFIG_DIR",
        "CLINE_DATA_DIR",
        "CLINE_DIR",
        "CLINE_MCP_SETTINGS_PATH",
        "CODEX_HOME",
        "COPILOT_HOME",
        "GEMINI_CLI_HOME",
        "GOOSE_PATH_ROOT",
        "LOCALAPPDATA",
        "OPENCODE_CONFIG",
        "OPENCODE_CONFIG_DIR",
        "XDG_CONFIG_HOME",
    ];

    /// `None` without a home folder.
    pub fn from_env() -> Option<Self> {
        Some(Self::under(Os::current(), env::home_dir()?).moved_by(|name| env::var_os(name).map(PathBuf::from)))
    }

    /// The usual layout of `os` below `home`.
    pub fn under(os: Os, home: impl Into<PathBuf>) -> Self {
        Self { os, home: home.into(), moved: HashMap::new() }
    }

    /// A relative path is passed over, since it would depend on where the app is started.
    pub fn moved_by(mut self, variable: impl Fn(&str) -> Option<PathBuf>) -> Self {
        for name in Self::VARIABLES {
            if let Some(path) = variable(name).filter(|path| path.is_absolute()) {
                self.moved.insert(name, path);
            }
        }
        self
    }

    pub(crate) fn moved(&self, variable: &str) -> Option<PathBuf> {
        self.moved.get(variable).cloned()
    }

    /// The folder that `variable` names, or else `usual` below the home folder.
    pub(crate) fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.moved(variable).unwrap_or_else(|| below(&self.home, usual))
    }

    /// Where a desktop app keeps its settings.
    pub(crate) fn settings(&self) -> PathBuf {
        match self.os {
            Os::Linux => self.xdg_config(),
            Os::MacOs => below(&self.home, "Library/Application Support"),
            Os::Windows => self.folder("APPDATA", "AppData/Roaming"),
        }
    }

    /// Some apps use this on other systems than Linux too.
    pub(crate) fn xdg_config(&self) -> PathBuf {
        self.folder("XDG_CONFIG_HOME", ".config")
    }
}

/// Joins with the system's own separator, since these paths are shown.
pub(crate) fn below(folder: &Path, path: &str) -> PathBuf {
    path.split('/').fold(folder.to_owned(), |folder, part| folder.join(part))
}
