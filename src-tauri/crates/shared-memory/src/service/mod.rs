//! The two APIs of Redis Agent Memory behind one interface. Nothing here knows what a record's text means.

use std::time::Duration;

use futures::future::BoxFuture;
use secrecy::SecretString;
use url::Url;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Api {
    /// The open agent-memory-server.
    Open,
    /// The Redis Agent Memory service.
    Redis { store: String },
}

#[derive(Debug, Clone)]
pub struct Account {
    pub api: Api,
    pub url: Url,
    pub user: String,
    pub key: Option<SecretString>,
}

/// One of Midcall's own records.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    pub id: String,
    pub text: String,
}

/// Something that another agent knows about the person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recollection {
    pub text: String,
    /// Where the service says that it came from.
    pub source: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ServiceError {
    #[error("The memory service could not be reached: {0}")]
    Unreachable(String),
    #[error("The memory service refused the key.")]
    KeyRefused,
    #[error("The memory service is busy.")]
    Busy { wait: Option<Duration> },
    /// Sending the same again will not help.
    #[error("The memory service refused the request: {0}")]
    Refused(String),
    #[error("The memory service sent a reply that Midcall cannot read: {0}")]
    Unreadable(String),
}

pub type Reply<'a, T> = BoxFuture<'a, Result<T, ServiceError>>;

/// Every method ends within a time limit, and returns only records of the account's own user.
pub trait Service: Send + Sync {
    /// Success only means that the service has queued it. It has arrived once `get` returns it.
    fn create<'a>(&'a self, record: &'a Record) -> Reply<'a, ()>;
    fn get<'a>(&'a self, id: &'a str) -> Reply<'a, Option<Record>>;
    fn delete<'a>(&'a self, id: &'a str) -> Reply<'a, ()>;
    /// All of Midcall's own records.
    fn list(&self) -> Reply<'_, Vec<Record>>;
    /// The closest first, and never one of Midcall's own records.
    fn search<'a>(&'a self, text: &'a str, limit: usize) -> Reply<'a, Vec<Recollection>>;
}
