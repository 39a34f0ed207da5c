//! The values that a server asks for. One walk of its description both gathers the form and reads the answers.

use std::collections::HashMap;

use midcall_credentials::is_secret_name;
use midcall_form::{Control, Form};
use serde_json::{Map, Value, json};

use super::json::scalar;
use super::text::{Origin, Text};
use crate::config::variables::{count_openings, expand_home};

/// What `mcp.json` holds for each setting of an installed bundle. An empty list is a setting that was cleared.
pub(super) type Settings = HashMap<String, Vec<String>>;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Text,
    Path,
    Number,
    Boolean,
}

#[derive(Default)]
pub(super) struct Wanted {
    pub(super) name: String,
    pub(super) title: Option<String>,
    pub(super) description: Option<String>,
    pub(super) kind: Kind,
    pub(super) required: bool,
    pub(super) secret: bool,
    pub(super) several: bool,
    pub(super) defaults: Vec<String>,
    pub(super) choices: Vec<String>,
    pub(super) bounds: [Option<Value>; 2],
}

impl Wanted {
    /// Whether its field can hold these saved values, and give them back unchanged.
    fn can_show(&self, values: &[String]) -> bool {
        let [least, most] = self.bounds.each_ref().map(|bound| bound.as_ref().and_then(Value::as_f64));
        let is_in_range = |number: f64| least.is_none_or(|it| it <= number) && most.is_none_or(|it| number <= it);
        let fits = |value: &String| match self.kind {
            Kind::Text | Kind::Path => count_openings(value) == 0,
            Kind::Boolean => value == "true" || value == "false",
            Kind::Number => !value.ends_with(".0") && serde_json::from_str(value).is_ok_and(is_in_range),
        };
        values.is_empty() || !self.secret && (self.several || values.len() == 1) && values.iter().all(fits)
    }

    fn value(&self, text: &str) -> String {
        if self.kind == Kind::Path { expand_home(text) } else { text.to_owned() }
    }

    fn schema(&self) -> Value {
        let kind = match self.kind {
            _ if self.secret || !self.choices.is_empty() => "string",
            Kind::Text | Kind::Path => "string",
            Kind::Number => "number",
            Kind::Boolean => "boolean",
        };
        let typed = |text: &String| match kind {
            "string" => json!(text),
            // Other hosts pass 10.0 as 10, and a server may read only that as a whole number.
            "number" => serde_json::from_str(text.strip_suffix(".0").unwrap_or(text)).unwrap_or_default(),
            _ => serde_json::from_str(&text.to_lowercase()).unwrap_or_default(),
        };
        let defaults: Vec<Value> = self.defaults.iter().filter(|text| !text.is_empty()).map(typed).collect();
        let mut schema = json!({ "type": kind });
        for (key, bound) in ["minimum", "maximum"].into_iter().zip(&self.bounds) {
            if let Some(bound) = bound.as_ref().filter(|bound| bound.is_number() && kind == "number") {
                schema[key] = bound.clone();
            }
        }
        if self.secret {
            schema["format"] = json!("password");
        } else if !self.choices.is_empty() {
            schema["enum"] = json!(self.choices);
        }
        if self.several && !self.secret {
            schema = json!({ "type": "array", "items": schema });
            if self.required {
                schema["minItems"] = json!(1);
            }
            if !defaults.is_empty() {
                schema["default"] = json!(defaults);
            }
        } else if let Some(default) = defaults.first() {
            schema["default"] = default.clone();
        }
        schema["title"] = json!(self.title.as_ref().unwrap_or(&self.name));
        if let Some(description) = &self.description {
            schema["description"] = json!(description);
        }
        schema
    }
}

/// The form also masks a field for its title. What was typed unseen must not be saved in plain text.
fn is_masked(name: &str, schema: &Value) -> bool {
    let form = Form::for_arguments(&json!({ "properties": { name: schema } }));
    form.model().fields.iter().any(|field| match &field.control {
        Control::List { item } => **item == Control::Secret,
        control => *control == Control::Secret,
    })
}

