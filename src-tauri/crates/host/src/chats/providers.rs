//! Reads and saves the models and agents, and makes one ready to be talked to.

use http::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use midcall_credentials::{in_url, in_value, is_secret_name};
use reqwest::redirect::Policy;
use secrecy::SecretString;
use serde_json::{Map, Value, json};
use url::Url;

use super::Chats;
use crate::api::{ChatApi, ProviderDraft, ProviderView};
use crate::config::chat::{PROPOSE, ProviderEntry, SEARCH_MEMORY};
use crate::config::variables::{expand_text, has_variables, secret_key};
use crate::config::{Entries, chat_tools, save, stash};
use crate::files::off_thread;
use crate::net::{client_for, is_loopback};
use crate::{ErrorCode, HostError, Result};

const MOST_REDIRECTS: usize = 5;

/// A model or an agent, with its variables filled in.
#[derive(Clone)]
pub struct Provider {
    pub name: String,
    pub api: ChatApi,
    pub url: Url,
    pub model: String,
    pub key: Option<SecretString>,
    pub proposes: bool,
    pub searches_memory: bool,
    /// It sends the entry's headers, and follows no redirect to another site.
    pub http: reqwest::Client,
    /// Its `url` as it is written.
    written_url: String,
}

impl Chats {
    pub async fn list_providers(&self) -> Result<Vec<ProviderView>> {
        Ok(self.providers().await?.iter().map(|(name, entry)| view(name, entry)).collect())
    }

    /// Without a name, the first.
    pub async fn provider(&self, name: Option<&str>) -> Result<Provider> {
        let (name, entry) = self.provider_entry(name).await?;
        self.make_ready(name, entry, None).await
    }

    /// What `draft` would be once saved. Its model may be missing.
    pub async fn try_provider(&self, draft: &ProviderDraft) -> Result<Provider> {
        let edited = apply(draft, &self.providers().await?)?;
        let entry = ProviderEntry::parse(&edited.into()).map_err(|cause| unfit(&draft.name, cause))?;
        self.make_ready(draft.name.trim().to_owned(), entry, typed_key(draft)).await
    }

    pub async fn save_provider(&self, mut draft: ProviderDraft) -> Result<()> {
        draft.name = draft.name.trim().to_owned();
        if draft.api != ChatApi::AgUi && draft.model.trim().is_empty() {
            return Err(HostError::in_field("model", "Choose a model, or type its name."));
        }
        let all = self.providers().await?;
        check_name(&draft, &all)?;
        apply(&draft, &all)?;
        if let Some(key) = typed_key(&draft) {
            let name = stash::own_name(&uuid::Uuid::new_v4().to_string(), "chat", &draft.name, "key");
            // Without a keyring the key is held in memory, and the window says so.
            let _ = self.servers.secrets().set(&secret_key(&name)?, key.into()).await;
            draft.key = Some(format!("${{secret:{name}}}"));
        }
        let put = move |all: &mut Entries| {
            check_name(&draft, all)?;
            all.insert(draft.name.clone(), apply(&draft, all)?.into());
            Ok(())
        };
        self.servers.change_config(move |file| file.edit_providers(put)).await
    }

    /// What it was allowed goes with it, so that a new one of that name starts afresh.
    pub async fn remove_provider(&self, name: String) -> Result<()> {
        self.servers
            .change_config(move |file| {
                file.edit_providers(|all| all.shift_remove(&name).ok_or_else(|| unknown(&name, all)))?;
                file.edit(|servers| {
                    let entries = servers.values_mut().filter_map(Value::as_object_mut);
                    entries.for_each(|entry| chat_tools::forget(entry, &name));
                    Ok(())
                })
            })
            .await
    }

    pub async fn set_proposing(&self, name: String, on: bool) -> Result<()> {
        let set = move |all: &mut Entries| {
            let missing = unknown(&name, all);
            let entry = all.get_mut(&name).and_then(Value::as_object_mut).ok_or(missing)?;
            drop(if on { entry.shift_remove(PROPOSE) } else { entry.insert(PROPOSE.to_owned(), json!(false)) });
            Ok(())
        };
        self.servers.change_config(move |file| file.edit_providers(set)).await
    }

