//! How a server is reached: its command and environment, or its URL and headers.

use std::path::Path;

use serde_json::{Value, json};

use super::{Translation, names, scalar};
use crate::command_line::{assignment, is_whole_line, words};
use crate::route::{PROFILE_VARIABLE, Part};
use crate::{Entry, Input, Result, Route, parse_url};

impl Translation<'_> {
    pub(super) fn address(&mut self) -> Result<()> {
        let kind =
            self.get(&["type", "transport", "transportType"]).and_then(|(_, kind)| kind.as_str()).unwrap_or_default();
        let kind = kind.trim().to_lowercase().replace(['-', '_'], "");
        if matches!(kind.as_str(), "builtin" | "platform" | "frontend" | "inlinepython") {
            return Err("This is a part of Goose, not a server.".into());
        }
        if !matches!(kind.as_str(), "" | "stdio" | "local" | "http" | "streamablehttp" | "remote" | "sse") {
            return Err(self.fault(&format!("Midcall does not speak the transport \"{kind}\"")));
        }
        match (self.get(&["command", "cmd"]), self.text(&["httpUrl", "serverUrl", "url", "uri"])?) {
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
        // Zed once kept the arguments inside the command.
        let holder = if command.is_object() { command } else { self.source };
        let mut args = self.list(&holder["args"], "args")?;
        let mut line = match command.get("path").unwrap_or(command) {
            Value::String(line) if args.is_empty() && is_whole_line(line) => words(line)?,
            Value::String(program) => vec![program.trim().to_owned()],
            list @ Value::Array(_) => self.list(list, "command")?,
            _ => Vec::new(),
        };
        if line.first().is_none_or(String::is_empty) {
            return Err(self.fault("\"command\" must be a string"));
        }
        line.append(&mut args);
        let mut env = Entry::new();
        while let Some((name, value)) = assignment(&line[0]).filter(|_| line.len() > 1) {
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
        self.set("command", line.remove(0));
        if !line.is_empty() {
            self.set("args", line);
        }

        for name in names(&self.source["env_vars"]) {
            env.insert(name.to_owned(), json!(format!("${{env:{name}}}")));
        }
        for name in names(&self.source["env_keys"]) {
            env.insert(name.to_owned(), json!(self.goose_secret(name)));
        }
        for key in ["envs", "environment", "env"] {
            env.extend(self.pairs(&holder[key], key)?);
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

    fn remote(&mut self, url: &str, kind: &str) -> Result<()> {
        if url.starts_with("unix:") || url.starts_with("pipe:") || self.get(&["socket"]).is_some() {
            return Err(self.fault("Midcall does not connect over a socket or a pipe"));
        }
        if self.get(&["headersHelper"]).is_some() {
            return Err(self.fault("Its headers come from a program (\"headersHelper\"), which Midcall does not run"));
        }
        self.set("url", url);
        let path = url.split('?').next().unwrap_or(url).trim_end_matches('/');
        if kind == "sse" || kind.is_empty() && self.get(&["httpUrl"]).is_none() && path.ends_with("/sse") {
            self.set("type", "sse");
        }
        let mut headers = self.pairs(&self.source["headers"], "headers")?;
        headers.extend(self.pairs(&self.source["http_headers"], "http_headers")?);
        for (name, variable) in self.pairs(&self.source["env_http_headers"], "env_http_headers")? {
            headers.insert(name, json!(format!("${{env:{}}}", variable.as_str().unwrap_or_default())));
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
            return checked.map_err(|cause| self.fault(cause.trim_end_matches('.')));
        }
        // The app starts a project's servers in that project.
        if let Some(project) = &self.context.project {
            let args = entry.get("args").and_then(Value::as_array).into_iter().flatten();
            let is_in_project = |word: &str| {
                word.starts_with("./")
                    || word.starts_with("../")
                    || !word.is_empty() && Path::new(word).is_relative() && project.join(word).exists()
            };
            match entry.get("cwd").and_then(Value::as_str) {
                Some(cwd) if !cwd.starts_with(['~', '$']) => {
                    let cwd = project.join(cwd).components().collect::<std::path::PathBuf>();
                    self.set("cwd", cwd.display().to_string());
                }
                None if entry.get("command").into_iter().chain(args).filter_map(Value::as_str).any(is_in_project) => {
                    self.set("cwd", project.display().to_string());
                }
                _ => {}
            }
        }
        self.env_file()
    }

    /// Goose keeps the value in its own secret store, or else takes it from the environment.
    pub(super) fn goose_secret(&mut self, name: &str) -> String {
        let fallback = Some(format!("${{env:{name}}}"));
        self.ask(Input { id: name.to_owned(), title: name.to_owned(), secret: true, fallback, ..Input::default() })
    }

    fn list(&self, value: &Value, key: &str) -> Result<Vec<String>> {
        let items = if value.is_null() {
            Some(Vec::new())
        } else {
            value.as_array().and_then(|items| items.iter().map(scalar).collect())
        };
        items.ok_or_else(|| self.fault(&format!("\"{key}\" must be a list of strings")))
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
