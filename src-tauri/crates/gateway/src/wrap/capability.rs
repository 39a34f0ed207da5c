//! The elicitation capability: what the client declared, and what the server is told.

use super::json::{Object, set};

pub(super) const CAPABILITIES_2026: &str = "io.modelcontextprotocol/clientCapabilities";
const KEY: &str = "elicitation";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Form,
    Link,
}

impl Mode {
    pub(super) fn of(question: &Object<'_>) -> Self {
        if question.has("mode", "url") { Self::Link } else { Self::Form }
    }
}

/// The questions that the client could show itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Abilities {
    form: bool,
    link: bool,
}

impl Abilities {
    pub(super) fn of(capabilities: &Object<'_>) -> Self {
        let Some(modes) = capabilities.get(KEY).and_then(Object::parse) else { return Self::default() };
        let link = modes.get("url").is_some();
        // Before there were modes, an empty object meant forms.
        Self { form: !link || modes.get("form").is_some(), link }
    }

    pub(super) fn takes(self, mode: Mode) -> bool {
        match mode {
            Mode::Form => self.form,
            Mode::Link => self.link,
        }
    }
}

pub(super) fn with_both_modes(capabilities: &Object<'_>) -> String {
    let declared = capabilities.object(KEY);
    let mut modes = declared.text.to_owned();
    for mode in ["form", "url"] {
        if declared.get(mode).is_none() {
            modes = set(&modes, &[mode], "{}");
        }
    }
    capabilities.with(&[KEY], &modes)
}
