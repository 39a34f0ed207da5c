//! Walks through a form field by field, and then offers the whole answer for review. Nothing is sent before that.

use midcall_form::{Draft, Field, FieldCheck, FieldMessage, FormModel, Input};
use midcall_host::api::{Answer, FormRef, Known, KnownSource, Reply, Request};
use midcall_host::{ErrorCode, Host};

use super::control::{Prompt, SKIP, summary};
use super::picker;
use super::screen::{Line, Screen};
use crate::exit::Result;

pub(crate) struct Form<'a> {
    pub(crate) host: &'a Host,
    pub(crate) form: FormRef,
    pub(crate) model: &'a FormModel,
    pub(crate) draft: Draft,
    /// Each stands where the default would, and is asked about like one.
    pub(crate) known: &'a [Known],
}

#[derive(Clone)]
enum Action {
    Submit,
    Edit,
    Decline,
    Cancel,
}

impl Form<'_> {
    /// With `errors`, only the fields at fault are asked again. A form that is `filled_in` goes straight to review.
    pub(crate) async fn ask(mut self, errors: &[FieldMessage], filled_in: bool) -> Result<Answer> {
        let screen = &mut Screen::open()?;
        let fields = &self.model.fields;
        for error in errors.iter().filter(|error| !fields.iter().any(|field| field.name == error.field)) {
            screen.say(&[Line::error(&error.message)])?;
        }
        let ask_all = errors.is_empty() && !filled_in;
        let mut walking = true;
        // Every field leaves its line, asked or not, so that the review has the whole answer above it.
        for (index, field) in fields.iter().enumerate() {
            let error = errors.iter().find(|error| error.field == field.name).map(|error| error.message.clone());
            let mut note = None;
            if walking && (ask_all || error.is_some()) {
                match self.ask_field(screen, index, error).await? {
                    Some(check) => note = check.note,
                    None => walking = false,
                }
            }
            screen.say(&self.answer_lines(index, note))?;
        }
        self.review(screen).await
    }

    async fn review(mut self, screen: &mut Screen) -> Result<Answer> {
        let fields = &self.model.fields;
        let mut actions = vec![("Submit", Action::Submit), ("Decline", Action::Decline), ("Cancel", Action::Cancel)];
        if !fields.is_empty() {
            actions.insert(1, ("Edit", Action::Edit));
        }
        loop {
            match picker::menu(screen, &[Line::strong("Send this answer?")], &actions).await? {
                Some(Action::Submit) => {
                    for Known { field, input, .. } in self.known {
                        self.draft.0.entry(*field).or_insert_with(|| input.clone());
                    }
                    return Ok(Answer::Submit { draft: self.draft });
                }
                Some(Action::Decline) => return Ok(Answer::Decline),
                Some(Action::Cancel) => return Ok(Answer::Cancel),
                // One Esc too many must not throw away what was typed.
                None if self.draft.0.is_empty() => return Ok(Answer::Cancel),
                None => {}
                Some(Action::Edit) => {
                    let first_line = |index| self.answer(index).lines().next().unwrap_or_default().to_owned();
                    let rows: Vec<_> = (0..fields.len()).map(first_line).collect();
                    if let Some(index) = picker::one(screen, &[Line::strong("Edit which field?")], &rows, 0).await?
                        && let Some(check) = self.ask_field(screen, index, None).await?
                    {
                        screen.say(&[Line::quiet("Changed:")])?;
                        screen.say(&self.answer_lines(index, check.note))?;
                    }
                }
            }
        }
    }

    /// Asks until the input is valid. `None` is Esc, which leaves the field as it was.
    async fn ask_field(
        &mut self,
        screen: &mut Screen,
        index: usize,
        mut error: Option<String>,
    ) -> Result<Option<FieldCheck>> {
        let field = &self.model.fields[index];
        let mut current = self.input(index).cloned();
        loop {
            let heading = heading(field, self.source(index), error.as_deref());
            let skippable = !field.required && field.initial.is_none();
            let prompt = Prompt { heading: &heading, control: &field.control, current: current.as_ref(), skippable };
            let Some(input) = prompt.ask(screen).await? else { return Ok(None) };
            let check = self.check(index, input.clone()).await?;
            if check.error.is_some() {
                (error, current) = (check.error, Some(input));
                continue;
            }
            // A stray Enter must not answer a required field with empty text.
            if field.required && current.is_none() && input == (Input::Text { text: String::new() }) {
                (error, current) =
                    (Some("This needs an answer. Press Enter again to send it empty.".into()), Some(input));
                continue;
            }
            if self.untouched(index) == Some(&input) {
                self.draft.0.remove(&index);
            } else {
                self.draft.0.insert(index, input);
            }
            return Ok(Some(check));
        }
    }

    async fn check(&self, field: usize, input: Input) -> Result<FieldCheck> {
        match self.host.dispatch(Request::Edit { form: self.form.clone(), field, input }).await {
            Ok(Reply::Edit(check)) => Ok(check),
            // A question that is gone was withdrawn, and that event is about to end the prompt.
            Err(error) if error.code != ErrorCode::Gone => Err(error.into()),
            _ => Ok(FieldCheck::default()),
        }
    }

    fn input(&self, index: usize) -> Option<&Input> {
        self.draft.0.get(&index).or(self.untouched(index))
    }

    fn untouched(&self, index: usize) -> Option<&Input> {
        self.known(index).map(|known| &known.input).or(self.model.fields[index].initial.as_ref())
    }

    fn known(&self, index: usize) -> Option<&Known> {
        self.known.iter().find(|known| known.field == index)
    }

    fn source(&self, index: usize) -> Option<&'static str> {
        Some(match self.known(index).filter(|_| !self.draft.0.contains_key(&index))?.source {
            KnownSource::Arguments | KnownSource::ClientArguments => "from the arguments",
            KnownSource::Earlier => "answered earlier",
            KnownSource::Kept => "remembered",
        })
    }

    fn answer(&self, index: usize) -> String {
        let field = &self.model.fields[index];
        let colon = if field.label.ends_with(['?', ':']) { "" } else { ":" };
        let shown = match self.input(index).map(|input| summary(&field.control, input)) {
            Some(text) if !text.is_empty() => text,
            Some(_) if field.required || field.initial.is_some() => "(empty)".to_owned(),
            _ => SKIP.to_owned(),
        };
        format!("{}{colon} {shown}", field.label)
    }

    fn answer_lines(&self, index: usize, note: Option<String>) -> Vec<Line> {
        let indented = |(number, line)| Line::plain(format!("{}{line}", if number == 0 { "  " } else { "    " }));
        let mut lines: Vec<_> = self.answer(index).lines().enumerate().map(indented).collect();
        lines.extend(note.map(|note| Line::quiet(format!("    {note}"))));
        lines
    }
}

fn heading(field: &Field, source: Option<&str>, error: Option<&str>) -> Vec<Line> {
    let remarks: Vec<_> =
        (!field.required).then_some("optional").into_iter().chain(field.limits.as_deref()).chain(source).collect();
    let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
    let mut lines = vec![Line::strong(format!("{}{remarks}", field.label))];
    lines.extend(field.description.iter().flat_map(|text| text.lines()).map(Line::quiet));
    lines.extend(error.map(Line::error));
    lines
}
