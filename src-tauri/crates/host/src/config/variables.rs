//! `${env:NAME}` in an entry's values, filled in just before connecting.

use super::{Address, Command, Remote};

pub(crate) fn expand(address: &Address) -> Result<Address, String> {
    let pairs = |pairs: &[(String, String)]| -> Result<Vec<(String, String)>, String> {
        pairs.iter().map(|(name, value)| Ok((name.clone(), expand_text(value)?))).collect()
    };
    Ok(match address {
        Address::Command(command) => Address::Command(Command {
            program: expand_home(&expand_text(&command.program)?),
            args: command.args.iter().map(|arg| expand_text(arg)).collect::<Result<_, _>>()?,
            env: pairs(&command.env)?,
            cwd: command.cwd.as_deref().map(expand_text).transpose()?.map(|cwd| expand_home(&cwd)),
        }),
        Address::Remote(remote) => {
            Address::Remote(Remote { url: expand_text(&remote.url)?, headers: pairs(&remote.headers)? })
        }
    })
}

/// Any other `${…}` stays as it is, since it may be meant for a shell that the command starts.
fn expand_text(text: &str) -> Result<String, String> {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("${env:")
        && let Some((name, after)) = after.split_once('}')
    {
        let value = std::env::var(name)
            .map_err(|_| format!("The entry uses ${{env:{name}}}, but {name} is not set in Midcall's environment."))?;
        expanded += before;
        expanded += &value;
        rest = after;
    }
    Ok(expanded + rest)
}

pub(super) fn expand_home(path: &str) -> String {
    match (path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')), etcetera::home_dir()) {
        (Some(rest), Ok(home)) => format!("{}{rest}", home.display()),
        _ => path.to_owned(),
    }
}
