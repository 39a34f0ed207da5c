//! Notices what other programs change on the disk.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::log_file::OrLog;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

const POLL_WITHOUT_WATCHER: Duration = Duration::from_secs(1);

pub(crate) struct Watch {
    touched: Arc<Notify>,
    watcher: Option<RecommendedWatcher>,
}

impl Watch {
    /// Watches its folder, because a save that renames a new file into place ends a watch on the file itself.
    pub(crate) fn file(path: &Path) -> Self {
        let files = [path.to_owned(), path.canonicalize().unwrap_or_else(|_| path.to_owned())];
        let folders: Vec<_> = files.iter().filter_map(|file| file.parent()).collect();
        let own = files.clone();
        Self::folders(&folders, move |name| own.iter().any(|file| file.file_name() == Some(name)))
    }

    /// `matters` gets the name of a file that changed.
    pub(crate) fn folders(folders: &[&Path], matters: impl Fn(&OsStr) -> bool + Send + 'static) -> Self {
        let touched = Arc::new(Notify::new());
        let tell = touched.clone();
        let counts = move |event: notify::Event| {
            let mut names = event.paths.iter().filter_map(|path| path.file_name());
            event.need_rescan() || !matches!(event.kind, EventKind::Access(_)) && names.any(&matters)
        };
        let start = || {
            let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event.map_or(true, &counts) {
                    tell.notify_one();
                }
            })?;
            for folder in folders {
                std::fs::create_dir_all(folder)?;
                watcher.watch(folder, RecursiveMode::NonRecursive)?;
            }
            notify::Result::Ok(watcher)
        };
        Self { watcher: start().or_log("Changes to files are found late, since they cannot be watched"), touched }
    }

    /// Returns when something may have changed. Cancelling it loses no change.
    pub(crate) async fn change(&self) {
        match self.watcher {
            Some(_) => self.touched.notified().await,
            None => tokio::time::sleep(POLL_WITHOUT_WATCHER).await,
        }
    }
}
