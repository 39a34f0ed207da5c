//! What a conversation keeps and loses as a turn begins.

use crate::conversation::Conversation;
use crate::entry::Entry;
use crate::thread::Thread;

pub(crate) enum Start {
    Message(String),
    Rewrite(String),
    Retry,
}

/// The reply that Retry has taken away.
pub(crate) struct Replaced {
    position: usize,
    entries: Vec<Entry>,
    thread: Thread,
}

pub(crate) fn prepare(conversation: &Conversation, start: Start) -> Option<Replaced> {
    let after_last =
        |is_kept: fn(&Entry) -> bool| conversation.read(|all| all.iter().rposition(is_kept).map_or(0, |at| at + 1));
    let after_message = after_last(Entry::is_user);
    match start {
        Start::Message(text) => {
            conversation.with_thread(Thread::before_new_message);
            conversation.push(Entry::user(text));
        }
        Start::Rewrite(text) => {
            conversation.with_thread(Thread::rewind);
            conversation.cut(after_message.saturating_sub(1));
            conversation.push(Entry::user(text));
        }
        // The agent still waits, so its questions are asked again.
        Start::Retry if conversation.with_thread(|thread| !thread.interrupts.is_empty()) => {
            conversation.cut(after_last(|entry| !matches!(entry, Entry::Note { .. } | Entry::Question { .. })));
        }
        Start::Retry => {
            // A call may have had effects, so it stays, and the model hears how it went.
            let position =
                after_last(|entry| entry.is_user() || entry.as_call().is_some_and(|call| call.may_have_mattered()));
            let entries = conversation.read(|entries| entries[position..].to_vec());
            let replaced = Replaced { position, entries, thread: conversation.with_thread(|thread| thread.clone()) };
            conversation.with_thread(if position > after_message { Thread::renew } else { Thread::rewind });
            conversation.cut(position);
            return Some(replaced);
        }
    }
    None
}

impl Replaced {
    pub(crate) fn put_back_if_nothing_came(self, conversation: &Conversation) {
        if conversation.read(<[Entry]>::len) == self.position {
            conversation.with_thread(|thread| *thread = self.thread);
            let said = self.entries.into_iter().filter(|entry| !matches!(entry, Entry::Note { .. }));
            said.for_each(|entry| _ = conversation.push(entry));
        }
    }
}
