//! One thread that does a database's writes in order.
//!
//! On tokio's pool, each write that waits for the one before would take up a thread, with its stack and its caches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock, mpsc};

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use crate::{ErrorCode, HostError, Result};

type Job = Box<dyn FnOnce() + Send>;

/// Its thread starts with the first job, and ends once the lane is dropped.
#[derive(Default)]
pub(crate) struct Lane {
    jobs: OnceLock<mpsc::Sender<Job>>,
    is_catch_up_waiting: Arc<AtomicBool>,
}

impl Lane {
    /// Queues `work` at once. It is done whether or not the future is awaited.
    pub(crate) fn run<T, W>(&self, work: W) -> impl Future<Output = Result<T>> + use<T, W>
    where
        T: Send + 'static,
        W: FnOnce() -> T + Send + 'static,
    {
        let (done, outcome) = oneshot::channel();
        let runtime = Handle::try_current().ok();
        let job = Box::new(move || {
            let _inside = runtime.as_ref().map(Handle::enter);
            let _ = done.send(work());
        });
        // The system may have refused the thread.
        if let Err(mpsc::SendError(job)) = self.jobs.get_or_init(start).send(job) {
            job();
        }
        async { outcome.await.map_err(|_| HostError::new(ErrorCode::System, "The work did not finish.")) }
    }

    pub(crate) fn queue(&self, work: impl FnOnce() + Send + 'static) {
        drop(self.run(work));
    }

    /// For the lane's one kind of work that writes all that has gathered. A slow disk must not make it pile up.
    pub(crate) fn catch_up(&self, work: impl FnOnce() + Send + 'static) {
        let is_waiting = self.is_catch_up_waiting.clone();
        if !is_waiting.swap(true, SeqCst) {
            self.queue(move || {
                is_waiting.store(false, SeqCst);
                work();
            });
        }
    }
}

fn start() -> mpsc::Sender<Job> {
    let (jobs, queue) = mpsc::channel::<Job>();
    let work = move || queue.into_iter().for_each(|job| drop(catch_unwind(AssertUnwindSafe(job))));
    let _ = std::thread::Builder::new().name("storage".to_owned()).spawn(work);
    jobs
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::Lane;

    #[tokio::test]
    async fn work_that_piles_up_is_done_in_order_on_one_other_thread() {
        let (lane, (release, held), (note, notes)) = (Lane::default(), mpsc::channel::<()>(), mpsc::channel());
        lane.queue(move || held.recv().unwrap());
        for number in 0..50 {
            let note = note.clone();
            lane.queue(move || note.send((number, thread::current().id())).unwrap());
        }
        release.send(()).unwrap();
        let own = lane.run(|| thread::current().id()).await.unwrap();
        assert_ne!(own, thread::current().id());
        assert_eq!(notes.try_iter().collect::<Vec<_>>(), (0..50).map(|number| (number, own)).collect::<Vec<_>>());
    }

    #[tokio::test]
    async fn only_one_catch_up_waits_at_a_time() {
        let (lane, (note, notes)) = (Lane::default(), mpsc::channel());
        for round in 0..2 {
            let (release, held) = mpsc::channel::<()>();
            lane.queue(move || held.recv().unwrap());
            for note in vec![note.clone(); 5] {
                lane.catch_up(move || note.send(round).unwrap());
            }
            release.send(()).unwrap();
            lane.run(|| ()).await.unwrap();
        }
        assert_eq!(notes.try_iter().collect::<Vec<_>>(), [0, 1]);
    }

    #[tokio::test]
    async fn work_that_panics_fails_alone() {
        let lane = Lane::default();
        assert!(lane.run(|| panic!("on purpose")).await.is_err());
        assert_eq!(lane.run(|| tokio::runtime::Handle::try_current().is_ok()).await.ok(), Some(true));
    }
}
