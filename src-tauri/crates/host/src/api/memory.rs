//! What Midcall knows for a form, and all that it remembers.

use midcall_form::Input;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What memory has for one form. None of it is sent unless it is in the submitted draft.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Recall {
    /// What is filled in, in the form's order. A field's entry in the question's draft comes before this.
    pub known: Vec<Known>,
    /// By field, and then the best first.
    pub offers: Vec<OfferedValue>,
    /// Some field's answer may be kept.
    pub can_remember: bool,
    /// What is kept also goes to shared memory.
    pub is_shared: bool,
    /// The question may get a standing answer.
    pub can_stand: bool,
    /// The form has been on screen, so it gains nothing more.
    pub shown: bool,
}

/// A value that the person had Midcall remember for this same question.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Known {
    pub field: usize,
    pub input: Input,
    /// The value in a few words, with options by their labels.
    pub text: String,
    /// It came from shared memory.
    pub shared: bool,
    /// It goes into the summary, in place of its control.
    pub folds: bool,
}

/// A value that goes into its field only when the person takes it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OfferedValue {
    pub field: usize,
    pub input: Input,
    pub text: String,
    pub source: OfferSource,
    /// It shows only while its field has the focus.
    pub on_focus: bool,
    /// "Use earlier answers" takes it. A field has at most one.
    pub best: bool,
}

/// An `occasion` tells the question that got the answer from this one: its message, or else its call's arguments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum OfferSource {
    /// The arguments that the person gave this call.
    Arguments,
    /// The arguments that an AI app gave this call.
    ClientArguments,
    /// An answer since the app started, without Remember.
    Earlier { occasion: Option<String> },
    /// An answer that the person chose to keep.
    Kept { occasion: Option<String> },
    /// An answer from shared memory.
    Shared { occasion: Option<String> },
    /// The chat's model of this name found it in the conversation.
    Model { name: String },
}

impl OfferSource {
    pub(crate) fn is_argument(&self) -> bool {
        matches!(self, Self::Arguments | Self::ClientArguments)
    }
}

/// What Remember would do with one field of a draft.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ValueToKeep {
    pub field: usize,
    /// `None` for a value that is never kept, such as a secret.
    pub text: Option<String>,
    /// The same question will come with it filled in. Otherwise it will be offered.
    pub fills: bool,
    /// Its server's answers are shared, but this one will not be.
    pub stays: bool,
}

/// What the person asked Midcall to do with an answer, besides sending it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Keep {
    /// "Remember these answers".
    pub remember: bool,
    /// "Always use this answer". It goes with `Submit` or `Decline`.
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
    /// Found in any case in the server, label, tool, message, arguments or value.
    pub query: String,
    pub server: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct MemoryPage {
    /// Every configured server, then any other that has answers. The filter does not apply.
    pub servers: Vec<MemoryServer>,
    /// Standing answers first, then the latest first. Only what the person chose to keep is listed.
    pub entries: Vec<Remembered>,
    /// How many match the filter, on this page or beyond.
    pub total: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct MemoryServer {
    pub name: String,
    /// It runs under `midcall wrap`, and shares nothing with an entry of the same name.
    pub wrapped: bool,
    /// `None` for a server that is no longer in `mcp.json`.
    pub enabled: Option<bool>,
    pub entries: usize,
    /// How many values it was given since launch without Remember.
    pub unlisted: usize,
}

/// The answers that a server got under one earlier command or address.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SetAside {
    pub id: SetAsideId,
    pub answers: usize,
    pub used_at: u64,
    /// The person has seen the offer to carry them over to the present command, and left them.
    pub dismissed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SetAsideId {
    pub server: String,
    /// The folder of a wrapped server. An entry of `mcp.json` has none.
    pub folder: Option<String>,
    pub wrapped: bool,
    pub identity: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SetAsideChoice {
    CarryOver,
    Dismiss,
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
    /// The question that got the answer, as far as that is known.
    pub tool: Option<String>,
    pub message: Option<String>,
    /// Those of the call, in a few words.
    pub arguments: Option<String>,
    /// The only folder in which it counts.
    pub folder: Option<String>,
    /// It is only ever offered, and never filled in.
    pub offered: bool,
    /// It came from shared memory.
    pub shared: bool,
    /// It is from an earlier command or address of its server, and not in use.
    pub set_aside: bool,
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
    One {
        id: MemoryId,
    },
    Server {
        name: String,
        #[serde(default)]
        wrapped: bool,
    },
    SetAside {
        id: SetAsideId,
    },
    Everything,
}

/// Something wrong with a database. Questions can be answered all the same.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StorageTrouble {
    pub id: u64,
    /// Names the cause, what is affected and what to do.
    pub message: String,
}
