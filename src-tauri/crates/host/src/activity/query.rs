//! What the Activity screen asks for, from the buffer and the disk together. Every method blocks.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Map, Value};

use super::history::{CAPS, is_marked};
use super::render::{Whole, export_line, words};
use super::{Activity, CallLog};
use crate::api::{ActivityFilter, ActivityPage, ActivityRow, ActivityStatus, Event, Target, Timeline};
use crate::{ErrorCode, HostError, Result};

/// What it takes to run a call again.
pub(crate) struct Repeat {
    pub(crate) target: Target,
    pub(crate) arguments: Map<String, Value>,
    /// The AI app's folder that its server ran in.
    pub(crate) folder: Option<PathBuf>,
}

impl Activity {
    /// Without the disk, whose trouble is reported, it lists the buffer alone.
    pub(crate) fn list(&self, filter: &ActivityFilter, limit: usize) -> ActivityPage {
        let filter = ActivityFilter { query: filter.query.trim().to_lowercase(), ..filter.clone() };
        let buffered: Vec<_> = self.buffer.lock().iter().filter(|log| !log.is_routine.load(Relaxed)).cloned().collect();
        let _ = self.history.drop_expired();
        let mut servers: BTreeSet<_> = self.history.servers().unwrap_or_default().into_iter().collect();

        let mut calls = Vec::new();
        for log in &buffered {
            let call = log.draft.lock().timeline.call.clone();
            servers.insert(call.target.server.clone());
            // Only masked text is searched, or a search would give a secret away.
            if filter.server.as_ref().is_none_or(|server| *server == call.target.server)
                && filter.only.is_none_or(|only| is_marked(&call, only))
                && (filter.query.is_empty() || words(&self.whole(log).timeline).contains(&filter.query))
            {
                calls.push(call);
            }
        }
        let ids: HashSet<_> = buffered.iter().map(|log| &log.id).collect();
        let saved = self.history.list(&filter, limit.saturating_add(ids.len() + 1)).unwrap_or_default();
        calls.extend(saved.into_iter().filter(|call| !ids.contains(&call.id)).map(not_running));
        calls.sort_by(|one, other| (other.started_at, &other.id).cmp(&(one.started_at, &one.id)));

        let more = calls.len() > limit;
        calls.truncate(limit);
        let keeps_values = self.history.keeps_values().unwrap_or_default();
        ActivityPage { calls, more, servers: servers.into_iter().collect(), keeps_values, caps: CAPS }
    }

    pub(crate) fn open(&self, id: &str) -> Result<Timeline> {
        Ok(self.buffered(id).map_or_else(|| self.saved(id), |log| Ok(self.whole(&log)))?.timeline)
    }

    pub(crate) fn to_run_again(&self, id: &str) -> Result<Repeat> {
        let (target, arguments, folder) = match self.buffered(id) {
            Some(log) => {
                let draft = log.draft.lock();
                (log.target.clone(), draft.arguments.clone(), draft.timeline.folder.clone())
            }
            None => self.saved(id).map(|saved| (saved.timeline.call.target, saved.arguments, saved.timeline.folder))?,
        };
        let gone = || HostError::new(ErrorCode::Gone, "This call's arguments were not kept. Run it from Tools.");
        let arguments = arguments.and_then(|json| serde_json::from_str(&json).ok()).ok_or_else(gone)?;
        Ok(Repeat { target, arguments, folder: folder.map(PathBuf::from) })
    }

    /// JSON Lines, the oldest call first.
    pub(crate) fn export(&self, id: Option<&str>, filter: &ActivityFilter) -> Result<String> {
        if let Some(id) = id {
            return self.open(id).map(|timeline| export_line(&timeline));
        }
        let lines =
            self.list(filter, usize::MAX).calls.into_iter().rev().map(|call| self.export(Some(&call.id), filter));
        // A call can pass the caps while the others are read.
        lines.filter(|line| !line.as_ref().is_err_and(|error| error.code == ErrorCode::Gone)).collect()
    }

    pub(crate) fn clear(&self) -> Result<()> {
        let writing = self.writing.lock();
        let mut buffer = self.buffer.lock();
        let (ended, running): (VecDeque<_>, _) = buffer.drain(..).partition(|log| log.has_ended.load(Relaxed));
        ended.iter().for_each(|log| self.close(log));
        buffer.clone_from(&running);
        drop(buffer);
        self.unsaved.lock().retain(|log| !log.is_closed.load(Relaxed));
        self.clear_server_logs(|_| true);
        let cleared = self.history.clear();
        drop(writing);
        running.iter().for_each(|log| log.change(|_, _| {}));
        self.events.emit(Event::Activity);
        cleared
    }

    pub(crate) fn keep_values(&self, enabled: bool) -> Result<()> {
        // What happened before is saved under the setting that it happened under.
        self.save();
        let outcome = self.history.keep_values(enabled);
        self.events.emit(Event::Activity);
        outcome
    }

    pub(super) fn buffered(&self, id: &str) -> Option<Arc<CallLog>> {
        self.buffer.lock().iter().find(|log| log.id == id).cloned()
    }

    fn saved(&self, id: &str) -> Result<Whole> {
        let gone = || HostError::new(ErrorCode::Gone, "This call is no longer in the history.");
        let mut saved = self.history.get(id)?.ok_or_else(gone)?;
        saved.timeline.call = not_running(saved.timeline.call);
        Ok(saved)
    }
}

fn not_running(call: ActivityRow) -> ActivityRow {
    let status = if call.ended_at.is_none() { ActivityStatus::Unfinished } else { call.status };
    ActivityRow { status, ..call }
}
