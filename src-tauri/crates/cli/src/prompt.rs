//! `midcall prompt`: does what the global shortcut does, for a desktop that allows none.

use std::process::{Command, Stdio};

use crate::exit::{Failure, Result, Status};

/// A running app takes the request over. Otherwise this launch becomes the app, so it is not waited for.
pub(crate) fn run() -> Result<Status> {
    let program = midcall_gateway::desktop_program().map_err(|error| Failure::failed(format!("{error}.")))?;
    let mut app = Command::new(program);
    app.arg("--prompt").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut app, 0);
    app.spawn()?;
    Ok(Status::Done)
}
