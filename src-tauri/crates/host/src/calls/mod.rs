//! Running and recent calls. Starting one returns its id at once, and the rest arrives as events.

mod arguments;
mod driver;
mod era;
mod job;
mod live;
mod result;
mod round;
mod task;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Map, Value};

pub(crate) use self::arguments::{ArgumentDrafts, argument_form};
use self::job::Job;
pub(crate) use self::live::{Asking, CallEnd, LiveCall};
use crate::api::{CallId, CallState, CallView, Event, Offer, Target};
use crate::events::{Events, now};
use crate::secrets::Mask;
use crate::servers::Server;
use crate::wire::Fault;
use crate::{ErrorCode, HostError, Result};

/// Results can be large, so only this many calls are kept after they end.
const KEPT_CALLS: usize = 100;

struct Record {
    view: CallView,
    live: Arc<LiveCall>,
    arguments: Map<String, Value>,
}

#[derive(Default)]
struct Records {
    last_id: CallId,
    by_id: BTreeMap<CallId, Record>,
}

#[derive(Clone)]
pub(crate) struct Calls {
    events: Events,
    mask: Mask,
    records: Arc<Mutex<Records>>,
}

/// Why a call has no result.
#[derive(Debug)]
struct Failure {
    message: String,
    offer: Option<Offer>,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { message, offer: None }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::ReplyLost => Self { message: driver::MAY_HAVE_RUN.to_owned(), offer: Some(Offer::RunAgain) },
            fault => fault.to_string().into(),
        }
    }
}

impl Calls {
    pub(crate) fn new(events: Events, mask: Mask) -> Self {
        Self { events, mask, records: Arc::default() }
    }

    pub(crate) fn start(&self, server: Arc<Server>, target: Target, arguments: Map<String, Value>) -> CallId {
        let title =
            server.item(target.kind, &target.name).map_or_else(|| target.name.clone(), |item| item.view.title.clone());
        let mut records = self.records.lock();
        records.last_id += 1;
        let id = records.last_id;
        let live = LiveCall::new(id, title.clone());
        let state = CallState::Running { progress: None, asking: false };
        let view =
            CallView { id, target: target.clone(), title, started_at: now(), ended_at: None, state, offer: None };
        self.events.emit(Event::Call { call: view.clone() });
        records.by_id.insert(id, Record { view, live: live.clone(), arguments: arguments.clone() });
        tokio::spawn(self.clone().run(server, live, target, arguments));
        id
    }

    async fn run(self, server: Arc<Server>, call: Arc<LiveCall>, target: Target, arguments: Map<String, Value>) {
        let connected = tokio::select! {
            biased;
            end = call.ended.wait() => Err(end.into_sentence()),
            connected = server.connection() => connected.map_err(|error| error.message),
        };
        let prepared = connected.and_then(|connection| {
            Ok((Job::new(&target, arguments, server.item(target.kind, &target.name).as_deref())?, connection))
        });
        let (job, connection) = match prepared {
            Ok(prepared) => prepared,
            Err(cause) => return self.finish(&call, Err(cause.into()), None),
        };

        let patience = server.patience();
        let mut work = Box::pin(driver::drive(&job, &connection, &call));
        let outcome = tokio::select! {
            biased;
            end = call.ended.wait() => Err(end.into_sentence().into()),
            outcome = &mut work => outcome,
            reason = connection.inbox.closed.wait() => Err(reason.into()),
            () = call.run_clock(patience, |state| self.update(call.id, |view| view.state = state)) => {
                let seconds = patience.as_secs_f64();
                Err(format!("The call timed out after {seconds} s without progress. The server's \"timeout\" sets this.").into())
            }
        };
        // The reason comes first, because dropping the work withdraws its questions with it.
        call.ended
            .end(outcome.as_ref().map_or_else(|failure| CallEnd::Failed(failure.message.clone()), |_| CallEnd::Done));
        drop(work);

        let switch = era::offer(&connection, &outcome);
        self.finish(&call, outcome, switch);
    }

    fn finish(&self, call: &LiveCall, outcome: std::result::Result<Value, Failure>, switch: Option<Offer>) {
        let (state, offer) = match outcome {
            Ok(result) => (CallState::Done { result: Arc::new(result::view(result)) }, switch),
            Err(_) if call.ended.reason() == Some(CallEnd::Stopped) => (CallState::Stopped, None),
            Err(Failure { message, offer }) => (CallState::Failed { message: self.mask.apply(&message) }, switch.or(offer)),
        };
        self.update(call.id, |view| (view.state, view.ended_at, view.offer) = (state, Some(now()), offer));

        let mut records = self.records.lock();
        let mut ended: Vec<_> =
            records.by_id.values().filter_map(|record| Some((record.view.ended_at?, record.view.id))).collect();
        ended.sort_unstable();
        for (_, id) in &ended[..ended.len().saturating_sub(KEPT_CALLS)] {
            records.by_id.remove(id);
            self.events.emit(Event::CallRemoved { id: *id });
        }
    }

    fn update(&self, id: CallId, change: impl FnOnce(&mut CallView)) {
        if let Some(record) = self.records.lock().by_id.get_mut(&id) {
            change(&mut record.view);
            self.events.emit(Event::Call { call: record.view.clone() });
        }
    }

    pub(crate) fn stop(&self, id: CallId) -> Result<()> {
        self.records.lock().by_id.get(&id).ok_or_else(gone)?.live.ended.end(CallEnd::Stopped);
        Ok(())
    }

    pub(crate) fn dismiss(&self, id: CallId) -> Result<()> {
        let mut records = self.records.lock();
        if records.by_id.get(&id).ok_or_else(gone)?.view.ended_at.is_none() {
            return Err(HostError::new(ErrorCode::Invalid, "The call is still running. Stop it first."));
        }
        records.by_id.remove(&id);
        self.events.emit(Event::CallRemoved { id });
        Ok(())
    }

    pub(crate) fn to_run_again(&self, id: CallId) -> Result<(Target, Map<String, Value>, Option<Offer>)> {
        let records = self.records.lock();
        let record = records.by_id.get(&id).ok_or_else(gone)?;
        Ok((record.view.target.clone(), record.arguments.clone(), record.view.offer.clone()))
    }

    /// True the first time only, so that a double click runs the tool once.
    pub(crate) fn take_offer(&self, id: CallId) -> bool {
        let mut taken = false;
        self.update(id, |view| taken = view.offer.take().is_some());
        taken
    }

    pub(crate) fn snapshot(&self) -> Vec<CallView> {
        self.records.lock().by_id.values().map(|record| record.view.clone()).collect()
    }
}

fn gone() -> HostError {
    HostError::new(ErrorCode::Gone, "This call is no longer listed.")
}