    /// All of them. It fails if `provider` is no longer among them, so that a turn that outlasts it sends no more.
    pub(super) async fn providers_beside(&self, provider: &Provider) -> Result<Entries> {
        let all = self.providers().await?;
        if all.get(&provider.name).and_then(|entry| entry["url"].as_str()).map(str::trim) == Some(&provider.written_url)
        {
            return Ok(all);
        }
        let cause =
            format!("\"{}\" was removed or given another address, so nothing more was sent to it.", provider.name);
        Err(HostError::new(ErrorCode::Gone, cause))
    }

    pub(super) async fn providers(&self) -> Result<Entries> {
        let file = self.servers.file.clone();
        off_thread(move || file.read_providers()).await
    }

    pub(super) async fn provider_entry(&self, name: Option<&str>) -> Result<(String, ProviderEntry)> {
        let all = self.providers().await?;
        let Some(name) = name.or(all.keys().next().map(String::as_str)) else {
            let path = self.servers.file.path().display();
            let advice =
                format!("There is no model to chat with. Add one in Settings > Chat, or under \"chat\" in {path}.");
            return Err(HostError::new(ErrorCode::Config, advice));
        };
        let entry = all.get(name).ok_or_else(|| unknown(name, &all))?;
        let entry = ProviderEntry::parse(entry).and_then(ProviderEntry::complete);
        Ok((name.to_owned(), entry.map_err(|cause| unfit(name, cause))?))
    }

    async fn make_ready(&self, name: String, entry: ProviderEntry, typed_key: Option<&str>) -> Result<Provider> {
        let secrets = self.servers.secrets();
        let address = expand_text(&entry.url, secrets).await?;
        in_url(&address).into_iter().for_each(|secret| secrets.mask().add(&address[secret]));
        let url = parse_url(&address).map_err(|cause| unfit(&name, cause))?;
        let key = match (typed_key, &entry.key) {
            (Some(typed), _) => typed.to_owned(),
            (None, Some(written)) => expand_text(written, secrets).await?.trim().to_owned(),
            (None, None) => String::new(),
        };
        // Local servers take any key, so people write a word such as "ollama", which is no secret.
        if !is_loopback(&url) || !key.chars().all(|c| c.is_ascii_alphabetic() || c == '-') {
            secrets.mask().add(&key);
        }

        let mut headers = HeaderMap::new();
        let bearer = header_value(&format!("Bearer {key}")).ok_or_else(|| unfit(&name, UNFIT_KEY))?;
        if entry.api == ChatApi::AgUi && !key.is_empty() {
            headers.insert(AUTHORIZATION, bearer);
        }
        for (header, value) in &entry.headers {
            let value = expand_text(value, secrets).await?;
            in_value(header, &value).into_iter().for_each(|secret| secrets.mask().add(&value[secret]));
            let fit = HeaderName::try_from(header).ok().zip(header_value(&value));
            let (header, value) = fit
                .ok_or_else(|| unfit(&name, format!("The header \"{header}\" has a character that cannot be sent.")))?;
            headers.insert(header, value);
        }
        let origin = url.origin();
        let redirects = Policy::custom(move |attempt| {
            let stays = attempt.url().origin() == origin && attempt.previous().len() <= MOST_REDIRECTS;
            if stays { attempt.follow() } else { attempt.stop() }
        });
        let http = client_for(&url).default_headers(headers).redirect(redirects).build();
        let http = http.map_err(|error| unfit(&name, format!("HTTP could not be set up: {error}.")))?;
        let key = if key.is_empty() { None } else { Some(key.into()) };
        Ok(Provider {
            name,
            api: entry.api,
            url,
            model: entry.model,
            key,
            proposes: entry.proposes,
            searches_memory: entry.searches_memory,
            http,
            written_url: entry.url,
        })
    }
}

const UNFIT_KEY: &str = "The key has a character that cannot be sent. Paste it again.";

fn header_value(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::try_from(text).ok().filter(|_| text.is_ascii())?;
    value.set_sensitive(true);
    Some(value)
}

