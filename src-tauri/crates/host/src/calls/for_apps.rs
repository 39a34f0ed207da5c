//! The calls that a server's own page makes. They take the same way as any other, but Tools does not list them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Map, Value};

use super::{Calls, Finished, gone};
use crate::Result;
use crate::activity::Origin;
use crate::api::{AppCall, CallId, CallState, ItemKind, Target};
use crate::runs::{Caller, Opening, Run, RunEnd};
use crate::servers::Server;

/// An app may poll. Activity keeps so many calls of one tool, and more only after a pause.
const RECORDED_IN_A_ROW: usize = 5;
const PAUSE: Duration = Duration::from_secs(60);

/// How many times each tool was called since its last pause, and when.
#[derive(Default)]
pub(super) struct Streaks(Mutex<HashMap<Target, (usize, Instant)>>);

impl Streaks {
    fn count(&self, target: &Target) -> Origin {
        // A server has few tools, but no end of URIs.
        let name = if target.kind == ItemKind::Tool { target.name.clone() } else { String::new() };
        let mut streaks = self.0.lock();
        streaks.retain(|_, (_, last)| last.elapsed() < PAUSE);
        let streak = streaks.entry(Target { name, ..target.clone() }).or_insert((0, Instant::now()));
        *streak = (streak.0 + 1, Instant::now());
        if streak.0 <= RECORDED_IN_A_ROW { Origin::App } else { Origin::AppRoutine }
    }
}

impl Calls {
    /// As `prepare`. With a `caller`, the page is in that AI app.
    pub(crate) fn prepare_for_app(
        &self,
        server: Arc<Server>,
        target: Target,
        arguments: Map<String, Value>,
        caller: Option<Arc<Caller>>,
    ) -> (Arc<Run>, impl Future<Output = Finished> + use<>) {
        let opening = Opening { caller, origin: self.streaks.count(&target), ..Opening::new(target, arguments) };
        self.prepare_unlisted(server, opening)
    }

    /// Reads the page itself, which is Midcall's doing and of no interest later.
    pub(crate) async fn read_page(&self, server: Arc<Server>, uri: &str, patience: Duration) -> Finished {
        let target = Target { server: server.name().to_owned(), kind: ItemKind::Resource, name: uri.to_owned() };
        let opening = Opening { origin: Origin::AppRoutine, ..Opening::new(target, Map::new()) };
        let (run, work) = self.prepare_unlisted(server, opening);
        let give_up = async {
            tokio::time::sleep(patience).await;
            let cause = format!("The server did not send it within {} seconds.", patience.as_secs());
            self.questions.end_run(&run, RunEnd::Failed(cause));
            std::future::pending().await
        };
        tokio::select! {
            never = give_up => never,
            finished = work => finished,
        }
    }

    /// A listed call, with nothing masked or shortened.
    pub(crate) fn for_its_app(&self, id: CallId) -> Result<AppCall> {
        let records = self.records.lock();
        let record = records.get(&id).ok_or_else(gone)?;
        let result_json = match &record.view.state {
            CallState::Done { result } => Some(result.raw.to_string()),
            _ => None,
        };
        Ok(AppCall {
            arguments_json: serde_json::to_string(&record.live.sent_arguments()).unwrap_or_default(),
            result_json,
            identity: record.live.server_digest(),
            folder: record.live.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned()),
        })
    }

    fn prepare_unlisted(
        &self,
        server: Arc<Server>,
        opening: Opening,
    ) -> (Arc<Run>, impl Future<Output = Finished> + use<>) {
        let (target, arguments) = (opening.target.clone(), Map::clone(&opening.arguments));
        let run = self.open_run(&server, opening);
        let work = self.clone().run(server, run.clone(), target, arguments);
        // An offer is taken from a call's place in the list.
        (run, async { Finished { offer: None, ..work.await } })
    }
}
