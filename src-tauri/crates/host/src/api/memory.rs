//! What Midcall knows for a form, and all that it remembers.

use midcall_form::Input;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What memory offers for one form. None of it is sent unless it is in the submitted draft.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Recall {
    /// In the form's order. A field's entry in the question's draft comes before this.
    pub known: Vec<Known>,
    /// Other past values, by field and then the most used first.
    pub suggestions: Vec<Suggestion>,
    /// Some field's answer may be kept.
    pub can_remember: bool,
    /// The question may get a standing answer.
    pub can_stand: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Known {
    pub field: usize,
    pub input: Input,
    /// The value in a few words, with options by their labels.
    pub text: String,
    pub source: KnownSource,
    /// It goes into the summary, in place of its control.
    pub folds: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum KnownSource {
    /// The arguments that the person gave this call.
    Arguments,
    /// The arguments that an outside client gave this call.
    ClientArguments,
    /// An answer since the app started.
    Earlier,
    /// An answer that the person chose to keep.
    Kept,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Suggestion {
    pub field: usize,
    pub input: Input,
    pub text: String,
}

/// What the person asked Midcall to do with an answer, besides sending it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Keep {
    /// "Remember these answers".
    pub remember: bool,
    /// "Always answer this so". It goes with `Submit` or `Decline`.
    pub standing: Option<Lasting>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Lasting {
    UntilQuit,
    ForGood,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MemoryId {
    pub lasting: Lasting,
    pub row: i64,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
pub struct MemoryFilter {
    /// Found in any case in the server, label, tool, message or value.
    pub query: String,
    pub server: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct MemoryPage {
    /// Every configured server, then any removed one that still has answers. The filter does not apply.
    pub servers: Vec<MemoryServer>,
    /// Standing answers first, then the latest first.
    pub entries: Vec<Remembered>,
    /// How many match the filter, on this page or beyond.
    pub total: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct MemoryServer {
    pub name: String,
    /// `None` for a server that is no longer in `mcp.json`.
    pub enabled: Option<bool>,
    pub entries: usize,
}

/// One value of one field, or one standing answer.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Remembered {
    pub id: MemoryId,
    pub server: String,
    pub standing: bool,
    /// The field's label. A standing answer has none.
    pub label: Option<String>,
    /// The only tool and message that it applies to: set for a standing answer, and for a field with a generic name.
    pub tool: Option<String>,
    pub message: Option<String>,
    /// The value in a few words. For a standing answer: "Decline", "Confirm", or each field with its value.
    pub text: String,
    /// False when there is no field to edit.
    pub editable: bool,
    pub uses: u64,
    pub used_at: u64,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Forget {
    One { id: MemoryId },
    Server { name: String },
    Everything,
}

/// Something wrong with a database. Questions can be answered all the same.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StorageTrouble {
    pub id: u64,
    /// Names the cause, what is affected and what to do.
    pub message: String,
}
