//! The keys beside the address: on or off, the timeout, and sign-in.

use midcall_credentials::is_secret_name;
use serde_json::{Value, json};

use super::{ADDRESS_KEYS, Translation, names, scalar};
use crate::{App, Entry, Result, decode, jsonc, read_file};

const OWN_KEYS: [&str; 3] = ["protocol", "gateway", "review"];
const TOOL_FILTERS: [&str; 6] =
    ["disabledTools", "includeTools", "excludeTools", "enabled_tools", "disabled_tools", "available_tools"];
/// Few would wait 17 minutes, and few less than a second.
const FIRST_LIKELY_MILLISECONDS: f64 = 1000.0;
/// Each of Midcall's keys, and what other apps call it.
const OAUTH_KEYS: [(&str, &[&str]); 5] = [
    ("clientId", &["clientId", "client_id", "CLIENT_ID"]),
    ("clientSecret", &["clientSecret", "client_secret", "CLIENT_SECRET"]),
    ("clientMetadataUrl", &["clientMetadataUrl"]),
    ("scopes", &["scopes"]),
    ("callbackPort", &["callbackPort"]),
];
const OAUTH_ENDPOINTS: [&str; 3] = ["authorizationUrl", "tokenUrl", "authServerMetadataUrl"];
/// Keys that are translated, or that mean something only to their own app.
#[rustfmt::skip]
const FOREIGN_KEYS: &[&str] = &[
    "alwaysAllow", "alwaysLoad", "args", "auth", "autoApprove", "bearer_token_env_var", "client_id", "client_secret_key",
    "cwd", "demo", "dev", "disabled", "enabled", "env", "envFile", "env_http_headers", "env_keys", "env_vars",
    "environment", "envs", "headers", "http_headers", "inputs", "name", "oauth", "request_timeout_ms", "sandbox",
    "sandboxEnabled", "scopes", "source", "startup_timeout_ms", "startup_timeout_sec", "timeout", "tool_timeout_sec",
    "transport", "transportType", "type",
];

