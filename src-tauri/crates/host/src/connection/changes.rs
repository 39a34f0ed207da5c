//! Which of a server's lists have changed since they were read.

use std::time::Instant;

use tokio::sync::watch;

use crate::api::ItemKind;

#[derive(Default)]
pub(crate) struct ListChanges {
    pub(crate) tools: ListChange,
    pub(crate) prompts: ListChange,
    pub(crate) resources: ListChange,
}

impl ListChanges {
    pub(crate) fn of(&self, kind: ItemKind) -> &ListChange {
        match kind {
            ItemKind::Tool => &self.tools,
            ItemKind::Prompt => &self.prompts,
            ItemKind::Resource | ItemKind::Template => &self.resources,
        }
    }

    pub(crate) fn all(&self) -> [&ListChange; 3] {
        [&self.tools, &self.prompts, &self.resources]
    }
}

#[derive(Default)]
struct Counts {
    wanted: u64,
    read: u64,
    announced_at: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct ListChange(watch::Sender<Counts>);

impl ListChange {
    /// The server said that the list changed.
    pub(super) fn announce(&self) {
        self.0.send_modify(|counts| (counts.wanted, counts.announced_at) = (counts.wanted + 1, Some(Instant::now())));
    }

    pub(crate) fn want(&self) {
        self.0.send_modify(|counts| counts.wanted += 1);
    }

    pub(crate) fn was_announced_since(&self, moment: Instant) -> bool {
        self.0.borrow().announced_at.is_some_and(|announced| announced >= moment)
    }

    /// Waits until a reading is wanted, and makes it. A burst of changes costs one.
    pub(crate) async fn read_when_wanted(&self, read: impl Future<Output = ()>) {
        let _ = self.0.subscribe().wait_for(|counts| counts.wanted > counts.read).await;
        let wanted = self.0.borrow().wanted;
        read.await;
        self.0.send_modify(|counts| counts.read = wanted);
    }

    pub(crate) async fn read_again(&self) {
        self.want();
        self.caught_up().await;
    }

    /// Has it read, unless that is already under way or about to be.
    pub(crate) fn want_unless_wanted(&self) {
        self.0.send_modify(|counts| counts.wanted = counts.wanted.max(counts.read + 1));
    }

    /// Returns once every change up to now has been read.
    pub(crate) async fn caught_up(&self) {
        let wanted = self.0.borrow().wanted;
        let _ = self.0.subscribe().wait_for(|counts| counts.read >= wanted).await;
    }
}