fn parse_url(address: &str) -> std::result::Result<Url, &'static str> {
    let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("The address must start with http:// or https://.")
}

/// A key that was typed out, and so belongs in the keyring.
fn typed_key(draft: &ProviderDraft) -> Option<&str> {
    draft.key.as_deref().map(str::trim).filter(|key| !key.is_empty() && !has_variables(key))
}

fn check_name(draft: &ProviderDraft, all: &Entries) -> Result<()> {
    if draft.is_new { save::check_new_name(all, &draft.name, "model or agent") } else { Ok(()) }
}

/// The entry as `draft` leaves it. What the editor does not show stays.
fn apply(draft: &ProviderDraft, all: &Entries) -> Result<Map<String, Value>> {
    let (name, address) = (draft.name.trim(), draft.url.trim());
    let before = if draft.is_new { &Value::Null } else { all.get(name).ok_or_else(|| unknown(name, all))? };
    if !has_variables(address) {
        let url = parse_url(address).map_err(|cause| HostError::in_field("url", cause))?;
        let has_key =
            url.password().is_some() || url.query_pairs().any(|(name, _)| name == "key" || is_secret_name(&name));
        if has_key && before["url"] != address {
            return Err(HostError::in_field(
                "url",
                "The address holds a key. Put that under Key, where it is kept safe.",
            ));
        }
    }
    if typed_key(draft).is_some_and(|key| header_value(key).is_none()) {
        return Err(HostError::in_field("key", UNFIT_KEY));
    }
    let site = |address: &str| parse_url(address).map_or_else(|_| address.to_owned(), |url| site_of(&url));
    let has_moved = before["url"].as_str().is_some_and(|old| site(old) != site(address));
    if has_moved {
        if draft.key.is_none() && !before["key"].is_null() {
            return Err(HostError::in_field("key", "The saved key is for another site. Enter the key for this one."));
        }
        if before["headers"].as_object().is_some_and(|headers| !headers.is_empty()) {
            let advice = "Its headers in mcp.json are for another site. Add this address as a new entry.";
            return Err(HostError::in_field("url", advice));
        }
    }

    let mut entry = before.as_object().cloned().unwrap_or_default();
    // The person allowed that for the site that they were shown.
    if has_moved {
        entry.shift_remove(SEARCH_MEMORY);
    }
    let mut put = |key: &str, text: &str| match text.trim() {
        "" => drop(entry.shift_remove(key)),
        text => drop(entry.insert(key.to_owned(), json!(text))),
    };
    put("api", json!(draft.api).as_str().unwrap_or_default());
    put("url", address);
    put("model", if draft.api == ChatApi::AgUi { "" } else { &draft.model });
    draft.key.iter().for_each(|key| put("key", key));
    Ok(entry)
}

fn site_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

fn view(name: &str, raw: &Value) -> ProviderView {
    let text = |key: &str| raw[key].as_str().unwrap_or_default().trim().to_owned();
    let entry = ProviderEntry::parse(raw).and_then(ProviderEntry::complete);
    let site = match parse_url(&text("url")) {
        Ok(url) if is_loopback(&url) => None,
        Ok(url) => Some(site_of(&url)),
        Err(_) => Some(text("url")),
    };
    ProviderView {
        name: name.to_owned(),
        api: entry.as_ref().ok().map(|entry| entry.api),
        url: text("url"),
        site,
        model: text("model"),
        has_key: !text("key").is_empty(),
        proposes: entry.as_ref().is_ok_and(|entry| entry.proposes),
        searches_memory: entry.as_ref().is_ok_and(|entry| entry.searches_memory),
        problem: entry.err().map(|cause| cause.to_string()),
    }
}

fn unfit(name: &str, cause: impl std::fmt::Display) -> HostError {
    HostError::new(ErrorCode::Config, format!("\"{name}\" cannot be used. {cause}"))
}

fn unknown(name: &str, all: &Entries) -> HostError {
    let known = all.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    let known = if known.is_empty() { "none" } else { &known };
    HostError::new(ErrorCode::Config, format!("There is no model or agent named \"{name}\". mcp.json has {known}."))
}
