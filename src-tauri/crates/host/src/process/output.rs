//! The last lines that a server printed, kept to explain a failure.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

use crate::activity::Recorder;
use crate::text::shorten;

const LINES: usize = 30;
const LINE_LENGTH: usize = 500;
const READ_AT_ONCE: u64 = 64 * 1024;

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
        self.lines.lock().iter().cloned().collect()
    }

    pub(crate) fn push(&self, line: &str) {
        let line = without_colours(line.trim_end());
        if line.is_empty() {
            return;
        }
        // Masked before it is cut, or the start of a secret would stay.
        let line = shorten(&self.recorder.output(&line), LINE_LENGTH);
        let mut lines = self.lines.lock();
        if lines.len() == LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }

    /// Reads to the end, so that a talkative server never blocks on a full pipe.
    pub(super) async fn follow(self, output: impl AsyncRead + Unpin) {
        let mut output = BufReader::new(output);
        let mut line = Vec::new();
        while (&mut output).take(READ_AT_ONCE).read_until(b'\n', &mut line).await.is_ok_and(|read| read > 0) {
            self.push(&String::from_utf8_lossy(&line));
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
