//! Bytes on their way in and out. It knows nothing of MCP, and uses no other crate of Midcall's.

mod digest;
mod encoding;
pub mod json;
mod read;
pub mod unzip;
mod write;

pub use digest::{digest, digest_of};
pub use encoding::{NotText, decode, decode_page, encode_like};
pub use read::{check_length, read_bounded};
pub use write::{is_read_only, lock, replace};
