//! The registry's address: `"registry": { "url": … }` at the top of `mcp.json`.

use serde_json::Value;

use super::{ConfigFile, error};
use crate::Result;

const KEY: &str = "registry";

impl ConfigFile {
    pub(crate) fn registry(&self) -> Result<Option<String>> {
        let root = self.document()?.value().unwrap_or_default();
        match root[KEY].as_object().map_or(&root[KEY], |setting| setting.get("url").unwrap_or(&Value::Null)) {
            Value::Null => Ok(None),
            Value::String(url) => Ok(Some(url.trim().to_owned()).filter(|url| !url.is_empty())),
            _ => Err(error(&self.path, format!("needs \"{KEY}\" to be {{\"url\": \"https://…\"}}"))),
        }
    }

    pub(crate) fn set_registry(&self, url: Option<String>) -> Result<()> {
        let (_lock, document) = self.locked()?;
        super::section(&self.path, &document, super::SERVERS_KEY)?;
        let mut setting = document.value().and_then(|root| root[KEY].as_object().cloned()).unwrap_or_default();
        match url {
            Some(url) => setting.insert("url".to_owned(), url.into()),
            None => setting.shift_remove("url"),
        };
        self.write(&document, KEY, &setting).map(drop)
    }
}
