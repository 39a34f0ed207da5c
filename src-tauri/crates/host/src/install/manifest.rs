//! A bundle's `manifest.json`.

use std::collections::HashMap;
use std::env::consts::{EXE_SUFFIX, OS};
use std::path::{MAIN_SEPARATOR_STR, Path};

use midcall_files::decode;
use midcall_files::unzip::inner_path;
use midcall_import::check_size;
use serde_json::{Value, json};

use super::inputs::{Inputs, Kind, Wanted};
use super::json::{self, is_on, list, scalar, shown, shown_at, word};
use super::launch::Program;
use super::refusal;
use super::text::{Origin, Text};
use crate::Result;
use crate::api::About;
use crate::log_file::OrLog;

const SETTING: &str = "user_config.";

#[derive(Clone)]
pub(super) struct Manifest(Value);

/// This system, as manifests name it.
fn platform() -> &'static str {
    match OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    }
}

impl Manifest {
    pub(super) const FILE: &str = "manifest.json";

    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let unreadable = |cause: String| refusal(format!("The bundle's manifest.json cannot be read: {cause}."));
        let text = decode(bytes).map_err(|cause| unreadable(cause.to_string()))?;
        let manifest = json::parse(&text).map_err(|cause| unreadable(format!("it has a syntax error {cause}")))?;
        if word(&manifest, "name").is_none() || !manifest["server"].is_object() {
            return Err(refusal("The bundle's manifest.json needs a \"name\" and a \"server\"."));
        }
        check_size([&manifest["server"], &manifest["user_config"]])
            .map_err(|excess| refusal(format!("The server and its settings in manifest.json have {excess}.")))?;
        Ok(Self(manifest))
    }

    /// The manifest of the bundle that is unpacked there.
    pub(super) fn read(folder: &Path) -> Option<Self> {
        Self::parse(&std::fs::read(folder.join(Self::FILE)).ok()?)
            .or_log(format_args!("{} was passed over", folder.display()))
    }

    pub(super) fn name(&self) -> String {
        shown_at(&self.0, &["name"])
    }

    pub(super) fn about(&self) -> About {
        let author = word(&self.0["author"], "name").or_else(|| word(&self.0, "author"));
        About {
            title: shown_at(&self.0, &["display_name", "name"]),
            version: shown_at(&self.0, &["version"]),
            publisher: shown(&author.unwrap_or_default()),
            description: shown_at(&self.0, &["description"]),
        }
    }

    pub(super) fn is_same_bundle(&self, other: &Self) -> bool {
        self.name() == other.name() && self.about().publisher == other.about().publisher
    }

    pub(super) fn check_platform(&self) -> Result<()> {
        let platforms: Vec<String> = list(&self.0["compatibility"], "platforms").iter().filter_map(scalar).collect();
        if platforms.is_empty() || platforms.iter().any(|it| it.trim().eq_ignore_ascii_case(platform())) {
            return Ok(());
        }
        let named = shown(&platforms.join(" and ")).replace("darwin", "macOS").replace("win32", "Windows");
        Err(refusal(format!("{} runs only on {}.", self.about().title, named.replace("linux", "Linux"))))
    }

    /// Each runtime's name and range of versions.
    pub(super) fn runtimes(&self) -> Vec<(String, String)> {
        let runtimes = self.0["compatibility"]["runtimes"].as_object().into_iter().flatten();
        runtimes.filter_map(|(name, range)| Some((name.clone(), scalar(range)?))).collect()
    }

    /// The file in the bundle that the command would be, if it is one.
    pub(super) fn own_program(&self) -> Option<String> {
        let command = self.command()?.replace("${pathSeparator}", "/").replace("${/}", "/");
        inner_path(&command.replace("${__dirname}", "."))
    }

    /// Whether the bundle starts with this file of its own.
    pub(super) fn starts_with(&self, path: &str) -> bool {
        let entry_point = word(&self.0["server"], "entry_point").and_then(|path| inner_path(&path));
        [entry_point, self.own_program()].into_iter().flatten().any(|own| own == path)
    }

    pub(super) fn setting(&self, key: &str) -> Wanted {
        wanted(key, &self.0["user_config"][key], &Values::default())
    }

    fn is_of_type(&self, kind: &str) -> bool {
        word(&self.0["server"], "type").is_some_and(|found| found.eq_ignore_ascii_case(kind))
    }

    /// The part of `mcp_config` that holds `key`. A platform's value replaces the general one whole.
    fn config_with(&self, key: &str) -> &Value {
        let general = &self.0["server"]["mcp_config"];
        Some(&general["platform_overrides"][platform()]).filter(|own| !own[key].is_null()).unwrap_or(general)
    }

    fn command(&self) -> Option<String> {
        word(self.config_with("command"), "command")
    }

    pub(super) fn launch(&self, folder: &Path, inputs: &mut Inputs) -> Result<Program> {
        let mut values = Values { folder: folder.display().to_string(), settings: HashMap::new() };
        for (key, setting) in self.0["user_config"].as_object().into_iter().flatten() {
            let answer = inputs.ask(wanted(key, setting, &values));
            values.settings.insert(format!("{SETTING}{key}"), answer);
        }
        let (command, args) = match (self.command(), word(&self.0["server"], "entry_point")) {
            (Some(command), _) => (command, list(self.config_with("args"), "args").to_vec()),
            (None, Some(entry_point)) if self.is_of_type("uv") => {
                ("uv".to_owned(), vec![json!("run"), json!(format!("${{__dirname}}/{entry_point}"))])
            }
            _ => return Err(refusal("The bundle's manifest.json has no \"command\" in its \"mcp_config\".")),
        };
        let (program, mut words) = (self.program(values.fill(&command), folder), Vec::new());
        let mut follows_flag = false;
        for arg in &args {
            let arg = scalar(arg).ok_or_else(|| refusal("The bundle's \"args\" must be a list of strings."))?;
            match values.whole(&arg) {
                // Or the flag would take the next argument as its value.
                Some([]) if follows_flag && !self.takes_several(&arg) => words.push(Text::default()),
                Some(answers) => words.extend_from_slice(answers),
                None => words.push(values.fill(&arg)),
            }
            follows_flag = arg.starts_with('-') && !arg.contains('=');
        }
        let env = self.config_with("env")["env"].as_object().into_iter().flatten();
        let env = env.filter_map(|(name, value)| Some((name.clone(), scalar(value)?)));
        let env = env.filter(|(_, value)| values.whole(value).is_none_or(|answers| !answers.is_empty()));
        let env = env.map(|(name, value)| (name, values.fill(&value))).collect();
        Ok(Program { program, args: words, env, cwd: values.folder })
    }

    fn takes_several(&self, placeholder: &str) -> bool {
        let key = placeholder.trim_start_matches("${").trim_start_matches(SETTING).trim_end_matches('}');
        is_on(&self.0["user_config"][key], "multiple")
    }

    fn program(&self, command: Text, folder: &Path) -> Text {
        let named = command.masked();
        let is_entry_point = self.is_of_type("binary") && word(&self.0["server"], "entry_point") == Some(named.clone());
        let is_from_setting = command.parts().iter().any(|(_, origin)| *origin != Origin::Open);
        if is_from_setting || !named.contains(['/', '\\']) && !is_entry_point {
            return command;
        }
        let path = folder.join(named.trim_start_matches("./"));
        let suffix = if self.is_of_type("binary") && path.extension().is_none() { EXE_SUFFIX } else { "" };
        Text::from(format!("{}{suffix}", path.display()))
    }
}

