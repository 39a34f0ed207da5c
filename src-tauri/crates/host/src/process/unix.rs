//! Process groups and the login shell.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::process::{ExitStatus, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, User, getuid};
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop, ProcessSession};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

/// Joins the server's group and ends it when its stdin closes, which happens even if Midcall is killed outright.
const WATCHDOG: &str = "trap '' TERM INT HUP; read _; kill -TERM 0; sleep 1; kill -KILL 0";
const PATH_MARK: &str = "midcall-path";

/// The process group that a server leads.
pub(super) struct Family {
    group: Pid,
    _watchdog: Option<Child>,
}

pub(super) fn spawn(command: &mut CommandWrap) -> io::Result<(Box<dyn ChildWrapper>, Family)> {
    command.command_mut().process_group(0);
    let child = command.spawn()?;
    let leader = child.id().and_then(|id| i32::try_from(id).ok()).ok_or(io::ErrorKind::NotFound)?;
    let mut watchdog = Command::new("/bin/sh");
    watchdog.args(["-c", WATCHDOG]).process_group(leader).env("PATH", "/usr/bin:/bin");
    watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok((child, Family { group: Pid::from_raw(leader), _watchdog: watchdog.spawn().ok() }))
}

pub(super) async fn wait(child: &mut dyn ChildWrapper) -> io::Result<ExitStatus> {
    child.wait().await
}

impl Family {
    pub(super) fn terminate(&self) {
        let _ = killpg(self.group, Signal::SIGTERM);
    }

    pub(super) fn kill(&self, _leader: &mut dyn ChildWrapper) {
        let _ = killpg(self.group, Signal::SIGKILL);
    }
}

/// The shell is interactive because version managers set themselves up in its rc file.
pub(super) async fn login_path() -> Option<OsString> {
    let shell = std::env::var_os("SHELL").filter(|shell| !shell.is_empty());
    let shell = shell.or_else(|| Some(User::from_uid(getuid()).ok()??.shell.into_os_string()))?;
    let mut command = CommandWrap::with_new(shell, |shell| {
        shell.args(["-i", "-l", "-c", &format!("echo; echo {PATH_MARK}; printenv PATH")]);
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    });
    // In a session of its own it cannot take over the terminal.
    let mut shell = command.wrap(ProcessSession).wrap(KillOnDrop).spawn().ok()?;
    let mut lines = BufReader::new(shell.stdout().take()?).split(b'\n');
    while !lines.next_segment().await.ok()??.ends_with(PATH_MARK.as_bytes()) {}
    Some(OsString::from_vec(lines.next_segment().await.ok()??))
}
