//! Writes the entries that start Midcall.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::shape::{
    REMOTE_KEYS, command_words, edit_variables, foreign_sign_in, holds_arguments, is_file, program, runs_elsewhere,
    set_command, variables,
};
use super::{PROFILE_VARIABLE, Part};
use crate::command_line::expand_home;
use crate::entry::{URL_KEYS, transport_mut};
use crate::places::below;
use crate::{App, Result};

/// Without `MIDCALL_HOME`, these choose the profile. Each has its usual value, below the home folder.
const FOLDER_VARIABLES: [(&str, &str); 3] =
    [("HOME", ""), ("XDG_CONFIG_HOME", ".config"), ("XDG_DATA_HOME", ".local/share")];
/// Midcall's own patience suits an app that waits this many seconds for a call.
const USUAL_TIMEOUT: f64 = 60.0;
const PATIENCE_PER_TIMEOUT: f64 = 0.75;

/// How another app starts this Midcall, with this profile.
#[derive(Clone)]
pub struct Launcher {
    program: String,
    /// Codex and apps built on the MCP SDKs pass only a few variables to a server, so the entry has to set these.
    env: Vec<(String, String)>,
    home: PathBuf,
}

impl Launcher {
    pub fn new(program: String, env: impl IntoIterator<Item = (String, String)>, home: &Path) -> Self {
        // A wrapped server gets these too, so none is set without need.
        let is_usual = |(name, value): &(String, String)| {
            FOLDER_VARIABLES.iter().any(|(known, usual)| known == name && Path::new(value) == below(home, usual))
        };
        Self { program, env: env.into_iter().filter(|pair| !is_usual(pair)).collect(), home: home.to_owned() }
    }

    /// Refuses a path that other apps could not rely on.
    pub fn check(&self) -> Result<()> {
        let path = Path::new(&self.program);
        if path.starts_with("/Volumes") || path.iter().any(|folder| folder == "AppTranslocation") {
            return Err(format!(
                "Midcall is running from a disk image or a temporary copy ({}), where other apps would soon no longer \
                 find it. Move Midcall to the Applications folder, open it from there, and connect again.",
                self.program
            )
            .into());
        }
        if !path.is_absolute() {
            return Err("Apps start the program midcall, which was not found. Install it beside Midcall.".into());
        }
        Ok(())
    }

    /// `entry` with its command behind `midcall wrap`. `timeout` is how many seconds the app waits for a call.
    pub fn wrap(&self, app: App, name: &str, entry: &Value, timeout: Option<f64>) -> Result<Value> {
        check_local_server(app, entry)?;
        let mut command = command_words(entry)?;
        if command.iter().any(|word| word.contains("midcall wrap ") || word.contains("midcall gateway")) {
            return Err("Its command line starts Midcall already.".into());
        }
        // An app that fills in `~` may do so only for the program.
        command[0] = expand_home(&command[0], &self.home);
        let words = [self.words("wrap", ("--name", name), timeout), vec!["--".to_owned()], command].concat();
        self.check_variables(app, entry)?;
        Ok(self.starting(app, entry.clone(), &words))
    }

    /// A remote server's `entry`, led to the server that Midcall has as `server`.
    pub fn forward(&self, app: App, server: &str, entry: &Value, timeout: Option<f64>) -> Result<Value> {
        if let Some(key) = foreign_sign_in(entry) {
            return Err(format!("It signs in by \"{key}\", which only {} can do.", app.name()).into());
        }
        let drop_remote_keys = |part: &mut Value| {
            let Some(keys) = part.as_object_mut() else { return };
            keys.retain(|key, value| {
                key == "transport" && value.is_object()
                    || !URL_KEYS.contains(&key.as_str()) && !REMOTE_KEYS.contains(&key.as_str())
            });
        };
        let mut entry = Value::Object(entry.as_object().cloned().unwrap_or_default());
        drop_remote_keys(&mut entry);
        let address = transport_mut(&mut entry);
        drop_remote_keys(address);
        if let Some(kind) = local_type(app).or(address.get("type").and(Some("stdio"))) {
            address["type"] = json!(kind);
        }
        Ok(self.starting(app, entry, &self.words("gateway", ("--server", server), timeout)))
    }

    /// A new entry for plain `midcall gateway`.
    pub fn gateway(&self, app: App, name: &str) -> Value {
        let entry = match (app, local_type(app)) {
            (App::Goose, Some(kind)) => json!({ "enabled": true, "type": kind, "name": name, "timeout": 300 }),
            (App::Copilot, Some(kind)) => json!({ "type": kind, "tools": ["*"] }),
            (_, Some(kind)) => json!({ "type": kind }),
            (_, None) => json!({}),
        };
        self.starting(app, entry, &[self.program.clone(), "gateway".to_owned()])
    }

