//! `${env:NAME}` and `${secret:NAME}` in an entry's values, filled in just before connecting.

use midcall_credentials::in_value;
use secrecy::ExposeSecret;

use super::{Address, Command, Remote, Starter};
use crate::secrets::Secrets;
use crate::{ErrorCode, HostError, login_shell};

const LONGEST_SECRET_NAME: usize = 200;
const KINDS: [&str; 2] = ["env:", "secret:"];

#[derive(Debug, PartialEq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    Env(&'a str),
    Secret(&'a str),
}

/// What stands after `env:`.
pub(crate) struct Variable<'a> {
    pub(crate) name: &'a str,
    if_unset: IfUnset<'a>,
}

enum IfUnset<'a> {
    Fail,
    /// `NAME?`
    LeaveOut,
    /// `NAME:-default`, which also stands in for an empty value.
    Use(&'a str),
}

impl<'a> Variable<'a> {
    pub(crate) fn parse(written: &'a str) -> Self {
        match (written.split_once(":-"), written.strip_suffix('?')) {
            (Some((name, default)), _) => Self { name, if_unset: IfUnset::Use(default) },
            (None, Some(name)) => Self { name, if_unset: IfUnset::LeaveOut },
            (None, None) => Self { name: written, if_unset: IfUnset::Fail },
        }
    }

    /// Midcall's own value comes before the login shell's. `None` is for an optional variable that neither has.
    async fn value(&self, starter: Starter) -> Result<Option<String>, HostError> {
        let value = match std::env::var(self.name) {
            _ if self.name == "PATH" && starter == Starter::App => {
                Some(login_shell::exports().await.path().to_string_lossy().into_owned())
            }
            // The app's own depends on how it was launched, and is often the whole home folder.
            _ if self.name == "PWD" && starter == Starter::App => Some(".".to_owned()),
            Ok(own) => Some(own),
            Err(_) => login_shell::exports().await.get(self.name).map(str::to_owned),
        };
        match self.if_unset {
            IfUnset::Use(default) if value.as_deref().is_none_or(str::is_empty) => Ok(Some(default.to_owned())),
            IfUnset::Fail if value.is_none() => {
                let name = self.name;
                let unset = format!(
                    "The entry uses ${{env:{name}}}, but {name} is not set in Midcall's environment or by your login shell."
                );
                Err(HostError::new(ErrorCode::Config, login_shell::exports().await.explain(unset)))
            }
            _ => Ok(value),
        }
    }
}

/// A variable that `text` cannot do without, and that is not set as far as is known without waiting for the shell.
pub(crate) fn first_unset(text: &str) -> Option<&str> {
    let exports = login_shell::latest();
    let is_set = |name: &str| std::env::var_os(name).is_some() || exports.iter().any(|it| it.get(name).is_some());
    for piece in pieces(text) {
        if let Piece::Env(written) = piece
            && let Variable { name, if_unset: IfUnset::Fail } = Variable::parse(written)
            && !is_set(name)
        {
            return Some(name);
        }
    }
    None
}

/// `None` unless this process's own variables are all that `text` needs.
pub(crate) fn expand_at_once(text: &str) -> Option<String> {
    let expand = |piece: &Piece<'_>| match piece {
        Piece::Text(text) => Some((*text).to_owned()),
        Piece::Env(written) => std::env::var(Variable::parse(written).name).ok().filter(|value| !value.is_empty()),
        Piece::Secret(_) => None,
    };
    pieces(text).iter().map(expand).collect()
}

/// Any other `${…}` is text, since it may be meant for a shell that the command starts.
pub(crate) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut done, mut searched) = (0, 0);
    while let Some(start) = text[searched..].find("${").map(|at| searched + at) {
        searched = start + "${".len();
        let Some(kind) = KINDS.into_iter().find(|kind| text[searched..].starts_with(kind)) else {
            continue;
        };
        let Some((name, rest)) = text[searched + kind.len()..].split_once('}') else { break };
        pieces.extend([
            Piece::Text(&text[done..start]),
            if kind == "env:" { Piece::Env(name) } else { Piece::Secret(name) },
        ]);
        done = text.len() - rest.len();
        searched = done;
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

pub(crate) fn has_variables(text: &str) -> bool {
    pieces(text).iter().any(|piece| !matches!(piece, Piece::Text(_)))
}

/// Also counts one that never closes, since text that is put after it could close it.
pub(crate) fn count_openings(text: &str) -> usize {
    text.split("${").skip(1).filter(|rest| KINDS.iter().any(|kind| rest.starts_with(kind))).count()
}

/// The name in each `${secret:NAME}`.
pub fn secret_names(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).into_iter().filter_map(|piece| if let Piece::Secret(name) = piece { Some(name) } else { None })
}

