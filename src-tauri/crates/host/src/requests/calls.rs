//! Starting a call again.

use crate::activity::Repeat;
use crate::api::{CallId, Offer};
use crate::{ErrorCode, Host, HostError, Result};

impl Host {
    pub(super) async fn run_again(&self, id: CallId) -> Result<CallId> {
        let (repeat, offer) = self.calls.to_run_again(id)?;
        if let Some(Offer::SwitchProtocol { to }) = offer {
            self.servers.set_key(repeat.target.server.clone(), "protocol", to).await?;
        }
        if offer.is_some() && !self.calls.take_offer(id) {
            return Err(HostError::new(ErrorCode::Gone, "The call is already running again."));
        }
        self.repeat(repeat)
    }

    pub(super) fn repeat(&self, Repeat { target, arguments, folder }: Repeat) -> Result<CallId> {
        let Some(folder) = folder else { return self.start_call(target, arguments) };
        let lease = self.servers.lease(&self.servers.get(&target.server)?, &folder);
        Ok(self.calls.start_leased(lease, target, arguments))
    }
}
