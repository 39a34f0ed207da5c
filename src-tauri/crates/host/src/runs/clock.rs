//! A run's progress, and the clock that stands still while the person is being asked.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{Run, Update};
use crate::api::{CallState, Progress};

/// Progress is shown at most this often, however fast a server reports it.
const REPORT_INTERVAL: Duration = Duration::from_millis(40);

#[derive(Default)]
struct Signs {
    waiting_questions: usize,
    rests: usize,
    progress: Option<Progress>,
}

#[derive(Default)]
pub(super) struct Clock {
    signs: watch::Sender<Signs>,
    /// The progress, and whether the person is being asked.
    shown: Mutex<(Option<Progress>, bool)>,
}

/// The run's clock stands still while one of these lives.
pub(crate) struct Asking(Arc<Run>);

struct Resting<'a>(&'a Clock);

impl Run {
    /// The clock also stands still for a wait that the server has asked for.
    pub(crate) async fn rest<T>(&self, wait: impl Future<Output = T>) -> T {
        self.clock.signs.send_modify(|signs| signs.rests += 1);
        let _resting = Resting(&self.clock);
        wait.await
    }

    pub(crate) fn asking(self: &Arc<Self>) -> Asking {
        self.count_waiting(1);
        Asking(self.clone())
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.clock.signs.borrow().waiting_questions > 0
    }

    fn count_waiting(&self, change: isize) {
        self.clock.signs.send_modify(|signs| {
            signs.waiting_questions = signs.waiting_questions.saturating_add_signed(change);
            self.tell_caller(|| Update::Asking(signs.waiting_questions > 0));
        });
    }

    fn tell_caller(&self, update: impl FnOnce() -> Update) {
        if let Some(caller) = &self.caller {
            caller.tell(update());
        }
    }

    pub(crate) fn report(&self, mut progress: Progress) {
        progress.message = progress.message.map(|message| self.log.for_failures().hide(&message));
        self.tell_caller(|| Update::Progress(progress.clone()));
        self.clock.signs.send_modify(|signs| signs.progress = Some(progress));
    }

    /// A sign of life that has nothing to show.
    pub(crate) fn rewind_clock(&self) {
        self.clock.signs.send_modify(|_| {});
    }

    /// Shows each change, and returns once `patience` has passed with no progress and nobody being asked.
    pub(crate) async fn run_clock(&self, patience: Duration, show: impl Fn(CallState)) {
        let mut signs = self.clock.signs.subscribe();
        loop {
            let (shown, is_resting) = {
                let signs = signs.borrow_and_update();
                ((signs.progress.clone(), signs.waiting_questions > 0), signs.rests > 0)
            };
            if std::mem::replace(&mut *self.clock.shown.lock(), shown.clone()) != shown {
                show(CallState::Running { progress: shown.0.clone(), asking: shown.1 });
                tokio::time::sleep(REPORT_INTERVAL).await;
            }
            tokio::select! {
                biased;
                _ = signs.changed() => {}
                () = tokio::time::sleep(patience), if !shown.1 && !is_resting => return,
            }
        }
    }
}

impl Drop for Asking {
    fn drop(&mut self) {
        self.0.count_waiting(-1);
    }
}

impl Drop for Resting<'_> {
    fn drop(&mut self) {
        self.0.signs.send_modify(|signs| signs.rests -= 1);
    }
}
