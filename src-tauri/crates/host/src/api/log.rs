//! The app's log, as Settings shows it.

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, Serialize, TS)]
pub struct LogView {
    pub path: String,
    /// The oldest line comes first.
    pub text: String,
}
