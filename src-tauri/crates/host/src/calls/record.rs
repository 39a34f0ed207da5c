//! Tells Activity about a call's arguments and its end.

use serde_json::{Map, Value};

use super::Failure;
use crate::activity::{self, SecretFields};
use crate::runs::{Run, RunEnd};
use crate::servers::Item;

/// Until the log knows which of them are secret, no argument is shown.
pub(super) fn record_arguments(call: &Run, item: Option<&Item>, arguments: &Map<String, Value>) {
    if let Some(item) = item
        && !arguments.is_empty()
    {
        call.log.secrets(SecretFields::of(item.form()), arguments);
    }
    call.know_arguments(arguments);
}

pub(super) fn record_end(call: &Run, outcome: &Result<Value, Failure>) {
    let plain_cause;
    call.log.ended(match outcome {
        Ok(result) => activity::Ended::Result(result),
        Err(_) if call.how_it_ended() == Some(RunEnd::Stopped) => activity::Ended::Stopped,
        Err(failure) => {
            plain_cause = failure.plain_cause();
            activity::Ended::Failed { cause: &failure.message, plain_cause: &plain_cause }
        }
    });
}
