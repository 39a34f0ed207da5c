//! An entry's `oauth` key. Most servers need none.

use midcall_form::is_loopback;
use serde_json::{Map, Value, json};
use url::Url;

use super::EntryError::{self, MustBe};
use super::entry::{A_SWITCH, pairs, present, text};
use crate::api::SignInSetting;

/// Midcall sets these itself, and the safety of a sign-in rests on them.
const OWN_PARAMS: [&str; 9] = [
    "client_id",
    "client_secret",
    "code_challenge",
    "code_challenge_method",
    "redirect_uri",
    "resource",
    "response_type",
    "scope",
    "state",
];

/// The id and the secret still hold their `${…}` variables.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct OAuth {
    /// `"oauth": false`: a 401 starts no sign-in.
    pub(crate) is_off: bool,
    pub(crate) client_id: Option<String>,
    pub(crate) client_secret: Option<String>,
    pub(crate) client_metadata_url: Option<String>,
    pub(crate) scopes: Vec<String>,
    /// From either key that can name it.
    pub(crate) callback_port: Option<u16>,
    /// As it was written, since providers compare it letter by letter.
    pub(crate) redirect_uri: Option<String>,
    pub(crate) params: Vec<(String, String)>,
    pub(crate) assumes_pkce: bool,
    pub(crate) issuer: Option<String>,
    pub(crate) resource: Resource,
}

/// What the token is asked for.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Resource {
    /// What the server's metadata names, which has to be the server.
    #[default]
    Checked,
    Named(String),
    LeftOut,
}

impl OAuth {
    pub(super) fn parse(entry: &Map<String, Value>) -> Result<Self, EntryError> {
        let oauth = match present(entry, "oauth") {
            // Some hosts write `"oauth": true`.
            None | Some(Value::Bool(true)) => return Ok(Self::default()),
            Some(Value::Bool(false)) => return Ok(Self { is_off: true, ..Self::default() }),
            Some(oauth) => oauth.as_object().ok_or(MustBe("oauth", "an object, or false"))?,
        };
        let scopes = match present(oauth, "scopes") {
            None => Some(Vec::new()),
            Some(Value::String(scopes)) => Some(scopes.split_whitespace().map(str::to_owned).collect()),
            Some(scopes) => serde_json::from_value(scopes.clone()).ok(),
        };
        let assumes_pkce = present(oauth, "assumePkce").map_or(Some(false), Value::as_bool);
        let redirect_uri = text(oauth, "redirectUri")?;
        let parsed = Self {
            is_off: false,
            client_id: text(oauth, "clientId")?,
            client_secret: text(oauth, "clientSecret")?,
            client_metadata_url: text(oauth, "clientMetadataUrl")?,
            scopes: scopes.ok_or(MustBe("scopes", "a list of strings"))?,
            callback_port: callback_port(oauth, redirect_uri.as_deref())?,
            redirect_uri,
            params: pairs(oauth, "params")?,
            assumes_pkce: assumes_pkce.ok_or(MustBe("assumePkce", A_SWITCH))?,
            issuer: text(oauth, "issuer")?,
            resource: resource(oauth)?,
        };
        let is_document = |url: &str| Url::parse(url).is_ok_and(|url| url.scheme() == "https" && url.path() != "/");
        if !parsed.client_metadata_url.as_deref().is_none_or(is_document) {
            return Err(MustBe("clientMetadataUrl", "an https URL with a path"));
        }
        if parsed.client_secret.is_some() && parsed.client_id.is_none() {
            return Err(EntryError::SecretWithoutClient);
        }
        if let Some((name, _)) = parsed.params.iter().find(|(name, _)| OWN_PARAMS.contains(&name.as_str())) {
            return Err(EntryError::OwnParam(name.clone()));
        }
        Ok(parsed)
    }

    pub(crate) fn set(entry: &mut Map<String, Value>, setting: &SignInSetting) {
        let (key, value) = setting.key_and_value();
        let oauth = entry.entry("oauth").or_insert(Value::Null);
        if !oauth.is_object() {
            *oauth = json!({});
        }
        oauth[key] = value;
    }
}

impl SignInSetting {
    pub(crate) fn key_and_value(&self) -> (&'static str, Value) {
        match self {
            Self::AssumePkce => ("assumePkce", json!(true)),
            Self::Issuer { issuer } => ("issuer", json!(issuer)),
            Self::Resource { resource } => ("resource", json!(resource)),
            Self::NoResource => ("resource", json!(false)),
        }
    }
}

fn callback_port(oauth: &Map<String, Value>, redirect_uri: Option<&str>) -> Result<Option<u16>, EntryError> {
    let port = present(oauth, "callbackPort").map(|port| serde_json::from_value::<u16>(port.clone())).transpose();
    let port = port.map_err(|_| MustBe("callbackPort", "a number up to 65535"))?.filter(|port| *port != 0);
    let Some(uri) = redirect_uri else { return Ok(port) };
    let is_ours = |url: &Url| url.scheme() == "http" && is_loopback(url) && url.fragment().is_none();
    let url = Url::parse(uri).ok().filter(is_ours);
    let url =
        url.ok_or(MustBe("redirectUri", "an http URL on this computer, such as http://localhost:7777/callback"))?;
    match (url.port().filter(|port| *port != 0), port) {
        (Some(in_uri), Some(port)) if in_uri != port => {
            Err(MustBe("callbackPort", "the port in \"redirectUri\", or left out"))
        }
        (in_uri, port) => Ok(in_uri.or(port)),
    }
}

fn resource(oauth: &Map<String, Value>) -> Result<Resource, EntryError> {
    match present(oauth, "resource") {
        None | Some(Value::Bool(true)) => Ok(Resource::Checked),
        Some(Value::Bool(false)) => Ok(Resource::LeftOut),
        Some(Value::String(name)) if name.is_empty() => Ok(Resource::Checked),
        Some(Value::String(name)) if name != "false" && name != "true" => Ok(Resource::Named(name.clone())),
        Some(_) => Err(MustBe("resource", "false without quotes, or the name of a resource")),
    }
}
