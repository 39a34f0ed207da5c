//! Who a server is, whatever its name.

use serde_json::json;

use super::Address;
use crate::text::digest;

#[derive(Clone, PartialEq)]
pub(crate) struct Identity {
    pub(crate) digest: String,
    /// The command line or the URL, without its secrets.
    pub(crate) address: String,
    pub(crate) is_demo: bool,
}

impl Address {
    pub(crate) fn identity(&self) -> Identity {
        let is_demo = matches!(self, Self::Command(command) if command.is_demo());
        Identity { digest: self.digest(), address: self.masked(), is_demo }
    }

    /// Leaves out variables and headers, so that a new key does not make a new server.
    pub(crate) fn digest(&self) -> String {
        let parts = match self {
            Self::Command(command) => json!([command.program, command.args, command.identifying_cwd()]),
            Self::Remote(remote) => json!(remote.url),
        };
        digest(parts.to_string())
    }
}
