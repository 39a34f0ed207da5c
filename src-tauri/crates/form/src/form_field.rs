//! One field's rules: what it sends when it is untouched, emptied or filled in.

use serde_json::Value;

use crate::entry::{Entry, TextReading};
use crate::json::{Types, plain};
use crate::schema::{Facets, Property, Purpose};
use crate::secret::{has_secret_key, looks_secret};
use crate::shape::{Setting, declares_secret, declares_secret_inside, shape};
use crate::text::excerpt;
use crate::validator::{Patterns, Validator, count_matches};
use crate::{Control, Field, FieldMessage, Input, limits};

/// A longer title is a sentence, which may mention a password without asking for one.
const SECRET_TITLE_WORDS: usize = 5;
/// Longer text would be cut off in one line, and a review must show all of it.
const PROPOSED_LINE_LENGTH: usize = 60;

#[derive(Debug)]
pub(crate) struct FormField {
    pub(crate) entry: Entry,
    validator: Validator,
    default: Option<Value>,
    pub(crate) required: bool,
    nullable: bool,
    pub(crate) secret: bool,
    /// Some part of a JSON value is declared a secret.
    pub(crate) secret_inside: bool,
    /// The schema has a default that is not empty, be it valid or not.
    pub(crate) is_proposed: bool,
    purpose: Purpose,
    /// In a review, `default` is what was proposed, and nothing is added or checked unless it is edited.
    in_review: bool,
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

    fn noted(value: Value, note: &str) -> Self {
        Self { value: Some(value), note: Some(note.to_owned()) }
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
            || looks_secret(name)
            || title.is_some_and(|title| title.split(' ').count() <= SECRET_TITLE_WORDS && looks_secret(title));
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
        };
        let default = facets.get("default").filter(|_| !conditional).cloned();
        let nullable = facets.types().includes(Types::NULL) && facets.types() != Types::ANY;
        let default_validator = default
            .as_ref()
            .filter(|default| count_matches(&clean, default) > 0)
            .map(|_| Validator::new(clean.clone(), default_patterns));
        let is_blank = |value: &Value| value.is_null() || entry.empty_value().as_ref() == Some(value);
        let mut field = Self {
            is_proposed: facets.get("default").is_some_and(|default| !is_blank(default)),
            secret_inside: matches!(entry, Entry::Json) && declares_secret_inside(&clean),
            entry,
            validator: Validator::new(clean, patterns),
            default: None,
            required,
            nullable,
            secret,
            purpose,
            in_review: false,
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
                }
                None => {
                    model.initial = Some(field.entry.show(&default));
                    field.default = Some(default);
                }
            }
        }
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
        (self.default, self.in_review) = (value.cloned(), true);
    }

    /// Whether the control shows `value` as it is, and gives it back unchanged.
    pub(crate) fn can_hold(&self, value: &Value) -> bool {
        let held = self.entry.parse(&self.entry.show(value), &|value| self.fits(value));
        let held = held.ok().and_then(|held| held.or_else(|| self.entry.empty_value()));
        // A list's rows are single lines.
        let mut rows = value.as_array().into_iter().flatten().filter_map(Value::as_str);
        let hides_lines = matches!(self.entry, Entry::List(_)) && rows.any(|row| row.contains(['\n', '\r']));
        held.as_ref() == Some(value) && !hides_lines
    }

    pub(crate) fn default(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// The most pattern matches that checking this property's default can take.
    pub(crate) fn default_matches(property: &Property<'_>) -> usize {
        Facets::of(&property.clean).get("default").map_or(0, |default| count_matches(&property.clean, default))
    }

    pub(crate) fn skips_a_pattern(&self) -> bool {
        self.validator.skips_a_pattern()
    }

    pub(crate) fn error(&self, value: &Value) -> Option<String> {
        self.error_by(&self.validator, value)
    }

    fn error_by(&self, validator: &Validator, value: &Value) -> Option<String> {
        let is_choice = matches!(self.entry, Entry::Choice(_) | Entry::MultiChoice(_));
        validator.problems(value).first().map(|problem| problem.sentence(value, is_choice))
    }

    /// `initial` is the default as the control shows it.
    pub(crate) fn outcome(&self, input: Option<&Input>, initial: Option<&Input>) -> Result<Outcome, String> {
        let Some(input) = input.filter(|input| Some(*input) != initial) else { return self.untouched() };
        let Some(value) = self.entry.parse(input, &|value| self.fits(value))? else {
            return self.emptied();
        };
        let value = self.with_line_ends_of_default(value);
        let has_blank_row = matches!(self.entry, Entry::List(_))
            && value.as_array().is_some_and(|rows| rows.iter().any(|row| row == ""));
        let outcome = self.checked(value)?;
        Ok(Outcome { note: has_blank_row.then(|| "An empty item is sent as empty text".to_owned()), ..outcome })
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

    fn checked(&self, value: Value) -> Result<Outcome, String> {
        self.error(&value).map_or(Ok(Outcome::of(value)), Err)
    }

    fn untouched(&self) -> Result<Outcome, String> {
        match &self.default {
            Some(default) => Ok(Outcome::of(default.clone())),
            None if !self.required || self.in_review => Ok(Outcome::default()),
            // Strict tool schemas spell every optional argument as required and nullable.
            None if self.nullable && self.purpose == Purpose::Arguments => self.checked(Value::Null),
            None if matches!(self.entry, Entry::Boolean) => self.checked(Value::Bool(false)),
            None if self.nullable && !matches!(self.entry, Entry::Choice(_)) => {
                Err(format!("{}. To send no value, enter anything and clear it", self.entry.prompt()))
            }
            None => Err(self.entry.prompt().to_owned()),
        }
    }

    fn emptied(&self) -> Result<Outcome, String> {
        let empty = || self.entry.empty_value().filter(|empty| self.validator.accepts(empty));
        let null = || {
            let takes_null = self.required && self.nullable && self.validator.accepts(&Value::Null);
            takes_null.then(|| Outcome::noted(Value::Null, "Left empty, this is sent as no value"))
        };
        match &self.default {
            Some(_) if self.in_review && !self.required => {
                Ok(Outcome { value: None, note: Some("Left empty, this argument is not sent".to_owned()) })
            }
            Some(_) if self.in_review => {
                null().or_else(|| empty().map(Outcome::of)).ok_or(self.entry.prompt().to_owned())
            }
            Some(default) => {
                Ok(empty().map(Outcome::of).or_else(null).unwrap_or_else(|| self.falling_back_to(default)))
            }
            None if !self.required => Ok(Outcome::default()),
            None => null().or_else(|| empty().map(Outcome::of)).map_or_else(|| self.untouched(), Ok),
        }
    }

    fn falling_back_to(&self, default: &Value) -> Outcome {
        // An option's value may be a code that the person never saw.
        let is_readable = matches!(self.entry, Entry::Text(_) | Entry::Number { .. } | Entry::Date | Entry::DateTime);
        let shown = if is_readable && !self.secret { format!(": {}", excerpt(&plain(default))) } else { String::new() };
        Outcome::noted(default.clone(), &format!("Left empty, the default applies{shown}"))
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
