//! Reading and editing, against a sample of each app's settings.
#![allow(clippy::unwrap_used)]

mod apps;
mod connect;
mod layout;
mod limits;
mod meaning;
mod pasting;
mod shell;
mod support;
