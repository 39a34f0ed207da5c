//! Starts servers by name, for the command line, which runs only those that it needs.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Server, Servers};
use crate::Result;
use crate::api::Protocol;
use crate::config::{Entries, Reading, unknown_server};

impl Servers {
    /// The entry of that name in the file, or else one for the URL that the name is.
    pub(crate) fn entry_named(&self, name: &str) -> Result<Value> {
        self.entry_among(&self.file.read(), name)
    }

    fn entry_among(&self, entries: &Result<Entries>, name: &str) -> Result<Value> {
        let is_url = name.starts_with("http://") || name.starts_with("https://");
        match entries {
            Ok(entries) if entries.contains_key(name) => Ok(entries[name].clone()),
            _ if is_url => Ok(json!({ "url": name })),
            Ok(entries) => {
                let known = entries.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
                let known = if known.is_empty() { "no servers" } else { &known };
                let mut error = unknown_server(name);
                error.message += &format!(" {} has {known}.", self.file.path().display());
                Err(error)
            }
            Err(error) => Err(error.clone()),
        }
    }

    /// Starts one server, by its name in the file or by URL.
    pub(crate) fn start_one(self: &Arc<Self>, name: &str, protocol: Option<Protocol>) -> Result<Arc<Server>> {
        let mut raw = self.entry_named(name)?;
        if let (Some(protocol), Some(entry)) = (protocol, raw.as_object_mut()) {
            entry.insert("protocol".to_owned(), json!(protocol));
        }
        self.start_entries(Entries::from_iter([(name.to_owned(), raw)]));
        self.get(name)
    }

    pub(crate) fn start_missing<'a>(self: &Arc<Self>, names: impl Iterator<Item = &'a str>) -> Result<()> {
        if self.state.lock().keeps_all_running {
            return Ok(());
        }
        self.follow_shared_memory(self.file.read_shared_memory());
        let running: HashSet<_> = self.all().iter().map(|server| server.name.clone()).collect();
        let missing: Vec<_> = names.filter(|name| !running.contains(*name)).collect();
        if !missing.is_empty() {
            let entries = self.file.read();
            let with_entry = |name: &str| Ok((name.to_owned(), self.entry_among(&entries, name)?));
            self.start_entries(missing.into_iter().map(with_entry).collect::<Result<_>>()?);
        }
        Ok(())
    }

    fn start_entries(self: &Arc<Self>, wanted: Entries) {
        // A URL needs no file.
        let Reading { entries, repeats } = self.file.reading().ok().flatten().unwrap_or_default();
        self.follow_other_keys(&entries);
        let mut state = self.state.lock();
        let replaced: Vec<_> = state.servers.extract_if(.., |server| wanted.contains_key(&server.name)).collect();
        if !state.keeps_all_running {
            let others: Vec<_> = state.servers.iter().map(|server| (server.name.clone(), server.raw_entry())).collect();
            let all = others.iter().map(|(name, raw)| (name, raw)).chain(&wanted);
            self.memory.follow(all.map(|(name, raw)| (name.as_str(), raw)));
        }
        for (name, raw) in wanted {
            let previous = replaced.iter().find(|server| server.name == name).cloned();
            let server = self.launch(&state, &name, raw, repeats.fault(&name), previous);
            state.servers.push(server);
        }
        self.publish_all(&state);
    }
}
