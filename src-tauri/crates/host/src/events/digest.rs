//! What a watcher that is far behind still has to hear, because no snapshot holds it.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::api::{CallId, ChatChange, ConversationId, Event, TurnState};

/// As many as the window remembers.
const MOST_DONE_ASKING: usize = 200;

/// Something that the watcher has to read again.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Outdated {
    Memory,
    Apps,
    Wrapped,
    Activity,
    ServerLog(String),
}

/// The part of a conversation that a change is about. The numbers are positions.
#[derive(PartialEq, Eq, Hash)]
enum Part {
    Entry(usize),
    Text(usize),
    Reasoning(usize),
    Status,
    Title,
}

#[derive(Default)]
pub(super) struct Digest {
    outdated: BTreeSet<Outdated>,
    done_asking: VecDeque<CallId>,
    /// One change for each part, so this is no larger than the turns themselves.
    chat: Vec<Option<(ConversationId, ChatChange)>>,
    /// Where in `chat` each part's change is.
    places: HashMap<(ConversationId, Part), usize>,
}

impl Digest {
    pub(super) fn add(&mut self, event: &Event) {
        let outdated = match event {
            Event::Memory => Outdated::Memory,
            Event::Apps => Outdated::Apps,
            Event::Wrapped => Outdated::Wrapped,
            Event::Activity => Outdated::Activity,
            Event::ServerLog { server } => Outdated::ServerLog(server.clone()),
            Event::DoneAsking { call } => {
                self.done_asking.truncate(MOST_DONE_ASKING - 1);
                return self.done_asking.push_front(*call);
            }
            Event::Chat { id, change } => return self.add_chat(id, change),
            Event::Snapshot { .. }
            | Event::Storage { .. }
            | Event::Recall { .. }
            | Event::Keyring { .. }
            | Event::Packs { .. }
            | Event::PackServer { .. }
            | Event::Preview { .. }
            | Event::ClientCame { .. }
            | Event::ClientLeft { .. }
            | Event::Config { .. }
            | Event::Servers { .. }
            | Event::Server { .. }
            | Event::Catalog { .. }
            | Event::Question { .. }
            | Event::QuestionEnded { .. }
            | Event::Call { .. }
            | Event::CallRemoved { .. } => return,
        };
        self.outdated.insert(outdated);
    }

    fn add_chat(&mut self, id: &ConversationId, change: &ChatChange) {
        let part = match change {
            ChatChange::Entry { position, .. } => {
                for held_by_entry in [Part::Text(*position), Part::Reasoning(*position)] {
                    self.places.remove(&(id.clone(), held_by_entry)).into_iter().for_each(|at| self.chat[at] = None);
                }
                Part::Entry(*position)
            }
            ChatChange::Text { position, .. } => Part::Text(*position),
            ChatChange::Reasoning { position, .. } => Part::Reasoning(*position),
            ChatChange::Turn { turn: TurnState::Running { .. } } => Part::Status,
            ChatChange::Saved { .. } => Part::Title,
            // Nothing may move across one of these.
            ChatChange::Opened { .. } | ChatChange::Cut { .. } | ChatChange::Turn { .. } | ChatChange::Deleted => {
                self.places.retain(|(conversation, _), _| conversation != id);
                return self.chat.push(Some((id.clone(), change.clone())));
            }
        };
        let place = *self.places.entry((id.clone(), part)).or_insert_with(|| {
            self.chat.push(None);
            self.chat.len() - 1
        });
        match (&mut self.chat[place], change) {
            (Some((_, ChatChange::Text { text, .. })), ChatChange::Text { text: more, .. })
            | (Some((_, ChatChange::Reasoning { text, .. })), ChatChange::Reasoning { text: more, .. }) => {
                *text += more
            }
            (earlier, _) => *earlier = Some((id.clone(), change.clone())),
        }
    }

    pub(super) fn into_events(self) -> impl Iterator<Item = Event> {
        let outdated = self.outdated.into_iter().map(|outdated| match outdated {
            Outdated::Memory => Event::Memory,
            Outdated::Apps => Event::Apps,
            Outdated::Wrapped => Event::Wrapped,
            Outdated::Activity => Event::Activity,
            Outdated::ServerLog(server) => Event::ServerLog { server },
        });
        let done_asking = self.done_asking.into_iter().rev().map(|call| Event::DoneAsking { call });
        let chat = self.chat.into_iter().flatten().map(|(id, change)| Event::Chat { id, change });
        outdated.chain(done_asking).chain(chat)
    }
}
