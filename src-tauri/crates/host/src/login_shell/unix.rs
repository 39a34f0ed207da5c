//! Runs the login shell, and has it list its variables.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use nix::unistd::{User, getuid};
use process_wrap::tokio::{CommandWrap, KillOnDrop, ProcessSession};
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::time::timeout;
use uuid::Uuid;

use super::{ShellError, Variables};

const DEADLINE: Duration = Duration::from_secs(5);
/// Found even when a startup file has broken `PATH`.
const USUAL_AWK: &str = "/usr/bin/awk";

/// The shell is interactive because version managers set themselves up in its rc file.
pub(super) async fn list_variables() -> Result<Variables, ShellError> {
    let Some(shell) = login_shell() else { return Ok(Variables::new()) };
    match run(&shell, &["-i", "-l"]).await {
        // An rc file may hand an interactive shell over to another program, as `exec tmux` does.
        Err(ShellError::EndedEarly(_)) => run(&shell, &["-l"]).await,
        outcome => outcome,
    }
}

fn login_shell() -> Option<OsString> {
    let named = std::env::var_os("SHELL").filter(|shell| !shell.is_empty());
    named.or_else(|| Some(User::from_uid(getuid()).ok()??.shell.into_os_string()))
}

async fn run(shell: &OsStr, flags: &[&str]) -> Result<Variables, ShellError> {
    let name = || shell.to_string_lossy().into_owned();
    let mark = Uuid::new_v4().simple().to_string();
    let mut command = CommandWrap::with_new(shell, |shell| {
        shell.args(flags).arg("-c").arg(listing_command(&mark));
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        if let Some(home) = etcetera::home_dir().ok().filter(|home| home.is_dir()) {
            shell.current_dir(home);
        }
    });
    // In a session of its own it cannot take over the terminal.
    let spawned = command.wrap(ProcessSession).wrap(KillOnDrop).spawn();
    let mut child = spawned.map_err(|error| ShellError::NotStarted(name(), error))?;
    let output = child.stdout().take().ok_or_else(|| ShellError::EndedEarly(name()))?;
    let Ok(listed) = timeout(DEADLINE, read_listing(output, mark.as_bytes())).await else {
        // This also ends the command that it is stuck in.
        let _ = child.start_kill();
        return Err(ShellError::Silent(name(), DEADLINE.as_secs()));
    };
    listed.ok_or_else(|| ShellError::EndedEarly(name()))
}

/// Prints the mark before each `NAME=value`, and alone at the end. bash, zsh and fish all read this alike. Older macOS
/// has no `env -0`.
fn listing_command(mark: &str) -> String {
    let awk = if Path::new(USUAL_AWK).exists() { USUAL_AWK } else { "awk" };
    let each = format!(r#"for (name in ENVIRON) print "{mark}" name "=" ENVIRON[name]"#);
    format!(r#"{awk} 'BEGIN {{ print ""; {each}; print "{mark}" }}'"#)
}

/// Does not wait for the output's end, which a program that a startup file left running may hold open.
async fn read_listing(output: impl AsyncRead + Unpin, mark: &[u8]) -> Option<Variables> {
    let mut lines = BufReader::new(output).split(b'\n');
    let mut listed: Vec<Vec<u8>> = Vec::new();
    loop {
        let line = lines.next_segment().await.ok()??;
        match (line.strip_prefix(mark), listed.last_mut()) {
            (Some([]), _) => return Some(listed.iter().filter_map(|pair| split_pair(pair)).collect()),
            (Some(pair), _) => listed.push(pair.to_vec()),
            (None, Some(value)) => {
                value.push(b'\n');
                value.extend(&line);
            }
            // A banner.
            (None, None) => {}
        }
    }
}

fn split_pair(pair: &[u8]) -> Option<(String, OsString)> {
    let at = pair.iter().position(|byte| *byte == b'=')?;
    Some((String::from_utf8(pair[..at].to_vec()).ok()?, OsStr::from_bytes(&pair[at + 1..]).to_owned()))
}
