use std::fs;
use std::path::{Path, PathBuf};

use midcall_import::{App, Origin, Os, Places, Reading, Result, read_bytes, read_file};
use serde_json::Value;

/// Each app's folder in `fixtures` holds its `settings`, what is `imported` from them, and the file once `connected`.
pub(crate) const FIXTURES: [(App, &str, &str); 15] = [
    (App::ClaudeDesktop, "claude-desktop", "json"),
    (App::ClaudeCode, "claude-code", "json"),
    (App::Cursor, "cursor", "json"),
    (App::VsCode, "vs-code", "jsonc"),
    (App::Windsurf, "windsurf", "json"),
    (App::Zed, "zed", "jsonc"),
    (App::Codex, "codex", "toml"),
    (App::Gemini, "gemini", "json"),
    (App::Goose, "goose", "yaml"),
    (App::Devin, "devin", "json"),
    (App::Copilot, "copilot", "json"),
    (App::Opencode, "opencode", "jsonc"),
    (App::Cline, "cline", "json"),
    (App::LmStudio, "lm-studio", "json"),
    (App::Kiro, "kiro", "json"),
];

pub(crate) fn fixture(folder: &str, name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(folder).join(name);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).replace("\r\n", "\n")
}

pub(crate) fn by_content(bytes: impl AsRef<[u8]>) -> Result<Reading> {
    read_bytes(bytes.as_ref(), Origin { places: &Places::under(Os::Linux, "/home/ada"), app: None, file: None })
}

pub(crate) fn read_at(file: &Path, places: &Places) -> Reading {
    let app = App::all().find(|app| app.owns(file, places));
    read_bytes(&read_file(file).unwrap(), Origin { places, app, file: Some(file) }).unwrap()
}

pub(crate) fn entries(reading: &Reading) -> Value {
    reading.servers.iter().map(|server| (server.name.clone(), Value::Object(server.entry.clone()))).collect()
}

pub(crate) fn write(path: PathBuf, text: &str) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

type Save = fn(&str) -> Vec<u8>;

/// Ways to save one text.
pub(crate) const SAVINGS: [(&str, Save); 5] = [
    ("plain", |text| text.into()),
    ("mark", |text| format!("\u{feff}{text}").into()),
    ("crlf", |text| text.replace('\n', "\r\n").into()),
    ("utf-16", |text| {
        format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("utf-16 big", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
];
