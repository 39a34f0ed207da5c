//! Measures JSON text without parsing it.

use midcall_files::json::outside_strings;

pub(super) fn depth(text: &str) -> usize {
    let levels = outside_strings(text).scan(0, |level, byte| {
        *level += step(byte);
        Some(*level)
    });
    levels.max().unwrap_or(0).max(0).unsigned_abs()
}

/// A JSON string holds no line break, so each line can be counted alone.
pub(super) fn bracket_balance(line: &str) -> isize {
    outside_strings(line).map(step).sum()
}

fn step(byte: u8) -> isize {
    match byte {
        b'{' | b'[' => 1,
        b'}' | b']' => -1,
        _ => 0,
    }
}
