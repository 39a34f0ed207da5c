//! Why a call has no result.

use serde_json::{Value, json};

use crate::api::Offer;
use crate::questions::Miss;
use crate::wire::Fault;

#[derive(Debug)]
pub(super) struct Failure {
    pub(super) message: String,
    pub(super) offer: Option<Offer>,
    /// The server's JSON-RPC error object, for a client to get unchanged.
    pub(super) rpc: Option<Value>,
    /// The request may have arrived, and no reply did.
    is_unsure: bool,
}

impl Failure {
    pub(super) fn unanswered(cause: String) -> Self {
        Self { is_unsure: true, ..cause.into() }
    }

    /// For a tool that it could harm to run twice.
    pub(super) fn warning_of_effects(self) -> Self {
        if !self.is_unsure {
            return self;
        }
        let message = format!("{} The tool may or may not have run.", self.message);
        Self { message, offer: Some(Offer::RunAgain), ..self }
    }

    /// What a server says of a failure may quote the arguments. Midcall's own sentence comes first, and ends at a colon.
    pub(super) fn plain_cause(&self) -> String {
        match &self.rpc {
            Some(error) => format!("The server replied with error {}.", error["code"]),
            None => self.message.lines().next().and_then(|line| line.split(": ").next()).unwrap_or_default().to_owned(),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { message, offer: None, rpc: None, is_unsure: false }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let Fault::Rpc { code, message, data } = &fault else {
            return Self { is_unsure: matches!(fault.miss(), Miss::Unsure(_)), ..fault.to_string().into() };
        };
        let mut rpc = json!({ "code": code, "message": message });
        if !data.is_null() {
            rpc["data"] = data.clone();
        }
        Self { rpc: Some(rpc), ..fault.to_string().into() }
    }
}
