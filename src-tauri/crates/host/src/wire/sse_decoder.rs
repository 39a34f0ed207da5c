//! Reads `text/event-stream` as the HTML standard says. The sse-stream crate fails on lines that are to be ignored.

use sse_stream::Sse;

use super::FRAME_LIMIT;

/// Leaves room for a field's name.
const LINE_LIMIT: usize = FRAME_LIMIT + "data: ".len();

#[derive(Debug, PartialEq)]
pub struct TooLarge;

#[derive(Default)]
pub struct Decoder {
    line: Vec<u8>,
    event: Option<Sse>,
    after_carriage_return: bool,
}

impl Decoder {
    /// Adds the events that `chunk` completes.
    pub fn feed(&mut self, chunk: &[u8], events: &mut Vec<Sse>) -> Result<(), TooLarge> {
        for piece in chunk.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
            if std::mem::replace(&mut self.after_carriage_return, piece.ends_with(b"\r")) && piece == b"\n" {
                continue;
            }
            let whole = piece.strip_suffix(b"\n").or(piece.strip_suffix(b"\r"));
            self.line.extend_from_slice(whole.unwrap_or(piece));
            if self.line.len() + self.data_length() > LINE_LIMIT {
                return Err(TooLarge);
            }
            if whole.is_some() {
                let line = std::mem::take(&mut self.line);
                events.extend(self.take_line(&String::from_utf8_lossy(&line)));
            }
        }
        Ok(())
    }

    fn data_length(&self) -> usize {
        self.event.as_ref().and_then(|event| event.data.as_ref()).map_or(0, |data| data.len() + 1)
    }

    fn take_line(&mut self, line: &str) -> Option<Sse> {
        let line = line.trim_start_matches('\u{feff}');
        if line.is_empty() {
            return self.event.take();
        }
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        let event = self.event.get_or_insert_default();
        match (field, &mut event.data) {
            ("data", Some(data)) => data.extend(["\n", value]),
            ("data", none) => *none = Some(value.to_owned()),
            ("event", _) => event.event = Some(value.to_owned()),
            ("id", _) if !value.contains('\0') => event.id = Some(value.to_owned()),
            ("retry", _) => event.retry = value.trim().parse().ok().or(event.retry),
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_lines_are_ignored_wherever_the_chunks_end() {
        let stream =
            "\u{feff}id: 1\r\nid: 2\rx-trace: 7\nstray\n: note\nretry: soon\ndata: é\r\ndata\ndata:b\r\n\r\ndata: cut";
        for size in 1..=stream.len() {
            let (mut decoder, mut events) = (Decoder::default(), Vec::new());
            stream.as_bytes().chunks(size).for_each(|chunk| decoder.feed(chunk, &mut events).unwrap());
            assert_eq!(events, [Sse::default().id("2").data("é\n\nb")], "chunks of {size}");
        }
    }

    #[test]
    fn the_limit_counts_an_events_data_and_no_comment() {
        let (mut decoder, mebibyte) = (Decoder::default(), "x".repeat(1 << 20));
        let mut feed = |field: &str| decoder.feed(format!("{field}: {mebibyte}\n").as_bytes(), &mut Vec::new());
        assert!((0..17).all(|_| feed("").is_ok()));
        assert_eq!((0..17).position(|_| feed("data").is_err()), Some(15));
    }
}
