//! The `chat` key at the top of `mcp.json`: the models and agents, by name.

use midcall_credentials::is_secret_name;
use serde_json::{Map, Value};

use super::{ConfigFile, Entries};
use crate::Result;
use crate::api::ChatApi;

pub(super) const KEY: &str = "chat";
pub(crate) const PROPOSE: &str = "propose";
pub(crate) const SEARCH_MEMORY: &str = "searchMemory";

#[derive(Debug, thiserror::Error)]
pub(crate) enum UnfitProvider {
    #[error("It must be an object, with \"api\", \"url\" and \"model\".")]
    NotAnObject,
    #[error("\"api\" must be \"openai\", \"anthropic\", \"gemini\", \"ollama\" or \"ag-ui\".")]
    Api,
    #[error("\"{0}\" is missing.")]
    Missing(&'static str),
    #[error("\"{0}\" must be text.")]
    NotText(String),
    #[error("\"headers\" must be an object of names and values.")]
    Headers,
    #[error("\"{0}\" must be true or false.")]
    NotASwitch(&'static str),
    #[error("It has \"{0}\", which Midcall calls \"{1}\".")]
    Misspelt(String, &'static str),
}

/// As it is written, with its `${…}` not yet filled in.
pub(crate) struct ProviderEntry {
    pub(crate) api: ChatApi,
    pub(crate) url: String,
    /// Empty for an agent.
    pub(crate) model: String,
    pub(crate) key: Option<String>,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) proposes: bool,
    pub(crate) searches_memory: bool,
}

impl ProviderEntry {
    pub(crate) fn parse(entry: &Value) -> std::result::Result<Self, UnfitProvider> {
        let keys = entry.as_object().ok_or(UnfitProvider::NotAnObject)?;
        for key in keys.keys().filter(|key| !["key", PROPOSE].contains(&key.as_str())) {
            if is_secret_name(key) || key.starts_with("propos") {
                return Err(UnfitProvider::Misspelt(key.clone(), if is_secret_name(key) { "key" } else { PROPOSE }));
            }
        }
        let api = text(keys, "api")?.unwrap_or_default().to_lowercase();
        let api = serde_json::from_value(api.into()).map_err(|_| UnfitProvider::Api)?;
        let headers = match &entry["headers"] {
            Value::Null => Vec::new(),
            Value::Object(headers) => {
                let pair = |name: &String| Ok((name.clone(), text(headers, name)?.unwrap_or_default()));
                headers.keys().map(pair).collect::<std::result::Result<_, UnfitProvider>>()?
            }
            _ => return Err(UnfitProvider::Headers),
        };
        let switch = |key: &'static str| match entry[key] {
            Value::Null => Ok(None),
            Value::Bool(on) => Ok(Some(on)),
            _ => Err(UnfitProvider::NotASwitch(key)),
        };
        Ok(Self {
            api,
            // There is no default, so that a misspelt key cannot send a conversation to another place.
            url: text(keys, "url")?.ok_or(UnfitProvider::Missing("url"))?,
            model: text(keys, "model")?.unwrap_or_default(),
            key: text(keys, "key")?,
            headers,
            proposes: switch(PROPOSE)? != Some(false) && api != ChatApi::AgUi,
            searches_memory: switch(SEARCH_MEMORY)? == Some(true) && api != ChatApi::AgUi,
        })
    }

    /// A model's list can be read before one is chosen, so this is a check of its own.
    pub(crate) fn complete(self) -> std::result::Result<Self, UnfitProvider> {
        if self.model.is_empty() && self.api != ChatApi::AgUi { Err(UnfitProvider::Missing("model")) } else { Ok(self) }
    }
}

pub(super) fn text(keys: &Map<String, Value>, key: &str) -> std::result::Result<Option<String>, UnfitProvider> {
    match keys.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(text)) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
        Some(_) => Err(UnfitProvider::NotText(key.to_owned())),
    }
}

impl ConfigFile {
    pub(crate) fn read_providers(&self) -> Result<Entries> {
        self.read_entries(KEY)
    }

    pub(crate) fn edit_providers<T>(&self, change: impl FnOnce(&mut Entries) -> Result<T>) -> Result<T> {
        self.edit_section(KEY, None, change)
    }
}
