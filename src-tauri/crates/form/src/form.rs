//! A form: the model to draw, and the rules that turn a draft into an answer.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use midcall_credentials::is_secret_name;
use serde_json::{Map, Value};

use crate::entry::Entry;
use crate::flaw::Flaw;
use crate::form_field::FormField;
use crate::schema::{self, Fault, Outline, Property, Purpose};
use crate::validator::{Patterns, Validator};
use crate::wording::{NOT_AN_OBJECT, UNKNOWN_KEY};
use crate::{Draft, Field, FieldCheck, FieldMessage, FormModel, Input, Refusal, subset};

/// An argument to show first, and what to say about it.
#[derive(Debug, Clone, PartialEq)]
pub struct Marked {
    pub name: String,
    pub prompt: Option<String>,
}

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct Form {
    model: Arc<FormModel>,
    rules: Arc<Rules>,
}

#[derive(Debug)]
struct Rules {
    /// In step with the model's fields.
    fields: Vec<FormField>,
    by_name: HashMap<String, usize>,
    across_fields: Option<Validator>,
    layout: Layout,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Layout {
    Properties(Purpose),
    /// One field holds a tool's whole argument object.
    Whole,
}

impl Form {
    /// The form for a tool's `inputSchema`. Whatever has no better control gets the JSON editor.
    pub fn for_arguments(schema: &Value) -> Form {
        let listed = Layout::Properties(Purpose::Arguments);
        let (properties, rules, layout) = match schema::outline(schema, Purpose::Arguments) {
            Ok(Outline { properties, rules, is_unlisted: false, .. }) => (properties, rules, listed),
            _ if schema.is_null() => (Vec::new(), None, listed),
            _ => (vec![schema::whole(schema)], None, Layout::Whole),
        };
        Self::new(properties, rules, layout, &mut Vec::new())
    }

    pub(crate) fn for_question(schema: &Value, findings: &mut Vec<Flaw>) -> Result<Form, Refusal> {
        let outline = schema::outline(schema, Purpose::Question)?;
        findings.extend(subset::root_findings(schema));
        findings.extend(outline.properties.iter().flat_map(subset::property_findings));
        findings.extend(outline.findings);
        let form = Self::new(outline.properties, outline.rules, Layout::Properties(Purpose::Question), findings);
        for (name, field) in form.fields() {
            let (Entry::Choice(options) | Entry::MultiChoice(options)) = &field.entry else { continue };
            if options.values.is_empty() && field.required {
                return Err(Fault::NoOptions.at(name));
            } else if options.values.is_empty() {
                let fix = "List at least one option, or leave the field out when there is none.";
                findings.push(Flaw::with_fix(name, "This choice has no options, so it cannot be answered.", fix));
            } else if options.has_repeats {
                let fix = "List each value once.";
                findings.push(Flaw::with_fix(name, "An option is listed more than once, and is shown once.", fix));
            }
        }
        Ok(form)
    }

    fn new(properties: Vec<Property<'_>>, rules: Option<Value>, layout: Layout, findings: &mut Vec<Flaw>) -> Self {
        let purpose = if let Layout::Properties(purpose) = layout { purpose } else { Purpose::Arguments };
        let by_name =
            properties.iter().enumerate().map(|(index, property)| (property.name.to_owned(), index)).collect();
        let patterns = Patterns::shared_by(1);
        // Every default is checked before the form can show, so a server must not be able to multiply that work.
        let default_patterns =
            Patterns::shared_by(properties.iter().map(FormField::default_matches).fold(0, usize::saturating_add));
        let (fields, shown) = properties
            .into_iter()
            .map(|property| FormField::new(property, purpose, &patterns, &default_patterns, findings))
            .unzip();
        let rules =
            Rules { fields, by_name, across_fields: rules.map(|rules| Validator::new(rules, &patterns)), layout };
        Self { model: Arc::new(FormModel { fields: shown }), rules: Arc::new(rules) }
    }

    pub fn model(&self) -> &Arc<FormModel> {
        &self.model
    }

    /// The `content` that this draft sends, with its keys in wire order. An empty draft gives the defaults.
    pub fn answer(&self, draft: &Draft) -> Result<Map<String, Value>, Vec<FieldMessage>> {
        self.answer_tolerating(draft, &[])
    }

