//! Remembers the servers that `server/discover` costs a restart or a long wait. It is a cache: losing it loses time.

use std::path::PathBuf;

use crate::Profile;
use crate::config::Address;
use crate::log_file::OrLog;
use crate::text::digest;

/// One empty file a server, so that the app and the command line need no lock.
pub(crate) struct Eras {
    folder: PathBuf,
}

impl Eras {
    pub(crate) fn of(profile: &Profile) -> Self {
        Self { folder: profile.data_dir().join("cache").join("skip-discover") }
    }

    pub(super) fn dislikes_probe(&self, address: &Address) -> bool {
        self.marker(address).exists()
    }

    pub(super) fn note_dislike(&self, address: &Address) {
        crate::files::replace(&self.marker(address), b"").or_log("A server's protocol version was not noted");
    }

    pub(super) fn forget(&self, address: &Address) {
        std::fs::remove_file(self.marker(address)).or_log("A server's noted protocol version was not forgotten");
    }

    fn marker(&self, address: &Address) -> PathBuf {
        self.folder.join(digest(address.display()))
    }
}
