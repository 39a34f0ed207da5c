//! A bound on one server's description. Filling in its variables multiplies its size, so a small text could take all memory.

use serde_json::Value;

const MOST_BYTES: usize = 256 << 10;
const MOST_VALUES: usize = 5_000;
const MOST_PLACEHOLDERS: usize = 500;
const DEEPEST: usize = 64;

/// Each reads as a clause, to follow "it has".
#[derive(Debug, thiserror::Error)]
pub enum Excess {
    #[error("more than {} KiB of text", MOST_BYTES >> 10)]
    Bytes,
    #[error("more than {MOST_VALUES} values")]
    Values,
    #[error("more than {MOST_PLACEHOLDERS} placeholders")]
    Placeholders,
    #[error("more than {DEEPEST} levels of nesting")]
    Depth,
}

#[derive(Default)]
struct Size {
    bytes: usize,
    values: usize,
    placeholders: usize,
}

pub fn check_size<'a>(parts: impl IntoIterator<Item = &'a Value>) -> Result<(), Excess> {
    let mut size = Size::default();
    parts.into_iter().try_for_each(|part| size.add(part, 0))
}

impl Size {
    fn add(&mut self, value: &Value, depth: usize) -> Result<(), Excess> {
        self.values += 1;
        match value {
            _ if depth > DEEPEST => return Err(Excess::Depth),
            Value::String(text) => {
                self.bytes += text.len();
                self.placeholders += text.matches(['$', '{']).count() - text.matches("${").count();
            }
            Value::Array(items) => items.iter().try_for_each(|item| self.add(item, depth + 1))?,
            Value::Object(members) => members.iter().try_for_each(|(key, member)| {
                self.bytes += key.len();
                self.add(member, depth + 1)
            })?,
            _ => {}
        }
        if self.bytes > MOST_BYTES {
            Err(Excess::Bytes)
        } else if self.values > MOST_VALUES {
            Err(Excess::Values)
        } else if self.placeholders > MOST_PLACEHOLDERS {
            Err(Excess::Placeholders)
        } else {
            Ok(())
        }
    }
}
