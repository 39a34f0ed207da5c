//! Walks through a form field by field, and then offers the whole answer for review. Nothing is sent before that.

use std::sync::Arc;

use midcall_form::{Control, Draft, Field, FieldCheck, FieldMessage, FormModel, Input};
use midcall_host::api::{Answer, FormRef, Keep, Known, OfferedValue, Recall, Reply, Request};
use midcall_host::{ErrorCode, Host};

use super::control::{Prompt, SKIP, title};
use super::offers::{self, FROM_SHARED_MEMORY, PICK_KEY, USE_KEY};
use super::screen::{Line, Screen};
use super::summary::summary;
use super::{picker, remember};
use crate::exit::Result;

pub(crate) struct Form<'a> {
    pub(crate) host: &'a Host,
    pub(crate) form: FormRef,
    pub(crate) model: &'a FormModel,
    pub(crate) draft: Draft,
    /// A known value stands where the default would. An offer goes in only when it is taken.
    pub(crate) memory: Arc<Recall>,
    /// Where the person's wish to have the answer remembered goes.
    pub(crate) keep: &'a mut Keep,
}

/// How the prompt for a field ended.
enum Asked {
    Answered,
    /// Esc, which leaves the field as it was.
    Left,
    UseEarlierAnswers,
}

/// Which fields are still asked on the way to the review.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Walk {
    Every,
    /// Those that are required and have no value.
    Missing,
    AtFault,
    None,
}

#[derive(Clone)]
enum Action {
    Submit,
    Edit,
    UseEarlierAnswers,
    Remember,
    Decline,
    Cancel,
}

