//! A home folder with other apps in it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use midcall_host::{Host, Options, Profile};
use serde_json::{Value, json};

pub(crate) const TOKEN: &str = "ghp_madeUp0123456789";
pub(crate) const CURSOR: &str = ".cursor/mcp.json";
pub(crate) const CODEX: &str = ".codex/config.toml";

/// The scratch home folder of these tests, which one of them has at a time.
pub(crate) struct Home {
    path: PathBuf,
    _turn: File,
}

impl Home {
    fn empty() -> Self {
        let path = std::env::home_dir().unwrap();
        assert!(path.file_name().unwrap().to_str().unwrap().starts_with("midcall-tests-"), "{path:?} is no scratch");
        let turn = midcall_files::lock(&path.with_extension("lock")).unwrap();
        // The folder itself stays, since other tests' servers run in it.
        for left in fs::read_dir(&path).unwrap().map(|left| left.unwrap().path()) {
            fs::remove_dir_all(&left).or_else(|_| fs::remove_file(&left)).unwrap();
        }
        Self { path, _turn: turn }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

/// Its Midcall starts no server.
pub(crate) struct Computer {
    pub(crate) home: Home,
    pub(crate) host: Host,
}

impl Computer {
    pub(crate) fn with(files: &[(&str, String)]) -> Self {
        let computer = Self::in_home(Home::empty());
        computer.write("bin/midcall", "");
        computer.write("bin/midcall.exe", "");
        files.iter().for_each(|(path, text)| computer.write(path, text));
        computer
    }

    pub(crate) fn in_home(home: Home) -> Self {
        let profile = Profile::at(home.path().join("profile"));
        let options = Options { profile, own_program: home.path().join("bin/midcall"), system_browser: None };
        Self { host: crate::support::host_without_keyring(options), home }
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.home.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub(crate) fn text(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    pub(crate) fn servers(&self, path: &str) -> Value {
        serde_json::from_str::<Value>(&self.text(path)).unwrap_or_default()["mcpServers"].clone()
    }

    pub(crate) fn saved(&self) -> Value {
        self.servers("profile/mcp.json")
    }
}

pub(crate) fn settings(servers: Value) -> String {
    format!("{:#}", json!({ "mcpServers": servers }))
}

pub(crate) fn names(servers: &Value) -> Vec<&str> {
    servers.as_object().unwrap().keys().map(String::as_str).collect()
}
