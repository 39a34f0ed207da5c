//! Runs the real `midcall` binary, each test in a profile of its own.
#![allow(clippy::unwrap_used)]

mod call;
mod careless;
#[cfg(unix)]
mod chat;
mod check;
mod completions;
mod demo;
mod demo_panels;
mod encodings;
#[cfg(target_os = "linux")]
mod import;
#[cfg(target_os = "linux")]
mod keyring;
#[cfg(target_os = "linux")]
mod launch;
#[cfg(target_os = "linux")]
mod limits;
mod numbers;
#[cfg(unix)]
mod pack;
mod sdk_servers;
#[cfg(target_os = "linux")]
mod secrets;
#[cfg(target_os = "linux")]
mod sign_in;
mod slow_stream;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod testing;
mod trace;
