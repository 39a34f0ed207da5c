//! Brings servers in from other apps, and connects those apps. `midcall-import` knows their formats.
//!
//! What was read waits here under an id, so that no secret in it reaches the window. Every route saves through
//! `Servers::save`, and so past its approval.

mod connect;
mod duplicates;
mod entry;
mod found;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
mod save;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use midcall_form::Form;
use midcall_import::Places;
use parking_lot::Mutex;

pub(crate) use self::connect::AiApp;
use self::connect::Change;
use self::entry::Found;
pub use self::save::Choice;
use crate::api::ImportId;
use crate::servers::Servers;
use crate::{ErrorCode, HostError, Result, login_shell};

/// More than a window shows at once.
const MOST_KEPT: usize = 12;

/// What one reading found.
struct Batch {
    found: Vec<Found>,
    /// The inputs that were last asked for.
    form: Mutex<Option<Form>>,
    /// Set when an app is being connected.
    change: Option<Change>,
}

pub struct Imports {
    servers: Arc<Servers>,
    kept: Mutex<VecDeque<(ImportId, Arc<Batch>)>>,
}

impl Imports {
    pub(crate) fn new(servers: Arc<Servers>) -> Self {
        Self { servers, kept: Mutex::default() }
    }

    fn keep(&self, found: Vec<Found>, change: Option<Change>) -> ImportId {
        let mut kept = self.kept.lock();
        let id = kept.back().map_or(1, |(last, _)| last + 1);
        kept.push_back((id, Arc::new(Batch { found, form: Mutex::default(), change })));
        if kept.len() > MOST_KEPT {
            kept.pop_front();
        }
        id
    }

    fn batch(&self, id: ImportId) -> Result<Arc<Batch>> {
        let batch = self.kept.lock().iter().find(|(kept, _)| *kept == id).map(|(_, batch)| batch.clone());
        batch.ok_or_else(out_of_date)
    }
}

fn places() -> Result<Places> {
    Places::from_env().ok_or_else(|| HostError::new(ErrorCode::Config, "There is no home folder. Set HOME."))
}

/// An app that runs in a terminal gets a variable such as `CODEX_HOME` from the login shell.
async fn places_of_apps() -> Result<Places> {
    let exports = login_shell::exports().await;
    Ok(places()?.moved_by(|name| {
        // Apps with a window use that folder too, and they do not see the shell's value.
        if name == "XDG_CONFIG_HOME" || std::env::var_os(name).is_some() {
            return None;
        }
        exports.get(name).map(PathBuf::from)
    }))
}

fn out_of_date() -> HostError {
    HostError::new(ErrorCode::Gone, "This list is out of date. Go back and start again.")
}
