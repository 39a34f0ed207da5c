//! Running and recent calls. Starting one returns its id at once, and the rest arrives as events.

mod arguments;
mod completions;
mod driver;
mod era;
mod failure;
mod for_apps;
mod job;
mod kept;
pub(crate) mod raw_arguments;
mod record;
mod result;
mod review;
mod task;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};

pub(crate) use self::arguments::ArgumentDrafts;
pub(crate) use self::completions::complete;
pub use self::era::other_era;
use self::failure::Failure;
pub use self::failure::hide_in_result;
use self::for_apps::Streaks;
use self::job::Job;
use self::record::{record_arguments, record_end};
pub use self::result::{view as result_view, whole as whole_result};
use self::review::review;
use crate::activity::Repeat;
use crate::api::{CallId, CallState, CallView, Event, ItemKind, Offer, Target};
use crate::connection::Connection;
use crate::events::{Events, now};
use crate::questions::Questions;
use crate::runs::{CallError, Caller, ChatUpdate, Ended, Opening, Run, RunEnd, Runs};
use crate::servers::{Lease, Server};
use crate::{ErrorCode, HostError, Result};

struct Record {
    view: CallView,
    live: Arc<Run>,
    /// Counted when it ends.
    bytes: usize,
}

#[derive(Clone)]
pub(crate) struct Calls {
    events: Events,
    questions: Questions,
    runs: Runs,
    records: Arc<Mutex<BTreeMap<CallId, Record>>>,
    streaks: Arc<Streaks>,
    /// Held while a large result is parsed for a watcher.
    reading: Arc<tokio::sync::Mutex<()>>,
}

pub(crate) struct Finished {
    pub(crate) ended: Ended,
    pub(crate) offer: Option<Offer>,
    /// As they were sent, after any review.
    pub(crate) arguments: Map<String, Value>,
}

impl Calls {
    pub(crate) fn new(events: Events, questions: Questions, runs: Runs) -> Self {
        Self { events, questions, runs, records: Arc::default(), streaks: Arc::default(), reading: Arc::default() }
    }

    pub(crate) fn start(&self, server: Arc<Server>, target: Target, arguments: Map<String, Value>) -> CallId {
        let (call, work) = self.prepare(server, target, arguments, None);
        tokio::spawn(work);
        call.id
    }

    /// In an AI app's folder, which the server may have to be started in again for as long as the call takes.
    pub(crate) fn start_leased(&self, lease: Arc<Lease>, target: Target, arguments: Map<String, Value>) -> CallId {
        let (call, work) = self.prepare(lease.server.clone(), target, arguments, None);
        tokio::spawn(async move {
            work.await;
            drop(lease);
        });
        call.id
    }

    /// Lists a new call. It runs when the future does, which must be awaited to its end.
    pub(crate) fn prepare(
        &self,
        server: Arc<Server>,
        target: Target,
        arguments: Map<String, Value>,
        caller: Option<Arc<Caller>>,
    ) -> (Arc<Run>, impl Future<Output = Finished> + use<>) {
        let mut records = self.records.lock();
        let live = self.open_run(&server, Opening { caller, ..Opening::new(target.clone(), arguments.clone()) });
        let view = CallView {
            id: live.id,
            activity: live.log.id.clone(),
            target: target.clone(),
            title: live.title().clone(),
            arguments: live.shown_arguments(),
            client: live.caller.as_ref().map(|caller| caller.view().name),
            started_at: now(),
            ended_at: None,
            state: CallState::Running { progress: None, asking: false },
            offer: None,
        };
        self.events.emit(Event::Call { call: view.clone() });
        records.insert(live.id, Record { view, live: live.clone(), bytes: 0 });
        drop(records);
        live.tell_chat(|| ChatUpdate::Began(live.clone()));
        (live.clone(), self.clone().run(server, live, target, arguments))
    }

    fn open_run(&self, server: &Server, opening: Opening) -> Arc<Run> {
        let (item, arguments) = (server.item(opening.target.kind, &opening.target.name), opening.arguments.clone());
        let is_for_ai_app = opening.caller.as_ref().is_some_and(|caller| caller.chat.is_none());
        let folder = if is_for_ai_app { server.callers_folder() } else { server.folder().map(Into::into) };
        let run = self.runs.open(Opening { folder, address: server.address(), ..opening });
        if let Some(item) = &item {
            run.know_title(&item.view.title);
            record_arguments(&run, Some(item), &arguments);
        }
        run
    }

    async fn run(
        self,
        server: Arc<Server>,
        call: Arc<Run>,
        target: Target,
        mut arguments: Map<String, Value>,
    ) -> Finished {
        let show = |state: CallState| self.update(call.id, |view| view.state = state);
        let prepared = tokio::select! {
            biased;
            end = call.ended() => Err(end.into_sentence().into()),
            prepared = self.get_ready(&server, &call, &target, &mut arguments) => prepared,
            () = call.run_clock(Duration::MAX, show) => Err(String::new().into()),
        };
        let (job, connection) = match prepared {
            Ok(prepared) => prepared,
            Err(failure) => {
                self.questions.end_run(&call, RunEnd::Failed(failure.message.clone()));
                return self.finish(&call, Err(failure), None, arguments);
            }
        };

        call.note_sending();
        let outcome = driver::see_through(&job, &connection, &self.questions, &call, server.patience(), show).await;
        let switch = era::offer(&connection, &outcome);
        self.finish(&call, outcome, switch, arguments)
    }

