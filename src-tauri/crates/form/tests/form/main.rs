//! The crate through its public API.

#![allow(clippy::unwrap_used)]

mod arguments;
mod cases;
mod controls;
mod costs;
mod elsewhere;
mod inputs;
mod links;
mod natures;
mod nested;
mod notes;
mod numbers;
mod properties;
mod refusals;
mod schemas;
mod secrets;
mod support;
