//! Another app's command that adds a server, such as `claude mcp add`.

use serde_json::{Value, json};

use super::commands::Surroundings;
use super::links;
use crate::entry::is_entry;
use crate::shell::assignment;
use crate::syntax::Syntax;
use crate::translate::Context;
use crate::{App, Origin, Reading, Result};

const PROGRAMS: [(&str, App); 6] = [
    ("claude", App::ClaudeCode),
    ("codex", App::Codex),
    ("copilot", App::Copilot),
    ("devin", App::Devin),
    ("gemini", App::Gemini),
    ("opencode", App::Opencode),
];
/// Claude Code and Gemini CLI take these for themselves also after the server's program, unless `--` stands before.
const SHARED_OPTIONS: [&str; 8] = ["-e", "--env", "-H", "--header", "-s", "--scope", "-t", "--transport"];
const GEMINI_OPTIONS: [&str; 6] =
    ["--type", "--timeout", "--trust", "--description", "--include-tools", "--exclude-tools"];
const OPTIONS_WITHOUT_EFFECT: [&str; 3] = ["--trust", "--json", "--show-secrets"];

/// `None` when the command is not one that adds a server to an app. `own_env` is set for that command alone.
pub(super) fn read(
    words: &[String],
    own_env: &[(String, String)],
    surroundings: &Surroundings,
    origin: Origin<'_>,
) -> Option<Result<Reading>> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    if let [_, "--add-mcp", json] = words[..] {
        return Some(links::read_json(json, None, App::VsCode, None, origin));
    }
    let start = words.windows(2).position(|pair| matches!(pair, ["mcp", "add" | "add-json"]))?;
    let program = words[0].rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe");
    let Some((_, app)) = PROGRAMS.into_iter().find(|(name, _)| *name == program && start == 1) else {
        return Some(Err(format!(
            "This {program} command adds a server to an app that Midcall does not know. Paste the server's own \
             command, its URL or its JSON."
        )
        .into()));
    };
    let mut adding = Adding { app, entry: json!({ "env": surroundings.env, "headers": {} }), is_for_project: true };
    let client_secret = own_env.iter().find(|(name, _)| name == "MCP_CLIENT_SECRET").map(|(_, value)| value.as_str());
    Some(adding.options(&words[3..], client_secret).and_then(|plain| {
        if let ("add-json", [name, json]) = (words[2], &plain[..]) {
            let given = Syntax::Json.parse(json)?.value;
            if !is_entry(&given) {
                return links::read_json(json, Some((*name).to_owned()), app, None, origin);
            }
            adding.merge(given);
        } else {
            adding.address(&plain)?;
        }
        Ok(adding.translate(plain[0], surroundings, origin))
    }))
}

/// The entry that the app would write.
struct Adding {
    app: App,
    entry: Value,
    is_for_project: bool,
}

