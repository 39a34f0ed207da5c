//! Runs the real `midcall` binary, each test in a profile of its own.
#![allow(clippy::unwrap_used)]

mod call;
mod careless;
mod check;
mod demo;
#[cfg(target_os = "linux")]
mod keyring;
mod sdk_servers;
#[cfg(target_os = "linux")]
mod secrets;
mod support;
#[cfg(unix)]
mod terminal;