fn wanted(key: &str, setting: &Value, values: &Values) -> Wanted {
    let defaults = list(setting, "default").iter().filter_map(scalar);
    Wanted {
        name: key.to_owned(),
        title: word(setting, "title"),
        description: word(setting, "description"),
        kind: match word(setting, "type").unwrap_or_default().to_lowercase().as_str() {
            "number" => Kind::Number,
            "boolean" => Kind::Boolean,
            "directory" | "file" => Kind::Path,
            _ => Kind::Text,
        },
        required: is_on(setting, "required"),
        secret: is_on(setting, "sensitive"),
        several: is_on(setting, "multiple"),
        defaults: defaults.map(|default| Text::fill(&default, "${", |name| values.place(name)).revealed()).collect(),
        choices: Vec::new(),
        bounds: ["min", "max"].map(|key| serde_json::from_str(&word(setting, key)?).ok()),
    }
}

/// What a manifest's `${…}` stand for.
#[derive(Default)]
struct Values {
    folder: String,
    settings: HashMap<String, Vec<Text>>,
}

impl Values {
    /// The answers to the setting that is all of `template`.
    fn whole(&self, template: &str) -> Option<&[Text]> {
        self.settings.get(template.strip_prefix("${")?.strip_suffix('}')?).map(Vec::as_slice)
    }

    fn fill(&self, template: &str) -> Text {
        Text::fill(template, "${", |name| {
            self.settings.get(name).map(|values| Text::joined(values.clone(), ",")).or_else(|| self.place(name))
        })
    }

    fn place(&self, name: &str) -> Option<Text> {
        let home = || etcetera::home_dir().ok();
        let path = match name {
            "__dirname" => return Some(self.folder.as_str().into()),
            "pathSeparator" | "/" => return Some(MAIN_SEPARATOR_STR.into()),
            "HOME" => home()?,
            "DESKTOP" => home()?.join("Desktop"),
            "DOCUMENTS" => home()?.join("Documents"),
            "DOWNLOADS" => home()?.join("Downloads"),
            _ => return None,
        };
        Some(path.display().to_string().into())
    }
}
