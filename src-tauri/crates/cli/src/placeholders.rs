//! `--fill-env`: values that a test takes from the environment, so that its file holds no secret.

use clap::Args;
use midcall_credentials::HIDDEN;
use midcall_form::visible;
use midcall_host::placeholder::Placeholder;
use serde_json::Value;

use crate::exit::{Failure, Result};
use crate::files;

#[derive(Args, Clone, Copy)]
pub(crate) struct Placeholders {
    /// In arguments and answers, replace {"$env": "NAME"} with that variable's text, and {"$envJson": "NAME"} with its JSON
    #[arg(long)]
    fill_env: bool,
}

impl Placeholders {
    /// What was filled in is not searched again.
    pub(crate) fn fill(self, value: &mut Value) -> Result<()> {
        match (Placeholder::read(value), &mut *value) {
            _ if !self.fill_env => {}
            (Some(Placeholder::Text(name)), _) => *value = variable(&name)?.into(),
            (Some(Placeholder::Json(name)), _) => {
                *value = files::decode_exact(variable(&name)?.as_bytes(), &format!("The variable {name}"))?;
            }
            (None, Value::Object(members)) => members.values_mut().try_for_each(|member| self.fill(member))?,
            (None, Value::Array(items)) => items.iter_mut().try_for_each(|item| self.fill(item))?,
            (None, _) => {}
        }
        Ok(())
    }
}

/// An empty one counts as unset, since that is what CI gives for a secret that it does not have.
fn variable(name: &str) -> Result<String> {
    let shown = visible(name);
    match std::env::var(name) {
        Ok(text) if text.contains(HIDDEN) => {
            Err(Failure::usage(format!("{shown} has {HIDDEN} where a secret was masked. Put the value there.")))
        }
        Ok(text) if !text.is_empty() => Ok(text),
        Err(std::env::VarError::NotUnicode(_)) => Err(Failure::usage(format!("The variable {shown} is not UTF-8."))),
        _ => {
            Err(Failure::usage(format!("Set the variable {shown}. An argument or an answer takes its value from it.")))
        }
    }
}
