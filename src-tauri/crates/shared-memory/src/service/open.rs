//! The open agent-memory-server.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures::FutureExt;
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::found::{Found, PAGE, Page, TOPIC, all_pages, recollections, with_spares};
use super::http::{Answer, Http};
use super::{FARTHEST, Recollection, Record, Reply, Service, ServiceError};

const MEMORIES: &str = "long-term-memory";
/// In bytes. The usual small embedding models take 512 tokens.
const SURELY_EMBEDDED: usize = 500;
/// Starts the entity that holds a text which the embedding model cannot take.
const CARRIED: &str = "midcall-text-";

pub(super) struct OpenServer {
    pub(super) http: Http,
    pub(super) user: String,
}

#[derive(Deserialize)]
struct Memory {
    id: String,
    text: String,
    user_id: Option<String>,
    namespace: Option<String>,
    session_id: Option<String>,
    memory_type: Option<String>,
    topics: Option<Vec<String>>,
    entities: Option<Vec<String>>,
    dist: Option<f64>,
}

#[derive(Deserialize)]
struct Memories {
    memories: Vec<Memory>,
}

#[derive(Deserialize)]
struct Acknowledged {
    #[serde(rename = "status")]
    _status: String,
}

/// The text of a record whose own text is in an entity.
fn stand_in(id: &str) -> String {
    format!("Midcall record {id}")
}

impl Memory {
    fn carried_text(&self) -> Option<String> {
        if self.text != stand_in(&self.id) {
            return None;
        }
        let encoded = self.entities.iter().flatten().find_map(|entity| entity.strip_prefix(CARRIED))?;
        String::from_utf8(URL_SAFE_NO_PAD.decode(encoded).ok()?).ok()
    }

    fn into_found(self) -> Found {
        Found {
            record: Record { text: self.carried_text().unwrap_or(self.text), id: self.id },
            user: self.user_id,
            topics: self.topics.unwrap_or_default(),
            source: self.namespace.filter(|name| !name.is_empty()).or(self.session_id),
            is_message: self.memory_type.as_deref() == Some("message"),
        }
    }
}

impl OpenServer {
    async fn ask(&self, mut search: Value) -> Result<Answer, ServiceError> {
        search["user_id"] = json!({ "eq": self.user });
        search["recency_boost"] = json!(false);
        self.http.send(Method::POST, self.http.url(&[MEMORIES, "search"]), Some(&search)).await
    }

    /// A create embeds its text after it has answered, and drops one that is too long. A search fails at once.
    async fn can_embed(&self, text: &str) -> Result<bool, ServiceError> {
        if text.len() <= SURELY_EMBEDDED {
            return Ok(true);
        }
        let answer = self.ask(json!({ "text": text, "search_mode": "semantic", "limit": 1 })).await?;
        if matches!(answer.status, StatusCode::INTERNAL_SERVER_ERROR | StatusCode::BAD_REQUEST) {
            return Ok(false);
        }
        answer.read::<Memories>().map(|_| true)
    }

    /// Its `next_offset` and `total` say nothing, so a short page is the last.
    async fn page(&self, offset: usize) -> Result<Page<usize>, ServiceError> {
        let list = json!({ "search_mode": "keyword", "topics": { "any": [TOPIC] }, "limit": PAGE, "offset": offset });
        let Memories { memories } = self.ask(list).await?.read()?;
        let next = if memories.len() < PAGE { None } else { Some(offset + PAGE) };
        Ok(Page { found: memories.into_iter().map(Memory::into_found).collect(), next })
    }
}

impl Service for OpenServer {
    fn create<'a>(&'a self, Record { id, text }: &'a Record) -> Reply<'a, ()> {
        async move {
            // The server merges only within a namespace, so this keeps them apart from other agents' memories.
            let mut memory = json!({
                "id": id, "text": text, "user_id": self.user, "namespace": TOPIC,
                "memory_type": "semantic", "topics": [TOPIC], "pinned": true,
            });
            if !self.can_embed(text).await? {
                memory["text"] = stand_in(id).into();
                memory["entities"] = json!([format!("{CARRIED}{}", URL_SAFE_NO_PAD.encode(text))]);
            }
            let body = json!({ "memories": [memory], "deduplicate": false });
            let answer = self.http.send(Method::POST, self.http.url(&[MEMORIES, ""]), Some(&body)).await?;
            answer.read::<Acknowledged>().map(drop)
        }
        .boxed()
    }

    fn get<'a>(&'a self, id: &'a str) -> Reply<'a, Option<Record>> {
        async move {
            let answer = self.http.send(Method::GET, self.http.url(&[MEMORIES, id]), None).await?;
            let memory = answer.read_if_there::<Memory>()?.filter(|memory| memory.id == id);
            Ok(memory.and_then(|memory| memory.into_found().into_own(&self.user)))
        }
        .boxed()
    }

    fn delete<'a>(&'a self, id: &'a str) -> Reply<'a, ()> {
        async move {
            let mut url = self.http.url(&[MEMORIES]);
            url.query_pairs_mut().append_pair("memory_ids", id);
            self.http.send(Method::DELETE, url, None).await?.read::<Acknowledged>().map(drop)
        }
        .boxed()
    }

    fn list(&self) -> Reply<'_, Vec<Record>> {
        all_pages(&self.user, 0, |offset| self.page(offset)).boxed()
    }

    fn search<'a>(&'a self, text: &'a str, limit: usize) -> Reply<'a, Vec<Recollection>> {
        async move {
            // Without a text it would list everything.
            if text.trim().is_empty() {
                return Ok(Vec::new());
            }
            let search = json!({
                "text": text, "search_mode": "semantic", "topics": { "ne": TOPIC },
                "distance_threshold": FARTHEST, "limit": with_spares(limit),
            });
            let Memories { memories } = self.ask(search).await?.read()?;
            let near = memories.into_iter().filter(|memory| memory.dist.is_some_and(|distance| distance <= FARTHEST));
            Ok(recollections(near.map(Memory::into_found), &self.user, limit))
        }
        .boxed()
    }
}
