//! Joins what was typed in the editor with what has changed in the file since the editor was opened.

use midcall_form::{FieldMessage, visible};
use serde_json::Value;

use super::draft::from_saved;
use super::stash::stored_name;
use crate::api::{AddressDraft, Pair, ServerDraft, Version};
use crate::{ErrorCode, HostError, Result};

/// `draft` as if it had been opened from `entry`. Where both changed the same thing, `prefer` decides. Without it,
/// that is the error `Conflict`.
pub(crate) fn onto(draft: &ServerDraft, entry: &Value, prefer: Option<Version>) -> Result<ServerDraft> {
    let mut draft = draft.clone();
    // Rows are compared whole, and the editor does not send this part back.
    let (AddressDraft::Command { env: rows, .. } | AddressDraft::Url { headers: rows, .. }) = &mut draft.address;
    for row in rows {
        row.stored = stored_name(&row.value).map(str::to_owned);
    }
    let opened = draft.opened.as_deref().and_then(|opened| serde_json::from_str::<Value>(opened).ok());
    let Some(opened) = opened.filter(|opened| opened != entry) else { return Ok(draft) };
    let (base, file) = (from_saved(&draft.name, &opened)?, from_saved(&draft.name, entry)?);
    let mut merge = Merge { prefer, conflicts: Vec::new() };
    let merged = ServerDraft {
        address: merge.address(&base.address, &draft.address, &file.address),
        protocol: merge.pick("protocol", "the protocol", &base.protocol, &draft.protocol, &file.protocol),
        timeout: merge.pick("timeout", "the timeout", &base.timeout, &draft.timeout, &file.timeout),
        sign_in: merge.pick("signIn", "the sign-in settings", &base.sign_in, &draft.sign_in, &file.sign_in),
        switches: draft.switches,
        secret_values: draft.secret_values,
        ..file
    };
    if merge.conflicts.is_empty() {
        return Ok(merged);
    }
    let what: Vec<&str> = merge.conflicts.iter().map(|(_, what)| what.as_str()).collect();
    let message =
        format!("You changed {} here, and mcp.json has another change to it. Nothing was saved.", what.join(" and "));
    let at_field = |(field, what): &(&str, String)| FieldMessage {
        field: (*field).to_owned(),
        message: format!("mcp.json has another change to {what}."),
    };
    Err(HostError { code: ErrorCode::Conflict, message, fields: merge.conflicts.iter().map(at_field).collect() })
}

struct Merge {
    prefer: Option<Version>,
    /// The editor's field, and what to call the thing.
    conflicts: Vec<(&'static str, String)>,
}

impl Merge {
    fn pick<T: Clone + PartialEq>(&mut self, field: &'static str, what: &str, base: &T, typed: &T, file: &T) -> T {
        if typed == base {
            return file.clone();
        }
        if file != base && file != typed {
            match self.prefer {
                Some(Version::File) => return file.clone(),
                Some(Version::Editor) => {}
                None => self.conflicts.push((field, what.to_owned())),
            }
        }
        typed.clone()
    }

    fn address(&mut self, base: &AddressDraft, typed: &AddressDraft, file: &AddressDraft) -> AddressDraft {
        use AddressDraft::{Command, Url};
        match (base, typed, file) {
            (
                Command { command_line: base_line, cwd: base_cwd, env: base_env },
                Command { command_line, cwd, env },
                Command { command_line: file_line, cwd: file_cwd, env: file_env },
            ) => Command {
                command_line: self.pick("address", "the command", base_line, command_line, file_line),
                cwd: self.pick("cwd", "the working folder", base_cwd, cwd, file_cwd),
                env: self.rows("env", base_env, env, file_env),
            },
            (
                Url { url: base_url, headers: base_headers },
                Url { url, headers },
                Url { url: file_url, headers: file_headers },
            ) => Url {
                url: self.pick("address", "the URL", base_url, url, file_url),
                headers: self.rows("headers", base_headers, headers, file_headers),
            },
            _ => self.pick("address", "the command or URL", base, typed, file),
        }
    }

    /// Row by row, by name. A row that was typed twice stays twice, for saving to refuse.
    fn rows(&mut self, field: &'static str, base: &[Pair], typed: &[Pair], file: &[Pair]) -> Vec<Pair> {
        let named = |rows: &[Pair], name: &str| -> Vec<Pair> {
            rows.iter().filter(|row| row.name.trim() == name).cloned().collect()
        };
        let (mut merged, mut done) = (Vec::new(), Vec::new());
        for name in typed.iter().chain(file).map(|row| row.name.trim()) {
            if !done.contains(&name) {
                done.push(name);
                let what = format!("\"{}\"", visible(name));
                merged.extend(self.pick(field, &what, &named(base, name), &named(typed, name), &named(file, name)));
            }
        }
        merged
    }
}
