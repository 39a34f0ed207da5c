//! What was typed into a question that ended before the server was known to have it.

use std::collections::VecDeque;
use std::sync::Arc;

use midcall_form::{Draft, Input};

use super::open::Open;
use super::{Asker, Question};
use crate::api::{Forget, Outcome, QuestionId, Returned};
use crate::runs::{Likeness, RunEnd};

const KEPT_DRAFTS: usize = 50;

/// Whether the person would expect to carry on where they were.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parting {
    /// The connection or the server failed them.
    Lost,
    /// They stopped the call, or the server moved on.
    Meant,
}

impl Parting {
    pub(super) fn of(end: Option<&RunEnd>) -> Self {
        if matches!(end, Some(RunEnd::Failed(_))) { Self::Lost } else { Self::Meant }
    }
}

pub(super) struct Kept {
    pub(super) id: QuestionId,
    server: String,
    likeness: Option<Likeness>,
    pub(super) question: Arc<Question>,
    pub(super) draft: Draft,
    may_have_arrived: bool,
    /// A repeat of its call starts with it. Otherwise it is only offered.
    fills: bool,
}

impl Kept {
    pub(super) fn returned(&self) -> Returned {
        Returned::Restored { may_have_arrived: self.may_have_arrived }
    }

    fn has_fields_of(&self, question: &Question) -> bool {
        self.question.form().zip(question.form()).is_some_and(|(own, other)| own.model() == other.model())
    }
}

#[derive(Default)]
pub(super) struct Drafts(VecDeque<Kept>);

impl Drafts {
    /// Says whether anything was worth keeping.
    pub(super) fn keep(&mut self, open: &Open, draft: &Draft, outcome: &Outcome, parting: Parting) -> bool {
        let (id, asker, question) = (open.view.id, &open.asker, &open.question);
        let Some(form) = question.form() else { return false };
        let mut draft = form.without_secrets(draft);
        draft.0.retain(|field, input| !confirms(question, *field, input));
        if draft.0.is_empty() {
            return false;
        }
        if self.0.len() == KEPT_DRAFTS
            && let Some(oldest) = self.0.pop_front()
        {
            log::warn!("A draft for {} was dropped, since only {KEPT_DRAFTS} are kept.", oldest.server);
        }
        let (server, likeness, question) = (asker.server.clone(), asker.likeness(), question.clone());
        // A doubt that came with a restored draft stays with it.
        let was_in_doubt = open.view.returned == Some(Returned::Restored { may_have_arrived: true });
        let is_unsure = matches!(outcome, Outcome::Unsure { .. });
        let (may_have_arrived, fills) = (is_unsure || was_in_doubt, !is_unsure || parting == Parting::Lost);
        self.0.push_back(Kept { id, server, likeness, question, draft, may_have_arrived, fills });
        true
    }

    /// The draft of this very question, asked again by a call that repeats the first.
    pub(super) fn take_same(&mut self, asker: &Asker, question: &Question) -> Option<Kept> {
        let likeness = std::cell::LazyCell::new(|| asker.likeness());
        let is_same = |kept: &Kept| {
            kept.fills
                && kept.question.message == question.message
                && kept.has_fields_of(question)
                && kept.likeness.is_some()
                && kept.likeness == *likeness
        };
        let same: Vec<_> = (0..self.0.len()).filter(|at| is_same(&self.0[*at])).collect();
        if let [only] = same[..] {
            return self.0.remove(only);
        }
        // Nothing tells which of several equal calls this one repeats.
        same.into_iter().for_each(|at| self.0[at].fills = false);
        None
    }

    /// A draft for the same fields of the same server. It may be about something else, so it is only offered.
    pub(super) fn similar(&self, asker: &Asker, question: &Question) -> Option<&Kept> {
        let server = std::cell::LazyCell::new(|| asker.shared(|run| run.likeness().server));
        let is_from_server = |kept: &Kept| match (&kept.likeness, &*server) {
            (Some(own), Some(server)) if own.server == *server => true,
            (Some(own), Some((_, _, folder))) => kept.server == asker.server && own.server.2 == *folder,
            _ => kept.server == asker.server,
        };
        let fitting = self.0.iter().filter(|kept| kept.has_fields_of(question) && is_from_server(kept));
        fitting.max_by_key(|kept| kept.question.message == question.message)
    }

    pub(super) fn take(&mut self, id: QuestionId) -> Option<Kept> {
        self.0.remove(self.0.iter().position(|kept| kept.id == id)?)
    }

    /// Each field as it was typed, for the person to copy.
    pub(super) fn text(&self, id: QuestionId) -> Option<String> {
        let kept = self.0.iter().find(|kept| kept.id == id)?;
        let fields = &kept.question.form()?.model().fields;
        let typed = kept.draft.0.iter().filter_map(|(field, input)| Some((&fields.get(*field)?.label, typed(input)?)));
        match &typed.collect::<Vec<_>>()[..] {
            [] => None,
            [(_, text)] => Some(text.clone()),
            several => Some(several.iter().map(|(label, text)| format!("{label}: {text}\n")).collect()),
        }
    }

    pub(super) fn forget(&mut self, what: &Forget) {
        match what {
            Forget::Everything => self.0.clear(),
            Forget::Server { name, .. } => self.0.retain(|kept| kept.server != *name),
            _ => {}
        }
    }
}

/// Another call needs its own yes. Text counts only if the message dictates it.
fn confirms(question: &Question, field: usize, input: &Input) -> bool {
    let is_own_words = matches!(input, Input::Text { text } if !question.message.contains(text.trim()));
    question.natures.get(field).is_some_and(|nature| nature.confirmation || nature.decision) && !is_own_words
}

fn typed(input: &Input) -> Option<String> {
    let text = match input {
        Input::Text { text } | Input::Number { text, .. } | Input::Json { text } => text.clone(),
        Input::List { rows } => rows.iter().filter_map(typed).collect::<Vec<_>>().join("\n"),
        Input::Object { members } => {
            let named = members.iter().filter_map(|member| Some(format!("{}: {}", member.key, typed(&member.input)?)));
            named.collect::<Vec<_>>().join("\n")
        }
        Input::Shape { input, .. } => typed(input)?,
        _ => return None,
    };
    if text.is_empty() { None } else { Some(text) }
}
