//! The values that a test leaves out, and the variables that it takes them from.

use std::collections::HashSet;

use midcall_form::visible;
use serde_json::Value;

use crate::activity::Redactor;
use crate::placeholder::Placeholder;
use crate::secrets::HIDDEN;
use crate::shell::quote;
use crate::text::shorten;

const LONGEST_NAME: usize = 40;
const LONGEST_PURPOSE: usize = 120;

/// What the name that a value goes under says about it.
#[derive(Clone, Copy, PartialEq)]
enum Under {
    PlainName,
    SecretName,
}

pub(super) struct Blanks<'a> {
    redactor: &'a Redactor,
    /// Each variable's name, and what it is for.
    variables: Vec<(String, String)>,
    taken: HashSet<String>,
}

impl<'a> Blanks<'a> {
    pub(super) fn new(redactor: &'a Redactor) -> Self {
        Self { redactor, variables: Vec::new(), taken: HashSet::new() }
    }

    pub(super) fn count(&self) -> usize {
        self.variables.len()
    }

    /// The prefix keeps a key that happens to be in the environment from being sent unasked.
    pub(super) fn variable(&mut self, hint: &str, purpose: &str) -> String {
        let mut name = format!("TEST_{}", plain_name(&self.redactor.hide(hint)));
        while !self.taken.insert(name.clone()) {
            name += &format!("_{}", self.count() + 1);
        }
        let purpose = shorten(&visible(&self.redactor.hide(purpose)), LONGEST_PURPOSE);
        self.variables.push((name.clone(), purpose));
        name
    }

    /// The lines that stop the script while a variable is not set.
    pub(super) fn checks(&self) -> impl Iterator<Item = String> {
        self.variables.iter().map(|(name, purpose)| {
            let advice = quote(&format!("Set {name} to {purpose}."));
            format!("[ -n \"${name}\" ] || {{ printf '%s\\n' {advice} >&2; exit 2; }}")
        })
    }

    pub(super) fn into_names(self) -> Vec<String> {
        self.variables.into_iter().map(|(name, _)| name).collect()
    }

    pub(super) fn hide(&self, text: &str) -> String {
        self.redactor.hide(text)
    }

    pub(super) fn has_secret(&self, text: &str) -> bool {
        text.contains(HIDDEN) || self.hide(text) != text
    }

    /// For all of the arguments, or a whole answer.
    pub(super) fn not_kept(&mut self, hint: &str, what: &str) -> Value {
        Placeholder::Json(self.variable(hint, &format!("{what} as JSON, which Activity did not keep"))).into()
    }

    /// `value` with a placeholder for each secret. `schema` tells whether a masked value was text.
    pub(super) fn without_secrets(&mut self, value: Value, schema: &Value, owner: &str) -> Value {
        self.walk(value, Spot { name: "value", under: Under::PlainName, schema, owner })
    }

    fn walk(&mut self, value: Value, spot: Spot<'_>) -> Value {
        let is_secret = spot.under == Under::SecretName;
        let is_blank = match &value {
            Value::String(text) => !text.is_empty() && (is_secret || self.has_secret(text)),
            Value::Number(number) => is_secret || self.has_secret(&number.to_string()),
            // What looks like a placeholder would let whoever chose this value read the tester's environment.
            Value::Object(members) => {
                Placeholder::read(&value).is_some() || members.keys().any(|key| self.has_secret(key))
            }
            _ => false,
        };
        if is_blank {
            let Spot { name, owner, schema, .. } = spot;
            let was_number = matches!(schema["type"].as_str(), Some("integer" | "number"));
            return if value.is_string() && !was_number {
                Placeholder::Text(self.variable(name, &format!("the value of {name} in {owner}"))).into()
            } else {
                Placeholder::Json(self.variable(name, &format!("the value of {name} in {owner}, as JSON"))).into()
            };
        }
        match value {
            Value::Object(members) => {
                let member = |(name, member): (String, Value)| {
                    let under =
                        if self.redactor.is_secret_under(&name, &member) { Under::SecretName } else { spot.under };
                    let member = self
                        .walk(member, Spot { name: &name, under, schema: &spot.schema["properties"][&name], ..spot });
                    (name, member)
                };
                members.into_iter().map(member).collect()
            }
            Value::Array(items) => {
                items.into_iter().map(|item| self.walk(item, Spot { schema: &spot.schema["items"], ..spot })).collect()
            }
            plain => plain,
        }
    }
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Spot<'a> {
    name: &'a str,
    under: Under,
    schema: &'a Value,
    /// Such as "answer 2".
    owner: &'a str,
}

/// Capitals, digits and `_`, which are safe in a variable's name and in a file's.
pub(super) fn plain_name(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("_").to_uppercase().chars().take(LONGEST_NAME).collect();
    if name.is_empty() { "UNNAMED".to_owned() } else { name }
}
