//! How a server is reached: its command and environment, or its URL and headers.

use serde_json::{Value, json};

use super::{Translation, names};
use crate::command_line::{expand_home, is_whole_line};
use crate::entry::{URL_KEYS, scalar, scalars};
use crate::route::{PROFILE_VARIABLE, Part, foreign_sign_in, runs_elsewhere};
use crate::shell::assignment;
use crate::{App, Entry, Input, Os, Result, Route, parse_url, split_command};

/// The variables by which Cherry Studio gives its `registryUrl` to each program.
const REGISTRY_VARIABLES: [(&[&str], &[&str]); 2] =
    [(&["npx", "bun", "bunx"], &["NPM_CONFIG_REGISTRY"]), (&["uv", "uvx"], &["UV_DEFAULT_INDEX", "PIP_INDEX_URL"])];

impl Translation<'_> {
    pub(super) fn address(&mut self) -> Result<()> {
        let kind =
            self.get(&["type", "transport", "transportType"]).and_then(|(_, kind)| kind.as_str()).unwrap_or_default();
        let kind = kind.trim().to_lowercase().replace(['-', '_'], "");
        if matches!(kind.as_str(), "builtin" | "platform" | "frontend" | "inlinepython") {
            return Err("This is a part of Goose, not a server.".into());
        }
        if kind == "inmemory" || self.get(&["dxtPath"]).is_some() {
            return Err("Only Cherry Studio can start this server.".into());
        }
        if !matches!(kind.as_str(), "" | "stdio" | "local" | "http" | "streamablehttp" | "remote" | "sse") {
            return Err(self.fault(&format!("Midcall does not speak the transport \"{kind}\"")));
        }
        match (self.get(&["command", "cmd"]), self.text(&URL_KEYS)?) {
            (Some(_), Some(_)) => Err(self.fault("The entry has both a \"command\" and a \"url\". Keep one")),
            (Some((_, command)), None) => self.command(command),
            (None, Some(url)) => self.remote(url.trim(), &kind),
            (None, None) if self.source.get("settings").is_some() || self.source["source"] == "extension" => {
                Err("A Zed extension provides this server, so the settings hold no command.".into())
            }
            (None, None) => Err(self.fault("The entry needs a \"command\" or a \"url\"")),
        }
    }

    fn command(&mut self, command: &Value) -> Result<()> {
        if self.source["sandboxEnabled"] == true {
            return Err(self.fault(
                "VS Code runs it in a sandbox, and Midcall has none. To run it with your rights, paste it without \
                 \"sandboxEnabled\"",
            ));
        }
        if runs_elsewhere(self.source) {
            return Err(self.fault("Its app runs it on another computer"));
        }
        // Zed once kept the arguments inside the command.
        let holder = if command.is_object() { command } else { self.source };
        let mut args = self.list(&holder["args"], "args")?;
        let mut env = Entry::new();
        let mut line = match command.get("path").unwrap_or(command) {
            Value::String(line) if args.is_empty() && is_whole_line(line) => {
                let line = split_command(line, None).map_err(|cause| self.fault(cause.clause()))?;
                env.extend(line.env.into_iter().map(|(name, value)| (name, json!(value))));
                [vec![line.program], line.args].concat()
            }
            Value::String(program) => vec![program.trim().to_owned()],
            list @ Value::Array(_) => self.list(list, "command")?,
            _ => Vec::new(),
        };
        if line.first().is_none_or(String::is_empty) {
            return Err(self.fault("\"command\" must be a string"));
        }
        line.append(&mut args);
        while line.len() > 1
            && let Some((name, value)) = assignment(&line[0])
        {
            env.insert(name, json!(value));
            line.remove(0);
        }
        let wrappers_variable = match Part::find(&line) {
            Some(Part { route: Route::Wrapped, words, name }) => {
                line.drain(words);
                if self.server.name.is_empty() {
                    self.server.name = name.unwrap_or_default();
                }
                Some(PROFILE_VARIABLE)
            }
            Some(_) => return Err("This is Midcall's own gateway.".into()),
            None => None,
        };
        let program = line.remove(0);
        self.set("command", program.as_str());
        if self.context.app == Some(App::VsCode) {
            line = line.iter().map(|arg| expand_home(arg, &self.context.origin.places.home)).collect();
        }
        if !line.is_empty() {
            self.set("args", line);
        }

        // Codex passes these on if they are set.
        for name in names(&self.source["env_vars"]) {
            env.insert(name.to_owned(), json!(format!("${{env:{name}?}}")));
        }
        for name in names(&self.source["env_keys"]) {
            if holder["envs"][name].is_null() {
                env.insert(name.to_owned(), json!(self.goose_secret(name)));
            }
        }
        for key in ["envs", "environment", "env"] {
            env.extend(self.pairs(&holder[key], key)?);
        }
        if self.context.app == Some(App::VsCode) {
            self.as_vs_code_sets(&mut env);
        }
        if let Some(registry) = self.text(&["registryUrl"])? {
            let rows = REGISTRY_VARIABLES.iter().filter(|(programs, _)| programs.contains(&program.as_str()));
            env.extend(rows.flat_map(|(_, names)| *names).map(|name| ((*name).to_owned(), json!(registry))));
        }
        env.retain(|name, _| Some(name.as_str()) != wrappers_variable);
        if !env.is_empty() {
            self.set("env", env);
        }
        if let Some(cwd) = self.text(&["cwd"])? {
            self.set("cwd", cwd);
        }
        Ok(())
    }

    /// VS Code adds an entry's `PATH` to the end of its own, and takes away a variable that is `null`.
    fn as_vs_code_sets(&mut self, env: &mut Entry) {
        let separator = if self.context.origin.places.os == Os::Windows { ';' } else { ':' };
        for (name, value) in self.source["env"].as_object().into_iter().flatten() {
            match scalar(value) {
                Some(folders) if name.eq_ignore_ascii_case("PATH") => {
                    env.insert(name.clone(), json!(format!("${{env:PATH}}{separator}{folders}")));
                }
                Some(_) => {}
                None => {
                    env.insert(name.clone(), json!(""));
                    self.note(format!("VS Code takes {name} away from it. Midcall sets that to nothing."));
                }
            }
        }
    }

    fn remote(&mut self, url: &str, kind: &str) -> Result<()> {
        if url.starts_with("unix:") || url.starts_with("pipe:") || self.get(&["socket"]).is_some() {
            return Err(self.fault("Midcall does not connect over a socket or a pipe"));
        }
        if self.get(&["headersHelper"]).is_some() {
            return Err(self.fault("Its headers come from a program (\"headersHelper\"), which Midcall does not run"));
        }
        if let Some(key) = foreign_sign_in(self.source) {
            return Err(self.fault(&format!("It signs in by \"{key}\", which only its own app can do")));
        }
        self.set("url", url);
        let path = url.split('?').next().unwrap_or(url).trim_end_matches('/');
        // Cline takes a URL without a type for the old transport.
        let is_old_by_default = path.ends_with("/sse") || self.context.app == Some(App::Cline);
        if kind == "sse" || kind.is_empty() && self.get(&["httpUrl"]).is_none() && is_old_by_default {
            self.set("type", "sse");
        }
        let mut headers = self.pairs(&self.source["headers"], "headers")?;
        headers.extend(self.pairs(&self.source["http_headers"], "http_headers")?);
        for (name, variable) in self.pairs(&self.source["env_http_headers"], "env_http_headers")? {
            headers.insert(name, json!(format!("${{env:{}?}}", variable.as_str().unwrap_or_default())));
        }
        let from_variable = self.text(&["bearer_token_env_var"])?.map(|name| format!("${{env:{name}}}"));
        if let Some(token) = from_variable.or(self.text(&["bearer_token"])?.map(str::to_owned)) {
            headers.insert("Authorization".to_owned(), json!(format!("Bearer {token}")));
        }
        if !headers.is_empty() {
            self.set("headers", headers);
        }
        Ok(())
    }

    /// Runs once variables are translated.
    pub(super) fn check_address(&mut self) -> Result<()> {
        let entry = &self.server.entry;
        if let Some(url) = entry.get("url").and_then(Value::as_str) {
            let checked = if url.contains("${") { Ok(()) } else { parse_url(url).map(drop) };
            return checked.map_err(|cause| self.fault(cause.clause()));
        }
        self.env_file()?;
        self.folder();
        Ok(())
    }

    /// Goose keeps the value in its own secret store, or else takes it from the environment.
    pub(super) fn goose_secret(&mut self, name: &str) -> String {
        let fallback = Some(format!("${{env:{name}}}"));
        self.ask(Input { id: name.to_owned(), title: name.to_owned(), secret: true, fallback, ..Input::default() })
    }

    pub(super) fn list(&self, value: &Value, key: &str) -> Result<Vec<String>> {
        scalars(value).ok_or_else(|| self.fault(&format!("\"{key}\" must be a list of strings")))
    }

    fn pairs(&self, value: &Value, key: &str) -> Result<Entry> {
        let map = match value {
            Value::Object(map) => map,
            Value::Null => return Ok(Entry::new()),
            _ => return Err(self.fault(&format!("\"{key}\" must be an object of names and values"))),
        };
        let pair = |(name, value): (&String, &Value)| match scalar(value) {
            Some(text) => Ok((name.clone(), Value::String(text))),
            None => Err(self.fault(&format!("\"{name}\" in \"{key}\" must be a string"))),
        };
        map.iter().filter(|(_, value)| !value.is_null()).map(pair).collect()
    }
}
