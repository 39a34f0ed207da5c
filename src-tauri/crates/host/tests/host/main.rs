//! The host against running servers, through the API that the window uses.
#![allow(clippy::unwrap_used, reason = "a failed step should fail the test")]

mod ai_apps;
mod answers;
mod apps;
mod calls;
mod computer;
mod config;
mod connecting;
mod entries;
mod framing;
mod import;
mod layers;
mod life;
mod links;
mod load;
mod memory;
mod panels;
mod processes;
mod questions;
mod server_log;
mod sessions;
mod support;
mod watching;
