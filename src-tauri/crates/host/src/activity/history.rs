//! `activity.db`: the calls that outlast a restart, within the caps. Every method blocks.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde_json::json;

use super::render::{Whole, words};
use super::stored::{self, Convert};
use crate::api::{ActivityFilter, ActivityOnly, ActivityRow, ActivityStatus, HistoryCaps, Starter, Timeline};
use crate::events::now;
use crate::storage::{Database, Layout, Troubles, json_column};
use crate::{Profile, Result};

pub(super) const CAPS: HistoryCaps = HistoryCaps { days: 30, calls: 10_000, mebibytes: 50 };

static LAYOUT: Layout = Layout {
    file: "activity.db",
    holds: "the history of calls",
    durable: false,
    // What is searched and listed comes before the long columns. `kept_…` are null unless values are kept.
    tables: "CREATE TABLE calls (
            id TEXT PRIMARY KEY, started_at INTEGER NOT NULL, bytes INTEGER NOT NULL, server TEXT NOT NULL,
            marks INTEGER NOT NULL, row TEXT NOT NULL, words TEXT NOT NULL, timeline TEXT NOT NULL, arguments TEXT,
            kept_words TEXT, kept_arguments TEXT, kept_timeline TEXT
        );
        CREATE INDEX calls_by_time ON calls (started_at, bytes, server);
        CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL)",
    oldest: 1,
    migrations: &[
        // Version 1 did not record whether an answer that failed may have arrived. Inside a string, quotes are escaped.
        r#"UPDATE calls SET
            timeline = replace(timeline, '"outcome":{"type":"undelivered"', '"outcome":{"type":"unsure"'),
            kept_timeline = replace(kept_timeline, '"outcome":{"type":"undelivered"', '"outcome":{"type":"unsure"')
            WHERE instr(timeline, '"undelivered"') OR instr(kept_timeline, '"undelivered"')"#,
    ],
};

const STRIP: &str = "UPDATE calls SET kept_words = NULL, kept_arguments = NULL, kept_timeline = NULL,
    bytes = octet_length(row) + octet_length(words) + octet_length(timeline) WHERE kept_timeline IS NOT NULL";

pub(super) struct Saved {
    pub(super) outline: Whole,
    pub(super) whole: Option<Whole>,
}

pub(super) struct History(Database);

impl History {
    pub(super) fn of(profile: &Profile, troubles: Troubles) -> Self {
        Self(Database::of(profile, &LAYOUT, troubles))
    }

    pub(super) fn save(&self, calls: &[Saved]) -> Result<()> {
        self.0.write(|transaction| {
            // Another process may have turned it off meanwhile.
            let keeps_values = keeps_values(transaction)?;
            calls.iter().try_for_each(|saved| save(transaction, saved, keeps_values))?;
            prune(transaction)
        })
    }

    /// For when no call has been saved for a while.
    pub(super) fn drop_expired(&self) -> Result<()> {
        let any = "SELECT EXISTS (SELECT 1 FROM calls WHERE started_at < ?1)";
        if self.0.read(|connection| connection.query_row(any, [oldest_allowed()], |row| row.get(0)))? {
            self.0.write(|transaction| prune(transaction))?;
        }
        Ok(())
    }

    /// The latest first. `query` is in lower case.
    pub(super) fn list(&self, filter: &ActivityFilter, limit: usize) -> Result<Vec<ActivityRow>> {
        let (mark, limit) = (filter.only.map_or(0, bit), i64::try_from(limit).unwrap_or(i64::MAX));
        self.0.read(|connection| {
            let mut select = connection.prepare_cached(
                "SELECT row FROM calls
                 WHERE (?1 IS NULL OR server = ?1) AND marks & ?2 = ?2 AND (instr(words, ?3) OR instr(kept_words, ?3))
                 ORDER BY started_at DESC LIMIT ?4",
            )?;
            let call = |row: &Row<'_>| json_column(row, 0).map(stored::Row::convert);
            select.query_map(params![filter.server, mark, filter.query, limit], call)?.collect()
        })
    }

    pub(super) fn servers(&self) -> Result<Vec<String>> {
        let all = "SELECT DISTINCT server FROM calls";
        self.0.read(|connection| connection.prepare_cached(all)?.query_map([], |row| row.get(0))?.collect())
    }

