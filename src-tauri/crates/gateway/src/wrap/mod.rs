//! `midcall wrap`: stands between an AI app and its own stdio server, and takes the server's questions to the app.
//!
//! ```text
//! AI app --stdio-- pipes, state --stdio-- server
//!                       link
//!                        | socket
//!                      attend, in the app
//! ```

mod attend;
mod calls;
mod capability;
mod client;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
mod json;
mod link;
mod notes;
mod outbox;
mod pipes;
mod questions;
mod review;
mod roots;
mod rounds;
mod server;
mod state;
mod tasks;
#[cfg(test)]
mod tests;
mod tools;
mod translator;
mod waiting;

use std::ffi::OsString;
use std::io;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use midcall_host::Profile;
use midcall_host::wrapped::{Introduction, OwnChild, Preferences, Report, SecretValues};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

pub(crate) use self::attend::{attend, is_wrapper};
use self::link::Link;
use self::pipes::Pipes;
use self::state::{Side, State};

/// A wrapper's first line on the socket. The number changes with the messages that follow.
const PREFACE: &[u8] = b"midcall-wrap 1\n";
/// How long a server that has nothing left to do gets to exit after its input ends. The SDKs give it 2 s.
const AFTER_INPUT: Duration = Duration::from_secs(3);
/// How long it gets once it is asked to terminate.
const GRACE: Duration = Duration::from_secs(1);
const RECHECK: Duration = Duration::from_millis(100);
const LAST_REPORT: Duration = Duration::from_millis(500);

pub struct Wrapping {
    /// Without one, the server gets the name that Settings would give its command.
    pub name: Option<String>,
    /// How long a call waits for the person before the model is told to repeat it.
    pub patience: Duration,
    pub program: OsString,
    pub args: Vec<OsString>,
}

/// Runs the server on this process's stdio, and gives its exit status. An error means that it did not start.
pub async fn wrap(profile: &Profile, wrapping: Wrapping) -> io::Result<ExitStatus> {
    let (mut child, input, output) = OwnChild::spawn(&wrapping.program, &wrapping.args)?;
    let words: Vec<String> =
        [&wrapping.program].into_iter().chain(&wrapping.args).map(|word| word.to_string_lossy().into_owned()).collect();
    let secrets = SecretValues::of_this_process(&words);
    let server = Introduction::of(wrapping.name, &words, &secrets);
    let preferences = Preferences::of(profile, &server);
    let pipes = Pipes::new(State::new(server, wrapping.patience, preferences));
    pipes.open(Side::Client, io::stdout());
    pipes.open(Side::Server, input);
    pipes.read(Side::Client, io::stdin());
    pipes.read(Side::Server, output);

    let link = Link { profile, pipes: &pipes, secrets, due: Notify::new() };
    let mut link = Box::pin(link.run());
    let status = tokio::select! {
        status = supervise(&mut child, &pipes) => status?,
        () = &mut link => unreachable!("the link outlasts the server"),
    };
    pipes.change(|state| {
        state.has_exited = true;
        state.outbox.push(Report::Exited { reason: OwnChild::describe(status) });
    });
    let _ = timeout(LAST_REPORT, link).await;
    Ok(status)
}

/// Returns when the server and all that it started have ended, and the client has had all that they wrote.
async fn supervise(child: &mut OwnChild, pipes: &Arc<Pipes>) -> io::Result<ExitStatus> {
    let status = tokio::select! {
        status = child.wait() => status?,
        () = abandoned(pipes) => child.stop(GRACE).await?,
    };
    if pipes.overrun.is_cancelled() {
        pipes::tell("The server was stopped, because it or the AI app had stopped reading.");
    }
    child.terminate();
    let _ = timeout(GRACE, pipes.peer(Side::Server).output_ended.cancelled()).await;
    child.kill();
    tokio::select! {
        () = drain(pipes) => {}
        () = child.signalled() => {}
    }
    Ok(status)
}

/// Returns when a server that still runs is of no more use to anybody.
async fn abandoned(pipes: &Arc<Pipes>) {
    let parent = OwnChild::parent_of_this_process();
    let (client, server) = (pipes.peer(Side::Client), pipes.peer(Side::Server));
    // A script that pipes its requests in still wants the replies.
    let replied = async {
        client.output_ended.cancelled().await;
        while pipes.with_state(|state| state.is_server_busy()) && OwnChild::parent_of_this_process() == parent {
            sleep(RECHECK).await;
        }
    };
    tokio::select! {
        () = replied => {}
        () = client.stopped_reading.cancelled() => {}
        () = pipes.overrun.cancelled() => {}
        // Mostly it is about to exit, which is then the better reason to give.
        () = async { server.output_ended.cancelled().await; sleep(GRACE).await } => {}
    }
    let pipes = pipes.clone();
    tokio::task::spawn_blocking(move || pipes.close_server_input());
    sleep(AFTER_INPUT).await;
}

/// A process that left the server's group may hold its stdout open for ever, so silence ends the wait too.
async fn drain(pipes: &Arc<Pipes>) {
    let server = pipes.peer(Side::Server);
    loop {
        let silence = server.silence();
        if timeout(RECHECK, server.output_ended.cancelled()).await.is_ok()
            || silence.is_some() && silence == server.silence()
        {
            break;
        }
    }
    let pipes = pipes.clone();
    let _ = tokio::task::spawn_blocking(move || pipes.flush(Side::Client)).await;
}
