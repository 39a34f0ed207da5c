//! A timeline as `activity.db` holds it. JSON that does not parse counts as damage, so these types change only
//! together with a migration, whatever happens to those that watchers see.

use serde::{Deserialize, Serialize};

mod shown {
    pub(super) use midcall_form::FieldMessage as Finding;

    pub(super) use crate::api::{ActivityRow as Row, ActivityStatus as Status, *};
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

/// Converts part by part. A part that only one side has does not compile.
macro_rules! mirror {
    (same $($plain:ty),*) => {$(
        impl Convert<Self> for $plain {
            fn convert(self) -> Self {
                self
            }
        }
    )*};
    ($from:ident => $to:ident, struct $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* }) => {
        impl Convert<$to::$name> for $from::$name {
            fn convert(self) -> $to::$name {
                $to::$name { $($field: self.$field.convert()),* }
            }
        }
    };
    ($from:ident => $to:ident, enum $name:ident { $($variant:ident $({ $($field:ident: $type:ty),* $(,)? })?,)* }) => {
        impl Convert<$to::$name> for $from::$name {
            fn convert(self) -> $to::$name {
                match self {
                    $(Self::$variant $({ $($field),* })? => $to::$name::$variant $({ $($field: $field.convert()),* })?),*
                }
            }
        }
    };
}

/// Declares each type, with its conversions to and from the shown type of the same name.
macro_rules! on_disk {
    ($($(#[$meta:meta])* $kind:ident $name:ident $parts:tt)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub(super) $kind $name $parts
        mirror!(shown => self, $kind $name $parts);
        mirror!(self => shown, $kind $name $parts);
    )*};
}

mirror!(same String, bool, u64, usize);

on_disk! {
    struct Timeline {
        call: Row,
        steps: Vec<Step>,
        has_values: bool,
        left_out: usize,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        shares_output: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        folder: Option<String>,
        command: Option<String>,
        can_run_again: bool,
    }

    struct Row {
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

    struct Target {
        server: String,
        kind: ItemKind,
        name: String,
    }

    enum ItemKind {
        Tool,
        Prompt,
        Resource,
        Template,
    }

    #[serde(tag = "type")]
    enum Starter {
        Window,
        CommandLine,
        App,
        Client { name: String, folder: Option<String> },
    }

    enum Status {
        Running,
        Done,
        ToolError,
        Failed,
        Stopped,
        Unfinished,
    }

    struct Step {
        at: u64,
        what: Happened,
        frames: Vec<Frame>,
        stderr: Vec<String>,
        findings: Vec<Finding>,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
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

    enum AskedKind {
        Form,
        Link,
        Panel,
        Review,
        SignIn,
        SwitchProtocol,
        Unusable,
    }

    #[serde(tag = "type")]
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

    enum AnsweredBy {
        Person,
        Standing,
        Script,
        Nobody,
    }

    struct ReviewEdit {
        name: String,
        before: Option<String>,
        after: Option<String>,
    }

    struct Frame {
        at: u64,
        outgoing: bool,
        text: String,
    }

    struct Finding {
        field: String,
        message: String,
    }
}
