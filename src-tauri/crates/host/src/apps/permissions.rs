//! What the person is asked about a server's apps, and what they decide.

use super::Apps;
use super::policy::{Domains, source};
use crate::api::{AppDecision, AppPermission, AppWish, AppWishReason, Event};
use crate::app_consents::{Consent, Consents};
use crate::config::{Address, Identity};
use crate::files::off_thread;
use crate::{ErrorCode, HostError, Result};

impl Apps {
    pub(super) async fn read_consents(&self) -> Result<Consents> {
        let library = self.library.clone();
        let consents = off_thread(move || library.apps.read()).await;
        // The file may have been edited.
        self.questions.reconsider_panels();
        consents
    }

    pub(super) async fn wish(&self, server: &str, identity: Identity, domains: Domains) -> Result<AppWish> {
        let (reason, allowed) = match self.read_consents().await?.remove(server).filter(|earlier| earlier.allowed) {
            Some(earlier) if earlier.identity == identity.digest => (AppWishReason::MoreDomains, earlier.domains),
            Some(_) => (AppWishReason::ServerChanged, Default::default()),
            None => (AppWishReason::First, Default::default()),
        };
        let folder = match self.servers.get(server)?.address() {
            Some(Address::Command(command)) => command.identifying_cwd().map(str::to_owned),
            _ => None,
        };
        Ok(AppWish {
            address: identity.address,
            folder,
            identity: identity.digest,
            reason,
            domains: domains.beyond(&allowed),
            left_out: domains.left_out,
        })
    }

    pub(super) async fn permissions(&self) -> Result<Vec<AppPermission>> {
        let view = |(server, consent): (String, Consent)| AppPermission {
            address: self.current(&server, &consent.identity).map(|identity| identity.address),
            server,
            identity: consent.identity,
            allowed: consent.allowed,
            domains: consent.domains.into_iter().collect(),
            dynamic_code: consent.dynamic_code,
        };
        Ok(self.read_consents().await?.into_iter().map(view).collect())
    }

    /// It has reached the waiting questions and the open frames by the time that it returns.
    pub(super) async fn decide(&self, server: String, identity: String, decision: AppDecision) -> Result<()> {
        if !matches!(decision, AppDecision::Forget) && self.current(&server, &identity).is_none() {
            return Err(HostError::new(ErrorCode::Gone, format!("\"{server}\" has just changed. Look at it again.")));
        }
        let library = self.library.clone();
        off_thread(move || library.apps.change(|consents| apply(consents, server, identity, decision))).await?;
        self.questions.reconsider_panels();
        self.events.emit(Event::Apps);
        Ok(())
    }

    /// The server of that name, if it still has this digest.
    fn current(&self, server: &str, digest: &str) -> Option<Identity> {
        Some(self.servers.get(server).ok()?.address()?.identity()).filter(|identity| identity.digest == digest)
    }
}

fn apply(consents: &mut Consents, server: String, identity: String, decision: AppDecision) -> Result<()> {
    let invalid = |message: &str| HostError::new(ErrorCode::Invalid, message);
    let earlier = consents.remove(&server).filter(|earlier| earlier.allowed && earlier.identity == identity);
    let consent = match decision {
        AppDecision::Forget => return Ok(()),
        AppDecision::Refuse => Consent { identity, ..Consent::default() },
        AppDecision::Allow { domains } => {
            let mut consent = earlier.unwrap_or(Consent { identity, allowed: true, ..Consent::default() });
            for domain in domains {
                consent.domains.insert(source(&domain).ok_or_else(|| invalid("An app cannot be given that domain."))?);
            }
            consent
        }
        AppDecision::DynamicCode { allowed } => {
            Consent { dynamic_code: allowed, ..earlier.ok_or_else(|| invalid("Allow this server’s apps first."))? }
        }
    };
    consents.insert(server, consent);
    Ok(())
}
