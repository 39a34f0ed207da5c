//! Runs the real `midcall` binary, each test in a profile of its own.
#![allow(clippy::unwrap_used)]

mod call;
mod check;
mod demo;
mod sdk_servers;
mod support;
#[cfg(unix)]
mod terminal;
