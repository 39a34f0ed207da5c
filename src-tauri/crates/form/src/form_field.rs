//! One field's rules: what it sends when it is untouched, emptied or filled in.

use midcall_credentials::{has_secret_key, is_secret_name};
use serde_json::Value;

use crate::entry::{Entry, Mistake, TextReading};
use crate::json::Types;
use crate::notes::{self, Notes};
use crate::schema::{Facets, Property, Purpose};
use crate::shape::{Setting, declares_secret, declares_secret_inside, shape};
use crate::validator::{Patterns, Validator, count_matches};
use crate::{Control, Field, FieldMessage, Input, limits};

/// A longer title is a sentence, which may mention a password without asking for one.
const SECRET_TITLE_WORDS: usize = 5;
/// Longer text would be cut off in one line, and a review must show all of it.
const PROPOSED_LINE_LENGTH: usize = 60;

#[derive(Debug)]
pub(crate) struct FormField {
    pub(crate) entry: Entry,
    pub(crate) validator: Validator,
    pub(crate) default: Option<Value>,
    pub(crate) required: bool,
    nullable: bool,
    pub(crate) secret: bool,
    /// Some part of a JSON value is declared a secret.
    pub(crate) secret_inside: bool,
    purpose: Purpose,
    /// In a review, `default` is what was proposed, and nothing is added or checked unless it is edited.
    in_review: bool,
    /// The schema's default, when it is not `default`: an invalid one, or any in a review. Midcall never sends it.
    server_default: Option<Value>,
}

/// What a field adds to the answer, and what the person should know about that.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) value: Option<Value>,
    pub(crate) note: Option<String>,
}

impl Outcome {
    fn of(value: Value) -> Self {
        Self { value: Some(value), note: None }
    }

    fn noted(value: Value, note: impl Into<String>) -> Self {
        Self { value: Some(value), note: Some(note.into()) }
    }
}

impl FormField {
    pub(crate) fn new(
        property: Property<'_>,
        purpose: Purpose,
        patterns: &Patterns,
        default_patterns: &Patterns,
        findings: &mut Vec<FieldMessage>,
    ) -> (Self, Field) {
        let Property { name, clean, required, conditional, .. } = property;
        let facets = Facets::of(&clean);
        let title = facets.text("title");
        let secret = declares_secret(&facets)
            || is_secret_name(name)
            || title.is_some_and(|title| title.split(' ').count() <= SECRET_TITLE_WORDS && is_secret_name(title));
        let (entry, control) = shape(&facets, Setting { purpose, required, secret });
        let secret = is_masked(&control) || (secret && matches!(entry, Entry::Json));
        let mut model = Field {
            name: name.to_owned(),
            label: title.unwrap_or(name).to_owned(),
            description: facets.text("description").map(str::to_owned),
            required,
            limits: limits::describe(&facets, &entry),
            control,
            initial: None,
            server_default: None,
            note: None,
        };
        let default = if conditional { None } else { facets.get("default").cloned() };
        let nullable = facets.types().contains(Types::NULL) && facets.types() != Types::ANY;
        let default_validator = default
            .as_ref()
            .filter(|default| count_matches(&clean, default) > 0)
            .map(|_| Validator::new(clean.clone(), default_patterns));
        let mut field = Self {
            secret_inside: matches!(entry, Entry::Json) && declares_secret_inside(&clean),
            entry,
            validator: Validator::new(clean, patterns),
            default: None,
            required,
            nullable,
            secret,
            purpose,
            in_review: false,
            server_default: None,
        };

        if secret {
            let advice =
                "This looks like a secret. The specification says to ask for secrets through a link, not a form.";
            findings.push(FieldMessage::new(name, advice));
        }
        if let Some(default) = default {
            match field.error_by(default_validator.as_ref().unwrap_or(&field.validator), &default) {
                Some(error) => {
                    findings.push(FieldMessage::new(
                        name,
                        format!("The default breaks its own field, so it is ignored. {error}."),
                    ));
                    field.server_default = Some(default);
                }
                None => {
                    model.initial = Some(field.entry.show(&default));
                    field.default = Some(default);
                }
            }
        }
        model.note = field.untouched_note(&model);
        (field, model)
    }

