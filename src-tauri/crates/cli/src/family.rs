//! A child and everything that it starts. Dropping it ends them all.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{ChildStdin, ChildStdout};

pub(crate) struct Family(Box<dyn ChildWrapper>);

impl Family {
    pub(crate) fn spawn(mut command: CommandWrap) -> io::Result<Self> {
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        command.spawn().map(Self)
    }

    pub(crate) fn take_pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>) {
        (self.0.stdin().take(), self.0.stdout().take())
    }

    pub(crate) async fn wait(mut self) -> io::Result<ExitStatus> {
        self.0.wait().await
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Fails when all have ended, as they usually have.
        let _ = self.0.start_kill();
    }
}
