//! `midcall completions`: the scripts that the Linux packages install, for everyone who has no package.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Command;
use crate::exit::{Result, Status};
use crate::output;

pub(crate) fn run(shell: Shell) -> Result<Status> {
    // The generator panics when a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "midcall", &mut script);
    output::text(&String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}
