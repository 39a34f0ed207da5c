//! When the person has answers forgotten, the calls that got them keep only their outlines. Every method blocks.

use serde_json::{Map, Value};

use super::Activity;
use crate::Result;
use crate::api::{Event, Happened, Timeline};

/// The calls whose values go. A value is quoted in frames and results in many ways, so a call loses all or none.
pub(crate) enum ValuesOf {
    Everything,
    Server(String),
    /// Those with an answer that gave each of these fields this value.
    Answer(Map<String, Value>),
}

impl Activity {
    pub(crate) fn forget_values(&self, of: &ValuesOf) -> Result<()> {
        // A save that is under way would bring the values back.
        let _writing = self.writing.lock();
        let buffered: Vec<_> = self.buffer.lock().iter().cloned().collect();
        let unsaved = self.unsaved.lock().clone();
        let mut forgotten = Vec::new();
        for log in buffered.iter().chain(&unsaved) {
            let mut draft = log.draft.lock();
            if of.includes(&draft.timeline) {
                draft.is_forgotten = true;
                draft.arguments.take_if(|arguments| arguments != "{}");
                forgotten.push(log.id.clone());
            }
        }
        // A line does not say which answer it quotes.
        self.clear_server_logs(|server| match of {
            ValuesOf::Everything => true,
            ValuesOf::Server(name) => name == server,
            ValuesOf::Answer(fields) => !fields.is_empty(),
        });
        let outcome = self.strip_saved(of, &forgotten);
        self.events.emit(Event::Activity);
        outcome
    }

    fn strip_saved(&self, of: &ValuesOf, forgotten: &[String]) -> Result<()> {
        let mut ids = Vec::new();
        for id in self.history.with_values()? {
            let is_included = matches!(of, ValuesOf::Everything)
                || forgotten.contains(&id)
                || self.history.get(&id)?.is_some_and(|saved| of.includes(&saved.timeline));
            if is_included {
                ids.push(id);
            }
        }
        // Erasing rewrites the file. For everything it also clears away calls that have passed the caps.
        if ids.is_empty() && !matches!(of, ValuesOf::Everything) { Ok(()) } else { self.history.strip(&ids) }
    }
}

impl ValuesOf {
    fn includes(&self, timeline: &Timeline) -> bool {
        match self {
            Self::Everything => true,
            Self::Server(name) => timeline.call.target.server == *name,
            Self::Answer(fields) if fields.is_empty() => false,
            Self::Answer(fields) => timeline.steps.iter().any(|step| match &step.what {
                // One that does not parse was cut, and may hold anything.
                Happened::Question { answer: Some(answer), .. } => serde_json::from_str::<Value>(answer)
                    .map_or(true, |given| fields.iter().all(|(name, value)| given[name] == *value)),
                _ => false,
            }),
        }
    }
}
