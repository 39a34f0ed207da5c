//! What the wrapper adds to a server's reply: the person's edits, and advice about the protocol version.

use midcall_host::api::Protocol;
use midcall_host::bulk;
use midcall_host::review::Edits;
use midcall_host::wrapped::other_era;
use serde_json::{Value, json};

use super::calls::Call;
use super::json::{self, Object, quote};
use super::state::State;

/// Tells the model what a review changed.
pub(super) struct Note {
    pub(super) edits: Edits,
    pub(super) output_schema: Value,
    pub(super) app: String,
}

impl Note {
    pub(super) fn added_to(&self, result: &str) -> String {
        match bulk::read_result(result) {
            Ok(result) => bulk::to_text(&self.edits.tell(result, &self.output_schema, &self.app)),
            Err(_) => with_block(&Object::parse(result).unwrap_or_default(), &self.edits.sentence()),
        }
    }

    pub(super) fn added_to_reply(&self, reply: &Object<'_>) -> String {
        match reply.get("result") {
            Some(result) => reply.with(&["result"], &self.added_to(result)),
            None => with_words(reply, &self.edits.sentence()),
        }
    }
}

impl State {
    /// `None` when the reply passes as it is.
    pub(super) fn annotate(&self, call: &Call, reply: &Object<'_>, result: &Object<'_>) -> Option<String> {
        let said = match reply.object("error").get("message") {
            None if result.get("isError") == Some("true") => result.get("content"),
            message => message,
        };
        let needed =
            said.and_then(|said| other_era(said, if call.is_modern { Protocol::V2026 } else { Protocol::V2025 }));
        let advised = needed.map(|needed| with_words(reply, &self.advice(&call.name, needed)));
        match (&call.note, advised) {
            (Some(note), Some(advised)) => Some(note.added_to_reply(&Object::parse(&advised)?)),
            (Some(note), None) => Some(note.added_to_reply(reply)),
            (None, advised) => advised,
        }
    }

    fn advice(&self, tool: &str, needed: Protocol) -> String {
        let (app, server, version) = (self.client_name(), quote(&self.server.name), json!(needed));
        format!(
            "Midcall: {tool} seems to need protocol version {version}, which is not the one that this connection uses. \
             The user can switch: in Midcall's Settings > AI apps, or with \"wrapped\": {{ {server}: {{ \"protocol\": {version} }} }} \
             in {}. It takes effect when {app} next starts the server.",
            self.preferences.path().display()
        )
    }
}

/// Adds a paragraph to an error's message, or a text block to a result.
pub(super) fn with_words(reply: &Object<'_>, words: &str) -> String {
    if reply.get("result").is_none() {
        let message = reply.object("error").string("message").unwrap_or_default();
        return reply.with(&["error", "message"], &quote(&format!("{message}\n\n{words}")));
    }
    reply.with(&["result"], &with_block(&reply.object("result"), words))
}

fn with_block(result: &Object<'_>, words: &str) -> String {
    let inside = result.get("content").and_then(|list| list.strip_prefix('[')?.strip_suffix(']'));
    let blocks = inside.unwrap_or_default().trim_ascii();
    let comma = if blocks.is_empty() { "" } else { "," };
    result.with(&["content"], &format!("[{blocks}{comma}{}]", crate::shape::text_block(words)))
}

/// Params for a request of the wrapper's own, with the `_meta` that says which protocol `request` speaks.
pub(super) fn protocol_meta(request: &str) -> String {
    let meta = Object::parse(request).unwrap_or_default().object("params").object("_meta");
    let kept = meta.members().filter(|(key, _)| key.starts_with("io.modelcontextprotocol/"));
    kept.fold("{}".to_owned(), |params, (key, value)| json::set(&params, &["_meta", &key], value))
}
