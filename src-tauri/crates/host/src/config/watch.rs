//! Notices outside edits.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;

use super::ConfigFile;

/// Editors save in several steps, and the file may be empty or missing between them.
const SETTLE: Duration = Duration::from_millis(150);
const POLL_WITHOUT_WATCHER: Duration = Duration::from_secs(2);

pub(crate) struct Edits {
    touched: Arc<Notify>,
    watcher: Option<RecommendedWatcher>,
}

impl ConfigFile {
    pub(crate) fn edits(&self) -> Edits {
        let touched = Arc::new(Notify::new());
        Edits { watcher: watch(&self.path, touched.clone()).ok(), touched }
    }
}

impl Edits {
    /// Returns when the file may have changed.
    pub(crate) async fn next(&self) {
        if self.watcher.is_none() {
            return tokio::time::sleep(POLL_WITHOUT_WATCHER).await;
        }
        self.touched.notified().await;
        tokio::time::sleep(SETTLE).await;
    }
}

/// Watches the folder, because a save that renames a new file into place ends a watch on the file itself.
fn watch(path: &Path, touched: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let files = [path.to_owned(), path.canonicalize().unwrap_or_else(|_| path.to_owned())];
    let names = files.clone().map(|file| file.file_name().map(ToOwned::to_owned));
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return touched.notify_one() };
        let ours = event.paths.iter().any(|path| names.iter().any(|name| name.as_deref() == path.file_name()));
        if event.need_rescan() || ours && !matches!(event.kind, EventKind::Access(_)) {
            touched.notify_one();
        }
    })?;
    for folder in files.iter().filter_map(|file| file.parent()) {
        std::fs::create_dir_all(folder)?;
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok(watcher)
}
