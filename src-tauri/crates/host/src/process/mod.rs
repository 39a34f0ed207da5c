//! A server's process, with all that it starts. None of them outlives Midcall.

mod inheritance;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod output;
mod own_child;
mod path;

use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

pub(crate) use self::inheritance::Inheritance;
pub(crate) use self::output::OutputTail;
pub use self::own_child::OwnChild;
pub(crate) use self::path::SearchPath;
use crate::config::Command;

/// How long a server gets after its stdin closes, and again after it is asked to terminate.
const GRACE: Duration = Duration::from_millis(1000);

#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error("The working folder {0} does not exist.")]
    NoFolder(PathBuf),
    /// With the advice for that program.
    #[error("{0}")]
    NotFound(String),
    #[error("{0} did not start: {1}.")]
    Refused(PathBuf, std::io::Error),
    #[error("{0} started without pipes.")]
    NoPipes(PathBuf),
}

pub(crate) struct Process {
    child: Box<dyn ChildWrapper>,
    family: os::Family,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub(crate) async fn spawn(
        command: &Command,
        search: &SearchPath,
        inheritance: &Inheritance,
        tail: &OutputTail,
    ) -> Result<(Self, ChildStdin, ChildStdout), StartError> {
        if let Some(cwd) = command.folder().filter(|cwd| !cwd.is_dir()) {
            return Err(StartError::NoFolder(cwd.to_owned()));
        }
        let (program, path) = search.find(command).await?;
        let mut wrapped = CommandWrap::with_new(&program, |child| {
            for name in inheritance.withheld_from(command) {
                child.env_remove(name);
            }
            if let Some(folder) = command.folder() {
                // Some servers take their folder from this variable, as a shell would have set it.
                child.current_dir(folder).envs(std::path::absolute(folder).map(|folder| ("PWD", folder)));
            }
            child.args(&command.args).envs(command.env.iter().cloned()).env("PATH", path);
            child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        });
        let (mut child, family) =
            os::spawn(&mut wrapped).map_err(|error| StartError::Refused(program.clone(), error))?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            return Err(StartError::NoPipes(program));
        };
        Ok((Self { child, family, stderr_reader: tokio::spawn(tail.clone().follow(stderr)) }, stdin, stdout))
    }

    /// Waits for the server itself to end, and says how it did.
    pub(crate) async fn exit(&mut self) -> String {
        match os::wait(self.child.as_mut()).await {
            Ok(status) => exit_sentence(status),
            Err(error) => format!("The server was lost: {error}."),
        }
    }

    /// Call once its stdin is closed. Afterwards the tail holds its last words.
    pub(crate) async fn stop(mut self) {
        if timeout(GRACE, self.exit()).await.is_err() {
            self.family.terminate();
            let _ = timeout(GRACE, self.exit()).await;
        }
        self.family.kill(self.child.as_mut());
        let _ = timeout(GRACE, self.exit()).await;
        let _ = timeout(GRACE / 4, &mut self.stderr_reader).await;
        self.stderr_reader.abort();
    }
}

fn exit_sentence(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("The server exited with status {code}."),
        None => format!("The server exited ({status})."),
    }
}