pub(crate) fn without_secret_names(text: &str) -> Vec<Piece<'_>> {
    pieces(text).into_iter().map(|piece| if let Piece::Secret(_) = piece { Piece::Secret("") } else { piece }).collect()
}

/// The error's code is `Config` unless the keyring is at fault.
pub(crate) async fn expand(address: &Address, secrets: &Secrets, starter: Starter) -> Result<Address, HostError> {
    let filled = match address {
        Address::Command(command) if command.is_typed => {
            for (name, value) in std::env::vars_os() {
                mask_variable(&name.to_string_lossy(), &value.to_string_lossy(), secrets);
            }
            address.clone()
        }
        Address::Command(command) => {
            let mut command: Command = command.clone();
            let texts = [&mut command.program].into_iter().chain(&mut command.args).chain(&mut command.cwd);
            for text in texts.collect::<Vec<_>>() {
                *text = fill(text, secrets, starter).await?.unwrap_or_default();
            }
            command.program = expand_home(&command.program);
            command.cwd = command.cwd.as_deref().filter(|cwd| !cwd.is_empty()).map(expand_home);
            command.env = fill_pairs(&command.env, secrets, starter).await?;
            Address::Command(command)
        }
        Address::Remote(remote) => Address::Remote(Remote {
            url: fill(&remote.url, secrets, starter).await?.unwrap_or_default(),
            headers: fill_pairs(&remote.headers, secrets, starter).await?,
            is_old_sse: remote.is_old_sse,
        }),
    };
    // A secret need not come from the keyring.
    filled.secrets().for_each(|secret| secrets.mask().add(secret));
    Ok(filled)
}

fn mask_variable(name: &str, value: &str, secrets: &Secrets) {
    in_value(name, value).into_iter().for_each(|secret| secrets.mask().add(&value[secret]));
}

async fn fill_pairs(
    pairs: &[(String, String)],
    secrets: &Secrets,
    starter: Starter,
) -> Result<Vec<(String, String)>, HostError> {
    let mut filled = Vec::new();
    for (name, value) in pairs {
        if let Some(value) = fill(value, secrets, starter).await? {
            filled.push((name.clone(), value));
        }
    }
    Ok(filled)
}

/// A value that was filled in is never expanded again.
pub(crate) async fn expand_text(text: &str, secrets: &Secrets) -> Result<String, HostError> {
    fill(text, secrets, Starter::CommandLine).await.map(Option::unwrap_or_default)
}

/// `None` for a text that is one optional variable, which is unset.
async fn fill(text: &str, secrets: &Secrets, starter: Starter) -> Result<Option<String>, HostError> {
    let (pieces, mut filled) = (pieces(text), String::new());
    for piece in &pieces {
        match piece {
            Piece::Text(text) => filled += text,
            Piece::Env(written) => {
                let variable = Variable::parse(written);
                match variable.value(starter).await? {
                    Some(value) => {
                        mask_variable(variable.name, &value, secrets);
                        filled += &value;
                    }
                    None if pieces.len() == 1 => return Ok(None),
                    None => {}
                }
            }
            Piece::Secret(name) => {
                let value = secrets.get(&secret_key(name)?).await?.ok_or_else(|| missing_secret(name))?;
                secrets.mask().add(value.expose_secret());
                filled += value.expose_secret();
            }
        }
    }
    Ok(Some(filled))
}

fn missing_secret(name: &str) -> HostError {
    let command = crate::shell::midcall("secret set", &[name], &[]);
    let advice = format!(
        "The secret \"{name}\" is not in the keyring. Edit the server in Settings to enter it, or run `{command}`."
    );
    HostError::new(ErrorCode::Config, advice)
}

/// Where `${secret:NAME}` is kept. The prefix puts sign-in tokens out of an entry's reach.
pub(crate) fn secret_key(name: &str) -> Result<String, HostError> {
    let is_unfit = |c: char| c == '}' || c.is_control();
    if name.is_empty() || name.chars().count() > LONGEST_SECRET_NAME || name.contains(is_unfit) {
        let rule =
            format!("A secret's name has 1 to {LONGEST_SECRET_NAME} characters, and no }} or control character.");
        return Err(HostError::new(ErrorCode::Config, rule));
    }
    Ok(format!("secret/{name}"))
}

pub(crate) fn expand_home(path: &str) -> String {
    etcetera::home_dir().map_or_else(|_| path.to_owned(), |home| midcall_import::expand_home(path, &home))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_found_in_one_pass_among_openings_that_never_close() {
        let (before, after) = ("${".repeat(200_000), "${env:".repeat(200_000));
        let text = format!("{before}${{env:A}}${{secret:b}}{after}");
        assert!(pieces(&text) == [Piece::Text(&before), Piece::Env("A"), Piece::Secret("b"), Piece::Text(&after)]);
    }
}
