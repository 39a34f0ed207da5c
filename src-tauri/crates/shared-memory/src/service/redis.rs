//! The Redis Agent Memory service.

use futures::FutureExt;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::found::{Found, PAGE, Page, TOPIC, all_pages, recollections, with_spares};
use super::http::{Answer, Http};
use super::{FARTHEST, Recollection, Record, Reply, Service, ServiceError};

/// In characters.
const LONGEST_TEXT: usize = 50_000;
/// The service scales a cosine distance of 2 to 0 into a similarity of 0 to 1.
const LEAST_SIMILARITY: f64 = 1.0 - FARTHEST / 2.0;

pub(super) struct RedisService {
    pub(super) http: Http,
    pub(super) store: String,
    pub(super) user: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Memory {
    id: String,
    text: String,
    owner_id: Option<String>,
    namespace_ref: Option<Namespace>,
    namespace: Option<String>,
    session_id: Option<String>,
    memory_type: Option<String>,
    topics: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Namespace {
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Memories {
    items: Vec<Memory>,
    next_page_token: Option<String>,
}

/// A request can succeed while its one record fails.
#[derive(Deserialize)]
struct Bulk {
    #[serde(alias = "created", alias = "deleted")]
    done: Vec<String>,
}

impl Memory {
    fn into_found(self) -> Found {
        Found {
            record: Record { id: self.id, text: self.text },
            user: self.owner_id,
            topics: self.topics.unwrap_or_default(),
            source: self.namespace_ref.and_then(|it| it.name).or(self.namespace).or(self.session_id),
            is_message: self.memory_type.as_deref() == Some("message"),
        }
    }
}

impl RedisService {
    async fn send(&self, method: Method, last: Option<&str>, body: Option<&Value>) -> Result<Answer, ServiceError> {
        let path: Vec<&str> = ["stores", &self.store, "long-term-memory"].into_iter().chain(last).collect();
        self.http.send(method, self.http.url(&path), body).await
    }

    async fn ask(&self, mut search: Value, topics: Value) -> Result<Memories, ServiceError> {
        search["filter"] = json!({ "ownerId": { "eq": self.user }, "topics": topics });
        search["filterOp"] = json!("all");
        self.send(Method::POST, Some("search"), Some(&search)).await?.read()
    }

    async fn page(&self, token: Option<String>) -> Result<Page<Option<String>>, ServiceError> {
        let mut list = json!({ "limit": PAGE });
        if let Some(token) = token {
            list["pageToken"] = token.into();
        }
        let Memories { items, next_page_token } = self.ask(list, json!({ "eq": TOPIC })).await?;
        let next = next_page_token.filter(|token| !token.is_empty()).map(Some);
        Ok(Page { found: items.into_iter().map(Memory::into_found).collect(), next })
    }
}

impl Service for RedisService {
    fn create<'a>(&'a self, record: &'a Record) -> Reply<'a, ()> {
        async move {
            let Record { id, text } = record;
            if text.chars().count() > LONGEST_TEXT {
                return Err(ServiceError::Refused(format!("it takes at most {LONGEST_TEXT} characters in a record.")));
            }
            let body = json!({ "memories": [{ "id": id, "text": text, "ownerId": self.user, "topics": [TOPIC] }] });
            let Bulk { done } = self.send(Method::POST, None, Some(&body)).await?.read()?;
            if done.contains(id) || self.get(id).await?.as_ref() == Some(record) {
                return Ok(());
            }
            Err(ServiceError::Refused("it did not store the record, which may be too long for it.".to_owned()))
        }
        .boxed()
    }

    fn get<'a>(&'a self, id: &'a str) -> Reply<'a, Option<Record>> {
        async move {
            let memory = self.send(Method::GET, Some(id), None).await?.read_if_there::<Memory>()?;
            Ok(memory.filter(|memory| memory.id == id).and_then(|memory| memory.into_found().into_own(&self.user)))
        }
        .boxed()
    }

    fn delete<'a>(&'a self, id: &'a str) -> Reply<'a, ()> {
        async move {
            let Bulk { done } = self.send(Method::DELETE, None, Some(&json!({ "memoryIds": [id] }))).await?.read()?;
            if done.iter().any(|deleted| deleted == id) || self.get(id).await?.is_none() {
                return Ok(());
            }
            Err(ServiceError::Unreachable("it did not delete the record.".to_owned()))
        }
        .boxed()
    }

    fn list(&self) -> Reply<'_, Vec<Record>> {
        all_pages(&self.user, None, |token| self.page(token)).boxed()
    }

    fn search<'a>(&'a self, text: &'a str, limit: usize) -> Reply<'a, Vec<Recollection>> {
        async move {
            // Without a text it would list everything.
            if text.trim().is_empty() {
                return Ok(Vec::new());
            }
            let search = json!({ "text": text, "similarityThreshold": LEAST_SIMILARITY, "limit": with_spares(limit) });
            let Memories { items, .. } = self.ask(search, json!({ "ne": TOPIC })).await?;
            Ok(recollections(items.into_iter().map(Memory::into_found), &self.user, limit))
        }
        .boxed()
    }
}
