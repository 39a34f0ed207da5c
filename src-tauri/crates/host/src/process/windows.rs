//! Job objects. Windows ends a job's processes when its last handle closes, however Midcall ends.

use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(super) struct Family;

pub(super) fn spawn(command: &mut CommandWrap) -> io::Result<(Box<dyn ChildWrapper>, Family)> {
    let flags = CreationFlags(CREATE_NO_WINDOW);
    Ok((command.wrap(flags).wrap(KillOnDrop).wrap(JobObject).spawn()?, Family))
}

/// The job's own `wait` would also wait for whatever the server left behind.
pub(super) async fn wait(child: &mut dyn ChildWrapper) -> io::Result<ExitStatus> {
    child.inner_mut().wait().await
}

impl Family {
    /// A process without a console has no gentler way to be told than its closed stdin.
    pub(super) fn terminate(&self) {}

    pub(super) fn kill(&self, leader: &mut dyn ChildWrapper) {
        let _ = leader.start_kill();
    }

    pub(super) fn pass_on(&self, never: Infallible) {
        match never {}
    }
}

/// There are none to pass on. Whatever ends this process ends the job too.
pub(super) struct Signals;

impl Signals {
    pub(super) fn listen() -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) async fn next(&mut self) -> Infallible {
        std::future::pending().await
    }
}

/// Windows itself looks only for an `.exe`, and `npx` is a `.cmd`.
pub(super) fn runnable(program: &OsStr) -> OsString {
    which::which(program).map_or_else(|_| program.to_owned(), Into::into)
}

pub(super) fn parent_id() -> Option<u32> {
    None
}

pub(super) fn exit_like(status: ExitStatus) -> ! {
    std::process::exit(status.code().unwrap_or(1))
}
