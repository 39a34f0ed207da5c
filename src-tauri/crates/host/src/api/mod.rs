//! The types that cross between the host and its watchers. `ui/src/api/types.ts` is generated from them.

mod call;
mod event;
mod keyring;
mod question;
mod request;
mod server;
#[cfg(test)]
mod typescript;

pub use call::*;
pub use event::*;
pub use keyring::*;
pub use question::*;
pub use request::*;
pub use server::*;
