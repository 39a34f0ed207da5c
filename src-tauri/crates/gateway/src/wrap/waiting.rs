//! Keeps a client from giving up while the person answers: progress first, and then a result that says to come back.

use std::time::{Duration, Instant};

use midcall_host::wrapped::{End, Report, Serial, copy_of};
use serde_json::json;

use super::calls::{KEEP, Stage};
use super::json::{self, Object, key_of};
use super::notes::with_words;
use super::state::{Fate, Side, State};
use crate::patience::{
    Delay, EARLIER_RESULT, HEARTBEAT, WAITING, by_repeating, model_turn, next_progress, still_waiting,
};

/// The client's request that waits for a call.
pub(super) struct Waiter {
    pub(super) id: String,
    pub(super) token: Option<String>,
    since: Instant,
    /// The last progress that the client was sent.
    progress: Option<f64>,
    last_heartbeat: Option<Instant>,
}

impl Waiter {
    pub(super) fn new(id: &str, token: Option<&str>) -> Self {
        let (id, token) = (id.to_owned(), token.map(str::to_owned));
        Self { id, token, since: Instant::now(), progress: None, last_heartbeat: None }
    }
}

impl State {
    /// Does what is due, and gives the time until something else may be.
    pub(super) fn tick(&mut self, now: Instant) -> Option<Duration> {
        let asking = self.calls_with_open_questions();
        let concerned = self
            .calls
            .iter()
            .filter(|(serial, call)| call.has_asked || call.expires.is_some() || asking.contains_key(*serial));
        let concerned: Vec<Serial> = concerned.map(|(serial, _)| *serial).collect();
        let mut pauses = Vec::from_iter(self.retry_translated_rounds(now));
        for serial in concerned {
            let delay = asking.get(&serial).copied().unwrap_or(Delay::Working);
            if delay != Delay::Working {
                pauses.extend(self.beat(serial, now));
            }
            pauses.extend(self.park_when_due(serial, now, delay));
            pauses.extend(self.move_on_when_due(serial, now));
            pauses.extend(self.expire_when_due(serial, now));
        }
        pauses.into_iter().min()
    }

    fn beat(&mut self, serial: Serial, now: Instant) -> Option<Duration> {
        let waiter = self.calls.get_mut(&serial)?.waiter.as_mut()?;
        let token = json::value(waiter.token.as_ref()?);
        let pause = waiter.last_heartbeat.map_or(Duration::ZERO, |last| HEARTBEAT.saturating_sub(now - last));
        if !pause.is_zero() {
            return Some(pause);
        }
        let progress = next_progress(waiter.progress);
        (waiter.progress, waiter.last_heartbeat) = (Some(progress), Some(now));
        let params = json!({ "progressToken": token, "progress": progress, "message": WAITING });
        self.send(Side::Client, &crate::frames::notification("notifications/progress", params).to_string());
        Some(HEARTBEAT)
    }

    fn park_when_due(&mut self, serial: Serial, now: Instant, delay: Delay) -> Option<Duration> {
        let call = self.calls.get_mut(&serial).filter(|call| call.takes_words)?;
        let pause = self.patience.saturating_sub(now - call.waiter.as_ref()?.since);
        if !pause.is_zero() {
            return Some(pause);
        }
        let name = &call.name;
        let mut result = still_waiting(name, delay, &by_repeating(name), &self.tools.output_schema(name));
        result["_meta"] = json!({ "midcall/waiting": true });
        let reply = json::set(&call.own_reply(result), &["id"], &call.waiter.take()?.id);
        (call.is_parked, call.expires) = (true, Some(now + KEEP));
        call.expected_back = Some(now + model_turn(self.patience));
        self.resumable.push(serial);
        self.send(Side::Client, &reply);
        None
    }

    fn move_on_when_due(&mut self, serial: Serial, now: Instant) -> Option<Duration> {
        let call = self.calls.get_mut(&serial)?;
        let pause = call.expected_back? - now;
        if !pause.is_zero() {
            return Some(pause);
        }
        call.expected_back = None;
        self.report_about(serial, || Report::MovedOn { call: serial });
        None
    }

    fn expire_when_due(&mut self, serial: Serial, now: Instant) -> Option<Duration> {
        let pause = self.calls.get(&serial)?.expires? - now;
        if !pause.is_zero() {
            return Some(pause);
        }
        let cause = format!("{} did not come back for the result.", self.client_name());
        self.cancel_at_server(serial, &cause);
        self.forget(serial, End::Failed(cause));
        None
    }

    /// The client has repeated a call, as it was told to.
    pub(super) fn join(&mut self, serial: Serial, waiter: Waiter) {
        let Some(call) = self.calls.get_mut(&serial) else { return };
        (call.waiter, call.is_parked, call.expected_back, call.expires) = (Some(waiter), false, None, None);
        let is_overtaken = std::mem::take(&mut call.is_overtaken);
        let kept = call.kept_reply.take().map(|reply| match Object::parse(&reply) {
            Some(frame) if is_overtaken => with_words(&frame, EARLIER_RESULT),
            _ => reply,
        });
        self.report_about(serial, || Report::CameBack { call: serial });
        if let Some(reply) = kept {
            self.deliver(serial, &reply);
        }
    }

    /// The server's own progress changes only where a heartbeat or a repeated call has made it unfit.
    pub(super) fn progress(&mut self, frame: &Object<'_>) -> Fate {
        let params = frame.object("params");
        let token = key_of(params.get("progressToken").unwrap_or_default());
        let Some(&serial) = self.progress_tokens.get(&*token) else { return Fate::Passes };
        self.report_if_room(serial, || Report::Notice { call: serial, frame: copy_of(frame.text) });
        let Some(call) = self.calls.get_mut(&serial) else { return Fate::Passes };
        let Some(waiter) = &mut call.waiter else {
            let goes_on_for_client = matches!(call.stage, Stage::Task(_) | Stage::WithClient(_)) && !call.is_parked;
            return if goes_on_for_client { Fate::Passes } else { Fate::Taken };
        };
        let Some(known_token) = &waiter.token else { return Fate::Taken };
        let mut text = frame.text.to_owned();
        if key_of(known_token) != token {
            text = json::set(&text, &["params", "progressToken"], known_token);
        }
        let mut progress = params.get("progress").and_then(|progress| progress.parse().ok());
        if waiter.last_heartbeat.is_some() && progress <= waiter.progress {
            progress = Some(next_progress(waiter.progress));
            text = json::set(&text, &["params", "progress"], &json!(progress).to_string());
        }
        waiter.progress = progress;
        self.send_instead(Side::Client, frame, &text)
    }
}
