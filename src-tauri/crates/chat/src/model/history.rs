//! A conversation as a request to a model.

use genai::chat::{ChatMessage, ChatRequest, ContentPart, Tool, ToolCall, ToolResponse};
use midcall_host::chats::Provider;
use midcall_host::text::shorten;

use crate::entry::{Call, Entry, Reply};
use crate::toolbox::{Offer, Toolbox};

const ON_TOOLS: &str = "A tool asks the user for any detail that it lacks. So call it with what you were told, leave \
                        out the other arguments, and never make one up.";
const LONGEST_INSTRUCTIONS: usize = 4000;

/// Whom a signature is good for.
pub(super) fn signer(provider: &Provider) -> String {
    format!("{} {}", provider.url, provider.model)
}

pub(super) fn today() -> String {
    format!("Today is {}.", chrono::Local::now().format("%A, %Y-%m-%d"))
}

pub(super) fn request(entries: &[Entry], toolbox: &Toolbox, provider: &Provider) -> ChatRequest {
    let mut messages = Vec::new();
    // Each run of calls belongs to the entry before it.
    for group in entries.chunk_by(|_, next| next.as_call().is_some()) {
        if let Entry::User { text, .. } = &group[0] {
            messages.push(ChatMessage::user(text.as_str()));
        }
        let reply = if let Entry::Reply(reply) = &group[0] { Some(reply) } else { None };
        let calls: Vec<&Call> = group.iter().filter_map(Entry::as_call).collect();
        messages.extend(assistant(reply, &calls, provider));
        // One message each, since Ollama takes only the last result of a message.
        let result =
            |call: &&Call| ToolResponse::new(plain(&call.id), call.told_to(provider)).with_fn_name(plain(&call.name));
        messages.extend(calls.iter().map(result).map(ChatMessage::from));
    }

    let mut system = vec![format!("You are a helpful assistant. {}", today())];
    let mut request = ChatRequest::new(messages);
    if !toolbox.offers.is_empty() {
        system.push(ON_TOOLS.to_owned());
        request = request.with_tools(toolbox.offers.iter().map(tool));
    }
    for (server, text) in &toolbox.instructions {
        system.push(format!("The server {server} says of its tools: {}", shorten(text, LONGEST_INSTRUCTIONS)));
    }
    request.with_system(system.join("\n\n"))
}

fn tool(offer: &Offer) -> Tool {
    let mut schema = offer.schema.clone();
    // OpenAI refuses an object without them.
    if schema.get("properties").is_none() {
        schema["properties"] = serde_json::json!({});
    }
    Tool::new(offer.name.as_str()).with_description(&offer.description).with_schema(schema).with_strict(false)
}

fn assistant(reply: Option<&Reply>, calls: &[&Call], provider: &Provider) -> Option<ChatMessage> {
    let signed = reply.and_then(|reply| reply.signed.as_ref()).filter(|signed| signed.by == signer(provider));
    let mut parts = match signed {
        Some(signed) => signed.parts.clone(),
        None => reply.map(|reply| ContentPart::Text(reply.text.clone())).into_iter().collect(),
    };
    // Anthropic refuses blank text.
    parts.retain(|part| !matches!(part, ContentPart::Text(text) if text.trim().is_empty()));
    let mut signatures = signed.and_then(|signed| signed.of_first_call.clone());
    parts.extend(calls.iter().map(|call| {
        ContentPart::ToolCall(ToolCall {
            call_id: plain(&call.id),
            fn_name: plain(&call.name),
            fn_arguments: call.arguments_for_history(),
            thought_signatures: signatures.take(),
        })
    }));
    if parts.is_empty() { None } else { Some(ChatMessage::assistant(parts)) }
}

/// A name that the model made up, or an id from another API, must not spoil every later request.
fn plain(name: &str) -> String {
    let plain: String =
        name.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect();
    if plain.is_empty() { "_".to_owned() } else { plain }
}
