//! Each server's latest output, log messages and frames, in memory. A line is masked when it is read, not before.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde_json::Value;

use super::draft::{LONGEST_ITEM, OVERHEAD, cut, excerpt};
use super::secrets::asked_in;
use super::{Activity, GATHERING, Redactor};
use crate::api::{Event, ServerLogKind, ServerLogLine, ServerLogPage};
use crate::events::now;
use crate::text::shorten;

/// Each kind has this much room of its own, so that busy frames never push a traceback out.
const LINES_PER_KIND: usize = 1000;
const BYTES_PER_KIND: usize = 512 * 1024;
const LONGEST_LABEL: usize = 100;

pub(crate) type LineTracer = Box<dyn Fn(ServerLogLine) + Send + Sync>;

#[derive(Default)]
pub(super) struct ServerLogs {
    /// By the server's name, so that a log outlasts each process and each edit of the entry.
    logs: Mutex<BTreeMap<String, Arc<ServerLog>>>,
    last_id: AtomicU64,
    tracer: OnceLock<LineTracer>,
}

pub(super) struct ServerLog {
    server: String,
    kept: Mutex<Kept>,
    is_event_due: AtomicBool,
}

#[derive(Default)]
struct Kept {
    kinds: BTreeMap<ServerLogKind, Lines>,
    has_lost_lines: bool,
    /// The id of the line that marks the latest try at connecting.
    started: u64,
}

#[derive(Default)]
struct Lines {
    entries: VecDeque<Arc<Entry>>,
    bytes: usize,
}

struct Entry {
    line: ServerLogLine,
    /// What was secret when it was written, which later calls may have pushed out of the shared masks.
    secrets: Redactor,
}

impl ServerLogLine {
    pub(super) fn new(kind: ServerLogKind, text: &str) -> Self {
        Self { id: 0, at: now(), kind, level: None, logger: None, text: cut(text).to_owned() }
    }

    /// From the params of a `notifications/message`.
    pub(super) fn of_message(params: &Value) -> Self {
        let data = &params["data"];
        // FastMCP wraps each text as {"msg": …, "extra": null}.
        let is_wrapper = data.as_object().is_some_and(|it| it.iter().all(|(key, part)| key == "msg" || part.is_null()));
        let line = match if is_wrapper { data["msg"].as_str() } else { data.as_str() } {
            Some(text) => Self::new(ServerLogKind::Message, text),
            None => Self::new(ServerLogKind::Message, &excerpt(data, serde_json::ser::CompactFormatter)),
        };
        let label = |key: &str| params[key].as_str().map(|text| cut(text).to_owned());
        Self { level: label("level"), logger: label("logger"), ..line }
    }

    fn size(&self) -> usize {
        4 * OVERHEAD + self.text.len() + self.level.iter().chain(&self.logger).map(String::len).sum::<usize>()
    }
}

impl Lines {
    /// True if older lines had to go.
    fn push(&mut self, entry: Arc<Entry>) -> bool {
        self.bytes += entry.line.size();
        self.entries.push_back(entry);
        let before = self.entries.len();
        while self.entries.len() > LINES_PER_KIND || self.bytes > BYTES_PER_KIND {
            self.bytes -= self.entries.pop_front().map_or(self.bytes, |oldest| oldest.line.size());
        }
        self.entries.len() < before
    }
}

impl Activity {
    /// Gives `tracer` every line from now on that is no frame. Only the first call counts.
    pub(crate) fn trace_lines(&self, tracer: LineTracer) {
        let _ = self.server_logs.tracer.set(tracer);
    }

    /// Adds a line in Midcall's own words.
    pub(crate) fn note(&self, server: &str, text: &str) {
        self.write_status(&self.server_log(server), text);
    }

    /// As [`Self::note`], for a new process or connection.
    pub(crate) fn note_start(&self, server: &str, text: &str) {
        let log = self.server_log(server);
        let id = self.write_status(&log, text);
        log.kept.lock().started = id;
    }

