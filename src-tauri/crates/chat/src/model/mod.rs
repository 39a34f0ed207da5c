//! A turn with a model: it replies, its calls run, and it replies again, until it asks for no more.

mod api;
mod history;
mod propose;

use std::collections::HashSet;

use futures::FutureExt;
use genai::chat::{ChatRequest, ContentPart, StreamEnd, Tool, ToolCall};
use midcall_host::api::ChatApi;
use midcall_host::chats::Provider;
use serde_json::{Value, json};

pub(crate) use self::api::list;
use self::api::{Piece, Stream};
use crate::entry::{Call, Entry, Signed};
use crate::failure::{Failure, Outcome};
use crate::json::new_id;
use crate::toolbox::{Proposer, Toolbox};
use crate::turn::Turn;

const MOST_ROUNDS: usize = 25;

pub(crate) async fn take_turn(turn: &Turn) -> Outcome<()> {
    let propose = |question| propose::for_form(turn, question).boxed();
    let proposer: Option<Proposer<'_>> = if turn.provider.proposes { Some(&propose) } else { None };
    for _ in 0..MOST_ROUNDS {
        let toolbox = Toolbox::of(turn).await?;
        let request = turn.conversation.read(|entries| history::request(entries, &toolbox, &turn.provider));
        let (position, end) = reply(turn, request).await?;
        let positions = add_calls(turn, &toolbox, position, end);
        if positions.is_empty() {
            let has_text =
                turn.conversation.read(|all| matches!(&all[position], Entry::Reply(it) if !it.text.trim().is_empty()));
            return if has_text { Ok(()) } else { Err(Failure::Empty) };
        }
        toolbox.run(turn, &positions, proposer).await?;
    }
    Err(Failure::Runaway(MOST_ROUNDS))
}

/// A model that takes no tools says so only when it is offered one.
pub(crate) async fn test(provider: &Provider) -> Outcome<()> {
    let tool =
        Tool::new("noop").with_description("Does nothing.").with_schema(json!({ "type": "object", "properties": {} }));
    let request = ChatRequest::from_user("Reply with the word OK.").with_tools([tool]);
    Stream::open(provider, request).await?.next().await.map(drop)
}

/// Streams one reply into the conversation, and gives its position.
async fn reply(turn: &Turn, request: ChatRequest) -> Outcome<(usize, StreamEnd)> {
    let mut retries = 0;
    let (mut stream, mut piece) = loop {
        let mut stream = Stream::open(&turn.provider, request.clone()).await?;
        match stream.next().await {
            Ok(first) => break (stream, first),
            Err(failure) => turn.sit_out(failure, retries).await?,
        }
        retries += 1;
    };
    let position = turn.conversation.push(Entry::reply(new_id()));
    loop {
        match piece {
            Piece::Text(text) => turn.conversation.append_text(position, text),
            Piece::Reasoning(text) => turn.conversation.append_reasoning(position, text),
            Piece::End(end) => return Ok((position, *end)),
        }
        piece = stream.next().await?;
    }
}

/// Gives the positions of the calls that the reply at `position` asks for.
fn add_calls(turn: &Turn, toolbox: &Toolbox, position: usize, end: StreamEnd) -> Vec<usize> {
    let Some(message) = end.into_assistant_message_for_tool_use() else { return Vec::new() };
    let (mut asked, mut parts) = (Vec::new(), Vec::new());
    for part in message.content {
        match part {
            ContentPart::ToolCall(call) => asked.push(call),
            other => parts.push(other),
        }
    }
    let of_first_call = asked.first().and_then(|call| call.thought_signatures.clone());
    let signed = Signed { by: history::signer(&turn.provider), parts, of_first_call };
    turn.conversation.update(position, |entry| {
        if let Entry::Reply(reply) = entry {
            reply.signed = Some(signed);
        }
    });
    if turn.provider.api == ChatApi::Openai {
        asked = without_echoes(asked);
    }

    let mut ids: HashSet<String> = turn
        .conversation
        .read(|entries| entries.iter().filter_map(Entry::as_call).map(|call| call.id.clone()).collect());
    let add = |ToolCall { call_id, fn_name, fn_arguments, .. }: ToolCall| {
        // Gemini and some local servers give every call the same id, or none.
        let id = if !call_id.is_empty() && ids.insert(call_id.clone()) { call_id } else { new_id() };
        let is_blank = fn_arguments.is_null() || fn_arguments.as_str().is_some_and(|text| text.trim().is_empty());
        let mut call = Call::new(id, fn_name, if is_blank { json!({}) } else { fn_arguments });
        toolbox.identify(&mut call);
        turn.conversation.push(Entry::Call(Box::new(call)))
    };
    asked.into_iter().map(add).collect()
}

/// When a server counts its calls from 1, the library fills the gap with the first piece of the call after it.
fn without_echoes(mut calls: Vec<ToolCall>) -> Vec<ToolCall> {
    calls.reverse();
    calls.dedup_by(|earlier, later| {
        let is_piece = matches!(earlier.fn_arguments, Value::String(_)) || earlier.fn_arguments == later.fn_arguments;
        earlier.call_id == later.call_id && earlier.fn_name == later.fn_name && is_piece
    });
    calls.reverse();
    calls
}
