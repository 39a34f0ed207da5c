//! Sorts the lines of a server's stdout into frames and noise. A frame should take one line, but may be pretty-printed.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::shape::bracket_balance;
use super::{FRAME_LIMIT, batch, frame};
use crate::process::OutputTail;

pub(super) struct Lines {
    noise: OutputTail,
    /// The lines so far of JSON that has `open_brackets`.
    unfinished: String,
    open_brackets: isize,
    /// Whether the server's first frame took several lines.
    prints_pretty: Option<bool>,
}

impl Lines {
    pub(super) fn new(noise: OutputTail) -> Self {
        Self { noise, unfinished: String::new(), open_brackets: 0, prints_pretty: None }
    }

    pub(super) fn is_over_limit(&self) -> bool {
        self.unfinished.len() > FRAME_LIMIT
    }

    /// The sealed frames that this line completes.
    pub(super) fn take(&mut self, line: &str) -> Vec<Value> {
        if !self.unfinished.is_empty() && line.starts_with([' ', '\t', '"', '}', ']']) {
            return self.go_on(line);
        }
        self.give_up();
        let mut frames = batch::seal_all(line);
        if frames.is_empty() {
            frames.extend(frame::seal_after_noise(line, self.prints_pretty.is_none()));
        }
        if !frames.is_empty() {
            self.prints_pretty.get_or_insert(false);
        } else if line.starts_with(['{', '[']) && bracket_balance(line) > 0 {
            (self.unfinished, self.open_brackets) = (line.to_owned(), bracket_balance(line));
        } else {
            self.noise.push(line);
        }
        frames
    }

    fn go_on(&mut self, line: &str) -> Vec<Value> {
        self.unfinished += line;
        self.open_brackets += bracket_balance(line);
        if self.open_brackets > 0 || self.is_over_limit() {
            return Vec::new();
        }
        let mut frames = batch::seal_all(&self.unfinished);
        if self.prints_pretty != Some(true) {
            // Such a server may be logging what it gets and sends. Only a reply of its own is harmless to read twice.
            frames.retain(|sealed| sealed.get("method").is_none() && !is_answer(&self.unfinished));
        }
        if frames.is_empty() {
            self.give_up();
        } else {
            self.prints_pretty.get_or_insert(true);
            self.unfinished = String::new();
        }
        frames
    }

    /// Keeps what never became a frame with the noise.
    pub(super) fn give_up(&mut self) {
        std::mem::take(&mut self.unfinished).lines().for_each(|line| self.noise.push(line));
    }
}

/// Midcall's answer to a question.
fn is_answer(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Reply {
        result: Answer,
    }
    #[derive(Deserialize)]
    struct Answer {
        action: Option<IgnoredAny>,
    }
    serde_json::from_str::<Reply>(text).is_ok_and(|reply| reply.result.action.is_some())
}