    /// All that comes before the clock starts: connecting, and a review, which may change the arguments.
    async fn get_ready(
        &self,
        server: &Server,
        call: &Arc<Run>,
        target: &Target,
        arguments: &mut Map<String, Value>,
    ) -> std::result::Result<(Job, Arc<Connection>), Failure> {
        if target.kind == ItemKind::Tool && !server.allows_tool(&target.name) {
            let (tool, server) = (&target.name, &target.server);
            return Err(format!(
                "{tool} is switched off for {server}, by \"disabledTools\" or \"enabledTools\" in mcp.json."
            )
            .into());
        }
        let connect = async || server.connection_for(call).await.map_err(|error| error.message);
        let mut connection = connect().await?;
        server.freshen_for_call(target.kind).await;
        // The tool may not have been listed when the call began.
        let item = server.item(target.kind, &target.name);
        match &item {
            Some(item) if item.view.title != *call.title() => {
                call.know_title(&item.view.title);
                self.update(call.id, |view| view.title.clone_from(call.title()));
            }
            Some(_) => {}
            None => server.left_out(target.kind, &target.name).map_or(Ok(()), Err)?,
        }
        let reviewed = review(&self.questions, server, call, target, arguments).await?;
        let is_reviewed = reviewed.is_some();
        if let Some(reviewed) = reviewed {
            call.log.reviewed(arguments, &reviewed);
            *arguments = reviewed;
            // The server may have crashed and come back meanwhile.
            connection = connect().await?;
        }
        if is_reviewed || call.shown_arguments().is_empty() && !arguments.is_empty() {
            record_arguments(call, item.as_deref(), arguments);
            self.update(call.id, |view| view.arguments = call.shown_arguments());
        }
        Ok((Job::new(target, arguments.clone(), item.as_deref())?, connection))
    }

    fn finish(
        &self,
        call: &Run,
        outcome: std::result::Result<Value, Failure>,
        switch: Option<Offer>,
        arguments: Map<String, Value>,
    ) -> Finished {
        record_end(call, &outcome);
        let (state, offer, ended) = match failure::without_secrets(outcome, &call.log) {
            Ok(result) => (CallState::Done { result: Arc::new(result::kept(&result)) }, switch, Ok(result)),
            Err(_) if call.how_it_ended() == Some(RunEnd::Stopped) => {
                (CallState::Stopped, None, Err("The user stopped the call in Midcall.".to_owned().into()))
            }
            Err(Failure { message, offer, rpc, .. }) => {
                (CallState::Failed { message: message.clone() }, switch.or(offer), Err(CallError { message, rpc }))
            }
        };
        self.update(call.id, |view| (view.state, view.ended_at, view.offer) = (state, Some(now()), offer.clone()));
        self.forget_oldest(call.id);
        crate::heap::trim_soon();
        Finished { ended, offer, arguments }
    }

    fn update(&self, id: CallId, change: impl FnOnce(&mut CallView)) {
        if let Some(record) = self.records.lock().get_mut(&id) {
            change(&mut record.view);
            self.events.emit(Event::Call { call: record.view.clone() });
        }
    }

    pub(crate) fn stop(&self, id: CallId) -> Result<()> {
        let run = self.records.lock().get(&id).ok_or_else(gone)?.live.clone();
        self.questions.end_run(&run, RunEnd::Stopped);
        Ok(())
    }

    pub(crate) fn dismiss(&self, id: CallId) -> Result<()> {
        let mut records = self.records.lock();
        if records.get(&id).ok_or_else(gone)?.view.ended_at.is_none() {
            return Err(HostError::new(ErrorCode::Invalid, "The call is still running. Stop it first."));
        }
        records.remove(&id);
        self.events.emit(Event::CallRemoved { id });
        crate::heap::trim_soon();
        Ok(())
    }

    pub(crate) fn to_run_again(&self, id: CallId) -> Result<(Repeat, Option<Offer>)> {
        let records = self.records.lock();
        let record = records.get(&id).ok_or_else(gone)?;
        let (target, arguments) = (record.view.target.clone(), Map::clone(&record.live.sent_arguments()));
        Ok((Repeat { target, arguments, folder: record.live.folder.clone() }, record.view.offer.clone()))
    }

    /// True the first time only, so that a double click runs the tool once.
    pub(crate) fn take_offer(&self, id: CallId) -> bool {
        let mut taken = false;
        self.update(id, |view| taken = view.offer.take().is_some());
        taken
    }

    pub(crate) fn snapshot(&self) -> Vec<CallView> {
        self.records.lock().values().map(|record| record.view.clone()).collect()
    }
}

fn gone() -> HostError {
    HostError::new(ErrorCode::Gone, "This call is no longer listed.")
}
