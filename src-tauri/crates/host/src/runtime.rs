//! The threads that a host runs on.

use std::io;

use tokio::runtime::{Builder, Runtime};

/// The host mostly waits. A worker for each core would only add stacks and caches that fill as it runs.
const WORKERS: usize = 2;

/// A runtime whose memory does not depend on the machine's cores. Make it before the program starts any thread.
pub fn runtime() -> io::Result<Runtime> {
    crate::heap::share_between_threads();
    Builder::new_multi_thread().worker_threads(WORKERS).enable_all().build()
}
