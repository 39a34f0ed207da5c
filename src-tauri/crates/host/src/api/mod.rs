//! The types that cross between the host and its watchers. `ui/src/api/types.ts` is generated from them.

mod activity;
mod app;
mod auth;
mod call;
mod chat;
mod chat_settings;
mod connect;
mod event;
mod gateway;
mod import;
mod install;
mod keyring;
mod log;
mod memory;
mod panel;
mod playground;
mod preview;
mod question;
mod request;
mod server;
mod server_log;
#[cfg(test)]
mod typescript;
mod wrapped;

pub use self::log::*;
pub use activity::*;
pub use app::*;
pub use auth::*;
pub use call::*;
pub use chat::*;
pub use chat_settings::*;
pub use connect::*;
pub use event::*;
pub use gateway::*;
pub use import::*;
pub use install::*;
pub use keyring::*;
pub use memory::*;
pub use panel::*;
pub use playground::*;
pub use preview::*;
pub use question::*;
pub use request::*;
pub use server::*;
pub use server_log::*;
pub use wrapped::*;
