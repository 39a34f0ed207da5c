//! What the person's login shell exports. Started from a launcher, the app has few of those variables.
//!
//! Like the process's own environment, there is one for the whole process.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::OnceCell;

type Variables = HashMap<String, OsString>;

/// All who ask at the same time wait for one run of the shell.
static CURRENT: LazyLock<Mutex<Arc<OnceCell<Arc<Exports>>>>> = LazyLock::new(Mutex::default);
static LATEST: Mutex<Option<Arc<Exports>>> = Mutex::new(None);

pub(crate) struct Exports {
    variables: Variables,
    /// Why the shell could not be read this time. The variables are then those of the time before.
    pub(crate) trouble: Option<ShellError>,
    pub(crate) read_at: Instant,
}

#[derive(Debug, thiserror::Error)]
#[cfg_attr(windows, expect(dead_code, reason = "Windows has no login shell"))]
pub(crate) enum ShellError {
    #[error("Your login shell, {0}, did not start: {1}.")]
    NotStarted(String, std::io::Error),
    #[error("Your login shell, {0}, ended before it listed its variables. Check its startup files.")]
    EndedEarly(String),
    #[error("Your login shell, {0}, did not answer within {1} s. Check its startup files.")]
    Silent(String, u64),
}

pub(crate) async fn exports() -> Arc<Exports> {
    let current = CURRENT.lock().clone();
    current.get_or_init(read).await.clone()
}

/// For those who cannot wait.
pub(crate) fn latest() -> Option<Arc<Exports>> {
    LATEST.lock().clone()
}

/// The next to ask runs the shell again.
pub(crate) fn expire() {
    *CURRENT.lock() = Arc::default();
}

async fn read() -> Arc<Exports> {
    let (variables, trouble) = match os::list_variables().await.inspect_err(|trouble| log::warn!("{trouble}")) {
        Ok(variables) => (variables, None),
        Err(trouble) => (latest().map(|before| before.variables.clone()).unwrap_or_default(), Some(trouble)),
    };
    let exports = Arc::new(Exports { variables, trouble, read_at: Instant::now() });
    *LATEST.lock() = Some(exports.clone());
    exports
}

impl Exports {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.variables.get(name)?.to_str()
    }

    /// Folders that only the inherited `PATH` has were put there on purpose, so they come first.
    pub(crate) fn path(&self) -> OsString {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let Some(login) = self.variables.get("PATH") else { return inherited };
        let login: Vec<PathBuf> = env::split_paths(login).collect();
        let extra =
            env::split_paths(&inherited).filter(|folder| !login.contains(folder) && !folder.as_os_str().is_empty());
        env::join_paths(extra.chain(login.iter().cloned())).unwrap_or(inherited)
    }

    /// A sentence about something that the shell lacks, and the shell's own trouble after it.
    pub(crate) fn explain(&self, lack: String) -> String {
        match &self.trouble {
            Some(trouble) => format!("{lack} {trouble}"),
            None => lack,
        }
    }
}
