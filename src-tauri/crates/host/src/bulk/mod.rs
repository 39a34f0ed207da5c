//! JSON with very many values. Parsed, a value takes up to 176 bytes, which can be 88 times its text.
//!
//! So text is counted before it is parsed, and a large part that Midcall only passes on is *folded*: it stays text,
//! inside a stand-in. A value that may hold one is written with [`to_text`] or [`Unfolded`], never with `to_string`.

mod count;
mod folded;
mod reading;
#[cfg(test)]
mod tests;

pub(crate) use self::count::check_beside_options;
pub use self::count::{FEW, MOST_FROM_APP, MOST_IN_MESSAGE, MOST_IN_QUESTION, TooMany, count_in, exceeds, within};
pub use self::folded::{Unfolded, change, indented, insert_first, is_object, is_written_in, list_of, repeats, to_text};
pub(crate) use self::reading::member;
pub use self::reading::{Unreadable, read, read_result, read_small};
