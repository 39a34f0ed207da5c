//! A server entry's `chat` key: which of its tools each model has, and which of those run without a review.
//!
//! It is in the entry, so that it follows a rename, and never passes to another server of the same name.

use serde_json::{Map, Value, json};

use super::Entries;
use super::chat::KEY;
use crate::api::{ChatApi, ToolChoice};

#[derive(Debug, thiserror::Error)]
pub(crate) enum UnfitChoice {
    #[error(
        "Its \"chat\" key must look like {{\"{0}\": {{\"tools\": true, \"allow\": [\"a_tool\"]}}}}, where \"tools\" is \
         true, false or a list of names."
    )]
    Shape(String),
    #[error(
        "Its \"chat\" key limits the tools of \"{stray}\", and there is no model of that name. If \"{provider}\" is meant, \
         rename that key in mcp.json. Otherwise remove it, or choose this server's tools in Chat."
    )]
    Stray { stray: String, provider: String },
}

pub(crate) struct ChatTools {
    pub(crate) choice: ToolChoice,
    pub(crate) allowed: Vec<String>,
}

impl ChatTools {
    /// A key that cannot be read is an error, never "all tools". An agent has none until it is given some.
    pub(crate) fn of(entry: &Value, provider: &str, api: ChatApi, providers: &Entries) -> Result<Self, UnfitChoice> {
        let unfit = || UnfitChoice::Shape(provider.to_owned());
        let own = &entry[KEY][provider];
        let is_misspelt = own.as_object().into_iter().flat_map(Map::keys).any(|key| key != "tools" && key != "allow");
        let all = entry[KEY].as_object().into_iter().flatten();
        let mut parts = all.clone().map(|(_, part)| part).chain([&entry[KEY]]);
        if is_misspelt || parts.any(|part| !part.is_null() && !part.is_object()) {
            return Err(unfit());
        }
        // A model that was renamed by hand must not get back what was taken from it.
        let mut strays =
            all.filter(|(name, part)| !providers.contains_key(*name) && part.get("tools").is_some_and(|it| it != true));
        if let Some((stray, _)) = strays.next().filter(|_| own["tools"].is_null() && api != ChatApi::AgUi) {
            return Err(UnfitChoice::Stray { stray: stray.clone(), provider: provider.to_owned() });
        }
        let names = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).map_err(|_| unfit());
        let choice = match &own["tools"] {
            Value::Null if api != ChatApi::AgUi => ToolChoice::All,
            Value::Bool(true) => ToolChoice::All,
            Value::Null | Value::Bool(false) => ToolChoice::Only { names: Vec::new() },
            list => ToolChoice::Only { names: names(list)? },
        };
        Ok(Self { choice, allowed: if own["allow"].is_null() { Vec::new() } else { names(&own["allow"])? } })
    }

    pub(crate) fn has(&self, tool: &str) -> bool {
        match &self.choice {
            ToolChoice::All => true,
            ToolChoice::Only { names } => names.iter().any(|name| name == tool),
        }
    }

    pub(crate) fn has_any(&self) -> bool {
        self.choice != ToolChoice::Only { names: Vec::new() }
    }
}

pub(crate) fn choose(entry: &mut Map<String, Value>, provider: &str, choice: ToolChoice) {
    let tools = match choice {
        ToolChoice::All => json!(true),
        ToolChoice::Only { names } if names.is_empty() => json!(false),
        ToolChoice::Only { names } => json!(names),
    };
    change(entry, provider, |own| drop(own.insert("tools".to_owned(), tools)));
}

pub(crate) fn allow(entry: &mut Map<String, Value>, provider: &str, tool: &str, allowed: bool) {
    change(entry, provider, |own| {
        let mut names = own.shift_remove("allow").and_then(|names| names.as_array().cloned()).unwrap_or_default();
        names.retain(|name| name != tool);
        if allowed {
            names.push(json!(tool));
        }
        if !names.is_empty() {
            own.insert("allow".to_owned(), names.into());
        }
    });
}

pub(crate) fn forget(entry: &mut Map<String, Value>, provider: &str) {
    if entry.get(KEY).is_some_and(|all| all.get(provider).is_some()) {
        change(entry, provider, Map::clear);
    }
}

fn change(entry: &mut Map<String, Value>, provider: &str, change: impl FnOnce(&mut Map<String, Value>)) {
    let object = |value: Option<&Value>| value.and_then(Value::as_object).cloned().unwrap_or_default();
    let put = |keys: &mut Map<String, Value>, key: &str, value: Map<String, Value>| {
        if value.is_empty() {
            keys.shift_remove(key)
        } else {
            keys.insert(key.to_owned(), value.into())
        };
    };
    let mut all = object(entry.get(KEY));
    let mut own = object(all.get(provider));
    change(&mut own);
    put(&mut all, provider, own);
    put(entry, KEY, all);
}
