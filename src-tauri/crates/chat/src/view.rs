//! An entry as the window and the command line get it.

use std::sync::Arc;

use midcall_host::api::{ChatCallStage, ChatCallView, ChatEntry, ShownArgument};
use midcall_host::chats::result_view;
use midcall_host::text::shorten;
use serde_json::Value;

use crate::entry::{Call, Entry, Stage, is_too_long_to_tell};
use crate::json::text_of;
use crate::memory_search;
use crate::secrets::Secrets;

const MOST_SHOWN_ARGUMENTS: usize = 12;
const LONGEST_SHOWN: usize = 200;

pub(crate) fn view(entry: &Entry, secrets: &Secrets) -> ChatEntry {
    match entry {
        Entry::User { text, .. } => ChatEntry::User { text: text.clone() },
        Entry::Reply(reply) => ChatEntry::Reply { text: reply.text.clone(), reasoning: reply.reasoning.clone() },
        Entry::Call(call) => ChatEntry::Call { call: Arc::new(call_view(call, secrets)) },
        Entry::Question { message, outcome, waiting } => ChatEntry::Question {
            message: message.clone(),
            outcome: outcome.clone().unwrap_or_default(),
            waiting: *waiting,
        },
        Entry::State(state) => {
            let mut state = state.0.clone();
            secrets.hide_in(&mut state);
            ChatEntry::State { json: format!("{state:#}") }
        }
        Entry::Note { text, is_failure } => ChatEntry::Note { text: text.clone(), is_failure: *is_failure },
    }
}

fn call_view(call: &Call, secrets: &Secrets) -> ChatCallView {
    let arguments = secrets.arguments(call, call.sent_arguments());
    let brief = |(name, value): (&String, &Value)| ShownArgument {
        name: shorten(name, LONGEST_SHOWN),
        value: shorten(&text_of(value), LONGEST_SHOWN),
    };
    let own_title = if call.is_memory_search() { memory_search::TITLE } else { &call.name };
    ChatCallView {
        server: call.tool.as_ref().map(|tool| tool.server.clone()),
        tool: call.tool.as_ref().map_or(&call.name, |tool| &tool.name).clone(),
        title: call.tool.as_ref().map_or(own_title, |tool| &tool.title).to_owned(),
        arguments: arguments.as_object().into_iter().flatten().take(MOST_SHOWN_ARGUMENTS).map(brief).collect(),
        arguments_json: text_of(&arguments),
        is_edited: call.edits.is_some(),
        asked: call.asked.clone(),
        identity: call.tool.as_ref().and_then(|tool| tool.identity.clone()),
        context: call.context.clone(),
        stage: match &call.stage {
            Stage::Queued => ChatCallStage::Queued,
            Stage::Waiting { call } | Stage::Running { call } => ChatCallStage::Running { call: *call },
            Stage::Done(result) => {
                let (is_cut, result) = (is_too_long_to_tell(&result.0), result_view(&result.0));
                ChatCallStage::Done { result_json: result.raw.to_string(), result, is_cut }
            }
            Stage::Failed(message) => ChatCallStage::Failed { message: message.clone() },
            Stage::NotRun(reason) => ChatCallStage::NotRun { reason: reason.clone() },
            Stage::Declined(note) => ChatCallStage::Declined { note: note.clone() },
            Stage::Unfinished => ChatCallStage::Unfinished,
        },
    }
}