#[derive(Clone, Copy)]
pub(super) enum Answers<'a> {
    Form(&'a Map<String, Value>),
    /// What is saved, or else the default.
    Untouched,
    /// A mark that names the setting, to find where its value goes.
    Marks,
}

pub(super) struct Inputs<'a> {
    answers: Answers<'a>,
    saved: Option<&'a Settings>,
    properties: Map<String, Value>,
    required: Vec<String>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(answers: &'a Map<String, Value>) -> Self {
        Self::with(Answers::Form(answers), None)
    }

    /// A saved setting takes the place of its default.
    pub(super) fn with(answers: Answers<'a>, saved: Option<&'a Settings>) -> Self {
        Self { answers, saved, properties: Map::new(), required: Vec::new() }
    }

    /// Gives nothing when it is unanswered.
    pub(super) fn ask(&mut self, wanted: Wanted) -> Vec<Text> {
        let saved = self.saved.and_then(|saved| saved.get(&wanted.name));
        match (self.answers, saved) {
            (Answers::Form(answers), _) => self.ask_in_form(wanted, answers, saved),
            (Answers::Marks, _) => vec![Text::new("?", Origin::Setting(wanted.name))],
            (Answers::Untouched, Some(saved)) => as_saved(saved),
            (Answers::Untouched, None) => {
                wanted.defaults.iter().filter(|it| !it.is_empty()).map(|it| wanted.value(it).into()).collect()
            }
        }
    }

    /// The same question from two places is asked once.
    fn ask_in_form(
        &mut self,
        mut wanted: Wanted,
        answers: &Map<String, Value>,
        saved: Option<&Vec<String>>,
    ) -> Vec<Text> {
        wanted.secret |= wanted.kind == Kind::Text && wanted.choices.is_empty() && is_secret_name(&wanted.name);
        let mut unshown = Vec::new();
        match saved {
            Some(saved) if wanted.can_show(saved) => wanted.defaults.clone_from(saved),
            Some(saved) => {
                let lines =
                    [wanted.description.take(), Some("Leave this as it is to keep the saved value.".to_owned())];
                wanted.description = Some(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
                (wanted.required, wanted.defaults, unshown) = (false, Vec::new(), as_saved(saved));
            }
            None => {}
        }
        let schema = wanted.schema();
        let mut key = wanted.name.clone();
        while self.properties.get(&key).is_some_and(|other| *other != schema) {
            key.push('_');
        }
        if wanted.required && !self.required.contains(&key) {
            self.required.push(key.clone());
        }
        let answer = answers.get(&key).unwrap_or(&Value::Null);
        let is_secret = wanted.secret || !answer.is_null() && is_masked(&key, &schema);
        self.properties.insert(key, schema);
        let values = answer.as_array().map_or(std::slice::from_ref(answer), Vec::as_slice).iter().filter_map(scalar);
        let text = |value: String| {
            // A default is the publisher's, and must not hide from the approval.
            let is_hidden = is_secret && !wanted.defaults.contains(&value);
            let value = if wanted.secret && is_hidden { value } else { wanted.value(&value) };
            Text::new(value, if is_hidden { Origin::Secret(wanted.name.clone()) } else { Origin::Open })
        };
        let typed: Vec<Text> = values.filter(|value| !value.is_empty()).map(text).collect();
        if typed.is_empty() { unshown } else { typed }
    }

    /// The required questions that got only empty text, which a form lets through.
    pub(super) fn left_empty(&self) -> impl Iterator<Item = &String> {
        let is_empty = |key: &&String| match self.answers {
            Answers::Form(answers) => answers.get(*key).is_some_and(|answer| answer == ""),
            Answers::Untouched | Answers::Marks => false,
        };
        self.required.iter().filter(is_empty)
    }

    pub(super) fn into_form(self) -> Form {
        Form::for_arguments(&json!({
            "type": "object", "properties": self.properties, "required": self.required, "additionalProperties": false,
        }))
    }
}

fn as_saved(values: &[String]) -> Vec<Text> {
    values.iter().map(|value| Text::new(value, Origin::Saved)).collect()
}
