//! Values that are made of other values: objects, maps, lists of those, and choices between shapes.
//!
//! An input holds exactly the keys and rows that are sent, in their order. Showing a value and reading it again gives
//! the same value, because any part that its control cannot hold is shown as JSON text.

mod build;
mod errors;
mod part;
mod read;
mod secrets;
mod show;
mod switch;

pub(crate) use build::build;
pub(crate) use part::Part;
pub(crate) use secrets::{has_secret_key_in, masks_by_title};
