//! `midcall`: the command line. It runs the same host as the app, and watches its events as the window does.

mod answering;
mod args;
mod call;
mod chat;
mod check;
mod connection;
mod exit;
mod family;
mod files;
mod gateway;
mod import;
mod login;
mod output;
mod pack;
mod placeholders;
mod prompt;
mod question;
mod reach;
mod secret;
mod server_log;
mod terminal;
mod tools;
mod wrap;

use std::io;
use std::net::Ipv4Addr;
use std::process::ExitCode;

use clap::Parser;
use tokio::runtime::{Builder, Runtime};

use crate::args::Command;
use crate::exit::{Failure, Result, Status};

/// The arguments of `midcall-wrap`, which are those that `midcall` was given.
#[derive(Parser)]
enum WrapOnly {
    Wrap(wrap::WrapArgs),
}

pub fn command_line() -> ExitCode {
    let command = Command::parse();
    #[cfg(unix)]
    if matches!(command, Command::Wrap(_)) {
        wrap::become_small_program();
    }
    let runtime = match command {
        Command::Gateway(_) | Command::Wrap(_) => one_thread(),
        _ => midcall_host::runtime(),
    };
    finish(runtime, run(command))
}

pub fn wrapper() -> ExitCode {
    let WrapOnly::Wrap(args) = WrapOnly::parse();
    finish(one_thread(), wrap::run(args))
}

/// For the commands that only pass lines on, where each hop between threads would add to every call.
fn one_thread() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

fn finish(runtime: io::Result<Runtime>, work: impl Future<Output = Result<Status>>) -> ExitCode {
    let outcome = runtime.map_err(Failure::from).and_then(|runtime| {
        let outcome = runtime.block_on(work);
        // A read of stdin cannot be cancelled, so waiting for it could take for ever.
        runtime.shutdown_background();
        outcome
    });
    ExitCode::from(outcome.unwrap_or_else(Failure::report) as u8)
}

async fn run(command: Command) -> Result<Status> {
    match command {
        Command::Tools(args) => tools::run(args).await,
        Command::Call(args) => call::run(args).await,
        Command::Chat(args) => chat::run(args).await,
        Command::Gateway(args) => gateway::run(&args).await,
        Command::Wrap(args) => wrap::run(args).await,
        Command::Prompt => prompt::run(),
        Command::Import(args) => import::run(args).await,
        Command::Check(args) => check::run(&args),
        Command::Secret(command) => secret::run(command).await,
        Command::Pack(command) => pack::run(command).await,
        Command::Login(args) => login::login(args).await,
        Command::Logout { server } => login::logout(&server).await,
        Command::Completions { shell } => Ok(output::text(&args::completions(shell)).map(|()| Status::Done)?),
        Command::Demo { http, sign_in } => demo(http, sign_in).await,
    }
}

async fn demo(http: Option<u16>, sign_in: bool) -> Result<Status> {
    match http {
        None => midcall_demo::serve_stdio().await?,
        Some(port) => {
            let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| {
                Failure::failed(format!("Cannot listen on port {port}: {error}. Port 0 picks a free one."))
            })?;
            output::note(&format!("http://{}/mcp", listener.local_addr()?));
            if sign_in {
                midcall_demo::serve_with_sign_in(listener, None).await?;
            } else {
                midcall_demo::serve_http(listener).await?;
            }
        }
    }
    Ok(Status::Done)
}
