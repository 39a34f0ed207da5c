//! A conversation in memory. Each change is made and announced under one lock, so watchers hear them in order.

use std::sync::Arc;

use midcall_credentials::Mask;
use midcall_host::api::{ChatChange, ChatEntry, ConversationId, TurnState};
use midcall_host::chats::{Chats, off_thread};
use midcall_host::{ErrorCode, HostError, Result};
use parking_lot::Mutex;

use crate::entry::{Call, Entry};
use crate::json::new_id;
use crate::secrets::{self, Secrets};
use crate::store::{Change, Revision, Store, Stored};
use crate::thread::Thread;
use crate::view::view;

/// How many entries a watcher gets at a time.
const PAGE: usize = 40;

pub(crate) struct Conversation {
    pub(crate) id: ConversationId,
    chats: Chats,
    store: Arc<Store>,
    state: Mutex<State>,
    /// What is on disk. It is held throughout a save.
    revision: Mutex<Option<Revision>>,
    /// The secrets found in its messages and arguments.
    found: Mask,
    /// Those that were typed into its forms.
    typed: Mutex<Vec<Mask>>,
}

struct State {
    title: String,
    provider: String,
    /// As they were said. Only what is stored is masked.
    entries: Vec<Entry>,
    thread: Thread,
    turn: TurnState,
    /// The first entry that differs from the disk.
    unsaved_from: usize,
}

impl Conversation {
    /// Without `stored`, a new one.
    pub(crate) fn new(chats: &Chats, store: &Arc<Store>, stored: Option<(&str, Stored)>) -> Self {
        let (title, provider, entries, thread) = Default::default();
        let mut state = State { title, provider, entries, thread, turn: TurnState::Idle, unsaved_from: 0 };
        let (mut id, mut revision) = (new_id(), None);
        if let Some((stored_id, stored)) = stored {
            (id, revision) = (stored_id.to_owned(), Some(stored.revision));
            (state.title, state.provider, state.thread) = (stored.title, stored.provider, stored.thread);
            state.entries = stored.entries;
            // Midcall may have been killed in the middle of a turn.
            let closed = state.entries.iter_mut().enumerate().filter_map(|(at, entry)| entry.close().then_some(at));
            state.unsaved_from = closed.min().unwrap_or(state.entries.len());
        }
        let (state, revision, (found, typed)) = (Mutex::new(state), Mutex::new(revision), Default::default());
        Self { id, chats: chats.clone(), store: store.clone(), state, revision, found, typed }
    }

    pub(crate) fn secrets(&self) -> Secrets {
        let typed = self.typed.lock().clone();
        Secrets(self.chats.masks().into_iter().chain(typed).chain([self.found.clone()]).collect())
    }

    /// Those that the model has not been given, and so must not hear from a tool either.
    pub(crate) fn secrets_kept_from_model(&self) -> Secrets {
        Secrets(self.chats.masks().into_iter().chain(self.typed.lock().clone()).collect())
    }

    pub(crate) fn add_typed(&self, secrets: Mask) {
        if !secrets.is_empty() {
            self.typed.lock().push(secrets);
        }
    }

    pub(crate) fn announce_opened(&self) {
        let (state, secrets) = (self.state.lock(), self.secrets());
        let first = state.entries.len().saturating_sub(PAGE);
        let entries = state.entries[first..].iter().map(|entry| view(entry, &secrets)).collect();
        let (title, provider, turn) = (state.title.clone(), state.provider.clone(), state.turn.clone());
        self.announce(ChatChange::Opened { title, provider, first, entries, turn });
    }

