//! The two requests that installing makes: a search of the registry, and the download of a listed bundle.

use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::archive::{Bundle, LARGEST_FILE, too_large};
use super::json::{at, list, word};
use super::listing::{Download, about};
use super::{Installs, refusal};
use crate::api::{RegistryEntry, RegistryPage, RegistrySetting};
use crate::config::draft::parse_url;
use crate::files::off_thread;
use crate::net::{Fault, body_up_to, client_for};
use crate::text::digest;
use crate::{ErrorCode, HostError, Result};

const OFFICIAL: &str = "https://registry.modelcontextprotocol.io";
const STATUS_KEY: &str = "io.modelcontextprotocol.registry/official";
const PAGE_SIZE: &str = "20";
const LARGEST_PAGE: usize = 16 << 20;
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

impl Installs {
    pub(crate) fn registry_setting(&self) -> Result<RegistrySetting> {
        let url = self.servers.file.registry()?;
        Ok(RegistrySetting { is_default: url.is_none(), url: url.unwrap_or_else(|| OFFICIAL.to_owned()) })
    }

    /// An empty address restores the official one.
    pub(crate) async fn set_registry(&self, url: &str) -> Result<RegistrySetting> {
        let url = Some(url.trim().to_owned()).filter(|url| !url.is_empty() && url != OFFICIAL);
        url.as_deref().map(search_url).transpose()?;
        self.servers.change_config(move |file| file.set_registry(url)).await?;
        self.registry_setting()
    }

    pub(crate) async fn search_registry(&self, query: &str, cursor: Option<&str>) -> Result<RegistryPage> {
        let mut url = search_url(&self.registry_setting()?.url)?;
        let search = Some(query.trim()).filter(|query| !query.is_empty());
        let wishes = [("search", search), ("version", Some("latest")), ("limit", Some(PAGE_SIZE)), ("cursor", cursor)];
        url.query_pairs_mut().extend_pairs(wishes.into_iter().filter_map(|(name, value)| Some((name, value?))));
        let page = get("The registry", &url, LARGEST_PAGE).await?;
        let page = page.ok_or_else(|| failure("The registry sent a page over the limit of 16 MiB.".into()))?;
        let page: Value = serde_json::from_slice(&page).unwrap_or_default();
        if page.get("servers").is_none() {
            return Err(failure("The reply is not a list of servers. Check the registry's address.".into()));
        }
        let next = word(at(&page, "metadata"), "nextCursor").filter(|next| Some(next.as_str()) != cursor);
        Ok(RegistryPage { entries: list(&page, "servers").iter().filter_map(entry).collect(), next })
    }
}

fn search_url(address: &str) -> Result<Url> {
    let mut url = parse_url(address).map_err(|_| {
        HostError::in_field("address", "The registry's address must be a URL, such as https://registry.example.com.")
    })?;
    let base = url.path().trim_end_matches('/').trim_end_matches("/v0.1/servers").trim_end_matches("/v0.1");
    url.set_path(&format!("{base}/v0.1/servers"));
    Ok(url)
}

fn entry(item: &Value) -> Option<RegistryEntry> {
    let (document, status) = (&item["server"], &item["_meta"][STATUS_KEY]["status"]);
    if !document["name"].is_string() || status == "deleted" {
        return None;
    }
    Some(RegistryEntry { about: about(document), deprecated: status == "deprecated", document: document.to_string() })
}

pub(super) async fn fetch_bundle(download: Download) -> Result<Bundle> {
    let bytes = get("The bundle's site", &download.url, LARGEST_FILE).await?.ok_or_else(too_large)?;
    off_thread(move || match digest(&bytes) {
        found if found == download.sha256 => Bundle::open(bytes),
        found => Err(refusal(format!(
            "The download is not the file that was published: its SHA-256 is {found}, and should be {}.",
            download.sha256
        ))),
    })
    .await
}

/// `None` for a body over `limit` bytes.
async fn get(site: &str, url: &Url, limit: usize) -> Result<Option<Vec<u8>>> {
    let explain = |error: reqwest::Error| {
        failure(match Fault::from(error) {
            Fault::Unreachable(cause) => format!("{site} is out of reach. You may be offline. {cause}"),
            Fault::ReplyLost => format!("{site} stopped answering. You may be offline."),
            other => other.to_string(),
        })
    };
    let client = client_for(url).read_timeout(LONGEST_SILENCE).build().map_err(explain)?;
    let response = client.get(url.clone()).send().await.map_err(explain)?;
    if !response.status().is_success() {
        let advice = if response.status().as_u16() == 404 { "Its address may be wrong." } else { "Try again later." };
        return Err(failure(format!("{site} answered HTTP {}. {advice}", response.status())));
    }
    body_up_to(limit, response).await.map_err(explain)
}

fn failure(message: String) -> HostError {
    HostError::new(ErrorCode::Connection, message)
}
