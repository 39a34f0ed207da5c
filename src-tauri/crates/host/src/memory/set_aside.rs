//! Answers from before a server's command or address changed. It may be a new version or another server altogether,
//! so the person decides whether they carry over. Every method blocks.

use std::cmp::Reverse;

use super::Memory;
use super::store::Owner;
use crate::api::{SetAside, SetAsideChoice, SetAsideId};
use crate::{ErrorCode, HostError, Result};

impl Memory {
    /// The latest first.
    pub(crate) fn set_aside(&self) -> Vec<SetAside> {
        let present = self.owners.lock().present();
        let mut all: Vec<SetAside> = Vec::new();
        for owner in present {
            for found in self.stores().into_iter().flat_map(|store| store.superseded(&owner).unwrap_or_default()) {
                match all.iter_mut().find(|other| other.id == found.id) {
                    Some(other) => {
                        other.answers += found.answers;
                        other.used_at = other.used_at.max(found.used_at);
                        other.dismissed &= found.dismissed;
                    }
                    None => all.push(found),
                }
            }
        }
        all.sort_by_key(|one| Reverse(one.used_at));
        all
    }

    pub(crate) fn decide_on_set_aside(&self, id: &SetAsideId, choice: SetAsideChoice) -> Result<()> {
        let from = Owner::from(id);
        let to = self.successor(&from)?;
        self.change_both(|store| match choice {
            SetAsideChoice::CarryOver => store.carry_over(&from, &to),
            SetAsideChoice::Dismiss => store.dismiss(&from, &to),
        })
    }

    pub(super) fn successor(&self, owner: &Owner) -> Result<String> {
        let gone = || HostError::new(ErrorCode::Gone, "These answers are no longer set aside.");
        self.owners.lock().successor(owner).map(str::to_owned).ok_or_else(gone)
    }
}

impl From<&SetAsideId> for Owner {
    fn from(id: &SetAsideId) -> Self {
        let SetAsideId { server, wrapped, identity, folder } = id.clone();
        Self { server, wrapped, identity, folder }
    }
}
