//! A server's command or address with its answers filled in, and the draft that saves it.

use serde_json::json;

use super::json::shown;
use super::refusal;
use crate::Result;
use crate::api::{AddressDraft, Pair, Protocol, ServerDraft};
use crate::config::draft::parse_url;
use crate::config::{Command, guess, stash};
use crate::secrets::HIDDEN;

/// Text that remembers which of its parts are secret, and what each of those is called.
#[derive(Clone, Default)]
pub(super) struct Text(Vec<(String, Option<String>)>);

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self(vec![(text.into(), None)])
    }
}

impl Text {
    pub(super) fn secret(label: &str, value: String) -> Self {
        Self(vec![(value, Some(label.to_owned()))])
    }

    /// Replaces each `{NAME}` after `opening` that `value_of` knows. What is filled in is not read again.
    pub(super) fn fill(template: &str, opening: &str, mut value_of: impl FnMut(&str) -> Option<Self>) -> Self {
        let (mut filled, mut done) = (Self::default(), 0);
        for (start, _) in template.match_indices(opening) {
            let name = template[start + opening.len()..].split_once('}').filter(|_| start >= done);
            if let Some((name, value)) = name.and_then(|(name, _)| Some((name, value_of(name)?))) {
                filled.0.push((template[done..start].to_owned(), None));
                filled.0.extend(value.0);
                done = start + opening.len() + name.len() + 1;
            }
        }
        filled.0.push((template[done..].to_owned(), None));
        filled.0.retain(|(text, _)| !text.is_empty());
        filled
    }

    /// Several values where only one fits.
    pub(super) fn joined(values: Vec<Self>) -> Self {
        let parts = values.into_iter().flat_map(|value| [(",".to_owned(), None)].into_iter().chain(value.0));
        Self(parts.skip(1).collect())
    }

    pub(super) fn revealed(&self) -> String {
        self.hiding(|_, value| value.to_owned())
    }

    pub(super) fn masked(&self) -> String {
        self.hiding(|_, _| HIDDEN.to_owned())
    }

    fn hiding(&self, mut hide: impl FnMut(&str, &str) -> String) -> String {
        self.0.iter().map(|(text, label)| label.as_ref().map_or_else(|| text.clone(), |it| hide(it, text))).collect()
    }
}

pub(super) enum Launch {
    Command { words: Vec<Text>, env: Vec<(String, Text)>, cwd: String },
    Remote { url: Text, headers: Vec<(String, Text)>, is_old_sse: bool },
}

/// A secret inside a longer text has no row of its own, so it goes to the keyring ahead of the draft.
pub(super) struct Embedded<'a> {
    pub(super) seed: &'a str,
    pub(super) server: &'a str,
    /// Names and values.
    pub(super) secrets: Vec<(String, String)>,
}

impl Embedded<'_> {
    fn text(&mut self, text: &Text) -> Result<String> {
        refuse_variables(text)?;
        Ok(text.hiding(|label, value| {
            let name = stash::own_name(self.seed, self.secrets.len(), self.server, label);
            self.secrets.push((name.clone(), value.to_owned()));
            format!("${{secret:{name}}}")
        }))
    }

    fn rows(&mut self, rows: &[(String, Text)]) -> Result<Vec<Pair>> {
        let row = |(name, text): &(String, Text)| {
            refuse_variables(text)?;
            let is_one_secret = matches!(text.0[..], [(_, Some(_))]);
            let value = if is_one_secret { text.revealed() } else { self.text(text)? };
            Ok(Pair { secret: is_one_secret || guess::is_secret(name, &value), name: name.clone(), value })
        };
        rows.iter().map(row).collect()
    }
}

/// In `mcp.json` these would hand the publisher any of the user's variables and secrets.
fn refuse_variables(text: &Text) -> Result<()> {
    let whole = text.revealed();
    if whole.contains("${env:") || whole.contains("${secret:") {
        return Err(refusal(format!(
            "{} asks for one of your variables or secrets, which an install may not do. \
             To use one, edit the server after adding it.",
            shown(&text.masked())
        )));
    }
    Ok(())
}

impl Launch {
    pub(super) fn draft(&self, embedded: &mut Embedded) -> Result<ServerDraft> {
        let (address, other_keys) = match self {
            Self::Command { words, env, cwd } => {
                let mut args = words.iter().map(|word| embedded.text(word)).collect::<Result<Vec<_>>>()?.into_iter();
                let program = args.next().unwrap_or_default();
                let command_line = Command { program, args: args.collect(), ..Command::default() }.line();
                (AddressDraft::Command { command_line, cwd: cwd.clone(), env: embedded.rows(env)? }, None)
            }
            Self::Remote { url, headers, is_old_sse } => {
                parse_url(&url.revealed()).map_err(refusal)?;
                let address = AddressDraft::Url { url: embedded.text(url)?, headers: embedded.rows(headers)? };
                (address, is_old_sse.then(|| json!({ "type": "sse" }).to_string()))
            }
        };
        let name = embedded.server.to_owned();
        Ok(ServerDraft { name, address, protocol: Protocol::Auto, timeout: String::new(), other_keys, opened: None })
    }
}
