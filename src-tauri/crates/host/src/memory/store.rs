//! Where answers are stored. Everything that decides what to store or to fill in lies above this interface.

use serde_json::Value;

use crate::Result;
use crate::api::MemoryFilter;
use crate::events::now;

/// A server's name together with the digest of its command or URL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Owner {
    pub(super) server: String,
    pub(super) identity: String,
}

/// One value of one field, or one standing answer.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Entry {
    /// Given by the store, and never used twice.
    pub(super) id: i64,
    pub(super) owner: Owner,
    /// Equal for fields that share their values, and for identical questions.
    pub(super) slot: String,
    /// The field's label. A standing answer has none.
    pub(super) label: Option<String>,
    pub(super) tool: Option<String>,
    pub(super) message: Option<String>,
    /// For a standing answer, the `ElicitResult`.
    pub(super) value: Value,
    pub(super) text: String,
    /// The schema of the form that edits it, or null.
    pub(super) schema: Value,
    pub(super) uses: u64,
    pub(super) used_at: u64,
}

impl Entry {
    /// Used once, and with nothing to show.
    pub(super) fn bare(owner: Owner, slot: String, value: Value) -> Self {
        let (label, tool, message, text, schema) = Default::default();
        Self { id: 0, owner, slot, label, tool, message, value, text, schema, uses: 1, used_at: now() }
    }
}

/// What a look-up needs of an entry.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Past {
    pub(super) value: Value,
    pub(super) uses: u64,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Selection<'a> {
    Everything,
    Server(&'a str),
    /// What this server's name holds for any other command or URL.
    Superseded(&'a Owner),
    Slot(&'a Owner, &'a str),
    Value(&'a Owner, &'a str, &'a Value),
}

/// Every method may block.
pub(super) trait Store: Send + Sync {
    /// For each slot, its values, the latest first.
    fn find(&self, owner: &Owner, slots: &[&str]) -> Result<Vec<Vec<Past>>>;
    /// Makes each entry the latest of its slot, and adds its uses to those of an equal value. All or none.
    fn put(&self, entries: &[Entry]) -> Result<()>;
    /// Counts one more use of each value that is stored already.
    fn count_uses(&self, entries: &[Entry]) -> Result<()>;
    fn get(&self, id: i64) -> Result<Option<Entry>>;
    /// Standing answers first, then the latest first. Also gives how many match in all.
    fn list(&self, filter: &MemoryFilter, limit: usize) -> Result<(Vec<Entry>, usize)>;
    /// Each server, with its number of entries.
    fn servers(&self) -> Result<Vec<(String, usize)>>;
    /// Leaves no trace.
    fn forget(&self, selection: Selection<'_>) -> Result<()>;
    fn rename(&self, from: &str, to: &str) -> Result<()>;
    fn close(&self);
}
