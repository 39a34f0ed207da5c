//! Measures JSON text without parsing it.

use midcall_files::json::outside_strings;

/// A parsed value takes up to a hundred times the memory of its text. This leaves room for the largest form allowed.
const MOST_QUESTION_VALUES: usize = 600_000;

/// Whether a frame holds questions that would take gigabytes to find over the limits.
pub(super) fn has_oversized_question(frame: &str) -> bool {
    let value_starts = || outside_strings(frame).filter(|byte| matches!(byte, b',' | b'[' | b'{'));
    frame.len() > MOST_QUESTION_VALUES
        && frame.contains("\"elicitation")
        && value_starts().nth(MOST_QUESTION_VALUES).is_some()
}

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
