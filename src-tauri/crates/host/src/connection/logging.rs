//! Asks a server for all its log messages.

use std::time::Duration;

use serde_json::{Value, json};

use super::Connection;

const LEVEL: &str = "debug";
const LEVEL_KEY: &str = "io.modelcontextprotocol/logLevel";
const DEADLINE: Duration = Duration::from_secs(5);

impl Connection {
    /// A 2025 server is asked once. Its reply changes nothing, and the log shows a refusal.
    pub(crate) async fn set_log_level(&self) {
        if !self.modern && self.capabilities["logging"].is_object() {
            let request = self.request("logging/setLevel", json!({ "level": LEVEL }), None);
            let _ = tokio::time::timeout(DEADLINE, request).await;
        }
    }

    /// A 2026 server sends messages only for a request that asks for them.
    pub(super) fn with_log_level(&self, mut params: Value) -> Value {
        if self.modern
            && let Some(members) = params.as_object_mut()
            && let Some(meta) = members.entry("_meta").or_insert_with(|| json!({})).as_object_mut()
        {
            meta.entry(LEVEL_KEY).or_insert_with(|| json!(LEVEL));
        }
        params
    }
}
