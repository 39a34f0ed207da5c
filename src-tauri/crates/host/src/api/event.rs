//! What a watcher is told: one snapshot, then changes. Each change carries the whole new value, so applying one twice
//! is harmless.

use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::{
    CallId, CallView, Catalog, ClientView, ConfigView, EndedQuestion, KeyringTrouble, QuestionView, ServerView,
};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[allow(clippy::large_enum_variant, reason = "an event is passed on at once, and boxed where it has to wait")]
pub enum Event {
    /// It comes again for a watcher that has fallen far behind. Questions, ended questions and calls come oldest first.
    Snapshot {
        config: ConfigView,
        servers: Vec<ServerView>,
        catalogs: Vec<Arc<Catalog>>,
        questions: Vec<QuestionView>,
        ended: Vec<EndedQuestion>,
        calls: Vec<CallView>,
        clients: Vec<ClientView>,
        packs: super::PacksView,
        preview: Option<super::PreviewView>,
        keyring: Option<KeyringTrouble>,
        storage: Vec<super::StorageTrouble>,
    },
    Storage {
        storage: Vec<super::StorageTrouble>,
    },
    /// What memory offers for a waiting form has changed.
    Recall {
        id: super::QuestionId,
        memory: Option<Arc<super::Recall>>,
    },
    /// What `ListMemory` gives has changed.
    Memory,
    /// The person has changed what some server's apps may do.
    Apps,
    /// The wrapped servers have to be listed again.
    Wrapped,
    /// What `ListActivity` or `OpenActivity` gives has changed. It comes a few times a second at most.
    Activity,
    /// This server's log has changed. It comes a few times a second at most.
    ServerLog {
        server: String,
    },
    Keyring {
        keyring: Option<KeyringTrouble>,
    },
    Packs {
        packs: super::PacksView,
    },
    /// One more server is known. It has a row for each pack, in the packs' order.
    PackServer {
        rows: Vec<super::PackRow>,
    },
    Preview {
        preview: Option<super::PreviewView>,
    },
    /// An AI app has connected to the gateway.
    ClientCame {
        client: ClientView,
    },
    ClientLeft {
        id: u64,
    },
    Config {
        config: ConfigView,
    },
    /// Every server, in the order of `mcp.json`. The catalog of one that is missing here is gone too.
    Servers {
        servers: Vec<ServerView>,
    },
    /// A change to one of those servers.
    Server {
        server: ServerView,
    },
    Catalog {
        catalog: Arc<Catalog>,
    },
    /// A new question, a change to a waiting one, or one that has come back out of the history.
    Question {
        question: QuestionView,
    },
    /// Takes the question out of the queue, if it was there, and says where its answer is.
    QuestionEnded {
        ended: EndedQuestion,
    },
    Call {
        call: CallView,
    },
    /// A call that asked something has ended, so no more questions follow. It comes for wrapped calls too.
    DoneAsking {
        call: CallId,
    },
    CallRemoved {
        id: CallId,
    },
    /// Unlike the others, these build on each other, from a [`super::ChatChange::Opened`] on.
    Chat {
        id: super::ConversationId,
        change: super::ChatChange,
    },
}