    /// Takes time in proportion to the lines that it gives.
    pub(crate) fn read_server_log(&self, server: &str, after: u64) -> ServerLogPage {
        let Some(log) = self.server_logs.logs.lock().get(server).cloned() else { return ServerLogPage::default() };
        let kept = log.kept.lock();
        let oldest = |(kind, lines): (&ServerLogKind, &Lines)| Some((*kind, lines.entries.front()?.line.id));
        let (kept_from, has_lost_lines) = (kept.kinds.iter().filter_map(oldest).collect(), kept.has_lost_lines);
        let all = kept.kinds.values().flat_map(|lines| &lines.entries);
        let mut entries: Vec<_> = all.filter(|entry| entry.line.id > after).cloned().collect();
        drop(kept);
        entries.sort_by_key(|entry| entry.line.id);
        ServerLogPage { lines: entries.iter().map(|entry| self.masked(entry)).collect(), kept_from, has_lost_lines }
    }

    /// What the latest process or connection has left in the log.
    pub(crate) fn lines_since_start(&self, server: &str) -> Vec<ServerLogLine> {
        let started = self.server_log(server).kept.lock().started;
        self.read_server_log(server, started).lines
    }

    pub(crate) fn clear_server_logs(&self, is_meant: impl Fn(&str) -> bool) {
        for log in self.server_logs.logs.lock().values().filter(|log| is_meant(&log.server)) {
            *log.kept.lock() = Kept::default();
            self.events.emit(Event::ServerLog { server: log.server.clone() });
        }
    }

    /// For a server that has left `mcp.json`.
    pub(crate) fn drop_server_log(&self, server: &str) {
        self.server_logs.logs.lock().remove(server);
    }

    pub(super) fn server_log(&self, server: &str) -> Arc<ServerLog> {
        let new = || ServerLog { server: server.to_owned(), kept: Mutex::default(), is_event_due: false.into() };
        self.server_logs.logs.lock().entry(server.to_owned()).or_insert_with(|| Arc::new(new())).clone()
    }

    fn write_status(&self, log: &Arc<ServerLog>, text: &str) -> u64 {
        self.write(log, ServerLogLine::new(ServerLogKind::Status, text), self.for_failures())
    }

    /// Gives the line's id.
    pub(super) fn write(&self, log: &Arc<ServerLog>, line: ServerLogLine, secrets: Redactor) -> u64 {
        let mut kept = log.kept.lock();
        // Under the lock, so that a reader never sees an id before a lower one.
        let (id, kind) = (self.server_logs.last_id.fetch_add(1, Relaxed) + 1, line.kind);
        let entry = Arc::new(Entry { line: ServerLogLine { id, ..line }, secrets });
        kept.has_lost_lines |= kept.kinds.entry(kind).or_default().push(entry.clone());
        drop(kept);
        if let Some(tracer) = self.server_logs.tracer.get()
            && !is_frame(kind)
        {
            tracer(self.masked(&entry));
        }
        self.tell_soon(log);
        id
    }

    fn tell_soon(&self, log: &Arc<ServerLog>) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current()
            && self.in_window.load(Relaxed)
            && !log.is_event_due.swap(true, Relaxed)
        {
            let (log, events) = (log.clone(), self.events.clone());
            runtime.spawn(async move {
                tokio::time::sleep(GATHERING).await;
                log.is_event_due.store(false, Relaxed);
                events.emit(Event::ServerLog { server: log.server.clone() });
            });
        }
    }

    fn masked(&self, Entry { line, secrets }: &Entry) -> ServerLogLine {
        let mut redactor = secrets.clone();
        if is_frame(line.kind) {
            redactor.include(&self.redactor());
            asked_in(&line.text).into_iter().for_each(|fields| redactor.learn(fields));
        } else {
            redactor.include(&self.for_failures());
        }
        let hide = |text: &str| redactor.hide_cut(text, LONGEST_ITEM);
        let label = |label: &Option<String>| label.as_deref().map(|text| shorten(&hide(text), LONGEST_LABEL));
        ServerLogLine { level: label(&line.level), logger: label(&line.logger), text: hide(&line.text), ..*line }
    }
}

fn is_frame(kind: ServerLogKind) -> bool {
    matches!(kind, ServerLogKind::Sent | ServerLogKind::Received)
}
