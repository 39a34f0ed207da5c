//! `midcall wrap`: what another app starts in place of its stdio server.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::time::Duration;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use midcall_gateway::{Options, Wrapping};
use midcall_host::Profile;
use midcall_host::wrapped::OwnChild;

use crate::exit::{Failure, Result, Status};
use crate::gateway::seconds;

#[derive(Args)]
pub(crate) struct WrapArgs {
    /// The server's name in dialogs, and under "wrapped" in mcp.json [default: taken from the command]
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    name: Option<String>,
    /// How long a call waits for the user before the model is told to repeat it [default: 45]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    patience: Option<Duration>,
    /// The server's program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Replaces this process with `midcall-wrap`, which does the same with a fraction of the memory.
/// Returns if that is not beside this program.
#[cfg(unix)]
pub(crate) fn become_small_program() {
    use std::os::unix::process::CommandExt;

    let mut args = std::env::args_os();
    if let (Ok(own), Some(name)) = (std::env::current_exe(), args.next()) {
        let small = own.with_file_name("midcall-wrap");
        // A failed `exec` would leave SIGPIPE fatal.
        if which::which(&small).is_ok() {
            let _ = std::process::Command::new(small).arg0(name).args(args).exec();
        }
    }
}

/// Returns only if the server does not start.
pub(crate) async fn run(WrapArgs { name, patience, mut command }: WrapArgs) -> Result<Status> {
    let program = command.remove(0);
    let shown = program.display().to_string();
    let wrapping = Wrapping { name, patience: patience.unwrap_or(Options::default().patience), program, args: command };
    match midcall_gateway::wrap(&Profile::from_env()?, wrapping).await {
        Ok(status) => OwnChild::exit_like(status),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Failure::new(Status::NotFound, format!("The command {shown} was not found.")))
        }
        Err(error) => Err(Failure::new(Status::NotRunnable, format!("{shown} did not start: {error}."))),
    }
}
