//! An entry's `oauth` as the settings screen edits it, and back.

use serde_json::{Map, Value, json};

use super::entry::as_written;
use super::{EntryError, OAuth};
use crate::api::SignInDraft;
use crate::{HostError, Result};

/// It also shows a value that is wrong, so that the editor can correct it.
pub(super) fn from_entry(entry: &Map<String, Value>) -> SignInDraft {
    let oauth = entry.get("oauth").unwrap_or(&Value::Null);
    let text = |key: &str| as_written(&oauth[key]).unwrap_or_default();
    let scopes = oauth["scopes"].as_array().map(|all| all.iter().filter_map(as_written).collect::<Vec<_>>().join(" "));
    let params = oauth["params"].as_object().into_iter().flatten();
    let params = params.map(|(name, value)| format!("{name}={}", as_written(value).unwrap_or_default()));
    SignInDraft {
        is_off: *oauth == false,
        client_id: text("clientId"),
        client_secret: text("clientSecret"),
        client_metadata_url: text("clientMetadataUrl"),
        scopes: scopes.unwrap_or_else(|| text("scopes")),
        redirect_uri: text("redirectUri"),
        callback_port: text("callbackPort"),
        params: params.collect::<Vec<_>>().join("\n"),
        assume_pkce: oauth["assumePkce"] == true,
        issuer: text("issuer"),
        resource: oauth["resource"].as_str().unwrap_or_default().to_owned(),
        omits_resource: oauth["resource"] == false,
    }
}

/// Writes the keys that were changed, and those that were wrong. The others keep their spelling.
pub(super) fn apply(draft: &SignInDraft, entry: &mut Map<String, Value>) -> Result<()> {
    let (before, was_fit) = (from_entry(entry), OAuth::parse(entry).is_ok());
    if *draft == before && was_fit {
        return Ok(());
    }
    if draft.is_off {
        entry.insert("oauth".to_owned(), json!(false));
        return Ok(());
    }
    let mut oauth = entry.get("oauth").and_then(Value::as_object).cloned().unwrap_or_default();
    let held = keys(&before).ok().filter(|_| was_fit).unwrap_or_default();
    for (key, value) in keys(draft)? {
        match value {
            _ if held.get(&key) == Some(&value) => {}
            Value::Null => drop(oauth.shift_remove(&key)),
            value => drop(oauth.insert(key, value)),
        }
    }
    if oauth.is_empty() {
        entry.shift_remove("oauth");
    } else {
        entry.insert("oauth".to_owned(), oauth.into());
    }
    OAuth::parse(entry).map(drop).map_err(|error| {
        let field = match &error {
            EntryError::MustBe(key, _) => key,
            EntryError::SecretWithoutClient => "clientId",
            _ => "params",
        };
        HostError::in_field(field, error.to_string())
    })
}

/// Null for a key that is left out.
fn keys(draft: &SignInDraft) -> Result<Map<String, Value>> {
    let text = |text: &str| Value::from(Some(text.trim()).filter(|text| !text.is_empty()));
    let scopes: Vec<&str> = draft.scopes.split_whitespace().collect();
    let port = draft.callback_port.trim().parse::<u16>().map_or_else(|_| text(&draft.callback_port), Value::from);
    let all = [
        ("clientId", text(&draft.client_id)),
        ("clientSecret", text(&draft.client_secret)),
        ("clientMetadataUrl", text(&draft.client_metadata_url)),
        ("scopes", if scopes.is_empty() { Value::Null } else { scopes.into() }),
        ("redirectUri", text(&draft.redirect_uri)),
        ("callbackPort", port),
        ("params", params(&draft.params)?),
        ("assumePkce", if draft.assume_pkce { json!(true) } else { Value::Null }),
        ("issuer", text(&draft.issuer)),
        ("resource", if draft.omits_resource { json!(false) } else { text(&draft.resource) }),
    ];
    Ok(all.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn params(lines: &str) -> Result<Value> {
    let mut params = Map::new();
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let pair = line.split_once('=').filter(|(name, _)| !name.trim().is_empty());
        let (name, value) = pair.ok_or_else(|| HostError::in_field("params", "Write each line as name=value."))?;
        if params.insert(name.trim().to_owned(), json!(value.trim())).is_some() {
            return Err(HostError::in_field("params", format!("\"{}\" is given twice.", name.trim())));
        }
    }
    Ok(if params.is_empty() { Value::Null } else { params.into() })
}
