//! Which server `tools` and `call` use: one of the profile, or a command line that needs no profile.

use std::time::Duration;

use clap::Args;
use midcall_credentials::HIDDEN;
use midcall_host::api::Protocol;
use midcall_host::{Host, Profile, TypedCommand};

use crate::connection::{ServerArgs, protocol};
use crate::exit::{Failure, Result};
use crate::gateway::seconds;
use crate::login;

#[derive(Args)]
pub(crate) struct ReachArgs {
    /// Use this protocol version, such as 2025-11-25 or auto, instead of the server's `protocol` key
    #[arg(long, value_name = "VERSION", value_parser = protocol)]
    protocol: Option<Protocol>,
    /// With a COMMAND: how long the call may go without progress [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// In place of SERVER: a stdio server's program and its arguments. No profile is used
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub(crate) enum Reach {
    Named(ServerArgs),
    Command(TypedCommand),
}

impl ReachArgs {
    /// `names` stood before `--`. Also gives the `N` names that follow the server's. `usage` says what is wanted.
    pub(crate) fn resolve<const N: usize>(&self, mut names: Vec<String>, usage: &str) -> Result<(Reach, [String; N])> {
        let (mut words, protocol) = (self.command.clone(), self.protocol);
        if names.iter().chain(&words).any(|word| word.contains(HIDDEN)) {
            return Err(masked());
        }
        // A name that starts with `-` stands after `--` too. No program's does, and a second `--` can follow it.
        if names.len() < N || words.first().is_some_and(|word| word.starts_with('-')) {
            let mut rest = words.into_iter();
            names.extend(rest.by_ref().take_while(|word| word != "--"));
            words = rest.collect();
        }
        let reach = if words.is_empty() && !names.is_empty() {
            Reach::Named(ServerArgs { server: names.remove(0), protocol })
        } else {
            Reach::Command(TypedCommand { words, protocol, timeout: self.timeout })
        };
        match (&reach, names.try_into()) {
            (Reach::Command(command), _) if command.words.is_empty() => Err(Failure::usage(usage)),
            (Reach::Named(_), _) if self.timeout.is_some() => {
                Err(Failure::usage("--timeout is for a COMMAND. For a SERVER, set \"timeout\" in its entry."))
            }
            (_, Ok(names)) => Ok((reach, names)),
            (_, Err(_)) => Err(Failure::usage(usage)),
        }
    }
}

pub(crate) fn masked() -> Failure {
    Failure::usage(format!("The command has {HIDDEN} where a secret was masked. Put the value there."))
}

impl Reach {
    pub(crate) fn profile(&self) -> Result<Profile> {
        match self {
            Self::Named(_) => Ok(Profile::from_env()?),
            Self::Command(_) => Ok(Profile::none()),
        }
    }

    /// Gives the name that the host knows the server by. `may_ask` says whether a person is there to sign in.
    pub(crate) async fn connect(&self, host: &Host, may_ask: bool) -> Result<String> {
        match self {
            Self::Named(named) => login::connect(host, named, may_ask).await.map(|()| named.server.clone()),
            Self::Command(command) => Ok(host.connect_command(command).await?),
        }
    }
}
