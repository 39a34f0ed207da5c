//! What `mcp.json` held when it was last parsed. Calls and questions read the file afresh, and seldom find it changed.

use std::collections::HashMap;
use std::sync::Arc;

use super::{ConfigFile, Entries, Reading, parse, read_text, section};
use crate::Result;

#[derive(Default)]
pub(super) struct Parsed {
    text: String,
    sections: HashMap<&'static str, Result<Option<Arc<Reading>>>>,
}

impl ConfigFile {
    /// The object under a top-level key. `None` for a file that is missing or empty.
    pub(super) fn read_section(&self, key: &'static str) -> Result<Option<Arc<Reading>>> {
        let text = read_text(&self.path)?;
        let mut parsed = self.parsed.lock();
        // By content, since two saves can have the same time and size.
        if parsed.text != text {
            *parsed = Parsed { text, sections: HashMap::new() };
        }
        let Parsed { text, sections } = &mut *parsed;
        let read = || {
            let document = parse(&self.path, text)?;
            if document.is_empty() { Ok(None) } else { section(&self.path, &document, key).map(|it| Some(it.into())) }
        };
        sections.entry(key).or_insert_with(read).clone()
    }

    pub(super) fn read_entries(&self, key: &'static str) -> Result<Entries> {
        Ok(self.read_section(key)?.map(|reading| reading.entries.clone()).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::Profile;
    use crate::config::{ConfigFile, SERVERS_KEY};
    use crate::events::Events;
    use crate::secrets::Secrets;

    #[test]
    fn the_file_is_parsed_again_only_when_its_text_has_changed() {
        let home = tempfile::tempdir().unwrap();
        let profile = Profile::at(home.path());
        let file = ConfigFile::of(&profile, Secrets::new(&profile, Events::default()));
        let read = |name: &str| {
            std::fs::write(file.path(), format!(r#"{{"mcpServers": {{"{name}": {{}}}}}}"#)).unwrap();
            file.read_section(SERVERS_KEY).unwrap().unwrap()
        };
        assert!(Arc::ptr_eq(&read("a"), &read("a")));
        assert!(read("b").entries.contains_key("b"));
    }
}