impl Adding {
    /// Gives the words that are no options: the name, and then a command, a URL or JSON.
    fn options<'a>(&mut self, args: &[&'a str], client_secret: Option<&str>) -> Result<Vec<&'a str>> {
        let mut plain: Vec<&str> = Vec::new();
        let mut args = args.iter().copied().peekable();
        while let Some(arg) = args.next() {
            let (flag, value) = arg.split_once('=').map_or((arg, None), |(flag, value)| (flag, Some(value)));
            let has_program = plain.get(1).is_some_and(|target| !links::is_link(target) && !target.starts_with('{'));
            if arg == "--" && (!has_program || self.app != App::Codex) {
                plain.extend(args.by_ref());
            } else if !arg.starts_with('-') || has_program && !self.takes_after_program(flag) {
                plain.push(arg);
            } else if arg == "--client-secret" {
                self.entry["oauth"]["clientSecret"] = json!(client_secret.unwrap_or("${input:client-secret}"));
            } else if !OPTIONS_WITHOUT_EFFECT.contains(&arg) {
                self.option(flag, value.or_else(|| args.next()).ok_or_else(|| format!("{flag} needs a value."))?)?;
                // Claude Code takes several values after one flag.
                let is_more = |next: &&str| match flag {
                    "-e" | "--env" => assignment(next).is_some(),
                    "-H" | "--header" => !next.starts_with('-') && next.contains(": "),
                    _ => false,
                };
                while let Some(more) = args.next_if(is_more) {
                    self.option(flag, more)?;
                }
            }
        }
        Ok(plain)
    }

    fn takes_after_program(&self, flag: &str) -> bool {
        match self.app {
            App::ClaudeCode => SHARED_OPTIONS.contains(&flag),
            App::Gemini => SHARED_OPTIONS.contains(&flag) || GEMINI_OPTIONS.contains(&flag),
            _ => false,
        }
    }

    fn option(&mut self, flag: &str, value: &str) -> Result<()> {
        let entry = &mut self.entry;
        let mut add_tools = |key: &str| {
            let mut tools = entry[key].as_array().cloned().unwrap_or_default();
            tools.extend(value.split(',').map(str::trim).filter(|tool| !tool.is_empty()).map(Value::from));
            entry[key] = tools.into();
        };
        match flag {
            "--tools" => add_tools("tools"),
            "--include-tools" => add_tools("includeTools"),
            "--exclude-tools" => add_tools("excludeTools"),
            "-e" | "--env" => {
                let (name, value) = assignment(value).ok_or_else(|| format!("{flag} needs NAME=value."))?;
                entry["env"][name] = json!(value);
            }
            "-H" | "--header" => {
                let (sign, form) =
                    if self.app == App::Opencode { ('=', "Name=value") } else { (':', "\"Name: value\"") };
                let (name, value) = value.split_once(sign).ok_or_else(|| format!("{flag} needs {form}."))?;
                entry["headers"][name.trim()] = json!(value.trim());
            }
            "-t" | "--transport" | "--type" => entry["type"] = json!(value),
            "--url" | "--timeout" => entry[&flag[2..]] = json!(value),
            "--bearer-token-env-var" => entry["bearer_token_env_var"] = json!(value),
            "--client-id" => entry["oauth"]["clientId"] = json!(value),
            "--callback-port" => entry["oauth"]["callbackPort"] = json!(value),
            "-s" | "--scope" => self.is_for_project = value != "user",
            "--description" => {}
            _ => {
                return Err(format!(
                    "Midcall does not know the option {flag}. Take it out, or paste the server's JSON."
                )
                .into());
            }
        }
        Ok(())
    }

    fn address(&mut self, plain: &[&str]) -> Result<()> {
        let entry = &mut self.entry;
        let is_remote = matches!(entry["type"].as_str(), Some("http" | "sse"));
        match plain {
            [_] if entry["url"].is_string() => {}
            [_, url] if is_remote || links::is_link(url) => entry["url"] = json!(url),
            [_, program, args @ ..] => (entry["command"], entry["args"]) = (json!(program), json!(args)),
            _ => return Err("The command needs the server's name, and then its command or URL.".into()),
        }
        Ok(())
    }

    fn merge(&mut self, given: Value) {
        let Value::Object(given) = given else { return };
        for (key, value) in given {
            match (&mut self.entry[key], value) {
                (Value::Object(known), Value::Object(more)) => known.extend(more),
                (known, value) => *known = value,
            }
        }
    }

    fn translate(mut self, name: &str, surroundings: &Surroundings, origin: Origin<'_>) -> Reading {
        // These add a server to the project that they are run in, unless they are told otherwise.
        let has_projects = matches!(self.app, App::ClaudeCode | App::Gemini | App::Devin);
        if has_projects && self.is_for_project && self.entry["cwd"].is_null() {
            self.entry["cwd"] = json!(surroundings.folder);
        }
        Context::new(origin, Some(self.app), &Value::Null).translate(Some(name), &self.entry, None)
    }
}
