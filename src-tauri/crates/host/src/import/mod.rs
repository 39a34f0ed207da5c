//! Brings servers in from other apps, and connects those apps. `midcall-import` knows their formats.
//!
//! What was read waits here under an id, so that no secret in it reaches the window. Every route saves through
//! `save_servers`, and so past its approval.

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
use crate::{ErrorCode, Host, HostError, Result};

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

pub(crate) struct Imports {
    places: Option<Places>,
    kept: Mutex<VecDeque<(ImportId, Arc<Batch>)>>,
}

impl Default for Imports {
    fn default() -> Self {
        Self { places: Places::from_env(), kept: Mutex::default() }
    }
}

impl Imports {
    fn places(&self) -> Result<Places> {
        self.places.clone().ok_or_else(|| HostError::new(ErrorCode::Config, "There is no home folder. Set HOME."))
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

impl Host {
    /// Looks for other apps' settings below `home`, laid out as on Linux, instead of in the user's own folders.
    pub fn with_apps_in(mut self, home: impl Into<PathBuf>) -> Self {
        let places = Some(Places::under(midcall_import::Os::Linux, home));
        self.imports = Arc::new(Imports { places, kept: Mutex::default() });
        self
    }
}

fn out_of_date() -> HostError {
    HostError::new(ErrorCode::Gone, "This list is out of date. Go back and start again.")
}
