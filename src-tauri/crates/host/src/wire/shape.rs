//! Measures JSON text without parsing it.

use midcall_files::json::outside_strings;

/// A parsed value takes up to a hundred times the memory of its text. This leaves room for the largest form allowed.
const MOST_QUESTION_VALUES: usize = 600_000;
const TOO_MANY_VALUES: &str =
    "it holds over 600,000 values, while the limits are 64 levels, 5,000 fields, 100,000 options and 1,000 questions";

/// Refuses a frame whose questions would take gigabytes to find over the limits.
pub(super) fn check_question_size(frame: &str) -> Result<(), String> {
    let value_starts = || outside_strings(frame).filter(|byte| matches!(byte, b',' | b'[' | b'{'));
    if frame.len() > MOST_QUESTION_VALUES
        && frame.contains("\"elicitation")
        && value_starts().nth(MOST_QUESTION_VALUES).is_some()
    {
        return Err(TOO_MANY_VALUES.to_owned());
    }
    Ok(())
}

/// A JSON string holds no line break, so each line can be counted alone.
pub(super) fn bracket_balance(line: &str) -> isize {
    let step = |byte| match byte {
        b'{' | b'[' => 1,
        b'}' | b']' => -1,
        _ => 0,
    };
    outside_strings(line).map(step).sum()
}
