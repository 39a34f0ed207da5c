//! Reads what a server prints, and keeps the last lines to explain a failure.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

use crate::activity::Recorder;
use crate::api::ServerLogKind;
use crate::text::shorten;

const LINES: usize = 30;
const LINE_LENGTH: usize = 500;
/// The rest of a longer line is dropped. It is more than Activity keeps, so that the cut is seen there.
const LONGEST_LINE: u64 = 128 * 1024;

#[derive(Clone)]
pub(crate) struct OutputTail {
    lines: Arc<Mutex<VecDeque<String>>>,
    recorder: Arc<Recorder>,
}

impl OutputTail {
    pub(crate) fn new(recorder: Arc<Recorder>) -> Self {
        Self { lines: Arc::default(), recorder }
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.lines.lock().iter().skip_while(|line| line.is_empty()).cloned().collect();
        lines.pop_if(|line| line.is_empty());
        lines
    }

    /// For what is no frame.
    pub(crate) fn push_stdout(&self, line: &str) {
        if !line.trim().is_empty() {
            self.push(ServerLogKind::Stdout, line);
        }
    }

    fn push(&self, kind: ServerLogKind, line: &str) {
        let line = without_colours(line);
        // Masked before it is cut, or the start of a secret would stay.
        let line = shorten(&self.recorder.output(kind, line.trim_end()), LINE_LENGTH);
        let mut lines = self.lines.lock();
        // Or blank lines could push the cause out.
        if line.is_empty() && lines.back().is_some_and(String::is_empty) {
            return;
        }
        if lines.len() == LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }

    /// Reads to the end, so that a talkative server never blocks on a full pipe.
    pub(super) async fn follow(self, output: impl AsyncRead + Unpin) {
        let mut output = BufReader::new(output);
        let (mut line, mut is_rest) = (Vec::new(), false);
        while (&mut output).take(LONGEST_LINE).read_until(b'\n', &mut line).await.is_ok_and(|read| read > 0) {
            if !is_rest {
                self.push(ServerLogKind::Stderr, &String::from_utf8_lossy(&line));
            }
            is_rest = !line.ends_with(b"\n");
            line.clear();
        }
    }
}

fn without_colours(line: &str) -> String {
    let mut parts = line.split("\u{1b}[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text));
    std::iter::once(first).chain(rest).collect()
}
