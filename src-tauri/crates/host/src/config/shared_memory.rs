//! The `sharedMemory` key at the top of `mcp.json`: the memory service, and who the person is there.

use midcall_form::visible;
use serde_json::Value;
use url::Url;

use super::variables::has_variables;
use super::{ConfigFile, Entries, chat};
use crate::api::MemoryApi;
use crate::text::shorten;
use crate::{ErrorCode, HostError, Result};

pub(super) const KEY: &str = "sharedMemory";
pub(crate) const QUOTES: &str = "quotes";
const KEYS: [&str; 6] = ["api", "url", "user", "store", "key", QUOTES];
/// The service's limit for a store and an owner.
const LONGEST_ID: usize = 64;
const LONGEST_USER: usize = 256;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum UnfitAccount {
    #[error("\"api\" must be \"agent-memory-server\" or \"redis\".")]
    Api,
    #[error("\"{0}\" is missing.")]
    Missing(&'static str),
    #[error("\"{0}\" must be text.")]
    NotText(&'static str),
    #[error("\"{QUOTES}\" must be true or false.")]
    Quotes,
    #[error("It has \"{0}\", which is none of {known}.", known = KEYS.join(", "))]
    Unknown(String),
    #[error("\"store\" is only for \"api\": \"redis\".")]
    NeedlessStore,
    #[error("The address must start with http:// or https://.")]
    Scheme,
    #[error("The address cannot hold a login, a ? or a #. A key has a place of its own.")]
    MoreThanAddress,
    #[error("The {0} ID must be 1 to {LONGEST_ID} letters, digits or dashes.")]
    Id(&'static str),
    #[error("The user ID can have up to {LONGEST_USER} characters, and no comma or line break.")]
    User,
}

impl UnfitAccount {
    /// The editor's field that is at fault.
    pub(crate) fn field(&self) -> Option<&'static str> {
        match self {
            Self::Missing(field) | Self::NotText(field) | Self::Id(field) => Some(field),
            Self::Scheme | Self::MoreThanAddress => Some("url"),
            Self::User => Some("user"),
            Self::Api | Self::Quotes | Self::Unknown(_) | Self::NeedlessStore => None,
        }
    }
}

impl From<UnfitAccount> for HostError {
    fn from(cause: UnfitAccount) -> Self {
        Self::new(ErrorCode::Config, format!("\"{KEY}\" in mcp.json cannot be used, so nothing is shared. {cause}"))
    }
}

type Fit<T> = std::result::Result<T, UnfitAccount>;

/// As it is written, with its `${…}` not yet filled in.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct AccountEntry {
    pub(crate) api: MemoryApi,
    pub(crate) url: String,
    pub(crate) user: String,
    /// Empty for the open server.
    pub(crate) store: String,
    pub(crate) key: Option<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Setting {
    pub(crate) account: AccountEntry,
    pub(crate) quotes: bool,
}

impl Setting {
    /// `None` for an empty object, which is what disconnecting leaves.
    pub(crate) fn of(keys: &Entries) -> Result<Option<Self>> {
        if keys.is_empty() { Ok(None) } else { Ok(Some(Self::parse(keys)?)) }
    }

    pub(crate) fn parse(keys: &Entries) -> Fit<Self> {
        if let Some(unknown) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(UnfitAccount::Unknown(visible(&shorten(unknown, LONGEST_ID)).into_owned()));
        }
        let text = |key: &'static str| chat::text(keys, key).map_err(|_| UnfitAccount::NotText(key));
        let required = |key: &'static str| text(key)?.ok_or(UnfitAccount::Missing(key));
        let api = text("api")?.unwrap_or_default().to_lowercase();
        let api = serde_json::from_value(api.into()).map_err(|_| UnfitAccount::Api)?;
        let url = required("url")?;
        let store = match api {
            MemoryApi::Redis => required("store")?,
            MemoryApi::AgentMemoryServer if text("store")?.is_some() => return Err(UnfitAccount::NeedlessStore),
            MemoryApi::AgentMemoryServer => String::new(),
        };
        let account = AccountEntry { api, url, store, user: required("user")?, key: text("key")? };
        // What has variables is checked once they are filled in.
        if !has_variables(&account.url) {
            parse_url(&account.url)?;
        }
        if !has_variables(&account.store) && api == MemoryApi::Redis {
            check_store(&account.store)?;
        }
        if !has_variables(&account.user) {
            check_user(api, &account.user)?;
        }
        match keys.get(QUOTES).unwrap_or(&Value::Null) {
            Value::Null => Ok(Self { account, quotes: false }),
            Value::Bool(quotes) => Ok(Self { account, quotes: *quotes }),
            _ => Err(UnfitAccount::Quotes),
        }
    }
}

pub(crate) fn parse_url(address: &str) -> Fit<Url> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or(UnfitAccount::Scheme)?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
        return Err(UnfitAccount::MoreThanAddress);
    }
    Ok(url)
}

