//! Requests that take several services.

mod connect;
mod memory;
mod servers;
