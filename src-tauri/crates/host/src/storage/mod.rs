//! The SQLite files, and what the person is told when one of them fails.

mod database;
mod lane;
mod os;

use std::sync::Arc;

use parking_lot::Mutex;

pub use self::database::{Database, Layout, json_column};
pub(crate) use self::lane::Lane;
use crate::api::{Event, StorageTrouble};
use crate::events::Events;

struct Listed {
    trouble: StorageTrouble,
    /// The file whose next good write ends it. Without one, it stays until it is dismissed.
    until_written: Option<&'static str>,
    dismissed: bool,
}

#[derive(Default)]
struct State {
    last_id: u64,
    listed: Vec<Listed>,
}

#[derive(Clone)]
pub(crate) struct Troubles {
    events: Events,
    state: Arc<Mutex<State>>,
}

impl Troubles {
    pub(crate) fn new(events: Events) -> Self {
        Self { events, state: Arc::default() }
    }

    pub(crate) fn snapshot(&self) -> Vec<StorageTrouble> {
        self.state.lock().shown()
    }

    pub(crate) fn dismiss(&self, id: u64) {
        self.change(|state| state.listed.iter_mut().for_each(|listed| listed.dismissed |= listed.trouble.id == id));
    }

    /// A trouble that goes on is told once.
    fn report(&self, message: &str, until_written: Option<&'static str>) {
        self.change(|state| {
            if state.listed.iter().all(|listed| listed.trouble.message != message) {
                state.listed.retain(|listed| until_written.is_none() || listed.until_written != until_written);
                log::warn!("{message}");
                state.last_id += 1;
                let trouble = StorageTrouble { id: state.last_id, message: message.to_owned() };
                state.listed.push(Listed { trouble, until_written, dismissed: false });
            }
        });
    }

    fn written(&self, file: &'static str) {
        self.change(|state| state.listed.retain(|listed| listed.until_written != Some(file)));
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        let before = state.shown();
        change(&mut state);
        if state.shown() != before {
            self.events.emit(Event::Storage { storage: state.shown() });
        }
    }
}

impl State {
    fn shown(&self) -> Vec<StorageTrouble> {
        self.listed.iter().filter(|listed| !listed.dismissed).map(|listed| listed.trouble.clone()).collect()
    }
}