pub(crate) fn check_store(store: &str) -> Fit<()> {
    if is_id(store) { Ok(()) } else { Err(UnfitAccount::Id("store")) }
}

/// The open server reads a comma as the start of a second user, and an empty user as everyone.
pub(crate) fn check_user(api: MemoryApi, user: &str) -> Fit<()> {
    let has_fit_length = (1..=LONGEST_USER).contains(&user.chars().count());
    match api {
        MemoryApi::Redis if !is_id(user) => Err(UnfitAccount::Id("user")),
        _ if !has_fit_length || user.contains(|c: char| c == ',' || c.is_control()) => Err(UnfitAccount::User),
        _ => Ok(()),
    }
}

fn is_id(text: &str) -> bool {
    (1..=LONGEST_ID).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

impl ConfigFile {
    pub(crate) fn read_shared_memory(&self) -> Result<Entries> {
        self.read_entries(KEY)
    }

    pub(crate) fn edit_shared_memory(&self, change: impl FnOnce(&mut Entries) -> Result<()>) -> Result<()> {
        self.edit_section(KEY, None, change)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with(changes: Value) -> Fit<Setting> {
        let mut keys = json!({ "api": "redis", "url": "https://memory.example", "user": "ana", "store": "s-1" });
        keys.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        Setting::parse(keys.as_object().unwrap())
    }

    #[test]
    fn each_mistake_is_named() {
        let open = "agent-memory-server";
        for (changes, mistake) in [
            (json!({ "api": "mem0" }), UnfitAccount::Api),
            (json!({ "url": " " }), UnfitAccount::Missing("url")),
            (json!({ "url": "memory.example:8000" }), UnfitAccount::Scheme),
            (json!({ "url": "https://a:b@memory.example" }), UnfitAccount::MoreThanAddress),
            (json!({ "url": "https://memory.example/?key=a" }), UnfitAccount::MoreThanAddress),
            (json!({ "user": null }), UnfitAccount::Missing("user")),
            (json!({ "user": 7 }), UnfitAccount::NotText("user")),
            (json!({ "user": "ana@example.com" }), UnfitAccount::Id("user")),
            (json!({ "store": "../other" }), UnfitAccount::Id("store")),
            (json!({ "store": null }), UnfitAccount::Missing("store")),
            (json!({ "api": open }), UnfitAccount::NeedlessStore),
            (json!({ "api": open, "store": null, "user": "ana,ben" }), UnfitAccount::User),
            (json!({ "apiKey": "a" }), UnfitAccount::Unknown("apiKey".into())),
            (json!({ "quotes": "false" }), UnfitAccount::Quotes),
        ] {
            assert_eq!(with(changes), Err(mistake));
        }
    }

    #[test]
    fn quotes_are_off_unless_asked_for_and_variables_wait() {
        assert!(!with(json!({ "url": "${env:A}", "user": "${env:B}", "store": "${env:C}" })).unwrap().quotes);
        assert!(with(json!({ "quotes": true })).unwrap().quotes);
    }
}
