//! One field's rules: what it sends when it is untouched, emptied or filled in.

use std::borrow::Cow;

use midcall_credentials::has_secret_key;
use serde_json::Value;

use crate::entry::{Entry, Mistake, TextReading};
use crate::flaw::{Cause, Flaw};
use crate::json::walk;
use crate::nested::{self, Part};
use crate::notes::{self, Notes};
use crate::schema::{Facets, Property, Purpose};
use crate::shape::{Setting, declares_secret_inside, looks_secret, shape};
use crate::validator::{Patterns, Validator, count_matches};
use crate::{Control, Field, Input, PartError, invisible, limits};

/// Longer text would be cut off in one line, and a review must show all of it.
const PROPOSED_LINE_LENGTH: usize = 60;

#[derive(Debug)]
pub(crate) struct FormField {
    pub(crate) entry: Entry,
    /// Set when the value has controls for its parts. `entry` is then JSON.
    nested: Option<Part>,
    pub(crate) validator: Validator,
    pub(crate) default: Option<Value>,
    pub(crate) required: bool,
    nullable: bool,
    offers_null: bool,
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
        findings: &mut Vec<Flaw>,
    ) -> (Self, Field) {
        let Property { name, clean, required, conditional, .. } = property;
        let facets = Facets::of(&clean);
        let setting = Setting { purpose, required, secret: looks_secret(name, &facets) };
        let (entry, control) = shape(&facets, setting);
        let is_json = matches!(entry, Entry::Json);
        let secret = is_masked(&control) || (setting.secret && is_json);
        let (nested, control) = match if is_json { nested::build(&clean, setting) } else { None } {
            Some((nested, control)) => (Some(nested), control),
            None => (None, control),
        };
        let nullable = facets.is_nullable();
        // In an answer, null is outside the specification, so a question offers it only where nothing else means "none".
        let offers_null = nullable
            && (purpose == Purpose::Arguments || (required && nested.is_some()))
            && !entry.options().contains(&Value::Null);
        let secret_inside = is_json && (declares_secret_inside(&clean) || nested::masks_by_title(&control));
        let mut model = Field {
            name: name.to_owned(),
            label: facets.text("title").unwrap_or(name).to_owned(),
            description: facets.text("description").map(str::to_owned),
            required,
            nullable: offers_null,
            limits: limits::describe(&facets, &entry, &control),
            control,
            initial: None,
            server_default: None,
            note: None,
        };
        let default = if conditional { None } else { facets.get("default").cloned() };
        let default_validator = default
            .as_ref()
            .filter(|default| count_matches(&clean, default) > 0)
            .map(|_| Validator::new(clean.clone(), default_patterns));
        let mut field = Self {
            secret_inside,
            entry,
            nested,
            validator: Validator::new(clean, patterns),
            default: None,
            required,
            nullable,
            offers_null,
            secret,
            purpose,
            in_review: false,
            server_default: None,
        };

        if secret {
            let advice =
                "This looks like a secret. The specification says to ask for secrets through a link, not a form.";
            let fix = "Ask with \"mode\": \"url\", and take the secret on a page of your own.";
            findings.push(Flaw::with_fix(name, advice, fix));
        }
        if let Some(default) = default {
            match field.error_by(default_validator.as_ref().unwrap_or(&field.validator), &default) {
                Some(error) => {
                    findings.push(Flaw::new(
                        name,
                        format!("The default is not valid for this field, so it is ignored. {error}."),
                        Cause::InvalidDefault,
                    ));
                    field.server_default = Some(default);
                }
                None => {
                    model.initial = Some(field.show(&default));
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
        if value.is_some_and(|value| self.would_escape_line_breaks(value)) {
            (self.entry, self.nested, shown.control) = (Entry::Json, Some(Part::Any), Control::Any);
        }
        if let (Control::Text { multiline, .. }, Some(Value::String(text))) = (&mut shown.control, value) {
            *multiline |= text.contains(['\n', '\r']) || text.chars().count() > PROPOSED_LINE_LENGTH;
        }
        shown.initial = value.map(|value| self.show(value));
        let default = std::mem::replace(&mut self.default, value.cloned()).or(self.server_default.take());
        self.server_default = default.filter(|default| !default.is_null());
        if let Some(default) = &self.server_default
            && self.can_hold(default)
        {
            shown.server_default = Some(self.show(default));
        }
        self.in_review = true;
        shown.note = self.untouched_note(shown);
    }

    /// Whether `value` would be shown as JSON text with `\n` in it. Controls that follow no schema cannot mask a secret.
    fn would_escape_line_breaks(&self, value: &Value) -> bool {
        let is_json_text = match self.entry {
            Entry::Json => self.nested.is_none(),
            Entry::Text(_) => !value.is_string(),
            _ => false,
        };
        let has_line_break = |(_, part): (_, &Value)| part.as_str().is_some_and(|text| text.contains('\n'));
        is_json_text && !self.secret && !self.secret_inside && walk(value).any(has_line_break)
    }

    pub(crate) fn show(&self, value: &Value) -> Input {
        match &self.nested {
            _ if self.offers_null && value.is_null() => Input::Null,
            Some(nested) => nested.show(value),
            None => self.entry.show(value),
        }
    }

    /// Whether the control shows `value` as it is, and gives it back unchanged.
    pub(crate) fn can_hold(&self, value: &Value) -> bool {
        (self.offers_null && value.is_null()) || self.entry.holds(value, &|value| self.fits(value))
    }

    /// What to do when the field has no answer and needs one.
    pub(crate) fn prompt(&self) -> &'static str {
        self.nested.as_ref().map_or(self.entry.prompt(), Part::prompt)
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
        match (input, &self.nested) {
            (Input::Null, _) => return self.checked(Value::Null),
            (Input::Unset, _) => return self.emptied(shown),
            (_, Some(nested)) => return self.nested_outcome(nested, input, shown),
            (_, None) => {}
        }
        let Some(value) = self.entry.parse(input, &|value| self.fits(value))? else {
            let mut outcome = self.emptied(shown)?;
            if matches!(input, Input::List { rows } if !rows.is_empty()) {
                outcome.note.get_or_insert_with(|| notes::BLANK_ROWS_DROPPED.to_owned());
            }
            return Ok(outcome);
        };
        let value = self.with_line_ends_of_default(value);
        let note = invisible::warned(input, self.notes(shown).reading(input, &value));
        Ok(Outcome { note, ..self.checked(value)? })
    }

    fn nested_outcome(&self, nested: &Part, input: &Input, shown: &Field) -> Result<Outcome, Mistake> {
        let reading = nested.read(input);
        if let Some(mistake) = reading.first_mistake() {
            return Err(mistake);
        }
        let note = invisible::warned(input, reading.note());
        match reading.value {
            Some(value) => Ok(Outcome { note, ..self.checked(value)? }),
            None => self.emptied(shown),
        }
    }

    pub(crate) fn part_errors(&self, input: &Input, shown: &Field) -> Vec<PartError> {
        let Some(nested) = &self.nested else { return Vec::new() };
        nested.errors(&self.as_drawn(input, shown), &self.validator)
    }

    pub(crate) fn switch_view(&self, input: &Input, shown: &Field) -> Result<Input, Mistake> {
        let nested = self.nested.as_ref().ok_or("This field has only one view")?;
        nested.switch_view(&self.as_drawn(input, shown))
    }

    /// A required object that has no input yet shows what its fields start with, and sends that.
    fn starting_input(&self, shown: &Field) -> Option<Input> {
        let has_fields = matches!(&shown.control, Control::Object { fields, .. } if !fields.is_empty());
        let sends_null = self.nullable && self.purpose == Purpose::Arguments;
        let applies = has_fields && self.required && self.default.is_none() && !self.in_review && !sends_null;
        applies.then(|| shown.control.new_input())
    }

    fn as_drawn<'a>(&self, input: &'a Input, shown: &Field) -> Cow<'a, Input> {
        let start = if *input == Input::Unset { self.starting_input(shown) } else { None };
        start.map_or(Cow::Borrowed(input), Cow::Owned)
    }

    pub(crate) fn holds_secret(&self, input: &Input) -> bool {
        let takes_json = matches!(self.entry, Entry::Json | Entry::Text(TextReading::TextOrJson));
        self.secret
            || self.secret_inside
            || (self.nested.is_some() && nested::has_secret_key_in(input))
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
        if let Some((nested, start)) = self.nested.as_ref().zip(self.starting_input(shown)) {
            return self.nested_outcome(nested, &start, shown);
        }
        let outcome = match &self.default {
            Some(default) => Ok(Outcome::of(default.clone())),
            None if !self.required || self.in_review => Ok(Outcome::default()),
            // Strict tool schemas spell every optional argument as required and nullable.
            None if self.nullable && self.purpose == Purpose::Arguments => self.checked(Value::Null),
            None if matches!(self.entry, Entry::Boolean) => self.checked(Value::Bool(false)),
            None if self.nullable && !self.offers_null && !matches!(self.entry, Entry::Choice(_)) => {
                Err(format!("{}. To send no value, enter anything and clear it", self.entry.prompt()).into())
            }
            None => Err(self.prompt().into()),
        };
        Ok(Outcome { note: shown.note.clone(), ..outcome? })
    }

    fn emptied(&self, shown: &Field) -> Result<Outcome, Mistake> {
        let empty = || self.entry.empty_value().filter(|empty| self.validator.accepts(empty));
        let null = || {
            let has_no_other_way = self.nested.is_none() || self.purpose == Purpose::Arguments;
            let takes_null = self.required && self.nullable && has_no_other_way && self.validator.accepts(&Value::Null);
            takes_null.then(|| Outcome::noted(Value::Null, notes::SENT_AS_NULL))
        };
        match &self.default {
            Some(_) if self.in_review && !self.required => {
                let note = self.server_default_note(shown).unwrap_or_else(|| notes::NOT_SENT.to_owned());
                Ok(Outcome { value: None, note: Some(note) })
            }
            Some(_) if self.in_review => null().or_else(|| empty().map(Outcome::of)).ok_or(self.prompt().into()),
            Some(default) => {
                let fall_back = || Outcome::noted(default.clone(), self.notes(shown).default_applies(default));
                Ok(empty().map(Outcome::of).or_else(null).unwrap_or_else(fall_back))
            }
            None if !self.required => Ok(Outcome { value: None, note: shown.note.clone() }),
            None => null().or_else(|| empty().map(Outcome::of)).map_or_else(|| self.untouched(shown), Ok),
        }
    }

    fn notes<'a>(&'a self, shown: &'a Field) -> Notes<'a> {
        Notes { control: &shown.control, entry: &self.entry, secret: self.secret || self.secret_inside }
    }

    fn untouched_note(&self, shown: &Field) -> Option<String> {
        let (Some(default), Some(initial)) = (&self.default, &shown.initial) else {
            // An empty checkbox would pass for a no, and an empty list for `[]`.
            let sends_null = self.required && self.nullable && self.purpose == Purpose::Arguments && !self.in_review;
            if sends_null && (self.nested.is_some() || matches!(self.entry, Entry::Boolean)) {
                return Some(notes::SENT_AS_NULL.to_owned());
            }
            return self.server_default_note(shown);
        };
        if *initial == Input::Null {
            return None;
        }
        if let Some(nested) = &self.nested {
            return invisible::warned(initial, nested.read(initial).note());
        }
        let notes = self.notes(shown);
        let reading = notes.reading(initial, default);
        // The default is known to be valid, and to check it again would run its patterns again.
        let note = reading.or_else(|| (!self.entry.holds(default, &|_| true)).then(|| notes.sent_as(default)));
        invisible::warned(initial, note)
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
