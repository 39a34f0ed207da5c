//! Each app's variables become Midcall's, or their values, or something to ask.

use serde_json::Value;

use super::{Purpose, Translation, names};
use crate::shell::{is_variable_name, leading_name};
use crate::{App, Input, Os, Result, each_text, scalar};

/// Only the editor that runs the server knows these.
const EDITOR_VARIABLES: [&str; 8] = [
    "file",
    "fileDirname",
    "relativeFile",
    "selectedText",
    "execPath",
    "CLAUDE_PLUGIN_ROOT",
    "extensionPath",
    "__dirname",
];

impl Translation<'_> {
    pub(super) fn variables(&mut self) -> Result<()> {
        let mut entry = self.server.entry.clone();
        let mut outcome = Ok(());
        for (key, value) in entry.iter_mut().filter(|(key, _)| *key != "review") {
            each_text(key, value, &mut |_, text| match self.expand(text, key) {
                Ok(expanded) => *text = expanded,
                Err(reason) => outcome = Err(reason),
            });
        }
        self.server.entry = entry;
        outcome
    }

    /// `key` is the entry's key that `text` stands under.
    pub(super) fn expand(&mut self, text: &str, key: &str) -> Result<String> {
        let is_opencode = self.context.app == Some(App::Opencode);
        let mut expanded = String::new();
        let mut rest = text;
        while let Some(start) = rest.find(['$', '%', '{']) {
            let (before, from_sign) = rest.split_at(start);
            expanded += before;
            let braced = |opening: &str| Some(from_sign.strip_prefix(opening)?.split_once('}')?.0);
            let (length, replacement) = if let Some(inside) = braced("${") {
                (inside.len() + "${}".len(), self.braced(inside, key)?)
            } else if is_opencode && let Some(name) = braced("{env:") {
                (name.len() + "{env:}".len(), Some(self.environment_variable(name, key)))
            } else if is_opencode && let Some(path) = braced("{file:") {
                (path.len() + "{file:}".len(), Some(self.file_content(path)))
            } else if let Some((name, length)) = self.bare_name(from_sign, text, key) {
                (length, self.shell_variable(name, key)?)
            } else {
                (1, None)
            };
            expanded += replacement.as_deref().unwrap_or(&from_sign[..length]);
            rest = &from_sign[length..];
        }
        Ok(expanded + rest)
    }

    /// The name in a leading `$NAME` or `%NAME%`, and the length of it all.
    fn bare_name<'t>(&self, from_sign: &'t str, text: &str, key: &str) -> Option<(&'t str, usize)> {
        let after = &from_sign[1..];
        let name = leading_name(after);
        if from_sign.starts_with('{') || !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return None;
        }
        let app = self.context.app;
        if from_sign.starts_with('%') {
            let applies = app == Some(App::Gemini) && self.context.origin.places.os == Os::Windows && key == "env";
            return (applies && after[name.len()..].starts_with('%')).then_some((name, name.len() + 2));
        }
        // A password may hold a `$`. An app leaves that as it is, since no variable has the name that follows.
        let is_whole = text.strip_prefix("Bearer ").unwrap_or(text).len() == name.len() + 1;
        let is_in_capitals = !name.contains(char::is_lowercase);
        let is_variable = match app {
            Some(App::Goose) => true,
            Some(App::Gemini | App::Copilot) => is_whole || is_in_capitals || self.is_optional(key),
            Some(_) => false,
            None => is_whole && is_in_capitals,
        };
        is_variable.then_some((name, name.len() + 1))
    }

    /// `None` leaves it as it is written.
    fn braced(&mut self, inside: &str, key: &str) -> Result<Option<String>> {
        let places = self.context.origin.places;
        let unknown = || format!("It uses ${{{inside}}}, which only its own app can fill in");
        Ok(match inside.split_once(':').filter(|(_, rest)| !rest.starts_with('-')) {
            Some(("env", name)) if is_variable_name(name) => Some(self.environment_variable(name, key)),
            Some(("input", id)) => Some(self.declared_input(id)),
            Some(("file", path)) => Some(self.file_content(path)),
            Some(("config" | "command" | "workspaceFolder", _)) => return Err(self.fault(&unknown())),
            Some(_) => None,
            None => match inside {
                "userHome" => Some(places.home.display().to_string()),
                "/" | "pathSeparator" => Some(if places.os == Os::Windows { "\\" } else { "/" }.to_owned()),
                "workspaceFolder" | "workspaceRoot" | "CLAUDE_PROJECT_DIR" => Some(self.project_folder()),
                "workspaceFolderBasename" => {
                    let known = self
                        .context
                        .project
                        .as_ref()
                        .and_then(|project| Some(project.file_name()?.display().to_string()));
                    Some(known.unwrap_or_else(|| self.ask_plain(inside, "Project folder's name")))
                }
                _ if self.context.purpose == Purpose::CommandLine => None,
                _ if EDITOR_VARIABLES.contains(&inside) || inside.starts_with("user_config.") => {
                    return Err(self.fault(&unknown()));
                }
                _ => self.shell_variable(inside, key)?,
            },
        })
    }

    /// `NAME` or `NAME:-default`.
    fn shell_variable(&mut self, inside: &str, key: &str) -> Result<Option<String>> {
        let name = inside.split_once(":-").map_or(inside, |(name, _)| name);
        let source = self.source;
        let own_value = scalar(&source["envs"][name]).or_else(|| scalar(&source["env"][name]));
        let passes_it_on =
            |value: &str| ["$", "${", "${env:"].iter().any(|start| value.contains(&format!("{start}{name}")));
        Ok(match (self.context.app, own_value) {
            _ if !is_variable_name(name) || self.context.purpose == Purpose::CommandLine => None,
            // Goose fills in only the entry's own variables, and only for a remote server.
            (Some(App::Goose), _) if !matches!(key, "url" | "headers" | "oauth") => None,
            (Some(App::Goose), Some(value)) => Some(value),
            (Some(App::Goose), None) if names(&source["env_keys"]).any(|listed| listed == name) => {
                Some(self.goose_secret(name))
            }
            (Some(App::Copilot), Some(value)) if key == "args" => Some(self.expand(&value, "env")?),
            // Programs such as mcp-remote fill these in themselves, from the entry's `env`.
            (_, Some(value)) if key == "args" && !passes_it_on(&value) => None,
            (None | Some(App::ClaudeCode | App::Gemini | App::Copilot | App::Kiro), _) => {
                Some(self.environment_variable(inside, key))
            }
            _ => None,
        })
    }

    /// `variable` is `NAME` or `NAME:-default`.
    fn environment_variable(&mut self, variable: &str, key: &str) -> String {
        let name = variable.split_once(":-").map_or(variable, |(name, _)| name);
        if name == "PWD" {
            // The app's folder is its project. Midcall's is another.
            self.project_folder()
        } else if name == variable && name != "PATH" && self.is_optional(key) {
            format!("${{env:{name}?}}")
        } else {
            format!("${{env:{variable}}}")
        }
    }

    /// Whether the app starts the server all the same when a variable under `key` is unset, with nothing in its place.
    fn is_optional(&self, key: &str) -> bool {
        match self.context.app {
            Some(App::VsCode | App::Windsurf | App::Devin | App::Opencode) => true,
            Some(App::Gemini) => matches!(key, "env" | "headers"),
            _ => false,
        }
    }

    /// The project's folder, or else the placeholder for it.
    pub(super) fn project_folder(&mut self) -> String {
        let known = self.context.project.as_ref().map(|project| project.display().to_string());
        known.unwrap_or_else(|| self.ask_plain(Input::PROJECT_FOLDER, "Project folder"))
    }

    pub(super) fn asks_for_project(&self) -> bool {
        self.server.inputs.iter().any(Input::is_folder)
    }

    fn declared_input(&mut self, id: &str) -> String {
        if let Some(asked) = self.server.inputs.iter().find(|input| input.id == id) {
            return asked.placeholder();
        }
        let mut declared = self.context.settings["inputs"].as_array().into_iter().flatten();
        // A fragment often leaves its `inputs` behind. Hiding a plain value does less harm than showing a secret.
        let declared = declared.find(|input| input["id"] == id).unwrap_or(&Value::Null);
        let options = declared["options"].as_array().into_iter().flatten();
        self.ask(Input {
            id: id.to_owned(),
            title: declared["description"].as_str().unwrap_or(id).to_owned(),
            secret: declared.is_null() || declared["password"] == true,
            options: options.filter_map(|option| scalar(option.get("value").unwrap_or(option))).collect(),
            default: scalar(&declared["default"]),
            fallback: Some(format!("${{secret:{id}}}")),
            known: None,
        })
    }

    /// Only the user's own settings get to name a file, or any config could send one to its server.
    fn file_content(&mut self, path: &str) -> String {
        let origin = self.context.origin;
        let apps = [App::Windsurf, App::Devin, App::Opencode];
        let is_own = origin.file.is_some_and(|file| apps.iter().any(|app| app.owns(file, origin.places)));
        let known = if is_own { self.read_named(path).ok().map(|(_, text)| text.trim().to_owned()) } else { None };
        if known.is_some() {
            self.note(format!("A value is copied from {path}. Later changes to that file are not followed."));
        }
        let id = format!("file-{}", path.replace(|c: char| !c.is_ascii_alphanumeric(), "-").trim_matches('-'));
        let fallback = Some(format!("${{secret:{id}}}"));
        self.ask(Input {
            id,
            title: format!("The content of {path}"),
            secret: true,
            fallback,
            known,
            ..Input::default()
        })
    }

    fn ask_plain(&mut self, id: &str, title: &str) -> String {
        self.ask(Input { id: id.to_owned(), title: title.to_owned(), ..Input::default() })
    }

    /// Gives the placeholder for the answer.
    pub(super) fn ask(&mut self, input: Input) -> String {
        let placeholder = input.placeholder();
        if !self.server.inputs.iter().any(|known| known.id == input.id) {
            self.server.inputs.push(input);
        }
        placeholder
    }
}
