//! Keys that stand twice in one object. Reading would keep one of the two values, and drop the other unsaid.

use std::collections::HashMap;

use midcall_import::jsonc::Document;

use super::{EntryError, SERVERS_KEY, draft, wrapped};

/// What is wrong with each entry that repeats a key, by name. Such an entry fails alone.
#[derive(Default)]
pub(crate) struct Repeats(HashMap<String, EntryError>);

impl Repeats {
    pub(super) fn in_servers(document: &Document) -> Self {
        let mut faults = HashMap::new();
        for keys in document.repeated_keys() {
            if let [section, name, within @ ..] = &keys[..]
                && section == SERVERS_KEY
                && !within.is_empty()
            {
                faults.entry(name.clone()).or_insert_with(|| EntryError::Repeats(describe(within)));
            }
        }
        Self(faults)
    }

    pub(crate) fn fault(&self, name: &str) -> Option<EntryError> {
        self.0.get(name).cloned()
    }

    pub(super) fn check(&self, name: &str) -> crate::Result<()> {
        self.fault(name).map_or(Ok(()), |fault| Err(draft::unfit(fault)))
    }
}

/// A repeat that makes all of one top-level key unusable. One outside any section is told with the servers.
pub(super) fn spoiling(document: &Document, section: &str) -> Option<String> {
    let spoils = |keys: &Vec<String>| match &keys[..] {
        [top, within @ ..] if top == SERVERS_KEY => section == SERVERS_KEY && within.len() <= 1,
        [top, ..] if top == wrapped::KEY => section == wrapped::KEY,
        _ => section == SERVERS_KEY,
    };
    document.repeated_keys().into_iter().find(spoils).map(|keys| describe(&keys))
}

fn describe(keys: &[String]) -> String {
    match keys {
        [.., holder, key] => format!("\"{key}\" twice in \"{holder}\""),
        _ => format!("\"{}\" twice", keys.concat()),
    }
}