    /// `tolerated` are faults of the whole that were there before the person came.
    pub(crate) fn answer_tolerating(
        &self,
        draft: &Draft,
        tolerated: &[FieldMessage],
    ) -> Result<Map<String, Value>, Vec<FieldMessage>> {
        let mut content = Map::new();
        let mut errors = Vec::new();
        for (index, (shown, field)) in self.shown_with_rules().enumerate() {
            match field.outcome(draft.0.get(&index), shown) {
                Ok(outcome) => content.extend(outcome.value.map(|value| (shown.name.clone(), value))),
                Err(error) => errors.push(FieldMessage::new(&shown.name, error.0)),
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let (content, mut errors) = if self.rules.layout == Layout::Whole {
            let whole = content.into_values().next().unwrap_or_else(|| Map::new().into());
            let errors = self.validate(&whole);
            (whole, errors)
        } else {
            let content = Value::Object(content);
            let errors = self.errors_across_fields(&content);
            (content, errors)
        };
        errors.retain(|error| !tolerated.contains(error));
        match content {
            Value::Object(content) if errors.is_empty() => Ok(content),
            _ => Err(self.in_form_order(errors)),
        }
    }

    /// Judges one control by itself. Rules that span fields are left to [`Form::answer`].
    pub fn check_input(&self, field: usize, input: &Input) -> FieldCheck {
        let Some((shown, field)) = self.field(field) else {
            return FieldCheck { error: Some(UNKNOWN_KEY.to_owned()), ..FieldCheck::default() };
        };
        match field.outcome(Some(input), shown) {
            Ok(outcome) => FieldCheck { note: outcome.note, ..FieldCheck::default() },
            Err(error) => FieldCheck { error: Some(error.0), note: None, parts: field.part_errors(input, shown) },
        }
    }

    /// Turns a nested field's controls into JSON text, or that text into controls. It fails where that would lose
    /// something.
    pub fn switch_view(&self, field: usize, input: &Input) -> Result<Input, FieldMessage> {
        let (shown, field) = self.field(field).ok_or_else(|| FieldMessage::new("", UNKNOWN_KEY))?;
        field.switch_view(input, shown).map_err(|mistake| FieldMessage::new(&shown.name, mistake.0))
    }

    /// What is wrong with a finished answer: at most one error for each field, in the form's order.
    pub fn validate(&self, content: &Value) -> Vec<FieldMessage> {
        let Some(given) = content.as_object() else { return vec![FieldMessage::new("", NOT_AN_OBJECT)] };
        let error = |(name, field): (&str, &FormField)| {
            let value = if self.rules.layout == Layout::Whole { Some(content) } else { given.get(name) };
            let error = match value {
                Some(value) => field.error(value),
                None => field.required.then(|| field.prompt().to_owned()),
            };
            Some(FieldMessage::new(name, error?))
        };
        let mut errors: Vec<_> = self.fields().filter_map(error).collect();
        if self.rules.layout == Layout::Properties(Purpose::Question) {
            let unknown = given.keys().filter(|key| !self.rules.by_name.contains_key(*key));
            errors.extend(unknown.map(|key| FieldMessage::new(key, UNKNOWN_KEY)));
        }
        errors.extend(self.errors_across_fields(content));
        self.in_form_order(errors)
    }

    /// The draft that shows `content`. [`Form::answer`] gives it back wherever a control can hold it.
    pub fn draft_from(&self, content: &Map<String, Value>) -> Draft {
        if self.rules.layout == Layout::Whole {
            let whole = Value::Object(content.clone());
            return Draft(self.rules.fields.iter().map(|field| field.show(&whole)).enumerate().collect());
        }
        let inputs = self
            .fields()
            .enumerate()
            .filter_map(|(index, (name, field))| Some((index, field.show(content.get(name)?))));
        Draft(inputs.collect())
    }

    /// The part of a draft that may be remembered.
    pub fn without_secrets(&self, draft: &Draft) -> Draft {
        let is_safe =
            |index: usize, input| self.rules.fields.get(index).is_some_and(|field| !field.holds_secret(input));
        let safe = draft.0.iter().filter(|(index, input)| is_safe(**index, input));
        Draft(safe.map(|(index, input)| (*index, input.clone())).collect())
    }

    /// The names of the fields that are masked, or have a part that would be.
    pub fn secret_fields(&self) -> impl Iterator<Item = &str> {
        self.fields().filter(|(_, field)| field.secret || field.secret_inside).map(|(name, _)| name)
    }

    /// The options of the choices that have a secret's name, such as a currency called `token`. They are no secrets.
    pub fn listed_under_secret_names(&self) -> impl Iterator<Item = &Value> {
        let choices = self.fields().filter(|(name, field)| !field.entry.options().is_empty() && is_secret_name(name));
        choices.flat_map(|(_, field)| field.entry.options())
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.rules.layout == Layout::Whole
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        self.rules.by_name.contains_key(name)
    }

    /// Fills a new form with `proposed` and puts the marked fields first. Also gives how many fields lead.
    pub(crate) fn proposing(mut self, proposed: &Map<String, Value>, marked: &[Marked]) -> (Self, usize) {
        let whole = self.is_whole().then(|| Value::Object(proposed.clone()));
        let mark = |name: &str| marked.iter().position(|marked| marked.name == name);
        let has_marks = whole.is_none() && marked.iter().any(|marked| self.lists(&marked.name));
        let shown = std::mem::take(&mut Arc::make_mut(&mut self.model).fields);
        let Some(rules) = Arc::get_mut(&mut self.rules) else { return (self, 0) };

        let mut fields: Vec<_> = shown.into_iter().zip(std::mem::take(&mut rules.fields)).collect();
        for (shown, field) in &mut fields {
            field.propose(shown, whole.as_ref().or(proposed.get(&shown.name)));
            if let Some(prompt) = mark(&shown.name).and_then(|index| marked[index].prompt.clone()) {
                shown.description = Some(prompt);
            }
        }
        fields.sort_by_key(|(shown, _)| (mark(&shown.name).unwrap_or(usize::MAX), shown.initial.is_none()));
        let leads = |shown: &Field| if has_marks { mark(&shown.name).is_some() } else { shown.initial.is_some() };
        let leading = fields.iter().filter(|(shown, _)| leads(shown)).count();
        rules.by_name = fields.iter().enumerate().map(|(index, (shown, _))| (shown.name.clone(), index)).collect();
        (Arc::make_mut(&mut self.model).fields, rules.fields) = fields.into_iter().unzip();
        (self, leading)
    }

    /// The findings that only compiling every pattern brings out.
    pub fn late_findings(&self) -> Vec<FieldMessage> {
        self.late_flaws().into_iter().map(FieldMessage::from).collect()
    }

    pub(crate) fn late_flaws(&self) -> Vec<Flaw> {
        let fields = self.fields().filter(|(_, field)| field.validator.skips_a_pattern()).map(|(name, _)| name);
        let whole = self.rules.across_fields.iter().filter(|rules| rules.skips_a_pattern()).map(|_| "");
        let finding = "A pattern here is not checked, because it is beyond what Midcall can run.";
        let fix = "Simplify the pattern, or remove it and check the answer in your tool.";
        fields.chain(whole).map(|name| Flaw::with_fix(name, finding, fix)).collect()
    }

    pub(crate) fn field(&self, index: usize) -> Option<(&Field, &FormField)> {
        self.model.fields.get(index).zip(self.rules.fields.get(index))
    }

    pub(crate) fn shown_with_rules(&self) -> impl Iterator<Item = (&Field, &FormField)> {
        self.model.fields.iter().zip(&self.rules.fields)
    }

    fn fields(&self) -> impl Iterator<Item = (&str, &FormField)> {
        self.model.fields.iter().map(|shown| shown.name.as_str()).zip(&self.rules.fields)
    }

    fn errors_across_fields(&self, content: &Value) -> Vec<FieldMessage> {
        let problems = self.rules.across_fields.iter().flat_map(|rules| rules.problems(content));
        let errors = problems.map(|mut problem| {
            let name = if problem.path.is_empty() { String::new() } else { problem.path.remove(0) };
            FieldMessage::new(&name, problem.sentence(&content[&name]))
        });
        errors.collect()
    }

    fn in_form_order(&self, mut errors: Vec<FieldMessage>) -> Vec<FieldMessage> {
        let mut seen = HashSet::new();
        errors.retain(|error| seen.insert(error.field.clone()));
        errors.sort_by_cached_key(|error| self.rules.by_name.get(&error.field).copied().unwrap_or(usize::MAX));
        errors
    }
}
