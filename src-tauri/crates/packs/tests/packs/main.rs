//! Packs as people bring them, and the store.
#![allow(clippy::unwrap_used)]

mod manifests;
mod reading;
mod store;
mod support;
