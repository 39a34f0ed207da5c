//! Clients of both eras, through the relay and the socket, to a real host and its servers.
#![allow(clippy::unwrap_used, reason = "a failed step should fail the test")]

mod apps;
mod bulk;
mod client;
mod folders;
mod one_server;
mod passing;
mod review;
mod sign_in;
#[allow(dead_code, reason = "the host's tests use the rest")]
#[path = "../../../host/tests/host/support.rs"]
mod support;
mod versions;
mod waiting;
