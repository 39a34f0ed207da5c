//! The store in SQLite: `memory.db` for what is kept, and a database in memory for what lasts until quit.

use rusqlite::{Connection, OptionalExtension, Row, params, params_from_iter};

use super::store::{Entry, Owner, Past, Selection, Store};
use crate::api::MemoryFilter;
use crate::storage::{Database, Layout, Troubles, json_column};
use crate::{Profile, Result};

const VALUES_PER_FIELD: i64 = 20;
/// What is kept has no such cap, since the person asked for each entry.
const MOST_UNTIL_QUIT: i64 = 5000;

static LAYOUT: Layout = Layout {
    file: "memory.db",
    holds: "your remembered answers",
    durable: true,
    migrations: &[
        "CREATE TABLE entries (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            server TEXT NOT NULL, identity TEXT NOT NULL, slot TEXT NOT NULL,
            uses INTEGER NOT NULL, used_at INTEGER NOT NULL, value TEXT NOT NULL,
            label TEXT, tool TEXT, message TEXT, text TEXT NOT NULL, words TEXT NOT NULL, schema TEXT NOT NULL
        );
        CREATE INDEX entries_by_slot ON entries (server, identity, slot, used_at)",
        // A look-up then reads the index alone, and not a page of the table for each value.
        "DROP INDEX entries_by_slot;
        CREATE INDEX entries_by_slot ON entries (server, identity, slot, used_at, id, uses, value)",
    ],
};

const COLUMNS: &str = "id, server, identity, slot, label, tool, message, value, text, schema, uses, used_at";
const IN_SLOT: &str = "server = ?1 AND identity = ?2 AND slot = ?3";
const MATCHING: &str = "(?1 IS NULL OR server = ?1) AND (instr(words, ?2) OR instr(lower(server), ?2))";

pub(super) struct SqliteStore {
    database: Database,
    most_answers: Option<i64>,
}

impl SqliteStore {
    pub(super) fn kept(profile: &Profile, troubles: Troubles) -> Self {
        Self { database: Database::of(profile, &LAYOUT, troubles), most_answers: None }
    }

    pub(super) fn until_quit(troubles: Troubles) -> Self {
        Self { database: Database::in_memory(&LAYOUT, troubles), most_answers: Some(MOST_UNTIL_QUIT) }
    }
}

impl Store for SqliteStore {
    fn find(&self, owner: &Owner, slots: &[&str]) -> Result<Vec<Vec<Past>>> {
        let mut found: Vec<Vec<Past>> = self.database.look_up(|connection| {
            let _one_snapshot = connection.unchecked_transaction()?;
            let mut select = connection
                .prepare_cached(&format!("SELECT value, uses FROM entries WHERE {IN_SLOT} ORDER BY used_at DESC"))?;
            let past = |row: &Row<'_>| Ok(Past { value: json_column(row, 0)?, uses: count(row, 1)? });
            let find = |slot: &&str| select.query_map([&owner.server, &owner.identity, *slot], past)?.collect();
            slots.iter().map(find).collect()
        })?;
        found.resize(slots.len(), Vec::new());
        Ok(found)
    }

    fn put(&self, entries: &[Entry]) -> Result<()> {
        self.database.write(|transaction| {
            entries.iter().try_for_each(|entry| put(transaction, entry))?;
            if let Some(most) = self.most_answers {
                // Each use gives an entry a new id, so these are the ones that went unused for longest.
                let oldest = "DELETE FROM entries WHERE label IS NOT NULL AND id <= last_insert_rowid() - ?1";
                transaction.prepare_cached(oldest)?.execute([most])?;
            }
            Ok(())
        })
    }

    fn count_uses(&self, entries: &[Entry]) -> Result<()> {
        self.database.write(|transaction| {
            let mut update = transaction
                .prepare_cached(&format!("UPDATE entries SET uses = uses + 1 WHERE {IN_SLOT} AND value = ?4"))?;
            entries.iter().try_for_each(|Entry { owner, slot, value, .. }| {
                update.execute([&owner.server, &owner.identity, slot, &value.to_string()]).map(drop)
            })
        })
    }

    fn get(&self, id: i64) -> Result<Option<Entry>> {
        let select = format!("SELECT {COLUMNS} FROM entries WHERE id = ?1");
        self.database.look_up(|connection| connection.query_row(&select, [id], entry).optional())
    }

