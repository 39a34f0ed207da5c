//! Sorts the lines of a server's stdout into frames and noise. A frame should take one line, but may be pretty-printed.

use std::collections::VecDeque;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::shape::bracket_balance;
use super::{FRAME_LIMIT, batch, frame};
use crate::bulk;

const REMEMBERED_REPLIES: usize = 32;
/// A longer reply is an answer, which is known by its shape.
const LONGEST_REPLY: usize = 4096;

pub(super) struct Lines {
    noise: Box<dyn Fn(&str) + Send>,
    /// The lines so far of JSON that has `open_brackets`.
    unfinished: String,
    open_brackets: isize,
    /// Whether every frame so far took several lines.
    prints_pretty: Option<bool>,
    /// Midcall's latest. Both sides count ids alike, so one that is logged would pass for the server's reply.
    own_replies: VecDeque<Value>,
}

impl Lines {
    pub(super) fn new(noise: impl Fn(&str) + Send + 'static) -> Self {
        let noise = Box::new(noise);
        Self { noise, unfinished: String::new(), open_brackets: 0, prints_pretty: None, own_replies: VecDeque::new() }
    }

    pub(super) fn replying(&mut self, reply: &[u8]) {
        if reply.len() <= LONGEST_REPLY {
            self.own_replies.truncate(REMEMBERED_REPLIES - 1);
            self.own_replies.push_front(serde_json::from_slice(reply).unwrap_or_default());
        }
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
            self.prints_pretty = Some(false);
        } else if line.starts_with(['{', '[']) && bracket_balance(line) > 0 {
            (self.unfinished, self.open_brackets) = (line.to_owned(), bracket_balance(line));
        } else {
            (self.noise)(line);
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
            let is_midcalls = is_answer(&self.unfinished)
                || bulk::read_small(&self.unfinished).is_some_and(|frame| self.own_replies.contains(&frame));
            frames.retain(|sealed| sealed.get("method").is_none() && !is_midcalls);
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
        std::mem::take(&mut self.unfinished).lines().for_each(&self.noise);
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
