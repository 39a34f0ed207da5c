//! Why a call has no result.

use serde_json::{Value, json};

use crate::api::Offer;
use crate::wire::Fault;

pub(super) const MAY_HAVE_RUN: &str =
    "The connection broke before the server replied, so the tool may or may not have run.";

#[derive(Debug)]
pub(super) struct Failure {
    pub(super) message: String,
    pub(super) offer: Option<Offer>,
    /// The server's JSON-RPC error object, for a client to get unchanged.
    pub(super) rpc: Option<Value>,
}

impl Failure {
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
        Self { message, offer: None, rpc: None }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match &fault {
            Fault::ReplyLost => Self { offer: Some(Offer::RunAgain), ..MAY_HAVE_RUN.to_owned().into() },
            Fault::Rpc { code, message, data } => {
                let mut rpc = json!({ "code": code, "message": message });
                if !data.is_null() {
                    rpc["data"] = data.clone();
                }
                Self { rpc: Some(rpc), ..fault.to_string().into() }
            }
            fault => fault.to_string().into(),
        }
    }
}
