//! Keeps secrets out of what is stored, and out of the results that a model hears.

use midcall_credentials::{HIDDEN, Mask, hide_inside, in_text, is_secret_name, without_tokens};
use midcall_host::chats::hide_in_result;
use serde_json::Value;

use crate::entry::{Call, Entry, Stage};
use crate::thread::Thread;

/// Each costs a pass over all that is stored. Beyond this, a secret is still hidden by its name or its shape.
const MOST_LEARNT: usize = 100;

/// The values that are known to be secrets, at one moment.
#[derive(Clone)]
pub(crate) struct Secrets(pub(crate) Vec<Mask>);

/// Has `mask` know the secrets in the person's message, since a reply may repeat one with nothing that marks it.
pub(crate) fn learn_from_text(mask: &Mask, text: &str) {
    in_text(text).into_iter().for_each(|secret| learn(mask, &text[secret]));
}

pub(crate) fn learn_from_arguments(mask: &Mask, call: &Call) {
    for name in &call.secret_names {
        call.arguments.0[name].as_str().into_iter().for_each(|value| learn(mask, value));
    }
}

fn learn(mask: &Mask, value: &str) {
    if mask.len() < MOST_LEARNT {
        mask.add(value);
    }
}

impl Secrets {
    /// Goes by value alone, so that source code stays as it is.
    pub(crate) fn hide_known(&self, text: &str) -> String {
        self.0.iter().filter(|mask| !mask.is_empty()).fold(text.to_owned(), |text, mask| mask.apply(&text))
    }

    pub(crate) fn hide_known_in(&self, value: &mut Value) {
        self.0.iter().for_each(|mask| _ = hide_inside(mask, value));
    }

    /// Also hides what looks like a secret.
    pub(crate) fn hide(&self, text: &str) -> String {
        without_tokens(&self.hide_known(text))
    }

    pub(crate) fn hide_in(&self, value: &mut Value) {
        self.hide_known_in(value);
        hide_by_look(value);
    }

    pub(crate) fn arguments(&self, call: &Call, arguments: &Value) -> Value {
        let mut arguments = arguments.clone();
        for name in &call.secret_names {
            arguments.get_mut(name).into_iter().for_each(|value| *value = HIDDEN.into());
        }
        self.hide_in(&mut arguments);
        arguments
    }

    /// The entry as it may be stored.
    pub(crate) fn entry(&self, mut entry: Entry) -> Entry {
        let hide = |text: &mut String| *text = self.hide(text);
        match &mut entry {
            Entry::User { text, .. } | Entry::Note { text, .. } | Entry::Question { message: text, .. } => hide(text),
            Entry::Reply(reply) => {
                (reply.text, reply.reasoning) = (self.hide_known(&reply.text), self.hide_known(&reply.reasoning));
            }
            Entry::State(state) => self.hide_in(&mut state.0),
            Entry::Call(call) => {
                call.arguments.0 = self.arguments(call, &call.arguments.0);
                let edited = self.arguments(call, call.sent_arguments());
                if let Some(edits) = &mut call.edits {
                    edits.arguments.0 = edited;
                    hide(&mut edits.sentence);
                }
                call.asked.iter_mut().for_each(hide);
                match &mut call.stage {
                    Stage::Done(result) => hide_in_result(&mut result.0, |part| self.hide_in(part)),
                    Stage::Failed(text) | Stage::NotRun(text) | Stage::Declined(Some(text)) => hide(text),
                    _ => {}
                }
            }
        }
        entry
    }

    /// A state goes back to its agent, so a secret in it is left out, and never replaced by dots.
    pub(crate) fn thread(&self, mut thread: Thread) -> Thread {
        for state in [&mut thread.state.0, &mut thread.state_before.0] {
            self.hide_in(state);
            drop_hidden(state);
        }
        thread.interrupts.iter_mut().for_each(|interrupt| self.hide_in(&mut interrupt.body.0));
        // Answering one would send the dots. The agent asks afresh on a new thread.
        if thread.interrupts.iter().any(|interrupt| interrupt.body.0.to_string().contains(HIDDEN)) {
            thread.before_new_message();
        }
        thread
    }
}

fn hide_by_look(value: &mut Value) {
    match value {
        Value::String(text) => *text = without_tokens(text),
        Value::Array(items) => items.iter_mut().for_each(hide_by_look),
        Value::Object(members) => {
            for (name, member) in members {
                if (member.is_string() || member.is_number()) && is_secret_name(name) {
                    *member = HIDDEN.into();
                } else {
                    hide_by_look(member);
                }
            }
        }
        _ => {}
    }
}

fn drop_hidden(value: &mut Value) {
    let stays = |part: &mut Value| {
        drop_hidden(part);
        !part.as_str().is_some_and(|text| text.contains(HIDDEN))
    };
    match value {
        Value::Array(items) => items.retain_mut(stays),
        Value::Object(members) => members.retain(|_, member| stays(member)),
        _ => {}
    }
}
