//! Changes the servers in another app's settings, and refuses unless everything else reads as before.

use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use crate::encoding::{encode_like, with_line_feeds};
use crate::{App, CommandLine, Entry, Result, decode, free_name};

const GATEWAY_NAME: &str = "midcall";
const CONTEXT_LINES: usize = 2;

/// One app's settings file, parsed.
#[derive(Clone)]
pub struct AppFile {
    app: App,
    bytes: Vec<u8>,
    text: String,
    root: Entry,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sign {
    Same,
    Added,
    Removed,
    /// Unchanged lines that are not shown.
    Gap,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DiffLine {
    pub sign: Sign,
    pub text: String,
}

/// Whether an entry of any app starts `midcall gateway`.
pub fn is_gateway(entry: &Value) -> bool {
    let program = [&entry["command"], &entry["cmd"], &entry["command"]["path"]].into_iter().find_map(Value::as_str);
    let args = entry["args"].as_array().or(entry["command"]["args"].as_array()).into_iter().flatten();
    let words: Vec<&str> = program.into_iter().chain(args.filter_map(Value::as_str)).collect();
    let is_midcall = |word: &str| {
        let file = word.rsplit(['/', '\\']).next().unwrap_or(word).to_lowercase();
        file.strip_suffix(".exe").unwrap_or(&file) == "midcall"
    };
    words.windows(2).any(|pair| is_midcall(pair[0]) && pair[1] == "gateway")
}

impl AppFile {
    /// No bytes stand for a file that does not exist yet.
    pub fn parse(app: App, bytes: Vec<u8>) -> Result<Self> {
        let text = decode(&bytes).map_err(|cause| format!("It cannot be read: {cause}."))?;
        let tree = app.syntax().parse(&with_line_feeds(&text))?;
        let key = app.servers_key();
        tree.keys.refuse_repeats(&[key])?;
        let root = match tree.value {
            Value::Null => Entry::new(),
            Value::Object(root) => root,
            _ => return Err("It holds a single value or a list, where settings are expected.".into()),
        };
        if root.get(key).is_some_and(|servers| !servers.is_object() && !servers.is_null()) {
            return Err(format!("\"{key}\" must hold servers by name."));
        }
        Ok(Self { app, bytes, text, root })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// All of the settings.
    pub fn value(&self) -> Value {
        Value::Object(self.root.clone())
    }

    /// The entries for all projects, in the app's own shape.
    pub fn servers(&self) -> Entry {
        self.root.get(self.app.servers_key()).and_then(Value::as_object).cloned().unwrap_or_default()
    }

    /// The name and entry that make the app start `gateway`. An earlier such entry keeps its name and other keys.
    pub fn gateway_entry(&self, gateway: &CommandLine) -> (String, Value) {
        let servers = self.servers();
        let earlier = servers.iter().find(|(_, entry)| is_gateway(entry));
        let taken: Vec<String> = servers.keys().cloned().collect();
        let name = earlier.map_or_else(|| free_name(GATEWAY_NAME, &taken), |(name, _)| name.clone());
        let fresh = || match self.app {
            App::ClaudeCode | App::VsCode => json!({ "type": "stdio" }),
            App::Goose => json!({ "enabled": true, "type": "stdio", "name": name, "timeout": 300 }),
            _ => json!({}),
        };
        let mut entry = earlier.map_or_else(fresh, |(_, entry)| entry.clone());
        let (program_key, env_key) = if self.app == App::Goose { ("cmd", "envs") } else { ("command", "env") };
        let starts_directly = entry["args"][0] == "gateway";
        entry[program_key] = json!(gateway.program);
        if !starts_directly {
            entry["args"] = json!(gateway.args);
        }
        let mut env = entry[env_key].as_object().cloned().unwrap_or_default();
        let had_profile = env.shift_remove("MIDCALL_HOME").is_some();
        env.extend(gateway.env.iter().map(|(name, value)| (name.clone(), json!(value))));
        if had_profile || !env.is_empty() {
            entry[env_key] = Value::Object(env);
        }
        for (key, on) in [("enabled", true), ("disabled", false)] {
            if let Some(flag) = entry.get_mut(key) {
                *flag = json!(on);
            }
        }
        (name, entry)
    }

    /// This file with `servers` as its servers, in the same encoding and with the same line ends.
    pub fn with_servers(&self, servers: &Entry) -> Result<Self> {
        let (key, before) = (self.app.servers_key(), self.servers());
        if before == *servers {
            return Ok(self.clone());
        }
        let unsafe_edit = |cause: &str| format!("Midcall cannot change it safely, as {cause}. Edit it yourself.");
        let edited = self.app.syntax().edit(&with_line_feeds(&self.text), key, &before, servers);
        let mut text = edited.map_err(|cause| unsafe_edit(&cause))?;
        if 2 * self.text.matches("\r\n").count() > self.text.matches('\n').count() {
            text = text.replace('\n', "\r\n");
        }
        let others = |file: &Self| file.root.clone().into_iter().filter(|(name, _)| name != key).collect::<Entry>();
        let outcome = Self::parse(self.app, encode_like(&self.bytes, &text)).ok();
        outcome
            .filter(|outcome| outcome.servers() == *servers && others(outcome) == others(self))
            .ok_or_else(|| unsafe_edit("the edit would also change other settings"))
    }

    pub fn diff(&self, after: &Self) -> Vec<DiffLine> {
        let [old, new] = [&self.text, &after.text].map(|text| with_line_feeds(text));
        let diff = TextDiff::from_lines(old.as_str(), new.as_str());
        let mut lines = Vec::new();
        for group in diff.grouped_ops(CONTEXT_LINES) {
            if !lines.is_empty() {
                lines.push(DiffLine { sign: Sign::Gap, text: String::new() });
            }
            for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let sign = match change.tag() {
                    ChangeTag::Equal => Sign::Same,
                    ChangeTag::Insert => Sign::Added,
                    ChangeTag::Delete => Sign::Removed,
                };
                lines.push(DiffLine { sign, text: change.value().trim_end_matches('\n').to_owned() });
            }
        }
        lines
    }
}
