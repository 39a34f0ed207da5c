//! Requests that take several services.

mod memory;
