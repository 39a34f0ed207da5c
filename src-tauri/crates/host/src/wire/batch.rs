//! A JSON array of frames, which the revision of 2025-03-26 allowed.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::frame;

/// Sealed, a frame can take twenty times the memory of its text. A longer array counts as noise.
const MOST_FRAMES: usize = 10_000;

/// The one frame in `text`, or those of a batch. Noise gives none.
pub(super) fn seal_all(text: &str) -> Vec<Value> {
    let Some(mut rest) = text.trim().strip_prefix('[') else { return frame::seal(text).into_iter().collect() };
    let mut frames = Vec::new();
    while let Some((sealed, after)) = first_frame(rest) {
        frames.push(sealed);
        match after.trim_start().split_at_checked(1) {
            Some((",", more)) if frames.len() < MOST_FRAMES => rest = more,
            Some(("]", "")) => return frames,
            _ => break,
        }
    }
    Vec::new()
}

fn first_frame(text: &str) -> Option<(Value, &str)> {
    let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let (first, after) = text.split_at_checked(values.byte_offset())?;
    Some((frame::seal(first)?, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;

    #[test]
    fn only_a_whole_array_of_frames_is_a_batch() {
        assert_eq!(seal_all(&format!(" [ {PING} ,\n{PING}]\n")).len(), 2);
        for noise in
            ["[]", "[1,2]", "[INFO] up", &format!("[{PING}"), &format!("[{PING},7]"), &format!("[{PING}] sent")]
        {
            assert_eq!(seal_all(noise), [Value::Null; 0], "{noise}");
        }
    }
}
