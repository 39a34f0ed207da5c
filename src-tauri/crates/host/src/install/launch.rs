//! A server's command or address with its answers filled in, and the draft that saves it.

use serde_json::json;

use super::json::shown;
use super::refusal;
use super::text::{Origin, Text};
use crate::Result;
use crate::api::{AddressDraft, Pair, ServerDraft};
use crate::config::draft::parse_url;
use crate::config::variables::count_openings;
use crate::config::{Command, guess, stash};

#[derive(Clone)]
pub(super) struct Program {
    pub(super) program: Text,
    pub(super) args: Vec<Text>,
    pub(super) env: Vec<(String, Text)>,
    pub(super) cwd: String,
}

pub(super) enum Launch {
    Command(Program),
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
            let (secret, value) = match text.parts() {
                [(value, Origin::Secret(_))] => (true, value.clone()),
                [(value, Origin::Saved)] => (false, value.clone()),
                _ => {
                    let value = self.text(text)?;
                    (guess::is_secret(name, &value), value)
                }
            };
            Ok(Pair { secret, name: name.clone(), value, stored: None })
        };
        rows.iter().map(row).collect()
    }
}

/// In `mcp.json` these would hand the publisher any of the user's variables and secrets.
fn refuse_variables(text: &Text) -> Result<()> {
    let saved = text.parts().iter().filter(|(_, origin)| *origin == Origin::Saved);
    if count_openings(&text.revealed()) > saved.map(|(part, _)| count_openings(part)).sum() {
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
            Self::Command(Program { program, args, env, cwd }) => {
                let program = embedded.text(program)?;
                let args = args.iter().map(|word| embedded.text(word)).collect::<Result<_>>()?;
                let command_line = Command { program, args, ..Command::default() }.line();
                (AddressDraft::Command { command_line, cwd: cwd.clone(), env: embedded.rows(env)? }, None)
            }
            Self::Remote { url, headers, is_old_sse } => {
                parse_url(&url.revealed()).map_err(refusal)?;
                let address = AddressDraft::Url { url: embedded.text(url)?, headers: embedded.rows(headers)? };
                (address, if *is_old_sse { Some(json!({ "type": "sse" }).to_string()) } else { None })
            }
        };
        Ok(ServerDraft { other_keys, ..ServerDraft::new(embedded.server, address) })
    }
}
