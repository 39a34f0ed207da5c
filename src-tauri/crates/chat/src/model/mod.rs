//! A turn with a model: it replies, its calls run, and it replies again, until it asks for no more.

mod api;
mod history;
mod meter;
mod openai_calls;
mod propose;
mod written_call;

use std::collections::HashSet;

use futures::FutureExt;
use genai::chat::{ChatRequest, Tool, ToolCall};
use midcall_host::chats::Provider;
use serde_json::json;

pub(crate) use self::api::list;
use self::api::{Piece, Stream, Whole};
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
        let (position, positions) = reply(turn, &toolbox, request).await?;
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

/// Streams one reply into the conversation, and gives its position and those of its calls.
async fn reply(turn: &Turn, toolbox: &Toolbox, request: ChatRequest) -> Outcome<(usize, Vec<usize>)> {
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
    let mut held = if toolbox.offers.is_empty() { None } else { Some(String::new()) };
    let whole = loop {
        match (piece, &mut held) {
            (Piece::Text(text), Some(start)) => {
                *start += &text;
                if let Some(text) = held.take_if(|start| !written_call::may_be_one(start)) {
                    turn.conversation.append_text(position, text);
                }
            }
            (Piece::Text(text), None) => turn.conversation.append_text(position, text),
            (Piece::Reasoning(text), _) => turn.conversation.append_reasoning(position, text),
            (Piece::End(whole), _) => break whole,
        }
        piece = stream.next().await?;
    };

    let held = held.unwrap_or_default();
    if let Some(call) = written_call::read(&held, toolbox).filter(|_| whole.calls.is_empty()) {
        let positions = add_calls(turn, toolbox, vec![call]);
        positions.iter().for_each(|position| turn.conversation.update_call(*position, |call| call.was_written = true));
        return Ok((position, positions));
    }
    let Whole { calls, parts } = whole;
    turn.conversation.append_text(position, held);
    if let Some(first) = calls.first() {
        let signed =
            Signed { by: history::signer(&turn.provider), parts, of_first_call: first.thought_signatures.clone() };
        turn.conversation.update(position, |entry| {
            if let Entry::Reply(reply) = entry {
                reply.signed = Some(signed);
            }
        });
    }
    Ok((position, add_calls(turn, toolbox, calls)))
}

/// Gives their positions.
fn add_calls(turn: &Turn, toolbox: &Toolbox, asked: Vec<ToolCall>) -> Vec<usize> {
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
