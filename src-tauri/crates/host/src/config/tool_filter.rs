//! An entry's `enabledTools` and `disabledTools`: the tools that nobody sees or may call.

use serde_json::{Map, Value};

use super::EntryError;
use super::entry::present;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ToolFilter {
    /// `None` allows every tool, and an empty list none.
    enabled: Option<Vec<String>>,
    disabled: Vec<String>,
}

impl ToolFilter {
    pub(super) fn parse(entry: &Map<String, Value>) -> Result<Self, EntryError> {
        let names = |key: &'static str| {
            let names = present(entry, key).map(|names| serde_json::from_value::<Vec<String>>(names.clone()));
            names.transpose().map_err(|_| EntryError::MustBe(key, "a list of tool names, each in quotes"))
        };
        Ok(Self { enabled: names("enabledTools")?, disabled: names("disabledTools")?.unwrap_or_default() })
    }

    pub(crate) fn allows(&self, tool: &str) -> bool {
        let lists = |names: &Vec<String>| names.iter().any(|name| name == tool);
        self.enabled.as_ref().is_none_or(lists) && !lists(&self.disabled)
    }
}
