//! The side request that finds, in the conversation, values for a form that a tool has just asked.

use genai::chat::ChatRequest;
use midcall_host::api::QuestionId;
use midcall_host::chats::Provider;
use midcall_host::text::shorten;
use serde_json::{Map, Value};

use super::api::{Piece, Stream};
use super::history::today;
use crate::entry::Entry;
use crate::failure::Outcome;
use crate::turn::Turn;

const TASK: &str = "You fill in a form from a conversation. Reply with one JSON object and nothing else. Include a \
                    field only if the conversation gives its value, and make each value fit the field's JSON Schema. \
                    Never guess. If no value is given, reply {}.";
/// In characters. Of the conversation, the end is sent.
const LONGEST_CONVERSATION: usize = 12_000;
const LONGEST_PART: usize = 4000;
const LONGEST_FORM: usize = 20_000;

/// It has no tools and its reply is only ever offered, so a form's text can make it do nothing.
pub(super) async fn for_form(turn: &Turn, question: QuestionId) {
    let Some(blanks) = turn.chats.blanks(question) else { return };
    let form = format!("{}\n{}", shorten(&blanks.message, LONGEST_PART), Value::Object(blanks.fields));
    if form.len() > LONGEST_FORM {
        return;
    }
    let (form, said) = (
        turn.conversation.secrets().hide_known(&form),
        turn.conversation.read(|entries| latest(entries, &turn.provider)),
    );
    let request = ChatRequest::from_user(format!("The conversation:\n{said}\n\nThe form:\n{form}"))
        .with_system(format!("{TASK} {}", today()));
    match whole_reply(turn, request).await {
        Ok(reply) => {
            let mut values = Value::Object(first_object(&reply).unwrap_or_default());
            // The queue offers nothing that holds the dots.
            turn.conversation.secrets().hide_known_in(&mut values);
            values.as_object().into_iter().for_each(|values| turn.chats.propose(question, &turn.provider, values));
        }
        Err(_) => log::warn!("{} proposed no values for a form, because the request failed.", turn.provider.name),
    }
}

fn latest(entries: &[Entry], provider: &Provider) -> String {
    let line = |entry: &Entry| match entry {
        Entry::User { text, .. } => Some(format!("User: {}", shorten(text, LONGEST_PART))),
        Entry::Reply(reply) if !reply.text.is_empty() => {
            Some(format!("Assistant: {}", shorten(&reply.text, LONGEST_PART)))
        }
        Entry::Call(call) if call.has_ended() => {
            Some(format!("{}: {}", call.name, shorten(&call.told_to(provider), LONGEST_PART)))
        }
        _ => None,
    };
    let (mut lines, mut length) = (Vec::new(), 0);
    for line in entries.iter().rev().filter_map(line) {
        length += line.chars().count();
        if length > LONGEST_CONVERSATION {
            break;
        }
        lines.push(line);
    }
    lines.reverse();
    lines.join("\n")
}

async fn whole_reply(turn: &Turn, request: ChatRequest) -> Outcome<String> {
    let (mut stream, mut reply) = (Stream::open(&turn.provider, request).await?, String::new());
    loop {
        match stream.next().await? {
            Piece::Text(text) => reply += &text,
            Piece::Reasoning(_) => {}
            Piece::End(_) => return Ok(reply),
        }
    }
}

/// Models put a code fence or a sentence around it, and some their thinking before it.
fn first_object(reply: &str) -> Option<Map<String, Value>> {
    let answer = reply.rsplit("</think>").next()?;
    serde_json::Deserializer::from_str(&answer[answer.find('{')?..]).into_iter().next()?.ok()
}
