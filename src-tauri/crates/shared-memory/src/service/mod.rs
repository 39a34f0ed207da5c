//! The two APIs of Redis Agent Memory behind one interface. Nothing here knows what a record's text means.

mod found;
mod http;
mod open;
mod redis;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
pub use midcall_host::api::Recollection;
pub use midcall_host::shared_memory::{Account, Api};
use midcall_host::{ErrorCode, HostError};

use self::http::Http;
use self::open::OpenServer;
use self::redis::RedisService;

/// The cosine distance beyond which a memory is about something else.
const FARTHEST: f64 = 0.5;

/// Sends nothing yet.
pub fn connect(account: Account) -> Result<Arc<dyn Service>, ServiceError> {
    let (http, user) = (Http::new(&account)?, account.user);
    Ok(match account.api {
        Api::Open => Arc::new(OpenServer { http, user }),
        Api::Redis { store } => Arc::new(RedisService { http, store, user }),
    })
}

/// One of Midcall's own records.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    pub id: String,
    pub text: String,
}

/// None holds the key, a record's text or the service's own words, so each may be logged.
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

impl From<ServiceError> for HostError {
    fn from(error: ServiceError) -> Self {
        Self::new(ErrorCode::Connection, error.to_string())
    }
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
