//! Keeps up with what changes behind the app's back: packs, servers, and the builds of `pack dev`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::{Panels, preview};
use crate::api::Event;
use crate::servers::Servers;

/// A burst of writes costs one more reading, not one each.
const PAUSE: Duration = Duration::from_millis(50);
const POLL: Duration = Duration::from_secs(1);

impl Panels {
    pub(crate) fn follow(self: &Arc<Self>, servers: &Arc<Servers>, events: UnboundedReceiver<Event>) {
        let _ = self.library.servers.set(Arc::downgrade(servers));
        self.follow_packs(events);
        self.follow_preview();
    }

    fn follow_packs(self: &Arc<Self>, mut events: UnboundedReceiver<Event>) {
        let folder = Folder::watch(self.store().folder(), |name| !name.starts_with('.'));
        let (touched, library) = (folder.touched.clone(), Arc::downgrade(&self.library));
        tokio::spawn(async move {
            let mut known = Vec::new();
            while let Some(event) = events.recv().await {
                let (Event::Servers { .. }, Some(library)) = (event, library.upgrade()) else { continue };
                let now = library.identities();
                if known != now {
                    known = now;
                    touched.notify_one();
                }
            }
        });
        let panels = Arc::downgrade(self);
        tokio::spawn(async move {
            while let Some(panels) = panels.upgrade() {
                let _ = spawn_blocking(move || panels.reload()).await;
                folder.change().await;
            }
        });
    }

    fn follow_preview(self: &Arc<Self>) {
        let folder = Folder::watch(&self.preview.folder, |name| name == preview::FILE);
        let panels = Arc::downgrade(self);
        tokio::spawn(async move {
            let mut rebuilt = true;
            while let Some(panels) = panels.upgrade() {
                let running = spawn_blocking(move || panels.preview.check(rebuilt)).await.unwrap_or_default();
                // No event says that a process has let go of its lock.
                rebuilt = tokio::select! {
                    () = folder.change() => true,
                    () = sleep(POLL * 2), if running => false,
                };
            }
        });
    }
}

struct Folder {
    touched: Arc<Notify>,
    watcher: Option<RecommendedWatcher>,
}

impl Folder {
    fn watch(path: &Path, matters: fn(&str) -> bool) -> Self {
        let touched = Arc::new(Notify::new());
        let tell = touched.clone();
        let counts = move |event: notify::Event| {
            let mut names = event.paths.iter().filter_map(|path| path.file_name()?.to_str());
            event.need_rescan() || !matches!(event.kind, EventKind::Access(_)) && names.any(matters)
        };
        let start = || {
            std::fs::create_dir_all(path)?;
            let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event.map_or(true, counts) {
                    tell.notify_one();
                }
            })?;
            watcher.watch(path, RecursiveMode::NonRecursive).map(|()| watcher)
        };
        Self { watcher: start().ok(), touched }
    }

    /// Returns when something may have changed. Cancelling it loses no change.
    async fn change(&self) {
        if self.watcher.is_none() {
            return sleep(POLL).await;
        }
        sleep(PAUSE).await;
        self.touched.notified().await;
    }
}
