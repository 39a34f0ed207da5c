//! Starting a call from the window, and starting one again.

use std::sync::Arc;

use midcall_form::Draft;
use serde_json::{Map, Value};

use crate::activity::Repeat;
use crate::api::{CallId, ItemKind, Offer, Target};
use crate::servers::Item;
use crate::{ErrorCode, Host, HostError, Result};

impl Host {
    pub(super) fn item(&self, target: &Target) -> Result<Arc<Item>> {
        let gone = || HostError::new(ErrorCode::Gone, format!("{} no longer offers {}.", target.server, target.name));
        self.servers.get(&target.server)?.item(target.kind, &target.name).ok_or_else(gone)
    }

    pub(super) fn arguments(&self, target: &Target, draft: &Draft) -> Result<Map<String, Value>> {
        // A result can link to a resource that is not listed.
        if target.kind == ItemKind::Resource {
            return Ok(Map::new());
        }
        let item = self.item(target)?;
        if !self.argument_drafts.is_current(target, item.form()) {
            let advice = "The server changed this tool's arguments. Open it again to see them.";
            return Err(HostError::new(ErrorCode::Gone, advice));
        }
        let arguments = item.form().answer(draft).map_err(HostError::in_fields)?;
        self.argument_drafts.forget_secrets(target, item.form());
        Ok(arguments)
    }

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
