//! A timeline as `activity.db` holds it. JSON that does not parse counts as damage, so these types change only
//! together with a migration, whatever happens to those that watchers see.

use serde::{Deserialize, Serialize};

mod shown {
    pub(super) use midcall_form::FieldMessage as Finding;

    pub(super) use crate::api::{ActivityRow as Row, ActivityStatus as Status, *};
}

mod disk {
    pub(super) use super::*;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Timeline {
    call: Row,
    steps: Vec<Step>,
    has_values: bool,
    left_out: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    command: Option<String>,
    can_run_again: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    id: String,
    target: Target,
    title: String,
    started_by: Starter,
    started_at: u64,
    ended_at: Option<u64>,
    status: Status,
    questions: usize,
    standing_answers: usize,
    findings: usize,
    waited_ms: u64,
}

#[derive(Serialize, Deserialize)]
struct Target {
    server: String,
    kind: ItemKind,
    name: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum ItemKind {
    Tool,
    Prompt,
    Resource,
    Template,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Starter {
    Window,
    CommandLine,
    Client { name: String, folder: Option<String> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Status {
    Running,
    Done,
    ToolError,
    Failed,
    Stopped,
    Unfinished,
}

#[derive(Serialize, Deserialize)]
struct Step {
    at: u64,
    what: Happened,
    frames: Vec<Frame>,
    stderr: Vec<String>,
    findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Happened {
    Started {
        names: Vec<String>,
        arguments: Option<String>,
    },
    Question {
        kind: AskedKind,
        message: Option<String>,
        fields: Vec<String>,
        uncertain: bool,
        outcome: Option<Outcome>,
        answered_by: Option<AnsweredBy>,
        waited_ms: Option<u64>,
        answer: Option<String>,
        edits: Vec<ReviewEdit>,
    },
    Ended {
        status: Status,
        cause: Option<String>,
        result: Option<String>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum AskedKind {
    Form,
    Link,
    Panel,
    Review,
    SignIn,
    SwitchProtocol,
    Unusable,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Outcome {
    Answered,
    Sent,
    Accepted,
    Declined,
    Cancelled,
    NotSent { reason: String },
    Unsure { reason: String },
    Withdrawn { reason: String },
    Refused { reason: String },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum AnsweredBy {
    Person,
    Standing,
    Script,
    Nobody,
}

#[derive(Serialize, Deserialize)]
struct ReviewEdit {
    name: String,
    before: Option<String>,
    after: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Frame {
    at: u64,
    outgoing: bool,
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Finding {
    field: String,
    message: String,
}

/// `From`, which also reaches into options and lists.
pub(super) trait Convert<T> {
    fn convert(self) -> T;
}

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(self) -> Option<B> {
        self.map(A::convert)
    }
}

impl<A: Convert<B>, B> Convert<Vec<B>> for Vec<A> {
    fn convert(self) -> Vec<B> {
        self.into_iter().map(A::convert).collect()
    }
}

/// Converts part by part in both directions. A part that only one side has does not compile.
macro_rules! mirror {
    (same $($plain:ty),*) => {$(
        impl Convert<Self> for $plain {
            fn convert(self) -> Self {
                self
            }
        }
    )*};
    ($kind:tt $name:ident $parts:tt) => {
        mirror!(shown => disk, $kind $name $parts);
        mirror!(disk => shown, $kind $name $parts);
    };
    ($from:ident => $to:ident, struct $name:ident { $($field:ident),* $(,)? }) => {
        impl Convert<$to::$name> for $from::$name {
            fn convert(self) -> $to::$name {
                $to::$name { $($field: self.$field.convert()),* }
            }
        }
    };
    ($from:ident => $to:ident, enum $name:ident { $($variant:ident $({ $($field:ident),* })?),* $(,)? }) => {
        impl Convert<$to::$name> for $from::$name {
            fn convert(self) -> $to::$name {
                match self {
                    $(Self::$variant $({ $($field),* })? => $to::$name::$variant $({ $($field: $field.convert()),* })?),*
                }
            }
        }
    };
}

mirror!(same String, bool, u64, usize);
mirror!(struct Timeline { call, steps, has_values, left_out, folder, command, can_run_again });
mirror!(struct Row {
    id, target, title, started_by, started_at, ended_at, status, questions, standing_answers, findings, waited_ms
});
mirror!(struct Target { server, kind, name });
mirror!(
    enum ItemKind {
        Tool,
        Prompt,
        Resource,
        Template,
    }
);
mirror!(enum Starter { Window, CommandLine, Client { name, folder } });
mirror!(
    enum Status {
        Running,
        Done,
        ToolError,
        Failed,
        Stopped,
        Unfinished,
    }
);
mirror!(struct Step { at, what, frames, stderr, findings });
mirror!(enum Happened {
    Started { names, arguments },
    Question { kind, message, fields, uncertain, outcome, answered_by, waited_ms, answer, edits },
    Ended { status, cause, result }
});
mirror!(
    enum AskedKind {
        Form,
        Link,
        Panel,
        Review,
        SignIn,
        SwitchProtocol,
        Unusable,
    }
);
mirror!(enum Outcome {
    Answered, Sent, Accepted, Declined, Cancelled,
    NotSent { reason }, Unsure { reason }, Withdrawn { reason }, Refused { reason }
});
mirror!(
    enum AnsweredBy {
        Person,
        Standing,
        Script,
        Nobody,
    }
);
mirror!(struct ReviewEdit { name, before, after });
mirror!(struct Frame { at, outgoing, text });
mirror!(struct Finding { field, message });