    pub(super) fn get(&self, id: &str) -> Result<Option<Whole>> {
        let select =
            "SELECT coalesce(kept_timeline, timeline), coalesce(kept_arguments, arguments) FROM calls WHERE id = ?1";
        let whole = |row: &Row<'_>| {
            let (timeline, arguments): (Timeline, Option<String>) =
                (json_column(row, 0).map(stored::Timeline::convert)?, row.get(1)?);
            Ok(Whole { timeline: Timeline { can_run_again: arguments.is_some(), ..timeline }, arguments })
        };
        self.0.read(|connection| connection.prepare_cached(select)?.query_row([id], whole).optional())
    }

    pub(super) fn clear(&self) -> Result<()> {
        self.0.erase("DELETE FROM calls", &[])
    }

    pub(super) fn keeps_values(&self) -> Result<bool> {
        self.0.read(keeps_values)
    }

    pub(super) fn keep_values(&self, enabled: bool) -> Result<()> {
        self.0
            .write(|transaction| transaction.execute("REPLACE INTO settings VALUES ('keep_values', ?1)", [enabled]))?;
        if enabled { Ok(()) } else { self.0.erase(STRIP, &[]) }
    }

    /// The calls whose values are kept.
    pub(super) fn with_values(&self) -> Result<Vec<String>> {
        let all = "SELECT id FROM calls WHERE kept_timeline IS NOT NULL";
        self.0.read(|connection| connection.prepare_cached(all)?.query_map([], |row| row.get(0))?.collect())
    }

    /// Leaves only the outlines of these calls.
    pub(super) fn strip(&self, ids: &[String]) -> Result<()> {
        self.0.erase(&format!("{STRIP} AND id IN (SELECT value FROM json_each(?1))"), params![json!(ids).to_string()])
    }

    pub(super) fn close(&self) {
        self.0.close();
    }
}

pub(super) fn is_marked(call: &ActivityRow, only: ActivityOnly) -> bool {
    match only {
        ActivityOnly::Failures => matches!(call.status, ActivityStatus::Failed | ActivityStatus::ToolError),
        ActivityOnly::WithQuestions => call.questions > 0,
        ActivityOnly::WithFindings => call.findings > 0,
        ActivityOnly::WithStandingAnswers => call.standing_answers > 0,
        ActivityOnly::FromClients => matches!(call.started_by, Starter::Client { .. }),
    }
}

/// A mark's place here is its bit in the file.
const MARKS: [ActivityOnly; 5] = [
    ActivityOnly::Failures,
    ActivityOnly::WithQuestions,
    ActivityOnly::WithFindings,
    ActivityOnly::WithStandingAnswers,
    ActivityOnly::FromClients,
];

fn bit(only: ActivityOnly) -> i64 {
    MARKS.iter().position(|mark| *mark == only).map_or(0, |place| 1 << place)
}

fn keeps_values(connection: &Connection) -> rusqlite::Result<bool> {
    let select = "SELECT EXISTS (SELECT 1 FROM settings WHERE name = 'keep_values' AND value)";
    connection.prepare_cached(select)?.query_row([], |row| row.get(0))
}

fn save(connection: &Connection, Saved { outline, whole }: &Saved, keeps_values: bool) -> rusqlite::Result<()> {
    let call = &outline.timeline.call;
    let marks: i64 = MARKS.into_iter().filter(|mark| is_marked(call, *mark)).map(bit).sum();
    let row = json!(Convert::<stored::Row>::convert(call.clone())).to_string();
    let (outline_words, timeline) = (words(&outline.timeline), for_disk(&outline.timeline));
    let whole = if keeps_values { whole.as_ref() } else { None };
    let kept = [
        whole.map(|whole| words(&whole.timeline)),
        whole.and_then(|whole| whole.arguments.clone()),
        whole.map(|whole| for_disk(&whole.timeline)),
    ];
    let bytes: usize = kept.iter().flatten().chain([&row, &outline_words, &timeline]).map(String::len).sum();
    let (started_at, bytes, server) = (call.started_at as i64, bytes as i64, &call.target.server);
    let mut replace = connection.prepare_cached("REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let arguments = &outline.arguments;
    replace
        .execute(params![
            call.id,
            started_at,
            bytes,
            server,
            marks,
            row,
            outline_words,
            timeline,
            arguments,
            kept[0],
            kept[1],
            kept[2]
        ])
        .map(drop)
}

fn for_disk(timeline: &Timeline) -> String {
    json!(Convert::<stored::Timeline>::convert(timeline.clone())).to_string()
}

fn prune(connection: &Connection) -> rusqlite::Result<()> {
    connection.prepare_cached("DELETE FROM calls WHERE started_at < ?1")?.execute([oldest_allowed()])?;
    let (calls, bytes): (i64, i64) = connection
        .prepare_cached("SELECT count(*), coalesce(sum(bytes), 0) FROM calls")?
        .query_row([], |row| row.try_into())?;
    let (mut extra_calls, mut extra_bytes) = (calls - CAPS.calls as i64, bytes - ((CAPS.mebibytes as i64) << 20));
    let mut delete_oldest = connection.prepare_cached(
        "DELETE FROM calls WHERE rowid = (SELECT rowid FROM calls ORDER BY started_at LIMIT 1) RETURNING bytes",
    )?;
    while extra_calls > 0 || extra_bytes > 0 {
        extra_bytes -= delete_oldest.query_row([], |row| row.get::<_, i64>(0))?;
        extra_calls -= 1;
    }
    Ok(())
}

fn oldest_allowed() -> i64 {
    now().saturating_sub(CAPS.days * 24 * 60 * 60 * 1000) as i64
}
