//! Follows one call to its end, and tells of its progress.

use midcall_form::visible;
use midcall_host::api::{CallId, CallState, CallView, Event, Progress};

use crate::answering::Subject;

pub(crate) struct Followed {
    id: CallId,
    progress: Option<Progress>,
}

impl Followed {
    pub(crate) fn new(id: CallId) -> Self {
        Self { id, progress: None }
    }
}

impl Subject for Followed {
    type End = CallView;

    fn hear(&mut self, event: Event, notes: &mut Vec<String>) -> Option<CallView> {
        let Event::Call { call } = event else { return None };
        match &call.state {
            _ if call.id != self.id => {}
            CallState::Running { progress, .. } if *progress != self.progress => {
                notes.extend(progress.as_ref().map(progress_line));
                self.progress.clone_from(progress);
            }
            CallState::Running { .. } => {}
            _ => return Some(call),
        }
        None
    }
}

fn progress_line(progress: &Progress) -> String {
    let amount = match (progress.done, progress.total) {
        (Some(done), Some(total)) => format!("[{done}/{total}]"),
        (Some(done), None) => format!("[{done}]"),
        (None, _) => "[working]".to_owned(),
    };
    match &progress.message {
        Some(message) => format!("{amount} {}", visible(message)),
        None => amount,
    }
}
