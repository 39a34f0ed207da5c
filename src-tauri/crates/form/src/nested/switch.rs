//! "Edit as JSON", and the way back.

use serde_json::Value;

use super::part::Part;
use super::show::as_json;
use crate::Input;
use crate::entry::{Mistake, parse_json};

impl Part {
    /// The value need not be valid. Only what the other view could not hold is refused.
    pub(crate) fn switch_view(&self, input: &Input) -> Result<Input, Mistake> {
        match self.json_in(input) {
            Some(text) => self.controls_for(text),
            None => self.json_for(input),
        }
    }

    fn controls_for(&self, text: &str) -> Result<Input, Mistake> {
        if text.trim().is_empty() {
            return Ok(Input::Unset);
        }
        match parse_json(text)? {
            Value::Null => Ok(Input::Null),
            value => match self.show(&value) {
                Input::Json { .. } => Err("The form cannot show this value, so it stays as JSON".into()),
                input => Ok(input),
            },
        }
    }

    fn json_for(&self, input: &Input) -> Result<Input, Mistake> {
        let reading = self.read(input);
        if let Some(repeated) = &reading.repeated {
            return Err(reading.sentence(repeated).into());
        }
        Ok(reading.value.as_ref().map_or(Input::Json { text: String::new() }, as_json))
    }
}
