//! `midcall-desktop`: a window around the host. State and rules live in `midcall-host`, and none here.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod app;
mod background;
mod commands;
mod desktop_request;
mod forwarding;
mod idle;
mod idle_clock;
mod main_window;
mod pace;
mod pages;
mod panels;
mod prompt;
#[cfg(target_os = "linux")]
mod renderer;
mod settings;
mod signals;
mod window;

use std::io::Write;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Midcall, a desktop host for MCP servers, made for answering their questions

Usage: midcall-desktop               Open the window
       midcall-desktop --background  Start with the window out of sight
       midcall-desktop --prompt      Give the keyboard to a waiting question
       midcall-desktop demo          Run the demo server on stdio, with no window
       midcall-desktop --version
       midcall-desktop --help

Environment:
  MIDCALL_HOME          A folder for a separate profile
  MIDCALL_IDLE_SECONDS  How long a closed window keeps its memory (120)
  BROWSER               The program that opens links";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        [] | [background::FLAG | prompt::FLAG] => app::run(&arguments),
        ["demo"] => serve_demo(),
        ["--version" | "-V"] => print(concat!("midcall-desktop ", env!("CARGO_PKG_VERSION"))),
        ["--help" | "-h"] => print(USAGE),
        _ => {
            eprintln!("error: `{}` is not understood.\n\n{USAGE}", arguments.join(" "));
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Unlike `println!`, does not panic when the reader has gone.
fn print(text: &str) -> Result {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

/// The host starts its own program this way, so the demo needs nothing else installed.
fn serve_demo() -> Result {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(midcall_demo::serve_stdio());
    // Dropping the runtime would wait for a read of stdin that may never end.
    runtime.shutdown_background();
    Ok(outcome?)
}
