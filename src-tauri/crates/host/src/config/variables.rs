//! `${env:NAME}` and `${secret:NAME}` in an entry's values, filled in just before connecting.

use secrecy::ExposeSecret;

use super::{Address, Command, Remote};
use crate::secrets::Secrets;
use crate::{ErrorCode, HostError};

const LONGEST_SECRET_NAME: usize = 200;

#[derive(Debug, PartialEq)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Env(&'a str),
    Secret(&'a str),
}

/// Any other `${…}` is text, since it may be meant for a shell that the command starts.
pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut done, mut searched) = (0, 0);
    while let Some(start) = text[searched..].find("${").map(|at| searched + at) {
        searched = start + "${".len();
        let Some(kind) = ["env:", "secret:"].into_iter().find(|kind| text[searched..].starts_with(kind)) else {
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

pub(super) fn has_variables(text: &str) -> bool {
    pieces(text).iter().any(|piece| !matches!(piece, Piece::Text(_)))
}

/// The error's code is `Config` unless the keyring is at fault.
pub(crate) async fn expand(address: &Address, secrets: &Secrets) -> Result<Address, HostError> {
    Ok(match address {
        Address::Command(command) => {
            let mut command: Command = command.clone();
            let values = command.env.iter_mut().map(|(_, value)| value);
            let texts = [&mut command.program].into_iter().chain(&mut command.args).chain(&mut command.cwd);
            for text in texts.chain(values).collect::<Vec<_>>() {
                *text = fill(text, secrets).await?;
            }
            command.program = expand_home(&command.program);
            command.cwd = command.cwd.as_deref().map(expand_home);
            mask_secrets(&command.env, secrets);
            Address::Command(command)
        }
        Address::Remote(remote) => {
            let mut remote: Remote = remote.clone();
            remote.url = fill(&remote.url, secrets).await?;
            for (_, value) in &mut remote.headers {
                *value = fill(value, secrets).await?;
            }
            mask_secrets(&remote.headers, secrets);
            Address::Remote(remote)
        }
    })
}

/// A secret need not come from the keyring. A short value, as in `AUTH=true`, is taken for a setting.
fn mask_secrets(pairs: &[(String, String)], secrets: &Secrets) {
    const SHORTEST: usize = 8;
    let secret = pairs.iter().filter(|(name, value)| value.len() >= SHORTEST && super::guess::is_secret(name, value));
    secret.for_each(|(_, value)| secrets.mask().add(value));
}

/// A value that was filled in is never expanded again.
pub(crate) async fn expand_text(text: &str, secrets: &Secrets) -> Result<String, String> {
    fill(text, secrets).await.map_err(|error| error.message)
}

async fn fill(text: &str, secrets: &Secrets) -> Result<String, HostError> {
    let mut filled = String::new();
    for piece in pieces(text) {
        match piece {
            Piece::Text(text) => filled += text,
            Piece::Env(variable) => filled += &from_environment(variable)?,
            Piece::Secret(name) => {
                let value = secrets.get(&secret_key(name)?).await?.ok_or_else(|| missing_secret(name))?;
                secrets.mask().add(value.expose_secret());
                filled += value.expose_secret();
            }
        }
    }
    Ok(filled)
}

/// `NAME`, or `NAME:-default` for when it is unset or empty.
fn from_environment(variable: &str) -> Result<String, HostError> {
    if let Some((name, default)) = variable.split_once(":-") {
        return Ok(std::env::var(name).ok().filter(|value| !value.is_empty()).unwrap_or_else(|| default.to_owned()));
    }
    let unset = format!("The entry uses ${{env:{variable}}}, but {variable} is not set in Midcall's environment.");
    std::env::var(variable).map_err(|_| HostError::new(ErrorCode::Config, unset))
}

fn missing_secret(name: &str) -> HostError {
    let command = crate::shell::midcall("secret set", &[name], &[]);
    let advice = format!("The secret \"{name}\" is not in the keyring. Enter it in Settings, or run `{command}`.");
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
    match (path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')), etcetera::home_dir()) {
        (Some(rest), Ok(home)) => format!("{}{rest}", home.display()),
        _ => path.to_owned(),
    }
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
