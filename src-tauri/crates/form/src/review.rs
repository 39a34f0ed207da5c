//! A form over arguments that a model proposed. What the person leaves alone passes exactly as it came.

use midcall_credentials::{has_secret_key, is_secret_name};
use serde_json::{Map, Value, json};

use crate::{Draft, FieldMessage, Form, Marked};

#[derive(Debug, Clone)]
pub struct Review {
    form: Form,
    proposed: Map<String, Value>,
    leading: usize,
}

impl Review {
    /// With nothing marked, every proposed argument leads.
    pub fn new(schema: &Value, proposed: &Map<String, Value>, marked: &[Marked]) -> Self {
        let mut schema = if schema.is_object() { schema.clone() } else { json!({}) };
        // A root without properties of its own is listed through its `$ref`, or edited whole.
        let listed = Form::for_arguments(&schema);
        let mut properties = schema["properties"].as_object().cloned().unwrap_or_default();
        // Listing a name takes it out of `additionalProperties`, so that rule has to come along.
        let rule = &schema["additionalProperties"];
        let unlisted = if rule.is_object() && schema["patternProperties"].is_null() { rule } else { &json!({}) };
        for name in proposed.keys().filter(|name| !listed.lists(name)) {
            properties.entry(name).or_insert_with(|| unlisted.clone());
        }
        if !properties.is_empty() && !listed.is_whole() {
            schema["properties"] = properties.into();
        }
        let (form, leading) = Form::for_arguments(&schema).proposing(proposed, marked);
        Self { form, proposed: proposed.clone(), leading }
    }

    /// Each field's `initial` is the proposed value.
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// How many of the first fields ask for attention. The others may be folded away.
    pub fn leading(&self) -> usize {
        self.leading
    }

    /// Whether this argument is a secret or has one inside, so that its value must not be repeated to the model.
    pub fn holds_secret(&self, name: &str, value: &Value) -> bool {
        let has_inside = !value.is_string() && has_secret_key(&value.to_string());
        let is_listed = |value: &Value| self.form.listed_under_secret_names().any(|option| option == value);
        let is_choice = value.as_array().map_or_else(|| is_listed(value), |items| items.iter().all(is_listed));
        self.form.secret_fields().any(|secret| secret == name) || is_secret_name(name) && !is_choice || has_inside
    }

    /// The arguments to send, in the order that they came. Only edits are validated.
    pub fn arguments(&self, draft: &Draft) -> Result<Map<String, Value>, Vec<FieldMessage>> {
        let mut edited = self.form.answer_tolerating(draft, &self.form.validate(&self.proposed.clone().into()))?;
        let mut arguments: Map<String, Value> =
            self.proposed.keys().filter_map(|name| Some((name.clone(), edited.shift_remove(name)?))).collect();
        arguments.extend(edited);
        Ok(arguments)
    }
}
