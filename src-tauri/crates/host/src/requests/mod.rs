//! Requests that take several services.

mod connect;
mod memory;
mod remove;
mod servers;

pub(crate) use self::remove::Data;
