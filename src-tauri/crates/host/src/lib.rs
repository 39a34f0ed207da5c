pub mod api;
mod error;

pub use error::{ErrorCode, HostError, Result};
