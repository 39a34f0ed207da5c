//! What a wrapper and the app say to each other, one message a line. A server's JSON travels as text.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::SecretValues;
use crate::ai_app::project_folder;
use crate::api::{ItemKind, MarkedArgument};
use crate::bulk;
use crate::config::{Address, Command};
use crate::review::Edits;
use crate::text::digest;

/// A larger frame or value is left out of Activity.
const LARGEST_COPY: usize = 1024 * 1024;
pub(crate) const LEFT_OUT: &str = "midcall/leftOut";
/// What a report costs besides its text.
const OVERHEAD: usize = 128;

/// Numbers a wrapper's calls and questions. It means nothing to any other wrapper.
pub type Serial = u64;

/// Who a wrapped server is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Introduction {
    pub name: String,
    /// A digest of its name, command and folder.
    pub identity: String,
    /// A digest of its command alone, so that a pack is allowed once for all projects.
    pub command_identity: String,
    /// The command line, without its secrets.
    pub address: String,
    /// Where it was started, which need not be its project.
    pub folder: String,
    pub project: Option<PathBuf>,
    /// It is this very program's demo.
    pub is_demo: bool,
}

impl Introduction {
    /// For the command `words`, run in this process's folder.
    pub fn of(name: Option<String>, words: &[String], secrets: &SecretValues) -> Self {
        let (program, args) = words.split_first().map_or((String::new(), &[][..]), |(it, args)| (it.clone(), args));
        let entry = json!({ "command": program, "args": args });
        let name = name.unwrap_or_else(|| entry.as_object().map(midcall_import::suggest_name).unwrap_or_default());
        let folder = std::env::current_dir().unwrap_or_default();
        let real = |path: Option<PathBuf>| path?.canonicalize().ok();
        // This process may be `midcall-wrap`.
        let midcall =
            || real(std::env::current_exe().ok()).map(|own| own.with_file_name(format!("midcall{EXE_SUFFIX}")));
        let is_demo = args == ["demo"] && real(which::which(&program).ok()).is_some_and(|it| Some(it) == midcall());
        let command = |args: Vec<String>| Command { program: program.clone(), args, ..Command::default() };
        Self {
            identity: digest(json!([name, words, folder.to_string_lossy()]).to_string()),
            name,
            command_identity: Address::Command(command(args.to_vec())).digest(),
            address: command(args.iter().map(|word| secrets.hide_in_text(word)).collect()).line(),
            folder: folder.to_string_lossy().into_owned(),
            project: project_folder().map(|folder| folder.to_string_lossy().into_owned().into()),
            is_demo,
        }
    }
}

/// From the wrapper. An `id` is a JSON-RPC id as plain text.
#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    Hello(Introduction),
    Client {
        info: String,
    },
    /// The AI app has named its project in its roots.
    Project(Option<PathBuf>),
    Tools(Vec<String>),
    /// Secret variables that the app sees anyway, because they are in a question or an answer.
    Secrets(Vec<String>),

    Began {
        call: Serial,
        kind: ItemKind,
        name: String,
        arguments: String,
    },
    /// The client was told to repeat the call.
    MovedOn {
        call: Serial,
    },
    CameBack {
        call: Serial,
    },
    BecameTask {
        call: Serial,
        task: String,
    },
    Ended {
        call: Serial,
        end: End,
    },
    /// The server has replied to a call that had ended, so that asks nothing more.
    LateReply {
        call: Serial,
    },
    Exited {
        reason: String,
    },

    /// So many calls, or messages of theirs, went unreported, because the app was slow to read.
    LeftOut {
        calls: usize,
    },

    // Frames, for Activity.
    Request {
        call: Serial,
        id: String,
        frame: String,
    },
    Reply {
        id: String,
        frame: String,
    },
    Notice {
        call: Serial,
        frame: String,
    },
    Cancellation {
        id: String,
        frame: String,
    },
    Answered {
        id: String,
        frame: String,
    },

    Ask {
        origin: Origin,
        questions: Vec<Asked>,
    },
    Review {
        question: Serial,
        call: Serial,
        schema: String,
        arguments: String,
        marked: Vec<MarkedArgument>,
    },
    Received {
        question: Serial,
    },
    NotSent {
        question: Serial,
        reason: String,
    },
    /// The server took its request back.
    Cancelled {
        question: Serial,
        reason: String,
    },
    /// The wrapper has no more use for it.
    Closed {
        question: Serial,
        reason: Option<String>,
    },
}

impl Report {
    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        OVERHEAD
            + match self {
                Self::Tools(tools) => tools.iter().map(String::len).sum(),
                Self::Began { arguments: text, .. }
                | Self::Ended { end: End::Result(text) | End::Error(text), .. }
                | Self::Request { frame: text, .. }
                | Self::Reply { frame: text, .. }
                | Self::Notice { frame: text, .. } => text.len(),
                Self::Ask { origin, questions } => {
                    let frame = if let Origin::Pushed { frame, .. } = origin { frame.len() } else { 0 };
                    frame + questions.iter().map(|asked| asked.params.len()).sum::<usize>()
                }
                _ => 0,
            }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Origin {
    /// This call's reply holds the questions. Their answers leave together.
    Round(Serial),
    /// Links that this call needs visited. No answer goes to the server.
    Links(Serial),
    /// This call's task asks. Each answer leaves by itself.
    Task(Serial),
    /// The server sent a request of its own.
    Pushed { id: String, frame: String },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Asked {
    pub question: Serial,
    pub params: String,
    /// It is a link that the person has already opened in this call.
    pub is_opened: bool,
    /// The same link in the round before, whose dialog may still be up.
    pub repeats: Option<Serial>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum End {
    Result(String),
    /// The server's JSON-RPC error.
    Error(String),
    /// The cause, in Midcall's own words.
    Failed(String),
    Stopped,
}

impl End {
    pub fn of_reply(result: Option<&str>, error: Option<&str>) -> Self {
        match result {
            Some(result) => Self::Result(copy_of(result)),
            None => Self::Error(copy_of(error.unwrap_or("null"))),
        }
    }
}

/// From the app.
#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// The first. It shows that the app is alive, since one that was just killed still takes connections.
    Welcome,
    /// The calls that may be behind a pushed question.
    Attributed {
        question: Serial,
        calls: Vec<Serial>,
    },
    /// The person has opened a link. An answer follows when they are done there.
    Opened {
        question: Serial,
    },
    /// The `ElicitResult`.
    Answer {
        question: Serial,
        result: String,
    },
    /// Nothing else would show that the server has the answer to this pushed question.
    Confirm {
        question: Serial,
    },
    Reviewed {
        question: Serial,
        verdict: Verdict,
    },
    /// It cannot be shown.
    Refused {
        question: Serial,
        reason: String,
    },
    /// A pushed question is over, whether or not it was answered.
    Withdrawn {
        question: Serial,
    },
    Stop {
        call: Serial,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Verdict {
    Run { arguments: String, edits: Edits },
    Declined { note: Option<String> },
}

/// Reads JSON text from a client or a server. Null for what is nested too deeply, or has too many values.
pub fn value_of(json: &str) -> Value {
    bulk::read(json, &[], bulk::MOST_IN_QUESTION).unwrap_or_default()
}

/// JSON text for Activity.
pub fn copy_of(json: &str) -> String {
    if json.len() <= LARGEST_COPY {
        return json.trim_ascii_end().to_owned();
    }
    json!({ LEFT_OUT: format!("{} bytes, which is too large to copy", json.len()) }).to_string()
}
