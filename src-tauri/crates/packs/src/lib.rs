//! Packs as files: their format, and the store that the app and the command line share.
//!
//! Everything here blocks. Showing a panel, and asking the person whether a server may use one, is the host's part.

mod archive;
mod conflict;
mod error;
mod files;
mod folder;
mod manifest;
mod pack;
mod settings;
mod store;

pub use conflict::{Conflict, conflicts};
pub use error::{PackError, Result};
pub use files::{LARGEST_PACK, replace_file};
pub use manifest::Manifest;
pub use pack::Pack;
pub use settings::Consents;
pub use store::{Installed, Store};
