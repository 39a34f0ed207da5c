//! A conversation as AG-UI messages. Not every agent sends a snapshot, so they are built from the entries.

use midcall_host::chats::Provider;
use serde_json::{Value, json};

use crate::entry::{Call, Entry};

/// The calls in `awaited` get no result, because this very run tells the agent what to do with them.
pub(super) fn messages(entries: &[Entry], awaited: &[String], provider: &Provider) -> Vec<Value> {
    let mut messages = Vec::new();
    for group in entries.chunk_by(|_, next| next.as_call().is_some()) {
        let calls: Vec<&Call> = group.iter().filter_map(Entry::as_call).collect();
        let mut assistant = match (&group[0], calls.first()) {
            (Entry::Reply(reply), _) => json!({ "id": reply.id, "role": "assistant", "content": reply.text }),
            (other, first_call) => {
                if let Entry::User { id, text } = other {
                    messages.push(json!({ "id": id, "role": "user", "content": text }));
                }
                let Some(call) = first_call else { continue };
                json!({ "id": format!("before-{}", call.id), "role": "assistant", "content": "" })
            }
        };
        if !calls.is_empty() {
            assistant["toolCalls"] = calls.iter().map(|call| tool_call(call)).collect();
        } else if assistant["content"] == "" {
            continue;
        }
        messages.push(assistant);
        messages.extend(calls.iter().filter(|call| !awaited.contains(&call.id)).map(|call| result(call, provider)));
    }
    messages
}

fn tool_call(call: &Call) -> Value {
    let function = json!({ "name": call.name, "arguments": call.arguments_for_history().to_string() });
    json!({ "id": call.id, "type": "function", "function": function })
}

fn result(call: &Call, provider: &Provider) -> Value {
    let id = call.result_id.clone().unwrap_or_else(|| format!("result-{}", call.id));
    json!({ "id": id, "role": "tool", "toolCallId": call.id, "content": call.told_to(provider) })
}