    /// An entry that starts some Midcall, made to start this one. Its flags stay, and so does a `midcall` from `PATH`.
    pub fn renew(&self, app: App, entry: &Value) -> Value {
        let mut entry = entry.clone();
        let Ok(mut words) = command_words(&entry) else { return entry };
        // Behind another program, such as `wsl`, it may be another computer's Midcall.
        if Part::find(&words).is_none_or(|part| part.words.start > 0) {
            return entry;
        }
        let resolved = |path: &str| Path::new(path).canonicalize().unwrap_or_else(|_| path.into());
        if Path::new(&words[0]).is_absolute() && resolved(&words[0]) != resolved(&self.program) {
            words[0].clone_from(&self.program);
            set_command(app, &mut entry, &words);
        }
        self.set_profile(app, &mut entry);
        entry
    }

    fn words(&self, command: &str, (flag, name): (&str, &str), timeout: Option<f64>) -> Vec<String> {
        let mut words = vec![self.program.clone(), command.to_owned()];
        if name.starts_with('-') {
            words.push(format!("{flag}={name}"));
        } else {
            words.extend([flag.to_owned(), name.to_owned()]);
        }
        if let Some(seconds) = timeout.filter(|seconds| *seconds < USUAL_TIMEOUT) {
            words.extend(["--patience".to_owned(), (seconds * PATIENCE_PER_TIMEOUT).floor().max(1.0).to_string()]);
        }
        words
    }

    fn starting(&self, app: App, mut entry: Value, words: &[String]) -> Value {
        set_command(app, &mut entry, words);
        self.set_profile(app, &mut entry);
        entry
    }

    fn own_value(&self, name: &str) -> Option<&str> {
        self.env.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    fn set_profile(&self, app: App, entry: &mut Value) {
        edit_variables(app, entry, |variables| {
            if self.own_value(PROFILE_VARIABLE).is_none() {
                variables.shift_remove(PROFILE_VARIABLE);
            }
            variables.extend(self.env.iter().map(|(name, value)| (name.clone(), json!(value))));
        });
    }

    /// The wrapper and its server share their variables, so they have to agree on those that choose the profile.
    fn check_variables(&self, app: App, entry: &Value) -> Result<()> {
        let mut needed = vec![(PROFILE_VARIABLE, self.own_value(PROFILE_VARIABLE).map(PathBuf::from))];
        if self.own_value(PROFILE_VARIABLE).is_none() {
            let value =
                |name: &str, usual: &str| self.own_value(name).map_or_else(|| below(&self.home, usual), Into::into);
            needed.extend(FOLDER_VARIABLES.map(|(name, usual)| (name, Some(value(name, usual)))));
        }
        let variables = variables(app, entry);
        for (name, value) in needed {
            let Some(set) = variables.get(name).and_then(Value::as_str) else { continue };
            let passes_it_on =
                [format!("${name}"), format!("${{{name}}}"), format!("${{env:{name}}}"), format!("{{env:{name}}}")];
            if value.as_deref() != Some(Path::new(set)) && !passes_it_on.iter().any(|form| form == set) {
                return Err(
                    format!("It sets {name} to another folder, where Midcall would not find your settings.").into()
                );
            }
        }
        Ok(())
    }
}

/// The `type` of a server with a command, in the apps that want one.
fn local_type(app: App) -> Option<&'static str> {
    match app {
        App::ClaudeCode | App::VsCode | App::Goose => Some("stdio"),
        App::Copilot | App::Opencode => Some("local"),
        _ => None,
    }
}

/// Refuses an entry whose command the app does not simply start on this computer.
fn check_local_server(app: App, entry: &Value) -> Result<()> {
    let reason = match program(entry) {
        None if app == App::Zed => "A Zed extension provides this server, so the settings hold no command.",
        Some(_) if entry["sandboxEnabled"] == true => {
            "VS Code runs it in a sandbox, from which Midcall is out of reach."
        }
        Some(_) if entry["remote"] == true || runs_elsewhere(entry) => {
            "It may run on another computer, where Midcall is out of reach."
        }
        // Cursor splits a command at its spaces, and the other apps do not.
        Some(program)
            if app == App::Cursor && program.contains(' ') && !holds_arguments(program) && !is_file(program) =>
        {
            "It is unclear where the program's path ends. Move its arguments to \"args\"."
        }
        _ => return Ok(()),
    };
    Err(reason.into())
}
