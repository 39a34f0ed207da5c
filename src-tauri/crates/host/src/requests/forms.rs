//! Finds the form that a request names, whichever service holds it.

use midcall_form::{FieldCheck, Form, Input};

use crate::api::FormRef;
use crate::{ErrorCode, Host, HostError, Result};

impl Host {
    pub(super) fn check_input(&self, form: &FormRef, field: usize, input: &Input) -> Result<FieldCheck> {
        Ok(self.form(form)?.check_input(field, input))
    }

    pub(super) fn switch_view(&self, form: &FormRef, field: usize, input: &Input) -> Result<Input> {
        self.form(form)?.switch_view(field, input).map_err(|fault| HostError::new(ErrorCode::Invalid, fault.message))
    }

    fn form(&self, form: &FormRef) -> Result<Form> {
        match form {
            FormRef::Question { id } => self.questions.form(*id),
            FormRef::Arguments { target } => Ok(self.item(target)?.form().clone()),
            FormRef::Import { id } => self.imports.shown_form(*id),
            FormRef::Install { id } => self.installs.shown_form(*id),
            FormRef::Remembered { id } => Ok(self.memory.open(*id)?.0),
            FormRef::Playground { id } => self.playground.form(*id),
        }
    }
}
