//! Tells Activity about a call's secrets and its end.

use serde_json::{Map, Value};

use super::{CallEnd, Failure, LiveCall};
use crate::activity;
use crate::servers::Item;

pub(super) fn record_secrets(call: &LiveCall, item: Option<&Item>, arguments: &Map<String, Value>) {
    if let Some(item) = item.filter(|_| !arguments.is_empty()) {
        call.log.secrets(item.form().secret_fields().map(str::to_owned), arguments);
    }
}

pub(super) fn record_end(call: &LiveCall, outcome: &Result<Value, Failure>) {
    let plain_cause;
    call.log.ended(match outcome {
        Ok(result) => activity::Ended::Result(result),
        Err(_) if call.ended.reason() == Some(CallEnd::Stopped) => activity::Ended::Stopped,
        Err(failure) => {
            plain_cause = failure.plain_cause();
            activity::Ended::Failed { cause: &failure.message, plain_cause: &plain_cause }
        }
    });
}
