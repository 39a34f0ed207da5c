//! Why a call has no result.

use serde_json::{Value, json};

use crate::activity::CallLog;
use crate::api::Offer;
use crate::bulk;
use crate::net::Fault;
use crate::questions::{Miss, RoundError};
use crate::text::own_words;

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

    /// What a server says of a failure may quote the arguments.
    pub(super) fn plain_cause(&self) -> String {
        match &self.rpc {
            Some(error) => format!("The server replied with error {}.", error["code"]),
            None => own_words(&self.message).to_owned(),
        }
    }
}

/// A server that fails often quotes what it was given. A result that is no error stays as it is.
pub(super) fn without_secrets(mut outcome: Result<Value, Failure>, log: &CallLog) -> Result<Value, Failure> {
    match &mut outcome {
        Ok(result) if result["isError"] == true => {
            let redactor = log.for_failures();
            hide_in_result(result, |part| redactor.hide_known(part));
        }
        Ok(_) => {}
        Err(Failure { message, rpc, .. }) => {
            let redactor = log.for_failures();
            *message = redactor.hide(message);
            for (key, part) in rpc.iter_mut().filter_map(Value::as_object_mut).flatten() {
                if key != "code" {
                    bulk::change(part, |part| redactor.hide_known(part));
                }
            }
        }
    }
    outcome
}

/// Gives `hide` each part of a tool's result that may quote a secret. A password such as "text" must not change a
/// block's `type`, and a picture is no text.
pub fn hide_in_result(result: &mut Value, hide: impl Fn(&mut Value)) {
    for (key, part) in result.as_object_mut().into_iter().flatten() {
        match (key.as_str(), part) {
            ("content", Value::Array(blocks)) => {
                for block in blocks {
                    for pointer in ["/text", "/uri", "/resource/text", "/resource/uri"] {
                        block.pointer_mut(pointer).into_iter().for_each(&hide);
                    }
                }
            }
            ("content" | "structuredContent" | "_meta", part) => bulk::change(part, &hide),
            _ => {}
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
            return Self { is_unsure: matches!(Miss::of(&fault), Miss::Unsure(_)), ..fault.to_string().into() };
        };
        let mut rpc = json!({ "code": code, "message": message });
        if !data.is_null() {
            rpc["data"] = data.clone();
        }
        Self { rpc: Some(rpc), ..fault.to_string().into() }
    }
}

impl From<RoundError> for Failure {
    fn from(error: RoundError) -> Self {
        error.to_string().into()
    }
}
