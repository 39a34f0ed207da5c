//! Changes the servers in another app's settings, and refuses unless everything else reads as before.

use midcall_files::{decode, encode_like};
use serde::Serialize;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};
use ts_rs::TS;

use crate::syntax::{Comments, with_line_feeds};
use crate::translate::{Context, Purpose};
use crate::{App, Entry, Origin, Result, Route, Server, free_name};

const GATEWAY_NAME: &str = "midcall";
const CONTEXT_LINES: usize = 2;

/// Where one entry stands in a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Slot {
    /// The keys that lead to its map of servers.
    pub map: Vec<String>,
    pub name: String,
}

/// What an entry becomes. `None` removes it.
pub type EntryChange = (Slot, Option<Value>);

/// One app's settings file, parsed.
#[derive(Clone)]
pub struct AppFile {
    app: App,
    bytes: Vec<u8>,
    text: String,
    root: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DiffSign {
    Same,
    Added,
    Removed,
    /// Unchanged lines that are not shown.
    Gap,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DiffLine {
    pub sign: DiffSign,
    pub text: String,
}

impl Slot {
    /// Among the servers that `app` has for all projects.
    pub fn named(app: App, name: &str) -> Self {
        Self { map: vec![app.servers_key().to_owned()], name: name.to_owned() }
    }

    /// The folder of the one project that Claude Code keeps it for.
    pub fn project(&self) -> Option<&str> {
        match &self.map[..] {
            [_, folder, _] => Some(folder),
            _ => None,
        }
    }
}

impl AppFile {
    /// No bytes stand for a file that does not exist yet.
    pub fn parse(app: App, bytes: Vec<u8>) -> Result<Self> {
        let text = decode(&bytes).map_err(|cause| format!("It cannot be read: {cause}."))?;
        let tree = app.syntax().parse(&with_line_feeds(&text))?;
        let root = match tree.value {
            Value::Null => Value::Object(Entry::new()),
            root @ Value::Object(_) => root,
            _ => return Err("It holds a single value or a list, where settings are expected.".into()),
        };
        let file = Self { app, bytes, text, root };
        for map in file.maps() {
            tree.keys.refuse_repeats(&map.iter().map(String::as_str).collect::<Vec<_>>())?;
            if !matches!(file.at(&map), Value::Object(_) | Value::Null) {
                return Err(format!("\"{}\" must hold servers by name.", app.servers_key()).into());
            }
        }
        Ok(file)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// All of the settings.
    pub fn value(&self) -> &Value {
        &self.root
    }

    /// Every entry, in the app's own shape.
    pub fn entries(&self) -> Vec<(Slot, &Value)> {
        let mut entries = Vec::new();
        for map in self.maps() {
            for (name, entry) in self.at(&map).as_object().into_iter().flatten() {
                if self.app.is_server(entry) {
                    entries.push((Slot { map: map.clone(), name: name.clone() }, entry));
                }
            }
        }
        entries
    }

    pub fn entry(&self, slot: &Slot) -> Option<&Value> {
        self.at(&slot.map).get(&slot.name)
    }

    /// Where plain `midcall gateway` stands, or else a free place for it.
    pub fn gateway_slot(&self) -> Slot {
        let map = self.maps().swap_remove(0);
        let servers = self.at(&map).as_object().into_iter().flatten();
        let name = match servers.clone().find(|(_, entry)| Route::of(entry) == Route::Gateway) {
            Some((name, _)) => name.clone(),
            None => free_name(GATEWAY_NAME, &servers.map(|(name, _)| name.clone()).collect::<Vec<_>>()),
        };
        Slot { map, name }
    }

    /// One entry as Midcall would keep it for this app. The error is why it would not.
    pub fn import(&self, slot: &Slot, origin: Origin<'_>) -> Result<Server> {
        let mut reading = self.context(slot, origin).translate(Some(&slot.name), &self.at(&slot.map)[&slot.name], None);
        reading.servers.pop().ok_or_else(|| String::from_iter(reading.skipped.into_iter().map(|it| it.reason)).into())
    }

    /// An entry's `enabled` and `timeout`, as `mcp.json` would have them.
    pub fn options(&self, slot: &Slot, origin: Origin<'_>) -> Value {
        Value::Object(self.context(slot, origin).options(&slot.name, &self.at(&slot.map)[&slot.name]))
    }

    /// This file after `changes`, in the same encoding and with the same line ends.
    pub fn with_changes(&self, changes: &[EntryChange]) -> Result<Self> {
        let mut wanted = self.root.clone();
        for (slot, entry) in changes.iter().filter(|(slot, entry)| self.entry(slot) != entry.as_ref()) {
            let servers = map_at(&mut wanted, &slot.map);
            match entry {
                Some(entry) => servers.insert(slot.name.clone(), entry.clone()),
                None => servers.shift_remove(&slot.name),
            };
        }
        if wanted == self.root {
            return Ok(self.clone());
        }
        let unsafe_edit = |cause: &str| format!("Midcall cannot change it safely, as {cause}. Edit it yourself.");
        let text = self
            .app
            .syntax()
            .edit(&self.text, &self.root, &wanted, Comments::Stay)
            .map_err(|cause| unsafe_edit(cause.clause()))?;
        match Self::parse(self.app, encode_like(&self.bytes, &text)) {
            Ok(outcome) if outcome.reads_as(wanted) => Ok(outcome),
            _ => Err(unsafe_edit("the edit would also change other settings").into()),
        }
    }

    pub fn diff(&self, after: &Self) -> Vec<DiffLine> {
        let [old, new] = [&self.text, &after.text].map(|text| with_line_feeds(text));
        let diff = TextDiff::from_lines(old.as_str(), new.as_str());
        let mut lines = Vec::new();
        for group in diff.grouped_ops(CONTEXT_LINES) {
            if !lines.is_empty() {
                lines.push(DiffLine { sign: DiffSign::Gap, text: String::new() });
            }
            for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let sign = match change.tag() {
                    ChangeTag::Equal => DiffSign::Same,
                    ChangeTag::Insert => DiffSign::Added,
                    ChangeTag::Delete => DiffSign::Removed,
                };
                lines.push(DiffLine { sign, text: change.value().trim_end_matches('\n').to_owned() });
            }
        }
        lines
    }

    fn maps(&self) -> Vec<Vec<String>> {
        self.app.maps(&self.root).into_iter().map(|map| map.into_iter().map(str::to_owned).collect()).collect()
    }

    fn at(&self, keys: &[String]) -> &Value {
        keys.iter().fold(&self.root, |value, key| &value[key])
    }

    fn context<'a>(&'a self, slot: &Slot, origin: Origin<'a>) -> Context<'a> {
        let settings = match slot.map.split_last() {
            Some((_, above)) if self.app != App::Opencode => self.at(above),
            _ => &self.root,
        };
        let mut context = Context::new(origin, Some(self.app), settings);
        context.project = slot.project().map(Into::into).or(context.project);
        context.purpose = Purpose::Connect;
        context
    }

    /// TOML writes no header for a table that has lost its last server.
    fn reads_as(&self, mut wanted: Value) -> bool {
        let key = self.app.servers_key();
        if let Some(root) = wanted.as_object_mut()
            && self.root.get(key).is_none()
            && root.get(key).and_then(Value::as_object).is_some_and(Entry::is_empty)
        {
            root.shift_remove(key);
        }
        self.root == wanted
    }
}

/// Makes what is missing on the way.
fn map_at<'a>(value: &'a mut Value, keys: &[String]) -> &'a mut Entry {
    match (value, keys) {
        (Value::Object(map), []) => map,
        (Value::Object(map), [key, below @ ..]) => map_at(map.entry(key).or_insert(Value::Null), below),
        (other, _) => {
            *other = Value::Object(Entry::new());
            map_at(other, keys)
        }
    }
}