    /// A value that the control would show wrongly gets the JSON editor, so that the person sees what would be sent.
    pub(crate) fn propose(&mut self, shown: &mut Field, value: Option<&Value>) {
        if value.is_some_and(|value| !self.can_hold(value)) {
            (self.entry, shown.control) = (Entry::Json, Control::Json { placeholder: None });
        }
        if let (Control::Text { multiline, .. }, Some(Value::String(text))) = (&mut shown.control, value) {
            *multiline |= text.contains(['\n', '\r']) || text.chars().count() > PROPOSED_LINE_LENGTH;
        }
        shown.initial = value.map(|value| self.entry.show(value));
        let default = std::mem::replace(&mut self.default, value.cloned()).or(self.server_default.take());
        self.server_default = default.filter(|default| !default.is_null());
        if let Some(default) = &self.server_default
            && self.can_hold(default)
        {
            shown.server_default = Some(self.entry.show(default));
        }
        self.in_review = true;
        shown.note = self.untouched_note(shown);
    }

    /// Whether the control shows `value` as it is, and gives it back unchanged.
    pub(crate) fn can_hold(&self, value: &Value) -> bool {
        self.entry.holds(value, &|value| self.fits(value))
    }

    /// The most pattern matches that checking this property's default can take.
    pub(crate) fn default_matches(property: &Property<'_>) -> usize {
        Facets::of(&property.clean).get("default").map_or(0, |default| count_matches(&property.clean, default))
    }

    pub(crate) fn error(&self, value: &Value) -> Option<String> {
        self.error_by(&self.validator, value)
    }

    fn error_by(&self, validator: &Validator, value: &Value) -> Option<String> {
        validator.problems(value).first().map(|problem| match self.entry {
            Entry::Choice(_) | Entry::MultiChoice(_) => problem.sentence_for_choice(),
            _ => problem.sentence(value),
        })
    }

    pub(crate) fn outcome(&self, input: Option<&Input>, shown: &Field) -> Result<Outcome, Mistake> {
        let Some(input) = input.filter(|input| Some(*input) != shown.initial.as_ref()) else {
            return self.untouched(shown);
        };
        let Some(value) = self.entry.parse(input, &|value| self.fits(value))? else {
            let mut outcome = self.emptied(shown)?;
            if matches!(input, Input::List { rows } if !rows.is_empty()) {
                outcome.note.get_or_insert_with(|| notes::BLANK_ROWS_DROPPED.to_owned());
            }
            return Ok(outcome);
        };
        let value = self.with_line_ends_of_default(value);
        let note = self.notes(shown).reading(input, &value);
        Ok(Outcome { note, ..self.checked(value)? })
    }

    pub(crate) fn holds_secret(&self, input: &Input) -> bool {
        let takes_json = matches!(self.entry, Entry::Json | Entry::Text(TextReading::TextOrJson));
        self.secret
            || self.secret_inside
            || (takes_json && matches!(input, Input::Text { text } if has_secret_key(text)))
    }

    fn fits(&self, value: &Value) -> bool {
        if matches!(self.entry, Entry::List(_)) {
            // Only the item counts here, and not that a list of one may be too short.
            self.validator.problems(&Value::from([value.clone()])).iter().all(|problem| problem.path.is_empty())
        } else {
            self.validator.accepts(value)
        }
    }

    fn checked(&self, value: Value) -> Result<Outcome, Mistake> {
        self.error(&value).map_or(Ok(Outcome::of(value)), |advice| Err(Mistake(advice)))
    }

