//! Shows a call's arguments whole, and asks whether it may run.

use midcall_form::FieldMessage;
use midcall_host::api::{Answer, FormRef, Request, ReviewTerms};

use super::editor::{self, Style};
use super::form::Form;
use super::picker;
use super::screen::{Line, Screen};
use crate::exit::Result;

#[derive(Clone)]
enum Action {
    Edit,
    Run,
    Allow,
    Decline,
    DeclineWithNote,
}

impl Form<'_> {
    /// No run of Enters runs the tool, since it comes up while the person may be typing ahead.
    pub(crate) async fn review_call(mut self, errors: &[FieldMessage], terms: ReviewTerms) -> Result<Answer> {
        let screen = &mut Screen::open()?;
        for index in 0..self.model.fields.len() {
            screen.say(&self.answer_lines(index).await?)?;
        }
        screen.say(&errors.iter().map(|error| Line::error(&error.message)).collect::<Vec<_>>())?;
        let actions = [
            (true, ("Decline", Action::Decline)),
            (true, ("Run", Action::Run)),
            (terms.takes_edits && !self.model.fields.is_empty(), ("Edit", Action::Edit)),
            (terms.can_stop, ("Run, and stop reviewing this tool", Action::Allow)),
            (terms.takes_note, ("Decline with a note", Action::DeclineWithNote)),
        ];
        let actions: Vec<_> = actions.into_iter().filter(|(is_offered, _)| *is_offered).map(|(_, it)| it).collect();
        loop {
            match picker::menu(screen, &[Line::strong("Run this call?")], &actions).await? {
                Some(Action::Run) => return Ok(Answer::Submit { draft: self.draft }),
                Some(Action::Allow) => {
                    if let FormRef::Question { id } = self.form {
                        self.host.dispatch(Request::StopReviewing { id }).await?;
                    }
                    return Ok(Answer::Submit { draft: self.draft });
                }
                Some(Action::Edit) => self.edit_one(screen).await?,
                Some(Action::DeclineWithNote) => {
                    if let Some(note) =
                        editor::edit(screen, &[Line::strong("Note to the model")], "", Style::Line).await?
                    {
                        return Ok(Answer::DeclineWithNote { note });
                    }
                }
                // One Esc too many must not throw away an edit.
                None if !self.draft.0.is_empty() => {}
                Some(Action::Decline) | None => return Ok(Answer::Decline),
            }
        }
    }
}
