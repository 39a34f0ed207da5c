//! `--handler`: the person's own program, which is run once for each question.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use midcall_host::api::Answer;
use midcall_host::text::shorten;
use process_wrap::tokio::CommandWrap;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::ChildStdout;

use super::script::{self, Malformed};
use crate::exit::{Failure, Result};
use crate::family::Family;
use crate::files;

/// As much as a server may send in one frame.
const MOST_MEBIBYTES: u64 = 16;
const MOST_BYTES: u64 = MOST_MEBIBYTES * 1024 * 1024;
const LONGEST_QUOTE: usize = 200;

/// Each is the rest of "Cancelled, as …".
#[derive(Debug, thiserror::Error)]
pub(super) enum HandlerError {
    #[error("the handler could not be run: {0}.")]
    Io(#[from] std::io::Error),
    #[error("the handler failed ({0}).")]
    Failed(ExitStatus),
    #[error("the handler did not finish within {} s. --handler-timeout gives it longer.", .0.as_secs_f64())]
    TooSlow(Duration),
    #[error("the handler printed more than {MOST_MEBIBYTES} MiB.")]
    TooMuch,
    #[error("the handler printed nothing. It should print its answer as JSON.")]
    Silent,
    #[error("the handler's output cannot be read. {cause} Print anything else on stderr. It printed: {start}")]
    Unreadable { cause: String, start: Value },
    #[error("the handler's answer {0}.")]
    Malformed(#[from] Malformed),
}

pub(super) struct Handler {
    program: PathBuf,
    args: Vec<String>,
    patience: Duration,
}

impl Handler {
    /// `written` is a file's path, or else a program and its arguments. No shell reads it.
    pub(super) fn find(written: &str, patience: Duration) -> Result<Self> {
        let words =
            if Path::new(written).is_file() { Ok(vec![written.to_owned()]) } else { shell_words::split(written) };
        let words = words.map_err(|cause| Failure::usage(format!("--handler cannot be read: {cause}.")))?;
        let (name, args) = words.split_first().ok_or_else(|| Failure::usage("--handler needs a program."))?;
        let program = which::which(name).map_err(|_| {
            Failure::usage(if Path::new(name).is_file() {
                format!(
                    "The handler {name} cannot be run. Make it executable and give its path, as in ./handler.py, or \
                     name its interpreter, as in --handler \"python3 handler.py\"."
                )
            } else {
                format!("The handler {name} was not found.")
            })
        })?;
        Ok(Self { program, args: args.to_vec(), patience })
    }

    /// Dropping the future ends the program, and all that it started.
    pub(super) async fn ask(&self, params: &str) -> std::result::Result<Answer, HandlerError> {
        let run = tokio::time::timeout(self.patience, self.run(params));
        let printed = run.await.map_err(|_| HandlerError::TooSlow(self.patience))??;
        if printed.trim_ascii().is_empty() {
            return Err(HandlerError::Silent);
        }
        let written = files::decode_exact(&printed, "stdout").map_err(|failure| HandlerError::Unreadable {
            cause: failure.message,
            start: shorten(&String::from_utf8_lossy(&printed), LONGEST_QUOTE).into(),
        })?;
        Ok(script::answer(written)?)
    }

    async fn run(&self, params: &str) -> std::result::Result<Vec<u8>, HandlerError> {
        let mut family = Family::spawn(CommandWrap::with_new(&self.program, |handler| {
            handler.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped());
        }))?;
        let (stdin, stdout) = family.take_pipes();
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A handler that always gives the same answer need not read its input.
                let _ = stdin.write_all(format!("{params}\n").as_bytes()).await;
            }
            std::future::pending().await
        };
        // What the handler leaves running would hold its stdout open, so the family ends when the handler does.
        let exit = async move {
            let status = family.wait().await?;
            if status.success() { Ok(()) } else { Err(HandlerError::Failed(status)) }
        };
        tokio::select! {
            never = feed => never,
            outcome = async { tokio::try_join!(read(stdout), exit) } => Ok(outcome?.0),
        }
    }
}

async fn read(stdout: Option<ChildStdout>) -> std::result::Result<Vec<u8>, HandlerError> {
    let mut printed = Vec::new();
    if let Some(stdout) = stdout {
        stdout.take(MOST_BYTES + 1).read_to_end(&mut printed).await?;
    }
    if printed.len() as u64 > MOST_BYTES { Err(HandlerError::TooMuch) } else { Ok(printed) }
}
