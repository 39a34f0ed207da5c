//! Working with the files that the app and the command line share.

pub(crate) use midcall_files::{lock, replace};

use crate::{ErrorCode, HostError, Result};

/// For work that waits for the disk, or for another process's lock.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let stopped = |error| HostError::new(ErrorCode::System, format!("The work did not finish: {error}."));
    tokio::task::spawn_blocking(work).await.map_err(stopped)?
}
