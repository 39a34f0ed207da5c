//! Keys that stand twice in one object. Reading would keep one of the two values, and drop the other unsaid.

use std::collections::HashMap;

use midcall_import::jsonc::Document;

use super::{EntryError, SERVERS_KEY, chat, draft, shared_memory, wrapped};

/// A repeat in one of these spoils that section alone.
const OWN_SECTIONS: [&str; 3] = [wrapped::KEY, chat::KEY, shared_memory::KEY];

/// What is wrong with each entry that repeats a key, by name. Such an entry fails alone.
#[derive(Clone, Default)]
pub(crate) struct Repeats(HashMap<String, EntryError>);

impl Repeats {
    /// The error is a repeat that makes all of `section` unusable. One outside any section is told with the servers.
    pub(super) fn in_section(document: &Document, section: &str) -> Result<Self, String> {
        let mut faults = HashMap::new();
        for keys in document.repeated_keys() {
            match &keys[..] {
                [top, ..] if OWN_SECTIONS.iter().any(|own| (top == own) != (section == *own)) => {}
                [top, name, within @ ..] if top == SERVERS_KEY && !within.is_empty() => {
                    faults.entry(name.clone()).or_insert_with(|| EntryError::Repeats(describe(within)));
                }
                _ => return Err(describe(&keys)),
            }
        }
        Ok(Self(faults))
    }

    pub(crate) fn fault(&self, name: &str) -> Option<EntryError> {
        self.0.get(name).cloned()
    }

    pub(super) fn check(&self, name: &str) -> crate::Result<()> {
        self.fault(name).map_or(Ok(()), |fault| Err(draft::unfit(fault)))
    }
}

fn describe(keys: &[String]) -> String {
    match keys {
        [.., holder, key] => format!("\"{key}\" twice in \"{holder}\""),
        _ => format!("\"{}\" twice", keys.concat()),
    }
}
