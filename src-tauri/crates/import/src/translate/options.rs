//! The keys beside the address: on or off, and the timeout.

use midcall_credentials::in_value;
use serde_json::json;

use super::tools::{OFF_KEYS, ONLY_KEYS};
use super::{Translation, is_from_cherry_studio};
use crate::entry::{ADDRESS_KEYS, each_text, scalar};
use crate::{App, Result};

const OWN_KEYS: [&str; 3] = ["protocol", "gateway", "review"];
/// Cline and its forks write these keys, and count seconds up to an hour.
const CLINE_KEYS: [&str; 3] = ["autoApprove", "alwaysAllow", "transportType"];
const LONGEST_IN_CLINE: f64 = 3600.0;
const SHORTEST_IN_CLAUDE_CODE: f64 = 1000.0;
/// Few would wait 17 minutes, and few less than a second.
const FIRST_LIKELY_MILLISECONDS: f64 = 1000.0;
/// Keys that are translated, or that mean something only to their own app. `chat` and `shareMemory` are for
/// the person alone to write.
#[rustfmt::skip]
const FOREIGN_KEYS: &[&str] = &[
    "alwaysAllow", "alwaysLoad", "args", "auth", "autoApprove", "bearer_token_env_var", "client_id", "client_secret_key",
    "cwd", "demo", "dev", "disabled", "enabled", "env", "envFile", "env_http_headers", "env_keys", "env_vars",
    "environment", "envs", "headers", "http_headers", "inputs", "name", "oauth", "request_timeout_ms", "sandbox",
    "sandboxEnabled", "scopes", "source", "startup_timeout_ms", "startup_timeout_sec", "timeout", "tool_timeout_sec",
    "transport", "transportType", "type", "isActive", "longRunning", "registryUrl", "oauthClient", "oauthClientId",
    "oauthScopes", "oauth_resource", "trust", "chat", "shareMemory",
];

impl Translation<'_> {
    pub(super) fn options(&mut self) -> Result<()> {
        if self.server.entry.contains_key("url") {
            self.oauth()?;
        }
        let is_off = self.flag("enabled")? == Some(false)
            || self.flag("isActive")? == Some(false)
            || self.flag("disabled")? == Some(true);
        if is_off || self.is_off_elsewhere() {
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
        Ok(())
    }

    /// A pasted entry in the shared shape keeps the keys that its author added, as `mcp.json` would.
    pub(super) fn keep_unknown_keys(&mut self) {
        if self.context.app.is_some() || self.context.origin.file.is_some() {
            return;
        }
        let is_known =
            |key: &str| [FOREIGN_KEYS, &ADDRESS_KEYS, &ONLY_KEYS, &OFF_KEYS].iter().any(|keys| keys.contains(&key));
        for (key, value) in self.source.as_object().into_iter().flatten() {
            if is_known(key) || self.server.entry.contains_key(key) {
                continue;
            }
            let mut has_secret = false;
            each_text(key, &mut value.clone(), &mut |name, text| has_secret |= !in_value(name, text).is_empty());
            if has_secret {
                self.note(format!("Midcall does not use \"{key}\", and leaves it out since it holds a secret."));
            } else {
                self.server.entry.insert(key.clone(), value.clone());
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

    fn timeout(&mut self) -> Result<()> {
        let own = self.get(&["tool_timeout_sec", "timeout", "request_timeout_ms"]);
        let own = own.map(|(key, value)| (key, value.clone()));
        let Some((key, mut value)) = own.or_else(|| Some(("timeout", self.timeout_for_all()?))) else { return Ok(()) };
        let app = self.context.app;
        // The second format of opencode has one for each phase.
        if app == Some(App::Opencode) && value.is_object() {
            let Some(for_calls) = value.get("execution").cloned() else { return Ok(()) };
            value = for_calls;
        }
        let number =
            scalar(&value).and_then(|text| text.trim().parse::<f64>().ok()).filter(|number| number.is_finite());
        let number = number.ok_or_else(|| self.fault(&format!("\"{key}\" must be a number, and is {value}")))?;
        // Claude Code ignores a shorter one.
        if number <= 0.0 || app == Some(App::ClaudeCode) && key == "timeout" && number < SHORTEST_IN_CLAUDE_CODE {
            return Ok(());
        }
        let is_like_cline = number <= LONGEST_IN_CLINE && self.get(&CLINE_KEYS).is_some();
        let is_milliseconds = match (key, app) {
            ("request_timeout_ms", _) => true,
            _ if key == "tool_timeout_sec" || is_from_cherry_studio(self.source) => false,
            (_, Some(App::ClaudeCode | App::Gemini | App::Copilot | App::Opencode)) => true,
            (_, Some(App::Zed | App::Goose | App::Codex | App::Cline)) => false,
            // Kiro counts milliseconds, but many of its entries were written for Cline.
            (_, Some(App::Kiro)) => number >= FIRST_LIKELY_MILLISECONDS,
            _ if number < FIRST_LIKELY_MILLISECONDS || is_like_cline || self.get(&OWN_KEYS).is_some() => false,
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
}
