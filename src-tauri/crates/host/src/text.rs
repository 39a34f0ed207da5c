//! Text as it comes from people's files and from servers.

pub(crate) use midcall_files::{decode, digest};

/// At most `limit` characters, with an ellipsis when some were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Midcall's own part of a failure's text, which comes first and ends at a colon. What follows may quote an answer.
pub(crate) fn own_words(failure: &str) -> &str {
    failure.lines().next().and_then(|line| line.split(": ").next()).unwrap_or_default()
}

/// Repairs JSON text. JavaScript leaves half of a surrogate pair behind when it cuts a string inside an emoji.
pub fn without_lone_surrogates(text: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find('\\') {
        let (before, escape) = rest.split_at(start);
        repaired += before;
        let (length, lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, false),
            (Some(0xD800..=0xDFFF), _) => (6, true),
            _ => (if escape.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        repaired += if lone { "\u{fffd}" } else { &escape[..length] };
        rest = &escape[length..];
    }
    repaired + rest
}

/// How many bytes `value` has as JSON, without keeping them. It stops counting soon after `enough`.
pub(crate) fn json_length(value: &impl serde::Serialize, enough: usize) -> usize {
    struct Counter {
        bytes: usize,
        enough: usize,
    }
    impl std::io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.bytes += bytes.len();
            if self.bytes > self.enough { Err(std::io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.len()) }
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter { bytes: 0, enough };
    let _ = serde_json::to_writer(&mut counter, value);
    counter.bytes
}