    fn list(&self, filter: &MemoryFilter, limit: usize) -> Result<(Vec<Entry>, usize)> {
        let (server, query) = (&filter.server, filter.query.trim().to_lowercase());
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        self.database.read(|connection| {
            let order = "label IS NOT NULL, used_at DESC, id";
            let mut select = connection
                .prepare(&format!("SELECT {COLUMNS} FROM entries WHERE {MATCHING} ORDER BY {order} LIMIT ?3"))?;
            let entries = select.query_map(params![server, query, limit], entry)?.collect::<rusqlite::Result<_>>()?;
            let all = format!("SELECT count(*) FROM entries WHERE {MATCHING}");
            Ok((entries, connection.query_row(&all, params![server, query], |row| count(row, 0))? as usize))
        })
    }

    fn servers(&self) -> Result<Vec<(String, usize)>> {
        self.database.read(|connection| {
            let mut select = connection.prepare("SELECT server, count(*) FROM entries GROUP BY server")?;
            select.query_map([], |row| Ok((row.get(0)?, count(row, 1)? as usize)))?.collect()
        })
    }

    fn forget(&self, selection: Selection<'_>) -> Result<()> {
        let in_slot = |owner: &Owner, slot: &str| vec![owner.server.clone(), owner.identity.clone(), slot.to_owned()];
        let (condition, values) = match selection {
            Selection::Everything => ("TRUE".to_owned(), Vec::new()),
            Selection::Server(server) => ("server = ?1".to_owned(), vec![server.to_owned()]),
            Selection::Superseded(Owner { server, identity }) => {
                ("server = ?1 AND identity <> ?2".to_owned(), vec![server.clone(), identity.clone()])
            }
            Selection::Slot(owner, slot) => (IN_SLOT.to_owned(), in_slot(owner, slot)),
            Selection::Value(owner, slot, value) => {
                (format!("{IN_SLOT} AND value = ?4"), [in_slot(owner, slot), vec![value.to_string()]].concat())
            }
        };
        let (any, delete) = (
            format!("SELECT EXISTS (SELECT 1 FROM entries WHERE {condition})"),
            format!("DELETE FROM entries WHERE {condition}"),
        );
        let is_there =
            |connection: &Connection| connection.query_row(&any, params_from_iter(&values), |row| row.get(0));
        // Erasing rewrites the file, and most selections find nothing. Forgetting everything also mends an earlier
        // erasure that stopped halfway.
        if !matches!(selection, Selection::Everything) && !self.database.read::<bool>(is_there)? {
            return Ok(());
        }
        self.database.erase(&delete, &values)
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        if self.servers()?.iter().all(|(server, _)| server != from) {
            return Ok(());
        }
        let update = "UPDATE entries SET server = ?2 WHERE server = ?1";
        self.database.write(|transaction| transaction.execute(update, [from, to]).map(drop))
    }

    fn close(&self) {
        self.database.close();
    }
}

fn put(connection: &Connection, entry: &Entry) -> rusqlite::Result<()> {
    let Entry { owner: Owner { server, identity }, slot, label, tool, message, text, .. } = entry;
    let value = entry.value.to_string();
    let (uses, latest): (i64, i64) = connection
        .prepare_cached(&format!(
            "SELECT coalesce(sum(uses * (value = ?4)), 0), coalesce(max(used_at), 0) FROM entries WHERE {IN_SLOT}"
        ))?
        .query_row([server, identity, slot, &value], |row| row.try_into())?;
    let others = if label.is_some() { VALUES_PER_FIELD - 1 } else { 0 };
    connection
        .prepare_cached(&format!(
            "DELETE FROM entries WHERE {IN_SLOT} AND id NOT IN
             (SELECT id FROM entries WHERE {IN_SLOT} AND value <> ?4 ORDER BY used_at DESC LIMIT ?5)"
        ))?
        .execute(params![server, identity, slot, value, others])?;

    // The order holds within one millisecond, and when the clock is set back.
    let used_at = (entry.used_at as i64).max(latest + 1);
    let words = [label, tool, message].into_iter().flatten().chain([text, &value]);
    let words = words.map(|part| part.to_lowercase()).collect::<Vec<_>>().join("\n");
    let (uses, schema) = (uses + entry.uses as i64, entry.schema.to_string());
    connection
        .prepare_cached(&format!(
            "INSERT INTO entries ({COLUMNS}, words) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        ))?
        .execute(params![server, identity, slot, label, tool, message, value, text, schema, uses, used_at, words])
        .map(drop)
}

fn entry(row: &Row<'_>) -> rusqlite::Result<Entry> {
    Ok(Entry {
        id: row.get(0)?,
        owner: Owner { server: row.get(1)?, identity: row.get(2)? },
        slot: row.get(3)?,
        label: row.get(4)?,
        tool: row.get(5)?,
        message: row.get(6)?,
        value: json_column(row, 7)?,
        text: row.get(8)?,
        schema: json_column(row, 9)?,
        uses: count(row, 10)?,
        used_at: count(row, 11)?,
    })
}

fn count(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::unsigned_abs)
}
