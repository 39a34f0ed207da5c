//! Process groups and signals.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};

use futures::future::select_all;
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{Child, Command};
use tokio::signal::unix::{SignalKind, signal};

use crate::log_file::OrLog;

/// Joins the server's group and ends it when its stdin closes, which happens even if Midcall is killed outright.
const WATCHDOG: &str = "trap '' TERM INT HUP QUIT; read _; kill -TERM 0; sleep 1; kill -KILL 0";
/// These go to a server's whole group, because a launcher such as `sh -c` does not pass them on.
const ENDING_SIGNALS: [Signal; 4] = [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP, Signal::SIGQUIT];
const USER_SIGNALS: [Signal; 2] = [Signal::SIGUSR1, Signal::SIGUSR2];
/// To die of one of these would leave a crash report about the wrong program.
const CRASH_SIGNALS: [Signal; 8] = [
    Signal::SIGQUIT,
    Signal::SIGILL,
    Signal::SIGTRAP,
    Signal::SIGABRT,
    Signal::SIGBUS,
    Signal::SIGFPE,
    Signal::SIGSEGV,
    Signal::SIGSYS,
];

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
    watchdog.args(["-c", WATCHDOG]).process_group(leader).env_clear().env("PATH", "/usr/bin:/bin");
    watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let watchdog = watchdog.spawn().or_log("A server runs without the watchdog that ends it if Midcall is killed");
    Ok((child, Family { group: Pid::from_raw(leader), _watchdog: watchdog }))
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

    pub(super) fn pass_on(&self, signal: Signal) {
        let _ = if ENDING_SIGNALS.contains(&signal) { killpg(self.group, signal) } else { kill(self.group, signal) };
    }
}

/// The signals that this process catches in order to pass them on.
pub(super) struct Signals(Vec<(Signal, tokio::signal::unix::Signal)>);

impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        let listen = |kind: Signal| Ok((kind, signal(SignalKind::from_raw(kind as i32))?));
        ENDING_SIGNALS.into_iter().chain(USER_SIGNALS).map(listen).collect::<io::Result<_>>().map(Self)
    }

    pub(super) async fn next(&mut self) -> Signal {
        let (_, index, _) = select_all(self.0.iter_mut().map(|(_, stream)| Box::pin(stream.recv()))).await;
        self.0[index].0
    }
}

pub(super) fn runnable(program: &OsStr) -> OsString {
    program.to_owned()
}

pub(super) fn parent_id() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

pub(super) fn exit_like(status: ExitStatus) -> ! {
    let Some(number) = status.signal() else { std::process::exit(status.code().unwrap_or(1)) };
    if CRASH_SIGNALS.iter().all(|crash| *crash as i32 != number) {
        let _ = signal_hook::low_level::emulate_default_handler(number);
    }
    std::process::exit(128 + number)
}
