//! An entry's `oauth` key. Most servers need none.

use serde_json::{Map, Value};
use url::Url;

use super::EntryError::{self, MustBe};
use super::entry::{present, text};

/// The id and the secret still hold their `${…}` variables.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct OAuth {
    /// `"oauth": false`: a 401 starts no sign-in.
    pub(crate) is_off: bool,
    pub(crate) client_id: Option<String>,
    pub(crate) client_secret: Option<String>,
    pub(crate) client_metadata_url: Option<String>,
    pub(crate) scopes: Vec<String>,
    pub(crate) callback_port: Option<u16>,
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
        let port = present(oauth, "callbackPort").map(|port| serde_json::from_value::<u16>(port.clone())).transpose();
        let parsed = Self {
            is_off: false,
            client_id: text(oauth, "clientId")?,
            client_secret: text(oauth, "clientSecret")?,
            client_metadata_url: text(oauth, "clientMetadataUrl")?,
            scopes: scopes.ok_or(MustBe("scopes", "a list of strings"))?,
            callback_port: port.map_err(|_| MustBe("callbackPort", "a number up to 65535"))?.filter(|port| *port != 0),
        };
        let is_document = |url: &str| Url::parse(url).is_ok_and(|url| url.scheme() == "https" && url.path() != "/");
        if !parsed.client_metadata_url.as_deref().is_none_or(is_document) {
            return Err(MustBe("clientMetadataUrl", "an https URL with a path"));
        }
        if parsed.client_secret.is_some() && parsed.client_id.is_none() {
            return Err(EntryError::SecretWithoutClient);
        }
        Ok(parsed)
    }
}
