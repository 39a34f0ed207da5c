//! A timeline while it is being written, with its secrets still in it.

use std::collections::HashMap;
use std::io::Cursor;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::secrets::CallSecrets;
use crate::api::{ActivityRow, Frame, Happened, QuestionId, Step, Timeline};
use crate::events::now;

/// One frame or value is cut at this many bytes.
pub(super) const LONGEST_ITEM: usize = 64 * 1024;
const BYTES_PER_CALL: usize = 2 * 1024 * 1024;
/// What an item costs besides its text.
pub(super) const OVERHEAD: usize = 128;
const MOST_STEPS: usize = 2000;
/// Keeps progress and output from crowding out the frames that matter.
const MOST_CHATTER_PER_STEP: usize = 200;
/// A traceback that is drawn in boxes, with its source, takes hundreds.
const MOST_LINES_PER_STEP: usize = 500;

/// What a frame is, which decides the step that it goes with.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// Midcall's request.
    Request,
    /// It brings about the next step: a server's question, with its id, or a server's reply.
    Cause(Option<&'a str>),
    /// Midcall's reply to the server's request with this id.
    Reply(&'a str),
    Notification,
}

impl Role<'_> {
    pub(super) fn is_outgoing(self) -> bool {
        matches!(self, Self::Request | Self::Reply(_))
    }
}

pub(super) struct Draft {
    pub(super) timeline: Timeline,
    /// As they were sent. Arguments that were cut are of no use for another run.
    pub(super) arguments: Option<String>,
    /// Its server is another app's, so Midcall would run something else under that name.
    pub(super) is_foreign: bool,
    pub(super) wrapped: Option<super::WrappedCommand>,
    /// The steps that ask again for a page that is already open.
    pub(super) repeated_links: Vec<usize>,
    /// Why it failed, without anything that the server said.
    pub(super) plain_cause: Option<String>,
    pub(super) secrets: CallSecrets,
    pub(super) bytes: usize,
    /// Set while the running calls together fill the buffer.
    pub(super) starved: bool,
    /// The person had its values forgotten, so only its outline is shown or saved.
    pub(super) is_forgotten: bool,
    pub(super) step_of_question: HashMap<QuestionId, usize>,
    step_of_request: HashMap<String, usize>,
    /// The step that last changed.
    pub(super) focus: usize,
    /// How many lines of output that step has got since Midcall last sent anything.
    fresh_output: usize,
    causes: Vec<(Frame, Option<String>)>,
    pub(super) waiting: Vec<QuestionId>,
    pub(super) waiting_since: u64,
}

impl Draft {
    pub(super) fn new(call: ActivityRow) -> Self {
        let timeline = Timeline {
            call,
            steps: Vec::new(),
            has_values: true,
            left_out: 0,
            shares_output: false,
            folder: None,
            command: None,
            can_run_again: false,
        };
        let (arguments, plain_cause, secrets, step_of_question, step_of_request, causes, waiting) = Default::default();
        Self {
            timeline,
            arguments,
            is_foreign: false,
            wrapped: None,
            repeated_links: Vec::new(),
            plain_cause,
            secrets,
            bytes: 0,
            starved: false,
            is_forgotten: false,
            step_of_question,
            step_of_request,
            focus: 0,
            fresh_output: 0,
            causes,
            waiting,
            waiting_since: 0,
        }
    }

    /// `text`, if there is room for it.
    pub(super) fn admit(&mut self, text: String) -> Option<String> {
        if self.starved || self.bytes + text.len() > BYTES_PER_CALL {
            self.timeline.left_out += 1;
            return None;
        }
        self.bytes += text.len() + OVERHEAD;
        Some(text)
    }

    /// The end always gets its step.
    pub(super) fn add_step(&mut self, what: Happened) -> Option<&mut Step> {
        if self.timeline.steps.len() >= MOST_STEPS && !matches!(what, Happened::Ended { .. }) {
            self.timeline.left_out += 1;
            return None;
        }
        (self.focus, self.fresh_output) = (self.timeline.steps.len(), 0);
        self.bytes += 4 * OVERHEAD;
        self.timeline.steps.push(Step {
            at: now(),
            what,
            frames: Vec::new(),
            stderr: Vec::new(),
            findings: Vec::new(),
        });
        self.settle_causes();
        self.timeline.steps.last_mut()
    }

    pub(super) fn add_frame(&mut self, role: Role<'_>, text: &str) {
        if role.is_outgoing() {
            self.fresh_output = 0;
        }
        let step = match role {
            Role::Reply(id) => self.step_of_request.remove(id).unwrap_or(self.focus),
            _ => self.focus,
        };
        if matches!(role, Role::Notification) && self.timeline.steps[step].frames.len() >= MOST_CHATTER_PER_STEP {
            self.timeline.left_out += 1;
            return;
        }
        let Some(text) = self.admit(cut(text).to_owned()) else { return };
        let frame = Frame { at: now(), outgoing: role.is_outgoing(), text };
        match role {
            Role::Cause(id) if self.timeline.call.ended_at.is_none() => {
                self.causes.push((frame, id.map(str::to_owned)))
            }
            _ => {
                // What came before this request led to no step, as with the poll of a task.
                if matches!(role, Role::Request) {
                    self.settle_causes();
                }
                self.timeline.steps[step].frames.push(frame);
            }
        }
    }

    /// The latest lines stay, since a traceback ends with its cause.
    pub(super) fn add_output(&mut self, line: &str) {
        let lines = &mut self.timeline.steps[self.focus].stderr;
        if lines.len() >= MOST_LINES_PER_STEP {
            self.bytes -= lines.remove(0).len() + OVERHEAD;
            self.timeline.left_out += 1;
        }
        if let Some(line) = self.admit(cut(line).to_owned()) {
            self.timeline.steps[self.focus].stderr.push(line);
            self.fresh_output += 1;
        }
    }

    /// What the server printed on its way to a failure.
    pub(super) fn take_fresh_output(&mut self) -> Vec<String> {
        let lines = &mut self.timeline.steps[self.focus].stderr;
        lines.split_off(lines.len().saturating_sub(self.fresh_output))
    }

    fn settle_causes(&mut self) {
        for (frame, id) in self.causes.drain(..) {
            self.step_of_request.extend(id.map(|id| (id, self.focus)));
            self.timeline.steps[self.focus].frames.push(frame);
        }
    }
}

/// A text that was cut is never shorter than the limit, which is how it is known later.
pub(super) fn cut(text: &str) -> &str {
    &text[..text.ceil_char_boundary(LONGEST_ITEM)]
}

/// JSON, cut without writing the rest first.
pub(super) fn excerpt(value: &impl Serialize, layout: impl Formatter) -> String {
    let mut json = Cursor::new(vec![0; LONGEST_ITEM].into_boxed_slice());
    // The only error is that the limit was reached.
    let _ = value.serialize(&mut Serializer::with_formatter(&mut json, layout));
    String::from_utf8_lossy(&json.get_ref()[..json.position() as usize]).into_owned()
}
