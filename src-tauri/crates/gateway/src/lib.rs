//! The MCP server that outside clients connect to, and the relay that carries their stdio to it.
//!
//! It works on JSON rather than on rmcp's types, which would alter schemas and results on the way through. It uses
//! only `midcall_host::clients`, where no question can be read or answered.
//!
//! `wrap` is the other way to lend Midcall's dialogs. It shares the socket, and uses only `midcall_host::wrapped`.

mod app_calls;
mod apps;
mod batch;
mod cache;
mod directory;
mod frames;
mod greeting;
mod job;
mod launch;
mod lists;
mod names;
mod offer;
mod outbox;
mod outline;
mod parked;
mod patience;
mod relay;
mod request;
mod resources;
mod router;
mod session;
mod shape;
#[cfg_attr(unix, path = "socket/unix.rs")]
#[cfg_attr(windows, path = "socket/windows.rs")]
mod socket;
mod tasks;
mod tools;
mod version;
mod wrap;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use midcall_host::Profile;
use midcall_host::clients::Clients;
use midcall_host::wrapped::Wrappers;
use serde::{Deserialize, Serialize};
use tokio::io::BufReader;

pub use self::launch::{LaunchError, desktop_program};
pub use self::relay::relay;
#[cfg(any(test, feature = "fuzzing"))]
pub use self::wrap::fuzz::check as fuzz_wrapper;
pub use self::wrap::{Wrapping, wrap};

/// What one client asks of the gateway.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Options {
    /// How long a call waits for the person before it returns a handle.
    pub patience: Duration,
    /// How long a handle or a task lasts after the client last asked for it.
    pub keep: Duration,
    /// The one entry to offer, with no prefix on any name.
    pub server: Option<String>,
    /// The client's project. It is no `PathBuf`, because JSON would take that only in UTF-8.
    pub folder: Option<OsString>,
}

impl Default for Options {
    /// Many clients give up on a call after 60 s, whatever progress it reports.
    fn default() -> Self {
        Self { patience: Duration::from_secs(45), keep: Duration::from_secs(60 * 60), server: None, folder: None }
    }
}

/// A tool's name and `inputSchema` as an AI app would get them, and so as a model's API takes them.
pub fn for_a_model(server: &str, name: &str, input_schema: &serde_json::Value) -> (String, serde_json::Value) {
    (names::Naming::Prefixed.outside_name(server, name), shape::for_input(input_schema, version::Version::November2025))
}

const AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(200);

/// Listens on the profile's socket for as long as the runtime lives. Settings shows a failure.
pub fn serve(clients: Clients, wrappers: Wrappers, profile: &Profile) {
    let (lock, mut listener) = match listen(profile) {
        Ok(listening) => listening,
        Err(error) => return clients.report_problem(format!("Other apps cannot connect: {error}.")),
    };
    launch::remember_desktop(profile);
    let cache = cache::Cache::of(profile);
    cache.remove_old();
    tokio::spawn(async move {
        let _lock = lock;
        loop {
            match listener.accept().await {
                Ok(stream) => {
                    let (clients, wrappers, cache) = (clients.clone(), wrappers.clone(), cache.clone());
                    let mut stream = BufReader::new(stream);
                    tokio::spawn(async move {
                        if wrap::is_wrapper(&mut stream).await {
                            wrap::attend(wrappers, stream).await;
                        } else {
                            router::run(clients, cache, stream).await;
                        }
                    });
                }
                Err(error) => {
                    log::warn!("An AI app's connection was not taken: {error}.");
                    tokio::time::sleep(AFTER_FAILED_ACCEPT).await;
                }
            }
        }
    });
}

/// The lock tells a socket in use from one that a killed app left behind.
fn listen(profile: &Profile) -> io::Result<(File, socket::Listener)> {
    let folder = run_folder(profile);
    socket::make_private(&folder)?;
    let lock = File::create(folder.join("gateway.lock"))?;
    lock.try_lock().map_err(|_| io::Error::other("another Midcall is running on this profile"))?;
    Ok((lock, socket::Listener::bind(profile)?))
}

fn run_folder(profile: &Profile) -> PathBuf {
    profile.data_dir().join("run")
}
