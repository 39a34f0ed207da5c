//! Running and recent calls. Starting one returns its id at once, and the rest arrives as events.

mod arguments;
mod driver;
mod era;
mod failure;
mod job;
mod live;
mod record;
mod result;
mod round;
mod task;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};

pub(crate) use self::arguments::{ArgumentDrafts, argument_form};
use self::failure::Failure;
use self::job::Job;
pub(crate) use self::live::{Asking, CallEnd, LiveCall};
use self::record::{record_end, record_secrets};
use crate::activity::Activity;
use crate::api::{CallId, CallState, CallView, Event, Offer, Target};
use crate::clients::{CallError, Caller, Ended, review};
use crate::connection::Connection;
use crate::events::{Events, now};
use crate::questions::Questions;
use crate::secrets::Mask;
use crate::servers::Server;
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
    questions: Questions,
    activity: Arc<Activity>,
    mask: Mask,
    records: Arc<Mutex<Records>>,
}

pub(crate) struct Finished {
    pub(crate) ended: Ended,
    pub(crate) offer: Option<Offer>,
    /// As they were sent, after any review.
    pub(crate) arguments: Map<String, Value>,
}

impl Calls {
    pub(crate) fn new(events: Events, questions: Questions, activity: Arc<Activity>, mask: Mask) -> Self {
        Self { events, questions, activity, mask, records: Arc::default() }
    }

    pub(crate) fn start(&self, server: Arc<Server>, target: Target, arguments: Map<String, Value>) -> CallId {
        let (call, work) = self.prepare(server, target, arguments, None);
        tokio::spawn(work);
        call.id
    }

    /// Lists a new call. It runs when the future does, which must be awaited to its end.
    pub(crate) fn prepare(
        &self,
        server: Arc<Server>,
        target: Target,
        arguments: Map<String, Value>,
        caller: Option<Arc<Caller>>,
    ) -> (Arc<LiveCall>, impl Future<Output = Finished> + use<>) {
        let item = server.item(target.kind, &target.name);
        let title = item.as_ref().map_or_else(|| target.name.clone(), |item| item.view.title.clone());
        let mut records = self.records.lock();
        records.last_id += 1;
        let id = records.last_id;
        let client = caller.as_ref().map(|caller| caller.view().name);
        let state = CallState::Running { progress: None, asking: false };
        let view = CallView {
            id,
            target: target.clone(),
            title,
            client,
            started_at: now(),
            ended_at: None,
            state,
            offer: None,
        };
        let live = LiveCall::new(&view, caller, self.activity.begin(&view, &arguments));
        self.events.emit(Event::Call { call: view.clone() });
        records.by_id.insert(id, Record { view, live: live.clone(), arguments: arguments.clone() });
        drop(records);
        record_secrets(&live, item.as_deref(), &arguments);
        (live.clone(), self.clone().run(server, live, target, arguments))
    }

    async fn run(
        self,
        server: Arc<Server>,
        call: Arc<LiveCall>,
        target: Target,
        mut arguments: Map<String, Value>,
    ) -> Finished {
        let show = |state: CallState| self.update(call.id, |view| view.state = state);
        let prepared = tokio::select! {
            biased;
            end = call.ended.wait() => Err(end.into_sentence()),
            prepared = self.get_ready(&server, &call, &target, &mut arguments) => prepared,
            () = call.run_clock(Duration::MAX, show) => Err(String::new()),
        };
        let (job, connection) = match prepared {
            Ok(prepared) => prepared,
            Err(cause) => return self.finish(&call, Err(cause.into()), None, arguments),
        };

        let patience = server.patience();
        let mut work = Box::pin(driver::drive(&job, &connection, &call));
        let outcome = tokio::select! {
            biased;
            end = call.ended.wait() => Err(end.into_sentence().into()),
            outcome = &mut work => outcome,
            reason = connection.inbox.closed.wait() => Err(reason.into()),
            () = call.run_clock(patience, show) => {
                let seconds = patience.as_secs_f64();
                Err(format!("The call timed out after {seconds} s without progress. The server's \"timeout\" sets this.").into())
            }
        };
        // The reason comes first, because dropping the work withdraws its questions with it.
        call.ended
            .end(outcome.as_ref().map_or_else(|failure| CallEnd::Failed(failure.message.clone()), |_| CallEnd::Done));
        drop(work);

        let switch = era::offer(&connection, &outcome);
        self.finish(&call, outcome, switch, arguments)
    }

    /// All that comes before the clock starts: connecting, and a review, which may change the arguments.
    async fn get_ready(
        &self,
        server: &Server,
        call: &Arc<LiveCall>,
        target: &Target,
        arguments: &mut Map<String, Value>,
    ) -> std::result::Result<(Job, Arc<Connection>), String> {
        let connect = async || server.connection_for(call).await.map_err(|error| error.message);
        let mut connection = connect().await?;
        if let Some(reviewed) = review(&self.questions, server, call, target, arguments).await? {
            call.log.reviewed(arguments, &reviewed);
            *arguments = reviewed;
            // The server may have crashed and come back meanwhile.
            connection = connect().await?;
        }
        // The tool may not have been listed when the call began.
        let item = server.item(target.kind, &target.name);
        record_secrets(call, item.as_deref(), arguments);
        call.know_arguments(arguments);
        Ok((Job::new(target, arguments.clone(), item.as_deref())?, connection))
    }

    fn finish(
        &self,
        call: &LiveCall,
        outcome: std::result::Result<Value, Failure>,
        switch: Option<Offer>,
        arguments: Map<String, Value>,
    ) -> Finished {
        record_end(call, &outcome);
        let (state, offer, ended) = match outcome {
            Ok(result) => (CallState::Done { result: Arc::new(result::view(result.clone())) }, switch, Ok(result)),
            Err(_) if call.ended.reason() == Some(CallEnd::Stopped) => {
                (CallState::Stopped, None, Err("The user stopped the call in Midcall.".to_owned().into()))
            }
            Err(Failure { message, offer, rpc }) => {
                let message = self.mask.apply(&message);
                (CallState::Failed { message: message.clone() }, switch.or(offer), Err(CallError { message, rpc }))
            }
        };
        if let Some(record) = self.records.lock().by_id.get_mut(&call.id) {
            record.arguments.clone_from(&arguments);
        }
        self.update(call.id, |view| (view.state, view.ended_at, view.offer) = (state, Some(now()), offer.clone()));
        self.forget_oldest();
        crate::heap::trim_soon();
        Finished { ended, offer, arguments }
    }

    fn forget_oldest(&self) {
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
