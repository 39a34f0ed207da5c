//! One request of a client, as its handler gets it, and how it waits for a job.

use std::sync::Arc;

use midcall_host::api::Target;
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use crate::frames::{INTERNAL_ERROR, Reply, error};
use crate::job::{Job, Waiter};
use crate::parked::Parked;
use crate::session::Session;
use crate::version::Version;

pub(crate) struct Request {
    pub(crate) session: Arc<Session>,
    pub(crate) parked: Parked,
    pub(crate) id: Value,
    pub(crate) params: Value,
    pub(crate) version: Version,
    pub(crate) declares_tasks: bool,
    pub(crate) shows_apps: bool,
    pub(crate) cancelled: CancellationToken,
}

impl Request {
    pub(crate) fn start(&self, target: Target, arguments: Map<String, Value>) -> Arc<Job> {
        Job::start(self.session.clone(), self.waiter(), target, arguments)
    }

    /// The request gets the job's progress while this lives.
    pub(crate) fn attach<'a>(&'a self, job: &'a Arc<Job>) -> Attached<'a> {
        job.add_waiter(self.waiter());
        Attached(job, self)
    }

    /// Waits however long it takes. A prompt or a resource has no result that could say "still waiting".
    pub(crate) async fn see_through(&self, target: Target, arguments: Map<String, Value>) -> Reply {
        let job = self.start(target, arguments);
        let _attached = self.attach(&job);
        job.wait_until(|state| state.ended.is_some()).await;
        let ended = job.ended().unwrap_or_else(|| Err(String::new().into()));
        ended.map_err(|failure| failure.rpc.unwrap_or_else(|| error(INTERNAL_ERROR, failure.message)))
    }

    fn waiter(&self) -> Waiter {
        let progress_token = self.params["_meta"]["progressToken"].clone();
        Waiter { id: self.id.clone(), progress_token, progress: None, version: self.version }
    }
}

/// When the last waiting request is cancelled, so is the call.
pub(crate) struct Attached<'a>(&'a Arc<Job>, &'a Request);

impl Drop for Attached<'_> {
    fn drop(&mut self) {
        let Self(job, request) = self;
        let mut waiters = job.waiters.lock();
        waiters.retain(|waiter| waiter.id != request.id);
        if request.cancelled.is_cancelled() && waiters.is_empty() && job.state.borrow().ended.is_none() {
            job.call.withdraw("cancelled the call");
            request.parked.forget(job);
        }
    }
}
