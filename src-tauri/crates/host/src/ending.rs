//! A cancellation that carries its reason, so that the person can be told why something closed.

use std::sync::{Arc, OnceLock};

use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub(crate) struct Ending<R> {
    reason: Arc<OnceLock<R>>,
    token: CancellationToken,
}

impl<R> Default for Ending<R> {
    fn default() -> Self {
        Self { reason: Arc::default(), token: CancellationToken::new() }
    }
}

impl<R: Clone> Ending<R> {
    /// The first reason stands.
    pub(crate) fn end(&self, reason: R) {
        let _ = self.reason.set(reason);
        self.token.cancel();
    }

    pub(crate) fn reason(&self) -> Option<R> {
        self.reason.get().cloned()
    }

    pub(crate) async fn wait(&self) -> R {
        self.token.cancelled().await;
        // The reason was set before the token was cancelled, so this does not block.
        self.reason.wait().clone()
    }
}
