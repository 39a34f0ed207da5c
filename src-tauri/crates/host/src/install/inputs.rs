//! The values that a server asks for. One walk of its description both gathers the form and reads the answers.

use midcall_credentials::is_secret_name;
use midcall_form::{Control, Form};
use serde_json::{Map, Value, json};

use super::json::scalar;
use super::launch::Text;
use crate::config::variables::expand_home;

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
    fn schema(&self) -> Value {
        let kind = match self.kind {
            _ if self.secret || !self.choices.is_empty() => "string",
            Kind::Text | Kind::Path => "string",
            Kind::Number => "number",
            Kind::Boolean => "boolean",
        };
        let typed = |text: &String| match kind {
            "string" => json!(text),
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

pub(super) struct Inputs<'a> {
    answers: &'a Map<String, Value>,
    properties: Map<String, Value>,
    required: Vec<String>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(answers: &'a Map<String, Value>) -> Self {
        Self { answers, properties: Map::new(), required: Vec::new() }
    }

    /// Gives nothing when it is unanswered. The same question from two places is asked once.
    pub(super) fn ask(&mut self, mut wanted: Wanted) -> Vec<Text> {
        wanted.secret |= wanted.kind == Kind::Text && wanted.choices.is_empty() && is_secret_name(&wanted.name);
        let schema = wanted.schema();
        let mut key = wanted.name.clone();
        while self.properties.get(&key).is_some_and(|other| *other != schema) {
            key.push('_');
        }
        if wanted.required && !self.required.contains(&key) {
            self.required.push(key.clone());
        }
        let answer = self.answers.get(&key).unwrap_or(&Value::Null);
        let is_secret = wanted.secret || !answer.is_null() && is_masked(&key, &schema);
        self.properties.insert(key, schema);
        let values = answer.as_array().map_or(std::slice::from_ref(answer), Vec::as_slice).iter().filter_map(scalar);
        let text = |value: String| {
            // A default is the publisher's, and must not hide from the approval.
            let is_hidden = is_secret && !wanted.defaults.contains(&value);
            let value =
                if wanted.kind == Kind::Path && !(wanted.secret && is_hidden) { expand_home(&value) } else { value };
            if is_hidden { Text::secret(&wanted.name, value) } else { Text::from(value) }
        };
        values.filter(|value| !value.is_empty()).map(text).collect()
    }

    /// The required questions that got only empty text, which a form lets through.
    pub(super) fn left_empty(&self) -> impl Iterator<Item = &String> {
        self.required.iter().filter(|key| self.answers.get(*key).is_some_and(|answer| answer == ""))
    }

    pub(super) fn into_form(self) -> Form {
        Form::for_arguments(&json!({
            "type": "object", "properties": self.properties, "required": self.required, "additionalProperties": false,
        }))
    }
}
