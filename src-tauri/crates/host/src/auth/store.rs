//! One entry's sign-in at rest: a record in the keyring, and beside it small files that hold nothing secret.
//!
//! The stamp file changes with each write. So a process notices another's sign-in, refresh or sign-out without asking
//! the keyring, and a server that never signed in does not touch the keyring at all.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use oauth2::CsrfToken;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use url::Url;

use super::error::{Result, SignInError};
use crate::files;
use crate::log_file::OrLog;
use crate::net::Challenge;
use crate::secrets::Secrets;
use crate::text::digest;

/// Has no `Debug`, so that it cannot be logged.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// The only address that the tokens go to.
    pub(super) url: String,
    /// The only authorization server that the client is shown to.
    pub(super) issuer: String,
    pub(super) site: String,
    /// Empty when it is left out.
    pub(super) resource: String,
    pub(super) token_endpoint: String,
    pub(super) revocation_endpoint: Option<String>,
    pub(super) client: Client,
    /// New with each trip through the browser, and kept by a refresh.
    pub(super) grant: String,
    /// Asked for again in a step-up, so that none is lost.
    pub(super) requested_scopes: Vec<String>,
    /// The provider's consent page brought no refresh token, so it is not asked for again.
    #[serde(default)]
    pub(super) consent_was_in_vain: bool,
    pub(super) tokens: Option<Tokens>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Client {
    pub(super) id: String,
    pub(super) secret: Option<String>,
    pub(super) secret_in_body: bool,
    /// The Python SDK wants the id in the body even beside HTTP Basic, which others refuse.
    #[serde(default)]
    pub(super) repeats_id: bool,
    /// The redirect port, if Midcall registered this client itself.
    pub(super) registered_port: Option<u16>,
    /// The entry's `redirectUri` at that time.
    #[serde(default)]
    pub(super) registered_uri: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tokens {
    pub(super) access: String,
    pub(super) refresh: Option<String>,
    /// Shortly before `access` expires, in milliseconds since the Unix epoch. Without it, a 401 tells.
    pub(super) renew_at: Option<u64>,
    pub(super) scopes: Vec<String>,
}

/// What a tool's challenge said, for the URL with this digest.
#[derive(Serialize, Deserialize)]
struct NotedChallenge {
    url: String,
    pointers: Vec<String>,
    scopes: Vec<String>,
}

/// Held across reading, refreshing and writing, by one task of one process at a time.
pub(super) struct Lock {
    _file: File,
}

pub(super) struct Store {
    key: String,
    stamp: PathBuf,
    secrets: Secrets,
}

impl Store {
    pub(super) fn new(folder: &Path, server: &str, secrets: Secrets) -> Self {
        // On the command line a name can be a URL, and that can hold a key.
        let id = &digest(server)[..24];
        Self { key: format!("sign-in/{id}"), stamp: folder.join(id), secrets }
    }

    pub(super) fn is_used(&self) -> bool {
        self.stamp.exists()
    }

    /// `None` unless there is a record for `url`.
    pub(super) fn stamp(&self, url: &Url) -> Option<String> {
        fs::read_to_string(&self.stamp).ok().filter(|stamp| stamp.starts_with(&digest(url.as_str())))
    }

    pub(super) async fn lock(&self) -> Result<Lock> {
        let path = self.stamp.with_extension("lock");
        let locked =
            tokio::task::spawn_blocking(move || files::lock(&path)).await.unwrap_or_else(|lost| Err(lost.into()));
        locked.map(|_file| Lock { _file }).map_err(|error| self.file_error(error))
    }

    /// A record that cannot be understood counts as none, and the next sign-in replaces it.
    pub(super) async fn read(&self) -> Result<Option<Record>> {
        let text = self.secrets.get(&self.key).await?;
        // The parser's message could quote a token.
        let parsed = text.map(|text| serde_json::from_str(text.expose_secret()).map_err(|_| "it is damaged"));
        Ok(parsed.and_then(|parsed| parsed.or_log("A saved sign-in was passed over")))
    }

    /// Succeeds without a keyring too. `Secrets` then holds the record in memory, and tells the person so.
    pub(super) async fn write(&self, record: &Record, _: &Lock) -> Result<()> {
        let _ = self.secrets.set(&self.key, serde_json::json!(record).to_string().into()).await;
        let stamp = format!("{} {}", digest(&record.url), CsrfToken::new_random().secret());
        files::replace(&self.stamp, stamp.as_bytes()).map_err(|error| self.file_error(error))
    }

    pub(super) async fn erase(&self, _: &Lock) -> Result<()> {
        let deleted = self.secrets.delete(&self.key).await;
        fs::remove_file(&self.stamp).map_err(|error| self.file_error(error))?;
        Ok(deleted?)
    }

    /// Leaves word for `midcall login`, which does not run the tool that wanted more.
    pub(super) fn want_scopes(&self, scopes: &[String]) {
        let path = self.stamp.with_extension("scopes");
        if scopes.is_empty() {
            // Most often there is none.
            let _ = fs::remove_file(path);
        } else {
            files::replace(&path, scopes.join(" ").as_bytes()).or_log("The access that a tool wanted was not noted");
        }
    }

    pub(super) fn wanted_scopes(&self) -> Vec<String> {
        let text = fs::read_to_string(self.stamp.with_extension("scopes")).unwrap_or_default();
        text.split_whitespace().map(str::to_owned).collect()
    }

    /// Leaves word for `midcall login`, for a server that lets anyone connect.
    pub(super) fn note_challenge(&self, url: &Url, pointers: Vec<String>, scopes: Vec<String>) {
        let noted = serde_json::json!(NotedChallenge { url: digest(url.as_str()), pointers, scopes }).to_string();
        files::replace(&self.stamp.with_extension("challenge"), noted.as_bytes())
            .or_log("A tool's challenge was not noted");
    }

    pub(super) fn noted_challenge(&self, url: &Url) -> Option<Challenge> {
        let noted: NotedChallenge =
            serde_json::from_slice(&fs::read(self.stamp.with_extension("challenge")).ok()?).ok()?;
        let challenge = Challenge { pointers: noted.pointers, scopes: noted.scopes, ..Challenge::default() };
        (noted.url == digest(url.as_str())).then_some(challenge)
    }

    pub(super) fn forget_challenge(&self) {
        // Most often there is none.
        let _ = fs::remove_file(self.stamp.with_extension("challenge"));
    }

    fn file_error(&self, error: std::io::Error) -> SignInError {
        SignInError::File(self.stamp.clone(), error)
    }
}
