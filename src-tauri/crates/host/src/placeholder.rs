//! What stands in a test's JSON for a value that comes from the environment. Each holds the variable's name.

use serde_json::{Value, json};

const TEXT: &str = "$env";
const JSON: &str = "$envJson";

pub enum Placeholder {
    Text(String),
    Json(String),
}

impl Placeholder {
    pub fn read(value: &Value) -> Option<Self> {
        let members = value.as_object().filter(|members| members.len() == 1)?;
        let name = |key: &str| members.get(key)?.as_str().map(str::to_owned);
        name(TEXT).map(Self::Text).or_else(|| name(JSON).map(Self::Json))
    }
}

impl From<Placeholder> for Value {
    fn from(placeholder: Placeholder) -> Self {
        match placeholder {
            Placeholder::Text(name) => json!({ TEXT: name }),
            Placeholder::Json(name) => json!({ JSON: name }),
        }
    }
}
