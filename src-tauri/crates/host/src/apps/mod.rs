//! MCP Apps: the pages that servers bring along, for a tool's result or for a question.
//!
//! Messages to and from a frame pass through the window, but what a frame may do is decided here.

mod frames;
mod page;
mod permissions;
mod policy;
mod relay;

use std::sync::Arc;

use parking_lot::Mutex;

use self::frames::Frames;
use crate::Result;
use crate::api::{AppReply, AppRequest};
use crate::calls::Calls;
use crate::events::Events;
use crate::library::Library;
use crate::panels::Panels;
use crate::questions::Questions;
use crate::servers::Servers;

pub struct Apps {
    servers: Arc<Servers>,
    calls: Calls,
    questions: Questions,
    library: Arc<Library>,
    panels: Arc<Panels>,
    events: Events,
    frames: Mutex<Frames>,
}

impl Apps {
    pub(crate) fn new(
        servers: Arc<Servers>,
        calls: Calls,
        questions: Questions,
        library: Arc<Library>,
        panels: Arc<Panels>,
        events: Events,
    ) -> Arc<Self> {
        Arc::new(Self { servers, calls, questions, library, panels, events, frames: Mutex::default() })
    }

    pub(crate) async fn handle(&self, request: AppRequest) -> Result<AppReply> {
        let done = |()| AppReply::Done;
        match request {
            AppRequest::Open { subject, retry } => {
                if retry {
                    self.forgive_hang(&subject);
                }
                self.open(subject).await.map(AppReply::Open)
            }
            AppRequest::Check { frame } => self.live(&frame).map(|_| AppReply::Done),
            AppRequest::Close { frame, fault } => {
                self.close(&frame, fault);
                Ok(AppReply::Done)
            }
            AppRequest::Relay { frame, method, params } => {
                self.relay(&frame, &method, &params).await.map(AppReply::Relay)
            }
            AppRequest::Answer { frame, result } => self.answer(&frame, &result).map(done),
            AppRequest::ReadCall { id } => self.calls.for_its_app(id).map(AppReply::ReadCall),
            AppRequest::List => self.permissions().await.map(AppReply::List),
            AppRequest::Decide { server, identity, decision } => {
                self.decide(server, identity, decision).await.map(done)
            }
        }
    }
}