    fn untouched(&self, shown: &Field) -> Result<Outcome, Mistake> {
        let outcome = match &self.default {
            Some(default) => Ok(Outcome::of(default.clone())),
            None if !self.required || self.in_review => Ok(Outcome::default()),
            // Strict tool schemas spell every optional argument as required and nullable.
            None if self.nullable && self.purpose == Purpose::Arguments => self.checked(Value::Null),
            None if matches!(self.entry, Entry::Boolean) => self.checked(Value::Bool(false)),
            None if self.nullable && !matches!(self.entry, Entry::Choice(_)) => {
                Err(format!("{}. To send no value, enter anything and clear it", self.entry.prompt()).into())
            }
            None => Err(self.entry.prompt().into()),
        };
        Ok(Outcome { note: shown.note.clone(), ..outcome? })
    }

    fn emptied(&self, shown: &Field) -> Result<Outcome, Mistake> {
        let empty = || self.entry.empty_value().filter(|empty| self.validator.accepts(empty));
        let null = || {
            let takes_null = self.required && self.nullable && self.validator.accepts(&Value::Null);
            takes_null.then(|| Outcome::noted(Value::Null, notes::SENT_AS_NULL))
        };
        match &self.default {
            Some(_) if self.in_review && !self.required => {
                let note = self.server_default_note(shown).unwrap_or_else(|| notes::NOT_SENT.to_owned());
                Ok(Outcome { value: None, note: Some(note) })
            }
            Some(_) if self.in_review => null().or_else(|| empty().map(Outcome::of)).ok_or(self.entry.prompt().into()),
            Some(default) => {
                let fall_back = || Outcome::noted(default.clone(), self.notes(shown).default_applies(default));
                Ok(empty().map(Outcome::of).or_else(null).unwrap_or_else(fall_back))
            }
            None if !self.required => Ok(Outcome { value: None, note: shown.note.clone() }),
            None => null().or_else(|| empty().map(Outcome::of)).map_or_else(|| self.untouched(shown), Ok),
        }
    }

    fn notes<'a>(&'a self, shown: &'a Field) -> Notes<'a> {
        Notes { shown, entry: &self.entry, secret: self.secret || self.secret_inside }
    }

    fn untouched_note(&self, shown: &Field) -> Option<String> {
        let (Some(default), Some(initial)) = (&self.default, &shown.initial) else {
            // An empty checkbox would pass for a no.
            let sends_null = self.required && self.nullable && self.purpose == Purpose::Arguments && !self.in_review;
            if sends_null && matches!(self.entry, Entry::Boolean) {
                return Some(notes::SENT_AS_NULL.to_owned());
            }
            return self.server_default_note(shown);
        };
        let notes = self.notes(shown);
        let reading = notes.reading(initial, default);
        // The default is known to be valid, and to check it again would run its patterns again.
        if reading.is_some() || self.entry.holds(default, &|_| true) { reading } else { Some(notes.sent_as(default)) }
    }

    fn server_default_note(&self, shown: &Field) -> Option<String> {
        if !self.in_review {
            return None;
        }
        Some(self.notes(shown).server_default_applies(self.server_default.as_ref()?))
    }

    /// A text area turns every line end into LF, which must not count as an edit.
    fn with_line_ends_of_default(&self, value: Value) -> Value {
        let (Entry::Text(_), Some(Value::String(default)), Value::String(text)) = (&self.entry, &self.default, &value)
        else {
            return value;
        };
        let with_lf = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
        if !default.contains('\r') || text.contains('\r') {
            value
        } else if with_lf(default) == *text {
            default.as_str().into()
        } else if !default.replace("\r\n", "").contains(['\r', '\n']) {
            text.replace('\n', "\r\n").into()
        } else {
            value
        }
    }
}

fn is_masked(control: &Control) -> bool {
    match control {
        Control::List { item } => is_masked(item),
        other => *other == Control::Secret,
    }
}
