//! A server that this process only stands in for. It gets this process's folder, variables, stderr and signals.

use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader, PipeWriter};
use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::time::timeout;

use super::os;

pub struct OwnChild {
    child: Box<dyn ChildWrapper>,
    family: os::Family,
    signals: os::Signals,
}

impl OwnChild {
    /// Also gives its stdin and its stdout.
    pub fn spawn(program: &OsStr, args: &[OsString]) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let signals = os::Signals::listen()?;
        let ((stdin, input), (output, stdout)) = (io::pipe()?, io::pipe()?);
        let mut command = CommandWrap::with_new(os::runnable(program), |child| {
            child.args(args).stdin(stdin).stdout(stdout).kill_on_drop(true);
        });
        let (child, family) = os::spawn(&mut command)?;
        Ok((Self { child, family, signals }, input, output))
    }

    /// Passes this process's signals on until the server itself ends. Safe to cancel.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        loop {
            tokio::select! {
                status = os::wait(self.child.as_mut()) => return status,
                signal = self.signals.next() => self.family.pass_on(signal),
            }
        }
    }

    /// Asks it to terminate, and kills it after `grace`.
    pub async fn stop(&mut self, grace: Duration) -> io::Result<ExitStatus> {
        self.terminate();
        if let Ok(status) = timeout(grace, self.wait()).await {
            return status;
        }
        self.kill();
        self.wait().await
    }

    /// This and `kill` reach all that it started too.
    pub fn terminate(&self) {
        self.family.terminate();
    }

    pub fn kill(&mut self) {
        self.family.kill(self.child.as_mut());
    }

    pub async fn signalled(&mut self) {
        self.signals.next().await;
    }

    pub fn describe(status: ExitStatus) -> String {
        super::exit_sentence(status)
    }

    /// It changes when the AI app dies. `None` where the OS does not say.
    pub fn parent_of_this_process() -> Option<u32> {
        os::parent_id()
    }

    /// Ends this process as the server ended.
    pub fn exit_like(status: ExitStatus) -> ! {
        os::exit_like(status)
    }
}
