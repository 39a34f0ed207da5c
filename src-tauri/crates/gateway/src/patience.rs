//! What an AI app is told while its call waits for the person. The gateway and the wrapper say the same.

use std::time::Duration;

use serde_json::{Value, json};

use crate::shape::{failure, text_block};

pub(crate) const WAITING: &str = "Waiting for the user to answer in Midcall.";
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(5);
/// For a call that finds the result of an identical one, when the model has made other calls in between.
pub(crate) const EARLIER_RESULT: &str = "Midcall: this is the result of your earlier call with these arguments, which \
    had to wait for the user. The tool did not run again. If you meant a new run, call it once more.";
/// A model takes a turn to read that it should come back, and its app has not moved on meanwhile.
const SHORTEST_MODEL_TURN: Duration = Duration::from_secs(3);
const LONGEST_MODEL_TURN: Duration = Duration::from_secs(15);
/// Progress has to grow, and a heartbeat should not get in the way of the server's own figures.
const SMALLEST_STEP: f64 = 1e-6;

/// Why a call has no result yet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delay {
    Working,
    /// A question is open, and its server did not say which call asked.
    MayBeAsking,
    Asking,
}

/// The result that tells the model how to come back for the real one.
pub(crate) fn still_waiting(tool: &str, delay: Delay, way_back: &str, output_schema: &Value) -> Value {
    let status = match delay {
        Delay::Working => "has its answer and is still running",
        Delay::MayBeAsking => "is still running, and may be waiting for the user in Midcall",
        Delay::Asking => "is still waiting for the user in Midcall",
    };
    let text = format!("{tool} {status}. It has not failed. {way_back}");
    // A client would reject a success that lacks the structured content that its schema promises.
    if output_schema.is_object() { failure(&text) } else { json!({ "content": [text_block(&text)] }) }
}

pub(crate) fn by_repeating(tool: &str) -> String {
    format!(
        "Call {tool} again with exactly the same arguments: \
         that joins this call and gets its result, and does not run the tool a second time."
    )
}

/// How long a client that was told to come back gets, before it counts as having moved on.
pub(crate) fn model_turn(patience: Duration) -> Duration {
    patience.clamp(SHORTEST_MODEL_TURN, LONGEST_MODEL_TURN)
}

/// The least progress that may follow `last`.
pub(crate) fn next_progress(last: Option<f64>) -> f64 {
    last.map_or(0.0, |last| (last + SMALLEST_STEP).max(last.next_up()))
}
