//! Whoever asks opens a run: who started it, for which server and tool. Questions, reviews and Activity hang on it.
//!
//! A call that Midcall makes is one kind of run. Nothing here knows how a server is reached.

mod caller;
mod clock;
mod repeats;
mod response;
mod run;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde_json::{Map, Value};

pub use self::caller::{CallError, Update};
pub(crate) use self::caller::{Caller, ChatCaller, ChatUpdate, Ended, Verdict};
pub(crate) use self::clock::Asking;
pub(crate) use self::repeats::Repeats;
pub(crate) use self::response::Response;
pub(crate) use self::run::{Likeness, Run, RunEnd};
use crate::activity::{Activity, Origin};
use crate::api::Target;
use crate::config::Address;

pub(crate) struct Opening {
    pub(crate) target: Target,
    pub(crate) arguments: Arc<Map<String, Value>>,
    /// The AI app that started it. Without one, the person did.
    pub(crate) caller: Option<Arc<Caller>>,
    /// The command or URL of the server's entry, which outlasts a rename.
    pub(crate) address: Option<Address>,
    /// Who a server is that has no entry.
    pub(crate) identity: Option<String>,
    /// The folder that the server runs in for an AI app.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) origin: Origin,
}

impl Opening {
    /// The person's own run, with nothing known of its server but the name.
    pub(crate) fn new(target: Target, arguments: Map<String, Value>) -> Self {
        let (caller, address, identity, folder, origin) = Default::default();
        Self { target, arguments: Arc::new(arguments), caller, address, identity, folder, origin }
    }
}

#[derive(Clone)]
pub(crate) struct Runs {
    activity: Arc<Activity>,
    last_id: Arc<AtomicU64>,
}

impl Runs {
    pub(crate) fn new(activity: Arc<Activity>) -> Self {
        Self { activity, last_id: Arc::default() }
    }

    /// End it with `Questions::end_run`, and then tell its log the result.
    pub(crate) fn open(&self, opening: Opening) -> Arc<Run> {
        let id = self.last_id.fetch_add(1, Relaxed) + 1;
        let client = opening.caller.as_ref().map(|caller| caller.view());
        let log = self.activity.begin(id, &opening.target, client, opening.origin, &opening.arguments);
        if let Some(folder) = &opening.folder {
            log.runs_in(folder);
        }
        Arc::new(Run::new(id, opening, log))
    }
}
