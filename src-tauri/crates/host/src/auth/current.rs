//! An account's sign-in as this process last read it, so that a request does not wait for the keyring.

use std::sync::Arc;

use reqwest::{RequestBuilder, Response};

use super::store::{Record, Tokens};
use crate::net::Challenge;

#[derive(Clone, Default)]
pub(crate) struct Current {
    pub(super) stamp: Option<String>,
    pub(super) record: Option<Arc<Record>>,
    pub(super) unreadable: bool,
    /// The server turned these tokens down, and a refresh did not help.
    pub(super) refused: bool,
}

impl Current {
    pub(super) fn tokens(&self) -> Option<&Tokens> {
        self.record.as_ref()?.tokens.as_ref()
    }

    pub(super) fn grant(&self) -> Option<&str> {
        self.record.as_ref().map(|record| record.grant.as_str())
    }

    pub(super) fn can_refresh(&self) -> bool {
        !self.refused && self.tokens().is_some_and(|tokens| tokens.refresh.is_some())
    }

    pub(super) fn challenge_in(&self, response: &Response) -> Option<Challenge> {
        Challenge::of(response, self.stamp.clone())
    }

    pub(super) fn authorize(&self, request: RequestBuilder) -> RequestBuilder {
        match self.tokens() {
            Some(tokens) => request.bearer_auth(&tokens.access),
            None => request,
        }
    }
}
