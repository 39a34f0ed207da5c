//! The few changes that a client needs in order to read what a server sent. Everything else passes as it is.

mod items;
mod keys;
mod results;
mod schema;

pub(crate) use self::items::{item, output_schema};
pub(crate) use self::schema::for_input;
pub(crate) use midcall_host::api::RELATED_TASK;

pub(crate) use self::results::{SERVER_INFO, failure, result, text_block, without_meta};