    pub(crate) fn earlier(&self, before: usize) -> Vec<ChatEntry> {
        let (state, secrets) = (self.state.lock(), self.secrets());
        let page = state.entries.get(before.saturating_sub(PAGE)..before).unwrap_or_default();
        page.iter().map(|entry| view(entry, &secrets)).collect()
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&[Entry]) -> T) -> T {
        read(&self.state.lock().entries)
    }

    pub(crate) fn with_thread<T>(&self, change: impl FnOnce(&mut Thread) -> T) -> T {
        change(&mut self.state.lock().thread)
    }

    /// What one agent has said of itself is not for another.
    pub(crate) fn set_provider(&self, provider: &str) {
        let mut state = self.state.lock();
        if state.provider != provider {
            (state.provider, state.thread) = (provider.to_owned(), Thread::default());
        }
    }

    pub(crate) fn set_title(&self, title: String) {
        let mut state = self.state.lock();
        state.title.clone_from(&title);
        self.announce(ChatChange::Saved { title });
    }

    pub(crate) fn set_turn(&self, turn: TurnState) {
        let mut state = self.state.lock();
        if state.turn != turn {
            state.turn = turn.clone();
            self.announce(ChatChange::Turn { turn });
        }
    }

    /// Gives its position.
    pub(crate) fn push(&self, entry: Entry) -> usize {
        match &entry {
            Entry::User { text, .. } => secrets::learn_from_text(&self.found, text),
            Entry::Call(call) => secrets::learn_from_arguments(&self.found, call),
            _ => {}
        }
        let mut state = self.state.lock();
        state.entries.push(entry);
        let position = state.entries.len() - 1;
        self.changed(&mut state, position);
        position
    }

    pub(crate) fn update(&self, position: usize, change: impl FnOnce(&mut Entry)) {
        let mut state = self.state.lock();
        if let Some(entry) = state.entries.get_mut(position) {
            change(entry);
            self.changed(&mut state, position);
        }
    }

    pub(crate) fn update_call(&self, position: usize, change: impl FnOnce(&mut Call)) {
        self.update(position, |entry| {
            if let Entry::Call(call) = entry {
                change(call);
                secrets::learn_from_arguments(&self.found, call);
            }
        });
    }

    pub(crate) fn call(&self, position: usize) -> Option<Call> {
        self.read(|entries| entries.get(position)?.as_call().cloned())
    }

    /// It is not stored. Nor is it announced, since a page may change it many times a second.
    pub(crate) fn set_context(&self, position: usize, text: String) {
        if let Some(Entry::Call(call)) = self.state.lock().entries.get_mut(position) {
            call.context = text;
        }
    }

    pub(crate) fn append_text(&self, position: usize, text: String) {
        self.append(position, ChatChange::Text { position, text });
    }

    pub(crate) fn append_reasoning(&self, position: usize, text: String) {
        self.append(position, ChatChange::Reasoning { position, text });
    }

    fn append(&self, position: usize, change: ChatChange) {
        let mut state = self.state.lock();
        match (state.entries.get_mut(position), &change) {
            (Some(Entry::Reply(reply)), ChatChange::Text { text, .. }) => reply.text += text,
            (Some(Entry::Reply(reply)), ChatChange::Reasoning { text, .. }) => reply.reasoning += text,
            _ => return,
        }
        state.unsaved_from = state.unsaved_from.min(position);
        self.announce(change);
    }

    pub(crate) fn cut(&self, length: usize) {
        let mut state = self.state.lock();
        state.entries.truncate(length);
        state.unsaved_from = state.unsaved_from.min(length);
        self.announce(ChatChange::Cut { length });
    }

    /// The turn is over, so nothing in it waits any more.
    pub(crate) fn close_entries(&self) {
        let mut state = self.state.lock();
        for position in 0..state.entries.len() {
            if state.entries[position].close() {
                self.changed(&mut state, position);
            }
        }
    }

    fn changed(&self, state: &mut State, position: usize) {
        state.unsaved_from = state.unsaved_from.min(position);
        self.announce(ChatChange::Entry { position, entry: view(&state.entries[position], &self.secrets()) });
    }

    pub(crate) fn announce(&self, change: ChatChange) {
        self.chats.announce(&self.id, change);
    }

    /// Whether another process has changed or deleted it. Blocks.
    pub(crate) fn is_stale(&self) -> bool {
        let revision = self.revision.lock();
        self.store.revision(&self.id).is_ok_and(|stored| stored != *revision)
    }

    /// It fails only if another process has changed the conversation. A full disk is told in a notice, and stops nothing.
    pub(crate) async fn save(self: &Arc<Self>) -> Result<()> {
        let conversation = self.clone();
        off_thread(move || conversation.write()).await
    }

    fn write(&self) -> Result<()> {
        let (mut revision, secrets) = (self.revision.lock(), self.secrets());
        let mut change = {
            let mut state = self.state.lock();
            let length = state.entries.len();
            let first = std::mem::replace(&mut state.unsaved_from, length);
            let (provider, thread) = (state.provider.clone(), state.thread.clone());
            Change { revision: *revision, provider, thread, first, entries: state.entries[first..].to_vec() }
        };
        change.thread = secrets.thread(change.thread);
        change.entries = change.entries.into_iter().map(|entry| secrets.entry(entry)).collect();
        match self.store.save(&self.id, &change) {
            Ok(Some((next, title))) => {
                *revision = Some(next);
                self.set_title(title);
            }
            Ok(None) => {
                let cause =
                    "This conversation was changed or deleted by another Midcall program, so this turn is not saved.";
                return Err(HostError::new(ErrorCode::Conflict, cause));
            }
            Err(_) => {
                let mut state = self.state.lock();
                state.unsaved_from = state.unsaved_from.min(change.first);
            }
        }
        Ok(())
    }

    /// A word in an earlier message may have turned out to be a password.
    pub(crate) async fn scrub(self: &Arc<Self>) {
        let conversation = self.clone();
        let scrub = move || {
            let secrets = conversation.secrets();
            let holds_secret = |text: &str| secrets.0.iter().any(|mask| mask.finds(text));
            conversation.store.scrub(&conversation.id, holds_secret, |entry| secrets.entry(entry))
        };
        // A failure is told in a notice.
        if let Ok(Some(title)) = off_thread(scrub).await {
            self.set_title(title);
        }
    }
}