impl Translation<'_> {
    pub(super) fn options(&mut self) -> Result<()> {
        if self.server.entry.contains_key("url") {
            self.oauth()?;
        }
        if self.flag("enabled")? == Some(false) || self.flag("disabled")? == Some(true) || self.is_off_in_settings() {
            self.set("enabled", false);
        }
        self.timeout()?;
        for key in OWN_KEYS {
            if let Some((_, value)) = self.get(&[key]) {
                self.set(key, value.clone());
            }
        }
        if self.source["gateway"] == true {
            self.note("It is offered to the apps that use Midcall's gateway.".into());
        }
        if let Some(key) = TOOL_FILTERS.iter().find(|key| names(&self.source[key]).next().is_some()) {
            self.note(format!("\"{key}\" is not carried over: Midcall shows all of a server's tools."));
        }
        if self.source["sandboxEnabled"] == true {
            self.note("VS Code runs it in a sandbox. Midcall runs it with your rights.".into());
        }
        Ok(())
    }

    /// A pasted entry in the shared shape keeps the keys that its author added, as `mcp.json` would.
    pub(super) fn keep_unknown_keys(&mut self) {
        if self.context.app.is_some() || self.context.origin.file.is_some() {
            return;
        }
        let is_known = |key: &str| [FOREIGN_KEYS, &ADDRESS_KEYS, &TOOL_FILTERS].iter().any(|keys| keys.contains(&key));
        for (key, value) in self.source.as_object().into_iter().flatten() {
            if !is_known(key) && !is_secret_name(key) {
                self.server.entry.entry(key).or_insert_with(|| value.clone());
            }
        }
    }

    fn flag(&self, key: &'static str) -> Result<Option<bool>> {
        let Some((_, value)) = self.get(&[key]) else { return Ok(None) };
        match scalar(value).unwrap_or_default().trim().to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(Some(true)),
            "false" | "no" | "off" | "0" => Ok(Some(false)),
            _ => Err(self.fault(&format!("\"{key}\" must be true or false"))),
        }
    }

    /// Gemini CLI and Claude Code keep these switches away from the entry.
    fn is_off_in_settings(&self) -> bool {
        let (settings, name) = (self.context.settings, self.server.name.as_str());
        let lists = |list: &Value| names(list).any(|listed| listed == name);
        let allowed = &settings["mcp"]["allowed"];
        let switches = || {
            let file =
                self.context.origin.file.filter(|file| file.is_absolute() && self.context.app == Some(App::Gemini))?;
            let text = decode(&read_file(&file.with_file_name("mcp-server-enablement.json")).ok()?).ok()?;
            jsonc::Document::parse(&text).ok()?.value()
        };
        lists(&settings["mcp"]["excluded"])
            || lists(&settings["disabledMcpServers"])
            || names(allowed).next().is_some() && !lists(allowed)
            || switches()
                .is_some_and(|all| [name, &name.to_lowercase()].iter().any(|name| all[name]["enabled"] == false))
    }

    fn timeout(&mut self) -> Result<()> {
        let Some((key, value)) = self.get(&["tool_timeout_sec", "timeout", "request_timeout_ms"]) else {
            return Ok(());
        };
        let number = scalar(value).and_then(|text| text.trim().parse::<f64>().ok()).filter(|number| number.is_finite());
        let number = number.ok_or_else(|| self.fault(&format!("\"{key}\" must be a number, and is {value}")))?;
        if number <= 0.0 {
            return Ok(());
        }
        let is_milliseconds = match (key, self.context.app) {
            ("request_timeout_ms", _) | ("timeout", Some(App::ClaudeCode | App::Gemini)) => true,
            ("tool_timeout_sec", _) | (_, Some(App::Zed | App::Goose | App::Codex)) => false,
            _ if number < FIRST_LIKELY_MILLISECONDS || self.get(&OWN_KEYS).is_some() => false,
            _ => {
                let doubt = self.fault(&format!("Apps differ in the unit of \"timeout\": {number}"));
                self.note(format!("{doubt} It is read as milliseconds, so {} s.", number / 1000.0));
                true
            }
        };
        let seconds = if is_milliseconds { number / 1000.0 } else { number };
        self.set("timeout", if seconds.fract() == 0.0 { json!(seconds as u64) } else { json!(seconds) });
        Ok(())
    }

    fn oauth(&mut self) -> Result<()> {
        let source = self.source;
        if source["oauth"] == false {
            self.set("oauth", false);
            return Ok(());
        }
        if source["oauth"]["enabled"] == false {
            return Ok(());
        }
        let find = |names: &[&str]| {
            let holders = [&source["oauth"], &source["auth"], source].into_iter();
            holders
                .flat_map(|holder| names.iter().map(move |name| &holder[name]))
                .find(|value| !value.is_null())
                .cloned()
        };
        let mut oauth: Entry =
            OAUTH_KEYS.iter().filter_map(|(ours, theirs)| Some(((*ours).to_owned(), find(theirs)?))).collect();
        if let Some(name) = self.text(&["client_secret_key"])? {
            oauth.insert("clientSecret".to_owned(), json!(self.goose_secret(name)));
        }
        if let Some(Value::String(scopes)) = oauth.get("scopes") {
            oauth["scopes"] = scopes.split([' ', ',']).filter(|scope| !scope.is_empty()).collect();
        }
        let redirect = source["oauth"]["redirectUri"].as_str().and_then(|uri| url::Url::parse(uri).ok()?.port());
        let port = oauth.shift_remove("callbackPort").or_else(|| redirect.map(Value::from));
        let port = port
            .or_else(|| self.context.settings.get("mcp_oauth_callback_port").filter(|_| !oauth.is_empty()).cloned());
        if let Some(port) = port {
            let number = scalar(&port).and_then(|text| text.trim_end_matches(".0").parse::<u16>().ok());
            oauth.insert(
                "callbackPort".to_owned(),
                json!(number.ok_or_else(|| self.fault(&format!("{port} is not a port")))?),
            );
        }
        if let Some(key) = OAUTH_ENDPOINTS.iter().find(|key| source["oauth"].get(key).is_some()) {
            self.note(format!("\"{key}\" is not carried over: Midcall asks the server where to sign in."));
        }
        if !oauth.is_empty() {
            self.set("oauth", oauth);
        }
        Ok(())
    }
}
