//! Where answers are stored. Everything that decides what to store or to fill in lies above this interface.

use serde_json::Value;

use crate::Result;
use crate::api::{MemoryFilter, SetAside};
use crate::events::now;

/// Whose answers these are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Owner {
    pub(super) server: String,
    /// A wrapped server and an entry of `mcp.json` may have the same name.
    pub(super) wrapped: bool,
    /// The digest of its command or URL.
    pub(super) identity: String,
    /// The AI app's folder that the server runs in, or else empty. `None` is every folder.
    pub(super) folder: Option<String>,
}

/// What may be done with an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It fills in its field, or is the standing answer, when its own question returns.
    Applies,
    /// It was kept, and is only offered.
    Offered,
    /// It was answered without Remember, so it is only offered, and never listed.
    Unlisted,
}

/// One value of one field, or one standing answer.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Entry {
    /// Given by the store, and never used twice.
    pub(super) id: i64,
    pub(super) owner: Owner,
    /// Equal for fields that are offered each other's values. A standing answer has a slot to itself.
    pub(super) slot: String,
    /// Equal only for the same field of the same question. It is empty where that is not known.
    pub(super) question: String,
    pub(super) role: Role,
    /// The field's label. A standing answer has none.
    pub(super) label: Option<String>,
    pub(super) tool: Option<String>,
    pub(super) message: Option<String>,
    /// Those of the call, in words. They are never shared.
    pub(super) arguments: Option<String>,
    /// For a standing answer, the `ElicitResult`.
    pub(super) value: Value,
    pub(super) text: String,
    /// The schema of the form that edits it, or null.
    pub(super) schema: Value,
    pub(super) uses: u64,
    pub(super) used_at: u64,
    /// It came from shared memory, and the person has not kept it on this computer since.
    pub(super) pulled: bool,
    /// It could be a confirmation or a code, so it is never shared.
    pub(super) stays: bool,
}

impl Entry {
    /// Used once, and with nothing to show.
    pub(super) fn bare(owner: Owner, slot: String, role: Role, value: Value) -> Self {
        let (id, question, label, tool, message, arguments, text, schema, pulled, stays) = Default::default();
        Self {
            id,
            owner,
            slot,
            question,
            role,
            label,
            tool,
            message,
            arguments,
            value,
            text,
            schema,
            uses: 1,
            used_at: now(),
            pulled,
            stays,
        }
    }
}

/// What a look-up is for.
pub(super) struct Key {
    pub(super) slot: String,
    pub(super) question: Option<String>,
}

/// What a look-up needs of an entry.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Past {
    pub(super) id: i64,
    pub(super) value: Value,
    pub(super) role: Role,
    pub(super) tool: Option<String>,
    pub(super) message: Option<String>,
    pub(super) arguments: Option<String>,
    pub(super) used_at: u64,
    pub(super) pulled: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Found {
    /// The value that applies to the key's question.
    pub(super) applies: Option<Past>,
    /// The slot's latest values, the latest first.
    pub(super) latest: Vec<Past>,
}

/// How many entries a server has.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) server: String,
    pub(super) wrapped: bool,
    pub(super) listed: usize,
    pub(super) unlisted: usize,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Selection<'a> {
    Everything,
    Server {
        name: &'a str,
        wrapped: bool,
    },
    /// An entry of `mcp.json` that has gone. The person's other computers keep its answers, as with the next.
    Removed(&'a str),
    Owner(&'a Owner),
    /// In the owner's own folder.
    Slot(&'a Owner, &'a str),
    Entry(i64),
    /// This entry's value, wherever its server got it in that slot without Remember.
    UnlistedCopies(&'a Entry),
}

/// Every method may block.
pub(super) trait Store: Send + Sync {
    /// In step with `keys`. It finds what belongs to the owner's folder, and to every folder.
    fn find(&self, owner: &Owner, keys: &[&Key]) -> Result<Vec<Found>>;
    /// Makes each entry the latest of its question, and adds its uses to those of an equal value. All or none.
    fn put(&self, entries: &[Entry]) -> Result<()>;
    /// What applied to these questions is only offered from now on.
    fn stop_applying(&self, owner: &Owner, questions: &[&str]) -> Result<()>;
    /// Counts one more use of each entry, as of now.
    fn count_uses(&self, ids: &[i64]) -> Result<()>;
    fn get(&self, id: i64) -> Result<Option<Entry>>;
    /// Standing answers first, then the latest first. Also gives how many match in all.
    fn list(&self, filter: &MemoryFilter, limit: usize) -> Result<(Vec<Entry>, usize)>;
    fn servers(&self) -> Result<Vec<Tally>>;
    /// The listed entries that the server has from each other command or URL.
    fn superseded(&self, by: &Owner) -> Result<Vec<SetAside>>;
    /// Gives `from`'s entries to that server's other identity, whose own entries come first.
    fn carry_over(&self, from: &Owner, to: &str) -> Result<()>;
    /// Notes that the person does not want `from`'s entries carried over to that identity.
    fn dismiss(&self, from: &Owner, to: &str) -> Result<()>;
    /// Leaves no trace.
    fn forget(&self, selection: Selection<'_>) -> Result<()>;
    /// For an entry of `mcp.json`.
    fn rename(&self, from: &str, to: &str) -> Result<()>;
    fn close(&self);
}
