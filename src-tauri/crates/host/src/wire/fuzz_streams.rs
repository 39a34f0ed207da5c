//! A server's whole output, on its way to being split into frames.

use sse_stream::Sse;

use super::lines::Lines;
use super::sse_decoder::Decoder;
use super::{batch, frame};

const REPLY: &str = r#"{"jsonrpc":"2.0","id":7,"result":{"content":[]}}"#;

pub(crate) fn check(input: &[u8]) -> bool {
    frames_on_stdout(input) + frames_in_events(input) > 0
}

fn frames_on_stdout(input: &[u8]) -> usize {
    let mut lines = Lines::new(|_| ());
    let count = String::from_utf8_lossy(input).split_inclusive('\n').map(|line| lines.take(line).len()).sum();
    assert_eq!(lines.take(REPLY), Vec::from_iter(frame::seal(REPLY)), "earlier output hides a frame");
    count
}

fn frames_in_events(input: &[u8]) -> usize {
    let events = decoded(input, usize::MAX);
    for size in [1, 2, 7] {
        assert_eq!(decoded(input, size), events, "chunks of {size} bytes read differently");
    }
    let followed = decoded(&[input, b"\n\n\ndata: ", REPLY.as_bytes(), b"\n\n"].concat(), usize::MAX);
    assert_eq!(followed.last(), Some(&Sse::default().data(REPLY)), "earlier events hide a frame");
    events.iter().filter_map(|event| event.data.as_deref()).map(|data| batch::seal_all(data).len()).sum()
}

fn decoded(input: &[u8], chunk_size: usize) -> Vec<Sse> {
    let (mut decoder, mut events) = (Decoder::default(), Vec::new());
    input.chunks(chunk_size).for_each(|chunk| assert_eq!(decoder.feed(chunk, &mut events), Ok(())));
    events
}
