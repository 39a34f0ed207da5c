//! `midcall secret`: stores a value for `${secret:NAME}`. It is never an argument, which other programs could read.

use std::io::{IsTerminal, Read, stdin};

use clap::Subcommand;
use midcall_host::{ErrorCode, Host};

use crate::connection::new_host;
use crate::exit::{Failure, Result, Status};
use crate::{output, terminal};

/// Far beyond any token, and short of filling the keyring with a file given by mistake.
const LONGEST: usize = 64 * 1024;

#[derive(Subcommand)]
pub(crate) enum SecretCommand {
    /// Store stdin in the keyring, for ${secret:NAME} in mcp.json; a terminal gets a masked prompt
    Set { name: String },
}

pub(crate) async fn run(SecretCommand::Set { name }: SecretCommand) -> Result<Status> {
    Host::check_secret_name(&name)?;
    let text = if stdin().is_terminal() { terminal::secret(&name).await? } else { read_stdin()? };
    let value = text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(&text);
    if value.is_empty() {
        return Err(Failure::usage("The secret is empty, so nothing was stored."));
    }

    new_host()?.set_secret(&name, value.into()).await.map_err(|error| match error.code {
        ErrorCode::System => Failure::failed(format!("The secret was not stored. {error}")),
        _ => error.into(),
    })?;
    output::note(&format!("Stored in the keyring. Use it as ${{secret:{name}}}, and restart any server that does."));
    Ok(Status::Done)
}

fn read_stdin() -> Result<String> {
    let mut bytes = Vec::new();
    stdin().take(LONGEST as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LONGEST {
        return Err(Failure::usage(format!(
            "The secret is longer than {} KiB, so nothing was stored.",
            LONGEST / 1024
        )));
    }
    midcall_files::decode(&bytes)
        .map_err(|_| Failure::usage("The secret is not text, so nothing was stored. Encode it first, as with base64."))
}
