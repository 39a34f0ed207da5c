//! Remembers the servers that `server/discover` costs a restart or a long wait. It is a cache: losing it loses time.

use std::path::PathBuf;

use crate::Profile;
use crate::config::Address;
use crate::log_file::OrLog;
use crate::text::digest;

/// One empty file a server, so that the app and the command line need no lock.
pub(crate) struct Eras {
    folder: Option<PathBuf>,
}

impl Eras {
    pub(crate) fn of(profile: &Profile) -> Self {
        Self { folder: profile.storage().map(|folder| folder.join("cache").join("skip-discover")) }
    }

    pub(super) fn dislikes_probe(&self, address: &Address) -> bool {
        self.marker(address).is_some_and(|marker| marker.exists())
    }

    pub(super) fn note_dislike(&self, address: &Address) {
        let Some(marker) = self.marker(address) else { return };
        crate::files::replace(&marker, b"").or_log("A server's protocol version was not noted");
    }

    pub(super) fn forget(&self, address: &Address) {
        let Some(marker) = self.marker(address) else { return };
        std::fs::remove_file(marker).or_log("A server's noted protocol version was not forgotten");
    }

    fn marker(&self, address: &Address) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(digest(address.display())))
    }
}
