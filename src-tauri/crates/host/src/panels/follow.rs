//! Keeps up with what changes behind the app's back: packs, servers, and the builds of `pack dev`.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::{Panels, preview};
use crate::watch::Watch;

/// A burst of writes costs one more reading, not one each.
const PAUSE: Duration = Duration::from_millis(50);
/// No event says that `pack dev` has let go of its lock.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

impl Panels {
    pub(crate) fn follow_packs(self: &Arc<Self>) {
        let folder = Watch::folders(&[self.store().folder()], |name| !name.as_encoded_bytes().starts_with(b"."));
        let (panels, library) = (Arc::downgrade(self), self.library.clone());
        tokio::spawn(async move {
            while let Some(panels) = panels.upgrade() {
                let _ = spawn_blocking(move || panels.reload()).await;
                sleep(PAUSE).await;
                tokio::select! {
                    () = folder.change() => {}
                    () = library.outdated.notified() => {}
                }
            }
        });
    }

    /// Says whether `pack dev` runs. Blocks.
    fn check_preview(&self, rebuilt: bool) -> bool {
        let running = self.preview.check(rebuilt);
        self.library.develop(self.preview.build().and_then(|build| build.as_pack()));
        self.questions.reconsider_panels();
        running
    }

    pub(crate) fn follow_preview(self: &Arc<Self>) {
        let folder = Watch::folders(&[&self.preview.folder], |name| name == preview::FILE);
        let panels = Arc::downgrade(self);
        tokio::spawn(async move {
            let mut rebuilt = true;
            while let Some(panels) = panels.upgrade() {
                let running = spawn_blocking(move || panels.check_preview(rebuilt)).await.unwrap_or_default();
                sleep(PAUSE).await;
                rebuilt = tokio::select! {
                    () = folder.change() => true,
                    () = sleep(LOOK_AGAIN), if running => false,
                };
            }
        });
    }
}
