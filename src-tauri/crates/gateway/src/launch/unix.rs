//! A process group of the app's own, and the variables that a login would give it.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::unistd::{User, getuid};
use tokio::process::Child;

/// The app asks the login shell for the rest.
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A client may end its server's whole process group, and the app must survive that.
pub(super) fn spawn_detached(mut command: Command) -> io::Result<Child> {
    command.process_group(0);
    tokio::process::Command::from(command).spawn()
}

pub(super) fn account_variables() -> Vec<(OsString, OsString)> {
    let mut variables = vec![("PATH".into(), SYSTEM_PATH.into())];
    if let Ok(Some(user)) = User::from_uid(getuid()) {
        variables.extend([
            ("USER".into(), user.name.clone().into()),
            ("LOGNAME".into(), user.name.into()),
            ("SHELL".into(), user.shell.into()),
            ("HOME".into(), user.dir.into()),
        ]);
    }
    variables
}
