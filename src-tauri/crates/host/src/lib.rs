//! Everything in Midcall that has state: servers, calls and the question queue.
//!
//! A question travels `server -> wire -> connection or calls -> questions -> a watcher -> questions -> server`.

mod activity;
pub mod ai_app;
pub mod api;
mod app_consents;
mod apps;
mod auth;
mod browser;
mod calls;
pub mod chats;
pub mod clients;
mod config;
mod connection;
mod dispatcher;
mod ending;
mod error;
mod events;
mod files;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod heap;
mod host;
mod import;
mod install;
mod library;
mod log_file;
mod login_shell;
pub mod mcp_apps;
mod memory;
mod net;
mod panels;
pub mod placeholder;
mod playground;
mod process;
mod profile;
mod questions;
mod requests;
pub mod review;
mod runs;
mod runtime;
mod saved_test;
pub mod schema;
mod secrets;
mod servers;
pub mod shared_memory;
pub mod shell;
mod storage;
pub mod text;
mod watch;
mod wire;
pub mod wrapped;

pub use apps::Apps;
pub use browser::SystemBrowser;
pub use config::variables::secret_names;
pub use dispatcher::Dispatcher;
pub use error::{ErrorCode, HostError, Result};
pub use heap::trim_heap;
pub use host::{Host, Options};
pub use import::{Choice, Imports};
pub use library::allow_pack;
pub use log_file::OrLog;
pub use panels::{FileDialog, PanelPage, PanelShell, Panels};
pub use profile::Profile;
pub use runtime::runtime;
pub use servers::TypedCommand;
