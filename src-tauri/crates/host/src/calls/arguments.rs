//! What was typed into the form of an item's arguments.

use std::collections::HashMap;
use std::sync::Arc;

use midcall_form::{Draft, FieldCheck, Form, FormModel, Input};
use parking_lot::Mutex;

use crate::api::Target;
use crate::questions::save_input;

#[derive(Default)]
pub(crate) struct ArgumentDrafts(Mutex<HashMap<Target, (Arc<FormModel>, Draft)>>);

impl ArgumentDrafts {
    /// Drafts go by field index, so one made for other fields is dropped.
    pub(crate) fn open(&self, target: &Target, form: &Form) -> Draft {
        let mut drafts = self.0.lock();
        let draft = drafts.remove(target).filter(|(model, _)| model == form.model()).unwrap_or_default().1;
        drafts.insert(target.clone(), (form.model().clone(), draft.clone()));
        draft
    }

    pub(crate) fn edit(&self, target: &Target, form: &Form, field: usize, input: &Input) -> FieldCheck {
        if let Some((_, draft)) = self.0.lock().get_mut(target) {
            save_input(form, draft, field, input);
        }
        form.check_input(field, input)
    }

    /// Whether the form on screen is still this one. A server can change a tool while it is open.
    pub(crate) fn is_current(&self, target: &Target, form: &Form) -> bool {
        self.0.lock().get(target).is_none_or(|(model, _)| model == form.model())
    }

    /// A secret is held only until its call starts.
    pub(crate) fn forget_secrets(&self, target: &Target, form: &Form) {
        if let Some((_, draft)) = self.0.lock().get_mut(target) {
            *draft = form.without_secrets(draft);
        }
    }
}
