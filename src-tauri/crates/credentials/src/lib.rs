//! The one home of what looks like a secret. It does no I/O, and its work is linear in the text.
//!
//! Ranges are in bytes, in order, never empty, and do not overlap.

mod entry;
mod logins;
mod mask;
mod names;
mod shapes;
mod spellings;
mod text;
mod wrapped;

pub use entry::{in_args, in_url, in_value};
pub use mask::{Mask, hidden, hide_inside, without_keys, without_tokens};
pub use names::{has_secret_key, is_secret_name, mentions_secret, words};
pub use shapes::{HIDDEN, is_token};
pub use spellings::ESCAPED_IN_URL;
pub use text::in_text;
pub use wrapped::{Pieces, Wrapping};
