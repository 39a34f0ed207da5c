//! One request to a memory service. An error is in Midcall's own words, since a service's may quote an answer or the key.

use std::error::Error;
use std::time::Duration;

use midcall_host::shared_memory::{body_up_to, client_for, wait_in};
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder, StatusCode};
use secrecy::ExposeSecret;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::{Account, Api, ServiceError};

const TIME_LIMIT: Duration = Duration::from_secs(30);
/// In bytes. There is room for a page of the service's longest records.
const LARGEST_REPLY: usize = 16 << 20;
const LARGEST_ERROR: usize = 64 << 10;
/// What the service's `type`, or the open server's `detail`, means.
const KNOWN_CAUSES: [(&str, &str); 6] = [
    ("/errors/resource-suspended", "the store is suspended"),
    ("/errors/resource-unavailable", "its database is unavailable"),
    ("/errors/database-out-of-memory", "its database is full"),
    ("/errors/invalid-model-credentials", "its embedding model refuses the key that the store has for it"),
    ("/errors/model-quota-exceeded", "its embedding model has run out of quota"),
    ("Long-term memory is disabled", "its long-term memory is switched off"),
];

pub(super) struct Http {
    client: Client,
    /// The address up to `/v1`, which people write with or without that.
    base: Url,
}

/// A reply of any status.
pub(super) struct Answer {
    pub(super) status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Http {
    pub(super) fn new(account: &Account) -> Result<Self, ServiceError> {
        let mut headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]);
        if let Some(key) = &account.key {
            let unfit = |_| ServiceError::Refused("the key has a character that cannot be sent.".to_owned());
            let mut bearer = HeaderValue::try_from(format!("Bearer {}", key.expose_secret())).map_err(unfit)?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        let client = client_for(&account.url).default_headers(headers).redirect(Policy::none()).timeout(TIME_LIMIT);
        // The open server drops a connection after an error, also one in work that it had queued.
        let client = if account.api == Api::Open { client.pool_max_idle_per_host(0) } else { client };
        let mut base = account.url.clone();
        let path = account.url.path().trim_end_matches('/');
        base.set_path(&format!("{}/v1", path.strip_suffix("/v1").unwrap_or(path)));
        Ok(Self { client: client.build().map_err(unreachable)?, base })
    }

    pub(super) fn url(&self, path: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(path);
        }
        url
    }

    pub(super) async fn send(&self, method: Method, url: Url, body: Option<&Value>) -> Result<Answer, ServiceError> {
        let request = self.client.request(method, url);
        let response = body.into_iter().fold(request, RequestBuilder::json).send().await.map_err(unreachable)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = if status.is_success() {
            let too_large = || ServiceError::Unreadable(format!("it is larger than {} MiB.", LARGEST_REPLY >> 20));
            body_up_to(LARGEST_REPLY, response).await.map_err(unreachable)?.ok_or_else(too_large)?
        } else {
            body_up_to(LARGEST_ERROR, response).await.ok().flatten().unwrap_or_default()
        };
        Ok(Answer { status, headers, body })
    }
}

impl Answer {
    pub(super) fn read<T: DeserializeOwned>(&self) -> Result<T, ServiceError> {
        if !self.status.is_success() {
            return Err(self.failure());
        }
        let other = "it is not what this API sends. Check the address, and the kind of service.";
        serde_json::from_slice(&self.body).map_err(|_| ServiceError::Unreadable(other.to_owned()))
    }

    /// `None` for a record that is not there.
    pub(super) fn read_if_there<T: DeserializeOwned>(&self) -> Result<Option<T>, ServiceError> {
        if self.status == StatusCode::NOT_FOUND { Ok(None) } else { self.read().map(Some) }
    }

    /// Only a fault of this one request is `Refused`. A wrong address can be corrected, and then it should be sent again.
    fn failure(&self) -> ServiceError {
        let (status, body) = (self.status.as_u16(), serde_json::from_slice::<Value>(&self.body).unwrap_or_default());
        let known = KNOWN_CAUSES.iter().find(|(sign, _)| body["type"] == *sign || body["detail"] == *sign);
        ServiceError::Unreachable(match (status, known) {
            (_, Some((_, cause))) => format!("{cause} (HTTP {status})."),
            (401 | 403, _) => return ServiceError::KeyRefused,
            (429, _) => return ServiceError::Busy { wait: wait_in(&self.headers) },
            (503, _) if wait_in(&self.headers).is_some() => return ServiceError::Busy { wait: wait_in(&self.headers) },
            (413, _) => return ServiceError::Refused("it is too large (HTTP 413).".to_owned()),
            (400 | 409 | 422, _) => return ServiceError::Refused(format!("it is not valid there (HTTP {status}).")),
            (300..400, _) => {
                let target = self.headers.get(LOCATION).and_then(|to| Url::parse(to.to_str().ok()?).ok());
                let target = target.map_or("another path".to_owned(), |url| url.origin().ascii_serialization());
                format!("it redirects to {target}, and Midcall sends memories only to the address that you entered.")
            }
            (404 | 405, _) if body["type"] == "/errors/resource-not-found" => {
                format!("it has no store with that ID (HTTP {status}).")
            }
            (404 | 405, _) => format!("its API is not at that address (HTTP {status}). Check the kind of service too."),
            (500, _) => "it failed (HTTP 500). Its log says why. Often its embedding model is not set up.".to_owned(),
            _ => format!("it answered HTTP {status}."),
        })
    }
}

fn unreachable(error: reqwest::Error) -> ServiceError {
    let causes = std::iter::successors(error.source(), |cause| (*cause).source());
    ServiceError::Unreachable(match causes.last() {
        _ if error.is_timeout() => "it did not answer in time.".to_owned(),
        Some(cause) if error.is_connect() => format!("{cause}."),
        _ => "the connection broke.".to_owned(),
    })
}