impl Form<'_> {
    /// With `errors`, only the fields at fault are asked again. `walk` holds for a form that has none.
    pub(crate) async fn ask(mut self, errors: &[FieldMessage], mut walk: Walk) -> Result<Answer> {
        let screen = &mut Screen::open()?;
        let fields = &self.model.fields;
        for error in errors.iter().filter(|error| !fields.iter().any(|field| field.name == error.field)) {
            screen.say(&[Line::error(&error.message)])?;
        }
        let is_repeat = !self.memory.known.is_empty() && !(0..fields.len()).any(|index| self.is_missing(index));
        if !errors.is_empty() || is_repeat {
            walk = Walk::AtFault;
        }
        // Every field leaves its line, asked or not, so that the review has the whole answer above it.
        for (index, field) in fields.iter().enumerate() {
            let error = errors.iter().find(|error| error.field == field.name).map(|error| error.message.clone());
            while match walk {
                Walk::Every => true,
                Walk::Missing => self.is_missing(index),
                Walk::AtFault => error.is_some(),
                Walk::None => false,
            } {
                match self.ask_field(screen, index, error.clone(), walk).await? {
                    Asked::Answered => break,
                    Asked::Left => walk = Walk::None,
                    // The fields before this one have had their answers.
                    Asked::UseEarlierAnswers => {
                        self.use_earlier_answers(index).await?;
                        walk = Walk::Missing;
                    }
                }
            }
            screen.say(&self.answer_lines(index).await?)?;
        }
        self.review(screen).await
    }

    async fn review(mut self, screen: &mut Screen) -> Result<Answer> {
        let fields = &self.model.fields;
        loop {
            let mut actions = vec![("Submit", Action::Submit)];
            if !fields.is_empty() {
                actions.push(("Edit", Action::Edit));
            }
            if self.best_offers(0).next().is_some() {
                actions.push(("Use earlier answers", Action::UseEarlierAnswers));
            }
            if self.memory.can_remember {
                actions.push(("Remember and submit", Action::Remember));
            }
            actions.extend([("Decline", Action::Decline), ("Cancel", Action::Cancel)]);
            match picker::menu(screen, &[Line::strong("Send this answer?")], &actions).await? {
                Some(Action::Submit) => return Ok(Answer::Submit { draft: self.whole_draft() }),
                Some(Action::Remember) => {
                    let draft = self.whole_draft();
                    if remember::confirm(screen, self.host, &self.form, self.model, &self.memory, &draft).await? {
                        self.keep.remember = true;
                        return Ok(Answer::Submit { draft });
                    }
                }
                Some(Action::Decline) => return Ok(Answer::Decline),
                Some(Action::Cancel) => return Ok(Answer::Cancel),
                // One Esc too many must not throw away what was typed.
                None if self.draft.0.is_empty() => return Ok(Answer::Cancel),
                None => {}
                Some(Action::UseEarlierAnswers) => {
                    screen.say(&[Line::quiet("Changed:")])?;
                    for index in self.use_earlier_answers(0).await? {
                        screen.say(&self.answer_lines(index).await?)?;
                    }
                }
                Some(Action::Edit) => self.edit_one(screen).await?,
            }
        }
    }

    pub(super) async fn edit_one(&mut self, screen: &mut Screen) -> Result<()> {
        let first_line = |index| self.answer(index).lines().next().unwrap_or_default().to_owned();
        let rows: Vec<_> = (0..self.model.fields.len()).map(first_line).collect();
        if let Some(index) = picker::one(screen, &[Line::strong("Edit which field?")], &rows, 0).await?
            && let Asked::Answered = self.ask_field(screen, index, None, Walk::None).await?
        {
            screen.say(&[Line::quiet("Changed:")])?;
            screen.say(&self.answer_lines(index).await?)?;
        }
        Ok(())
    }

    /// Asks until the input is valid.
    async fn ask_field(
        &mut self,
        screen: &mut Screen,
        index: usize,
        mut error: Option<String>,
        walk: Walk,
    ) -> Result<Asked> {
        let can_use_earlier = walk == Walk::Every && self.best_offers(index).next().is_some();
        let field = &self.model.fields[index];
        let mut current = self.input(index).cloned();
        let memory = self.memory.clone();
        let offered: Vec<_> = memory.offers.iter().filter(|offer| offer.field == index).collect();
        loop {
            let (hints, shortcuts) = offers::hints(&offered, can_use_earlier && error.is_none());
            let heading = heading(field, self.source(index).as_deref(), hints, error.as_deref());
            // A yes in any language must be picked, so Enter alone gives none.
            let is_decision = self.model.fields.len() == 1 && field.control.is_short_choice();
            let skippable = (!field.required || is_decision) && field.initial.is_none();
            let prompt = Prompt { heading: &heading, control: &field.control, current: current.as_ref(), skippable };
            screen.shortcuts = shortcuts;
            let input = match (prompt.ask_or_null(screen, field).await?, screen.take_shortcut()) {
                (Some(input), _) => input,
                (None, Some(USE_KEY)) => return Ok(Asked::UseEarlierAnswers),
                (None, Some(PICK_KEY)) => {
                    current = offers::pick(screen, field, &offered).await?.or(current);
                    continue;
                }
                (None, _) => return Ok(Asked::Left),
            };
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
            return Ok(Asked::Answered);
        }
    }

    /// Takes the best offers into the untouched fields from `first` on, and gives those fields.
    async fn use_earlier_answers(&mut self, first: usize) -> Result<Vec<usize>> {
        let taken: Vec<_> = self.best_offers(first).map(|offer| (offer.field, offer.input.clone())).collect();
        for (field, input) in &taken {
            self.check(*field, input.clone()).await?;
            self.draft.0.insert(*field, input.clone());
        }
        Ok(taken.into_iter().map(|(field, _)| field).collect())
    }

    fn best_offers(&self, first: usize) -> impl Iterator<Item = &OfferedValue> {
        let offers = self.memory.offers.iter();
        offers.filter(move |offer| offer.best && offer.field >= first && !self.draft.0.contains_key(&offer.field))
    }

    /// The person's inputs, and the known values of the other fields.
    fn whole_draft(&self) -> Draft {
        let known = self.memory.known.iter().map(|known| (known.field, known.input.clone()));
        Draft(known.chain(self.draft.0.clone()).collect())
    }

    fn is_missing(&self, index: usize) -> bool {
        self.model.fields[index].required && self.input(index).is_none()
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
        self.memory.known.iter().find(|known| known.field == index)
    }

    /// Where the field's value comes from, if it is memory's.
    fn source(&self, index: usize) -> Option<String> {
        let Some(input) = self.draft.0.get(&index) else {
            return Some(if self.known(index)?.shared { FROM_SHARED_MEMORY } else { "remembered" }.to_owned());
        };
        let taken = self.memory.offers.iter().find(|offer| offer.field == index && offer.input == *input)?;
        Some(offers::name_of(&taken.source))
    }

    fn answer(&self, index: usize) -> String {
        let field = &self.model.fields[index];
        let colon = if field.label.ends_with(['?', ':']) { "" } else { ":" };
        let shown = match self.input(index).map(|input| summary(&field.control, input)) {
            Some(text) if !text.is_empty() => text,
            Some(_) if field.required || field.initial.is_some() => "(empty)".to_owned(),
            None if field.required && field.control == Control::Boolean => "No".to_owned(),
            None if field.required
                && matches!(&field.control, Control::Object { fields, .. } if !fields.is_empty()) =>
            {
                summary(&field.control, &field.control.new_input())
            }
            _ => SKIP.to_owned(),
        };
        format!("{}{colon} {shown}", field.label)
    }

    pub(super) async fn answer_lines(&self, index: usize) -> Result<Vec<Line>> {
        let note = match self.draft.0.get(&index).or(self.known(index).map(|known| &known.input)) {
            Some(input) => self.check(index, input.clone()).await?.note,
            None => self.model.fields[index].note.clone(),
        };
        let indented = |(number, line)| Line::plain(format!("{}{line}", if number == 0 { "  " } else { "    " }));
        let mut lines: Vec<_> = self.answer(index).lines().enumerate().map(indented).collect();
        lines.extend(self.source(index).map(|source| Line::quiet(format!("    ({source})"))));
        lines.extend(note.map(|note| Line::quiet(format!("    {note}"))));
        Ok(lines)
    }
}

fn heading(field: &Field, source: Option<&str>, offers: Vec<Line>, error: Option<&str>) -> Vec<Line> {
    let mut lines = title(field, source);
    lines.extend(offers);
    lines.extend(error.map(Line::error));
    lines
}
