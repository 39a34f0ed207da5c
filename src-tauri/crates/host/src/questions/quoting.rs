//! Which of a form's fields may be looked up among other agents' memories, and with what words.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use midcall_form::{Control, Field};
use tokio::sync::OnceCell;

use super::{Question, Questions};
use crate::api::{FieldQuotes, QuestionId, Recall};
use crate::memory::may_confirm;

/// Each is one search.
const MOST_FIELDS: usize = 8;
const MOST_OPTIONS: usize = 10;

/// What was found for one question. Both windows, and each showing, get the same.
pub(crate) type Found = Arc<OnceCell<Vec<FieldQuotes>>>;

impl Questions {
    pub(crate) fn set_quoting(&self, on: bool) {
        self.is_quoting.store(on, Ordering::Relaxed);
    }

    /// Decided before the form is drawn, so that it can leave room. `recall` is there only while memory is on.
    pub(super) fn quoted_fields(&self, question: &Question, recall: Option<&Recall>) -> Vec<usize> {
        let (Some(form), Some(recall)) = (question.form(), recall) else { return Vec::new() };
        let natures = &question.natures;
        if !self.is_quoting.load(Ordering::Relaxed) || (0..natures.len()).any(|field| may_confirm(natures, field)) {
            return Vec::new();
        }
        let is_quoted = |index: &usize| {
            let (field, nature) = (&form.model().fields[*index], natures[*index]);
            let says_nothing = nature.generic && field.label.eq_ignore_ascii_case(&field.name);
            let is_folded = recall.known.iter().any(|known| known.field == *index && known.folds);
            !(nature.secret || nature.confirmation || field.control == Control::Boolean || says_nothing || is_folded)
        };
        (0..natures.len()).filter(is_quoted).take(MOST_FIELDS).collect()
    }

    /// The words for each field. `None` if a switch was turned off since the question was asked.
    pub(crate) fn searches(&self, id: QuestionId) -> Option<(Vec<(usize, String)>, Found)> {
        let (asker, question) = self.asked(id).ok()?;
        if !self.is_quoting.load(Ordering::Relaxed) || !self.memory.is_on_for(&self.subject(&asker, &question)?) {
            return None;
        }
        let (fields, mut queue) = (&question.form()?.model().fields, self.queue.lock());
        let open = queue.get_mut(id)?;
        Some((open.view.quoted.iter().map(|index| (*index, words_of(&fields[*index]))).collect(), open.quotes.clone()))
    }
}

/// Never the message, a description or a default, which may hold the person's data.
fn words_of(field: &Field) -> String {
    let (Control::Choice { options } | Control::MultiChoice { options }) = &field.control else {
        return field.label.clone();
    };
    let labels: Vec<&str> = options.iter().take(MOST_OPTIONS).map(|option| option.label.as_str()).collect();
    format!("{}: {}", field.label, labels.join(", "))
}
