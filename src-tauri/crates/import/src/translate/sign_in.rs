//! The keys that say how to sign in.

use midcall_form::is_loopback;
use serde_json::{Value, json};
use url::Url;

use super::Translation;
use crate::entry::scalar;
use crate::{App, Entry, Result};

/// Each of Midcall's keys, and what other apps call it.
const KEYS: [(&str, &[&str]); 6] = [
    ("clientId", &["clientId", "client_id", "CLIENT_ID", "oauthClientId"]),
    ("clientSecret", &["clientSecret", "client_secret", "CLIENT_SECRET"]),
    ("clientMetadataUrl", &["clientMetadataUrl"]),
    ("scopes", &["scopes", "scope", "oauthScopes"]),
    ("callbackPort", &["callbackPort", "callback_port", "redirectPort"]),
    ("redirectUri", &["redirectUri", "redirect_uri", "redirectUrl", "callback_url"]),
];
/// Each of these lets a sign-in past a check.
const EXEMPTIONS: [&str; 3] = ["assumePkce", "issuer", "resource"];
const OPENCODE_PORT: u16 = 19876;
const ENDPOINTS: [&str; 3] = ["authorizationUrl", "tokenUrl", "authServerMetadataUrl"];

impl Translation<'_> {
    pub(super) fn oauth(&mut self) -> Result<()> {
        let source = self.source;
        if source["oauth"] == false {
            self.set("oauth", false);
            return Ok(());
        }
        if source["oauth"]["enabled"] == false {
            return Ok(());
        }
        let find = |names: &[&str]| {
            let holders = [&source["oauth"], &source["oauthClient"], &source["auth"], source].into_iter();
            holders
                .flat_map(|holder| names.iter().map(move |name| (holder, *name)))
                // Beside the address, that word says which projects have the server.
                .filter(|(holder, name)| *name != "scope" || !std::ptr::eq(*holder, source))
                .map(|(holder, name)| &holder[name])
                .find(|value| !value.is_null())
                .cloned()
        };
        let mut oauth: Entry =
            KEYS.iter().filter_map(|(ours, theirs)| Some(((*ours).to_owned(), find(theirs)?))).collect();
        if let Some(name) = self.text(&["client_secret_key"])? {
            oauth.insert("clientSecret".to_owned(), json!(self.goose_secret(name)));
        }
        if let Some(Value::String(scopes)) = oauth.get("scopes") {
            oauth["scopes"] = scopes.split([' ', ',']).filter(|scope| !scope.is_empty()).collect();
        }
        self.redirect(&mut oauth)?;
        self.request(&mut oauth);
        if let Some(key) = ENDPOINTS.iter().find(|key| source["oauth"].get(key).is_some()) {
            self.note(format!("\"{key}\" is not carried over: Midcall asks the server where to sign in."));
        }
        if !oauth.is_empty() {
            self.set("oauth", oauth);
        }
        Ok(())
    }

    /// A client that was registered in advance works only with the very URI that its app used.
    fn redirect(&mut self, oauth: &mut Entry) -> Result<()> {
        let has_keys = !oauth.is_empty();
        let for_all = |key: &str| self.context.settings.get(key).filter(|_| has_keys).cloned();
        let uri = oauth.shift_remove("redirectUri").or_else(|| for_all("mcp_oauth_callback_url"));
        let port = oauth.shift_remove("callbackPort").or_else(|| for_all("mcp_oauth_callback_port"));
        let number = |port: Value| {
            let number = scalar(&port).and_then(|text| text.trim_end_matches(".0").parse::<u16>().ok());
            number.ok_or_else(|| self.fault(&format!("{port} is not a port")))
        };
        let mut port = port.map(number).transpose()?;
        let mut uri = uri.as_ref().and_then(scalar).filter(|uri| !uri.is_empty());
        let has_client = oauth.contains_key("clientId");
        uri = uri.or(match (self.context.app, port) {
            (Some(App::ClaudeCode), Some(port)) => Some(format!("http://localhost:{port}/callback")),
            (Some(App::ClaudeCode), None) if has_client => Some("http://localhost/callback".to_owned()),
            (Some(App::Gemini), _) if has_client => Some("http://localhost/oauth/callback".to_owned()),
            (Some(App::Opencode), _) if has_client => {
                Some(format!("http://127.0.0.1:{}/mcp/oauth/callback", port.unwrap_or(OPENCODE_PORT)))
            }
            _ => None,
        });
        if let Some(uri) = uri {
            match Url::parse(&uri).ok().filter(|url| url.scheme() == "http" && is_loopback(url)) {
                Some(url) => {
                    port = port.filter(|_| url.port().is_none());
                    oauth.insert("redirectUri".to_owned(), json!(uri));
                }
                None => self.note(
                    "Its redirect URI is not carried over: Midcall takes only an http address on this computer.".into(),
                ),
            }
        }
        oauth.extend(port.map(|port| ("callbackPort".to_owned(), json!(port))));
        Ok(())
    }

    /// What the request to the provider holds beyond the usual.
    fn request(&mut self, oauth: &mut Entry) {
        let (source, own) = (self.source, &self.source["oauth"]);
        let mut params = own["params"].as_object().cloned().unwrap_or_default();
        // Gemini CLI.
        let audiences: Vec<&str> =
            own["audiences"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        if !audiences.is_empty() {
            params.insert("audience".to_owned(), json!(audiences.join(" ")));
        }
        if !params.is_empty() {
            oauth.insert("params".to_owned(), params.into());
        }
        for key in EXEMPTIONS {
            // Codex has the resource beside the address.
            let value = if key == "resource" && own[key].is_null() { &source["oauth_resource"] } else { &own[key] };
            if !value.is_null() {
                oauth.insert(key.to_owned(), value.clone());
                self.note(format!("It has \"{key}\": {value}, which relaxes a check on its sign-in."));
            }
        }
    }
}
