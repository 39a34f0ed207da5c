//! Opens a session's GET stream, and opens it again. rmcp would soon go on without one, deaf to the questions sent there.

use std::sync::Arc;
use std::time::Duration;

use http::Method;
use reqwest::Request;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::StreamableHttpError::{
    self, Client, ServerDoesNotSupportSse, SessionExpired,
};
use tokio::time::{Instant, sleep, timeout};

use super::Listener;
use super::listening::{LONGEST_PAUSE, Listening};
use super::reply::{Refusal, is_event_stream};
use super::sending::{LAST_EVENT_ID, Repeat, Sender};
use super::session::{forgotten, probe};
use super::sse::{Events, common_events};
use crate::net::Fault;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// For a server that has never granted a stream, or closes each at once. It works without one.
const LONGEST_IDLE_PAUSE: Duration = Duration::from_secs(60);
/// How long calls are held for a stream that is refused.
const LONGEST_OUTAGE: Duration = Duration::from_secs(7);
const GOODBYE_DEADLINE: Duration = Duration::from_secs(2);

type Opened = Result<Events, StreamableHttpError<Fault>>;

/// How rmcp resumes a stream.
pub(super) fn retries() -> ExponentialBackoff {
    let mut retries = ExponentialBackoff::default();
    (retries.max_times, retries.base_duration) = (Some(5), FIRST_PAUSE);
    retries
}

fn pause_after(failures: u32, longest: Duration) -> Duration {
    FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(failures)).min(longest)
}

pub(super) struct CommonStream<'a> {
    pub(super) sender: &'a Sender,
    pub(super) listening: &'a Listening,
    pub(super) listener: &'a Arc<dyn Listener>,
}

impl CommonStream<'_> {
    /// 409 says that the server has yet to notice that the last stream broke.
    pub(super) fn may_come(fault: &Fault) -> bool {
        fault.may_pass() || matches!(fault, Fault::Status { status: 409, .. })
    }

    pub(super) async fn try_once(&self, request: &Request, repeat: Repeat) -> Opened {
        let refusal = match self.sender.send(request, repeat).await.map_err(Client)? {
            Ok(response) if is_event_stream(&response) => return Ok(common_events(response, self.listener.clone())),
            Ok(response) => Refusal::read(response, None).await,
            Err(refusal) => refusal,
        };
        if !self.listening.awaits_first() && forgotten(self.sender, request, &refusal, "ping").await.is_some() {
            return Err(SessionExpired);
        }
        Err(Client(refusal.challenge.clone().map_or_else(|| refusal.fault(), Fault::SignIn)))
    }

    pub(super) async fn open(&self, request: Request) -> Opened {
        if let Some(more) = self.listening.empty_streams().checked_sub(1) {
            sleep(pause_after(more, LONGEST_IDLE_PAUSE)).await;
        }
        let opened = if self.listening.awaits_first() { self.first(request).await } else { self.again(request).await };
        self.listening.settled();
        opened.map(|events| self.listening.follow(events))
    }

    async fn first(&self, request: Request) -> Opened {
        let mut failures = 0;
        loop {
            match self.try_once(&request, Repeat::Never).await {
                Err(Client(fault)) if Self::may_come(&fault) => {
                    sleep(pause_after(failures, LONGEST_IDLE_PAUSE).max(fault.retry_after().unwrap_or_default())).await;
                }
                Err(Client(_)) => return Err(ServerDoesNotSupportSse),
                opened => return opened,
            }
            failures += 1;
        }
    }

    /// This server has granted a stream before, so any refusal is for now.
    async fn again(&self, mut request: Request) -> Opened {
        let (mut since, mut failures) = (Instant::now(), 0);
        loop {
            let fault = match self.try_once(&request, Repeat::Never).await {
                Err(Client(fault)) => fault,
                opened => return opened,
            };
            if let (Fault::SignIn(_), Some(account)) = (&fault, &self.sender.account) {
                self.listening.settled();
                account.tokens_changed().await;
                self.listening.await_next();
                (since, failures) = (Instant::now(), 0);
                continue;
            }
            if !Self::may_come(&fault) {
                // It may have forgotten that event.
                request.headers_mut().remove(LAST_EVENT_ID);
            }
            if since.elapsed() < LONGEST_OUTAGE {
                self.listening.delayed();
            } else if matches!(fault, Fault::Status { .. }) && self.listener.waiting() > self.listening.held_calls() {
                // A new session would cost these calls and forms.
                self.listening.settled();
            } else {
                return Err(self.leave(request, &fault).await);
            }
            sleep(pause_after(failures, LONGEST_PAUSE).max(fault.retry_after().unwrap_or_default())).await;
            failures += 1;
        }
    }

    /// Gives the session up. If the server is there, rmcp begins another, and sends the calls that were held.
    async fn leave(&self, mut request: Request, fault: &Fault) -> StreamableHttpError<Fault> {
        if probe(self.sender, "ping", &request)
            .await
            .is_none_or(|reply| reply.is_err_and(|it| it.status.is_server_error()))
        {
            self.listener.broke(&fault.to_string());
            return ServerDoesNotSupportSse;
        }
        self.listening.abandon();
        *request.method_mut() = Method::DELETE;
        let _ = timeout(GOODBYE_DEADLINE, self.sender.send(&request, Repeat::Never)).await;
        SessionExpired
    }
}
