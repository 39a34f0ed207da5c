//! Large results, which a watcher asks for when it is about to show them.

use serde::Deserialize;
use ts_rs::TS;

use super::CallId;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ResultRequest {
    /// A listed call's result, with nothing withheld.
    Read { id: CallId },
}
